"""The metrics for points and for words. `--help` reads this, so it imports nothing heavy.

A metric on points goes through the features, adding the gap in each to a total, then turns the
total into a distance. A wider gap never gives a smaller distance, which spatial trees rely on.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

from phylocah.runtime.jit.kernels import helper

Add = Callable[[float, float, float], float]  # total, gap, the gap that rounding alone can make
Finish = Callable[[float], float]


@helper
def _add_square(total: float, gap: float, noise: float) -> float:
    return total + gap * gap


@helper
def _add_length(total: float, gap: float, noise: float) -> float:
    return total + abs(gap)


@helper
def _keep_longest(total: float, gap: float, noise: float) -> float:
    return max(total, abs(gap))


@helper
def _count(total: float, gap: float, noise: float) -> float:
    return total + (1.0 if abs(gap) > noise else 0.0)


@helper
def _root(total: float) -> float:
    return sqrt(total)


@helper
def _half(total: float) -> float:
    return total / 2


@helper
def _whole(total: float) -> float:
    return total


@dataclass(frozen=True)
class Metric:
    name: str
    meaning: str


@dataclass(frozen=True)
class PointMetric(Metric):
    add: Add
    finish: Finish = _whole
    angular: bool = False  # vectors are first brought to length 1


POINT_METRICS = {
    metric.name: metric
    for metric in (
        PointMetric("euclidean", "the length of the straight line", _add_square, _root),
        PointMetric("sqeuclidean", "the square of the Euclidean distance", _add_square),
        PointMetric("manhattan", "the sum of the absolute differences", _add_length),
        PointMetric("chebyshev", "the largest absolute difference", _keep_longest),
        # Between unit vectors 1 - cos is half the squared distance, which keeps small angles exact.
        PointMetric("cosine", "1 minus the cosine of the angle", _add_square, _half, angular=True),
        PointMetric("hamming", "the number of features that differ", _count),
        PointMetric("chi2", "the chi-square distance between rows of counts", _add_square, _root),
        # `Points` divides this count by the features that either point has.
        PointMetric("jaccard", "the share of the features present that one lacks", _add_length),
    )
}

WORD_METRICS = {
    metric.name: metric
    for metric in (
        Metric("edit", "the fewest letters to insert, delete or replace (Levenshtein)"),
        Metric("hamming", "the number of places that differ, in words of one length"),
    )
}
