"""Find the header of a table, among titles above it and data below."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from itertools import pairwise
from statistics import median_high

from phylocah.cah.items.matching import NameIndex
from phylocah.errors import quoted, warn
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import is_missing, is_number, is_text
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.titles import counts_up, may_be_abbreviation, titles_axis, titles_names

_MOST_TITLE_ROWS = 30

_TOTALS = {"total", "totals", "totaux", "grand total", "sum", "somme", "mean", "average", "moyenne"}
_YEAR = re.compile(r"(19|20)\d\d")
_PLAIN_NUMBER = re.compile(r"-?\d{1,30}(?:[.,]\d+)?(?:[eE]-?\d\d?)?")


class Evidence(Enum):
    """For one reading of a table. SOME leaves another reading open: a question to the user."""

    NONE = 0
    SOME = 1
    SURE = 2


def header_cells(row: Row) -> list[str]:
    """Return a header's cells. Between spaces every word is one, where a name may have several."""
    return f"{row.first} {row.rest}".split() if row.separator == SPACES else row.cells


def find_header(rows: Sequence[Row]) -> tuple[Row | None, list[Row]]:
    """Return the header, if there is one, and the rows of data."""
    counts = [sum(map(is_number, row.cells)) for row in rows[: 2 * _MOST_TITLE_ROWS]]
    alone = not rows[0].rest and rows[0].first.isdigit()  # a count of items, or a year
    if alone and len(rows) > 2 and rows[2].rest and not is_number(rows[1].first):
        leave_out(rows[:1], "above the table")
        return find_header(rows[1:])
    usual = median_high([count for count in counts if count] or [0])
    top: list[Row] = []
    for place, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if not (top and _continues(top[-1], row)) and _lists_the_rows(row, rows[place + 1 :]):
            return _headed_by(place, rows)
        if counts[place] >= usual:
            below = rows[place + 1 :]
            if _is_numbered_header(row, below) or is_scale(row, below) is Evidence.SURE:
                return _headed_by(place, rows)
            break
        top.append(row)
    texts = [
        place
        for place, row in enumerate(top)
        if _filled(row) >= usual
        and (2 * counts[place] < max(1, _filled(row) - 1) or titles_names(row.first))
    ]
    if texts:
        # Of equally full rows, the first one after the last empty line.
        gap = max((k for k in texts if k and rows[k].line > rows[k - 1].line + 1), default=0)
        return _headed_by(max(texts, key=lambda k: (_filled(rows[k]), k >= gap)), rows)
    if top and not counts[len(top) - 1] and _is_short_header(top[-1], rows[len(top) :], usual):
        return _headed_by(len(top) - 1, rows)
    start = next((place for place, count in enumerate(counts) if count), 0)
    if start and counts[start] == 1 < usual and rows[start - 1].line + 1 == rows[start].line:
        start -= not is_note(rows[start - 1])  # a lower half begins with a name alone
    leave_out(rows[:start], "above the table")
    return None, list(rows[start:])


def text_header_place(rows: Sequence[Row]) -> int:
    """With no numbers to go by, the header is the first row that is about as long as most."""
    usual = Counter(len(row.cells) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]
    start = next((k for k, row in enumerate(rows[:_MOST_TITLE_ROWS]) if _may_head(row, usual)), 0)
    return start + 1 if _spans(rows[start], rows[start + 1 :]) else start


def text_header(rows: Sequence[Row]) -> tuple[Row, list[Row]]:
    below = rows[(start := text_header_place(rows)) + 2 :]
    return _headed_by(start, rows, units=bool(below) and all(row.first for row in below))


def with_corner(header: Row, body: Sequence[Row]) -> list[str]:
    """Return the titles, after an empty one if the names have none, as when R writes them."""
    titles = header.cells
    longer = 2 * sum(len(row.cells) == len(titles) + 1 for row in body) > len(body)
    return ["", *titles] if longer and not header.padded and not titles_names(titles[0]) else titles


def is_note(row: Row) -> bool:
    """Tell a remark, such as "Source: INSEE", from a name whose values are missing."""
    return len(row.cells) == 1 and bool(re.search(r"^#|:|\S\s+\S+\s+\S", row.first))


def is_total(name: str) -> bool:
    return name.lower().rstrip(" :") in _TOTALS


def leave_out(rows: Sequence[Row], where: str) -> None:
    if rows:
        texts = (" ".join(filter(None, row.cells)) for row in rows)
        lines = "line" if len(rows) == 1 else "lines from"
        warn(f"left out {lines} {rows[0].line:,}, {where}: {quoted(texts, 3)}")


def _headed_by(place: int, rows: Sequence[Row], units: bool = True) -> tuple[Row, list[Row]]:
    leave_out(rows[:place], "above the header")
    body = list(rows[place + 1 :])
    if units and body and is_units(body[0]):
        leave_out([body.pop(0)], "under the header")
    return rows[place], body


def is_units(row: Row) -> bool:
    """Tell a row such as ",cm,kg" or "-,(cm),(kg)"."""
    if len(row.cells) < 2 or any(map(is_number, row.cells)):
        return False
    blank = [is_missing(cell) or cell[0] + cell[-1] in ("()", "[]") for cell in row.cells]
    return not row.first or all(blank)


def _is_short_header(row: Row, below: Sequence[Row], numbers: int) -> bool:
    """Tell a title from a header that has too few cells, such as R's above numbered rows."""
    numbered = [other.first for other in below[:2]] == ["1", "2"] and _filled(row) == numbers - 1
    return _filled(row) > 1 and (row.separator != SPACES or numbered)


def _continues(above: Row, row: Row) -> bool:
    """Tell a row of a matrix with no row names, which may well repeat the first column."""
    if is_number(above.first):  # in a lower half
        return sum(map(is_number, row.cells)) == sum(map(is_number, above.cells)) + 1
    return row.first == "-" and _filled(above) == len(row.cells)  # under the header


def _filled(row: Row) -> int:
    return sum(cell not in ("", "-") for cell in header_cells(row))


def _lists_the_rows(row: Row, below: Sequence[Row]) -> bool:
    """Tell whether `row` holds the names that start the rows below, as a matrix's header does."""
    cells, names = header_cells(row), [other.first for other in below if other.first]
    if all(map(is_number, cells)):
        # With no names at all, a matrix's first row repeats its first column: ask for more.
        same = len(set(cells)) == len(cells) > 1 and cells[: len(names)] == names[: len(cells)]
        wide = any(len(other.cells) > 2 for other in below)  # or these are points in the plane
        if cells[1:] == names[: len(cells) - 1] and [len(r.cells) for r in below[:2]] == [2, 3]:
            return len(cells) > 2  # a lower half, as R prints it
        return same and wide and bool(names) and len(below[0].cells) in (2, len(cells) + 1)
    marked = row.first and is_missing(row.first) and below and below[0].cell(1) == row.first
    if marked and row.rest and all(map(is_number, cells[1:])):  # on a diagonal of dashes
        return cells[1:] == [str(k) for k in range(1, len(cells))]
    lasts = [other.cells[-1] for other in below if other.rest and is_text(other.cells[-1])]
    if 2 * len(lasts) > len(below) and not any(map(is_text, names)):
        # The names may be at the right, and then the first column only repeats a few numbers.
        if _lists(row, lasts):
            return True
        if is_number(row.first):
            return False
    return _lists(row, names)


def _lists(row: Row, names: Sequence[str]) -> bool:
    titles = NameIndex([cell for cell in header_cells(row) if cell])
    places = {place for name in names if (place := titles.find(name)) is not None}
    found = len(places)
    strays = [k for k in range(1, len(titles.names)) if is_number(titles.names[k])]
    worded = places and all(is_text(titles.names[place]) for place in places)
    if worded and strays and (len(titles.names) <= len(names) + 1 or strays[0] < min(places)):
        return False  # "Martin, Paul, 12" is data, though others are called Martin and Paul
    return 2 * found > min(len(titles.names), len(names)) and (found > 1 or not row.first)


def _is_numbered_header(row: Row, below: Sequence[Row]) -> bool:
    """Tell "country,2019,2020" and pandas's ",0,1,2" from a first row of data."""
    if not below or not (others := row.cells[1:]):
        return False
    if row.cells == [str(k) for k in range(len(row.cells))]:
        return all("." in cell for cell in below[0].cells)
    if not row.first:  # an empty corner, or a first cell that is missing
        named = not is_number(below[0].first) or others == [str(k) for k in range(len(others))]
        return named and bool(below[0].first)
    if not all(map(str.isdigit, others)) or len(set(others)) < len(others):
        return False
    if row.first == "i" and len(others) > 2 and counts_up(others):
        return True
    rising = all(a.zfill(12) < b.zfill(12) for a, b in pairwise(others))
    if titles_names(row.first) and (rising or not may_be_abbreviation(row.first)):
        return below[0].first != row.first  # "Point 1 3 4" is data
    years = rising and len(others) > 1 and all(map(_YEAR.fullmatch, others))
    return years and not any(map(_YEAR.fullmatch, below[0].cells[1:]))


def is_scale(row: Row, below: Sequence[Row]) -> Evidence:
    """Weigh the signs that a row of numbers, such as wavelengths or times, titles the columns."""
    if len(own := _numbers(row)) < 2 or not _ordered(own):
        return Evidence.NONE
    if len(others := list(filter(None, map(_numbers, below[:50])))) < 2:
        return Evidence.NONE
    naming = titles_names(row.first) and not may_be_abbreviation(row.first)
    titled = row.first and (naming or titles_axis(row.first))
    if titled and below[0].first.split()[:1] != row.first.split()[:1]:
        return Evidence.SURE
    low, high = min(map(min, others)), max(map(max, others))
    far = len(own) > 2 and min(own) > high + 5 * (high - low)
    regular = _evenly_spaced(own) and not any(map(_evenly_spaced, others))
    if far and regular:
        return Evidence.SURE
    alone_ordered = len(own) > 5 and not any(map(_ordered, others))
    # A point may be evenly spaced by chance, the more so with three numbers: it needs another sign.
    if len(own) > 3:
        telling = _is_word(row.first) or (_whole(own) and not any(map(_whole, others)))
    else:
        telling = _is_word(row.first) and not any(_is_word(other.first) for other in below[:50])
    as_in_pandas = not is_text(row.first) and own == list(range(len(own)))
    telling = len(own) > 2 and (telling or as_in_pandas)
    return Evidence.SOME if far or alone_ordered or (regular and telling) else Evidence.NONE


def _is_word(name: str) -> bool:
    return len(name) > 2 and name.isalpha()


def _numbers(row: Row) -> list[float]:
    return [float(cell.replace(",", ".")) for cell in row.cells if _PLAIN_NUMBER.fullmatch(cell)]


def _ordered(numbers: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(numbers)) or all(a > b for a, b in pairwise(numbers))


def _evenly_spaced(numbers: Sequence[float]) -> bool:
    return len({round(b - a, 9) for a, b in pairwise(numbers)} - {0}) == 1 and _ordered(numbers)


def _whole(numbers: Sequence[float]) -> bool:
    return all(number.is_integer() for number in numbers)


def _may_head(row: Row, usual: int) -> bool:
    remark = row.first.endswith(":") or row.first.startswith("# ")
    return len(row.cells) >= max(min(2, usual), usual - 1) and not (remark and len(row.cells) < 3)


def _spans(row: Row, below: Sequence[Row]) -> bool:
    """Tell a row of titles for groups of columns, which leaves gaps that the next row fills."""
    if len(below) < 2 or not all(below[0].cells[1:]):
        return False
    gaps = sum(not row.cell(k) for k in range(1, len(below[0].cells)))
    # A header that only lacks its corner, or its last title, has no empty cell to show for it.
    return gaps > 0 and (row.padded or "" in row.cells[1:])
