"""Medoid linkage: two clusters are as far apart as the members closest to their barycentres.

Without coordinates, that member is the one with the least sum of squared distances to the others,
which is the same member when the distances are Euclidean. Neighbours are kept as in `barycentres`.
"""

from heapq import heappop, heappush

import numpy as np
from numpy.typing import ArrayLike

from phylocah.cah.engine.merges import Merges
from phylocah.cah.items.members import first_lowest, in_name_order, strips
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.items.points import has_barycentres
from phylocah.cah.ties import rank
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.progress import stage


def medoid(pairs: Pairs, members: ArrayLike) -> int:
    """Return the item that stands for these items in medoid linkage; the first name on a tie."""
    items = in_name_order(pairs, members)
    sizes = np.ones(len(items))
    if has_barycentres(pairs):
        return int(items[first_lowest(pairs.distances_to_barycentre(items, sizes))])
    return int(items[first_lowest(_squares_across(pairs, items, items, sizes, sizes)[0])])


def merge_medoids(pairs: Pairs, items: Ints, sizes: Floats) -> Merges:
    count = len(items)
    members = list(np.arange(count)[:, None])  # a cluster has the number of its first member
    medoids, squares = items.copy(), np.zeros(count)
    births = np.arange(count)[::-1].copy()
    gone = 2 * count
    queue: list[tuple[int, int, int, int, int, int, float]] = []

    def search(own: int) -> None:
        older = np.flatnonzero(births < births[own])
        if len(older):
            distances = pairs.block(medoids[own : own + 1], medoids[older])[0]
            ranks = rank(distances.view(np.int64))
            other = int(older[at := ranks.argmin()])
            key = int(ranks[at]), min(own, other), max(own, other)
            heappush(queue, (*key, own, int(births[own]), int(births[other]), distances[at]))

    def unite(a: int, b: int) -> None:
        left, right = members[a], members[b]
        both = np.sort(np.concatenate([left, right]), kind="stable")
        if has_barycentres(pairs):
            remoteness = pairs.distances_to_barycentre(items[both], sizes[both])
        else:
            added = _squares_across(pairs, items[left], items[right], sizes[left], sizes[right])
            squares[np.concatenate([left, right])] += np.concatenate(added)
            remoteness = squares[both]
        members[a], members[b] = both, np.empty(0, dtype=np.int64)
        medoids[a] = items[both[first_lowest(remoteness)]]

    merges, done = Merges.blank(count - 1), 0
    with stage("Clustering", 2 * count - 1) as advance:
        for cluster in range(count):
            search(cluster)
            advance(1)
        while done < count - 1:
            _, a, b, own, own_birth, other_birth, level = heappop(queue)
            if births[own] != own_birth:
                continue
            if births[a + b - own] == other_birth:
                merges.pairs[done], merges.levels[done] = (a, b), level
                unite(a, b)
                own, births[a], births[b] = a, count + done, gone
                done += 1
                advance(1)
            search(own)
    return merges


def _squares_across(
    pairs: Pairs, left: Ints, right: Ints, left_sizes: Floats, right_sizes: Floats
) -> tuple[Floats, Floats]:
    """Return each item's sum of squared distances to the items of the other side."""
    of_left, of_right = np.empty(len(left)), np.zeros(len(right))
    for rows in strips(np.arange(len(left)), len(right)):
        block = pairs.block(left[rows], right) ** 2
        of_left[rows] = (block * right_sizes).sum(axis=1)
        of_right += (block * left_sizes[rows, None]).sum(axis=0)
    return of_left, of_right
