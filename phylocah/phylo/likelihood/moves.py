"""Kernels that go from branch to branch of a tree: they fit lengths, and try interchanges.

Each node has one partial, which faces the branch in hand. A change to that branch thus leaves
every partial true, and a step to the next branch costs one update.
"""

from typing import NamedTuple

from phylocah.phylo.likelihood.partials import Bench, carry, fit_length, multiply, score
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper, routine

# Slots for work in progress. Those of the nodes start at NODES.
X, Y, Z, U = range(1, 5)
ARMS, NEW_ARMS = 5, 9  # four each
PATH = 13  # one for each step of a regrafting walk
LONGEST_WALK = 12
NODES = PATH + LONGEST_WALK + 2

LEAST_GAIN = 0.01  # of a move; rounding explains less
_GAIN_WORTH_RETURNING = 0.1
_MOST_ROUNDS = 8


class Walk(NamedTuple):
    """A tree as in `Topology`, and what kernels note on their way through it."""

    back: Ints
    length: Floats
    facing: Ints  # the end that each node's partial is for, or -1
    changed: Ints  # 1 for the nodes of a move that gained
    waiting: Ints  # room for a stack of ends
    trials: Floats  # (3, 6): for each way to join four arms, five lengths and a log-likelihood


@helper
def turn(end: int) -> int:
    """Return the next of the three ends that meet at a node."""
    return end - 2 if end % 3 == 2 else end + 1


@helper
def slot_of(end: int) -> int:
    return NODES + end // 3


@helper
def link(walk: Walk, one: int, other: int, length: float) -> None:
    walk.back[one], walk.back[other] = other, one
    walk.length[one] = walk.length[other] = length


@routine
def face(bench: Bench, walk: Walk, end: int) -> None:
    """Make the partial of this end's node that of all that lies behind the end."""
    back, facing, waiting = walk.back, walk.facing, walk.waiting
    waiting[0] = end
    count = int(facing[end // 3] != end)
    while count:
        end = waiting[count - 1]
        one, other = back[turn(end)], back[turn(turn(end))]
        if facing[one // 3] != one or facing[other // 3] != other:
            waiting[count] = one if facing[one // 3] != one else other
            count += 1
        else:
            carry(bench, slot_of(one), walk.length[one], X)
            carry(bench, slot_of(other), walk.length[other], Y)
            multiply(bench, X, Y, slot_of(end))
            facing[end // 3] = end
            count -= 1


@Kernel
@routine
def fit_branches(bench: Bench, walk: Walk, ends: Ints) -> float:
    """Fit the length of each branch in turn, and return the log-likelihood."""
    length = 0.0
    for end in ends:
        other = walk.back[end]
        face(bench, walk, end)
        face(bench, walk, other)
        length = fit_length(bench, slot_of(end), slot_of(other), walk.length[end])
        link(walk, end, other, length)
    return score(bench, length, 0)


@helper
def _arm(way: int, place: int) -> int:
    """Return which arm stands at one of four places. The first two places are on one side."""
    return way + 1 if place == 1 else place - 1 if 1 < place <= way + 1 else place


@Kernel
@routine
def interchange(bench: Bench, walk: Walk, ends: Ints, near: float, only_weigh: bool) -> float:
    """Give each inner branch the best of its three arrangements, and return the gain.

    The four outer lengths are fitted too if an arrangement is within `near` of the best. With
    `only_weigh` nothing moves, and the sites' log-likelihoods are left in three rows a branch.
    """
    back, trials, gain = walk.back, walk.trials, 0.0
    for number in range(len(ends)):
        end, row = ends[number], 3 * number * only_weigh
        other = back[end]
        inner = turn(end), turn(turn(end)), turn(other), turn(turn(other))
        if back[inner[0]] < 0 or back[inner[2]] < 0:
            continue
        arms = back[inner[0]], back[inner[1]], back[inner[2]], back[inner[3]]
        for arm in range(4):
            face(bench, walk, arms[arm])
            carry(bench, slot_of(arms[arm]), walk.length[arms[arm]], ARMS + arm)
        walk.facing[end // 3] = walk.facing[other // 3] = -1
        best = 0
        for way in range(3):
            multiply(bench, ARMS, ARMS + _arm(way, 1), X)
            multiply(bench, ARMS + _arm(way, 2), ARMS + _arm(way, 3), Y)
            for place in range(4):
                trials[way, place] = walk.length[arms[_arm(way, place)]]
            start = walk.length[end] / 4 + 1e3 * bench.shortest if way else walk.length[end]
            trials[way, 4] = fit_length(bench, X, Y, start)
            trials[way, 5] = score(bench, trials[way, 4], row + way)
            if way == 0:
                if not only_weigh and trials[0, 5] - score(bench, bench.shortest, 1) > 3 * near:
                    break
            elif trials[way, 5] > trials[0, 5] - near and (
                only_weigh or trials[way, 4] + trials[0, 4] > 100 * bench.shortest
            ):
                _fit_quartet(bench, trials, arms, way, row + way, only_weigh)
                if trials[way, 5] > trials[best, 5] + LEAST_GAIN:
                    best = way
        if only_weigh:
            continue
        if best:  # the present arrangement deserves the same care
            multiply(bench, ARMS + 2, ARMS + 3, Y)
            _fit_quartet(bench, trials, arms, 0, 0, only_weigh)
            best = best if trials[best, 5] > trials[0, 5] + LEAST_GAIN else 0
        for place in range(4):
            link(walk, inner[place], arms[_arm(best, place)], trials[best, place])
        link(walk, end, other, trials[best, 4])
        gain += trials[best, 5] - trials[0, 5]
        if trials[best, 5] > trials[0, 5] + _GAIN_WORTH_RETURNING:
            walk.changed[end // 3] = walk.changed[other // 3] = 1
    return gain


@routine
def _fit_quartet(
    bench: Bench, trials: Floats, arms: tuple[int, int, int, int], way: int, row: int, fully: bool
) -> None:
    """Fit the five lengths of an arrangement, once each or `fully`. Y holds its second side."""
    for round_ in range(_MOST_ROUNDS):
        for place in range(4):
            own, is_second = slot_of(arms[_arm(way, place)]), place % 2
            if not is_second:
                carry(bench, X if place else Y, trials[way, 4], U)
            is_fitted = is_second or round_ > 0
            sister = NEW_ARMS + (place ^ 1) if is_fitted else ARMS + _arm(way, place + 1)
            multiply(bench, U, sister, Z)
            trials[way, place] = fit_length(bench, own, Z, trials[way, place])
            carry(bench, own, trials[way, place], NEW_ARMS + place)
            if is_second:
                multiply(bench, NEW_ARMS + place - 1, NEW_ARMS + place, X if place == 1 else Y)
        before, trials[way, 4] = trials[way, 5], fit_length(bench, X, Y, trials[way, 4])
        trials[way, 5] = score(bench, trials[way, 4], row)
        if not fully or trials[way, 5] < before + _GAIN_WORTH_RETURNING:
            break
