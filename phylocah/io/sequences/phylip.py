"""Aligned sequences in PHYLIP format: strict or relaxed, interleaved or sequential, and PAML's."""

import re
import string
from itertools import dropwhile, takewhile
from typing import NamedTuple

from phylocah.errors import PhylocahError, warn
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import is_ordinary
from phylocah.seq.encoding import Record

_COUNTS = re.compile(r"\s*(\d{1,9}) +(\d{1,9})([ A-Za-z]*)")  # sequences, sites, PAML's options
_LETTER = "[A-Za-z?.*~-]"
# Four letters; or the rest of a line in tens, maybe with a position; or codons.
_END_OF_LETTERS = re.compile(
    rf"(?:\S.*{_LETTER}{{4}}|{_LETTER}{{10}} {_LETTER}+(?: +\d+)?|(?: [ACGTN?.-]{{3}}){{2}})$"
)
# Where a name ends: at a space, after ten characters, or at two spaces or the end of the line.
_RELAXED, _STRICT, _PAML = " ", "", "  "
_STOPS = {"", "*", "TAA", "TAG", "TGA", "AGA", "AGG"}  # the last two in mitochondria


class _Reading(NamedTuple):
    """The file as one layout has it."""

    names: list[str]
    rows: list[list[str]]  # the letters of each sequence, line by line
    rest: list[str]  # the lines after the last site
    is_paml: bool = False

    def records(self) -> tuple[Record, ...]:
        return tuple(zip(map(Name, self.names), map("".join, self.rows), strict=True))

    def oddities(self) -> tuple[bool, ...]:
        """Signs, the surest first, that names were taken for letters, or letters for names."""
        letters = "".join(map("".join, self.rows))
        return (
            not is_ordinary(letters),
            len({tuple(map(len, row)) for row in self.rows}) > 1,
            not (letters.isupper() or letters.islower()),
        )


def is_phylip(head: str) -> bool:
    """Two counts, then letters. A distance matrix has one count, and points have only numbers."""
    counts, lines = _split_counts(head)
    if counts is None:
        return False
    # In PAML's interleaved layout, the names and a position come before any letter.
    top = lines[: int(counts[1]) + 2 if "I" in counts[3] else 2]
    return any(_END_OF_LETTERS.search(line[-40:]) for line in top)


def read_phylip(text: str) -> list[Record]:
    """Try each layout, since the file does not say which it has, and keep the one that fits."""
    counts, lines = _split_counts(text)
    assert counts is not None
    count, sites = int(counts[1]), int(counts[2])
    if "P" in counts[3].upper():
        raise PhylocahError("sequences.paml-patterns")
    readings = _fit(lines, count, sites, _RELAXED, _STRICT) or _fit(lines, count, sites, _PAML)
    if any(_COUNTS.fullmatch(one.rest[0]) and _goes_on(one) for one in readings if one.rest):
        raise PhylocahError("sequences.several-alignments")
    readings = [reading for reading in readings if not _goes_on(reading)]
    fewest = min((reading.oddities() for reading in readings), default=None)
    readings = [reading for reading in readings if reading.oddities() == fewest]
    if len({reading.records() for reading in readings}) != 1:
        code = "sequences.phylip-ambiguous" if readings else "sequences.phylip-misfit"
        raise PhylocahError(code, count=count, sites=sites)
    if notes := readings[0].rest:
        warn("sequences.notes-left-out", line=notes[0].strip())
    if longer := [name for name, text in readings[0].records() if len(text) > sites]:
        warn("sequences.beyond-sites", names=longer, sites=sites)
    return [(name, text[:sites]) for name, text in readings[0].records()]


def _fit(lines: list[str], count: int, sites: int, *name_ends: str) -> list[_Reading]:
    layouts = _read_interleaved, _read_sequential
    readings = (layout(lines, count, sites, end) for layout in layouts for end in name_ends)
    return [one for one in readings if len(one.rows) == count and _has_sites(one, sites)]


def _has_sites(reading: _Reading, sites: int) -> bool:
    """PAML skips what a row's last line has beyond the sites announced, such as a stop codon.

    In one row alone, anything else is more likely a letter too many, which shifts the others.
    """
    lengths = {sum(map(len, row)) for row in reading.rows}
    if min(lengths, default=0) < sites or lengths == {sites} or not reading.is_paml:
        return lengths == {sites}
    return len(lengths) == 1 or {text[sites:].upper() for _, text in reading.records()} <= _STOPS


def _split_counts(text: str) -> tuple[re.Match[str] | None, list[str]]:
    lines = filter(None, map(str.rstrip, re.split(r"\n>?", text.replace("\t", " "))))
    counts = _COUNTS.fullmatch(next(lines, ""))
    if counts and "G" in counts[3] and "C" not in counts[3]:  # PAML gives the gene of each site
        return counts, list(dropwhile(lambda line: re.fullmatch(r" *G?[\d ]+", line), lines))
    return counts, list(lines)


def _keep_letters(line: str) -> str:
    """Return a line without its spaces, and without a position at its end."""
    words = line.split()
    return "".join(words[:-1] if len(words) > 1 and words[-1].isdigit() else words)


def _split_row(line: str, name_end: str) -> Record:
    name, letters = line.strip().partition(name_end)[::2] if name_end else (line[:10], line[10:])
    return name.strip(), _keep_letters(letters)


def _read_interleaved(lines: list[str], count: int, sites: int, name_end: str) -> _Reading:
    top = [_split_row(line, name_end) for line in lines[:count]]
    names, rows = [name for name, _ in top], [[letters] for _, letters in top]
    rest = [line for line in lines[count:] if not line.strip().isdigit()]  # PAML's positions
    repeats_names = [_split_row(line, name_end)[0] for line in rest[:count]] == names
    used, length = 0, len(top[0][1]) if top else sites
    while length < sites and used + count <= len(rest):
        for name, row, line in zip(names, rows, rest[used : used + count], strict=True):
            again, letters = _split_row(line, name_end)
            row.append(letters if repeats_names and again == name else _keep_letters(line))
        used, length = used + count, length + len(rows[0][-1])
    return _Reading(names, rows, rest[used:])


def _read_sequential(lines: list[str], count: int, sites: int, name_end: str) -> _Reading:
    names: list[str] = []
    rows, rest = [], iter(lines)
    while len(names) < count and (line := next(rest, "")):
        name, letters = _split_row(line, name_end)
        row, length = [letters], len(letters)
        while length < sites and (line := next(rest, "")):
            row.append(_keep_letters(line))
            length += len(row[-1])
        names.append(name)
        rows.append(row)
    return _Reading(names, rows, list(rest), name_end == _PAML)


def _goes_on(reading: _Reading) -> bool:
    """Tell more sequences from notes: their lines end as those of the sequences could."""
    first = "".join(reading.rows[0])
    letters = "?.*~-"
    if first != first.lower():
        letters += string.ascii_uppercase
    if first != first.upper():
        letters += string.ascii_lowercase
    for line in takewhile(lambda line: not line.lstrip().startswith("//"), reading.rest[:3]):
        text = _keep_letters(line)
        is_rule = len(set(text)) == 1 and not text.isalpha()
        if text and not is_rule and not text[-min(4, len(first)) :].strip(letters):
            return True
    return False
