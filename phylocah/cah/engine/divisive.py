"""DIANA (Kaufman and Rousseeuw 1990): split the widest cluster, until every item is alone.

The member furthest from the others, on average, starts a splinter group. While some member is
closer on average to the splinter than to the rest, the one for which this is most so joins it.
A split's level is the cluster's diameter. Ties go as in R's `cluster::diana` on items in name
order: the first item moves, and of equally wide clusters the leftmost in the tree splits first.
R can differ in one way: it lets rounding choose between two moves that are exactly as good.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from phylocah.cah.engine.merges import Merges
from phylocah.cah.items.members import first_lowest, in_name_order, strips
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.ties import TOLERANCE, rank
from phylocah.runtime import workers
from phylocah.runtime.arrays import Bools, Floats, Ints
from phylocah.runtime.progress import stage

# Subtracting from a sum of distances loses digits. It is added up anew once it is this much less.
_MOST_SHRINKAGE = 1000


class Move(NamedTuple):
    """An item, with its mean distances to the others that remain and to the splinter."""

    item: int
    to_rest: float
    to_splinter: float


class Split(NamedTuple):
    first: int  # the item that starts the splinter
    mean: float  # its mean distance to the others
    moves: list[Move]
    refused: Move | None  # the best of those that stay; None if only one does
    splinter: Ints  # in name order, as is the rest
    rest: Ints


def split(pairs: Pairs, members: ArrayLike) -> Split:
    """Return the steps by which divisive clustering splits these items, two or more."""
    items = in_name_order(pairs, members)
    return _split(pairs, items, _sums(pairs, items))[0]


def divide(pairs: Pairs) -> Merges:
    """Return the splits as merges, the last split first."""
    count = len(pairs)
    splits = Merges.blank(count - 1)
    parents: list[int] = []
    # A cluster, its members' sums of distances now and when last added up, and its parent.
    waiting = [(pairs.order, np.zeros(count), np.ones(count), -1)] if count > 1 else []
    with stage("Clustering", count - 1) as advance:
        while waiting:
            items, sums, fresh, parent = waiting.pop()
            if (sums * _MOST_SHRINKAGE < fresh).any():
                sums = fresh = _sums(pairs, items)
            steps, moved, to_splinter, longest = _split(pairs, items, sums)
            number = len(parents)
            splits.pairs[number], splits.levels[number] = (steps.first, steps.rest[0]), longest
            parents.append(parent)
            parts = [
                (steps.rest, (sums - to_splinter)[~moved], fresh[~moved], number),
                (steps.splinter, to_splinter[moved], to_splinter[moved], number),
            ]
            # The part with the first name is the left one, and is taken next.
            waiting += [part for part in parts[:: 1 if moved[0] else -1] if len(part[0]) > 1]
            advance(1)
    # A split saw every distance across it, and the splits below it saw all the others.
    for number in range(count - 2, 0, -1):
        splits.levels[parents[number]] = splits.levels[[number, parents[number]]].max()
    order = np.argsort(-rank(splits.levels.view(np.int64)), kind="stable")[::-1]
    return Merges(splits.pairs[order], np.maximum.accumulate(splits.levels[order]))


def _sums(pairs: Pairs, items: Ints) -> Floats:
    parts = workers.on_threads(
        lambda rows: pairs.block(rows, items).sum(axis=1), strips(items, len(items))
    )
    return np.concatenate(list(parts))


def _split(pairs: Pairs, items: Ints, sums: Floats) -> tuple[Split, Bools, Floats, float]:
    """Return the steps, who moved, each item's sum to those, and the longest distance seen."""
    moved, to_splinter = np.zeros(len(items), dtype=bool), np.zeros(len(items))
    place = first = first_lowest(-sums)
    moves, refused, longest = [], None, 0.0
    for size in range(1, len(items)):
        row = pairs.block(items[place : place + 1], items)[0]
        moved[place], longest = True, max(longest, row.max())
        to_splinter += row
        if size == len(items) - 1:
            break
        inside, outside = (sums - to_splinter) / (len(items) - size - 1), to_splinter / size
        losses = np.where(moved, np.inf, outside - inside)
        best = losses.argmin()
        place = first_lowest(losses, max(inside[best], outside[best]))
        move = Move(int(items[place]), max(0.0, float(inside[place])), float(outside[place]))
        if move.to_rest <= move.to_splinter * (1 + TOLERANCE):
            refused = move
            break
        moves.append(move)
    mean = float(sums[first]) / (len(items) - 1)
    steps = Split(int(items[first]), mean, moves, refused, items[moved], items[~moved])
    return steps, moved, to_splinter, longest
