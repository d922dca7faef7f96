"""Regress each tip's distance from the root on its date, and find the root that fits best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.display import Tabular
from phylocah.errors import PhylocahError
from phylocah.messages import Message
from phylocah.messages.language import translate
from phylocah.phylo.rooting import root_on_branch
from phylocah.runtime.arrays import Bools, Floats, Ints

_SHUFFLES, _SIGNIFICANT = 499, 0.05
_FAR_OUT = 3  # interquartile ranges
_TIE = 1e-9  # sums of squares this close, as a share of the largest, differ by rounding alone


@dataclass(frozen=True, eq=False, repr=False)
class DateFit(Tabular):
    tree: Tree  # with the root that the distances start from
    tips: Ints  # those that have a date, in the tree's order
    years: Floats
    distances: Floats
    unit: str  # of the distances
    slope: float
    r_squared: float
    p_value: float  # how often shuffled dates fit as well

    def __repr__(self) -> str:
        return str(self.describe())

    @property
    def has_signal(self) -> bool:
        return self.slope > 0 and self.p_value <= _SIGNIFICANT

    @property
    def rate(self) -> float | None:
        """In the tree's unit of length a year."""
        return self.slope if self.has_signal else None

    @property
    def root_date(self) -> float | None:
        return float(self.years.mean() - self.distances.mean() / self.slope) if self.rate else None

    @property
    def fitted(self) -> Floats:
        return self.distances.mean() + self.slope * (self.years - self.years.mean())

    @cached_property
    def _steps(self) -> Floats:
        """The years and the distance from each tip of the earlier half to one of the later half."""
        order, half = np.argsort(self.years, kind="stable"), len(self.tips) // 2
        steps = np.array([v[order[half:]] - v[order[:-half]] for v in (self.years, self.distances)])
        return steps[:, steps[0] > 0]

    @cached_property
    def typical(self) -> Floats:
        """The distances on Theil's line of medians, which a wrong year cannot pull to itself."""
        line = np.median(self._steps[1] / self._steps[0]) * self.years
        return np.asarray(line + np.median(self.distances - line))

    @cached_property
    def outlier_places(self) -> Ints:
        """The places in `tips` of those far from the typical line, the worst first."""
        residuals, runs = self.distances - self.typical, self._steps[0]
        low, high = np.percentile(residuals, [25, 75])
        # Where most samples are alike the range is nil, and one ordinary branch must not stand out.
        spread = max(high - low, np.median(self.tree.length[self.tree.length > 0]))
        # The line is less sure far from most dates, where an old sample would be blamed unfairly.
        doubt = 2 * (self.years - np.median(self.years)) / np.median(runs) / np.sqrt(len(runs))
        gaps = np.abs(residuals) / np.hypot(1, doubt)
        return np.argsort(-gaps, kind="stable")[: np.count_nonzero(gaps > _FAR_OUT * spread)]

    @property
    def is_outlier(self) -> Bools:
        return np.isin(np.arange(len(self.tips)), self.outlier_places)

    @property
    def outliers(self) -> list[str]:
        return [self.tree.names[tip] for tip in self.tips[self.outlier_places]]

    def describe(self) -> Message:
        is_sought = self.tree.history.root == "dates"
        return Message(
            "dates.fit" if self.has_signal else "dates.no-signal",
            is_sought and ("dates.best-root" if self.has_signal else "dates.doubtful-root"),
            tips=len(self.tips),
            rate=self.rate,
            unit=translate(self.unit) if self.unit else translate("units of length"),
            year=self.root_date,
            r_squared=self.r_squared,
            p=self.p_value,
        )

    def rows(self) -> Iterator[tuple[float | str, ...]]:
        yield "name", "date", "distance", "residual", "outlier"
        numbers = np.column_stack([self.years, self.distances, self.distances - self.fitted])
        for tip, row, is_far in zip(self.tips, numbers.tolist(), self.is_outlier, strict=True):
            yield self.tree.names[tip], *row, "yes" if is_far else "no"


def fit_dates(tree: Tree, years: Mapping[str, float], *, find_root: bool) -> DateFit:
    """Fit by least squares, from the tree's own root or from the best one with a rising line."""
    dates = np.array([years.get(name, np.nan) for name in tree.names])
    check_dates([years[name] for name in tree.names if name in years])
    if not tree.has_lengths:
        raise PhylocahError("dates.no-lengths")
    if tree.tips_line_up():
        raise PhylocahError("dates.tips-line-up")
    is_dated = ~np.isnan(dates)
    if find_root:
        tree = _Regressions(tree, is_dated).root_at_best(dates)
    tips = tree.leaf_order[is_dated[tree.leaf_order]]
    x, y = (values[tips] - values[tips].mean() for values in (dates, tree.depths))
    slope, r_squared = x @ y / (x @ x), (x @ y) ** 2 / (x @ x * (y @ y) or 1)
    p_value = _test_signal(tree, dates, tips, find_root) if slope > 0 else 1.0
    points = tips, dates[tips], tree.depths[tips]
    return DateFit(tree, *points, tree.unit, float(slope), float(r_squared), p_value)


def check_dates(years: Sequence[float]) -> None:
    if len(years) < 3:
        raise PhylocahError("dates.too-few", count=len(years))
    if min(years) == max(years):
        raise PhylocahError("dates.all-the-same", count=len(years))


def _test_signal(tree: Tree, dates: Floats, tips: Ints, find_root: bool) -> float:
    """Shuffle the dates, and seek the root again if it was sought: some root always fits a little.

    A clade that was sampled on one date is one observation, so it moves as a whole.
    """
    _, firsts, clades = np.unique(
        _find_clades_of_one_date(tree, dates)[tips], return_index=True, return_inverse=True
    )
    regressions, shuffled = _Regressions(tree, ~np.isnan(dates)), dates.copy()
    random, own, misfits = np.random.default_rng(0), dates[tips[firsts]], []
    for shuffle in range(1 + _SHUFFLES):
        shuffled[tips] = (random.permutation(own) if shuffle else own)[clades]
        squares, _, rises = regressions.fit(shuffled, find_root)
        misfits.append(np.where(rises, squares, np.inf).min())
    return float(np.mean(np.array(misfits) <= misfits[0] + regressions.tie))


def _find_clades_of_one_date(tree: Tree, dates: Floats) -> Ints:
    """Return for each node the start of the largest clade around it whose dates are all one."""
    inner = [np.nan] * (len(tree.parent) - len(tree))
    date, parents = dates.tolist() + inner, tree.parent[:-1].tolist()
    for node, parent in enumerate(parents):
        if not np.isnan(date[node]) and date[parent] != date[node]:
            date[parent] = date[node] if np.isnan(date[parent]) else np.inf
    starts = tree.starts.tolist()
    for node, parent in reversed(list(enumerate(parents))):
        if date[parent] != np.inf:
            starts[node] = starts[parent]
    return np.array(starts)


class _Regressions:
    """The fit from every point of the tree at once.

    Moving the root up a branch by h adds h to the distances of the tips below it, and takes h from
    the others. Each sum of the regression thus follows from the parent's, and the sum of squared
    residuals is a parabola in h.
    """

    def __init__(self, tree: Tree, is_dated: Bools) -> None:
        # Sums run in the tree's order, so that not even their rounding depends on the input's.
        self._tree, self._tips = tree, tree.leaf_order[is_dated[tree.leaf_order]]
        count, nodes = len(self._tips), np.arange(len(tree.parent))
        self._length = length = np.where(nodes < tree.root, tree.length, 0)
        self._preorder = np.lexsort((-nodes, tree.starts))
        self._enters = np.argsort(self._preorder)
        self._leaves = tree.starts[self._preorder].searchsorted(tree.starts + tree.sizes)
        self._depths = depths = tree.depths[: len(tree)] * is_dated
        below, own = tree.sum_below(is_dated), depths[tree.leaf_order]
        sides = 2 * below - count  # the sum of s, which is 1 below the branch and -1 elsewhere
        total = own.sum() - self._sum_from_root(length * sides)  # of y, from each node
        signed = 2 * (tree.sum_below(depths) - below * tree.depths) - total  # of s y
        squares = own @ own - self._sum_from_root(length * (2 * signed + count * length))
        self._yy, self._sy = squares - total**2 / count, signed - sides * total / count
        self._ss = count - sides**2 / count
        self.tie = _TIE * self._yy[-1] + 1e-13 * squares[-1]

    def _sum_from_root(self, values: Floats) -> Floats:
        ended = np.bincount(self._leaves, values, len(values) + 1)[:-1]
        return np.cumsum(values[self._preorder] - ended)[self._enters]

    def fit(self, dates: Floats, anywhere: bool) -> tuple[Floats, Floats, Bools]:
        """Return the least sum of squares on each branch, its height, and whether the line rises.

        Unless `anywhere`, there is one of each, for the root as it is.
        """
        tips, x = self._tips, np.zeros(len(dates))
        centred = dates[tips] - dates[tips].mean()
        x[tips] = centred / np.linalg.norm(centred)
        xy = np.array([x[tips] @ self._depths[tips]])
        if not anywhere:
            return self._yy[-1] - xy**2, np.zeros(1), xy > 0
        xs = 2 * self._tree.sum_below(x)
        xy = xy - self._sum_from_root(self._length * xs)
        curve, pull = self._ss - xs**2, self._sy - xy * xs
        is_flat = curve <= _TIE * len(tips)  # the branch parts one date from another
        height = np.where(is_flat, self._length / 2, -pull / np.where(is_flat, 1, curve))
        height = height.clip(0, self._length.clip(0))
        squares = self._yy - xy**2 + height * (2 * pull + height * curve)
        return np.where(self._ss > 0, squares, np.inf), height, xy + height * xs > 0

    def root_at_best(self, dates: Floats) -> Tree:
        squares, height, rises = self.fit(dates, anywhere=True)
        if np.isfinite(squares[rises]).any():
            squares = np.where(rises, squares, np.inf)
        node = int(self._preorder[np.argmax(squares[self._preorder] <= squares.min() + self.tie)])
        tree = root_on_branch(self._tree, node, height[node])
        return replace(tree, history=replace(tree.history, root="dates", outgroup=()))
