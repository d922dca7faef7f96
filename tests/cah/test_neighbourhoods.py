"""Merging within groups first gives the tree of the whole matrix, whatever the groups."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import phylocah as pc
from phylocah.cah.engine import contraction, neighbourhoods, strategies
from phylocah.seq.distance import edit_counts

METHODS = ["average", "weighted", "complete"]


@pytest.fixture
def by_groups(monkeypatch):
    """Cluster in groups of a given size, and also return how many clusters those left."""

    def cluster(data, method, group, **options):
        left, merge = [], neighbourhoods.distances_between

        def watched(clusters, *rest):
            left.append(len(clusters.firsts))
            return merge(clusters, *rest)

        with monkeypatch.context() as patch:
            patch.setattr(strategies, "FEWEST_FOR_NEIGHBOURHOODS", 0)
            patch.setattr(pc.DistanceMatrix, "is_quick", True)
            patch.setattr(neighbourhoods, "LARGEST_GROUP", group)
            patch.setattr(neighbourhoods, "_ITEMS_PER_LANDMARK", 1 + group // 16)
            patch.setattr(neighbourhoods, "distances_between", watched)
            return pc.cluster(data, method, **options), *left

    return cluster


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("group", [40, 700])
def test_it_equals_scipy_without_ties(by_groups, method, group):
    random = np.random.default_rng(group)
    centres = 100 * np.eye(6, 3) + 300 * np.arange(6)[:, None]
    points = centres[random.integers(6, size=1700)] + random.normal(size=(1700, 3))
    tree, left = by_groups(pdist(points), method, group)
    np.testing.assert_allclose(tree.linkage, hierarchy.linkage(pdist(points), method), rtol=1e-12)
    assert left <= 6 if group == 700 else left < 1700  # a large group holds whole clouds


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", ["grid", "noise", "zeros", "star"])
def test_ties_go_by_name_across_groups(by_groups, method, shape):
    for seed in range(6):
        random = np.random.default_rng(seed)
        radii = random.integers(4, size=(90, 1))
        values = {
            "grid": pdist(random.integers(0, 7, (90, 3)), "cityblock"),
            "noise": random.integers(0, 30, 90 * 89 // 2),
            "zeros": np.zeros(90 * 89 // 2),
            "star": pdist(radii, lambda a, b: a[0] + b[0]),
        }[shape]
        tree, _ = by_groups(values, method, 12 + 9 * seed)
        np.testing.assert_allclose(tree.linkage, pc.cluster(values, method).linkage, rtol=1e-12)


def test_sequences_with_copies_give_one_tree_on_any_workers(by_groups, related, monkeypatch):
    texts = related(900, 600, rate=0.004, missing="")
    expected = pc.cluster(texts, "upgma")
    for name in ("_WORDS_WORTH_IT", "_FEWEST_SEQUENCES"):
        monkeypatch.setattr(edit_counts, name, 0)
    monkeypatch.setattr(edit_counts, "_MARKS_A_WORD", np.inf)
    monkeypatch.setattr(contraction, "_VALUES_PER_STRIP", 1)
    tree, left = by_groups(texts, "upgma", 300, threads=1)
    assert left < len(set(texts.values())) < 900
    np.testing.assert_allclose(tree.linkage, expected.linkage, rtol=1e-12)
    with ThreadPoolExecutor(3) as executor:
        backwards, _ = by_groups(dict(reversed(texts.items())), "upgma", 300, executor=executor)
    assert pc.to_newick(backwards) == pc.to_newick(tree)


def test_weighted_points_count_as_copies(by_groups):
    random = np.random.default_rng(5)
    points, weights = random.normal(size=(300, 2)), random.integers(1, 4, 300)
    tree, _ = by_groups(pc.Points(points, weights=weights), "average", 50)
    expected = hierarchy.linkage(np.repeat(points, weights, axis=0), "average")[-299:, 2]
    np.testing.assert_allclose(tree.levels, expected, rtol=1e-12)
