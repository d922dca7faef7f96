"""The result of `find_clusters`: each sample's clusters, and what there is to say about them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from phylocah.api import cluster_groups
from phylocah.api.columns import find_column, load_metadata
from phylocah.api.stages.measuring import build_on
from phylocah.api.summaries import describe_fit, describe_partition
from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.engine.strategies import quick_outside
from phylocah.cah.items.points import has_asked_weights
from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.inertia import compute_explained_share, losses
from phylocah.cah.results.portraits import portrait_rows
from phylocah.cah.results.stable_numbers import News, Renumbering
from phylocah.cah.results.summaries import Summary, summaries
from phylocah.display import Tabular
from phylocah.io.tables.cells.delimited import Cell
from phylocah.io.tables.cluster_table import (
    UNASSIGNED,
    Settings,
    list_cluster_rows,
    retitle_metadata,
)
from phylocah.messages import Message, join_clauses, phrase
from phylocah.phylo.outbreaks import cluster_on_evidence, find_tiers
from phylocah.runtime.arrays import Floats, Ints

_COMPARED_LINKAGES = ("single", "complete", "upgma", "centroid", "ward")


@dataclass(frozen=True, eq=False)
class ClusterTable(Tabular):
    """What `find_clusters` returns. Its dicts go by column: "cluster", or "cluster_5" and so on."""

    names: tuple[str, ...]  # every sample, in the input's order
    dendrogram: Dendrogram  # of those that were not set aside
    partitions: dict[str, Partition]
    unassigned: dict[str, str] = field(default_factory=dict)  # the samples set aside, and why
    changes: dict[str, Renumbering] = field(default_factory=dict)  # since the previous table
    silhouettes: dict[str, Floats] = field(default_factory=dict)
    min_size: int = 1
    settings: Settings = field(default_factory=lambda: Settings("", "", ()))
    # Why a sample is unassigned, or which other clusters it is near.
    notes: dict[str, str] = field(default_factory=dict)
    nearest: dict[str, tuple[str, float]] = field(default_factory=dict)  # if they were sought
    new: frozenset[str] = frozenset()  # the samples that the previous table lacks
    withdrawn: tuple[str, ...] = ()  # those that it alone has

    def __repr__(self) -> str:
        return f"<ClusterTable: {self.description}>"

    def labels(self, column: str | None = None) -> Ints:
        """Return each sample's cluster in a column (the first): 0 is noise, -1 unassigned."""
        partition = self.partitions[column or next(iter(self.partitions))]
        return np.array(self._by_sample(partition.labels.tolist(), UNASSIGNED))

    def rows(self, metadata: Any = None) -> Iterator[list[Cell]]:
        """Yield the header, then each sample's row, which ends with its `metadata`."""
        extra: dict[str, list[Cell]] = {}
        for column, widths in self.silhouettes.items():
            cells = [None if np.isnan(width) else width for width in widths.tolist()]
            extra[column.replace("cluster", "silhouette")] = self._by_sample(cells, None)
        if self.changes:
            extra["new"] = ["yes" if name in self.new else "no" for name in self.names]
        if self.nearest:
            found = [self.nearest.get(name, (None, None)) for name in self.names]
            extra["nearest"] = [name for name, _ in found]
            extra["nearest_distance"] = [distance for _, distance in found]
        if self.settings.thresholds:
            extra["settings"] = [str(self.settings)] * len(self.names)
        if self.notes:
            extra["note"] = [self.notes.get(name) for name in self.names]
        for title, values in load_metadata(metadata, self.names).items():
            extra[retitle_metadata(title)] = [values.get(name) for name in self.names]
        columns = {column: self.labels(column).tolist() for column in self.partitions}
        highest = {column: change.highest for column, change in self.changes.items()}
        return list_cluster_rows(self.names, columns, highest, extra)

    def summary_rows(
        self, metadata: Any = None, count_by: Sequence[str] = ()
    ) -> Iterator[list[Cell]]:
        """Yield the header, then each cluster's size, spread, nearest cluster and representative.

        `metadata` adds its first and last dates, and its counts by the columns `count_by`.
        """
        known = load_metadata(metadata, self.names)
        counted_by = dict(find_column(known, title, self.names) for title in count_by)
        more = {}
        for column in self.partitions:
            members = self._members(column)
            more[column] = cluster_groups.described(members, known, counted_by)
            if self.changes:
                gains = Counter(members.get(name) for name in self.new)
                more[column] = {"new": {n: gains[n] for n in members.values()}, **more[column]}
        yield ["level", *Summary._fields, *next(iter(more.values()))]
        pairs = self.dendrogram.pairs
        outside, tiers = quick_outside(pairs), find_tiers(pairs)
        for column, cut in self.partitions.items():
            for row in summaries(pairs, cut.labels, outside, tiers):
                cells = (values.get(row.cluster) for values in more[column].values())
                yield [cut.level, *row, *cells]

    def crossing_rows(self, group_by: str, metadata: Any = None) -> Iterator[list[Cell]]:
        """Yield the header, then for each cut how each group of a column falls into clusters."""
        yield ["level", "group", "size", "clusters", "shared_with", "verdict"]
        groups = self._groups(group_by, metadata)
        for column, cut in self.partitions.items():
            for row in cluster_groups.crossing(self._labelled(column), groups):
                yield [cut.level, *row]

    def crossing_report(self, group_by: str, metadata: Any = None) -> Iterator[str]:
        groups = self._groups(group_by, metadata)
        for column, cut in self.partitions.items():
            yield cluster_groups.crossing_line(self._labelled(column), groups, cut.level)

    def portrait_rows(self) -> Iterator[list[Cell]]:
        """Yield the header, then a row for each cluster of points and each feature."""
        return portrait_rows(self.dendrogram.pairs.source, self.partitions.values())

    @property
    def description(self) -> str:
        parts, lost = [], losses(self.dendrogram)
        for column, partition in self.partitions.items():
            part = describe_partition(partition)
            if self.settings.thresholds and (lone := partition.count_lone()):
                part = phrase(
                    "{n} {n:cluster|clusters} and {lone} lone {lone:sample|samples} at {level:.6g}",
                    n=partition.count - lone,
                    lone=lone,
                    level=partition.level,
                )
            if noise := int((partition.labels == 0).sum()):
                part = phrase("{clusters} and {n} noise", clusters=part, n=noise)
            elif (share := compute_explained_share(lost, partition.merges)) is not None:
                part += ", " + phrase("explaining {share:.1%} of the inertia", share=share)
            if column in self.silhouettes and not np.isnan(self.silhouettes[column]).all():
                mean = np.nanmean(self.silhouettes[column])
                part += ", " + phrase("mean silhouette {mean:.3f}", mean=mean)
            parts.append(part)
        if self.unassigned:
            parts.append(phrase("{n} unassigned", n=len(self.unassigned)))
        return join_clauses([describe_fit(self.dendrogram), *parts])

    def by_other_linkages(self) -> tuple[list[Dendrogram], list[Partition]]:
        """Return the course's linkages on the same items, each cut into as many clusters."""
        own, cut = self.dendrogram, next(iter(self.partitions.values()))
        methods = list(dict.fromkeys([*_COMPARED_LINKAGES, own.method]))
        if has_asked_weights(own.pairs):
            methods = [name for name in methods if BY_NAME[name].weighs]
        trees = [
            own
            if name == own.method
            else build_on(
                own.pairs, partial(cluster_on_evidence, linkage=BY_NAME[name], thresholds=())
            )
            for name in methods
        ]
        return trees, [t.partition(len(t) - cut.merges, min_size=self.min_size) for t in trees]

    def list_news(self) -> list[tuple[Message | None, list[News]]]:
        """Return what changed at each cut, under a heading if there are several; then the samples
        that are in none of them.
        """
        parts: list[tuple[Message | None, list[News]]] = []
        for column, change in self.changes.items():
            heading = Message("page.at-level", level=self.partitions[column].level)
            parts.append((heading if len(self.changes) > 1 else None, change.news))
        last = []
        if aside := [name for name in self.unassigned if name in self.new]:
            last.append(News(Message("page.new-unassigned", count=len(aside), names=aside)))
        if left := self.withdrawn:
            last.append(News(Message("page.withdrawn", count=len(left), names=left)))
        return [*parts, (None, last)] if last else parts

    def change_report(self) -> Iterator[str]:
        """Yield what changed since the previous table, in sentences, the merges first."""
        for heading, lines in self.list_news():
            yield from (f"{heading} {line}" if heading else str(line) for line in lines)

    def _labelled(self, column: str) -> dict[str, int]:
        labels = self.partitions[column].labels.tolist()
        return dict(zip(self.dendrogram.names, labels, strict=True))

    def _members(self, column: str) -> dict[str, int]:
        return {name: number for name, number in self._labelled(column).items() if number}

    def _groups(self, group_by: str, metadata: Any) -> dict[str, str]:
        return find_column(load_metadata(metadata, self.names), group_by, self.names)[1]

    def _by_sample(self, values: list[Any], missing: Any) -> list[Any]:
        by_name = dict(zip(self.dendrogram.names, values, strict=True))
        return [by_name.get(name, missing) for name in self.names]
