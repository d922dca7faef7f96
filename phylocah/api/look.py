"""The options of `save` and `draw`. The help reads this, so it loads nothing."""

from collections.abc import Sequence
from typing import Any, TypedDict


class Look(TypedDict, total=False):
    """How a tree is written or drawn."""

    safe_names: bool  # letters, digits and _ . - only
    layout: str  # "rectangular" or "circular"
    metadata: dict[str, dict[str, str]] | None  # column -> name -> value; see `read_metadata`
    colour_by: str | Sequence[str] | None  # columns of it, or "species"; the first by default
    label_by: str | None  # a column to show in place of the names
    group_by: str | None  # a column whose values bracket and name clades
    only_cluster: int | None  # of the lowest cut
    width: str | float | None  # "85mm", "8.5cm", "3.5in", "240pt", or millimetres
    font_size: float | None  # of the names, in points
    min_support: float | str | None  # in percent, as 70 or "80/95"; lower supports are not shown
    ladderize: bool
    scale_bar: bool  # in place of the axis
    even_scale: bool  # even where a few far tips squash the rest
    heatmap: bool
    italic: bool  # names are species
    unit: str | None  # of the lengths, which a tree file does not tell
    max_tips: int | None  # a larger tree is folded
    lang: str  # "en" or "fr", for a picture's few words
    max_missing: float  # sequences that lack more than this share are marked
    command: dict[str, Any]  # for a page: the "inputs", "options" and "previous" that were typed
