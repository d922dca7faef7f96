"""Align what lies between a genome's anchors and beyond them, in a band, with affine gaps.

The result is segments: rows like those of matches, but whose letters may differ.
"""

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.seq.align.reference.scores import (
    END_BONUS,
    JUMP,
    OPEN,
    OPEN_BESIDE_MISSING,
    pair_score,
)
from phylocah.seq.alphabets import MISSING

# An exact match may run a few letters past an indel by chance, so its ends are aligned again.
_LETTERS_TAKEN_BACK = 16
# So few differences between anchors in step cost less than the two gaps that could hide them.
_DIFFERENCES_IN_STEP = 3
_SURE_ANCHOR = 64
_MARGIN = 48  # diagonals of the band, on each side of those that it must hold
_MOST_CELLS = 20_000_000
_LONGEST_EXTENSION = _MOST_CELLS // (2 * _MARGIN + 1)
_NEVER = -(1 << 40)

# A cell's byte of the trace: the state that is best there, and how each state was reached.
_PAIRED, _DELETING, _INSERTING, _JUMPING = 0, 1, 2, 3
_STATE = 3
_DELETION_GOES_ON, _INSERTION_GOES_ON, _JUMP_FROM_ABOVE, _JUMP_FROM_LEFT = 4, 8, 16, 32
# A stretch is in step as it stands, or aligned from one anchor to the next, or outwards from one
# for as long as that pays.
_IN_STEP, _BRIDGE, _FORWARDS, _BACKWARDS = 0, 1, 2, 3


@Kernel
def filled(genome: Bytes, reference: Bytes, chain: Ints) -> tuple[Ints, int, int]:
    """Return the segments around a chain of anchors, the letters compared and those that differ."""
    stretches = _stretches(genome, reference, _trusted(chain))
    segments = np.empty((len(genome), 3), dtype=np.int64)
    count = 0
    for row in range(len(stretches)):
        start, stop = stretches[row, 0], stretches[row, 1]
        low, high, kind = stretches[row, 2], stretches[row, 3], stretches[row, 4]
        if kind == _IN_STEP:
            count = _extended(segments, count, start, low, stop - start)
            continue
        step = -1 if kind == _BACKWARDS else 1
        places = _banded(genome[start:stop][::step], reference[low:high][::step], kind == _BRIDGE)
        origin = high - 1 if kind == _BACKWARDS else low
        for site, place in enumerate(places[::step]):
            if place >= 0:
                count = _extended(segments, count, start + site, origin + step * place, 1)

    segments = segments[:count].copy()
    _move_gaps_left(genome, reference, segments)
    compared = differences = 0
    for row in range(len(segments)):
        here, there, length = segments[row, 0], segments[row, 1], segments[row, 2]
        both, differ = _tally(genome[here : here + length], reference[there : there + length])
        compared, differences = compared + both, differences + differ
    return segments, compared, differences


@helper
def _trusted(chain: Ints) -> Ints:
    """Drop the short anchors that are a little out of step with both their neighbours.

    In a repeat, one substitution can make such a match. If it is a true one, the band finds it.
    """
    kept = np.empty((len(chain), 3), dtype=np.int64)
    count = 0
    for row in range(len(chain)):
        diagonal, apart = chain[row, 1] - chain[row, 0], _MARGIN
        if count:
            apart = abs(diagonal - kept[count - 1, 1] + kept[count - 1, 0])
        if row + 1 < len(chain):
            apart = min(apart, abs(diagonal - chain[row + 1, 1] + chain[row + 1, 0]))
        if chain[row, 2] >= _SURE_ANCHOR or not 0 < apart < _MARGIN // 2:
            for column in range(3):
                kept[count, column] = chain[row, column]
            count += 1
    return kept[:count]


@helper
def _stretches(genome: Bytes, reference: Bytes, chain: Ints) -> Ints:
    """Cut the two at the anchors, into rows: start and stop in each, and a kind of stretch."""
    rows = np.empty((3 * len(chain) + 2, 5), dtype=np.int64)
    count = start = low = 0
    for anchor in range(len(chain) + 1):
        is_first, is_last = anchor == 0, anchor == len(chain)
        stop, high, middle = len(genome), len(reference), 0
        if not is_last:
            back = min(_LETTERS_TAKEN_BACK, chain[anchor, 2] // 2)
            stop, high = chain[anchor, 0] + back, chain[anchor, 1] + back
            middle = chain[anchor, 2] - 2 * back
        is_end = is_first or is_last
        shorter, longer = min(stop - start, high - low), max(stop - start, high - low)
        here, there = (stop - shorter, high - shorter) if is_first else (start, low)
        _, differ = _tally(genome[here : here + shorter], reference[there : there + shorter])
        cells = (stop - start) * min(high - low, longer - shorter + 2 * _MARGIN)
        if (is_end or shorter == longer) and differ <= (1 if is_end else _DIFFERENCES_IN_STEP):
            count = _added(rows, count, here, there, shorter, shorter, _IN_STEP)
        elif not is_end and cells <= _MOST_CELLS:
            count = _added(rows, count, start, low, stop - start, high - low, _BRIDGE)
        else:  # too wide a stretch is aligned from each side as far as its middle, like an end
            reach = min(_LONGEST_EXTENSION, shorter + _MARGIN if is_end else shorter // 2)
            letters, sites = min(reach, stop - start), min(reach, high - low)
            if not is_first:
                count = _added(rows, count, start, low, letters, sites, _FORWARDS)
            if not is_last:
                count = _added(
                    rows, count, stop - letters, high - sites, letters, sites, _BACKWARDS
                )
        count = _added(rows, count, stop, high, middle, middle, _IN_STEP)
        start, low = stop + middle, high + middle
    return rows[:count]


@helper
def _added(
    rows: Ints, count: int, start: int, low: int, letters: int, sites: int, kind: int
) -> int:
    rows[count, 0], rows[count, 1] = start, start + letters
    rows[count, 2], rows[count, 3], rows[count, 4] = low, low + sites, kind
    return count + 1 if letters and sites else count


@helper
def _extended(segments: Ints, count: int, here: int, there: int, length: int) -> int:
    """Add letters to the last segment if they follow it in both, or else as a new one."""
    last = count - 1
    if count and here - segments[last, 0] == there - segments[last, 1] == segments[last, 2]:
        segments[last, 2] += length
        return count
    segments[count, 0], segments[count, 1], segments[count, 2] = here, there, length
    return count + 1


@helper
def _tally(one: Bytes, other: Bytes) -> tuple[int, int]:
    compared = differences = 0
    for site in range(len(one)):
        both = (one[site] != MISSING) & (other[site] != MISSING)
        compared += both
        differences += both & (one[site] != other[site])
    return compared, differences


@helper
def _banded(letters: Bytes, sites: Bytes, to_both_ends: bool) -> Ints:
    """Return the place of each letter among `sites`, or -1: Gotoh's algorithm, with jumps.

    Cell (i, j) is after i letters and j sites. One row of scores is kept for each state.
    """
    rows, columns = len(letters), len(sites)
    lowest = min(0, columns - rows) - _MARGIN  # the band is lowest <= j - i <= highest
    highest = max(0, columns - rows) + _MARGIN
    trace = np.empty((rows + 1, min(columns, highest - lowest) + 1), dtype=np.uint8)
    best = np.full(columns + 1, _NEVER, dtype=np.int64)
    inserting = np.full(columns + 1, _NEVER, dtype=np.int64)
    jumping = np.full(columns + 1, _NEVER, dtype=np.int64)
    top, last_row, last_column = _NEVER, rows, columns
    for i in range(rows + 1):
        first = max(0, i + lowest)
        letter = letters[i - 1] if i else letters[0]
        beside_missing = letter == MISSING or (i < rows and letters[i] == MISSING)
        opening = OPEN_BESIDE_MISSING if beside_missing else OPEN
        diagonal = best[first - 1] if first else _NEVER
        left = deleting = left_jump = _NEVER
        for j in range(first, min(columns, i + highest) + 1):
            above, state, way = best[j], _PAIRED, 0
            if i and j:
                score = diagonal + pair_score(letter, sites[j - 1])
            else:
                score = _NEVER if i or j else 0
            if deleting > left - opening:
                way |= _DELETION_GOES_ON
            deleting = max(deleting, left - opening) - 1
            if inserting[j] > above - opening:
                way |= _INSERTION_GOES_ON
            inserting[j] = max(inserting[j], above - opening) - 1
            if deleting > score:
                score, state = deleting, _DELETING
            if inserting[j] > score:
                score, state = inserting[j], _INSERTING
            jump = max(jumping[j], left_jump)
            if jump > score - JUMP:
                way |= _JUMP_FROM_ABOVE if jumping[j] == jump else _JUMP_FROM_LEFT
            left_jump = jumping[j] = max(jump, score - JUMP)
            if jump > score:
                score, state = jump, _JUMPING
            trace[i, j - first] = state | way
            diagonal, left, best[j] = above, score, score
            if not to_both_ends:
                score += END_BONUS if i == rows or j == columns else 0
                if score > top:
                    top, last_row, last_column = score, i, j
    return _traced(trace, lowest, rows, last_row, last_column)


@helper
def _traced(trace: Bytes, lowest: int, rows: int, i: int, j: int) -> Ints:
    places = np.full(rows, -1, dtype=np.int64)
    state = _PAIRED  # which, from here on, means that no gap is open
    while i and j:
        cell = int(trace[i, j - max(0, i + lowest)])
        state = state or cell & _STATE
        if state == _PAIRED:
            i, j = i - 1, j - 1
            places[i] = j
        elif state == _DELETING:
            j, state = j - 1, state if cell & _DELETION_GOES_ON else _PAIRED
        elif state == _INSERTING:
            i, state = i - 1, state if cell & _INSERTION_GOES_ON else _PAIRED
        elif cell & _JUMP_FROM_ABOVE:
            i -= 1
        elif cell & _JUMP_FROM_LEFT:
            j -= 1
        else:
            state = _PAIRED
    return places


@helper
def _move_gaps_left(genome: Bytes, reference: Bytes, segments: Ints) -> None:
    """Put each indel at the first of its equally good places, so all genomes have it at one."""
    for row in range(1, len(segments)):
        one, other = segments[row - 1], segments[row]
        if one[0] + one[2] < other[0] and one[1] + one[2] < other[1]:
            continue  # a jump over letters of both
        while one[2] > 1:
            now = pair_score(genome[one[0] + one[2] - 1], reference[one[1] + one[2] - 1])
            if now == 0 or now != pair_score(genome[other[0] - 1], reference[other[1] - 1]):
                break
            one[2] -= 1
            other[0], other[1], other[2] = other[0] - 1, other[1] - 1, other[2] + 1
