"""Hand a tree to ete3."""

import warnings
from typing import TYPE_CHECKING

from phylocah.cah.results.tree import Tree

if TYPE_CHECKING:
    from ete3 import TreeNode


def make_ete_nodes(tree: Tree) -> list["TreeNode"]:
    """Return ete3's node for each of ours. Its Newick reader would alter some names."""
    with warnings.catch_warnings():
        # Its source has invalid escapes, and it imports the deprecated cgi module.
        warnings.simplefilter("ignore", SyntaxWarning)
        warnings.simplefilter("ignore", DeprecationWarning)
        import ete3

    nodes: list[TreeNode] = []
    for children, length, support in zip(tree.children, tree.length, tree.support, strict=True):
        node = ete3.Tree(
            name=tree.labels.get(len(nodes)) if children else tree.names[len(nodes)],
            dist=0 if len(nodes) == tree.root else length,
            support=support,  # NaN for none: ete3's own default, 1, would pass for a value
        )
        node.supports = {each.kind: float(each.values[len(nodes)]) for each in tree.supports}
        for child in children:
            node.add_child(nodes[child])
        nodes.append(node)
    return nodes
