"""Transfer supports (Lemoine et al. 2018): how nearly each branch comes back in the replicates.

The transfer distance between two branches is the number of tips that must change sides to make
them alike. A branch with p tips on its smaller side is at most p - 1 from some branch of any tree,
that of a tip. Its support is 1 - (the mean distance to a replicate's nearest branch) / (p - 1).
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phylocah.cah.results.tree import Tree
from phylocah.phylo.splits import has_length
from phylocah.runtime import workers
from phylocah.runtime.arrays import Bools, Floats, Ints
from phylocah.runtime.jit.kernels import Kernel
from phylocah.runtime.progress import stage

# Branches of the tree that go through a replicate together.
_LANES = 256

Counts = NDArray[np.int32]


def transfer_supports(tree: Tree, replicates: Sequence[Tree]) -> Floats:
    """Return a percentage for each node, or NaN. The replicates have the tree's leaves, in order.

    The root of a rooted tree counts as one more tip, so that a clade is not its complement.
    """
    count, tips = len(tree), len(tree) + tree.rooted
    smaller = np.minimum(tree.sizes, tips - tree.sizes)
    nodes = np.flatnonzero(smaller > 1)
    places, starts, sizes = (
        array.astype(np.int32)
        for array in (tree.starts[:count], tree.starts[nodes], tree.sizes[nodes])
    )
    approach = _approach.sized(3 * len(replicates) * count * len(nodes))

    def distances_to(replicate: Tree) -> Counts:
        nearest = (smaller[nodes] - 1).astype(np.int32)
        below = np.empty(len(replicate.parent), dtype=np.int32)
        shape = (replicate.parent, has_length(replicate), places, tips)
        for first in range(0, len(nodes), _LANES):
            part = slice(first, first + _LANES)
            common = np.zeros((len(replicate.parent) - count, len(nearest[part])), dtype=np.int32)
            approach(*shape, starts[part], sizes[part], below, common, nearest[part])
        return nearest

    total = np.zeros(len(nodes), dtype=np.int64)
    with stage("Transfer supports", len(replicates)) as advance:
        for nearest in workers.on_threads(distances_to, replicates):
            total += nearest
            advance(1)
    most = len(replicates) * (smaller[nodes] - 1)
    support = np.full(len(tree.parent), np.nan)
    support[nodes] = 100 * (most - total) / most
    return support


@Kernel
def _approach(
    parent: Ints,  # of the replicate's nodes
    counted: Bools,
    places: Counts,  # of the leaves, in the tree's leaf order
    tips: int,
    starts: Counts,  # there, of some of the tree's clades
    sizes: Counts,
    below: Counts,  # gets the number of leaves under each node
    common: Counts,  # gets, for each inner node, how many of those each clade has
    nearest: Counts,
) -> None:
    """Lower each clade's `nearest` to its least transfer distance from a counted branch."""
    leaves = len(places)
    below[:leaves], below[leaves:] = 1, 0
    for node in range(len(parent) - 1):
        below[parent[node]] += below[node]
        above = common[parent[node] - leaves]
        if node < leaves:
            place = places[node]
            for k in range(len(above)):
                above[k] += (starts[k] <= place) & (place < np.int32(starts[k] + sizes[k]))
            continue
        own, size = common[node - leaves], below[node]
        for k in range(len(above)):
            above[k] += own[k]
        if counted[node]:
            for k in range(len(own)):
                # Numba would widen these sums, and so halve the vectors.
                moved = np.int32(size + sizes[k] - 2 * own[k])
                nearest[k] = min(nearest[k], moved, np.int32(tips - moved))
