"""What --undefined drop and cap do to thresholds, replicates, queries, groups and gaps."""

import numpy as np
import pytest

import phylocah as pc
from tests.api.test_evidence import SINGLE, aligned, changed, groups, hidden, random_text

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")

A = random_text(1000)
B = changed(A, *range(0, 480, 12), *range(520, 1000, 12))
CLADES = {"a1": changed(A, 1), "a2": changed(A, 991), "b1": changed(B, 2), "b2": changed(B, 992)}
SATURATED = changed(A, *range(1000))


def test_replicates_make_no_use_of_a_pair_that_shares_too_little():
    # These two share 20 sites, where the clades are alike.
    rows = CLADES | {"a3": hidden(A, 510, 1000), "b3": hidden(B, 0, 490)}
    tree = pc.build_tree(aligned(rows), undefined="cap", bootstrap=20)
    assert tree.support[list(tree.children[-1])].tolist() == [100, 100]


def test_a_capped_pair_is_never_within_the_threshold():
    rows = aligned({"a1": CLADES["a1"], "a2": CLADES["a2"], "far": SATURATED})
    options = {"model": "jc69", "undefined": "cap"}
    for method in ("upgma", "single"):
        table = pc.find_clusters(rows, method=method, threshold=0.05, **options)
        assert groups(table) == {frozenset({"a1", "a2"}), frozenset({"far"})}
    listed = pc.list_pairs(rows, max_distance=0.05, **options)
    assert [pair[:2] for pair in listed] == [("a1", "a2")]


def test_queries_need_no_distance_between_them():
    queries = aligned({"left": hidden(A, 400, 1000), "right": hidden(B, 0, 600)})
    library = aligned({"a": A, "b": B, "blank": "N" * 1000})
    listed = pc.list_pairs(queries, against=library, model="snp", nearest=1, undefined="drop")
    assert [pair[:3] for pair in listed] == [("left", "a", 0), ("right", "b", 0)]
    with pytest.raises(pc.PhylocahError, match="2 undefined distances in all, caused by 'blank';"):
        pc.list_pairs(queries, against=library, model="snp")


@pytest.mark.parametrize("options", [{"undefined": "drop"}, {"gaps": "complete"}])
def test_a_sample_with_no_group_costs_the_others_nothing(options):
    rows = CLADES | {"a3": hidden(A, 400, 1000), "none": hidden(B, 0, 500)}
    known = {name: name[0] for name in rows if name != "none"}
    with pytest.warns(pc.PhylocahWarning, match="more than 50% of sites missing.*'a3'"):
        found = pc.group_distances(aligned(rows), known, model="snp", **options)
    assert [row[:2] for row in found.rows()][1:] == [["a", 3], ["b", 2]]


def test_a_dropped_sequence_gives_back_the_sites_of_its_gaps():
    rows = aligned(CLADES | {"junk": hidden(SATURATED, 600, 1000)})
    matrix = pc.distances(rows, model="jc69", gaps="complete", undefined="drop")
    assert matrix["a1", "a2"] == pytest.approx(-0.75 * np.log(1 - 4 / 3 * 2 / 1000))
    assert list(matrix.history.left_out) == ["junk"]


def test_groups_with_no_distance_between_them_have_no_silhouette(tmp_path):
    halves = {
        name: hidden(text, *((0, 500), (500, 1000))[name[0] == "a"])
        for name, text in CLADES.items()
    }
    table = pc.find_clusters(aligned(halves), threshold=3, with_silhouettes=True, **SINGLE)
    assert np.isnan(table.silhouettes["cluster"]).all() and "silhouette" not in table.description
    pc.save(table, tmp_path / "page.html")
    assert "left 2 groups apart" in (tmp_path / "page.html").read_text("utf-8")


def test_the_fit_ignores_the_level_that_holds_unlinked_groups():
    left, right = hidden(A, 500, 1000), hidden(B, 0, 500)
    rows = {"l1": left, "l2": changed(left, 1), "l3": changed(left, 2, 3)}
    rows |= {"r1": right, "r2": changed(right, 999), "bridge": "N" * 350 + A[350:650] + "N" * 350}
    table = pc.find_clusters(aligned(rows), threshold=3, **SINGLE)
    assert table.dendrogram.unlinked == 1
    # l1-l2, l1-l3, l2-l3, r1-r2, and the bridge with each l.
    distances, levels = [1, 2, 3, 1, 0, 0, 0], [1, 2, 2, 1, 0, 1, 2]
    fit = pc.cophenetic_correlation(table.dendrogram)
    assert fit == pytest.approx(np.corrcoef(distances, levels)[0, 1])
