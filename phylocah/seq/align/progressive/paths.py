"""Align two profiles by Gotoh's algorithm, in a band around the k-mers that they share.

Cell (i, j) of their table is after i columns of the one and j columns of the other.
"""

import numpy as np

from phylocah.runtime.arrays import Bytes, Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.seq.align.progressive.profiles import Side

# The band reaches so many anchors back and ahead. It is thus narrow between close profiles and the
# whole table between distant ones, and a few false anchors do not mislead it.
_SLACK = 20
# A gap costs this to open and again to close, and a step for each letter, all in log odds.
_HALF_GAP, _STEP = 1.75, 0.15
# Each pair of letters gains this, even if one is unknown. Overhanging ends cost nothing, so without
# it distant relatives would rather pass each other by than be aligned.
_BONUS = 0.65
_NEVER = -1e30

# A cell's byte of the trace: the best way into it, and whether each kind of gap was open already.
_DOWN, _RIGHT, _DOWN_GOES_ON, _RIGHT_GOES_ON = 1, 2, 4, 8


@Kernel
def find_band(one: Side, other: Side) -> tuple[Ints, Ints]:
    """Return the first cell of each row of the band, and the last."""
    rows, columns, states = len(one.filled), len(other.filled), len(one.letters)
    kinds = states  # of k-mers: so many that a chain of chance matches is shorter than the slack
    while kinds * _SLACK**2 < 4 * rows * columns:
        kinds *= states
    place_of = np.zeros(kinds + 1, np.int32)  # 0 for a k-mer that the other lacks, -1 for a repeat
    theirs, ours = _number_kmers(other, kinds), _number_kmers(one, kinds)
    for j in range(columns):
        place_of[theirs[j]] = -1 if place_of[theirs[j]] else j + 1
    place_of[kinds] = 0

    # The longest chain of matches that goes forward in both, by patience sorting.
    anchors, facing = np.zeros(rows + 1, np.int64), np.zeros(rows + 1, np.int64)
    before, length = np.zeros(rows, np.int64), 0
    for i in range(rows):
        if place_of[ours[i]] > 0:
            rank = length + 1
            while facing[rank - 1] >= place_of[ours[i]]:
                rank -= 1
            before[i], anchors[rank], facing[rank] = anchors[rank - 1], i, place_of[ours[i]]
            length = max(length, rank)
    for rank in range(length - 1, 0, -1):
        anchors[rank] = before[anchors[rank + 1]]
        facing[rank] = place_of[ours[anchors[rank]]]

    lows, highs, passed = np.zeros(rows + 1, np.int64), np.zeros(rows + 1, np.int64), 0
    for i in range(rows + 1):
        if passed < length and anchors[passed + 1] < i:
            passed += 1
        lows[i] = facing[max(0, passed - _SLACK)]
        highs[i] = facing[passed + _SLACK] if passed + _SLACK <= length else columns
    return lows, highs


@helper
def _number_kmers(side: Side, kinds: int) -> Ints:
    """Number the k-mer of usual letters that ends at each column; `kinds` stands for none."""
    states, numbers = len(side.letters), np.zeros(len(side.filled), np.int64)
    number, reach = 0, 1
    for column in range(len(numbers)):
        numbers[column] = kinds
        if side.filled[column] >= 0.5:
            usual = 0
            for state in range(states):
                if side.letters[state, column] > side.letters[usual, column]:
                    usual = state
            number = (number * states + usual) % kinds
            reach = min(kinds, reach * states) if side.letters[usual, column] else 1
            if reach == kinds:
                numbers[column] = number
    return numbers


@Kernel
def find_path(one: Side, other: Side, gains: Floats, lows: Ints, highs: Ints) -> tuple[Ints, Ints]:
    """Return the new place of each column of the two.

    `gains` has the score of each letter against each column of the other.
    """
    rows, columns = len(one.filled), len(other.filled)
    starts = np.zeros(rows + 2, np.int64)
    for i in range(rows + 1):
        starts[i + 1] = starts[i] + highs[i] - lows[i] + 1
    trace = np.zeros(starts[-1], np.uint8)
    best, down, paired = np.zeros(columns + 1), np.zeros(columns + 1), np.zeros(columns + 1)
    for cut in range(columns + 1):
        best[cut], down[cut] = 0 if cut <= highs[0] else _NEVER, _NEVER
    for i in range(1, rows + 1):
        # Unsigned indices spare Numba a test for negative ones at each step.
        low, high, unit = np.uint64(max(1, lows[i])), np.uint64(highs[i] + 1), np.uint64(1)
        bonus = _BONUS * one.filled[i - 1]
        for j in range(low, high):
            paired[j] = best[j - unit] + bonus * other.filled[j - unit]
        if lows[i] == lows[i - 1] > 0:
            paired[low] = _NEVER
        for state in range(len(gains)):
            share = one.letters[state, i - 1]
            if share:
                for j in range(low, high):
                    paired[j] += share * gains[state, j - unit]
        opening, closing = _HALF_GAP * one.opening[i - 1], _HALF_GAP * one.closing[i - 1]
        going_on, cell = _STEP * one.filled[i - 1], np.uint64(starts[i] + max(1, lows[i]) - lows[i])
        half_across, step_across = _HALF_GAP * one.firmness[i], _STEP * one.firmness[i]
        left, right = _NEVER if lows[i] else 0.0, _NEVER
        for j in range(low, high):
            firmness = other.firmness[j]
            opened = best[j] - opening * firmness
            way = _DOWN_GOES_ON * (down[j] >= opened)
            down[j] = max(down[j], opened) - going_on * firmness
            from_above = down[j] - closing * firmness
            opened = left - half_across * other.opening[j - unit]
            way |= _RIGHT_GOES_ON * (right >= opened)
            right = max(right, opened) - step_across * other.filled[j - unit]
            from_left = right - half_across * other.closing[j - unit]
            left = max(paired[j], from_above)
            trace[cell] = way | _DOWN * (from_above > paired[j]) | _RIGHT * (from_left > left)
            best[j] = max(left, from_left)
            cell += unit
    return _trace_back(trace, starts, lows, rows, columns)


@helper
def _trace_back(trace: Bytes, starts: Ints, lows: Ints, i: int, j: int) -> tuple[Ints, Ints]:
    """Number the columns back from 0, since how many there are is known only at the end."""
    ours, theirs = np.zeros(i, np.int64), np.zeros(j, np.int64)
    place, gap, allowed = 0, 0, _DOWN | _RIGHT
    while i or j:
        place -= 1
        cell, move = 0, _DOWN if i else _RIGHT
        if i and j:
            cell = trace[starts[i] + j - lows[i]]
            move = gap or cell & allowed
        gap, allowed = 0, _DOWN | _RIGHT
        if move & _RIGHT:
            j -= 1
            theirs[j] = place
            gap, allowed = _RIGHT * bool(cell & _RIGHT_GOES_ON), _DOWN  # none follows its like
        elif move:
            i -= 1
            ours[i] = place
            gap = _DOWN * bool(cell & _DOWN_GOES_ON)
        else:
            i, j = i - 1, j - 1
            ours[i] = theirs[j] = place
    return ours, theirs
