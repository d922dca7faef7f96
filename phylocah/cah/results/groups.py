"""Distances within and between groups that are known beforehand, such as species."""

from typing import NamedTuple

import numpy as np

from phylocah.cah.items.condensed import by_strips, panels
from phylocah.cah.items.pairs import Pairs
from phylocah.runtime import memory
from phylocah.runtime.arrays import Floats, Ints


class Spread(NamedTuple):
    """For each two groups, over the pairs of one item from each, counted in both orders."""

    pairs: Floats
    total: Floats
    least: Floats  # NaN where there is no pair
    most: Floats


def spread_of(pairs: Pairs, items: Ints, groups: Ints) -> Spread:
    """Measure `items`, whose `groups` are numbered from 0 and rise, in one pass with no matrix."""
    count = int(groups[-1]) + 1
    memory.require(48 * count**2, "items.many-groups", count=count)

    def measure(strip: slice) -> tuple[slice, Floats]:
        own, downs = np.unique(groups[strip], return_index=True)
        found = _blank(len(own), count)
        for first, panel in panels(pairs.known_block, items[strip], items):
            columns = slice(first, first + panel.shape[1])
            panel[items[strip, None] == items[columns]] = np.nan
            others, acrosses = np.unique(groups[columns], return_index=True)
            cells = (~np.isnan(panel)).astype(float), np.nan_to_num(panel), panel, panel
            for table, pool, values in zip(found, _POOLS, cells, strict=True):
                pooled = pool.reduceat(pool.reduceat(values, acrosses, axis=1), downs)
                table[:, others] = pool(table[:, others], pooled)
        return slice(own[0], own[-1] + 1), found

    whole = _blank(count, count)
    for rows, found in by_strips("Groups", len(items), measure):
        for table, pool, part in zip(whole, _POOLS, found, strict=True):
            table[rows] = pool(table[rows], part)
    return Spread(*whole)


def histograms(pairs: Pairs, items: Ints, groups: Ints, edges: Floats) -> Floats:
    """Return how many pairs fall between these even `edges`: within groups, then between them."""

    def count(strip: slice) -> Floats:
        found = np.zeros((2, len(edges) - 1))
        for first, panel in panels(pairs.known_block, items[strip], items, strip.start):
            columns = np.arange(first, first + panel.shape[1])
            later = np.arange(strip.start, strip.stop)[:, None] < columns
            same = groups[strip, None] == groups[columns]
            for line, chosen in zip(found, (later & same, later & ~same), strict=True):
                line += np.histogram(panel[chosen], len(line), (edges[0], edges[-1]))[0]
        return found

    return np.sum(list(by_strips("Histogram", len(items), count)), axis=0)


_POOLS: tuple[np.ufunc, ...] = (np.add, np.add, np.fmin, np.fmax)


def _blank(rows: int, columns: int) -> Floats:
    return np.array([0, 0, np.nan, np.nan])[:, None, None] * np.ones((rows, columns))
