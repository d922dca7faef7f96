"""Read points: a row of features for each, or coordinates as in "A (1 ; 2)"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import comb

import numpy as np

from phylocah.cah.items.history import History, checksum
from phylocah.cah.items.matching import loose
from phylocah.cah.items.points import Points
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import is_number, is_text
from phylocah.io.tables.distances.matrix_rows import padded
from phylocah.io.tables.header import Evidence, is_note, is_scale, is_total, leave_out
from phylocah.io.tables.number_table import NumberTable, Record, places_of
from phylocah.io.tables.profiles_reader import may_be_loci
from phylocah.io.tables.table import Doubt, Reader, Table
from phylocah.io.tables.titles import counts_up, may_title_amounts, titles_identifiers, titles_names
from phylocah.runtime import memory
from phylocah.runtime.arrays import Floats

_COORDINATES = re.compile(r"([^(=,;\t]*+)=?\s*+\(([-+−\d.,;\s]++)\)[\s.,;]*+")
_TWO_NUMBERS = re.compile(r"\d\D++\d")
_AXES = ("x y", "x y z", "xi yi", "abscisse ordonnee")
_PADDED = re.compile(r"0\d{2,}")


def _shows_points(table: Table) -> bool:
    """Tell rows of numbers, after the other kinds have found no sign of their own in them."""
    records = [record for record in table.numbers.sample if len(record.values)]
    if len(records) < 2:  # more often a sentence, or values on one line
        return False
    names, width = [record.name for record in records], len(records[0].values)
    if " ".join(map(loose, names[:4])) in _AXES and width > len(names):
        raise PhylocahError(
            f"its rows are {quoted(names)}, so its points seem to be in columns; "
            "use --transpose to read them so, or --input-kind points to keep the rows"
        )
    if width == 1 and _name_every_pair(names):
        raise PhylocahError(
            f"{quoted(names, 3)} could be pairs with their distances; put the two names in two "
            "columns (A,B,2), or use --input-kind points"
        )
    values = np.nan_to_num(np.concatenate([record.values for record in records]))
    if may_be_loci(table.numbers.titles, width) and (values % 1 == 0).all() and values.max() > 1:
        raise Doubt("allele profiles, since all its numbers are whole,", "profiles")
    _ask_about_untitled(
        table.numbers, np.array([padded(r.values[:width], 0, width) for r in records])
    )
    return True


def _ask_about_untitled(table: NumberTable, values: Floats) -> None:
    """Distinct whole numbers with no title to vouch for them may be identifiers."""
    rows, width = values.shape
    tops = np.nan_to_num(abs(values)).max(axis=0)
    if rows < 3 or np.count_nonzero(tops) < 2:
        return
    second = np.sort(tops)[-2]
    for column, numbers in enumerate(values.T):
        if any(table.titles[column : column + 1]) or (numbers % 1).any():
            continue
        if numbers.min() < 0 or len(set(numbers.tolist())) < rows:
            continue
        # The x of a small exercise in the plane may well run 1, 2, 3.
        long = numbers[0] >= 100 or rows > (4 if width > 2 else 9)
        if any(table.titles):
            if not any(table.titles[column:]):
                break  # cells past the header are refused in their own words
            sign = "has no title, unlike the others"
        elif long and (np.diff(numbers) == 1).all():
            sign = "counts the rows"
        elif numbers.min() >= max(100, 10 * second):
            sign = "has whole numbers far above all the others"
        else:
            continue
        others = ",".join(label for k, label in enumerate(table.labels[:width]) if k != column)
        raise PhylocahError(
            f"its column {table.labels[column]} {sign}, so it could hold identifiers or a feature; "
            f"leave it out with {_columns_option(others)} or by titling it id, or keep it with "
            "--input-kind points"
        )


def _ask_about_names(table: NumberTable) -> None:
    """Numbers name the rows only if their title and their values cannot be a measurement's."""
    names = [record.name for record in table.sample if len(record.values)]
    title = table.name_title
    if not titles_names(title) or titles_identifiers(title) or not any(map(is_number, names)):
        return
    if any(is_text(name) or re.match(r"0\d", name) for name in names):
        return
    whole = all(re.fullmatch(r"\d+(\.0)?", name) for name in names)
    counting = whole and len(names) > 2 and (np.diff(np.array(names, float)) == 1).all()
    if counting or counts_up(names) or (whole and not may_title_amounts(title)):
        return
    others = ",".join(table.labels)
    raise PhylocahError(
        f"the column {quoted([title])} ({quoted(names, 3)}) could hold names or a feature; use "
        f"{_columns_option(others)} if they are names, or {_columns_option(f'{title},{others}')} "
        "if not"
    )


def _columns_option(labels: str) -> str:
    if len(labels) > 60:
        labels = labels[:60].rpartition(",")[0] + ",…"
    return f"--columns {labels}" if re.fullmatch(r"[\w,.…]+", labels) else f'--columns "{labels}"'


def _name_every_pair(names: Sequence[str]) -> bool:
    """Tell AB, AC, BC and A-B, A-C, B-C."""
    pairs = {frozenset(name.split("-") if "-" in name else name) for name in names}
    if any(len(pair) != 2 for pair in pairs) or any(len(n) > 2 and "-" not in n for n in names):
        return False
    return len(pairs) == comb(len(frozenset().union(*pairs)), 2) > 1


def _read_points(
    table: Table, columns: str | Sequence[str] | None = None, transpose: bool = False
) -> Points:
    titles = columns.split(",") if isinstance(columns, str) else columns
    if _is_coordinates(table.source.head):
        table = Table(replace(table.source, lines=_as_columns(table.source.lines)))
    if transpose:
        points = _transposed(table.numbers, titles)
    else:
        points = _points_of(table.numbers if titles is None else table.numbers_under(titles))
    if titles is not None:
        chosen = sorted({loose(str(title)) for title in titles})
        points.history = History(options={"columns": checksum(",".join(chosen))})
    return points


def _is_coordinates(head: str) -> bool:
    """Tell whether most lines are points as an exercise gives them: A (1 ; 2,5) or B = (3, 4)."""
    lines = [line for line in head.split("\n") if line.strip()]
    found = filter(None, map(_COORDINATES.fullmatch, lines))
    count = sum(len(_numbers_of(point)) > 1 for point in found)
    return count > 1 and 2 * count > len(lines)


def _as_columns(lines: Iterable[str]) -> Iterator[str]:
    """Yield "A (1 ; 2)" with tabs between its cells, and titles as they are."""
    for number, line in enumerate(lines, 1):
        if point := _COORDINATES.fullmatch(line):
            yield "\t".join([point[1], *_numbers_of(point)]).lstrip() + "\n"
        elif _TWO_NUMBERS.search(line):
            raise PhylocahError(
                f"line {number:,} ({quoted([line.strip()])}) is not one point like the others; "
                "write it as A (1 ; 2), or remove it"
            )
        else:
            yield line


def _numbers_of(point: re.Match[str]) -> list[str]:
    return point[2].split(next((mark for mark in (";", ", ") if mark in point[2]), ","))


def _points_of(table: NumberTable) -> Points:
    first, *below = (record.row for record in table.sample)
    if not table.titles and is_scale(first, below) is not Evidence.NONE:
        raise PhylocahError(
            f"{first.place} could be a header of numbers or a point; if it is a header, put a "
            "letter in each title (t10), and if not, add a header above it"
        )
    if not table.chosen:
        _ask_about_names(table)
    values, names, features = _columns(table, table, identified=not table.chosen)
    return Points(values, names, features=features)


def _transposed(table: NumberTable, features: Sequence[str] | None) -> Points:
    """Read a point in each column, with the `features` of those names or else every row."""
    records = list(table)
    names = [record.name for record in records]
    if features is not None:
        records = [records[place] for place in sorted(places_of(features, names, "row"))]
    else:
        leave_out([r.row for r in records if titles_identifiers(r.name)], "of identifiers")
        records = [record for record in records if not titles_identifiers(record.name)]
    values, rows, points = _columns(table, records, identified=False)
    return Points(values.T, points, features=rows)


def _columns(
    table: NumberTable, rows: Iterable[Record], identified: bool
) -> tuple[Floats, list[str] | None, list[str] | None]:
    """Return the values, with the names of their rows and of their columns if they have any."""
    records = []
    for record in rows:
        if is_note(record.row):
            leave_out([record.row], "which has no numbers")
        elif np.isnan(record.values).any() or len(record.values) < len(table.titles):
            records.append(record)
        else:  # its text will not be needed for a message
            records.append(Record(Row(record.row.line, record.name, ""), record.values))
    if not records:
        raise PhylocahError("it has no row of numbers")
    width = max([len(table.titles), *(len(record.values) for record in records)])
    memory.require(24 * width * len(records), "the table of points", "use fewer features")
    values = np.array([padded(record.values, 0, width) for record in records])
    if np.isnan(values).all():
        raise PhylocahError("it has no column of numbers; for words, use --input-kind words")
    while len(records) > 2 and is_total(records[-1].name) and _sums_up(values):
        warn(f"left out {records.pop().row.place}, which sums up the rows above it")
        values = values[:-1]
    titles = [*table.titles, *[""] * (width - len(table.titles))]
    identifiers = _identifiers(table, values, titles) if identified else []
    used = _used_columns(records, values, titles, identifiers)
    names = [record.name for record in records] if table.named else None
    if names and "" in names:
        place = records[names.index("")].row.place
        raise PhylocahError(f"{place} has no name; give it one, or remove that row")
    features = [titles[k] or f"x{n}" for n, k in enumerate(used, 1)] if table.titles else None
    return values[:, used], names, features


def _identifiers(table: NumberTable, values: Floats, titles: Sequence[str]) -> list[int]:
    """Return the columns of numbers that name the points and do not measure them."""
    found = []
    for column, title in enumerate(titles):
        numbers = np.sort(values[:, column])
        cells = [record.row.cell(column + 1) for record in table.sample[:200] if record.row.rest]
        zero_filled = len(set(map(len, cells))) == 1 and any(map(_PADDED.fullmatch, cells))
        distinct = not (numbers % 1).any() and np.diff(numbers).all()
        if np.isnan(numbers).all():
            continue
        if titles_identifiers(title) or (distinct and zero_filled):
            found.append(column)
        elif distinct and title and titles_names(title) and not loose(title).endswith("s"):
            if (np.diff(numbers) != 1).any():
                raise PhylocahError(
                    f"the column {quoted([title])} could hold identifiers or a feature; "
                    "name the features with --columns"
                )
            found.append(column)
    if found:
        left = quoted(titles[column] or str(column + 1) for column in found)
        warn(f"left out {counted(len(found), 'column')} of identifiers: {left}")
    return found


def _sums_up(values: Floats) -> bool:
    """Tell whether the last row holds totals or means, and is not a point that has such a name."""
    last, above = values[-1], np.nan_to_num(values[:-1]) / len(values)
    sums = above.sum(axis=0) * len(values)
    means = [sums / max(1, len(above) - extra) for extra in (0, 1)]
    agree = [np.isclose(last, figure, 0.02, 0.05) | np.isnan(last) for figure in (sums, *means)]
    return bool(np.any(agree, axis=0).all())


def _used_columns(
    records: Sequence[Record], values: Floats, titles: Sequence[str], identifiers: Sequence[int]
) -> list[int]:
    """Return the columns that hold values, after checking that they do in every row."""
    missing = np.isnan(values)
    empty = missing.all(axis=0)
    if left := [titles[column] for column in np.flatnonzero(empty).tolist() if titles[column]]:
        warn(f"left out {counted(len(left), 'empty column')}: {quoted(left)}")
    used = [column for column in np.flatnonzero(~empty).tolist() if column not in identifiers]
    if not used:
        raise PhylocahError("its only numbers are identifiers; add a column for each feature")
    for column in used:
        if any(titles) and not any(titles[column:]):
            raise PhylocahError(
                f"{records[int(missing[:, column].argmin())].row.place} has more cells than the "
                "header; give each column a title, and quote a cell that holds the separator"
            )
    if missing[:, used].any():
        row, place = np.argwhere(missing[:, used])[0]
        title = titles[used[place]] or str(used[place] + 1)
        raise records[row].no_value(used[place], title, "fill it in, or remove that row")
    return used


READER = Reader(_shows_points, _read_points, _is_coordinates)
