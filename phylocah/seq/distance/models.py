"""The table of models: how far apart two samples are. The help reads it, so it loads no NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

from phylocah.cah.items.history import Citation
from phylocah.errors import PhylocahError, chosen
from phylocah.seq.distance import formulas
from phylocah.seq.distance.formulas import Formula


@dataclass(frozen=True)
class Model:
    name: str
    meaning: str
    formula: str
    # From `SamplePairs`, rows and columns to a new array, with NaN or infinity where undefined.
    block: Callable[[Any, Any, Any], Any]
    suits: tuple[str, ...] = ("dna", "protein")  # what the samples may hold
    aliases: tuple[str, ...] = ()
    citation: Citation | None = None
    phrase: str = "under the {name} model"  # how a paper says it
    unit: str = "substitutions per site"
    ceiling: float = inf  # the largest distance there can be, for each site
    per_site: bool = True  # or else a whole number of sites
    has_gamma: bool = False
    uses_shares: bool = False
    zero_for_copies: bool = True


def _share(pairs: Any, rows: Any, columns: Any) -> Any:
    sites, differences = pairs.samples.counts(rows, columns)
    return differences / sites


def _count(pairs: Any, rows: Any, columns: Any) -> Any:
    sites, differences = pairs.samples.counts(rows, columns)
    return differences / sites.clip(max=1)


_DNA, _PROTEIN = ("dna",), ("protein",)
MODELS = (
    Model(
        "p",
        "the share of sites that differ",
        "p",
        _share,
        phrase="as {meaning}",
        unit="differences per site",
        ceiling=1,
    ),
    Model(
        "snp",
        "the number of sites that differ",
        "differences",
        _count,
        phrase="as {meaning}",
        unit="differences",
        ceiling=1,
        per_site=False,
    ),
    Model(
        "jc69",
        "Jukes and Cantor 1969: all changes equally likely",
        "-b ln(1 - p/b), with b = 3/4 for DNA and 19/20 for protein",
        Formula(formulas.jc69),
        aliases=("jc", "jukes-cantor"),
        citation=Citation(
            "Jukes and Cantor", 1969, "In Munro (ed.), Mammalian Protein Metabolism, 21–132"
        ),
        has_gamma=True,
    ),
    Model(
        "k80",
        "Kimura 1980: transitions and transversions differ",
        "-1/2 ln(1 - 2P - Q) - 1/4 ln(1 - 2Q)",
        Formula(formulas.k80, "transitions"),
        _DNA,
        aliases=("k2p",),
        citation=Citation("Kimura", 1980, "J. Mol. Evol. 16:111–120"),
        has_gamma=True,
    ),
    Model(
        "f81",
        "Felsenstein 1981: unequal base frequencies",
        "-b ln(1 - p/b), with b = 1 - Σ π²",
        Formula(formulas.f81),
        _DNA,
        citation=Citation("Felsenstein", 1981, "J. Mol. Evol. 17:368–376"),
        has_gamma=True,
        uses_shares=True,
    ),
    Model(
        "f84",
        "Felsenstein 1984: k80 with unequal base frequencies",
        "-2A ln(1 - P/2A - (A - B) Q/2AC) + 2 (A - B - C) ln(1 - Q/2C)",
        Formula(formulas.f84, "transitions"),
        _DNA,
        citation=Citation("Felsenstein and Churchill", 1996, "Mol. Biol. Evol. 13:93–104"),
        has_gamma=True,
        uses_shares=True,
    ),
    Model(
        "tn93",
        "Tamura and Nei 1993: f84 with two rates of transition",
        "-k1 ln(1 - P1/k1 - Q/2πR) - k2 ln(1 - P2/k2 - Q/2πY) - k3 ln(1 - Q/2πRπY)",
        Formula(formulas.tn93, "transitions"),
        _DNA,
        citation=Citation("Tamura and Nei", 1993, "Mol. Biol. Evol. 10:512–526"),
        has_gamma=True,
        uses_shares=True,
    ),
    Model(
        "logdet",
        "Lockhart et al. 1994: base frequencies may drift",
        "-1/4 ln(det F) - ln 4",
        Formula(formulas.logdet, "determinant"),
        _DNA,
        citation=Citation("Lockhart, Steel, Hendy and Penny", 1994, "Mol. Biol. Evol. 11:605–612"),
        zero_for_copies=False,
    ),
    Model(
        "poisson",
        "every site changes at one rate",
        "-ln(1 - p)",
        Formula(formulas.poisson),
        _PROTEIN,
        has_gamma=True,
    ),
    Model(
        "kimura",
        "Kimura 1983: close to PAM distances",
        "-ln(1 - p - 0.2 p²)",
        Formula(formulas.kimura),
        _PROTEIN,
        citation=Citation("Kimura", 1983, "The Neutral Theory of Molecular Evolution, Cambridge"),
    ),
)


def model_named(name: str) -> Model:
    return chosen(name, {n: row for row in MODELS for n in (row.name, *row.aliases)}, "model")


def check_model(name: str | None, gamma: float | None, holds: str | None = None) -> None:
    """Refuse a model that does not suit `gamma` or, once that is known, what the samples hold."""
    if gamma is not None and not 0.05 <= gamma < inf:
        raise PhylocahError(f"the gamma shape must be 0.05 or more, not {gamma}")
    if name is None:
        return
    model, suited = model_named(name), [row for row in MODELS if holds in (None, *row.suits)]
    if model not in suited:
        raise PhylocahError(
            f"the model {model.name} is not for {'DNA' if holds == 'dna' else holds}, which these "
            f"sequences are; choose from {', '.join(row.name for row in suited)}, or set --alphabet"
        )
    if gamma is not None and not model.has_gamma:
        raise PhylocahError(
            f"the model {model.name} has no gamma form; leave out --gamma, or choose from "
            + ", ".join(row.name for row in suited if row.has_gamma)
        )
