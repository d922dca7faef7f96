"""Find the pair that neighbour joining joins next, while looking at few rows of the matrix.

With m nodes left and u(i) = sum of d(i, k) / (m - 2), the best pair has the least
d(i, j) - u(i) - u(j). Each row keeps a lower bound on its least d(i, j) - u(j), and is looked at
again only when that bound could win. A join leaves the other distances as they are, so a bound
falls by at most the largest rise of any u. Those rises add up to the `drift`, and a bound is stored
with the drift of its time added. Unlike that of Clausen (2023, doi:10.1093/bioinformatics/btac774),
this bound needs no triangle inequality, and it stays tight in a star, where everything ties.

Thousands of rows can tie for best, as in a star of duplicates. So a row also lists its nearest
columns and keeps a second bound on the rest, and most looks read the list alone.
"""

from typing import Any

import numpy as np

from phylocah.cah.items.condensed import row_start
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import helper, routine

# A row's list of nearest columns takes this many places, the first for its length.
LIST_SIZE = 64
_SPAN = 128

# The matrix, then by row: u (minus infinity hides a row and its column), bound, rest and list.
Rows = tuple[Floats, Floats, Floats, Floats, Ints]


@routine
def best_pair(rows: Rows, drift: float, tie: float) -> Any:
    """Return the first pair that ties with the best, and the number of cells that were read."""
    values, means, bounds = rows[:3]
    best, best_row, cells = np.inf, 0, 0
    # The row with the least bound sets a good mark. Rows that could only tie with it are left...
    row, start = _place_of_least(bounds, means), 0
    while row < len(means):
        cells += _tighten(rows, row, best + tie, drift, tie)
        if bounds[row] - means[row] < best:
            best, best_row = bounds[row] - means[row], row
        row = _first_below(bounds, means, start, best - tie / 2)
        start = row + 1
    # ...unless they come before it.
    row = _first_below(bounds[:best_row], means, 0, best + tie)
    while row < best_row:
        cells += _tighten(rows, row, best + tie, drift, tie)
        if bounds[row] - means[row] < best + tie:
            break
        row = _first_below(bounds[:best_row], means, row + 1, best + tie)
    later = means[row + 1 :]
    line = values[row_start(len(means), row) : row_start(len(means), row + 1)]
    place = _place_of_least(line, later)
    place = _first_below(line[:place], later, 0, best + tie + means[row] - drift)
    return row, row + 1 + place, cells


@routine
def search_row(rows: Rows, row: int, drift: float, tie: float) -> None:
    """Read a whole row, and set its bound, its list and its rest."""
    values, means, bounds, rests, lists = rows
    later = means[row + 1 :]
    line = values[row_start(len(means), row) : row_start(len(means), row + 1)]
    least, rest, listed = np.inf, np.inf, 0
    for start in range(0, len(line), _SPAN):
        span, span_means = line[start : start + _SPAN], later[start : start + _SPAN]
        if _count_below(span, span_means, rest):
            for k in range(len(span)):
                value = span[k] - span_means[k]
                if value < rest:
                    if value < least - tie:
                        rest, listed = min(rest, least), 0
                    if value <= least + tie and listed < LIST_SIZE - 1:
                        least, listed = min(least, value), listed + 1
                        lists[row, listed] = start + k
                    else:
                        rest = value
    bounds[row], rests[row], lists[row, 0] = min(least, rest) + drift, rest + drift, listed


@routine
def _tighten(rows: Rows, row: int, mark: float, drift: float, tie: float) -> int:
    """Make a row's bound exact, or show that the row is above `mark`. Return the cells read."""
    values, means, bounds, rests, lists = rows
    start, least = row_start(len(means), row), np.inf
    for k in range(1, lists[row, 0] + 1):
        least = min(least, values[start + lists[row, k]] - means[row + 1 + lists[row, k]] + drift)
    if least <= rests[row] or rests[row] - means[row] > mark:
        bounds[row] = min(least, rests[row])
        return LIST_SIZE
    search_row(rows, row, drift, tie)
    return len(means) - row


@helper
def _count_below(span: Floats, means: Floats, limit: float) -> int:
    # Counting vectorises, while a minimum of floats or an early stop does not. Searches therefore
    # count first, and go through only the few spans that hold something.
    count = 0
    for k in range(len(span)):
        count += span[k] - means[k] < limit
    return count


@routine
def _place_of_least(line: Floats, means: Floats) -> int:
    least, place = np.inf, 0
    for start in range(0, len(line), _SPAN):
        span, span_means = line[start : start + _SPAN], means[start : start + _SPAN]
        if _count_below(span, span_means, least):
            for k in range(len(span)):
                if span[k] - span_means[k] < least:
                    least, place = span[k] - span_means[k], start + k
    return place


@routine
def _first_below(line: Floats, means: Floats, start: int, limit: float) -> int:
    """Return the first place from `start` where line - means < limit, or else the length."""
    for first in range(start, len(line), _SPAN):
        span, span_means = line[first : first + _SPAN], means[first : first + _SPAN]
        if _count_below(span, span_means, limit):
            for k in range(len(span)):
                if span[k] - span_means[k] < limit:
                    return first + k
    return len(line)
