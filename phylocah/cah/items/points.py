"""Points with coordinates, under a metric."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from phylocah.cah.items import scaling
from phylocah.cah.items.metrics import POINT_METRICS, Add, Finish
from phylocah.cah.items.names import Names, check_names
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.items.weights import EVEN, check_weights, weight_column
from phylocah.errors import PhylocahError, look_up_choice
from phylocah.messages import phrase
from phylocah.runtime.arrays import Floats, Ints, frozen
from phylocah.runtime.jit.kernels import Kernel, helper

# Ward's rule on squared distances takes fourth powers, which must stay finite.
# Where all are below the inverse of this, those powers would round to 0.
MAX_COORDINATE = 1e60
_MOST_QUICK_FEATURES = 12

Weights = ArrayLike | str | None


class Points(Pairs):
    """Named points: `values` has a row for each and a column for each of the `features`.

    A 1-D array is points on a line. `standardize` gives each feature mean 0 and variance 1,
    dividing by n as the courses and scikit-learn do (R's `scale` divides by n - 1).

    `weights` is a number for each point, the name of the feature that holds them, or "1/n". Under
    chi2, a row weighs by default its share of the grand total. `given` is the table as it came,
    and `values` what the metric compares.
    """

    kind = "points"

    def __init__(
        self,
        values: ArrayLike,
        names: Iterable[object] | None = None,
        *,
        features: Iterable[object] | None = None,
        metric: str = "euclidean",
        standardize: bool = False,
        weights: Weights = None,
    ) -> None:
        rule = look_up_choice(metric, POINT_METRICS, "metric")
        table = _as_table(values)
        if hasattr(values, "iloc"):  # a DataFrame or a Series brings its labels
            names = getattr(values, "index", None) if names is None else names
            features = getattr(values, "columns", None) if features is None else features
        self.names = check_names(names, len(table))
        self.features = _feature_names(features, table.shape[1])
        self.metric, self.standardized = rule.name, standardize
        if isinstance(weights, str) and weights != EVEN:
            column = weight_column(weights, self.features)
            weights, table = table[:, column], np.delete(table, column, axis=1)
            self.features = self.features[:column] + self.features[column + 1 :]
        self._check_range(table)
        self.given = frozen(table)
        self.weights = None if weights is None else check_weights(weights, self.names)
        self.asked_weights = weights if isinstance(weights, str) else self.weights
        self.values = frozen(self._scale())
        if rule.name == "chi2" and weights is None:
            self.weights = check_weights(scaling.masses(table)[0], self.names)
        if rule.angular and not (directed := self.values.any(axis=1)).all():
            names = [self.names[k] for k in np.flatnonzero(~directed)]
            raise PhylocahError(
                "items.no-direction",
                standardize and "items.after-standardizing",
                "items.other-metric",
                names=names,
            )

    def measure(
        self,
        metric: str | None = None,
        standardize: bool = False,
        weights: Weights = None,
        **_: object,
    ) -> "Points":
        """Return these points under other settings; None and False keep them as they are."""
        standardize = standardize or self.standardized
        if metric in (None, self.metric) and standardize == self.standardized and weights is None:
            return self
        weights = self.asked_weights if weights is None else weights
        return self._remake(self.given, self.names, metric or self.metric, standardize, weights)

    def take(self, rows: Ints) -> "Points":
        """Return these points alone, scaled and weighted as if there had been no others."""
        asked = self.asked_weights
        weights = asked[rows] if isinstance(asked, np.ndarray) else asked
        names = self.names.take(rows)
        return self._remake(self.given[rows], names, self.metric, self.standardized, weights)

    def _remake(
        self, table: Floats, names: Names, metric: str, standardize: bool, weights: Weights
    ) -> "Points":
        points = Points(
            table,
            names,
            features=self.features,
            metric=metric,
            standardize=standardize,
            weights=weights,
        )
        points.history = self.history
        return points

    @property
    def description(self) -> str:
        is_plain, is_raw = self.asked_weights is None, not self.standardized
        points = phrase(
            "{n} {n:point|points}" if is_plain else "{n} weighted {n:point|points}", n=len(self)
        )
        features = phrase(
            "{n} {n:feature|features}" if is_raw else "{n} standardized {n:feature|features}",
            n=len(self.features),
        )
        return f"{points}, {features}, {phrase('metric {name}', name=self.metric)}"

    @property
    def is_euclidean(self) -> bool:
        """Whether distances are straight lines between the `values`, which then have an inertia."""
        return self.metric in ("euclidean", "chi2")

    @property
    def unscaled(self) -> Floats:
        """The table by which to describe a class: in its own units, as shares, or as 0 and 1."""
        if self.metric == "chi2":
            return scaling.profiles(self.given)
        return self.given if self.standardized else self.values

    @cached_property
    def twins(self) -> Ints:
        rows = self.values.view(f"V{self.values[0].nbytes}").ravel()
        return frozen(np.unique(rows, return_inverse=True)[1])

    @cached_property
    def positions(self) -> Floats:
        """The coordinates that the metric compares: `values`, at length 1 under cosine."""
        return frozen(self._positions(self.values))

    @cached_property
    def noise(self) -> Floats:
        """For each feature, a gap that no two points have but that rounding may give a mean."""
        steps = np.diff(np.sort(self.values, axis=0), axis=0)
        least = steps.min(axis=0, where=steps > 0, initial=np.inf)
        return np.minimum(least / 2, 1e-12 * np.abs(self.values).max(axis=0))

    @property
    def is_quick(self) -> bool:
        return len(self.features) <= _MOST_QUICK_FEATURES

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self._table(self.positions.take(rows, 0), self.positions.take(columns, 0))

    def between(self, a: Floats, b: Floats) -> float:
        """Return the distance between two vectors of coordinates, such as two barycentres."""
        return float(self._table(self._positions(a[None]), self._positions(b[None]))[0, 0])

    def distances_to_barycentre(self, members: Ints, weights: Floats) -> Floats:
        rows = self.values[members]
        if self.metric not in ("cosine", "jaccard"):  # the others look at gaps alone
            rows -= rows[0]  # far from the origin, rounding would choose between two members
        centre = scaling.barycentre(rows, weights)
        return self._table(self._positions(centre[None]), self._positions(rows))[0]

    def _table(self, rows: Floats, columns: Floats) -> Floats:
        rule, table = POINT_METRICS[self.metric], np.zeros((len(rows), len(columns)))
        measure = _measuring(rule.add, rule.finish).sized(2 * len(self) * self.values.size)
        measure(rows, columns.T.copy(), self.noise, table)
        if self.metric == "jaccard":
            # Both sizes and the features that differ count twice what either has.
            twice_either = rows.sum(axis=1)[:, None] + columns.sum(axis=1) + table
            np.divide(2 * table, twice_either, out=table, where=table > 0)
        return table

    def _positions(self, vectors: Floats) -> Floats:
        if POINT_METRICS[self.metric].angular:
            vectors = vectors.copy()
            _normalize_rows.sized(5 * self.values.size)(vectors)
        return vectors

    def _check_range(self, table: Floats) -> None:
        if 0 < (largest := np.abs(table).max()) < 1 / MAX_COORDINATE:
            raise PhylocahError("items.tiny-coordinates", largest=largest)
        if not (good := np.abs(table) <= MAX_COORDINATE).all():
            row, column = np.unravel_index(good.argmin(), good.shape)
            value = table[row, column]
            raise PhylocahError(
                "items.missing-coordinate" if np.isnan(value) else "items.huge-coordinate",
                name=self.names[row],
                feature=self.features[column],
                value=value,
                most=MAX_COORDINATE,
            )

    def _scale(self) -> Floats:
        table = self.given
        if self.metric not in ("chi2", "jaccard"):
            if self.standardized:
                return scaling.standardize(table, self.features, self.weights)
            return table
        if self.standardized:
            raise PhylocahError("items.counts-standardized", metric=self.metric)
        if table.min() < 0:
            row, column = np.argwhere(table < 0)[0]
            raise PhylocahError(
                "items.negative-count",
                metric=self.metric,
                name=self.names[row],
                feature=self.features[column],
                value=table[row, column],
            )
        if self.metric == "jaccard":
            return (table > 0).astype(float)
        return scaling.chi2_coordinates(table, self.names)


def has_barycentres(pairs: Pairs) -> TypeGuard[Points]:
    """Tell whether these are points that can be averaged, which sets of features cannot."""
    return isinstance(pairs, Points) and pairs.metric != "jaccard"


def weights_of(pairs: Pairs) -> Floats | None:
    """Return the weights of points, or of those that a stored matrix comes from."""
    return pairs.source.weights if isinstance(pairs.source, Points) else None


def has_asked_weights(pairs: Pairs) -> bool:
    """Tell whether the weights are the user's, and not those that chi2 brings."""
    return isinstance(pairs.source, Points) and pairs.source.asked_weights is not None


def _as_table(values: ArrayLike) -> Floats:
    try:
        table = None if np.iscomplexobj(values) else np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise PhylocahError("items.points-not-numbers", detail=str(error)) from None
    if table is None:
        raise PhylocahError("items.complex-points")
    if table.ndim not in (1, 2) or table.shape[1:] == (0,):
        raise PhylocahError("items.points-shape", shape=str(table.shape))
    table += 0.0  # -0.0 becomes 0.0, so that equal points have equal bytes
    return table[:, None].copy() if table.ndim == 1 else table


def _feature_names(features: Iterable[object] | None, count: int) -> tuple[str, ...]:
    names = tuple(f"x{k + 1}" for k in range(count)) if features is None else (*map(str, features),)
    if len(names) != count:
        raise PhylocahError("items.feature-count", given=len(names), count=count)
    return names


@helper
def normalize(vector: Floats) -> None:
    """Bring a vector to length 1, unless it is 0."""
    longest = squares = 0.0
    for k in range(len(vector)):
        longest = max(longest, abs(vector[k]))
    if longest > 0:
        for k in range(len(vector)):
            vector[k] /= longest  # multiples of one vector now have the very same bits
            squares += vector[k] * vector[k]
        for k in range(len(vector)):
            vector[k] /= np.sqrt(squares)


@Kernel
def _normalize_rows(vectors: Floats) -> None:
    for row in range(len(vectors)):
        normalize(vectors[row])


@cache
def _measuring(add: Add, finish: Finish) -> Kernel[Any]:
    @Kernel
    def measure(rows: Floats, by_feature: Floats, noise: Floats, table: Floats) -> None:
        for row in range(len(rows)):
            line = table[row]
            for feature in range(len(by_feature)):
                own, others, blur = rows[row, feature], by_feature[feature], noise[feature]
                for k in range(len(line)):
                    line[k] = add(line[k], own - others[k], blur)
            for k in range(len(line)):
                line[k] = finish(line[k])

    return measure
