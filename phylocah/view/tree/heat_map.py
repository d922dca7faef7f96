"""The distances and colours of a heat map, for the pictures and the page."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phylocah.cah.items.pairs import Pairs
from phylocah.runtime.arrays import Floats, Ints
from phylocah.view.style.palette import GREY, HEAT, blend
from phylocah.view.tree.layout import list_round_values

_TIPS = 1200  # about this many are measured, spread over the rows


def measure_rows(pairs: Pairs, rows: Sequence[Ints]) -> Floats:
    """Return the mean distance between the tips of each two rows, on an even sample of them.

    It is NaN where no pair has a distance.
    """
    each = max(2, _TIPS // len(rows))
    sizes = np.array([min(each, len(row)) for row in rows])
    tips = np.concatenate(
        [
            row[(2 * np.arange(size) + 1) * len(row) // (2 * size)]
            for row, size in zip(rows, sizes, strict=True)
        ]
    )
    starts = np.cumsum(sizes) - sizes
    block = pairs.known_block(tips, tips)
    counted = ~np.isnan(block)
    # Inside a row, a tip's distance to itself counts only if it is alone there.
    np.fill_diagonal(counted, np.repeat(sizes == 1, sizes))
    sums, counts = (
        np.add.reduceat(np.add.reduceat(table, starts), starts, axis=1)
        for table in (np.where(counted, block, 0), counted.astype(float))
    )
    return sums / np.where(counts > 0, counts, np.nan)


def choose_key_top(distances: Floats) -> float:
    """Return the distance that takes the last colour."""
    known = distances[~np.isnan(distances)]
    largest, usual = np.quantile(known if known.size else 0, [1, 0.8]).tolist()
    # A few distant tips would leave a single colour for all the others.
    if largest > 3 * usual > 0:
        values = list_round_values(1.5 * usual, 4)
        return values[-1] + values[1]
    return largest or 1.0


def colour_heat(shares: Floats) -> NDArray[np.uint8]:
    """Return red, green and blue along a last axis, for shares of the key. NaN is grey."""
    colours = blend(HEAT, np.nan_to_num(shares))
    colours[np.isnan(shares)] = list(bytes.fromhex(GREY[1:]))
    return colours
