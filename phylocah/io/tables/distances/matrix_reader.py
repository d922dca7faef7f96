"""Tell a distance matrix by its names or its shape, and place its rows: square or half."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import median_high

import numpy as np

from phylocah.cah.items.matching import NameIndex
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.names import check_names
from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError, warn
from phylocah.io.tables.account import Account
from phylocah.io.tables.cells.numbers import is_number
from phylocah.io.tables.distances.halves import SLIGHT
from phylocah.io.tables.distances.matrix_rows import Rows, fold_rows, pad_row
from phylocah.io.tables.distances.pairs_reader import read_pairs, shows_pairs
from phylocah.io.tables.distances.program_matrices import find_program_reader
from phylocah.io.tables.distances.similarities import Reading
from phylocah.io.tables.header import Evidence
from phylocah.io.tables.number_table import NumberTable, Record, find_slope
from phylocah.io.tables.table import Reader, Table
from phylocah.io.tables.titles import counts_up, is_total
from phylocah.runtime.arrays import Floats


def _shows_matrix(table: Table) -> Evidence:
    numbers = table.numbers
    if not (diagonal := _find_named_diagonal(numbers)):
        return _weigh_shape(numbers)
    # A table of counts may have the same names on both sides too: fathers' jobs and sons'.
    is_level = np.isclose(np.nan_to_num(diagonal)[:, None], (0, 1, 100), 0.005).any(axis=1)
    return Evidence.SURE if is_level.mean() >= 0.5 or _find_half(numbers) else Evidence.SOME


def _find_named_diagonal(table: NumberTable) -> list[float]:
    """Return the cells whose row and column have one name, if most rows have such a column."""
    index, titles = NameIndex(table.titles), [title for title in table.titles if title]
    rows = {k: r.values for r in table.sample if r.name and (k := index.find(r.name)) is not None}
    # Rows and features may both be counted 0, 1, 2, as pandas writes them.
    is_counted = counts_up(titles) and len(table.sample) > 1
    if is_counted or 2 * len(rows) <= min(len(titles), len(table.sample)):
        return []
    return [values[k] if k < len(values) else np.nan for k, values in rows.items()]


def _find_half(table: NumberTable) -> int:
    """Return 1 if the table has the shape of a lower half, -1 of an upper half, else 0."""
    records = [r for r in table.sample if not r.row.is_note and not is_total(r.name)]
    counts = [int((~np.isnan(record.values)).sum()) for record in records]
    if len(counts) == 1 == counts[0] and table.titles and records[0].values[-1] != 0:
        return 1 if records[0].name != table.titles[0] else -1
    # An empty cell upsets the counts, but not where the rows end or begin.
    ends = [len(record.values) for record in records]
    starts = [int(np.append(np.isnan(record.values), False).argmin()) for record in records]
    return find_slope(counts) or int(find_slope(ends) > 0) or -int(find_slope(starts) > 0)


def _weigh_shape(table: NumberTable) -> Evidence:
    """Weigh the signs of a matrix, even a faulty one, when names do not tell."""
    records = [record for record in table.sample if len(record.values)]
    if len(records) > 1 and _find_half(table):
        return Evidence.SURE
    width = median_high([len(record.values) for record in records] or [0])
    square = len(records) == width or (not table.whole and width > len(records))
    size = min(width, len(records))
    if size < (2 if square else 3) or not (square or abs(len(records) - width) == 1):
        return Evidence.NONE
    corner = np.array([pad_row(record.values[:size], 0, size) for record in records[:size]])
    upper, lower = corner[np.triu_indices(size, 1)], corner.T[np.triu_indices(size, 1)]
    diagonal, telling = np.nan_to_num(corner.diagonal()), (upper != 0) | (lower != 0)
    level = (diagonal == diagonal[0]).all() and diagonal[0] in (1, 100)
    mirrored = np.isclose(upper, lower, SLIGHT if level else 1e-5)[telling]
    features = not all(map(is_number, table.titles))  # titles that are not the rows' names
    if not diagonal.any() and mirrored.all():
        return Evidence.SOME if size == 2 and features else Evidence.SURE
    padded_half = square and size > 2 and not (upper.any() and lower.any())  # the other is zeros
    binary = np.isin(corner, (0, 1)).all()  # as a table of characters, present or absent
    if padded_half and (not diagonal.any() or (level and not binary)):
        filled = np.mean(telling) > 0.5
        return Evidence.SURE if filled and size > 3 and not features else Evidence.SOME
    hollow = np.mean(diagonal == 0) > 0.5 > np.mean(np.append(upper, lower) == 0)
    symmetric = mirrored.size and mirrored.mean() > 0.5
    if not (square and (hollow or symmetric)):
        return Evidence.NONE
    return Evidence.SOME if binary and features else Evidence.SURE


def _read_matrix(table: Table) -> Pairs:
    if read := find_program_reader(table.source.head):
        return Account().close(read(table.source.lines, Reading.of(table)), "tables.as-matrix", "")
    if not table.guessed and shows_pairs(table) is Evidence.SURE:
        return read_pairs(table)  # a complete list is a matrix too
    numbers = table.numbers
    try:
        matrix = _place_rows(numbers, Reading.of(table, numbers.caption, numbers.percentages))
    except PhylocahError as error:
        is_sure = _find_named_diagonal(numbers) and len(numbers.sample) <= len(numbers.titles)
        if table.guessed and not (is_sure or _find_half(numbers)):
            error.more += ("tables.or-points",)
        raise
    named = "" if numbers.titles or numbers.name_title is not None else None
    return numbers.account.close(matrix, "tables.as-matrix", named)


def _place_rows(table: NumberTable, reading: Reading) -> DistanceMatrix:
    columns = [column for column, title in enumerate(table.titles) if title]
    titles = [table.titles[column] for column in columns]
    index = NameIndex(check_names(titles, len(titles)) if titles else [])
    records = _drop_remarks(table, index)
    order: list[int] = []  # of the rows, filled in as they come
    if side := _find_half(table):
        names, order, rows = _place_half(list(records), index, columns, side)
    else:
        seen = sum(len(r.values) > 0 and not is_total(r.name) for r in table.sample)
        size = len(titles) or max(len(_drop_gaps(table.sample[0].values)), seen)
        names = list(check_names(titles or None, size))
        matched = _match_rows(records, index, names)
        rows = _place_square(matched, names, columns or range(size), order, reading.half)
    matrix = fold_rows(names, rows, reading)
    return matrix if order == sorted(order) else matrix.take(np.array(order))


def _drop_gaps(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def _drop_remarks(table: NumberTable, index: NameIndex) -> Iterator[Record]:
    for record in table:
        is_remark = is_total(record.name) if len(record.values) else record.row.is_note
        if is_remark and index.find(record.name) is None:
            table.account.leave_out_rows([record.row])
        else:
            yield record


def _take_under_titles(record: Record, columns: Sequence[int]) -> Floats:
    size, values = len(columns), record.values
    if len(values) != size and len(_drop_gaps(values)) == size:
        return _drop_gaps(values)  # tabs were doubled to line the columns up
    if len(values) <= size == columns[-1] + 1:
        return pad_row(values, 0, size)
    row = pad_row(values, 0, max(len(values), columns[-1] + 1))[list(columns)]
    if len(_drop_gaps(row)) < len(_drop_gaps(values)):
        raise PhylocahError("tables.value-outside", row=record.row.place, size=size)
    return row


def _match_rows(
    records: Iterable[Record], index: NameIndex, names: list[str], start: int = 0
) -> Iterator[tuple[int, Record]]:
    """Yield each row with the place of its column, and give `names` the rows' spelling."""
    seen, renamed = set(), []
    for place, record in enumerate(records, start):
        item = index.find(record.name)
        if item is None:  # "Chimp" for "Chimpanzé": the symmetry will bear it out
            if not 0 <= place < len(names) or place in seen:
                raise PhylocahError("tables.no-column", row=record.row.place)
            item = place
            if index.names and record.name:
                renamed.append(record.name)
        if item in seen:
            raise PhylocahError("tables.second-row", row=record.row.place, name=names[item])
        names[item] = record.name or names[item]
        seen.add(item)
        yield item, record
    if renamed:
        warn("tables.columns-in-order", names=renamed)


def _place_square(
    rows: Iterable[tuple[int, Record]],
    names: list[str],
    columns: Sequence[int],
    order: list[int],
    half: str | None,
) -> Rows:
    for item, record in rows:
        row = _take_under_titles(record, columns)
        gaps = [other for other in np.flatnonzero(np.isnan(row)).tolist() if other != item]
        if gaps and not half:  # with one half chosen, the other may lack what it will
            raise record.refuse_gap(columns[gaps[0]], names[gaps[0]])
        order.append(item)
        yield item, row
    if rowless := [names[item] for item in sorted(set(range(len(names))) - set(order))]:
        raise PhylocahError("tables.no-row", size=len(names), count=len(order), names=rowless)


def _place_half(
    records: Sequence[Record], index: NameIndex, columns: Sequence[int], side: int
) -> tuple[list[str], list[int], Rows]:
    """Place a half under its titles or, if those do not name its rows, by its shape alone."""
    found = [index.find(record.name) for record in records]
    known = [item for item in found if item is not None]
    titles, ahead = list(index.names), 0
    if known:  # with no diagonal, the titles may lack an end
        ahead = int(found[0] is None and side < 0 and found[1:2] in ([0], []))
        beyond = int(found[-1] is None and side > 0 and found[-2:-1] in ([len(titles) - 1], []))
        names = [records[0].name] * ahead + titles + [records[-1].name] * beyond
        index, start = NameIndex(names.copy()), known[0] + ahead - found.index(known[0])
    else:
        lacking = _count_rowless(records[::side], side)
        given = None if records[0].name else titles or None
        names = list(check_names(given, len(records) + lacking))
        start = lacking if side > 0 else 0
    items = [item for item, _ in _match_rows(records, index, names, start)]
    is_ordered, size = items == sorted(items), len(names)
    if None in found and not is_ordered:
        raise PhylocahError("tables.no-column", row=records[found.index(None)].row.place)
    # Typed with spaces, an upper half has no empty cells to hold its rows in place.
    is_packed = is_ordered and side < 0 and find_slope([len(r.values) for r in records]) < 0
    # Each row is one value longer than the last. One that is not has skipped a cell.
    lengths = [len(_drop_gaps(record.values)) - side * k for k, record in enumerate(records)]
    usual = Counter(lengths).most_common(1)[0][0]

    def place_rows() -> Rows:
        for place, (record, item) in enumerate(zip(records, items, strict=True)):
            values, needed = _drop_gaps(record.values), min(max(0, usual + side * place), size)
            is_titled = bool(known) and not is_packed
            if 0 < len(values) < needed if is_titled else len(values) != needed:
                where, count = record.row.place, len(values)
                raise PhylocahError("tables.row-length", row=where, count=count, needed=needed)
            if is_titled:
                yield item, pad_row(_take_under_titles(record, columns), ahead, size)
            else:
                yield item, pad_row(values, 0 if side > 0 else size - needed, size)

    rowless = sorted(set(range(size)) - set(items))
    return names, [] if is_ordered else items + rowless, place_rows()


def _count_rowless(records: Sequence[Record], side: int) -> int:
    """Return 1 if a half, read from its tip, has no diagonal and no row for its first item."""
    halves = [_drop_gaps(record.values)[::side] for record in records]
    edge, times = Counter(v[-1] if len(v) else None for v in halves).most_common(1)[0]
    is_bounded = edge == 0 or all(values.max(initial=0) <= (edge or 0) for values in halves)
    has_diagonal = edge in (0, 1, 100) and 2 * times > len(halves) and is_bounded
    if not len(halves[0]) or (has_diagonal and len(halves[0]) == 1):
        return 0
    if records[0].name:
        raise PhylocahError("tables.tip-unnamed", row=records[0].row.place)
    return 1


READER = Reader(_shows_matrix, _read_matrix, lambda head: bool(find_program_reader(head)))
