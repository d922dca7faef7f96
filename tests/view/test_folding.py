import numpy as np
import pytest

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.view.tree.folding import fold
from phylocah.view.tree.heat_map import measure_rows
from phylocah.view.tree.runs import MIXED
from tests.view.drawn_trees import bushy, cloud, five, ladder, star


def leaves_under(tree, node):
    return frozenset(tree.leaf_order[tree.starts[node] :][: tree.sizes[node]].tolist())


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("most", [1, 2, 7, 30, 80])
def test_rows_share_out_the_tips_and_keep_true_distances(seed, most):
    tree = bushy(80, seed) if seed % 2 else cloud(80, seed).tree
    folded = fold(tree, most)
    rows, shown = folded.rows, folded.tree
    assert len(rows) <= most
    assert sorted(np.concatenate([row.leaves for row in rows])) == list(range(80))
    assert shown.leaf_order.tolist() == list(range(len(rows)))
    clades = {leaves_under(tree, node) for node in range(len(tree.parent))}
    for place, row in enumerate(rows):
        assert row.reach == tree.depths[row.leaves].max()
        assert (frozenset(row.leaves.tolist()) in clades) == (row.branches == 1)
        if not row.folded:
            assert shown.depths[place] == pytest.approx(row.reach)
    named = np.array([tree.names.index(row.name) for row in rows])
    apart = ~np.eye(len(rows), dtype=bool)
    np.testing.assert_allclose(
        shown.depths[shown.common_ancestors(np.arange(len(rows)))][apart],
        tree.depths[tree.common_ancestors(named)][apart],
    )


def test_a_small_tree_keeps_every_tip_in_newick_order():
    tree = bushy(40, 3)
    assert [row.name for row in fold(tree, 40).rows] == [tree.names[k] for k in tree.leaf_order]


def test_a_ladder_is_shortened_evenly():
    rows = fold(ladder(20_000), 60).rows
    assert len(rows) == 60
    assert max(len(row.leaves) for row in rows) <= 20_000 / 4
    assert [row.branches == 1 for row in rows] == [True] + [False] * 59


def test_a_star_is_shared_out_and_identical_tips_stay_together():
    assert {len(row.leaves) for row in fold(star([1] * 8000), 8).rows} == {1000}
    assert [len(row.leaves) for row in fold(star([0] * 8000), 8).rows] == [8000]


@pytest.mark.parametrize("k", [1, 2, 9, 20])
@pytest.mark.parametrize("dendrogram", [cloud(500), ladder(500)], ids=["cloud", "ladder"])
def test_no_row_mixes_clusters_while_rows_last(dendrogram, k):
    cut = dendrogram.partition(k)
    folded = fold(dendrogram, 20, cut)
    for row, label in zip(folded.rows, folded.clusters, strict=False):
        assert set(cut.labels[row.leaves]) == {label}


def test_a_row_of_several_clusters_counts_them():
    dendrogram = cloud(500)
    folded = fold(dendrogram, 10, dendrogram.partition(200))
    assert sum(row.clusters for row in folded.rows) == 200
    assert MIXED in folded.clusters[:10]


def test_the_heat_map_holds_mean_distances():
    dendrogram = cloud(60)
    rows, xy = fold(dendrogram, 7).rows, dendrogram.pairs.values
    expected = [
        [
            np.mean([np.hypot(*xy[i] - xy[j]) for i in a.leaves for j in b.leaves if i != j] or 0)
            for b in rows
        ]
        for a in rows
    ]
    np.testing.assert_allclose(
        measure_rows(dendrogram.pairs, [row.leaves for row in rows]), expected
    )


def test_the_heat_map_of_a_large_tree_measures_few_tips(monkeypatch):
    dendrogram, asked = ladder(20_000), []
    monkeypatch.setattr(
        dendrogram.pairs, "block", lambda a, b: asked.append(len(a)) or np.ones((len(a), len(b)))
    )
    measure_rows(dendrogram.pairs, [row.leaves for row in fold(dendrogram, 60).rows])
    assert 0 < sum(asked) <= 1200


def test_negative_lengths_are_drawn_as_zero_and_told():
    with pytest.warns(PhylocahWarning, match="1 negative branch length as 0"):
        assert fold(Tree(("a", "b"), [2, 2, -1], [-1, 2, 0]), 5).tree.length.tolist() == [0, 2, 0]


def test_impossible_requests_are_refused():
    with pytest.raises(PhylocahError, match="cut is of 5 items"):
        fold(cloud(9), 9, five().partition(2))
    with pytest.raises(PhylocahError, match="finite"):
        fold(star([1, np.inf]), 9)
