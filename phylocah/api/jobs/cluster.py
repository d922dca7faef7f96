"""phylocah cluster: one cut or several, with numbers that last."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from phylocah.api.cluster_settings import describe_settings
from phylocah.api.clusters import ClusterTable
from phylocah.api.columns import attach_metadata
from phylocah.api.outcome import Contents, Outcome
from phylocah.api.rendering import check_look
from phylocah.api.request.request import Request
from phylocah.api.stages.aligning import align_items, mask_items
from phylocah.api.stages.checking import check_items, require_model
from phylocah.api.stages.measuring import build_on, measure_items
from phylocah.api.stages.reading import Data, read_input
from phylocah.api.stages.selection import select_items
from phylocah.cah.items.names import Names
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.cah.results.cuts import check_k
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.neighbours import nearest_neighbours
from phylocah.cah.results.quality import silhouette
from phylocah.cah.results.stable_numbers import Renumbering, renumber
from phylocah.errors import PhylocahError, located
from phylocah.io.tables.cluster_table import EarlierColumn, Settings, read_earlier, title_column
from phylocah.phylo import outbreaks
from phylocah.phylo.methods import linkage_named
from phylocah.runtime.arrays import Ints
from phylocah.seq.distance.models import MODELS, model_named
from phylocah.seq.distance.sample_pairs import SamplePairs, sample_pairs_of
from phylocah.seq.distance.undefined import Scope
from phylocah.seq.samples import Samples

if TYPE_CHECKING:
    from phylocah.cah.items.points import Points


def run_cluster(data: Data, request: Request) -> Outcome[ClusterTable]:
    linkage_named(request.method)
    given = read_input(data, request)
    request = attach_metadata(request, given)
    chosen = select_items(given, request)
    _check(chosen, request)
    earlier = _read_previous(chosen, request)
    samples = mask_items(align_items(chosen, request), chosen, request)
    settings = describe_settings(samples, request)
    if earlier:  # again, since the size of k-mers is known only once the genomes are read
        with located(str(request.previous)):
            settings.check(earlier[0].settings)
    tree = cluster_complete(samples, request)
    table = _tabulate(tree, samples.names, earlier, settings, request)
    report = list(table.change_report())
    if request.group_by:
        report += table.crossing_report(request.group_by, request.metadata)
    return Outcome(
        table,
        request,
        lambda: table.description,
        _list_contents(table, request),
        report,
        read_as=given.history.read_as,
    )


def _check(items: Items, request: Request) -> None:
    check_items(items, request)
    check_look(request, items)
    if request.threshold:
        require_model(items, request, "threshold")
        _refuse_decimal_comma(items, request)
    if request.k:
        check_k(request.k, len(items))
    if (
        request.plot_inertia
        and items.kind != "points"
        and linkage_named(request.method).name != "ward"
    ):
        raise PhylocahError("jobs.no-inertia")
    needing = [name for name in ("summary", "with_silhouettes") if name in request.values]
    if needing and isinstance(items, Pairs) and items.only_near:
        raise PhylocahError("jobs.far-pairs-missing", option=needing[0])


def _refuse_decimal_comma(items: Items, request: Request) -> None:
    """A comma separates, so 2,5 is refused unless distances are whole numbers."""
    text, model = request.typed["threshold"], request.model
    if not isinstance(text, str) or text.count(",") != 1 or "." in text:
        return
    models = [model_named(model)] if model else [row for row in MODELS if items.holds in row.suits]
    if not models or any(row.per_site for row in models):
        first, second = map(str.strip, text.split(","))
        one, two = f"{first}.{second}", f"{first}.0,{second}"
        raise PhylocahError("options.decimal-comma", text=text, single=one, both=two)


def _read_previous(items: Items, request: Request) -> list[EarlierColumn]:
    if request.previous is None:
        return []
    columns = _name_columns(request.threshold).items()
    titles = [[name] if level is None else [name, title_column(level)] for name, level in columns]
    return list(
        read_earlier(request.previous, titles, items.names, describe_settings(items, request))
    )


def cluster_complete(items: Items, request: Request) -> Dendrogram:
    """Cluster all but the samples that lack more than `max_missing` of their sites."""
    measured = sample_pairs_of(items) if isinstance(items, Pairs) else None
    samples = measured.given if measured else items
    if isinstance(samples, Samples) and samples.incomplete(request.max_missing):
        items = outbreaks.set_aside_incomplete(samples, request.max_missing)
        if measured:  # distances that were already computed may have lost sites to those samples
            items = SamplePairs.of(items, *measured.asked)
    linkage = linkage_named(request.method)
    build = partial(outbreaks.cluster_on_evidence, linkage=linkage, thresholds=request.threshold)
    scope = Scope(threshold=max(request.threshold, default=0))
    return build_on(measure_items(items, request), build, scope)


def _tabulate(
    tree: Dendrogram,
    names: Names,
    earlier: list[EarlierColumn],
    settings: Settings,
    request: Request,
) -> ClusterTable:
    levels, least = request.threshold, request.min_size
    cuts = {
        column: tree.partition(request.k, threshold=level, elbow=request.elbow, min_size=least)
        for column, level in _name_columns(levels).items()
    }
    changes = {}
    for column, before in zip(cuts, earlier, strict=False):
        changes[column] = _follow_numbers(tree, cuts[column].labels, before)
        cuts[column] = replace(cuts[column], labels=changes[column].labels[: len(tree)])
    widths = {}
    if request.with_silhouettes:
        widths = {column: silhouette(tree.pairs, cut.labels) for column, cut in cuts.items()}
    outbreaks.warn_of_parted(tree, levels)
    unassigned = {name: f"unassigned: {why.note}" for name, why in tree.history.left_out.items()}
    names = names.with_more(unassigned)
    notes = unassigned | outbreaks.note_second_clusters(tree, cuts.values(), bool(levels))
    nearest = nearest_by_name(tree) if earlier or (levels and tree.links is not None) else {}
    if tree.unlinked and not tree.pairs.only_near:
        notes |= {name: "no distance to any other" for name in tree.names if name not in nearest}
    new = frozenset(names).difference(earlier[0].numbers if earlier else names)
    table = ClusterTable(
        names, tree, cuts, unassigned, changes, widths, least, settings, notes, nearest, new
    )
    return replace(table, withdrawn=tuple(earlier[0].withdrawn)) if earlier else table


def _follow_numbers(tree: Dendrogram, labels: Ints, before: EarlierColumn) -> Renumbering:
    """The earlier samples that are now set aside come last, in no cluster."""
    aside = [name for name in tree.history.left_out if name in before.numbers]
    numbers = np.array([before.numbers.get(name, -1) for name in (*tree.names, *aside)])
    labels = np.pad(labels, (0, len(aside)))
    return renumber(labels, numbers, before.highest, list(before.withdrawn.values()))


def nearest_by_name(tree: Dendrogram) -> dict[str, tuple[str, float]]:
    others, distances = (array.tolist() for array in nearest_neighbours(tree))
    found = zip(tree.names, others, distances, strict=True)
    return {name: (tree.names[other], distance) for name, other, distance in found if other >= 0}


def _name_columns(levels: tuple[float, ...]) -> dict[str, float | None]:
    if len(levels) > 1:
        return {title_column(level): level for level in levels}
    return {"cluster": levels[0] if levels else None}


def _list_contents(table: ClusterTable, request: Request) -> Contents:
    counted_by = [title for title in (request.group_by, *request.colour_by) if title]
    return {
        request.summary: partial(table.summary_rows, request.metadata, counted_by),
        request.crossing: partial(table.crossing_rows, request.group_by, request.metadata),
        request.describe: table.portrait_rows,
        request.cophenetic: table.dendrogram.cophenetic,
        request.plot_levels: partial(_plot, table, "levels", request),
        request.plot_inertia: partial(_plot, table, "inertia", request),
        request.plot_points: partial(_plot, table, "points", request),
        request.plot_linkages: partial(_plot, table, "linkages", request),
    }


def _plot(table: ClusterTable, name: str, request: Request) -> object:
    from phylocah.view.plots import course

    tree, cut, lang = table.dendrogram, next(iter(table.partitions.values())), request.lang or "en"
    if name == "linkages":
        return course.plot_linkages(*table.by_other_linkages(), lang)
    if name == "points":
        return course.plot_points(cast("Points", tree.pairs), cut, lang)
    return (course.plot_inertia if name == "inertia" else course.plot_levels)(tree, cut, lang)
