"""Aligned sequences in PHYLIP format: strict or relaxed, interleaved or sequential, and PAML's."""

import re
import string
from itertools import dropwhile, takewhile
from typing import NamedTuple

from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import is_ordinary
from phylocah.seq.encoding import Record

_COUNTS = re.compile(r"\s*(\d{1,9}) +(\d{1,9})([ A-Za-z]*)")  # sequences, sites, PAML's options
_LETTER = "[A-Za-z?.*~-]"
# Four letters; or the rest of a line in tens, maybe with a position; or codons.
_END_OF_LETTERS = re.compile(
    rf"(?:\S.*{_LETTER}{{4}}|{_LETTER}{{10}} {_LETTER}+(?: +\d+)?|(?: [ACGTN?.-]{{3}}){{2}})$"
)


class _Reading(NamedTuple):
    """The file as one layout has it."""

    names: list[str]
    rows: list[list[str]]  # the letters of each sequence, line by line
    rest: list[str]  # the lines after the last site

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
    counts, lines = _counts_and_lines(head)
    if counts is None:
        return False
    # In PAML's interleaved layout, the names and a position come before any letter.
    top = lines[: int(counts[1]) + 2 if "I" in counts[3] else 2]
    return any(_END_OF_LETTERS.search(line[-40:]) for line in top)


def read_phylip(text: str) -> list[Record]:
    """Try each layout, since the file does not say which it has, and keep the one that fits."""
    counts, lines = _counts_and_lines(text)
    assert counts is not None
    count, sites = int(counts[1]), int(counts[2])
    readings = [
        layout(lines, count, sites, strict)
        for layout in (_interleaved, _sequential)
        for strict in (False, True)
    ]
    readings = [
        reading
        for reading in readings
        if len(reading.rows) == count and {sum(map(len, row)) for row in reading.rows} == {sites}
    ]
    if any(_COUNTS.fullmatch(one.rest[0]) and _goes_on(one) for one in readings if one.rest):
        raise PhylocahError("it holds several alignments; give one at a time")
    readings = [reading for reading in readings if not _goes_on(reading)]
    fewest = min((reading.oddities() for reading in readings), default=None)
    readings = [reading for reading in readings if reading.oddities() == fewest]
    if len({reading.records() for reading in readings}) != 1:
        fault = "fit in more than one way" if readings else "do not fit"
        raise PhylocahError(
            f"this PHYLIP file announces {counted(count, 'sequence')} of {counted(sites, 'site')}, "
            f"and its lines {fault}; correct it, or export it again as FASTA"
        )
    if notes := readings[0].rest:
        warn(f"left out the notes after the last sequence, from {quoted([notes[0].strip()])} on")
    return list(readings[0].records())


def _counts_and_lines(text: str) -> tuple[re.Match[str] | None, list[str]]:
    lines = filter(None, map(str.rstrip, text.replace("\t", " ").split("\n")))
    counts = _COUNTS.fullmatch(next(lines, ""))
    if counts and "G" in counts[3] and "C" not in counts[3]:  # PAML gives the gene of each site
        return counts, list(dropwhile(lambda line: re.fullmatch(r" *G?[\d ]+", line), lines))
    return counts, list(lines)


def _letters(line: str) -> str:
    """Return a line without its spaces, and without a position at its end."""
    words = line.split()
    return "".join(words[:-1] if len(words) > 1 and words[-1].isdigit() else words)


def _row(line: str, strict: bool) -> Record:
    name, letters = (line[:10], line[10:]) if strict else line.strip().partition(" ")[::2]
    return name.strip(), _letters(letters)


def _interleaved(lines: list[str], count: int, sites: int, strict: bool) -> _Reading:
    top = [_row(line, strict) for line in lines[:count]]
    names, rows = [name for name, _ in top], [[letters] for _, letters in top]
    rest = [line for line in lines[count:] if not line.strip().isdigit()]  # PAML's positions
    repeats_names = [_row(line, strict)[0] for line in rest[:count]] == names
    used, length = 0, len(top[0][1]) if top else sites
    while length < sites and used + count <= len(rest):
        for name, row, line in zip(names, rows, rest[used : used + count], strict=True):
            again, letters = _row(line, strict)
            row.append(letters if repeats_names and again == name else _letters(line))
        used, length = used + count, length + len(rows[0][-1])
    return _Reading(names, rows, rest[used:])


def _sequential(lines: list[str], count: int, sites: int, strict: bool) -> _Reading:
    names: list[str] = []
    rows, rest = [], iter(lines)
    while len(names) < count and (line := next(rest, "")):
        name, letters = _row(line, strict)
        row, length = [letters], len(letters)
        while length < sites and (line := next(rest, "")):
            row.append(_letters(line))
            length += len(row[-1])
        names.append(name)
        rows.append(row)
    return _Reading(names, rows, list(rest))


def _goes_on(reading: _Reading) -> bool:
    """Tell more sequences from notes: their lines end as those of the sequences could."""
    first = "".join(reading.rows[0])
    letters = "?.*~-"
    if first != first.lower():
        letters += string.ascii_uppercase
    if first != first.upper():
        letters += string.ascii_lowercase
    for line in takewhile(lambda line: not line.lstrip().startswith("//"), reading.rest[:3]):
        text = _letters(line)
        is_rule = len(set(text)) == 1 and not text.isalpha()
        if text and not is_rule and not text[-min(4, len(first)) :].strip(letters):
            return True
    return False
