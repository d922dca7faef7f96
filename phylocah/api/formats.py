"""Which format an extension stands for, for each kind of result. The first is the default."""

from pathlib import Path

from phylocah.errors import PhylocahError
from phylocah.io.outputs import PathLike

Formats = dict[str, tuple[str, ...]]

PICTURE: Formats = {"svg": (".svg",), "png": (".png",), "pdf": (".pdf",)}
TREE_FILE: Formats = {
    "newick": (".nwk", ".newick", ".tree", ".tre", ".treefile"),
    "nexus": (".nex", ".nexus"),
    "phyloxml": (".xml", ".phyloxml"),
    "nhx": (".nhx",),
}
TREE: Formats = {**TREE_FILE, **PICTURE, "text": (".txt",), "html": (".html",)}
TREES: Formats = {"newick": (*TREE_FILE["newick"], ".trees")}
TABLE: Formats = {"tsv": (".tsv", ".tab", ".txt"), "csv": (".csv",), "xlsx": (".xlsx",)}
MATRIX: Formats = {**TABLE, "phylip": (".phy", ".phylip", ".dist")}
CLUSTERS: Formats = {**TABLE, "tsv": (".tsv", ".tab"), **TREE}
GROUPS: Formats = {**TABLE, **PICTURE}
DATES: Formats = {**PICTURE, **TABLE}
LESSON: Formats = {
    "text": (".txt",),
    "markdown": (".md",),
    "latex": (".tex",),
    "html": (".html",),
    "pdf": (".pdf",),
}


def look_up_format(path: PathLike, formats: Formats) -> str:
    extension = Path(path).suffix.lower()
    for name, extensions in formats.items():
        if extension in extensions or not extension:
            return name
    raise PhylocahError(
        "options.unknown-extension", path=str(path), extensions=list_extensions(formats)
    )


def list_extensions(formats: Formats) -> str:
    return " ".join(extensions[0] for extensions in formats.values())
