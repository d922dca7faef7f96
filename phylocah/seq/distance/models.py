"""The substitution models: each a small formula over the counts of a pair.

A correction returns terms (w, x), and the distance is the sum of -w ln(1 - x). With rates that
follow a gamma law of shape α, each logarithm becomes α ((1 - x)^(-1/α) - 1).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from phylocah.errors import chosen

Terms = list[tuple[float, Any]]
Shares = Sequence[float]  # of each letter in the whole alignment; for DNA: A, G, C, T


def _jc69(counts: Any, shares: Shares) -> Terms:
    sites, differences = counts
    limit = 1 - 1 / len(shares)
    return [(limit, differences / (limit * sites))]


def _f81(counts: Any, shares: Shares) -> Terms:
    sites, differences = counts
    limit = 1 - sum(share * share for share in shares)
    return [(limit, differences / (limit * sites))]


def _k80(counts: Any, shares: Shares) -> Terms:
    sites, transversions, ag, ct = counts
    return [(1 / 2, (2 * (ag + ct) + transversions) / sites), (1 / 4, 2 * transversions / sites)]


def _f84(counts: Any, shares: Shares) -> Terms:
    sites, transversions, ag, ct = counts
    a, g, c, t = shares
    within, products, between = a * g / (a + g) + c * t / (c + t), a * g + c * t, (a + g) * (c + t)
    q = transversions / (2 * between * sites)
    return [
        (2 * within, (ag + ct) / (2 * within * sites) + (1 - products / within) * q),
        (2 * (products + between - within), q),
    ]


def _tn93(counts: Any, shares: Shares) -> Terms:
    sites, transversions, ag, ct = counts
    a, g, c, t = shares
    r, y = a + g, c + t
    purines, pyrimidines, q = 2 * a * g / r, 2 * c * t / y, transversions / (2 * sites)
    return [
        (purines, ag / (purines * sites) + q / r),
        (pyrimidines, ct / (pyrimidines * sites) + q / y),
        (2 * r * y - purines * y - pyrimidines * r, q / (r * y)),
    ]


def _logdet(counts: Any, shares: Shares) -> Terms:
    sites, determinant = counts
    scale = sites * sites / 16
    return [(1 / 4, 1 - determinant / (scale * scale))]


def _poisson(counts: Any, shares: Shares) -> Terms:
    sites, differences = counts
    return [(1, differences / sites)]


def _kimura(counts: Any, shares: Shares) -> Terms:
    sites, differences = counts
    p = differences / sites
    return [(1, p + 0.2 * p * p)]


@dataclass(frozen=True)
class Model:
    name: str
    meaning: str
    formula: str
    correction: Callable[[Any, Shares], Terms] | None = None
    alphabets: tuple[str, ...] = ("dna", "protein")
    counts: str = "differences"  # which tally it needs
    aliases: tuple[str, ...] = ()
    unit: str = "substitutions per site"
    per_site: bool = True
    has_gamma: bool = False
    uses_shares: bool = False
    zero_for_copies: bool = True


_DNA, _PROTEIN = ("dna",), ("protein",)
MODELS = (
    Model("p", "the share of sites that differ", "p", unit="differences per site"),
    Model(
        "snp", "the number of sites that differ", "differences", unit="differences", per_site=False
    ),
    Model(
        "jc69",
        "Jukes and Cantor 1969: all changes equally likely",
        "-b ln(1 - p/b), with b = 3/4 for DNA and 19/20 for protein",
        _jc69,
        aliases=("jc", "jukes-cantor"),
        has_gamma=True,
    ),
    Model(
        "k80",
        "Kimura 1980: transitions and transversions differ",
        "-1/2 ln(1 - 2P - Q) - 1/4 ln(1 - 2Q)",
        _k80,
        _DNA,
        "transitions",
        aliases=("k2p",),
        has_gamma=True,
    ),
    Model(
        "f81",
        "Felsenstein 1981: unequal base frequencies",
        "-b ln(1 - p/b), with b = 1 - Σ π²",
        _f81,
        _DNA,
        has_gamma=True,
        uses_shares=True,
    ),
    Model(
        "f84",
        "Felsenstein 1984: k80 with unequal base frequencies",
        "-2A ln(1 - P/2A - (A - B) Q/2AC) + 2 (A - B - C) ln(1 - Q/2C)",
        _f84,
        _DNA,
        "transitions",
        has_gamma=True,
        uses_shares=True,
    ),
    Model(
        "tn93",
        "Tamura and Nei 1993: f84 with two rates of transition",
        "-k1 ln(1 - P1/k1 - Q/2πR) - k2 ln(1 - P2/k2 - Q/2πY) - k3 ln(1 - Q/2πRπY)",
        _tn93,
        _DNA,
        "transitions",
        has_gamma=True,
        uses_shares=True,
    ),
    Model(
        "logdet",
        "Lockhart et al. 1994: base frequencies may drift",
        "-1/4 ln(det F) - ln 4",
        _logdet,
        _DNA,
        "determinant",
        zero_for_copies=False,
    ),
    Model(
        "poisson",
        "every site changes at one rate",
        "-ln(1 - p)",
        _poisson,
        _PROTEIN,
        has_gamma=True,
    ),
    Model(
        "kimura", "Kimura 1983: close to PAM distances", "-ln(1 - p - 0.2 p²)", _kimura, _PROTEIN
    ),
)

BY_NAME = {name: model for model in MODELS for name in (model.name, *model.aliases)}


def model_named(name: str) -> Model:
    return chosen(name, BY_NAME, "model")
