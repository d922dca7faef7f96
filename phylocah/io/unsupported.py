"""Kinds of file that people bring and that phylocah does not read."""

import re

from phylocah.errors import PhylocahError

_LOOKED_AT = 60_000

# The first pattern that matches the start of a file names it.
_BINARY = {
    "files.word": rb"PK\x03\x04.*word/",
    "files.opendocument": rb"PK\x03\x04.*opendocument",
    "files.zip": rb"PK\x03\x04",
    "files.old-office": rb"\xd0\xcf\x11\xe0",
    "files.pdf": rb"%PDF-",
    "files.picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "files.tar": rb".{256}\x00ustar",
    "files.rar": rb"7z\xbc\xaf|Rar!\x1a",
    "files.trace": rb"ABIF\x00|\.scf\x00",
    "files.snapgene": rb"\t\x00{3}\x0eSnapGene",
    "files.bam": rb"BAM\x01|CRAM[\x01-\x04]",
}
_TEXT = {
    "files.phyloxml": r"<\?xml[^>]*>\s*<phyloxml",
    "files.rtf": r"\{\\rtf",
    "files.html": r"(?i:<!doctype html|<html)",
    "files.xml": r"<\?xml",
    "files.fastq": r"@.*\n[A-Za-z.\n]+\n\+",
    "files.sam": r"@(?:HD|SQ)\t",
    "files.vcf": r"##fileformat=VCF",
    "files.gff": r"##gff-version",
    "files.maf": r"##maf",
    "files.xmfa": r"#FormatVersion |>.*:\d+-\d+ [+-](?s:.*)\n=",
    "files.snippy-core": r"CHR\tPOS\tREF\t",
    "files.snippy-sample": r"CHROM[\t,]POS[\t,]TYPE[\t,]REF",
    "files.embl": r"ID   \S.*(?:BP|AA)\.\s",
    "files.pir": r">(?:P1|F1|D1|DL|DC|RL|RC|N1|N3);",
    "files.msf": r"!!.A_MULTIPLE|PileUp\s|.*MSF: *\d+ +Type:",
    "files.gcg": r"(?:.*\n){0,50}.* Check: +\d+ +\.\.",
    "files.asn": r"(?:Seq-entry|Bioseq(?:-set)?) ::=",
    "files.blast": r"(?:# )?T?BLAST[NPX] \d+\.\d",
    "files.hmm": r"HMMER\d[./]",
    "files.gfa": r"H\tVN:Z:|S\t\S+\t[ACGT]+\t[A-Z]{2}:",
    "files.json": r'(?:\[\s*)?\{\s*"',
}


def refuse_foreign_bytes(start: bytes) -> None:
    for code, pattern in _BINARY.items():
        if re.match(pattern, start, re.DOTALL):
            raise PhylocahError(code)


def refuse_foreign_text(start: str) -> None:
    start = start.lstrip()[:_LOOKED_AT]
    for code, pattern in _TEXT.items():
        if re.match(pattern, start):
            raise PhylocahError(code)
    if _is_a3m(start):
        raise PhylocahError("files.a3m")


def _is_a3m(start: str) -> bool:
    """Tell gapped FASTA whose rows are of one length only without their lower-case letters."""
    rows = ["".join(row.split()) for row in re.split(r"(?m)^>.*", start)[1:]]
    if len(start) == _LOOKED_AT:
        rows = rows[:-1]
    if len({len(row) for row in rows}) < 2 or not any("-" in row for row in rows):
        return False
    return len({len(re.sub("[a-z]", "", row)) for row in rows}) == 1 and not rows[0].islower()
