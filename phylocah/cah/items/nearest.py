"""Find items' nearest neighbours in one pass over the distances, with no matrix."""

import numpy as np

from phylocah.cah.items.bundles import Block, Bundles, Shortlist, by_shortlists
from phylocah.cah.items.condensed import panels
from phylocah.cah.ties import NO_RANK, rank
from phylocah.runtime.arrays import Floats, Ints

_SPARE_BUNDLES = 3  # that are tried first, to learn how far to look


def nearest_among(
    block: Block,
    rows: Ints,
    columns: Ints,
    count: int = 1,
    bundles: Bundles | None = None,
    reach: Floats | None = None,
) -> tuple[Ints, Floats]:
    """Return, for each row, the places in `columns` of its `count` nearest, and their distances.

    The earlier place wins a tie. A row is not its own neighbour, nor is one that is NaN away.
    Where too few are left, the place is -1 and the distance NaN. With `bundles`, a neighbour
    beyond a row's `reach` may be missed.
    """

    def search(strip: Ints, shortlist: Shortlist | None) -> tuple[Ints, Floats]:
        if shortlist is None:
            return _search(block, rows[strip], columns, count)
        if reach is None:
            likeliest = columns[shortlist.find_likeliest(count + _SPARE_BUNDLES)]
            longest = _search(block, rows[strip], likeliest, count)[1][:, -1]
        else:
            longest = reach[strip]
        near = shortlist.find_within(np.where(np.isnan(longest), np.inf, longest))
        places, lengths = _search(block, rows[strip], columns[near], count)
        return np.append(near, -1)[places], lengths

    places, lengths = np.empty((len(rows), count), dtype=np.int64), np.empty((len(rows), count))
    for strip, found in by_shortlists("Nearest neighbours", bundles, rows, columns, search):
        places[strip], lengths[strip] = found
    return places, lengths


def _search(block: Block, rows: Ints, columns: Ints, count: int) -> tuple[Ints, Floats]:
    places, lengths = np.full((len(rows), count), -1), np.full((len(rows), count), np.nan)
    for first, panel in panels(block, rows, columns):
        panel[rows[:, None] == columns[first : first + panel.shape[1]]] = np.nan
        # Soon few rows find anything closer than what they have.
        closer = np.flatnonzero(~(np.fmin.reduce(panel, axis=1) >= lengths[:, -1]))
        values = np.hstack([lengths[closer], panel[closer]])
        ranks = np.where(np.isnan(values), NO_RANK, rank(values.view(np.int64)))
        best = _first_few(ranks, count)
        kept = np.take_along_axis(places[closer], best.clip(max=count - 1), axis=1)
        places[closer] = np.where(best < count, kept, first + best - count)
        lengths[closer] = np.take_along_axis(values, best, axis=1)
    return places, lengths


def _first_few(ranks: Ints, count: int) -> Ints:
    """Return the places of each row's `count` least, the earlier first on a tie. Use up `ranks`."""
    rows, best = np.arange(len(ranks)), np.empty((len(ranks), count), dtype=np.int64)
    for place in range(count):
        best[:, place] = ranks.argmin(axis=1)
        ranks[rows, best[:, place]] = NO_RANK + 1
    return best
