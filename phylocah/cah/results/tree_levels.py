"""The merges of a tree whose tips line up, so that it can be cut as any dendrogram is."""

import heapq
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phylocah.cah.items.names import check_names
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats, Ints

_LINED_UP = 1e-3  # as a share of the height: files have rounded lengths
_SAME_LEVEL = 1e-10  # likewise, for what is left of a tie after 12 digits and a sum


class _Tips(Pairs):
    """The items of a tree that has kept only their names."""

    def __init__(self, tree: Tree) -> None:
        self.names, self.history = check_names(tree.names, len(tree)), tree.history

    def block(self, rows: Ints, columns: Ints) -> Floats:
        raise PhylocahError("trees.no-distances")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _TreeLevels(Dendrogram):
    source: Tree
    merge_nodes: list[int]  # for each node of `source`, the one that it is here

    @property
    def as_given(self) -> Tree:
        return self.source

    @cached_property
    def tree(self) -> Tree:
        plain = Dendrogram(self.pairs, self.linkage, self.method).tree
        source, origins = self.source, np.full(len(plain.parent), -1)
        origins[self.merge_nodes] = np.arange(len(source.parent))
        names = {self.merge_nodes[node]: name for node, name in source.clade_names.items()}
        supports = source.take_supports(origins)
        return replace(plain, supports=supports, clade_names=names, pairs=source.pairs)


def dendrogram_of(tree: Tree | Dendrogram) -> Dendrogram:
    """Return the dendrogram in which two tips merge at their distance along the tree.

    Ties, and the branches of a multifurcation, merge in the order of names, as in the engine.
    """
    if isinstance(tree, Dendrogram):
        return tree
    pairs = tree.pairs or _Tips(tree)
    if tree.linkage is not None:
        same = list(range(len(tree.parent)))
        return _TreeLevels(pairs, tree.linkage, tree.method, source=tree, merge_nodes=same)
    levels, parent = _levels(tree), tree.parent.tolist()
    waiting = [len(children) for children in tree.children]
    nodes, sizes = list(range(len(parent))), tree.sizes.tolist()
    ready = [(-1.0, 0, leaf) for leaf in range(len(tree))]
    merges: list[tuple[int, int, float, int]] = []
    while ready:
        level, _, node = heapq.heappop(ready)
        if children := tree.children[node]:
            nodes[node], size = nodes[children[0]], sizes[children[0]]
            for child in children[1:]:
                size += sizes[child]
                low, high = sorted((nodes[node], nodes[child]))
                nodes[node] = len(tree) + len(merges)
                merges.append((low, high, level, size))
        if node != tree.root:
            above = parent[node]
            waiting[above] -= 1
            if not waiting[above]:
                heapq.heappush(ready, (levels[above], tree.first_ranks[above], above))
    linkage = np.array(merges, dtype=np.float64).reshape(-1, 4)
    return _TreeLevels(pairs, linkage, tree.method, source=tree, merge_nodes=nodes)


def _levels(tree: Tree) -> list[float]:
    """Return twice each node's height above its furthest tip, or say why there are no levels."""
    if not tree.has_lengths:
        raise PhylocahError("trees.cut-without-lengths", "trees.use-cluster")
    leaves = tree.leaf_order
    depths = tree.depths[leaves]
    if not tree.tips_line_up(_LINED_UP):
        raise PhylocahError(
            "trees.cut-not-lined-up",
            "trees.use-cluster",
            near=tree.names[leaves[depths.argmin()]],
            far=tree.names[leaves[depths.argmax()]],
            least=depths.min(),
            most=depths.max(),
        )
    if tree.length[:-1].min(initial=0) < -_LINED_UP * depths.max():
        raise PhylocahError("trees.cut-negative-lengths", "trees.use-cluster")
    heights = [0.0] * len(tree.parent)
    branches = zip(tree.parent[:-1].tolist(), tree.length[:-1].clip(0).tolist(), strict=True)
    for node, (parent, length) in enumerate(branches):
        heights[parent] = max(heights[parent], heights[node] + length)
    distinct, which = np.unique(heights, return_inverse=True)
    tied = np.diff(distinct, prepend=-np.inf) <= _SAME_LEVEL * distinct
    return list((2 * np.maximum.accumulate(np.where(tied, 0, distinct))[which]).tolist())
