"""The forms that an option's value takes. Each reads Python's values, and typed text."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from operator import index
from typing import Any, Generic, TypeVar, get_args

from phylocah.api.formats import Formats, look_up_format
from phylocah.errors import PhylocahError
from phylocah.io.outputs import PathLike

Value = TypeVar("Value", covariant=True)
Part = TypeVar("Part")

_POINTS = {"mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72, "pt": 1}


@dataclass(frozen=True)
class Form(Generic[Value]):
    convert: Callable[[Any], Value]  # raises ValueError, TypeError or KeyError on a wrong value
    problem: str = "options.wrong-value"  # the code of the message for that
    fields: Mapping[str, object] = field(default_factory=dict)
    choices: tuple[str, ...] = ()
    is_flag: bool = False
    is_file: bool = False
    is_written: bool = False  # a file that the job writes, where others are read
    repeats: bool = False

    def read(self, option: str, given: object) -> Value:
        try:
            return self.convert(given)
        except PhylocahError:
            raise
        except (ValueError, TypeError, KeyError):
            raise PhylocahError(
                self.problem, option=option, given=str(given), **self.fields
            ) from None


def one_of(choices: Any) -> Form[Any]:
    """Take the values of a `Literal`, or the keys of a table."""
    names = {name.lower(): name for name in get_args(choices) or choices}
    return Form(
        lambda given: names[str(given).lower()],
        "options.unknown-choice",
        {"choices": ", ".join(names)},
        tuple(names),
    )


def list_names(rows: Iterable[Any]) -> list[str]:
    """Return the names and aliases of a table of methods or models."""
    return [name for row in rows for name in (row.name, *row.aliases)]


def list_meanings(rows: Iterable[Any]) -> Iterator[tuple[str, str]]:
    for row in rows:
        only = f" [{row.suits[0]}]" if len(getattr(row, "suits", ())) == 1 else ""
        also = f" (also {', '.join(row.aliases)})" if row.aliases else ""
        yield row.name, row.meaning + only + also


def whole_number(least: int) -> Form[int]:
    def convert(given: Any) -> int:
        return int(_require_within(int(given) if isinstance(given, str) else index(given), least))

    return Form(convert, "options.not-a-whole-number", {"least": least})


def number_within(least: float, most: float) -> Form[float]:
    return Form(
        lambda given: _require_within(_read_number(given), least, most),
        "options.not-within",
        {"least": least, "most": most},
    )


def file_to_write(formats: Formats | None = None) -> Form[PathLike]:
    def convert(path: PathLike) -> PathLike:
        if formats:
            look_up_format(path, formats)
        return os.fspath(path)

    return Form(convert, is_file=True, is_written=True)


def several(form: Form[Part]) -> Form[tuple[Part, ...]]:
    """Take one value or a list of them. On the command line, the option may be repeated."""

    def convert(given: Any) -> tuple[Part, ...]:
        is_one = isinstance(given, str | bytes) or not isinstance(given, Iterable)
        return tuple(map(form.convert, [given] if is_one else given))

    repeated: Form[Any] = form
    return replace(repeated, convert=convert, repeats=True)


def _read_number(given: Any) -> float:
    """Read 0.5, or 0,5 as the French write it."""
    return float(given.replace(",", ".") if isinstance(given, str) else given)


def _require_within(number: float, least: float, most: float = inf) -> float:
    if not least <= number <= most or number == inf:
        raise ValueError
    return number


def _read_share(given: Any) -> float:
    is_percent = isinstance(given, str) and given.endswith("%")
    share = _read_number(given[:-1]) / 100 if is_percent else _read_number(given)
    return _require_within(share, 0, 1)


def _read_distance(given: Any) -> float:
    return _require_within(_read_number(given), 0)


def _read_distances(given: Any) -> tuple[float, ...]:
    """Read 12, or 5,12,25."""
    levels = several(DISTANCE).convert(given.split(",") if isinstance(given, str) else given)
    _require_within(len(levels), 1)
    return tuple(sorted(set(levels)))


def _read_bytes(given: Any) -> float:
    """Read 8G, 500MB or 1.5 Go. A number from Python is in bytes."""
    if not isinstance(given, str):
        return _require_within(float(given), 0)
    number, unit = _split_unit(given, "([mgt])i?[bo]?")
    return number * 1000 ** (2 + "mgt".index(unit))


def _read_length(given: Any) -> float:
    """Read 85mm, 8.5cm, 3.5in or 240pt, and return points. A bare number is in millimetres."""
    number, unit = _split_unit(str(given), "(mm|cm|in|pt|)")
    return _require_within(number * _POINTS[unit or "mm"], 30 * _POINTS["mm"], 2000 * _POINTS["mm"])


def _read_naming(given: Any) -> str:
    from phylocah.io.sequences.headers import check_naming

    return check_naming(given)


def _read_text_path(path: PathLike) -> PathLike:
    """A bare word is more likely to be meant for another option, as in `--methods nj`."""
    if path != "-" and not os.fspath(path).lower().endswith((".txt", ".md")):
        raise ValueError
    return os.fspath(path)


def _split_unit(text: str, unit: str) -> tuple[float, str]:
    if not (found := re.fullmatch(rf"([\d.,]+) ?{unit}", text.strip().lower())):
        raise ValueError
    return _read_number(found[1]), found[2]


FLAG = Form(bool, is_flag=True)
TEXT = Form(str)
# Python may give an object where the command line gives a text or a file; its reader checks it.
ANYTHING: Form[Any] = Form(lambda given: given)
FILE: Form[Any] = Form(lambda given: given, is_file=True)
TEXT_FILE = Form(_read_text_path, "options.not-a-text-file", is_file=True, is_written=True)
NUMBER = Form(_read_number, "options.not-a-number")
SHARE = Form(_read_share, "options.not-a-share")
DISTANCE = Form(_read_distance, "options.not-a-distance")
DISTANCES = Form(_read_distances, "options.not-a-distance")
BYTES = Form(_read_bytes, "options.not-a-size")
NAMING = Form(_read_naming)
LENGTH = Form(_read_length, "options.not-a-length")
