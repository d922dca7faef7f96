"""Names beside points, each where it hides no dot and no other name."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from phylocah.runtime.arrays import Floats
from phylocah.view.style.palette import GREY

# In typographic points. A name goes as near as it can, and from the second ring on gets a leader.
_DOT, _RINGS = 3.5, (4, 12, 21, 30, 40, 50, 62, 75, 90)
_SIDES = ((0, 1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


class PointNames(Artist):
    """They are placed when drawn, since only then is the size of the axes known."""

    zorder = 3

    def __init__(self, axes: Any, names: list[str], places: Floats, upright: bool) -> None:
        super().__init__()
        self._places = places
        self.texts = [
            Text(0, 0, name, size=7, ha="center", va="center", rotation=90 * upright)
            for name in names
        ]
        for text in self.texts:
            text.set(figure=axes.figure, transform=IdentityTransform())
        axes.add_artist(self)
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        assert self.axes
        point, frame = renderer.points_to_pixels(1), self.axes.bbox.get_points()
        dots = self.axes.transData.transform(self._places)
        taken = np.stack([dots - _DOT * point, dots + _DOT * point], axis=1)
        rings, sides = map(np.array, zip(*product(_RINGS, _SIDES), strict=True))
        steps = point * rings[:, None] * sides / np.hypot(*sides.T)[:, None]
        for text, dot in zip(self.texts, dots, strict=True):
            half = np.divide(text.get_window_extent(renderer).size, 2) + 0.5 * point
            centres = dot + steps + sides * half
            boxes = np.stack([centres - half, centres + half], axis=1)
            outside = 4 * half.prod() - _shared_area(boxes, frame[None])
            best = int(np.argmin((_shared_area(boxes, taken) + outside).round(3)))
            taken = np.vstack([taken, boxes[best : best + 1]])
            if rings[best] > _RINGS[0]:
                ends = np.array([dot + steps[best] * _DOT / rings[best], dot + steps[best]]).T
                Line2D(*ends, color=GREY, linewidth=0.4, figure=text.figure).draw(renderer)
            text.set_position(centres[best])
        for text in self.texts:
            text.draw(renderer)


def _shared_area(boxes: Floats, others: Floats) -> Floats:
    """Return how much of `others` each box covers. A box is its low corner and its high one."""
    low = np.maximum(boxes[:, None, 0], others[:, 0])
    high = np.minimum(boxes[:, None, 1], others[:, 1])
    return (high - low).clip(0).prod(axis=2).sum(axis=1)
