"""The table of clusters that `phylocah cluster` writes, and reads back as last week's."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from phylocah.cah.items.matching import NameIndex
from phylocah.errors import PhylocahError, located, warn
from phylocah.io.outputs import PathLike
from phylocah.io.tables.cells.delimited import Cell

UNASSIGNED = -1
_SETTINGS = r"(.*?)(?: options=(\S+))? ?method=(\S+) threshold=(\S+)"


def title_column(threshold: float) -> str:
    return f"cluster_{threshold:.12g}"


def retitle_metadata(title: str) -> str:
    """Return a title for a column of metadata that `--previous` will not take for one of ours."""
    ours = r"(highest_)?(cluster|silhouette)(_[\d.e+-]+)?"
    ours += "|name|address|new|nearest(_distance)?|settings|note"
    return f"{title} (metadata)" if re.fullmatch(ours, title.lower()) else title


def list_cluster_rows(
    names: Sequence[str],
    columns: Mapping[str, Sequence[int]],
    highest: Mapping[str, int],
    extra: Mapping[str, Sequence[Cell]],
) -> Iterator[list[Cell]]:
    """Yield the header and the rows. `columns` go from the narrowest clusters to the widest."""
    cells: dict[str, Sequence[Cell]] = {
        title: [None if number == UNASSIGNED else number for number in numbers]
        for title, numbers in columns.items()
    }
    if len(columns) > 1:
        cells["address"] = [
            _write_address(numbers) for numbers in zip(*columns.values(), strict=True)
        ]
    cells |= {f"highest_{title}": [number] * len(names) for title, number in highest.items()}
    cells |= extra
    yield ["name", *cells]
    yield from map(list, zip(names, *cells.values(), strict=True))


def _write_address(numbers: Sequence[int]) -> str | None:
    # With no letter, a spreadsheet would take 1.1 and 1.10 for one number, and 1.2.3 for a date.
    return None if numbers[0] == UNASSIGNED else "c" + ".".join(map(str, reversed(numbers)))


class Settings(NamedTuple):
    """What the numbers of a table mean.

    As text: "model=snp options=trim-ends:50 method=single threshold=5,12".
    """

    measure: str  # "model=snp", "metric=euclidean", or "" for a matrix
    method: str
    thresholds: tuple[str, ...]
    options: str = ""  # the others that change distances, or "none"; "" if they are not known

    def __str__(self) -> str:
        cut = f"threshold={','.join(self.thresholds)}" if self.thresholds else "and no threshold"
        options = self.options and f" options={self.options}"
        return f"{self.measure}{options} method={self.method} {cut}".lstrip()

    def check(self, texts: Iterable[str]) -> None:
        """Refuse an earlier table whose cells under `settings` say something else."""
        for text in texts:
            if not self._follows(text):
                raise PhylocahError("tables.other-settings", then=text, now=str(self))

    def _follows(self, text: str) -> bool:
        """Tell whether a table of `text` has numbers for these settings; it may have more cuts."""
        if not (earlier := re.fullmatch(_SETTINGS, text)):
            raise PhylocahError("tables.damaged-settings", cell=text)
        measure, options, method, thresholds = earlier.groups()
        # A matrix does not say what measured it, and not every table records the options.
        told = ((measure, self.measure), (options, self.options))
        same = all(then == now for then, now in told if then and now)
        cuts = set(self.thresholds)
        return same and method == self.method and set() < cuts <= set(thresholds.split(","))


@dataclass(frozen=True)
class EarlierColumn:
    numbers: dict[str, int]  # by today's names; 0 for noise and for the unassigned
    highest: int
    withdrawn: dict[str, int]  # the numbers of the samples that today's input lacks
    settings: list[str]  # the distinct cells of that column


def read_earlier(
    path: PathLike, columns: Sequence[Sequence[str]], names: Sequence[str], settings: Settings
) -> list[EarlierColumn]:
    """Read one column for each of `columns`, which lists the titles that it may have.

    Version 1 of the table has no column `settings`, and is taken on trust.
    """
    from phylocah.io.tables.metadata import read_rows

    header, *rows = read_rows(path)
    with located(str(path)):
        titles = [title.lower() for title in header]
        key = titles.index("name") if "name" in titles else 0
        by_name = {row[key]: dict(zip(titles, row, strict=False)) for row in rows}
        if len(by_name) < len(rows):
            twice = [name for name, n in Counter(row[key] for row in rows).items() if n > 1]
            raise PhylocahError("tables.listed-twice", names=twice)
        texts = sorted({row.get("settings", "") for row in by_name.values()} - {""})
        settings.check(texts)
        today = _find_todays_names(list(by_name), names, str(path))
        return [
            EarlierColumn(*_read_column(by_name, titles, wanted, today), texts)
            for wanted in columns
        ]


def _find_todays_names(earlier: list[str], names: Sequence[str], label: str) -> dict[str, str]:
    """Return what each earlier sample is called now. Names were once cut at their first space."""
    index, listed = NameIndex(names), set(earlier)

    def may_be(old: str, name: str) -> bool:
        # A number further on in a header may be anything: a ward, an age.
        return name == old or (name not in listed and (name.startswith(old) or not old.isdigit()))

    options = {
        old: [place for place in index.candidates(old) if may_be(old, names[place])]
        for old in earlier
    }
    # If the input has only grown at its end, a sample's row tells which of several it is.
    grown = all(row in options[old] for row, old in enumerate(earlier))
    places = {old: [row] if grown else options[old] for row, old in enumerate(earlier)}
    claims = Counter(found[0] for found in places.values() if len(found) == 1)
    today = {old: names[at[0]] for old, at in places.items() if len(at) == 1 == claims[at[0]]}
    if not today:
        raise PhylocahError("tables.no-name-matches", own=sorted(earlier), names=names)
    if changed := sorted(old for old, name in today.items() if name != old):
        old = changed[0]
        warn("tables.earlier-respelled", file=label, count=len(changed), old=old, new=today[old])
    if doubtful := sorted(old for old in listed - today.keys() if places[old]):
        warn("tables.earlier-ambiguous", file=label, names=doubtful)
    return today


def _read_column(
    rows: dict[str, dict[str, str]], titles: list[str], wanted: Sequence[str], today: dict[str, str]
) -> tuple[dict[str, int], int, dict[str, int]]:
    title = next((title for title in wanted if title in titles), None)
    if title is None:
        raise PhylocahError("tables.no-cluster-column", title=wanted[0], titles=titles)

    def number(name: str, column: str) -> int:
        cell = rows[name].get(column) or "0"
        if not (cell.isascii() and cell.isdigit() and len(cell) < 16):
            raise PhylocahError("tables.no-cluster-number", name=name, cell=cell, title=column)
        return int(cell)

    numbers = {name: number(name, title) for name in rows}
    used = (number(name, f"highest_{title}") for name in rows)
    highest = max([0, *numbers.values(), *used])
    withdrawn = {old: number for old, number in numbers.items() if old not in today}
    return {name: numbers[old] for old, name in today.items()}, highest, withdrawn
