"""The evidence that a table of numbers is a matrix: its names, or else its shape."""

from statistics import median_high

import numpy as np

from phylocah.cah.items.matching import NameIndex
from phylocah.io.tables.cells.numbers import is_number
from phylocah.io.tables.distances.halves import SLIGHT
from phylocah.io.tables.distances.matrix_rows import pad_row
from phylocah.io.tables.header import Evidence
from phylocah.io.tables.number_table import NumberTable, find_slope
from phylocah.io.tables.table import Table
from phylocah.io.tables.titles import counts_up, is_total


def shows_matrix(table: Table) -> Evidence:
    numbers = table.numbers
    if not (diagonal := find_named_diagonal(numbers)):
        return _weigh_shape(numbers)
    # A table of counts may have the same names on both sides too: fathers' jobs and sons'.
    is_level = np.isclose(np.nan_to_num(diagonal)[:, None], (0, 1, 100), 0.005).any(axis=1)
    return Evidence.SURE if is_level.mean() >= 0.5 or find_half(numbers) else Evidence.SOME


def find_named_diagonal(table: NumberTable) -> list[float]:
    """Return the cells whose row and column have one name, if most rows have such a column."""
    index, titles = NameIndex(table.titles), [title for title in table.titles if title]
    rows = {k: r.values for r in table.sample if r.name and (k := index.find(r.name)) is not None}
    # Rows and features may both be counted 0, 1, 2, as pandas writes them.
    is_counted = counts_up(titles) and len(table.sample) > 1
    if is_counted or 2 * len(rows) <= min(len(titles), len(table.sample)):
        return []
    return [values[k] if k < len(values) else np.nan for k, values in rows.items()]


def find_half(table: NumberTable) -> int:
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
    if len(records) > 1 and find_half(table):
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
