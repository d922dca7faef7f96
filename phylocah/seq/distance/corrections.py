"""Apply a model's formula to tables of counts, in one pass.

NumPy's logarithm takes one number at a time without AVX-512, and Numba's always does. These are
plain arithmetic, which the compiler does several at a time, to the same bits on every machine.
"""

from collections.abc import Callable
from functools import cache
from math import factorial, log
from typing import Any

import numpy as np

from phylocah.runtime.arrays import Floats
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.jit.vectors import each

# Base frequencies are rounded, so the x of a pair that is just saturated may fall short of 1.
_SATURATED = 1 - 1e-13
_LN_2 = log(2)
_ONE, _ROOT_OF_2 = np.array([1, 2**0.5]).view(np.int64).tolist()  # as bits
_EXPONENT = -1 << 52
_ROUNDER = 1.5 * 2**52  # a sum with this keeps a whole number, in its last bits
# Taylor's series, as far as their terms reach the last bit.
_OF_ATANH = tuple(2 / power for power in range(1, 20, 2))
_OF_EXPM1 = tuple(1 / factorial(power) for power in range(1, 15))
_PAIRS_PER_STEP = 20  # that NumPy gets through in the time of one step of Python


@helper
def _polynomial(coefficients: Any, x: Any) -> Any:
    """By pairs of terms, which the processor works on side by side."""
    square, total = x * x, coefficients[-1] * x + coefficients[-2]
    for k in range(len(coefficients) - 4, -1, -2):
        total = total * square + (coefficients[k + 1] * x + coefficients[k])
    return total


@helper
def minus_log_of_rest(x: Any) -> Any:
    """Return -ln(1 - x), or NaN if x saturates. Doubled enough, 1 - x is some 1 - g near 1."""
    doublings = (_ROOT_OF_2 - np.float64(1 - x).view(np.int64)) & _EXPONENT
    scale = np.int64(doublings + _ONE).view(np.float64)
    g = x * scale - (scale - 1)
    z = g / (2 - g)
    result = np.float64(np.int32(doublings >> 52) * _LN_2 + z * _polynomial(_OF_ATANH, z * z))
    # A float with all its bits set is a NaN.
    return np.int64(result.view(np.int64) | -np.int64(x > _SATURATED)).view(np.float64)


@helper
def exp_minus_one(y: Any) -> Any:
    """Return e^y - 1, for a y under 700."""
    rounded = np.float64(y / _LN_2 + _ROUNDER)
    rest = y - (rounded - _ROUNDER) * _LN_2
    scale = np.int64((rounded.view(np.int64) << 52) + _ONE).view(np.float64)
    return scale * rest * _polynomial(_OF_EXPM1, rest) + (scale - 1)


def corrected(
    correction: Callable[..., Any],
    counts: Floats,
    shares: tuple[float, ...],
    gamma: float | None,
    pairs_in_all: int,
) -> Floats:
    """Return the distances for `counts`, an array (count, row, column) in place of its second.

    A new array often lies whole pages from the old, and the processor, which confuses the two,
    then takes four times as long.
    """
    if counts.strides[1] < counts.strides[2]:
        return corrected(correction, counts.swapaxes(1, 2), shares, gamma, pairs_in_all).T
    flat = np.ascontiguousarray(counts).reshape(len(counts), -1)
    correct = _correcting(correction, gamma is not None).sized(pairs_in_all / _PAIRS_PER_STEP)
    correct(flat, shares, gamma or 0.0)
    return flat[1].reshape(counts.shape[1:])


@cache
def _correcting(correction: Callable[..., Any], has_gamma: bool) -> Kernel[Any]:
    @Kernel
    def correct(counts: Floats, shares: tuple[float, ...], gamma: float) -> None:
        for pair in each(counts.shape[1]):
            # There are two tables or four. A slice would keep the loop from vectorising.
            own = counts[0, pair], counts[1, pair], counts[-2, pair], counts[-1, pair]
            distance = 0.0
            for weight, x in correction(own, shares):
                term = minus_log_of_rest(x)
                if has_gamma:
                    term = gamma * exp_minus_one(term / gamma)
                distance = distance + weight * term
            counts[1, pair] = abs(distance)  # rounding can leave a zero just below

    return correct
