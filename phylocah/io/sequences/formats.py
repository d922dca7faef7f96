"""Tell the format of a file of sequences, and read its records."""

import re
import warnings
from collections.abc import Iterable

from phylocah.errors import PhylocahError, quoted
from phylocah.io.sequences import anagene, biopython, fasta, headerless, mega, nexus, phylip
from phylocah.io.sequences.table import is_sequence_table, read_sequence_table, sheet_lines
from phylocah.io.text import Source
from phylocah.runtime import memory
from phylocah.seq.encoding import Record

# Telling what a workbook holds means reading it once more, which is slow for a large one.
_LARGEST_WORKBOOK_TO_TELL = 1_000_000
_BYTES_A_CHARACTER = 16  # at the peak of Biopython's parsers
# How each format starts, in the order in which they are tried.
_STARTS = {
    "nexus": r"(?i)\A\s*#NEXUS",
    "stockholm": r"\A\s*# STOCKHOLM",
    "clustal": r"\A\s*(?:CLUSTAL|(?:MUSCLE|PROBCONS|MSAPROBS|Kalign|Biopython) .*alignment)",
    "genbank": r"(?m)^LOCUS {5,}\S",
    "mega": r"(?i)\A\s*#MEGA\s",
    "anagene": anagene.HEADER,
    "fasta": fasta.START,
}


def holds_sequences(source: Source) -> bool:
    """Tell from an input's first lines, and without using them up, whether it is sequences."""
    if source.workbook is not None and len(source.workbook) <= _LARGEST_WORKBOOK_TO_TELL:
        with warnings.catch_warnings(action="ignore"):  # whoever reads it says which sheet
            source = _as_text(source)
    match _format(source.head):
        case "nexus":
            return not nexus.holds_only_distances(source.head)
        case "mega":
            return not mega.holds_distances(source.head)
        case found:
            return found is not None


def _format(head: str) -> str | None:
    for name, start in _STARTS.items():
        if re.search(start, head):
            return name
    if phylip.is_phylip(head):
        return "phylip"
    if headerless.is_one_sequence(head):
        return "headerless"
    return "table" if is_sequence_table(head) else None


def _as_text(source: Source) -> Source:
    if source.workbook is None:
        return source
    lines = sheet_lines(source.workbook)
    return Source(source.label, "".join(lines[:100]), iter(lines))


def _whole(source: Source) -> str:
    """Return all the text, for a parser that needs it so, or stop once that is too much."""
    lines = memory.watch(source.lines, len, "sequences.as-fasta", times=_BYTES_A_CHARACTER)
    return "".join(lines).lstrip()


def parse_records(source: Source, with_species: bool) -> Iterable[Record]:
    source = _as_text(source)
    match _format(source.head):
        case "fasta":
            return fasta.read_fasta(source.blocks or source.lines)
        case "table":
            return read_sequence_table(source.head, source.lines)
        case "genbank":
            return biopython.read_genbank(_whole(source), with_species)
        case "clustal":
            return biopython.read_clustal(_whole(source))
        case "stockholm":
            return biopython.read_stockholm(_whole(source))
        case "nexus":
            return nexus.read_nexus(_whole(source))
        case "phylip":
            return phylip.read_phylip(_whole(source))
        case "mega":
            return mega.read_mega(_whole(source))
        case "anagene":
            return anagene.read_anagene(_whole(source))
        case "headerless":
            return headerless.read_headerless(_whole(source), source.label)
    start = quoted(source.head.strip().split("\n", 1)[:1])
    raise PhylocahError(
        f"no sequences were recognised: it starts with {start}; give FASTA (a line with '>' and "
        "a name above each sequence), Clustal, PHYLIP, NEXUS, MEGA, Stockholm, GenBank or Anagène"
        "; a table must be the only input, with all its rows in one file"
    )
