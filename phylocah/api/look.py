"""The options of `save` and `draw`. The help reads this, so it loads nothing."""

from typing import TypedDict


class Look(TypedDict, total=False):
    """How a tree is written or drawn."""

    safe_names: bool  # letters, digits and _ . - only
    layout: str  # "rectangular" or "circular"
    metadata: dict[str, dict[str, str]] | None  # column -> name -> value; see `read_metadata`
    colour_by: str | None  # one of its columns; the first by default
    heatmap: bool
    italic: bool
    max_tips: int | None  # a larger tree is folded
    lang: str  # "en" or "fr", for a picture's few words
    max_missing: float  # sequences that lack more than this share are marked
