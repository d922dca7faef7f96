"""The matrix between clusters, from distances between their members that are never stored."""

from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from phylocah.cah.engine.linkages import Update
from phylocah.cah.engine.merges import Merges
from phylocah.cah.items.condensed import STRIP_ROWS, TALL_PANEL_ROWS, Panels, fill_by_strips
from phylocah.cah.items.pairs import Pairs
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel

_VALUES_PER_STRIP = 4_000_000


class Clusters(NamedTuple):
    """Clusters in the order of their first members.

    Cluster k has the members from `starts[k]` to `starts[k + 1]`, and one merge fewer.
    """

    members: Ints
    starts: Ints
    sizes: Floats  # of the members
    merges: Merges  # of places in `members`

    @classmethod
    def after(cls, merges: Merges, sizes: Floats) -> "Clusters":
        """Each merge names the first members of its two parts, in order."""
        leaders = np.arange(len(sizes))
        leaders[merges.pairs[:, 1]] = merges.pairs[:, 0]
        while (leaders != leaders[leaders]).any():
            leaders = leaders[leaders]
        members = np.argsort(leaders, kind="stable")
        starts = np.flatnonzero(np.diff(leaders[members], prepend=-1, append=-1))
        order = np.argsort(leaders[merges.pairs[:, 0]], kind="stable")
        in_order = Merges(merges.pairs[order], merges.levels[order])
        return cls(members, starts, sizes[members], in_order.renumber(np.argsort(members)))

    @property
    def firsts(self) -> Ints:
        return self.members[self.starts[:-1]]

    @property
    def total_sizes(self) -> Floats:
        return np.add.reduceat(self.sizes, self.starts[:-1])

    def bands(self, first: int, most_members: int) -> list[int]:
        """Cut the clusters from `first` on into runs of so many members, or of one cluster."""
        cuts = [first]
        while cuts[-1] < len(self.starts) - 1:
            reach = self.starts[cuts[-1]] + most_members
            cuts.append(max(cuts[-1] + 1, int(self.starts.searchsorted(reach, "right")) - 1))
        return cuts

    def merged(self, rows: Floats, first: int, stop: int, update: Update) -> Floats:
        """Use up a row for each member of these clusters, and return one for each cluster."""
        top, bottom = self.starts[first], self.starts[stop]
        own, sizes = slice(top - first, bottom - stop), self.sizes[top:bottom].copy()
        replay = _replaying(update).sized(len(self.members) ** 2)
        replay(rows, self.merges.pairs[own] - top, self.merges.levels[own], sizes)
        return rows[self.starts[first:stop] - top]


def distances_between(clusters: Clusters, pairs: Pairs, items: Ints, update: Update) -> Floats:
    """Return the clusters' condensed matrix. `update` may not depend on the third cluster."""
    count = len(clusters.starts) - 1
    width = STRIP_ROWS * int(np.clip(_VALUES_PER_STRIP // (STRIP_ROWS * count), 1, 4))
    source = clusters, pairs, items[clusters.members], update
    return fill_by_strips(_strip, source, clusters.bands(0, width))


def _strip(source: tuple[Clusters, Pairs, Ints, Update], first: int, stop: int) -> Panels:
    clusters, pairs, members, update = source
    starts, bands = clusters.starts, clusters.bands(first, TALL_PANEL_ROWS)
    own = members[starts[first] : starts[stop]]
    to_clusters = np.empty((len(own), bands[-1] - first))
    for start in range(0, len(own), STRIP_ROWS):
        some = slice(start, start + STRIP_ROWS)
        for top, bottom in pairwise(bands):
            panel = pairs.block(members[starts[top] : starts[bottom]], own[some])
            merged = clusters.merged(panel, top, bottom, update)
            to_clusters[some, top - first : bottom - first] = merged.T
    return [(first, clusters.merged(to_clusters, first, stop, update))]


@cache
def _replaying(update: Update) -> Kernel[Any]:
    @Kernel
    def replay(rows: Floats, pairs: Ints, levels: Floats, sizes: Floats) -> None:
        for step in range(len(levels)):
            a, b = pairs[step, 0], pairs[step, 1]
            into, other, ab, size_a, size_b = rows[a], rows[b], levels[step], sizes[a], sizes[b]
            for k in range(len(into)):
                into[k] = update(into[k], other[k], ab, size_a, size_b, 1.0)
            sizes[a] += size_b

    return replay
