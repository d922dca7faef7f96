"""Sequences as a table: on each line a name and its letters, and maybe other columns."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from phylocah.errors import PhylocahError, warn
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import strip_layout
from phylocah.io.tables.cells.delimited import join_quoted_lines, split_cells
from phylocah.seq.encoding import Record

_HEADING = re.compile(
    r"(?i)^(?=.{,30}$).*(?:s[ée]q|\b(?:[dr]na|a[dr]n|prot[ée]ine?s?|aligne?ment)\b)"
)
_NAME_HEADING = re.compile(
    r"(?i)names?|noms?|id|tax(?:a|ons?)|species|esp[èe]ces?|organisme?s?|samples?"
)
_EMPTY = re.compile(r"(?i)|#?n/?a|nan|nd|none|null|missing|unknown|absente?|inconnue?")
_BASES = re.compile("[ACGTU]{6}|[acgtu]{6}")
_LETTERS = re.compile(r"[A-Za-z.~?*-]+(?:\s[\sA-Za-z\d.~?*-]*)?")
_DNA = re.compile(r"(?i:[ACGTUN.~?-]{10,})|[ACGT.-]{4,}|[ACGU.-]{4,}|[acgt-]{6,}")
_WORD = re.compile(r"[^\W\deE]")
_SPACES = (" {2,}", " ")  # they split once only, since blocks of ten have spaces too
_JUDGED_ROWS = 30
_MOST_COLUMNS = 20


def is_sequence_table(head: str) -> bool:
    return bool(_find_layout(head)[1])


def read_sequence_table(head: str, lines: Iterable[str]) -> Iterator[Record]:
    separator, (column, *more), sample = _find_layout(head)
    if more:
        raise PhylocahError("sequences.several-columns", count=1 + len(more))
    rows = _split_rows(lines, separator)
    top = []
    for row in rows:
        top.append(row)
        if _is_sequence(row.cell(column)):
            break
    headings, start = _count_headings(top, column), top[-1]
    below = sample[len(top) - 1 :]
    filled = {k for cells in below for k, cell in enumerate(cells) if cell and k != column}
    naming, *others = sorted(filled) or [int(column == 0)]
    # pandas and R number the rows in a first column with no heading.
    is_numbered = headings and top[headings - 1].cell(naming).lower() in ("", "#", "n°", "no")
    if is_numbered and start.cell(naming) in ("0", "1") and others and others[0] < column:
        naming = others[0]
    titles = [row for row in top[headings:-1] if _is_title(row, column, separator)]
    if doubtful := [row.line.strip() for row in titles if row.cell(column)]:
        warn("sequences.title-left-out", lines=doubtful)
    for row in chain((row for row in top[headings:] if row not in titles), rows):
        name, text = row.cell(naming), row.cell(column)
        if row.line[0] == "#" and not _is_sequence(text) and not _BASES.search(row.line):
            continue
        if not name or _EMPTY.fullmatch(text):
            code = "sequences.row-without-letters" if name else "sequences.row-without-name"
            raise PhylocahError(code, line=row.line.strip())
        yield Name(name), strip_layout(text)


class _Row(NamedTuple):
    line: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def _count_headings(top: list[_Row], column: int) -> int:
    """Return how many of the rows up to the first sequence are headings, or stand above those."""
    for count, row in reversed(list(enumerate(top[:-1], 1))):
        is_heading = _HEADING.search(row.cell(column)) or _NAME_HEADING.fullmatch(row.cell(0))
        if is_heading and not any(_BASES.search(above.cell(column)) for above in top[:count]):
            return count
    return 0


def _is_title(row: _Row, column: int, separator: str) -> bool:
    """Tell a title from a first row whose sequence is faulty, short or absent."""
    if _BASES.search(row.line):
        return False
    if len(row.cells) == 1 or row.line[0] == "#" or separator == " ":
        return True
    return bool(re.search("[A-Z][a-z]{2}|[a-z]{2} |^\\d", row.cell(column)))


def _find_layout(head: str) -> tuple[str, list[int], list[list[str]]]:
    """Return the separator, the columns of sequences if it gives names too, and the first rows."""
    from phylocah.io.tables.cells.separators import find_separator

    # Sequences are also typed after a colon or spaces, whatever marks their names hold.
    shared = find_separator(head.splitlines(keepends=True)).strip(" ")
    for separator in filter(None, (shared, ":", *_SPACES)):
        rows = [
            row.cells for row in islice(_split_rows(io.StringIO(head), separator), _JUDGED_ROWS)
        ]
        width = max(map(len, rows), default=0)
        columns = [
            column
            for column in range(width)
            if _hold_mostly([column < len(row) and _is_sequence(row[column]) for row in rows])
        ]
        # Before numbers, such letters are the names of a matrix or of points.
        named = _hold_mostly([bool(_WORD.search("".join(row[1:2]))) for row in rows])
        if columns == [0] and _hold_mostly([len(row) > 1 for row in rows]) and not named:
            break
        if 0 < len(columns) < width and (columns != [0] or named):
            return separator, columns, rows
    return "", [], []


def _hold_mostly(found: list[bool]) -> bool:
    """Allow for a few lines of title and headings, and then for a minority of faulty rows."""
    return True in found and 2 * sum(found) > len(found) - min(1 + sum(found), found.index(True))


def _split_rows(lines: Iterable[str], separator: str) -> Iterator[_Row]:
    for _, whole in join_quoted_lines(
        (line for line in lines if line.strip(" \t\n;,")), separator[0]
    ):
        line = whole.replace("\n", " ")
        if separator in _SPACES:
            yield _Row(line, re.split(separator, line.strip(), maxsplit=1))
        else:
            yield _Row(line, split_cells(line, separator)[:_MOST_COLUMNS])


def _is_sequence(cell: str) -> bool:
    """Tell letters that no one would take for words or for the mark of an empty cell."""
    if _LETTERS.fullmatch(cell := cell[:1000]) is None:
        return False
    text = strip_layout(cell).rstrip("*")
    if _DNA.fullmatch(text):
        return len(text) >= 10 or text.strip(".-") != ""
    in_blocks = all(len(block) % 10 == 0 for block in cell.split()[:-1] if not block.isdigit())
    one_case = text.isupper() or text.islower()
    return in_blocks and one_case and len(text) >= (16 if text.isupper() else 30)
