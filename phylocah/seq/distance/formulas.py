"""The models that are a closed formula over the counts of a pair.

A correction returns terms (w, x), and the distance is the sum of -w ln(1 - x). With rates that
follow a gamma law of shape α, each logarithm becomes α ((1 - x)^(-1/α) - 1).
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from phylocah.runtime.jit.kernels import helper

if TYPE_CHECKING:
    from phylocah.runtime.arrays import Floats, Ints
    from phylocah.seq.distance.sample_pairs import SamplePairs
    from phylocah.seq.sequences import Sequences

Terms = tuple[tuple[float, Any], ...]  # of one pair in a lesson, and else of arrays
Shares = Sequence[float]  # of each letter in the whole alignment; for DNA: A, G, C, T


class Counted:
    """A model's way to compute a block: count, then correct. Plain, it gives p."""

    counts = "differences"  # which tally it needs

    def __call__(self, pairs: SamplePairs, rows: Ints, columns: Ints) -> Floats:
        return self.corrected(pairs, self.count(pairs, rows, columns))

    def count(self, pairs: SamplePairs, rows: Ints, columns: Ints) -> Floats:
        """Return a table for each count. The first is that of the sites compared."""
        return pairs.samples.counts(rows, columns)

    def corrected(self, pairs: SamplePairs, counts: Floats) -> Floats:
        """Return the distances, which may take the place of the second table."""
        counts[1] /= counts[0]
        return counts[1]


class Differences(Counted):
    """Their number. Where no site is compared, `SamplePairs` makes it undefined."""

    def corrected(self, pairs: SamplePairs, counts: Floats) -> Floats:
        return counts[1]


@dataclass(frozen=True)
class Formula(Counted):
    """A correction by logarithms."""

    correction: Callable[[Floats, Shares], Terms]
    counts: str = "differences"

    def count(self, pairs: SamplePairs, rows: Ints, columns: Ints) -> Floats:
        from phylocah.seq.distance.counts import count_pairs

        return count_pairs(cast("Sequences", pairs.samples), self.counts, rows, columns)

    def corrected(self, pairs: SamplePairs, counts: Floats) -> Floats:
        from phylocah.seq.distance.corrections import corrected  # the help loads no NumPy

        return corrected(self.correction, counts, pairs.shares, pairs.gamma, len(pairs) ** 2)


@helper
def jc69(counts: Floats, shares: Shares) -> Terms:
    sites, differences = counts[:2]
    limit = 1 - 1 / len(shares)
    return ((limit, differences / (limit * sites)),)


@helper
def f81(counts: Floats, shares: Shares) -> Terms:
    sites, differences = counts[:2]
    a, g, c, t = shares
    limit = 1 - (a * a + g * g + c * c + t * t)
    return ((limit, differences / (limit * sites)),)


@helper
def k80(counts: Floats, shares: Shares) -> Terms:
    sites, transversions, ag, ct = counts
    return (1 / 2, (2 * (ag + ct) + transversions) / sites), (1 / 4, 2 * transversions / sites)


@helper
def f84(counts: Floats, shares: Shares) -> Terms:
    sites, transversions, ag, ct = counts
    a, g, c, t = shares
    within, products, between = a * g / (a + g) + c * t / (c + t), a * g + c * t, (a + g) * (c + t)
    q = transversions / (2 * between * sites)
    return (
        (2 * within, (ag + ct) / (2 * within * sites) + (1 - products / within) * q),
        (2 * (products + between - within), q),
    )


@helper
def tn93(counts: Floats, shares: Shares) -> Terms:
    sites, transversions, ag, ct = counts
    a, g, c, t = shares
    r, y = a + g, c + t
    purines, pyrimidines, q = 2 * a * g / r, 2 * c * t / y, transversions / (2 * sites)
    return (
        (purines, ag / (purines * sites) + q / r),
        (pyrimidines, ct / (pyrimidines * sites) + q / y),
        (2 * r * y - purines * y - pyrimidines * r, q / (r * y)),
    )


@helper
def logdet(counts: Floats, shares: Shares) -> Terms:
    sites, matches, determinant, margins = counts
    # With no difference x is 0, and a base that both lack must not make it 0 / 0.
    same = (matches == sites) * sites
    return ((1 / 4, (1 - determinant / (margins + same) ** 0.5) * (same == 0)),)


@helper
def poisson(counts: Floats, shares: Shares) -> Terms:
    sites, differences = counts[:2]
    return ((1, differences / sites),)


@helper
def kimura(counts: Floats, shares: Shares) -> Terms:
    p = counts[1] / counts[0]
    return ((1, p + 0.2 * p * p),)
