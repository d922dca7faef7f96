"""What every strategy of the engine hands back, and how that becomes SciPy's array."""

from typing import NamedTuple

import numpy as np

from phylocah.cah.ties import rank
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper


class Merges(NamedTuple):
    """Merge k joins the cluster that holds item `pairs[k, 0]` to the one with `pairs[k, 1]`."""

    pairs: Ints  # shape (merges, 2)
    levels: Floats

    @classmethod
    def blank(cls, count: int) -> "Merges":
        return cls(np.empty((count, 2), dtype=np.int64), np.empty(count))

    @classmethod
    def chain(cls, parts: "list[Merges]") -> "Merges":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def renumber(self, items: Ints) -> "Merges":
        """Return the same merges with `items[i]` in place of each i."""
        return Merges(items[self.pairs], self.levels)

    def by_level(self) -> "Merges":
        """Return them in the order in which always taking the closest pair would make them."""
        order = np.lexsort((self.pairs[:, 1], self.pairs[:, 0], rank(self.levels.view(np.int64))))
        return Merges(self.pairs[order], self.levels[order])

    def as_linkage(self) -> Floats:
        count = len(self.levels)
        linkage = np.empty((count, 4))
        linkage[:, 2] = self.levels
        _number_nodes.sized(10 * count)(self.pairs, np.arange(2 * count + 1), linkage)
        return linkage


@helper
def find(above: Ints, node: int) -> int:
    """Return the top of `node`'s set in a union-find forest, halving the path to it."""
    while above[node] != node:
        above[node] = above[above[node]]
        node = above[node]
    return node


@Kernel
def _number_nodes(pairs: Ints, above: Ints, linkage: Floats) -> None:
    items = len(pairs) + 1
    for step in range(len(pairs)):
        left, right = find(above, pairs[step, 0]), find(above, pairs[step, 1])
        above[left] = above[right] = items + step
        linkage[step, 0], linkage[step, 1] = min(left, right), max(left, right)
        linkage[step, 3] = 0
        for node in (left, right):
            linkage[step, 3] += 1.0 if node < items else linkage[node - items, 3]
