"""Tell from its first lines what separates the cells of a table."""

import re
from collections.abc import Sequence

from phylocah.errors import PhylocahError
from phylocah.io.tables.cells.numbers import is_number, is_text

SPACES = " "

_QUOTED = re.compile(r'(?<![^\n\t;, |])"(?:[^"]|"")*+"')
_COMMA_BETWEEN_CELLS = re.compile(r"(?<!\d),|,(?!\d)|,\d[\d.]*+,")
_CUT_AT_DECIMALS = re.compile(r"[\t;] *+-?\d++$")
_SEVERAL_NUMBERS = re.compile(r"-?\d[\d.,%]*+(?:[\s;]++-?\d[\d.,%]*+)++")
_TRIANGLE_OR_DECIMAL = re.compile(r"\d+\n\d+,\d+|\d+,\d+\n\d+")
_JUDGED_CHARACTERS = 2000


def find_separator(sample: Sequence[str]) -> str:
    """Return a tab, a semicolon, a comma, Markdown's bar, or SPACES if there is none of those."""
    lines = [line for line in _QUOTED.sub("q", "".join(sample)).split("\n") if line.strip()]
    lines = [line[:_JUDGED_CHARACTERS].strip(" ") for line in lines]
    if 2 * sum(map(_is_between_bars, lines)) > len(lines):
        return "|"
    if _TRIANGLE_OR_DECIMAL.fullmatch("\n".join(lines)):
        raise PhylocahError("tables.comma-or-triangle")
    uses = {mark: [line for line in lines if mark in line] for mark in "\t;,"}
    if _commas_are_decimal(uses[","], len(lines)):
        del uses[","]
    last = lines[len(lines) // 2 :]  # which are no titles
    for mark in sorted(uses, key=lambda mark: -sum(mark in line for line in last)):
        if 3 * len(uses[mark]) >= max(1, len(lines)) and _splits_cleanly(uses[mark], mark):
            return mark
    return SPACES


def _is_between_bars(line: str) -> bool:
    """Tell "| A | b |" and "A|1|2" from a line whose name holds a bar: "gi|12|ref,0,1"."""
    cells = [cell.strip() for cell in line.split("|")]
    if (len(cells) < 3 and " | " not in line) or is_text(cells[-1]):
        return False
    return not cells[0] or " | " in line or not any(map(is_text, cells[1:]))


def _commas_are_decimal(lines: Sequence[str], total: int) -> bool:
    """Tell "A 1,5" and a column of 1,5 and 2 from two columns of whole numbers."""
    between = any(map(_COMMA_BETWEEN_CELLS.search, lines))
    return not between and (len(lines) < total or any(len(line.split()) > 1 for line in lines))


def _splits_cleanly(lines: Sequence[str], mark: str) -> bool:
    """Tell whether splitting at `mark` leaves numbers apart, as the true separator does."""
    joined = 0
    for line in lines:
        first, *others = (cell.strip() for cell in line.split(mark))
        joined += bool(mark == "," and _CUT_AT_DECIMALS.search(first)) or any(
            _SEVERAL_NUMBERS.fullmatch(cell) and not is_number(cell) for cell in others
        )
    return 2 * joined < len(lines)
