from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.errors import PhylocahError
from phylocah.io.trees.newick import to_newick
from phylocah.io.trees.reader import read_newick
from phylocah.phylo.nj import neighbours
from phylocah.phylo.nj.joining import joins, neighbour_join
from phylocah.runtime import workers
from tests.phylo.sample_trees import ladder, path_lengths, random_tree, split_lengths

METHODS = ["nj", "bionj"]


def full_scan(square, method):
    """Yield each step by the papers' formulas, with BIONJ's variances in a matrix of their own.

    Fractions make it exact. With floats, close values tie, and the names decide.
    """
    d, v, nodes, new = square.copy(), square.copy(), list(range(len(square))), len(square)
    tie = 0 if d.dtype == object else 1e-11 * d.sum(axis=1).max() / (len(d) - 2)
    while (m := len(d)) > 3:
        sums, (rows, columns) = d.sum(axis=1), np.triu_indices(m, 1)
        q = d[rows, columns] - (sums[rows] + sums[columns]) / (m - 2)
        first = np.argmax(q <= q.min() + tie)
        a, b = rows[first], columns[first]
        to_a = (d[a, b] + (sums[a] - sums[b]) / (m - 2)) / 2
        to_b, weight = d[a, b] - to_a, (0 * to_a + 1) / 2
        if method == "bionj" and abs(v[a, b]) > tie:
            weight += np.delete(v[b] - v[a], [a, b]).sum() / (2 * (m - 2) * v[a, b])
            weight = min(1, max(0, weight))
        yield nodes[a], nodes[b], to_a, to_b, weight
        d[a] = d[:, a] = weight * (d[a] - to_a) + (1 - weight) * (d[b] - to_b)
        v[a] = v[:, a] = weight * v[a] + (1 - weight) * v[b] - weight * (1 - weight) * v[a, b]
        d[a, a] = v[a, a] = 0
        d, v = (np.delete(np.delete(table, b, 0), b, 1) for table in (d, v))
        nodes[a], new = new, new + 1
        del nodes[b]


def hard_matrix(kind, size, rng):
    i, j = np.triu_indices(size, 1)
    place, tips = rng.permutation(size), rng.integers(1, 4, size)
    groups = rng.integers(0, 1 + size // 6, size)
    values = {
        "random": lambda: rng.random(len(i)),
        "far from metric": lambda: rng.random(len(i)) ** 8,
        "few values": lambda: rng.integers(0, 3, len(i)),
        "zeros": lambda: 0 * i,
        "star": lambda: tips[i] + tips[j],
        "star of pairs": lambda: place[i] // 2 != place[j] // 2,
        "star of crowds": lambda: place[i] % 3 != place[j] % 3,
        "ladder": lambda: np.maximum(place[i], place[j]),
        "copies": lambda: squareform(rng.integers(1, 9, len(i)))[groups[i], groups[j]],
        "snps": lambda: pdist(rng.random((size, 30)) < 0.05, "cityblock"),
    }[kind]()
    return squareform(values.astype(float))


WHOLE = [
    "few values",
    "zeros",
    "star",
    "star of pairs",
    "star of crowds",
    "ladder",
    "copies",
    "snps",
]
KINDS = ["random", "far from metric", *WHOLE]


def check_steps(record, expected):
    steps = np.array(list(expected), dtype=float)
    assert record.nodes.tolist() == steps[:, :2].tolist()
    np.testing.assert_allclose(record.lengths, steps[:, 2:4], atol=1e-9)
    np.testing.assert_allclose(record.weights, steps[:, 4], atol=1e-7)


def check_tree(tree, newick, tolerance=1e-9):
    expected = {split: max(0, x) for split, x in split_lengths(read_newick(newick)).items()}
    assert split_lengths(tree) == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", KINDS)
def test_agrees_with_a_full_scan(kind, method):
    rng = np.random.default_rng(1)
    for size in [4, 5, 6, 11, 40, 280]:
        square = hard_matrix(kind, size, rng)
        check_steps(joins(DistanceMatrix(square), method), full_scan(square, method))


@pytest.mark.parametrize("kind", WHOLE)
def test_rounding_does_not_decide_ties(kind):
    rng = np.random.default_rng(2)
    for size in [7, 24]:
        whole = hard_matrix(kind, size, rng)
        exact = whole.astype(int).astype(object) * Fraction(1, 10)
        check_steps(joins(DistanceMatrix(whole * 0.1)), full_scan(exact, "nj"))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", ["random", "snps"])
def test_compiled_equals_uncompiled_however_often_it_pauses(kind, method, monkeypatch):
    matrix = DistanceMatrix(hard_matrix(kind, 50, np.random.default_rng(3)) / 7)
    records = []
    for form in [neighbours.join_some.sized(np.inf), neighbours.join_some.source]:
        monkeypatch.setattr(neighbours.join_some, "sized", lambda steps, form=form: form)
        records.append(vars(joins(matrix, method)))
        monkeypatch.setattr(neighbours, "_CELLS_PER_CALL", 1)
    np.testing.assert_equal(*records)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [3, 4, 5, 9, 60, 700])
def test_recovers_additive_trees(size, method):
    for tree in [random_tree(np.random.default_rng(size), size), ladder(size)]:
        distances = path_lengths(tree)
        found = neighbour_join(DistanceMatrix(distances, tree.names), method)
        assert split_lengths(found) == pytest.approx(split_lengths(tree), abs=1e-9)
        assert (found.rooted, found.method, len(found.children[-1])) == (False, method, 3)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", ["random", "few values", "copies"])
def test_neither_order_nor_threads_change_the_tree(kind, method):
    rng = np.random.default_rng(4)
    square, texts = hard_matrix(kind, 300, rng) / 3, set()
    for threads in [1, 2, 3]:
        order = rng.permutation(300)
        matrix = DistanceMatrix(square[np.ix_(order, order)], [f"s{k}" for k in order])
        with workers.using(threads):
            texts.add(to_newick(neighbour_join(matrix, method)))
    assert len(texts) == 1


@pytest.mark.parametrize("scale", [1e-200, 1e130])
def test_the_unit_does_not_matter(scale):
    square = hard_matrix("few values", 60, np.random.default_rng(5))
    plain, scaled = joins(DistanceMatrix(square)), joins(DistanceMatrix(square * scale))
    assert scaled.nodes.tolist() == plain.nodes.tolist()


@pytest.mark.parametrize(
    ("values", "newick"),
    [([], "a;"), ([3], "(a:1.5,b:1.5);"), ([3, 4, 5], "(a:1,b:2,c:3);")],
)
def test_fewer_than_four_items(values, newick):
    matrix = DistanceMatrix(values, [name for name in "abc" if name in newick])
    tree = neighbour_join(matrix)
    assert to_newick(tree) == newick
    assert tree.pairs is matrix


def test_a_negative_length_is_recorded_and_becomes_zero():
    matrix = DistanceMatrix([1, 2, 2, 6, 6, 2], "abcd")
    assert joins(matrix).lengths.tolist() == [[-1.5, 2.5]]
    assert to_newick(neighbour_join(matrix)) == "((a:0,b:2.5):2.5,c:1,d:1);"


@pytest.mark.parametrize("method", METHODS)
def test_copies_are_exactly_zero_apart(method):
    points = np.repeat(np.random.default_rng(6).random((30, 5)), 5, axis=0)
    tree = neighbour_join(DistanceMatrix(pdist(points)), method)
    assert not tree.length[:150].any()


def test_unknown_method():
    with pytest.raises(PhylocahError, match="nj, bionj"):
        joins(DistanceMatrix([1]), "upgma")


def test_saitou_and_nei():
    # Table 1 of Saitou and Nei (1987), and their tree.
    values = [7, 8, 11, 13, 16, 13, 17, 5, 8, 10, 13, 10, 14, 5, 7, 10, 7, 11]
    values += [8, 11, 8, 12, 5, 6, 10, 9, 13, 8]
    tree = neighbour_join(DistanceMatrix(values))
    check_tree(tree, "(((((1:5,2:2):2,3:1):1,4:3):2,(5:1,6:4):2):1,7:2,8:6);")


def lower_half(path):
    rows = [line.split() for line in path.read_text().splitlines()[1:]]
    rows = rows if len(rows[0]) == 1 else [path.read_text().split()[:1], *rows]
    square = np.zeros((len(rows), len(rows)))
    for k, row in enumerate(rows):
        square[k, :k] = square[:k, k] = row[1:]
    return DistanceMatrix(square, [row[0] for row in rows])


def test_gautheret(shared):
    matrix = lower_half(shared / "tables/gautheret_nj.txt")
    check_tree(neighbour_join(matrix), "((((A:1,B:4):1,C:2):1,F:5):1,D:3,E:2);")
    assert joins(matrix).nodes[0].tolist() == [0, 1]  # tied with D and E


def test_scikit_bio(shared):
    tree = neighbour_join(lower_half(shared / "tables/skbio_mp100.phy"))
    check_tree(tree, shared / "tables/skbio_mp100.nj.nwk", 1e-7)


def test_matches_ape(rscript, tmp_path):
    rng = np.random.default_rng(7)
    true = random_tree(rng, 60)
    square = path_lengths(true) * squareform(rng.uniform(0.8, 1.2, 30 * 59))
    np.savetxt(tmp_path / "d.txt", square)
    by_nj, by_bionj = rscript(
        f"d <- as.matrix(read.table('{tmp_path / 'd.txt'}')); dimnames(d) <- list(1:60, 1:60);"
        "cat(write.tree(nj(d), digits=15), write.tree(bionj(d), digits=15))"
    ).split()
    check_tree(neighbour_join(DistanceMatrix(square)), by_nj)
    # ape's BIONJ is in single precision. With four nodes left, both pairs of a split always tie,
    # and rounding picks for ape; that choice moves the last five lengths in BIONJ, but not in NJ.
    ours = split_lengths(neighbour_join(DistanceMatrix(square), "bionj"))
    theirs = split_lengths(read_newick(by_bionj))
    assert ours.keys() == theirs.keys()
    assert sum(abs(ours[split] - max(0, theirs[split])) > 1e-4 for split in ours) <= 5
