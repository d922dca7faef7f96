"""The distance axis of a drawn tree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from phylocah.cah.results.cuts import Partition
from phylocah.view.style.captions import Captions
from phylocah.view.tree.folding import Folded

# A cut further above the root than this many heights would squash the tree if it were drawn.
_FURTHEST_CUT = 3


@dataclass(frozen=True)
class Axis:
    """Places run from 0, at the root's end of the axis, to 1, at the furthest tip."""

    title: str
    ticks: tuple[tuple[float, str], ...]  # place and label
    root: float  # the root's place, past 0 when the cut stands above it
    stretch: float  # places per unit of branch length
    span: float  # the whole axis, in the unit of its labels
    cuts: tuple[tuple[float | None, str], ...]  # each line's place, if it is drawn, and title


def axis_of(folded: Folded, cuts: Sequence[Partition], say: Captions, ticks: int = 6) -> Axis:
    """Return whole levels under a cut, heights if the tips line up, else depths from the root."""
    if not folded.to_scale:
        return Axis(say("Branch lengths are not to scale"), (), 0, 1 / folded.height, 1, ())
    factor = 2 if cuts else 1
    height = factor * folded.height
    near = [not 0 < _FURTHEST_CUT * height < cut.level for cut in cuts]
    span = max([height, *(cut.level for cut in compress(cuts, near))])
    whole = span or 1.0
    from_tips = folded.ultrametric
    title = "Merge level" if cuts else "Height" if from_tips else "Distance from the root"
    values = round_values(span, ticks)
    places = [1 - value / whole if from_tips else value / whole for value in values]
    return Axis(
        say.with_unit(title, folded.unit),
        tuple(zip(places, say.numbers(values), strict=True)),
        1 - height / whole if from_tips else 0,
        factor / whole,
        span,
        tuple(
            (1 - cut.level / whole if drawn else None, say.cut_title(cut, drawn))
            for cut, drawn in zip(cuts, near, strict=True)
        ),
    )


def round_values(top: float, most: int) -> list[float]:
    """Return 0 and up to `most` multiples of a round step, none above `top`."""
    if top <= 0:
        return [0.0]
    power = 10.0 ** math.floor(math.log10(top / (most + 1)))
    step = next(power * m for m in (1, 2, 5, 10, 20) if top / (power * m) < most + 1 - 1e-6)
    return (np.arange(int(top / step + 1e-9) + 1) * step).tolist()
