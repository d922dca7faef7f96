"""An unrooted binary tree in which a subtree moves by a few writes."""

from dataclasses import dataclass

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.phylo.likelihood.moves import turn
from phylocah.runtime.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Topology:
    """A branch has two ends. Those at node v are 3v, 3v + 1 and 3v + 2, of which a tip uses one.

    The tips are the first nodes. All that hangs from an end's node by its two other ends is said
    to lie behind it.
    """

    back: Ints  # the other end of each end's branch, or -1
    length: Floats  # of each end's branch

    @classmethod
    def of(cls, tree: Tree) -> "Topology":
        """A multifurcation gets branches of no length, and a root is dropped."""
        back, length = np.full(6 * len(tree) - 6, -1), np.zeros(6 * len(tree) - 6)
        hanging = [(3 * tip, float(own)) for tip, own in enumerate(tree.length[: len(tree)])]
        free = 3 * len(tree)
        for node in range(len(tree), tree.root + 1):
            below = [hanging[child] for child in tree.children[node]]
            while len(below) > 1 + (node == tree.root):
                for end in free + 1, free + 2:
                    child, own = below.pop()
                    back[end], back[child], length[end], length[child] = child, end, own, own
                below.append((free, 0.0))
                free += 3
            hanging.append((below[0][0], below[0][1] + tree.length[node]))
        (one, first), (other, second) = below
        back[one], back[other], length[[one, other]] = other, one, first + second
        return cls(back, length)

    @property
    def nodes(self) -> int:
        return len(self.back) // 3

    @property
    def tips(self) -> int:
        return self.nodes // 2 + 1

    def copy(self) -> "Topology":
        return Topology(self.back.copy(), self.length.copy())

    def descend(self, tip: int = 0) -> Ints:
        """Return the far end of each branch, as a depth-first walk from `tip` meets them."""
        back, tips, ends = self.back.tolist(), 3 * self.tips, []
        waiting = [back[3 * tip]]
        while waiting:
            ends.append(end := waiting.pop())
            if end >= tips:
                waiting += back[turn(end)], back[turn(turn(end))]
        return np.array(ends)

    def spread(self, nodes: Bools, steps: int) -> Bools:
        """Tell which nodes are within `steps` branches of these."""
        neighbours = np.where(self.back < 0, np.arange(len(self.back)), self.back) // 3
        for _ in range(steps):
            near = nodes[neighbours]
            nodes = nodes | near[::3] | near[1::3] | near[2::3]
        return nodes

    def unfold(self, tips: Ints, values: Floats) -> tuple[Ints, Floats, Floats]:
        """Return the parents, lengths and values of a `Tree` whose leaf i is at `tips[i]`.

        `values` are those of the ends. A branch of no length is dropped, and leaves that share a
        tip hang from one node, with no value.
        """
        back, length, copies = self.back.tolist(), self.length.tolist(), np.bincount(tips)
        top = back[0] // 3
        forks, fork_of = [(-1, 0.0, np.nan)], {top: 0}  # from the root down
        above, own = np.zeros(self.tips, np.int64), np.zeros(self.tips)
        for end in [0, *self.descend()[1:].tolist()]:
            node, parent = end // 3, fork_of[back[end] // 3]
            is_tip = node < self.tips
            if length[end] > 0 and (not is_tip or copies[node] > 1):
                forks.append((parent, length[end], np.nan if is_tip else values[end]))
                parent = len(forks) - 1
            elif is_tip:
                own[node] = length[end]
            fork_of[node] = parent
            if is_tip:
                above[node] = parent
        parents, lengths, kept = map(np.array, zip(*reversed(forks), strict=True))
        numbers = len(tips) + len(forks) - 1 - np.append(above[tips], parents)
        numbers[-1] = -1
        return numbers, np.append(own[tips], lengths), np.append(np.full(len(tips), np.nan), kept)
