"""Distances between samples under a model, computed when they are asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats, Ints
from phylocah.seq.distance.models import Model, check_model, model_named
from phylocah.seq.samples import Samples


class UndefinedDistanceError(PhylocahError):
    """Some pair is saturated or has no site in common; `undefined` finds out which."""


@dataclass(eq=False, repr=False)
class SamplePairs(Pairs):
    """Samples with a model. A site counts for a pair if both are known there."""

    samples: Samples
    model: Model
    shares: tuple[float, ...]
    gamma: float | None
    given: Samples  # before any site or sample was left out
    options: dict[str, Any]  # that measured them
    remark: str = ""
    cap: float | None = None  # what an undefined distance becomes, if the user asked for that

    def __post_init__(self) -> None:
        self.names, self.unit = self.samples.names, self.model.unit
        self.history = replace(self.samples.history, model=self.model.name)

    @classmethod
    def of(cls, samples: Samples, **options: Any) -> "SamplePairs":
        """Measure as the options of the public functions say."""
        name, why, gamma = options.get("model"), "", options.get("gamma")
        if name is None:
            name, why = samples.usual_model() if gamma is None else ("jc69", "")
        check_model(name, gamma, samples.holds)
        model, remark = model_named(name), why and f" ({why})"
        # As in ape, the frequencies are those of all the sites, kept or not.
        shares = samples.shares(model.name, model.uses_shares)
        coverage = 1 if options.get("gaps") == "complete" else options.get("min_coverage")
        kept = samples.well_covered(coverage) if coverage else samples
        if kept.sites < samples.sites:
            remark += f" ({samples.sites - kept.sites:,} more sites left out for their gaps)"
        return cls(kept, model, shares, gamma, samples, options, remark)

    @property
    def description(self) -> str:
        gamma = "" if self.gamma is None else f" + gamma {self.gamma:g}"
        return f"{self.samples.description}, model {self.model.name}{gamma}{self.remark}"

    @cached_property
    def twins(self) -> Ints | None:
        if not self.model.zero_for_copies:
            return None
        # Two samples that are all missing are alike, but nothing says that they are close.
        own = np.arange(len(self))
        twins = np.where(self.samples.present > 0, self.samples.twins, own)
        return None if (twins == own).all() else twins

    def block(self, rows: Ints, columns: Ints) -> Floats:
        block = self.raw_block(rows, columns)
        if not np.isfinite(block.max(initial=0)):
            if self.cap is None:
                raise UndefinedDistanceError("a distance is undefined")
            block[~np.isfinite(block)] = self.cap
        return block

    def raw_block(self, rows: Ints, columns: Ints) -> Floats:
        """Like `block`, with NaN or infinity where the distance is undefined."""
        with np.errstate(all="ignore"):
            block = self.model.block(self, rows, columns)
        _, own_rows, own_columns = np.intersect1d(rows, columns, return_indices=True)
        block[own_rows, own_columns] = 0
        return block


def sample_pairs_of(pairs: Pairs | None) -> SamplePairs | None:
    """Return the samples and the model that distances come from, if they do."""
    return pairs.source if pairs and isinstance(pairs.source, SamplePairs) else None
