"""A tree needs enough distances, not all of them; and nothing but the tree uses an estimate."""

from itertools import combinations

import numpy as np
import pytest

import phylocah as pc
from benchmarks.clock import simulated
from phylocah.seq.distance.estimates import estimate_missing
from phylocah.seq.distance.sample_pairs import SamplePairs
from tests.api.test_evidence import aligned, changed, groups, hidden, random_text
from tests.api.test_undefined_jobs import CLADES, SATURATED, A, B

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")

# a3 and b3 share 20 sites, where the clades are alike; a3 and a4 share none.
FRAGMENTS = CLADES | {
    "a3": hidden(A, 510, 1000),
    "a4": hidden(A, 0, 520),
    "b3": hidden(B, 0, 490),
}
A_SIDE = frozenset({"a1", "a2", "a3", "a4"})


def refusal(job, *arguments, **options):
    with pytest.raises(pc.PhylocahError) as caught:
        job(*arguments, **options)
    return caught.value


def branch_between_clades(tree):
    lines = [
        tree.leaf_order[start:][:size] for start, size in zip(tree.starts, tree.sizes, strict=True)
    ]
    sides = [{tree.names[leaf] for leaf in line} for line in lines]
    return next(
        node for node, side in enumerate(sides) if side in (A_SIDE, set(tree.names) - A_SIDE)
    )


def cut_at_random(rows, seed):
    random = np.random.default_rng(seed)
    for name, text in rows.items():
        start = random.integers(len(text) * 3 // 4)
        yield name, hidden(hidden(text, 0, start), start + len(text) // 4, len(text))


@pytest.mark.parametrize("method", ["upgma", "single", "ward", "medoid", "divisive", "nj", "me"])
def test_fragments_stand_with_their_relatives(method):
    with pytest.warns(pc.PhylocahWarning, match="2 pairs share too few sites"):
        tree = pc.build_tree(aligned(FRAGMENTS), method=method, bootstrap=10)
    assert tree.support[branch_between_clades(tree)] == 100
    assert tree.history.estimates == (2, 0)


def test_nothing_but_the_tree_has_the_estimates(tmp_path):
    tree = pc.cluster(aligned(FRAGMENTS))
    every = np.arange(len(tree))
    lacking = np.argwhere(np.triu(np.isnan(tree.pairs.known_block(every, every))))
    assert [[tree.names[k] for k in pair] for pair in lacking] == [["a3", "a4"], ["a3", "b3"]]
    for data in (aligned(FRAGMENTS), tree.pairs):
        assert refusal(pc.distances, data).fields["pairs"] == 2
    assert refusal(pc.explain, tree).code == "jobs.no-lesson-on-incomplete"
    assert refusal(tree.cut, threshold=0.01).code == "distance.threshold-on-estimates"
    assert refusal(pc.build_tree, aligned(FRAGMENTS), undefined="error").fields["pairs"] == 2
    pc.save(tree, tmp_path / "page.html")
    assert "For 2 pairs with too few sites" in (tmp_path / "page.html").read_text("utf-8")


def test_a_number_of_clusters_takes_estimates_and_a_threshold_none():
    options = {"model": "p", "max_missing": 1}
    expected = {A_SIDE, frozenset(FRAGMENTS) - A_SIDE}
    assert groups(pc.find_clusters(aligned(FRAGMENTS), k=2, **options)) == expected
    error = refusal(pc.find_clusters, aligned(FRAGMENTS), threshold=0.01, **options)
    options |= error.remedies()[-1].options
    table = pc.find_clusters(aligned(FRAGMENTS), threshold=0.01, **options)
    assert groups(table) == expected and not any(table.dendrogram.history.estimates)


@pytest.mark.parametrize("seed", range(3))
def test_no_estimate_is_under_the_best_chain_of_measured_distances(seed):
    rows = dict(cut_at_random(simulated(60, 1600, 0.1, 0.3, seed), seed))
    pairs, every = SamplePairs.of(aligned(rows)), np.arange(60)
    measured, estimated = pairs.raw_block(every, every), estimate_missing(pairs)
    block, known = estimated.block(every, every), np.isfinite(measured)
    chain = np.where(known, measured, np.inf)
    for k in every:
        chain = np.minimum(chain, np.maximum.outer(chain[k], chain[k]))
    assert known.mean() < 0.6 and estimated.history.estimates == ((~known).sum() / 2, 0)
    assert (block == block.T).all() and (block >= chain).all() and np.isfinite(block).all()
    assert (block[known] == measured[known]).all()
    assert (estimated.block(every[:7], every[40:]) == block[:7, 40:]).all()
    backwards = estimate_missing(SamplePairs.of(aligned(dict(reversed(rows.items())))))
    assert (backwards.block(every, every)[::-1, ::-1] == block).all()


def test_a_short_sequence_can_bridge_two_longer_ones():
    rows = {"left": hidden(A, 450, 1000), "right": hidden(A, 0, 550)}
    error = refusal(pc.build_tree, aligned(rows))
    assert error.code == "distance.separate-groups"
    assert sorted(error.fields["names"] + error.fields["others"]) == ["left", "right"]
    rows["bridge"] = hidden(hidden(changed(A, 400, 600, 601), 0, 330), 670, 1000)
    assert pc.cluster(aligned(rows), "complete", model="snp").levels.tolist() == [1, 2]


def test_a_saturated_pair_is_as_far_as_the_farthest():
    # Both are 450 changes from the others, at different sites.
    rows = CLADES | {"x": changed(A, *range(450)), "y": changed(A, *range(550, 1000))}
    others = [pair for pair in combinations(rows, 2) if pair != ("x", "y")]
    p = max(sum(map(str.__ne__, rows[one], rows[other])) for one, other in others) / 1000
    estimated = estimate_missing(SamplePairs.of(aligned(rows)))
    far = estimated.block(np.array([4]), np.array([5])).item()
    assert far == pytest.approx(-0.75 * np.log(1 - p / 0.75))
    with pytest.warns(pc.PhylocahWarning, match="1 distance is saturated"):
        assert pc.build_tree(aligned(rows), method="me").history.estimates == (0, 1)


def test_a_sample_that_is_mostly_saturated_stops_and_each_way_on_works():
    rows = aligned(CLADES | {"junk": SATURATED})
    error = refusal(pc.build_tree, rows, gamma=2)
    assert (error.code, error.fields["names"]) == ("distance.mostly-saturated", ["junk"])
    for remedy in error.remedies():
        assert len(pc.build_tree(rows, **{"gamma": 2, **remedy.options})) >= 4


def test_the_distances_for_a_starting_tree_never_stop():
    rows = {"l": hidden(A, 400, 1000), "l2": hidden(B, 400, 1000), "r": hidden(A, 0, 600)}
    rows |= {"blank": "N" * 1000, "junk": hidden(SATURATED, 400, 1000)}
    block = estimate_missing(SamplePairs.of(aligned(rows))).block(np.arange(5), np.arange(5))
    assert np.allclose(block, -0.75 * np.log(1 - 34 / 400 / 0.75) * (1 - np.eye(5)))


def test_a_sample_with_no_letters_is_left_out_and_named():
    rows = aligned({name: random_text(300)[:-1] + name for name in "ACG"} | {"none": "-" * 300})
    with pytest.warns(pc.PhylocahWarning, match="'none' has only gaps"):
        tree = pc.build_tree(rows, method="nj", bootstrap=2, outgroup="G")
    assert tree.names == ("A", "C", "G") and list(tree.history.left_out) == ["none"]
    assert pc.build_tree(rows, gaps="complete").names == ("A", "C", "G")
    assert refusal(pc.build_tree, rows, outgroup="none").code == "jobs.outgroup-left-out"
    rooted = [pc.to_newick(pc.build_tree(rows, outgroup=tips)) for tips in ("A", "A,none")]
    assert rooted[0] == rooted[1]
