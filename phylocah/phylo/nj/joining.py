"""Neighbour joining (Saitou and Nei 1987) and BIONJ (Gascuel 1997)."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from phylocah.cah.items.condensed import condense, row_origin, row_start
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.tree import Tree
from phylocah.errors import look_up_choice
from phylocah.phylo.nj.criterion import LIST_SIZE
from phylocah.phylo.nj.neighbours import PROGRESS, join_some
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.memory import require_unpaged
from phylocah.runtime.progress import stage


@dataclass(frozen=True, eq=False)
class Joins:
    """What the engine did. Nodes 0 to n-1 are the items, and step k makes node n+k.

    A step joins nodes a and b, of which a holds the first name, and puts the new node at
    λ (d(a, c) - length(a)) + (1 - λ) (d(b, c) - length(b)) from each other node c.
    Lengths are the true ones, which may be negative.
    """

    nodes: Ints  # (n-3, 2): a and b
    lengths: Floats  # (n-3, 2): from a and from b to the new node
    weights: Floats  # (n-3,): λ, which is always 1/2 in plain NJ
    last_nodes: Ints  # the three that are left, or all the items if they are fewer
    last_lengths: Floats  # from each of those to the node where they meet


def neighbour_join(pairs: Pairs, method: str = "nj") -> Tree:
    """Return the unrooted tree. A negative length becomes 0, and no other length changes."""
    record = joins(pairs, method)
    inner = len(pairs) + np.arange(len(record.nodes))
    root = len(pairs) + len(inner) if len(pairs) > 1 else 0
    parent, length = np.full(root + 1, root), np.zeros(root + 1)
    parent[record.nodes], parent[root] = inner[:, None], -1
    length[record.nodes], length[record.last_nodes] = record.lengths, record.last_lengths
    length[length < 0] = 0
    history = replace(pairs.history, method=method.lower())
    return Tree(pairs.names, parent, length, rooted=False, history=history, pairs=pairs)


def joins(pairs: Pairs, method: str = "nj") -> Joins:
    """Join the items of `pairs`. Of tied pairs, the first in the order of names goes first."""
    weighted = look_up_choice(method, {"nj": False, "bionj": True}, "method")
    count, steps = len(pairs), max(0, len(pairs) - 3)
    require_unpaged(row_start(count, count), count, "runtime.upgma")
    values = condense(pairs, pairs.order)
    alive, nodes = np.arange(count), pairs.order.copy()
    lists, vectors = np.empty((count, LIST_SIZE), dtype=np.int64), np.zeros((5, count))
    progress = np.array([(count, count, 0, 0.0, 0.0)], PROGRESS)
    state = (values, alive, nodes, lists, vectors, progress)
    record = np.empty((steps, 2), dtype=np.int64), np.empty((steps, 2)), np.empty(steps)
    join = join_some.sized(30 * count**2)
    # A step costs as much as there are nodes left.
    with stage("Joining neighbours", count**2 - min(count, 3) ** 2) as advance:
        while (left := int(progress["left"][0])) > 3:
            join(*state, weighted, *record)
            advance(left**2 - int(progress["left"][0]) ** 2)
    last = alive[:left]
    last_lengths = _star_lengths(values, progress["size"][0], last)
    for lengths in (record[1], last_lengths):
        lengths[np.abs(lengths) <= progress["tie"][0]] = 0  # so that copies are exactly 0 apart
    return Joins(*record, nodes[last], last_lengths)


def _star_lengths(values: Floats, size: int, rows: Ints) -> Floats:
    """Return the branches that join at one node up to three rows of a condensed matrix."""
    if len(rows) < 3:
        return np.full(len(rows), values.sum() / 2)
    ab, ac, bc = (values[row_origin(size, a) + b] for a, b in combinations(rows.tolist(), 2))
    return np.array([ab + (ac - bc), ab + (bc - ac), (ac - ab) + bc]) / 2
