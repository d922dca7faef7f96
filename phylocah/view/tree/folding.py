"""Fold a tree of any size into a few rows.

Folding clades alone cannot shorten a ladder, where every clade but one is a single tip. So a clade
is seen as a spine (always into the largest child) with branches on its sides, and a row is any run
of neighbouring branches of one spine. A run that reaches the spine's end is a clade; any other run
of several branches is a bundle, and is drawn differently. Starting from one row, the row that hides
most is split where that hides least. What a row hides grows with its height and with its tips.
"""

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from numbers import Integral
from typing import NamedTuple

import numpy as np

from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.cah.ties import TOLERANCE
from phylocah.errors import PhylocahError, counted
from phylocah.runtime.arrays import Floats, Ints
from phylocah.view.style.captions import Captions, printable
from phylocah.view.style.palette import INK, cluster_colour
from phylocah.view.tree.drawable import drawable, has_lengths, tips_line_up

MIXED = -1  # in place of a cluster's number, for what spans several


class Row(NamedTuple):
    leaves: Ints  # of the whole tree
    name: str  # of one of them, ready to print
    branches: int  # 1 for a tip or a clade, more for a bundle
    reach: float  # from the root to the furthest tip
    clusters: int  # how many it holds, noise aside; 0 without a cut

    @property
    def folded(self) -> bool:
        return len(self.leaves) > 1

    def size(self, say: Captions) -> str:
        """Return "412 tips, 37 branches, 3 clusters", or as much of that as applies."""
        tips = len(self.leaves)
        parts = [say("{} separate tips" if self.branches == tips else "{} tips", tips)]
        if 1 < self.branches < tips:
            parts.append(say("{} branches", self.branches))
        if self.clusters > 1:
            parts.append(say.clusters(self.clusters))
        return ", ".join(parts)


@dataclass(frozen=True)
class Folded:
    tree: Tree  # what is drawn; its leaf i is row i, from the top
    rows: tuple[Row, ...]
    clusters: Ints  # for each node of `tree`: its cluster, 0 for noise, or MIXED
    ultrametric: bool
    unit: str
    to_scale: bool  # false for a tree that came without lengths

    @property
    def height(self) -> float:
        return max(row.reach for row in self.rows)

    def colours(self) -> list[str]:
        """Return the colour of each node's cluster, and ink above the cut."""
        return [INK if n == MIXED else cluster_colour(n) for n in self.clusters.tolist()]

    def labels(self, cut: Partition) -> list[int]:
        """Return each row's cluster at any cut of the whole tree, or MIXED."""
        return [_shared(cut.labels[row.leaves]) for row in self.rows]


def _shared(labels: Ints) -> int:
    return int(labels[0]) if (labels == labels[0]).all() else MIXED


class _Run(NamedTuple):
    branches: Ints
    last: bool  # it ends its spine


def fold(
    source: Tree | Dendrogram,
    max_tips: int,
    cut: Partition | None = None,
    aliases: Mapping[str, str] | None = None,
) -> Folded:
    """Return at most `max_tips` rows. While rows last, none mixes two clusters of `cut`.

    `aliases` gives what to print in place of some names.
    """
    if not isinstance(max_tips, Integral) or max_tips < 1:
        raise PhylocahError(f"the number of rows must be a whole number, 1 or more, not {max_tips}")
    if cut and not isinstance(source, Dendrogram):
        raise PhylocahError("only a dendrogram can be drawn with a cut; use a method such as upgma")
    if cut and len(cut.labels) != len(source):
        raise PhylocahError(
            f"the cut is of {counted(len(cut.labels), 'item')} and the tree of {len(source):,}; "
            "cut this tree itself"
        )
    folder = _Folder(source.tree, cut, aliases or {})
    if len(source) <= max_tips:
        return folder.drawn([_Run(np.array([leaf]), False) for leaf in range(len(source))])
    return folder.drawn(folder.runs(max_tips))


class _Folder:
    def __init__(self, tree: Tree, cut: Partition | None, aliases: Mapping[str, str]) -> None:
        self.to_scale, self.aliases = has_lengths(tree), aliases
        self.tree = tree = drawable(tree)
        self.labels = cut.labels if cut else np.zeros(len(tree), dtype=np.int64)
        # Nodes are numbered in the order of the merges, so those from here on are above the cut.
        self.first_above = len(tree) + cut.merges if cut else len(tree.parent)
        reach = tree.depths.tolist()
        for node, parent in enumerate(tree.parent[:-1].tolist()):
            reach[parent] = max(reach[parent], reach[node])
        self.reach = np.array(reach)

    def runs(self, most: int) -> list[_Run]:
        tickets, root = count(), _Run(np.array([self.tree.root]), False)
        heap = [(*self._urgency(root), next(tickets), root)]
        while len(heap) < most and heap[0][:2] < (0, 0):
            mixed, *_, run = heapq.heappop(heap)
            if len(run.branches) == 1:
                run = _Run(np.fromiter(self._spine(int(run.branches[0])), np.int64), True)
            at = self._best_split(run.branches, bool(mixed))
            for part in (_Run(run.branches[:at], False), self._tail(run, at)):
                heapq.heappush(heap, (*self._urgency(part), next(tickets), part))
        return [entry[-1] for entry in heap]

    def _spine(self, node: int) -> Iterator[int]:
        """Yield the side branches from `node` down, then the tip that ends the spine."""
        while children := self.tree.children[node]:
            node = max(reversed(children), key=self.tree.sizes.__getitem__)
            yield from (child for child in children if child != node)
        yield node

    def _tail(self, run: _Run, at: int) -> _Run:
        """Return the branches from `at` on, as their one clade if they make one."""
        before, first = self.tree.parent[run.branches[at - 1 : at + 1]]
        if run.last and before != first:
            return _Run(np.array([first]), True)
        return _Run(run.branches[at:], run.last)

    def _top(self, run: _Run) -> int:
        first = int(run.branches[0])
        return first if len(run.branches) == 1 else int(self.tree.parent[first])

    def _leaves(self, run: _Run) -> Ints:
        sizes = self.tree.sizes[run.branches]
        offsets = self.tree.starts[run.branches] - (np.cumsum(sizes) - sizes)
        return self.tree.leaf_order[np.repeat(offsets, sizes) + np.arange(sizes.sum())]

    def _urgency(self, run: _Run) -> tuple[int, float]:
        """Return a key that is smallest for the row to split first, and zero if none is due."""
        top, size = self._top(run), int(self.tree.sizes[run.branches].sum())
        height = self.reach[run.branches].max() - self.tree.depths[top]
        mixed = top >= self.first_above and self.labels[self._leaves(run)].any()
        # The square root lets a few very distant tips compete with thousands of close ones.
        return -int(mixed), -(size**0.5) * float(height) if size > 1 else 0

    def _best_split(self, branches: Ints, mixed: bool) -> int:
        sizes, reach = self.tree.sizes[branches], self.reach[branches]
        parents = self.tree.parent[branches]
        above = np.cumsum(sizes)[:-1]
        upper = np.maximum.accumulate(reach)[:-1] - self.tree.depths[parents[0]]
        if sizes[0] > 1:  # were a lone tip to hide nothing, a star would be peeled tip by tip
            upper[0] = reach[0] - self.tree.depths[branches[0]]
        lower = np.maximum.accumulate(reach[::-1])[-2::-1] - self.tree.depths[parents[1:]]
        hidden: Floats = above * upper + (sizes.sum() - above) * lower
        if mixed:
            hidden[parents[:-1] < self.first_above] = np.inf
        tied = np.flatnonzero(hidden <= hidden.min() * (1 + TOLERANCE))
        return 1 + int(tied[len(tied) // 2])

    def drawn(self, runs: list[_Run]) -> Folded:
        """Return the tree pruned to the first branch of each run."""
        tree = self.tree
        runs = sorted(runs, key=lambda run: tree.starts[run.branches[0]])
        rows = tuple(map(self._row, runs))
        firsts = [int(run.branches[0]) for run in runs]
        forks, parent = _pruned(tree, firsts)
        # A lone tip is drawn to its end, even below nodes that have one child.
        tops = [self._top(r) if w.folded else w.leaves[0] for r, w in zip(runs, rows, strict=True)]
        nodes = np.array(tops + forks)
        # Down, so that a branch that some replicates lack never reads 100.
        support = np.floor(tree.support[nodes] + TOLERANCE)
        support[: len(rows)][[row.branches > 1 or not row.folded for row in rows]] = np.nan
        if len(rows) == 1:
            # The one row needs a root above it, to keep its distance from the real one.
            nodes, parent, support = np.append(nodes, tree.root), [1, -1], np.full(2, np.nan)
        length = np.maximum(tree.depths[nodes] - tree.depths[nodes[parent]], 0)
        clusters = np.where(
            nodes < self.first_above, self.labels[tree.leaf_order[tree.starts[nodes]]], MIXED
        )
        clusters[: len(rows)] = [_shared(self.labels[row.leaves]) for row in rows]
        shown = Tree(tuple(map(str, range(len(rows)))), np.array(parent), length, support)
        return Folded(shown, rows, clusters, tips_line_up(tree), tree.unit, self.to_scale)

    def _row(self, run: _Run) -> Row:
        leaves = self._leaves(run)
        name, reach = self.tree.names[leaves[0]], float(self.reach[run.branches].max())
        clusters = int(np.count_nonzero(np.unique(self.labels[leaves])))
        name = printable(self.aliases.get(name, name))
        return Row(leaves, name, len(run.branches), reach, clusters)


def _pruned(tree: Tree, kept: list[int]) -> tuple[list[int], list[int]]:
    """Return the forks between the `kept` nodes, and the parents of those nodes, then the forks."""
    forks, parent = [], [-1] * len(kept)
    below = {node: [place] for place, node in enumerate(kept)}
    for node, above in enumerate(tree.parent.tolist()):
        if places := below.pop(node, None):
            if len(places) > 1 or (node == tree.root and len(kept) > 1):
                for place in places:
                    parent[place] = len(parent)
                places = [len(parent)]
                forks.append(node)
                parent.append(-1)
            below.setdefault(above, []).extend(places)
    return forks, parent
