"""The bar chart of the inertia that the last merges lose."""

from typing import TYPE_CHECKING

import numpy as np

from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.inertia import compute_explained_share, losses
from phylocah.errors import PhylocahError
from phylocah.view.lesson.wording import Voice
from phylocah.view.plots.figures import new_figure, own_style
from phylocah.view.plots.panels import label_axes
from phylocah.view.style.palette import COLOURS, GREY

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_BARS = 15


@own_style()
def plot_inertia(
    dendrogram: Dendrogram, cut: Partition | None = None, lang: str = "en"
) -> "Figure":
    """Return a bar for each of the last 15 merges, the last first; `cut` greys those it makes."""
    say, lost = Voice(lang), losses(dendrogram)
    if lost is None:
        raise PhylocahError("view.no-inertia")
    heights = lost[::-1][:_MOST_BARS]
    left = np.arange(1, len(heights) + 1)  # the clusters that each merge leaves
    count = len(dendrogram) - (cut.merges if cut else 0)
    figure = new_figure(6.4, 3.5)
    axes = figure.subplots()
    bars = axes.bar(left, heights, color=[COLOURS[0] if k < count else GREY for k in left])
    shown = np.where(heights > 1e-12 * lost.sum(), heights, 0)
    texts = [say.captions.number(float(f"{height:.3g}")) for height in shown]
    axes.bar_label(bars, texts, size=6, padding=2, rotation=90 * (max(map(len, [*texts, ""])) > 6))
    label_axes(axes, say.captions, say("clusters_left"), say("loss"))
    axes.set_xticks(left, [f"{k + 1}→{k}" for k in left], size=6)
    axes.margins(x=0.02, y=0.15)
    title = say("total_inertia", total=say.decimal(lost.sum()).text)
    if cut and (share := compute_explained_share(lost, cut.merges)) is not None:
        title += " " + say("explained", k=count, share=say.percent(share))
    axes.set_title(title)
    return figure
