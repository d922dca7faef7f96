import warnings
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.engine.strategies import agglomerate
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.trees.newick import to_newick
from phylocah.io.trees.reader import read_newick
from phylocah.phylo.nj.joining import neighbour_join
from phylocah.phylo.rooting import check_outgroup, root_at_midpoint, root_on_outgroup
from tests.phylo.sample_trees import (
    clades,
    ladder,
    path_lengths,
    random_tree,
    shuffled,
    split_lengths,
    splits,
)


def varied_trees(seed, most=14):
    rng = np.random.default_rng(seed)
    for _ in range(150):
        lengths = [None, [0.0], [0.0, 0.1, 0.2], [1.0]][rng.integers(4)]
        leaves, widest = rng.integers(2, most), rng.choice([2, 2, 5])
        yield rng, random_tree(rng, leaves, widest, lengths, rooted=rng.random() < 0.5)


def supports(tree):
    found = {}
    for split, support in zip(splits(tree), tree.support[:-1], strict=True):
        if 1 < len(split) < len(tree) - 1:
            found.setdefault(split, set()).add(support if support == support else None)
    return found


def check_same_but_for_the_root(new, old):
    assert new.rooted
    assert new.names == old.names
    assert {len(children) for children in new.children[-1:]} == {2}
    assert min(map(len, new.children[len(new) :])) >= 2
    assert new.length.min() >= 0
    before, after = split_lengths(old), split_lengths(new)
    assert after == pytest.approx(dict.fromkeys(after, 0) | before)
    for split, found in supports(new).items():
        given = supports(old).get(split, {None})
        assert found in (given, {max(given)})


def test_midpoint():
    for rng, tree in varied_trees(1):
        rooted = root_at_midpoint(tree)
        check_same_but_for_the_root(rooted, tree)
        longest = path_lengths(tree).max()
        assert rooted.depths.max() == pytest.approx(longest / 2)
        assert to_newick(root_at_midpoint(shuffled(tree, rng))) == to_newick(rooted)
        assert to_newick(root_at_midpoint(rooted)) == to_newick(rooted)


def test_outgroup_on_every_branch():
    for rng, tree in varied_trees(2, most=9):
        every = frozenset(tree.names)
        for outgroup in [*splits(tree), *(every - split for split in splits(tree))]:
            with warnings.catch_warnings(action="error"):
                rooted = root_on_outgroup(tree, sorted(outgroup))
            check_same_but_for_the_root(rooted, tree)
            assert outgroup in [clades(rooted)[child] for child in rooted.children[-1]]
        assert to_newick(root_on_outgroup(shuffled(tree, rng), [*outgroup])) == to_newick(rooted)


def test_any_outgroup_gets_the_smallest_group_that_fits_the_tree():
    for rng, tree in varied_trees(3, most=8):
        every = frozenset(tree.names)
        outgroup = {*map(str, rng.choice(tree.names, rng.integers(1, len(tree)), replace=False))}
        fitting = [
            group
            for size in range(len(outgroup), len(tree))
            for group in map(frozenset, combinations(tree.names, size))
            if group >= outgroup
            and all(
                not (group & side) or group >= side or group <= side or group | side == every
                for side in splits(tree)
            )
        ]
        with warnings.catch_warnings(record=True, action="always") as told:
            rooted = root_on_outgroup(tree, [*outgroup])
            again = root_on_outgroup(shuffled(tree, rng), [*outgroup])
        check_same_but_for_the_root(rooted, tree)
        sides = [clades(rooted)[child] for child in rooted.children[-1]]
        assert [len(side) for side in sides if side >= outgroup] == [len(fitting[0])]
        assert bool(told) == (fitting[0] != outgroup)
        assert to_newick(again) == to_newick(rooted)


@pytest.mark.parametrize(
    ("newick", "outgroup", "expected"),
    [
        ("((a:1,b:2)95:1,c:3,(d:1,e:9)70:2);", None, "((((a:1,b:2)95:1,c:3)70:2,d:1):2,e:7);"),
        ("((a:1,b:2)95:1,c:3,d:1);", "ab", "((a:1,b:2)95:0.5,(c:3,d:1)95:0.5);"),
        ("((a:1,b:1)60:1,(c:1,d:1)90:2);", "a", "(a:0.5,(b:1,(c:1,d:1)90:3):0.5);"),
        ("((a:1,b:1):1,c:2);", "c", "((a:1,b:1):1,c:2);"),
        ("(a:1,b:1,c:1,d:1);", "bc", "((a:1,d:1):0,(b:1,c:1):0);"),
        ("(a:1,b:5,c:-9);", None, "((a:1,c:-9):2,b:3);"),
        ("(a,b,(c,d));", "d", "(((a,b),c),d);"),
        ("a;", None, "a;"),
    ],
)
def test_examples(newick, outgroup, expected):
    tree = read_newick(newick)
    rooted = root_on_outgroup(tree, list(outgroup)) if outgroup else root_at_midpoint(tree)
    assert to_newick(rooted) == expected


def test_a_scattered_outgroup_is_told():
    with pytest.warns(PhylocahWarning, match="also holds 'b'.$"):
        rooted = root_on_outgroup(read_newick("((a,b),c,(d,e));"), ["a", "c"])
    assert to_newick(rooted) == "(((a,b),c),(d,e));"


def test_a_stem_above_the_tree_goes():
    tree = Tree(("a", "b"), [2, 2, 3, -1], [1, 3, 5, 0])
    assert to_newick(root_at_midpoint(tree)) == "(a:2,b:2);"
    assert to_newick(root_on_outgroup(tree, ["b"])) == "(a:1,b:3);"


def test_method_and_distances_stay():
    matrix = DistanceMatrix(pdist(np.random.default_rng(4).random((9, 2))))
    upgma = agglomerate(matrix, BY_NAME["upgma"])
    assert to_newick(root_at_midpoint(upgma)) == to_newick(upgma)
    for tree in [upgma, neighbour_join(matrix)]:
        for rooted in [root_at_midpoint(tree), root_on_outgroup(tree, ["3"])]:
            assert (rooted.method, rooted.pairs) == (tree.method, matrix)


def test_a_deep_ladder():
    tree = ladder(20_000)
    assert root_at_midpoint(tree).depths.max() == 10_000
    assert root_on_outgroup(tree, ["t0"]).depths[0] == 0.5


def test_no_midpoint_without_lengths():
    with pytest.raises(PhylocahError, match="lacks branch lengths"):
        root_at_midpoint(read_newick("(a,b,c);"))


@pytest.mark.parametrize(
    ("outgroup", "message"),
    [
        (
            ["Homo", "lemur_cata"],
            "'lemur_cata' is not among the names, of which the nearest are 'Lemur c",
        ),
        ([], "holds no name"),
        (["Homo", "Pan", "Gorilla", "Lemur catta"], "holds every name"),
    ],
)
def test_bad_outgroups(outgroup, message):
    with pytest.raises(PhylocahError, match=message):
        check_outgroup(["Homo", "Pan", "Gorilla", "Lemur catta"], outgroup)
