"""The steps of a search: fitting lengths, climbing by moves, and starting again nearby."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phylocah.phylo.likelihood.columns import Columns
from phylocah.phylo.likelihood.fitting import Fit
from phylocah.phylo.likelihood.parts import Objective, Part, Worker, cut, join, work_on
from phylocah.phylo.likelihood.topology import Topology
from phylocah.runtime.arrays import Bools
from phylocah.runtime.jit.lanes import LANES


class Reach(NamedTuple):
    """How far a subtree looks for a better place; see `regraft`."""

    radius: int
    patience: float
    near: float


USUAL, WIDE = Reach(10, 40.0, 8.0), Reach(12, 120.0, 25.0)
_SHAKING, _SETTLING = Reach(5, 15.0, 3.0), Reach(8, 50.0, 10.0)
_NEAR = 5.0  # as in `interchange`
_LEAST_GAIN = 1.0  # of a round over the whole tree, for there to be another
_MOST_ROUNDS = 30

_NODES_TO_REGRAFT = 400  # in a part; fewer would stop some of the long moves that gain most
_FEWEST_TO_SHARE, _NODES_IN_A_ROW = 30, 10  # neighbours need the same partials
_BYTES_TO_REGRAFT = 1e8
_SPREAD_OF_WEIGHTS = 4.0  # the variance of a site's weight in a new start; a bootstrap's is 1


def aim_roughly(fit: Fit) -> Objective:
    """Give each pattern only the rate that it is expected to have, rounded to one of eight."""
    process, weights = fit.model.process, fit.score.weights
    expected = np.maximum(process.rates @ fit.score.posterior, 1e-3)
    roots = np.sqrt(expected)
    classes = np.digitize(roots, np.linspace(roots.min(), roots.max(), LANES + 1)[1:-1])
    sums, counts = (np.bincount(classes, each, LANES) for each in (weights * expected, weights))
    process = process._replace(rates=sums / np.maximum(counts, 1e-9), shares=np.ones(LANES))
    columns = Columns.of(fit.patterns, classes == np.arange(LANES)[:, None])
    return Objective(columns, process, weights)


def aim_exactly(fit: Fit, tolerance: float = 0.05) -> Objective:
    return Objective(fit.lay_out_likely(), fit.model.process, fit.score.weights, tolerance)


def fit_lengths(fit: Fit, objective: Objective, passes: int = 1) -> Fit:
    def fit_part(worker: Worker, _: int) -> Topology:
        for _ in range(passes):
            worker.fit_branches()
        return worker.topology

    parts = cut(fit.topology)
    revised = list(work_on(fit.topology, parts, objective, fit_part))
    return replace(fit, topology=join(fit.topology, parts, revised))


def climb(fit: Fit, objective: Objective, reach: Reach | None = None) -> tuple[Fit, float]:
    """Make interchanges, and regraft within `reach`, until no move gains. Return the gain too.

    No move crosses a cut, so the next round cuts elsewhere and returns to the nodes near it.
    """
    topology, random = fit.topology, np.random.default_rng(0)
    size = min(_NODES_TO_REGRAFT, max(16, int(_BYTES_TO_REGRAFT / objective.bytes_a_node)))
    waiting, total = np.ones(topology.nodes, dtype=bool), 0.0
    if reach and _FEWEST_TO_SHARE <= topology.tips <= 2 * size:
        size = topology.tips
        topology, total, waiting = _scout(topology, objective, reach)
    for _ in range(_MOST_ROUNDS):
        if not waiting[topology.tips :].any():
            break
        parts = cut(topology, int(random.integers(topology.tips)), size if reach else None)
        topology, gain, moved = _climb_parts(topology, parts, objective, waiting, reach)
        at_cuts = np.zeros(topology.nodes, dtype=bool)
        at_cuts[np.concatenate([part.beyond for part in parts]) // 3] = True
        at_cuts[: topology.tips] = False
        waiting |= topology.spread(moved, 2)
        waiting &= topology.spread(at_cuts, 4 if reach else 1)
        total += gain
        if gain < _LEAST_GAIN:
            break
    return replace(fit, topology=topology), total


def _scout(topology: Topology, objective: Objective, reach: Reach) -> tuple[Topology, float, Bools]:
    """Try half of the subtrees on each of two copies of a tree that is too small to cut.

    Return the better copy, its gain, and the nodes near what moved in either.
    """
    (whole,) = cut(topology, size=topology.tips)

    def scout(worker: Worker, half: int) -> tuple[float, Topology, Bools]:
        own = np.arange(topology.nodes) // _NODES_IN_A_ROW % 2 == half
        return worker.regraft(own, *reach), worker.topology, worker.pop_changed()

    found = list(work_on(topology, [whole, whole], objective, scout))
    moved = np.zeros(topology.nodes, dtype=bool)
    moved[whole.nodes] = found[0][2] | found[1][2]
    gain, better, _ = max(found, key=lambda each: each[0])
    topology = join(topology, [whole], [better])
    return topology, gain, topology.spread(moved, 2)


def _climb_parts(
    topology: Topology, parts: list[Part], objective: Objective, nodes: Bools, reach: Reach | None
) -> tuple[Topology, float, Bools]:
    """Return the new tree, the gain and the nodes that moved."""
    parts = [part for part in parts if nodes[part.nodes[part.topology.tips :]].any()]

    def climb_part(worker: Worker, number: int) -> tuple[Topology, float, Bools]:
        return worker.topology, *_climb_from(worker, nodes[parts[number].nodes], reach)

    revised, gains, moves = zip(*work_on(topology, parts, objective, climb_part), strict=True)
    moved = np.zeros(topology.nodes, dtype=bool)
    for part, own in zip(parts, moves, strict=True):
        moved[part.nodes[own]] = True
    return join(topology, parts, list(revised)), sum(gains), moved


def _climb_from(worker: Worker, nodes: Bools, reach: Reach | None) -> tuple[float, Bools]:
    """Try the moves at these nodes, then only around what moved. Return the gain, and those."""
    gain, moved = 0.0, np.zeros_like(nodes)
    for _ in range(_MOST_ROUNDS):
        gain += worker.interchange(nodes, _NEAR) + (worker.regraft(nodes, *reach) if reach else 0)
        if not (changed := worker.pop_changed()).any():
            break
        moved |= changed
        nodes = worker.topology.spread(changed, 2 if reach else 1)
        worker.fit_branches(nodes)
    return gain, moved


def restart(fit: Fit, objective: Objective, seed: int) -> tuple[Fit, float, int]:
    """Climb again from a nearby tree, and keep each part that ends higher.

    The new start is what the sites prefer with random weights (Nixon 1999; Vos 2003), so only the
    doubtful branches are shaken. Return the gain too, and the work that it took.
    """
    topology, random = fit.topology, np.random.default_rng(seed)
    size = int(topology.tips * random.uniform(0.15, 0.5))
    parts = cut(topology, int(random.integers(topology.tips)), max(20, size))

    def restart_part(worker: Worker, number: int) -> tuple[Topology, float, int]:
        every, weights = np.ones(worker.topology.nodes, dtype=bool), objective.weights
        before, kept = worker.fit_branches(), worker.topology.copy()
        drawn = np.random.default_rng([seed, number]).gamma(weights / _SPREAD_OF_WEIGHTS)
        objective.columns.weigh(worker.bench, drawn * _SPREAD_OF_WEIGHTS)
        worker.interchange(every, _SHAKING.near)
        worker.regraft(every, *_SHAKING)
        objective.columns.weigh(worker.bench, weights)
        shaken = worker.pop_changed()
        worker.fit_branches()
        _, moved = _climb_from(worker, worker.topology.spread(shaken, 1), None)
        _climb_from(worker, shaken | moved, _SETTLING)
        gain = worker.fit_branches() - before
        work = int(worker.bench.carried[0]) * objective.work
        return (worker.topology, gain, work) if gain > 0.01 else (kept, 0.0, work)

    revised, gains, works = zip(*work_on(topology, parts, objective, restart_part), strict=True)
    return replace(fit, topology=join(topology, parts, list(revised))), sum(gains), sum(works)
