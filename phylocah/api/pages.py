"""A tree as a page to explore, whose cut line gives the clusters of `phylocah cluster`."""

import warnings

import numpy as np

from phylocah.api.clustering import find_clusters
from phylocah.api.clusters import ClusterTable
from phylocah.api.columns import coloured_columns
from phylocah.api.look import Look
from phylocah.api.options import DEFAULT_MAX_MISSING
from phylocah.api.rendering import as_drawn, marked_in, tree_bytes
from phylocah.api.trees import fit_line, summary
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.tables.delimited import table_chunks
from phylocah.phylo.methods import method_named
from phylocah.seq.distance.sample_pairs import SamplePairs, sample_pairs_of
from phylocah.view.page.document import page_html
from phylocah.view.page.report import Clustering, Drawing, Report


def tree_page(tree: Tree | Dendrogram, look: Look, table: ClusterTable | None) -> str:
    """Return one self-contained HTML page. With `table`, `tree` is that table's dendrogram."""
    measured = sample_pairs_of(tree.pairs)
    max_missing = look.get("max_missing", DEFAULT_MAX_MISSING)
    left_out, marked = tree.history.left_out, {} if table else marked_in(tree, look)
    names = table.names if table else measured.given.names if measured else tree.names
    notes = {name: f"{share:.0%} of sites missing" for name, share in marked.items()}
    notes |= {name: f"unassigned: {left_out[name].note}" for name in left_out}
    dendrogram, clustering, remark = None, None, ""
    try:
        dendrogram = clustered = _dendrogram_of(tree)
        guarded = measured and dendrogram.method == "single" and measured.samples.tiers.any()
        if measured and not table and (guarded or measured.given.incomplete(max_missing)):
            again = _clustered_again(measured, dendrogram.method, max_missing)
            notes = again.unassigned
            if not np.array_equal(again.dendrogram.linkage, dendrogram.linkage):
                clustered = again.dendrogram
        clustering = _of_table(table) if table else Clustering(clustered)
    except PhylocahError as error:
        remark = f"There is no cut line: {error}."
    drawn = [(tree, dendrogram)]
    if clustering and clustering.dendrogram is not dendrogram:
        drawn.append((clustering.dendrogram, clustering.dendrogram))
    drawings = (
        Drawing(as_drawn(each).tree, tree_bytes(each, "newick", look).decode(), merges)
        for each, merges in drawn
    )
    return page_html(
        Report(
            tree=tree,
            summary=fit_line(tree) if table else summary(tree),
            names=tuple(dict.fromkeys([*names, *left_out])),
            drawings=tuple(drawings),
            clustering=clustering,
            remark=remark,
            notes=notes,
            marked=len(marked),
            measured=measured,
            max_missing=max_missing,
            metadata=look.get("metadata") or {},
            colour_by=next(iter(coloured_columns(look, names)), ""),
            italic=look.get("italic", False),
        )
    )


def _of_table(table: ClusterTable) -> Clustering:
    return Clustering(
        table.dendrogram,
        tuple(table.partitions.values()),
        b"".join(table_chunks(table.rows(), "tsv")).decode(),
        table.min_size,
        renumbered=bool(table.changes),
    )


def _dendrogram_of(tree: Tree | Dendrogram) -> Dendrogram:
    """Return the merges that made `tree`, or say why there are none."""
    if isinstance(tree, Dendrogram):
        return tree
    if tree.pairs is None:
        raise PhylocahError("this tree comes without the distances and merges that made it")
    if tree.history.consensus:
        raise PhylocahError("a consensus has no merge levels")
    if (method := method_named(tree.method)).linkage is None:
        raise PhylocahError(
            f"{method.title} gives no merge levels to cut; for clusters, use --method upgma"
        )
    if tree.linkage is None:
        raise PhylocahError("the tree was rerooted, so its nodes no longer stand at merge levels")
    return Dendrogram(tree.pairs, tree.linkage, tree.method)


def _clustered_again(measured: SamplePairs, method: str, max_missing: float) -> ClusterTable:
    """Cluster as `phylocah cluster` does, which sets incomplete sequences aside first."""
    with warnings.catch_warnings(action="ignore", category=PhylocahWarning):  # already told
        options = {"method": method, "max_missing": max_missing, **measured.options}
        return find_clusters(measured.given, k=1, **options)
