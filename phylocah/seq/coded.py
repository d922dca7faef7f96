"""Samples that have a number at each site, of which only equality matters."""

from collections.abc import Callable
from copy import copy
from functools import cached_property, partial
from threading import Lock
from typing import Any, Self

import numpy as np

from phylocah.cah.items.names import Names
from phylocah.runtime.arrays import Floats, Ints, frozen
from phylocah.seq.distance.mismatches import Codes, Slab, count_mismatches, slabs_of
from phylocah.seq.samples import Samples

_PACKING = Lock()


class CodedSamples(Samples):
    """What allele profiles and sketches have in common."""

    codes: Codes  # (samples, sites); 0 is missing

    def _hold(self, names: Names, codes: Codes) -> Self:
        self.names, self.codes, self.sites = names, frozen(codes), codes.shape[1]
        return self

    def __getstate__(self) -> dict[str, Any]:
        """Leave out of copies and pickles all that follows from the codes."""
        derived = ("known", "twins", "_slabs")
        return {name: value for name, value in vars(self).items() if name not in derived}

    @property
    def present(self) -> Ints:
        return self.known

    @cached_property
    def known(self) -> Ints:
        """The number of sites at which each one has a code."""
        return frozen(np.array([np.count_nonzero(row) for row in self.codes], dtype=np.int64))

    @cached_property
    def twins(self) -> Ints:
        twins, firsts = np.arange(len(self)), dict[int, int]()
        for row, codes in enumerate(self.codes):
            first = firsts.setdefault(hash(codes.tobytes()), row)
            if first != row and np.array_equal(codes, self.codes[first]):
                twins[row] = first
        return frozen(twins)

    def counts(self, rows: Ints, columns: Ints) -> Floats:
        return count_mismatches(self._pack(), rows, columns, with_shared=True)

    def differences(self, rows: Ints, columns: Ints) -> Floats:
        """Return the second table of `counts`, with NaN for a pair that shares no site."""
        fewest = (self.known[side].min(initial=self.sites) for side in (rows, columns))
        if sum(fewest) > self.sites:  # all pairs share some, which spares a third of the work
            alone = count_mismatches(self._pack(), rows, columns, with_shared=False)
            return np.ascontiguousarray(alone[0])
        shared, differences = self.counts(rows, columns)
        return np.where(shared > 0, differences, np.nan)

    def _pack(self) -> list[Slab]:
        with _PACKING:  # the first thread packs for all
            if not hasattr(self, "_slabs"):
                self._slabs = slabs_of(self.codes)
        return self._slabs

    def take(self, rows: Ints) -> Self:
        return copy(self)._hold(self.names.take(rows), self.codes[rows])

    def take_sites(self, sites: Ints) -> Self:
        """Return the same samples at these sites, which may repeat."""
        return copy(self)._hold(self.names, self.codes.take(sites, axis=1))

    def resampler(self) -> "Callable[[np.random.Generator], Samples]":
        return partial(_resample, self)


def _resample(original: CodedSamples, random: "np.random.Generator") -> CodedSamples:
    return original.take_sites(random.integers(original.sites, size=original.sites))
