"""Merge the closest pair, again and again, in a condensed matrix. This suits any update rule.

Each row keeps a lower bound on its least distance to later rows, and is searched again only when
that bound is the least of all (Müllner 2011, arXiv:1109.2378). A cluster lives in the row of its
first member, so taking the first of equal pairs breaks ties by the order of names.
"""

from functools import cache
from typing import Any

import numpy as np

from phylocah.cah.engine.linkages import Update
from phylocah.cah.engine.merges import Merges
from phylocah.cah.items.condensed import place_in, row_origin, row_start
from phylocah.cah.ties import DROPPED_BITS, NO_RANK, first_least, rank
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.jit.vectors import prefetch
from phylocah.runtime.progress import Advance

# Python gets control back after about this many updates, to show progress and hear Ctrl-C.
_UPDATES_PER_CALL = 5_000_000
# A column's cells lie a row apart, which the processor cannot foresee.
_ROWS_AHEAD = 64


def merge_closest(values: Floats, sizes: Floats, update: Update, advance: Advance) -> Merges:
    """Merge clusters of these `sizes` down to one, using up both arrays."""
    count = len(sizes)
    merges = Merges.blank(count - 1)
    bounds, nearest = np.zeros((2, count), dtype=np.int64)
    alive, floors = np.arange(count), np.zeros(count, dtype=np.int64)
    merge = _merging(update).sized(3 * count**2)
    state = (values, values.view(np.int64), sizes, bounds, nearest, floors)
    done = 0
    while done < count - 1:
        stop = min(count - 1, done + 1 + _UPDATES_PER_CALL // count)
        merge(*state, alive[: count - done], merges.pairs[done:stop], merges.levels[done:stop])
        advance(stop - done)
        done = stop
    return merges


@helper
def _search(bits: Ints, floors: Ints, row: int, last: int) -> tuple[int, int]:
    """Return a row's exact bound and its nearest row, up to the `last` one that is alive."""
    line = bits[row_start(len(floors), row) :]
    least, place = first_least(line[: last - row], floors[row + 1 :])
    return least << DROPPED_BITS, row + 1 + place


@cache
def _merging(update: Update) -> Kernel[Any]:
    @Kernel
    def merge(
        values: Floats,
        bits: Ints,
        sizes: Floats,
        bounds: Ints,  # as bits; (bound, nearest) is never past the row's true (least, first place)
        nearest: Ints,
        floors: Ints,
        alive: Ints,
        pairs: Ints,
        levels: Floats,
    ) -> None:
        count = len(sizes)
        for row in range(count - 1 if len(alive) == count else 0):
            bounds[row], nearest[row] = _search(bits, floors, row, count - 1)
        for step in range(len(levels)):
            others = alive[: len(alive) - step]
            while True:
                bound, a = first_least(bounds[: others[-1]], floors)
                b = nearest[a]
                if floors[b] == 0 and rank(bits[row_origin(count, a) + b]) == bound:
                    break
                bounds[a], nearest[a] = _search(bits, floors, a, others[-1])

            from_a, from_b = row_origin(count, a), row_origin(count, b)
            ab, size_a, size_b = values[from_a + b], sizes[a], sizes[b]
            pairs[step, 0], pairs[step, 1], levels[step] = a, b, ab
            at_a, at_b = place_in(others, a), place_in(others, b)
            for k in range(at_a):
                ahead = row_origin(count, others[min(k + _ROWS_AHEAD, at_a)])
                prefetch(values, ahead + a)
                prefetch(values, ahead + b)
                c = others[k]
                ac, bc = row_origin(count, c) + a, row_origin(count, c) + b
                values[ac] = update(values[ac], values[bc], ab, size_a, size_b, sizes[c])
                if rank(bits[ac]) < rank(bounds[c]) + (a < nearest[c]):
                    bounds[c], nearest[c] = bits[ac], a
            for k in range(at_a + 1, at_b):
                prefetch(values, row_origin(count, others[min(k + 2 * _ROWS_AHEAD, at_b)]) + b)
                c = others[k]
                ac, bc = from_a + c, row_origin(count, c) + b
                values[ac] = update(values[ac], values[bc], ab, size_a, size_b, sizes[c])
            for k in range(at_b + 1, len(others)):
                c = others[k - 1] = others[k]
                ac, bc = from_a + c, from_b + c
                values[ac] = update(values[ac], values[bc], ab, size_a, size_b, sizes[c])
            sizes[a] += size_b
            floors[b] = NO_RANK
            bounds[a], nearest[a] = _search(bits, floors, a, others[-2])

    return merge
