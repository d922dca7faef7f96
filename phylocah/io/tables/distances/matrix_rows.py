"""Fold the rows of a square or half matrix into a condensed one, as they are read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from math import ceil

import numpy as np

from phylocah.cah.items.condensed import own_matrix, row_origin, row_start
from phylocah.cah.items.history import History
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.names import name_order
from phylocah.errors import PhylocahError, warn
from phylocah.io.tables.distances.halves import Halves
from phylocah.io.tables.distances.similarities import Excerpt, Reading, convert_to_distances
from phylocah.io.tables.number_table import Record
from phylocah.runtime.arrays import Floats
from phylocah.runtime.progress import stage

Rows = Iterator[tuple[int, Floats]]  # an item's place, and its value for every item or NaN
Shape = Callable[[int, int], range]  # the columns of an item's row, in a matrix of that size

SHAPES: dict[tuple[str, bool], Shape] = {  # by half, and whether it has the diagonal
    ("both", True): lambda item, size: range(size),
    ("lower", False): lambda item, size: range(item),
    ("lower", True): lambda item, size: range(item + 1),
    ("upper", False): lambda item, size: range(item + 1, size),
    ("upper", True): lambda item, size: range(item, size),
}
_ITEMS_JUDGED = 60


def pad_row(values: Floats, start: int, size: int) -> Floats:
    """Return a whole row that has `values` from the column `start`, and NaN elsewhere."""
    if len(values) == size:
        return values
    row = np.full(size, np.nan)
    row[start : start + len(values)] = values
    return row


def fold_records(
    records: Iterable[Record], shape: Shape, size: int, reading: Reading
) -> DistanceMatrix:
    """Return the matrix whose named rows come in order and in that `shape`."""
    names = [""] * size

    def place_rows() -> Rows:
        for item, record in enumerate(records):
            names[item], columns = record.name, shape(item, size)
            row, count, needed = record.row, len(record.values), len(columns)
            if count != needed:
                raise PhylocahError("tables.row-length", row=row.place, count=count, needed=needed)
            for gap in np.flatnonzero(np.isnan(record.values)).tolist():
                if columns[gap] != item:  # only its own cell may be empty, or "nan"
                    raise record.refuse_gap(gap, names[columns[gap]] or str(gap + 1))
            yield item, pad_row(record.values, columns.start, size)

    return fold_rows(names, place_rows(), reading)


def fold_rows(names: Sequence[str], rows: Rows, reading: Reading) -> DistanceMatrix:
    """Return the matrix of `rows`, at most one for each item and in any order.

    `names` may be filled in as the rows come.
    """
    size = len(names)
    values, diagonal = _fold(names, rows, reading.half)
    origins, starts = row_origin(size, np.arange(size)), row_start(size, np.arange(size))
    ends = []  # the items of the largest value, and of the smallest
    for place in (values.argmax(), values.argmin()) if size > 1 else ():
        row = int(np.searchsorted(starts, place, "right")) - 1
        ends += [row, int(place - origins[row])]
    spread = np.array(name_order(names))[:: ceil(size / _ITEMS_JUDGED)].tolist()
    items = np.array(list(dict.fromkeys(spread + ends)))
    ones, others = np.triu_indices(len(items), 1)
    low, high = np.sort([items[ones], items[others]], axis=0)
    square = np.full((len(items), len(items)), np.nan)
    square[ones, others] = square[others, ones] = values[origins[low] + high]
    excerpt = Excerpt([names[item] for item in items], square)
    scale = convert_to_distances(
        values, diagonal, names, reading, [names[k] for k in ends[:2]], excerpt
    )
    matrix = DistanceMatrix(values, names)
    matrix.history = History(similarity=scale)
    return matrix


def _fold(names: Sequence[str], rows: Rows, half: str | None) -> tuple[Floats, Floats]:
    """Return the condensed values and the diagonal."""
    size, halves = len(names), Halves(names, half)
    values, origins = own_matrix(size), row_origin(size, np.arange(size))
    diagonal, done = np.full(size, np.nan), np.zeros(size, dtype=bool)
    zeros_below = zeros_above = half is None and size > 2
    with stage("Reading the matrix", size) as advance:
        rowless = ((item, np.full(size, np.nan)) for item in range(size) if not done[item])
        for item, row in chain(rows, rowless):
            zeros_below = zeros_below and not row[:item].any()
            zeros_above = zeros_above and not row[item + 1 :].any()
            after = values[row_start(size, item) : row_start(size, item + 1)]
            before = origins[:item] + item
            mirror = np.concatenate([values[before], [np.nan], after])
            if (differ := np.flatnonzero(done & (mirror != row))).size:
                row, own = row.copy(), np.full_like(differ, item)
                row[differ] = halves.merge(own, differ, row[differ], mirror[differ])
            if differ.size or not done[:item].all():
                values[before] = row[:item]
            diagonal[item], after[:], done[item] = row[item], row[item + 1 :], True
            advance(1)
    if zeros_below == zeros_above:
        halves.judge(len(values))
    else:
        values *= 2  # each was averaged with a zero
        warn("tables.zeros-below" if zeros_below else "tables.zeros-above")
    return values, diagonal
