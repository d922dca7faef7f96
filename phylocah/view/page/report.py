"""What a page shows."""

from collections.abc import Mapping
from dataclasses import dataclass

from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.seq.distance.sample_pairs import SamplePairs


@dataclass(frozen=True)
class Drawing:
    tree: Tree  # rooted
    newick: str
    dendrogram: Dendrogram | None = None  # with the same nodes; the axis is then in whole levels


@dataclass(frozen=True)
class Clustering:
    dendrogram: Dendrogram  # of the samples that are not set aside
    cuts: tuple[Partition, ...] = ()  # those of a table, with its numbers
    table: str = ""  # that table, as TSV
    min_size: int = 1
    renumbered: bool = False  # its numbers follow an earlier table's


@dataclass(frozen=True)
class Report:
    tree: Tree | Dendrogram  # as it was built
    summary: str
    names: tuple[str, ...]  # every sample, in the input's order
    drawings: tuple[Drawing, ...]  # the tree; then the clustering's, if that leaves tips out
    clustering: Clustering | None
    remark: str  # why there is no cut line
    notes: Mapping[str, str]  # the samples that are marked or set aside, and why
    marked: int  # how many tips lack more than `max_missing`
    measured: SamplePairs | None  # the samples and their model, if the items are samples
    max_missing: float
    metadata: Mapping[str, Mapping[str, str]]
    colour_by: str
    italic: bool

    @property
    def noun(self) -> str:
        return self.measured.samples.noun if self.measured else "item"
