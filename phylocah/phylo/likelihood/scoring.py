"""Pass over a whole tree, a few sites at a time, with only the partials that are still needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from phylocah.phylo.likelihood.columns import Columns
from phylocah.phylo.likelihood.moves import turn
from phylocah.phylo.likelihood.partials import Bench, carry, multiply
from phylocah.phylo.likelihood.patterns import Masks, Patterns
from phylocah.phylo.likelihood.substitution import Process
from phylocah.phylo.likelihood.topology import Topology
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, routine
from phylocah.runtime.jit.lane_series import LOG_2
from phylocah.runtime.jit.lanes import LANES, Precision, Stacks, fill, get, put, spread_bits
from phylocah.runtime.workers import on_threads

_SPARE = 3  # slots that a step works in
_BYTES_AT_ONCE = {4: 16_000, 20: 100_000}  # of a partial; a protein's matrix takes long to make


@dataclass(frozen=True, eq=False)
class Plan:
    """Steps that each join two partials. A source is a slot, or the complement of a tip."""

    steps: Ints  # (steps, 3): two sources and the slot of the result
    ends: Ints  # (steps, 2): the branch that each source is carried along, or -1 for none
    results: Ints  # the slots of the partials that were asked for
    slots: int

    @classmethod
    def of(cls, topology: Topology, wanted: Ints | None = None) -> "Plan":
        """Plan the partials behind these inner ends, or else that of the whole tree at tip 0."""
        back, tips = topology.back.tolist(), 3 * topology.tips
        asked = [back[0]] if wanted is None else wanted.tolist()
        joins: dict[int, tuple[int, int]] = {}  # each after those that it needs
        uses = [0] * len(back)
        for end in asked:
            uses[end] += 1  # and never used up
            waiting = [] if end in joins else [end]
            while waiting:
                end = waiting[-1]
                one, other = back[turn(end)], back[turn(turn(end))]
                if one >= tips and one not in joins:
                    waiting.append(one)
                elif other >= tips and other not in joins:
                    waiting.append(other)
                else:
                    joins[waiting.pop()] = one, other
                    uses[one] += 1
                    uses[other] += 1
        source, free, slots, steps = [~(end // 3) for end in range(len(back))], [], _SPARE, []
        for end, (one, other) in joins.items():
            for used in one, other:
                uses[used] -= 1
                if not uses[used] and used >= tips:
                    free.append(source[used])
            source[end], slots = (free.pop(), slots) if free else (slots, slots + 1)
            steps.append((source[one], source[other], source[end]))
        ends, results = list(joins.values()), [source[end] for end in asked]
        if wanted is None:
            steps.append((~0, results[0], results[0]))
            ends.append((-1, back[0]))
        return cls(np.array(steps), np.array(ends), np.array(results), slots)

    def run(
        self, columns: Columns, length: Floats, processes: Sequence[Process], precision: Precision
    ) -> list[tuple[Stacks, Stacks]]:
        """Return the partials and their exponents, under each process."""
        states, lengths = len(processes[0].frequencies), np.append(length, 0.0)[self.ends]
        size = columns.blocks * states * LANES * np.dtype(precision).itemsize
        pieces = 2 * -(-size // (2 * _BYTES_AT_ONCE[states]))
        step = -(-columns.blocks // pieces)
        starts, prune = range(0, columns.blocks, step), _prune.sized(inf)

        def run_piece(task: tuple[Process, int]) -> tuple[Stacks, Stacks]:
            process, first = task
            bench = columns.make_bench(process, self.slots, precision, slice(first, first + step))
            prune(bench, columns.masks, LANES * first, self.steps, lengths)
            return bench.partials.take(self.results, 0), bench.exponents.take(self.results, 0)

        done = on_threads(run_piece, [(each, first) for each in processes for first in starts])
        parts = [list(zip(*[next(done) for _ in starts], strict=True)) for _ in processes]
        return [(np.hstack(partials), np.hstack(exponents)) for partials, exponents in parts]


@routine
def spread_tip(bench: Bench, masks: Masks, tip: int, start: int, slot: int) -> None:
    for block in range(len(bench.rates)):
        spread_bits(bench.partials, slot, block, masks, tip, start + LANES * block)
        put(bench.exponents, slot, block, fill(get(bench.exponents, slot, block), 0.0))


@Kernel
@routine
def _prune(bench: Bench, masks: Masks, start: int, steps: Ints, lengths: Floats) -> None:
    for step in range(len(steps)):
        for side in range(2):
            source = steps[step, side]
            if source < 0:
                spread_tip(bench, masks, ~source, start, 0)
            carry(bench, source if source >= 0 else 0, lengths[step, side], 1 + side)
        multiply(bench, 1, 2, steps[step, 2])


@dataclass(frozen=True, eq=False)
class Score:
    """The likelihood of one tree under one model."""

    logs: Floats  # of each pattern
    posterior: Floats  # (rates, patterns): the chance that a pattern has each rate
    # Under Lewis's correction the constant patterns weigh as many as the sites that were left out
    # are expected to. Raising the plain likelihood with those weights raises the corrected one.
    weights: Floats
    total: float

    @classmethod
    def of(
        cls, patterns: Patterns, columns: Columns, process: Process, root: tuple[Stacks, Stacks]
    ) -> "Score":
        chances = process.frequencies @ root[0]["rows"][0]
        each = np.log(chances) + LOG_2 * root[1]["rows"][0, :, 0].astype(np.float64)
        table = np.full((len(process.rates), len(patterns)), -inf)
        table[columns.rates.repeat(LANES), columns.patterns] = each.ravel()
        top = table.max(axis=0)
        table = np.exp(table - top) * process.shares[:, None]
        sums, weights = table.sum(axis=0), patterns.counts
        logs = np.log(sums) + top
        if patterns.unseen:
            logs -= np.log(max(1e-12, 1 - np.exp(logs[-patterns.unseen :]).sum()))
            expected = weights.sum() * np.exp(logs[-patterns.unseen :])
            weights = np.append(weights[: -patterns.unseen], expected)
        return cls(logs, table / sums, weights, float((logs * patterns.counts).sum()))
