"""A distance needs evidence: incomplete samples, short overlaps, copies under LogDet."""

from itertools import combinations

import numpy as np
import pytest

import phylocah as pc
from phylocah.view.tree.heat_map import measure_rows

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")

SINGLE = {"model": "snp", "method": "single"}


def random_text(sites, seed=0, letters="ACGT"):
    return "".join(np.random.default_rng(seed).choice(list(letters), sites))


def changed(text, *sites):
    swap = dict(zip("ACGT", "CGTA", strict=True))
    return "".join(swap[x] if k in sites else x for k, x in enumerate(text))


def hidden(text, start, stop):
    return text[:start] + "N" * (stop - start) + text[stop:]


def aligned(rows):
    return pc.read_sequences(rows, align="never")


def groups(table, column=None):
    labels = table.labels(column)
    return {frozenset(np.array(table.names)[labels == n].tolist()) for n in set(labels) - {-1}}


def kruskal(matrix, complete, threshold):
    """The definition: an edge to an incomplete one never joins two parts with a complete one."""
    part = {name: frozenset([name]) for name in matrix.names}
    for a, b in sorted(combinations(matrix.names, 2), key=matrix.__getitem__):
        refused = not {a, b} <= complete and part[a] & complete and part[b] & complete
        if matrix[a, b] <= threshold and not refused:
            part |= dict.fromkeys(part[a] | part[b], part[a] | part[b])
    return set(part.values())


@pytest.mark.parametrize("seed", range(6))
def test_incomplete_samples_follow_kruskals_rule(related, seed):
    rows, random = related(40, 1000, seed, rate=0.005, missing=""), np.random.default_rng(seed)
    poor = random.choice(list(rows), 16, replace=False).tolist()
    for name in poor:
        start = random.integers(550)
        rows[name] = hidden(rows[name], start, start + random.integers(110, 400))
    sequences, complete = aligned(rows), rows.keys() - poor
    matrix = pc.distances(sequences, model="snp")
    table = pc.find_clusters(sequences, threshold=[0, 2, 3, 5], **SINGLE)
    alone = pc.find_clusters(
        aligned({n: rows[n] for n in complete}), threshold=[0, 2, 3, 5], **SINGLE
    )
    for column, cut in table.partitions.items():
        assert groups(table, column) == kruskal(matrix, complete, cut.level)
        assert {g & complete for g in groups(table, column)} - {frozenset()} == groups(
            alone, column
        )
    for name, (other, distance) in table.nearest.items():
        assert distance == matrix[name, other] == min(matrix[name, x] for x in rows if x != name)
    assert groups(pc.find_clusters(matrix, method="single", threshold=3)) == groups(
        table, "cluster_3"
    )


@pytest.mark.parametrize("bridges", [1, 60])
def test_a_half_read_genome_links_no_outbreaks_however_many_there_are(bridges):
    a = random_text(1000)
    b = changed(a, *range(0, 400, 20))
    rows = {"a1": a, "a2": changed(a, 900), "b1": b, "b2": changed(b, 901)}
    rows |= {f"poor{k}": hidden(changed(a, 20), 10, 420) for k in range(bridges)}
    table = pc.find_clusters(aligned(rows), threshold=5, **SINGLE)
    assert groups(table) == {frozenset(rows.keys() - {"b1", "b2"}), frozenset({"b1", "b2"})}
    assert table.notes["poor0"] == "incomplete: also within 5 of cluster 2"


def test_real_zika_clusters_are_those_of_the_complete_genomes(shared):
    sequences = pc.read_sequences(shared / "aligned/zika_broad_missing.fasta")
    complete = sequences.missing_shares <= 0.1
    labels = pc.find_clusters(sequences, threshold=10, **SINGLE).labels()
    assert (complete.sum(), len(set(labels[complete]))) == (64, 38)


def overlapping(sites, shared, letters="ACGT"):
    text, half = random_text(sites, letters=letters), (sites + shared) // 2
    ends = {
        "left": text[:half] + "-" * (sites - half),
        "right": "-" * (half - shared) + text[half - shared :],
    }
    return aligned({"whole": text, **ends})


@pytest.mark.parametrize(
    ("sites", "needed", "letters"),
    [(2000, 100, "ACGT"), (400, 30, "ACDEFGHIKLMNPQRSTVWY"), (28, 4, "ACGT")],
)
def test_a_distance_needs_enough_shared_sites(sites, needed, letters):
    assert pc.distances(overlapping(sites, needed, letters), model="p")["left", "right"] == 0
    short = overlapping(sites, needed - 1, letters)
    with pytest.raises(pc.PhylocahError, match=f"share only {needed - 1} of the {needed} sites"):
        pc.distances(short, model="p")
    assert pc.distances(short, model="p", min_overlap=needed - 1)["left", "right"] == 0
    assert len(pc.build_tree(short, model="p", undefined="drop")) == 2


@pytest.mark.parametrize("least", [None, 150])
def test_the_pairs_that_share_too_little_are_all_found(related, least):
    rows, random = related(50, 600, missing=""), np.random.default_rng(1)
    for name, text in rows.items():
        start, stop = random.integers(0, 290), random.integers(310, 601)
        rows[name] = hidden(hidden(text, 0, start), stop, 600)
    known = {name: np.array(list(text)) != "N" for name, text in rows.items()}
    expected = {
        (a, b)
        for a, b in combinations(rows, 2)
        if (known[a] & known[b]).sum()
        >= (least or min(100, known[a].sum() / 4, known[b].sum() / 4))
    }
    listed = pc.list_pairs(aligned(rows), model="p", max_distance=1, min_overlap=least)
    assert {pair[:2] for pair in listed} == expected and 0 < len(expected) < 50 * 49 / 2


def test_an_undefined_pair_is_no_link_and_counts_in_no_figure(tmp_path):
    text = random_text(1000)
    left, right = hidden(text, 505, 1000), hidden(text, 0, 495)
    rows = {"l1": left, "l2": changed(text, 7)[:505] + left[505:], "r1": right, "r2": right}
    settings = {"threshold": 3, "with_silhouettes": True, **SINGLE}
    table = pc.find_clusters(aligned(rows), **settings)
    with pytest.warns(pc.PhylocahWarning, match="between 2 groups are undefined"):
        pc.save(table, tmp_path / "t.nwk")
    assert table.labels().tolist() == [1, 1, 2, 2]
    assert list(table.summary_rows())[1] == [3, 1, 2, 1, 1, None, None, "l1"]
    assert table.nearest["l1"] == ("l2", 1) and table.dendrogram.levels.max() == 6
    for other in ({"k": 2, **SINGLE}, {"threshold": 3, "model": "snp"}):
        with pytest.raises(pc.PhylocahError, match=r"share (only 10|too few)"):
            pc.find_clusters(aligned(rows), **other)


def test_no_later_step_takes_a_missing_distance_for_a_number():
    text = random_text(1000)
    left, right = hidden(text, 505, 1000), hidden(text, 0, 495)
    rows = {"l1": left, "l2": changed(text, 7)[:505] + left[505:], "r1": right, "r2": right}
    table = pc.find_clusters(aligned(rows), threshold=3, **SINGLE)
    tree, nan = table.dendrogram, np.nan
    heat = measure_rows(tree.pairs, np.arange(4)[:, None])
    expected = [[0, 1, nan, nan], [1, 0, nan, nan], [nan, nan, 0, 0], [nan, nan, 0, 0]]
    np.testing.assert_array_equal(heat, expected)
    assert measure_rows(tree.pairs, [np.arange(3), np.array([3])]).tolist() == [[1, 0], [0, 0]]
    (curve,) = pc.plot_levels(tree).axes[0].lines
    assert curve.get_ydata().tolist() == [0, 0, 1]
    with pytest.raises(pc.PhylocahError, match=r"share (only 10|too few)"):
        table.by_other_linkages()
    for rule in ({"k": 1}, {"threshold": 100}, {"elbow": True}):
        with pytest.raises(pc.PhylocahError, match="between 2 groups is undefined"):
            tree.cut(**rule)
    assert tree.cut(k=3).tolist() == [2, 3, 1, 1]


@pytest.mark.parametrize("letters", ["ACGT", "AAAATTTTCG", "AT"])
def test_logdet_puts_copies_at_zero(letters):
    text = random_text(900, letters=letters)
    assert pc.distances(aligned({"a": text, "b": text}), model="logdet")["a", "b"] == 0


def test_the_advice_on_saturated_snps_leads_to_their_counts():
    rows = aligned({"a": "ACGT" * 20, "b": "CATG" * 20, "c": "ACTG" * 20})
    with pytest.raises(pc.PhylocahError, match='use model="snp"'):
        pc.distances(rows, model="jc69")
    assert pc.distances(rows, model="snp").values.tolist() == [80, 40, 40]


def test_parting_samples_within_a_snp_threshold_is_said(recwarn):
    text = random_text(500)
    chain = aligned({"a": text, "b": changed(text, 1, 2), "c": changed(text, 1, 2, 3, 4, 5)})
    with pytest.warns(pc.PhylocahWarning, match="within 3 .* 'b' and 'c'.* method=.single"):
        pc.find_clusters(chain, model="snp", threshold=3)
    recwarn.clear()
    pc.find_clusters(chain, model="snp", threshold=[2, 4])
    assert not recwarn


def test_a_threshold_as_text_is_one_number():
    matrix = [[0, 11, 30], [11, 0, 30], [30, 30, 0]]
    assert pc.find_clusters(matrix, threshold="12").labels().tolist() == [1, 1, 2]
    assert pc.cluster(matrix).cut(threshold="12").tolist() == [1, 1, 2]
    with pytest.raises(pc.PhylocahError, match="could be one number or two"):
        pc.find_clusters(matrix, threshold="5,12")


def test_a_cluster_is_represented_by_a_complete_sample():
    text = random_text(1000)
    rows = {
        "a": text,
        "b": changed(text, 1),
        "c": changed(text, 2, 3),
        "poor": hidden(text, 0, 400),
    }
    table = pc.find_clusters(aligned(rows), threshold=5, **SINGLE)
    assert list(table.summary_rows())[1][-1] == "a"


def test_the_nearest_of_a_copy_is_the_first_name_among_equals():
    rows = {"a": "ACGTACGTAN", "b": "ACGTACGTAC", "c": "ACGTACGTAC"}
    table = pc.find_clusters(aligned(rows), threshold=1, **SINGLE)
    assert table.nearest == {"a": ("b", 0), "b": ("a", 0), "c": ("a", 0)}
    rows = {"a": "ACGT" * 5, "b": "ACGT" * 4 + "NNNN"} | dict.fromkeys("cd", "ACGT" * 3 + "N" * 8)
    assert pc.find_clusters(aligned(rows), threshold=1, **SINGLE).nearest["d"] == ("a", 0)
