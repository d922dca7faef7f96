"""Fold the rows of a square or half matrix into a condensed one, as they are read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from math import isnan

import numpy as np

from phylocah.cah.items.condensed import own_matrix, row_origin, row_start
from phylocah.cah.items.history import History
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.errors import PhylocahError, quoted, warn
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.progress import stage


def with_history(values: Floats, names: Sequence[str], history: History) -> DistanceMatrix:
    matrix = DistanceMatrix(values, names)
    matrix.history = history
    return matrix


def folded(
    names: Sequence[str],
    rows: Iterable[tuple[int, Floats]],
    similarity: bool | None,
    percentages: bool,
) -> DistanceMatrix:
    """Return the matrix of `rows`: each an item's place and its value for every item, or NaN.

    An item has at most one row, in any order. `names` may be filled in as the rows come.
    """
    size = len(names)
    values = own_matrix(size)
    origins = np.array([row_origin(size, item) for item in range(size)])
    diagonal, done = np.full(size, np.nan), np.zeros(size, dtype=bool)
    with stage("Reading the matrix", size) as advance:
        rowless = ((item, np.full(size, np.nan)) for item in range(size) if not done[item])
        for item, row in chain(rows, rowless):
            after = values[row_start(size, item) : row_start(size, item + 1)]
            before = origins[:item] + item
            mirror = np.concatenate([values[before], [np.nan], after])
            if (differ := np.flatnonzero(done & (mirror != row))).size:
                row = row.copy()
                row[differ] = _reconciled(names, item, differ, mirror[differ], row[differ])
            if differ.size or not done[:item].all():
                values[before] = row[:item]
            diagonal[item], after[:], done[item] = row[item], row[item + 1 :], True
            advance(1)
    if (scale := _similarity_scale(names, values, diagonal, similarity, percentages)) is not None:
        # Rounding makes 100 - 75.8 the 24.2 that a student finds.
        with np.errstate(over="ignore"):  # DistanceMatrix refuses what is that large
            np.round(np.subtract(scale, values, out=values), 12, out=values)
        return with_history(values, names, History(similarity=scale))
    if (wrong := np.flatnonzero(np.nan_to_num(diagonal))).size:
        DistanceMatrix([[diagonal[wrong[0]]]], [names[wrong[0]]])  # it names the cell
    return DistanceMatrix(values, names)


def _reconciled(
    names: Sequence[str], item: int, others: Ints, earlier: Floats, later: Floats
) -> Floats:
    """Return one value for each pair, from the cells on the two sides of the diagonal."""
    merged = np.fmax(earlier, later)
    if (empty := others[np.isnan(merged)]).size:
        both = f"{quoted([names[empty[0]]])} and {quoted([names[item]])}"
        raise PhylocahError(f"the cell for {both} has no number; fill it in")
    sizes = np.fmax(np.abs(earlier), np.abs(later))
    gaps = np.nan_to_num(np.abs(earlier / 2 - later / 2) / np.fmax(sizes, 1e-300))
    if gaps[worst := int(gaps.argmax())] > 0:
        # DistanceMatrix knows how much rounding to allow, and names the cell if it is more.
        pair = [names[others[worst]], names[item]]
        DistanceMatrix([[0, earlier[worst]], [later[worst], 0]], pair)
    return merged


def _similarity_scale(
    names: Sequence[str], values: Floats, diagonal: Floats, asked: bool | None, percentages: bool
) -> float | None:
    """Return the similarity of identical items, or None if the values are distances."""
    given = [value for value in diagonal.tolist() if not isnan(value)]
    usual, times = Counter(given).most_common(1)[0] if given else (0, 0)
    perfect = usual if usual in (1, 100) and 2 * times > len(given) else 0
    if asked is None and not perfect and percentages:
        raise PhylocahError(
            "its values are percentages and its diagonal is not 100 %, so they could be "
            "similarities or differences; say which with --similarity or --no-similarity"
        )
    if not (perfect if asked is None else asked):
        return None
    largest = values.max(initial=0)
    scale = perfect or (100 if percentages or largest > 1 else 1)
    for name, value in zip(names, diagonal.tolist(), strict=True):
        if not isnan(value) and not np.isclose(value, perfect, 1e-6, 0):
            raise PhylocahError(
                f"the similarity of {quoted([name])} to itself is {value:g}, not {scale:g}; "
                "correct that cell"
            )
    if largest > scale * (1 + 1e-9):
        at, size = int(values.argmax()), len(names)
        row = next(item for item in range(size) if row_start(size, item + 1) > at)
        both = f"{quoted([names[row]])} and {quoted([names[at - row_origin(size, row)]])}"
        raise PhylocahError(
            f"the similarity of {both} is {largest:g}, above the {scale:g} of identical items; "
            "correct that cell, or the diagonal if these are distances"
        )
    np.minimum(values, scale, out=values)
    if asked is None:
        warn(f"the diagonal is {scale:g}, so the values were read as similarities: {scale:g} - s")
    return scale
