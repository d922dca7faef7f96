"""Read a tree, whatever its format."""

import os
import re

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.io.outputs import PathLike
from phylocah.io.text import open_text
from phylocah.io.trees.newick_reader import read_newick_text
from phylocah.io.trees.nexus_reader import read_nexus

_NEXUS = re.compile(r"\s*+#NEXUS\s", re.IGNORECASE)
_XML = re.compile(r"\s*+<(?:\?xml|phyloxml|!--)")


def read_tree(source: PathLike, tree: int | None = None) -> Tree:
    """Read Newick, NHX, NEXUS or phyloXML: a file, standard input for "-", or the text itself.

    Leaves come in the order of the text. A missing length is NaN, supports are as written, and a
    node with one child is merged into that child's branch. Unless the text says otherwise, the
    tree is rooted if its top node has two children. `tree` picks one of several, counted from 1.
    """
    # Unlike Path.exists, this does not fail on a text that is too long for a file's name.
    if isinstance(source, str) and _looks_like_a_tree(source) and not os.path.exists(source):  # noqa: PTH110
        return _parse(source, tree)
    with open_text(source, xml=True) as file:
        if file.sheet is not None:
            raise PhylocahError("trees.is-workbook", "trees.build-one")
        if file.head.lstrip().startswith(">"):
            raise PhylocahError("trees.is-fasta", "trees.build-one")
        if not _looks_like_a_tree(file.head) and "(" not in file.head:
            raise PhylocahError("trees.is-no-tree", "trees.build-one")
        return _parse("".join(file.lines), tree)


read_newick = read_tree


def _looks_like_a_tree(text: str) -> bool:
    is_marked = _NEXUS.match(text) or _XML.match(text) or text.lstrip().startswith(("(", "["))
    return bool(is_marked) or text.rstrip().endswith(";")


def _parse(text: str, number: int | None) -> Tree:
    if _NEXUS.match(text):
        return read_nexus(text, number)
    if _XML.match(text):
        from phylocah.io.trees.phyloxml_reader import read_phyloxml

        return read_phyloxml(text, number)
    return read_newick_text(text, number)
