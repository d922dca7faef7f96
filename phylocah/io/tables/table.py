"""What the kinds of table share: an input that is parsed once, and the form of a reader."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, dropwhile
from typing import Any

from phylocah.cah.items.pairs import Items
from phylocah.errors import PhylocahError
from phylocah.io.tables.cells.grid import Grid, Row, read_grid, transpose_rows
from phylocah.io.tables.cells.numbers import is_number
from phylocah.io.tables.header import Evidence, find_header
from phylocah.io.tables.number_table import NumberTable, align_titles
from phylocah.io.tables.titles import counts_up
from phylocah.io.text import Source

_PRESENT = "+ x yes oui true vrai present présent présente présents présentes présence"
_ABSENT = "- − – no non false faux absent absente absents absentes absence"
_DIGITS = dict.fromkeys(_PRESENT.split(), "1") | dict.fromkeys(_ABSENT.split(), "0")


@dataclass
class Table:
    """An input whose first rows any kind may look at, and whose other rows one kind reads."""

    source: Source
    options: Mapping[str, Any]  # all that the user gave, by Python's keywords

    @property
    def guessed(self) -> bool:
        return "kind" not in self.options

    @cached_property
    def grid(self) -> Grid:
        start = self.source.head.strip()
        if self.guessed and start.startswith("(") and "," in start and start.endswith(";"):
            raise PhylocahError("tables.newick")
        if self.guessed and start.startswith("[["):
            raise PhylocahError("tables.list-of-lists")
        grid = _drop_row_numbers(read_grid(self.source))
        return _write_presence_as_digits(_transpose(grid) if "transpose" in self.options else grid)

    @cached_property
    def numbers(self) -> NumberTable:
        return NumberTable(self.grid, self.columns, self.options.get("header"), self.weights)

    @property
    def columns(self) -> Sequence[str] | None:
        """The titles of the features, if the user chose some."""
        chosen = self.options.get("columns")
        return chosen.split(",") if isinstance(chosen, str) else chosen

    @property
    def weights(self) -> str:
        """The title of the column of weights, if the user named one."""
        return title if isinstance(title := self.options.get("weights"), str) else ""

    @property
    def holds_counts(self) -> bool:
        return self.options.get("metric") == "chi2"

    @property
    def is_measured_as_points(self) -> bool:
        return bool(self.options.keys() & {"metric", "standardize", "weights"})


@dataclass(frozen=True)
class Reader:
    """How one kind of table is recognised and read."""

    shows: Callable[[Table], Evidence]  # that the cells are of this kind
    read: Callable[[Table], Items]
    announces: Callable[[str], bool] = lambda head: False  # whether the first lines alone say so


def _drop_row_numbers(grid: Grid) -> Grid:
    """Drop the untitled 1, 2, 3 that R and pandas put before a column of names."""
    header, *rows = list(dropwhile(lambda row: row.first, grid.sample)) or grid.sample
    rows = [row for row in rows if not row.is_note]
    if header.first or not header.cell(1) or not counts_up([row.first for row in rows]):
        return grid
    if len({row.cell(1) for row in rows if row.cell(1)[:1].isalpha()}) < len(rows):
        return grid  # no names, since some repeat or are measures such as 3 kg

    def shift(row: Row) -> Row:
        name, _, rest = row.rest.partition(row.separator)
        return replace(row, first=name.strip(), rest=rest) if row.rest else row

    return grid.map_rows(shift)


def _transpose(grid: Grid) -> Grid:
    skipped, header, body = find_header(grid.sample)
    top = [Row.of(header.line, align_titles(header, body))] if header else []
    return transpose_rows(chain(top, body, grid.later), grid.separator, skipped)


def _write_presence_as_digits(grid: Grid) -> Grid:
    """Put 1 and 0 for "oui" and "non", or + and -, in a table that holds nothing else."""

    def rewrite(row: Row) -> Row:
        name, *cells = row.words
        digits = [_DIGITS.get(cell.lower(), cell) for cell in cells]
        is_data = 2 * sum(map(str.__ne__, cells, digits)) > len(cells) > 1
        return Row.of(row.line, [name, *digits]) if is_data else row

    rows = grid.sample[1:]
    if any(is_number(cell) for row in rows for cell in row.cells[1:]):
        return grid
    if 2 * sum(rewrite(row) is not row for row in rows) <= len(rows):
        return grid
    return replace(grid.map_rows(rewrite), separator="")
