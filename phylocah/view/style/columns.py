"""Tell what a column of metadata holds (dates, numbers or categories), and give it colours."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

import numpy as np

from phylocah.cah.items.names import name_order
from phylocah.errors import PhylocahError
from phylocah.io.tables.cells.numbers import Spelling, is_missing, is_number, is_unlabelled
from phylocah.view.style import palette
from phylocah.view.style.captions import Captions, make_printable
from phylocah.view.style.dates import parse_dates

Column = Mapping[str, str]  # the value of each name that has one
Kind = Literal["dates", "numbers", "categories"]

_LISTED = 7  # so few dates or numbers are listed one by one, as they may be codes: ward 1, ST 22
_SHADES = 64
# Only its title can tell that a column's numbers are names.
_NUMBERED_GROUPS = re.compile(
    r"(?i)(.*[\W_])?((sub)?(cluster|classe?|clade|lineage|groupe?)|\w*type|(ml)?st)"
    r"([\W_]*(id|no|number|[\d.e+-]+|\(metadata\)))*"
)


class Symbol(NamedTuple):
    colour: str
    shape: str = "circle"


NO_VALUE = Symbol("#FFFFFF")
OTHER = Symbol(palette.GREY)


@dataclass(frozen=True)
class Scale:
    kind: Kind
    symbols: dict[str, Symbol]  # of every value, "" included, in the order of the key
    legend: list[tuple[Symbol, str]]  # those that the key lists, with their counts
    ramp: tuple[str, ...] = ()  # the colours of a continuous key, evenly spaced
    ticks: list[tuple[float, str]] = field(default_factory=list)  # along it, from 0 to 1


def order_values(values: Iterable[str]) -> tuple[Kind, dict[str, float]]:
    """Return a column's kind and, from the lowest, the number or day that its values stand for.

    A few cells such as "unknown" do not stop a column from holding dates or numbers.
    """
    counts = Counter(value for value in values if not is_missing(value))
    kind: Kind = "numbers"
    places = _read_numbers(counts)
    if len(places) < len(counts) and (days := parse_dates(counts)).keys() - places.keys():
        kind, places = "dates", {text: day.toordinal() for text, day in days.items()}
    read = sum(counts[text] for text in places)
    with_digits = sum(count for text, count in counts.items() if any(map(str.isdigit, text)))
    if read < 0.8 * with_digits or 2 * read <= counts.total():
        return "categories", {}
    return kind, dict(sorted(places.items(), key=lambda item: (item[1], item[0])))


def list_texts(column: Column, names: Sequence[str]) -> list[str]:
    return [str(column.get(name, "")).strip() for name in names]


def pick_column(metadata: Mapping[str, Column], names: Sequence[str]) -> list[str]:
    """Return the title of the first column with a few groups, or else of the first with groups.

    Values that hardly repeat make no groups, so the list may be empty.
    """
    few, others = list[str](), list[str]()
    for title, column in metadata.items():
        counts = Counter(text for text in list_texts(column, names) if not is_unlabelled(text))
        if len(counts) == 1 or 0 < 4 * len(counts) <= 3 * counts.total():
            is_few = len(counts) <= palette.LOOKS or _NUMBERED_GROUPS.fullmatch(title)
            (few if is_few and len(counts) > 1 else others).append(title)
    return [*few, *others][:1]


def make_scale(
    values: Iterable[str],
    say: Captions,
    earlier: Iterable[Scale] = (),
    title: str = "",
    own: Mapping[str, str] | None = None,
    shapes: bool = True,
) -> Scale:
    """Return the colours of a column, given each tip's value, or "" for none.

    They differ from those of the like column before it, among the `earlier` of the same picture.
    `own` has the user's colours of some values. Without room for `shapes`, more colours serve.
    """
    counts = Counter(values)
    own = {value: colour for value, colour in (own or {}).items() if value in counts}
    kind, places = order_values(counts.elements())
    if own or _NUMBERED_GROUPS.fullmatch(title):
        kind, places = "categories", {}
    turn = sum((scale.kind == "categories") == (kind == "categories") for scale in earlier)
    ramp = palette.RAMPS[turn % len(palette.RAMPS)]
    continuous = len(set(places.values())) > _LISTED
    if kind == "categories":
        symbols = _colour_categories(counts, turn, own, shapes)
    else:
        along = np.array(list(places.values())) if continuous else np.arange(len(places))
        shares = np.round((along - along[0]) / (np.ptp(along) or 1) * _SHADES) / _SHADES
        shades = (f"#{bytes(rgb).hex().upper()}" for rgb in palette.blend(ramp, shares))
        symbols = dict(zip(places, map(Symbol, shades), strict=True))
    titles: dict[Symbol, str] = {}
    for text, symbol in () if continuous else symbols.items():  # a user may give two one colour
        titles[symbol] = ", ".join(filter(None, [titles.get(symbol), make_printable(text)]))
    absent = {text for text in counts if not text or (places and is_missing(text))}
    if others := sorted(counts.keys() - symbols.keys() - absent):
        titles[OTHER] = (
            make_printable(others[0]) if len(others) == 1 else say("{} more", len(others))
        )
    if absent:
        titles[NO_VALUE] = say("no value")
    symbols |= dict.fromkeys(others, OTHER) | dict.fromkeys(["", *sorted(absent)], NO_VALUE)
    totals = Counter(symbols[text] for text in counts.elements())
    legend = [(sign, f"{words} ({say.number(totals[sign])})") for sign, words in titles.items()]
    if not continuous:
        return Scale(kind, symbols, legend)
    first, *_, last = places
    low, high = places[first], places[last]
    half = (low + high) / 2
    if kind == "dates":
        middle = date.fromordinal(int(half)).isoformat()
    elif first.isdecimal() and last.isdecimal() and high - low >= _LISTED:
        half, middle = int(half), str(int(half))  # written as the ends are, which may be years
    else:
        middle = say.number(half)
    ticks = [(0, first), (1, last), ((half - low) / (high - low), middle)]
    return Scale(kind, symbols, legend, ramp, ticks)


def _colour_categories(
    counts: Counter[str], turn: int, own: Mapping[str, str], shapes: bool
) -> dict[str, Symbol]:
    """Give the clearest symbols to the commonest values, and list those that got one by name."""
    scheme = palette.SCHEMES[turn % len(palette.SCHEMES)]
    looks = [Symbol(colour, shape) for shape in palette.SHAPES for colour in scheme]
    looks = looks if shapes else list(map(Symbol, dict.fromkeys(scheme + palette.VIVID)))
    values = [value for value in counts if value]
    values = [values[place] for place in name_order(values)]
    commonest = sorted((v for v in values if v not in own), key=lambda value: -counts[value])
    free = (look for look in looks if look.colour not in own.values())
    symbols = dict(zip(commonest, free, strict=False)) | {v: Symbol(c) for v, c in own.items()}
    return {value: symbols[value] for value in values if value in symbols}


def _read_numbers(texts: Iterable[str]) -> dict[str, float]:
    cells = sorted(filter(is_number, texts))
    if any(cell[0] == "0" and cell[1:2].isdigit() for cell in cells):
        return {}  # codes, such as 007
    spelling, numbers = Spelling(cells, "\t"), {}
    for cell in cells:
        with suppress(PhylocahError):  # 1,234 may be either of two numbers
            numbers[cell] = spelling.number(cell)
    return numbers
