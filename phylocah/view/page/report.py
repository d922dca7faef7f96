"""What a page shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.stable_numbers import News
from phylocah.cah.results.tree import Tree
from phylocah.io.tables.cluster_table import Settings
from phylocah.messages import Message
from phylocah.seq.distance.sample_pairs import SamplePairs, sample_pairs_of
from phylocah.view.methods import Methods
from phylocah.view.style.columns import Column
from phylocah.view.tree.settings import PictureSettings


@dataclass(frozen=True)
class Drawing:
    tree: Tree  # rooted
    summary: str
    newick: str
    dendrogram: Dendrogram | None = None  # with the same nodes; the axis is then in whole levels
    unrooted: bool = False  # as it was built; `tree` then hangs from its midpoint, if it has one


@dataclass(frozen=True)
class Clustering:
    dendrogram: Dendrogram  # of the samples that are not set aside
    settings: Settings
    nearest: Mapping[str, tuple[str, float]] | None  # as in a table; None if they were not sought
    cuts: tuple[Partition, ...] = ()  # those of a table, with its numbers
    table: str = ""  # that table, as TSV
    min_size: int = 1
    highest: tuple[int, ...] = ()  # of each cut, if its numbers follow an earlier table's


@dataclass(frozen=True)
class Report:
    tree: Tree | Dendrogram  # as it was built
    names: tuple[str, ...]  # every sample, in the input's order
    drawings: tuple[Drawing, ...]  # the tree; then the clustering's, if that is another
    clustering: Clustering | None
    remark: str  # why there is no cut line
    notes: Mapping[str, str]  # the samples that are marked or set aside, and why
    methods: Methods
    title: str  # the user's, if any
    day: date | None  # on which it was made, if it is a report of clusters
    metadata: Mapping[str, Column]
    look: PictureSettings
    changes: Sequence[tuple[Message | None, Sequence[News]]]  # since the previous table, by cut
    new: frozenset[str]  # the samples that it lacks
    command: Mapping[str, Any] | None  # the parts of the one that gives its clusters

    @cached_property
    def samples(self) -> dict[str, int]:
        """The number by which the scripts know each name."""
        return {name: sample for sample, name in enumerate(self.names)}

    @property
    def measured(self) -> SamplePairs | None:
        return sample_pairs_of(self.tree.pairs)

    @property
    def noun(self) -> str:
        if self.measured:
            return self.measured.samples.noun
        return "item" if self.tree.method else "tip"

    @property
    def sites(self) -> str:
        """Their word: "sites", "loci" or "hashes"."""
        return self.measured.samples.site_noun[1] if self.measured else "sites"
