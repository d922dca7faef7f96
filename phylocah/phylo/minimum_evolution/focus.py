"""The part of a tree where interchanges are still to be made, as a smaller tree of its own.

In Pauplin's length, a clade that stays as it is counts as one leaf, at its balanced average
distances. So an interchange saves as much in the smaller tree as in the whole one.
"""

from dataclasses import dataclass

import numpy as np

from phylocah.cah.engine.contraction import Clusters, distances_between
from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.engine.merges import Merges
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.phylo.minimum_evolution.topology import Topology
from phylocah.runtime.arrays import Floats, Ints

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
        """Return the balanced averages between the clades, which are WPGMA's distances."""
        whole, update = self.whole, BY_NAME["wpgma"].update
        assert update is not None
        upwards = whole.downwards[::-1]
        closed = upwards[(upwards >= whole.leaves) & ~np.isin(upwards, self.inner)]
        merges = Merges(whole.spans[whole.children[closed], 0], np.zeros(len(closed)))
        clusters = Clusters.after(merges, np.ones(whole.leaves))
        return distances_between(clusters, DistanceMatrix(values), np.arange(whole.leaves), update)

    def widen(self, part: Topology) -> Topology:
        """Return the whole tree, with its clades arranged as the leaves of `part`."""
        children = self.whole.children.copy()
        children[self.inner] = self._nodes[part.children[len(self.clades) :]]
        return Topology.of(children)
