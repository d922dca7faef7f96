"""The arithmetic of Felsenstein's pruning, for any number of states and either precision.

A partial holds, for each column and state, the chance of the tips on one side of a branch. A
column is a site at one rate, and eight columns of one rate are a block. Each column is kept near 1
and has its own binary exponent, so that no tree is too deep. The blocks of a group are the same
eight sites at different rates, and their chances add up.
"""

from typing import NamedTuple

from phylocah.runtime.arrays import Ints
from phylocah.runtime.jit.kernels import routine
from phylocah.runtime.jit.lane_series import LOG_2, expm1, log
from phylocah.runtime.jit.lanes import (
    Stacks,
    add_lanes,
    add_rows,
    exponent_of,
    fill,
    get,
    larger,
    largest_of_rows,
    pick,
    put,
    transform,
    two_to,
    widen,
)

LONGEST = 10.0  # substitutions per site; a longer branch says nothing more

# The rows of `Bench.matrices`. P(t) is IDENTITY + LEFT diag(expm1(λ t)) RIGHT, which keeps the
# digits of a short branch. Each lane is for one rate.
LEFT, RIGHT, IDENTITY, _TRANSITIONS = range(4)
# The rows of `Bench.spectrum`.
EIGENVALUES, FREQUENCIES, _DECAY, _SLOPE, _CURVE = range(5)
# The rows of `Bench.sites`. SHARES has one stack, with the share of the sites at each rate.
WEIGHTS, SHARES, _EXPONENTS = range(3)
# This slot holds the branch in hand as a function of its length: a term for each eigenvalue and,
# in place of the exponents, its likelihood at length 0.
_TABLE = 0

# Floors that keep every product a normal float32, since the smaller ones are slow.
_LEAST_TRANSITION, _LEAST_PARTIAL, _LEAST_SITE, _LEAST_EXPONENT = 1e-15, 1e-17, 1e-36, -60.0
_MOST_STEPS = 20


class Bench(NamedTuple):
    """What one thread works on."""

    partials: Stacks  # (slots, blocks)
    exponents: Stacks  # (slots, blocks)
    matrices: Stacks  # (4, states)
    spectrum: Stacks  # (5, 1)
    sites: Stacks  # (3, groups)
    logs: Stacks  # (any, groups): the log-likelihoods of the sites, in float64
    rates: Ints  # the lane of each block's rate
    groups: Ints  # the first block of each group, and the number of blocks
    carried: Ints  # its one cell counts the calls of `carry`, as a clock that any machine shares
    shortest: float  # the length that stands for 0
    tolerance: float  # a length is settled when a step gains less


@routine
def carry(bench: Bench, slot: int, length: float, out: int) -> None:
    """Take a partial to the other end of a branch."""
    partials, exponents, matrices = bench.partials, bench.exponents, bench.matrices
    rates = bench.rates
    bench.carried[0] += 1
    decay = expm1(get(bench.spectrum, EIGENVALUES, 0) * length)
    for state in range(matrices.shape[1]):
        change = transform(matrices, LEFT, 0, decay * get(matrices, RIGHT, state))
        chances = larger(get(matrices, IDENTITY, state) + change, _LEAST_TRANSITION)
        put(matrices, _TRANSITIONS, state, chances)
    for block in range(len(rates)):
        carried = transform(matrices, _TRANSITIONS, rates[block], get(partials, slot, block))
        put(partials, out, block, carried)
        put(exponents, out, block, get(exponents, slot, block))


@routine
def multiply(bench: Bench, one: int, other: int, out: int) -> None:
    """Join two partials that were carried to the same node."""
    partials, exponents = bench.partials, bench.exponents
    for block in range(len(bench.rates)):
        product = get(partials, one, block) * get(partials, other, block)
        shift = exponent_of(largest_of_rows(product))
        put(partials, out, block, larger(product * two_to(shift * -1.0), _LEAST_PARTIAL))
        put(
            exponents, out, block, get(exponents, one, block) + get(exponents, other, block) + shift
        )


@routine
def tabulate(bench: Bench, one: int, other: int, at_any_length: bool) -> None:
    """Take in hand the branch between two partials, or only the point at which they meet."""
    partials, exponents, groups = bench.partials, bench.exponents, bench.groups
    for group in range(len(groups) - 1):
        first, last = groups[group], groups[group + 1]
        top = get(exponents, one, first) + get(exponents, other, first)
        for block in range(first + 1, last):
            top = larger(top, get(exponents, one, block) + get(exponents, other, block))
        put(bench.sites, _EXPONENTS, group, top)
        for block in range(first, last):
            below = get(exponents, one, block) + get(exponents, other, block) - top
            share = pick(bench.sites, SHARES, 0, bench.rates[block])
            share = share * two_to(larger(below, _LEAST_EXPONENT))
            x, y = get(partials, one, block), get(partials, other, block)
            at_zero = add_rows(x * y * get(bench.spectrum, FREQUENCIES, 0))
            put(exponents, _TABLE, block, at_zero * share)
            if at_any_length:
                put(partials, _TABLE, block, transform(bench.matrices, RIGHT, 0, x) * share)
                y = transform(bench.matrices, RIGHT, 0, get(partials, other, block))
                put(partials, _TABLE, block, get(partials, _TABLE, block) * y)


@routine
def score(bench: Bench, length: float, row: int) -> float:
    """Return the log-likelihood with the branch in hand at this length; the sites' go in `row`."""
    spectrum, groups = bench.spectrum, bench.groups
    put(spectrum, _DECAY, 0, expm1(get(spectrum, EIGENVALUES, 0) * length))
    zero = fill(get(bench.sites, WEIGHTS, 0), 0.0)
    total = widen(zero)
    for group in range(len(groups) - 1):
        chance = zero
        for block in range(groups[group], groups[group + 1]):
            chance = chance + get(bench.exponents, _TABLE, block)
            if length > 0:
                decay = pick(spectrum, _DECAY, 0, bench.rates[block])
                chance = chance + add_rows(get(bench.partials, _TABLE, block) * decay)
        logs = widen(log(larger(chance, _LEAST_SITE)))
        logs = logs + widen(get(bench.sites, _EXPONENTS, group)) * LOG_2
        put(bench.logs, row, group, logs)
        total = total + logs * widen(get(bench.sites, WEIGHTS, group))
    return add_lanes(total)


@routine
def fit_length(bench: Bench, one: int, other: int, length: float) -> float:
    """Take in hand the branch between two partials, and return its likeliest length."""
    tabulate(bench, one, other, True)
    spectrum, groups = bench.spectrum, bench.groups
    zero = fill(get(bench.sites, WEIGHTS, 0), 0.0)
    for _ in range(_MOST_STEPS):
        values = get(spectrum, EIGENVALUES, 0)
        decay = expm1(values * length)
        put(spectrum, _DECAY, 0, decay)
        put(spectrum, _SLOPE, 0, (decay + 1.0) * values)
        put(spectrum, _CURVE, 0, (decay + 1.0) * values * values)
        slopes = curves = zero
        for group in range(len(groups) - 1):
            chance = first = second = zero
            for block in range(groups[group], groups[group + 1]):
                terms, rate = get(bench.partials, _TABLE, block), bench.rates[block]
                chance = chance + get(bench.exponents, _TABLE, block)
                chance = chance + add_rows(terms * pick(spectrum, _DECAY, 0, rate))
                first = first + add_rows(terms * pick(spectrum, _SLOPE, 0, rate))
                second = second + add_rows(terms * pick(spectrum, _CURVE, 0, rate))
            inverse = fill(zero, 1.0) / larger(chance, _LEAST_SITE)
            first, weights = first * inverse, get(bench.sites, WEIGHTS, group)
            slopes = slopes + first * weights
            curves = curves + (second * inverse - first * first) * weights
        slope = add_lanes(slopes)
        if not abs(slope) > 1e-3:  # no site has letters on both sides, or this is the best
            break
        old, length = length, _step(length, slope, add_lanes(curves), bench.shortest)
        if abs(slope * (length - old)) < bench.tolerance:
            break
    return length


@routine
def _step(length: float, slope: float, curve: float, shortest: float) -> float:
    """Go to the top of k log t - b t, which is a branch's likelihood if k changes are on it."""
    gain = -curve * length
    if not curve < 0:
        length = 2 * length + 1e3 * shortest if slope > 0 else length / 10
    elif slope < 0.8 * gain:
        length *= gain / (gain - slope)
    elif slope < 4 * gain:
        length *= 5
    else:
        length -= slope / curve
    return shortest if length < shortest else LONGEST if length > LONGEST else length
