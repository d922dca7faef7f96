"""Align raw sequences with MAFFT, to one result whatever their order and their strands."""

import numpy as np
from Bio.Seq import reverse_complement, reverse_complement_rna

from phylocah.runtime.memory import require
from phylocah.seq.align.filling import Filled, filled
from phylocah.seq.align.mafft import IS_PORT, run_mafft
from phylocah.seq.align.plan import ELSEWHERE, TooBigToAlign
from phylocah.seq.align.strands import confirmed, evident
from phylocah.seq.alphabets import DNA, Alphabet
from phylocah.seq.encoding import Record
from phylocah.seq.kmers import kmers

MAX_SEQUENCES = 10_000  # distinct ones
MAX_LENGTH = 300_000
MAX_CELLS = 2 * 10**11

# MAFFT cuts close sequences at anchors. Distant ones fill a table of every site against every site.
_LONGEST_IN_ONE_TABLE = 12_000
_BYTES_A_CELL, _BYTES_A_CELL_IN_PORT = 8, 12


def aligned(records: list[Record], alphabet: Alphabet) -> tuple[list[Record], list[str]]:
    """Return the records, whose letters must be valid, with new gaps; and those turned round."""
    texts = [text.replace("-", "") for _, text in records]
    turned, rows = _strands(texts, alphabet)
    texts = [_other_strand(text) if turned[k] else text for k, text in enumerate(texts)]
    rows = rows or _rows(texts, alphabet, turn=False)[0]
    names = [name for name, _ in records]
    reverse = sorted(name for name, one in zip(names, turned, strict=True) if one)
    return list(zip(names, map(_with_gaps, texts, rows), strict=True)), reverse


def on_columns_of_last(rows: list[Record], turned: list[str]) -> tuple[list[Record], list[str]]:
    """Return what `aligned` did without its last row, on that row's strand and columns."""
    if rows[-1][0] in turned:
        turned = sorted({name for name, _ in rows} - set(turned))
        rows = [(name, _other_strand(text)) for name, text in rows]
    *letters, last = (np.frombuffer(text.encode(), np.uint8) for _, text in rows)
    texts = (row[last != ord("-")].tobytes().decode() for row in letters)
    return list(zip((name for name, _ in rows[:-1]), texts, strict=True)), turned


def _strands(texts: list[str], alphabet: Alphabet) -> tuple[list[bool], list[bytes] | None]:
    """Tell which texts to turn round, and give the rows if finding that out has aligned them."""
    if alphabet is not DNA:
        return [False] * len(texts), None
    if (turned := evident(texts)) is not None:
        return _fewer(turned), None
    rows, proposed = _rows(texts, alphabet, turn=True)
    if any(proposed):  # they are to be aligned again, as if the file had come the right way
        return confirmed(texts, _fewer(proposed)), None
    return proposed, rows


def _fewer(turned: list[bool]) -> list[bool]:
    """Keep the strand of the majority."""
    return [not one for one in turned] if 2 * sum(turned) > len(turned) else turned


def _rows(texts: list[str], alphabet: Alphabet, *, turn: bool) -> tuple[list[bytes], list[bool]]:
    """Give MAFFT each distinct sequence once, in plain capitals and in an order of their own."""
    unknown = alphabet.unknown[0].encode()
    keys = [text.encode().translate(alphabet.codes).translate(alphabet.letters) for text in texts]
    distinct = sorted(set(keys) - {b""}, key=lambda key: (key.count(unknown) - len(key), key))
    rows, turned = distinct, [False] * len(distinct)
    if len(distinct) > 1:
        frugal = _plan(distinct, alphabet)
        whole = filled(distinct, alphabet)
        rows, turned = run_mafft([one.text for one in whole], alphabet, turn=turn, frugal=frugal)
        rows = list(map(Filled.own_row, whole, rows, turned))
    row_of = dict(zip(distinct, rows, strict=True))
    is_turned = {key for key, one in zip(distinct, turned, strict=True) if one}
    blank = b"-" * max(map(len, rows), default=1)
    return [row_of.get(key, blank) for key in keys], [key in is_turned for key in keys]


def _plan(texts: list[bytes], alphabet: Alphabet) -> bool:
    """Refuse a job that is too big, and tell whether MAFFT must save memory."""
    longest = max(map(len, texts))
    if len(texts) > MAX_SEQUENCES or longest > MAX_LENGTH:
        raise TooBigToAlign(
            f"{len(texts):,} distinct sequences of up to {longest:,} letters are too much to align "
            f"here (at most {MAX_SEQUENCES:,}, of {MAX_LENGTH:,} letters)"
        )
    unshared = _unshared(texts, alphabet)
    distant = sum(len(t) for t, count in zip(texts, unshared, strict=True) if 2 * count > len(t))
    frugal = longest > _LONGEST_IN_ONE_TABLE and distant > 0
    if frugal and distant * longest > MAX_CELLS:
        raise TooBigToAlign(
            f"these sequences are too long (up to {longest:,} letters) and too different "
            "to align here"
        )
    # A table spans a stretch without anchors, and shared k-mers are such anchors.
    side = 0 if frugal else min(max(unshared), _LONGEST_IN_ONE_TABLE)
    table = _BYTES_A_CELL * side**2
    if IS_PORT:
        table = _BYTES_A_CELL_IN_PORT * (longest if distant else max(unshared)) ** 2
    require(table + _BYTES_A_CELL * len(texts) ** 2, "aligning", ELSEWHERE)
    return frugal


def _unshared(texts: list[bytes], alphabet: Alphabet) -> list[int]:
    """Return how many sites of each text start no k-mer of the first."""
    states, k = len(alphabet.plain), 12 if alphabet is DNA else 5
    codes = (np.frombuffer(text.translate(alphabet.codes), np.uint8) for text in texts)
    known = np.zeros(states**k + 1, dtype=bool)
    known[kmers(next(codes), states, k)] = True
    known[-1] = False
    return [0, *(len(row) - int(known[kmers(row, states, k)].sum()) for row in codes)]


def _other_strand(text: str) -> str:
    return (reverse_complement_rna if "U" in text or "u" in text else reverse_complement)(text)


def _with_gaps(text: str, row: bytes) -> str:
    letters = np.frombuffer(row, np.uint8).copy()
    letters[letters != ord("-")] = np.frombuffer(text.encode(), np.uint8)
    return letters.tobytes().decode()
