"""The distance at which two proteins are most likely, under a table of replacement rates."""

from typing import TYPE_CHECKING

import numpy as np

from phylocah.cah.items.matrix import MAX_DISTANCE
from phylocah.runtime.arrays import Bytes, Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.jit.vectors import aligned
from phylocah.seq.alphabets import PROTEIN
from phylocah.seq.distance.likelihood_curves import (
    CELLS,
    KNOTS,
    TERMS,
    UNCHANGED,
    cell_of_codes,
    curves_of,
    distance_at,
)

if TYPE_CHECKING:
    from phylocah.seq.sequences import Sequences

# Newton's method doubles its digits at each step, so the error after this one is far smaller.
_LAST_STEP = 1e-5
_MOST_STEPS = 40
# With more than this share of its sites changed, a pair is well past the lower half of the knots.
_FEW_CHANGES, _HALF = 0.02, KNOTS // 2
_SITES_PER_CALL = 500_000  # of the columns, against all the rows
_CODES = 1 << PROTEIN.planes


def likeliest_distances(
    sequences: "Sequences", model: str, gamma: float | None, rows: Ints, columns: Ints
) -> Floats:
    """Return a block of distances: NaN with no site in common, infinity with no finite maximum."""
    if len(rows) == 0:
        return np.empty((0, len(columns)))
    slopes, polynomials = curves_of(model, gamma)
    cells = cell_of_codes().astype(np.uint8).ravel()
    search = _search.sized(len(sequences) ** 2 * (sequences.sites / 2 + 1000))
    places = np.empty((len(rows), len(columns)))
    # A block on the diagonal starts with a symmetric square, of which half is enough.
    mirrored = len(rows) if np.array_equal(rows, columns[: len(rows)]) else 0
    scratch = np.empty(CELLS + 1, np.int64), aligned((KNOTS,), float), aligned((TERMS,), float)
    row_codes, step = _codes(sequences, rows), 1 + _SITES_PER_CALL // sequences.sites
    for start in range(0, len(columns), step):
        codes = _codes(sequences, columns[start : start + step])
        search(row_codes, codes, start, mirrored, cells, slopes, polynomials, *scratch, places)
    lower = np.tril_indices(mirrored, -1)
    places[lower] = places.T[lower]
    with np.errstate(over="ignore"):
        distances = distance_at(places, gamma)
    distances[distances > MAX_DISTANCE] = np.inf
    return distances


def _codes(sequences: "Sequences", items: Ints) -> Bytes:
    distinct, places = np.unique(items, return_inverse=True)
    return np.concatenate(list(sequences.take(distinct).codes()))[places]


@Kernel
def _search(
    row_codes: Bytes,
    column_codes: Bytes,
    start: int,  # the column of the first of those
    mirrored: int,
    cell_of: Bytes,
    slopes: Floats,
    polynomials: Floats,
    counts: Ints,  # scratch, as are the next two
    slope: Floats,
    polynomial: Floats,
    places: Floats,  # gets where each maximum is, on the scale of the knots
) -> None:
    for row in range(len(row_codes)):
        one = row_codes[row]
        for column in range(max(0, min(row, mirrored) - start), len(column_codes)):
            other = column_codes[column]
            counts[:] = 0
            for site in range(len(one)):
                counts[cell_of[np.uint64(np.int64(one[site]) * _CODES + other[site])]] += 1
            compared = len(one) - counts[CELLS]
            changed = compared - counts[:UNCHANGED].sum()
            if changed == 0:
                places[row, start + column] = -np.inf if compared else np.nan
                continue
            lowest = 0 if changed < _FEW_CHANGES * compared else 1
            for half in range(lowest, 2):
                _add_curves(slopes[half], counts, slope[half * _HALF : (half + 1) * _HALF])
            # There can be several peaks, and one must pass the 0 of an infinite distance.
            place, highest = np.inf, 0.0
            for knot in range(lowest * _HALF, KNOTS - 1):
                if slope[knot] > 0 >= slope[knot + 1]:
                    _add_curves(polynomials[knot], counts, polynomial)
                    x, height = _summit(polynomial)
                    if height > highest:
                        place, highest = knot + (1 + x) / 2, height
            places[row, start + column] = place


@helper
def _add_curves(table: Floats, counts: Ints, total: Floats) -> None:
    total[:] = 0.0
    # Six cells to a turn, since starting the inner loop takes as long as running it.
    for group in range(CELLS // 6):
        k = 6 * group
        a, b, c = counts[k], counts[k + 1], counts[k + 2]
        d, e, f = counts[k + 3], counts[k + 4], counts[k + 5]
        for term in range(len(total)):
            first = a * table[k, term] + b * table[k + 1, term] + c * table[k + 2, term]
            second = d * table[k + 3, term] + e * table[k + 4, term] + f * table[k + 5, term]
            total[term] += first + second


@helper
def _summit(polynomial: Floats) -> tuple[float, float]:
    """Find the peak between -1 and 1 by Newton's method, or by halving where that strays."""
    low, high, x = -1.0, 1.0, 0.0
    for _ in range(_MOST_STEPS):
        height, slope, bend = polynomial[TERMS - 1], 0.0, 0.0
        for power in range(TERMS - 1, 0, -1):
            bend = bend * x + slope
            slope = slope * x + power * polynomial[power]
            height = height * x + polynomial[power - 1]
        low, high = (x, high) if slope > 0 else (low, x)
        if bend < 0 and low <= x - slope / bend <= high:
            x -= slope / bend
            if abs(slope / bend) < _LAST_STEP:
                break
        else:
            x = (low + high) / 2
    return x, height
