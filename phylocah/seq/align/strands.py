"""Tell which sequences are on the other strand.

Shared k-mers settle most files. MAFFT is asked about the others, and is then checked, since among
distant sequences it turns some by chance.
"""

from math import ceil

import numpy as np

from phylocah.runtime.arrays import Bools, Bytes, Ints
from phylocah.seq.alphabets import DNA, MISSING
from phylocah.seq.checks.relatedness import pair_aligner
from phylocah.seq.kmers import kmers, other_strand

_SHORTEST_TO_TURN = 30  # in fewer letters, the other strand may match better by chance
_K = 12
_CLEAR_LEAD = 20  # k-mers, beyond twice those of the other strand
_MOST_PARTNERS = 6
_MOST_CELLS = 25_000_000  # in the alignments that judge one strand of one sequence


def find_evident_turns(texts: list[str]) -> list[bool] | None:
    """Tell which texts are not on the longest one's strand, or None if k-mers leave a doubt."""
    coded = [text.encode().translate(DNA.codes) for text in texts]
    known = np.zeros(4**_K + 1, dtype=bool)
    is_turned: dict[bytes, bool] = {}
    for text in sorted(set(coded), key=lambda text: (text.count(MISSING) - len(text), text)):
        codes = np.frombuffer(text, np.uint8)
        strands = [kmers(strand, 4, _K) for strand in (codes, other_strand(codes))]
        given, turned = (_count_shared(known, numbers) for numbers in strands)
        if is_turned and not _is_clear(given, turned):
            return None
        is_turned[text] = turned > given
        known[strands[turned > given]], known[-1] = True, False
    return [is_turned[text] for text in coded]


def confirm_turns(texts: list[str], proposed: list[bool]) -> list[bool]:
    """Tell which of the `proposed` texts really match the others better once turned."""
    if not any(proposed):
        return proposed
    coded = [text.encode().translate(DNA.codes) for text in texts]
    others = {codes for codes, turn in zip(coded, proposed, strict=True) if codes and not turn}
    staying = [np.frombuffer(codes, np.uint8) for codes in sorted(others)]
    known = np.zeros(4**_K + 1, dtype=bool)
    for codes in staying:
        known[kmers(codes, 4, _K)] = True
    known[-1] = False

    def is_better_turned(text: bytes) -> bool:
        codes = np.frombuffer(text, np.uint8)
        strands = codes, other_strand(codes)
        given, turned = (_count_shared(known, kmers(strand, 4, _K)) for strand in strands)
        if not _is_clear(given, turned):
            count = min(_MOST_PARTNERS, _MOST_CELLS // (len(codes) * max(map(len, staying))))
            if count:
                partners = staying[:: ceil(len(staying) / count)]
                given, turned = (sum(_score(one, two) for two in partners) for one in strands)
        return turned > given

    return [
        turn and len(codes) >= _SHORTEST_TO_TURN and is_better_turned(codes)
        for codes, turn in zip(coded, proposed, strict=True)
    ]


def _count_shared(known: Bools, numbers: Ints) -> int:
    """Count each k-mer once, or a tail of A's would outweigh the gene."""
    return len(set(numbers[known[numbers]].tolist()))


def _is_clear(given: int, turned: int) -> bool:
    return max(given, turned) > 2 * min(given, turned) + _CLEAR_LEAD


def _score(one: Bytes, other: Bytes) -> int:
    texts = (codes.tobytes().translate(DNA.letters).decode() for codes in (one, other))
    return int(pair_aligner(DNA).score(*texts))
