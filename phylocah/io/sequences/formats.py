"""Tell the format of a file of sequences, and read its records."""

import re
from collections.abc import Iterable

from phylocah.errors import PhylocahError
from phylocah.io.sequences import anagene, biopython, fasta, headerless, mega, nexus, phylip
from phylocah.io.sequences.table import is_sequence_table, read_sequence_table
from phylocah.io.text import Source
from phylocah.runtime import memory
from phylocah.seq.encoding import Record

_BYTES_A_CHARACTER = 16  # at the peak of Biopython's parsers
# How each format starts, in the order in which they are tried.
_STARTS = {
    "nexus": r"(?i)\A\s*+(?:\[[^\]]*+\]\s*+)*+#NEXUS",
    "stockholm": r"\A\s*# STOCKHOLM",
    "clustal": r"\A\s*(?:CLUSTAL|(?:MUSCLE|PROBCONS|MSAPROBS|Kalign|Biopython) .*alignment)",
    "genbank": r"(?m)^LOCUS {5,}\S",
    "mega": r"(?i)\A\s*#MEGA\s",
    "anagene": anagene.HEADER,
    "phylip": r"\A\s*\d+ +\d+[ A-Z]*\n\s*> *\n",  # PAML allows a ">" before a name
    "fasta": fasta.START,
}
_READERS = {
    "nexus": nexus.read_nexus,
    "stockholm": biopython.read_stockholm,
    "clustal": biopython.read_clustal,
    "mega": mega.read_mega,
    "anagene": anagene.read_anagene,
    "phylip": phylip.read_phylip,
}


def holds_sequences(source: Source) -> bool:
    """Tell from an input's first lines, and without using them up, whether it is sequences."""
    match _tell_format(source.head):
        case "nexus":
            return not nexus.holds_only_distances(source.head)
        case "mega":
            return not mega.holds_distances(source.head)
        case found:
            return found is not None


def _tell_format(head: str) -> str | None:
    for name, start in _STARTS.items():
        if re.search(start, head):
            return name
    if phylip.is_phylip(head):
        return "phylip"
    if headerless.is_one_sequence(head):
        return "headerless"
    return "table" if is_sequence_table(head) else None


def parse_records(source: Source, with_species: bool) -> Iterable[Record]:
    found = _tell_format(source.head)
    if found is None:
        raise PhylocahError("sequences.unknown-format", line=source.head.strip().partition("\n")[0])
    if found == "fasta":
        return fasta.read_fasta(source.blocks or source.lines)
    if found == "table":
        return read_sequence_table(source.head, source.lines)
    lines = memory.watch(source.lines, len, "sequences.as-fasta", times=_BYTES_A_CHARACTER)
    text = "".join(lines).lstrip()
    if found == "genbank":
        return biopython.read_genbank(text, with_species)
    if found == "headerless":
        return headerless.read_headerless(text, source.label)
    return _READERS[found](text)
