"""Distances between samples under a model, computed when they are asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phylocah.cah.items.bundles import Bundles
from phylocah.cah.items.history import NO_ESTIMATES, Estimates, LeftOut
from phylocah.cah.items.pairs import NO_LINK, Pairs
from phylocah.choices import Gaps, Undefined
from phylocah.errors import PhylocahError
from phylocah.messages import phrase
from phylocah.messages.language import localise, translate
from phylocah.runtime.arrays import Bools, Floats, Ints
from phylocah.seq.distance.formulas import Counted, Formula
from phylocah.seq.distance.models import Model, check_model, model_named
from phylocah.seq.samples import Samples


class UndefinedDistanceError(PhylocahError):
    """Some pair is saturated or shares too few sites; `undefined` finds out which."""


class Measure(NamedTuple):
    """How samples are to be measured. None leaves a choice to the samples, or to the job."""

    model: str | None = None
    gamma: float | None = None
    gaps: Gaps | None = None
    min_coverage: float | None = None
    min_overlap: int | None = None
    undefined: Undefined | None = None

    @property
    def coverage(self) -> float | None:
        """The share of the samples that must have a site for it to count."""
        return 1 if self.gaps == "complete" else self.min_coverage


@dataclass(eq=False, repr=False)
class SamplePairs(Pairs):
    """Samples with a model. A site counts for a pair if both are known there."""

    samples: Samples
    model: Model
    shares: tuple[float, ...]
    gamma: float | None
    given: Samples  # before any site or sample was left out
    asked: Measure
    why: str = ""  # the model is the default one
    gapped: int = 0  # how many sites were left out for their gaps
    min_overlap: int | None = None  # None follows the samples' kind and length
    no_link: float | None = None  # what stands for an undefined distance in a search for links
    may_lack: bool = False  # whether an undefined distance is taken as no link
    cap: float | None = None  # what an undefined distance becomes, if the user asked for that
    drawn_from: "SamplePairs | None" = None  # what shares too few sites there has no distance here
    estimates: Estimates = NO_ESTIMATES  # that a tree needed; their values are not kept

    def __post_init__(self) -> None:
        self.names, self.unit = self.samples.names, self.model.unit
        self.history = replace(
            self.samples.history, model=self.model.name, estimates=self.estimates
        )

    @classmethod
    def of(
        cls,
        samples: Samples,
        model: str | None = None,
        gamma: float | None = None,
        gaps: Gaps | None = None,
        min_coverage: float | None = None,
        min_overlap: int | None = None,
        undefined: Undefined | None = None,
    ) -> "SamplePairs":
        """Measure the samples. `of(others, *pairs.asked)` measures others in the same way."""
        asked = Measure(model, gamma, gaps, min_coverage, min_overlap, undefined)
        name, why = model, ""
        if name is None:
            name, why = samples.default_model
            if why and gamma is not None:  # asking for a gamma is asking for a correction
                name, why = "jc69", ""
        check_model(name, gamma, samples.holds)
        row = model_named(name)
        # As in ape, the frequencies are those of all the sites, kept or not.
        shares = samples.shares(row.name, row.uses_shares)
        kept = samples.well_covered(asked.coverage) if asked.coverage else samples
        gapped = samples.sites - kept.sites
        return cls(kept, row, shares, gamma, samples, asked, why, gapped, min_overlap)

    @property
    def remark(self) -> str:
        sites = translate(self.samples.site_noun[1])
        more = phrase("{n} more {sites} left out for their gaps", n=self.gapped, sites=sites)
        return "".join(f" ({text})" for text in (translate(self.why), self.gapped and more) if text)

    @property
    def description(self) -> str:
        gamma = "" if self.gamma is None else f" + gamma {localise(f'{self.gamma:g}')}"
        model = phrase("model {name}", name=self.model.name)
        return f"{self.samples.description}, {model}{gamma}{self.remark}"

    @cached_property
    def order(self) -> Ints:
        return self.samples.order  # sorted once for all the ways to measure them

    @cached_property
    def twins(self) -> Ints | None:
        # Two samples that are all missing are alike, but nothing says that they are close.
        own, enough = np.arange(len(self)), self.samples.present >= max(1, self.min_overlap or 1)
        twins = np.where(enough, self.samples.twins, own)
        return None if (twins == own).all() else twins

    @property
    def is_quick(self) -> bool:
        way = self.model.block
        return isinstance(way, Counted) and self.samples.counts_quickly(way.counts)

    @property
    def floor(self) -> "SamplePairs":
        # A correction only adds hidden changes to p. What stands in for no distance may be less.
        way, is_fill = self.model.block, self.cap or self.no_link
        if is_fill or not isinstance(way, Formula) or way.counts == "determinant":
            return self
        return replace(self, model=model_named("p"), gamma=None)

    @property
    def bundles(self) -> Bundles | None:
        # The floors are numbers of differences, and p is at least their share of all the sites.
        if self.cap or self.as_measured().floor.model.name not in ("p", "snp"):
            return None
        bundles, unit = self.samples.bundles, 1 / self.samples.sites if self.model.per_site else 1
        return bundles and bundles._replace(unit=unit)

    @property
    def may_refuse(self) -> bool:
        every = np.arange(len(self))
        return not self.no_link and self._may_fail(every, every)

    def take(self, rows: Ints) -> "SamplePairs":
        kept = self.samples.take(rows)
        given = self.given.take(np.flatnonzero(np.isin(self.given.names, kept.names)))
        return replace(self, samples=kept, given=given)

    def without(self, left_out: Mapping[str, LeftOut]) -> "SamplePairs":
        """Measure the others anew, so that these no longer bear on their sites or frequencies."""
        kept = self.given.without({**self.history.left_out, **left_out})
        return replace(SamplePairs.of(kept, *self.asked), given=self.given)

    def links(self, threshold: float) -> "SamplePairs":
        if self.asked.undefined:
            return self
        return replace(self, no_link=NO_LINK, may_lack=True)

    def as_measured(self) -> "SamplePairs":
        return self if self.no_link is None else replace(self, no_link=None)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self._fill(rows, columns, self.no_link or self.cap)

    def known_block(self, rows: Ints, columns: Ints) -> Floats:
        return self._fill(rows, columns, np.nan if self.may_lack else self.cap)

    def raw_block(self, rows: Ints, columns: Ints, saturated: float | None = None) -> Floats:
        """Like `block`, with NaN or infinity where the distance is undefined.

        If `saturated` is given, it stands for such a pair, and NaN for one that shares too little.
        """
        way, counts = self.model.block, None
        with np.errstate(all="ignore"):
            if isinstance(way, Counted):
                counts = way.count(self, rows, columns)
                block = np.ascontiguousarray(way.corrected(self, counts))
            else:
                block = way(self, rows, columns)
        if saturated is not None:
            block[~np.isfinite(block)] = saturated
        if block.size and self._may_share_little(rows, columns):
            if counts is None:
                self._recount_thin(block, rows, columns)
            elif counts[0].min() < (self.min_overlap or self.samples.usual_overlap):
                block[counts[0] < np.maximum(1, self.overlap(rows, columns))] = np.nan
        if self.drawn_from:
            self.drawn_from._recount_thin(block, rows, columns)
        is_row = np.zeros(len(self), dtype=bool)
        is_row[rows] = True
        if is_row[columns].any():
            block[tuple(np.intersect1d(rows, columns, return_indices=True)[1:])] = 0
        return block

    def _may_fail(self, rows: Ints, columns: Ints) -> bool:
        saturates = self.model.ceiling == np.inf
        return saturates or bool(self.drawn_from) or self._may_share_little(rows, columns)

    def _may_share_little(self, rows: Ints, columns: Ints) -> bool:
        return bool(self.min_overlap == 0 or self._thin[rows].any() or self._thin[columns].any())

    def _recount_thin(self, block: Floats, rows: Ints, columns: Ints) -> None:
        thin_rows, thin_columns = self._thin[rows], self._thin[columns]
        for some, others in ((thin_rows, np.ones_like(thin_columns)), (~thin_rows, thin_columns)):
            if some.any() and others.any():
                shared = self.samples.counts(rows[some], columns[others])[0]
                down, across = np.nonzero(shared < self.overlap(rows[some], columns[others]))
                block[np.flatnonzero(some)[down], np.flatnonzero(others)[across]] = np.nan

    def overlap(self, rows: Ints, columns: Ints) -> Floats:
        """Return the number of sites that each pair must share to have a distance."""
        if self.min_overlap is not None:
            return np.full((1, 1), float(self.min_overlap))
        each = (self.samples.present[side] / 4 for side in (rows, columns))
        return np.minimum.outer(*(side.clip(max=self.samples.usual_overlap) for side in each))

    @cached_property
    def _thin(self) -> Bools:
        """Tell who may share too little. Two that each hold over half of a core share the rest."""
        if self.min_overlap == 0:
            return np.zeros(len(self), dtype=bool)
        held, core = self.samples.in_core
        usual = np.clip(self.samples.present.max() / 4, 1, self.samples.usual_overlap)
        return 2 * held < core + (self.min_overlap or usual)

    def _fill(self, rows: Ints, columns: Ints, stand_in: float | None) -> Floats:
        block = self.raw_block(rows, columns)
        if self._may_fail(rows, columns) and not np.isfinite(block.max(initial=0)):
            if stand_in is None:
                raise UndefinedDistanceError("distance.undefined")
            block[~np.isfinite(block)] = stand_in
        return block


def sample_pairs_of(pairs: Pairs | None) -> SamplePairs | None:
    """Return the samples and the model that distances come from, if they do."""
    return pairs.source if pairs and isinstance(pairs.source, SamplePairs) else None
