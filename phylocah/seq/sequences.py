"""Aligned sequences, as samples."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from phylocah.cah.items.bundles import Bundles
from phylocah.cah.items.names import Names
from phylocah.errors import PhylocahError, counted
from phylocah.messages import phrase
from phylocah.runtime.arrays import Floats, Ints
from phylocah.seq.alphabets import DNA
from phylocah.seq.distance.counts import count_pairs
from phylocah.seq.distance.edit_counts import has_few_marks
from phylocah.seq.packed import Packed, unpack
from phylocah.seq.samples import Samples
from phylocah.seq.sites import has_variable_sites_only, letter_shares, states_by_site

FEWEST_TO_BUNDLE = 30_000  # distinct sequences; with fewer, trying all the pairs is quicker


@dataclass(frozen=True, eq=False, repr=False)
class Sequences(Packed, Samples):
    """Named, aligned sequences; `read_sequences` makes them."""

    kind, noun = "sequences", "sequence"
    missing = "a gap or an ambiguous letter"

    columns: Ints | None = None  # where each site was, if some have been left out

    @property
    def site_numbers(self) -> Ints:
        """The number of each site, from 1, along the reference or else the whole alignment."""
        return 1 + (np.arange(self.sites) if self.columns is None else self.columns)

    def take_sites(self, sites: Ints) -> Self:
        return replace(super().take_sites(sites), columns=self.site_numbers[sites] - 1)

    @property
    def holds(self) -> str:
        return self.alphabet.name

    @property
    def description(self) -> str:
        which = self.in_words()[0]
        if name := self.history.reference:
            which = phrase("{sequences} aligned to {name!r}", sequences=which, name=name)
        return f"{which}, {phrase('{n} {n:site|sites}', n=self.sites)}"

    def texts(self) -> Iterator[str]:
        """Yield each row's letters, with N or X for all that is missing."""
        for codes in self.codes():
            yield from (row.tobytes().translate(self.alphabet.letters).decode() for row in codes)

    def in_words(self) -> tuple[str, str]:
        return self.alphabet.count_sequences(len(self)), counted(self.sites, "aligned site")

    @property
    def usual_overlap(self) -> int:
        return 100 if self.alphabet == DNA else 30

    @cached_property
    def in_core(self) -> tuple[Ints, int]:
        core = self.reference[:, 0]
        return self.present_among(core), int(np.bitwise_count(core.view(np.uint64)).sum())

    def counts(self, rows: Ints, columns: Ints) -> Floats:
        return count_pairs(self, "differences", rows, columns)

    @property
    def bundles(self) -> Bundles | None:
        if np.count_nonzero(self.twins == np.arange(len(self))) < FEWEST_TO_BUNDLE:
            return None
        from phylocah.seq.distance.bundling import find_bundles

        return find_bundles(self, self.tiers)

    def counts_quickly(self, kind: str) -> bool:
        return has_few_marks(self, kind)

    def join(self, others: Self, names: Names) -> Self:
        if (self.sites, self.alphabet) != (others.sites, others.alphabet):
            are_snps = has_variable_sites_only(self) or has_variable_sites_only(others)
            raise PhylocahError(
                "align.unlike-sides",
                "align.rebuild" if are_snps else "align.same-reference",
                first=self.description,
                second=others.description,
            )
        both = self.from_codes(names, chain(self.codes(), others.codes()), self.alphabet)
        below = others.ambiguities + np.array([len(self), 0, 0], np.int32)
        account = self.account and others.account and self.account.join(others.account)
        return replace(both, ambiguities=np.concatenate([self.ambiguities, below]), account=account)

    def resampler(self) -> "Callable[[np.random.Generator], Samples]":
        from phylocah.seq.resampling import Resampler

        return Resampler(self)

    def usual_model(self) -> tuple[str, str]:
        return ("snp", "every site is variable") if has_variable_sites_only(self) else ("jc69", "")

    def mostly_variable(self) -> bool:
        return self.alphabet == DNA and bool((states_by_site(self) > 1).mean() >= 0.8)

    def well_covered(self, share: float) -> Self:
        covered = sum(unpack(part[..., 0], self.sites).sum(axis=0) for part in self.planes())
        sites = np.flatnonzero(covered / self.count_non_empty() >= share)
        if len(sites) == 0:
            raise PhylocahError("jobs.no-covered-site", share=share)
        return self.take_sites(sites)

    def shares(self, model: str, observed: bool) -> tuple[float, ...]:
        states = len(self.alphabet.plain)
        shares = letter_shares(self) if observed else (1 / states,) * states
        if 0 in shares:
            base = self.alphabet.plain[shares.index(0)]
            raise PhylocahError("jobs.base-missing", model=model, base=base)
        return shares
