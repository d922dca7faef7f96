"""Read what is known about each sample: a table with a header and a column of names."""

from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

from phylocah.cah.items.matching import NameIndex, loose
from phylocah.errors import PhylocahError, located, warn
from phylocah.io.outputs import PathLike
from phylocah.io.tables.account import Account
from phylocah.io.tables.cells.grid import Row, read_grid
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.header import add_corner, find_text_header
from phylocah.io.text import open_text


def read_rows(path: PathLike) -> list[list[str]]:
    """Return the header and then the rows, all of one length, without titles and empty columns."""
    with open_text(path) as source:
        grid = read_grid(source)
        rows = [*grid.sample, *grid.later]
        if grid.separator == SPACES:
            is_split = len(rows[0].words) > 1  # or these are names of several words
            rows = [Row.of(row.line, row.words if is_split else row.cells) for row in rows]
        skipped, header, body = find_text_header(rows)
        Account(skipped).tell()
        if not body:
            raise PhylocahError("tables.header-alone", titles=header.cells)
        titles = add_corner(header, body)
        if long := next((row for row in body if len(row.cells) > len(titles)), None):
            raise PhylocahError("tables.row-too-long", row=long.place)
        if twice := [title for title, times in Counter(titles).items() if title and times > 1]:
            raise PhylocahError("tables.title-twice", titles=twice)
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
            raise PhylocahError("tables.no-name-matches", own=[row[0] for row in rows], names=names)
        if len(header) < 2:
            raise PhylocahError("tables.only-names")
        if header[key] in names and all(row[key] != header[key] for row in rows):
            raise PhylocahError("tables.header-missing", name=header[key])
        by_name = _match_rows(rows, key, index, str(path))
    # Unicode has two spellings of "é", which must not make two groups.
    return {
        title or f"column {k + 1}": {
            name: normalize("NFC", row[k]) for name, row in by_name.items() if row[k]
        }
        for k, title in enumerate(header)
        if k != key
    }


def _match_rows(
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
            raise PhylocahError("tables.rows-differ", name=name)
        elif name != row[key] and loose(name) == loose(row[key]):
            respelled.append(row[key])
    absent = [name for name in index.names if name not in by_name]
    for code, some in (
        ("tables.names-respelled", respelled),
        ("tables.names-unknown", unknown),
        ("tables.names-without-row", absent),
    ):
        if some:
            warn(code, file=label, count=len(some), names=some)
    return by_name
