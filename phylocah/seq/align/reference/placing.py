"""Place one genome on a reference, whatever its strand and wherever its circle was opened."""

from typing import NamedTuple

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.seq.align.reference.anchors import chained, index_of
from phylocah.seq.align.reference.bands import filled
from phylocah.seq.align.reference.scores import MATCH
from phylocah.seq.kmers import other_strand

# A genome is too far from the reference past either of these.
MOST_DIFFERENT = 0.1  # of the letters compared
LEAST_PLACED = 0.75  # of its plain letters, or of the reference's if those are fewer

_LETTERS_TO_ROTATE = 12  # fewer could match at the other end by chance
_SHORTEST_MOVED = 100
_LEAST_ANCHORED = 0.2  # even at the greatest difference, half of the letters are in exact matches
_STEPS_A_LETTER = 3
_STEPS_A_ROW = 300  # of a band
_ROWS_AN_INDEL = 32
_FEW_LETTERS = 8


class Placement(NamedTuple):
    turned: bool  # to the other strand,
    opened_at: int  # and then rotated to start at this letter
    segments: Ints  # (start in the genome as it then stands, start in the reference, length)
    is_close: bool

    @property
    def span(self) -> range:
        """The reference's sites from the first that it has to the last."""
        if not self.is_close or len(self.segments) == 0:
            return range(0)
        return range(self.segments[0, 1], self.segments[-1, 1:].sum())

    def oriented(self, codes: Bytes) -> Bytes:
        return rotated(other_strand(codes) if self.turned else codes, self.opened_at)


class Reference:
    """The codes of a DNA sequence, indexed for a job of so many `letters`."""

    def __init__(self, codes: Bytes, letters: int) -> None:
        self.codes = codes.copy()
        self._plain = int(np.count_nonzero(codes))
        self._index = index_of(codes)
        self._letters = letters

    def place(self, genome: Bytes) -> Placement:
        plain = int(np.count_nonzero(genome))
        if plain == 0:  # a failed sample is missing everywhere, and so differs from nothing
            length = min(len(genome), len(self.codes))
            return Placement(False, 0, np.array([[0, 0, length]]), True)
        chain, score = self._chain(genome)
        turned = False
        if 2 * score < MATCH * plain:
            reverse = other_strand(genome)
            other_chain, other_score = self._chain(reverse)
            if turned := bool(other_score > score):
                genome, chain, score = reverse, other_chain, other_score
        opened_at = 0
        if origin := self._origin(len(genome), chain):
            other_chain, other_score = self._chain(rotated(genome, origin))
            # The letters on each side of the old ends must match, not only those that stayed.
            before = np.clip(len(genome) - origin - other_chain[:, 0], 0, other_chain[:, 2]).sum()
            fewer = min(before, other_chain[:, 2].sum() - before)
            if min(fewer, (other_score - score) / MATCH) >= _LETTERS_TO_ROTATE:
                genome, chain, opened_at = rotated(genome, origin), other_chain, origin
        segments, is_close = self._around(genome, chain, plain)
        return Placement(turned, opened_at, segments, is_close)

    def place_as_it_stands(self, codes: Bytes) -> Placement:
        chain, _ = self._chain(codes)
        return Placement(False, 0, *self._around(codes, chain, int(np.count_nonzero(codes))))

    def is_rearranged(self, genome: Bytes, placement: Placement) -> bool:
        """Tell whether much of a genome has no place in order, but matches the reference."""
        if len(placement.segments) == 0:
            return False
        here, _, lengths = placement.segments.T
        starts, stops = np.append(0, here + lengths), np.append(here, len(genome))
        long = np.flatnonzero(stops - starts >= _SHORTEST_MOVED)
        runs = (placement.oriented(genome)[starts[run] : stops[run]] for run in long)
        moved = sum(np.count_nonzero(run) for run in runs if self.place(run).is_close)
        return bool(moved >= (1 - LEAST_PLACED) / 2 * np.count_nonzero(genome))

    def _chain(self, genome: Bytes) -> tuple[Ints, int]:
        chain = chained.sized(_STEPS_A_LETTER * self._letters)
        return chain(_writable(genome), self.codes, *self._index)

    def _around(self, genome: Bytes, chain: Ints, plain: int) -> tuple[Ints, bool]:
        shorter, anchored = min(plain, self._plain), int(chain[:, 2].sum())
        if anchored <= _LEAST_ANCHORED * shorter:
            return chain[:0], False
        # Bands are needed around indels, and where more than a few letters part two anchors.
        indels = int(np.count_nonzero(np.diff(chain[:, 1] - chain[:, 0])))
        rows = _ROWS_AN_INDEL * indels + max(0, plain - anchored - _FEW_LETTERS * len(chain))
        steps = _STEPS_A_LETTER + _STEPS_A_ROW * rows / len(genome)
        fill = filled.sized(steps * self._letters)
        segments, compared, differences = fill(_writable(genome), self.codes, chain)
        is_covered = compared >= LEAST_PLACED * shorter
        return segments, bool(is_covered and differences <= MOST_DIFFERENT * compared)

    def _origin(self, length: int, chain: Ints) -> int:
        """Return the letter at which the genome runs off an end of the reference, or 0."""
        if len(chain) == 0:
            return 0
        before = int(chain[0, 0] - chain[0, 1])
        after = length - int(chain[-1, 0] - chain[-1, 1]) - len(self.codes)
        if max(before, after) < _LETTERS_TO_ROTATE:
            return 0
        return before if before > after else length - after


def rotated(letters: Bytes, start: int) -> Bytes:
    return np.roll(letters, -start) if start else letters


def _writable(codes: Bytes) -> Bytes:
    """Numba would compile each kernel once more for arrays that are read-only."""
    return codes if codes.flags.writeable else codes.copy()
