"""The one reader of cells: any delimited text or workbook, as a stream of rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import TypeVar

from phylocah.errors import PhylocahError
from phylocah.io.tables.cells.delimited import join_quoted_lines, remove_apostrophe, split_cells
from phylocah.io.tables.cells.numbers import is_number, is_text
from phylocah.io.tables.cells.separators import SPACES, find_separator
from phylocah.io.text import Source
from phylocah.messages import Message

# A table's form is told from its first rows: this much text, and at least this many rows.
_SAMPLE_CHARACTERS = 60_000
_SAMPLE_ROWS = 8
_ROWS_TRANSPOSED_AT_ONCE = 256

_JOIN = "\0"  # between cells that are already apart; no cell can hold it
_NO_BREAK_SPACE = "\u00a0"
_DECORATION = re.compile(r"```\w*+|sep=.?|(?=.*---)(?=.*\|)[-:| ]*+")
_T = TypeVar("_T", str, "Row")
_WORD = re.compile(r"\s*+(\S++)")


@dataclass
class Row:
    """A row that is not empty. The cells after the first stay one string, to be read at once."""

    line: int  # 0 if it was a column of the file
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
    def words(self) -> list[str]:
        """The cells of a row of titles or names: between spaces, every word is one."""
        return f"{self.first} {self.rest}".split() if self.separator == SPACES else self.cells

    @property
    def is_note(self) -> bool:
        """Whether it is a remark, such as "Source: INSEE", and not a name that lacks its values."""
        return not self.rest and bool(re.search(r"^#|:|\S\s+\S+\s+\S", self.first))

    @property
    def place(self) -> Message:
        code = "tables.named-line" if self.first else "tables.line"
        return Message(code if self.line else "tables.column", line=self.line, name=self.first)

    def refuse_cell(self, code: str, column: object, /, **fields: object) -> PhylocahError:
        return PhylocahError("tables.in-cell", code, row=self.place, column=column, **fields)


@dataclass(frozen=True)
class Grid:
    """A table being read: `sample` holds its first rows and `later` yields the others."""

    sample: list[Row]
    later: Iterator[Row]
    separator: str  # "" in a workbook
    whole: bool  # whether the sample is all there is
    skipped: Sequence[Row] = ()  # the titles that transposing left out

    @classmethod
    def of(cls, rows: Iterator[Row], separator: str, skipped: Sequence[Row] = ()) -> "Grid":
        sample, whole = _take_start(rows, lambda row: 1 + len(row.first) + len(row.rest))
        if not sample:
            raise PhylocahError("tables.empty")
        return cls(sample, rows, separator, whole, skipped)

    def map_rows(self, change: Callable[[Row], Row]) -> "Grid":
        return replace(self, sample=list(map(change, self.sample)), later=map(change, self.later))


def read_grid(source: Source) -> Grid:
    if source.sheet is not None:
        every = (Row.of(*numbered) for numbered in enumerate(source.sheet, 1))
        grid = Grid.of((row for row in every if row.first or row.rest), "")
    else:
        top = take_top_lines(source.lines)
        separator = find_separator([line for line in top if not _is_decoration(line)])
        grid = Grid.of(split_lines(chain(top, source.lines), separator), separator)
    if any(row.first for row in grid.sample):
        return grid
    margin = min(next(k for k, cell in enumerate(row.cells) if cell) for row in grid.sample)

    def shift(row: Row) -> Row:
        if any(row.cells[:margin]):
            raise PhylocahError("tables.cell-on-the-left", line=row.line)
        return Row.of(row.line, row.cells[margin:])

    return grid.map_rows(shift)


def transpose_rows(rows: Iterator[Row], separator: str, skipped: list[Row]) -> Grid:
    """Return the grid whose rows are these columns. Few cells are apart at once, to save memory."""
    parts: list[list[str]] = []
    while some := list(islice(rows, _ROWS_TRANSPOSED_AT_ONCE)):
        skipped = skipped + [row for row in some if row.is_note]
        cells = [[row.first, *row.split()] for row in some if not row.is_note]
        empty = _JOIN * (len(cells) - 1)
        if cells:
            parts.append([*map(_JOIN.join, zip_longest(*cells, fillvalue="")), empty])
    # Past its own width, each part has the empty cells that end it.
    width = max(map(len, parts), default=1) - 1
    columns = (_JOIN.join(part[min(k, len(part) - 1)] for part in parts) for k in range(width))
    split = (column.partition(_JOIN) for column in columns if column.strip(_JOIN + " "))
    turned = (Row(0, first.strip(), rest.rstrip(_JOIN), padded=True) for first, _, rest in split)
    return Grid.of(turned, separator.replace(SPACES, ""), skipped)


def take_top_lines(lines: Iterator[str]) -> list[str]:
    """Take from `lines` enough of them to tell the form of a table."""
    return _take_start(lines, lambda line: 0 if line.isspace() else len(line))[0]


def _take_start(rows: Iterator[_T], length: Callable[[_T], int]) -> tuple[list[_T], bool]:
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
    for number, line in join_quoted_lines(lines, separator):
        if _is_decoration(line):
            continue
        if _JOIN in line:
            raise PhylocahError("tables.binary", line=number)
        row = _split(number, line, separator)
        if separator in ",;" and (row.first.startswith("'") or "'" in row.rest):
            row = Row.of(number, [remove_apostrophe(cell) for cell in row.cells])
        if row.first or any(row.cells):
            yield row


def _is_decoration(line: str) -> bool:
    """Tell Markdown's fences and rules, and Excel's "sep=;"."""
    may_be = line.startswith(("`", "sep=", "|", "--", ":-"))
    return may_be and bool(_DECORATION.fullmatch(line.rstrip()))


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
            raise PhylocahError("tables.open-quote", line=number)
        return Row.of(number, cells)
    first = split_cells(first, separator)[0] if '"' in first else first.strip()  # as R writes names
    padded = line.rstrip(" \n").endswith(separator)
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
