"""Read points: a row of features for each, or coordinates as in "A (1 ; 2)"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import comb

import numpy as np

from phylocah.cah.engine.linkages import LINKAGES
from phylocah.cah.items.history import History, checksum
from phylocah.cah.items.matching import loose
from phylocah.cah.items.points import Points
from phylocah.errors import PhylocahError, warn
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.distances.matrix_rows import pad_row
from phylocah.io.tables.header import Evidence, weigh_numbered_header
from phylocah.io.tables.number_table import NumberTable, Record, weigh_identifiers
from phylocah.io.tables.table import Reader, Table
from phylocah.io.tables.titles import are_in_series, is_total, titles_names
from phylocah.runtime import memory
from phylocah.runtime.arrays import Floats

_COORDINATES = re.compile(r"([^(=,;\t]*+)=?\s*+\(([-+−\d.,;\s]++)\)[\s.,;]*+")
_TWO_NUMBERS = re.compile(r"\d\D++\d")
_AXES = ("x y", "x y z", "xi yi", "abscisse ordonnee")
_MOST_COLUMNS_OFFERED = 30
_BARYCENTRIC = [linkage for linkage in LINKAGES if linkage.barycentric]


def _shows_points(table: Table) -> Evidence:
    """Tell rows of numbers, after the other kinds have found no sign of their own in them."""
    records = [record for record in table.numbers.sample if len(record.values)]
    if len(records) < 2:  # more often a sentence, or values on one line
        return Evidence.NONE
    names, width = [record.name for record in records], len(records[0].values)
    if _are_axes(names) and width > len(names):
        raise PhylocahError("tables.points-in-columns", names=names)
    if width == 1 and _name_every_pair(names):
        raise PhylocahError("tables.pairs-in-one-column", names=names)
    return Evidence.SURE


def _are_axes(names: Sequence[str]) -> bool:
    return " ".join(map(loose, names[:4])) in _AXES


def _name_every_pair(names: Sequence[str]) -> bool:
    """Tell AB, AC, BC and A-B, A-C, B-C."""
    pairs = [name.split("-") if "-" in name else list(name) for name in names]
    couples = {frozenset(pair) for pair in pairs}
    is_paired = all(len(pair) == len(set(pair)) == 2 for pair in pairs)
    return is_paired and len(couples) == comb(len(frozenset().union(*couples)), 2) > 1


def _read_points(table: Table) -> Points:
    if in_brackets := _holds_coordinates(table.source.head):
        source = replace(table.source, head="", lines=_unbracket(table.source.lines))
        table = replace(table, source=source)
    numbers, chosen = table.numbers, table.columns
    if "header" not in table.options and _may_start_with_titles(numbers):
        raise PhylocahError("tables.header-or-point", row=numbers.body[0].place)
    records, values = _read_values(numbers)
    used = _find_filled_columns(numbers, records, values)
    if chosen is None:
        used = _drop_identifiers(table, numbers, values, used)
    for row in sorted(_find_margins(values[:, used], [r.name for r in records]), reverse=True):
        numbers.account.leave_out_rows([records.pop(row).row], "tables.left-out-totals")
        values = np.delete(values, row, 0)
    weights = loose(table.weights)
    counts = [k for k in used if not (chosen or (weights and loose(numbers.labels[k]) == weights))]
    titles = [numbers.labels[k] for k in counts]
    for place in _find_margins(values[:, counts].T, titles):
        numbers.account.leave_out_columns([titles[place]], "tables.left-out-margin")
        used.remove(counts[place])
    values, names = values[:, used], [record.name for record in records]
    labels = [numbers.labels[k] for k in used]
    if np.isnan(values).any():
        row, column = np.argwhere(np.isnan(values))[0]
        raise records[row].refuse_gap(used[column], labels[column])
    if numbers.name_title is not None and "" in names:
        raise PhylocahError("tables.no-name", row=records[names.index("")].row.place)
    # Ward's method and its kin square distances, which gives that count too.
    is_squared = any(table.options.get("method") in (k.name, *k.aliases) for k in _BARYCENTRIC)
    are_places = in_brackets or _are_axes(labels) or table.is_measured_as_points or is_squared
    if are_characters := not are_places and bool(np.isin(values, (0, 1)).all()):
        warn("tables.presence-and-absence")
    points = Points(
        values,
        None if numbers.name_title is None else names,
        features=labels if numbers.titles else None,
        metric="hamming" if are_characters else "euclidean",
    )
    if chosen is not None:
        word = checksum(",".join(sorted({loose(str(title)) for title in chosen})))
        points.history = History(options={"columns": word})
    return numbers.account.close(points, "tables.as-points", numbers.name_title, len(labels))


def _may_start_with_titles(table: NumberTable) -> bool:
    first, *below = table.body
    # Between spaces, what passed for a header may be a title above a header of numbers.
    is_numbering = first.separator == SPACES and first.cells[1:4] == ["1", "2", "3"]
    is_free = is_numbering or not table.titles
    return is_free and weigh_numbered_header(first, below) is not Evidence.NONE


def _holds_coordinates(head: str) -> bool:
    """Tell whether most lines are points as an exercise gives them: A (1 ; 2,5) or B = (3, 4)."""
    lines = [line for line in head.split("\n") if line.strip()]
    found = filter(None, map(_COORDINATES.fullmatch, lines))
    count = sum(len(_split_coordinates(point)) > 1 for point in found)
    return count > 1 and 2 * count > len(lines)


def _unbracket(lines: Iterable[str]) -> Iterator[str]:
    """Yield "A (1 ; 2)" with tabs between its cells, and titles as they are."""
    for number, line in enumerate(lines, 1):
        if point := _COORDINATES.fullmatch(line):
            yield "\t".join([point[1], *_split_coordinates(point)]).lstrip() + "\n"
        elif _TWO_NUMBERS.search(line):
            raise PhylocahError("tables.not-a-point", line=number, text=line.strip())
        else:
            yield line


def _split_coordinates(point: re.Match[str]) -> list[str]:
    return point[2].split(next((mark for mark in (";", ", ") if mark in point[2]), ","))


def _read_values(table: NumberTable) -> tuple[list[Record], Floats]:
    records = []
    for record in table:
        if record.row.is_note:
            table.account.leave_out_rows([record.row])
        elif np.isnan(record.values).any() or len(record.values) < len(table.labels):
            records.append(record)
        elif len(record.values) > len(table.labels):
            raise PhylocahError("tables.row-too-long", row=record.row.place)
        else:  # its text will not be needed for a message
            records.append(Record(Row(record.row.line, record.name, ""), record.values))
    width = len(table.labels)
    memory.require(24 * width * len(records), "tables.no-memory", count=len(records))
    rows = [pad_row(record.values[:width], 0, width) for record in records]
    return records, np.array(rows).reshape(len(rows), width)


def _find_filled_columns(
    table: NumberTable, records: Sequence[Record], values: Floats
) -> list[int]:
    missing = np.isnan(values)
    if (empty := missing.all(axis=0)).all():
        raise PhylocahError("tables.no-numbers")
    titled = [title for column, title in enumerate(table.titles) if missing[:, column].all()]
    table.account.leave_out_columns(titled, "tables.left-out-empty")
    used: list[int] = np.flatnonzero(~empty).tolist()
    if any(table.titles) and not any(table.titles[used[-1] :]):
        long = records[int(missing[:, used[-1]].argmin())]
        raise PhylocahError("tables.row-too-long", row=long.row.place)
    return used


def _drop_identifiers(
    table: Table, numbers: NumberTable, values: Floats, used: list[int]
) -> list[int]:
    """Leave out the columns of numbers that name the points, and ask about those that may."""
    rows = [r.row for r in numbers.sample[:200] if r.row.rest and not is_total(r.name)]
    sizes, kept = np.sort(np.fmax.reduce(abs(values))[used]), []
    has_names = numbers.name_title is not None
    for column in used:
        title, label = "".join(numbers.titles[column : column + 1]), numbers.labels[column]
        cells = [row.cell(column + 1) for row in rows]
        evidence = weigh_identifiers(title, cells, column == 0 != numbers.name_column)
        if evidence is Evidence.SURE and (title or len(used) > 1):
            numbers.account.leave_out_columns([label], "tables.left-out-identifiers")
            continue
        kept.append(column)
        # The x of a small exercise in the plane may well run 1, 2, 3.
        is_abscissa = len(used) == 2 and (title.lower() == "x" or (not title and len(rows) < 10))
        is_doubt = evidence is Evidence.SOME and not is_abscissa
        if not title and len(set(filter(str.isdigit, cells))) == len(rows) > 2 and len(used) > 1:
            is_doubt |= any(numbers.titles) or values[:, column].min() >= max(100, 10 * sizes[-2])
        may_keep = is_doubt and not (title and titles_names(title))
        is_settled = (table.holds_counts and has_names) or (may_keep and not table.guessed)
        if is_doubt and len(used) > 1 and not is_settled:
            is_narrow = len(used) <= _MOST_COLUMNS_OFFERED
            raise PhylocahError(
                "tables.names-or-feature",
                "tables.choose-columns" if is_narrow else may_keep and "tables.keep-as-feature",
                title=label,
                cells=cells,
                others=",".join(numbers.labels[k] for k in used if k != column),
                every=",".join(numbers.labels[k] for k in used),
            )
    if not kept:
        raise PhylocahError("tables.only-identifiers")
    return kept


@np.errstate(over="ignore", invalid="ignore")
def _find_margins(values: Floats, names: Sequence[str]) -> list[int]:
    """Return the rows that are the sum of the others, or their mean under such a title."""
    titled = [row for row, name in enumerate(names) if is_total(name)]
    margins: list[int] = []
    if len(data := np.delete(np.arange(len(names)), titled)) < 2:
        return margins
    filled = np.where(np.isnan(values), 0, values)[data]
    for row, beside, others in ((data[-1], data[-2], filled[:-1]), (data[0], data[1], filled[1:])):
        given = ~np.isnan(values[row])
        # In a small exercise C may be A + B by chance, which takes more true sums to rule out.
        # A sum of 0 tells nothing: it is the centre of any symmetric figure.
        is_small = np.isin(abs(values[row]), range(10)).all()
        needed = 4 if is_small or are_in_series(*sorted([names[row], names[beside]])) else 2
        are_telling = given & (values[row] != 0) & (np.count_nonzero(others, axis=0) > 1)
        is_sum = np.allclose(values[row, given], others.sum(axis=0)[given], 1e-9, 0)
        if is_sum and np.count_nonzero(are_telling) >= needed:
            margins, filled = [int(row)], others
            break
    sums = filled.sum(axis=0)
    for row in titled:  # whose figures may be rounded
        agree = np.isclose(values[row], [sums, sums / len(filled)], 0.02, 0.05).any(axis=0)
        margins += [row] * bool((agree | np.isnan(values[row])).all())
    return margins


READER = Reader(_shows_points, _read_points, _holds_coordinates)
