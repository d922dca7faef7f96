"""The one reader of cells: any delimited text or workbook, as a stream of rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeVar

from phylocah.errors import PhylocahError, quoted
from phylocah.io.tables.cells.delimited import split_cells, whole_lines, without_apostrophe
from phylocah.io.tables.cells.numbers import is_number, is_text
from phylocah.io.tables.cells.separators import SPACES, separator_of
from phylocah.io.text import Source

# A table's form is told from its first rows: this much text, and at least this many rows.
_SAMPLE_CHARACTERS = 60_000
_SAMPLE_ROWS = 8

_JOIN = "\0"  # between cells that are already apart; no cell can hold it
_NO_BREAK_SPACE = "\u00a0"
_DECORATION = re.compile(r"```\w*+|sep=.?|(?=.*---)(?=.*\|)[-:| ]*+")
_T = TypeVar("_T", str, "Row")
_WORD = re.compile(r"\s*+(\S++)")


@dataclass
class Row:
    """A row that is not empty. The cells after the first stay one string, to be read at once."""

    line: int
    first: str
    rest: str
    separator: str = _JOIN
    padded: bool = False  # whether empty cells follow the last one

    def __post_init__(self) -> None:
        self.first = self.first.replace(_NO_BREAK_SPACE, " ")

    @classmethod
    def of(cls, line: int, cells: Sequence[str]) -> "Row":
        first, *others = [cell.strip().replace(_JOIN, "") for cell in cells] or [""]
        return cls(line, first, _JOIN.join(others).rstrip(_JOIN), padded=others[-1:] == [""])

    @cached_property
    def cells(self) -> list[str]:
        """The cells without spaces around them, up to the last one that is not empty."""
        cells = [self.first, *(cell.strip().replace(_NO_BREAK_SPACE, " ") for cell in self.split())]
        while len(cells) > 1 and not cells[-1]:
            cells.pop()
        return cells

    def split(self) -> list[str]:
        """Return the cells after the first as they are, which is quicker."""
        return self.rest.split(self.separator)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def place(self) -> str:
        return f"line {self.line:,}" + (f" ({quoted([self.first])})" if self.first else "")


@dataclass(frozen=True)
class Grid:
    """A table being read: `sample` holds its first rows and `later` yields the others."""

    sample: list[Row]
    later: Iterator[Row]
    separator: str  # "" in a workbook
    whole: bool  # whether the sample is all there is


def grid_of(source: Source) -> Grid:
    rows: Iterator[Row]
    if source.workbook is not None:
        from phylocah.io.tables.cells.workbook import workbook_cells

        every = (Row.of(*numbered) for numbered in enumerate(workbook_cells(source.workbook), 1))
        rows, separator = (row for row in every if row.first or row.rest), ""
    else:
        top = top_lines(source.lines)
        separator = separator_of([line for line in top if not _is_decoration(line)])
        rows = split_lines(chain(top, source.lines), separator)
    sample, whole = _start(rows, lambda row: 1 + len(row.first) + len(row.rest))
    if not sample:
        raise PhylocahError("it is empty")
    if any(row.first for row in sample):
        return Grid(sample, rows, separator, whole)
    margin = min(next(k for k, cell in enumerate(row.cells) if cell) for row in sample)
    return Grid(list(_shifted(sample, margin)), _shifted(rows, margin), separator, whole)


def top_lines(lines: Iterator[str]) -> list[str]:
    """Take from `lines` enough of them to tell the form of a table."""
    return _start(lines, lambda line: 0 if line.isspace() else len(line))[0]


def _start(rows: Iterator[_T], length: Callable[[_T], int]) -> tuple[list[_T], bool]:
    """Take the first rows, and tell whether they are all."""
    taken, size, filled = [], 0, 0
    for row in rows:
        taken.append(row)
        size, filled = size + length(row), filled + (length(row) > 0)
        if size > _SAMPLE_CHARACTERS and filled >= _SAMPLE_ROWS:
            return taken, False
    return taken, True


def split_lines(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Yield the rows of delimited text, without the empty ones."""
    for number, line in whole_lines(lines, separator):
        if _is_decoration(line):
            continue
        if _JOIN in line:
            raise PhylocahError(f"line {number:,} holds binary data; give a table as text or .xlsx")
        row = _split(number, line, separator)
        if separator in ",;" and (row.first.startswith("'") or "'" in row.rest):
            row = Row.of(number, [without_apostrophe(cell) for cell in row.cells])
        if row.first or any(row.cells):
            yield row


def _is_decoration(line: str) -> bool:
    """Tell Markdown's fences and rules, and Excel's "sep=;"."""
    return line.startswith(("`", "sep=", "|", "--", ":-")) and bool(
        _DECORATION.fullmatch(line.rstrip())
    )


def _split(number: int, line: str, separator: str) -> Row:
    if separator == SPACES:
        if '"' not in line:
            return _split_at_spaces(number, line)
        line = line.strip().replace("\t", " ")
    first, _, rest = line.partition(separator)
    unpaired = '"' in line and line.count('"') % 2
    if separator == SPACES or '"' in rest or unpaired:
        cells = split_cells(line, separator)
        if unpaired and any(cell.startswith('"') for cell in cells):
            raise PhylocahError(
                f'a quote (") on line {number:,} is not closed; close it or remove it'
            )
        return Row.of(number, cells)
    first = split_cells(first, separator)[0] if '"' in first else first.strip()  # as R writes names
    padded = line.endswith((separator + "\n", separator))
    return Row(number, first, rest.rstrip(separator + " \r\n"), separator, padded)


def _split_at_spaces(number: int, line: str) -> Row:
    """Split a line at its spaces, except between the words of a name such as "Homo sapiens"."""
    line = line.strip()
    end = 0
    for word in _WORD.finditer(line):
        if end and not is_text(word[1]):
            break
        end = word.end()
        if is_number(word[1]):
            break
    rest = line[end:].lstrip()
    if not rest.isascii() or "\t" in rest or "  " in rest:
        # No-break spaces belong to their number: 1 234 and 75 %.
        rest = " ".join(filter(None, rest.replace("\t", " ").split(" ")))
    return Row(number, line[:end], rest.replace(" %", "%") if "%" in rest else rest, SPACES)


def _shifted(rows: Iterable[Row], margin: int) -> Iterator[Row]:
    """Yield the rows of a table that does not start in the first column."""
    for row in rows:
        if any(row.cells[:margin]):
            raise PhylocahError(f"line {row.line:,} has a cell left of the table; remove it")
        yield Row.of(row.line, row.cells[margin:])
