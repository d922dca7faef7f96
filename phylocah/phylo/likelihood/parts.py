"""Cut a tree into parts that threads can work on alone, and put them together again.

A part is a small tree whose tips stand for all that lies beyond them. Only the parts in hand have a
partial at each node, which bounds the memory. The cuts never depend on the number of threads.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from threading import Event, local
from typing import TypeVar

import numpy as np

from phylocah.phylo.likelihood.columns import Columns
from phylocah.phylo.likelihood.moves import NODES, Walk, fit_branches, interchange
from phylocah.phylo.likelihood.partials import Bench
from phylocah.phylo.likelihood.patterns import Masks, Patterns
from phylocah.phylo.likelihood.regrafting import regraft
from phylocah.phylo.likelihood.scoring import Plan, spread_tip
from phylocah.phylo.likelihood.substitution import GAMMA_CLASSES, Process
from phylocah.phylo.likelihood.topology import Topology
from phylocah.runtime import memory, workers
from phylocah.runtime.arrays import Bools, Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, routine
from phylocah.runtime.jit.lanes import LANES, Precision, make_stacks

Result = TypeVar("Result")

_COSTS = {4: 1, 20: 16}  # of a block, by its states
_USUAL_SIZE = 64  # inner nodes; the partials of such a part of a gene stay in the cache
_SHORTEST = 1e-4  # substitutions on a branch, in the whole alignment
# Branches times blocks times states in one call of a kernel: a fraction of a second at worst.
_WORK_AT_ONCE = 100_000
# In float32 the log-likelihood of a pattern is off by a few parts in ten million for each site.
_MOST_SITES_IN_FLOAT32 = 20_000


@dataclass(frozen=True, eq=False)
class Objective:
    """What the parts are to raise."""

    columns: Columns
    process: Process
    weights: Floats  # of the patterns
    tolerance: float = 0.05  # as in `Bench`

    @property
    def precision(self) -> Precision:
        return np.float64 if self.weights.max() > _MOST_SITES_IN_FLOAT32 else np.float32

    @property
    def work(self) -> int:
        """What one `carry` costs with all that goes with it, in blocks of DNA."""
        states = len(self.process.frequencies)
        return (self.columns.blocks + 2 * states) * _COSTS[states]

    @property
    def bytes_a_node(self) -> int:
        column = (len(self.process.frequencies) + 1) * np.dtype(self.precision).itemsize
        return self.columns.blocks * LANES * column


@dataclass(frozen=True, eq=False)
class Part:
    topology: Topology
    ends: Ints  # what each of its ends is in the whole tree; a tip's is the end beyond the cut

    @classmethod
    def of(cls, whole: Topology, nodes: Ints) -> "Part":
        inner = (3 * nodes[:, None] + np.arange(3)).ravel()
        own = np.full(len(whole.back), -1)
        own[inner] = 3 * (len(nodes) + 2) + np.arange(len(inner))
        beyond = whole.back[inner][own[whole.back[inner]] < 0]
        own[beyond] = 3 * np.arange(len(beyond))
        ends = np.append(beyond.repeat(3), inner)
        back = np.where(own[ends] == np.arange(len(ends)), own[whole.back[ends]], -1)
        return cls(Topology(back, whole.length[ends]), ends)

    @property
    def beyond(self) -> Ints:
        return self.ends[: 3 * self.topology.tips : 3]

    @property
    def nodes(self) -> Ints:
        """What each of its nodes is in the whole tree."""
        return self.ends[::3] // 3


def _choose_size(tips: int) -> int:
    return min(_USUAL_SIZE, max(16, tips // 6))


def estimate_bytes(patterns: Patterns) -> float:
    """Return what a search on one thread needs if every pattern is computed at every rate."""
    tips, size = len(patterns.masks), _choose_size(len(patterns.masks))
    is_wide = patterns.unseen or patterns.counts.max() > _MOST_SITES_IN_FLOAT32
    partials = NODES + min(2 * tips, 4 * size) + 4 * tips // size  # of a part, and at the cuts
    column = partials * (patterns.states + 1) * (8 if is_wide else 4)
    return GAMMA_CLASSES * len(patterns) * (column + 3 * tips * patterns.masks.itemsize)


def cut(
    topology: Topology, tip: int = 0, size: int | None = None, overlap: bool = False
) -> list[Part]:
    """Return parts of `size` to twice `size` inner nodes, and what is left at `tip`.

    With `overlap` a part has one more node, so that every inner branch is inside a part.
    """
    size = size or _choose_size(topology.tips)
    ends = topology.descend(tip)
    ends = ends[ends >= 3 * topology.tips]
    nodes, parents = (ends // 3).tolist(), (topology.back[ends] // 3).tolist()
    below, tops = [1] * topology.nodes, [-1] * topology.nodes
    for node, parent in zip(nodes[::-1], parents[::-1], strict=True):
        below[parent] += below[node] * (below[node] < size)
    members: dict[int, list[int]] = {}
    for node, parent in zip(nodes, parents, strict=True):
        is_top = below[node] >= size or parent == tip
        tops[node] = node if is_top else tops[parent]
        if is_top:
            members[node] = [parent] * (overlap and parent != tip)
        members[tops[node]].append(node)
    largest_first = sorted(members.values(), key=len, reverse=True)
    return [Part.of(topology, np.array(each)) for each in largest_first]


def join(whole: Topology, parts: list[Part], revised: list[Topology]) -> Topology:
    """Return `whole` with these parts replaced."""
    back, length = whole.back.copy(), whole.length.copy()
    moved = np.arange(len(back))  # the end that now holds what an end at a cut held
    for part, new in zip(parts, revised, strict=True):
        moved[whole.back[part.beyond]] = part.ends[new.back[: 3 * new.tips : 3]]
    for part, new in zip(parts, revised, strict=True):
        inner = np.arange(3 * new.tips, len(new.back))
        far = part.ends[new.back[inner]]
        far = np.where(new.back[inner] < 3 * new.tips, moved[far], far)
        back[part.ends[inner]], back[far] = far, part.ends[inner]
        length[part.ends[inner]] = length[far] = new.length[inner]
    return Topology(back, length)


class Worker:
    """One part on a bench. Its methods change `topology`, which is its own."""

    def __init__(self, bench: Bench, topology: Topology, stopped: Event) -> None:
        self.bench, self.topology, self._stopped = bench, topology.copy(), stopped
        facing, changed = np.zeros((2, topology.nodes), dtype=np.int64)
        waiting, trials = np.zeros(topology.nodes + 2 * NODES, dtype=np.int64), np.zeros((3, 6))
        self._walk = Walk(
            self.topology.back, self.topology.length, facing, changed, waiting, trials
        )
        self.topology.length[:] = np.maximum(topology.length, bench.shortest)
        facing[: topology.tips], facing[topology.tips :] = 3 * np.arange(topology.tips), -1

    def fit_branches(self, nodes: Bools | None = None) -> float:
        """Fit the branches at these nodes, or all, and return the log-likelihood."""
        fit = fit_branches.sized(inf)
        return [fit(self.bench, self._walk, ends) for ends in self._batch(self._find(nodes))][-1]

    def interchange(self, nodes: Bools, near: float) -> float:
        move = interchange.sized(inf)
        return sum(
            move(self.bench, self._walk, ends, near, False)
            for ends in self._batch(self._find(nodes))
        )

    def regraft(self, nodes: Bools, radius: int, patience: float, near: float) -> float:
        ends, move = self.topology.descend(), regraft.sized(inf)
        ends = np.column_stack([ends, self.topology.back[ends]]).ravel()
        batches = self._batch(ends[nodes[ends // 3]])
        return sum(move(self.bench, self._walk, each, radius, patience, near) for each in batches)

    def weigh_arrangements(self, near: float) -> Iterator[tuple[Ints, Floats]]:
        """Yield inner branches, and the log-likelihoods of (branch, arrangement, laid-out site)."""
        ends, back = self.topology.descend(), self.topology.back
        ends = ends[np.minimum(ends, back[ends]) >= 3 * self.topology.tips]
        for each in self._batch(ends[self.topology.length[ends] > self.bench.shortest]):
            logs = make_stacks(3 * len(each), self.bench.logs.shape[1], 1, np.float64)
            interchange.sized(inf)(self.bench._replace(logs=logs), self._walk, each, near, True)
            yield each, logs["rows"].reshape(len(each), 3, -1)

    def pop_changed(self) -> Bools:
        changed = self._walk.changed > 0
        self._walk.changed[:] = 0
        return changed

    def _find(self, nodes: Bools | None) -> Ints:
        ends = self.topology.descend()
        return (
            ends if nodes is None else ends[nodes[ends // 3] | nodes[self.topology.back[ends] // 3]]
        )

    def _batch(self, ends: Ints) -> Iterator[Ints]:
        step = 1 + _WORK_AT_ONCE // (len(self.bench.rates) * self.bench.matrices.shape[1])
        for first in range(0, len(ends), step):
            if self._stopped.is_set():
                raise KeyboardInterrupt  # the thread that waited for this one has had it
            yield ends[first : first + step]


def work_on(
    whole: Topology, parts: list[Part], objective: Objective, task: Callable[[Worker, int], Result]
) -> Iterator[Result]:
    """Yield what `task` makes of each part, given its worker and its number."""
    columns, precision, stopped = objective.columns, objective.precision, Event()
    shortest = _SHORTEST / float(objective.weights.sum())
    slots, kept = NODES + max(part.topology.nodes for part in parts), local()
    cuts = np.concatenate([part.beyond for part in parts])
    cuts = np.array(sorted(set(cuts[cuts >= 3 * whole.tips].tolist())), dtype=np.int64)
    if len(cuts):
        plan = Plan.of(whole, cuts)
        ((partials, exponents),) = plan.run(columns, whole.length, [objective.process], precision)

    def run(number: int) -> Result:
        # A thread keeps its bench from part to part, since new memory is slow to touch.
        if not hasattr(kept, "bench"):
            kept.bench = columns.make_bench(objective.process, slots, precision)
        part = parts[number]
        bench = kept.bench._replace(shortest=shortest, tolerance=objective.tolerance)
        columns.weigh(bench, objective.weights)
        bench.carried[0] = 0
        _spread_tips.sized(inf)(bench, columns.masks, part.beyond // 3)
        for tip in np.flatnonzero(part.beyond >= 3 * whole.tips):
            row = cuts.searchsorted(part.beyond[tip])
            bench.partials["rows"][NODES + tip] = partials["rows"][row]
            bench.exponents["rows"][NODES + tip] = exponents["rows"][row]
        return task(Worker(bench, part.topology, stopped), number)

    size = objective.bytes_a_node * slots
    try:
        with workers.using(max(1, memory.how_many_fit(size, workers.thread_count()))):
            yield from workers.on_threads(run, range(len(parts)))
    finally:
        stopped.set()


@Kernel
@routine
def _spread_tips(bench: Bench, masks: Masks, nodes: Ints) -> None:
    for place in range(len(nodes)):
        if nodes[place] < len(masks):
            spread_tip(bench, masks, nodes[place], 0, NODES + place)
