"""Read a tree, whatever its format."""

import os
import re

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.io.outputs import PathLike
from phylocah.io.text import opened
from phylocah.io.trees.newick_reader import newick_tree
from phylocah.io.trees.nexus_reader import nexus_tree

_NEXUS = re.compile(r"\s*+#NEXUS\s", re.IGNORECASE)
_XML = re.compile(r"\s*+<(?:\?xml|phyloxml|!--)")
_NEWICK = re.compile(r"\s*+[(\[]")
_BUILD_ONE = "to build a tree from sequences or a table, use `phylocah tree`"


def read_tree(source: PathLike) -> Tree:
    """Read Newick, NHX, NEXUS or phyloXML: a file, standard input for "-", or the text itself.

    Leaves come in the order of the text. A missing length is NaN, supports are as written, and a
    node with one child is merged into that child's branch. Unless the text says otherwise, the
    tree is rooted if its top node has two children.
    """
    # Unlike Path.exists, this does not fail on a text that is too long for a file's name.
    if isinstance(source, str) and _looks_like_a_tree(source) and not os.path.exists(source):  # noqa: PTH110
        return _parsed(source)
    with opened(source, xml=True) as file:
        if file.workbook is not None:
            raise PhylocahError(f"this is a workbook, not a tree; {_BUILD_ONE}")
        if file.head.lstrip().startswith(">"):
            raise PhylocahError(f"this is a FASTA file, not a tree; {_BUILD_ONE}")
        if not _looks_like_a_tree(file.head) and "(" not in file.head:
            raise PhylocahError(f"this is not a Newick, NEXUS or phyloXML tree; {_BUILD_ONE}")
        return _parsed("".join(file.lines))


def read_newick(source: PathLike) -> Tree:
    """The same as `read_tree`."""
    return read_tree(source)


def _looks_like_a_tree(text: str) -> bool:
    return any(start.match(text) for start in (_NEWICK, _NEXUS, _XML)) or text.rstrip().endswith(
        ";"
    )


def _parsed(text: str) -> Tree:
    if _NEXUS.match(text):
        return nexus_tree(text)
    if _XML.match(text):
        from phylocah.io.trees.phyloxml_reader import phyloxml_tree

        return phyloxml_tree(text)
    return newick_tree(text)
