"""Numbers as people spell them: 1.5, 1,5, 1 234,5, 75,8 % and 2e-3."""

import re
import struct
from collections.abc import Iterable
from contextlib import suppress
from math import isinf, nan

import numpy as np
import orjson

from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Bytes, Floats
from phylocah.runtime.jit.kernels import Kernel

_LONG_ROW = 6000  # characters: a matrix with such rows repays loading the compiler
_EXACT_DIGITS = 15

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
    is_plain = cell.replace(".", "", 1).isdecimal()
    return is_plain or bool(_NUMBER.fullmatch(cell if cell.isascii() else cell.translate(_NARROW)))


def is_missing(cell: str) -> bool:
    """Tell whether a cell is empty, or holds one of the marks for "no value"."""
    return cell.lower() in _NO_VALUE


def is_unlabelled(cell: str) -> bool:
    """Like `is_missing` for the name of a group, which may well be X."""
    return is_missing(cell) and cell.lower() != "x"


def is_text(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


class Spelling:
    """How one table spells its numbers. Its other cells tell what 1,234 and 1.234 mean."""

    def __init__(self, sample: Iterable[str], separator: str) -> None:
        marks = set()
        for cell in sample:
            mark = _find_last_mark(cell)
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
            raise PhylocahError("tables.not-a-number", cell=cell)
        mark = _find_last_mark(text)
        if mark and _THOUSANDS_OR_DECIMALS.fullmatch(text):
            if mark == "," and self._thousands_comma:
                mark = "."
            elif self._thousands_dot if mark == "." else not self._decimal_comma:
                small, large = text.rstrip(" %") + "0", text.replace(mark, "")
                raise PhylocahError("tables.thousands", cell=cell, small=small, large=large)
        if text.count(",") == 1 and mark == ",":
            text = text.replace(".", "").replace(",", ".")
        value = float(text.replace(",", "").translate(_PLAIN))
        if isinf(value):
            raise PhylocahError("tables.number-too-large", cell=cell)
        return value

    def read_plain_row(self, text: str, separator: str) -> Floats | None:
        """Return a row's values at once if a program wrote them plainly, else None."""
        if (cells := text.lstrip(separator)) != text:  # as in an upper half
            values, empty = self.read_plain_row(cells, separator), len(text) - len(cells)
            return None if values is None else np.append(np.full(empty, nan), values)
        if len(cells) > _LONG_ROW and "." not in cells:
            letters, counts = np.frombuffer(cells.encode(), np.uint8), np.empty(len(cells) + 1)
            if found := _read_counts.sized(len(cells) ** 2)(letters, ord(separator), counts):
                return counts[:found].copy()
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


@Kernel
def _read_counts(letters: Bytes, separator: int, counts: Floats) -> int:
    """Read a row of whole numbers, as in a matrix of SNPs. Return how many, or 0 if it is not one.

    orjson would make a Python object of each, which takes longer than reading its few digits.
    """
    found = value = digits = faults = 0
    for letter in letters:
        # Without branches, which numbers of varied lengths would keep mispredicting.
        ends, digit = letter == separator, int(letter) - ord("0")
        faults |= (digits == 0) if ends else (digit < 0) | (digit > 9) | (digits == _EXACT_DIGITS)
        counts[found] = value
        found += ends
        value = 0 if ends else 10 * value + digit
        digits = 0 if ends else digits + 1
    counts[found] = value
    return 0 if faults or digits == 0 else found + 1


def _find_last_mark(cell: str) -> str:
    dot, comma = cell.rfind("."), cell.rfind(",")
    return "." if dot > comma else "," if comma > dot else ""
