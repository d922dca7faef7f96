"""The values that options take, for the help and for the code that acts on them."""

from typing import Literal

Align = Literal["auto", "always", "anyway", "never"]
Gaps = Literal["pairwise", "complete"]
Undefined = Literal["error", "drop", "cap"]
Root = Literal["midpoint", "dates"]
Layout = Literal["rectangular", "circular", "unrooted"]
Language = Literal["fr", "en"]
# The first two are read from records, and the others from tables.
Kind = Literal["sequences", "genomes", "profiles", "pairs", "words", "matrix", "points"]
