"""The table of substitution models, and their names. The help reads it, so it loads no NumPy."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from phylocah.errors import PhylocahError
from phylocah.messages import phrase
from phylocah.messages.language import localise
from phylocah.seq.distance.models import MODELS

if TYPE_CHECKING:
    from phylocah.cah.items.history import Likelihood


@dataclass(frozen=True)
class Matrix:
    name: str
    alphabet: str
    # For A-G, A-C, G-C, A-T, G-T and C-T, which of the fitted rates it has; rate 0 is fixed.
    ties: tuple[int, ...] = ()
    counts_bases: bool = False
    own_citation: str = ""  # if no distance has its name

    @property
    def citation(self) -> str:
        return self.own_citation or next(row.citation for row in MODELS if row.name == self.name)


MATRICES = (
    Matrix("jc69", "dna", (0, 0, 0, 0, 0, 0)),
    Matrix("k80", "dna", (1, 0, 0, 0, 0, 1)),
    Matrix(
        "hky",
        "dna",
        (1, 0, 0, 0, 0, 1),
        True,
        "Hasegawa, Kishino and Yano (1985). J. Mol. Evol. 22:160–174",
    ),
    Matrix("tn93", "dna", (1, 0, 0, 0, 0, 2), True),
    Matrix("gtr", "dna", (1, 2, 3, 4, 0, 5), True, "Tavaré (1986). Lect. Math. Life Sci. 17:57–86"),
    Matrix("lg", "protein"),
    Matrix("wag", "protein"),
    Matrix("jtt", "protein"),
)
_ALIASES = {alias: row.name for row in MODELS for alias in row.aliases}
_SUFFIXES = {"f", "i", "g", "g4", "asc", "noasc"}


@dataclass(frozen=True)
class Family:
    """A model without its numbers. Every one has four gamma classes."""

    matrix: Matrix
    counts_letters: bool = False  # its frequencies are those of the alignment
    has_invariant: bool = False
    lewis: bool | None = None  # constant sites were left out; None leaves it to the data

    @property
    def name(self) -> str:
        """As IQ-TREE writes it, in small letters."""
        suffixes = "+f" * self.counts_letters + "+i" * self.has_invariant
        return f"{self.matrix.name}{suffixes}+g4{'+asc' * bool(self.lewis)}"


def read_family(name: str, alphabet: str | None = None) -> Family:
    """Take apart a name such as `gtr+i`, and refuse one that does not suit the alphabet."""
    first, *rest = str(name).lower().split("+")
    suffixes, first = set(rest), _ALIASES.get(first, first)
    suited = {row.name: row for row in MATRICES if alphabet in (None, row.alphabet)}
    if first not in suited:
        is_known = any(row.name == first for row in MATRICES)
        code = "likelihood.other-alphabet" if is_known else "likelihood.unknown-model"
        raise PhylocahError(code, given=name, choices=", ".join(suited))
    matrix = suited[first]
    wrong = suffixes - _SUFFIXES
    if matrix.alphabet == "dna" and not matrix.counts_bases:
        wrong |= suffixes & {"f"}
    if "asc" in suffixes:
        wrong |= suffixes & {"i", "noasc"}
    if wrong:
        raise PhylocahError("likelihood.wrong-suffix", given=name, suffix=min(wrong), plain=first)
    lewis = True if "asc" in suffixes else False if suffixes & {"i", "noasc"} else None
    return Family(matrix, matrix.counts_bases or "f" in suffixes, "i" in suffixes, lewis)


def list_families(alphabet: str, lewis: bool) -> list[Family]:
    """Return those to choose from, without invariant sites, the most general for DNA first."""
    if alphabet == "dna":
        rows = [row for row in reversed(MATRICES) if row.alphabet == "dna"]
        return [Family(row, row.counts_bases, lewis=lewis) for row in rows]
    rows = [row for row in MATRICES if row.alphabet == alphabet]
    return [Family(row, counts, lewis=lewis) for row in rows for counts in (False, True)]


def list_parameters(fitted: "Likelihood") -> list[str]:
    """Return a phrase for each kind of number that a model has, for the summary and the paper."""
    family = read_family(fitted.model)
    is_free, shape = fitted.is_shape_fitted, fitted.shape
    phrases = [
        phrase("gamma shape {a:.3g}" if is_free else "gamma shape {a:.3g}, as given", a=shape)
    ]
    if family.has_invariant:
        phrases.append(phrase("invariant sites {share:.3f}", share=fitted.invariant))
    if any(family.matrix.ties):
        rates = (localise(f"{pair[0]}-{pair[1]} {rate:.3g}") for pair, rate in fitted.rates.items())
        phrases.append(phrase("rates {each}", each=", ".join(rates)))
    if family.matrix.counts_bases:
        shares = (localise(f"{base} {share:.3f}") for base, share in fitted.frequencies.items())
        phrases.append(phrase("frequencies {each}", each=", ".join(shares)))
    return phrases
