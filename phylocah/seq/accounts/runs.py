"""Find where the differences that one sample alone has crowd together.

Such a run comes of recombination, a contaminant or a fault of assembly, and not of time.
"""

from typing import NamedTuple

import numpy as np

from phylocah.runtime.arrays import Bools, Ints
from phylocah.runtime.jit.kernels import Kernel, helper, routine
from phylocah.seq.packed import Packed

WINDOW = 100  # columns

_FEWEST_SUSPECT = 10
_TIMES_DENSER = 10  # than the rest of the sample, and the others at that place, lead to expect


class Runs(NamedTuple):
    """For each sample: its private differences, and its window that holds most of them."""

    private: Ints
    densest: Ints
    first: Ints  # columns, from 0
    last: Ints
    are_suspect: Bools


def find_runs(sequences: Packed) -> Runs:
    rows, columns = _list_private(sequences)
    if sequences.account and sequences.account.columns is not None:
        columns = sequences.account.columns[columns]
    apart = int(columns.max(initial=0)) + WINDOW  # so that no window spans two samples
    rows, columns = np.divmod(keys := np.sort(rows * apart + columns), apart)
    counts = np.searchsorted(keys, keys + WINDOW) - np.arange(len(keys))
    holders, firsts = np.unique(rows, return_index=True)
    best = np.lexsort([-counts, rows])[firsts]
    runs = np.zeros((3, len(sequences)), dtype=np.int64)
    runs[:, holders] = counts[best], columns[best], columns[best + counts[best] - 1]
    private, (densest, first, last) = np.bincount(rows, minlength=len(sequences)), runs
    own_rate = (private - densest + 1) / np.maximum(1, sequences.present - WINDOW)
    others = (
        np.diff(np.searchsorted(np.sort(columns), [first, first + WINDOW]), axis=0)[0] - densest
    )
    usual = WINDOW * (len(columns) - private) / sequences.sites
    expected = WINDOW * own_rate * np.maximum(1, others / (usual + 1))
    are_suspect = densest >= np.maximum(_FEWEST_SUSPECT, _TIMES_DENSER * expected)
    return Runs(private, densest, first, last, are_suspect)


def _list_private(sequences: Packed) -> tuple[Ints, Ints]:
    """Return the row and site of each letter that no other has, where two others agree."""
    count, reference = len(sequences), sequences.reference
    rows = np.repeat(np.arange(count), np.diff(sequences.starts))
    unlisted = count - np.bincount(sequences.words, minlength=len(reference))
    # A word of the reference stands for the rows that do not list theirs, and two are enough.
    usual = np.concatenate([np.flatnonzero(unlisted > 0), np.flatnonzero(unlisted > 1)])
    # Where there is only one, it is the row that the sum of the others lacks.
    lone = count * (count - 1) // 2 - np.bincount(sequences.words, rows, len(reference))
    rows = np.concatenate([rows, lone[usual].astype(np.int64)])
    words = np.concatenate([sequences.words, usual])
    bits = np.concatenate([sequences.bits, reference[usual]])
    seen = np.zeros((len(reference), len(sequences.alphabet.plain), 2), dtype=np.int64)
    private = np.empty_like(words)
    _mark_private.sized(len(words) * seen.shape[1])(words, bits, seen, private)
    terms = np.flatnonzero(private)
    flags = np.unpackbits(private[terms].view(np.uint8))  # in the order of sites
    found, offsets = np.divmod(np.flatnonzero(flags), 64)
    return rows[terms[found]], 64 * words[terms[found]] + offsets


@Kernel
@routine
def _mark_private(words: Ints, bits: Ints, seen: Ints, private: Ints) -> None:
    """Find the private sites of each word. `seen` gets those that show a letter once; twice."""
    for term in range(len(words)):
        for state in range(seen.shape[1]):
            held = _hold(bits, term, state)
            seen[words[term], state, 1] |= seen[words[term], state, 0] & held
            seen[words[term], state, 0] |= held
    for term in range(len(words)):
        agreed = alone = 0
        for state in range(seen.shape[1]):
            agreed |= seen[words[term], state, 1]
            alone |= _hold(bits, term, state) & ~seen[words[term], state, 1]
        private[term] = alone & agreed


@helper
def _hold(bits: Ints, term: int, state: int) -> int:
    """Return the sites of a word that have this letter."""
    held: int = bits[term, 0]
    for plane in range(1, bits.shape[1]):
        held &= bits[term, plane] ^ ((state >> (plane - 1) & 1) - 1)
    return held
