"""A sample that lacks the very sites which part two strains must not link them."""

from itertools import combinations

import numpy as np
import pytest

import phylocah as pc
from tests.api.test_evidence import SINGLE, aligned, changed, groups, hidden, random_text

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")

A = random_text(2000)


def two_strains(apart):
    """The bridge is of strain A, and lacks all but one of the sites where B differs."""
    b = changed(A, *range(apart))
    return {"a1": A, "a2": changed(A, 900), "b1": b, "b2": changed(b, 901)} | {
        "bridge": hidden(A, 1, apart)
    }


@pytest.mark.parametrize(("model", "threshold"), [("snp", 5), ("p", 0.0026), ("k80", 0.0026)])
def test_a_nearly_complete_sample_links_no_strains(model, threshold):
    rows = two_strains(30)
    rows["copy"] = rows["bridge"]
    with pytest.warns(pc.PhylocahWarning, match="2 samples lack sites.*'bridge', 'copy'"):
        table = pc.find_clusters(aligned(rows), threshold=threshold, model=model, method="single")
    assert groups(table) == {frozenset({"a1", "a2", "bridge", "copy"}), frozenset({"b1", "b2"})}
    assert table.notes["copy"].endswith(f"differences; also within {threshold} of cluster 2")


def test_neighbours_may_be_twice_the_threshold_apart():
    rows = two_strains(8)  # a2 and b2 are 10 apart
    assert len(groups(pc.find_clusters(aligned(rows), threshold=5, **SINGLE))) == 1
    assert len(groups(pc.find_clusters(aligned(two_strains(9)), threshold=5, **SINGLE))) == 2


def test_a_long_chain_of_measured_steps_stays_one_cluster():
    rows = {f"s{k}": hidden(changed(A, *range(4 * k)), 1000 + k, 1050 + k) for k in range(20)}
    table = pc.find_clusters(aligned(rows), threshold=4, **SINGLE)
    assert len(groups(table)) == 1 and not table.notes


@pytest.mark.parametrize("seed", range(3))
def test_the_rule_is_its_definition_at_each_threshold(related, seed):
    rows, random = related(40, 1000, seed, rate=0.004, missing=""), np.random.default_rng(seed)
    letters = np.array([list(text) for text in rows.values()])
    for name in random.choice(list(rows), 10, replace=False).tolist():
        own, other = np.array(list(rows[name])), letters[random.integers(40)]
        rows[name] = "".join(np.where(own == other, own, "N"))
    matrix, levels = pc.distances(aligned(rows), model="snp"), [2, 4]
    expected = {
        name
        for name in rows
        for level in levels
        for pair in combinations([x for x in rows if matrix[name, x] <= level], 2)
        if matrix[pair] > 2 * level
    }
    table = pc.find_clusters(aligned(rows), threshold=levels, **SINGLE)
    assert set(table.dendrogram.hiders) == expected != set()


def test_a_bridge_is_found_in_a_cluster_too_large_to_check_whole(monkeypatch):
    monkeypatch.setattr("phylocah.phylo.outbreaks._MOST_CHECKED_TOGETHER", 4)
    rows = two_strains(30)
    rows |= {f"{x}{k}": changed(rows[f"{x}1"], 900 + k) for x in "ab" for k in range(3, 15)}
    assert pc.find_clusters(aligned(rows), threshold=5, **SINGLE).dendrogram.hiders == ("bridge",)


def test_a_new_bridge_merges_none_of_last_weeks_clusters(tmp_path):
    rows, path = two_strains(30), tmp_path / "before.tsv"
    before = {name: text for name, text in rows.items() if name != "bridge"}
    pc.save(pc.find_clusters(aligned(before), threshold=[2, 5], **SINGLE), path)
    table = pc.find_clusters(aligned(rows), threshold=[2, 5], previous=path, **SINGLE)
    assert table.labels("cluster_5").tolist() == table.labels().tolist() == [1, 1, 2, 2, 1]


def test_real_klebsiella_isolates_are_not_chained(shared):
    table = pc.find_clusters(shared / "studies/kp_st258.fasta.xz", threshold=12, **SINGLE)
    assert (len(table.dendrogram.hiders), np.bincount(table.labels()).max()) == (9, 16)
