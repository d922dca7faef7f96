"""The evidence that a table of numbers is a matrix: its names, or else its shape."""

from statistics import median_high

import numpy as np

from phylocah.cah.items.matching import NameIndex
from phylocah.io.tables.cells.numbers import is_number
from phylocah.io.tables.distances.halves import SLIGHT
from phylocah.io.tables.distances.matrix_rows import padded
from phylocah.io.tables.header import Evidence, is_note, is_total
from phylocah.io.tables.number_table import NumberTable, slope
from phylocah.io.tables.table import Doubt, Table
from phylocah.io.tables.titles import counts_up


def shows_matrix(table: Table) -> bool:
    if rows_match_columns(table.numbers):
        return True
    if (evidence := _shaped_as_matrix(table.numbers)) is Evidence.SOME:
        raise Doubt("a small matrix of distances", "matrix")
    return evidence is Evidence.SURE


def rows_match_columns(table: NumberTable) -> bool:
    index = NameIndex([title for title in table.titles if title])
    found = len({index.find(record.name) for record in table.sample} - {None})
    if 2 * found <= min(len(index.names), len(table.sample)):
        return False
    # Rows and features may both be counted 0, 1, 2, as pandas writes them.
    return not counts_up(index.names) or found == 1 == len(table.sample)


def half_side(table: NumberTable) -> int:
    """Return 1 if the table has the shape of a lower half, -1 of an upper half, else 0."""
    records = [r for r in table.sample if not is_note(r.row) and not is_total(r.name)]
    counts = [int((~np.isnan(record.values)).sum()) for record in records]
    if len(counts) == 1 == counts[0] and table.titles and records[0].values[-1] != 0:
        return 1 if records[0].name != table.titles[0] else -1
    # An empty cell upsets the counts, but not where the rows end or begin.
    ends = [len(record.values) for record in records]
    starts = [int(np.append(np.isnan(record.values), False).argmin()) for record in records]
    return slope(counts) or int(slope(ends) > 0) or -int(slope(starts) > 0)


def _shaped_as_matrix(table: NumberTable) -> Evidence:
    """Weigh the signs of a matrix, even a faulty one, when names do not tell."""
    records = [record for record in table.sample if len(record.values)]
    if len(records) > 1 and half_side(table):
        return Evidence.SURE
    width = median_high([len(record.values) for record in records] or [0])
    square = len(records) == width or (not table.whole and width > len(records))
    size = min(width, len(records))
    if size < (2 if square else 3) or not (square or abs(len(records) - width) == 1):
        return Evidence.NONE
    corner = np.array([padded(record.values[:size], 0, size) for record in records[:size]])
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
