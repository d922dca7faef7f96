"""Read what is known about each sample: a table with a header and a column of names."""

from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

from phylocah.cah.items.matching import NameIndex, loose
from phylocah.errors import PhylocahError, counted, located, quoted, warn
from phylocah.io.outputs import PathLike
from phylocah.io.tables.cells.grid import Row, grid_of
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.header import header_cells, text_header, with_corner
from phylocah.io.text import opened


def read_rows(path: PathLike) -> list[list[str]]:
    """Return the header and then the rows, all of one length, without titles and empty columns."""
    with opened(path) as source:
        grid = grid_of(source)
        rows = [*grid.sample, *grid.later]
        if grid.separator == SPACES:
            words = [Row.of(row.line, header_cells(row)) for row in rows]
            rows = words if len(words[0].cells) > 1 else rows
        header, body = text_header(rows)
        if not body:
            raise PhylocahError(f"it has a header ({quoted(header.cells)}) but no rows")
        titles = with_corner(header, body)
        for row in body:
            if len(row.cells) > len(titles):
                raise PhylocahError(
                    f"line {row.line:,} has {counted(len(row.cells), 'cell')} but the header has "
                    f"{len(titles):,}; give each column a title, and quote a cell that holds the "
                    "separator"
                )
        if twice := [title for title, times in Counter(titles).items() if title and times > 1]:
            raise PhylocahError(f"two columns are titled {quoted(twice)}; rename one")
    used = [k for k, title in enumerate(titles) if title or any(row.cell(k) for row in body)]
    return [[titles[k] for k in used], *([row.cell(k) for k in used] for row in body)]


def read_metadata(path: PathLike, names: Sequence[str]) -> dict[str, dict[str, str]]:
    """Return, for each column's title, the value of each of `names` that has one.

    The column of names is the one that holds most of `names`.
    """
    header, *rows = read_rows(path)
    index = NameIndex(names)
    matches = [len({index.find(row[k]) for row in rows} - {None}) for k in range(len(header))]
    key = matches.index(max(matches))
    with located(str(path)):
        if not matches[key]:
            raise PhylocahError(
                f"none of its {counted(len(rows), 'name')} ({quoted((row[0] for row in rows), 3)}) "
                f"is in the input, which has {quoted(names, 3)}; use the same names in both"
            )
        if len(header) < 2:
            raise PhylocahError("it has only names; add a column, after a tab, comma or semicolon")
        if header[key] in names and all(row[key] != header[key] for row in rows):
            raise PhylocahError(
                f"its first row is about {quoted([header[key]])}; add a header above it"
            )
        by_name = _rows_by_name(rows, key, index, str(path))
    # Unicode has two spellings of "é", which must not make two groups.
    return {
        title or f"column {k + 1}": {
            name: normalize("NFC", row[k]) for name, row in by_name.items() if row[k]
        }
        for k, title in enumerate(header)
        if k != key
    }


def _rows_by_name(
    rows: Sequence[list[str]], key: int, index: NameIndex, label: str
) -> dict[str, list[str]]:
    """Return the row of each name that has one, and report the names that do not match."""
    listed = {row[key] for row in rows}
    by_name: dict[str, list[str]] = {}
    unknown, respelled = [], []
    for row in rows:
        place = index.find(row[key])
        name = None if place is None else index.names[place]
        if name is None or (name != row[key] and name in listed):
            unknown.append(row[key])
        elif by_name.setdefault(name, row) != row:
            raise PhylocahError(f"{quoted([name])} has two rows that differ; keep one of them")
        elif name != row[key] and loose(name) == loose(row[key]):
            respelled.append(row[key])
    absent = [name for name in index.names if name not in by_name]
    for some, what in (
        (respelled, "matched in spite of case, accents or spacing"),
        (unknown, "not in the input"),
        (absent, "of the input with no row"),
    ):
        if some:
            warn(f"{label}: {counted(len(some), 'name')} {what}: {quoted(some)}")
    return by_name
