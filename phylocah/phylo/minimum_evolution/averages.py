"""The length of a tree and of its branches, and what each interchange saves, from one pass.

Pauplin (2000) gives two leaves that are k branches apart the weight 2^(1-k), and the length of the
tree is the weighted sum of all the distances. The part of that sum that lies between two subtrees
which meet at a node is half their balanced average; if a branch parts them, it is a quarter. Three
such sums for each node tell all, so there is no table of averages between subtrees.

The matrix keeps the leaf order of the first tree. Interchanges are local, so the leaves of a clade
still fill a few runs of columns, and a row is read as a few dozen runs. A row has only the later
columns, and the larger side of a fork comes first, so in a deep tree most of a row is out of reach.
"""

from dataclasses import dataclass

import numpy as np

from phylocah.cah.items.condensed import row_origin
from phylocah.phylo.minimum_evolution.topology import Topology
from phylocah.runtime import workers
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper, routine

# Each of n leaves has 2^-k of its weight beyond its k-th ancestor. So with k = 40 + log2(n), what
# is left out is less than a tie, even all together.
_REACH = 40
_LEVELS = 100  # that a row may be from the level of the weights, which then cannot vanish
# A task's sums take as long to add up as a few rows do, so it has many rows.
_ROWS_PER_TASK = 1000
# A search takes about this many passes, which together may be worth compiling.
_PASSES = 6


@dataclass(frozen=True, eq=False)
class Averages:
    """A tree on a matrix and, for each node, the weighted sum of the distances..."""

    topology: Topology
    values: Floats
    squared: bool
    outward: Floats  # from its leaves to all the others
    within: Floats  # between its two children
    to_uncle: Floats  # from its leaves to those of its parent's sibling

    @classmethod
    def of(cls, topology: Topology, values: Floats, squared: bool = False) -> "Averages":
        """Read the condensed matrix `values`, whose rows are the leaves, or else its squares."""
        count, nodes = topology.leaves, len(topology.children)
        add_rows = _add_rows.sized(_PASSES * count * (count + 100))
        shape = topology.children, topology.parent, topology.downwards, topology.depth
        reach = _REACH + count.bit_length()

        def sums_of(first: int) -> Floats:
            sums = np.zeros((3, nodes))
            scratch = np.empty(count), np.empty(count, np.int64)
            rows = first, min(first + _ROWS_PER_TASK, count - 1)
            add_rows(values, squared, *shape, topology.spans, reach, *rows, sums, *scratch)
            return sums

        # The tasks do not depend on the threads, so neither does the rounding.
        tasks = range(0, count - 1, _ROWS_PER_TASK)
        outward, within, to_uncle = sum(workers.on_threads(sums_of, tasks), np.zeros((3, nodes)))
        return cls(topology, values, squared, outward, within, to_uncle)

    @property
    def length(self) -> float:
        return float(self.within.sum())

    def branch_lengths(self) -> Floats:
        """Return the balanced length above each node but the root; it may be negative."""
        nodes = np.arange(len(self.within) - 1)
        lengths = self.outward[nodes] - self.within[nodes] - self._beyond(nodes)
        # The root is no node of the unrooted tree: the whole branch goes to leaf 0.
        top = self.topology.children[-1, 1]
        lengths[0], lengths[top] = lengths[top], 0
        return lengths

    def savings(self) -> tuple[Ints, Floats]:
        """Return the nodes that can change places with their uncle, and what each would save."""
        tree = self.topology
        nodes = tree.downwards[5:]  # after the root, leaf 0, the top and its children
        parents, siblings = tree.parent[nodes], tree.siblings(nodes)
        now = (self.within[parents] + self._beyond(parents)) / 2
        to_rest = self.outward[nodes] - self.within[parents] - self.to_uncle[nodes]
        return nodes, now - self.to_uncle[siblings] - to_rest

    def _beyond(self, nodes: Ints) -> Floats:
        """Return the sum between the two subtrees at the upper end of each node's branch."""
        tree = self.topology
        return self.outward[tree.siblings(nodes)] - self.within[tree.parent[nodes]]


@Kernel
@routine
def _add_rows(
    values: Floats,
    squared: bool,
    children: Ints,
    parent: Ints,
    downwards: Ints,
    depth: Ints,
    spans: Ints,
    reach: int,
    first_row: int,
    stop_row: int,
    sums: Floats,  # gets these rows' part of `outward`, `within` and `to_uncle`
    weights: Floats,  # scratch, as is the stack
    stack: Ints,
) -> None:
    outward, within, to_uncle = sums[0], sums[1], sums[2]
    count, level = len(weights), 0
    for row in range(first_row, stop_row):
        # 2^-depth would vanish down a long ladder, so it is taken from a level near the row's.
        if row == first_row or abs(depth[row] - level) > _LEVELS:
            level = depth[row]
            for leaf in range(row, count):
                rise = level - depth[leaf]
                weights[leaf] = 2.0**rise if abs(rise) <= 3 * _LEVELS else 0.0
        origin, below, node = row_origin(count, row), -1, row
        scale = 2.0 ** (1 + 2 * depth[parent[row]] - depth[row] - level)
        while parent[node] >= 0 and depth[row] - depth[node] < reach:
            above = parent[node]
            sibling, total = children[above, 0] + children[above, 1] - node, 0.0
            for side in range(1 if sibling < count else 2):
                nephew = sibling if sibling < count else children[sibling, side]
                stack[0], waiting, part = nephew, 1, 0.0
                # Go down to clades whose leaves are one run of columns.
                while waiting:
                    waiting -= 1
                    clade = stack[waiting]
                    low, stop = spans[clade, 0], spans[clade, 1] + 1
                    start = max(low, row + 1)
                    if start < stop and stop - low == spans[clade, 2]:
                        part += _add_run(
                            values, squared, origin, start, stop, weights, scale, outward
                        )
                    elif start < stop:
                        stack[waiting], stack[waiting + 1] = children[clade, 1], children[clade, 0]
                        waiting += 2
                if nephew != sibling:
                    to_uncle[nephew] += part
                total += part
            outward[row] += total
            within[above] += total
            if below >= 0:
                to_uncle[below] += total
            below, node, scale = node, above, scale / 4
    for node in downwards[::-1]:
        if node >= count:
            a, b = children[node, 0], children[node, 1]
            outward[node] = (outward[a] - within[node]) + (outward[b] - within[node])


@helper
def _add_run(
    values: Floats,
    squared: bool,
    origin: int,
    start: int,
    stop: int,
    weights: Floats,
    scale: float,
    outward: Floats,
) -> float:
    """Add a row's weighted distances to their columns' sums, and return their own."""
    # The first loop vectorises. A sum does not, so it is made as four, which need not wait for
    # each other.
    for column in range(start, stop):
        outward[np.uint64(column)] += scale * _term(values, squared, origin, weights, column)
    a = b = c = d = 0.0
    fours = start + (stop - start) // 4 * 4
    for column in range(start, fours, 4):
        a += _term(values, squared, origin, weights, column)
        b += _term(values, squared, origin, weights, column + 1)
        c += _term(values, squared, origin, weights, column + 2)
        d += _term(values, squared, origin, weights, column + 3)
    for column in range(fours, stop):
        a += _term(values, squared, origin, weights, column)
    return scale * ((a + b) + (c + d))


@helper
def _term(values: Floats, squared: bool, origin: int, weights: Floats, column: int) -> float:
    distance = values[np.uint64(origin + column)]  # unsigned, which spares a test of its sign
    return weights[np.uint64(column)] * (distance * distance if squared else distance)
