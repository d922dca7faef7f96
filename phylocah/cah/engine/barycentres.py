"""Merge the closest barycentres, again and again, from the coordinates and with no matrix.

Each cluster remembers its nearest among the clusters older than itself; of two points, the later
name counts as the older. Every pair is thus watched from one side. Those clusters can only go, so
what is remembered stays a lower bound, and is searched again only once it is the least of all.
Unlike rounds of mutual neighbours, this suits linkages with inversions, and ladders and grids.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from phylocah.cah.engine.kdtree import (
    COORDINATES_PER_CALL,
    Space,
    fit_above,
    nearest,
    rank_of,
    space_of,
    vacate,
)
from phylocah.cah.engine.linkages import Start
from phylocah.cah.engine.merges import Merges
from phylocah.cah.items.metrics import POINT_METRICS, Add, Finish
from phylocah.cah.items.points import Points, normalize
from phylocah.cah.ties import NO_RANK
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.progress import stage

_UNSEARCHED = -1  # as a rank, it comes first


class _Clusters(NamedTuple):
    """A cluster has the number of its first member."""

    firsts: Floats  # that member's coordinates
    sums: Floats  # of the members' differences from it
    slots: Ints
    births: Ints  # its tag in the space; NO_RANK once it is gone
    values: Floats  # to its nearest
    neighbours: Ints  # its nearest, and the birth that this had then
    # A tournament of (rank, pair, cluster): row count + c is cluster c's, and row 1 the least.
    matches: Ints


def merge_barycentres(points: Points, items: Ints, sizes: Floats, weigh: Start) -> Merges:
    """Merge `items`, of these `sizes`, by the least `weigh(distance, size, size)`."""
    count, metric, firsts = len(items), POINT_METRICS[points.metric], points.values[items]
    steps = 10 * count * (firsts.size + count)
    births = -1 - np.arange(count)
    space = space_of(points.positions[items], sizes, births, points.noise, steps)
    clusters = _Clusters(
        firsts=firsts,
        sums=np.zeros_like(firsts),
        slots=space.items.argsort(),
        births=births,
        values=np.empty(count),
        neighbours=np.zeros((count, 2), dtype=np.int64),
        matches=np.full((2 * count, 3), NO_RANK),
    )
    _enter_all.sized(steps)(clusters)
    merge = _merging(metric.add, metric.finish, metric.angular, weigh).sized(steps)
    merges, done = Merges.blank(count - 1), 0
    with stage("Clustering", count - 1) as advance:
        while done < count - 1:
            before, done = done, merge(space, clusters, done, *merges)
            advance(done - before)
    return merges


@helper
def _enter(matches: Ints, cluster: int, rank: int, pair: int) -> None:
    row = len(matches) // 2 + cluster
    matches[row, 0], matches[row, 1], matches[row, 2] = rank, pair, cluster
    while row > 1:
        rival = row ^ 1
        beaten = (matches[rival, 0], matches[rival, 1]) < (matches[row, 0], matches[row, 1])
        for field in range(3):
            matches[row // 2, field] = matches[rival if beaten else row, field]
        row //= 2


@Kernel
def _enter_all(clusters: _Clusters) -> None:
    for cluster in range(len(clusters.slots)):
        # In the order of the slots, one search finds in the cache what the last one read.
        _enter(clusters.matches, cluster, _UNSEARCHED, clusters.slots[cluster])


@helper
def _unite(space: Space, clusters: _Clusters, a: int, b: int, birth: int, angular: bool) -> None:
    """Make cluster `a` the union of the two, in the slot of the larger, which moves least."""
    firsts, sums, slots = clusters.firsts, clusters.sums, clusters.slots
    kept, freed = slots[a], slots[b]
    size_a, size_b = space.sizes[kept], space.sizes[freed]
    if size_b > size_a:
        kept, freed = freed, kept
    space.items[kept], space.items[freed] = a, b
    for feature in range(len(space.noise)):
        sums[a, feature] += sums[b, feature] + size_b * (firsts[b, feature] - firsts[a, feature])
        base, shift = firsts[a, feature], sums[a, feature] / (size_a + size_b)
        space.bases[feature, kept] = base + shift if angular else base
        space.shifts[feature, kept] = 0.0 if angular else shift
    if angular:
        normalize(space.bases[:, kept])
    space.sizes[kept], space.tags[kept] = size_a + size_b, birth
    slots[a], clusters.births[a], clusters.births[b] = kept, birth, NO_RANK
    fit_above(space, kept)
    vacate(space, freed)
    slots[space.items[freed]] = freed


@cache
def _merging(add: Add, finish: Finish, angular: bool, weigh: Start) -> Kernel[Any]:
    @Kernel
    def merge(space: Space, clusters: _Clusters, done: int, pairs: Ints, levels: Floats) -> int:
        matches, births, neighbours = clusters.matches, clusters.births, clusters.neighbours
        spent = 0
        while done < len(levels) and spent < COORDINATES_PER_CALL:
            own = matches[1, 2]
            other = neighbours[own, 0]
            if matches[1, 0] != _UNSEARCHED and births[other] == neighbours[own, 1]:
                levels[done] = clusters.values[own]
                own, other = min(own, other), max(own, other)
                pairs[done, 0], pairs[done, 1] = own, other
                _unite(space, clusters, own, other, done, angular)
                _enter(matches, other, NO_RANK, 0)
                done += 1
            younger = (births[own], NO_RANK)
            value, slot, work = nearest(
                space, clusters.slots[own], younger, np.inf, add, finish, weigh
            )
            spent += work
            if slot < 0:
                _enter(matches, own, NO_RANK, 0)
                continue
            other = space.items[slot]
            clusters.values[own] = value
            neighbours[own, 0], neighbours[own, 1] = other, births[other]
            _enter(matches, own, rank_of(value), min(own, other) * len(births) + max(own, other))
        return done

    return merge
