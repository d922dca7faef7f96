"""What the kinds of table share: an input that is parsed once, and a way to ask the user."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from phylocah.cah.items.pairs import Items
from phylocah.errors import PhylocahError
from phylocah.io.tables.cells.grid import Grid, Row, grid_of
from phylocah.io.tables.cells.numbers import is_number
from phylocah.io.tables.number_table import NumberTable
from phylocah.io.tables.titles import counts_up
from phylocah.io.text import Source


@dataclass
class Table:
    """An input whose first rows any kind may look at, and whose other rows one kind reads."""

    source: Source
    guessed: bool = False  # whether its cells alone tell its kind, with no word from the user

    @cached_property
    def grid(self) -> Grid:
        start = self.source.head.strip()
        if self.guessed and start.startswith("(") and "," in start and start.endswith(";"):
            raise PhylocahError("it is a Newick tree; to draw or convert it, use `phylocah draw`")
        if self.guessed and start.startswith("[["):
            raise PhylocahError("it is a list of lists; write a row on each line, with no brackets")
        return _without_row_numbers(grid_of(self.source))

    @cached_property
    def numbers(self) -> NumberTable:
        return self.numbers_under(None)

    def numbers_under(self, titles: Sequence[str] | None) -> NumberTable:
        if not any(is_number(cell) for row in self.grid.sample[:60] for cell in row.cells):
            raise PhylocahError("it has no numbers; give sequences, distances, points or words")
        return NumberTable(self.grid, titles)


def _without_row_numbers(grid: Grid) -> Grid:
    """Drop the untitled 1, 2, 3 that R and pandas put before a column of names."""
    header, *rows = grid.sample
    if header.first or not header.cell(1) or not counts_up([row.first for row in rows]):
        return grid
    if len({row.cell(1) for row in rows if row.cell(1)[:1].isalpha()}) < len(rows):
        return grid  # no names, since some repeat or are measures such as 3 kg

    def shifted(row: Row) -> Row:
        name, _, rest = row.rest.partition(row.separator)
        return replace(row, first=name.strip(), rest=rest) if row.rest else row

    return replace(grid, sample=list(map(shifted, grid.sample)), later=map(shifted, grid.later))


@dataclass(frozen=True)
class Reader:
    """How one kind of table is recognised and read."""

    shows: Callable[[Table], bool]  # whether the cells are of this kind; it may raise a `Doubt`
    read: Callable[..., Items]  # takes a `Table`, and the reading options of its row in `KINDS`
    announces: Callable[[str], bool] = lambda head: False  # whether the first lines alone say so


class Doubt(PhylocahError):
    """A table could be of this kind, or it could be points."""

    def __init__(self, what: str, kind: str) -> None:
        super().__init__(
            f"it could be {what} or a point on each row; "
            f"say which with --input-kind {kind} or --input-kind points"
        )
        self.kinds = (kind, "points")
