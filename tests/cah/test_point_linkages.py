"""Every linkage on points, against its definition, SciPy, published answers and the matrix."""

import subprocess
import sys
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist

from phylocah.cah.engine import barycentres, kdtree, kdtree_mst, strategies
from phylocah.cah.engine.linkages import BY_NAME, LINKAGES
from phylocah.cah.engine.medoids import medoid
from phylocah.cah.engine.strategies import agglomerate, takes_as_euclidean
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.metrics import POINT_METRICS
from phylocah.cah.items.objects import Objects
from phylocah.cah.items.points import Points
from phylocah.cah.items.scaling import barycentre
from phylocah.cah.items.words import Words
from phylocah.errors import PhylocahError
from phylocah.runtime import workers

METHODS = [linkage.name for linkage in LINKAGES]
# Those that take any coordinates; test_inertia.py has the two for counts.
METRICS = [name for name in POINT_METRICS if name not in ("chi2", "jaccard")]


def cluster(pairs, method):
    return agglomerate(pairs, BY_NAME[method])


def history(tree):
    """Return the two sets of items of each merge."""
    members = [frozenset([item]) for item in range(len(tree))]
    for left, right in tree.merges:
        members.append(members[left] | members[right])
    return [{members[left], members[right]} for left, right in tree.merges]


def assert_same(tree, other):
    np.testing.assert_array_equal(tree.merges, other.merges)
    np.testing.assert_allclose(tree.levels, other.levels, rtol=1e-10)


@pytest.fixture
def always_a_tree(monkeypatch):
    monkeypatch.setattr(kdtree, "LARGEST_LONE_LEAF", 0)
    monkeypatch.setattr(strategies, "LARGEST_LONE_LEAF", 0)
    for module in (barycentres, kdtree_mst):
        monkeypatch.setattr(module, "COORDINATES_PER_CALL", 5000)


def apart(a, b, metric):
    """The metrics, on vectors of fractions."""
    gaps = abs(a - b)
    return {
        "euclidean": lambda: (gaps @ gaps) ** 0.5,
        "sqeuclidean": lambda: gaps @ gaps,
        "manhattan": gaps.sum,
        "chebyshev": gaps.max,
        "cosine": lambda: 1 - float((a @ b) ** 2 / (a @ a) / (b @ b)) ** 0.5,  # acute angles
        "hamming": lambda: np.count_nonzero(gaps),
    }[metric]() * 1.0


def first_least(candidates, value):
    values = [value(candidate) for candidate in candidates]
    return next(c for c, v in zip(candidates, values, strict=True) if v <= min(values) + 1e-12)


def by_definition(rows, method, metric):
    rows = np.array([[Fraction(str(value)) for value in row] for row in rows])

    def centre(group):
        mean = rows[group].sum(axis=0) / len(group)
        if method == "medoid":
            return rows[first_least(group, lambda item: apart(rows[item], mean, metric))]
        return mean

    def level(pair):
        a, b = pair
        if method == "single":
            return min(apart(rows[i], rows[j], metric) for i in a for j in b)
        factor = len(a) * len(b) / (len(a) + len(b))
        weight = {"ward": (2 * factor) ** 0.5, "ward-course": factor}.get(method, 1)
        return weight * apart(centres[a[0]], centres[b[0]], metric)

    groups, merges, levels = [[item] for item in range(len(rows))], [], []
    while len(groups) > 1:
        centres = {group[0]: centre(group) for group in groups}
        pairs = list(combinations(groups, 2))
        copies = [(a, b) for a, b in pairs if (rows[a + b] == rows[a[0]]).all()]
        a, b = first_least(copies or pairs, level)
        merges.append({frozenset(a), frozenset(b)})
        levels.append(level((a, b)))
        groups = sorted([group for group in groups if group not in (a, b)] + [sorted(a + b)])
    return merges, levels


@pytest.mark.parametrize("kind", ["spread", "whole", "tenths"])
@pytest.mark.parametrize(
    ("method", "metric"),
    [("ward", "euclidean")]
    + [(how, metric) for how in ("centroid", "ward-course", "medoid") for metric in METRICS],
)
def test_linkage_follows_its_definition(method, metric, kind):
    random = np.random.default_rng(3)
    rows = random.random((16, 3)) if kind == "spread" else random.integers(1, 4, (16, 3))
    rows = rows / 10 if kind == "tenths" else rows
    tree = cluster(Points(rows, metric=metric), method)
    merges, levels = by_definition(rows, method, metric)
    assert history(tree) == merges
    np.testing.assert_allclose(tree.levels, levels, atol=1e-12)


def test_single_linkage_in_a_tree_follows_its_definition(always_a_tree):
    rows = np.random.default_rng(4).random((20, 2))
    tree = cluster(Points(rows), "single")
    merges, levels = by_definition(rows, "single", "euclidean")
    assert history(tree) == merges
    np.testing.assert_allclose(tree.levels, levels)


@pytest.mark.parametrize("features", [1, 2, 12])
@pytest.mark.parametrize(
    "method", ["single", "complete", "average", "weighted", "centroid", "median", "ward"]
)
def test_equal_to_scipy(method, features, always_a_tree):
    rows = np.random.default_rng(features).normal(size=(700, features))
    expected = hierarchy.linkage(rows, method)
    np.testing.assert_allclose(cluster(Points(rows), method).linkage, expected, rtol=1e-7)


def shapes():
    random, k = np.random.default_rng(5), np.arange(600)
    grid = np.column_stack([k // 25, k % 25])
    return {
        "grid": grid,
        "shuffled grid": random.permutation(grid),
        "far grid": grid + 1e12,
        "cube with copies": random.integers(0, 9, (600, 3)),
        "line": k,
        "ladder": 1.1**k,
        "blobs": random.normal(size=(600, 2)) + 1000 * random.random((7, 2))[k % 7],
        "simplex": np.eye(70),
    }


@pytest.mark.parametrize("shape", shapes())
@pytest.mark.parametrize("method", ["single", "centroid", "ward", "ward-course", "medoid"])
def test_coordinates_agree_with_the_matrix(method, shape, always_a_tree):
    points = Points(shapes()[shape])
    assert_same(cluster(points, method), cluster(DistanceMatrix.of(points), method))


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "cosine", "hamming"])
@pytest.mark.parametrize("method", ["single", "ward-course"])
def test_the_tree_changes_no_result(method, metric, request, uncompiled):
    points = Points(np.random.default_rng(6).integers(1, 8, (150, 3)), metric=metric)
    without = cluster(points, method)
    request.getfixturevalue("always_a_tree")
    np.testing.assert_array_equal(cluster(points, method).linkage, without.linkage)


@pytest.mark.parametrize("method", METHODS)
def test_neither_record_order_nor_threads_matter(method, always_a_tree):
    random = np.random.default_rng(7)
    rows, shuffle = random.integers(0, 25, (600, 2)), random.permutation(600)
    with workers.using(threads=1):
        tree = cluster(Points(rows, range(600), standardize=True), method)
    with workers.using(threads=3):
        other = cluster(Points(rows[shuffle], shuffle, standardize=True), method)
    renamed = np.concatenate([shuffle, np.arange(600, 1199)])[other.merges]
    np.testing.assert_array_equal(np.sort(renamed), tree.merges)
    np.testing.assert_array_equal(other.levels, tree.levels)


@pytest.mark.parametrize("method", METHODS)
def test_every_kind_of_pairs_gives_one_tree(method):
    lengths = [1, 2, 4, 8, 15, 27]
    expected = cluster(DistanceMatrix(pdist(np.c_[lengths])), method)
    assert_same(cluster(Points(lengths), method), expected)
    assert_same(cluster(Words(["a" * length for length in lengths]), method), expected)
    assert_same(cluster(Objects(lengths, lambda a, b: abs(a - b)), method), expected)


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("method", METHODS)
def test_identical_points_merge_at_zero(method, count):
    for pairs in (Points(np.ones((count, 2))), Words(["a"] * count)):
        assert cluster(pairs, method).levels.tolist() == [0] * (count - 1)


@pytest.mark.parametrize("method", ["ward", "median"])
def test_ward_and_median_take_another_metric_as_a_matrix(method):
    rows = np.random.default_rng(8).random((30, 3))
    points = Points(rows, metric="manhattan")
    expected = hierarchy.linkage(pdist(rows, "cityblock"), method)
    np.testing.assert_allclose(cluster(points, method).linkage, expected)


def test_who_takes_distances_as_euclidean():
    def methods(pairs):
        return {linkage.name for linkage in LINKAGES if takes_as_euclidean(pairs, linkage)}

    assert methods(Points([1, 2])) == set()
    assert methods(Points([1, 2], metric="manhattan")) == {"ward", "median"}
    assert methods(Words(["a", "b"])) == {"ward", "median", "centroid", "ward-course", "medoid"}


@pytest.mark.parametrize("metric", METRICS)
def test_barycentres_and_medoids_give_back_the_levels(metric, uncompiled):
    points = Points(np.random.default_rng(9).integers(1, 5, (40, 3)) / 10, metric=metric)
    for method, centre in [
        ("centroid", lambda group: barycentre(points.values[sorted(group)], np.ones(len(group)))),
        ("medoid", lambda group: points.values[medoid(points, list(group))]),
    ]:
        tree = cluster(points, method)
        levels = [points.between(*map(centre, pair)) for pair in history(tree)]
        np.testing.assert_allclose(levels, tree.levels, atol=1e-14)


def test_medoid_of_a_matrix_has_the_least_sum_of_squares():
    rows = np.random.default_rng(10).integers(0, 4, (40, 4))
    square = cdist(rows, rows, "cityblock")
    matrix = DistanceMatrix(square)
    tree, groups = cluster(matrix, "medoid"), {frozenset([item]) for item in range(40)}

    def centre(group):
        return first_least(sorted(group), lambda item: (square[item, list(group)] ** 2).sum())

    for pair, level in zip(history(tree), tree.levels, strict=True):
        assert [medoid(matrix, list(group)) for group in pair] == list(map(centre, pair))
        least = min(square[a, b] for a, b in combinations(map(centre, groups), 2))
        assert level == least == square[tuple(map(centre, pair))]
        groups = groups - pair | {frozenset.union(*pair)}


def test_the_two_wards_differ():
    points = Points([0, 1, 4, 8.4], "ABCD")
    course, usual = cluster(points, "ward-course"), cluster(points, "ward")
    np.testing.assert_allclose(course.levels, [0.5, 2.2, 5.7])
    np.testing.assert_allclose(usual.levels, [1, 4.0415, 8.2466], atol=5e-5)
    assert (course.cut(2).tolist(), usual.cut(2).tolist()) == ([1, 1, 2, 2], [1, 1, 1, 2])


def test_six_points(shared):
    rows = np.loadtxt(shared / "tables/six_points.csv", delimiter=",", skiprows=1, usecols=(1, 2))
    tree = cluster(Points(rows, "ABCDEF"), "upgma")
    made = ["".join(sorted("ABCDEF"[k] for k in frozenset.union(*pair))) for pair in history(tree)]
    assert made == ["BE", "BCE", "AF", "BCDE", "ABCDEF"]
    assert tree.cut(4).tolist() == [2, 1, 1, 3, 1, 4]


def test_jury(shared):
    text = (shared / "tables/jury_petit_suisse_points.txt").read_text(encoding="utf-8")
    rows = np.loadtxt(text.replace(",", ".").splitlines(), skiprows=1, usecols=range(1, 5))
    assert cluster(Points(rows), "single").levels.round(2).tolist() == [1.58, 1.73, 2.65, 3.54]


@pytest.mark.parametrize("method", ["single", "centroid", "ward", "ward-course"])
def test_many_points_need_no_table_of_distances(method, monkeypatch):
    monkeypatch.setattr(Points, "block", None)
    corners = 100 * np.array([[0, 0], [0, 1], [1, 0]]).repeat(4000, axis=0)
    tree = cluster(Points(corners + np.random.default_rng(11).random((12_000, 2))), method)
    assert tree.cut(3).tolist() == [1] * 4000 + [2] * 4000 + [3] * 4000


@pytest.mark.parametrize("method", strategies.MAX_ITEMS)
def test_too_many_items_are_refused(method):
    limit = strategies.MAX_ITEMS[method]
    with pytest.raises(PhylocahError, match=f"takes {limit:,} items at most"):
        cluster(Points(np.arange(limit + 1)), method)


def test_a_small_job_loads_nothing_heavy_and_equals_the_compiled_one():
    script = """
import sys
import numpy as np
from phylocah.cah.engine import strategies
from phylocah.cah.engine import linkages
from phylocah.cah.items import points
from phylocah.cah.results import quality
from phylocah.runtime.jit import kernels

def run():
    rows = np.random.default_rng(0).integers(1, 5, (25, 3)) / 10
    for metric in ("euclidean", "cosine"):
        for linkage in linkages.LINKAGES:
            tree = strategies.agglomerate(points.Points(rows, metric=metric), linkage)
            quality.cophenetic_correlation(tree, 300)
            if linkage.any_metric:
                yield tree.linkage

plain = list(run())
assert not {"numba", "scipy"} & set(sys.modules)
with kernels.repeated(10**9):
    np.testing.assert_array_equal(list(run()), plain)
assert "numba" in sys.modules
"""
    subprocess.run([sys.executable, "-W", "error::RuntimeWarning", "-c", script], check=True)


def test_points_whose_squared_gaps_would_round_to_zero_are_refused():
    with pytest.raises(PhylocahError, match="largest coordinate is 4e-200, too small"):
        Points([1e-200, -4e-200, 0])
