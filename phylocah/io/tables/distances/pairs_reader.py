"""Read a list of pairs: on each line two names and their distance."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count, pairwise
from math import comb, isnan
from operator import itemgetter

import numpy as np

from phylocah.cah.items.history import History
from phylocah.cah.items.near_pairs import NearPairs
from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError
from phylocah.io.tables.account import Account
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import Spelling, is_number
from phylocah.io.tables.distances.halves import Halves
from phylocah.io.tables.distances.matrix_rows import Rows, fold_rows
from phylocah.io.tables.distances.pairs_shape import (
    PairColumns,
    find_pair_columns,
    is_remark,
    shows_pairs,
    titles_a_measure,
)
from phylocah.io.tables.distances.similarities import Reading, convert_to_distances
from phylocah.io.tables.table import Reader, Table
from phylocah.runtime import memory
from phylocah.runtime.arrays import Floats, Ints

_BYTES_A_LINE = 100  # at the peak of sorting them
_BLAST_COLUMNS = 12


def read_pairs(table: Table) -> Pairs:
    """Return a matrix if every pair is listed, and else the near pairs."""
    grid, columns = table.grid, find_pair_columns(table.grid.sample)
    sample, titles = [columns.pick(row) for row in columns.body], columns.titles
    first = zip(titles[2:], sample[0][2:] if sample else (), strict=False)
    numeric = [title for title, cell in first if is_number(cell)]
    if len(numeric) > 1 and not titles_a_measure(titles[2]):
        raise PhylocahError("tables.several-measures", titles=numeric)
    title = titles[2] if titles else "pident" if len(columns.order) == _BLAST_COLUMNS else ""
    cells, account = [row[2] for row in sample], Account(columns.skipped)
    reading = Reading.of(table, title, any("%" in cell for cell in cells))
    spelling = Spelling(cells, grid.separator)
    lines = _read_lines(chain(columns.body, grid.later), columns, spelling, account)
    return account.close(_gather(*lines, reading), "tables.as-pairs", "")


def _gather(
    names: list[str], firsts: Ints, seconds: Ints, values: Floats, reading: Reading
) -> Pairs:
    size = len(names)
    keys, values = _drop_repeats(firsts * size + seconds, values, names)
    firsts, seconds = np.divmod(keys, size)
    apart = firsts != seconds
    couples = np.sort((np.minimum(firsts, seconds) * size + np.maximum(firsts, seconds))[apart])
    couples = couples[np.diff(couples, prepend=-1) > 0]  # np.unique hashes, 70 times more slowly
    if len(couples) == comb(size, 2):
        return fold_rows(names, _spread_in_rows(firsts, seconds, values, size), reading)

    def look_up(wanted: Ints) -> Floats:
        places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[places] == wanted, values[places], np.nan)

    (lows, highs), halves = np.divmod(couples, size), Halves(names, reading.half)
    near = halves.merge(lows, highs, look_up(couples), look_up(highs * size + lows))
    halves.judge(len(near))
    diagonal = look_up(np.arange(size) * (size + 1))
    farthest = [names[side[near.argmax()]] for side in (lows, highs) if near.size]
    scale = convert_to_distances(near, diagonal, names, reading, farthest)
    pairs = NearPairs(names, lows, highs, near)
    pairs.history = History(similarity=scale)
    return pairs


def _read_lines(
    rows: Iterable[Row], columns: PairColumns, spelling: Spelling, account: Account
) -> tuple[list[str], Ints, Ints, Floats]:
    """Return the names as they first appear, and each line's two items and value."""
    places: dict[str, int] = defaultdict(count().__next__)
    items, values = array("q"), array("d")
    number = lru_cache(1 << 16)(spelling.number)
    pick, last = itemgetter(*columns.order[:3]), max(columns.order[:3])
    for row in memory.watch(rows, lambda _: 1, "tables.matrix-needs-less", times=_BYTES_A_LINE):
        cells = row.words
        one, other, cell = pick(cells) if len(cells) > last else ("", "", "")
        if not (one and other) or (row.is_note and one not in places):
            if not is_remark(row):
                raise PhylocahError("tables.not-a-pair", row=row.place)
            account.leave_out_rows([row])
            continue
        try:
            values.append(number(cell))
            if isnan(values[-1]) and one != other:
                raise PhylocahError("tables.not-a-number", cell=cell)
        except PhylocahError as error:
            fields = {"row": row.place, **error.fields}
            raise PhylocahError("tables.in-row", error.code, **fields) from None
        items.extend((places[one], places[other]))
    if not values:
        raise PhylocahError("tables.no-pairs")
    both = np.frombuffer(items, np.int64)
    return list(places), both[::2], both[1::2], np.frombuffer(values)


def _drop_repeats(keys: Ints, values: Floats, names: Sequence[str]) -> tuple[Ints, Floats]:
    """Return the ordered pairs, sorted and without their repeats, and their values."""
    distinct, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    kept = values[firsts]
    if (clashes := np.flatnonzero((kept[inverse] != values) & ~np.isnan(values))).size:
        at = clashes[0]
        pair = [names[item] for item in divmod(keys[at], len(names))]
        raise PhylocahError(
            "tables.pair-twice", pair=pair, first=kept[inverse[at]], second=values[at]
        )
    return distinct, kept


def _spread_in_rows(firsts: Ints, seconds: Ints, values: Floats, size: int) -> Rows:
    for item, (start, end) in enumerate(pairwise(np.searchsorted(firsts, np.arange(size + 1)))):
        row = np.full(size, np.nan)
        row[seconds[start:end]] = values[start:end]
        yield item, row


READER = Reader(shows_pairs, read_pairs)
