"""Distances between sequences under a model, computed when they are asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats, Ints
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.distance.counts import count_pairs
from phylocah.seq.distance.models import MODELS, Model, model_named
from phylocah.seq.sequences import Sequences
from phylocah.seq.sites import has_variable_sites_only, letter_shares, well_covered

# Pairs corrected at a time, so that a formula's temporary arrays stay in the cache.
_PAIRS_PER_PASS = 32_768
# Base frequencies are rounded, so the x of a pair that is just saturated may fall short of 1.
_SATURATED = 1 - 1e-13


class UndefinedDistanceError(PhylocahError):
    """Some pair is saturated or has no site in common; `undefined` finds out which."""


class Origin(NamedTuple):
    """The input before any site or sequence was left out, and the options that measured it."""

    sequences: Sequences
    options: dict[str, Any]


@dataclass(eq=False, repr=False)
class SequencePairs(Pairs):
    """Sequences with a model. A site counts for a pair if both have a plain letter there."""

    sequences: Sequences
    model: Model
    shares: tuple[float, ...]
    gamma: float | None = None
    cap: float | None = None  # what an undefined distance becomes, if the user asked for that
    remark: str = ""
    origin: Origin | None = None

    def __post_init__(self) -> None:
        self.names, self.unit = self.sequences.names, self.model.unit

    @classmethod
    def of(
        cls,
        sequences: Sequences,
        model: str | None = None,
        gamma: float | None = None,
        min_coverage: float = 0,
    ) -> "SequencePairs":
        """Check the model against the data. Without one: jc69, or snp on variable sites only."""
        by_snps = model is None and gamma is None and has_variable_sites_only(sequences)
        chosen = model_named(model or ("snp" if by_snps else "jc69"))
        check_model(chosen, sequences.alphabet, gamma)
        states = len(sequences.alphabet.plain)
        # As in ape, the frequencies are those of all the sites, kept or not.
        shares = letter_shares(sequences) if chosen.uses_shares else (1 / states,) * states
        if 0 in shares:
            raise PhylocahError(
                f"{chosen.name} needs all four bases, and these sequences have no "
                f"{sequences.alphabet.plain[shares.index(0)]}; use --model jc69 or k80"
            )
        kept = well_covered(sequences, min_coverage)
        remark = " (every site is variable)" if by_snps else ""
        if kept.sites < sequences.sites:
            remark += f" ({sequences.sites - kept.sites:,} more sites left out for their gaps)"
        return cls(kept, chosen, shares, gamma, remark=remark)

    @property
    def description(self) -> str:
        gamma = "" if self.gamma is None else f" + gamma {self.gamma:g}"
        return f"{self.sequences.description}, model {self.model.name}{gamma}{self.remark}"

    @cached_property
    def twins(self) -> Ints | None:
        if not self.model.zero_for_copies:
            return None
        # Two sequences that are all missing are alike, but nothing says that they are close.
        own = np.arange(len(self))
        twins = np.where(self.sequences.present > 0, self.sequences.twins, own)
        return None if (twins == own).all() else twins

    def counts(self, rows: Ints, columns: Ints) -> Floats:
        """Return two tables: the sites compared, and the differences among them."""
        return count_pairs(self.sequences, "differences", rows, columns)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        block = self.raw_block(rows, columns)
        if not np.isfinite(block.max(initial=0)):
            if self.cap is None:
                raise UndefinedDistanceError("a distance is undefined")
            block[~np.isfinite(block)] = self.cap
        return block

    def raw_block(self, rows: Ints, columns: Ints) -> Floats:
        """Like `block`, with NaN or infinity where the distance is undefined."""
        counts = count_pairs(self.sequences, self.model.counts, rows, columns)
        block = np.empty((len(rows), len(columns)))
        step = 1 + _PAIRS_PER_PASS // (1 + len(columns))
        with np.errstate(all="ignore"):
            for row in range(0, len(rows), step):
                self._correct(counts[:, row : row + step], block[row : row + step])
        _, own_rows, own_columns = np.intersect1d(rows, columns, return_indices=True)
        block[own_rows, own_columns] = 0
        return block

    def _correct(self, counts: Floats, out: Floats) -> None:
        if self.model.correction is None:
            sites, differences = counts
            np.divide(differences, sites if self.model.per_site else np.minimum(sites, 1), out=out)
            return
        for number, (weight, x) in enumerate(self.model.correction(counts, self.shares)):
            if self.model.uses_shares:
                x[x > _SATURATED] = 1
            logarithm = np.log1p(np.negative(x, out=x), out=x)
            if self.gamma is not None:
                logarithm = -self.gamma * np.expm1(logarithm / -self.gamma)
            if number == 0:
                np.multiply(logarithm, -weight, out=out)
            else:
                out -= weight * logarithm
        if self.model.counts != "differences":
            np.abs(out, out=out)  # rounding can leave a zero just below, or with a sign


def check_model(model: Model, alphabet: Alphabet, gamma: float | None) -> None:
    suited = [other for other in MODELS if alphabet.name in other.alphabets]
    if model not in suited:
        raise PhylocahError(
            f"the model {model.name} is not for {alphabet.title}, which these sequences are; "
            f"choose from {', '.join(other.name for other in suited)}, or set --alphabet"
        )
    if gamma is not None and not model.has_gamma:
        raise PhylocahError(
            f"the model {model.name} has no gamma form; leave out --gamma, or choose from "
            + ", ".join(other.name for other in suited if other.has_gamma)
        )
    if gamma is not None and not 0.05 <= gamma < np.inf:
        raise PhylocahError(f"the gamma shape must be 0.05 or more, not {gamma}")
