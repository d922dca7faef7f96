"""Find, from the packed words alone, the few rows that may be out of step or unrelated.

A row that is out of step differs from a typical one as much as chance would, over whole words.
Each function here reads the words once, so that only a handful of rows need a real test.
"""

import numpy as np

from phylocah.runtime.arrays import Bools, Bytes, Floats, Ints
from phylocah.seq.alphabets import DNA, MISSING, PROTEIN
from phylocah.seq.packed import unpack
from phylocah.seq.sequences import Sequences

SHORTEST_TO_JUDGE = {DNA: 150, PROTEIN: 80}  # letters; real relatives may show nothing in fewer

_STRANGE = 0.4  # differences a site: no aligner brings unrelated sequences closer
_DEVIATIONS = 4
_SHORT_GAP, _MANY_GAPS = 2, 0.005  # sites; longer gaps a site
_SAMPLE = 15
_CLOSE = 0.2  # differences a site, the false ones included
_CROWDED = 12  # differences in a word: more than close rows have
_MOST_CROWDED = 100  # rows
_WORDS_AT_A_TIME = 1 << 14

# A table of weights has a cell for each number of shared sites and of differences in a word.
_SHARED, _DIFFERENCES = np.indices((65, 65))
_SUSPICION = np.where(_DIFFERENCES > 3, 10**6 * _DIFFERENCES**6 // (_SHARED + 4) ** 5, 0)


def unpack_row(sequences: Sequences, row: int) -> Bytes:
    planes = unpack(_words(sequences, row).T, sequences.sites)
    return np.bitwise_or.reduce(planes << np.arange(len(planes), dtype=np.uint8)[:, None])


def mark_shared(first: Bytes, second: Bytes) -> Bools:
    return (first != MISSING) & (second != MISSING)


def mark_differences(first: Bytes, second: Bytes) -> Bools:
    return (first != second) & mark_shared(first, second)


def sample_rows(sequences: Sequences, most: int, start: int = 0) -> list[int]:
    """Return a few of the more complete rows from `start` on, whatever the order of the records."""
    present = sequences.present[start:]
    middle = np.sort(present)[(len(present) - 1) // 2]
    rows = (start + np.flatnonzero(present >= middle)).tolist()
    rows.sort(key=sequences.names.__getitem__)
    return rows[:: -(-len(rows) // most)]


def find_typical_row(sequences: Sequences, start: int = 0) -> int:
    """Return the row of a sample that agrees with the others at the most sites."""
    rows = sample_rows(sequences, _SAMPLE, start)
    planes = np.array([_words(sequences, row) for row in rows])
    agreeing = np.zeros((len(rows), len(rows)), dtype=np.int64)
    for first in range(0, planes.shape[1], step := _WORDS_AT_A_TIME // _SAMPLE**2):
        part = planes[:, first : first + step]
        shared, differences = _compare(part[:, None], part)
        agreeing += (shared - differences).sum(axis=2, dtype=np.int64)
    return rows[int(np.argmax(agreeing.sum(axis=1) - agreeing.diagonal()))]


def find_most_unlike(sequences: Sequences, anchor: int, most: int) -> list[int]:
    """Return the rows with the words that differ most from the anchor's, the worst first."""
    suspicion = _weigh(sequences, _words(sequences, anchor), _SUSPICION)
    least = max(1, np.sort(suspicion)[-most:][0])
    rows = np.flatnonzero(suspicion >= least).tolist()
    return sorted(rows, key=lambda row: (-suspicion[row], sequences.names[row]))[:most]


def find_strangers(sequences: Sequences, most: int) -> tuple[int, list[int]]:
    """Return a typical row, and up to `most` rows that differ from it as unrelated ones would."""
    anchor = find_typical_row(sequences)
    typical = unpack_row(sequences, anchor)
    shared, differences = count_against(sequences, anchor)
    is_long = shared >= SHORTEST_TO_JUDGE[sequences.alphabet]
    far = np.flatnonzero(is_long & (differences > _STRANGE * shared))
    rows = _rank(sequences, far, differences[far] / shared[far])[:most]
    if sequences.alphabet is DNA:
        rows = [row for row in rows if _may_be_chance(typical, unpack_row(sequences, row))]
    return anchor, rows


def _may_be_chance(first: Bytes, second: Bytes) -> bool:
    """SNPs may differ as much as unrelated DNA, but seldom in the proportions of chance."""
    both = mark_shared(first, second)
    gaps = np.diff(np.flatnonzero(both[(first != MISSING) | (second != MISSING)])) > _SHORT_GAP
    if gaps.mean() > _MANY_GAPS:  # with which an aligner makes matches and transitions
        return True
    seen = np.bincount(4 * (first[both] >> 1) + (second[both] >> 1), minlength=16).reshape(4, 4)
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    same = np.eye(4, dtype=bool)
    return all(
        abs((seen - expected)[kind].sum()) < _DEVIATIONS * np.sqrt(expected[kind].sum())
        for kind in (same, same[[1, 0, 3, 2]])  # matches, and transitions: AG and CT
    )


def count_against(sequences: Sequences, row: int, sites: Bools | None = None) -> tuple[Ints, Ints]:
    """Return each row's shared sites and differences with one row, at all its sites or at some."""
    own = _words(sequences, row)
    if sites is not None:
        own[:, 0] &= np.packbits(np.pad(sites, (0, -len(sites) % 64)), bitorder="little").view(int)
    sums = _weigh(sequences, own, (_SHARED << 32) + _DIFFERENCES)
    return sums >> 32, sums & 0xFFFFFFFF


def find_scrambled(
    sequences: Sequences, anchor: int, fewest: Ints, share: float
) -> tuple[list[int], list[int]]:
    """Return the rows that look like chance in many words, and close ones that may in a few.

    Many is at least a row's own `fewest` differences, and `share` of all those from the anchor.
    The worst come first.
    """
    own = _words(sequences, anchor)
    like_chance = _SHARED * (0.5 if sequences.alphabet is DNA else 0.75) < _DIFFERENCES
    # One reading of the words gives two sums, each in half of an integer.
    weights = (_DIFFERENCES * like_chance << 32) + _DIFFERENCES * (_DIFFERENCES >= _CROWDED)
    sums = _weigh(sequences, own, weights)
    dense, crowded = sums >> 32, sums & 0xFFFFFFFF
    least_crowded = max(1, np.sort(crowded)[-_MOST_CROWDED:][0])
    rows = np.flatnonzero((dense >= fewest) | (crowded >= least_crowded))
    if len(rows) == 0:
        return [], []
    total = _weigh(sequences.take(rows), own, _DIFFERENCES)
    dense, crowded, fewest, present = (a[rows] for a in (dense, crowded, fewest, sequences.present))
    # Added differences rank a whole row above a scrap that is all in one variable region.
    shares = dense / (total + fewest / 2)
    widely = (dense >= fewest) & (shares >= share)
    locally = ~widely & (crowded >= least_crowded) & (total <= _CLOSE * present)
    return (
        _rank(sequences, rows[widely], shares[widely]),
        _rank(sequences, rows[locally], (crowded / (total + _CROWDED))[locally]),
    )


def _rank(sequences: Sequences, rows: Ints, scores: Floats) -> list[int]:
    names = (sequences.names[row] for row in rows)
    return [row for _, _, row in sorted(zip(-scores, names, rows.tolist(), strict=True))]


def _words(sequences: Sequences, row: int) -> Ints:
    words, own = sequences.reference.copy(), slice(*sequences.starts[row : row + 2])
    words[sequences.words[own]] = sequences.bits[own]
    return words


def _compare(bits: Ints, own: Ints) -> tuple[Ints, Ints]:
    """Return each word's shared sites and differences. Planes are on the last axis."""
    differs = bits[..., 1] ^ own[..., 1]
    for plane in range(2, own.shape[-1]):
        differs |= bits[..., plane] ^ own[..., plane]
    shared = bits[..., 0] & own[..., 0]
    differs &= shared
    return np.bitwise_count(shared.view(np.uint64)), np.bitwise_count(differs.view(np.uint64))


def _weigh(sequences: Sequences, own: Ints, weights: Ints) -> Ints:
    """Return, for each row, the sum of the weights of its words against `own`."""

    def weight(bits: Ints, against: Ints) -> Ints:
        shared, differences = _compare(bits, against)
        return weights.take(shared.astype(np.uint16) * 65 + differences)

    usual = weight(sequences.reference, own)
    sums = np.full(len(sequences), usual.sum())
    rows = np.flatnonzero(np.diff(sequences.starts))  # those with words of their own
    step = max(1, _WORDS_AT_A_TIME * len(rows) // max(1, len(sequences.words)))
    for first in range(0, len(rows), step):
        some = rows[first : first + step]
        starts = sequences.starts[some]
        part = slice(starts[0], sequences.starts[some[-1] + 1])
        words = sequences.words[part]
        more = weight(sequences.bits[part], own.take(words, axis=0))
        more -= usual.take(words)
        sums[some] += np.add.reduceat(more, starts - starts[0])
    return sums
