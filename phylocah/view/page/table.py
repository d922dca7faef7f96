"""The cells from which the scripts write, at any cut, the table of `phylocah cluster`."""

from collections.abc import Iterable
from typing import Any

from phylocah.io.tables.cells.delimited import Cell, spell_cell
from phylocah.io.tables.cluster_table import retitle_metadata
from phylocah.view.page.report import Clustering, Report


def table_data(report: Report, clustering: Clustering) -> dict[str, Any]:
    """A group of columns is the TSV of its titles, then of each sample's cells."""
    names, metadata = report.names, report.columns.metadata
    nearest = None
    if clustering.nearest is not None:
        found = (clustering.nearest.get(name, (None, None)) for name in names)
        nearest = _lines([("nearest", "nearest_distance"), *found]) if clustering.nearest else []
    dendrogram, alone = clustering.dendrogram, []
    if dendrogram.unlinked and not dendrogram.pairs.only_near:
        alone = [name for name in dendrogram.names if name not in (clustering.nearest or {})]
    values = ([column.get(name) for column in metadata.values()] for name in names)
    return {
        "own": clustering.table,
        "nearest": nearest,
        "alone": [report.samples[name] for name in alone],
        "metadata": _lines([map(retitle_metadata, metadata), *values]) if metadata else [],
        # With the threshold left to add. A tree that was read has no settings.
        "settings": dendrogram.method and str(clustering.settings._replace(thresholds=("",))),
    }


def _lines(rows: Iterable[Iterable[Cell]]) -> list[str]:
    return ["\t".join(spell_cell(cell, "tsv") for cell in row) for row in rows]
