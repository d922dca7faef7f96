"""Sequences in the .edi format of Anagène, which French schools use."""

import re

from phylocah.errors import PhylocahError, quoted
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import bare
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
    if _letters(top):
        raise _headless("comes first")
    for start in range(0, len(fields), 4):
        name, kind, offset, rest = (field.strip() for field in fields[start : start + 4])
        body, *after = re.split(r"(?m)^;-[ \t]*$", rest)
        if _letters("".join(after)):
            raise _headless(f"follows {quoted([name])}")
        letters = _letters(body)
        if kind == _THREE_LETTERS:
            letters = _in_one_letter(name, letters)
        records.append((Name(name), letters))
        offsets.append(int(offset))
        examples.setdefault(kind == _NUCLEIC, name)
    if len(examples) > 1:
        raise PhylocahError(
            f"{quoted([examples[True]])} is DNA or RNA but {quoted([examples[False]])} is a "
            "protein; in Anagène, save the sequences of one kind in a file of their own"
        )
    return _laid_out(records, offsets) if len(set(offsets)) > 1 else records


def _letters(text: str) -> str:
    return bare(re.sub(r"(?m)^;.*", "", text))


def _headless(place: str) -> PhylocahError:
    return PhylocahError(
        f"the sequence that {place} lacks a line '; name', '; Type' or '; Dec'; "
        "save the file again from Anagène"
    )


def _in_one_letter(name: str, text: str) -> str:
    from Bio.SeqUtils import seq1

    letters = seq1(text, _MARKS, undef_code="!")
    if "!" in letters or len(text) % 3:
        site = (letters + "!").index("!")
        raise PhylocahError(
            f"{quoted([name])} has {text[3 * site : 3 * site + 3]!r} at site {site + 1:,}, "
            "which is not an amino acid in three letters; correct it"
        )
    return letters


def _laid_out(records: list[Record], offsets: list[int]) -> list[Record]:
    """Put the sequences under one another as Anagène's window shows them."""
    left = min(offsets)
    rows = [
        (name, "-" * (offset - left) + letters if letters else "")
        for (name, letters), offset in zip(records, offsets, strict=True)
    ]
    width = max(len(letters) for _, letters in rows)
    return [(name, letters and letters.ljust(width, "-")) for name, letters in rows]
