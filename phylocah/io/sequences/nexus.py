"""Aligned sequences in a NEXUS file's DATA or CHARACTERS block."""

import io
import re

from phylocah.errors import PhylocahError
from phylocah.io.sequences.biopython import parsing
from phylocah.io.sequences.headers import Name
from phylocah.seq.encoding import Record

_NAME_OR_STATES = re.compile(r"('[^'\n]*')|[{(][A-Za-z]{2,}[})]")
_OTHER_DATA = re.compile(r"(?i)\bdatatype\s*=\s*(?:standard|continuous|restriction|mixed)")
_DISTANCES = re.compile(r"(?i)\bbegin\s+distances\s*;")


def holds_only_distances(text: str) -> bool:
    has_matrix = re.search(r"(?i)\bbegin\s+(?:data|characters)\s*;", text)
    return bool(_DISTANCES.search(text) and (not has_matrix or _OTHER_DATA.search(text)))


def read_nexus(text: str) -> list[Record]:
    from Bio.Nexus.Nexus import Nexus

    if holds_only_distances(text):  # they begin too far down to be told from the first lines
        raise PhylocahError(
            "this NEXUS file holds distances only; give it alone, with --input-kind matrix"
        )
    if _OTHER_DATA.search(text):
        raise PhylocahError(
            "this NEXUS file's datatype is mixed, or not DNA or protein; export it as FASTA"
        )
    # Trees and sets of sites are of no use here: Biopython skips a block that it does not know.
    text = re.sub(r"(?i)\bbegin\s+(?:trees|sets|codons)\b", "begin other", text)
    # A site with several states, {AG} or (AG), is as missing as its IUPAC code.
    text = _NAME_OR_STATES.sub(lambda found: found[1] or "?", text)
    # Take every letter, for `encode` to check. The list that a datatype brings lacks X, for one.
    nexus = Nexus()
    nexus.valid_characters = "".join(set(text))
    with parsing("NEXUS"):
        try:
            nexus.read(io.StringIO(re.sub(r"(?i)\bdatatype\s*=\s*\w+", "", text)))
        finally:  # a second matrix replaces the first, and Biopython's complaint does not say so
            if len(nexus.taxlabels) > len(nexus.matrix or ()):
                raise PhylocahError("this NEXUS file holds several matrices; give one at a time")
    if not nexus.matrix:
        raise PhylocahError(
            "this NEXUS file has no DATA or CHARACTERS block of sequences; "
            "if it holds a tree, use `phylocah draw`"
        )
    marks = str.maketrans({nexus.gap or "-": "-", nexus.missing or "?": "?"})
    # The matrix's own keys hide a repeated name, as "name.copy".
    rows = zip(nexus.unaltered_taxlabels, nexus.matrix.values(), strict=True)
    return [(Name(name), str(row).translate(marks)) for name, row in rows]
