"""Tell which kind of input a table is, on the evidence that docs/tables.md lists, and read it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from phylocah.cah.items.pairs import Items
from phylocah.errors import PhylocahError, chosen, quoted
from phylocah.io.tables.grid import Grid, grid_of, top_lines
from phylocah.io.tables.halves import HALVES
from phylocah.io.tables.header import Evidence
from phylocah.io.tables.matrix_reader import matrix_of
from phylocah.io.tables.matrix_shape import rows_match_columns, shaped_as_matrix
from phylocah.io.tables.number_table import NumberTable
from phylocah.io.tables.numbers import is_number
from phylocah.io.tables.pairs_reader import lists_pairs, pairs_of
from phylocah.io.tables.phylip_matrix import is_phylip, phylip_matrix
from phylocah.io.tables.points_reader import as_columns, is_coordinates, points_of, transposed
from phylocah.io.tables.profiles_reader import holds_profiles, may_be_loci, profiles_of
from phylocah.io.tables.program_matrices import program_reader
from phylocah.io.tables.similarities import Reading
from phylocah.io.tables.words_reader import holds_words, words_of
from phylocah.io.text import Source


def table_from(
    source: Source,
    *,
    kind: str | None = None,
    similarity: bool | None = None,
    half: str | None = None,
    columns: str | Sequence[str] | None = None,
    transpose: bool = False,
) -> Items:
    """Read a "matrix", "pairs", "profiles", "points" or "words"; `kind` says which if need be.

    `similarity` and `half` are for distances, `columns` and `transpose` for points: they say the
    kind too.
    """
    reading = Reading(similarity, half and chosen(half, {name: name for name in HALVES}, "half"))
    titles = columns.split(",") if isinstance(columns, str) else columns
    kind = _asked(kind, ("matrix", "pairs"), similarity=similarity, half=half)
    kind = _asked(kind, ("points",), columns=titles is not None, transpose=transpose)
    top = top_lines(source.lines)
    lines: Iterator[str] = chain(top, source.lines)
    if kind in (None, "matrix"):
        if reader := program_reader(source.head):
            return reader(lines, reading)
        if is_phylip(top):
            return phylip_matrix(top, source.lines, reading)
    if kind in (None, "points") and is_coordinates(top):
        kind, lines = "points", as_columns(lines)
    if kind is None:
        _refuse_other_formats("".join(top).strip())
    grid = grid_of(replace(source, lines=lines))
    if kind == "matrix" and lists_pairs(grid) is Evidence.SURE:
        kind = "pairs"
    match kind := kind or _kind_of_cells(grid):
        case "profiles":
            return profiles_of(grid)
        case "pairs":
            return pairs_of(grid, reading)
        case "words" | "plain words":
            return words_of(grid, asked=kind == "words")
    if not any(is_number(cell) for row in grid.sample[:60] for cell in row.cells):
        raise PhylocahError(f"it has no numbers, so it cannot be read as {kind or 'a table'}")
    table = NumberTable(grid, None if transpose else titles)
    if kind == "points":
        return transposed(table, titles) if transpose else points_of(table)
    if kind == "matrix" or rows_match_columns(table):
        return matrix_of(table, reading)
    return _by_numbers(table, reading)


def _asked(kind: str | None, kinds: Sequence[str], **options: object) -> str | None:
    """Return the kind that is asked for, by name or by options that only these `kinds` take."""
    given = [name for name, value in options.items() if value]
    if given and kind not in (None, *kinds):
        raise PhylocahError(f"--{given[0]} is for {kinds[0]} input, not {kind}; leave it out")
    return kind or (kinds[0] if given else None)


def _refuse_other_formats(start: str) -> None:
    if start.startswith("(") and "," in start and start.endswith(";"):
        raise PhylocahError("it is a Newick tree; to draw or convert it, use `phylocah draw`")
    if re.match(r"CHR\tPOS\tREF\t", start):
        raise PhylocahError(
            "this is snippy's table of SNPs (core.tab), which phylocah does not read; "
            "give the alignment that snippy-core writes beside it, core.aln"
        )


def _kind_of_cells(grid: Grid) -> str | None:
    """Return the kind that the texts of the cells show, or None if their numbers must tell."""
    if holds_profiles(grid.sample):
        return "profiles"
    if (evidence := lists_pairs(grid)) is Evidence.SOME:
        raise _doubt("a list of pairs with their distances", "pairs")
    if evidence is Evidence.SURE:
        return "pairs"
    return "plain words" if holds_words(grid.sample) else None


def _by_numbers(table: NumberTable, reading: Reading) -> Items:
    names, width = [record.name for record in table.sample], len(table.sample[0].values)
    if names in (["x", "y"], ["x", "y", "z"]) and width > len(names):
        raise PhylocahError(
            f"its rows are {quoted(names)}, so its points seem to be in columns; "
            "use --transpose to read them so, or --input-kind points to keep the rows"
        )
    if (evidence := shaped_as_matrix(table)) is Evidence.SOME:
        raise _doubt("a small matrix of distances", "matrix")
    if evidence is Evidence.SURE:
        try:
            return matrix_of(table, reading)
        except PhylocahError as error:
            hint = "if its rows are points, use --input-kind points"
            raise PhylocahError(f"{error} ({hint})") from None
    values = np.nan_to_num(np.concatenate([record.values for record in table.sample]))
    if may_be_loci(table.titles, width) and (values % 1 == 0).all() and values.max() > 1:
        raise _doubt("allele profiles, since all its numbers are whole,", "profiles")
    if len(points := points_of(table)) == 1:  # more often a sentence, or values on one line
        raise PhylocahError(
            "only one of its lines has numbers; give sequences, a distance matrix, or a point "
            "on each line"
        )
    return points


def _doubt(other: str, kind: str) -> PhylocahError:
    return PhylocahError(
        f"it could be {other} or a point on each row; "
        f"say which with --input-kind {kind} or --input-kind points"
    )
