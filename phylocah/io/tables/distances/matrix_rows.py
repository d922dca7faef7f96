"""Fold the rows of a square or half matrix into a condensed one, as they are read."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from phylocah.cah.items.condensed import own_matrix, row_origin, row_start
from phylocah.cah.items.history import History
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.errors import warn
from phylocah.io.tables.distances.halves import Halves
from phylocah.io.tables.distances.similarities import Reading, to_distances
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.progress import stage

Rows = Iterator[tuple[int, Floats]]  # an item's place, and its value for every item or NaN


def with_history(values: Floats, names: Sequence[str], history: History) -> DistanceMatrix:
    matrix = DistanceMatrix(values, names)
    matrix.history = history
    return matrix


def padded(values: Floats, start: int, size: int) -> Floats:
    """Return a whole row that has `values` from the column `start`, and NaN elsewhere."""
    if len(values) == size:
        return values
    row = np.full(size, np.nan)
    row[start : start + len(values)] = values
    return row


def folded(names: Sequence[str], rows: Rows, reading: Reading) -> DistanceMatrix:
    """Return the matrix of `rows`, at most one for each item and in any order.

    `names` may be filled in as the rows come.
    """
    size = len(names)
    values, diagonal = _fold(names, rows, reading.half)
    origins = row_origin(size, np.arange(size))

    def pair_at(place: int) -> tuple[int, int]:
        row = int(np.searchsorted(row_start(size, np.arange(size)), place, "right")) - 1
        return row, place - origins[row]

    def between(ones: Ints | int, others: Ints) -> Floats:
        return values[origins[np.minimum(ones, others)] + np.maximum(ones, others)]

    def breaks_triangle(one: int, other: int) -> bool:
        thirds = np.delete(np.arange(size), [one, other])
        detours = between(one, thirds) + between(other, thirds)
        return bool((detours < 0.9 * values[origins[one] + other]).any())

    scale = to_distances(values, diagonal, names, reading, pair_at, breaks_triangle, between)
    return with_history(values, names, History(similarity=scale))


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
                row[differ] = halves.merged(own, differ, row[differ], mirror[differ])
            if differ.size or not done[:item].all():
                values[before] = row[:item]
            diagonal[item], after[:], done[item] = row[item], row[item + 1 :], True
            advance(1)
    if zeros_below == zeros_above:
        halves.judge(len(values))
    else:
        values *= 2  # each was averaged with a zero
        warn(f"left out the {'lower' if zeros_below else 'upper'} half, which holds only zeros")
    return values, diagonal
