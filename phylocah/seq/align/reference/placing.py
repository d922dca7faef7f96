"""Place one genome on a reference, whatever its strand, its origin and the order of its parts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.seq.align.reference import rearranging
from phylocah.seq.align.reference.anchors import build_index, find_chain
from phylocah.seq.align.reference.bands import MARGIN, MOST_CELLS, fill_chain
from phylocah.seq.align.reference.scores import BEYOND_CHANCE, STRICT
from phylocah.seq.kmers import other_strand

# A genome is far from the reference past either of these.
_MOST_DIFFERENT = 0.1  # of the letters compared
_LEAST_PLACED = 0.75  # of its plain letters, or of the reference's if those are fewer

_LETTERS_TO_ROTATE = 12  # fewer could match at the other end by chance
_LEAST_ANCHORED = 0.2  # even at the greatest difference, half of the letters are in exact matches
_FAR_MARGIN = 4 * MARGIN  # few anchors have more indels between them
_STEPS_A_LETTER = 3
_STEPS_A_ROW = 300  # of a band
_ROWS_AN_INDEL = 32
_FEW_LETTERS = 8
_NOWHERE = np.empty((0, 3), dtype=np.int64)


class Placement(NamedTuple):
    segments: Ints  # (start in the oriented genome, start in the reference, length)
    is_close: bool
    turned: bool = False  # to the other strand,
    opened_at: int = 0  # and then rotated to start at this letter,
    order: Ints = rearranging.AS_GIVEN  # and then cut into parts

    @property
    def span(self) -> range:
        """The reference's sites from the first that it has to the last."""
        if not self.is_close or len(self.segments) == 0:
            return range(0)
        return range(self.segments[0, 1], self.segments[-1, 1:].sum())

    def orient(self, letters: Bytes, turn: Callable[[Bytes], Bytes] = other_strand) -> Bytes:
        """Return a genome in the reference's order. It is codes, unless `turn` takes text."""
        letters = turn(letters) if self.turned else letters
        letters = np.roll(letters, -self.opened_at) if self.opened_at else letters
        return rearranging.apply_order(letters, self.order, turn)

    def list_sites(self, letters: int) -> Ints:
        """Return the site of each letter of the oriented genome, or -1."""
        sites = np.full(letters, -1)
        for here, there, length in self.segments.tolist():
            sites[here : here + length] = np.arange(there, there + length)
        return sites


class Reference:
    """The codes of a DNA sequence, indexed for a job of so many `letters`.

    `has_repeat` says that genomes of its kind have a terminal repeat, which it may itself lack.
    """

    def __init__(self, codes: Bytes, letters: int, has_repeat: bool = False) -> None:
        self.codes = codes.copy()
        self._plain = int(np.count_nonzero(codes))
        self._index = build_index(codes)
        self._letters = letters
        self._repeat = int(has_repeat * rearranging.LONGEST_REPEAT * len(codes))  # at most

    def place(self, genome: Bytes) -> Placement:
        """Orient a genome, and align it if it may be close."""
        plain = int(np.count_nonzero(genome))
        if plain == 0:  # a failed sample is missing everywhere, and so differs from nothing
            return Placement(np.array([[0, 0, min(len(genome), len(self.codes))]]), True)
        chain, score = self._find_chain(genome)
        turned = False
        if 2 * score < STRICT.match * plain:
            reverse = other_strand(genome)
            other_chain, other_score = self._find_chain(reverse)
            if turned := bool(other_score > score):
                genome, chain, score = reverse, other_chain, other_score
        opened_at = 0
        if origin := self._find_origin(len(genome), chain):
            rotated = np.roll(genome, -origin)
            other_chain, other_score = self._find_chain(rotated)
            # The letters on each side of the old ends must match, not only those that stayed.
            before = np.clip(len(genome) - origin - other_chain[:, 0], 0, other_chain[:, 2]).sum()
            fewer = min(before, other_chain[:, 2].sum() - before)
            if min(fewer, (other_score - score) / STRICT.match) >= _LETTERS_TO_ROTATE:
                genome, chain, opened_at = rotated, other_chain, origin
        order, chain = rearranging.find_order(
            genome,
            chain,
            len(self.codes),
            self._repeat,
            self._find_chain,
            lambda *part: self._fill(*part)[0],
        )
        segments, is_close = self._fill_if_close(rearranging.apply_order(genome, order), chain)
        return Placement(segments, is_close, turned, opened_at, order)

    def place_as_it_stands(self, codes: Bytes) -> Placement:
        return Placement(*self._fill_if_close(codes, self._find_chain(codes)[0]))

    def place_far(self, genome: Bytes, placement: Placement) -> Placement:
        """Align what `place` found far. It has no segments if it is no more alike than chance."""
        tries = [(placement, True)]
        if len(genome) * len(self.codes) <= MOST_CELLS:  # even without an anchor
            tries += [(Placement(_NOWHERE, False, turned), False) for turned in (False, True)]
        for one, by_anchors in tries:
            oriented = one.orient(genome)
            segments, score = self._align_far(oriented, by_anchors)
            # Read backwards, it has the same bases and simple repeats, but is akin to nothing.
            chance = self._align_far(oriented[::-1].copy(), by_anchors)[1]
            if score >= 1.5 * max(chance, 2 * BEYOND_CHANCE) + BEYOND_CHANCE:
                return one._replace(segments=segments)
        return placement._replace(segments=_NOWHERE)

    def _align_far(self, genome: Bytes, by_anchors: bool) -> tuple[Ints, int]:
        chain, margin = _NOWHERE, len(genome) + len(self.codes)
        if by_anchors:
            chain, margin = self._find_chain(genome)[0], _FAR_MARGIN
            if len(chain) == 0:
                return chain, 0
        fill = fill_chain.sized(len(genome) * min(len(self.codes), 2 * margin))
        segments, _, _, score = fill(_make_writable(genome), self.codes, chain, margin)
        return segments, score

    def _find_chain(self, genome: Bytes) -> tuple[Ints, int]:
        find = find_chain.sized(_STEPS_A_LETTER * self._letters)
        return find(_make_writable(genome), self.codes, *self._index)

    def _fill(self, genome: Bytes, chain: Ints) -> tuple[Ints, int, int, int]:
        # Bands are needed around indels, and where more than a few letters part two anchors.
        indels = int(np.count_nonzero(np.diff(chain[:, 1] - chain[:, 0])))
        loose = np.count_nonzero(genome) - chain[:, 2].sum() - _FEW_LETTERS * len(chain)
        rows = _ROWS_AN_INDEL * indels + max(0, int(loose))
        fill = fill_chain.sized(
            (_STEPS_A_LETTER + _STEPS_A_ROW * rows / len(genome)) * self._letters
        )
        return fill(_make_writable(genome), self.codes, chain, MARGIN)

    def _fill_if_close(self, genome: Bytes, chain: Ints) -> tuple[Ints, bool]:
        shorter = min(int(np.count_nonzero(genome)), self._plain)
        if chain[:, 2].sum() <= _LEAST_ANCHORED * shorter:
            return _NOWHERE, False
        segments, compared, differences, _ = self._fill(genome, chain)
        is_covered = compared >= _LEAST_PLACED * shorter
        return segments, bool(is_covered and differences <= _MOST_DIFFERENT * compared)

    def _find_origin(self, length: int, chain: Ints) -> int:
        """Return the letter at which the genome runs off an end of the reference, or 0."""
        if len(chain) == 0:
            return 0
        before = int(chain[0, 0] - chain[0, 1])
        after = length - int(chain[-1, 0] - chain[-1, 1]) - len(self.codes)
        # The overhang of a linear genome matches the other end too, if that end is a repeat.
        if max(before, after) < max(self._repeat, _LETTERS_TO_ROTATE):
            return 0
        return before if before > after else length - after


def _make_writable(codes: Bytes) -> Bytes:
    """Numba would compile each kernel once more for arrays that are read-only."""
    return codes if codes.flags.writeable else codes.copy()
