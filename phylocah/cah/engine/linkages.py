"""The linkages: how far a merged cluster A+B is from another cluster C.

An update rule gets the three old values `ac`, `bc`, `ab` and the sizes `a`, `b`, `c`. It is plain
arithmetic, so the same rule runs in a kernel and on a lesson's exact fractions.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from phylocah.runtime.jit.kernels import helper

Update = Callable[[float, float, float, float, float, float], float]
Start = Callable[[Any, Any, Any], Any]  # it also runs on whole arrays


@helper
def _average(ac: float, bc: float, ab: float, a: float, b: float, c: float) -> float:
    return (a * ac + b * bc) / (a + b)


@helper
def _weighted(ac: float, bc: float, ab: float, a: float, b: float, c: float) -> float:
    return (ac + bc) / 2


@helper
def _single(ac: float, bc: float, ab: float, a: float, b: float, c: float) -> float:
    return min(ac, bc)


@helper
def _complete(ac: float, bc: float, ab: float, a: float, b: float, c: float) -> float:
    return max(ac, bc)


@helper
def _centroid(ac: float, bc: float, ab: float, a: float, b: float, c: float) -> float:
    return (a * ac + b * bc - a * b * ab / (a + b)) / (a + b)


@helper
def _median(ac: float, bc: float, ab: float, a: float, b: float, c: float) -> float:
    return (ac + bc) / 2 - ab / 4


@helper
def _ward(ac: float, bc: float, ab: float, a: float, b: float, c: float) -> float:
    return ((a + c) * ac + (b + c) * bc - c * ab) / (a + b + c)


@helper
def ward_factor(a: Any, b: Any) -> Any:
    return a * b / (a + b)


@helper
def _ward_course(ac: float, bc: float, ab: float, a: float, b: float, c: float) -> float:
    # Back to squared distances between barycentres, which the centroid rule updates.
    ac, bc, ab = ac / ward_factor(a, c), bc / ward_factor(b, c), ab / ward_factor(a, b)
    return ward_factor(a + b, c) * max(0, _centroid(ac * ac, bc * bc, ab * ab, a, b, c)) ** 0.5


@helper
def _square(distance: float, a: float, b: float) -> float:
    return distance * distance


@helper
def _twice_inertia_gain(distance: float, a: float, b: float) -> float:
    return 2 * ward_factor(a, b) * distance * distance


@helper
def _weigh(distance: float, a: float, b: float) -> float:
    return ward_factor(a, b) * distance


@dataclass(frozen=True)
class Linkage:
    name: str
    aliases: tuple[str, ...]
    meaning: str
    update: Update | None = None  # None where no rule on old values exists
    formula: str = ""  # the rule as printed; {ac}, {bc}, {ab} are levels, {a}, {b}, {c} sizes
    start: Start | None = None  # the value between a and b copies of two items, if not the distance
    squared: bool = False  # the rule works on the squares of levels
    reducible: bool = False  # a merge never brings a cluster closer, so levels only rise
    between: bool = False  # the rule gives a value between `ac` and `bc`, whatever `ab` and `c`
    barycentric: bool = False  # it takes the distances of a bare matrix as Euclidean
    any_metric: bool = False  # on points, it measures from barycentres under their own metric
    weighs: bool = False  # sizes enter its definition, so weights can take their place
    title: str = ""  # in a paper, if not "<name> linkage"
    citation: str = ""


_SOKAL = "Sokal and Michener (1958). Univ. Kansas Sci. Bull. 38:1409–1438"
_rising = partial(Linkage, reducible=True)
_on_points = partial(Linkage, barycentric=True, any_metric=True)
LINKAGES = (
    _rising(
        "upgma",
        ("average", "lien-moyen"),
        "the mean of the distances between members",
        _average,
        "({a} × {ac} + {b} × {bc}) / ({a} + {b})",
        between=True,
        weighs=True,
        title="UPGMA",
        citation=_SOKAL,
    ),
    _rising(
        "wpgma",
        ("weighted",),
        "the mean of the two old distances, whatever the sizes",
        _weighted,
        "({ac} + {bc}) / 2",
        between=True,
        title="WPGMA",
        citation=_SOKAL,
    ),
    _rising(
        "single",
        ("lien-minimum", "saut-minimum"),
        "the distance between the closest members",
        _single,
        "min({ac}; {bc})",
    ),
    _rising(
        "complete",
        ("lien-maximum", "saut-maximum", "diametre"),
        "the distance between the furthest members",
        _complete,
        "max({ac}; {bc})",
        between=True,
    ),
    _on_points(
        "centroid",
        ("barycentre",),
        "dist(g1, g2), between the barycentres",
        _centroid,
        "√(({a} × {ac}² + {b} × {bc}² − {a} × {b} × {ab}² / ({a} + {b})) / ({a} + {b}))",
        _square,
        squared=True,
        weighs=True,
    ),
    Linkage(
        "median",
        (),
        "as centroid, but a merged cluster stands midway between its two parts",
        _median,
        "√(({ac}² + {bc}²) / 2 − {ab}² / 4)",
        _square,
        squared=True,
        barycentric=True,
    ),
    _rising(
        "ward",
        ("ward.d2",),
        "the usual Ward (SciPy, R's ward.D2): least gain in inertia, n1*n2/(n1+n2) * dist(g1, g2)²",
        _ward,
        "√((({a} + {c}) × {ac}² + ({b} + {c}) × {bc}² − {c} × {ab}²) / ({a} + {b} + {c}))",
        _twice_inertia_gain,
        squared=True,
        barycentric=True,
        weighs=True,
        title="Ward's method",
        citation="Ward (1963). J. Am. Stat. Assoc. 58:236–244",
    ),
    _on_points(
        "ward-course",
        (),
        "the course's Ward: n1*n2/(n1+n2) * dist(g1, g2), the distance NOT squared",
        _ward_course,
        start=_weigh,
        weighs=True,
        title="Ward's weighting of unsquared distances between barycentres",
    ),
    _on_points("medoid", (), "the distance between the members closest to each barycentre"),
    Linkage(
        "divisive",
        ("diana",),
        "top-down: split the widest cluster, as R's diana does",
        title="divisive analysis (DIANA)",
    ),
)

BY_NAME = {name: linkage for linkage in LINKAGES for name in (linkage.name, *linkage.aliases)}
