"""Align raw sequences with MAFFT, to one result whatever their order and their strands."""

from typing import NamedTuple

import numpy as np
from Bio.Seq import reverse_complement, reverse_complement_rna

from phylocah.runtime.memory import require
from phylocah.seq.align.filling import Filled, fill_missing_runs
from phylocah.seq.align.mafft import IS_PORT, Mode, run_mafft
from phylocah.seq.align.plan import TooBigToAlign
from phylocah.seq.align.strands import confirm_turns, find_evident_turns
from phylocah.seq.alphabets import DNA, Alphabet
from phylocah.seq.kmers import kmers

MAX_SEQUENCES = 10_000  # distinct ones
MAX_LENGTH = 300_000
MAX_CELLS = 2 * 10**11

# L-INS-i aligns every pair, which takes some seconds at these limits.
_ACCURATE_SEQUENCES, _ACCURATE_LENGTH, _ACCURATE_LETTERS = 200, 3000, 30_000
_FEW_LETTERS = 8000  # and here so little time that close sequences get it too
# MAFFT cuts close sequences at anchors. Distant ones fill a table of every site against every site.
_LONGEST_IN_ONE_TABLE = 12_000
_BYTES_A_CELL, _BYTES_A_CELL_IN_PORT = 8, 12


class Multiple(NamedTuple):
    rows: list[str]
    turned: list[bool]
    mode: Mode


def align_texts(texts: list[str], alphabet: Alphabet) -> Multiple:
    """Put gaps in texts of valid letters, once those on the other strand are turned round."""
    turned = find_evident_turns(texts) if alphabet is DNA else [False] * len(texts)
    found = None
    if turned is None:
        found = _align_distinct(texts, alphabet, turn=True)
        turned = confirm_turns(texts, _keep_majority_strand(found.turned))
    turned = _keep_majority_strand(turned)
    texts = [_turn(text) if one else text for text, one in zip(texts, turned, strict=True)]
    if found is None or any(found.turned) or _is_small(_list_distinct(texts, alphabet)[1]):
        found = _align_distinct(texts, alphabet, turn=False)  # as if all had come the right way
    return Multiple(list(map(_copy_gaps, texts, found.rows)), turned, found.mode)


def keep_columns_of_last(found: Multiple) -> Multiple:
    """Return an alignment without its last row, on that row's strand and columns."""
    rows = list(map(_turn, found.rows)) if found.turned[-1] else found.rows
    *letters, last = (np.frombuffer(text.encode(), np.uint8) for text in rows)
    texts = [row[last != ord("-")].tobytes().decode() for row in letters]
    return Multiple(texts, [one != found.turned[-1] for one in found.turned[:-1]], found.mode)


def _keep_majority_strand(turned: list[bool]) -> list[bool]:
    return [not one for one in turned] if 2 * sum(turned) > len(turned) else turned


def _list_distinct(texts: list[str], alphabet: Alphabet) -> tuple[list[bytes], list[bytes]]:
    """Return the texts in plain capitals, and each of those once, the fullest first."""
    unknown = alphabet.unknown[0].encode()
    keys = [text.encode().translate(alphabet.codes).translate(alphabet.letters) for text in texts]
    return keys, sorted(set(keys) - {b""}, key=lambda key: (key.count(unknown) - len(key), key))


def _align_distinct(texts: list[str], alphabet: Alphabet, *, turn: bool) -> Multiple:
    """Give MAFFT each distinct sequence once, in an order of their own."""
    keys, distinct = _list_distinct(texts, alphabet)
    rows, turned = distinct, [False] * len(distinct)
    mode, frugal = _plan(distinct or [b""], alphabet, may_be_slow=not turn)
    if len(distinct) > 1:
        whole = fill_missing_runs(distinct, alphabet)
        given = [one.text for one in whole]
        rows, turned = run_mafft(given, alphabet, mode, turn=turn, frugal=frugal)
        rows = list(map(Filled.own_row, whole, rows, turned))
    row_of = {key: row.decode() for key, row in zip(distinct, rows, strict=True)}
    is_turned = {key for key, one in zip(distinct, turned, strict=True) if one}
    blank = "-" * max(map(len, rows), default=1)
    return Multiple([row_of.get(key, blank) for key in keys], [k in is_turned for k in keys], mode)


def _is_small(texts: list[bytes]) -> bool:
    lengths = [0, *map(len, texts)]
    are_few = len(texts) < _ACCURATE_SEQUENCES and sum(lengths) <= _ACCURATE_LETTERS
    return are_few and max(lengths) < _ACCURATE_LENGTH


def _plan(texts: list[bytes], alphabet: Alphabet, *, may_be_slow: bool) -> tuple[Mode, bool]:
    """Refuse a job that is too big. Return MAFFT's mode, and whether it must save memory."""
    longest = max(map(len, texts))
    if len(texts) > MAX_SEQUENCES or longest > MAX_LENGTH:
        limits = {"most": MAX_SEQUENCES, "length": MAX_LENGTH}
        raise TooBigToAlign("align.too-many", count=len(texts), longest=longest, **limits)
    unshared = _count_unshared(texts, alphabet)
    distant = sum(len(t) for t, count in zip(texts, unshared, strict=True) if 2 * count > len(t))
    frugal = longest > _LONGEST_IN_ONE_TABLE and distant > 0
    if frugal and distant * longest > MAX_CELLS:
        raise TooBigToAlign("align.too-long", longest=longest)
    # A table spans a stretch without anchors, and shared k-mers are such anchors.
    side = 0 if frugal else min(max(unshared), _LONGEST_IN_ONE_TABLE)
    table = _BYTES_A_CELL * side**2
    if IS_PORT:
        table = _BYTES_A_CELL_IN_PORT * (longest if distant else max(unshared)) ** 2
    require(table + _BYTES_A_CELL * len(texts) ** 2, "align.memory", "align.elsewhere")
    if frugal:
        return "FFT-NS-1", frugal
    letters = sum(map(len, texts))
    if may_be_slow and _is_small(texts) and (2 * distant > letters or letters <= _FEW_LETTERS):
        return "L-INS-i", frugal
    return "FFT-NS-2" if distant else "FFT-NS-1", frugal


def _count_unshared(texts: list[bytes], alphabet: Alphabet) -> list[int]:
    """Return how many sites of each text start no k-mer of the first."""
    states, k = len(alphabet.plain), 12 if alphabet is DNA else 5
    codes = (np.frombuffer(text.translate(alphabet.codes), np.uint8) for text in texts)
    known = np.zeros(states**k + 1, dtype=bool)
    known[kmers(next(codes), states, k)] = True
    known[-1] = False
    return [0, *(len(row) - int(known[kmers(row, states, k)].sum()) for row in codes)]


def _turn(text: str) -> str:
    return (reverse_complement_rna if "U" in text or "u" in text else reverse_complement)(text)


def _copy_gaps(text: str, row: str) -> str:
    letters = np.frombuffer(row.encode(), np.uint8).copy()
    letters[letters != ord("-")] = np.frombuffer(text.encode(), np.uint8)
    return letters.tobytes().decode()
