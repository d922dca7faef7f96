"""The upper half of a distance matrix in one array, row after row, as SciPy keeps it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from phylocah.cah.items.pairs import Pairs
from phylocah.runtime import memory, workers
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.jit.vectors import each
from phylocah.runtime.progress import stage

# Distances are made in panels that stay in the processor's cache while they are worked on.
STRIP_ROWS = 256
PANEL_COLUMNS = 512
TALL_PANEL_ROWS = 1024

Result = TypeVar("Result")
Source = TypeVar("Source")
Panels = Iterable[tuple[int, Floats]]


@helper
def row_start(size: int, row: Any) -> Any:
    """Return where `row` starts, at column row + 1. This is also the number of values above it."""
    return row * (2 * size - row - 1) // 2


@helper
def row_origin(size: int, row: Any) -> Any:
    """Return the offset that, added to a column past `row`, gives that pair's place."""
    return row_start(size, row) - row - 1


@helper
def place_in(rows: Ints, row: int) -> int:
    """Return where `row` is in sorted `rows`. In a kernel, np.searchsorted would load SciPy."""
    low, high = 0, len(rows)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if rows[middle] < row else (low, middle)
    return low


def row_spans(size: int, top: int, bottom: int, values_each: int) -> list[tuple[int, int]]:
    """Cut the rows from `top` to `bottom` into spans that hold about as many values."""
    tasks = row_start(size, np.arange(top, bottom)) // values_each
    return list(pairwise([top, *(top + 1 + np.flatnonzero(np.diff(tasks))).tolist(), bottom]))


def own_matrix(size: int) -> Floats:
    """Return an unset condensed matrix, on disk if memory cannot hold it."""
    return memory.allocate(row_start(size, size), size)


def panels(
    block: Callable[[Ints, Ints], Floats], rows: Ints, items: Ints, first: int = 0
) -> Iterator[tuple[int, Floats]]:
    """Yield the distances from `rows` to `items[first:]`, each panel with its first column."""
    for column in range(first, len(items), PANEL_COLUMNS):
        yield column, block(rows, items[column : column + PANEL_COLUMNS])


def tall_panels(
    block: Callable[[Ints, Ints], Floats], items: Ints, columns: Ints, first: int
) -> Panels:
    """Like `panels`, from `items[first:]` to `columns`: sequences give these sooner."""
    for row in range(first, len(items), TALL_PANEL_ROWS):
        yield row, block(items[row : row + TALL_PANEL_ROWS], columns)


def by_strips(
    title: str, count: int, work: Callable[[slice], Result], height: int = STRIP_ROWS
) -> Iterator[Result]:
    """Yield the `work` on each strip of `count` rows, in order, done on all threads."""
    strips = [slice(start, min(start + height, count)) for start in range(0, count, height)]
    with stage(title, len(strips)) as advance:
        for result in workers.on_threads(work, strips):
            yield result
            advance(1)


def condense(pairs: Pairs, items: Ints) -> Floats:
    """Return a new condensed matrix of the distances between `items`, in that order."""
    cuts = [*range(0, len(items), STRIP_ROWS), len(items)]
    return fill_by_strips(_strip, (pairs, items), cuts)


def _strip(source: tuple[Pairs, Ints], first: int, stop: int) -> Panels:
    pairs, items = source
    return panels(pairs.block, items[first:stop], items, first)


def fill_by_strips(
    strip: Callable[[Source, int, int], Panels], source: Source, cuts: list[int]
) -> Floats:
    """Return a new condensed matrix, whose rows between two `cuts` come from `strip`."""
    size = cuts[-1]
    values = own_matrix(size)
    parts = np.split(values, [row_start(size, cut) for cut in cuts[1:-1]])
    # Threads write in place; workers elsewhere send their strip back.
    remote = workers.has_executor()
    spans = zip(pairwise(cuts), parts, strict=False)
    tasks = [(first, stop, None if remote else part) for (first, stop), part in spans if len(part)]
    with stage("Distances", len(values)) as advance:
        for part, filled in zip(
            parts, workers.anywhere(_fill, (strip, source, size), tasks), strict=False
        ):
            if remote:
                part[:] = filled
            advance(len(part))
    return values


def _fill(
    job: tuple[Callable[..., Panels], Any, int], task: tuple[int, int, Floats | None]
) -> Floats:
    (strip, source, size), (first, stop, part) = job, task
    if part is None:
        part = np.empty(row_start(size - first, stop - first))
    place = _place.sized(size**2 / 100)
    for column, panel in strip(source, first, stop):
        place(panel, column - first, size - first, part)
    return part


@Kernel
def _place(panel: Floats, column: int, size: int, values: Floats) -> None:
    for row in range(len(panel)):
        skipped = max(0, row + 1 - column)
        source = panel[row, skipped:]
        target = values[row_origin(size, row) + column + skipped :]
        for k in each(len(source)):
            target[k] = source[k]
