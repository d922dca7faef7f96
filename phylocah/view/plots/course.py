"""The course's plots: the curve of levels, coloured points, and linkages side by side."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from phylocah.cah.items.points import Points
from phylocah.cah.results.cuts import Partition, elbow_of
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.errors import PhylocahError
from phylocah.view.plots.figures import new_figure, own_style
from phylocah.view.plots.panels import (
    draw_cut,
    draw_dendrogram,
    draw_points,
    label_axes,
    style_dots,
)
from phylocah.view.style.captions import Captions
from phylocah.view.style.palette import COLOURS, INK

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

_PANELS_ACROSS = 4
_LISTED = 18  # clusters in a legend


@own_style()
def plot_levels(dendrogram: Dendrogram, cut: Partition | None = None, lang: str = "en") -> "Figure":
    """Return the level of each merge in order, with the elbow and the line that defines it."""
    from matplotlib.ticker import MaxNLocator

    say, items = Captions(lang), len(dendrogram)
    figure = new_figure(5.2, 3.5)
    axes = figure.subplots()
    curve = np.append(0, dendrogram.levels[: dendrogram.measured])
    has_end = not dendrogram.unlinked  # which the elbow depends on
    if has_end:
        axes.plot([0, items - 1], [0, curve.max()], color="#CCCCCC", linewidth=0.6)
    axes.plot(curve, color=COLOURS[0], lw=1.2, marker="o" if items <= 60 else "", markersize=3.5)
    if has_end:
        elbow = elbow_of(dendrogram.levels)
        title = say("elbow: {}", say.clusters(items - elbow))
        axes.plot(elbow, curve[elbow], "o", markersize=10, fillstyle="none", color=INK, label=title)
    if cut:
        draw_cut(axes, cut, say.cut_title(cut))
    label_axes(axes, say, say("Merges made"), say.with_unit("Merge level", dendrogram.pairs.unit))
    left = axes.secondary_xaxis("top", functions=(lambda x: items - x,) * 2)
    label_axes(left, say, say("Clusters left"), "")
    for axis in (axes.xaxis, left.xaxis):
        axis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    if cut or has_end:
        figure.legend(loc="outside lower center", ncols=2)
    return figure


@own_style()
def plot_points(points: Points, cut: Partition, lang: str = "en") -> "Figure":
    """Return the points coloured by cluster: on a line, in the plane, or on two principal axes."""
    say, flat = Captions(lang), points.values.shape[1] == 1
    figure = new_figure(6, 1.9 if flat else 4.4)
    axes = figure.subplots()
    draw_points(axes, points, cut, say, dot=36)
    figure.legend(
        loc="outside lower center" if flat else "outside right upper",
        ncols=6 if flat else 1,
        title=say("Cluster (size)"),
        handles=_legend(cut, say),
        handletextpad=0.2,
    )
    return figure


@own_style()
def plot_linkages(
    dendrograms: Sequence[Dendrogram], cuts: Sequence[Partition] | None = None, lang: str = "en"
) -> "Figure":
    """Return one panel for each dendrogram, over its coloured points if it is of points."""
    say, count = Captions(lang), len(dendrograms)
    if count == 0 or (cuts is not None and len(cuts) != count):
        raise PhylocahError("view.cut-for-each", count=count, cuts=len(cuts or ()))
    depth = 2 if any(isinstance(d.pairs, Points) for d in dendrograms) else 1
    bands = math.ceil(count / _PANELS_ACROSS)
    across = math.ceil(count / bands)
    figure = new_figure(3.1 * across, (2.5 * depth + 0.7) * bands)
    grid = figure.add_gridspec(bands * depth, across)
    for place, dendrogram in enumerate(dendrograms):
        cut, (band, column) = cuts[place] if cuts else None, divmod(place, across)
        axes = figure.add_subplot(grid[band * depth, column])
        draw_dendrogram(axes, dendrogram, cut, say)
        if isinstance(dendrogram.pairs, Points):
            axes = figure.add_subplot(grid[band * depth + 1, column])
            draw_points(axes, dendrogram.pairs, cut, say, dot=20)
    return figure


def _legend(cut: Partition, say: Captions) -> list["Line2D"]:
    from matplotlib.lines import Line2D

    sizes = Counter(cut.labels.tolist())
    listed = sorted(sizes.keys() - {0})[:_LISTED] + ([0] if 0 in sizes else [])
    handles = [
        Line2D([], [], label=f"{n or say('noise')} ({say.number(sizes[n])})", **style_dots(n))
        for n in listed
    ]
    if cut.count > _LISTED:
        more = Line2D([], [], linestyle="", label=say("{} more", cut.count - _LISTED))
        handles.insert(_LISTED, more)
    return handles
