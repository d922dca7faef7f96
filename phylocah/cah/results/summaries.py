"""What each cluster is like: size, spread, nearest neighbour, most central member."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phylocah.cah.items.condensed import by_strips, panels
from phylocah.cah.items.members import first_lowest, sort_by_cluster
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.ties import rank
from phylocah.runtime.arrays import Floats, Ints

# From items and their clusters, in order: each one's least distance to another cluster, and that
# cluster. Infinity will do for a member that is not the closest of its own.
Outside = Callable[[Ints, Ints], tuple[Floats, Ints]]


class Summary(NamedTuple):
    cluster: int
    size: int
    max_distance: float
    mean_distance: float
    nearest_cluster: int | None
    nearest_distance: float | None  # between the closest members of the two
    representative: str  # the member with the least mean distance to the others


def summaries(
    pairs: Pairs, labels: Ints, outside: Outside | None = None, tiers: Ints | None = None
) -> list[Summary]:
    """Describe each cluster but the noise, with no matrix. `outside` spares a pass over it.

    A representative is of its cluster's first tier: what lacks sites seems close to all.
    """
    items, spans = sort_by_cluster(pairs, labels)
    if not len(items):
        return []
    clusters = labels[items]
    totals, mates, furthest = _within(pairs, items, clusters)
    nearest, neighbours = outside(items, clusters) if outside else _outside(pairs, items, clusters)
    means = totals / np.maximum(1, mates)
    ranks = np.zeros_like(items) if tiers is None else tiers[items]
    result = []
    for own in spans:
        closest = own.start + np.lexsort((neighbours[own], rank(nearest[own].view(np.int64))))[0]
        alone = np.isinf(nearest[closest])
        central = first_lowest(np.where(ranks[own] == ranks[own].min(), means[own], np.inf))
        result.append(
            Summary(
                int(clusters[own.start]),
                len(items[own]),
                float(furthest[own].max()),
                float(totals[own].sum() / max(1, mates[own].sum())),
                None if alone else int(neighbours[closest]),
                None if alone else float(nearest[closest]),
                pairs.names[items[own][central]],
            )
        )
    return result


def _within(pairs: Pairs, items: Ints, clusters: Ints) -> tuple[Floats, Floats, Floats]:
    """Return the sum and number of each item's distances in its cluster, seeing each pair once,
    and the greatest to a later member."""

    def measure(strip: slice) -> tuple[slice, Floats, Floats]:
        span = slice(strip.start, np.searchsorted(clusters, clusters[strip.stop - 1], "right"))
        rows, own = items[strip], clusters[strip]
        sums, furthest = np.zeros((2, span.stop - span.start)), np.zeros(len(rows))
        for column, panel in panels(pairs.known_block, rows, items[span]):
            columns = slice(column, column + panel.shape[1])
            widest = panel.max(axis=1)
            if column >= len(rows) and own[0] == own[-1] and not np.isnan(widest).any():
                by_row, by_column = panel.shape[::-1]
            else:
                later = np.arange(len(rows))[:, None] < np.arange(columns.start, columns.stop)
                counted = later & (own[:, None] == clusters[span][columns]) & ~np.isnan(panel)
                panel[~counted] = 0
                widest = panel.max(axis=1)
                by_row, by_column = counted.sum(axis=1), counted.sum(axis=0)
            np.maximum(furthest, widest, out=furthest)
            sums[0, : len(rows)] += panel.sum(axis=1)
            sums[0, columns] += panel.sum(axis=0)
            sums[1, : len(rows)] += by_row
            sums[1, columns] += by_column
        return span, sums, furthest

    found, furthest = np.zeros((2, len(items))), []
    for span, sums, widest in by_strips("Clusters", len(items), measure):
        found[:, span] += sums
        furthest.append(widest)
    return found[0], found[1], np.concatenate(furthest)


def _outside(pairs: Pairs, items: Ints, clusters: Ints) -> tuple[Floats, Ints]:
    def measure(strip: slice) -> tuple[Floats, Ints]:
        rows, own = items[strip], clusters[strip]
        nearest, neighbours = np.full(len(rows), np.inf), np.zeros_like(own)
        wanted = (clusters != own[0]) | (clusters != own[-1])
        theirs = clusters[wanted]
        for column, panel in panels(pairs.known_block, rows, items[wanted]):
            others = theirs[column : column + panel.shape[1]]
            if others[0] <= own[-1] and own[0] <= others[-1]:
                panel[own[:, None] == others] = np.inf
            np.fmin(panel, np.inf, out=panel)  # NaN would pass for the least
            places = panel.argmin(axis=1)
            least = panel[np.arange(len(rows)), places]
            closer = least < nearest
            nearest[closer], neighbours[closer] = least[closer], others[places[closer]]
        return nearest, neighbours

    nearest, neighbours = zip(*by_strips("Nearest clusters", len(items), measure), strict=True)
    return np.concatenate(nearest), np.concatenate(neighbours)
