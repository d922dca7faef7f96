"""Lend incomplete sequences a close relative's letters, for the aligner's eyes only.

MAFFT would rather misalign hundreds of real letters than set a run of N against them, and it
drags the tip of a fragment to where more sequences are. With nothing missing it does neither.
"""

import re
from dataclasses import dataclass

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.seq.alphabets import DNA, MISSING, Alphabet
from phylocah.seq.kmers import kmers

_SHORTEST_RUN = 10
_FRAGMENT = 2 / 3  # of the lender's length, at most
_EXTENSION = 100  # letters at each end of a fragment, to be dragged in place of its own
_MOST_LENDERS = 8
# The share of its k-mers that a sequence must find in a lender: to fill a run, and to be extended.
_RELATED, _CLOSE = 0.02, 0.1
_VOTERS = 9  # k-mers on one side of a hole, which say where it is in the lender


@dataclass(frozen=True)
class Filled:
    """A text, of which the first `before` and the last `after` letters are not its own."""

    text: bytes
    before: int = 0
    after: int = 0

    def own_row(self, row: bytes) -> bytes:
        """Return the aligned `row` of this text with gaps for the letters added at its ends."""
        letters = np.frombuffer(row, np.uint8).copy()
        columns = np.flatnonzero(letters != ord("-"))
        letters[columns[: self.before]] = letters[columns[len(columns) - self.after :]] = ord("-")
        return letters.tobytes()


class _Lender:
    def __init__(self, text: bytes, alphabet: Alphabet) -> None:
        self.codes = alphabet.encode(text)
        self.states = len(alphabet.plain)
        self.k = max(
            10 if alphabet is DNA else 5, int(np.log(800 * len(text)) / np.log(self.states))
        )
        numbers, places, counts = np.unique(
            kmers(self.codes, self.states, self.k), return_index=True, return_counts=True
        )
        usable = (counts == 1) & (numbers < self.states**self.k)
        self.numbers = np.append(numbers[usable], np.iinfo(np.int64).max)
        self.places = places[usable]

    def anchors(self, codes: Bytes) -> tuple[Ints, Ints]:
        """Return the sites whose k-mer the lender has once, and how much further on it has it."""
        numbers = kmers(codes, self.states, self.k)
        found = np.searchsorted(self.numbers, numbers)
        sites = np.flatnonzero(self.numbers[found] == numbers)
        return sites, self.places[found[sites]] - sites


def fill_missing_runs(texts: list[bytes], alphabet: Alphabet) -> list[Filled]:
    """Fill long runs of unknown letters, and extend fragments. The fullest texts come first."""
    run = re.compile(b"%b{%d,}" % (alphabet.unknown[0].encode(), _SHORTEST_RUN))
    lenders = [_Lender(text, alphabet) for text in texts[:_MOST_LENDERS]]
    return [_fill(text, lenders, alphabet, run) for text in texts]


def _fill(
    text: bytes, lenders: list[_Lender], alphabet: Alphabet, run: re.Pattern[bytes]
) -> Filled:
    before = after = 0
    for lender in lenders:
        holes = [hole.span() for hole in run.finditer(text)]
        # A short protein is more often a whole one with fewer domains.
        is_short = len(text) < _FRAGMENT * len(lender.codes)
        is_fragment = alphabet is DNA and is_short and before == after == 0
        if not holes and not is_fragment:
            continue
        codes = alphabet.encode(text).copy()
        sites, shifts = lender.anchors(codes)
        shared = len(sites) / max(1, int(np.count_nonzero(codes)))
        if len(sites) < _VOTERS or shared < _RELATED:
            continue
        for start, end in holes:
            # Each half follows its own side, since a run's length is often a guess.
            place, middle = np.searchsorted(sites, start), (start + end) // 2
            left, right = shifts[max(0, place - _VOTERS) : place], shifts[place : place + _VOTERS]
            codes[start:middle] = _part(lender.codes, start, middle, left if len(left) else right)
            codes[middle:end] = _part(lender.codes, middle, end, right if len(right) else left)
        if is_fragment and shared >= _CLOSE:
            head = lender.codes[: max(0, _usual(shifts[:_VOTERS]))][-_EXTENSION:]
            tail = lender.codes[max(0, len(codes) + _usual(shifts[-_VOTERS:])) :][:_EXTENSION]
            codes = np.concatenate([head, codes, tail])
            before, after = before + len(head), after + len(tail)
        text = codes.tobytes().translate(alphabet.letters)
    return Filled(text, before, after)


def _part(codes: Bytes, start: int, end: int, shifts: Ints) -> Bytes:
    """Return the lender's codes for these sites, missing where it has none."""
    sites = np.arange(start, end) + _usual(shifts)
    return np.where((sites >= 0) & (sites < len(codes)), codes.take(sites, mode="clip"), MISSING)


def _usual(shifts: Ints) -> int:
    return int(np.sort(shifts)[len(shifts) // 2])
