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
    for job, cut in ((pc.find_clusters, "threshold"), (pc.list_pairs, "max_distance")):
        with pytest.raises(pc.PhylocahError, match=r"to 0\.004\d*, which is within .* 0\.05"):
            job(rows, **{cut: 0.05}, **options)
    for table in (
        pc.find_clusters(rows, threshold=0.003, **options),
        pc.find_clusters(rows, threshold=0.05, model="jc69", method="single"),  # as advised
    ):
        assert groups(table) == {frozenset({"a1", "a2"}), frozenset({"far"})}


def test_queries_need_no_distance_between_them():
    queries = aligned({"left": hidden(A, 400, 1000), "right": hidden(B, 0, 600)})
    library = aligned({"a": A, "b": B, "blank": "N" * 1000})
    listed = pc.list_pairs(queries, against=library, model="snp", nearest=1, undefined="drop")
    assert [pair[:3] for pair in listed] == [("left", "a", 0), ("right", "b", 0)]
    with pytest.raises(pc.PhylocahError, match="2 distances are undefined, because of 'blank'"):
        pc.list_pairs(queries, against=library, model="snp")


@pytest.mark.parametrize("options", [{"undefined": "drop"}, {"gaps": "complete"}])
def test_a_sample_with_no_group_costs_the_others_nothing(options):
    rows = CLADES | {"a3": hidden(A, 400, 1000), "none": hidden(B, 0, 500)}
    known = {name: name[0] for name in rows if name != "none"}
    with pytest.warns(pc.PhylocahWarning, match="more than 50% of the sites.*'a3'"):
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


def test_the_fragment_goes_and_not_those_whose_sites_it_took():
    rows = aligned(CLADES | {"scrap": hidden(A, 60, 1000)})
    options = {"model": "snp", "gaps": "complete", "min_overlap": 100}
    matrix = pc.distances(rows, undefined="drop", **options)
    assert list(matrix.names) == list(CLADES) and matrix["a1", "a2"] == 2
    with pytest.raises(pc.PhylocahError, match=r"because of 'scrap'\."):
        pc.distances(rows, **options)


def test_a_dropped_sequence_counts_in_no_frequency():
    rows = CLADES | {"junk": "A" * 5 + "N" * 995}
    dropped = pc.distances(aligned(rows), model="f81", min_overlap=100, undefined="drop")
    shares = np.array([sum(text.count(base) for text in CLADES.values()) for base in "ACGT"]) / 4000
    room = 1 - (shares**2).sum()
    assert dropped["a1", "b1"] == pytest.approx(-room * np.log(1 - 82 / 1000 / room), rel=1e-12)


def test_fragments_in_a_library_do_not_cost_the_only_query():
    query, scraps = aligned({"q": hidden(A, 400, 1000)}), dict.fromkeys("xy", hidden(B, 0, 600))
    options = {"model": "snp", "undefined": "drop"}
    listed = pc.list_pairs(query, against=aligned(scraps | {"whole": A}), **options)
    assert [pair[:3] for pair in listed] == [("q", "whole", 0)]
    with pytest.raises(pc.PhylocahError, match="no pair is left"):
        pc.list_pairs(query, against=aligned(scraps), **options)
