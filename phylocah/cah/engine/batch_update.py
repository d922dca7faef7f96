"""Merge many pairs of rows of a condensed matrix at once, reading and writing it front to back."""

from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from phylocah.cah.engine.linkages import Start, Update
from phylocah.cah.items.condensed import place_in, row_origin, row_spans, row_start
from phylocah.runtime import memory, workers
from phylocah.runtime.arrays import Floats, Ints, frozen
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.jit.vectors import prefetch

_VALUES_PER_TASK = 250_000
_COLUMN_VALUES_AT_ONCE = 6_000_000


class Round(NamedTuple):
    """Each row `low` takes in its later row `high`, and the rows `kept` remain."""

    low: Ints
    high: Ints
    levels: Floats
    kept: Ints


@helper
def as_it_is(value: Any, a: Any, b: Any) -> Any:
    return value


def shrink(
    values: Floats, sizes: Floats, merges: Round, update: Update, start: Start, target: Floats
) -> Floats:
    """Write the new matrix at the start of `target`, which may be `values`, and return it.

    `start` is applied to each value that is read.
    """
    low, high, _, kept = merges
    values, count, places = frozen(values), len(kept), np.searchsorted(kept, low)
    gather, merge_rows = _gather.sized(len(values)), _merging(update, start).sized(len(values))
    # The distances from a row `high` to the rows between the two lie in its column. One sweep
    # fetches many such columns: all that memory can hold, if the matrix is on disk.
    ends = np.concatenate([[0], np.cumsum(high - low)])
    room = max(_COLUMN_VALUES_AT_ONCE, memory.spare_beside(values) // 8)
    batches = [*np.unique(np.searchsorted(ends[:-1], ends[:-1] // room * room)).tolist(), len(low)]
    columns = np.empty(min(ends[-1], room + len(sizes)))
    rows = [0, *places[batches[1:-1]].tolist(), count]

    def merge_span(offsets: Ints, span: tuple[int, int]) -> Floats:
        part = np.empty(row_start(count, span[1]) - row_start(count, span[0]))
        merge_rows(
            values, sizes, *merges, places, columns, offsets, *span, np.empty(len(sizes)), part
        )
        return part

    filled = 0
    for (first, stop), (top, bottom) in zip(pairwise(batches), pairwise(rows), strict=True):
        offsets = ends - ends[first]
        batch = (low[first:stop], high[first:stop], offsets[first:stop])
        sweep = partial(gather, values, len(sizes), *batch, columns)
        step = 1 + 2 * _VALUES_PER_TASK // (stop - first)
        list(
            workers.on_threads(sweep, pairwise([*range(low[first], len(sizes), step), len(sizes)]))
        )
        # A new row needs only old rows from its own onward, and lands no further than its own.
        # Written in order, the parts overwrite nothing that an unfinished span has yet to read.
        spans = row_spans(count, top, bottom, _VALUES_PER_TASK)
        for part in workers.on_threads(partial(merge_span, offsets), spans):
            target[filled : filled + len(part)] = part
            filled += len(part)
    return target[:filled]


@Kernel
def _gather(
    values: Floats,
    size: int,
    low: Ints,
    high: Ints,
    offsets: Ints,
    columns: Floats,
    rows: tuple[int, int],
) -> None:
    for row in range(rows[0], rows[1]):
        origin, ahead = row_origin(size, row), row_origin(size, row + 2)
        for pair in range(place_in(low, row)):
            if row < high[pair]:
                prefetch(values, ahead + high[pair])
                columns[offsets[pair] + row - low[pair] - 1] = values[origin + high[pair]]


@cache
def _merging(update: Update, start: Start) -> Kernel[Any]:
    @Kernel
    def merge_rows(
        values: Floats,
        sizes: Floats,
        low: Ints,
        high: Ints,
        levels: Floats,
        kept: Ints,
        places: Ints,  # of the rows `low`, in the new matrix
        columns: Floats,
        offsets: Ints,
        first: int,
        stop: int,
        merged: Floats,
        part: Floats,
    ) -> None:
        old, new = len(sizes), len(kept)
        pair = place_in(places, first)
        for row in range(first, stop):
            a = kept[row]
            size, line = sizes[a], values[row_start(old, a) : row_start(old, a + 1)]
            # First the distances from this cluster to the old clusters after it...
            if pair < len(low) and low[pair] == a:
                b, ab, column = high[pair], levels[pair], columns[offsets[pair] :]
                size_b, later_sizes = sizes[b], sizes[a + 1 :]
                for k in range(b - a - 1):
                    merged[k] = column[k]
                merged[b - a - 1] = 0.0
                past_b, line_b = merged[b - a :], values[row_start(old, b) : row_start(old, b + 1)]
                for k in range(len(line_b)):
                    past_b[k] = line_b[k]
                for k in range(len(line)):
                    ac, bc = start(line[k], 1.0, 1.0), start(merged[k], 1.0, 1.0)
                    merged[k] = update(ac, bc, ab, size, size_b, later_sizes[k])
                size, pair = size + size_b, pair + 1
            else:
                for k in range(len(line)):
                    merged[k] = start(line[k], 1.0, 1.0)
            # ...then to the new ones. Unsigned indices spare Numba its test for negative ones.
            target, later = part[row_start(new, row) - row_start(new, first) :], kept[row + 1 :]
            for k in range(len(later)):
                target[k] = merged[np.uint64(later[k] - a - 1)]
            for k in range(np.uint64(pair), np.uint64(len(low))):
                c, d = np.uint64(low[k]), np.uint64(high[k])
                to_c, to_d = merged[np.uint64(low[k] - a - 1)], merged[np.uint64(high[k] - a - 1)]
                target[np.uint64(places[k] - row - 1)] = update(
                    to_c, to_d, levels[k], sizes[c], sizes[d], size
                )

    return merge_rows
