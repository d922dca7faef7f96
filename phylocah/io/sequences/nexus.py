"""The matrices of a NEXUS file (Maddison, Swofford and Maddison 1997), of letters or distances.

Biopython's parser is not used: it refuses names with hyphens, NOLABELS and HyPhy's own blocks.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from phylocah.errors import PhylocahError, warn
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import check_size, fill_dots
from phylocah.io.trees.tokens import NEXUS, Tokens
from phylocah.seq.encoding import Record

Line = tuple[int, list[str]]  # its number and its words

_STATES = re.compile(r"[{(][\w,]+[})]")  # {AG} or (A,G) is as missing as its IUPAC code
_OTHER_DATA = r"(?i)\bdatatype\s*=\s*(?:standard|continuous|restriction)"


class Matrix(NamedTuple):
    block: str
    taxa: list[str]
    form: str  # what DIMENSIONS and FORMAT say
    lines: Iterator[Line]

    def setting(self, key: str) -> str:
        """Return the last value of a key, "yes" if it stands alone, or "" if it is absent."""
        if re.search(rf"(?i)\b(?:no{key}\b|{key} = no\b)", self.form):
            return "no"
        values = re.findall(rf"(?i)\b{key}d?\b(?: = (\S+))?", self.form)
        return (values[-1] or "yes") if values else ""

    @property
    def is_interleaved(self) -> bool:
        return self.setting("interleave") not in ("", "no")

    @property
    def size(self) -> int:
        return int(count[:7]) if (count := self.setting("ntax")).isdecimal() else len(self.taxa)


def holds_only_distances(text: str) -> bool:
    has_letters = re.search(r"(?i)\bbegin\s+(?:data|characters)\s*;", text)
    has_distances = re.search(r"(?i)\bbegin\s+distances\s*;", text)
    return bool(has_distances and (not has_letters or re.search(_OTHER_DATA, text)))


def find_matrices(text: str) -> Iterator[Matrix]:
    """Yield each matrix, whose lines must be read before the next is asked for."""
    tokens, block, taxa, form = Tokens(text, NEXUS), "", list[str](), ""
    tokens.take()  # "#NEXUS"
    while tokens.kind != "end":
        command = tokens.take().lower() if tokens.at_name else ""
        if command == "matrix":
            yield Matrix(block, taxa, form, _read_lines(tokens))
        words = []
        while tokens.kind not in (";", "end"):
            words.append(tokens.take())
        tokens.take()
        if command == "begin":
            block, form = "".join(words).lower(), ""
        elif command == "taxlabels":
            taxa = words
        elif command in ("dimensions", "format"):
            form = " ".join([form, *words])


def _read_lines(tokens: Tokens) -> Iterator[Line]:
    number, place, words = 1, 0, list[str]()
    while tokens.kind != ";":
        if tokens.kind == "end":
            raise PhylocahError("sequences.cut-short", format="NEXUS", end=";")
        if (ends := tokens.text.count("\n", place, tokens.place)) and words:
            yield number, words
            words = []
        number, place = number + ends, tokens.place
        words.append(tokens.take())
    if words:
        yield number, words


def read_nexus(text: str) -> list[Record]:
    if holds_only_distances(text):  # they begin too far down to be told from the first lines
        raise PhylocahError("sequences.holds-distances", format="NEXUS")
    found = [_read_letters(m) for m in find_matrices(text) if m.block in ("data", "characters")]
    if len(found) != 1:
        raise PhylocahError("sequences.several-alignments" if found else "sequences.nexus-no-data")
    return found[0]


def _read_letters(matrix: Matrix) -> list[Record]:
    if re.search(_OTHER_DATA, matrix.form) or matrix.setting("transpose") not in ("", "no"):
        raise PhylocahError("sequences.nexus-other-data")
    sites = int(count) if (count := matrix.setting("nchar")).isdecimal() else 0
    marks = {matrix.setting("matchchar"): ".", matrix.setting("gap"): "-"}
    marks[matrix.setting("missing")] = "?"
    table = {ord(mark): meaning for mark, meaning in marks.items() if len(mark) == 1}
    records = [(name, "".join(parts).translate(table)) for name, parts in _gather(matrix, sites)]
    check_size("NEXUS", records, matrix.setting("ntax"), count)
    if matrix.setting("matchchar"):
        records = [fill_dots(record, records[0]) for record in records]
    return _keep_molecules(records, matrix.form) if "mixed" in matrix.form.lower() else records


def _gather(matrix: Matrix, sites: int) -> list[tuple[str, list[str]]]:
    """Return each name with the pieces of its row: a row goes on until it has all its sites."""
    is_interleaved = matrix.is_interleaved
    taxa = matrix.taxa if matrix.setting("labels") == "no" else []
    rows: list[tuple[str, list[str]]] = []
    known: dict[str, list[str]] = {}
    started, length, parts = 0, sites, list[str]()
    for _, words in matrix.lines:
        if is_interleaved or length >= sites:
            name = taxa[started % len(taxa)] if taxa else words.pop(0)
            if not is_interleaved or name not in known:
                rows.append((Name(name), known.setdefault(name, []) if is_interleaved else []))
            started, length, parts = started + 1, 0, known.get(name, rows[-1][1])
        parts.append(_STATES.sub("?", "".join(words)))
        length += len(parts[-1])
    return rows


def _keep_molecules(records: list[Record], form: str) -> list[Record]:
    """Of MrBayes's mixed(Standard:1-166,DNA:167-3246), keep the bases, or else the residues."""
    for kind in ("[dr]na", "protein"):
        if found := re.findall(rf"(?i)\b{kind} ?: ?(\d+) ?- ?(\d+)", form):
            parts = [slice(int(first) - 1, int(last)) for first, last in found]
            kept = [(name, "".join(text[part] for part in parts)) for name, text in records]
            warn("sequences.nexus-mixed", kept=len(kept[0][1]), sites=len(records[0][1]))
            return kept
    raise PhylocahError("sequences.nexus-other-data")
