"""DIANA, against its definition in exact fractions and against R."""

import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from phylocah.cah.engine.divisive import split
from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.engine.strategies import agglomerate
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.points import Points


def diana(values):
    return agglomerate(DistanceMatrix(values), BY_NAME["divisive"])


def groups_of(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))


def naive_splits(values, number=Fraction):
    """Yield the diameter of the cluster that splits, and the clusters after that."""
    square = np.vectorize(number)(squareform(values.astype(float)))

    def mean(item, group):
        others = [other for other in group if other != item]
        return square[item, others].sum() / len(others)

    def diameter(group):
        return square[np.ix_(group, group)].max() if len(group) > 1 else -1

    groups = [list(range(len(square)))]
    while len(groups) < len(square):
        widest = max(groups, key=diameter)
        rest, splinter = list(widest), []
        gains = {item: mean(item, rest) for item in rest}
        while not splinter or max(gains.values(), default=0) > 0:
            splinter.append(max(gains, key=gains.get))
            rest.remove(splinter[-1])
            gains = {k: mean(k, rest) - mean(k, splinter) for k in rest if len(rest) > 1}
        place = groups.index(widest)
        groups[place : place + 1] = sorted([rest, sorted(splinter)])
        yield diameter(widest), sorted(groups)


def naive_cophenetic(values, number):
    levels = squareform(np.full(len(values), np.inf))
    for level, groups in naive_splits(values, number):
        labels = np.repeat(range(len(groups)), list(map(len, groups)))[
            np.argsort(np.hstack(groups))
        ]
        levels[np.isinf(levels) & (labels[:, None] != labels)] = level
    return squareform(levels)


def matrices():
    random = np.random.default_rng(1)
    return {
        "spread": pdist(random.random((25, 2))),
        "ties": random.integers(0, 4, 300),
        "grid with copies": pdist(random.integers(0, 4, (25, 2)), "cityblock"),
        "star": np.ones(45),
        "zeros": np.zeros(10),
        "ladder": pdist(np.c_[np.append(random.random(10), 100.0 ** np.arange(15))]),
    }


@pytest.mark.parametrize("name", matrices())
def test_each_cut_follows_the_definition(name):
    values = matrices()[name]
    tree = diana(values)
    assert hierarchy.is_valid_linkage(tree.linkage.copy())
    for k, (level, groups) in enumerate(naive_splits(values), 2):
        assert groups_of(tree.cut(k)) == groups
        assert tree.levels[1 - k] == level


def test_the_steps_of_a_split():
    matrix = DistanceMatrix([2, 6, 10, 9, 5, 9, 8, 4, 5, 3], "abcde")
    steps = split(matrix, [4, 2, 0, 1, 3])
    assert (steps.first, steps.mean) == (0, (2 + 6 + 10 + 9) / 4)
    assert steps.moves == [(1, (5 + 9 + 8) / 3, 2)]
    assert steps.refused == (2, (4 + 5) / 2, (6 + 5) / 2)
    assert (steps.splinter.tolist(), steps.rest.tolist()) == ([0, 1], [2, 3, 4])
    assert split(matrix, [3, 4])[:4] == (3, 3, [], None)


def test_split_gives_every_split_of_the_tree():
    points = Points(np.random.default_rng(2).integers(0, 6, (60, 2)) / 10)
    tree = agglomerate(points, BY_NAME["divisive"])
    members = [[item] for item in range(60)]
    for left, right in tree.merges:
        members.append(sorted(members[left] + members[right]))
        steps = split(points, members[-1])
        parts = [steps.splinter.tolist(), steps.rest.tolist()]
        assert sorted(parts) == sorted([members[left], members[right]])


R_DIANA = """
if (!requireNamespace("cluster", quietly = TRUE)) quit(status = 3)
for (line in readLines(file("stdin"))) {
    tree <- as.hclust(cluster::diana(scan(text = line, quiet = TRUE), diss = TRUE))
    cat(sprintf("%.17g", cophenetic(tree)), "|", cutree(tree, 2:7), "\n")
}
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_equal_to_r(tmp_path):
    random = np.random.default_rng(3)
    distinct = [pdist(random.normal(size=(count, 3))) for count in (8, 30, 200)]
    distinct.append(random.random(780))
    tied = [random.integers(1, 6, 190) for _ in range(40)]
    tied += [pdist(random.integers(0, 5, (20, 2)), "cityblock") for _ in range(20)]
    (script := tmp_path / "diana.R").write_text(R_DIANA)
    text = "".join(" ".join(map(repr, values.tolist())) + "\n" for values in distinct + tied)
    run = subprocess.run(["Rscript", script], input=text, capture_output=True, text=True)
    if run.returncode == 3:
        pytest.skip("R's package cluster is not installed")
    lines = run.stdout.splitlines()
    for values, line in zip(distinct + tied, lines, strict=True):
        heights, cuts = (np.array(part.split(), dtype=float) for part in line.split("|"))
        tree = diana(values)
        if not np.allclose(squareform(tree.cophenetic()), heights, rtol=1e-14, atol=0):
            # Only rounding may explain it: one definition gives us in fractions, and R in floats.
            assert (squareform(tree.cophenetic()) == naive_cophenetic(values, Fraction)).all()
            assert (heights == naive_cophenetic(values, float)).all()
            continue
        # Where a cluster is as wide as its parent, R's table of merges forgets which split first.
        below = np.append(np.full(len(tree), -1), tree.levels)[tree.merges].max(axis=1)
        for k, labels in enumerate(cuts.reshape(6, -1), 2):
            level = tree.levels[1 - k]
            if level > tree.levels[-k] or not (below[tree.levels == level] == level).any():
                assert groups_of(tree.cut(k)) == groups_of(labels)
