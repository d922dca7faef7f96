"""Place the rows of a table in a distance matrix: square or half, with names or without."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from phylocah.cah.items.condensed import condense
from phylocah.cah.items.matching import NameIndex
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.names import checked_names
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.io.tables.header import is_note, is_total, leave_out
from phylocah.io.tables.matrix_rows import FromSimilarities, folded
from phylocah.io.tables.number_table import NumberTable, Record, slope
from phylocah.runtime.arrays import Floats


def matrix_of(table: NumberTable, similarity: bool | None) -> DistanceMatrix:
    columns = [column for column, title in enumerate(table.titles) if title]
    titles = [table.titles[column] for column in columns]
    if titles:
        checked_names(titles, len(titles))
    index = NameIndex(titles)
    records: Iterable[Record] = _without_remarks(table, index)
    if not (side := half_side(table)):
        size = len(titles) or max(len(_present(table.sample[0].values)), _rows_seen(table))
        names = list(checked_names(titles or None, size))
        order: list[int] = []
        rows = _square_rows(records, names, index, columns, order)
    else:
        records = list(records)
        if table.named and any(index.find(record.name) is not None for record in records):
            names, order, rows = _titled_half(records, index, columns, side)
        else:
            names, rows = _bare_half(records, titles, table.named, side)
            order = list(range(len(names)))
    matrix = folded(names, rows, similarity, table.percentages)
    if order == sorted(order):
        return matrix
    values, names = condense(matrix, np.array(order)), [names[item] for item in order]
    if isinstance(matrix, FromSimilarities):
        return FromSimilarities(values, names, matrix.scale)
    return DistanceMatrix(values, names)


def half_side(table: NumberTable) -> int:
    """Return 1 if the table has the shape of a lower half, -1 of an upper half, else 0."""
    records = [r for r in table.sample if not is_note(r.row) and not is_total(r.name)]
    counts = [len(_present(record.values)) for record in records]
    if len(counts) == 1 == counts[0] and table.titles and records[0].values[-1] != 0:
        return 1 if records[0].name != table.titles[0] else -1
    # An empty cell upsets the counts, but not where the rows end or begin.
    ends = [len(record.values) for record in records]
    starts = [int(np.append(np.isnan(record.values), False).argmin()) for record in records]
    return slope(counts) or int(slope(ends) > 0) or -int(slope(starts) > 0)


def padded(values: Floats, start: int, size: int) -> Floats:
    """Return a whole row that has `values` from the column `start`, and NaN elsewhere."""
    if len(values) == size:
        return values
    row = np.full(size, np.nan)
    row[start : start + len(values)] = values
    return row


def _present(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def _rows_seen(table: NumberTable) -> int:
    return sum(len(r.values) > 0 and not is_total(r.name) for r in table.sample)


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
            f"{record.place} has a value outside the {counted(size, 'column')} of the matrix; "
            "remove it, or give its column a name"
        )
    return row


def _square_rows(
    records: Iterable[Record],
    names: list[str],
    index: NameIndex,
    columns: Sequence[int],
    order: list[int],
) -> Iterator[tuple[int, Floats]]:
    """Yield each row with its place, while filling in `names` and the `order` of the rows."""
    size, seen, renamed = len(names), set[int](), []
    columns = columns or range(size)
    for place, record in enumerate(records):
        item = index.find(record.name)
        if item is None:  # "Chimp" for "Chimpanzé": the symmetry will bear it out
            if place >= size or place in seen:
                raise PhylocahError(
                    f"{record.place} has no column of its own among the {size:,} of the matrix; "
                    "give rows and columns the same names"
                )
            item = place
            renamed += [record.name] * bool(index.names and record.name)
        if item in seen:
            raise PhylocahError(
                f"{record.place} is a second row for the column {quoted([names[item]])}; "
                "give rows and columns the same names, once each"
            )
        row = _under_titles(record, columns)
        for other in np.flatnonzero(np.isnan(row))[:2]:
            if other != item:
                raise record.no_value(columns[other], names[other], "a matrix needs every distance")
        names[item] = record.name or names[item]
        seen.add(item)
        order.append(item)
        yield item, row
    if len(seen) < size:
        raise PhylocahError(
            f"the matrix has {counted(size, 'column')} but {counted(len(seen), 'row')}: there is "
            f"none for {quoted(names[item] for item in range(size) if item not in seen)}"
        )
    _tell_renamed(renamed)


def _tell_renamed(names: Sequence[str]) -> None:
    if names:
        warn(f"no column is named {quoted(names, 3)}, so columns were taken in the rows' order")


def _titled_half(
    records: Sequence[Record], index: NameIndex, columns: Sequence[int], side: int
) -> tuple[list[str], list[int], Iterator[tuple[int, Floats]]]:
    """Place a half whose header names its columns. With no diagonal, it may lack an end of each."""
    titles, found = list(index.names), [index.find(record.name) for record in records]
    known = [item for item in found if item is not None]
    in_order = known == sorted(known)
    ahead = int(found[0] is None and side < 0 and found[1:2] in ([0], []))
    behind = int(found[-1] is None and side > 0 and found[-2:-1] in ([len(titles) - 1], []))
    names = [records[0].name] * ahead + titles + [records[-1].name] * behind
    offset = next(item + ahead - k for k, item in enumerate(found) if item is not None)
    items = [k + offset if item is None else item + ahead for k, item in enumerate(found)]
    uses, renamed = Counter(items), []
    for record, item, match in zip(records, items, found, strict=True):
        if not 0 <= item < len(names) or uses[item] > 1 or (match is None and not in_order):
            raise PhylocahError(
                f"{record.place} has no column of its own in the matrix; "
                "give rows and columns the same names, once each"
            )
        renamed += [record.name] * (match is None and names[item] != record.name)
        names[item] = record.name
    _tell_renamed(renamed)
    # Typed with spaces, an upper half has no empty cells to hold its rows in place.
    packed = in_order and side < 0 and slope([len(record.values) for record in records]) < 0

    def rows() -> Iterator[tuple[int, Floats]]:
        for place, (record, item) in enumerate(zip(records, items, strict=True)):
            if packed:
                values = _exactly(record, record.values, len(records[0].values) - place, len(names))
                yield item, padded(values, len(names) - len(values), len(names))
            else:
                yield item, padded(_under_titles(record, columns), ahead, len(names))
        for item in rowless:
            yield item, np.full(len(names), np.nan)

    rowless = sorted(set(range(len(names))) - set(items))
    return names, sorted(items + rowless) if in_order else items + rowless, rows()


def _exactly(record: Record, values: Floats, count: int, size: int) -> Floats:
    if len(values) != count or count > size:
        raise PhylocahError(
            f"{record.place} has {counted(len(values), 'value')} where this half of a matrix "
            f"needs {max(0, min(count, size)):,}; correct that row"
        )
    return values


def _bare_half(
    records: Sequence[Record], titles: Sequence[str], named: bool, side: int
) -> tuple[list[str], Iterator[tuple[int, Floats]]]:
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
            f"{records[0].place} has no name; add a row that holds only its name"
        )
    else:
        names = [record.name for record in records[::side]]
        _tell_renamed(names if titles else [])

    def rows() -> Iterator[tuple[int, Floats]]:
        if skipped:
            yield range(size)[::side][0], np.full(size, np.nan)
        for place, (record, values) in enumerate(zip(records, halves, strict=True), skipped):
            row = padded(_exactly(record, values, place + diagonal, size), 0, size)
            yield range(size)[::side][place], row[::side]

    return names, rows()
