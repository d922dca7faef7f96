"""Where the lines of the tree and the points of the scatter plot go, at each step."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phylocah.cah.items.points import Points
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.runtime.arrays import Floats, Ints
from phylocah.view.lesson.document import Document, Section
from phylocah.view.lesson.nodes import MOST_ITEMS
from phylocah.view.lesson.sections.measures import clipped
from phylocah.view.style import palette
from phylocah.view.tree.layout import Ruler, round_values, rows_of

_MOST_DOTS = 400


class Tip(NamedTuple):
    x: float
    y: float
    label: str


class Fork(NamedTuple):
    """A node with the branches to its children, each of which ends at an (x, y)."""

    node: int
    x: float
    y: float
    ends: list[tuple[float, float]]
    label: str


class Plan:
    """The tree's top: x runs from 0 at the root to 1 at the furthest tip, y counts the tips."""

    def __init__(self, document: Document) -> None:
        cast, say, tree = document.cast, document.say, document.tree
        self.first = max(0, cast.count - MOST_ITEMS)  # earlier steps are hidden inside the tips
        tips = sorted(cast.alive(self.first), key=lambda node: cast.tree.starts[node])
        if rooted := isinstance(tree, Dendrogram):
            values = np.concatenate([np.zeros(cast.count + self.first), tree.levels[self.first :]])
        else:
            values = cast.tree.depths
        rows = rows_of(cast.tree, tips, cast.count + self.first)
        span = max(values[list(rows)].max(), document.cut.level if document.cut else 0) or 1.0
        across = Ruler(span, from_tips=rooted).place
        at = {node: (across(values[node]), row) for node, row in rows.items()}
        self.tips, self.forks = [Tip(*at[node], cast.sized(node)) for node in tips], []
        for node in list(rows)[len(tips) :]:
            label = say.decimal(values[node]).text if rooted else cast.label(node)
            self.forks.append(Fork(node, *at[node], [at[c] for c in cast.children[node]], label))
        self.ticks = [(across(v), say.decimal(v).text) for v in round_values(span, 5)]
        self.title = say.captions.with_unit(say("level" if rooted else "length"), cast.pairs.unit)
        self.cut = across(document.cut.level) if document.cut else None


@dataclass(frozen=True)
class Moment:
    """The state of the clustering at the end of a section."""

    document: Document
    section: Section

    @property
    def is_last(self) -> bool:
        return self.section is self.document.sections[-1]

    @property
    def merges(self) -> int:
        """How many of the tree's merges hold."""
        cast, cut, node = self.document.cast, self.document.cut, self.section.node
        if node is not None:
            return node - cast.count + (not cast.top_down)
        if self.is_last and cut:
            return cut.merges
        return 0 if self.is_last == cast.top_down else cast.tree.root + 1 - cast.count

    def shows(self, node: int) -> bool:
        cast = self.document.cast
        return self.is_last or (node < cast.count + self.merges) != cast.top_down

    def names(self, node: int) -> bool:
        """Tell whether the drawing names this cluster, for a reader to find it in the matrix."""
        cast, own = self.document.cast, self.section.node
        if own is None or cast.as_sets or not cast.tree.rooted:
            return False
        return node == own or (not cast.top_down and cast.tree.parent[node] > own)

    @cached_property
    def clusters(self) -> Ints:
        """For each item, the standing node that holds it."""
        cast = self.document.cast
        nodes = np.array(cast.alive(self.merges))
        nodes = nodes[cast.tree.starts[nodes].argsort()]
        return np.repeat(nodes, cast.tree.sizes[nodes])[cast.tree.starts[: cast.count]]

    def colour(self, node: int) -> str:
        """Return the colour of the cluster that holds `node`; ink above the clusters."""
        cast, cut = self.document.cast, self.document.cut
        item = cast.pairs.order[cast.ranks[node]]
        if node >= cast.count + self.merges or (self.is_last and not cut):
            return palette.INK
        if self.is_last and cut:
            return palette.cluster_colour(int(cut.labels[item]))
        if (cluster := int(self.clusters[item])) < cast.count:
            return palette.INK
        return palette.cluster_colour(self._lineage(cluster))

    def _lineage(self, node: int) -> int:
        """Return a number that a cluster inherits from its larger part, so that colours last."""
        cast = self.document.cast
        if not cast.whole:
            return 1 + self._standing.index(node)
        while cast.sizes[node] > 2:
            node = max(cast.children[node], key=cast.sizes.__getitem__)
        return cast.sizes[: node + 1].count(2)

    @cached_property
    def _standing(self) -> list[int]:
        nodes, sizes = np.unique(self.clusters, return_counts=True)
        return nodes[np.argsort(-sizes, kind="stable")].tolist()


class Scatter:
    """The first two features, on one scale, in a frame whose longer side is 1."""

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
        self.places: Floats = (values[self.items] - low) / spans
        self.width, self.height = (sides / spans).tolist()
        self.labels = [cast.label(item) if cast.whole else "" for item in self.items]
        self.titles = [clipped(feature) for feature in points.features[:2]]
        self.ticks = [
            [
                ((value - low[axis]) / spans[axis], say.decimal(value).text)
                for value in _ticks(low[axis], sides[axis], 3 + int(4 * sides[axis] / spans[axis]))
            ]
            for axis in range(len(self.titles))
        ]


def scatter_of(document: Document) -> Scatter | None:
    source = document.cast.pairs.source
    return Scatter(document, source) if isinstance(source, Points) else None


def outline(places: Floats) -> Floats:
    """Return the corners of the convex hull in order; points on a line give its two ends."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        return places[ConvexHull(places).vertices]
    except QhullError:
        along = places[:, np.ptp(places, axis=0).argmax()]
        return places[[along.argmin(), along.argmax()]]


def _ticks(low: float, side: float, most: int) -> list[float]:
    if not side:
        return [low]
    step = round_values(side, most)[1]
    return (np.arange(np.ceil(low / step), np.floor((low + side) / step) + 1) * step).tolist()
