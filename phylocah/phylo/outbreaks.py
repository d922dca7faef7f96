"""Clusters of samples with missing data. One pair can link two, so that pair must be evidence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from phylocah.cah.engine.linkages import Linkage
from phylocah.cah.engine.mst import find_usable_bundles
from phylocah.cah.engine.strategies import agglomerate
from phylocah.cah.items.history import LeftOut
from phylocah.cah.items.pairs import NO_LINK, Pairs
from phylocah.cah.results.cuts import Partition, widen
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.neighbours import near_other_clusters
from phylocah.errors import warn
from phylocah.runtime import workers
from phylocah.runtime.arrays import Ints
from phylocah.seq.distance.estimates import build_with_estimates
from phylocah.seq.distance.models import model_named
from phylocah.seq.distance.sample_pairs import sample_pairs_of
from phylocah.seq.samples import Samples

_MOST_LISTED = 10  # clusters in a note
_FEW_CHECKED_TOGETHER = 40
_MOST_CHECKED_TOGETHER = 1024  # members of a cluster, which keeps the check linear


def set_aside_incomplete(samples: Samples, max_missing: float) -> Samples:
    """Return the samples that lack at most `max_missing` of their sites, and name the others."""
    poor = samples.incomplete(max_missing)
    warn("distance.unassigned", count=len(poor), share=max_missing, names=sorted(poor))
    sites = samples.site_noun[1]
    notes = {name: LeftOut("incomplete", f"{s:.0%} of {sites} missing") for name, s in poor.items()}
    return samples.without(notes)


def cluster_on_evidence(pairs: Pairs, linkage: Linkage, thresholds: Sequence[float]) -> Dendrogram:
    """Return the dendrogram to cut at `thresholds`, or by another rule if there are none."""
    if linkage.name != "single":
        build = partial(agglomerate, linkage=linkage)
        return build(pairs) if thresholds else build_with_estimates(build, pairs)
    if not thresholds:
        return build_with_estimates(lambda it: agglomerate(it, linkage, find_tiers(it)), pairs)
    links, tiers = pairs.links(max(thresholds)), find_tiers(pairs)
    near = links
    if find_usable_bundles(links) and _may_hide(links):
        near = copy(links)
        near.horizon = widen(max(thresholds))  # the first tree serves only to find the hiders
    tree = agglomerate(near, linkage, tiers)
    if len(hiders := _find_hiders(tree, thresholds)):
        names = tuple(pairs.names[row] for row in hiders)
        warn("distance.hidden-differences", count=len(names), names=names)
        tiers = np.zeros(len(pairs), dtype=np.int64) if tiers is None else tiers.copy()
        tiers[hiders] = tiers[hiders].clip(min=1)
        tree = replace(agglomerate(links, linkage, tiers), hiders=names)
    elif near is not links:
        tree = agglomerate(links, linkage, tiers)
    apart, array = tree.levels >= NO_LINK, tree.linkage.copy()
    array[apart, 2] = 2 * float(tree.levels[~apart].max(initial=max(thresholds))) or 1.0
    return replace(tree, pairs=tree.pairs.as_measured(), linkage=array, unlinked=int(apart.sum()))


def find_tiers(pairs: Pairs) -> Ints | None:
    """Return how incomplete each sample is, if they are samples and some are."""
    measured = sample_pairs_of(pairs)
    return measured.samples.tiers if measured and measured.samples.tiers.any() else None


def _may_hide(pairs: Pairs) -> bool:
    measured = sample_pairs_of(pairs)
    return bool(measured and (measured.samples.present < measured.samples.sites).any())


def _find_hiders(tree: Dendrogram, thresholds: Sequence[float]) -> Ints:
    """Return the complete samples that are within T of two others which are over 2T apart.

    Counts of differences obey the triangle inequality when no site is missing. Such a sample must
    thus lack sites at which the two differ.
    """
    pairs, measured = tree.pairs, sample_pairs_of(tree.pairs)
    if measured is None or not _may_hide(pairs):
        return np.empty(0, dtype=np.int64)
    # A correction for hidden changes stretches long distances, and breaks the inequality.
    model = model_named("p") if measured.model.per_site else measured.model
    plain = replace(measured, model=model, gamma=None)

    def check(group: Ints) -> list[int]:
        distances, found = plain.raw_block(group, group), []
        for level in thresholds:
            near, far = distances <= widen(level), distances > widen(2 * level)
            near_bits, far_bits = np.packbits(near, axis=1), np.packbits(far, axis=1)
            for place in np.flatnonzero(near.sum(axis=1) > 2) if far.any() else ():
                if (far_bits[near[place]] & near_bits[place]).any():
                    found.append(group[place])
        return found

    leaders = pairs.order[pairs.first_twins()][pairs.order.argsort()]
    checked = workers.on_threads(check, list(_group_linked(tree, leaders, max(thresholds))))
    return pairs.order[np.isin(leaders[pairs.order], [row for rows in checked for row in rows])]


def _group_linked(tree: Dendrogram, leaders: Ints, level: float) -> Iterator[Ints]:
    """Yield the complete members of each cluster, less their copies.

    A large cluster comes in parts of close relatives, each with the samples that it is linked to.
    Small ones come several at a time, which is quicker, and no member is near those of another.
    """
    assert tree.links is not None
    is_checked = leaders == np.arange(len(tree))
    if tree.tiers is not None:
        is_checked &= tree.tiers == 0
    links = tree.links[(tree.levels <= widen(level)) & is_checked[tree.links].all(axis=1)]
    line = tree.tree.leaf_order[is_checked[tree.tree.leaf_order]]
    small: list[int] = []
    for cluster in np.split(line, 1 + np.flatnonzero(np.diff(tree.cut(threshold=level)[line]))):
        if len(cluster) > _MOST_CHECKED_TOGETHER:
            for part in np.array_split(cluster, 1 + len(cluster) // _MOST_CHECKED_TOGETHER):
                yield np.union1d(part, links[np.isin(links, part).any(axis=1)])
        elif len(cluster) > 2:
            if len(small) + len(cluster) > _FEW_CHECKED_TOGETHER and small:
                yield np.array(small)
                small = []
            small += cluster.tolist()
    if small:
        yield np.array(small)


def note_second_clusters(
    tree: Dendrogram, cuts: Iterable[Partition], by_threshold: bool
) -> dict[str, str]:
    """Return a note for each sample that could link no clusters, if there is something to say."""
    if tree.tiers is None:
        return {}
    notes = defaultdict(list, {name: ["hides differences"] for name in tree.hiders})
    for cut in cuts:
        reach = cut.level if by_threshold else float(tree.levels[: cut.merges].max(initial=0))
        near, rows = defaultdict(list), np.flatnonzero(tree.tiers)
        for found in near_other_clusters(tree.pairs, rows, cut.labels, reach, tree.pairs.bundles):
            for row, other in found[cut.labels[found[:, 1]] > 0].tolist():
                near[tree.names[row]].append(str(cut.labels[other]))
        for name, numbers in near.items():
            listed = ", ".join(numbers[:_MOST_LISTED])
            if more := numbers[_MOST_LISTED:]:
                listed += f" and {len(more):,} more"
            noun = "clusters" if len(numbers) > 1 else "cluster"
            notes[name].append(f"also within {reach:.6g} of {noun} {listed}")
    return {name: "incomplete: " + "; ".join(parts) for name, parts in notes.items()}


def warn_of_parted(tree: Dendrogram, thresholds: Sequence[float]) -> None:
    """A threshold of SNPs or alleles is usually meant as "link every pair this close"."""
    measured = sample_pairs_of(tree.pairs)
    if measured is None or measured.model.per_site or tree.method == "single":
        return
    for level in thresholds:
        labels, order = tree.cut(threshold=level), tree.pairs.order
        parted = next(filter(len, near_other_clusters(tree.pairs, order, labels, level)), None)
        if parted is not None:
            pair = parted[order.argsort()[parted[:, 0]].argmin()]
            name, partner = (tree.names[row] for row in pair)
            warn("distance.parted", method=tree.method, level=level, name=name, partner=partner)
            return
