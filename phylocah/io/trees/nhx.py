"""Write a tree as NHX: Newick with tags in comments."""

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.io.trees.newick import newick_label, newick_text


def to_nhx(tree: Tree | Dendrogram) -> str:
    """Return the tree on one line, with supports as B tags.

    NHX has no mark for a root: it takes a tree as rooted if the top node has two children.
    """
    return newick_text(tree.tree, map(newick_label, tree.names), "){length}[&&NHX:B={support}]")
