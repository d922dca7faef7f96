"""Place the rows of a table in a distance matrix: square or half, with names or without."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from phylocah.cah.items.condensed import condense
from phylocah.cah.items.matching import NameIndex
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.names import checked_names
from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.io.tables.distances.matrix_rows import Rows, folded, padded, with_history
from phylocah.io.tables.distances.matrix_shape import half_side, rows_match_columns, shows_matrix
from phylocah.io.tables.distances.pairs_reader import pairs_of
from phylocah.io.tables.distances.pairs_shape import lists_pairs
from phylocah.io.tables.distances.phylip_matrix import is_phylip, phylip_matrix
from phylocah.io.tables.distances.program_matrices import program_reader
from phylocah.io.tables.distances.similarities import Reading
from phylocah.io.tables.header import Evidence, is_note, is_total, leave_out
from phylocah.io.tables.number_table import NumberTable, Record, slope
from phylocah.io.tables.table import Reader, Table
from phylocah.runtime.arrays import Floats


def _announces_matrix(head: str) -> bool:
    return program_reader(head) is not None or is_phylip(head)


def _read_matrix(table: Table, **options: Any) -> Pairs:
    source, reading = table.source, Reading.asked(**options)
    if reader := program_reader(source.head):
        return reader(source.lines, reading)
    if is_phylip(source.head):
        return phylip_matrix(source.lines, reading)
    if not table.guessed and lists_pairs(table.grid) is Evidence.SURE:
        return pairs_of(table, **options)  # a complete list is a matrix too
    numbers = table.numbers
    try:
        return _matrix_of(numbers, reading)
    except PhylocahError as error:
        surplus = len(numbers.sample) > len(numbers.titles)
        if not table.guessed or half_side(numbers) or (rows_match_columns(numbers) and not surplus):
            raise
        raise PhylocahError(f"{error} (if its rows are points, use --input-kind points)") from None


def _matrix_of(table: NumberTable, reading: Reading) -> DistanceMatrix:
    columns = [column for column, title in enumerate(table.titles) if title]
    titles = [table.titles[column] for column in columns]
    index = NameIndex(checked_names(titles, len(titles)) if titles else [])
    records: Iterable[Record] = _without_remarks(table, index)
    order: list[int] = []  # of the rows, filled in as they come
    if side := half_side(table):
        records = list(records)
        if table.named and any(index.find(record.name) is not None for record in records):
            names, order, rows = _titled_half(records, index, columns, side)
        else:
            names, rows = _bare_half(records, titles, table.named, side)
    else:
        seen = sum(len(r.values) > 0 and not is_total(r.name) for r in table.sample)
        size = len(titles) or max(len(_present(table.sample[0].values)), seen)
        names = list(checked_names(titles or None, size))
        matched = _matched(records, index, names)
        rows = _square_rows(matched, names, columns or range(size), order, reading.half)
    matrix = folded(names, rows, reading.under(table.caption, table.percentages))
    if order == sorted(order):
        return matrix
    values, names = condense(matrix, np.array(order)), [names[item] for item in order]
    return with_history(values, names, matrix.history)


def _present(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def _without_remarks(table: NumberTable, index: NameIndex) -> Iterator[Record]:
    for record in table:
        remark = is_total(record.name) if len(record.values) else is_note(record.row)
        if remark and index.find(record.name) is None:
            leave_out([record.row], "which is no row of the matrix")
        else:
            yield record


def _under_titles(record: Record, columns: Sequence[int]) -> Floats:
    """Return the values that stand under a title."""
    size, values = len(columns), record.values
    if len(values) != size and len(_present(values)) == size:
        return _present(values)  # tabs were doubled to line the columns up
    if len(values) <= size == columns[-1] + 1:
        return padded(values, 0, size)
    row = padded(values, 0, max(len(values), columns[-1] + 1))[list(columns)]
    if len(_present(row)) < len(_present(values)):
        raise PhylocahError(
            f"{record.row.place} has a value outside the {counted(size, 'column')} of the matrix; "
            "remove it, or give its column a name"
        )
    return row


def _matched(
    records: Iterable[Record], index: NameIndex, names: list[str], start: int = 0
) -> Iterator[tuple[int, Record]]:
    """Yield each row with the place of its column, and give `names` the rows' spelling."""
    seen, renamed = set(), []
    for place, record in enumerate(records, start):
        item = index.find(record.name)
        if item is None:  # "Chimp" for "Chimpanzé": the symmetry will bear it out
            if not 0 <= place < len(names) or place in seen:
                raise _no_column(record, len(names))
            item = place
            if index.names and record.name:
                renamed.append(record.name)
        if item in seen:
            raise PhylocahError(
                f"{record.row.place} is a second row for the column {quoted([names[item]])}; "
                "give rows and columns the same names, once each"
            )
        names[item] = record.name or names[item]
        seen.add(item)
        yield item, record
    _tell_renamed(renamed)


def _no_column(record: Record, size: int) -> PhylocahError:
    return PhylocahError(
        f"{record.row.place} has no column of its own among the {size:,} of the matrix; "
        "give rows and columns the same names"
    )


def _square_rows(
    rows: Iterable[tuple[int, Record]],
    names: list[str],
    columns: Sequence[int],
    order: list[int],
    half: str | None,
) -> Rows:
    for item, record in rows:
        row = _under_titles(record, columns)
        gaps = [other for other in np.flatnonzero(np.isnan(row)).tolist() if other != item]
        if gaps and not half:  # with one half chosen, the other may lack what it will
            raise record.no_value(columns[gaps[0]], names[gaps[0]], "a matrix needs every distance")
        order.append(item)
        yield item, row
    if rowless := sorted(set(range(len(names))) - set(order)):
        raise PhylocahError(
            f"the matrix has {counted(len(names), 'column')} but {counted(len(order), 'row')}: "
            f"there is none for {quoted(names[item] for item in rowless)}"
        )


def _tell_renamed(names: Sequence[str]) -> None:
    if names:
        warn(f"no column is named {quoted(names, 3)}, so columns were taken in the rows' order")


def _titled_half(
    records: Sequence[Record], index: NameIndex, columns: Sequence[int], side: int
) -> tuple[list[str], list[int], Rows]:
    """Place a half whose header names its columns. With no diagonal, it may lack an end of each."""
    titles, found = list(index.names), [index.find(record.name) for record in records]
    known = [item for item in found if item is not None]
    in_order = known == sorted(known)
    before = [records[0].name] if found[0] is None and side < 0 and found[1:2] in ([0], []) else []
    beyond = found[-1] is None and side > 0 and found[-2:-1] in ([len(titles) - 1], [])
    names, ahead = before + titles + ([records[-1].name] if beyond else []), len(before)
    offset = next(item + ahead - k for k, item in enumerate(found) if item is not None)
    if None in found and not in_order:
        raise _no_column(records[found.index(None)], len(names))
    items = [item for item, _ in _matched(records, NameIndex(names.copy()), names, offset)]
    # Typed with spaces, an upper half has no empty cells to hold its rows in place.
    packed = in_order and side < 0 and slope([len(record.values) for record in records]) < 0

    def rows() -> Rows:
        for place, (record, item) in enumerate(zip(records, items, strict=True)):
            if packed:
                values = _exactly(record, record.values, len(records[0].values) - place, len(names))
                yield item, padded(values, len(names) - len(values), len(names))
            else:
                yield item, padded(_under_titles(record, columns), ahead, len(names))

    rowless = sorted(set(range(len(names))) - set(items))
    return names, sorted(items + rowless) if in_order else items + rowless, rows()


def _exactly(record: Record, values: Floats, count: int, size: int) -> Floats:
    if len(values) != count or count > size:
        raise PhylocahError(
            f"{record.row.place} has {counted(len(values), 'value')} where this half of a matrix "
            f"needs {max(0, min(count, size)):,}; correct that row"
        )
    return values


def _bare_half(
    records: Sequence[Record], titles: Sequence[str], named: bool, side: int
) -> tuple[list[str], Rows]:
    """Place a half by its shape alone. An upper half is a lower one read from its far corner."""
    records = records[::side]
    halves = [_present(record.values)[::side] for record in records]
    edge, times = Counter(v[-1] if len(v) else None for v in halves).most_common(1)[0]
    bounded = edge == 0 or all(values.max(initial=0) <= (edge or 0) for values in halves)
    diagonal = len(halves[0]) == 1 and edge in (0, 1, 100) and 2 * times > len(halves) and bounded
    skipped = int(len(halves[0]) > 0 and not diagonal)  # the item that would have an empty row
    size = len(records) + skipped
    if not named:
        names = list(checked_names(titles or None, size))
    elif skipped:
        raise PhylocahError(
            f"the half matrix has no diagonal, so the item {'before' if side > 0 else 'after'} "
            f"{records[0].row.place} has no name; add a row that holds only its name"
        )
    else:
        names = [record.name for record in records[::side]]
        _tell_renamed(names if titles else [])

    def rows() -> Rows:
        for place, (record, values) in enumerate(zip(records, halves, strict=True), skipped):
            row = padded(_exactly(record, values, place + diagonal, size), 0, size)
            yield range(size)[::side][place], row[::side]

    return names, rows()


READER = Reader(shows_matrix, _read_matrix, _announces_matrix)
