"""Records out of Biopython: its objects, and the files that it reads with little help."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from phylocah.errors import PhylocahError
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import strip_layout
from phylocah.seq.encoding import Record

_CLUSTAL_TITLE = re.compile(r"(?:CLUSTALW?|PROBCONS|MUSCLE|MSAPROBS|Kalign|Biopython)(?:\s|$)")
_CONSERVATION = re.compile(r"[\s*:.+]*|\s[\s\d*:.+]*")


@contextmanager
def _catch_faults(title: str) -> Iterator[None]:
    """Turn whatever Biopython's parsers raise on a faulty file into one sentence."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (PhylocahError, MemoryError):
        raise
    except Exception as error:  # from ValueError to AssertionError and StopIteration
        detail = " ".join(str(error).split())[:160] or type(error).__name__
        raise PhylocahError("sequences.invalid", format=title, detail=detail) from error


def convert_record(record: Any, with_species: bool, row: str | None = None) -> Record:
    """Return the header and letters of a `SeqRecord`; `row` has them with gaps, if it does not."""
    name, description = str(record.id), " ".join(record.description.split())
    if description in ("", name, "<unknown description>"):
        header: str = Name(name)
    else:
        header = description if description.startswith(f"{name} ") else f"{name} {description}"
    if with_species and (species := record.annotations.get("organism", "").strip(". ")):
        header = f"{header} [organism={species}]"
    if row is None and (record.seq is None or not record.seq.defined):
        raise PhylocahError("sequences.record-without-letters", name=name)
    return header, strip_layout(row or str(record.seq))


def read_genbank(text: str, with_species: bool) -> list[Record]:
    from Bio import SeqIO

    _require_end(text, "GenBank")
    with _catch_faults("GenBank"):
        records = [
            convert_record(r, with_species) for r in SeqIO.parse(io.StringIO(text), "genbank")
        ]
    if len(records) != len(re.findall("^LOCUS ", text, re.MULTILINE)):
        raise PhylocahError("sequences.cut-short", format="GenBank", end="//")
    return records


def read_stockholm(text: str) -> list[Record]:
    _require_end(text, "Stockholm")
    return _read_alignment(text.replace("\t", " "), "Stockholm")


def read_clustal(text: str) -> list[Record]:
    # Biopython knows the titles of some aligners only, and wants every block in the same columns.
    rows = [_split_clustal_row(line) for line in text.split("\n")[1:]]
    width = max((len(name) for name, _ in rows), default=0)
    text = "\n".join(["CLUSTAL", *(f"{name:{width}} {letters}".strip() for name, letters in rows)])
    if _CLUSTAL_TITLE.match(text.rstrip().rpartition("\n")[2]):  # it would wait for ever
        raise PhylocahError("sequences.clustal-title")
    return _read_alignment(f"{text}\n\n", "Clustal")


def _split_clustal_row(line: str) -> Record:
    """Return a line's name and letters, without a count after them or spaces between tens."""
    if _CONSERVATION.fullmatch(line):
        return "", ""
    name, *words = line.split()
    if words and words[-1].isdigit():
        words.pop()
    in_tens = all(len(word) == 10 for word in words[:-1])  # else a name has spaces, and is refused
    return name, ("" if in_tens else " ").join(words)


def _read_alignment(text: str, title: str) -> list[Record]:
    from Bio import AlignIO

    with _catch_faults(title):
        alignments = list(AlignIO.parse(io.StringIO(text), title.lower()))
    if len(alignments) > 1:
        raise PhylocahError("sequences.several-alignments")
    return [(Name(row.id), str(row.seq)) for alignment in alignments for row in alignment]


def _require_end(text: str, title: str) -> None:
    if not text.rstrip().endswith("//"):
        raise PhylocahError("sequences.cut-short", format=title, end="//")
