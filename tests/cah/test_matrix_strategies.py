"""The strategies that work on a matrix or on blocks, against SciPy and against the definitions."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import phylocah as pc
from phylocah.cah.engine import batch_update, generic, mutual_neighbours

METHODS = ["average", "weighted", "single", "complete", "centroid", "median", "ward"]


def by_definition(square, method):
    """Yield each merge in exact arithmetic: the least pair, the first names among equals."""
    d = [[Fraction(int(value)) for value in row] for row in square]
    clusters = {item: {item: Fraction(1)} for item in range(len(d))}  # member -> weight

    def mean(one, other, power):
        return sum(v * w * d[i][j] ** power for i, v in one.items() for j, w in other.items())

    def key(pair):
        one, other = clusters[pair[0]], clusters[pair[1]]
        if method == "single":
            return min((d[i][j], min(i, j), max(i, j)) for i in one for j in other)
        if method == "complete":
            return max(d[i][j] for i in one for j in other), *pair
        if method in ("average", "weighted"):
            return mean(one, other, 1), *pair
        between = mean(one, other, 2) - mean(one, one, 2) / 2 - mean(other, other, 2) / 2
        factor = Fraction(2 * len(one) * len(other), len(one) + len(other))
        return between * (factor if method == "ward" else 1), *pair

    while len(clusters) > 1:
        a, b = min(combinations(sorted(clusters), 2), key=key)
        level = float(key((a, b))[0]) ** (0.5 if method in ("centroid", "median", "ward") else 1)
        merged = clusters[a] | clusters.pop(b)
        halves = method in ("weighted", "median")
        clusters[a] = {i: w / 2 if halves else Fraction(1, len(merged)) for i, w in merged.items()}
        yield set(merged), level


def members_and_levels(tree):
    members = [{item} for item in range(len(tree))]
    for left, right in tree.merges:
        members.append(members[left] | members[right])
    return members[len(tree) :], tree.levels


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [2, 3, 40, 1700])
def test_linkage_equals_scipy_without_ties(method, count):
    values = pdist(np.random.default_rng(count).normal(size=(count, 4)))
    before = values.copy()
    linkage = pc.cluster(values, method).linkage
    np.testing.assert_allclose(linkage, hierarchy.linkage(values, method), rtol=1e-9)
    assert (values == before).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("smallest_round", [3, 10**9])
def test_each_merge_is_the_first_minimum_by_definition(method, smallest_round, monkeypatch):
    monkeypatch.setattr(mutual_neighbours, "SMALLEST_ROUND", smallest_round)
    for seed in range(25):
        random = np.random.default_rng(seed)
        count = random.integers(2, 14)
        square = squareform(random.integers(seed % 2, 4, count * (count - 1) // 2))
        members, levels = members_and_levels(pc.cluster(square, method))
        expected_members, expected_levels = zip(*by_definition(square, method), strict=True)
        assert members == list(expected_members)
        np.testing.assert_allclose(levels, expected_levels, atol=1e-12)


@pytest.mark.parametrize("method", ["average", "weighted", "complete", "ward"])
def test_rounds_and_closest_pairs_agree_on_ties(method, monkeypatch):
    values = pdist(np.random.default_rng(1).integers(0, 9, (2000, 5)), "cityblock")
    monkeypatch.setattr(batch_update, "_COLUMN_VALUES_AT_ONCE", 30_000)
    in_rounds = pc.cluster(values, method, threads=3).linkage
    monkeypatch.setattr(mutual_neighbours, "SMALLEST_ROUND", 10**9)
    np.testing.assert_allclose(in_rounds, pc.cluster(values, method).linkage, rtol=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_order_of_items_and_threads_change_nothing(method):
    random = np.random.default_rng(2)
    square = squareform(pdist(random.integers(0, 7, (1400, 4)), "cityblock"))
    names, order = np.array([f"n{item}" for item in range(1400)]), random.permutation(1400)
    shuffled = pc.cluster(square[np.ix_(order, order)], method, names=names[order], threads=3)
    assert pc.to_newick(shuffled) == pc.to_newick(
        pc.cluster(square, method, names=names, threads=1)
    )


@pytest.mark.parametrize("method", [method for method in METHODS if method != "single"])
@pytest.mark.parametrize(
    "shape", ["identical", "ladder", "ladder reversed", "star", "star reversed"]
)
def test_hard_shapes_read_the_matrix_a_few_times(method, shape, monkeypatch, uncompiled):
    count, searched = 100, []
    radii = 1 + np.arange(count)[:: -1 if "reversed" in shape else 1] / count
    square = {"i": np.multiply.outer(radii, 0 * radii), "l": np.maximum.outer(radii, radii)}.get(
        shape[0], np.add.outer(radii, radii)
    )
    np.fill_diagonal(square, 0)
    search = generic.first_least

    def counting(bits, floors):
        searched.append(
            len(bits) * (bits.base.size > 2 * count)
        )  # rows, not the list of their bounds
        return search(bits, floors)

    monkeypatch.setattr(generic, "first_least", counting)
    pc.cluster(square, method)
    assert 0 < sum(searched) < 2 * count**2


@pytest.mark.parametrize(
    ("method", "levels"),
    [
        ("upgma", [17, 22, 28, 33]),
        ("wpgma", [17, 22, 28, 35]),
        ("lien-maximum", [17, 23, 28, 43]),
        ("lien-minimum", [17, 21, 21, 28]),
    ],
)
def test_five_bacteria_of_wikipedia(method, levels):
    tree = pc.cluster([17, 21, 31, 23, 30, 34, 21, 28, 39, 43], method)
    assert tree.levels.tolist() == levels


def test_names_sort_as_a_person_would():
    tree = pc.cluster(np.ones(10), names=["s10", "Gorille", "s2", "Être", "ane"])
    assert [tree.names[leaf] for leaf in tree.tree.leaf_order] == [
        "ane",
        "Être",
        "Gorille",
        "s2",
        "s10",
    ]


def test_an_inversion_keeps_its_level_and_gives_no_negative_branch():
    tree = pc.cluster([1, 1, 1], "centroid")
    assert tree.levels == pytest.approx([1, 0.75**0.5])
    assert pc.to_newick(tree) == "((1:0.5,2:0.5):0,3:0.5);"
    assert tree.cut(k=2).tolist() == [1, 1, 2]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([[0, 1], [2, 0]], "not symmetric: '1' to '2' is 1"),
        ([[0, 1], [1, 7]], "'2' to itself is 7"),
        ([1, -2, 3], "from '1' to '3' is -2"),
        ([1, 2, np.nan], "from '2' to '3' is nan"),
        ([1, 2], "neither a square nor a condensed"),
        ([[1, 2, 3], [4, 5, 6]], "Points"),
    ],
)
def test_a_bad_matrix_names_its_cell(values, words):
    with pytest.raises(pc.PhylocahError, match=words):
        pc.cluster(values)


@pytest.mark.parametrize("method", ["centroid", "median", "ward", "ward-course", "medoid"])
def test_tiny_distances_give_the_right_tree_or_none(method):
    values = pdist(np.random.default_rng(4).random((30, 2)))
    tiny = pc.cluster(values * 1e-130, method)
    assert (tiny.merges == pc.cluster(values, method).merges).all()
    with pytest.raises(pc.PhylocahError, match=f"too small for {method}"):
        pc.cluster(values * 1e-200, method)
    assert not pc.cluster(values * 0, method).levels.any()


def test_a_star_that_would_thrash_the_disk_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("phylocah.runtime.memory._is_in_memory", lambda folder: False)
    monkeypatch.setattr("phylocah.runtime.memory._room", lambda wanted: 1e6)
    radii = np.arange(1.0, 1501)
    names = [f"n{1500 - item}" for item in range(1500)]
    values = np.add.outer(radii, radii)[np.triu_indices(1500, 1)]
    with pytest.warns(pc.PhylocahWarning), pytest.raises(pc.PhylocahError, match="a few hubs"):
        pc.cluster(values, names=names)


def test_a_matrix_past_max_memory_goes_to_disk_and_gives_the_same_tree(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("phylocah.runtime.memory._is_in_memory", lambda folder: False)
    values = pdist(np.random.default_rng(3).random((1500, 3)))
    with pytest.warns(pc.PhylocahWarning, match="temporary file"):
        on_disk = pc.cluster(values, max_memory=1e6)
    assert (on_disk.linkage == pc.cluster(values).linkage).all()
    assert not list(tmp_path.iterdir())


def test_tied_levels_leave_no_branch_of_rounding_error():
    tree = pc.cluster(pc.Points([[0], [0.2], [0.3], [0.4]], "abec"), "single")
    assert pc.to_newick(tree) == "(a:0.1,((b:0.05,e:0.05):0,c:0.05):0.05);"
