"""Allele profiles (MLST, cgMLST), as samples whose sites are loci."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from phylocah.cah.items.names import Names, check_names
from phylocah.errors import PhylocahError, warn
from phylocah.messages import phrase
from phylocah.runtime.arrays import Ints
from phylocah.seq.coded import CodedSamples
from phylocah.seq.distance.mismatches import Codes

Alleles = Sequence[Sequence[str] | None]  # for each locus, the label of code 1, code 2 and so on

_NUMBER = re.compile(r"(?:INF-)?\*?([0-9]+)(?:\.0*)?")
# Blanks, negative numbers, and the reasons that chewBBACA gives for not calling a locus.
_NOT_CALLED = re.compile(
    r"|[-?]|-[0-9]+(\.0*)?|N|N/?A|<NA>|NAN|NONE|LNF|PLNF|PLOT[35]?|LOTSC|NIPH(EM)?|ALM|ASM|PAMA",
    re.IGNORECASE,
)
# Over this many loci, two collections of one species always have some allele in common.
_LOCI_THAT_MUST_MEET = 100


def allele_label(cell: object) -> str | None:
    """Return the allele that a cell names ("7" for 7, 7.0 or "INF-7"), or None if not called."""
    text = str(cell).strip()
    if number := _NUMBER.fullmatch(text):
        return number[1].lstrip("0") or None
    return None if _NOT_CALLED.fullmatch(text) else text


class Profiles(CodedSamples):
    """The allele of each sample at each locus. Two differ by the loci called in both that differ.

    `rows` has a row of numbers or text for each sample; a data frame brings its own names and
    loci. 0, a negative number, None, NaN, "", "-" and codes such as "LNF" mean not called.
    """

    kind, noun = "profiles", "profile"
    site_noun = "locus", "loci"
    missing = "a missing allele"
    loci: tuple[str, ...]
    _alleles: Alleles

    def __init__(
        self, rows: Any, names: Iterable[object] | None = None, loci: Iterable[object] | None = None
    ) -> None:
        if hasattr(rows, "columns"):
            names = getattr(rows, "index", None) if names is None else names
            loci = rows.columns if loci is None else loci
        table = np.asarray(rows, dtype=None if hasattr(rows, "dtype") else object)
        if table.ndim != 2 or table.size == 0:
            raise PhylocahError("distance.profiles-shape")
        codes = np.empty(table.shape, dtype=np.min_scalar_type(len(table)))
        alleles = []
        for locus, column in enumerate(table.T):
            cells = column.astype(str) if column.dtype == object else column
            distinct, places = np.unique(cells, return_inverse=True)
            known = dict[str, int]()
            codes[:, locus] = _encode(map(allele_label, distinct.tolist()), known)[places]
            alleles.append(list(known))
        self._fill(names, loci, codes, alleles)

    @classmethod
    def from_codes(
        cls,
        names: Iterable[object] | None,
        loci: Iterable[object] | None,
        codes: Codes,
        alleles: Alleles | None = None,
    ) -> Self:
        """Hold `codes` (samples, loci) with no copy: 0 if not called, else a number for the allele.

        `alleles[locus][code - 1]` is its label. With None, for all loci or one, that is the code.
        """
        return cls.__new__(cls)._fill(names, loci, codes, alleles)

    def _fill(self, names: Any, loci: Any, codes: Codes, alleles: Alleles | None) -> Self:
        count = codes.shape[1]
        self.loci = _number_loci(count) if loci is None else tuple(map(str, loci))
        if len(self.loci) != count or count == 0:
            raise PhylocahError("distance.locus-names", given=len(self.loci), loci=count)
        if repeated := [locus for locus, times in Counter(self.loci).items() if times > 1]:
            raise PhylocahError("distance.duplicate-locus", names=repeated)
        self._alleles = [None] * count if alleles is None else alleles
        return self._hold(check_names(names, len(codes)), codes)

    @property
    def description(self) -> str:
        return ", ".join(self.in_words())

    def in_words(self) -> tuple[str, str]:
        profiles = phrase("{n} allele {n:profile|profiles}", n=len(self))
        return profiles, phrase("{n} {n:locus|loci}", n=self.sites)

    def usual_model(self) -> tuple[str, str]:
        return "alleles", ""

    def take_sites(self, sites: Ints) -> Self:
        taken = super().take_sites(sites)
        taken.loci = tuple(self.loci[site] for site in sites.tolist())
        taken._alleles = [self._alleles[site] for site in sites.tolist()]
        return taken

    def well_covered(self, share: float) -> Self:
        called = sum((row != 0 for row in self.codes), np.zeros(self.sites, dtype=np.int64))
        sites = np.flatnonzero(called / self.count_non_empty() >= share)
        if len(sites) == 0:
            raise PhylocahError("distance.no-covered-locus", share=share)
        return self.take_sites(sites)

    def join(self, others: Self, names: Names) -> Self:
        """Match loci by their names, and alleles by their labels."""
        theirs = {locus: place for place, locus in enumerate(others.loci)}
        common = [(own, theirs[locus]) for own, locus in enumerate(self.loci) if locus in theirs]
        unnamed = any(side.loci == _number_loci(side.sites) for side in (self, others))
        if not common or (unnamed and self.sites != others.sites):
            raise PhylocahError("distance.other-scheme", loci=self.loci, others=others.loci)
        codes = np.empty((len(names), len(common)), dtype=np.min_scalar_type(len(names)))
        alleles, meet = [], False
        for locus, (own, other) in enumerate(common):
            known = dict[str, int]()
            ours, recoded = self._recode(own, known), others._recode(other, known)
            meet = meet or bool(((recoded > 0) & (recoded <= ours.max())).any())
            codes[:, locus] = np.concatenate([ours, recoded])
            alleles.append(list(known))
        if not meet and len(common) >= _LOCI_THAT_MUST_MEET:
            raise PhylocahError("distance.no-common-allele", loci=len(common))
        if alone := sorted(set(self.loci) ^ set(others.loci)):
            warn("distance.one-sided-loci", count=len(alone), names=alone)
        return self.from_codes(names, [self.loci[own] for own, _ in common], codes, alleles)

    def _recode(self, locus: int, known: dict[str, int]) -> Ints:
        distinct, places = np.unique(self.codes[:, locus], return_inverse=True)
        table = self._alleles[locus]
        labels = (
            None if code == 0 else str(code) if table is None else table[code - 1]
            for code in distinct.tolist()
        )
        return _encode(labels, known)[places]


def _encode(labels: Iterable[str | None], known: dict[str, int]) -> Ints:
    """Return the code of each label, adding the new ones to `known`."""
    return np.array(
        [0 if label is None else known.setdefault(label, len(known) + 1) for label in labels]
    )


def _number_loci(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, count + 1)))
