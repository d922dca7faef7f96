"""What the page needs to give the clusters at any cut, in one pass, and their table."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from phylocah.cah.items.near_pairs import NearPairs
from phylocah.cah.results.cuts import elbow_of, widen
from phylocah.io.tables.cells.delimited import Cell, spell_cell
from phylocah.io.tables.cluster_table import retitle_metadata
from phylocah.seq.distance.sample_pairs import sample_pairs_of
from phylocah.view.page.neighbours import list_within_reach
from phylocah.view.page.report import Clustering, Report


def pack_cutting(report: Report, clustering: Clustering, all_known: bool) -> dict[str, Any]:
    """`all_known` tells that every pair was seen to have a distance."""
    dendrogram, pairs = clustering.dendrogram, clustering.dendrogram.pairs
    levels = dendrogram.levels[: dendrogram.measured]
    by_threshold = any(cut.by_threshold for cut in clustering.cuts)
    tree, most, why = dendrogram.tree, None, ""
    if isinstance(pairs, NearPairs) and by_threshold:
        most = max(pairs.largest, clustering.cuts[-1].level)
        why = f"The list of pairs stops at {most:.12g}."
    elif (measured := sample_pairs_of(pairs)) and measured.cap:
        most = float(f"{0.9999 * measured.cap:.6g}")
        why = f"Undefined distances were set to {measured.cap:.6g}, and a threshold must be less."
    may_lack = pairs.only_near or (report.measured and report.measured.may_lack)
    is_fixed = any(pairs.history.estimates)  # any other cut might rest on an estimate
    counts = report.measured and not report.measured.model.per_site
    return {
        "samples": [report.samples[name] for name in dendrogram.names],
        "parent": tree.parent.tolist(),
        # The order that numbers clusters: largest first, then by first name.
        "ranked": np.lexsort((np.array(tree.first_ranks), -tree.sizes)).tolist(),
        # A cut stops at the first merge above it, so only the highest level so far counts.
        "reached": np.maximum.accumulate(levels).tolist(),
        # SNPs and alleles are counted, and so is whatever gives only whole levels.
        "isWhole": bool(counts or (levels == levels.round()).all()),
        "widening": widen(1),
        "elbow": elbow_of(levels),
        "minSize": clustering.min_size,
        "own": [
            {"level": cut.level, "merges": cut.merges, "labels": cut.labels.tolist()}
            for cut in clustering.cuts
        ],
        "ownByThreshold": by_threshold,
        "highest": clustering.highest,
        "isSingle": dendrogram.method == "single",
        "withinReach": list_within_reach(dendrogram, report.samples),
        # Only a threshold does without some distances, and only as far as a list of pairs goes.
        "needsThreshold": bool(may_lack) and not (all_known or is_fixed),
        "isFixed": is_fixed,
        "mostThreshold": most,
        "whyMost": why,
    }


def pack_table(report: Report, clustering: Clustering) -> dict[str, Any]:
    """Return the cells from which the scripts write, at any cut, the table of `phylocah cluster`.

    A group of columns is the TSV of its titles, then of each sample's cells.
    """
    names, metadata = report.names, report.metadata
    nearest = None
    if clustering.nearest is not None:
        found = (clustering.nearest.get(name, (None, None)) for name in names)
        rows = [("nearest", "nearest_distance"), *found]
        nearest = _write_lines(rows) if clustering.nearest else []
    dendrogram, alone = clustering.dendrogram, []
    if dendrogram.unlinked and not dendrogram.pairs.only_near:
        alone = [name for name in dendrogram.names if name not in (clustering.nearest or {})]
    values = ([column.get(name) for column in metadata.values()] for name in names)
    return {
        "own": clustering.table,
        "nearest": nearest,
        "alone": [report.samples[name] for name in alone],
        "metadata": _write_lines([map(retitle_metadata, metadata), *values]) if metadata else [],
        # With the threshold left to add. A tree that was read has no settings.
        "settings": dendrogram.method and str(clustering.settings._replace(thresholds=("",))),
    }


def _write_lines(rows: Iterable[Iterable[Cell]]) -> list[str]:
    return ["\t".join(spell_cell(cell, "tsv") for cell in row) for row in rows]
