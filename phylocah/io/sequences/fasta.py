"""FASTA, in and out."""

import re
from collections.abc import Iterable, Iterator

from phylocah.errors import PhylocahError, quoted
from phylocah.io.sequences.letters import bare
from phylocah.seq.encoding import Record

# A header at the top, or lower down with letters under it: ">60 years" may be a row of a table.
START = r"(?m)\A\s*>|^[ \t]*>.*\n(?:[ \t]*(?:[;#].*)?\n)*[ \t\d]*[A-Za-z?.~-][A-Za-z?.~* \t-]*\d*$"

_HEADLESS = re.compile(r"\s*(?:[ACGTUNacgtun-]{8,}|[A-Z-]{30,})\s*")
_NO_BASE = re.compile("[efijlopqz]")
_LONGEST_WORD = 20
# Signs of comments, position numbers and words. A search for one character costs next to nothing.
_UNTIDY = " \t\f\v;#0123456789"


def read_fasta(blocks: Iterator[str]) -> Iterator[Record]:
    """Yield the records of a text that comes in blocks of whole lines."""
    from Bio.SeqIO.FastaIO import FastaTwoLineParser

    for header, text in FastaTwoLineParser(_unwrapped(_headers_and_runs(blocks))):
        yield header.strip().replace("\t", " ").replace("\xa0", " "), text


def fasta_chunks(records: Iterable[Record]) -> Iterator[bytes]:
    for name, text in records:
        yield f">{' '.join(name.splitlines())}\n{text}\n".encode(errors="replace")


def _headers_and_runs(blocks: Iterator[str]) -> Iterator[str]:
    """Yield each header, and the runs of lines between them, with no final line end."""
    for block in blocks:
        start = 0
        mark = block.find(">")
        while mark >= 0:
            line = block.rfind("\n", 0, mark) + 1
            end = block.find("\n", mark) + 1 or len(block)
            # Files joined end to end keep their byte-order marks.
            if not block[line:mark].lstrip("\ufeff").strip():
                if line > start:
                    yield block[start : line - 1]
                yield block[mark:end].rstrip()
                start = end
            mark = block.find(">", end)
        if start < len(block):
            yield block[start:].rstrip("\n")


def _unwrapped(pieces: Iterator[str]) -> Iterator[str]:
    """Yield two lines for each record: its header, and its bare letters."""
    for piece in pieces:
        if piece.startswith(">"):
            yield piece
            break
        for line in piece.split("\n"):
            if _HEADLESS.fullmatch(line):
                raise PhylocahError(
                    f"the sequence {line.strip()[:20]}... comes before the first header; "
                    "put a line with '>' and its name above it"
                )
    runs: list[str] = []
    for piece in pieces:
        if piece.startswith(">"):
            yield _joined(runs)
            yield piece
            runs = []
        elif piece.isascii() and not any(map(piece.__contains__, _UNTIDY)):
            runs.append(piece)
        else:
            runs.append("\n".join(map(_mended, piece.split("\n"))))
    yield _joined(runs)


def _mended(line: str) -> str:
    """Return a line's letters, without comments, spaces and position numbers."""
    line = line.lstrip("\ufeff").strip()
    if line.startswith((";", "#")):
        return ""
    if _is_prose(line):
        raise _words_error(line)
    letters = bare(line)
    if letters.startswith(">"):
        raise PhylocahError(f"the line {quoted([line])} has a number before '>'; remove it")
    return letters


def _joined(runs: list[str]) -> str:
    text = "\n".join(runs)
    if "\n" in text:
        top = text[:200].split()
        if len(top) > 1 and _is_last_word_of_header(top[0], top[1]):
            raise _words_error(top[0])
        text = text.replace("\n", "")
    return text or "\n"  # Biopython takes no empty string for a line


def _words_error(line: str) -> PhylocahError:
    return PhylocahError(
        f"the line {quoted([line])} looks like words, not like a sequence; "
        "join it to its header, or remove it"
    )


def _is_last_word_of_header(first: str, second: str) -> bool:
    """A sequence's first line is seldom shorter than its second, and never in another case."""
    if len(first) >= min(len(second), _LONGEST_WORD) or not first.isalpha():
        return False
    if not first.strip("ACGTUNacgtun"):
        return False
    if second.isupper():
        return not first.isupper() or "O" in first  # a letter of many words and almost no protein
    return second.islower() and not first.islower()


def _is_prose(line: str) -> bool:
    """Tell a wrapped header or a footnote, whose letters would pass for a protein's."""
    if line.isupper() or not _NO_BASE.search(line):
        return False
    lengths = [len(word) for word in line.split() if not word.isdigit() and word != "-"]
    in_blocks = any(set(lengths[:-1]) == {block} and lengths[-1] <= block for block in (3, 5, 10))
    return len(lengths) > 1 and max(lengths) < _LONGEST_WORD and not in_blocks
