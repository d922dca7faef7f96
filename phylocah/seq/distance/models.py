"""The table of models: how far apart two samples are. The help reads it, so it loads no NumPy."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import TYPE_CHECKING, cast

from phylocah.errors import PhylocahError, look_up_choice
from phylocah.seq.distance import formulas
from phylocah.seq.distance.formulas import Counted, Differences, Formula

if TYPE_CHECKING:
    from phylocah.runtime.arrays import Floats, Ints
    from phylocah.seq.distance.sample_pairs import SamplePairs
    from phylocah.seq.profiles import Profiles
    from phylocah.seq.sequences import Sequences
    from phylocah.seq.sketches.samples import Sketches


@dataclass(frozen=True)
class Model:
    name: str
    meaning: str
    formula: str
    # From `SamplePairs`, rows and columns to a new array, with NaN or infinity where undefined.
    block: Callable[[SamplePairs, Ints, Ints], Floats]
    citation: str = ""
    suits: tuple[str, ...] = ("dna", "protein")  # what the samples may hold
    aliases: tuple[str, ...] = ()
    phrase: str = "under the {name} model"  # how a paper says it
    unit: str = "substitutions per site"
    ceiling: float = inf  # the largest distance for each site, if the model cannot saturate
    per_site: bool = True  # or else a whole number of sites
    has_gamma: bool = False
    uses_shares: bool = False


def _likeliest(pairs: SamplePairs, rows: Ints, columns: Ints) -> Floats:
    from phylocah.seq.distance.likelihood import likeliest_distances

    return likeliest_distances(
        cast("Sequences", pairs.samples), pairs.model.name, pairs.gamma, rows, columns
    )


def _alleles(pairs: SamplePairs, rows: Ints, columns: Ints) -> Floats:
    return cast("Profiles", pairs.samples).differences(rows, columns)


def _mash(pairs: SamplePairs, rows: Ints, columns: Ints) -> Floats:
    return cast("Sketches", pairs.samples).mash(rows, columns)


_plain = partial(Model, phrase="as {meaning}", ceiling=1)
_dna, _protein = partial(Model, suits=("dna",), has_gamma=True), partial(Model, suits=("protein",))
_unequal = partial(_dna, uses_shares=True)
_of_replacements = partial(
    _protein,
    formula="the t that maximises Σ ln P(a → b; t)",
    block=_likeliest,
    phrase="by maximum likelihood under the {name} model",
    has_gamma=True,
)
MODELS = (
    _plain("p", "the share of sites that differ", "p", Counted(), unit="differences per site"),
    _plain(
        "snp",
        "the number of sites that differ",
        "differences",
        Differences(),
        unit="differences",
        per_site=False,
    ),
    Model(
        "jc69",
        "Jukes and Cantor 1969: all changes equally likely",
        "-b ln(1 - p/b), with b = 3/4 for DNA and 19/20 for protein",
        Formula(formulas.jc69),
        "Jukes and Cantor (1969). In Munro (ed.), Mammalian Protein Metabolism, 21–132",
        aliases=("jc", "jukes-cantor"),
        has_gamma=True,
    ),
    _dna(
        "k80",
        "Kimura 1980: transitions and transversions differ",
        "-1/2 ln(1 - 2P - Q) - 1/4 ln(1 - 2Q)",
        Formula(formulas.k80, "transitions"),
        "Kimura (1980). J. Mol. Evol. 16:111–120",
        aliases=("k2p",),
    ),
    _unequal(
        "f81",
        "Felsenstein 1981: unequal base frequencies",
        "-b ln(1 - p/b), with b = 1 - Σ π²",
        Formula(formulas.f81),
        "Felsenstein (1981). J. Mol. Evol. 17:368–376",
    ),
    _unequal(
        "f84",
        "Felsenstein 1984: k80 with unequal base frequencies",
        "-2A ln(1 - P/2A - (A - B) Q/2AC) + 2 (A - B - C) ln(1 - Q/2C)",
        Formula(formulas.f84, "transitions"),
        "Felsenstein and Churchill (1996). Mol. Biol. Evol. 13:93–104",
    ),
    _unequal(
        "tn93",
        "Tamura and Nei 1993: f84 with two rates of transition",
        "-k1 ln(1 - P1/k1 - Q/2πR) - k2 ln(1 - P2/k2 - Q/2πY) - k3 ln(1 - Q/2πRπY)",
        Formula(formulas.tn93, "transitions"),
        "Tamura and Nei (1993). Mol. Biol. Evol. 10:512–526",
    ),
    _dna(
        "logdet",
        "Lockhart et al. 1994: base frequencies may drift",
        "-1/4 ln(det F / √(Πx Πy))",
        Formula(formulas.logdet, "determinant"),
        "Lockhart, Steel, Hendy and Penny (1994). Mol. Biol. Evol. 11:605–612",
        has_gamma=False,
        aliases=("paralin",),
        phrase="with the LogDet transformation",
    ),
    _protein(
        "poisson",
        "every site changes at one rate",
        "-ln(1 - p)",
        Formula(formulas.poisson),
        phrase="with the Poisson correction",
        has_gamma=True,
    ),
    _protein(
        "kimura",
        "Kimura 1983: close to PAM distances",
        "-ln(1 - p - 0.2 p²)",
        Formula(formulas.kimura),
        "Kimura (1983). The Neutral Theory of Molecular Evolution, Cambridge",
        phrase="with Kimura's correction",
    ),
    _of_replacements(
        "lg",
        "Le and Gascuel 2008: each replacement has its own rate",
        citation="Le and Gascuel (2008). Mol. Biol. Evol. 25:1307–1320",
    ),
    _of_replacements(
        "wag",
        "Whelan and Goldman 2001: like lg, with older rates",
        citation="Whelan and Goldman (2001). Mol. Biol. Evol. 18:691–699",
    ),
    _of_replacements(
        "jtt",
        "Jones, Taylor and Thornton 1992: likewise",
        citation="Jones, Taylor and Thornton (1992). Comput. Appl. Biosci. 8:275–282",
    ),
    _plain(
        "alleles",
        "the number of loci called in both that differ",
        "differences",
        _alleles,
        suits=("profiles",),
        unit="allele differences",
        per_site=False,
    ),
    Model(
        "mash",
        "Ondov et al. 2016: from shared k-mers, with no alignment",
        "-1/k ln(2J / (1 + J))",
        _mash,
        "Ondov, Treangen, Melsted, Mallonee, Bergman, Koren and Phillippy (2016). "
        "Genome Biol. 17:132",
        suits=("genomes",),
        phrase="as Mash distances",
    ),
)
_UNSUITED = {"dna": "distance.model-not-for-dna", "protein": "distance.model-not-for-protein"}


def model_named(name: str) -> Model:
    return look_up_choice(
        name, {n: row for row in MODELS for n in (row.name, *row.aliases)}, "model"
    )


def check_model(name: str | None, gamma: float | None, holds: str | None = None) -> None:
    """Refuse a model that does not suit `gamma` or, once that is known, what the samples hold."""
    if gamma is not None and not 0.05 <= gamma < inf:
        raise PhylocahError("distance.gamma-shape", gamma=gamma)
    if name is None:
        return
    model, suited = model_named(name), [row for row in MODELS if holds in (None, *row.suits)]
    if model not in suited:
        others = ", ".join(row.name for row in suited)
        code = _UNSUITED.get(str(holds), "distance.model-unsuited")
        raise PhylocahError(code, model=model.name, others=others)
    if gamma is not None and not model.has_gamma:
        others = ", ".join(row.name for row in suited if row.has_gamma)
        raise PhylocahError(
            "distance.no-gamma", others and "distance.gamma-models", model=model.name, others=others
        )
