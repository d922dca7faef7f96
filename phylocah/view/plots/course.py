"""The course's plots: levels, lost inertia, coloured points, and linkages side by side."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from phylocah.cah.items.points import Points
from phylocah.cah.results.cuts import Partition, elbow_of
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.inertia import compute_explained_share, losses
from phylocah.errors import PhylocahError
from phylocah.view.lesson.wording import Voice
from phylocah.view.plots import panels
from phylocah.view.plots.figures import Plot, own_style
from phylocah.view.style.captions import Captions
from phylocah.view.style.palette import COLOURS, GREY, INK

_PANELS_ACROSS = 4
_MOST_BARS = 15
_LISTED = 18  # clusters in a legend


@own_style()
def plot_levels(dendrogram: Dendrogram, cut: Partition | None = None, lang: str = "en") -> Plot:
    """Return the level of each merge in order, with the elbow and the line that defines it."""
    say, items = Captions(lang), len(dendrogram)
    figure = Plot((5.2, 3.5))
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
        panels.draw_cut(axes, cut, say.describe_cut(cut))
    panels.label_axes(
        axes, say, say("Merges made"), say.with_unit("Merge level", dendrogram.pairs.unit)
    )
    left = axes.secondary_xaxis("top", functions=(lambda x: items - x,) * 2)
    panels.label_axes(left, say, say("Clusters left"), "")
    for axis in (axes.xaxis, left.xaxis):
        axis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    if cut or has_end:
        figure.legend(loc="outside lower center", ncols=2)
    return figure


@own_style()
def plot_inertia(dendrogram: Dendrogram, cut: Partition | None = None, lang: str = "en") -> Plot:
    """Return a bar for each of the last 15 merges, the last first; `cut` greys those it makes."""
    say, lost = Voice(lang), losses(dendrogram)
    if lost is None:
        raise PhylocahError("view.no-inertia")
    heights = lost[::-1][:_MOST_BARS]
    left = np.arange(1, len(heights) + 1)  # the clusters that each merge leaves
    count = len(dendrogram) - (cut.merges if cut else 0)
    figure = Plot((6.4, 3.5))
    axes = figure.subplots()
    bars = axes.bar(left, heights, color=[COLOURS[0] if k < count else GREY for k in left])
    shown = np.where(heights > 1e-12 * lost.sum(), heights, 0)
    texts = [say.captions.number(float(f"{height:.3g}")) for height in shown]
    axes.bar_label(bars, texts, size=6, padding=2, rotation=90 * (max(map(len, [*texts, ""])) > 6))
    panels.label_axes(axes, say.captions, say("clusters_left"), say("loss"))
    axes.set_xticks(left, [f"{k + 1}→{k}" for k in left], size=6)
    axes.margins(x=0.02, y=0.15)
    title = say("total_inertia", total=say.decimal(lost.sum()).text)
    if cut and (share := compute_explained_share(lost, cut.merges)) is not None:
        title += " " + say("explained", k=count, share=say.percent(share))
    axes.set_title(title)
    return figure


@own_style()
def plot_points(points: Points, cut: Partition, lang: str = "en") -> Plot:
    """Return the points coloured by cluster: on a line, in the plane, or on two principal axes."""
    say, flat = Captions(lang), points.values.shape[1] == 1
    figure = Plot((6, 1.9 if flat else 4.4))
    axes = figure.subplots()
    panels.draw_points(axes, points, cut, say, dot=36)
    figure.legend(
        loc="outside lower center" if flat else "outside right upper",
        ncols=6 if flat else 1,
        title=say("Cluster (size)"),
        handles=_make_legend(cut, say),
        handletextpad=0.2,
    )
    return figure


@own_style()
def plot_linkages(
    dendrograms: Sequence[Dendrogram], cuts: Sequence[Partition] | None = None, lang: str = "en"
) -> Plot:
    """Return one panel for each dendrogram, over its coloured points if it is of points."""
    say, count = Captions(lang), len(dendrograms)
    if count == 0 or (cuts is not None and len(cuts) != count):
        raise PhylocahError("view.cut-for-each", count=count, cuts=len(cuts or ()))
    depth = 2 if any(isinstance(d.pairs, Points) for d in dendrograms) else 1
    bands = math.ceil(count / _PANELS_ACROSS)
    across = math.ceil(count / bands)
    figure = Plot((3.1 * across, (2.5 * depth + 0.7) * bands))
    grid = figure.add_gridspec(bands * depth, across)
    for place, dendrogram in enumerate(dendrograms):
        cut, (band, column) = cuts[place] if cuts else None, divmod(place, across)
        axes = figure.add_subplot(grid[band * depth, column])
        panels.draw_dendrogram(axes, dendrogram, cut, say)
        if isinstance(dendrogram.pairs, Points):
            axes = figure.add_subplot(grid[band * depth + 1, column])
            panels.draw_points(axes, dendrogram.pairs, cut, say, dot=20)
    return figure


def _make_legend(cut: Partition, say: Captions) -> list[Line2D]:
    sizes = Counter(cut.labels.tolist())
    listed = sorted(sizes.keys() - {0})[:_LISTED] + ([0] if 0 in sizes else [])
    handles = [
        Line2D(
            [], [], label=f"{n or say('noise')} ({say.number(sizes[n])})", **panels.style_dots(n)
        )
        for n in listed
    ]
    if cut.count > _LISTED:
        more = Line2D([], [], linestyle="", label=say("{} more", cut.count - _LISTED))
        handles.insert(_LISTED, more)
    return handles
