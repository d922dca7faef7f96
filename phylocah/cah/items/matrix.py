"""A distance matrix that is held whole."""

from collections.abc import Iterable
from functools import cached_property
from math import isqrt
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from phylocah.cah.items.condensed import condense, own_matrix, row_origin, row_start
from phylocah.cah.items.names import check_names
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.ties import TOLERANCE
from phylocah.display import Displayable
from phylocah.errors import PhylocahError
from phylocah.messages import phrase
from phylocah.runtime import memory, workers
from phylocah.runtime.arrays import Floats, Ints, frozen
from phylocah.runtime.jit.kernels import Kernel

if TYPE_CHECKING:
    import pandas

# Ward's rule squares distances and multiplies them by sizes, which must stay finite.
MAX_DISTANCE = 1e140


class DistanceMatrix(Pairs, Displayable):
    """Names, and the distances between them as `values`: float64, condensed in SciPy's order.

    It takes a square or a condensed array. A condensed float64 array is not copied, so leave it
    unchanged afterwards. `matrix["Homo", "Pan"]` is one distance.
    """

    _source: Pairs | None = None

    def __init__(
        self, values: ArrayLike, names: Iterable[object] | None = None, *, unit: str = ""
    ) -> None:
        try:
            array = np.asarray(values, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise PhylocahError("items.matrix-not-numbers", detail=str(error)) from None
        self.names = check_names(names, _size_of(array))
        self.unit = unit
        self.values = frozen(self._upper_half(array) if array.ndim == 2 else array.ravel())
        self._check_range()

    @classmethod
    def of(cls, pairs: Pairs) -> "DistanceMatrix":
        """Compute and keep every distance of `pairs`."""
        if isinstance(pairs, cls):
            return pairs
        matrix = cls.__new__(cls)  # `pairs` vouches for its names and values
        matrix.names, matrix.unit = pairs.names, pairs.unit
        matrix._source, matrix.history = pairs, pairs.history
        matrix.values = frozen(condense(pairs, np.arange(len(pairs))))
        return matrix

    def __getitem__(self, pair: tuple[str, str]) -> float:
        for name in pair:
            if name not in self.names:
                raise KeyError(name)
        row, column = (np.array([self.names.index(name)]) for name in pair)
        return float(self.block(row, column)[0, 0])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        return np.asarray(self.square(), dtype)

    @property
    def source(self) -> Pairs:
        return self._source or self

    @property
    def description(self) -> str:
        own = phrase("matrix of {n} {n:item|items}", n=len(self))
        return self._source.description if self._source else own

    @cached_property
    def twins(self) -> Ints | None:
        return self._source.twins if self._source else None

    def take(self, rows: Ints) -> "DistanceMatrix":
        if self._source:
            return DistanceMatrix.of(self._source.take(rows))
        matrix = DistanceMatrix(condense(self, rows), self.names.take(rows), unit=self.unit)
        matrix.history = self.history
        return matrix

    def to_pandas(self) -> "pandas.DataFrame":
        """Return the square table as a pandas DataFrame, with the names on both sides."""
        import pandas

        return pandas.DataFrame(self.square(), list(self.names), list(self.names))

    def square(self) -> Floats:
        """Return the whole symmetric table as a new array."""
        memory.require(8 * len(self) ** 2, "items.square-too-large")
        return self.block(np.arange(len(self)), np.arange(len(self)))

    def block(self, rows: Ints, columns: Ints) -> Floats:
        block = np.empty((len(rows), len(columns)))
        _gather.sized(2 * len(self.values))(self.values, len(self), rows, columns, block)
        return block

    def _upper_half(self, square: Floats) -> Floats:
        size = len(square)
        values = own_matrix(size)
        for row, name in enumerate(self.names):
            upper, lower = square[row, row + 1 :], square[row + 1 :, row]
            if square[row, row] != 0:
                raise PhylocahError("items.diagonal-not-zero", name=name, value=square[row, row])
            if not (same := np.isclose(upper, lower, TOLERANCE, 0, equal_nan=True)).all():
                other = self.names[row + 1 + (at := int(same.argmin()))]
                raise PhylocahError(
                    "items.not-symmetric", one=name, other=other, there=upper[at], back=lower[at]
                )
            values[row_start(size, row) : row_start(size, row + 1)] = np.maximum(upper, lower)
        return values

    def _check_range(self) -> None:
        # Read as unsigned integers, negatives and NaN are larger than any distance: one pass.
        bits, limit = self.values.view(np.uint64), np.float64(MAX_DISTANCE).view(np.uint64)
        parts = np.array_split(bits, 1 + len(bits) // 2**22)
        if max(workers.on_threads(lambda part: part.max(initial=0), parts)) <= limit:
            return
        for row, name in enumerate(self.names):
            values = self.values[row_start(len(self), row) : row_start(len(self), row + 1)]
            if not (good := (values >= 0) & (values <= MAX_DISTANCE)).all():
                at = int(good.argmin())
                raise refuse_distance(name, self.names[row + 1 + at], values[at])
        self.values = frozen(self.values + 0.0)  # so it had -0.0, whose bits would sort apart


def refuse_distance(one: str, other: str, value: float) -> PhylocahError:
    return PhylocahError("items.bad-distance", one=one, other=other, value=value, most=MAX_DISTANCE)


def _size_of(array: Floats) -> int:
    if array.ndim == 2 and array.shape[0] == array.shape[1]:
        return len(array)
    size = (1 + isqrt(1 + 8 * array.size)) // 2
    if array.ndim != 1 or row_start(size, size) != array.size:
        raise PhylocahError("items.matrix-shape", shape=str(array.shape))
    return size


@Kernel
def _gather(values: Floats, size: int, rows: Ints, columns: Ints, block: Floats) -> None:
    for r in range(len(rows)):
        row, line = rows[r], block[r]
        for c in range(len(columns)):
            low, high = min(row, columns[c]), max(row, columns[c])
            line[c] = 0.0 if low == high else values[row_origin(size, low) + high]
