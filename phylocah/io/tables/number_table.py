"""A grid of cells as names and rows of numbers, before it is known to be a matrix or points."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest

import numpy as np

from phylocah.cah.items.matching import NameIndex
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.io.tables.cells.grid import Grid, Row
from phylocah.io.tables.cells.numbers import Spelling, is_missing, is_number
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.header import find_header, header_cells, is_note
from phylocah.io.tables.titles import (
    counts_up,
    may_be_abbreviation,
    may_title_amounts,
    titles_names,
)
from phylocah.runtime.arrays import Floats

# Meant as numbers, so to be refused by name and not left out as text: <5, 3 kg, 12/20, #DIV/0!
_MEASURE = re.compile(
    r"[$€£<>≤≥~√] ?-?\d.*|-?\d[\d.,]*+ ?(?:[$€£°]|[a-zµ]{1,3}|/ ?\d{1,3})|#[A-Z/0]+[!?]"
)
_PADDED = re.compile(r"0\d+")


@dataclass(frozen=True)
class Record:
    """A row of data. Its `values` are NaN where a cell is empty, and end at its last cell."""

    row: Row  # its name ("" if the table has none), then its cells of numbers
    values: Floats

    @property
    def name(self) -> str:
        return self.row.first

    def no_value(self, column: int, title: str, advice: str) -> PhylocahError:
        cell = self.row.cell(column + 1)
        found = f"{cell!r} is not a number" if cell else "the cell is empty"
        return PhylocahError(f"{self.row.place}, column {quoted([title])}: {found}; {advice}")


def record_of(row: Row, spelling: Spelling, titles: Sequence[str] = ()) -> Record:
    """Read the numbers that follow a row's name."""
    values = spelling.plain_row(row.rest, row.separator)
    if values is None:
        values = np.empty(len(row.cells) - 1)
        for column, cell in enumerate(row.cells[1:]):
            try:
                values[column] = spelling.number(cell)
            except PhylocahError as error:
                title = titles[column : column + 1]
                which = quoted(title) if any(title) else f"of value {column + 1:,}"
                raise PhylocahError(f"{row.place}, column {which}: {error}") from None
    return Record(row, values)


class NumberTable:
    """`titles` of the columns of numbers, a `sample` of records, and all of them by iteration."""

    def __init__(self, grid: Grid, chosen: Sequence[str] | None = None) -> None:
        """Read the columns that have the `chosen` titles, or else all those of numbers."""
        header, body = find_header(grid.sample)
        if not body:
            raise PhylocahError("it has a header but no row of numbers under it")
        above = [row for row in grid.sample[:40] if row.line < body[0].line]
        caption = [cell for row in above if row is not header for cell in row.cells]
        later, self.whole = grid.later, grid.whole
        if grid.separator == SPACES and _names_end_in_number(body):
            body, later = list(map(_with_whole_name, body)), map(_with_whole_name, later)
        titles = _aligned_titles(header, body) if header else []
        self.caption = " ".join(filter(None, caption + titles[:1]))  # the titles and the corner
        self._name_column, self._left_out = _columns_of_text(titles, body)
        # To --columns and in messages, a column with no title goes by its number.
        width, taken = max(len(titles), *(len(row.cells) for row in body)), set(titles)
        numbers = (f"column {k}" if str(k) in taken else str(k) for k in range(1, width + 1))
        labels = [title or number for title, number in zip_longest(titles, numbers)]
        self.chosen = chosen is not None
        if chosen is not None:
            wanted = places_of(chosen, labels, "column")
            if self._name_column in wanted:
                self._name_column = _first_distinct(sorted(self._left_out - wanted), body)
            self._left_out = set(range(len(labels))) - wanted - {self._name_column}
        self.named = self._name_column is not None
        self.titles, self.labels = self._kept(titles), self._kept(labels)
        self.name_title = "" if self._name_column is None else labels[self._name_column]
        rows = [self._named(row) for row in body]
        cells = chain.from_iterable(row.cells[1:] for row in rows)
        spelling = Spelling(cells, grid.separator)
        self.sample = [record_of(row, spelling, self.titles) for row in rows]
        self._later = (record_of(self._named(row), spelling, self.titles) for row in later)
        self.percentages = any("%" in row.rest for row in rows)
        if self._left_out and chosen is None:
            left = [labels[k] for k in sorted(self._left_out)]
            warn(f"left out {counted(len(left), 'column')} of text: {quoted(left)}")

    def __iter__(self) -> Iterator[Record]:
        return chain(self.sample, self._later)

    def _named(self, row: Row) -> Row:
        """Return the row with its name first, then only its cells of numbers."""
        if (self._name_column == 0 and not self._left_out) or is_note(row):
            return row
        name = "" if self._name_column is None else row.cell(self._name_column)
        return Row.of(row.line, [name, *self._kept(row.cells)])

    def _kept(self, cells: Sequence[str]) -> list[str]:
        name, left = self._name_column, self._left_out
        return [cell for k, cell in enumerate(cells) if k != name and k not in left]


def places_of(wanted: Sequence[str], titles: Sequence[str], what: str) -> set[int]:
    """Return the places of the titles that --columns names."""
    if not any(titles):
        raise PhylocahError(f"--columns takes titles, and no {what} has one; add them")
    index = NameIndex(titles)
    found = {title: index.find(str(title).strip()) for title in wanted if title != ""}
    if not found or None in found.values():
        unknown = quoted(str(title) for title, place in found.items() if place is None) or "''"
        raise PhylocahError(
            f"no {what} is titled {unknown}; give --columns some of "
            f"{quoted(filter(None, titles), 20)}"
        )
    chosen = {titles[place] for place in found.values() if place is not None}
    return {place for place, title in enumerate(titles) if title in chosen}


def slope(counts: Sequence[int]) -> int:
    """Return 1 if rows with these counts of cells mostly grow by one, -1 if they shrink, else 0."""
    steps = Counter(b - a for a, b in pairwise(counts))
    return next((step for step in (1, -1) if 2 * steps[step] > steps.total()), 0)


def _names_end_in_number(body: Sequence[Row]) -> bool:
    """Tell "Espèce 1 0 3 4", whose name would be the same "Espèce" on every line."""
    pairs = [(row.first, row.cell(1)) for row in body if not is_note(row)]
    words = {word for word, _ in pairs}
    return len(words) < len(pairs) == len(set(pairs)) and all(
        number.isdigit() and not is_number(word) for word, number in pairs
    )


def _with_whole_name(row: Row) -> Row:
    number, _, rest = row.rest.partition(row.separator)
    name = f"{row.first} {number}".strip()
    return row if is_note(row) else Row(row.line, name, rest, row.separator)


def _aligned_titles(header: Row, body: Sequence[Row]) -> list[str]:
    """Return a title for each column, with an empty one where the corner cell is missing."""
    titles, names = header_cells(header), [row.first for row in body]
    widths = [len(row.cells) for row in body]
    if titles[0] == "#" and len(titles) > max(widths):  # as NumPy starts a header
        titles = titles[1:] or titles
    if header.separator == SPACES:
        words = " ".join(names).split()
        if len(words) > len(names) and titles[-len(words) :] == words:
            return ["", *names]
    if not titles[0]:
        return titles
    index = NameIndex(titles)
    if any(index.find(name) == 0 for name in names):
        return ["", *titles]
    if slope(widths) == 1 and index.find(names[0]) == 1 and widths[0] == 2:
        no_diagonal = body[0].cells[1] != body[1].cells[-1]
        return ["", *titles] if no_diagonal else titles
    # An extra cell of text is a name or a remark at the right, unless every row starts with a name.
    named = names[:3] == ["1", "2", "3"] or not any(map(is_number, names))
    cornerless = header.separator not in ",;" and not header.padded  # R's CSV has its corner
    as_in_r = named and cornerless and set(widths) == {len(titles) + 1}
    longer = [
        row
        for row in body
        if len(row.cells) == len(titles) + 1
        and (as_in_r or is_number(row.cells[-1]))
        and (row.padded or not header.padded)  # or the header has an empty title for that cell
    ]
    if longer and (slope(widths) or 2 * len(longer) > len(body)) and not titles_names(titles[0]):
        return ["", *titles]
    if header.separator == SPACES and len(titles) > max(widths) and not slope(widths):
        return [titles[0], *map(str, range(2, max(widths) + 1))]  # some have several words
    return titles


def _columns_of_text(titles: Sequence[str], body: Sequence[Row]) -> tuple[int | None, set[int]]:
    """Return the column of names, and the other columns that hold no numbers."""
    rows = [row for row in body if not is_note(row)] or body
    texts = []
    for column in range(max(len(row.cells) for row in rows)):
        cells = [row.cell(column) for row in rows[:200]]
        filled = [cell for cell in cells if not is_missing(cell)]
        words = sum(not is_number(cell) and not _MEASURE.fullmatch(cell) for cell in filled)
        # One wrong cell does not make a column of text, even at the tip of a half matrix.
        if 2 * words > len(filled) and (words > 1 or column == 0):
            texts.append(column)
    if 0 in texts or _first_column_names(titles, rows):
        return 0, set(texts) - {0}
    ids = [k for k, title in enumerate(titles) if title and _holds_names(title, rows, k)]
    if texts and titles[texts[-1] : texts[-1] + 1] in ([], [""]):
        ids.insert(0, texts[-1])  # a matrix with its names at the right
    # Beside a column of texts that can name the rows, Points is a feature.
    amounts = [k for k in ids if k not in texts and may_title_amounts(titles[k])]
    name = _first_distinct([k for k in ids if k not in amounts] + texts + amounts, rows)
    return name, set(texts) - {name}


def _first_distinct(columns: Sequence[int], body: Sequence[Row]) -> int | None:
    """Return the first of these columns that could name the rows."""
    rows = [row for row in body if not is_note(row)] or body
    distinct = (k for k in columns if len({row.cell(k) for row in rows} - {""}) == len(rows))
    return next(distinct, None)


def _first_column_names(titles: Sequence[str], rows: Sequence[Row]) -> bool:
    """Tell whether a first column of numbers holds names."""
    firsts = [row.first for row in rows]
    if all(len(row.cells) == 1 for row in rows):
        return False
    if titles and (_holds_names(titles[0], rows, 0) or firsts[:2] == list(titles[1:3])):
        return True
    if len(set(firsts)) < len(firsts):
        return False
    if any(map(_PADDED.fullmatch, firsts)):
        return True
    zeros = all(row.cell(k + 1) in ("0", "0.0") for k, row in enumerate(rows))
    if len(rows) > 2 and zeros and len(set(rows[0].cells)) > 1:  # or it is a half among zeros
        return slope([len(row.cells) for row in rows]) != 1 or rows[0].cell(1) != ""
    if len(rows) > 3 and counts_up(firsts) and len(titles) > 2 and not _is_a_coordinate(titles):
        warn(f"took the column {quoted(titles[:1])}, which counts the rows, for their names")
        return True
    return False


def _holds_names(title: str, rows: Sequence[Row], column: int) -> bool:
    """Go by the title, unless it may mean something else and stands over decimals."""
    cells = (row.cell(column) for row in rows) if may_be_abbreviation(title) else ()
    decimals = any(is_number(cell) and not cell.isdigit() for cell in cells)
    return titles_names(title) and not decimals


def _is_a_coordinate(titles: Sequence[str]) -> bool:
    """Tell a first title such as x or V1 from i or N, and from the X that R gives to row names."""
    counter = titles[0] in ("i", "n", "N") or (titles[0] == "X" and len(titles[1]) > 2)
    return len(titles[0]) < 3 and not counter
