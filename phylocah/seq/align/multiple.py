"""Align raw sequences with each other, to one result whatever their order and their strands."""

from typing import NamedTuple

import numpy as np

from phylocah.cah.items.history import Step
from phylocah.runtime.memory import require
from phylocah.seq.align import mafft
from phylocah.seq.align.plan import TooBigToAlign
from phylocah.seq.align.strands import find_turns, turn_text
from phylocah.seq.alphabets import DNA, Alphabet

MAX_SEQUENCES = 10_000  # distinct ones
MAX_LENGTH = 300_000

# From both of these on, MAFFT takes seconds. Among fewer, it is a little better on remote proteins.
_MANY_SEQUENCES, _MANY_LETTERS = 200, 300_000
_BYTES_A_LETTER, _BYTES_A_CELL = 20, 2
_PROGRESSIVE = Step(
    "The sequences were aligned progressively, in two passes, by profiles with affine gaps",
    "Feng and Doolittle (1987). J. Mol. Evol. 25:351–360",
)


class Multiple(NamedTuple):
    rows: list[str]
    turned: list[bool]
    step: Step
    by_mafft: bool


def align_texts(texts: list[str], alphabet: Alphabet) -> Multiple:
    """Put gaps in texts of valid letters, once those on the other strand are turned round."""
    count, longest = len(set(_write_plainly(texts, alphabet))), max(map(len, texts))
    if count > MAX_SEQUENCES or longest > MAX_LENGTH:
        limits = {"most": MAX_SEQUENCES, "length": MAX_LENGTH}
        raise TooBigToAlign("align.too-many", count=count, longest=longest, **limits)
    turned = find_turns(texts) if alphabet is DNA else [False] * len(texts)
    texts = [turn_text(text) if one else text for text, one in zip(texts, turned, strict=True)]
    # An aligner gets each distinct sequence once, the fullest first.
    keys, unknown = _write_plainly(texts, alphabet), alphabet.unknown[0].encode()
    distinct = sorted(set(keys) - {b""}, key=lambda key: (key.count(unknown) - len(key), key))
    letters = sum(map(len, distinct))
    are_many = len(distinct) >= _MANY_SEQUENCES and letters >= _MANY_LETTERS
    if by_mafft := not are_many or longest > mafft.LONGEST_IN_ONE_TABLE:
        rows, step = mafft.align_by_mafft(distinct, alphabet)
    else:
        from phylocah.seq.align.progressive.merging import align_progressively

        needed = _BYTES_A_LETTER * letters + _BYTES_A_CELL * longest**2
        require(needed, "align.memory", "align.elsewhere")
        rows, step = align_progressively(distinct, alphabet), _PROGRESSIVE
    row_of = dict(zip(distinct, rows, strict=True)) | {b"": b"-" * max(map(len, rows), default=1)}
    return Multiple(
        list(map(_copy_gaps, texts, map(row_of.__getitem__, keys))), turned, step, by_mafft
    )


def keep_columns_of_last(found: Multiple) -> Multiple:
    """Return an alignment without its last row, on that row's strand and columns."""
    rows = list(map(turn_text, found.rows)) if found.turned[-1] else found.rows
    *letters, last = (np.frombuffer(text.encode(), np.uint8) for text in rows)
    return found._replace(
        rows=[row[last != ord("-")].tobytes().decode() for row in letters],
        turned=[one != found.turned[-1] for one in found.turned[:-1]],
    )


def _write_plainly(texts: list[str], alphabet: Alphabet) -> list[bytes]:
    """Return the texts in capitals, with one letter for all that is unknown."""
    return [text.encode().translate(alphabet.codes).translate(alphabet.letters) for text in texts]


def _copy_gaps(text: str, row: bytes) -> str:
    letters = np.frombuffer(row, np.uint8).copy()
    letters[letters != ord("-")] = np.frombuffer(text.encode(), np.uint8)
    return letters.tobytes().decode()
