"""The trees of ete3, Bio.Phylo and scikit-bio, known by their classes so that none is imported."""

from collections.abc import Callable
from typing import Any, Protocol

from phylocah.cah.results.tree import Tree
from phylocah.io.trees.builder import TreeBuilder
from phylocah.io.trees.labels import read_supports


class ForeignTree(Protocol):
    """A tree or a node of one of these libraries, whose classes have nothing else in common."""

    name: str | None


def find_converter(thing: object) -> Callable[[Any], Tree] | None:
    classes = (f"{each.__module__}.{each.__name__}" for each in type(thing).__mro__)
    return next(filter(None, map(_CONVERTERS.get, classes)), None)


def _convert_ete(top: Any) -> Tree:
    # ete3 writes 1 where it read no support, so a tree that has nothing else has none.
    supported = any(node.support != 1 for node in top.iter_descendants() if node.children)
    builder = TreeBuilder()
    for node in builder.walk(top, lambda node: node.children, _read_name):
        if node is not top:
            builder.add_length(node.dist)
        if node.children:
            builder.add_label(_read_name(node))
            if len(several := getattr(node, "supports", {})) > 1:  # from `to_ete`
                builder.kinds = list(several)
                builder.add_supports(list(several.values()))
            elif supported:
                builder.add_supports([node.support])
            builder.add_supports(read_supports(str(getattr(node, "B", ""))))  # NHX's
    return builder.build()


def _convert_biopython(tree: Any) -> Tree:
    builder = TreeBuilder()
    for clade in builder.walk(tree.root, lambda clade: clade.clades, _read_name):
        if clade is not tree.root and clade.branch_length is not None:
            builder.add_length(clade.branch_length)
        if clade.clades:
            builder.add_label(_read_name(clade))
        if hasattr(clade, "confidences"):  # from phyloXML
            builder.add_supports([each.value for each in clade.confidences])
        elif clade.confidence is not None:
            builder.add_supports([clade.confidence])
        if comment := getattr(clade, "comment", None):
            builder.add_comments(comment.strip("[]").split("]["))
    # It calls every Newick tree unrooted, so only the contrary tells anything.
    return builder.build(getattr(tree, "rooted", None) or None)


def _convert_scikit_bio(top: Any) -> Tree:
    builder = TreeBuilder()
    for node in builder.walk(top, lambda node: node.children, _read_name):
        if node is not top and node.length is not None:
            builder.add_length(node.length)
        if node.children:
            builder.add_label(_read_name(node))
            builder.add_supports([] if node.support is None else [node.support])
    return builder.build()


def _read_name(node: Any) -> str:
    return "" if node.name is None else str(node.name)


_CONVERTERS = {
    "ete3.coretype.tree.TreeNode": _convert_ete,
    "Bio.Phylo.BaseTree.TreeMixin": _convert_biopython,
    "skbio.tree._tree.TreeNode": _convert_scikit_bio,
}
