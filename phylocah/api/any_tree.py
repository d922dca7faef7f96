"""The functions that take any tree: ours, a file, Newick text, or another library's."""

import os
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahWarning
from phylocah.io.trees import newick
from phylocah.io.trees.foreign import ForeignTree, find_converter
from phylocah.phylo import rooting
from phylocah.view.tree import ete

if TYPE_CHECKING:
    from ete3 import TreeNode


AnyTree = Tree | Dendrogram | str | os.PathLike[str] | ForeignTree


def is_tree(thing: object) -> bool:
    return isinstance(thing, Tree | Dendrogram | str | os.PathLike) or bool(find_converter(thing))


def as_tree(tree: AnyTree) -> Tree | Dendrogram:
    if isinstance(tree, Tree | Dendrogram):
        return tree
    if isinstance(tree, str | os.PathLike):
        from phylocah.io.trees.reader import read_tree

        return read_tree(tree)
    if convert := find_converter(tree):
        return convert(tree)
    raise TypeError(
        f"a tree is needed, not a {type(tree).__name__}; give one from build_tree, ete3, Bio.Phylo "
        "or scikit-bio, a tree file's path, or Newick text"
    )


def branching_of(tree: AnyTree) -> Tree:
    """Return a tree for a job in which the annotations that reading leaves out play no part."""
    with warnings.catch_warnings(action="ignore", category=PhylocahWarning):
        return as_tree(tree).tree


def root_at_midpoint(tree: AnyTree) -> Tree:
    """Root the tree halfway along its longest path. A root that is already there stays."""
    return rooting.root_at_midpoint(as_tree(tree))


def root_on_outgroup(tree: AnyTree, names: Sequence[str]) -> Tree:
    """Root the tree in the middle of the branch that parts `names` from the other tips.

    A root that is already on that branch stays. If there is no such branch, the smallest group
    that holds all of `names` is the outgroup, and a warning names its other tips.
    """
    return rooting.root_on_outgroup(as_tree(tree), names)


def to_newick(tree: AnyTree) -> str:
    """Return the tree on one line that ends in ";", with supports and labels after the `)`."""
    return newick.to_newick(as_tree(tree))


def to_ete(tree: AnyTree) -> "TreeNode":
    """Return an `ete3.Tree` with the same names, lengths, supports, labels and order.

    A branch that has no support gets NaN.
    """
    return ete.make_ete_nodes(as_tree(tree).tree)[-1]
