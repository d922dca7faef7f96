"""The logarithm and the exponential of stacks, which processors lack, to about eight digits."""

from phylocah.runtime.jit.kernels import helper
from phylocah.runtime.jit.lanes import Stack, exponent_of, floor, larger, two_to

LOG_2 = 0.6931471805599453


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
