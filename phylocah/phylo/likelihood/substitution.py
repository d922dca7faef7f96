"""A substitution model with its numbers, and the form in which the kernels take it."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import exp, lgamma, log
from typing import NamedTuple

import numpy as np

from phylocah.phylo.likelihood.models import Family
from phylocah.runtime.arrays import Floats
from phylocah.seq.alphabets import PROTEIN
from phylocah.seq.distance.replacement_rates import LETTERS, RATES

GAMMA_CLASSES = 4
INVARIANT = GAMMA_CLASSES  # the place of the class whose rate is 0


class Process(NamedTuple):
    """The rate matrix as `left @ diag(eigenvalues) @ right`, and the rates of the sites."""

    frequencies: Floats
    eigenvalues: Floats
    left: Floats
    right: Floats
    rates: Floats
    shares: Floats


@dataclass(frozen=True, eq=False)
class Substitution:
    family: Family
    exchange: Floats  # the lower half of the symmetric rates, row after row
    frequencies: Floats
    shape: float = 1.0
    invariant: float = 0.0
    scale: float = 1.0  # of all the branches; it differs from 1 only during a fit

    @classmethod
    def of(cls, family: Family, counted: Floats, shape: float = 1.0) -> "Substitution":
        """Return a first guess. `counted` are the frequencies in the alignment."""
        if family.matrix.ties:
            exchange, usual = np.ones(6), np.full(4, 0.25)
            exchange[[0, 5]] = 3 if any(family.matrix.ties) else 1
        else:
            exchange, usual = _read_published(family.matrix.name)
        frequencies = counted if family.counts_letters else usual
        return cls(family, exchange, frequencies, shape, 0.1 * family.has_invariant)

    @cached_property
    def process(self) -> Process:
        frequencies, roots = self.frequencies, np.sqrt(self.frequencies)
        exchange = np.zeros((len(roots), len(roots)))
        exchange[np.tri(len(roots), k=-1, dtype=bool)] = self.exchange
        exchange += exchange.T
        leaving = exchange @ frequencies
        symmetric = exchange * np.outer(roots, roots) - np.diag(leaving)
        values, vectors = np.linalg.eigh(symmetric / (leaving @ frequencies))
        values[-1] = 0
        varying = 1 - self.invariant
        rates = np.array([*gamma_rates(self.shape), 0]) * self.scale / varying
        shares = np.array([varying / GAMMA_CLASSES] * GAMMA_CLASSES + [self.invariant])
        left, right = vectors / roots[:, None], vectors.T * roots
        return Process(frequencies, values, left, right, rates, shares)

    @property
    def flows(self) -> Floats:
        """The share of all changes that is between each two letters, in the order of `exchange`."""
        flows = self.exchange * self.pair_frequencies
        return flows / flows.sum()

    @property
    def pair_frequencies(self) -> Floats:
        below = np.tri(len(self.frequencies), k=-1, dtype=bool)
        return np.outer(self.frequencies, self.frequencies)[below]

    def expect_events(self, length: float) -> Floats:
        """Return, for one site of a tree, the chance of each class and its changes of each kind."""
        shares, rates = self.process.shares, self.process.rates
        return np.append(shares, np.outer(length * shares * rates, self.flows))


@cache
def _read_published(name: str) -> tuple[Floats, Floats]:
    """Return a table's rates and frequencies, in the order of our alphabet."""
    numbers = np.array(RATES[name].split(), dtype=np.float64)
    order, lower = [LETTERS.index(letter) for letter in PROTEIN.plain], np.tril_indices(20, -1)
    exchange = np.zeros((20, 20))
    exchange[lower] = numbers[:-20]
    frequencies = numbers[-20:][order]
    return (exchange + exchange.T)[np.ix_(order, order)][lower], frequencies / frequencies.sum()


@lru_cache(maxsize=16)
def gamma_rates(shape: float) -> tuple[float, ...]:
    """Return the mean of each quarter of a gamma law whose mean is 1 (Yang 1994).

    SciPy has the functions for this, but importing them takes longer than most fits.
    """
    shape = min(shape, 1e6)  # the rates are then within 0.2 % of 1
    cuts = [_find_quantile(shape, k / GAMMA_CLASSES) for k in range(1, GAMMA_CLASSES)]
    below = [0, *(_integrate_gamma(shape + 1, cut)[0] for cut in cuts), 1]
    return tuple(GAMMA_CLASSES * np.diff(below))


def _find_quantile(shape: float, share: float) -> float:
    """Newton's steps cannot overshoot from below, since log P is concave in log x."""
    x, step = max(exp((log(share) + lgamma(shape + 1)) / shape), shape - 2 * shape**0.5), 1.0
    while step > 1e-7:
        below, slope = _integrate_gamma(shape, x)
        step = log(share / below) * below / slope
        x *= exp(step)
    return x


def _integrate_gamma(shape: float, x: float) -> tuple[float, float]:
    """Return the chance P of at most x under a gamma law, and its slope in log x."""
    slope = exp(shape * log(x) - x - lgamma(shape))
    total = term = 1 / shape
    while term > 1e-16 * total:
        shape += 1
        term *= x / shape
        total += term
    return slope * total, slope
