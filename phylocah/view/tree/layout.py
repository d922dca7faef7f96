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
# Where all but a few tips, or all the clusters, would take less of the axis than this, it bends.
_SQUASHED_TIPS, _SQUASHED_CUT = 0.3, 0.05
_FEWEST_TIPS = 10
_COMPRESSED = 0.3  # the share of a bent axis that is left to the rest

Window = tuple[float, float]


class Ruler(NamedTuple):
    span: float  # the whole axis, in the unit of its labels
    from_tips: bool

    def place(self, value: float) -> float:
        share = float(value / (self.span or 1))
        return 1 - share if self.from_tips else share


def assign_rows(tree: Tree, tips: Sequence[int], first_fork: int) -> dict[int, float]:
    """Give `tips` a row each, and put each fork midway between its outer children."""
    rows = {node: float(row) for row, node in enumerate(tips)}
    for node, children in enumerate(tree.children[first_fork:], first_fork):
        rows[node] = (rows[children[0]] + rows[children[-1]]) / 2
    return rows


def find_window(folded: Folded, cuts: Sequence[Partition]) -> Window | None:
    """Return the depths between which a tree has its detail, if the rest would squash it."""
    tree, height, depths, tips = folded.tree, folded.height, folded.depths, len(folded.depths)
    if tips < _FEWEST_TIPS or not folded.to_scale:
        return None
    most = tips - max(1, tips // 20)
    held = tree.sum_below(np.array([len(row.leaves) for row in folded.rows]))
    low, high = float(tree.depths[held >= most].max()), float(depths[most - 1])
    if cuts and 0 < cuts[0].level / 2 < _SQUASHED_CUT * (height - low):
        return height - cuts[0].level, height  # twice the height of the highest cut
    if not 1e-9 * height < high - low < _SQUASHED_TIPS * height:
        return None
    margin = (high - low) / 4
    high = float(depths[depths <= high + margin].max())
    return max(0, low - margin), height if folded.ultrametric else high


class NodePlaces:
    """The axis has whole levels under a cut, heights if the tips line up, or else depths.

    Outside a `window` of depths it is compressed: those stretches of it are `shaded`.
    """

    def __init__(
        self,
        folded: Folded,
        cuts: Sequence[Partition],
        say: Captions,
        ticks: int = 6,
        window: Window | None = None,
        from_midpoint: bool = False,
    ) -> None:
        tree, factor = folded.tree, 2 if cuts else 1
        height = factor * folded.height
        near = [cut.level for cut in cuts if not 0 < _FURTHEST_CUT * height < cut.level]
        self.span = max([height, *near])
        ruler = Ruler(self.span, folded.ultrametric)
        root = ruler.place(height) if ruler.from_tips else 0  # past 0 under a cut above it
        stretch = factor / (self.span or 1)  # places per unit of branch length
        low, high = (root + depth * stretch for depth in window) if window else (0, 1)
        rest = 1 - (high - low)
        outside = _COMPRESSED / rest if window else 1
        self.zoom = (1 - rest * outside) / (high - low)  # of the window, over an even axis
        self.compression = self.zoom / outside
        self.detail = self.span * (high - low)  # the window, in the unit of the labels
        start, stop = low * outside, 1 - (1 - high) * outside
        self.shaded = [(a, b) for a, b in ((0, start), (stop, 1)) if b - a > 1e-6]

        def bent(place: float) -> float:
            return float(np.interp(place, [0, low, high, 1], [0, start, stop, 1]))

        self.xs = [bent(root + depth * stretch) for depth in tree.depths.tolist()]
        self.ys = list(assign_rows(tree, range(len(tree)), len(tree)).values())
        self.ends = [bent(root + row.reach * stretch) for row in folded.rows]
        self.cuts: list[tuple[float | None, str]] = []  # each line's place, if drawn, and title
        for cut in cuts:
            place = bent(ruler.place(cut.level)) if cut.level in near else None
            self.cuts.append((place, say.describe_cut(cut, place is not None)))
        values = list_round_values(self.span, ticks)
        if window:
            step = list_round_values(self.detail, ticks - 1)[1]
            first = 0 if ruler.from_tips else math.ceil(low * self.span / step)
            fine = [step * k for k in range(first, first + ticks + 1)]
            coarse = [values[0], *values[:0:-1]]  # the ends first, as not all may have room
            values = [value for value in fine if low <= ruler.place(value) <= high]
            values += [value for value in coarse if not low <= ruler.place(value) <= high]
        places = (bent(ruler.place(value)) for value in values)
        self.ticks = list(zip(places, say.numbers(values), strict=True))
        depth = "Distance from the midpoint" if from_midpoint else "Distance from the root"
        title = "Merge level" if cuts else "Height" if ruler.from_tips else depth
        self.title = say.with_unit(title, folded.unit)
        if not folded.to_scale:
            self.title, self.ticks = say("Branch lengths are not to scale"), []


def list_round_values(top: float, most: int) -> list[float]:
    """Return 0 and up to `most` multiples of a round step, none above `top`."""
    if top <= 0:
        return [0.0]
    power = 10.0 ** math.floor(math.log10(top / (most + 1)))
    step = next(power * m for m in (1, 2, 5, 10, 20) if top / (power * m) < most + 1 - 1e-6)
    return (np.arange(int(top / step + 1e-9) + 1) * step).tolist()
