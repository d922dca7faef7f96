"""Align one stretch of a genome with one of the reference, in a band, with affine gaps."""

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.jit.kernels import helper
from phylocah.seq.align.reference.scores import (
    BEYOND_CHANCE,
    LENIENT,
    OPENING_BESIDE_MISSING,
    STRICT,
    Scores,
    price_gap,
    score_pair,
)
from phylocah.seq.alphabets import MISSING

_FEW_FLAWS = 4
_NEVER = -(1 << 40)

# A cell's byte of the trace: the state that is best there, and how each state was reached.
_PAIRED, _DELETING, _INSERTING, _JUMPING = 0, 1, 2, 3
_STATE = 3
_DELETION_GOES_ON, _INSERTION_GOES_ON, _JUMP_FROM_ABOVE, _JUMP_FROM_LEFT = 4, 8, 16, 32


@helper
def align_stretch(letters: Bytes, sites: Bytes, to_both_ends: bool, margin: int) -> Ints:
    """Return the place of each letter among `sites`, or -1.

    Strict scores find the very edge of what is foreign, but they take a divergent stretch for
    foreign too. Lenient ones are believed where they gain more than chance could.
    """
    places = align_in_band(letters, sites, to_both_ends, margin, STRICT)
    score, flaws = _judge(letters, sites, places, to_both_ends)
    if flaws <= _FEW_FLAWS:
        return places
    if to_both_ends and len(letters) == len(sites):
        # Flanks in step show where each letter belongs, however unlike the reference it is.
        places, score = np.arange(len(letters)), _score_in_step(letters, sites)
    lenient = align_in_band(letters, sites, to_both_ends, margin, LENIENT)
    gain = _judge(letters, sites, lenient, to_both_ends)[0] - score
    return lenient if gain >= BEYOND_CHANCE else places


@helper
def _judge(letters: Bytes, sites: Bytes, places: Ints, to_both_ends: bool) -> tuple[int, int]:
    """Return the lenient score, and how many differences, gaps and letters passed over it has."""
    score = flaws = i = j = 0
    for here in range(len(letters) + 1):
        is_end = here == len(letters)
        there = len(sites) if is_end else places[here]
        if there < 0:
            continue
        flaws += min(here - i, there - j) + (here - i != there - j)
        if to_both_ends or not is_end:
            score -= price_gap(here - i, there - j, LENIENT)
        if not is_end:
            gain = score_pair(letters[here], sites[there], LENIENT)
            score, flaws = score + gain, flaws + (gain < 0)
        i, j = here + 1, there + 1
    return score, flaws


@helper
def _score_in_step(letters: Bytes, sites: Bytes) -> int:
    """Return the best lenient score without gaps. It may jump, as its rival may."""
    score, jumping = 0, -LENIENT.jump
    for site in range(len(letters)):
        score = max(jumping, score + score_pair(letters[site], sites[site], LENIENT))
        jumping = max(jumping, score - LENIENT.jump)
    return score


@helper
def align_in_band(
    letters: Bytes, sites: Bytes, to_both_ends: bool, margin: int, scores: Scores
) -> Ints:
    """Return the place of each letter among `sites`, or -1: Gotoh's algorithm, with jumps.

    Cell (i, j) is after i letters and j sites. One row of scores is kept for each state.
    """
    rows, columns = len(letters), len(sites)
    lowest = min(0, columns - rows) - margin  # the band is lowest <= j - i <= highest
    highest = max(0, columns - rows) + margin
    trace = np.empty((rows + 1, min(columns, highest - lowest) + 1), dtype=np.uint8)
    best = np.full(columns + 1, _NEVER, dtype=np.int64)
    inserting = np.full(columns + 1, _NEVER, dtype=np.int64)
    jumping = np.full(columns + 1, _NEVER, dtype=np.int64)
    top, last_row, last_column = _NEVER, rows, columns
    for i in range(rows + 1):
        first = max(0, i + lowest)
        letter = letters[i - 1] if i else letters[0]
        beside_missing = letter == MISSING or (i < rows and letters[i] == MISSING)
        opening = OPENING_BESIDE_MISSING if beside_missing else scores.opening
        diagonal = best[first - 1] if first else _NEVER
        left = deleting = left_jump = _NEVER
        for j in range(first, min(columns, i + highest) + 1):
            above, state, way = best[j], _PAIRED, 0
            if i and j:
                score = diagonal + score_pair(letter, sites[j - 1], scores)
            else:
                score = _NEVER if i or j else 0
            if deleting > left - opening:
                way |= _DELETION_GOES_ON
            deleting = max(deleting, left - opening) - scores.extending
            if inserting[j] > above - opening:
                way |= _INSERTION_GOES_ON
            inserting[j] = max(inserting[j], above - opening) - scores.extending
            if deleting > score:
                score, state = deleting, _DELETING
            if inserting[j] > score:
                score, state = inserting[j], _INSERTING
            jump = max(jumping[j], left_jump)
            if jump > score - scores.jump:
                way |= _JUMP_FROM_ABOVE if jumping[j] == jump else _JUMP_FROM_LEFT
            left_jump = jumping[j] = max(jump, score - scores.jump)
            if jump > score:
                score, state = jump, _JUMPING
            trace[i, j - first] = state | way
            diagonal, left, best[j] = above, score, score
            if not to_both_ends:
                score += scores.end_bonus if i == rows or j == columns else 0
                if score > top:
                    top, last_row, last_column = score, i, j
    return _trace_back(trace, lowest, rows, last_row, last_column)


@helper
def _trace_back(trace: Bytes, lowest: int, rows: int, i: int, j: int) -> Ints:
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
