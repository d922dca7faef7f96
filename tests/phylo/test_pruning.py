"""A tree of some of the tips; the levels of a tree that was read; long lists of splits."""

from dataclasses import replace

import numpy as np
import pytest

import phylocah as pc
from phylocah.cah.results.tree_levels import dendrogram_of
from tests.phylo.sample_trees import clades, ladder, path_lengths, random_tree, shuffled


@pytest.mark.parametrize("rooted", [True, False])
@pytest.mark.parametrize("seed", range(15))
def test_pruning_keeps_paths_and_the_best_support_of_each_group(seed, rooted):
    random = np.random.default_rng(seed)
    tree = random_tree(random, 14, widest=3, rooted=rooted)
    tree = replace(tree, labels={n: f"{n}/{tree.support[n]:g}" for n in range(14, tree.root)})
    rows = random.permutation(14)[: 1 + seed % 14]
    pruned = tree.take(rows)
    kept = frozenset(pruned.names)
    assert pruned.names == tuple(tree.names[row] for row in rows)
    np.testing.assert_allclose(path_lengths(pruned), path_lengths(tree)[np.ix_(rows, rows)])
    assert rooted or len(rows) < 3 or len(pruned.children[-1]) > 2
    for node, clade in list(enumerate(clades(pruned)))[len(rows) : -1]:
        sides = [clade] if rooted else [clade, kept - clade]
        same = [old for old, each in enumerate(clades(tree)) if each & kept in sides]
        assert pruned.support[node] == tree.support[same].max()
        assert pruned.labels[node] in [tree.labels[old] for old in same]
        assert pruned.labels[node].endswith(f"/{pruned.support[node]:g}")


def test_pruning_keeps_the_unit(examples):
    tree = pc.build_tree(examples / "primates.fasta", method="nj")
    assert tree.take([0, 3, 5, 7]).take([0, 1, 2]).unit == "substitutions per site"


def test_pruning_keeps_the_lowest_name():
    tree = pc.read_tree("((((a,b)Homo,c)Apes,d)90,(e,f)Mice)Mammals;")
    assert pc.to_newick(tree.take([0, 1, 4])) == "((a,b)Homo[90],e)Mammals;"
    assert pc.to_newick(tree.take([0, 2])) == "(a,c)Apes;"
    with pytest.raises(pc.PhylocahError, match="No tip is left"):
        tree.take([])


@pytest.mark.parametrize("method", ["upgma", "single", "complete"])
@pytest.mark.parametrize("seed", range(5))
def test_a_saved_dendrogram_is_cut_as_it_was_even_among_ties(method, seed):
    built = pc.cluster(np.random.default_rng(seed).integers(0, 9, 190) / 7, method)
    read = dendrogram_of(pc.read_tree(pc.to_newick(built)))
    rows = [read.names.index(name) for name in built.names]
    np.testing.assert_allclose(read.levels, built.levels, rtol=1e-10)
    rules = [{"elbow": True, "min_size": 3}, *({"threshold": level} for level in built.levels)]
    if method != "single":  # it breaks a tie by the closest items, which no tree records
        rules += [{"k": k} for k in range(1, 21)]
    for rule in rules:
        np.testing.assert_equal(read.cut(**rule)[rows], built.cut(**rule))


def test_levels_keep_supports_and_names_and_resolve_a_multifurcation():
    tree = dendrogram_of(pc.read_tree("((c:1,b:1,a:1)Abc:2[70],(d:2,e:2)80/90:1);"))
    assert tree.levels.tolist() == [2, 2, 4, 6]
    assert pc.to_newick(tree) == "(((a:1,b:1):0,c:1)Abc:2[70],(d:2,e:2)80/90:1);"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((a:1,b:1.1):1,c:2);", "'a' is 2 from the top of the tree, while 'b' is 2.1"),
        ("((a,b),c);", "lacks branch lengths"),
        ("((a:3,b:3):-1,c:2);", "negative branch lengths"),
    ],
)
def test_other_trees_have_no_levels(text, message):
    with pytest.raises(pc.PhylocahError, match=message):
        dendrogram_of(pc.read_tree(text))


@pytest.mark.parametrize("rooted", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_the_listed_splits_are_those_of_one_tree_alone(seed, rooted):
    random = np.random.default_rng(seed)
    one, other = random_tree(random, 10, widest=3), random_tree(random, 8)
    every = frozenset(other.names)

    def sides(tree):
        found = [clade & every for clade in clades(tree)]
        if not rooted:
            found = [min(c, every - c, key=lambda s: (len(s), "t0" not in s)) for c in found]
        return {tuple(sorted(side)) for side in found if 1 < len(side) < len(every)}

    with pytest.warns(pc.PhylocahWarning, match="in only one tree"):
        listed = list(pc.compare(shuffled(one, random), other, rooted).only_first)
    assert sorted(map(tuple, listed)) == sorted(sides(one) - sides(other))
    assert listed == sorted(listed, key=len)


def test_a_long_listing_is_cut_short_unless_asked_for():
    one = ladder(300)
    result = pc.compare(one, replace(one, names=(*one.names[1:], one.names[0])), rooted=True)
    with pytest.warns(pc.PhylocahWarning, match="all_splits=True"):
        rows = list(result.rows())
    assert rows[0] == ["robinson_foulds", 2 * 298] and len(rows) == 4 + 200
    assert rows[103] == ["only_first", *one.names[:50], "and 51 more"]
    full = list(result.rows(full=True))
    assert len(full) == 4 + 2 * 298 and full[4 + 297] == ["only_first", *one.names[:299]]
