"""From items to a table of clusters: one cut or several, with numbers that last."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack, cast

import numpy as np

from phylocah.api.clusters import ClusterTable
from phylocah.api.measuring import measure, needs_explicit_model, working_on
from phylocah.api.options import DEFAULT_MAX_MISSING, Options, check_share
from phylocah.api.reading import Data
from phylocah.cah.engine.linkages import Linkage
from phylocah.cah.engine.strategies import agglomerate, quick_outside
from phylocah.cah.items.history import LeftOut, checksum
from phylocah.cah.items.matching import loose
from phylocah.cah.items.pairs import NO_LINK, Items, Pairs
from phylocah.cah.items.points import has_asked_weights
from phylocah.cah.results.cuts import Partition, as_threshold, check_k, check_one_rule
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.neighbours import near_other_clusters, nearest_neighbours
from phylocah.cah.results.quality import silhouette
from phylocah.cah.results.stable_numbers import renumber
from phylocah.cah.results.summaries import summaries
from phylocah.errors import PhylocahError, counted, located, quoted, warn
from phylocah.io.outputs import PathLike
from phylocah.io.tables.cluster_table import EarlierColumn, Settings, column_for, read_earlier
from phylocah.phylo.methods import linkage_named
from phylocah.runtime.arrays import Ints
from phylocah.seq.distance.models import model_named
from phylocah.seq.distance.sample_pairs import sample_pairs_of
from phylocah.seq.distance.undefined import Scope
from phylocah.seq.samples import Samples

_MOST_LISTED = 10  # clusters in a note


def find_clusters(
    data: Data,
    *,
    method: str = "upgma",
    k: int | None = None,
    threshold: float | Iterable[float] | None = None,
    elbow: bool = False,
    min_size: int = 1,
    max_missing: float = DEFAULT_MAX_MISSING,
    previous: PathLike | None = None,
    with_silhouettes: bool = False,
    with_profiles: bool = False,
    **options: Unpack[Options],
) -> ClusterTable:
    """Do what `phylocah cluster` does: cluster, then cut by `k`, `elbow` or thresholds.

    Samples that lack more than `max_missing` of their sites stay unassigned. Under single linkage,
    one that lacks over 10 % joins a cluster but never links two. `previous` is an earlier table
    whose numbers are kept.
    """
    linkage = linkage_named(method)
    check_one_rule(k, threshold, elbow)
    check_share(max_missing)
    cuts, earlier = _columns(threshold), list[EarlierColumn]()
    levels = [level for level in cuts.values() if level is not None]

    def screen(items: Items) -> None:
        if levels:
            needs_explicit_model(items, options, "--threshold")
        if k is not None:
            check_k(k, len(items))
        if isinstance(items, Pairs) and items.only_near and (with_profiles or with_silhouettes):
            option = "--summary" if with_profiles else "--silhouette"
            raise PhylocahError(
                f"pairs are missing, and {option} needs the far ones too; leave it out, or give "
                "all the pairs or the sequences"
            )
        if previous is not None:
            titles = [[c] if t is None else [c, column_for(t)] for c, t in cuts.items()]
            settings = settings_of(items, options, linkage.name, levels)
            earlier.extend(read_earlier(previous, titles, items.names, settings))

    with working_on(data, options, screen) as items:
        settings = settings_of(items, options, linkage.name, levels)
        if earlier:  # again, since the size of k-mers is known only once the genomes are read
            with located(str(previous)):
                settings.check(earlier[0].settings)
        kept, how = _without_incomplete(items, max_missing, options)
        scope = Scope(threshold=max(levels, default=0))
        tree = measure(kept, how, lambda pairs: _dendrogram(pairs, linkage, levels), scope)
        partitions = {
            column: tree.partition(k, threshold=level, elbow=elbow, min_size=min_size)
            for column, level in cuts.items()
        }
        changes = {}
        for column, before in zip(cuts, earlier, strict=False):
            numbers = np.array([before.numbers.get(name, 0) for name in tree.names])
            changes[column] = renumber(partitions[column].labels, numbers, before.highest)
            partitions[column] = replace(partitions[column], labels=changes[column].labels)
        widths, described = {}, {}
        if with_silhouettes:
            for column, cut in partitions.items():
                widths[column] = silhouette(tree.pairs, cut.labels)
        if with_profiles:
            outside, tiers = quick_outside(tree.pairs), _tiers(tree.pairs)
            for column, cut in partitions.items():
                described[column] = summaries(tree.pairs, cut.labels, outside, tiers)
        if levels and tree.links is None:
            _warn_of_parted(tree, levels)
        left_out = tree.history.left_out
        unassigned = {name: f"unassigned: {why.note}" for name, why in left_out.items()}
        names = items.names.with_more([*kept.names, *unassigned])
        notes = _second_clusters(tree, partitions.values(), bool(levels))
        nearest = nearest_by_name(tree) if earlier or (levels and tree.links is not None) else {}
        if tree.unlinked and not tree.pairs.only_near:
            notes |= {
                name: "no distance to any other" for name in tree.names if name not in nearest
            }
        return ClusterTable(
            names,
            tree,
            partitions,
            unassigned,
            changes,
            widths,
            described,
            min_size,
            settings,
            notes=unassigned | notes,
            nearest=nearest,
            new=frozenset(names).difference(earlier[0].numbers if earlier else names),
        )


def _dendrogram(pairs: Pairs, linkage: Linkage, thresholds: list[float]) -> Dendrogram:
    """Cluster. A single pair is all that single linkage needs, so that pair must be evidence."""
    if linkage.name != "single":
        return agglomerate(pairs, linkage)
    tiers = _tiers(pairs)
    if not thresholds:
        return agglomerate(pairs, linkage, tiers)
    tree = agglomerate(pairs.links(max(thresholds)), linkage, tiers)
    apart, array = tree.levels >= NO_LINK, tree.linkage.copy()
    array[apart, 2] = 2 * float(tree.levels[~apart].max(initial=max(thresholds))) or 1.0
    return replace(tree, pairs=tree.pairs.as_measured(), linkage=array, unlinked=int(apart.sum()))


def _tiers(pairs: Pairs) -> Ints | None:
    measured = sample_pairs_of(pairs)
    return measured.samples.tiers if measured and measured.samples.tiers.any() else None


def _without_incomplete(
    items: Items, max_missing: float, options: Options
) -> tuple[Items, Options]:
    """Return the items to cluster, and how to measure them."""
    measured = sample_pairs_of(items) if isinstance(items, Pairs) else None
    samples = measured.given if measured else items
    if not isinstance(samples, Samples) or not (poor := samples.incomplete(max_missing)):
        return items, options
    sites = samples.site_noun[1]
    warn(
        f"left {counted(len(poor), samples.noun)} unassigned, with more than "
        f"{max_missing:.0%} of {sites} missing (--max-missing): {quoted(sorted(poor), 10)}"
    )
    notes = {name: LeftOut("incomplete", f"{s:.0%} of {sites} missing") for name, s in poor.items()}
    # Distances that were already computed may have lost sites to the incomplete samples.
    return samples.without(notes), cast(Options, measured.options) if measured else options


def _second_clusters(tree: Dendrogram, cuts: Iterable[Partition], typed: bool) -> dict[str, str]:
    """Return a note for each incomplete sample that is within reach of another cluster."""
    if tree.tiers is None:
        return {}
    notes = defaultdict(list)
    for cut in cuts:
        reach = cut.level if typed else float(tree.levels[: cut.merges].max(initial=0))
        near = defaultdict(list)
        for found in near_other_clusters(tree.pairs, np.flatnonzero(tree.tiers), cut.labels, reach):
            for row, other in found[cut.labels[found[:, 1]] > 0].tolist():
                near[tree.names[row]].append(str(cut.labels[other]))
        for name, numbers in near.items():
            listed = ", ".join(numbers[:_MOST_LISTED])
            if more := numbers[_MOST_LISTED:]:
                listed += f" and {len(more):,} more"
            noun = "clusters" if len(numbers) > 1 else "cluster"
            notes[name].append(f"also within {reach:.6g} of {noun} {listed}")
    return {name: "incomplete: " + "; ".join(parts) for name, parts in notes.items()}


def _warn_of_parted(tree: Dendrogram, thresholds: list[float]) -> None:
    """A threshold of SNPs or alleles is usually meant as "link every pair this close"."""
    if (measured := sample_pairs_of(tree.pairs)) is None or measured.model.per_site:
        return
    for level in thresholds:
        labels, order = tree.cut(threshold=level), tree.pairs.order
        parted = next(filter(len, near_other_clusters(tree.pairs, order, labels, level)), None)
        if parted is not None:
            pair = parted[order.argsort()[parted[:, 0]].argmin()]
            warn(
                f"{tree.method} parts samples that are within {level:.6g} of each other, such as "
                f"{quoted([tree.names[pair[0]]])} and {quoted([tree.names[pair[1]]])}; "
                "--method single keeps every such pair together"
            )
            return


def nearest_by_name(tree: Dendrogram) -> dict[str, tuple[str, float]]:
    others, distances = (array.tolist() for array in nearest_neighbours(tree))
    found = zip(tree.names, others, distances, strict=True)
    return {name: (tree.names[other], distance) for name, other, distance in found if other >= 0}


def settings_of(items: Items, options: Options, method: str, levels: Iterable[float]) -> Settings:
    source = items.source if isinstance(items, Pairs) else items
    measure = _measure_words(source, options)
    others = measure and _option_words(source, options)
    return Settings(measure, method, tuple(f"{level:.12g}" for level in levels), others)


def _option_words(source: Items, options: Options) -> str:
    """Return the other options that change distances, in one spelling for each effect."""
    words = dict(source.history.options)
    if source.kind == "genomes" and not words:
        return ""  # they are not sketched yet
    measured = sample_pairs_of(source) if isinstance(source, Pairs) else None
    given = measured.options if measured else options
    if coverage := 1 if given.get("gaps") == "complete" else given.get("min_coverage"):
        words["min-coverage"] = f"{coverage:g}"
    if overlap := given.get("min_overlap"):
        words["min-overlap"] = str(overlap)
    if (measured.given if measured else source).holds == "protein":
        words["alphabet"] = "protein"
    weights = options.get("weights")
    weights = getattr(source, "asked_weights", None) if weights is None else weights
    if isinstance(weights, str):
        words["weights"] = checksum(loose(weights))
    return ",".join(f"{name}:{word}" for name, word in sorted(words.items())) or "none"


def _measure_words(source: Items, options: Options) -> str:
    """Return what gives a threshold its unit."""
    model, gamma = options.get("model") or source.history.model, options.get("gamma")
    if not model and isinstance(source, Samples):
        model = source.default_model[0]
    if model:
        gamma = gamma or getattr(source, "gamma", None)
        measure = f"model={model_named(model).name}"
        return f"{measure} gamma={gamma:g}" if gamma else measure
    metric = options.get("metric") or getattr(source, "metric", "")
    standardized = options.get("standardize") or getattr(source, "standardized", False)
    weighted = options.get("weights") is not None or (
        isinstance(source, Pairs) and has_asked_weights(source)
    )
    how = (" standardized" if standardized else "") + (" weighted" if weighted else "")
    return metric and f"metric={metric.lower()}{how}"


def _columns(threshold: float | Iterable[float] | None) -> dict[str, float | None]:
    if threshold is None:
        return {"cluster": None}
    several = isinstance(threshold, Iterable) and not isinstance(threshold, str | bytes)
    levels = sorted(
        set(map(as_threshold, cast(Iterable[float], threshold) if several else [threshold]))
    )
    if not levels:
        raise PhylocahError("give at least one threshold")
    return {"cluster" if len(levels) == 1 else column_for(level): level for level in levels}
