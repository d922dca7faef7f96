"""Find items' nearest neighbours in one pass over the distances, with no matrix."""

from collections.abc import Callable

import numpy as np

from phylocah.cah.items.condensed import by_strips, panels
from phylocah.cah.ties import NO_RANK, rank
from phylocah.runtime.arrays import Floats, Ints


def nearest_among(
    block: Callable[[Ints, Ints], Floats], rows: Ints, columns: Ints, count: int = 1
) -> tuple[Ints, Floats]:
    """Return, for each row, the places in `columns` of its `count` nearest, and their distances.

    The earlier place wins a tie. A row is not its own neighbour, nor is one that is NaN away.
    Where too few are left, the place is -1 and the distance NaN.
    """

    def search(strip: slice) -> tuple[Ints, Floats]:
        own = rows[strip]
        places, lengths = np.full((len(own), count), -1), np.full((len(own), count), np.nan)
        for first, panel in panels(block, own, columns):
            panel[own[:, None] == columns[first : first + panel.shape[1]]] = np.nan
            # Soon few rows find anything closer than what they have.
            closer = np.flatnonzero(~(np.fmin.reduce(panel, axis=1) >= lengths[:, -1]))
            values = np.hstack([lengths[closer], panel[closer]])
            ranks = np.where(np.isnan(values), NO_RANK, rank(values.view(np.int64)))
            best = _first_few(ranks, count)
            kept = np.take_along_axis(places[closer], best.clip(max=count - 1), axis=1)
            places[closer] = np.where(best < count, kept, first + best - count)
            lengths[closer] = np.take_along_axis(values, best, axis=1)
        return places, lengths

    places, lengths = zip(*by_strips("Nearest neighbours", len(rows), search), strict=True)
    return np.concatenate(places), np.concatenate(lengths)


def _first_few(ranks: Ints, count: int) -> Ints:
    """Return the places of each row's `count` least, the earlier first on a tie. Use up `ranks`."""
    rows, best = np.arange(len(ranks)), np.empty((len(ranks), count), dtype=np.int64)
    for place in range(count):
        best[:, place] = ranks.argmin(axis=1)
        ranks[rows, best[:, place]] = NO_RANK + 1
    return best
