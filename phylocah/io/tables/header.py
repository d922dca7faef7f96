"""Find the header of a table, among titles above it and data below."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from itertools import pairwise
from statistics import median_high

from phylocah.cah.items.matching import NameIndex
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import is_missing, is_number, is_text
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.titles import COUNTERS, are_in_series, counts_up, titles_axis, titles_names

_ROWS_JUDGED = 60
_CELLS_JUDGED = 500  # of a row that may be a header of numbers
_PLAIN_NUMBER = re.compile(r"-?\d{1,30}(?:[.,]\d+)?(?:[eE]-?\d\d?)?")


class Evidence(Enum):
    """For one reading of a table. SOME leaves another reading open: a question to the user."""

    NONE = 0
    SOME = 1
    SURE = 2


def find_header(
    rows: Sequence[Row], is_headed: bool | None = None
) -> tuple[list[Row], Row | None, list[Row]]:
    """Return the titles and units to skip, the header, and the rows of data.

    `is_headed` tells whether the first row of numbers is the header.
    """
    counts = [sum(map(is_number, row.cells)) for row in rows[:_ROWS_JUDGED]]
    is_spaced = rows[0].separator == SPACES
    if len(rows) > 2 and is_text(rows[1].first):
        is_apart = is_spaced and rows[1].line - rows[0].line > 1 == rows[2].line - rows[1].line
        if counts[0] == 1 and (is_apart or not rows[0].rest):
            skipped, header, body = find_header(rows[1:], is_headed)
            return [rows[0], *skipped], header, body  # a count, or "Exercise 2"
    usual = median_high([count for count in counts if count] or [0])
    # Beside an empty corner, a header of numbers has one fewer than a row that a number names.
    corners = [not row.first and not any(map(is_text, row.cells)) for row in rows[:_ROWS_JUDGED]]
    first = next(k for k, count in enumerate(counts) if count + (count and corners[k]) >= usual)
    for place, row in enumerate(rows[: first + 1]):
        in_half = is_number(row.first) and place and is_number(rows[place - 1].first)
        if not in_half and _lists_the_rows(row, rows[place + 1 :], rows[:place]):
            return _split_at(place, rows)
    if is_headed is None:
        is_headed = weigh_numbered_header(rows[first], rows[first + 1 :]) is Evidence.SURE
    if is_headed:
        return _split_at(first, rows)
    widths = [_count_filled(row) for row in rows[:first]]
    worded = [
        k
        for k in range(first)
        if 2 * counts[k] < max(1, widths[k] - 1) or titles_names(rows[k].first)
    ]
    full = [k for k in worded if widths[k] >= usual and not (rows[k].first and _is_units(rows[k]))]
    if is_spaced:  # where a title is a row of many words
        full = [k for k in full if _fits_between_spaces(rows[k].words, rows[first:])][-1:]
    if full:  # the fullest row after the last empty line
        gap = max((k for k in full if k and rows[k].line > rows[k - 1].line + 1), default=0)
        return _split_at(max(full, key=lambda k: (k >= gap, widths[k])), rows)
    start = next((place for place, count in enumerate(counts) if count), 0)
    if start and widths[start - 1] > 1:
        # Between spaces this is a title, unless it is R's header above numbered rows.
        is_numbered = [row.first for row in rows[start : start + 2]] == ["1", "2"]
        if not is_spaced or (is_numbered and widths[start - 1] == usual - 1):
            return _split_at(start - 1, rows)
    if start and counts[start] == 1 < usual and rows[start - 1].line + 1 == rows[start].line:
        # A lower half begins with a name alone.
        start -= is_text(rows[start - 1].first) and not rows[start - 1].is_note
    return list(rows[:start]), None, list(rows[start:])


def find_text_header(rows: Sequence[Row]) -> tuple[list[Row], Row, list[Row]]:
    """With no numbers to go by, the header is the first row that is about as long as most."""
    usual = Counter(len(row.cells) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]
    place = next((k for k, row in enumerate(rows[:_ROWS_JUDGED]) if _may_head(row, usual)), 0)
    # Titles for groups of columns leave gaps that the next row fills.
    row, below = rows[place], rows[place + 1].cells if place + 2 < len(rows) else []
    has_gaps = "" in row.cells[1:] or (row.padded and len(row.cells) < len(below))
    place += has_gaps and len(below) > 1 and all(below[1:])
    # Where other rows lack a first cell, or there are none, the next row is data and not units.
    may_have_units = len(rows) > place + 2 and all(row.first for row in rows[place + 2 :])
    return _split_at(place, rows, may_have_units)


def _may_head(row: Row, usual: int) -> bool:
    is_remark = row.first.endswith(":") or row.first.startswith("# ")
    return len(row.cells) >= max(3 if is_remark else min(2, usual), usual - 1)


def add_corner(header: Row, body: Sequence[Row]) -> list[str]:
    """Return the titles, after an empty one if the names have none, as when R writes them."""
    titles = header.words
    longer = 2 * sum(len(row.words) == len(titles) + 1 for row in body) > len(body)
    return ["", *titles] if longer and not header.padded and not titles_names(titles[0]) else titles


def _is_units(row: Row) -> bool:
    """Tell a row such as ",cm,kg" or "-,(cm),(kg)"."""
    if len(row.words) < 2 or any(map(is_number, row.words)):
        return False
    blank = [is_missing(cell) or cell[0] + cell[-1] in ("()", "[]") for cell in row.words]
    return not row.first or all(blank)


def _split_at(
    place: int, rows: Sequence[Row], may_have_units: bool = True
) -> tuple[list[Row], Row, list[Row]]:
    units = [row for row in rows[place + 1 : place + 2] if may_have_units and _is_units(row)]
    return [*rows[:place], *units], rows[place], list(rows[place + 1 + len(units) :])


def _fits_between_spaces(words: Sequence[str], body: Sequence[Row]) -> bool:
    has_names = titles_names(words[0]) or body[0].words[0] in words
    widths = {len(row.words) for row in body if not row.is_note}
    return has_names or len(words) <= max(widths, default=0) + (len(widths) > 1)  # as in a half


def _count_filled(row: Row) -> int:
    return sum(cell not in ("", "-") for cell in row.words)


def _lists_the_rows(row: Row, below: Sequence[Row], above: Sequence[Row]) -> bool:
    """Tell whether `row` holds the names of the rows below, as a matrix's header does."""
    cells, names = row.words, [other.first for other in below if other.first]
    if row.first and not is_text(row.first):
        # With no names at all, a matrix's first row repeats its first column too. A header is
        # one cell shorter than the rows of a square, or longer than the first row of a half.
        if is_missing(row.first):
            is_first = not any(_count_filled(other) == len(cells) for other in above)
            return is_first and len(cells) > 2 and counts_up(cells[1:])
        count = min(len(cells) - 1, len(names))
        is_listed = count > 0 and names[:count] in (cells[:count], cells[1 : count + 1])
        return is_listed and len(below[0].cells) in {2, len(cells) + 1} - {len(cells)}
    titles = NameIndex([cell for cell in cells if cell])
    if not any(map(is_text, names)) and any(is_text(other.cells[-1]) for other in below):
        names = [other.cells[-1] for other in below]
    found = {titles.names[place] for name in names if (place := titles.find(name)) is not None}
    if all(map(is_text, found)) and any(map(is_number, titles.names[1 : len(names) + 1])):
        return False  # "Martin, Paul, 12" is data, though others are called Martin and Paul
    return 2 * len(found) > min(len(titles.names), len(names)) and (len(found) > 1 or not row.first)


def weigh_numbered_header(row: Row, below: Sequence[Row]) -> Evidence:
    """Weigh the signs that a row of numbers, such as years or wavelengths, titles the columns."""
    own, others = _read_numbers(row), list(filter(None, map(_read_numbers, below[:_ROWS_JUDGED])))
    if not (own and others and row.rest):
        return Evidence.NONE
    if not row.first:  # an empty corner, or a first cell that is missing
        is_titled = is_text(below[0].first) or counts_up(row.cells[1:]) or _are_years(own)
        return Evidence.SURE if is_titled and below[0].first else Evidence.NONE
    is_ordered, counts = _is_ordered(own), counts_up(row.cells[is_text(row.first) :])
    is_apart = is_text(row.first) and not are_in_series(row.first, below[0].first)
    is_whole = all(number.is_integer() for number in own) and len(set(own)) == len(own)
    if is_apart and (
        (titles_names(row.first) and (is_ordered or is_whole))
        or (titles_axis(row.first) and is_ordered and len(own) > 1)
        or (row.first in COUNTERS and counts)
    ):
        return Evidence.SURE
    if not is_ordered or len(own) < 2:
        return Evidence.NONE
    low, high = min(map(min, others)), max(map(max, others))
    is_far = len(own) > 2 and len(others) > 1 and min(own) > high + 5 * (high - low)
    is_even = (len(own) > 2 or (counts and is_apart)) and _is_evenly_spaced(own)
    is_even = is_even and (len(own) == 2 or not any(map(_is_evenly_spaced, others)))
    is_from_pandas = counts and row.first == "0" and all("." in cell for cell in below[0].cells)
    if is_from_pandas or (is_far and is_even) or (_are_years(own) and not _are_years(others[0])):
        return Evidence.SURE
    is_alone = len(own) > (2 if is_apart else 5) and not any(map(_is_ordered, others))
    is_odd = (is_apart or not is_text(row.first)) and len(others) > 1 and (is_even or is_alone)
    return Evidence.SOME if is_far or is_odd else Evidence.NONE


def _read_numbers(row: Row) -> list[float]:
    cells = filter(_PLAIN_NUMBER.fullmatch, row.cells[:_CELLS_JUDGED])
    return [float(cell.replace(",", ".")) for cell in cells]


def _is_ordered(numbers: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(numbers)) or all(a > b for a, b in pairwise(numbers))


def _is_evenly_spaced(numbers: Sequence[float]) -> bool:
    steps = {round(b - a, 9) for a, b in pairwise(numbers)}
    return len(steps) == 1 and 0 not in steps


def _are_years(numbers: Sequence[float]) -> bool:
    return all(1900 <= number < 2100 and number.is_integer() for number in numbers)
