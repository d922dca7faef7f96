"""Where a tree's nodes stand, for every kind of drawing.

Along the branches, places run from 0 at the root's end of the axis to 1 at the furthest tip.
Across them, they count rows from the top.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.tree import Tree
from phylocah.view.style.captions import Captions
from phylocah.view.tree.folding import Folded

# A cut further above the root than this many heights would squash the tree if it were drawn.
_FURTHEST_CUT = 3


class Ruler(NamedTuple):
    span: float  # the whole axis, in the unit of its labels
    from_tips: bool

    def place(self, value: float) -> float:
        share = float(value / (self.span or 1))
        return 1 - share if self.from_tips else share


def rows_of(tree: Tree, tips: Sequence[int], first_fork: int) -> dict[int, float]:
    """Give `tips` a row each, and put each fork midway between its outer children."""
    rows = {node: float(row) for row, node in enumerate(tips)}
    for node, children in enumerate(tree.children[first_fork:], first_fork):
        rows[node] = (rows[children[0]] + rows[children[-1]]) / 2
    return rows


class Layout:
    """The axis has whole levels under a cut, heights if the tips line up, or else depths."""

    def __init__(self, folded: Folded, cuts: Sequence[Partition], say: Captions, ticks: int = 6):
        tree, factor = folded.tree, 2 if cuts else 1
        height = factor * folded.height
        near = [cut.level for cut in cuts if not 0 < _FURTHEST_CUT * height < cut.level]
        self.span = max([height, *near])
        ruler = Ruler(self.span, folded.ultrametric)
        self.root = ruler.place(height) if ruler.from_tips else 0  # past 0 under a cut above it
        self.stretch = factor / (self.span or 1)  # places per unit of branch length
        self.xs: list[float] = (self.root + tree.depths * self.stretch).tolist()
        self.ys = list(rows_of(tree, range(len(tree)), len(tree)).values())
        self.ends = [self.root + row.reach * self.stretch for row in folded.rows]
        self.cuts = [  # each line's place, if it is drawn, and its title
            (ruler.place(c.level) if c.level in near else None, say.cut_title(c, c.level in near))
            for c in cuts
        ]
        values = round_values(self.span, ticks)
        self.ticks = list(zip(map(ruler.place, values), say.numbers(values), strict=True))
        title = "Merge level" if cuts else "Height" if ruler.from_tips else "Distance from the root"
        self.title = say.with_unit(title, folded.unit)
        if not folded.to_scale:
            self.title, self.ticks = say("Branch lengths are not to scale"), []


def round_values(top: float, most: int) -> list[float]:
    """Return 0 and up to `most` multiples of a round step, none above `top`."""
    if top <= 0:
        return [0.0]
    power = 10.0 ** math.floor(math.log10(top / (most + 1)))
    step = next(power * m for m in (1, 2, 5, 10, 20) if top / (power * m) < most + 1 - 1e-6)
    return (np.arange(int(top / step + 1e-9) + 1) * step).tolist()
