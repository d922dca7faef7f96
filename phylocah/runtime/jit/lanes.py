"""Stacks of rows of eight floats, for kernels: NumPy arrays in Python, registers once compiled.

A stack takes `+ - * /` with a stack of its own height, a single row or a number. The arrays that
hold stacks have their height and precision in their type, so one source gives a kernel for each.
These are the Python forms; `lane_intrinsics` tells Numba what each is in LLVM.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LANES = 8

Stacks = NDArray[np.void]  # a table of stacks; its field "rows" shows their numbers
Stack = Any
Precision = type[np.float32] | type[np.float64]


def make_stacks(count: int, width: int, height: int, precision: Precision) -> Stacks:
    """Return an unset table of `count` by `width` stacks, which starts a cache line."""
    kind = np.dtype([("rows", precision, (height, LANES))])
    spare = np.empty(count * width * kind.itemsize + 64, np.uint8)
    return np.ndarray((count, width), kind, spare, -spare.ctypes.data % 64)


def get(table: Stacks, row: int, column: int) -> Stack:
    return table["rows"][row, column].copy()


def put(table: Stacks, row: int, column: int, stack: Stack) -> None:
    table["rows"][row, column] = stack


def pick(table: Stacks, row: int, column: int, lane: int) -> Stack:
    """Like `get`, with this lane's numbers in all the lanes."""
    return table["rows"][row, column][:, [lane] * LANES]


def transform(table: Stacks, row: int, lane: int, stack: Stack) -> Stack:
    """Multiply `stack` by a matrix, whose column j is `pick(table, row, j, lane)`."""
    return table["rows"][row, :, :, lane].T @ stack


def spread_bits(table: Stacks, row: int, column: int, masks: Any, line: int, start: int) -> None:
    """Put a stack whose k-th row is bit k of each of the eight `masks[line, start:]`."""
    bits = np.arange(table["rows"].shape[2])[:, None]
    put(table, row, column, masks[line, start : start + LANES] >> bits & 1)


def fill(like: Stack, number: float) -> Stack:
    return np.full_like(like, number)


def larger(stack: Stack, other: Stack) -> Stack:
    return np.maximum(stack, other)


def add_rows(stack: Stack) -> Stack:
    return stack.sum(axis=0, keepdims=True)


def largest_of_rows(stack: Stack) -> Stack:
    return stack.max(axis=0, keepdims=True)


def add_lanes(row: Stack) -> float:
    return float(row.sum(dtype=np.float64))


def widen(stack: Stack) -> Stack:
    return stack.astype(np.float64)


def floor(stack: Stack) -> Stack:
    return np.floor(stack)


def exponent_of(stack: Stack) -> Stack:
    """Return the whole part of the binary logarithm of positive numbers."""
    return (np.frexp(stack)[1] - 1).astype(stack.dtype)


def two_to(stack: Stack) -> Stack:
    """Return 2 to these whole powers, from -126 to 127."""
    return np.exp2(stack)
