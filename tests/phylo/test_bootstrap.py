from collections import Counter
from dataclasses import replace

import dendropy
import numpy as np
import pytest
from dendropy.calculate.treecompare import symmetric_difference

import phylocah as pc
from phylocah.runtime import workers


def supports(tree):
    """Map each inner branch, as the names on its side away from the first name, to its support."""
    found = {}
    for node in range(len(tree), tree.root):
        places = slice(tree.starts[node], tree.starts[node] + tree.sizes[node])
        names = frozenset(tree.names[leaf] for leaf in tree.leaf_order[places])
        away = not tree.rooted and min(tree.names) in names
        found[frozenset(tree.names) - names if away else names] = tree.support[node]
    return found


def aligned(records):
    return pc.read_sequences(records, align="never")


@pytest.mark.parametrize("method", ["upgma", "nj", "me"])
def test_one_telling_site_is_drawn_with_its_binomial_chance(method):
    records = {name: letter + "A" * 49 for name, letter in zip("abcd", "CCAA", strict=True)}
    tree = pc.build_tree(aligned(records), model="p", method=method, bootstrap=1000)
    assert supports(tree)[frozenset("cd")] == pytest.approx(100 * (1 - 0.98**50), abs=4.5)


@pytest.mark.parametrize(
    "method", ["upgma", "single", "complete", "ward", "nj", "bionj", "me", "divisive"]
)
def test_identical_sequences_get_no_support_among_them(related, method):
    records = related(5, 400, rate=0.1, missing="")
    records |= {f"twin{k}": records["s4"] for k in range(4)}
    twins = {"s4", "twin0", "twin1", "twin2", "twin3"}
    found = supports(pc.build_tree(aligned(records), method=method, bootstrap=40))
    assert [value for names, value in found.items() if names < twins] == [0, 0, 0]
    assert found[frozenset(twins)] > 90


def test_a_tie_above_zero_is_shared_out():
    """b and c are always equally far from a, and further from each other."""
    records = {"a": "A" * 40 + "N" * 40, "b": "AC" * 20 + "A" * 40, "c": "AC" * 20 + "C" * 40}
    records = {name: text + "G" * 200 for name, text in records.items()}
    with pytest.warns(pc.PhylocahWarning, match="dense run of differences"):
        tree = pc.build_tree(aligned(records), model="snp", bootstrap=400)
    assert 35 < max(supports(tree).values()) < 60


@pytest.mark.parametrize("method", ["upgma", "nj", "me"])
def test_threads_and_record_order_change_nothing_but_the_seed_does(related, method):
    records = related(40, 300)

    def newick(records, **options):
        return pc.to_newick(pc.build_tree(aligned(records), method=method, bootstrap=60, **options))

    assert newick(records, threads=1) == newick(dict(reversed(records.items())), threads=3)
    assert newick(records, seed=2) != newick(records)


@pytest.mark.parametrize("method", ["upgma", "nj", "me"])
def test_supports_and_consensus_equal_a_count_of_the_replicates(examples, method):
    tree = pc.build_tree(examples / "woodmouse.fasta", method=method, bootstrap=50)
    times = {}
    for replicate in tree.replicates:
        for names, length in zip(supports(replicate), replicate.length[len(tree) :], strict=False):
            times[names] = times.get(names, 0) + 2 * (length > 1e-10)
    assert supports(tree) == {names: times.get(names, 0) for names in supports(tree)}
    majority = {names: value for names, value in times.items() if value > 50}
    assert supports(pc.consensus(tree)) == majority != {}


def test_supports_are_close_to_those_of_ape(rscript, examples):
    path = examples / "primates.fasta"
    theirs = pc.read_newick(
        rscript(
            f"set.seed(1); x <- read.dna('{path}', 'fasta');"
            "f <- function(x) nj(dist.dna(x, 'JC69', pairwise.deletion=TRUE)); t <- f(x);"
            "t$node.label <- boot.phylo(t, x, f, 500, quiet=TRUE) / 5; cat(write.tree(t))"
        )
    )
    ours = pc.build_tree(path, method="nj", bootstrap=500)
    assert supports(ours) == pytest.approx(supports(theirs), abs=9)


def test_once_the_root_of_a_linkage_moves_supports_count_splits(examples):
    def splits(tree, with_length=False):
        sides = supports(replace(tree, rooted=False))
        lengths = supports(replace(tree, rooted=False, support=tree.length))
        return {side: v for side, v in sides.items() if lengths[side] > 1e-12 or not with_length}

    path = examples / "woodmouse.fasta"
    rooted = pc.build_tree(path, bootstrap=50)
    seen = Counter(side for each in rooted.replicates for side in splits(each, True))
    moved = pc.build_tree(path, bootstrap=50, outgroup="No0906S")
    inner = {side: value for side, value in splits(moved).items() if 1 < len(side) < 14}
    assert len(inner) == 12 and inner == {side: 2 * seen[side] for side in inner}
    kept = pc.build_tree(path, bootstrap=50, root="midpoint")
    assert pc.to_newick(kept) == pc.to_newick(rooted)


def test_an_undefined_distance_in_a_replicate_is_reported():
    records = {"a": "AAAAAAAA", "b": "AAACCCCC", "c": "AAAAAAAC"}
    with pytest.warns(pc.PhylocahWarning, match=r"\d+ of the 50 .* were estimated"):
        assert len(pc.build_tree(aligned(records), bootstrap=50).replicates) == 50


@pytest.mark.parametrize(("matrices", "threads"), [(1.5, 1), (2.5, 2), (100, 8)])
def test_no_more_replicates_run_at_once_than_memory_holds(related, matrices, threads, monkeypatch):
    on_threads, asked = workers.on_threads, []

    def spy(function, tasks):
        if isinstance(tasks, list) and isinstance(tasks[0], range):
            asked.append(workers.thread_count())
        return on_threads(function, tasks)

    monkeypatch.setattr(workers, "on_threads", spy)
    sequences, matrix_bytes = aligned(related(200, 100, rate=0.01)), 8 * 200 * 199 / 2
    pc.build_tree(sequences, bootstrap=2, threads=8, max_memory=matrices * matrix_bytes)
    assert asked == [threads]


def test_a_consensus_needs_a_bootstrap():
    for tree in (pc.read_newick("((a,b),c,d);"), pc.cluster([1, 2, 3])):
        with pytest.raises(pc.PhylocahError, match="built with `bootstrap`"):
            pc.consensus(tree)


def test_a_matrix_cannot_be_bootstrapped():
    with pytest.raises(pc.PhylocahError, match="needs the sites of sequences"):
        pc.build_tree([1, 2, 3], bootstrap=10)


def random_newick(random, count):
    parts = [f"t{tip}" for tip in range(count)]
    while len(parts) > 1:
        random.shuffle(parts)
        size = random.choice([2, 2, 2, 3, 4])
        parts = [*parts[size:], f"({','.join(parts[:size])})"]
    return parts[0] + ";"


@pytest.mark.filterwarnings("ignore:One tree is unrooted")
@pytest.mark.parametrize("rooted", [False, True])
def test_robinson_foulds_equals_dendropy(rooted):
    random = np.random.default_rng(0)
    for count in [*range(2, 9)] * 8 + [60]:
        texts, taxa = [random_newick(random, count) for _ in range(2)], dendropy.TaxonNamespace()
        rooting = "force-rooted" if rooted else "force-unrooted"
        theirs = [
            dendropy.Tree.get(data=text, schema="newick", taxon_namespace=taxa, rooting=rooting)
            for text in texts
        ]
        ours = pc.compare(*map(pc.read_newick, texts), rooted)
        assert ours.distance == symmetric_difference(*theirs), texts


def test_the_splits_that_differ_are_listed_on_the_shared_tips():
    first, second = pc.read_newick("((a,b),(c,x),(d,e));"), pc.read_newick("((a,c),b,(d,e));")
    with pytest.warns(pc.PhylocahWarning, match="1 tip .* only one tree: 'x'"):
        result = pc.compare(first, second)
    assert (list(result.only_first), list(result.only_second)) == ([["a", "b"]], [["a", "c"]])
    assert (result.shared, result.normalised) == (1, 0.5)
