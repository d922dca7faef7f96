"""A grid of cells as names and rows of numbers, before it is known to be a matrix or points."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest

import numpy as np

from phylocah.cah.items.matching import NameIndex
from phylocah.errors import PhylocahError
from phylocah.io.tables.account import Account
from phylocah.io.tables.cells.grid import Grid, Row
from phylocah.io.tables.cells.numbers import Spelling, is_missing, is_number
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.header import Evidence, find_header
from phylocah.io.tables.titles import (
    COUNTERS,
    counts_up,
    is_total,
    may_title_amounts,
    titles_identifiers,
    titles_names,
)
from phylocah.runtime.arrays import Floats

_ROWS_JUDGED = 200
# Meant as numbers, so to be refused by name and not left out as text: <5, 3 kg, 12/20, #DIV/0!
_MEASURE = re.compile(
    r"[$€£<>≤≥~√] ?-?\d.*|-?\d[\d.,]*+ ?(?:[$€£°]|[a-zµ]{1,3}|/ ?\d{1,9})|#[A-Z/0]+[!?]"
)
_WHOLE = re.compile(r"(\d{1,30})(?:\.0)?")
_FRACTION = re.compile(r"(\d{1,9}) ?/ ?([1-9]\d{0,8})")


@dataclass(frozen=True)
class Record:
    """A row of data. Its `values` are NaN where a cell is empty, and end at its last cell."""

    row: Row  # its name ("" if the table has none), then its cells of numbers
    values: Floats

    @property
    def name(self) -> str:
        return self.row.first

    def refuse_gap(self, column: int, title: str) -> PhylocahError:
        cell = self.row.cell(column + 1)
        code = "tables.not-a-number" if cell else "tables.empty-cell"
        return self.row.refuse_cell(code, title, cell=cell)


def read_record(row: Row, spelling: Spelling, titles: Sequence[str] = ()) -> Record:
    """Read the numbers that follow a row's name."""
    values = spelling.read_plain_row(row.rest, row.separator)
    if values is None:
        values = np.empty(len(row.cells) - 1)
        for column, cell in enumerate(row.cells[1:]):
            try:
                values[column] = spelling.number(cell)
            except PhylocahError as error:
                title = "".join(titles[column:][:1]) or column + 1
                raise row.refuse_cell(error.code, title, **error.fields) from None
    return Record(row, values)


class NumberTable:
    """`titles` of the columns of numbers, a `sample` of records, and all of them by iteration.

    `labels` are the titles too, but a column with none goes by its number in the file.
    """

    def __init__(
        self, grid: Grid, chosen: Sequence[str] | None, is_headed: bool | None, weights: str
    ) -> None:
        """Read the columns that have the `chosen` titles, or else all those of numbers."""
        if not any(is_number(cell) for row in grid.sample[:_ROWS_JUDGED] for cell in row.cells):
            raise PhylocahError("tables.no-numbers")
        skipped, header, body = find_header(grid.sample, is_headed)
        if not body:
            raise PhylocahError("tables.header-alone", titles=grid.sample[-1].cells)
        self.account, self.whole, later = Account([*grid.skipped, *skipped]), grid.whole, grid.later
        if grid.separator == SPACES and _names_end_in_number(body):
            body, later = list(map(_join_name, body)), map(_join_name, later)
        titles = align_titles(header, body) if header else []
        caption = [cell for row in skipped for cell in row.cells] + titles[:1]
        self.caption = " ".join(filter(None, caption))  # the titles above, and the corner
        width, taken = max(len(titles), *(len(row.cells) for row in body)), set(titles)
        numbers = (f"#{k}" if str(k) in taken else str(k) for k in range(1, width + 1))
        labels = [title or number for title, number in zip_longest(titles, numbers)]
        wanted = None if chosen is None else _find_places(chosen, labels)
        self.name_column, texts = _find_names_and_texts(titles, body, wanted)
        left_out = texts if wanted is None else set(range(width)) - wanted
        self._left_out = left_out - {self.name_column}
        if wanted is None:
            left = [labels[k] for k in sorted(self._left_out)]
            self.account.leave_out_columns(left, "tables.left-out-text")
        self._weights = NameIndex(labels).find(weights) if weights else None
        self.titles, self.labels = self._keep(titles), self._keep(labels)
        self.name_title = None
        if self.name_column is not None:
            self.name_title = "".join(titles[self.name_column :][:1])
        self.body, rows = body, list(map(self._rearrange, body))
        spelling = Spelling(chain.from_iterable(row.cells[1:] for row in rows), grid.separator)
        self.sample = [read_record(row, spelling, self.labels) for row in rows]
        self._later = (read_record(self._rearrange(row), spelling, self.labels) for row in later)
        self.percentages = any("%" in row.rest for row in rows)

    def __iter__(self) -> Iterator[Record]:
        return chain(self.sample, self._later)

    def _rearrange(self, row: Row) -> Row:
        """Return the row with its name first, then only its cells of numbers."""
        if self._weights is not None and (parts := _FRACTION.fullmatch(row.cell(self._weights))):
            cells = row.cells.copy()
            cells[self._weights] = f"{int(parts[1]) * 10**30 // int(parts[2])}e-30"  # with no mark
            row = Row.of(row.line, cells)
        if (self.name_column == 0 and not self._left_out) or row.is_note:
            return row
        name = "" if self.name_column is None else row.cell(self.name_column)
        return Row.of(row.line, [name, *self._keep(row.cells)])

    def _keep(self, cells: Sequence[str]) -> list[str]:
        name, left = self.name_column, self._left_out
        return [cell for k, cell in enumerate(cells) if k != name and k not in left]


def find_slope(counts: Sequence[int]) -> int:
    """Return 1 if rows with these counts of cells mostly grow by one, -1 if they shrink, else 0."""
    steps = Counter(b - a for a, b in pairwise(counts))
    for side in (1, -1):
        # A row that is too short spoils two steps, but leaves the other rows in line.
        in_line = max(Counter(n - side * k for k, n in enumerate(counts)).values(), default=0)
        if 2 * steps[side] > steps.total() or (in_line > 2 and 3 * in_line > 2 * len(counts)):
            return side
    return 0


def weigh_identifiers(title: str, cells: Sequence[str], is_first: bool) -> Evidence:
    """Weigh the signs that a column of numbers tells which item a row is, and measures nothing."""
    if titles_identifiers(title):
        return Evidence.SURE
    wholes = [int(whole[1]) for whole in map(_WHOLE.fullmatch, cells) if whole]
    are_distinct = len(set(wholes)) == len(cells)
    is_serial = are_distinct and wholes == list(range(wholes[0], wholes[0] + len(wholes)))
    if are_distinct and any(cell[0] == "0" != cell and cell.isdigit() for cell in cells):
        return Evidence.SURE if is_first or len(set(map(len, cells))) == 1 else Evidence.NONE
    if title and (is_first or (are_distinct and title[-1] != "s")) and titles_names(title):
        is_plain = is_first and len(wholes) == len(cells) and not may_title_amounts(title)
        return Evidence.SURE if is_serial or is_plain else Evidence.SOME
    if is_first and title in COUNTERS and counts_up(cells):
        return Evidence.SURE
    may_count = is_serial and (is_first or not title) and len(cells) > 3
    return Evidence.SOME if may_count else Evidence.NONE


def align_titles(header: Row, body: Sequence[Row]) -> list[str]:
    """Return a title for each column, with an empty one where the corner cell is missing."""
    titles, names = header.words, [row.first for row in body]
    widths = [len(row.cells) for row in body] or [0]
    slope, is_spaced = find_slope(widths), header.separator == SPACES
    if titles[0] == "#" and len(titles) > max(widths):  # as NumPy starts a header
        titles = titles[1:] or titles
    words = " ".join(names).split()
    if is_spaced and len(words) > len(names) and titles[-len(words) :] == words:
        return ["", *names]
    if not titles[0]:
        return titles
    index = NameIndex(titles)
    if any(index.find(name) == 0 for name in names):
        return ["", *titles]
    if slope == 1 and index.find(names[0]) == 1 and widths[0] == 2:
        has_diagonal = body[0].cells[1] == body[1].cells[-1]
        return titles if has_diagonal else ["", *titles]
    # An extra cell of text is a name or a remark at the right, unless R wrote the table.
    is_named = counts_up(names) or not any(map(is_number, names))
    is_from_r = is_named and header.separator not in ",;" and not header.padded
    longer = [
        row
        for row in body
        if len(row.cells) == len(titles) + 1
        and (is_from_r or is_number(row.cells[-1]))
        and (row.padded or not header.padded)  # or the header has an empty title for that cell
    ]
    if longer and (slope or 2 * len(longer) > len(body)) and not titles_names(titles[0]):
        return ["", *titles]
    if is_spaced and len(titles) > max(widths) and not slope:
        return [titles[0], *map(str, range(2, max(widths) + 1))]  # some have several words
    return titles


def _find_places(wanted: Sequence[str], labels: Sequence[str]) -> set[int]:
    index = NameIndex(labels)
    found = {title: index.find(str(title).strip()) for title in wanted if title != ""}
    if not found or None in found.values():
        unknown = [title for title, place in found.items() if place is None] or [""]
        raise PhylocahError("tables.no-such-column", unknown=unknown, titles=labels)
    chosen = {labels[place] for place in found.values() if place is not None}
    return {place for place, label in enumerate(labels) if label in chosen}


def _names_end_in_number(body: Sequence[Row]) -> bool:
    """Tell "Espèce 1 0 3 4", whose name would be the same "Espèce" on every line."""
    pairs = [(row.first, row.cell(1)) for row in body if not row.is_note]
    words = {word for word, _ in pairs}
    return len(words) < len(pairs) == len(set(pairs)) and all(
        number.isdigit() and not is_number(word) for word, number in pairs
    )


def _join_name(row: Row) -> Row:
    number, _, rest = row.rest.partition(row.separator)
    name = f"{row.first} {number}".strip()
    return row if row.is_note else Row(row.line, name, rest, row.separator)


def _find_names_and_texts(
    titles: Sequence[str], body: Sequence[Row], wanted: set[int] | None
) -> tuple[int | None, set[int]]:
    """Return the column of names, which is none of the `wanted`, and all the columns of text."""
    rows = [row for row in body[:_ROWS_JUDGED] if not row.is_note and not is_total(row.first)]
    rows = rows or list(body)
    columns = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
    headings = [*titles, *[""] * len(columns)]
    texts = [k for k, cells in enumerate(columns) if _holds_text(cells, k == 0)]
    first = weigh_identifiers(headings[0], columns[0], is_first=True)
    is_sure = first is Evidence.SURE or (first is Evidence.SOME and wanted is not None)
    is_first = 0 in texts or (len(columns) > 1 and (is_sure or _heads_a_matrix(titles, rows)))
    if is_first and 0 not in (wanted or ()):
        return 0, set(texts)
    titled = [k for k in range(1, len(columns)) if headings[k] and titles_names(headings[k])]
    ids = [k for k in titled if k in texts or not may_title_amounts(headings[k])]
    right = [k for k in texts[-1:] if not headings[k]]  # a matrix with its names at the right
    candidates = (k for k in right + ids + texts if k not in (wanted or ()))
    distinct = (k for k in candidates if len(set(columns[k]) - {""}) == len(rows))
    return next(distinct, None), set(texts)


def _holds_text(cells: Sequence[str], is_first: bool) -> bool:
    if all(map(is_number, cells[: len(cells) // 2 + 1])):
        return False
    filled = [cell for cell in cells if not is_missing(cell)]
    words = sum(not is_number(cell) and not _MEASURE.fullmatch(cell) for cell in filled)
    # One wrong cell does not make a column of text, even at the tip of a half matrix.
    return 2 * words > len(filled) and (words > 1 or is_first)


def _heads_a_matrix(titles: Sequence[str], rows: Sequence[Row]) -> bool:
    """Tell numbers that are under an empty corner, or title the columns, or precede a diagonal."""
    firsts = [row.first for row in rows]
    if titles and (not titles[0] or firsts[:2] == list(titles[1:3])):
        return True
    has_diagonal = all(row.cell(k + 1) in ("0", "0.0") for k, row in enumerate(rows))
    is_padded_half = len(set(rows[0].cells)) == 1
    return len(set(firsts)) == len(rows) > 2 and has_diagonal and not is_padded_half
