"""Vectors of integers for kernels: NumPy arrays in Python, SIMD registers once compiled.

They take `+ - & | ^` with each other and with an integer, and `~ << >>`. These are the Python
forms; `intrinsics` tells Numba what each is in LLVM, which then uses whatever the processor has.
"""

from math import prod
from typing import Any

import numpy as np


def aligned(shape: tuple[int, ...], dtype: Any) -> Any:
    """Return an unset array of 8-byte items that starts a cache line, as a vector should."""
    spare = np.empty(prod(shape) + 8, dtype)
    return spare[-spare.ctypes.data % 64 // 8 :][: prod(shape)].reshape(shape)


def each(count: int) -> Any:
    """Give the indices of a loop that does the same to every place: in Python, all at once."""
    return (slice(count),)


def load(array: Any, index: int, rows: int, lanes: int) -> Any:
    """Return the `rows` vectors of `array[index]`, in a C-contiguous 3-D array of integers.

    Compiled, both sizes must be constants and the array's own. In Python any width will do.
    """
    return array[index]


def popcounts(vectors: tuple[Any, ...]) -> Any:
    """Return the number of bits set in each lane, for several vectors stacked into one."""
    return np.bitwise_count(np.array(vectors).view(np.uint64)).astype(np.int64)


def floats(stack: Any) -> Any:
    """Return the vectors of a stack one by one, as floats, which take `+ - *` with each other."""
    return stack.astype(np.float64)


def store(array: Any, row: int, column: int, vectors: Any) -> None:
    """Write the k-th of these vectors at `array[k, row, column:]`."""
    array[:, row, column : column + len(vectors[0])] = vectors


def prefetch(array: Any, index: int) -> None:
    """Ask the processor to start loading `array[index]`. Any index is safe."""
