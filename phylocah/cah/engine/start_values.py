"""The matrix that a linkage works in: its own, and in the unit of its update rule."""

from functools import cache
from typing import Any

from phylocah.cah.engine.linkages import Start
from phylocah.cah.items.condensed import STRIP_ROWS, own_matrix, row_start
from phylocah.runtime import workers
from phylocah.runtime.arrays import Floats
from phylocah.runtime.jit.kernels import Kernel


def starting_values(distances: Floats, sizes: Floats, start: Start | None) -> Floats:
    """Return a writable matrix of `start` of each distance, in place if that is allowed."""
    count = len(sizes)
    values = distances if distances.flags.writeable else own_matrix(count)
    convert = _converting(start).sized(len(values)) if start else None

    def prepare(first: int) -> None:
        stop = min(first + STRIP_ROWS, count)
        if values is not distances:
            strip = slice(row_start(count, first), row_start(count, stop))
            values[strip] = distances[strip]
        if convert:
            convert(values, sizes, first, stop)

    if convert or values is not distances:
        list(workers.on_threads(prepare, range(0, count, STRIP_ROWS)))
    return values


@cache
def _converting(start: Start) -> Kernel[Any]:
    @Kernel
    def convert(values: Floats, sizes: Floats, first: int, stop: int) -> None:
        for row in range(first, stop):
            line, later = values[row_start(len(sizes), row) :], sizes[row + 1 :]
            for k in range(len(later)):
                line[k] = start(line[k], sizes[row], later[k])

    return convert
