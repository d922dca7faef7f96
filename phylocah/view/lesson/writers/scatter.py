"""The scatter plot of the page: where its dots, names and ticks go, with y pointing down."""

import numpy as np

from phylocah.cah.items.points import Points
from phylocah.runtime.arrays import Floats
from phylocah.view.lesson.document import Document
from phylocah.view.lesson.labels import clip
from phylocah.view.lesson.writers.figures import NAME_SIZE, WIDTH, Moment, estimate_width
from phylocah.view.style.captions import title_axis
from phylocah.view.style.placing import place_names
from phylocah.view.tree.layout import list_round_values

_MOST_DOTS = 400
_WIDEST, _TALLEST, _MIDDLE, _MARGIN = 290, 190, 225, 20
_POINT = 1.5  # a typographic point of the static plots, for dots and names of this size


class Scatter:
    """The first two features, on one scale if their ranges are alike."""

    def __init__(self, document: Document, points: Points) -> None:
        cast, say = document.cast, document.say
        spread = np.linspace(0, cast.count - 1, min(cast.count, _MOST_DOTS)).round().astype(int)
        self.items = np.union1d(cast.pairs.order[spread], cast.excerpt)
        values = np.zeros((cast.count, 2))
        values[:, : len(points.features)] = points.values[:, :2]
        low, sides = values.min(axis=0), np.ptp(values, axis=0)
        # Features of very different ranges would lie on a line, so each then has its own scale.
        alike = sides.min() == 0 or sides.max() <= 4 * sides.min()
        spans = np.full(2, sides.max() or 1.0) if alike else sides * [1, 1.5]
        scales = min(_WIDEST, _TALLEST / max(sides[1] / spans[1], 0.001)) / spans
        width, height = sides * scales
        origin, scales = np.array([_MIDDLE - width / 2, height]), scales * [1, -1]
        self.places: Floats = origin + (values[self.items] - low) * scales
        self.wall, self.right = origin[0] - _MARGIN, origin[0] + width + _MARGIN
        self.floor = height + _MARGIN
        self.titles = [title_axis(points, clip(each), say.captions) for each in points.features[:2]]
        self.ticks: list[list[tuple[float, str]]] = []
        for axis in range(len(self.titles)):
            ticks = _choose_ticks(low[axis], sides[axis], 2 + int(4 * sides[axis] / spans[axis]))
            places = origin[axis] + (np.array(ticks) - low[axis]) * scales[axis]
            self.ticks.append(
                [(x, say.decimal(v).text) for x, v in zip(places, ticks, strict=True)]
            )
        self.names = self._place_names(document) if cast.whole else []
        self.top = min([-_MARGIN, *(y - NAME_SIZE for _, (_, y), _ in self.names)])
        features = len(points.features)
        self.caption = say("two_features", features=features) if features > 2 else ""

    def _place_names(self, document: Document) -> list[tuple[str, Floats, Floats | None]]:
        """Return each text, its centre and its leader. Points at one place share a line."""
        lines: list[tuple[tuple[float, ...], str]] = []
        last: dict[tuple[float, ...], int] = {}
        for item in document.cast.excerpt:
            dot, label = tuple(self.places[item] * [1, -1]), document.cast.label(item)
            both = f"{lines[last[dot]][1]}, {label}" if dot in last else ""
            if both and estimate_width(both) < WIDTH / 2:
                lines[last[dot]] = dot, both
            else:
                last[dot] = len(lines)
                lines.append((dot, label))
        sizes = np.array([(estimate_width(text), 1.15 * NAME_SIZE) for _, text in lines])
        # On a line, a name between two dots could belong to either, so all go above.
        corner = (self.wall, -self.floor) if self.titles[1:] else (0, 0)
        frame = np.array([corner, (WIDTH, WIDTH)])
        found = place_names(np.array([dot for dot, _ in lines]), sizes, frame, _POINT)
        return [
            (text, centre * [1, -1], None if leader is None else leader * [1, -1])
            for (_, text), (centre, leader) in zip(lines, found, strict=True)
        ]

    def blobs(self, moment: Moment) -> list[tuple[str, bool, Floats]]:
        """Return the colour and outline of each cluster, and whether this step has just made it."""
        cast, node = moment.document.cast, moment.section.node
        fresh = cast.children[node] if node is not None and cast.top_down else (node,)
        clusters = moment.clusters[self.items]
        if moment.is_last and not moment.document.cut:
            return []
        return [
            (
                moment.colour(cluster),
                cluster in fresh,
                _find_outline(self.places[clusters == cluster]),
            )
            for cluster in np.unique(clusters).tolist()
            if cluster >= cast.count or cluster in fresh or (moment.is_last and cast.whole)
        ]


def _find_outline(places: Floats) -> Floats:
    """Return the corners of the convex hull in order; points on a line give its two ends."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        return places[ConvexHull(places).vertices]
    except QhullError:
        along = places[:, np.ptp(places, axis=0).argmax()]
        return places[[along.argmin(), along.argmax()]]


def _choose_ticks(low: float, side: float, most: int) -> list[float]:
    if not side:
        return [low]
    step = list_round_values(side, most)[1]
    return (np.arange(np.ceil(low / step), np.floor((low + side) / step) + 1) * step).tolist()
