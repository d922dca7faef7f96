"""Where names go beside points, so that each hides no dot and no other name."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from phylocah.runtime.arrays import Floats

# In typographic points. A name goes as near as it can, and from the second ring on gets a leader.
_DOT, _RINGS = 3.5, (4, 12, 21, 30, 40, 50, 62, 75, 90)
_SIDES = ((0, 1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


def place_names(
    dots: Floats, sizes: Floats, frame: Floats, point: float
) -> Iterator[tuple[Floats, Floats | None]]:
    """Yield the centre of each name, and the two ends of its leader if it has one.

    `sizes` are the names' widths and heights, and `point` is one point in those units; y goes up.
    Any further dots have no name, and are only kept clear.
    """
    taken = np.stack([dots - _DOT * point, dots + _DOT * point], axis=1)
    rings, sides = map(np.array, zip(*product(_RINGS, _SIDES), strict=True))
    steps = point * rings[:, None] * sides / np.hypot(*sides.T)[:, None]
    for size, dot in zip(sizes, dots[: len(sizes)], strict=True):
        half = size / 2 + 0.5 * point
        centres = dot + steps + sides * half
        boxes = np.stack([centres - half, centres + half], axis=1)
        outside = 4 * half.prod() - _measure_overlap(boxes, frame[None])
        best = int(np.argmin((_measure_overlap(boxes, taken) + outside).round(3)))
        taken = np.vstack([taken, boxes[best : best + 1]])
        leader = np.array([dot + steps[best] * _DOT / rings[best], dot + steps[best]])
        yield centres[best], leader if rings[best] > _RINGS[0] else None


def _measure_overlap(boxes: Floats, others: Floats) -> Floats:
    """Return how much of `others` each box covers. A box is its low corner and its high one."""
    low = np.maximum(boxes[:, None, 0], others[:, 0])
    high = np.minimum(boxes[:, None, 1], others[:, 1])
    return (high - low).clip(0).prod(axis=2).sum(axis=1)
