"""A tree as a page to explore, whose cut line gives the clusters of `phylocah cluster`.

Its methods paragraph is also what `--methods` writes.
"""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import numpy as np

from phylocah.api.cluster_settings import describe_settings
from phylocah.api.clusters import ClusterTable
from phylocah.api.columns import find_new_samples
from phylocah.api.groups import GroupDistances
from phylocah.api.jobs.cluster import cluster_complete, nearest_by_name
from phylocah.api.page_command import describe_command
from phylocah.api.rendering import as_drawn, choose_settings, encode_tree
from phylocah.api.request.request import Request, spell_as_flag
from phylocah.api.stages.measuring import find_incomplete
from phylocah.api.summaries import describe_fit, summary
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, PhylocahWarning, warn
from phylocah.io.tables.cells.delimited import encode_table
from phylocah.messages import Message
from phylocah.messages.language import speaking
from phylocah.phylo.methods import method_named
from phylocah.seq.distance.pair_list import PairList
from phylocah.seq.distance.sample_pairs import SamplePairs, sample_pairs_of
from phylocah.view.methods import Methods, describe_analysis, describe_cut, describe_links
from phylocah.view.page.document import render_page
from phylocah.view.page.neighbours import is_affordable
from phylocah.view.page.report import Clustering, Drawing, Report

# The options of pictures that a page follows. Any other gets a note.
_FOLLOWED = "colour_by colours label_by group_by italic heatmap min_support ladderize unit previous"


@speaking("en")  # the page has no other language
def write_page(tree: Tree | Dendrogram, request: Request, table: ClusterTable | None) -> str:
    """Return one self-contained HTML page. With `table`, `tree` is that table's dendrogram."""
    for option, _ in request.given():
        if option.group == "Pictures" and option.name not in _FOLLOWED.split():
            warn("page.not-followed", option=option.name)
    measured, look = sample_pairs_of(tree.pairs), choose_settings(request, tree.names)
    max_missing, left_out = request.max_missing, tree.history.left_out
    marked = {} if table else find_incomplete(tree.pairs, max_missing)
    given = table.names if table else measured.given.names if measured else tree.names
    names = tuple(dict.fromkeys([*given, *left_out]))
    dendrogram, clustering, remark = None, None, ""
    try:
        dendrogram = _find_merges(tree)
        if table:
            clustering = _take_clusters(table, request)
        else:
            clustering = _offer_clusters(_cluster_again(dendrogram, max_missing))
    except PhylocahError as error:
        remark = Message("jobs.no-cut-line", reason=error).render(spell_as_flag)
    line = describe_fit(tree) if table else summary(tree, spell_as_flag)
    if look.min_support != "0" and tree.tree.supports:
        line += f"; supports under {look.min_support}% are not shown"
    drawings = [_make_drawing(tree, dendrogram, line, request)]
    if clustering and dendrogram and not _are_alike(other := clustering.dendrogram, dendrogram):
        drawings.append(_make_drawing(other, other, describe_fit(other), request))
    sites = measured.samples.site_noun[1] if measured else ""
    notes = {name: f"{share:.0%} of {sites} missing" for name, share in marked.items()}
    set_aside = clustering.dendrogram.history.left_out if clustering else left_out
    notes |= {name: f"unassigned: {why.note}" for name, why in set_aside.items()}
    return render_page(
        Report(
            tree=tree,
            names=names,
            drawings=tuple(drawings),
            clustering=clustering,
            remark=remark,
            notes=notes,
            methods=_write_page_methods(table or tree, clustering, request),
            title=request.page_title,
            day=date.today() if table and (table.changes or request.page_title) else None,
            metadata=request.metadata or {},
            look=look,
            changes=table.list_news() if table else (),
            new=table.new if table and table.changes else find_new_samples(request, names),
            command=describe_command(request, clustering.dendrogram, table) if clustering else None,
        )
    )


@speaking("en")  # papers are in English
def write_methods(
    result: Tree | Dendrogram | ClusterTable | Pairs | PairList | GroupDistances, request: Request
) -> Methods:
    most = request.max_missing
    if isinstance(result, ClusterTable):
        tree, cuts = result.dendrogram, result.partitions.values()
        words = " ".join(describe_cut(tree, cut, result.min_size) for cut in cuts)
        return describe_analysis(tree, most, 0, words)
    if isinstance(result, PairList | GroupDistances):
        result = result.pairs
    pairs = result if isinstance(result, Pairs) else result.pairs
    return describe_analysis(result, most, len(find_incomplete(pairs, most)))


def _write_page_methods(
    result: Tree | Dendrogram | ClusterTable, clustering: Clustering | None, request: Request
) -> Methods:
    """The page of a tree adds how its clusters, which the file does not have, were made."""
    methods = write_methods(result, request)
    if isinstance(result, ClusterTable) or not clustering or clustering.dendrogram is result:
        return methods
    more = list(describe_links(clustered := clustering.dendrogram))
    if aside := len(result) - len(clustered):
        more.insert(0, f"The clusters come from a tree built without {aside:,} of the samples.")
    return replace(methods, paragraph=" ".join([methods.paragraph, *more]))


def _make_drawing(
    tree: Tree | Dendrogram, merges: Dendrogram | None, line: str, request: Request
) -> Drawing:
    written = tree.as_given if isinstance(tree, Dendrogram) else tree
    newick = encode_tree(written, "newick", request).decode()
    return Drawing(as_drawn(tree).tree, line, newick, merges, unrooted=not tree.tree.rooted)


def _are_alike(one: Dendrogram, other: Dendrogram) -> bool:
    return one.names == other.names and np.array_equal(one.linkage, other.linkage)


def _take_clusters(table: ClusterTable, request: Request) -> Clustering:
    return Clustering(
        table.dendrogram,
        table.settings,
        table.nearest or _find_nearest_if_cheap(table.dendrogram),
        tuple(table.partitions.values()),
        b"".join(encode_table(table.rows(request.metadata), "tsv")).decode(),
        table.min_size,
        highest=tuple(change.highest for change in table.changes.values()),
    )


def _offer_clusters(dendrogram: Dendrogram) -> Clustering:
    settings = describe_settings(dendrogram.pairs, Request("tree", {"method": dendrogram.method}))
    return Clustering(dendrogram, settings, _find_nearest_if_cheap(dendrogram))


def _find_nearest_if_cheap(tree: Dendrogram) -> Mapping[str, tuple[str, float]] | None:
    """A spanning tree holds each item's nearest, but for the incomplete ones, which are sought."""
    sought = 0 if tree.tiers is None else np.count_nonzero(tree.tiers)
    if tree.links is None or not is_affordable(int(sought), len(tree)):
        return None
    return nearest_by_name(tree)


def _find_merges(tree: Tree | Dendrogram) -> Dendrogram:
    """Return the merges that made `tree`, or say why there are none."""
    if isinstance(tree, Dendrogram):
        return tree
    if tree.pairs is None:
        raise PhylocahError("jobs.tree-without-merges")
    if tree.history.consensus:
        raise PhylocahError("jobs.consensus-without-merges")
    if method_named(tree.method).linkage is None:
        raise PhylocahError("jobs.method-without-merges", method=tree.method)
    if tree.linkage is None:
        raise PhylocahError("jobs.rerooted-without-merges")
    return Dendrogram(tree.pairs, tree.linkage, tree.method)


def _cluster_again(tree: Dendrogram, max_missing: float) -> Dendrogram:
    """Return the dendrogram of `phylocah cluster`, which is wary of incomplete samples."""
    measured, is_single = sample_pairs_of(tree.pairs), tree.method == "single"
    may_differ = measured and (
        measured.given.incomplete(max_missing) or (is_single and measured.samples.tiers.any())
    )
    # A `Tree` has not kept the pairs that its merges joined, which name each item's nearest.
    lacks_links = is_single and tree.links is None and is_affordable(len(tree), len(tree))
    if may_differ or lacks_links:
        items = SamplePairs.of(measured.given, *measured.asked) if measured else tree.pairs
        request = Request("tree", {"method": tree.method, "max_missing": max_missing})
        with warnings.catch_warnings(action="ignore", category=PhylocahWarning):  # already told
            tree = cluster_complete(items, request)
    if any(tree.pairs.history.estimates):
        raise PhylocahError("jobs.estimates-in-merges")
    return tree
