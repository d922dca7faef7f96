"""Names beside points, each where it hides no dot and no other name."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from phylocah.runtime.arrays import Floats
from phylocah.view.style.captions import shorten
from phylocah.view.style.palette import GREY
from phylocah.view.style.placing import place_names


def name_points(
    axes: Axes, names: Sequence[str], xs: Floats, ys: Floats, others: Iterable[Floats] = ()
) -> list[Text]:
    """Write names beside their points and clear of the `others`, and return the texts."""
    at: dict[tuple[float, float], list[str]] = {}
    for name, x, y in zip(names, xs.tolist(), ys.tolist(), strict=True):
        at.setdefault((x, y), []).append(shorten(name))
    upright = not ys.any() and max(map(len, names)) > 3
    style: dict[str, Any] = {"size": 7, "ha": "center", "va": "center", "rotation": 90 * upright}
    style |= {"figure": axes.figure, "transform": IdentityTransform()}
    texts = [Text(0, 0, ", ".join(each), **style) for each in at.values()]
    axes.add_artist(_PointNames(texts, np.array([*at, *others]))).set_in_layout(False)
    return texts


class _PointNames(Artist):
    """They are placed when drawn, since only then is the size of the axes known."""

    zorder = 3

    def __init__(self, texts: list[Text], places: Floats) -> None:
        super().__init__()
        self.texts, self._places = texts, places

    def draw(self, renderer: RendererBase) -> None:
        assert self.axes
        point = float(np.asarray(renderer.points_to_pixels(1)))
        dots = np.asarray(self.axes.transData.transform(self._places))
        sizes = np.array([text.get_window_extent(renderer).size for text in self.texts])
        found = place_names(dots, sizes, np.asarray(self.axes.bbox), point)
        for text, (centre, leader) in zip(self.texts, found, strict=True):
            if leader is not None:
                Line2D(*leader.T, color=GREY, linewidth=0.4, figure=text.figure).draw(renderer)
            text.set_position((centre[0], centre[1]))
        for text in self.texts:
            text.draw(renderer)
