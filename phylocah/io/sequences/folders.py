"""The files of sequences in a folder, and the names that files give to samples or genes."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from phylocah.cah.items.names import Names, check_names, name_order
from phylocah.errors import PhylocahError, warn
from phylocah.io.sequences.formats import holds_sequences
from phylocah.io.text import open_text

_PACKED = r"(?:\.(?:gz|bgz|bz2|xz|zst))?$"
# A file with one of these endings is read, so that a damaged one is reported and not passed over.
_SEQUENCES = rf"(?i)\.(?:fa|fasta|fna|fas|fsa|faa|seq|gb|gbk|gbff|aln|phy){_PACKED}"
_ENDING = rf"(?i)(?:\.[a-z][a-z2]{{1,7}})?{_PACKED}"
# NCBI puts a genome's genes, transcripts, proteins and annotated copy beside it.
_NCBI_GENOME = rf"(?<!_from)_genomic\.fna{_PACKED}"
_NCBI_EXTRA = (
    rf"(?:^|_)(?:from_genomic\.fna|rna\.(?:fna|gbff)|genomic\.gbff|protein\.(?:faa|gpff)"
    rf"|translated_cds\.faa){_PACKED}"
)


def is_folder(path: Any) -> bool:
    return isinstance(path, str | os.PathLike) and path != "-" and os.path.isdir(path)  # noqa: PTH112


def expand_folders(paths: Iterable[Any]) -> list[Any]:
    """Return the paths, with each folder's files of sequences in its place."""
    return [
        file
        for path in paths
        for file in (_search_folder(Path(path)) if is_folder(path) else [path])
    ]


def name_files(files: Sequence[Any]) -> Names:
    """Name each file without its ending, or after its folder if others have that name too."""
    paths = [
        Path(f if isinstance(f, str | os.PathLike) else str(getattr(f, "name", f))) for f in files
    ]
    stems = [re.sub(_ENDING, "", path.name, count=1) or path.name for path in paths]
    places = Counter(zip(stems, (path.absolute().parent for path in paths), strict=True))
    uses = Counter(stem for stem, _ in places)
    names = [
        path.absolute().parent.name if uses[stem] > 1 else stem
        for stem, path in zip(stems, paths, strict=True)
    ]
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        alike = [str(path) for path, its in zip(paths, names, strict=True) if its == name]
        raise PhylocahError("files.named-alike", files=alike, name=name)
    return check_names(names, len(names))


def _search_folder(folder: Path) -> list[Path]:
    """Go down to the first depth that has sequences, since NCBI puts each genome in a folder."""
    level = [folder]
    while level:
        try:
            entries = [path for up in level for path in up.iterdir() if path.name[0] != "."]
        except OSError as error:
            raise PhylocahError(
                "files.folder-unreadable", path=error.filename, reason=error.strerror
            ) from error
        entries = [entries[place] for place in name_order([str(path) for path in entries])]
        if found := [path for path in _drop_ncbi_extras(entries) if _has_sequences(path)]:
            if others := sorted(path.name for path in set(entries) - set(found)):
                warn("files.passed-over", count=len(others), folder=str(folder), names=others)
            return found
        level = [path for path in entries if path.is_dir() and not _leads_back(path)]
    raise PhylocahError("files.no-sequences-in-folder", folder=str(folder))


def _drop_ncbi_extras(paths: list[Path]) -> list[Path]:
    with_genome = {path.parent for path in paths if re.search(_NCBI_GENOME, path.name)}
    return [p for p in paths if p.parent not in with_genome or not re.search(_NCBI_EXTRA, p.name)]


def _leads_back(folder: Path) -> bool:
    return any(folder.samefile(above) for above in folder.absolute().parents)


def _has_sequences(path: Path) -> bool:
    if re.search(_SEQUENCES, path.name):
        return not path.is_dir()
    if not path.is_file():
        return False
    try:
        # Whoever reads a workbook says which sheet was taken.
        with warnings.catch_warnings(action="ignore"), open_text(path) as source:
            return holds_sequences(source)
    except PhylocahError:
        return False
