"""Kinds of file that people bring and that phylocah does not read, with what to do about each."""

import re

from phylocah.errors import PhylocahError

_AS_TEXT = "save it as plain text"
_AS_FASTA = "export the sequences as FASTA"
_AS_TABLE = "save it as .xlsx or CSV"
_UNPACK = "unpack it and give the files inside"
_CONSENSUS = "make one consensus sequence for each sample and give those as FASTA"

# The first pattern that matches the start of a file names it.
_BINARY = (
    (rb"PK\x03\x04.*word/", "a Word document", _AS_TEXT),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", "an OpenDocument spreadsheet", _AS_TABLE),
    (rb"PK\x03\x04.*opendocument", "an OpenDocument file", _AS_TEXT),
    (rb"PK\x03\x04", "a zip archive", _UNPACK),
    (rb"\xd0\xcf\x11\xe0", "an old Word or Excel file (.doc, .xls)", f"{_AS_TEXT} or .xlsx"),
    (rb"%PDF-", "a PDF document", "copy its data to a plain text file"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", "give the data as text"),
    (rb".{256}\x00ustar", "a tar archive", _UNPACK),
    (rb"7z\xbc\xaf|Rar!\x1a", "a 7z or RAR archive", _UNPACK),
    (rb"ABIF\x00", "a sequencer's trace (.ab1)", _AS_FASTA),
    (rb"BAM\x01|CRAM[\x01-\x04]", "mapped reads (BAM or CRAM)", _CONSENSUS),
)
_TEXT = (
    (r"\{\\rtf", "a rich text (RTF) document", _AS_TEXT),
    (r"(?i:<!doctype html|<html)", "a web page", "download the data itself, as plain text"),
    (r"<\?xml", "an XML document", "export the data as FASTA, CSV or Newick"),
    (r"@.*\n[A-Za-z.\n]+\n\+", "sequencing reads (FASTQ)", _CONSENSUS),
    (r"@(?:HD|SQ)\t", "mapped reads (SAM)", _CONSENSUS),
    (r"##fileformat=VCF", "a list of variants (VCF)", _CONSENSUS),
    (r"##gff-version", "an annotation (GFF)", _AS_FASTA),
    (r"##maf", "a genome alignment (MAF)", _AS_FASTA),
    (r"(?i:#mega\s)", "a MEGA file", "export it from MEGA as FASTA, or as CSV if a matrix"),
    (r"ID   \S.*(?:BP|AA)\.\s", "an EMBL or UniProt flat file", _AS_FASTA),
    (r">(?:P1|F1|DL|DC|RL|RC);", "a PIR file", _AS_FASTA),
    (r"!!.A_MULTIPLE|PileUp\s|.*MSF: *\d+ +Type:", "a GCG alignment (MSF)", _AS_FASTA),
)


def refuse_foreign_bytes(start: bytes) -> None:
    for pattern, kind, advice in _BINARY:
        if re.match(pattern, start, re.DOTALL):
            raise _refusal(kind, advice)


def refuse_foreign_text(start: str) -> None:
    start = start.lstrip()[:4096]
    for pattern, kind, advice in _TEXT:
        if re.match(pattern, start):
            raise _refusal(kind, advice)


def _refusal(kind: str, advice: str) -> PhylocahError:
    return PhylocahError(f"this is {kind}, which phylocah does not read; {advice}")
