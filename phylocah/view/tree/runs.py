"""Choose which branches of a large tree share a row.

Folding clades alone cannot shorten a ladder, where every clade but one is a single tip. So a clade
is seen as a spine (always into the largest child) with branches on its sides, and a row is any run
of neighbouring branches of one spine. A run that reaches the spine's end is a clade; any other run
of several branches is a bundle, and is drawn differently.

Starting from one row, clusters are given rows of their own, the largest first. Then the row that
hides most is split where that hides least. What a row hides grows with its height and its tips.
"""

import heapq
import math
from collections.abc import Collection, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.cah.ties import TOLERANCE
from phylocah.runtime.arrays import Floats, Ints

MIXED = -1  # in place of a cluster's number, for what spans several

_NEVER = (math.inf, 0.0)


class Run(NamedTuple):
    branches: Ints
    last: bool = False  # it ends its spine


class Splitter:
    """`labels` gives each tip a cluster, or 0. Named groups in their place are never split."""

    def __init__(self, tree: Tree, labels: Ints, named: bool = False) -> None:
        self.tree, self.named, self.count = tree, named, np.count_nonzero(np.unique(labels))
        reach, sizes = tree.depths.tolist(), tree.sizes.tolist()
        shared, largest = labels.tolist(), (labels > 0).astype(int).tolist()
        for node, children in enumerate(tree.children[len(tree) :], len(tree)):
            reach[node] = max(reach[child] for child in children)
            label, *others = {shared[child] for child in children}
            shared.append(MIXED if others else label)
            largest.append(sizes[node] if shared[node] > 0 else max(largest[c] for c in children))
        self.reach: Floats = np.array(reach)  # from the root to each node's furthest tip
        self.shared: Ints = np.array(shared)  # the label of all its tips, or MIXED
        self.largest: Ints = np.array(largest)  # the most tips of a clade in it with one label

    def split(self, top: int, most: int, closed: Collection[int] = ()) -> list[Run]:
        """Return at most `most` runs that share out the tips under `top`.

        The `closed` nodes below it get a row each, before anything else does.
        """
        tickets, whole, tree = count(), Run(np.array([top])), self.tree
        is_open = np.zeros(len(tree), dtype=bool)
        is_open[self.leaves(whole)] = True
        self.closed = set()
        for node in sorted(closed, reverse=True):  # one inside another is passed over
            if is_open[tree.leaves_under(node)].all():
                is_open[tree.leaves_under(node)] = False
                self.closed.add(node)
        self.holds_closed = tree.sum_below(~is_open) > 0
        every = [*np.flatnonzero(is_open).tolist(), *self.closed]
        if len(every) <= most:
            return [Run(np.array([node])) for node in every]
        heap = [(self._rate_urgency(whole, most), next(tickets), whole)]
        while len(heap) < most and heap[0][0] < _NEVER:
            run = heapq.heappop(heap)[-1]
            if len(run.branches) == 1:
                run = Run(np.fromiter(self._follow_spine(int(run.branches[0])), np.int64), True)
            parts = [run]  # if nodes with one child led to a closed one
            if len(run.branches) > 1:
                at = self._choose_split(run.branches)
                parts = [Run(run.branches[:at]), self._take_tail(run, at)]
            for part in parts:
                heapq.heappush(heap, (self._rate_urgency(part, most), next(tickets), part))
        return [entry[-1] for entry in heap]

    def top(self, run: Run) -> int:
        first = int(run.branches[0])
        return first if len(run.branches) == 1 else int(self.tree.parent[first])

    def leaves(self, run: Run) -> Ints:
        sizes = self.tree.sizes[run.branches]
        offsets = self.tree.starts[run.branches] - (np.cumsum(sizes) - sizes)
        return self.tree.leaf_order[np.repeat(offsets, sizes) + np.arange(sizes.sum())]

    def _follow_spine(self, node: int) -> Iterator[int]:
        """Yield the side branches from `node` down, then the tip that ends the spine."""
        while node not in self.closed and (children := self.tree.children[node]):
            node = max(reversed(children), key=self.tree.sizes.__getitem__)
            yield from (child for child in children if child != node)
        yield node

    def _take_tail(self, run: Run, at: int) -> Run:
        """Return the branches from `at` on, as their one clade if they make one."""
        before, first = self.tree.parent[run.branches[at - 1 : at + 1]]
        if run.last and before != first:
            return Run(np.array([first]), True)
        return Run(run.branches[at:], run.last)

    def _find_stretches(self, branches: Ints) -> tuple[Ints, Ints]:
        """Return where each stretch of branches with one label starts, and its largest cluster."""
        labels = self.shared[branches]
        starts = np.flatnonzero(np.append(True, labels[1:] != labels[:-1]) | (labels == MIXED))
        return starts, np.add.reduceat(self.largest[branches], starts)

    def _rate_urgency(self, run: Run, most: int) -> tuple[float, float]:
        """Return a key that is smallest for the row to split first."""
        if self.holds_closed[run.branches].any():
            is_alone = len(run.branches) == 1 and run.branches[0] in self.closed
            return _NEVER if is_alone else (-math.inf, 0)
        size, label = self.tree.sizes[run.branches].sum(), self.shared[run.branches[0]]
        height = self.reach[run.branches].max() - self.tree.depths[self.top(run)]
        # The square root lets a few very distant tips compete with thousands of close ones.
        hidden = float(size**0.5 * height)
        starts, largest = self._find_stretches(run.branches)
        if len(starts) > 1 or label == MIXED:
            # Lone samples that cannot all have a row wait until every cluster is laid open.
            waits = largest.max() == 1 and self.count > most and not self.named
            return 1 if waits else -int(largest.max()), -hidden
        if size == 1 or not height or (label and self.named):
            return _NEVER
        return 0 if label else 1, -hidden

    def _choose_split(self, branches: Ints) -> int:
        if len(held := np.flatnonzero(self.holds_closed[branches])):
            return int(held[0] or 1)
        starts, largest = self._find_stretches(branches)
        if len(starts) > 1 and largest.max() > 1:
            return int(starts[largest.argmax() or 1])
        sizes, reach = self.tree.sizes[branches], self.reach[branches]
        parents = self.tree.parent[branches]
        above = np.cumsum(sizes)[:-1]
        upper = np.maximum.accumulate(reach)[:-1] - self.tree.depths[parents[0]]
        if sizes[0] > 1:  # were a lone tip to hide nothing, a star would be peeled tip by tip
            upper[0] = reach[0] - self.tree.depths[branches[0]]
        lower = np.maximum.accumulate(reach[::-1])[-2::-1] - self.tree.depths[parents[1:]]
        hidden: Floats = above * upper + (sizes.sum() - above) * lower
        places = starts[1:] if len(starts) > 1 else np.arange(1, len(branches))
        tied = places[hidden[places - 1] <= hidden[places - 1].min() * (1 + TOLERANCE)]
        return int(tied[len(tied) // 2])
