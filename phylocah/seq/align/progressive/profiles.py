"""Sum up a group of aligned sequences, column by column."""

from typing import NamedTuple

import numpy as np

from phylocah.runtime.arrays import Bytes, Floats, Ints
from phylocah.seq.alphabets import MISSING

# After a row for each plain letter come the sequences that have in a column any letter at all,
# their first, their last, and one that another follows with no gap between.
_ANY, _FIRST, _LAST, _FOLLOWED = -4, -3, -2, -1
_TINY = 1e-9


class Side(NamedTuple):
    """A profile as the aligner sees it: in shares of the sequences that reach each column.

    What lies beyond the end of a fragment is unknown, and must not count as a gap.
    """

    letters: Floats  # a row for each plain letter
    filled: Floats
    # Those that have no gap of their own that starts, or ends, at this column. The others can
    # face a gap in the other profile from here on, or up to here, for nothing.
    opening: Floats
    closing: Floats
    firmness: Floats  # what a new gap costs before each column, and after the last: 0 at the ends


class Profile(NamedTuple):
    weights: Floats
    size: int

    @classmethod
    def of(cls, codes: Bytes, states: int) -> "Profile":
        weights = np.zeros((states + 4, len(codes)))
        weights[codes >> 1, np.arange(len(codes))] = codes != MISSING
        weights[_ANY] = weights[_FIRST, 0] = weights[_LAST, -1] = weights[_FOLLOWED, :-1] = 1
        return cls(weights, 1)

    def describe(self) -> Side:
        filled, firsts, lasts, followed = self.weights[_ANY:]
        reaching = np.maximum(np.cumsum(firsts - lasts) + lasts, _TINY)
        opening, closing = np.ones((2, len(filled)))
        opening[1:] -= (filled - lasts - followed)[:-1] / reaching[1:]
        closing[:-1] -= ((filled - firsts)[1:] - followed[:-1]) / reaching[:-1]
        shares, firmness = filled / reaching, np.zeros(len(filled) + 1)
        firmness[1:-1] = (shares[1:] + shares[:-1]) / 2
        letters = self.weights[:_ANY]  # an unknown one is taken to be like the rest of its column
        letters = letters * (shares / np.maximum(letters.sum(axis=0), _TINY))
        return Side(letters, shares, opening, closing, firmness)


def join_profiles(profiles: list[Profile], columns: list[Ints]) -> Profile:
    """Add up two profiles, given the new place of each one's columns.

    A group weighs the root of its size, so that neither a crowd nor one stray has all the say.
    """
    size = sum(profile.size for profile in profiles)
    weights = np.zeros((len(profiles[0].weights), 1 + max(places[-1] for places in columns)))
    for profile, places in zip(profiles, columns, strict=True):
        own = profile.weights * (np.sqrt(profile.size) / profile.weights[_FIRST].sum())
        own[_FOLLOWED, :-1] *= np.diff(places) == 1
        weights[:, places] += own
    return Profile(weights, size)
