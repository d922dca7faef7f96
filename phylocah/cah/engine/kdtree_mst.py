"""Single linkage on points with few features: Borůvka's spanning tree, in a k-d tree.

In a round each cluster finds its shortest edge to another, which at least halves their number.
Edges are those of `mst`, in the same order, so the tree is the same too.
"""

from functools import cache
from typing import Any

import numpy as np

from phylocah.cah.engine.kdtree import (
    COORDINATES_PER_CALL,
    JUST_OVER,
    Space,
    fit_all,
    nearest,
    rank_of,
    space_of,
    unweighted,
)
from phylocah.cah.engine.merges import Merges, find
from phylocah.cah.items.metrics import POINT_METRICS, Add, Finish
from phylocah.cah.items.points import Points
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel
from phylocah.runtime.progress import stage


def merge_by_spatial_tree(points: Points, items: Ints) -> Merges:
    count, steps = len(items), 10 * len(items) ** 2
    above = np.arange(count)  # a point's tag is its cluster, the top of its set here
    space = space_of(points.positions[items], np.ones(count), above, points.noise, steps)
    merges, floors, done = Merges.blank(count - 1), np.zeros(count), 0
    with stage("Clustering", count - 1) as advance:
        while done < count - 1:
            shortest = _find_shortest_edges(points, space, floors, steps)
            added = _join.sized(steps)(*shortest, above, merges.pairs[done:], merges.levels[done:])
            space.tags[:] = above[space.items]
            fit_all.sized(steps)(space)
            advance(added)
            done += added
    return merges.by_level()


def nearest_outside(points: Points, items: Ints, clusters: Ints) -> tuple[Floats, Ints]:
    """Do one round for the given clusters: this is an `Outside` of `summaries`."""
    count, steps = len(items), 10 * len(items) ** 2
    _, firsts, tags = np.unique(clusters, return_index=True, return_inverse=True)
    space = space_of(points.positions[items], np.ones(count), firsts[tags], points.noise, steps)
    ends, lengths = _find_shortest_edges(points, space, np.zeros(count), steps)
    ends = clusters[ends]
    return lengths, np.where(ends[:, 0] == clusters, ends[:, 1], ends[:, 0])


def _find_shortest_edges(points: Points, space: Space, floors: Floats, steps: float) -> Merges:
    """Return, at each tag, the shortest edge that leaves its cluster."""
    count, metric, slot = len(floors), POINT_METRICS[points.metric], 0
    search = _searching(metric.add, metric.finish).sized(steps)
    shortest = Merges(np.full((count, 2), -1), np.full(count, np.inf))
    while slot < count:
        slot = search(space, slot, floors, *shortest)
    return shortest


@cache
def _searching(add: Add, finish: Finish) -> Kernel[Any]:
    @Kernel
    def search(space: Space, slot: int, floors: Floats, ends: Ints, lengths: Floats) -> int:
        """Shorten each cluster's edge with those from `slot` on, and return where to go on.

        No other cluster is closer to a slot than its floor, now or in a later round.
        """
        spent = 0
        while slot < len(floors) and spent < COORDINATES_PER_CALL:
            own = space.tags[slot]
            limit = lengths[own] * JUST_OVER
            if floors[slot] <= limit:
                length, other, work = nearest(
                    space, slot, (own, own), limit, add, finish, unweighted
                )
                floors[slot] = min(length / JUST_OVER, limit)
                spent += work
                if other >= 0:
                    a, b = space.items[slot], space.items[other]
                    a, b = min(a, b), max(a, b)
                    so_far = rank_of(lengths[own]), ends[own, 0], ends[own, 1]
                    if (rank_of(length), a, b) < so_far:
                        lengths[own], ends[own, 0], ends[own, 1] = length, a, b
            slot += 1
        return slot

    return search


@Kernel
def _join(ends: Ints, lengths: Floats, above: Ints, pairs: Ints, levels: Floats) -> int:
    """Follow each cluster's edge, once if two clusters chose it, and return how many there were."""
    added = 0
    for cluster in range(len(ends)):
        a, b = ends[cluster, 0], ends[cluster, 1]
        if a >= 0 and find(above, a) != find(above, b):
            above[find(above, b)] = find(above, a)
            pairs[added, 0], pairs[added, 1], levels[added] = a, b, lengths[cluster]
            added += 1
    for item in range(len(above)):
        above[item] = find(above, item)
    return added
