"""The table of clusters that `phylocah cluster` writes, and reads back as last week's."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from phylocah.errors import PhylocahError, counted, located, quoted, warn
from phylocah.io.outputs import PathLike
from phylocah.io.tables.delimited import Cell

UNASSIGNED = -1


def column_for(threshold: float) -> str:
    return f"cluster_{threshold:.12g}"


def cluster_rows(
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
        cells["address"] = [_address(numbers) for numbers in zip(*columns.values(), strict=True)]
    cells |= {f"highest_{title}": [number] * len(names) for title, number in highest.items()}
    cells |= extra
    yield ["name", *cells]
    yield from map(list, zip(names, *cells.values(), strict=True))


def _address(numbers: Sequence[int]) -> str | None:
    return None if numbers[0] == UNASSIGNED else ".".join(map(str, reversed(numbers)))


@dataclass(frozen=True)
class EarlierColumn:
    numbers: dict[str, int]  # 0 for noise and for the unassigned
    highest: int


def read_earlier(
    path: PathLike, columns: Sequence[Sequence[str]], names: Sequence[str]
) -> list[EarlierColumn]:
    """Read one column for each of `columns`, which lists the titles that it may have."""
    from phylocah.io.tables.metadata import read_rows

    header, *rows = read_rows(path)
    with located(str(path)):
        titles = [title.lower() for title in header]
        key = titles.index("name") if "name" in titles else 0
        by_name = {row[key]: dict(zip(titles, row, strict=False)) for row in rows}
        if len(by_name) < len(rows):
            twice = [name for name, n in Counter(row[key] for row in rows).items() if n > 1]
            raise PhylocahError(f"{quoted(twice)} is listed twice; keep one row for each")
        earlier = [_column(by_name, titles, wanted) for wanted in columns]
        gone = sorted(by_name.keys() - set(names))
        if len(gone) == len(by_name):
            raise PhylocahError(
                f"none of its {counted(len(gone), 'name')} ({quoted(gone, 3)}) is in the input, "
                f"which has {quoted(names, 3)}; give an earlier table of the same samples"
            )
    if gone:
        warn(f"{path}: {counted(len(gone), 'name')} no longer in the input: {quoted(gone)}")
    return earlier


def _column(
    rows: dict[str, dict[str, str]], titles: list[str], wanted: Sequence[str]
) -> EarlierColumn:
    title = next((title for title in wanted if title in titles), None)
    if title is None:
        raise PhylocahError(
            f"it has no column {wanted[0]!r}, only {quoted(titles, 10)}; give a table that "
            "`phylocah cluster` wrote with the same thresholds"
        )

    def number(name: str, column: str) -> int:
        cell = rows[name].get(column) or "0"
        if not (cell.isascii() and cell.isdigit() and len(cell) < 16):
            raise PhylocahError(
                f"{quoted([name])} has {quoted([cell])} under {column!r}, which is not a cluster's "
                "number; correct that cell"
            )
        return int(cell)

    numbers = {name: number(name, title) for name in rows}
    used = (number(name, f"highest_{title}") for name in rows)
    return EarlierColumn(numbers, max([0, *numbers.values(), *used]))
