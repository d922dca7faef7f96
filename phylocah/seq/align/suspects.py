"""Find, from the packed words alone, the few rows that may be out of step with the rest.

A row that is out of step differs from a typical one as much as chance would, over whole words.
Each function here reads the words once, so that only a handful of rows need a real test.
"""

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.seq.alphabets import DNA
from phylocah.seq.sequences import Sequences

_SAMPLE = 15
_WORDS_AT_A_TIME = 1 << 14

# A table of weights has a cell for each number of shared sites and of differences in a word.
_SHARED, _DIFFERENCES = np.indices((65, 65))
_SUSPICION = np.where(_DIFFERENCES > 3, 10**6 * _DIFFERENCES**6 // (_SHARED + 4) ** 5, 0)


def row_codes(sequences: Sequences, row: int) -> Bytes:
    return next(sequences.take(np.array([row])).codes())[0]


def sample(sequences: Sequences, most: int, start: int = 0) -> list[int]:
    """Return a few of the more complete rows from `start` on, whatever the order of the records."""
    present = sequences.present[start:]
    middle = np.sort(present)[(len(present) - 1) // 2]
    rows = (start + np.flatnonzero(present >= middle)).tolist()
    rows.sort(key=sequences.names.__getitem__)
    return rows[:: -(-len(rows) // most)]


def typical_row(sequences: Sequences, start: int = 0) -> int:
    """Return the row of a sample that agrees with the others at the most sites."""
    rows = sample(sequences, _SAMPLE, start)
    planes = np.concatenate(list(sequences.take(np.array(rows)).planes()))
    agreeing: list[int] = []
    for own in planes:
        shared, differences = _compared(planes, own)
        with_each = (shared - differences).sum(axis=1, dtype=np.int64)
        agreeing.append(with_each.sum() - with_each[len(agreeing)])
    return rows[int(np.argmax(agreeing))]


def most_unlike(sequences: Sequences, anchor: int, most: int) -> list[int]:
    """Return the rows with the words that differ most from the anchor's, the worst first."""
    suspicion = _weighed(sequences, _words(sequences, anchor), _SUSPICION)
    least = max(1, np.sort(suspicion)[-most:][0])
    rows = np.flatnonzero(suspicion >= least).tolist()
    return sorted(rows, key=lambda row: (-suspicion[row], sequences.names[row]))[:most]


def scrambled(sequences: Sequences, anchor: int, fewest: Ints, share: float) -> list[int]:
    """Return the rows with many differences in words that look like chance, the worst first.

    Many is at least a row's own `fewest`, and `share` of all its differences from the anchor.
    """
    own = _words(sequences, anchor)
    like_chance = _SHARED * (0.5 if sequences.alphabet is DNA else 0.75) < _DIFFERENCES
    dense = _weighed(sequences, own, _DIFFERENCES * like_chance)
    rows = np.flatnonzero(dense >= fewest)
    if len(rows) == 0:
        return []
    dense = dense[rows]
    # Added differences rank a whole row above a scrap that is all in one variable region.
    shares = dense / (_weighed(sequences.take(rows), own, _DIFFERENCES) + fewest[rows] / 2)
    ranked = sorted(zip(-shares, (sequences.names[row] for row in rows), rows, strict=True))
    return [int(row) for minus_share, _, row in ranked if -minus_share >= share]


def _words(sequences: Sequences, row: int) -> Ints:
    return next(sequences.take(np.array([row])).planes())[0]


def _compared(bits: Ints, own: Ints) -> tuple[Ints, Ints]:
    """Return each word's shared sites and differences. Planes are on the last axis."""
    differs = bits[..., 1] ^ own[:, 1]
    for plane in range(2, own.shape[1]):
        differs |= bits[..., plane] ^ own[:, plane]
    shared = bits[..., 0] & own[:, 0]
    differs &= shared
    return np.bitwise_count(shared.view(np.uint64)), np.bitwise_count(differs.view(np.uint64))


def _weighed(sequences: Sequences, own: Ints, weights: Ints) -> Ints:
    """Return, for each row, the sum of the weights of its words against `own`."""

    def weight(bits: Ints, against: Ints) -> Ints:
        shared, differences = _compared(bits, against)
        return weights.take(shared.astype(np.uint16) * 65 + differences)

    usual = weight(sequences.reference, own)
    running = np.zeros(len(sequences.words) + 1, dtype=np.int64)
    for start in range(0, len(sequences.words), _WORDS_AT_A_TIME):
        part = slice(start, start + _WORDS_AT_A_TIME)
        words = sequences.words[part]
        more = weight(sequences.bits[part], own.take(words, axis=0)) - usual.take(words)
        running[1:][part] = running[start] + np.cumsum(more)
    return usual.sum() + np.diff(running[sequences.starts])
