"""Tell which sequences are on the other strand: by shared k-mers, or else by aligning them."""

from collections import Counter
from math import ceil

import numpy as np
from Bio.Seq import reverse_complement, reverse_complement_rna

from phylocah.runtime.arrays import Bytes
from phylocah.seq.alphabets import DNA, MISSING
from phylocah.seq.checks.relatedness import score_pair
from phylocah.seq.kmers import kmers, other_strand

_SHORTEST_TO_TURN = 30  # in fewer letters, the other strand may match better by chance
_K = 12
_CLEAR_LEAD = 20  # k-mers, beyond twice those of the other strand
_CHANCE = 40  # about what one strand may score above the other, at most, against a stranger
_MOST_PARTNERS = 6
_MOST_CELLS = 25_000_000  # in one alignment


def turn_text(text: str) -> str:
    """Return the reverse complement of DNA or RNA, in its own letters and case."""
    return (reverse_complement_rna if "U" in text or "u" in text else reverse_complement)(text)


def find_turns(texts: list[str]) -> list[bool]:
    """Tell which texts are not on the majority's strand. One that shows neither is not turned."""
    coded = [text.encode().translate(DNA.codes) for text in texts]
    copies = Counter(coded)
    known = np.zeros(4**_K + 1, dtype=bool)
    is_turned: dict[bytes, bool] = {}
    settled: list[Bytes] = []
    doubtful: set[bytes] = set()
    lead = 0  # of the turned sequences over the others
    fullest_first = sorted(copies, key=lambda text: (text.count(MISSING) - len(text), text))
    for may_align in (False, True):  # which is slow, and later ones may bring the k-mers it lacks
        for text in (text for text in fullest_first if text not in is_turned):
            codes = np.frombuffer(text, np.uint8)
            strands = codes, other_strand(codes)
            numbers = [kmers(strand, 4, _K) for strand in strands]
            # Each k-mer counts once, or a tail of A's would outweigh the gene.
            given, other = (len(set(own[known[own]].tolist())) for own in numbers)
            is_clear = not settled or max(given, other) > 2 * min(given, other) + _CLEAR_LEAD
            turn = other > given if is_clear else None
            if turn is None and not may_align:
                continue
            if turn is None and len(text) >= _SHORTEST_TO_TURN:
                turn = _judge_by_aligning(strands, settled)
            if turn is None:  # its own relatives may still follow it
                doubtful.add(text)
                turn = lead > 0
            is_turned[text] = turn
            lead += copies[text] if turn else -copies[text]
            settled.append(strands[turn])
            known[numbers[turn]], known[-1] = True, False
    return [is_turned[text] != (lead > 0) and text not in doubtful for text in coded]


def _judge_by_aligning(strands: tuple[Bytes, Bytes], settled: list[Bytes]) -> bool | None:
    """Tell whether the second strand matches some of the `settled` better, or None if neither."""
    gain, partners = 0.0, settled[:: ceil(len(settled) / _MOST_PARTNERS)]
    for partner in filter(len, partners):
        spare = max(0, len(strands[0]) - _MOST_CELLS // len(partner)) // 2
        given, other = (score_pair(one[spare : len(one) - spare], partner, DNA) for one in strands)
        gain += other - given
        if abs(gain) > _CHANCE * len(partners):  # the others cannot undo that
            break
    return gain > 0 if abs(gain) > _CHANCE * len(partners) ** 0.5 else None
