"""Give columns to the letters that genomes have at one place and the reference lacks.

Two insertions share columns only on evidence that they are the same one. Stacking unrelated
letters, as they happen to fall at one place, would make false SNPs.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from phylocah.runtime.arrays import Ints
from phylocah.seq.align.reference.placing import Reference
from phylocah.seq.alphabets import MISSING

_SHORTEST_WITH_A_DIFFERENCE = 6  # shorter ones are too often alike by chance
_SHORTEST_TO_ALIGN = 16
_KINDS_TRIED = 8  # so that thousands of unrelated ones take linear time


class Stack(NamedTuple):
    width: int
    columns: dict[bytes, Ints]  # of each letter of each insertion


def stack_insertions(insertions: Iterable[bytes], *, flush_right: bool) -> Stack:
    """Align distinct insertions, given as codes. What overhangs a start is flush on its right."""
    kinds: list[_Kind] = []
    for codes in sorted(insertions, key=lambda codes: (-len(codes), codes)):
        if not any(kind.take(codes, flush_right) for kind in kinds[:_KINDS_TRIED]):
            kinds.append(_Kind(codes))
    width, columns = 0, dict[bytes, Ints]()
    for kind in kinds:
        column_of = width + np.argsort(kind.labels)
        columns |= {codes: column_of[labels] for codes, labels in kind.members.items()}
        width += len(column_of)
    return Stack(width, columns)


class _Kind:
    """Insertions that are alike. Their columns have labels, since more may come between them."""

    def __init__(self, longest: bytes) -> None:
        self.codes = longest  # a letter for each column
        self.labels = np.arange(len(longest))
        self.members = {longest: self.labels}
        self._reference: Reference | None = None

    def take(self, codes: bytes, flush_right: bool) -> bool:
        """Add an insertion that is no longer than the first, if it is of this kind."""
        start = len(self.codes) - len(codes) if flush_right else 0
        if _are_alike(codes, self.codes[start : start + len(codes)]):
            self._add(codes, np.arange(start, start + len(codes)))
            return True
        if len(codes) < _SHORTEST_TO_ALIGN:
            return False
        if self._reference is None:
            self._reference = Reference(np.frombuffer(self.codes, np.uint8), len(self.codes))
        placement = self._reference.place_as_it_stands(np.frombuffer(codes, np.uint8))
        if placement.is_close:
            self._add(codes, placement.list_sites(len(codes)))
        return placement.is_close

    def _add(self, codes: bytes, places: Ints) -> None:
        """A letter whose place is -1 gets a new column, after that of the letter before it."""
        letters, known = np.frombuffer(codes, np.uint8), np.frombuffer(self.codes, np.uint8).copy()
        is_new = places < 0
        labels = self.labels[places]
        lacking = ~is_new & (known[places] == MISSING)
        known[places[lacking]] = letters[lacking]
        if is_new.any():
            labels[is_new] = len(known) + np.arange(is_new.sum())
            before = np.maximum(np.maximum.accumulate(places) + 1, places[~is_new][0])[is_new]
            known = np.insert(known, before, letters[is_new])
            self.labels = np.insert(self.labels, before, labels[is_new])
        self.members[codes] = labels
        if known.tobytes() != self.codes:
            self.codes, self._reference = known.tobytes(), None


def _are_alike(one: bytes, other: bytes) -> bool:
    """Allow one difference at most: more could come of an indel."""
    if one == other:
        return True
    allowed = len(one) - one.count(MISSING) >= _SHORTEST_WITH_A_DIFFERENCE
    for ours, theirs in zip(one, other, strict=True):
        if ours != theirs and ours != MISSING and theirs != MISSING:
            if not allowed:
                return False
            allowed = False
    return True
