"""Single linkage as a minimum spanning tree, from distances seen once and never stored.

An edge is (distance as bits, item, later item), and edges are ordered by rank, then by items.
No two compare equal, so there is one spanning tree, however the work is cut up.
"""

import numpy as np

from phylocah.cah.engine.merges import Merges, find
from phylocah.cah.items.condensed import STRIP_ROWS, row_start, tall_panels
from phylocah.cah.items.nearest import nearest_among
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.ties import NO_DISTANCE, rank, rounded
from phylocah.runtime import workers
from phylocah.runtime.arrays import Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.progress import stage

_EDGES_PER_ITEM = 8  # that gather before the needless ones are dropped


def merge_by_spanning_tree(pairs: Pairs, items: Ints, tiers: Ints | None = None) -> Merges:
    """An edge to an item of a later tier never joins two parts that each hold an earlier one.

    That is the spanning tree of each tier in turn, with all the earlier ones taken as one item.
    """
    tiers = np.zeros(len(items), dtype=np.int64) if tiers is None else tiers
    forests = []
    for tier in np.flatnonzero(np.bincount(tiers)).tolist():
        own, earlier = np.flatnonzero(tiers == tier), np.flatnonzero(tiers < tier)
        forest = _forest(pairs, items[own])
        forest[:, 1:] = own[forest[:, 1:]]
        if len(earlier):
            places, lengths = nearest_among(pairs.block, items[own], items[earlier])
            ends = np.sort([own, earlier[places[:, 0]]], axis=0)
            edges = np.vstack([forest, np.column_stack([lengths.view(np.int64), *ends])])
            forest = spanning_forest(edges, len(items), earlier)
        forests.append(forest)
    forest = np.concatenate(forests)
    return Merges(forest[:, 1:].copy(), forest[:, 0].copy().view(np.float64)).by_level()


def _forest(pairs: Pairs, items: Ints) -> Ints:
    count = len(items)
    if few := pairs.shortest_pairs(items):
        return spanning_forest(np.column_stack([few[2].view(np.int64), *few[:2]]), count)
    edges = [np.empty((0, 3), dtype=np.int64)]
    starts = range(0, count - 1, STRIP_ROWS)
    with stage("Distances", row_start(count, count)) as advance:
        strips = workers.anywhere(_strip_forest, (pairs, items), starts)
        for start, found in zip(starts, strips, strict=True):
            edges.append(found)
            if sum(map(len, edges)) > _EDGES_PER_ITEM * count:
                edges = [spanning_forest(np.concatenate(edges), count)]
            advance(row_start(count, min(count, start + STRIP_ROWS)) - row_start(count, start))
    return spanning_forest(np.concatenate(edges), count)


def _strip_forest(source: tuple[Pairs, Ints], start: int) -> Ints:
    """Return the spanning forest of the edges from one strip of rows to all later items.

    Each later item's shortest edge is in it, which ties the item to a row, its owner. Of all the
    other edges, only the shortest from each row to each owner's items can be.
    """
    pairs, items = source
    count, rows = len(items), min(STRIP_ROWS, len(items) - start)
    ties = np.full((2, count), NO_DISTANCE)
    links = np.full((2, rows, rows), NO_DISTANCE)
    sift = _sift.sized(10 * count**2)
    for first, panel in tall_panels(pairs.block, items, items[start : start + rows], start):
        sift(panel.view(np.int64), start, first, ties[0], ties[1], *links)
    outside = np.arange(start + rows, count)
    linked = np.flatnonzero(links[0] < NO_DISTANCE)
    edges = np.empty((len(outside) + len(linked), 3), dtype=np.int64)
    edges[:, 0] = np.concatenate([ties[0, outside], links[0].take(linked)])
    edges[:, 1] = np.concatenate([ties[1, outside], linked % rows]) + start
    edges[:, 2] = np.concatenate([outside, links[1].take(linked)])
    return spanning_forest(edges, count)


@Kernel
def _sift(
    panel: Ints, start: int, first: int, shortest: Ints, owners: Ints, links: Ints, ends: Ints
) -> None:
    for item in range(first, first + len(panel)):
        line = panel[item - first]
        if item - start < len(line):  # it is one of the rows
            owner = rows = item - start
        else:
            # Rank and row in one number: a plain minimum is quicker than one that tracks its place.
            least, rows = NO_DISTANCE, len(line)
            for row in range(rows):
                least = min(least, rounded(line[row]) + row)
            owner = least % STRIP_ROWS
            shortest[item], owners[item] = line[owner], owner
        own_links, own_ends = links[owner], ends[owner]
        for row in range(rows):
            # A mask, since a store that depends on a test is slow.
            closer = -np.int64(rounded(line[row]) < rounded(own_links[row]))
            own_links[row] ^= closer & (own_links[row] ^ line[row])
            own_ends[row] ^= closer & (own_ends[row] ^ item)


def spanning_forest(edges: Ints, count: int, united: Ints | None = None) -> Ints:
    """Return those of `edges`, between `count` items, that their minimum spanning forest keeps."""
    forest, above = np.empty((count, 3), dtype=np.int64), np.arange(count)
    if united is not None:
        above[united] = united[0]
    boruvka = _boruvka.sized(20 * len(edges))
    kept = boruvka(edges, np.arange(len(edges)), above, np.full(count, -1), forest)
    return forest[:kept]


@helper
def _is_before(edges: Ints, one: int, other: int) -> bool:
    if rank(edges[one, 0]) != rank(edges[other, 0]):
        return rank(edges[one, 0]) < rank(edges[other, 0])
    return (edges[one, 1], edges[one, 2]) < (edges[other, 1], edges[other, 2])


@Kernel
def _boruvka(edges: Ints, open_edges: Ints, above: Ints, best: Ints, forest: Ints) -> int:
    kept, remaining = 0, len(edges)
    while remaining:
        crossing = 0
        for edge in open_edges[:remaining]:
            left, right = above[edges[edge, 1]], above[edges[edge, 2]]
            if left != right:
                open_edges[crossing] = edge
                crossing += 1
                for side in (left, right):
                    if best[side] < 0 or _is_before(edges, edge, best[side]):
                        best[side] = edge
        remaining = crossing
        for side in range(len(best)):
            edge, best[side] = best[side], -1
            if edge >= 0:
                left, right = find(above, edges[edge, 1]), find(above, edges[edge, 2])
                if left != right:
                    above[max(left, right)] = min(left, right)
                    for field in range(3):
                        forest[kept, field] = edges[edge, field]
                    kept += 1
        for item in range(len(above)):
            above[item] = above[above[item]]  # that one is earlier, so it already points to the top
    return kept
