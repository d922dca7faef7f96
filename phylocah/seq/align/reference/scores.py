"""What an alignment of two genomes gains and pays."""

from typing import NamedTuple

from phylocah.runtime.jit.kernels import helper
from phylocah.seq.alphabets import MISSING


class Scores(NamedTuple):
    match: int
    mismatch: int
    opening: int  # a gap of n letters costs opening + n * extending
    extending: int
    # For passing over any number of letters of both genomes: a long gap, or stretches that are
    # unrelated, whose letters must not be compared.
    jump: int
    end_bonus: int  # for reaching the end of either genome


# Two short gaps cost more than three substitutions, so a few of those side by side stay what they
# are. One in the last letters counts; several are more often a primer, and are left unplaced.
STRICT = Scores(2, -4, 9, 1, 44, 5)
# A stretch gains from 40% of equal letters on. Unrelated ones have about 25%.
LENIENT = Scores(3, -2, 14, 2, 60, 15)
# Chance gains so many lenient points at about one place in 3,000.
BEYOND_CHANCE = 30
# A run of N is often of the wrong length, so a gap that is needed near one belongs there.
OPENING_BESIDE_MISSING = 3


@helper
def score_pair(one: int, other: int, scores: Scores) -> int:
    if one == MISSING or other == MISSING:
        return 0
    return scores.match if one == other else scores.mismatch


@helper
def price_gap(letters: int, sites: int, scores: Scores) -> int:
    """Return the cost of passing over letters of the genome and sites of the reference."""
    gaps = (letters > 0) + (sites > 0)
    return min(scores.jump, gaps * scores.opening + (letters + sites) * scores.extending)
