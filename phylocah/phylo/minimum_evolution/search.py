"""Shorten the tree of neighbour joining by nearest-neighbour interchanges, until none does.

Models fall short on long distances. That draws long branches together in the first tree, in ways
that no single interchange undoes. A few rounds on the squared distances, which err the other way,
loosen those knots. This finds more true splits than moving whole subtrees does, and costs less.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from phylocah.cah.items.condensed import condense
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.tree import Tree
from phylocah.phylo.minimum_evolution.averages import Averages
from phylocah.phylo.minimum_evolution.focus import Focus
from phylocah.phylo.minimum_evolution.topology import Topology, topology_of
from phylocah.phylo.nj.joining import neighbour_join
from phylocah.phylo.nj.neighbours import TIE
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.memory import how_many_fit
from phylocah.runtime.progress import stage

# On 72 simulations these rounds found 0.4 % more true splits. Subtree moves after them, or a start
# from BIONJ, found none.
_ROUNDS_ON_SQUARES = 4
# Among near copies, savings barely above a tie go on for hundreds of rounds. With more leaves than
# this, the least saving that is worth a round grows as the cost of a round does.
_MOST_LEAVES_FOR_ANY_SAVING = 50
_MOST_ITEMS_COPIED = 4000
_FEWEST_TO_FOCUS = 1200  # large real trees take hundreds of rounds, each of which reads the matrix
_LARGEST_FOCUS = 0.4  # of the leaves; the nested matrices then add a fifth to the memory at most


def minimum_evolution(pairs: Pairs) -> Tree:
    """Return the unrooted tree, with balanced lengths. A negative one becomes 0."""
    # Neighbour joining uses up its matrix, so the search needs another. A small one is copied,
    # and a large one is measured again, which spares holding two.
    source = pairs
    if len(pairs) <= _MOST_ITEMS_COPIED and how_many_fit(4 * len(pairs) ** 2, 2) == 2:
        source = DistanceMatrix.of(pairs)
        source.order = pairs.order  # a replicate has its own
    history = replace(pairs.history, method="me")
    start = replace(neighbour_join(source), history=history, pairs=pairs)
    if len(pairs) <= 3:
        return start
    topology, items = topology_of(start, pairs.order)
    values = condense(source, items)
    with stage("Minimum evolution"):
        joined = Averages.of(topology, values)
        loosened = _descend(Averages.of(topology, values, squared=True), _ROUNDS_ON_SQUARES)
        best = _descend(Averages.of(loosened.topology, values))
        # So the result is never longer than the first tree, which is right on additive distances.
        if best.length >= joined.length - _tie(joined):
            best = _descend(joined)
    return _redrawn(start, best, items)


def _descend(averages: Averages, rounds: float = np.inf) -> Averages:
    while rounds > 0 and (shorter := _shorten(averages)):
        averages, rounds = shorter, rounds - 1
    return averages


def _shorten(averages: Averages) -> Averages | None:
    """Return a shorter tree, or None if no interchange saves anything."""
    for topology in _propose(averages):
        tried = Averages.of(topology, averages.values, averages.squared)
        if tried.length < averages.length:
            return tried
    return None


def _propose(averages: Averages) -> Iterator[Topology]:
    """Yield trees that should be shorter, the boldest first."""
    topology, tie = averages.topology, _tie(averages)
    least = tie * max(1, topology.leaves / _MOST_LEAVES_FOR_ANY_SAVING) ** 2
    nodes, savings = averages.savings()
    nodes, savings = nodes[savings > least], savings[savings > least]
    if len(nodes) and not averages.squared and topology.leaves >= _FEWEST_TO_FOCUS:
        focus = Focus.around(topology, topology.parent[nodes])
        if len(focus.clades) <= _LARGEST_FOCUS * topology.leaves:
            yield _settle(focus, averages.values)
    # Tied ones stay in the order of the topology, which comes from that of the names.
    nodes = nodes[np.argsort(-np.rint(savings / tie), kind="stable")]
    nodes = nodes[topology.apart(topology.parent[nodes])]
    # Each changes a little what the others save, so only the best alone is sure to shorten.
    while len(nodes):
        yield topology.interchanged(nodes)
        nodes = nodes[: len(nodes) // 2]


def _settle(focus: Focus, values: Floats) -> Topology:
    """Search the smaller tree to the end. Real data take hundreds of rounds, in few places."""
    between = focus.distances(values)
    return focus.widen(_descend(Averages.of(focus.topology(), between)).topology)


def _tie(averages: Averages) -> float:
    """Return the largest difference that rounding can explain."""
    return TIE * float(averages.outward.max())


def _redrawn(tree: Tree, averages: Averages, items: Ints) -> Tree:
    topology = averages.topology
    # Without the root, the top comes last, and leaf 0 hangs from it.
    upwards = topology.downwards[:0:-1]
    inner = upwards[upwards >= len(items)]
    old = np.concatenate([np.argsort(items), inner])
    parent = np.append(np.argsort(old), len(old) - 1)[topology.parent[old]]
    parent[-1] = -1
    length = averages.branch_lengths()[old]
    length[length <= _tie(averages)] = 0
    return replace(tree, parent=parent, length=length)
