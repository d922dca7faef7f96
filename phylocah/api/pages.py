"""A tree as a page to explore, whose cut line gives the clusters of `phylocah cluster`."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np

from phylocah.api.clustering import find_clusters, nearest_by_name, settings_of
from phylocah.api.clusters import ClusterTable
from phylocah.api.columns import coloured_columns, column_of
from phylocah.api.look import Look
from phylocah.api.options import DEFAULT_MAX_MISSING
from phylocah.api.rendering import as_drawn, least_support, marked_in, tree_bytes
from phylocah.api.trees import fit_line, summary
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.tables.cells.delimited import table_chunks
from phylocah.phylo.methods import method_named
from phylocah.seq.distance.sample_pairs import sample_pairs_of
from phylocah.view.page.document import page_html
from phylocah.view.page.neighbours import is_affordable
from phylocah.view.page.report import Clustering, Columns, Drawing, Report


def tree_page(tree: Tree | Dendrogram, look: Look, table: ClusterTable | None) -> str:
    """Return one self-contained HTML page. With `table`, `tree` is that table's dendrogram."""
    measured = sample_pairs_of(tree.pairs)
    max_missing = look.get("max_missing", DEFAULT_MAX_MISSING)
    left_out, marked = tree.history.left_out, {} if table else marked_in(tree, look)
    given = table.names if table else measured.given.names if measured else tree.names
    names = tuple(dict.fromkeys([*given, *left_out]))
    dendrogram, clustering, remark = None, None, ""
    try:
        dendrogram = _dendrogram_of(tree)
        if table:
            clustering = _of_table(table, look)
        else:
            clustering = _of_dendrogram(_as_clustered(dendrogram, max_missing))
    except PhylocahError as error:
        remark = f"There is no cut line: {error}."
    drawings = [_drawing(tree, dendrogram, fit_line(tree) if table else summary(tree), look)]
    if clustering and dendrogram and not _are_alike(other := clustering.dendrogram, dendrogram):
        drawings.append(_drawing(other, other, fit_line(other), look))
    sites = measured.samples.site_noun[1] if measured else ""
    notes = {name: f"{share:.0%} of {sites} missing" for name, share in marked.items()}
    set_aside = clustering.dendrogram.history.left_out if clustering else left_out
    notes |= {name: f"unassigned: {why.note}" for name, why in set_aside.items()}
    return page_html(
        Report(
            tree=tree,
            names=names,
            drawings=tuple(drawings),
            clustering=clustering,
            remark=remark,
            notes=notes,
            marked=len(marked),
            measured=measured,
            max_missing=max_missing,
            columns=_columns(look, tree.names),
            italic=look.get("italic", False) or (look.get("label_by") or "").lower() == "species",
            changes=tuple(table.change_report()) if table else (),
            new=table.new if table else frozenset(),
            command=look.get("command"),
        )
    )


def _drawing(tree: Tree | Dendrogram, merges: Dendrogram | None, line: str, look: Look) -> Drawing:
    drawn, least = as_drawn(tree).tree, least_support(look)
    unit = look.get("unit") or drawn.unit
    if least != "0" and drawn.supports:
        line += f"; supports under {least}% are not shown"
    written = tree.as_given if isinstance(tree, Dendrogram) else tree
    newick = tree_bytes(written, "newick", look).decode()
    return Drawing(drawn, line, newick, unit, merges, look.get("ladderize", False), least)


def _are_alike(one: Dendrogram, other: Dendrogram) -> bool:
    return one.names == other.names and np.array_equal(one.linkage, other.linkage)


def _columns(look: Look, names: Sequence[str]) -> Columns:
    label_by, group_by = look.get("label_by"), look.get("group_by")
    grouped = dict([column_of(look, group_by, names)]) if group_by else {}
    return Columns(
        metadata=look.get("metadata") or {},
        coloured=coloured_columns(look, names) or grouped,
        labels=column_of(look, label_by, names)[1] if label_by else {},
        grouped=grouped,
    )


def _of_table(table: ClusterTable, look: Look) -> Clustering:
    return Clustering(
        table.dendrogram,
        table.settings,
        table.nearest or _nearest_if_cheap(table.dendrogram),
        tuple(table.partitions.values()),
        b"".join(table_chunks(table.rows(look.get("metadata")), "tsv")).decode(),
        table.min_size,
        highest=tuple(change.highest for change in table.changes.values()),
        silhouettes=bool(table.silhouettes),
    )


def _of_dendrogram(dendrogram: Dendrogram) -> Clustering:
    settings = settings_of(dendrogram.pairs, {}, dendrogram.method, ())
    return Clustering(dendrogram, settings, _nearest_if_cheap(dendrogram))


def _nearest_if_cheap(tree: Dendrogram) -> Mapping[str, tuple[str, float]] | None:
    """A spanning tree holds each item's nearest, but for the incomplete ones, which are sought."""
    sought = 0 if tree.tiers is None else np.count_nonzero(tree.tiers)
    if tree.links is None or not is_affordable(int(sought), len(tree)):
        return None
    return nearest_by_name(tree)


def _dendrogram_of(tree: Tree | Dendrogram) -> Dendrogram:
    """Return the merges that made `tree`, or say why there are none."""
    if isinstance(tree, Dendrogram):
        return tree
    if tree.pairs is None:
        raise PhylocahError(
            "this tree comes without the distances and merges that made it; if its tips line up, "
            "give phylocah draw -k, --threshold or --elbow"
        )
    if tree.history.consensus:
        raise PhylocahError("a consensus has no merge levels")
    if (method := method_named(tree.method)).linkage is None:
        raise PhylocahError(
            f"{method.title} gives no merge levels to cut; for clusters, use --method upgma"
        )
    if tree.linkage is None:
        raise PhylocahError("the tree was rerooted, so its nodes no longer stand at merge levels")
    return Dendrogram(tree.pairs, tree.linkage, tree.method)


def _as_clustered(tree: Dendrogram, max_missing: float) -> Dendrogram:
    """Return the dendrogram of `phylocah cluster`, which is wary of incomplete samples."""
    measured, is_single = sample_pairs_of(tree.pairs), tree.method == "single"
    may_differ = measured and (
        measured.given.incomplete(max_missing) or (is_single and measured.samples.tiers.any())
    )
    # A `Tree` has not kept the pairs that its merges joined, which name each item's nearest.
    lacks_links = is_single and tree.links is None and is_affordable(len(tree), len(tree))
    if not (may_differ or lacks_links):
        return tree
    items, options = (measured.given, measured.options) if measured else (tree.pairs, {})
    with warnings.catch_warnings(action="ignore", category=PhylocahWarning):  # already told
        again = find_clusters(items, k=1, method=tree.method, max_missing=max_missing, **options)
    return again.dendrogram
