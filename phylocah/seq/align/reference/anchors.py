"""Find where a genome matches the reference exactly, and keep the best matches that are in order.

A match is a row of three numbers: its start in the genome, its start in the reference, its length.
One k-mer is looked up for each match, not for each letter, so the cost follows the differences.
"""

import numpy as np
from numpy.typing import NDArray

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.seq.align.reference.scores import STRICT, price_gap
from phylocah.seq.alphabets import MISSING
from phylocah.seq.kmers import kmers, roll

_SLOTS_A_LETTER = 4
_BLOCK = 64  # letters compared at once
_MATCHES_TO_LOOK_BACK = 32


def build_index(reference: Bytes) -> tuple[NDArray[np.int32], int]:
    """Return a hash table of the places of the reference's k-mers, -1 where empty, and k.

    K-mers that share a slot are left out. That drops every repeat, which anchors nothing.
    """
    k = len(reference).bit_length() // 2 + 5  # about one k-mer in 1,000 is found by chance
    numbers = kmers(reference, 4, k)
    places = np.flatnonzero(numbers < 4**k)
    table = np.full(_SLOTS_A_LETTER * len(reference) + 3, -1, dtype=np.int32)
    slots = numbers[places] % len(table)
    alone = np.bincount(slots)[slots] == 1
    table[slots[alone]] = places[alone]
    return table, k


@Kernel
def find_chain(
    genome: Bytes, reference: Bytes, table: NDArray[np.int32], k: int
) -> tuple[Ints, int]:
    """Return the best series of exact matches that goes forward in both, and its score."""
    matches = _matches(genome, reference, table, k)
    scores = np.zeros(len(matches), dtype=np.int64)
    before = np.full(len(matches), -1, dtype=np.int64)
    best = 0
    for this in range(len(matches)):
        scores[this] = STRICT.match * matches[this, 2]
        nearest = max(0, this - _MATCHES_TO_LOOK_BACK)
        for tried in range(nearest - 1, this):
            # The best so far is tried too, however many misplaced matches came after it.
            other = tried if tried >= nearest else best
            new = matches[this, 2] - _overlap(matches, other, this)
            gap = abs(matches[this, 0] - matches[this, 1] - matches[other, 0] + matches[other, 1])
            score = scores[other] + STRICT.match * new - price_gap(gap, 0, STRICT)
            if new > 0 and score >= scores[this]:
                scores[this], before[this] = score, other
        if scores[this] > scores[best]:
            best = this
    if len(matches) == 0:
        return matches, 0

    chain = np.empty((len(matches), 3), dtype=np.int64)
    first, this = len(matches), best
    while this >= 0:
        first -= 1
        overlap = _overlap(matches, before[this], this) if before[this] >= 0 else 0
        chain[first, 0], chain[first, 1] = matches[this, 0] + overlap, matches[this, 1] + overlap
        chain[first, 2] = matches[this, 2] - overlap
        this = before[this]
    return chain[first:], scores[best]


@helper
def _overlap(matches: Ints, first: int, second: int) -> int:
    """Return how many letters the second match must give up to start after the first."""
    apart = min(matches[second, 0] - matches[first, 0], matches[second, 1] - matches[first, 1])
    return max(0, matches[first, 2] - apart)


@helper
def _matches(genome: Bytes, reference: Bytes, table: NDArray[np.int32], k: int) -> Ints:
    matches = np.empty((len(genome) // k + 1, 3), dtype=np.int64)
    count = site = number = reverse = run = 0
    while site < len(genome):
        number, reverse, run = roll(number, reverse, run, genome[site], k)
        site += 1
        if run < k:
            continue
        here, there = site - k, int(table[number % len(table)])
        if there < 0:
            continue
        length = _common_start(genome[here:], reference[there:])
        if length < k:  # another k-mer has the slot
            continue
        site, run = here + length, 0
        while here and there and genome[here - 1] == reference[there - 1] != MISSING:
            here, there = here - 1, there - 1
        matches[count, 0], matches[count, 1], matches[count, 2] = here, there, site - here
        count += 1
    return matches[:count]


@helper
def _common_start(one: Bytes, other: Bytes) -> int:
    """Return how many plain letters the two begin with in common."""
    most, length = min(len(one), len(other)), 0
    while length + _BLOCK <= most and one[length] == other[length]:
        ours, theirs = one[length : length + _BLOCK], other[length : length + _BLOCK]
        ends = False
        for site in range(_BLOCK):  # with no way out, this loop becomes a few vector instructions
            ends |= (ours[site] != theirs[site]) | (ours[site] == MISSING)
        if ends:
            break
        length += _BLOCK
    while length < most and one[length] == other[length] != MISSING:
        length += 1
    return length
