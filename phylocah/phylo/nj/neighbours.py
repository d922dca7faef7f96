"""Join the best pair of neighbours, again and again, in a condensed matrix.

`criterion` finds that pair, and tells what u, the bounds and the drift are. A node lives in the row
of its first member, so the first of tied pairs is the first by name.
"""

from typing import Any

import numpy as np

from phylocah.cah.items.condensed import place_in, row_origin, row_start
from phylocah.phylo.nj.criterion import best_pair, search_row
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper, routine
from phylocah.runtime.jit.vectors import prefetch

# Values this close, as a share of the largest u at the start, differ by rounding alone.
TIE = 1e-11
# Rows in the matrix, in use and prepared; the drift; the largest difference that is a tie.
PROGRESS = [("size", "i8"), ("left", "i8"), ("prepared", "i8"), ("drift", "f8"), ("tie", "f8")]

# Python gets control back after about this many cells, to show progress and hear Ctrl-C.
_CELLS_PER_CALL = 40_000_000
# Once only this share of the rows is in use, they are packed, and the u are summed afresh.
_PACK_AT = 0.7
# A column's cells lie a row apart, which the processor cannot foresee.
_ROWS_AHEAD = 32


@Kernel
@routine
def join_some(
    values: Floats,  # used up
    alive: Ints,  # the rows in use
    nodes: Ints,  # the node in each row
    lists: Ints,
    vectors: Floats,  # five arrays, by row: u, the bound, the rest, BIONJ's excess, and scratch
    progress: Any,  # one record of PROGRESS
    weighted: bool,
    joined: Ints,
    lengths: Floats,
    weights: Floats,
) -> None:
    """Go on from the state in these arrays, for a moment or until three nodes are left."""
    means, bounds, rests = vectors[0], vectors[1], vectors[2]
    excess, scratch = vectors[3], vectors[4]
    now = progress[0]
    size, left, prepared = now["size"], now["left"], now["prepared"]
    drift, tie = now["drift"], now["tie"]
    cells = 0
    while left > 3 and cells < _CELLS_PER_CALL:
        rows = (values, means[:size], bounds[:size], rests, lists)
        # Packing takes a turn for each row, and then searching does, so either can be paused.
        if prepared < left:
            row = prepared
            if row == 0:
                scratch[:] = 0.0
            _pack_row(values, size, alive[:left], row, scratch)
            nodes[row], excess[row] = nodes[alive[row]], excess[alive[row]]
            means[row], alive[row] = scratch[row] / (left - 2), row
            if size == left:
                tie = max(tie, TIE * means[row])
            prepared, cells = prepared + 1, cells + left - row
            if prepared == left:
                size, drift = left, 0.0
        elif prepared < 2 * left:
            search_row(rows, prepared - left, drift, tie)
            prepared, cells = prepared + 1, cells + 2 * left - prepared
        else:
            a, b, searched = best_pair(rows, drift, tie)
            ab, step = values[row_origin(size, a) + b], len(nodes) - left
            to_a = (ab + (means[a] - means[b])) / 2
            to_b = ab - to_a
            # BIONJ's variances get the same weighted mean as the distances, less a constant.
            # So v(i, j) = d(i, j) + excess(i) + excess(j), and they need no matrix.
            weight, variance = 0.5, ab + excess[a] + excess[b]
            if weighted and abs(variance) > tie:
                lead = (means[b] - means[a]) + (excess[b] - excess[a])
                weight = min(1.0, max(0.0, 0.5 + lead / (2 * variance)))
            shift = ab / 2 + (weight - 0.5) * (to_a - to_b)
            excess[a] = _mix(excess[a], excess[b], weight) + shift
            excess[a] -= weight * (1 - weight) * variance
            joined[step, 0], joined[step, 1], weights[step] = nodes[a], nodes[b], weight
            lengths[step, 0], lengths[step, 1], nodes[a] = to_a, to_b, len(nodes) + step

            mean = ((left - 2) * (_mix(means[a], means[b], weight) - shift) - ab) / (left - 3)
            drift += _join(values, alive[:left], means[:size], scratch, a, b, weight, shift)
            means[a], means[b] = mean, -np.inf
            for row in range(a):
                through_a = scratch[row] - mean + drift
                bounds[row] = through_a if through_a < bounds[row] else bounds[row]
                rests[row] = through_a if through_a < rests[row] else rests[row]
            search_row(rows, a, drift, tie)
            left, cells = left - 1, cells + 4 * left + searched
            if left <= _PACK_AT * size:
                prepared = 0
    now["size"], now["left"], now["prepared"] = size, left, prepared
    now["drift"], now["tie"] = drift, tie


@helper
def _mix(first: float, second: float, weight: float) -> float:
    """Return the weighted mean, in a form that gives equal values back unchanged."""
    return second + weight * (first - second)


@helper
def _pack_row(values: Floats, size: int, alive: Ints, row: int, sums: Floats) -> None:
    """Move a row to its place in the matrix of the `alive` rows, and add it to their `sums`."""
    origin, columns = row_origin(size, alive[row]), alive[row + 1 :]
    target, later_sums = values[row_start(len(alive), row) :], sums[row + 1 :]
    total = 0.0
    for k in range(len(columns)):
        value = target[k] = values[np.uint64(origin + columns[k])]
        later_sums[k] += value
        total += value
    sums[row] += total


@helper
def _join(
    values: Floats,
    alive: Ints,
    means: Floats,
    column: Floats,  # gets the new distances of the rows before a
    a: int,
    b: int,
    weight: float,
    shift: float,
) -> float:
    """Put the new node in row a, take b out of `alive`, and return the largest rise of a u."""
    size, share = len(means), 1 / (len(alive) - 3)
    from_a, from_b = row_origin(size, a), row_origin(size, b)
    at_a, at_b = place_in(alive, a), place_in(alive, b)
    most = -np.inf
    for k in range(at_a):
        ahead = row_origin(size, alive[min(k + _ROWS_AHEAD, at_a)])
        prefetch(values, ahead + a)
        prefetch(values, ahead + b)
        c = alive[k]
        from_c = row_origin(size, c)
        rise = _update(values, means, from_c + a, from_c + b, c, weight, shift, share)
        column[np.uint64(c)] = values[np.uint64(from_c + a)]
        most = rise if rise > most else most
    for k in range(at_a + 1, at_b):
        prefetch(values, row_origin(size, alive[min(k + 2 * _ROWS_AHEAD, at_b)]) + b)
        c = alive[k]
        rise = _update(values, means, from_a + c, row_origin(size, c) + b, c, weight, shift, share)
        most = rise if rise > most else most
    for k in range(at_b + 1, len(alive)):
        c = alive[k - 1] = alive[k]
        rise = _update(values, means, from_a + c, from_b + c, c, weight, shift, share)
        most = rise if rise > most else most
    return most


@helper
def _update(
    values: Floats,
    means: Floats,
    ac: int,
    bc: int,
    c: int,
    weight: float,
    shift: float,
    share: float,
) -> float:
    # Unsigned indices spare the test for negative ones.
    to_a, to_b = values[np.uint64(ac)], values[np.uint64(bc)]
    new = values[np.uint64(ac)] = _mix(to_a, to_b, weight) - shift
    rise = (means[np.uint64(c)] + (new - to_a - to_b)) * share
    means[np.uint64(c)] += rise
    return rise
