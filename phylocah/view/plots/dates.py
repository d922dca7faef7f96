"""Each tip's distance from the root against its date."""

import numpy as np

from phylocah.messages.language import localise
from phylocah.phylo.dating import DateFit
from phylocah.view.plots.figures import Plot, own_style
from phylocah.view.plots.panels import VECTOR_POINTS, label_axes
from phylocah.view.plots.point_names import name_points
from phylocah.view.style.captions import Captions
from phylocah.view.style.palette import ALERT, COLOURS, GREY, INK

_MOST_NAMED = 8


@own_style()
def plot_dates(fit: DateFit, lang: str = "en") -> Plot:
    """Draw the tips, name the worst outliers, and add the line if there is a temporal signal."""
    say, figure = Captions(lang), Plot((5.2, 3.8))
    axes, xs, ys, is_far = figure.subplots(), fit.years, fit.distances, fit.is_outlier
    size, is_image = float(np.clip(40 / len(xs) ** 0.4, 1.5, 4.5)), len(xs) > VECTOR_POINTS
    near = xs[~is_far], ys[~is_far]
    axes.plot(*near, "o", color=COLOURS[0], ms=size, mew=0, alpha=0.6, rasterized=is_image)
    label_axes(axes, say, say("Date"), say.with_unit("Distance from the root", fit.unit))
    axes.xaxis.set_major_formatter(lambda year, _: _write_year(year, 3, say))
    axes.locator_params(axis="x", integer=True, steps=[1, 2, 5, 10], min_n_ticks=3)
    title, ends = say("No temporal signal"), [xs.argmin(), xs.argmax()]
    if fit.rate and fit.root_date is not None:
        axes.plot(xs[ends], fit.fitted[ends], color=INK, linewidth=0.9, label=say("Regression"))
        rate, year = say.number(fit.rate, 3), _write_year(fit.root_date, 2, say)
        title = say("Rate {} a year, root in {}", rate, year)
    figures = (say.number(round(value, 3)) for value in (fit.r_squared, fit.p_value))
    axes.set_title("{} (R² = {}, p = {})".format(title, *figures), loc="left")
    axes.margins(0.06)
    if is_far.any():
        label = say("Outliers ({})", int(is_far.sum()))
        axes.plot(xs[is_far], ys[is_far], "^", color=ALERT, ms=4.5, mew=0, label=label)
        axes.set_ylim(axes.get_ylim())
        label = say("Trend of most tips")
        axes.plot(xs[ends], fit.typical[ends], color=GREY, label=label, lw=0.8, dashes=(4, 2.5))
        figure.legend(loc="outside lower center", ncols=3)
        worst, names = fit.outlier_places[:_MOST_NAMED], fit.outliers[:_MOST_NAMED]
        others = [np.column_stack([xs, ys])[:: 1 + len(xs) // VECTOR_POINTS]]
        for line in (fit.fitted, fit.typical):
            first, last = np.column_stack([xs, line])[ends]
            others.append(np.linspace(first, last, 100))
        name_points(axes, names, xs[worst], ys[worst], np.vstack(others))
    return figure


def _write_year(year: float, decimals: int, say: Captions) -> str:
    """A year has no separator of thousands."""
    return localise(f"{round(year, decimals):.9g}", say.lang)
