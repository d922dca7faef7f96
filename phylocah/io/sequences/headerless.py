"""A file that holds the letters of one sequence and no name, as sequencers' .seq files do."""

import re
from pathlib import PurePath

import numpy as np

from phylocah.errors import PhylocahError
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import strip_layout
from phylocah.seq.alphabets import DNA, guess_alphabet
from phylocah.seq.encoding import Record

# Letters in one run, in tens or in codons, maybe after a position.
_LETTER = "[A-Za-z?*-]"
_LINE = re.compile(
    rf"(?:(\d{{1,9}})\s+)?"
    rf"({_LETTER}++|(?:{_LETTER}{{10}} )++{_LETTER}{{1,10}}|(?:{_LETTER}{{3}} )++{_LETTER}{{1,3}})"
)
_NARROWEST = 30  # shorter lines may be a list of words
_FEWEST_BASES = 10


def is_one_sequence(text: str) -> bool:
    """Tell one sequence, on a line or wrapped at one width, from a list of words or sequences."""
    rows, sites = [], 0
    for line in filter(None, map(str.strip, text.split("\n"))):
        found = _LINE.fullmatch(line)
        if not found or (found[1] and int(found[1]) != sites + 1):
            return False
        rows.append(found[2].replace(" ", ""))
        sites += len(rows[-1])
    if not rows:
        return False
    first, width = rows[0], len(rows[0])
    if guess_alphabet(first.encode()) is DNA:
        is_sequence = width >= (_FEWEST_BASES if len(rows) == 1 else _NARROWEST)
    else:
        is_sequence = width >= _NARROWEST and (first.isupper() or first.islower())
    is_wrapped = all(len(row) == width for row in rows[:-1]) and len(rows[-1]) <= width
    return is_sequence and is_wrapped and not _are_alike([row for row in rows if len(row) == width])


def read_headerless(text: str, path: str) -> list[Record]:
    if not is_one_sequence(text):
        raise PhylocahError("sequences.headerless")
    name = PurePath(re.sub(r"\.(?:gz|bz2|xz)$", "", path)).stem
    return [(Name(name), strip_layout(text))]


def _are_alike(rows: list[str]) -> bool:
    """The rows of an alignment agree from one to the next. Wrapped lines agree only by chance."""
    table = np.frombuffer("".join(rows).upper().encode(), np.uint8).reshape(len(rows), -1)
    known = ~np.isin(table, list(b"NX?-"))
    compared = known[1:] & known[:-1]
    if not compared.any():
        return False
    chance = ((np.bincount(table[known]) / known.sum()) ** 2).sum()
    return bool((table[1:] == table[:-1])[compared].mean() > chance + 0.25)
