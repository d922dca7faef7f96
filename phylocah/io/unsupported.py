"""Kinds of file that people bring and that phylocah does not read, with what to do about each."""

import re

from phylocah.errors import PhylocahError

_AS_TEXT = "save it as plain text"
_AS_FASTA = "export the sequences as FASTA"
_AS_TABLE = "save it as .xlsx or CSV"
_UNPACK = "unpack it and give the files inside"
_CONSENSUS = "make one consensus sequence for each sample and give those as FASTA"
_LOOKED_AT = 60_000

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
    (rb"ABIF\x00|\.scf\x00", "a sequencer's trace (.ab1, .scf)", _AS_FASTA),
    (rb"\t\x00{3}\x0eSnapGene", "a SnapGene file", _AS_FASTA),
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
    (
        r"#FormatVersion |>.*:\d+-\d+ [+-](?s:.*)\n=",
        "a genome alignment in blocks (XMFA)",
        "export its core as one FASTA alignment, as `harvesttools -M` does for Parsnp",
    ),
    (r"CHR\tPOS\tREF\t", "snippy's table of core SNPs", "give the core.aln that is beside it"),
    (
        r"CHROM[\t,]POS[\t,]TYPE[\t,]REF",
        "snippy's list of one sample's variants",
        "run snippy-core on all the samples and give its core.aln",
    ),
    (r"ID   \S.*(?:BP|AA)\.\s", "an EMBL or UniProt flat file", _AS_FASTA),
    (r">(?:P1|F1|D1|DL|DC|RL|RC|N1|N3);", "a PIR file", _AS_FASTA),
    (r"!!.A_MULTIPLE|PileUp\s|.*MSF: *\d+ +Type:", "a GCG alignment (MSF)", _AS_FASTA),
    (r"(?:.*\n){0,50}.* Check: +\d+ +\.\.", "a GCG file", _AS_FASTA),
    (r"(?:Seq-entry|Bioseq(?:-set)?) ::=", "an NCBI record in ASN.1", _AS_FASTA),
    (r"(?:# )?T?BLAST[NPX] \d+\.\d", "a BLAST report", "download the hits as FASTA"),
    (r"HMMER\d[./]", "a profile HMM", "give the alignment that it was built from"),
    (r"H\tVN:Z:|S\t\S+\t[ACGT]+\t[A-Z]{2}:", "an assembly graph (GFA)", _AS_FASTA),
    (r'(?:\[\s*)?\{\s*"', "a JSON document", "export the data as FASTA, CSV or Newick"),
)


def refuse_foreign_bytes(start: bytes) -> None:
    for pattern, kind, advice in _BINARY:
        if re.match(pattern, start, re.DOTALL):
            raise _refusal(kind, advice)


def refuse_foreign_text(start: str) -> None:
    start = start.lstrip()[:_LOOKED_AT]
    if re.match(r"<\?xml[^>]*>\s*<phyloxml", start):
        raise PhylocahError("it is a tree in phyloXML; to draw it, use `phylocah draw`")
    for pattern, kind, advice in _TEXT:
        if re.match(pattern, start):
            raise _refusal(kind, advice)
    if _is_a3m(start):
        raise _refusal(
            "an A3M alignment (insertions are in lower case, and not aligned)",
            "convert it to aligned FASTA, as HH-suite's `reformat.pl a3m fas` does",
        )


def _is_a3m(start: str) -> bool:
    """Tell gapped FASTA whose rows are of one length only without their lower-case letters."""
    rows = ["".join(row.split()) for row in re.split(r"(?m)^>.*", start)[1:]]
    if len(start) == _LOOKED_AT:
        rows = rows[:-1]
    if len({len(row) for row in rows}) < 2 or not any("-" in row for row in rows):
        return False
    return len({len(re.sub("[a-z]", "", row)) for row in rows}) == 1 and not rows[0].islower()


def _refusal(kind: str, advice: str) -> PhylocahError:
    return PhylocahError(f"this is {kind}, which phylocah does not read; {advice}")
