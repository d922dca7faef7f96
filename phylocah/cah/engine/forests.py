"""Minimum spanning forests of lists of edges, and of blocks of distances.

An edge is (distance as bits, item, later item), and edges are ordered by rank, then by items.
No two compare equal, so there is one spanning tree, however the work is cut up.
"""

from collections.abc import Iterable

import numpy as np

from phylocah.cah.engine.merges import find
from phylocah.cah.items.bundles import Block
from phylocah.cah.items.condensed import STRIP_ROWS, row_start, tall_panels
from phylocah.cah.ties import NO_DISTANCE, TOLERANCE, rank, rounded
from phylocah.runtime import workers
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.progress import stage

_EDGES_PER_ITEM = 8  # that gather before the needless ones are dropped


def span_all_pairs(block: Block, items: Ints) -> Ints:
    """Return the edges of the spanning tree, between places in `items`."""
    count, starts = len(items), range(0, len(items) - 1, STRIP_ROWS)
    shares = np.diff(row_start(count, np.append(starts, count)))
    return gather_forests(workers.anywhere(_span_strip, (block, items), starts), shares, count)


def _span_strip(source: tuple[Block, Ints], start: int) -> Ints:
    later = np.arange(start, len(source[1]))
    return span_rows(*source, later[:STRIP_ROWS], later)


def gather_forests(forests: Iterable[Ints], shares: Ints, count: int) -> Ints:
    """Return the spanning forest of many. `shares` are their parts of the work."""
    edges = [np.empty((0, 3), dtype=np.int64)]
    with stage("Distances", int(shares.sum())) as advance:
        for found, share in zip(forests, shares.tolist(), strict=True):
            edges.append(found)
            if sum(map(len, edges)) > _EDGES_PER_ITEM * count:
                edges = [spanning_forest(np.concatenate(edges), count)]
            advance(share)
    return spanning_forest(np.concatenate(edges), count)


def renumber_edges(edges: Ints, places: Ints) -> Ints:
    return np.column_stack([edges[:, 0], places[edges[:, 1:]]])


def span_rows(block: Block, items: Ints, rows: Ints, members: Ints, reach: float = np.inf) -> Ints:
    """Return the spanning forest of the edges from a strip of rows to `members`, which hold them.

    Both are sorted places. Each other member's shortest edge is in it, which ties the member to a
    row, its owner. Of the other edges, only the shortest from each row to each owner's can be,
    and none that is longer than the `reach` within which the rows are known to be joined.
    """
    places, owners = members.searchsorted(rows), np.full(len(members), -1)
    owners[places] = np.arange(len(rows))
    outside, shortest = np.flatnonzero(owners < 0), np.empty_like(owners)
    links = np.full((2, len(rows), len(rows)), NO_DISTANCE)
    sift = _sift.sized(10 * len(items) ** 2)
    for first, panel in tall_panels(block, items[members], items[rows], 0):
        sift(panel.view(np.int64), first, shortest, owners, *links)
    # As a float, NO_DISTANCE is a NaN, which is within no reach.
    linked = np.flatnonzero(links[0].view(np.float64) <= reach * (1 + TOLERANCE))
    lengths = np.append(shortest[outside], links[0].take(linked))
    one = places[np.append(owners[outside], linked % len(rows))]
    other = np.append(outside, links[1].take(linked))
    edges = np.column_stack([lengths, np.minimum(one, other), np.maximum(one, other)])
    return renumber_edges(spanning_forest(edges, len(members)), members)


@Kernel
def _sift(panel: Ints, first: int, shortest: Ints, owners: Ints, links: Ints, ends: Ints) -> None:
    for item in range(first, first + len(panel)):
        line = panel[item - first]
        if owners[item] >= 0:  # it is one of the rows
            owner = rows = owners[item]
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


def line_up(tree: Ints, count: int) -> tuple[Ints, Floats]:
    """Return the items in the order of their dendrogram, and the level that joins each to the one
    before. The longest edge on the way between two items is the highest level between them.
    """
    line, gaps = np.zeros((2, count), dtype=np.int64)
    above, lasts, nexts = np.tile(np.arange(count), (3, 1))
    _line_up.sized(10 * count)(tree[tree[:, 0].argsort()], above, lasts, nexts, line, gaps)
    return line, gaps[line].view(np.float64)


@Kernel
def _line_up(rising: Ints, above: Ints, lasts: Ints, nexts: Ints, line: Ints, gaps: Ints) -> None:
    for edge in range(len(rising)):
        left, right = find(above, rising[edge, 1]), find(above, rising[edge, 2])
        above[right], nexts[lasts[left]], gaps[right] = left, right, rising[edge, 0]
        lasts[left] = lasts[right]
    line[0] = find(above, 0)
    for place in range(1, len(line)):
        line[place] = nexts[line[place - 1]]
