"""Matrices in the formats of MEGA, NEXUS and Clustal, which their first lines announce."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.errors import PhylocahError, counted, quoted
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import Spelling
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.distances.matrix_rows import Rows, folded
from phylocah.io.tables.distances.phylip_matrix import SHAPES, Shape, whole_row
from phylocah.io.tables.distances.similarities import Reading
from phylocah.io.tables.number_table import record_of

_NUMBERED_ROW = re.compile(r"\s*+\d++: ++(\S++)(.*)", re.DOTALL)
_MEGA_GROUP = re.compile(r"_?\s*\{.*")
_NEXUS_WORD = re.compile(r"'(?:[^']|'')*+'|[\[\];=]|[^\s\[\];=]++")

Word = tuple[int, str]  # after the number of its line


def program_reader(head: str) -> Callable[[Iterable[str], Reading], DistanceMatrix] | None:
    if re.match(r"(?i)\s*#mega\b", head):
        return _mega_matrix
    if re.match(r"(?i)\s*#nexus\b", head):
        return _nexus_matrix
    if re.match(r"[\s#]*+Percent Identity +Matrix", head):
        return _clustal_matrix
    return None


def _matrix(
    names: Sequence[str], cells: Iterator[list[Word]], shape: Shape, reading: Reading
) -> DistanceMatrix:
    """Return the matrix whose rows, in that `shape`, hold these `cells`."""
    size, spelling = len(names), Spelling([], ";")

    def rows() -> Rows:
        for item, words in enumerate(cells):
            columns, texts = shape(item, size), " ".join(text for _, text in words)
            row = Row(words[0][0] if words else 0, names[item], texts, SPACES)
            if len(words) != len(columns):
                raise PhylocahError(
                    f"{row.place if words else quoted([row.first])} has "
                    f"{counted(len(words), 'value')} where this matrix of {counted(size, 'item')} "
                    f"needs {len(columns):,}; the file may be cut short"
                )
            if words:
                titles = names[columns.start : columns.stop]
                yield item, whole_row(record_of(row, spelling, titles), item, columns, size)

    return folded(names, rows(), reading)


def _clustal_matrix(lines: Iterable[str], reading: Reading) -> DistanceMatrix:
    rows = []
    for number, line in enumerate(lines, 1):
        if found := _NUMBERED_ROW.fullmatch(line):
            rows.append((number, found[1], found[2]))
        elif line.strip()[:1] not in ("", "#"):
            raise PhylocahError(f"line {number:,} is no row of Clustal's matrix; remove it")
    if not rows:
        raise PhylocahError("it has no row of identities; the file may be cut short")
    cells = ([(number, text) for text in rest.split()] for number, _, rest in rows)
    return _matrix([name for _, name, _ in rows], cells, SHAPES["both", True], reading)


def _mega_matrix(lines: Iterable[str], reading: Reading) -> DistanceMatrix:
    """Read "#name" lines, then one half with no diagonal. What is in brackets is a comment."""
    text = re.sub(r"\[[^\[\]]*+\]", lambda comment: "\n" * comment[0].count("\n"), "".join(lines))
    numbered = [(k, line.strip()) for k, line in enumerate(text.split("\n"), 1) if line.strip()]
    labels = [place for place, (_, line) in enumerate(numbered) if line[0] == "#"][1:]
    if not labels or not (body := numbered[labels[-1] + 1 :]):
        raise PhylocahError("this MEGA file has no matrix after its names; it may be cut short")
    names = [_MEGA_GROUP.sub("", numbered[place][1][1:]).strip() for place in labels]
    top = " ".join(line for _, line in numbered[: labels[0]])
    if declared := re.search(r"(?i)\bDataFormat\s*=\s*(lower|upper)", top):
        half = declared[1].lower()
    else:
        half = "lower" if len(body[0][1].split()) == 1 else "upper"
    if (count := re.search(r"(?i)\bNTaxa\s*=\s*(\d{1,9})", top)) and int(count[1]) != len(names):
        raise PhylocahError(f"it announces {count[1]} taxa but names {len(names):,}; correct NTaxa")
    words = ((number, word) for number, line in body for word in line.split())
    shape = SHAPES[half, False]
    return _matrix(names, _in_rows(words, shape, len(names)), shape, reading)


def _in_rows(
    words: Iterator[Word], shape: Shape, size: int, labels: list[str] | None = None
) -> Iterator[list[Word]]:
    """Cut a stream of cells into rows. If each starts with a name, fill in the `labels`."""
    for item in range(size):
        if labels is not None:
            labels[item] = _unquoted(next(words, (0, f"row {item + 1}"))[1])
        yield list(islice(words, len(shape(item, size))))
    if extra := next(words, None):
        raise PhylocahError(
            f"the matrix of {counted(size, 'item')} goes on at line {extra[0]:,} "
            f"({quoted([extra[1]])}); check its names and the half that it announces"
        )


def _nexus_matrix(lines: Iterable[str], reading: Reading) -> DistanceMatrix:
    """Read the first DISTANCES block, whose defaults are a lower half with diagonal and labels."""
    words, block, said = _nexus_words(lines), "", dict[str, list[str]]()
    for _, word in words:
        command = word.lower()
        if command == "matrix" and block == "distances":
            break
        arguments = [] if word == ";" else [text for _, text in _command(words)]
        if command == "begin":
            block = "".join(arguments).lower()
        elif block in ("taxa", "distances"):
            said[command] = said.get(command, []) + arguments
    else:
        raise PhylocahError("this NEXUS file has no block of sequences or of DISTANCES")
    form = " ".join(said.get("dimensions", []) + said.get("format", [])).lower().replace(" = ", "=")
    half = re.search(r"triangle=(lower|upper|both)|$", form)
    assert half is not None
    diagonal = not re.search("nodiagonal|diagonal=no", form)
    shape = SHAPES[half[1] or "lower", diagonal or half[1] == "both"]
    taxa = [_unquoted(name) for name in said.get("taxlabels", [])]
    size = int((re.findall(r"ntax=(\d{1,7})", form) or [len(taxa)])[-1])
    labelled = not re.search("nolabels|labels=no", form)
    if not size or (not labelled and len(taxa) != size):
        raise PhylocahError("its DISTANCES block lacks NTAX or the names; add a TAXA block")
    cells = _command(words)
    if labelled and re.search("interleave(?!=no)", form):
        cells = _uninterleaved(cells)
    names = [""] * size if labelled else taxa
    rows = _in_rows(cells, shape, size, names if labelled else None)
    return _matrix(names, rows, shape, reading)


def _nexus_words(lines: Iterable[str]) -> Iterator[Word]:
    depth = 0  # of comments, which nest
    for number, line in enumerate(lines, 1):
        at = 0
        while found := (re.compile(r"[\[\]]") if depth else _NEXUS_WORD).search(line, at):
            word, at = found[0], found.end()
            if word in ("[", "]"):
                depth = max(0, depth + (1 if word == "[" else -1))
            elif word.lower() != "#nexus":
                yield number, word


def _command(words: Iterator[Word]) -> Iterator[Word]:
    for word in words:
        if word[1] == ";":
            return
        yield word
    raise PhylocahError("its last command has no closing ';'; the file may be cut short")


def _uninterleaved(words: Iterator[Word]) -> Iterator[Word]:
    """Gather the pieces of each row, where every line starts with its row's name."""
    rows: dict[str, list[Word]] = {}
    line, row = 0, list[Word]()
    for word in words:
        if word[0] == line:
            row.append(word)
        else:
            line, row = word[0], rows.setdefault(word[1], [word])
    return chain.from_iterable(rows.values())


def _unquoted(word: str) -> str:
    return word[1:-1].replace("''", "'") if word[0] == "'" == word[-1] else word
