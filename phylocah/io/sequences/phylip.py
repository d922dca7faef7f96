"""Aligned sequences in PHYLIP format: strict or relaxed, interleaved or sequential."""

import re

from phylocah.errors import PhylocahError, counted
from phylocah.io.sequences.headers import Name
from phylocah.seq.encoding import Record

# Two counts, then letters. A distance matrix has one count, then numbers.
START = (
    r"(?m)\A\s*\d{1,9}[ \t]+\d{1,9}[ \tA-Za-z]*\n\s*(?:\S.*\n)?"
    r"\S.*(?:[A-Za-z?.*~-]{4}|(?: [ACGTN?.-]{3}){3})[ \t]*$"  # PAML writes codons
)


def read_phylip(text: str) -> list[Record]:
    """Try each layout, since the file does not say which it has, and keep the one that fits."""
    first, *lines = (line for line in text.replace("\t", " ").split("\n") if line.strip())
    count, sites = map(int, re.findall(r"\d+", first))
    readings = set()
    for strict in (False, True):
        for rows in (_interleaved(lines, count, strict), _sequential(lines, sites, strict)):
            if len(rows) == count and {len(letters) for _, letters in rows} == {sites}:
                readings.add(tuple(rows))
    if len(readings) != 1:
        fault = "fit in more than one way" if readings else "do not fit"
        raise PhylocahError(
            f"this PHYLIP file announces {counted(count, 'sequence')} of {counted(sites, 'site')}, "
            f"and its lines {fault}; correct it, or export it again as FASTA"
        )
    return [(Name(name), letters) for name, letters in readings.pop()]


def _row(line: str, strict: bool) -> Record:
    name, letters = (line[:10], line[10:]) if strict else line.strip().partition(" ")[::2]
    return name.strip(), "".join(letters.split())


def _interleaved(lines: list[str], count: int, strict: bool) -> list[Record]:
    return [_row(" ".join(lines[k::count]), strict) for k in range(min(count, len(lines)))]


def _sequential(lines: list[str], sites: int, strict: bool) -> list[Record]:
    rows, rest = [], iter(lines)
    for line in rest:
        name, letters = _row(line, strict)
        while len(letters) < sites and (more := next(rest, "")):
            letters += "".join(more.split())
        rows.append((name, letters))
    return rows
