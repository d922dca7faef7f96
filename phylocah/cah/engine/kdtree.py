"""A k-d tree over points that can move, gain weight and leave, to find nearest neighbours in.

SciPy's cKDTree divides the points. Its own queries know nothing of clusters, sizes or the order
of names, so the search is here: each node keeps a box around its points, their least size and the
range of their tags, and is skipped when those show that it holds nothing better.

A position is a base, which is a point of the input, plus a shift. The gap between two barycentres
is then as exact far from the origin as near it, and equal gaps stay equal.
"""

from typing import Any, NamedTuple

import numpy as np

from phylocah.cah.engine.linkages import Start
from phylocah.cah.items.metrics import Add, Finish
from phylocah.cah.ties import NO_RANK, rank
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper

# Up to here one leaf, searched whole, is quicker than loading SciPy.
LARGEST_LONE_LEAF = 4000
# Python gets control back after about this many coordinates, to show progress and hear Ctrl-C.
COORDINATES_PER_CALL = 20_000_000
# A value more than this many times another has a higher rank.
JUST_OVER = 1 + 1e-12

# The columns of `Space.nodes`. Node 0 is the root, and a leaf has 0 for its children.
PARENT, LEFT, START, STOP, LEAST_TAG, GREATEST_TAG = range(6)


class Space(NamedTuple):
    """Each point has a slot, and each leaf a run of slots."""

    bases: Floats  # (feature, slot)
    shifts: Floats
    sizes: Floats
    tags: Ints  # a search passes over a range of tags
    items: Ints  # which point is in a slot; the least wins a tie
    leaves: Ints  # the node that holds a slot
    nodes: Ints  # a node's right child follows its left one
    boxes: Floats  # (node, feature, low and high)
    lightest: Floats  # the least size under a node
    noise: Floats
    # Room for a search.
    totals: Floats
    stack: Ints
    bounds: Floats


def space_of(positions: Floats, sizes: Floats, tags: Ints, noise: Floats, steps: float) -> Space:
    """Return the tree of these points, for a job of `steps` as `Kernel.sized` counts them."""
    count, features = positions.shape
    items, nodes = _divide(positions)
    tips = np.flatnonzero(nodes[:, LEFT] == 0)
    tips = tips[np.argsort(nodes[tips, START])]
    space = Space(
        bases=positions[items].T.copy(),
        shifts=np.zeros((features, count)),
        sizes=sizes[items],
        tags=tags[items],
        items=items,
        leaves=np.repeat(tips, nodes[tips, STOP] - nodes[tips, START]),
        nodes=nodes,
        boxes=np.empty((len(nodes), features, 2)),
        lightest=np.empty(len(nodes)),
        noise=noise,
        totals=np.empty(count),
        stack=np.empty(len(nodes), dtype=np.int64),
        bounds=np.empty(len(nodes)),
    )
    fit_all.sized(steps)(space)
    return space


def _divide(positions: Floats) -> tuple[Ints, Ints]:
    """Return the point in each slot, and the nodes, parents first."""
    count, features = positions.shape
    if count <= LARGEST_LONE_LEAF:
        return np.arange(count), np.array([[-1, 0, 0, count, 0, 0]])
    from scipy.spatial import cKDTree

    # With many features boxes rule out little, and long leaves are quicker to go through.
    tree = cKDTree(positions, leafsize=min(512, max(32, 2 * features**2)))
    queue, nodes = [(tree.tree, -1)], []
    for number, (node, parent) in enumerate(queue):
        left = 0 if node.lesser is None else len(queue)
        nodes.append((parent, left, node.start_idx, node.end_idx, 0, 0))
        if left:
            queue += [(node.lesser, number), (node.greater, number)]
    return tree.indices.astype(np.int64), np.array(nodes)


@helper
def _reach(base: float, shift: float) -> tuple[float, float]:
    """Return two numbers that a position lies between, however its gaps are rounded."""
    slack = 1e-15 * (abs(base) + abs(shift))
    return base + shift - slack, base + shift + slack


@helper
def _fit(space: Space, node: int) -> None:
    """Make a node's box, size and tags those of its points, or of its children."""
    nodes, boxes, left = space.nodes, space.boxes, space.nodes[node, LEFT]
    if left:
        for feature in range(len(space.noise)):
            boxes[node, feature, 0] = min(boxes[left, feature, 0], boxes[left + 1, feature, 0])
            boxes[node, feature, 1] = max(boxes[left, feature, 1], boxes[left + 1, feature, 1])
        lightest = min(space.lightest[left], space.lightest[left + 1])
        least = min(nodes[left, LEAST_TAG], nodes[left + 1, LEAST_TAG])
        greatest = max(nodes[left, GREATEST_TAG], nodes[left + 1, GREATEST_TAG])
    else:
        slots = range(np.uint64(nodes[node, START]), np.uint64(nodes[node, STOP]))
        for feature in range(len(space.noise)):
            low, high = np.inf, -np.inf
            for slot in slots:
                below, above = _reach(space.bases[feature, slot], space.shifts[feature, slot])
                low, high = min(low, below), max(high, above)
            boxes[node, feature, 0], boxes[node, feature, 1] = low, high
        # The tags of an empty leaf lie within any range, so no search enters it.
        lightest, least, greatest = np.inf, NO_RANK, -NO_RANK
        for slot in slots:
            lightest = min(lightest, space.sizes[slot])
            least, greatest = min(least, space.tags[slot]), max(greatest, space.tags[slot])
    space.lightest[node] = lightest
    nodes[node, LEAST_TAG], nodes[node, GREATEST_TAG] = least, greatest


@Kernel
def fit_all(space: Space) -> None:
    for node in range(len(space.nodes) - 1, 0, -1):
        _fit(space, node)


@helper
def fit_above(space: Space, slot: int) -> None:
    """Follow a change to the point in `slot`. The root is always entered, so it needs no box."""
    node = space.leaves[slot]
    while node:
        _fit(space, node)
        node = space.nodes[node, PARENT]


@helper
def vacate(space: Space, slot: int) -> None:
    """Remove a point. The last point of its leaf takes its slot."""
    space.nodes[space.leaves[slot], STOP] -= 1
    last = space.nodes[space.leaves[slot], STOP]
    for feature in range(len(space.noise)):
        space.bases[feature, slot] = space.bases[feature, last]
        space.shifts[feature, slot] = space.shifts[feature, last]
    space.sizes[slot], space.tags[slot] = space.sizes[last], space.tags[last]
    space.items[slot] = space.items[last]
    fit_above(space, slot)


@helper
def rank_of(value: float) -> Any:
    return rank(np.float64(value).view(np.int64))


@helper
def unweighted(distance: float, a: float, b: float) -> float:
    return distance


@helper
def nearest(
    space: Space,
    slot: int,
    skipped: tuple[int, int],
    limit: float,
    add: Add,
    finish: Finish,
    weigh: Start,
) -> tuple[float, Any, int]:
    """Return the least `weigh(distance, size, size)` from `slot`, its slot, and the work done.

    Points whose tags are in the range `skipped`, ends included, and values above `limit` do not
    count. The slot is -1 if that leaves none. `weigh` must not fall as any argument rises.
    """
    bases, shifts, nodes, totals = space.bases, space.shifts, space.nodes, space.totals
    stack, bounds, size, features = space.stack, space.bounds, space.sizes[slot], len(space.noise)
    best, best_key, found, work = np.inf, (NO_RANK, 0), np.int64(-1), 0
    stack[0], bounds[0], depth = 0, 0.0, 1
    while depth:
        depth -= 1
        node, left, bottom = stack[depth], nodes[stack[depth], LEFT], depth
        if bounds[depth] > limit:
            continue
        if left:
            work += 16 * features
            for child in range(left, left + 2):
                if (
                    skipped[0] <= nodes[child, LEAST_TAG]
                    and nodes[child, GREATEST_TAG] <= skipped[1]
                ):
                    continue
                total = 0.0
                for feature in range(features):
                    below, above = _reach(bases[feature, slot], shifts[feature, slot])
                    low, high = space.boxes[child, feature, 0], space.boxes[child, feature, 1]
                    total = add(total, max(low - above, below - high, 0.0), space.noise[feature])
                stack[depth] = child
                bounds[depth] = weigh(finish(total), size, space.lightest[child])
                depth += 1
            # The closer goes on top.
            if depth == bottom + 2 and bounds[bottom] < bounds[bottom + 1]:
                stack[bottom], stack[bottom + 1] = left + 1, left
                bounds[bottom], bounds[bottom + 1] = bounds[bottom + 1], bounds[bottom]
            continue
        slots = range(np.uint64(nodes[node, START]), np.uint64(nodes[node, STOP]))
        work += (nodes[node, STOP] - nodes[node, START]) * (features + 2)
        for other in slots:
            totals[other] = 0.0
        for feature in range(features):
            base, shift, noise = bases[feature, slot], shifts[feature, slot], space.noise[feature]
            for other in slots:
                gap = (base - bases[feature, other]) + (shift - shifts[feature, other])
                totals[other] = add(totals[other], gap, noise)
        for other in slots:
            totals[other] = weigh(finish(totals[other]), size, space.sizes[other])
        for other in slots:
            if totals[other] <= limit and not skipped[0] <= space.tags[other] <= skipped[1]:
                key = (rank_of(totals[other]), space.items[other])
                if key < best_key:
                    best, best_key, found = totals[other], key, np.int64(other)
                    limit = min(limit, best * JUST_OVER)
    return best, found, work
