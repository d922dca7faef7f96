"""Coordinates, barycentres and the distances between them, written out."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from phylocah.cah.items.metrics import POINT_METRICS
from phylocah.cah.items.points import Points
from phylocah.cah.items.scaling import barycentre
from phylocah.view.lesson.document import Block, Equations, Paragraph
from phylocah.view.lesson.nodes import Cast
from phylocah.view.lesson.sections.matrices import make_exact
from phylocah.view.lesson.wording import Term, Value, Voice, take_root

MOST_FEATURES = 6  # with more, coordinates are not written out

# What a feature contributes, what stands between two contributions, and what encloses them all.
_FORMS = {
    "euclidean": ("({} − {})²", " + ", "√({})"),
    "chi2": ("({} − {})²", " + ", "√({})"),
    "sqeuclidean": ("({} − {})²", " + ", "{}"),
    "manhattan": ("|{} − {}|", " + ", "{}"),
    "chebyshev": ("|{} − {}|", "; ", "max({})"),
}


def write_vector(say: Voice, coordinates: Iterable[Term]) -> Term:
    terms = list(coordinates)
    return say.math("({})" if len(terms) > 1 else "{}", Term.join(say.comma, terms))


def measure(points: Points, u: Sequence[Value], v: Sequence[Value]) -> Value:
    if points.metric == "jaccard":
        both, either = _count_overlap(u, v)
        return 1 - Fraction(both, either) if either else Fraction(0)
    if points.metric in _FORMS and isinstance(u[0], Fraction):
        total = _sum_features(points, u, v)
        return take_root(total) if points.is_euclidean else total
    return points.between(np.array(u, dtype=float), np.array(v, dtype=float))


def work_out(say: Voice, points: Points, u: Sequence[Value], v: Sequence[Value]) -> list[Term]:
    """Return the distance in numbers, short of its result."""
    if points.metric == "jaccard":
        return [say.math("1 − {} / {}", *_count_overlap(u, v))] if any(u) or any(v) else []
    if len(u) > MOST_FEATURES:
        return []
    both = list(zip(u, v, strict=True))
    if points.metric == "hamming":
        differ = (abs(x - y) > noise for (x, y), noise in zip(both, points.noise, strict=True))
        return [say.total(map(int, differ))]
    if points.metric == "cosine":
        if not (any(u) and any(v)):
            return []  # a barycentre at the origin has no direction
        dot = Term.join(" + ", (say.math("{} × {}", x, y) for x, y in both))
        norms = [Term.join(" + ", (say.math("{}²", x) for x in side)) for side in (u, v)]
        return [say.math("1 − ({}) / (√({}) × √({}))", dot, *norms)]
    if len(u) == 1 and points.metric != "sqeuclidean":
        return [say.math("|{} − {}|", *both[0])]
    each, between, around = _FORMS[points.metric]
    parts = Term.join(say.math(between).text, (say.math(each, x, y) for x, y in both))
    terms = [say.math(around, parts)]
    if points.metric == "euclidean" and isinstance(u[0], Fraction):
        terms.append(say.math("√({})", say.exact(_sum_features(points, u, v))))
    return terms


def _count_overlap(u: Sequence[Value], v: Sequence[Value]) -> tuple[int, int]:
    """Return how many features both points have, and how many either has."""
    return int(sum(map(min, u, v))), int(sum(map(max, u, v)))


def _sum_features(points: Points, u: Sequence[Value], v: Sequence[Value]) -> Value:
    total: Value = Fraction(0)
    for x, y in zip(u, v, strict=True):
        total = POINT_METRICS[points.metric].add(total, x - y, 0)  # type: ignore[arg-type]
    return total


class Centres:
    """The barycentre of each node, in fractions where the coordinates are few and whole."""

    def __init__(self, cast: Cast, say: Voice) -> None:
        assert isinstance(cast.pairs, Points)
        self.cast, self.say, self.points = cast, say, cast.pairs
        self._values = make_exact(self.points.values) if cast.whole else self.points.values
        self._known: dict[int, list[Value]] = {}

    def __getitem__(self, node: int) -> list[Value]:
        if node not in self._known:
            members = self.cast.members(node)
            rows, weights = self._values[members], np.array([self.cast.weights[k] for k in members])
            if rows.dtype == object:
                centre = weights.astype(object) @ rows / self.cast.weights[node]
            else:
                centre = barycentre(rows.astype(float, copy=False), weights.astype(float))
            self._known[node] = centre.tolist()
        return self._known[node]

    def work_out(self, node: int) -> Iterator[Block]:
        if len(self.points.features) > MOST_FEATURES:
            return
        cast, say, (a, b) = self.cast, self.say, self.cast.children[node]
        formula = "({0} × {2} + {1} × {3}) / ({0} + {1})"
        sizes, parts = (cast.weights[a], cast.weights[b]), (self[a], self[b])
        written = say.operand if len(self[node]) == 1 else say.exact
        line = [
            cast.of("g", node),
            say.math(formula, *sizes, cast.of("g", a), cast.of("g", b)),
            say.math(formula, *sizes, *(write_vector(say, map(written, part)) for part in parts)),
            write_vector(say, map(say.exact, self[node])),
            write_vector(say, map(say.decimal, self[node])),
        ]
        yield from (Paragraph(say("new_barycentre")), Equations(line))
