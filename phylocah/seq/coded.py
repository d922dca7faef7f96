"""Samples that have a number at each site, of which only equality matters."""

from collections.abc import Callable
from copy import copy
from functools import cached_property, partial
from typing import Self

import numpy as np

from phylocah.cah.items.names import Names
from phylocah.runtime.arrays import Floats, Ints, frozen
from phylocah.seq.distance.mismatches import Codes, Planes
from phylocah.seq.samples import Samples


class CodedSamples(Samples):
    """What allele profiles and sketches have in common."""

    codes: Codes  # (samples, sites); 0 is missing

    def _hold(self, names: Names, codes: Codes) -> Self:
        self.names, self.codes, self.sites = names, frozen(codes), codes.shape[1]
        for derived in ("present", "twins", "_planes"):
            vars(self).pop(derived, None)
        return self

    @cached_property
    def present(self) -> Ints:
        return frozen(np.array([np.count_nonzero(row) for row in self.codes], dtype=np.int64))

    @cached_property
    def twins(self) -> Ints:
        twins, firsts = np.arange(len(self)), dict[int, int]()
        for row, codes in enumerate(self.codes):
            first = firsts.setdefault(hash(codes.tobytes()), row)
            if first != row and np.array_equal(codes, self.codes[first]):
                twins[row] = first
        return frozen(twins)

    @cached_property
    def _planes(self) -> Planes:
        return Planes.of(self.codes)

    def counts(self, rows: Ints, columns: Ints) -> Floats:
        return self._planes.counts(rows, columns)

    def take(self, rows: Ints) -> Self:
        return copy(self)._hold(self.names.take(rows), self.codes[rows])

    def take_sites(self, sites: Ints) -> Self:
        """Return the same samples at these sites, which may repeat."""
        return copy(self)._hold(self.names, self.codes.take(sites, axis=1))

    def resampler(self) -> "Callable[[np.random.Generator], Samples]":
        return partial(_resampled, self)


def _resampled(original: CodedSamples, random: "np.random.Generator") -> CodedSamples:
    return original.take_sites(random.integers(original.sites, size=original.sites))
