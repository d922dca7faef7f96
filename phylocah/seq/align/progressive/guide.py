"""Choose the order in which sequences are aligned: by average linkage on rough distances."""

from collections.abc import Callable, Iterable

import numpy as np

from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.engine.strategies import agglomerate
from phylocah.cah.items.names import check_names
from phylocah.cah.items.pairs import Pairs
from phylocah.runtime.arrays import Bytes, Floats, Ints
from phylocah.seq.alphabets import DNA, Alphabet
from phylocah.seq.encoding import encode
from phylocah.seq.kmers import kmers

# The two groups of each merge. Groups are numbered on from the sequences, as in SciPy's linkage.
Guide = list[list[int]]

_SLOTS = 4096  # for the k-mers of a sequence, of which a long one keeps only a share
_SLOTS_A_LETTER = 2
_SCRAMBLER = 2_654_435_761  # Knuth's multiplier
_DOUBT = 10  # differences added to each pair, so that a short overlap makes no close pair


class _Rough(Pairs):
    def __init__(self, count: int, measure: Callable[[Ints, Ints], Floats]) -> None:
        self.names, self._measure = check_names(None, count), measure

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self._measure(rows, columns)

    def cluster(self) -> Guide:
        guide: Guide = agglomerate(self, BY_NAME["upgma"]).linkage[:, :2].astype(int).tolist()
        return guide


def guide_by_kmers(sequences: list[Bytes], alphabet: Alphabet) -> Guide:
    """Measure the share of the shorter one's k-mers that the other lacks, chance apart.

    A fragment is thus close to its whole relatives, and far from the fragments of other parts.
    """
    states, k = len(alphabet.plain), 8 if alphabet is DNA else 3
    slots = max(_SLOTS, _SLOTS_A_LETTER * max(map(len, sequences)))

    def mark_kmers(codes: Bytes) -> bytes:
        """Write a row with a letter for each k-mer, so that shared sites are shared k-mers."""
        numbers, row = kmers(codes, states, k), np.full(slots, ord("-"), dtype=np.uint8)
        row[(numbers[numbers < states**k] * _SCRAMBLER >> 16) % slots] = ord("A")
        return row[:_SLOTS].tobytes()

    marks = encode(_number(map(mark_kmers, sequences)), DNA)

    def measure(rows: Ints, columns: Ints) -> Floats:
        ours, theirs = marks.present[rows, None], marks.present[columns]
        most, by_chance = np.minimum(ours, theirs) + 1, ours * theirs / _SLOTS
        return np.asarray((most - marks.counts(rows, columns)[0]) / (most - by_chance))

    return _Rough(len(marks), measure).cluster()


def guide_by_alignment(aligned: list[bytes], alphabet: Alphabet) -> Guide:
    sequences = encode(_number(aligned), alphabet)

    def measure(rows: Ints, columns: Ints) -> Floats:
        shared, differences = sequences.counts(rows, columns) + _DOUBT
        return np.asarray(differences / shared)

    return _Rough(len(sequences), measure).cluster()


def _number(rows: Iterable[bytes]) -> Iterable[tuple[str, str]]:
    return ((str(number), row.decode()) for number, row in enumerate(rows))
