"""Read a list of pairs: on each line two names and their distance."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count, pairwise
from math import comb, isnan
from typing import Any

import numpy as np

from phylocah.cah.items.history import History
from phylocah.cah.items.near_pairs import NearPairs
from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError, quoted
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import Spelling
from phylocah.io.tables.distances.halves import Halves
from phylocah.io.tables.distances.matrix_rows import Rows, folded
from phylocah.io.tables.distances.pairs_shape import Layout, is_remark, shows_pairs, title_of_values
from phylocah.io.tables.distances.similarities import Reading, to_distances
from phylocah.io.tables.header import leave_out
from phylocah.io.tables.table import Reader, Table
from phylocah.runtime import memory
from phylocah.runtime.arrays import Floats, Ints

_LINES_BETWEEN_CHECKS = 1_000_000
_BYTES_A_LINE = 100  # at the peak of sorting them


def pairs_of(table: Table, **options: Any) -> Pairs:
    """Return a matrix if every pair is listed, and else the near pairs."""
    grid, reading = table.grid, Reading.asked(**options)
    layout = Layout.of(grid.sample)
    above, sample = grid.sample[: layout.top], grid.sample[layout.top :]
    leave_out([row for row in above if row is not layout.header], "above the list")
    cells = [cell for row in sample for cell in layout.cells(row)[2:3]]
    title = title_of_values(layout.titles, layout.cells(sample[0]) if sample else [])
    reading = reading.under(title, any("%" in cell for cell in cells))
    spelling = Spelling(cells, grid.separator)
    names, firsts, seconds, values = _listed(chain(sample, grid.later), layout, spelling)
    size = len(names)
    keys, values = _once_each(firsts * size + seconds, values, names)
    firsts, seconds = np.divmod(keys, size)
    apart = firsts != seconds
    couples = np.sort((np.minimum(firsts, seconds) * size + np.maximum(firsts, seconds))[apart])
    couples = couples[np.diff(couples, prepend=-1) > 0]  # np.unique hashes, 70 times more slowly
    if len(couples) == comb(size, 2):
        return folded(names, _rows(firsts, seconds, values, size), reading)

    def listed_as(wanted: Ints) -> Floats:
        places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[places] == wanted, values[places], np.nan)

    (lows, highs), halves = np.divmod(couples, size), Halves(names, reading.half)
    near = halves.merged(lows, highs, listed_as(couples), listed_as(highs * size + lows))
    halves.judge(len(near))
    diagonal = listed_as(np.arange(size) * (size + 1))
    scale = to_distances(near, diagonal, names, reading, lambda at: (lows[at], highs[at]))
    pairs = NearPairs(names, lows, highs, near)
    pairs.history = History(similarity=scale)
    return pairs


def _listed(
    rows: Iterable[Row], layout: Layout, spelling: Spelling
) -> tuple[list[str], Ints, Ints, Floats]:
    """Return the names as they first appear, and each line's two items and value."""
    places: dict[str, int] = defaultdict(count().__next__)
    items, values = array("q"), array("d")
    number = lru_cache(1 << 16)(spelling.number)
    for row in rows:
        cells = layout.cells(row)
        if len(cells) < 3 or not (cells[0] and cells[1]):
            if is_remark(row):
                leave_out([row], "which is no pair")
                continue
            raise PhylocahError(f"{row.place} does not hold two names and a distance; correct it")
        try:
            values.append(number(cells[2]))
        except PhylocahError as error:
            raise PhylocahError(f"{row.place}: {error}") from None
        if isnan(values[-1]) and cells[0] != cells[1]:
            raise PhylocahError(f"{row.place}: {quoted([cells[2]])} is not a distance; correct it")
        items.extend((places[cells[0]], places[cells[1]]))
        if len(values) % _LINES_BETWEEN_CHECKS == 0:
            purpose = f"a list of {len(values):,} pairs"
            memory.require(_BYTES_A_LINE * len(values), purpose, "give a matrix, which needs less")
    if not values:
        raise PhylocahError("it lists no pair")
    both = np.frombuffer(items, np.int64)
    return list(places), both[::2], both[1::2], np.frombuffer(values)


def _once_each(keys: Ints, values: Floats, names: Sequence[str]) -> tuple[Ints, Floats]:
    """Return the ordered pairs, sorted and without their repeats, and their values."""
    distinct, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    kept = values[firsts]
    if (clashes := np.flatnonzero((kept[inverse] != values) & ~np.isnan(values))).size:
        at = clashes[0]
        both = " to ".join(quoted([names[item]]) for item in divmod(keys[at], len(names)))
        raise PhylocahError(
            f"{both} is listed twice, as {kept[inverse[at]]:.12g} and as {values[at]:.12g}; "
            "keep one of them"
        )
    return distinct, kept


def _rows(firsts: Ints, seconds: Ints, values: Floats, size: int) -> Rows:
    for item, (start, end) in enumerate(pairwise(np.searchsorted(firsts, np.arange(size + 1)))):
        row = np.full(size, np.nan)
        row[seconds[start:end]] = values[start:end]
        yield item, row


READER = Reader(shows_pairs, pairs_of)
