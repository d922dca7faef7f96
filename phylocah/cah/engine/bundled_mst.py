"""The spanning tree of many items, from the few pairs that their bundles do not rule out."""

import numpy as np

from phylocah.cah.engine.forests import gather_forests, line_up, span_rows, spanning_forest
from phylocah.cah.items.bundles import Block, Bundles, list_strips
from phylocah.cah.items.condensed import STRIP_ROWS, row_start
from phylocah.cah.items.pairs import NO_LINK, Pairs
from phylocah.runtime import workers
from phylocah.runtime.arrays import Floats, Ints

_ITEMS_PER_HUB = 4, 32, 256  # for each rank of hubs
_HUBS = 192  # of each rank, on each side of a strip


def span_near_pairs(pairs: Pairs, items: Ints, bundles: Bundles) -> Ints:
    """Start from any tree. A pair is needless if it is farther apart than the longest edge on the
    way between them in that tree, and with a good tree the floors show this of most pairs.
    """
    count, sections, remoteness = len(items), bundles.cut_sections(items), bundles.remoteness[items]
    line, cuts = np.concatenate(sections), np.cumsum([0, *map(len, sections)])
    if pairs.horizon < np.inf:
        ends = np.zeros(count - 1, dtype=np.int64), np.arange(1, count)
        guess = np.column_stack([np.full(count - 1, NO_LINK).view(np.int64), *ends])
    else:
        guess = _guess_tree(pairs.block, items, line, remoteness)
    order, gaps = line_up(guess, count)
    spots = order.argsort()

    def span_section(section: slice) -> Ints:
        own, later, edges = line[section], line[section.start :], []
        later_spots, heights = spots[later], np.zeros(count)
        for strip, shortlist in list_strips(bundles, items[own], items[later]):
            rows = own[strip]
            if pairs.horizon < np.inf:
                reach, near = pairs.horizon, shortlist.find_within(pairs.horizon)
            else:
                # The way between two items is no higher than the higher of their ways to a third.
                third = spots[rows[remoteness[rows].argmin()]]
                np.maximum.accumulate(gaps[third + 1 :], out=heights[third + 1 :])
                heights[:third], heights[third] = np.maximum.accumulate(gaps[third:0:-1])[::-1], 0
                near = shortlist.find_within(heights[spots[rows]], heights[later_spots])
                reach = heights[spots[rows]].max()
            members = np.union1d(rows, later[near[near >= strip.start]])
            edges.append(span_rows(pairs.block, items, rows, members, reach))
        return np.concatenate(edges)

    found = workers.on_threads(span_section, map(slice, cuts[:-1], cuts[1:]))
    forest = gather_forests(found, np.diff(row_start(count, cuts)), count)
    return spanning_forest(np.vstack([forest, guess]), count)


def _guess_tree(block: Block, items: Ints, line: Ints, remoteness: Floats) -> Ints:
    """Try each strip of the line against hubs: far items come closest to the most central ones."""
    count, centre = len(line), np.array([remoteness.argmin()])
    # A hub is the most central of a run of the line. The most central of all joins the strips.
    runs = [np.arange(count) // size for size in _ITEMS_PER_HUB]
    ranked = [line[np.lexsort([remoteness[line], run])] for run in runs]

    def span_near(start: int) -> Ints:
        members = [rows := np.sort(line[start : start + STRIP_ROWS]), centre]
        for size, by_rank in zip(_ITEMS_PER_HUB, ranked, strict=True):
            middle = start + STRIP_ROWS // 2
            members.append(by_rank[::size][max(0, middle // size - _HUBS) : middle // size + _HUBS])
        return span_rows(block, items, rows, np.unique(np.concatenate(members)))

    starts = range(0, count, STRIP_ROWS)
    return gather_forests(
        workers.on_threads(span_near, starts), np.ones(len(starts), np.int64), count
    )
