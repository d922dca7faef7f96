"""Cophenetic correlation and silhouette, against SciPy and their definitions."""

from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.engine.strategies import agglomerate
from phylocah.cah.items import members
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.points import Points
from phylocah.cah.results.quality import cophenetic_correlation, silhouette
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.runtime import workers

UPGMA = BY_NAME["upgma"]


@pytest.mark.parametrize("count", [3, 40, 257, 258, 513, 900])
@pytest.mark.parametrize("method", ["average", "single", "centroid"])
def test_correlation_equals_scipy(method, count):
    rows = np.random.default_rng(count).random((count, 3))
    expected = hierarchy.cophenet(hierarchy.linkage(rows, method), pdist(rows))[0]
    tree = agglomerate(Points(rows), BY_NAME[method])
    assert cophenetic_correlation(tree) == pytest.approx(expected, rel=1e-11)
    assert cophenetic_correlation(tree, sample=1000) == cophenetic_correlation(tree)


def test_a_tree_counts_the_lengths_of_its_paths():
    # ((a:1,c:2):3,b:4,d:5), whose paths are ab, ac, ad, bc, bd, cd:
    paths, distances = [8, 3, 9, 9, 9, 10], [7, 3, 9, 8, 11, 10]
    matrix = DistanceMatrix(distances, "abcd")
    tree = Tree(matrix.names, [4, 5, 4, 5, 5, -1], [1, 4, 2, 5, 3, 0], pairs=matrix)
    assert cophenetic_correlation(tree) == pytest.approx(np.corrcoef(paths, distances)[0, 1])


def test_a_sample_is_spread_in_name_order():
    random = np.random.default_rng(1)
    rows, shuffle = random.random((91, 2)), random.permutation(91)
    levels = squareform(hierarchy.cophenet(hierarchy.linkage(rows, "average")))
    expected = np.corrcoef(squareform(levels[::10, ::10]), pdist(rows[::10]))[0, 1]
    tree = agglomerate(Points(rows[shuffle], shuffle), UPGMA)
    assert cophenetic_correlation(tree, sample=10) == pytest.approx(expected)
    with pytest.raises(PhylocahError, match="3 items or more"):
        cophenetic_correlation(tree, sample=0)


def test_an_undefined_correlation_is_nan():
    for pairs in (Points([1]), Points([1, 2]), Points([0] * 4), DistanceMatrix([0.1] * 45)):
        assert np.isnan(cophenetic_correlation(agglomerate(pairs, UPGMA)))
    assert np.isnan(cophenetic_correlation(agglomerate(Points([1, 2, 3]), BY_NAME["single"])))
    assert np.isnan(cophenetic_correlation(Tree(("a", "b", "c"), [3, 3, 3, -1], [1, 2, 3, 0])))


def test_silhouette_follows_its_definition(monkeypatch):
    monkeypatch.setattr(members, "_VALUES_PER_BLOCK", 200)
    random = np.random.default_rng(2)
    rows, labels = random.random((40, 2)), np.append(random.choice([0, 1, 2, 7], 39), 9)
    square, expected = squareform(pdist(rows)), np.full(40, np.nan)
    for item in np.flatnonzero(labels)[:-1]:
        own = labels == labels[item]
        a = square[item, own].sum() / (own.sum() - 1)
        b = min(square[item, labels == other].mean() for other in {1, 2, 7, 9} - {labels[item]})
        expected[item] = (b - a) / max(a, b)
    expected[-1] = 0  # alone in its cluster
    np.testing.assert_allclose(silhouette(Points(rows), labels), expected)


def test_silhouette_edge_cases():
    assert np.isnan(silhouette(Points([1, 2, 3]), [1, 1, 0])).all()
    assert np.isnan(silhouette(Points([1, 2, 3]), [0, 0, 0])).all()
    assert silhouette(Points([5] * 4), [1, 1, 2, 2]).tolist() == [0] * 4
    with pytest.raises(PhylocahError, match="3 whole numbers"):
        silhouette(Points([1, 2, 3]), [1, 2])


def test_neither_record_order_nor_threads_change_a_bit():
    random = np.random.default_rng(3)
    rows, results = random.random((1200, 2)), []
    for threads in (1, 2, 3):
        shuffle = random.permutation(1200)
        tree = agglomerate(Points(rows[shuffle], shuffle), BY_NAME["ward"])
        with workers.using(threads=threads):
            scores = silhouette(tree.pairs, tree.cut(5))[shuffle.argsort()]
            results.append([cophenetic_correlation(tree), *scores])
    assert all(one == other for one, other in combinations(results, 2))
