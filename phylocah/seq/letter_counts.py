"""Count each sample's letters as it was given, and as it was aligned."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from phylocah.runtime.arrays import Ints
from phylocah.seq.alphabets import MISSING, Alphabet


class Account(NamedTuple):
    """Each count is part of the one before. What is compared in the end is part of the last."""

    given: Ints  # all but gaps
    known: Ints  # plain letters
    placed: Ints  # those at a site of the alignment, before any mask
    columns: Ints | None = None  # of each site in the saved alignment, if they differ

    def take(self, rows: Ints) -> Self:
        return self._replace(
            given=self.given[rows], known=self.known[rows], placed=self.placed[rows]
        )

    def join(self, other: Self) -> "Account":
        given, known, placed = np.concatenate([self[:3], other[:3]], axis=1)
        return Account(given, known, placed, self.columns)

    def take_sites(self, sites: Ints) -> Self:
        return self._replace(columns=sites if self.columns is None else self.columns[sites])


def count_letters(texts: Iterable[bytes], alphabet: Alphabet) -> tuple[Ints, Ints]:
    """Return how many letters each text has, and how many of them are plain."""
    counts = [
        (len(text) - text.count(b"-"), len(text) - text.translate(alphabet.codes).count(MISSING))
        for text in texts
    ]
    given, known = np.array(counts).T
    return given, known
