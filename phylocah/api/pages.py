"""A tree as a page to explore, whose cut line gives the clusters of `phylocah cluster`."""

import warnings

import numpy as np

from phylocah.api.clusters import DROPPED, ClusterTable, find_clusters
from phylocah.api.measuring import origin_of, sequence_pairs_of
from phylocah.api.options import DEFAULT_MAX_MISSING, Look
from phylocah.api.rendering import as_drawn, colour_groups, marked_in, tree_bytes
from phylocah.api.trees import summary
from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.engine.strategies import agglomerate
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.tables.delimited import table_chunks
from phylocah.phylo.methods import CONSENSUS, JOINING_METHODS
from phylocah.seq.distance.completeness import incomplete
from phylocah.seq.distance.sample_pairs import Origin
from phylocah.view.page.document import page_html
from phylocah.view.page.report import Clustering, Drawing, Report
from phylocah.view.tree.drawable import tips_line_up


def tree_page(tree: Tree | Dendrogram, look: Look, table: ClusterTable | None) -> str:
    """Return one self-contained HTML page. With `table`, `tree` is that table's dendrogram."""
    measured = sequence_pairs_of(tree.pairs)
    max_missing = look.get("max_missing", DEFAULT_MAX_MISSING)
    origin = origin_of(tree.pairs)
    names = table.names if table else origin.sequences.names if origin else tree.names
    if table:
        notes = table.unassigned
        dropped = {name for name, note in notes.items() if note == DROPPED}
    else:
        dropped = set(names) - set(tree.names)
        notes = {name: f"{s:.0%} of sites missing" for name, s in marked_in(tree, look).items()}
        notes |= dict.fromkeys(dropped, DROPPED)
    dendrogram, clustering, remark = None, None, ""
    try:
        dendrogram = clustered = _dendrogram_of(tree)
        if not table and origin and incomplete(origin.sequences, max_missing):
            again = _clustered_again(origin, dendrogram.method, max_missing)
            notes = again.unassigned
            if not _same(again.dendrogram, dendrogram):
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
            summary=summary(tree),
            names=names,
            drawings=tuple(drawings),
            clustering=clustering,
            remark=remark,
            notes=notes,
            dropped=dropped,
            measured=measured,
            sequences=origin.sequences if origin else None,
            max_missing=max_missing,
            metadata=look.get("metadata") or {},
            colour_by=colour_groups(look)[0],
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
    if tree.method in JOINING_METHODS:
        raise PhylocahError(
            "neighbour joining gives no merge levels to cut; for clusters, use --method upgma"
        )
    if tree.method.endswith(CONSENSUS):
        raise PhylocahError("a consensus has no merge levels")
    if tree.pairs is None or tree.method not in BY_NAME:
        raise PhylocahError("this tree comes without the distances and merges that made it")
    if tips_line_up(tree):
        dendrogram = agglomerate(tree.pairs, BY_NAME[tree.method])
        if np.array_equal(dendrogram.tree.parent, tree.parent):
            return dendrogram
    raise PhylocahError("the tree was rerooted, so its nodes no longer stand at merge levels")


def _same(one: Dendrogram, other: Dendrogram) -> bool:
    return one.names == other.names and np.array_equal(one.linkage, other.linkage)


def _clustered_again(origin: Origin, method: str, max_missing: float) -> ClusterTable:
    """Cluster as `phylocah cluster` does, which sets incomplete sequences aside first."""
    with warnings.catch_warnings(action="ignore", category=PhylocahWarning):  # already told
        options = {"method": method, "max_missing": max_missing, **origin.options}
        return find_clusters(origin.sequences, k=1, **options)
