"""Names beside points, each where it hides no dot and no other name."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from phylocah.runtime.arrays import Floats
from phylocah.view.style.palette import GREY
from phylocah.view.style.placing import place_names


class PointNames(Artist):
    """They are placed when drawn, since only then is the size of the axes known."""

    zorder = 3

    def __init__(self, axes: Axes, names: list[str], places: Floats, upright: bool) -> None:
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

    def draw(self, renderer: RendererBase) -> None:
        assert self.axes
        point, frame = (
            float(np.asarray(renderer.points_to_pixels(1))),
            np.asarray(self.axes.bbox.get_points()),
        )
        dots = np.asarray(self.axes.transData.transform(self._places))
        sizes = np.array([text.get_window_extent(renderer).size for text in self.texts])
        found = place_names(dots, sizes, frame, point)
        for text, (centre, leader) in zip(self.texts, found, strict=True):
            if leader is not None:
                Line2D(*leader.T, color=GREY, linewidth=0.4, figure=text.figure).draw(renderer)
            text.set_position((centre[0], centre[1]))
        for text in self.texts:
            text.draw(renderer)
