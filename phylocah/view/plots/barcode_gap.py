"""The barcode gap: distances within groups beside those between them."""

from collections.abc import Sequence

import numpy as np

from phylocah.runtime.arrays import Floats
from phylocah.view.plots.figures import Plot, own_style
from phylocah.view.plots.panels import label_axes
from phylocah.view.plots.point_names import name_points
from phylocah.view.style.captions import Captions, make_printable
from phylocah.view.style.palette import ALERT, COLOURS, FAINT, GREY

_MOST_NAMED = 12
_BETWEEN = "#CC8800"  # dark enough for an outline, and far from indigo for every eye


@own_style()
def plot_barcode_gap(
    edges: Floats,
    counts: Floats,
    groups: Sequence[str],
    widest: Floats,
    nearest: Floats,
    unit: str,
    lang: str,
) -> Plot:
    """Draw the two histograms, and each group's largest inner distance against its nearest."""
    say, figure = Captions(lang), Plot((8.4, 3.6))
    left, right = figure.subplots(1, 2)
    sides = ("Within groups ({} pairs)", "Between groups ({} pairs)")
    for line, title, colour in zip(counts, sides, (COLOURS[0], _BETWEEN), strict=True):
        # Shares, since the pairs between groups are far more numerous.
        shares, label = 100 * line / max(1, line.sum()), say(title, int(line.sum()))
        # Each has an outline, since where they overlap is what the reader looks for.
        style = {"facecolor": f"{colour}4D", "edgecolor": colour, "linewidth": 0.8}
        left.stairs(shares, edges, fill=True, label=label, **style)
    label_axes(left, say, say.with_unit("Distance", unit), say("Share of the pairs (%)"))
    left.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0.2)

    # A group of one has no inner distance, so it has no gap and lacks none, as in the table.
    xs, ys, lone = np.nan_to_num(widest), nearest, np.isnan(widest)
    closed, top = nearest <= widest, 1.08 * (np.nanmax([*xs, *ys]) or 1)
    right.plot([0, top], [0, top], color=GREY, linewidth=0.8)
    for these, title, colour, marker in (
        (nearest > widest, "Groups with a gap ({})", COLOURS[0], "o"),
        (closed, "Groups with none ({})", ALERT, "^"),
        (lone, "Groups of one ({})", FAINT, "x"),
    ):
        if these.any():
            label = say(title, int(these.sum()))
            right.plot(xs[these], ys[these], marker, color=colour, ms=4, mew=0.8, label=label)
    right.set(xlim=(-0.04 * top, top), ylim=(-0.04 * top, top))
    titles = say("Largest distance within the group"), say("Distance to the nearest other group")
    label_axes(right, say, *titles)
    right.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0.2)
    worst = np.flatnonzero(closed)[np.argsort((ys - xs)[closed], kind="stable")]
    if len(named := worst[:_MOST_NAMED]):
        numbers = [str(number) for number in range(1, len(named) + 1)]
        diagonal = np.linspace([0, 0], [top, top], 100)
        others = np.vstack([np.column_stack([xs, ys])[~np.isnan(ys)], diagonal])
        for text in name_points(right, numbers, xs[named], ys[named], others):
            text.set_color(ALERT)
        key = [f"{n}  {make_printable(groups[k])}" for n, k in zip(numbers, named, strict=True)]
        if more := len(worst) - len(named):
            key.append(say("and {} more", more))
        right.text(
            1.03, 0, "\n".join(key), size=7, va="bottom", transform=right.transAxes, linespacing=1.5
        )
    return figure
