"""The models that are a closed formula over the counts of a pair.

A correction returns terms (w, x), and the distance is the sum of -w ln(1 - x). With rates that
follow a gamma law of shape α, each logarithm becomes α ((1 - x)^(-1/α) - 1).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Terms = list[tuple[float, Any]]
Shares = Sequence[float]  # of each letter in the whole alignment; for DNA: A, G, C, T

# Pairs corrected at a time, so that a formula's temporary arrays stay in the cache.
_PAIRS_PER_PASS = 32_768
# Base frequencies are rounded, so the x of a pair that is just saturated may fall short of 1.
_SATURATED = 1 - 1e-13


class Counted:
    """A model's way to compute a block: count, then correct. Plain, it gives p."""

    counts = "differences"  # which tally it needs

    def __call__(self, pairs: Any, rows: Any, columns: Any) -> Any:
        return self.corrected(pairs, self.count(pairs, rows, columns))

    def count(self, pairs: Any, rows: Any, columns: Any) -> Any:
        """Return a table for each count. The first is that of the sites compared."""
        return pairs.samples.counts(rows, columns)

    def corrected(self, pairs: Any, counts: Any) -> Any:
        return counts[1] / counts[0]


class Differences(Counted):
    """Their number, which is undefined where no site is compared."""

    def corrected(self, pairs: Any, counts: Any) -> Any:
        sites, differences = counts
        if sites.min(initial=1) > 0 and differences.flags.c_contiguous:
            return differences
        return differences / sites.clip(max=1)


@dataclass(frozen=True)
class Formula(Counted):
    """A correction by logarithms."""

    correction: Callable[[Any, Shares], Terms]
    counts: str = "differences"

    def count(self, pairs: Any, rows: Any, columns: Any) -> Any:
        from phylocah.seq.distance.counts import count_pairs

        return count_pairs(pairs.samples, self.counts, rows, columns)

    def corrected(self, pairs: Any, counts: Any) -> Any:
        import numpy as np  # the help reads the table of models, and needs none of this

        block = np.empty(counts.shape[1:])
        step = 1 + _PAIRS_PER_PASS // (1 + block.shape[1])
        for row in range(0, len(block), step):
            out, terms = (
                block[row : row + step],
                self.correction(counts[:, row : row + step], pairs.shares),
            )
            for number, (weight, x) in enumerate(terms):
                if pairs.model.uses_shares:
                    x[x > _SATURATED] = 1
                logarithm = np.log1p(np.negative(x, out=x), out=x)
                if pairs.gamma is not None:
                    logarithm = -pairs.gamma * np.expm1(logarithm / -pairs.gamma)
                if number == 0:
                    np.multiply(logarithm, -weight, out=out)
                else:
                    out -= weight * logarithm
            if self.counts != "differences":
                np.abs(out, out=out)  # rounding can leave a zero just below, or with a sign
        return block


def jc69(counts: Any, shares: Shares) -> Terms:
    sites, differences = counts
    limit = 1 - 1 / len(shares)
    return [(limit, differences / (limit * sites))]


def f81(counts: Any, shares: Shares) -> Terms:
    sites, differences = counts
    limit = 1 - sum(share * share for share in shares)
    return [(limit, differences / (limit * sites))]


def k80(counts: Any, shares: Shares) -> Terms:
    sites, transversions, ag, ct = counts
    return [(1 / 2, (2 * (ag + ct) + transversions) / sites), (1 / 4, 2 * transversions / sites)]


def f84(counts: Any, shares: Shares) -> Terms:
    sites, transversions, ag, ct = counts
    a, g, c, t = shares
    within, products, between = a * g / (a + g) + c * t / (c + t), a * g + c * t, (a + g) * (c + t)
    q = transversions / (2 * between * sites)
    return [
        (2 * within, (ag + ct) / (2 * within * sites) + (1 - products / within) * q),
        (2 * (products + between - within), q),
    ]


def tn93(counts: Any, shares: Shares) -> Terms:
    sites, transversions, ag, ct = counts
    a, g, c, t = shares
    r, y = a + g, c + t
    purines, pyrimidines, q = 2 * a * g / r, 2 * c * t / y, transversions / (2 * sites)
    return [
        (purines, ag / (purines * sites) + q / r),
        (pyrimidines, ct / (pyrimidines * sites) + q / y),
        (2 * r * y - purines * y - pyrimidines * r, q / (r * y)),
    ]


def logdet(counts: Any, shares: Shares) -> Terms:
    import numpy as np

    sites, matches, determinant, margins = counts
    # With no difference, a base that both lack must not make it 0 / 0.
    return [(1 / 4, 1 - np.where(matches == sites, sites / sites, determinant / np.sqrt(margins)))]


def poisson(counts: Any, shares: Shares) -> Terms:
    sites, differences = counts
    return [(1, differences / sites)]


def kimura(counts: Any, shares: Shares) -> Terms:
    sites, differences = counts
    p = differences / sites
    return [(1, p + 0.2 * p * p)]
