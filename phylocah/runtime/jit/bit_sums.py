"""Count, in each of 256 lanes, how many of some lines of bits have that lane's bit set.

The lines are added as a circuit would, one binary digit of all the lanes in each vector. That
takes five logical operations a line, and no instruction that counts bits, which AVX2 lacks.
"""

from typing import Any

import numpy as np

from phylocah.runtime.arrays import Ints
from phylocah.runtime.jit.kernels import helper
from phylocah.runtime.jit.vectors import load

LANES = 256
LINE_BYTES = LANES // 8  # lane k is bit k // LINE_BYTES of byte k % LINE_BYTES
LINES_AT_ONCE = 8
MOST_LINES = 255 // LINES_AT_ONCE * LINES_AT_ONCE  # in one sum, which has eight digits
_WORDS = LANES // 64


@helper
def sum_of_lines(lines: Ints, chosen: Any, start: int, stop: int) -> Any:
    """Return the sum of the lines `chosen[start:stop]`, as eight vectors with a byte for each lane.

    Their number is a multiple of `LINES_AT_ONCE`.
    """
    return _as_bytes(_digits(lines, chosen, start, stop))


@helper
def _add(total: Any, one: Any, other: Any) -> tuple[Any, Any]:
    """Return the sum and the carry of three bits."""
    odd = one ^ other
    return total ^ odd, one & other | total & odd


@helper
def _add_four(ones: Any, twos: Any, lines: Ints, chosen: Any, first: Any) -> tuple[Any, Any, Any]:
    a = load(lines, chosen[first], 1, _WORDS)[0]
    b = load(lines, chosen[first + np.uint64(1)], 1, _WORDS)[0]
    c = load(lines, chosen[first + np.uint64(2)], 1, _WORDS)[0]
    d = load(lines, chosen[first + np.uint64(3)], 1, _WORDS)[0]
    ones, carry = _add(ones, a, b)
    ones, other = _add(ones, c, d)
    twos, carry = _add(twos, carry, other)
    return ones, twos, carry


@helper
def _digits(lines: Ints, chosen: Any, start: int, stop: int) -> Any:
    """Return the eight binary digits of the sum of some lines."""
    d0 = d1 = d2 = d3 = d4 = d5 = d6 = d7 = load(lines, 0, 1, _WORDS)[0] & 0
    for first in range(start, stop, LINES_AT_ONCE):
        d0, d1, one = _add_four(d0, d1, lines, chosen, np.uint64(first))
        d0, d1, other = _add_four(d0, d1, lines, chosen, np.uint64(first + 4))
        d2, carry = _add(d2, one, other)
        d3, carry = d3 ^ carry, d3 & carry
        d4, carry = d4 ^ carry, d4 & carry
        d5, carry = d5 ^ carry, d5 & carry
        d6, d7 = d6 ^ carry, d7 | d6 & carry
    return d0, d1, d2, d3, d4, d5, d6, d7


@helper
def _swap(low: Any, high: Any, shift: int, mask: int) -> tuple[Any, Any]:
    moved = (low >> shift ^ high) & mask
    return low ^ moved << shift, high ^ moved


@helper
def _as_bytes(digits: Any) -> Any:
    """Transpose eight vectors: byte b of the k-th result holds the digits at bit k of bytes b."""
    d0, d1, d2, d3, d4, d5, d6, d7 = digits
    bits, pairs, halves = 0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F
    (d0, d1), (d2, d3) = _swap(d0, d1, 1, bits), _swap(d2, d3, 1, bits)
    (d4, d5), (d6, d7) = _swap(d4, d5, 1, bits), _swap(d6, d7, 1, bits)
    (d0, d2), (d1, d3) = _swap(d0, d2, 2, pairs), _swap(d1, d3, 2, pairs)
    (d4, d6), (d5, d7) = _swap(d4, d6, 2, pairs), _swap(d5, d7, 2, pairs)
    (d0, d4), (d1, d5) = _swap(d0, d4, 4, halves), _swap(d1, d5, 4, halves)
    (d2, d6), (d3, d7) = _swap(d2, d6, 4, halves), _swap(d3, d7, 4, halves)
    return d0, d1, d2, d3, d4, d5, d6, d7
