"""Sequences in the .edi format of Anagène, which French schools use."""

import re

from phylocah.errors import PhylocahError
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import strip_layout
from phylocah.seq.encoding import Record

# The name, the type, and the offset ("décalage"): the number of empty places on the left.
HEADER = r"(?m)^;(.*)\n\s*; *Type +([123])[ \t]*\n\s*; *Dec +(-?\d{1,6})[ \t]*$"

_NUCLEIC, _THREE_LETTERS = "1", "2"
_MARKS = {"Ter": "*", "End": "*", "***": "*", "---": "-"}


def read_anagene(text: str) -> list[Record]:
    records: list[Record] = []
    offsets = []
    examples: dict[bool, str] = {}  # a name for DNA (True) and one for protein (False)
    top, *fields = re.split(HEADER, text)
    if _keep_letters(top):
        raise PhylocahError("sequences.anagene-first-headless")
    for start in range(0, len(fields), 4):
        name, kind, offset, rest = (field.strip() for field in fields[start : start + 4])
        body, *after = re.split(r"(?m)^;-[ \t]*$", rest)
        if _keep_letters("".join(after)):
            raise PhylocahError("sequences.anagene-headless", name=name)
        letters = _keep_letters(body)
        if kind == _THREE_LETTERS:
            letters = _shorten_residues(name, letters)
        records.append((Name(name), letters))
        offsets.append(int(offset))
        examples.setdefault(kind == _NUCLEIC, name)
    if len(examples) > 1:
        raise PhylocahError("sequences.anagene-mixed", dna=examples[True], protein=examples[False])
    return _apply_offsets(records, offsets) if len(set(offsets)) > 1 else records


def _keep_letters(text: str) -> str:
    return strip_layout(re.sub(r"(?m)^;.*", "", text))


def _shorten_residues(name: str, text: str) -> str:
    from Bio.SeqUtils import seq1

    letters = seq1(text, _MARKS, undef_code="!")
    if "!" in letters or len(text) % 3:
        site = (letters + "!").index("!")
        found = text[3 * site : 3 * site + 3]
        raise PhylocahError("sequences.not-a-residue", name=name, found=found, site=site + 1)
    return letters


def _apply_offsets(records: list[Record], offsets: list[int]) -> list[Record]:
    """Put the sequences under one another as Anagène's window shows them."""
    left = min(offsets)
    rows = [
        (name, "-" * (offset - left) + letters if letters else "")
        for (name, letters), offset in zip(records, offsets, strict=True)
    ]
    width = max(len(letters) for _, letters in rows)
    return [(name, letters and letters.ljust(width, "-")) for name, letters in rows]
