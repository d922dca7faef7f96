"""Set a tree against the dates of its tips. A job without dates passes through unchanged."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from phylocah.api import formats
from phylocah.api.columns import attach_metadata, find_column
from phylocah.api.outcome import Outcome
from phylocah.api.request.request import Request
from phylocah.cah.items.history import Dating
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, warn
from phylocah.io.outputs import PathLike
from phylocah.phylo.methods import method_named

if TYPE_CHECKING:
    from phylocah.api.any_tree import AnyTree
    from phylocah.phylo.dating import DateFit

Result = TypeVar("Result")


def regress_dates(
    tree: "AnyTree", dates: str, metadata: object, root: str | None = None
) -> "DateFit":
    """Regress the distance from the root on the column `dates` of `metadata`.

    The tree keeps its root, unless it has none or `root` is "dates" or "midpoint".
    """
    from phylocah.api.any_tree import as_tree, root_at_midpoint

    given, options = as_tree(tree), {"dates": dates, "metadata": metadata, "root": root}
    request = attach_metadata(Request("draw", options), given)
    rooted = root_at_midpoint(given) if request.root == "midpoint" else given
    if not (fit := date_tree(rooted, read_dates(request, given.names), request)):
        raise PhylocahError("dates.too-few", count=0)
    return fit


def read_dates(request: Request, names: Sequence[str]) -> dict[str, float]:
    """Return the decimal year of each name that has one, or say why they can give no rate."""
    if not request.dates:
        return {}
    from phylocah.io.tables.cells.numbers import is_missing
    from phylocah.phylo.dating import check_dates
    from phylocah.view.style.dates import read_years

    if request.verb == "tree" and method_named(request.method).linkage:
        raise PhylocahError("dates.method-lines-up", method=request.method)
    title, column = find_column(request.metadata, request.dates, names)
    cells = {name: str(column.get(name, "")).strip() for name in names}
    read = read_years(cells.values())
    if unread := sorted(cell for cell in set(cells.values()) - read.keys() if not is_missing(cell)):
        warn("dates.unread", column=title, cells=unread)
    years = {name: read[cell] for name, cell in cells.items() if cell in read}
    check_dates(list(years.values()))
    return years


def date_tree(
    tree: Tree | Dendrogram, years: Mapping[str, float], request: Request
) -> "DateFit | None":
    if not years:
        return None
    from phylocah.phylo.dating import fit_dates

    fit = fit_dates(tree.tree, years, find_root=request.root == "dates" or not tree.tree.rooted)
    if undated := sorted(set(tree.names) - years.keys()):
        warn("dates.undated", count=len(undated), names=undated)
    if outliers := fit.outliers:
        warn("dates.outliers", count=len(outliers), names=outliers)
    unit = request.unit or fit.unit
    dating = Dating(len(fit.tips), fit.r_squared, fit.p_value, fit.rate, fit.root_date, unit)
    dated = replace(fit.tree, history=replace(fit.tree.history, dating=dating))
    return replace(fit, tree=dated, unit=unit)


def report_dates(outcome: Outcome[Result], fit: "DateFit | None") -> Outcome[Result]:
    if fit is None:
        return outcome
    request, contents = outcome.request, dict(outcome.contents)
    if path := request.plot_dates:
        contents[path] = partial(_show, fit, path, request.lang or "en")
    return replace(outcome, contents=contents, report=[*outcome.report, str(fit.describe())])


def _show(fit: "DateFit", path: PathLike, lang: str) -> object:
    if formats.look_up_format(path, formats.DATES) in formats.TABLE:
        return fit
    from phylocah.view.plots.dates import plot_dates

    return plot_dates(fit, lang)
