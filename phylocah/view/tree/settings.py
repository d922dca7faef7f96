"""What a picture or a page of a tree is asked to show. Options of the same names set most."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from phylocah.cah.results.cuts import Partition
from phylocah.view.style.columns import Column
from phylocah.view.tree.support_texts import MinSupport


@dataclass(frozen=True)
class PictureSettings:
    cuts: Sequence[Partition] = ()  # from the highest; the last one colours the branches
    unassigned: int = 0  # samples that the tree leaves out
    only_cluster: int | None = None  # of the last cut
    layout: str = "rectangular"
    from_midpoint: bool = False  # the tree has no root, and hangs from there only to be drawn
    strips: Mapping[str, Column] = field(default_factory=dict)  # to show in colour, by title
    groups: Column = field(default_factory=dict)  # to bracket and name
    groups_title: str = ""
    species: Column = field(default_factory=dict)  # to print before names that lack them
    colours: Mapping[str, str] = field(default_factory=dict)  # of values, clusters and clades
    aliases: Column = field(default_factory=dict)  # to print in place of names
    marked: Collection[str] = ()  # the tips with too many missing sites
    new: Collection[str] = ()  # since an earlier run
    heatmap: bool = False
    italic: bool = False
    show_alignment: bool = False
    hide_names: bool = False
    fold: Sequence[str] = ()  # clades
    collapse_below: MinSupport = 0
    max_tips: int | None = None  # a larger tree is folded to this many rows
    min_support: MinSupport = 0
    ladderize: bool = False
    scale_bar: bool = False
    even_scale: bool = False  # never compress a part of the axis
    width: float | None = None  # in points, as are the next two
    height: float | None = None
    font_size: float | None = None
    unit: str = ""  # in place of the tree's own
    lang: str = "en"
