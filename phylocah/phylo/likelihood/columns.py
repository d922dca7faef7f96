"""Which patterns are computed at which rates, laid out in the blocks that the kernels take."""

from dataclasses import dataclass

import numpy as np

from phylocah.phylo.likelihood.partials import (
    EIGENVALUES,
    FREQUENCIES,
    IDENTITY,
    LEFT,
    RIGHT,
    SHARES,
    WEIGHTS,
    Bench,
)
from phylocah.phylo.likelihood.patterns import Masks, Patterns
from phylocah.phylo.likelihood.substitution import Process
from phylocah.runtime.arrays import Bools, Floats, Ints
from phylocah.runtime.jit.lanes import LANES, Precision, make_stacks


@dataclass(frozen=True, eq=False)
class Columns:
    masks: Masks  # (tips, columns)
    patterns: Ints  # of each column
    rates: Ints  # the class of each block
    groups: Ints  # as in `Bench`
    places: Ints  # where each pattern is among the sites of the groups

    @classmethod
    def of(cls, patterns: Patterns, wanted: Bools) -> "Columns":
        """Lay out the cells of `wanted`, which has a row for each rate."""
        kinds = (1 << np.arange(len(wanted))) @ wanted
        columns, rates, sizes, places = [], [], list[int](), np.zeros(len(patterns), np.int64)
        for kind in np.flatnonzero(np.bincount(kinds)):
            members = np.flatnonzero(kinds == kind)
            own, groups = np.flatnonzero(wanted[:, members[0]]), -(-len(members) // LANES)
            places[members] = LANES * len(sizes) + np.arange(len(members))
            columns.append(np.resize(members, (groups, LANES)).repeat(len(own), axis=0).ravel())
            rates.append(np.tile(own, groups))
            sizes += [len(own)] * groups
        order = np.concatenate(columns)
        masks = patterns.masks.take(order, axis=1)
        return cls(masks, order, np.concatenate(rates), np.cumsum([0, *sizes]), places)

    @property
    def blocks(self) -> int:
        return len(self.rates)

    def make_bench(
        self, process: Process, slots: int, precision: Precision, blocks: slice = slice(None)
    ) -> Bench:
        """Return a bench for some of the blocks. To score or fit anything, `weigh` it."""
        states, rates = len(process.frequencies), self.rates[blocks]
        matrices, spectrum = (
            make_stacks(*shape, states, precision) for shape in [(4, states), (5, 1)]
        )
        for row, matrix in (LEFT, process.left), (RIGHT, process.right), (IDENTITY, np.eye(states)):
            matrices["rows"][row] = matrix.T[:, :, None]
        spectrum["rows"][EIGENVALUES] = np.outer(process.eigenvalues, _pad(process.rates))
        spectrum["rows"][FREQUENCIES] = process.frequencies[:, None]
        sites = make_stacks(3, len(self.groups) - 1, 1, precision)
        sites["rows"][SHARES, 0] = _pad(process.shares)
        partials, exponents = (make_stacks(slots, len(rates), n, precision) for n in (states, 1))
        logs = make_stacks(3, len(self.groups) - 1, 1, np.float64)
        tables = partials, exponents, matrices, spectrum, sites, logs
        return Bench(*tables, rates, self.groups, np.zeros(1, np.int64), 0.0, 0.0)

    def weigh(self, bench: Bench, weights: Floats) -> None:
        """Give each pattern its weight. Those that only fill a block up have none."""
        laid_out = np.zeros((len(self.groups) - 1, 1, LANES))
        laid_out.ravel()[self.places] = weights
        bench.sites["rows"][WEIGHTS] = laid_out


def _pad(numbers: Floats) -> Floats:
    return np.append(numbers, np.zeros(LANES - len(numbers)))
