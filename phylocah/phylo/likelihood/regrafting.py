"""Subtree pruning and regrafting: cut a subtree off, and walk away to look for a better place."""

from phylocah.phylo.likelihood.moves import (
    ARMS,
    LEAST_GAIN,
    PATH,
    U,
    Walk,
    X,
    Y,
    Z,
    face,
    link,
    slot_of,
    turn,
)
from phylocah.phylo.likelihood.partials import Bench, carry, fit_length, multiply, score, tabulate
from phylocah.runtime.arrays import Ints
from phylocah.runtime.jit.kernels import Kernel, routine

_PRUNED, _REFITTED, _BEHIND, _ARRIVED = range(ARMS, ARMS + 4)


@Kernel
@routine
def regraft(
    bench: Bench, walk: Walk, ends: Ints, radius: int, patience: float, near: float
) -> float:
    """Move the subtree that each end points to where it is likeliest, and return the gain.

    A walk turns back after `radius` branches, or where the subtree would lose `patience`. A place
    has its three lengths fitted if it is within `near` of the best before that.
    """
    back, length, waiting, best, gain = walk.back, walk.length, walk.waiting, walk.trials[0], 0.0
    for end in ends:
        left, right, subtree = back[turn(end)], back[turn(turn(end))], back[end]
        if left < 0:
            continue
        for place in range(3):
            arm = (left, right, subtree)[place]
            face(bench, walk, arm)
            carry(bench, slot_of(arm), length[arm], (_BEHIND, _ARRIVED, _PRUNED)[place])
        multiply(bench, _BEHIND, _ARRIVED, Z)
        tabulate(bench, Z, _PRUNED, False)
        now = score(bench, 0.0, 0)
        best[3], target, joined, count = now + 5 * LEAST_GAIN, -1, length[left] + length[right], 0
        # A node that waits is the end by which the walk enters it, and its depth. The partial of
        # all that lies behind has the same place among the slots of the path.
        for side in range(2):
            if back[turn(right if side else left)] >= 0:
                carry(bench, slot_of(left if side else right), joined, PATH + count)
                waiting[2 * count], waiting[2 * count + 1] = right if side else left, 1
                count += 1
        while count:
            count -= 1
            entry, depth = waiting[2 * count], waiting[2 * count + 1]
            for side in range(2):
                beside = back[turn(entry) if side else turn(turn(entry))]
                carry(bench, slot_of(beside), length[beside], U)
                multiply(bench, PATH + count, U, _BEHIND + side)
            for side in range(2):
                branch = turn(turn(entry)) if side else turn(entry)
                ahead, half = back[branch], length[branch] / 2
                carry(bench, _BEHIND + side, half, X)
                carry(bench, slot_of(ahead), half, Y)
                multiply(bench, X, Y, Z)
                tabulate(bench, Z, _PRUNED, False)
                value = score(bench, 0.0, 0)
                # Among branches of no length every place is the same one.
                is_same = half < 100 * bench.shortest and abs(value - now) < LEAST_GAIN
                if value > best[3] - near and not is_same:
                    own = fit_length(bench, Z, slot_of(subtree), length[subtree])
                    carry(bench, slot_of(subtree), own, _REFITTED)
                    multiply(bench, _REFITTED, Y, Z)
                    before = fit_length(bench, Z, _BEHIND + side, half)
                    carry(bench, _BEHIND + side, before, X)
                    multiply(bench, _REFITTED, X, Z)
                    rest = 2 * half - before if before < 1.75 * half else half / 4
                    rest = fit_length(bench, Z, slot_of(ahead), rest)
                    value = score(bench, rest, 0)
                    if value > best[3]:
                        best[0], best[1], best[2], best[3] = own, before, rest, value
                        target = branch
                if value > now - patience and depth < radius and back[turn(ahead)] >= 0:
                    carry(bench, _BEHIND + side, length[branch], PATH + count)
                    waiting[2 * count], waiting[2 * count + 1] = ahead, depth + 1
                    count += 1
        walk.facing[end // 3] = -1
        if target >= 0:
            # The partials on the way face the old place, and now lack the subtree or hold it twice.
            node = target // 3
            while node != end // 3:
                nearer = back[walk.facing[node]] // 3
                walk.facing[node], node = -1, nearer
            ahead = back[target]
            link(walk, left, right, joined)
            link(walk, end, subtree, best[0])
            link(walk, turn(end), target, best[1])
            link(walk, turn(turn(end)), ahead, best[2])
            walk.changed[end // 3] = walk.changed[left // 3] = walk.changed[right // 3] = 1
            gain += best[3] - now
    return gain
