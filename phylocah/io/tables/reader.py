"""Read a table as what it holds: a distance matrix, points or words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from statistics import median_high

import numpy as np

from phylocah.cah.items.matching import NameIndex
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.points import Points
from phylocah.cah.items.words import Words
from phylocah.errors import PhylocahError, quoted
from phylocah.io.tables.grid import Row, grid_of, top_lines
from phylocah.io.tables.matrix_reader import half_side, matrix_of, padded
from phylocah.io.tables.number_table import NumberTable
from phylocah.io.tables.numbers import is_number, is_text
from phylocah.io.tables.phylip_matrix import is_phylip, phylip_matrix
from phylocah.io.tables.points_reader import as_columns, is_coordinates, points_of
from phylocah.io.tables.words_reader import holds_words, words_of
from phylocah.io.text import Source


def table_from(
    source: Source, *, kind: str | None = None, similarity: bool | None = None
) -> DistanceMatrix | Points | Words:
    """Read a "matrix", "points" or "words", told apart by content unless `kind` says which.

    `similarity` says whether a matrix holds similarities; if None, its diagonal tells.
    """
    if similarity and kind not in (None, "matrix"):
        raise PhylocahError(f"--similarity is for a matrix, not for {kind}")
    kind = "matrix" if similarity else kind
    top = top_lines(source.lines)
    if kind in (None, "matrix") and is_phylip(top):
        return phylip_matrix(top, source.lines, similarity)
    lines: Iterator[str] = chain(top, source.lines)
    if kind in (None, "points") and is_coordinates(top):
        kind, lines = "points", as_columns(lines)
    if kind is None and re.fullmatch(r"(?s)\(.*;", text := "".join(top).strip()) and "," in text:
        raise PhylocahError("it is a Newick tree; give sequences, a distance matrix or points")
    grid = grid_of(replace(source, lines=lines))
    if kind == "words" or (kind is None and holds_words(grid.sample)):
        return words_of(grid, asked=kind is not None)
    if not any(is_number(cell) for row in grid.sample[:60] for cell in row.cells):
        raise PhylocahError(f"it has no numbers, so it cannot be read as {kind or 'a table'}")
    if kind != "points" and _lists_pairs(grid.sample):
        raise PhylocahError(
            "it lists pairs, one on each line; give the distances as a square or half matrix"
        )
    table = NumberTable(grid)
    if kind == "matrix" or (kind is None and _rows_match_columns(table)):
        return matrix_of(table, similarity)
    names, width = [record.name for record in table.sample], len(table.sample[0].values)
    if kind is None and names in (["x", "y"], ["x", "y", "z"]) and width > len(names):
        raise PhylocahError(
            f"its rows are {quoted(names)}, so its points seem to be in columns; "
            "put a point on each row, or use --input-kind points to keep the rows"
        )
    if kind == "points" or not _looks_like_matrix(table):
        points = points_of(table)
        if kind is None and len(points) == 1:  # more often a sentence, or values on one line
            raise PhylocahError(
                "only one of its lines has numbers; give sequences, a distance matrix, or a point "
                "on each line"
            )
        return points
    try:
        return matrix_of(table, similarity)
    except PhylocahError as error:
        raise PhylocahError(f"{error} (if its rows are points, use --input-kind points)") from None


def _lists_pairs(rows: Sequence[Row]) -> bool:
    """Tell rows such as "A,B,2", which start with two of the same few names."""
    pairs = [row.cells[:2] for row in rows if is_number(row.cell(2))]
    firsts = {first for first, _ in pairs}
    named = all(is_text(name) for pair in pairs for name in pair)
    return named and len(firsts) < len(pairs) and any(second in firsts for _, second in pairs)


def _rows_match_columns(table: NumberTable) -> bool:
    index = NameIndex([title for title in table.titles if title])
    found = len({index.find(record.name) for record in table.sample} - {None})
    if 2 * found <= min(len(index.names), len(table.sample)):
        return False
    # Rows and features may both be counted 0, 1, 2, as pandas writes them.
    counts = [str(k) for k in range(len(index.names) + 1)]
    return list(index.names) not in (counts[:-1], counts[1:]) or found == 1 == len(table.sample)


def _looks_like_matrix(table: NumberTable) -> bool:
    """Tell a matrix, even a faulty one, from points, when names do not."""
    records = [record for record in table.sample if len(record.values)]
    if len(records) > 1 and half_side(table):
        return True
    width = median_high([len(record.values) for record in records] or [0])
    square = len(records) == width or (not table.whole and width > len(records))
    size = min(width, len(records))
    if size < (2 if square else 3) or not (square or abs(len(records) - width) == 1):
        return False
    corner = np.array([padded(record.values[:size], 0, size) for record in records[:size]])
    upper, lower = corner[np.triu_indices(size, 1)], corner.T[np.triu_indices(size, 1)]
    diagonal, telling = np.nan_to_num(corner.diagonal()), (upper != 0) | (lower != 0)
    mirrored = np.isclose(upper, lower)[telling]
    if mirrored.all() and not diagonal.any():
        if size == 2 and table.titles and not all(map(is_number, table.titles)):
            raise PhylocahError(
                "it could be a matrix of two items or two points; "
                "say which with --input-kind matrix or --input-kind points"
            )
        return True
    hollow = np.mean(diagonal == 0) > 0.5 > np.mean(np.append(upper, lower) == 0)
    return square and bool(hollow or (mirrored.size and mirrored.mean() > 0.5))
