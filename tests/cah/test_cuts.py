import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform

import phylocah as pc
from phylocah.cah.engine.strategies import quick_outside
from phylocah.cah.results.stable_numbers import renumber
from phylocah.cah.results.summaries import summaries


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in set(labels)}


@pytest.fixture(scope="module")
def tree():
    return pc.cluster(pdist(np.random.default_rng(0).random((700, 2))))


@pytest.mark.parametrize("k", [1, 2, 9, 699])
def test_k_equals_scipy_and_numbers_the_largest_first(tree, k):
    labels = tree.cut(k=k)
    assert groups(labels) == groups(hierarchy.fcluster(tree.linkage, k, "maxclust"))
    sizes = np.bincount(labels)[1:]
    assert len(sizes) == k and (np.diff(sizes) <= 0).all()


def test_threshold_equals_scipy(tree):
    assert groups(tree.cut(threshold=0.2)) == groups(
        hierarchy.fcluster(tree.linkage, 0.2, "distance")
    )


def test_threshold_includes_a_level_that_differs_by_rounding():
    assert pc.cluster([0.1 + 0.2, 1, 1]).cut(threshold=0.3).tolist() == [1, 1, 2]


def test_k_is_exact_among_ties():
    assert pc.cluster(np.ones(10)).cut(k=3).tolist() == [1, 1, 1, 2, 3]


@pytest.mark.parametrize("method", ["single", "complete", "upgma", "ward"])
def test_elbow_finds_separated_blobs(method):
    centres = np.repeat([[0, 0], [30, 0], [0, 40], [50, 50]], 15, axis=0)
    tree = pc.cluster(pdist(centres + np.random.default_rng(1).normal(size=centres.shape)), method)
    assert groups(tree.cut(elbow=True)) == groups(np.repeat(range(4), 15))


def test_small_clusters_are_noise():
    tree = pc.cluster(pdist([[0], [1], [2], [10], [20], [21]]), "single")
    assert tree.cut(threshold=1, min_size=2).tolist() == [1, 1, 1, 0, 2, 2]


@pytest.mark.parametrize(
    "rule", [{}, {"k": 0}, {"k": 701}, {"k": 2, "elbow": True}, {"threshold": -1}]
)
def test_bad_rules_are_refused(tree, rule):
    with pytest.raises(pc.PhylocahError):
        tree.cut(**rule)


def test_cophenetic_distances_and_paths_equal_scipy(tree):
    expected = hierarchy.cophenet(tree.linkage)
    assert (tree.cophenetic().values == expected).all()
    some = np.array([5, 600, 17, 3])
    heights = tree.tree.depths[0] - tree.tree.depths[tree.tree.common_ancestors(some)]
    assert 2 * heights == pytest.approx(squareform(expected)[np.ix_(some, some)])


def test_profiles_follow_their_definitions(tree):
    labels, square = tree.cut(k=40, min_size=8), tree.pairs.square()
    found = summaries(tree.pairs, labels)
    assert [profile.cluster for profile in found] == list(range(1, labels.max() + 1))
    for profile in found:
        inside = np.flatnonzero(labels == profile.cluster)
        outside = np.flatnonzero((labels != profile.cluster) & (labels > 0))
        within, to_others = square[np.ix_(inside, inside)], square[np.ix_(inside, outside)].min(0)
        assert profile[1:6] == pytest.approx(
            (
                len(inside),
                within.max(),
                squareform(within).mean(),
                labels[outside[to_others.argmin()]],
                to_others.min(),
            )
        )
        assert profile.representative == tree.names[inside[within.sum(0).argmin()]]


def test_numbers_follow_their_members_and_are_never_used_again():
    earlier = np.array([1, 1, 2, 2, 2, 3, 3, 3, 0, 0])
    labels = np.array([1, 1, 1, 1, 1, 2, 2, 4, 3, 3])
    result = renumber(labels, earlier, highest=7)
    assert result.labels.tolist() == [2, 2, 2, 2, 2, 3, 3, 9, 8, 8]
    assert result.highest == 9
    told = [(news.message.code, news.cluster) for news in result.news]
    assert told == [("page.merged", 2), ("page.appeared", 8), ("page.shrank", 3)]


@pytest.mark.parametrize("count", [1, 3, 400])
@pytest.mark.parametrize("in_space", [False, True])
def test_summaries_of_many_points_follow_their_definitions(count, in_space):
    rng = np.random.default_rng(count)
    values, labels = rng.normal(size=(4100, 3)), rng.integers(count + 1, size=4100)
    points = pc.Points(values)
    found = summaries(points, labels, quick_outside(points) if in_space else None)
    assert len(found) == count
    for summary in found[:20]:
        inside, outside = labels == summary.cluster, (labels != summary.cluster) & (labels > 0)
        within = pdist(values[inside])
        assert summary[1:4] == pytest.approx((inside.sum(), within.max(), within.mean()))
        central = np.flatnonzero(inside)[squareform(within).sum(axis=0).argmin()]
        assert summary.representative == points.names[central]
        if count == 1:
            assert summary[4:6] == (None, None)
        else:
            away = cdist(values[inside], values[outside]).min(axis=0)
            assert summary[4:6] == pytest.approx((labels[outside][away.argmin()], away.min()))


def test_a_list_of_near_pairs_is_clustered_without_its_matrix(monkeypatch):
    rng = np.random.default_rng(3)
    firsts, seconds = np.unique(np.sort(rng.integers(300, size=(250, 2))), axis=0).T
    firsts, seconds = firsts[firsts < seconds], seconds[firsts < seconds]
    values = rng.integers(6, size=len(firsts)).astype(float)
    square = np.full((300, 300), 99.0)
    square[firsts, seconds] = square[seconds, firsts] = values
    np.fill_diagonal(square, 0)
    listed = pc.NearPairs(rng.permutation(300), firsts, seconds, values)._with_unlisted_at(99)
    expected = pc.cluster(square, "single", names=listed.names).linkage
    monkeypatch.setattr(pc.NearPairs, "block", None)
    found = pc.cluster(listed, "single").linkage
    assert (found == expected).all()
    by_scipy = hierarchy.single(squareform(square))
    assert (hierarchy.cophenet(found) == hierarchy.cophenet(by_scipy)).all()
