"""Aligned sequences in a NEXUS file's DATA or CHARACTERS block.

Biopython's parser is not used: it refuses names with hyphens, NOLABELS and HyPhy's own blocks.
"""

import re

from phylocah.errors import PhylocahError, warn
from phylocah.io.nexus_matrices import Matrix, find_matrices
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import check_size, translate_marks
from phylocah.seq.encoding import Record

_STATES = re.compile(r"[{(][\w,]+[})]")  # {AG} or (A,G) is as missing as its IUPAC code
_OTHER_DATA = r"(?i)\bdatatype\s*=\s*(?:standard|continuous|restriction)"


def holds_only_distances(text: str) -> bool:
    has_letters = re.search(r"(?i)\bbegin\s+(?:data|characters)\s*;", text)
    has_distances = re.search(r"(?i)\bbegin\s+distances\s*;", text)
    return bool(has_distances and (not has_letters or re.search(_OTHER_DATA, text)))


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
    records = [(name, "".join(parts)) for name, parts in _gather(matrix, sites)]
    check_size("NEXUS", records, matrix.setting("ntax"), count)
    records = translate_marks(records, *map(matrix.setting, ("matchchar", "gap", "missing")))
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
