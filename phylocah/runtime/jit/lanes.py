"""Stacks of rows of eight floats, for kernels: NumPy arrays in Python, registers once compiled.

A stack takes `+ - * /` with a stack of its own height, a single row or a number. The arrays that
hold stacks have their height and precision in their type, so one source gives a kernel for each.
These are the Python forms; `lane_intrinsics` tells Numba what each is in LLVM.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phylocah.runtime.jit.kernels import helper

LANES = 8
LOG_2 = 0.6931471805599453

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


@helper
def log(stack: Stack) -> Stack:
    exponent = exponent_of(stack * 1.4142135623730951)
    near_one = stack * two_to(exponent * -1.0)
    ratio = (near_one - 1.0) / (near_one + 1.0)
    square = ratio * ratio
    series = (((square * (2 / 9) + 2 / 7) * square + 2 / 5) * square + 2 / 3) * square + 2.0
    return exponent * LOG_2 + ratio * series


@helper
def expm1(stack: Stack) -> Stack:
    """Return exp(x) - 1 for x up to 0, with all its digits however small x is."""
    x = larger(stack, -60.0)
    whole = floor(x * (1 / LOG_2) + 0.5)
    x = x - whole * LOG_2
    series = ((x * (1 / 5040) + 1 / 720) * x + 1 / 120) * x + 1 / 24
    power = two_to(whole)
    return power * (((series * x + 1 / 6) * x + 0.5) * x + 1.0) * x + (power - 1.0)
