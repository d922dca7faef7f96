"""Numbers as people spell them: 1.5, 1,5, 1 234,5, 75,8 % and 2e-3."""

import re
import struct
from collections.abc import Iterable
from contextlib import suppress
from math import isinf, nan

import numpy as np
import orjson

from phylocah.errors import PhylocahError, quoted
from phylocah.runtime.arrays import Floats

_DIGITS = r"\d+(?:[.,]\d*)?|[.,]\d+"
_GROUPED = (
    r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|[1-9]\d{0,2}(?:(?:,\d{3})+(?:\.\d+)?|(?:\.\d{3})+,\d+)"
)
_NUMBER = re.compile(rf"[-+−]?(?:{_DIGITS}|{_GROUPED})(?:[eE][-+]?\d+)? ?%?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3} ?%?")
_PLAIN = str.maketrans("−", "-", " '’%")
# Full-width signs and the many spaces. Not the whole of NFKC, which would make 102 of 10².
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_NARROW |= dict.fromkeys([0xA0, *range(0x2002, 0x200B), 0x202F, 0x205F, 0x3000], ord(" "))
_NO_VALUE = {"", "-", "--", "–", "—", "/", "*", "***", ".", "?", "x"}
_NO_VALUE |= {"na", "n/a", "#n/a", "n/c", "nan", "-nan", "null"}


def is_number(cell: str) -> bool:
    return cell.isdecimal() or _NUMBER.fullmatch(cell.translate(_NARROW)) is not None


def is_missing(cell: str) -> bool:
    """Tell whether a cell is empty, or holds one of the marks for "no value"."""
    return cell.lower() in _NO_VALUE


def is_text(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


class Spelling:
    """How one table spells its numbers. Its other cells tell what 1,234 and 1.234 mean."""

    def __init__(self, sample: Iterable[str], separator: str) -> None:
        marks = set()
        for cell in sample:
            mark = _last_mark(cell)
            telling = mark and mark not in marks and cell.count(mark) == 1 and is_number(cell)
            if telling and not _THOUSANDS_OR_DECIMALS.fullmatch(cell.translate(_NARROW)):
                marks.add(mark)
        # Only where the comma is the decimal mark do spreadsheets separate with semicolons.
        self._decimal_comma = "," in marks or (separator == ";" and not marks)
        self._thousands_dot = marks == {","}
        self._thousands_comma = marks == {"."}

    def number(self, cell: str) -> float:
        """Return the value of a cell, NaN if it has none. 75 % is 75."""
        if is_missing(cell):
            return nan
        if not _NUMBER.fullmatch(text := cell.translate(_NARROW)):
            raise PhylocahError(f"{quoted([cell])} is not a number; correct that cell")
        mark = _last_mark(text)
        if mark and _THOUSANDS_OR_DECIMALS.fullmatch(text):
            if mark == "," and self._thousands_comma:
                mark = "."
            elif self._thousands_dot if mark == "." else not self._decimal_comma:
                raise PhylocahError(
                    f"in {cell!r}, {mark!r} could mark decimals or thousands; write "
                    f"{text.rstrip(' %')}0 for the one or {text.replace(mark, '')} for the other"
                )
        if text.count(",") == 1 and mark == ",":
            text = text.replace(".", "").replace(",", ".")
        value = float(text.replace(",", "").translate(_PLAIN))
        if isinf(value):
            raise PhylocahError(f"{quoted([cell])} is too large a number; correct that cell")
        return value

    def plain_row(self, text: str, separator: str) -> Floats | None:
        """Return a row's values at once if a program wrote them plainly, else None."""
        if (cells := text.lstrip(separator)) != text:  # as in an upper half
            values, empty = self.plain_row(cells, separator), np.full(len(text) - len(cells), nan)
            return None if values is None else np.append(empty, values)
        if "." not in cells and cells.encode().translate(None, separator.encode()).isdigit():
            # Whole numbers, as in a matrix of SNPs: NumPy makes no Python object of each.
            counts = np.fromstring(cells.replace(separator, " "), np.int64, sep=" ")
            if len(counts) == cells.count(separator) + 1 and counts.max() < 2**53:
                return counts.astype(np.float64)
        if separator != "," and "," in cells:
            if "." in cells or not self._decimal_comma:
                return None
            cells = cells.replace(",", ".")
        elif self._thousands_dot and "." in cells:
            return None
        if "u" not in cells and "a" not in cells:  # JSON's true and false would pass for 1 and 0
            with suppress(orjson.JSONDecodeError, struct.error):
                listed = orjson.loads(f"[{cells.replace(separator, ',')}]")
                # struct unboxes a list of floats much faster than NumPy does.
                return np.frombuffer(struct.Struct(f"{len(listed)}d").pack(*listed))
        return None


def _last_mark(cell: str) -> str:
    dot, comma = cell.rfind("."), cell.rfind(",")
    return "." if dot > comma else "," if comma > dot else ""
