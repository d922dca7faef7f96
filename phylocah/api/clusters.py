"""From items to a table of clusters: one cut or several, with numbers that last."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Unpack, cast

import numpy as np

from phylocah.api.measuring import measure, needs_explicit_model, working_on
from phylocah.api.options import DEFAULT_MAX_MISSING, Options, check_share
from phylocah.api.reading import Data
from phylocah.api.resources import resources_of
from phylocah.api.trees import cluster, summary
from phylocah.cah.engine.strategies import agglomerate
from phylocah.cah.items.history import LeftOut
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.cah.results.cuts import Partition, check_k, check_one_rule, widened
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.quality import silhouette
from phylocah.cah.results.stable_numbers import Renumbering, renumber
from phylocah.cah.results.summaries import Summary, summaries
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.io.outputs import PathLike
from phylocah.io.tables.cluster_table import (
    UNASSIGNED,
    EarlierColumn,
    cluster_rows,
    column_for,
    read_earlier,
)
from phylocah.io.tables.delimited import Cell
from phylocah.phylo.methods import linkage_named
from phylocah.runtime.arrays import Floats, Ints
from phylocah.seq.distance.sample_pairs import sample_pairs_of
from phylocah.seq.samples import Samples

_COMPARED_LINKAGES = ("single", "complete", "upgma", "centroid", "ward")


@dataclass(frozen=True, eq=False)
class ClusterTable:
    """What `find_clusters` returns. Its dicts go by column: "cluster", or "cluster_5" and so on."""

    names: tuple[str, ...]  # every sample, in the input's order
    dendrogram: Dendrogram  # of those that were not set aside
    partitions: dict[str, Partition]
    unassigned: dict[str, str]  # the samples set aside, and why
    changes: dict[str, Renumbering]  # since the previous table
    silhouettes: dict[str, Floats]
    profiles: dict[str, list[Summary]]
    min_size: int

    def __repr__(self) -> str:
        return f"<ClusterTable: {self.description}>"

    def labels(self, column: str | None = None) -> Ints:
        """Return each sample's cluster in a column (the first): 0 is noise, -1 unassigned."""
        partition = self.partitions[column or next(iter(self.partitions))]
        return np.array(self._by_sample(partition.labels.tolist(), UNASSIGNED))

    def rows(self) -> Iterator[list[Cell]]:
        """Yield the header, then each sample's row."""
        extra: dict[str, list[Cell]] = {}
        for column, widths in self.silhouettes.items():
            cells = [None if np.isnan(width) else width for width in widths.tolist()]
            extra[column.replace("cluster", "silhouette")] = self._by_sample(cells, None)
        if self.unassigned:
            extra["note"] = [self.unassigned.get(name) for name in self.names]
        columns = {column: self.labels(column).tolist() for column in self.partitions}
        highest = {column: change.highest for column, change in self.changes.items()}
        return cluster_rows(self.names, columns, highest, extra)

    def profile_rows(self) -> Iterator[list[Cell]]:
        """Yield the header, then a row for each cluster; `find_clusters` needs `with_profiles`."""
        yield ["level", *Summary._fields]
        for column, described in self.profiles.items():
            yield from ([self.partitions[column].level, *profile] for profile in described)

    @property
    def description(self) -> str:
        parts = []
        for column, partition in self.partitions.items():
            part = f"{counted(partition.count, 'cluster')} at {partition.level:.6g}"
            if noise := int((partition.labels == 0).sum()):
                part += f" and {noise:,} noise"
            if column in self.silhouettes and not np.isnan(self.silhouettes[column]).all():
                part += f", mean silhouette {np.nanmean(self.silhouettes[column]):.3f}"
            parts.append(part)
        if self.unassigned:
            parts.append(f"{len(self.unassigned):,} unassigned")
        return "; ".join([summary(self.dendrogram), *parts])

    def by_other_linkages(self) -> tuple[list[Dendrogram], list[Partition]]:
        """Return the course's linkages on the same items, each cut into as many clusters."""
        own, cut = self.dendrogram, next(iter(self.partitions.values()))
        methods = dict.fromkeys([*_COMPARED_LINKAGES, own.method])
        trees = [own if name == own.method else cluster(own.pairs, name) for name in methods]
        return trees, [t.partition(len(t) - cut.merges, min_size=self.min_size) for t in trees]

    def change_report(self) -> Iterator[str]:
        """Yield a line for each cluster that merged or split, and one for the new ones."""
        for column, change in self.changes.items():
            for number, olds in change.merged.items():
                yield f"{column}: {' + '.join(map(str, olds))} merged into {number}"
            for old, news in change.split.items():
                yield f"{column}: {old} split into {', '.join(map(str, news))}"
            if new := change.new:
                span = f"{new[0]} to {new[-1]}" if len(new) > 1 else f"{new[0]}"
                yield f"{column}: {counted(len(new), 'new cluster')}: {span}"
            elif not (change.merged or change.split):
                yield f"{column}: no cluster merged, split or appeared"

    def _by_sample(self, values: list[Any], missing: Any) -> list[Any]:
        by_name = dict(zip(self.dendrogram.names, values, strict=True))
        return [by_name.get(name, missing) for name in self.names]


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

    Sequences that lack more than `max_missing` of their sites would chain unrelated clusters
    together, so they stay unassigned. `previous` is an earlier table whose numbers are kept.
    """
    linkage = linkage_named(method)
    check_one_rule(k, threshold, elbow)
    check_share(max_missing)
    cuts, earlier = _columns(threshold), list[EarlierColumn]()

    def screen(items: Items) -> None:
        if threshold is not None:
            needs_explicit_model(items, options, "--threshold")
        if k is not None:
            check_k(k, len(items))
        if previous is not None:
            titles = [[c] if t is None else [c, column_for(t)] for c, t in cuts.items()]
            earlier.extend(read_earlier(previous, titles, items.names))

    with working_on(data, options, screen) as items:
        kept, options = _without_incomplete(items, max_missing, options)
        dendrogram = measure(kept, options, lambda pairs: agglomerate(pairs, linkage))
    left_out = dendrogram.history.left_out
    unassigned = {name: f"unassigned: {why.note}" for name, why in left_out.items()}
    names = tuple(dict.fromkeys([*items.names, *kept.names, *unassigned]))

    partitions = {
        column: dendrogram.partition(k, threshold=level, elbow=elbow, min_size=min_size)
        for column, level in cuts.items()
    }
    changes = {}
    for column, before in zip(cuts, earlier, strict=False):
        numbers = np.array([before.numbers.get(name, 0) for name in dendrogram.names])
        changes[column] = renumber(partitions[column].labels, numbers, before.highest)
        partitions[column] = replace(partitions[column], labels=changes[column].labels)
    widths, described = {}, {}
    with resources_of({"threads": options.get("threads")}):
        for column, cut in partitions.items():
            if with_silhouettes:
                widths[column] = silhouette(dendrogram.pairs, cut.labels)
            if with_profiles:
                described[column] = summaries(dendrogram.pairs, cut.labels)
    return ClusterTable(
        names, dendrogram, partitions, unassigned, changes, widths, described, min_size
    )


def _without_incomplete(
    items: Items, max_missing: float, options: Options
) -> tuple[Items, Options]:
    """Return the items to cluster, and how to measure them."""
    measured = sample_pairs_of(items) if isinstance(items, Pairs) else None
    samples = measured.given if measured else items
    if not isinstance(samples, Samples) or not (poor := samples.incomplete(max_missing)):
        return items, options
    warn(
        f"left {counted(len(poor), samples.noun)} unassigned, with more than "
        f"{max_missing:.0%} of sites missing (--max-missing): {quoted(sorted(poor), 10)}"
    )
    notes = {name: LeftOut("incomplete", f"{s:.0%} of sites missing") for name, s in poor.items()}
    # Distances that were already computed may have lost sites to the incomplete samples.
    return samples.without(notes), cast(Options, measured.options) if measured else options


def _columns(threshold: float | Iterable[float] | None) -> dict[str, float | None]:
    if threshold is None:
        return {"cluster": None}
    levels = sorted(set(map(float, threshold if isinstance(threshold, Iterable) else [threshold])))
    if not levels:
        raise PhylocahError("give at least one threshold")
    for level in levels:
        widened(level)
    return {"cluster" if len(levels) == 1 else column_for(level): level for level in levels}
