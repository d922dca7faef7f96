"""Items that are compared over sites, any of which may be missing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from phylocah.cah.items.bundles import Bundles
from phylocah.cah.items.history import LeftOut
from phylocah.cah.items.names import Names
from phylocah.cah.items.pairs import Items
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats, Ints

COMPLETE = 0.1  # the share of its sites that a complete sample may lack


class Samples(Items, ABC):
    """With this, a kind has pair lists, `--against`, the rules of evidence and the bootstrap."""

    # Their words, for messages and the methods paragraph.
    noun: ClassVar[str]
    site_noun: ClassVar[tuple[str, str]] = "site", "sites"
    missing: ClassVar[str] = "a missing value"
    sites: int

    @property
    @abstractmethod
    def present(self) -> Ints:
        """The number of sites at which each one is known."""

    @property
    @abstractmethod
    def twins(self) -> Ints:
        """For each one, the first with the same states and the same missing sites."""

    @abstractmethod
    def in_words(self) -> tuple[str, str]:
        """Return "12 DNA sequences" and "898 aligned sites"."""

    @abstractmethod
    def counts(self, rows: Ints, columns: Ints) -> Floats:
        """Return two tables: the sites that each pair shares, and its differences among those."""

    @abstractmethod
    def take(self, rows: Ints) -> Self:
        """Return these samples alone, with the same history."""

    @abstractmethod
    def join(self, others: Self, names: Names) -> Self:
        """Return these and then `others` under `names`, or say why their sites do not match."""

    @abstractmethod
    def resampler(self) -> "Callable[[np.random.Generator], Samples]":
        """Return a function that draws the sites again. It must pickle."""

    @abstractmethod
    def usual_model(self) -> tuple[str, str]:
        """Return the model to use when none is asked for, and why if that is not the usual one."""

    @property
    def usual_overlap(self) -> int:
        """The fewest shared sites that a distance needs, unless the samples are short."""
        return 100

    @cached_property
    def in_core(self) -> tuple[Ints, int]:
        """Return how many of some widely held sites each one has, and how many those are."""
        return self.present, self.sites

    @property
    def missing_shares(self) -> Floats:
        """The share of a full sample's sites that each one lacks.

        A full sample is not the alignment's width: in a 16S alignment every sequence is four
        fifths gaps, and none of them is incomplete. It is the one at the 90th percentile.
        """
        full = _full(self.present)
        return np.maximum(0, full - self.present) / max(1, full)

    @property
    def tiers(self) -> Ints:
        """0 for a complete sample, and more for one that is too incomplete to link two clusters."""
        tiers = (self.missing_shares > COMPLETE).astype(np.int64)
        # Where nearly all are incomplete they pass for full, and must not link the few that are.
        best = _full(self.present[self.present >= (1 - COMPLETE) * self.present.max()])
        if _full(self.present) < 0.98 * best:
            tiers += (best - self.present) / best > COMPLETE
        return tiers

    def incomplete(self, max_missing: float) -> dict[str, float]:
        """Return the names and missing shares of those that lack more than `max_missing`."""
        shares = self.missing_shares
        return {self.names[row]: float(shares[row]) for row in np.flatnonzero(shares > max_missing)}

    @property
    def default_model(self) -> tuple[str, str]:
        """That of the whole input: without one sample, an alignment of SNPs has constant sites."""
        return self.history.usual_model or self.usual_model()

    def without(self, left_out: Mapping[str, LeftOut]) -> Self:
        """Return the others, with a history that says why these are gone."""
        kept = self.take(np.flatnonzero([name not in left_out for name in self.names]))
        history = replace(
            self.history,
            left_out={**self.history.left_out, **left_out},
            usual_model=self.default_model,
        )
        return kept.with_history(history)

    @property
    def bundles(self) -> Bundles | None:
        """Floors under their numbers of differences, if they are many and their kind has some."""
        return None

    def counts_quickly(self, kind: str) -> bool:
        """Tell whether counts of this kind take a few nanoseconds a pair."""
        return False

    def mostly_variable(self) -> bool:
        """Tell whether these may be the variable sites of a longer alignment."""
        return False

    def count_non_empty(self) -> int:
        """An empty sample has no distance on any sites, so it must not cost the others theirs."""
        return max(1, int(np.count_nonzero(self.present)))

    def well_covered(self, share: float) -> Self:
        """Keep the sites that at least this share of the samples have."""
        raise PhylocahError("distance.no-gaps")

    def shares(self, model: str, observed: bool) -> tuple[float, ...]:
        """Return the frequency of each state, as `observed` or else all equal, for `model`."""
        return ()


def _full(present: Ints) -> int:
    return int(np.sort(present)[-1 - len(present) // 10])
