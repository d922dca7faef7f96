"""FASTA, in and out. Biopython parses it, from lines that are first tidied and checked."""

import re
from collections.abc import Iterable, Iterator

from phylocah.errors import PhylocahError, warn
from phylocah.io.sequences.letters import strip_layout
from phylocah.seq.encoding import Record

# A header at the top, or lower down with letters under it: ">60 years" may be a row of a table.
START = r"(?m)\A\s*>|^[ \t]*>.*\n(?:[ \t]*(?:[;#].*)?\n)*[ \t\d]*[A-Za-z?.~-][A-Za-z?.~* \t-]*\d*$"

_HEADLESS = re.compile(r"(?m)^\s*([ACGTUNacgtun-]{8,}|[A-Z-]{30,})\s*$")
_NO_BASE = re.compile("[efijlopqz]")
_TREE = re.compile(r"\([^>,]*+,[^>]*[);\d]\s*")
_LONGEST_WORD = 20
# Signs of comments, position numbers, words and trees. A search for one character costs little.
_UNTIDY = " \t\f\v;#(0123456789"


def read_fasta(blocks: Iterator[str]) -> Iterator[Record]:
    """Yield the records of a text that comes in blocks of whole lines."""
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    for header, text in SimpleFastaParser(_tidy_lines(_group_lines(blocks))):
        if len(top := text[:200].split()) > 1 and _is_last_word_of_header(top[0], top[1]):
            raise PhylocahError("sequences.words", line=top[0])
        letters = text.encode().replace(b"\n", b"").decode()  # two to four times quicker in bytes
        yield header.strip().replace("\t", " ").replace("\xa0", " "), letters


def fasta_chunks(records: Iterable[Record]) -> Iterator[bytes]:
    for name, text in records:
        yield f">{' '.join(name.splitlines())}\n{text}\n".encode(errors="replace")


def _group_lines(blocks: Iterator[str]) -> Iterator[str]:
    """Yield each header, and the lines between two headers as one, which starts with a line end.

    Line by line, Biopython made a whole job on 4,000 viral genomes take 1.11 CPU seconds, not 0.87.
    """
    for block in blocks:
        start, mark = 0, block.find(">")
        while mark >= 0:
            line = block.rfind("\n", 0, mark) + 1
            end = block.find("\n", mark) + 1 or len(block)
            # Files joined end to end keep their byte-order marks.
            if not block[line:mark].lstrip("\ufeff").strip():
                yield block[start - 1 : line] if start else "\n" + block[:line]
                yield block[mark:end]
                start = end
            mark = block.find(">", end)
        yield "\n" + block[start:]


def _tidy_lines(groups: Iterator[str]) -> Iterator[str]:
    for group in groups:
        if group.startswith(">"):
            yield group
            break
        if found := _HEADLESS.search(group):
            raise PhylocahError("sequences.before-header", start=found[1][:20])
    for group in groups:
        if group.startswith(">") or (group.isascii() and not any(map(group.__contains__, _UNTIDY))):
            yield group
            continue
        lines, bracket, rest = group.partition("\n(")
        yield "\n".join(map(_tidy_line, lines.split("\n"))) or "\n"
        if bracket:  # HyPhy's files end with a tree
            if not _TREE.fullmatch(tree := "".join(["(", rest, *groups])):
                raise PhylocahError("sequences.words", line=tree.partition("\n")[0])
            warn("sequences.tree-left-out")


def _tidy_line(line: str) -> str:
    """Return a line's letters, without comments, spaces and position numbers."""
    line = line.lstrip("\ufeff").strip()
    if line.startswith((";", "#")):
        return ""
    if _is_prose(line):
        raise PhylocahError("sequences.words", line=line)
    if (letters := strip_layout(line)).startswith(">"):
        raise PhylocahError("sequences.number-before-header", line=line)
    return letters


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
