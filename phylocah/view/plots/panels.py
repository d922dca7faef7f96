"""One Matplotlib panel: a dendrogram, or points."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axes._secondary_axes import SecondaryAxis
from matplotlib.collections import LineCollection, PolyCollection

from phylocah.cah.items.points import Points
from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats, Ints
from phylocah.view.plots.point_names import name_points
from phylocah.view.style.captions import Captions, shorten, title_axis
from phylocah.view.style.palette import ALERT, COLOURS, INK, LOOKS, cluster_colour, cluster_shape
from phylocah.view.tree.folding import fold
from phylocah.view.tree.layout import assign_rows

_MARKERS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D"}
_NAMED = 30  # with more items than this, names would overlap
_ROWS = 60
VECTOR_POINTS = 3000  # beyond, the dots of an SVG or PDF become one image


def draw_cut(axes: Axes, cut: Partition, label: str = "") -> None:
    axes.axhline(cut.level, color=ALERT, label=label, linewidth=0.8, dashes=(4, 2.5))


def style_dots(label: int) -> dict[str, Any]:
    """Return the style of a cluster's points."""
    marker = _MARKERS[cluster_shape(label)]
    return {"color": cluster_colour(label), "marker": marker, "linestyle": "", "mew": 0}


def label_axes(axes: Axes | SecondaryAxis, say: Captions, x: str, y: str) -> None:
    for axis, title in ((axes.xaxis, x), (axes.yaxis, y)):
        axis.set_label_text(title)
        axis.set_major_formatter(lambda value, _: say.number(value, 10).replace("-", "−"))


def draw_dendrogram(
    axes: Axes, dendrogram: Dendrogram, cut: Partition | None, say: Captions
) -> None:
    """Draw it upright, as courses do, in whole levels."""
    folded = fold(dendrogram, _ROWS, cut)
    tree, rows = folded.tree, folded.rows
    xs, ys = assign_rows(tree, range(len(tree)), len(tree)), 2 * (folded.height - tree.depths)
    colours = folded.colours() if cut else [INK] * len(xs)
    corners = [(xs[n], ys[parent]) for n, parent in enumerate(tree.parent[:-1])]
    stems = [[(xs[n], ys[n]), corner] for n, corner in enumerate(corners)]
    bars = [[corner, (xs[up], ys[up])] for corner, up in zip(corners, tree.parent, strict=False)]
    of_lines = colours[:-1] + [colours[up] for up in tree.parent[:-1]]
    axes.add_collection(LineCollection(stems + bars, colors=of_lines, lw=0.9, capstyle="round"))
    wedges = [n for n, row in enumerate(rows) if row.folded]
    axes.add_collection(
        PolyCollection(
            [[(n, ys[n]), (n - 0.4, 0), (n + 0.4, 0)] for n in wedges],
            facecolors=["white" if rows[n].branches > 1 else colours[n] for n in wedges],
            edgecolors=[colours[n] for n in wedges],
            linewidths=0.4,
        )
    )
    if cut:
        draw_cut(axes, cut)
    top = 1.05 * max(2 * folded.height, cut.level if cut else 0) or 1
    axes.set(xlim=(-0.8, len(rows) - 0.2), ylim=(-0.01 * top, top))
    axes.set_title(dendrogram.method + (f" ({say.describe_clusters(cut)})" if cut else ""))
    note = say("{} tips, folded", len(dendrogram)) if wedges else ""
    label_axes(axes, say, note, say.with_unit("Merge level", folded.unit))
    names = [shorten(row.name) for row in rows] if len(dendrogram) <= _NAMED else []
    crowded = len(names) * max(map(len, names), default=0) > 28
    size = 8 if len(names) <= 16 else 5.5
    axes.set_xticks(range(len(names)), names, rotation=90 * crowded, size=size, parse_math=False)
    axes.tick_params(axis="x", length=0)
    axes.spines["bottom"].set_visible(False)


def draw_points(axes: Axes, points: Points, cut: Partition | None, say: Captions, dot: int) -> None:
    """Draw dots of at most `dot` square points, smaller as they get many."""
    if cut and len(cut.labels) != len(points):
        raise PhylocahError("view.cut-of-other-items", cut=len(cut.labels), count=len(points))
    (xs, ys), titles = _project(points, say)
    size = float(np.clip(dot * (60 / len(points)) ** 0.6, 1, dot)) ** 0.5
    # Clusters that look alike are drawn together, so their number costs nothing.
    labels = cut.labels if cut else np.ones(len(points), dtype=np.int64)
    looks = np.where(labels > 0, (labels - 1) % LOOKS + 1, 0)
    for look in np.unique(looks).tolist():
        style, these = style_dots(look), looks == look
        if not cut:
            style["color"] = INK
        axes.plot(xs[these], ys[these], ms=size, rasterized=len(xs) > VECTOR_POINTS, **style)
    if len(points) <= _NAMED:
        name_points(axes, points.names, xs, ys)
    elif len(COLOURS) < labels.max() <= LOOKS:
        _number_clusters(axes, labels, xs, ys)
    label_axes(axes, say, *titles)
    axes.margins(0.1 if len(points) <= _NAMED else 0.04)
    if points.values.shape[1] == 1:
        axes.set(yticks=[], ylim=(-1, 3))
        axes.spines["left"].set_visible(False)
    elif np.ptp(xs) <= 10 * np.ptp(ys) <= 100 * np.ptp(xs):
        axes.set_aspect("equal", adjustable="datalim")  # so that near on paper means near


def _number_clusters(axes: Axes, labels: Ints, xs: Floats, ys: Floats) -> None:
    """Tell apart clusters of one colour, whose dots are too small to show their shape."""
    box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0, "alpha": 0.8}
    for label in np.unique(labels[labels > 0]).tolist():
        x, y = xs[labels == label], ys[labels == label]
        middle = np.hypot(x - x.mean(), y - y.mean()).argmin()
        axes.text(x[middle], y[middle], str(label), size=6, ha="center", va="center", bbox=box)


def _project(points: Points, say: Captions) -> tuple[Floats, list[str]]:
    """Return two rows of coordinates and their titles."""
    values = points.values
    titles = [title_axis(points, shorten(f, 60), say) for f in points.features]
    if values.shape[1] == 1:
        return np.array([values[:, 0], np.zeros(len(values))]), [titles[0], ""]
    if values.shape[1] == 2:
        return values.T, titles
    weights = np.ones(len(values)) if points.weights is None else points.weights
    centred = values - np.average(values, axis=0, weights=weights)
    weighted = centred * np.sqrt(weights / weights.max())[:, None]
    _, spreads, directions = np.linalg.svd(weighted, full_matrices=False)
    plane, shares = np.zeros((2, len(values))), np.zeros(2)
    for place, direction in enumerate(directions[:2]):
        # A direction's sign is arbitrary: fix it, so that every machine draws the same plot.
        plane[place] = centred @ direction * np.sign(direction[np.abs(direction).argmax()])
        shares[place] = (spreads[place] / (np.linalg.norm(spreads) or 1)) ** 2
    title = "Principal component {} ({}% of variance)"
    return plane, [say(title, n + 1, round(100 * share)) for n, share in enumerate(shares.tolist())]
