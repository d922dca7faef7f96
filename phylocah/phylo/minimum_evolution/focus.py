"""The part of a tree where interchanges are still to be made, as a smaller tree of its own.

In Pauplin's length, a clade that stays as it is counts as one leaf, at its balanced average
distances. So an interchange saves as much in the smaller tree as in the whole one.
"""

from dataclasses import dataclass

import numpy as np

from phylocah.cah.items.condensed import STRIP_ROWS, own_matrix, row_origin
from phylocah.phylo.minimum_evolution.topology import Topology
from phylocah.runtime import workers
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel

# One interchange leads to others near it, so the part reaches at least this many branches further,
# and takes in at least an eighth of the tree, whose passes cost next to nothing.
_LEAST_REACH = 2
_LEAST_SHARE = 1 / 8


@dataclass(frozen=True, eq=False)
class Focus:
    whole: Topology
    clades: Ints  # the nodes that become leaves, in the order of their lowest leaves
    inner: Ints  # the nodes that stay inner ones, with the root last

    @classmethod
    def around(cls, whole: Topology, nodes: Ints) -> "Focus":
        """Keep these nodes, those near them, and all that lie between them and the root."""
        kept, reach = np.zeros(len(whole.children), dtype=bool), 0
        kept[nodes] = True
        while reach < _LEAST_REACH or kept.mean() < _LEAST_SHARE:
            near = np.flatnonzero(kept[:-1])
            kept[whole.parent[near]] = kept[whole.children[near]] = True
            reach += 1
        kept[: whole.leaves], kept[-1] = False, True
        above = whole.parent[np.flatnonzero(kept[:-1])]
        while len(added := above[~kept[above]]):
            kept[added], above = True, whole.parent[added]
        below = whole.children[kept]
        clades = below[~kept[below]]
        return cls(whole, clades[np.argsort(whole.spans[clades, 0])], np.flatnonzero(kept))

    @property
    def _nodes(self) -> Ints:
        """The node of the whole tree that each one of the smaller tree is."""
        return np.concatenate([self.clades, self.inner])

    def topology(self) -> Topology:
        nodes, numbers = self._nodes, np.empty(len(self.whole.children), dtype=np.int64)
        numbers[nodes] = np.arange(len(nodes))
        children = np.zeros((len(nodes), 2), dtype=np.int64)
        children[len(self.clades) :] = numbers[self.whole.children[self.inner]]
        return Topology.of(children)

    def distances(self, values: Floats) -> Floats:
        """Return the balanced averages between the clades."""
        whole, count = self.whole, len(self.clades)
        top = whole.parent.copy()
        top[self.clades], top[self.inner] = self.clades, self.inner
        while (top != top[top]).any():
            top = top[top]
        top = top[: whole.leaves]
        weights = 0.5 ** (whole.depth[: whole.leaves] - whole.depth[top])
        owners = whole.spans[self.clades, 0].searchsorted(whole.spans[top, 0])
        members = np.argsort(owners, kind="stable")
        starts = owners[members].searchsorted(np.arange(count + 1))
        between, average = own_matrix(count), _average.sized(whole.leaves**2)

        def fill(first: int) -> None:
            own, sums = starts[first : first + STRIP_ROWS + 1], np.empty(whole.leaves)
            average(values, weights, owners, members, own, count, sums, between)

        list(workers.on_threads(fill, range(0, count, STRIP_ROWS)))
        return between

    def widen(self, part: Topology) -> Topology:
        """Return the whole tree, with its clades arranged as the leaves of `part`."""
        children = self.whole.children.copy()
        children[self.inner] = self._nodes[part.children[len(self.clades) :]]
        return Topology.of(children)


@Kernel
def _average(
    values: Floats,
    weights: Floats,  # of each leaf within its clade
    owners: Ints,  # the clade of each leaf
    members: Ints,  # the leaves, clade after clade
    starts: Ints,  # of some of the clades, among the members
    clades: int,
    sums: Floats,  # scratch
    between: Floats,  # gets the rows of those clades
) -> None:
    count = len(owners)
    for place in range(len(starts) - 1):
        lowest = members[starts[place]]
        clade, origin = owners[lowest], row_origin(clades, owners[lowest])
        for column in range(lowest, count):
            sums[np.uint64(column)] = 0.0
        for member in range(starts[place], starts[place + 1]):
            leaf = members[member]
            weight, row = weights[leaf], row_origin(count, leaf)
            for column in range(lowest + 1, leaf):
                if owners[column] > clade:
                    sums[column] += weight * values[row_origin(count, column) + leaf]
            for column in range(leaf + 1, count):
                sums[np.uint64(column)] += weight * values[np.uint64(row + column)]
        for other in range(clade + 1, clades):
            between[np.uint64(origin + other)] = 0.0
        for column in range(lowest + 1, count):
            at = np.uint64(column)
            if owners[at] > clade:
                between[np.uint64(origin + owners[at])] += weights[at] * sums[at]
