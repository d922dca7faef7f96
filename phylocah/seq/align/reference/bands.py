"""Align what lies between a genome's anchors and beyond them.

The result is segments: rows like those of matches, but whose letters may differ.
"""

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.seq.align.reference.gotoh import align_stretch
from phylocah.seq.align.reference.scores import LENIENT, STRICT, price_gap, score_pair
from phylocah.seq.alphabets import MISSING

# An exact match may run a few letters past an indel by chance, so its ends are aligned again.
_LETTERS_TAKEN_BACK = 16
# So few differences between anchors in step cost less than the two gaps that could hide them.
_DIFFERENCES_IN_STEP = 3
_SURE_ANCHOR = 64
MARGIN = 48  # diagonals of the band, on each side of those that it must hold
MOST_CELLS = 20_000_000
_LONGEST_EXTENSION = 200_000

# A stretch is in step as it stands, or aligned from one anchor to the next, or outwards from one
# for as long as that pays.
_IN_STEP, _BRIDGE, _FORWARDS, _BACKWARDS = 0, 1, 2, 3


@Kernel
def fill_chain(
    genome: Bytes, reference: Bytes, chain: Ints, margin: int
) -> tuple[Ints, int, int, int]:
    """Return the segments around a chain of anchors, or of the whole if there is none.

    With them come the letters compared, those that differ, and the best part's lenient score.
    """
    stretches = _cut(genome, reference, _drop_doubtful(chain), margin)
    segments = np.empty((len(genome), 3), dtype=np.int64)
    count = 0
    for row in range(len(stretches)):
        start, stop = stretches[row, 0], stretches[row, 1]
        low, high, kind = stretches[row, 2], stretches[row, 3], stretches[row, 4]
        if kind == _IN_STEP:
            count = _extend(segments, count, start, low, stop - start)
            continue
        step = -1 if kind == _BACKWARDS else 1
        letters, sites = genome[start:stop][::step], reference[low:high][::step]
        places = align_stretch(letters, sites, kind == _BRIDGE, margin)
        origin = high - 1 if kind == _BACKWARDS else low
        for site, place in enumerate(places[::step]):
            if place >= 0:
                count = _extend(segments, count, start + site, origin + step * place, 1)

    segments = segments[:count].copy()
    _move_gaps_left(genome, reference, segments)
    compared = differences = score = best = start = low = 0
    for row in range(len(segments)):
        here, there, length = segments[row, 0], segments[row, 1], segments[row, 2]
        both, differ = _tally(genome[here : here + length], reference[there : there + length])
        compared, differences = compared + both, differences + differ
        score = max(0, score - price_gap(here - start, there - low, LENIENT))
        score += LENIENT.match * (both - differ) + LENIENT.mismatch * differ
        best, start, low = max(best, score), here + length, there + length
    return segments, compared, differences, best


@helper
def _drop_doubtful(chain: Ints) -> Ints:
    """Drop the short anchors that are a little out of step with both their neighbours.

    In a repeat, one substitution can make such a match. If it is a true one, the band finds it.
    """
    kept = np.empty((len(chain), 3), dtype=np.int64)
    count = 0
    for row in range(len(chain)):
        diagonal, apart = chain[row, 1] - chain[row, 0], MARGIN
        if count:
            apart = abs(diagonal - kept[count - 1, 1] + kept[count - 1, 0])
        if row + 1 < len(chain):
            apart = min(apart, abs(diagonal - chain[row + 1, 1] + chain[row + 1, 0]))
        if chain[row, 2] >= _SURE_ANCHOR or not 0 < apart < MARGIN // 2:
            for column in range(3):
                kept[count, column] = chain[row, column]
            count += 1
    return kept[:count]


@helper
def _cut(genome: Bytes, reference: Bytes, chain: Ints, margin: int) -> Ints:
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
        cells = (stop - start) * min(high - low, longer - shorter + 2 * margin)
        if (is_end or shorter == longer) and differ <= (1 if is_end else _DIFFERENCES_IN_STEP):
            count = _add_row(rows, count, here, there, shorter, shorter, _IN_STEP)
        elif is_first == is_last and cells <= MOST_CELLS:
            count = _add_row(rows, count, start, low, stop - start, high - low, _BRIDGE)
        else:  # too wide a stretch is aligned from each side as far as its middle, like an end
            reach = min(_LONGEST_EXTENSION, shorter + margin if is_end else shorter // 2)
            letters, sites = min(reach, stop - start), min(reach, high - low)
            if not is_first:
                count = _add_row(rows, count, start, low, letters, sites, _FORWARDS)
            if not is_last:
                count = _add_row(
                    rows, count, stop - letters, high - sites, letters, sites, _BACKWARDS
                )
        count = _add_row(rows, count, stop, high, middle, middle, _IN_STEP)
        start, low = stop + middle, high + middle
    return rows[:count]


@helper
def _add_row(
    rows: Ints, count: int, start: int, low: int, letters: int, sites: int, kind: int
) -> int:
    rows[count, 0], rows[count, 1] = start, start + letters
    rows[count, 2], rows[count, 3], rows[count, 4] = low, low + sites, kind
    return count + 1 if letters and sites else count


@helper
def _extend(segments: Ints, count: int, here: int, there: int, length: int) -> int:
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
def _move_gaps_left(genome: Bytes, reference: Bytes, segments: Ints) -> None:
    """Put each indel at the first of its equally good places, so all genomes have it at one."""
    for row in range(1, len(segments)):
        one, other = segments[row - 1], segments[row]
        if one[0] + one[2] < other[0] and one[1] + one[2] < other[1]:
            continue  # a jump over letters of both
        while one[2] > 1:
            now = score_pair(genome[one[0] + one[2] - 1], reference[one[1] + one[2] - 1], STRICT)
            if now == 0 or now != score_pair(genome[other[0] - 1], reference[other[1] - 1], STRICT):
                break
            one[2] -= 1
            other[0], other[1], other[2] = other[0] - 1, other[1] - 1, other[2] + 1
