"""What `method="ml"` finds: its tree, model and supports, with IQ-TREE as the oracle."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import phylocah as pc
from phylocah.phylo.likelihood import build
from phylocah.phylo.splits import members
from phylocah.seq.alphabets import PROTEIN
from tests.phylo.evolving import evolve, make_ladder, make_tree, run_iqtree, write_fasta

UNEQUAL = [0.4, 0.1, 0.2, 0.3]


def build_ml(rows, **options):
    return pc.build_tree(rows, method="ml", align="never", **options)


def list_splits(tree, values):
    """Return the value of each inner branch, by the side that lacks the first name."""
    names, found = np.array(tree.names), {}
    for node in range(len(tree), tree.root):
        side = members(tree, node)
        found[frozenset(names[~side if side[names.argmin()] else side].tolist())] = values[node]
    return found


@pytest.fixture(scope="module")
def gene():
    """Few sites for its tips, so that many branches are doubtful."""
    rows = evolve(make_tree(40, mean=0.05), 300, transitions=0.5, shares=UNEQUAL, blurs="RYN")
    return rows, build_ml(rows, model="hky")


def test_the_tree_is_as_likely_as_iqtrees_and_its_likelihood_is_the_one_reported(gene, tmp_path):
    rows, tree = gene
    fitted = tree.history.likelihood
    model = f"HKY+F{{{','.join(map(str, fitted.frequencies.values()))}}}+G4"
    assert (
        tree.log_likelihood
        > run_iqtree(tmp_path, rows, None, "-m", model, "-n", 10).log_likelihood - 0.5
    )
    refitted = run_iqtree(tmp_path, rows, tree, "-m", model)
    assert tree.log_likelihood == pytest.approx(refitted.log_likelihood, abs=0.3)
    fixed = model.replace("HKY", f"HKY{{{fitted.rates['AG']}}}") + f"{{{fitted.shape}}}"
    same = run_iqtree(tmp_path, rows, tree, "-m", fixed, "-blfix")
    assert tree.log_likelihood == pytest.approx(same.log_likelihood, abs=0.01)


def test_supports_agree_with_iqtrees(tmp_path):
    rows = evolve(make_tree(30, mean=0.04, least=0.02), 400, transitions=0.5)
    tree = build_ml(rows, model="k80")
    # By default IQ-TREE fits a rival's five lengths only once, and may stop short of the best.
    theirs = run_iqtree(tmp_path, rows, tree, "-m", "K80+G4", "-alrt", 4000, "-nni-eval", 10).tree
    ours, expected = list_splits(tree, tree.support), list_splits(theirs, theirs.support)
    assert len(ours) == 27
    assert min(ours.values()) < 90
    for split, value in ours.items():
        error = np.sqrt(expected[split] * (100 - expected[split]) / 1000)
        assert value == pytest.approx(expected[split], abs=0.5 + 3 * error)


@pytest.mark.parametrize(
    ("options", "constant"),
    [
        ({}, 0),
        ({"transitions": 0.6}, 0),
        ({"transitions": 0.6, "shares": UNEQUAL, "shape": 3}, 600),
        ({"letters": PROTEIN.plain}, 0),
    ],
    ids=["plain", "transitions", "invariant", "protein"],
)
def test_the_model_is_modelfinders_or_within_ten_of_its_bic(options, constant, tmp_path):
    is_protein = "letters" in options
    rows = evolve(
        make_tree(8 if is_protein else 16, mean=0.15), 150 if is_protein else 600, **options
    )
    rows = {name: text + "AAAACCGTTT" * (constant // 10) for name, text in rows.items()}
    tree = build_ml(rows)
    matrices = ["-mset", "LG,WAG,JTT" if is_protein else "JC,K2P,HKY,TN,GTR"]
    report = run_iqtree(tmp_path, rows, tree, "-m", "MFP", *matrices, "-mrate", "G,I+G")
    table = re.findall(r"^(\S+\+G4) +\S+(?: +\S+ [+-] +\S+){2} +(\S+) [+-]", report.text, re.M)
    names = {"jc69": "jc", "k80": "k2p", "tn93": "tn"}
    first, _, rest = tree.history.model.partition("+")
    bics = {name.lower(): float(bic) for name, bic in table}
    assert bics[f"{names.get(first, first)}+{rest}"] < min(bics.values()) + 10
    assert tree.history.likelihood.is_model_chosen


def test_neither_the_order_of_the_records_nor_the_threads_change_the_tree(gene):
    rows, tree = gene
    for threads in 1, 3:
        other = build_ml(dict(reversed(rows.items())), model="hky", threads=threads)
        assert pc.to_newick(other) == pc.to_newick(tree)
        assert other.log_likelihood == tree.log_likelihood


def test_a_large_tree_is_found_in_parts_from_a_poor_start(monkeypatch):
    true = make_tree(260, seed=3, mean=0.03, least=0.04)
    rows = evolve(true, 600, shape=5)
    # Each tip takes the place of the next but one, so that every part has much to mend.
    order = true.leaf_order
    sequences = order[np.roll(np.arange(260), 2)][order.argsort()]
    parent = np.append(true.parent[sequences], true.parent[260:])
    wrong = pc.Tree(true.names, parent, true.length, rooted=False)
    assert pc.compare(wrong, true).shared < 50
    monkeypatch.setattr(build, "build_start", lambda *_: (build.Topology.of(wrong), []))
    monkeypatch.setattr(build.search, "_NODES_TO_REGRAFT", 60)
    assert pc.compare(build_ml(rows, model="jc69"), true).shared > 245


def test_genomes_full_of_holes_get_iqtrees_likelihood_and_lengths(tmp_path):
    rows, random = evolve(make_tree(20, mean=0.002, least=0.001), 6000), np.random.default_rng(0)
    for name, share in zip(rows, np.linspace(0.1, 0.45, len(rows)), strict=True):
        rows[name] = "".join(np.where(random.random(6000) < share, "N", list(rows[name])))
    patterns = build.Patterns.of(pc.read_sequences(rows, align="never"), lewis=False)
    pooled = patterns.pool_constant()
    assert len(pooled) < len(patterns) / 2
    assert pooled.counts.sum() == patterns.counts.sum()
    tree = build_ml(rows, model="k80")
    theirs = run_iqtree(tmp_path, rows, tree, "-m", "K80+G4")
    assert tree.log_likelihood == pytest.approx(theirs.log_likelihood, abs=0.5)
    lengths = {name: theirs.tree.length[tip] for tip, name in enumerate(theirs.tree.names)}
    assert tree.length[:20] == pytest.approx([lengths[n] for n in tree.names], rel=0.01, abs=1e-5)


def test_copies_hang_from_one_node_and_branches_of_no_length_are_gone():
    base = "ACGT" * 50
    rows = {"a1": "T" + base[1:], "a2": "T" + base[1:], "a3": "T" + base[1:], "root": base}
    rows |= {
        name: base[:site] + "G" + base[site + 1 :] for name, site in [("b", 4), ("c", 8), ("d", 12)]
    }
    tree = build_ml(rows, model="jc69", gamma=100, bootstrap=5)
    (split,) = list_splits(tree, tree.length).items()
    assert split == (frozenset({"root", "b", "c", "d"}), pytest.approx(1 / 200, rel=0.02))
    assert tree.length[:7] == pytest.approx([0, 0, 0, 0, 0.005, 0.005, 0.005], rel=0.02)


@pytest.mark.parametrize("texts", [["ACGT"] * 4, ["ACGT", "ACGT", "ACGA"], ["A", "C", "G"]])
def test_alignments_with_almost_nothing_in_them_get_a_star(texts):
    tree = build_ml({f"s{tip}": text for tip, text in enumerate(texts)}, bootstrap=2)
    assert len(tree.parent) == len(texts) + 1
    assert -100 < tree.log_likelihood <= 0


def test_fragments_that_share_no_site_are_placed_by_the_whole_sequences():
    true = make_ladder(14, 0.06)
    rows = evolve(true, 1200, shape=5)
    rows |= {name: rows[name][:500] + "-" * 700 for name in ("s0", "s4", "s8")}
    rows |= {name: "-" * 700 + rows[name][700:] for name in ("s2", "s6", "s10")}
    assert pc.compare(build_ml(rows, model="jc69", max_missing=1), true).shared == 11


def test_a_saturated_sequence_gets_a_long_branch_and_no_error():
    rows = evolve(make_tree(8, mean=0.03), 300)
    rows["far"] = rows["s0"].translate(str.maketrans("ACGT", "CGTA"))
    tree = build_ml(rows, model="jc69")
    assert tree.names[tree.length.argmax()] == "far"


def test_groups_that_share_no_site_are_named():
    rows = evolve(make_tree(7, mean=0.03), 400)
    rows = {
        name: "-" * 200 + text[200:] if name in ("s5", "s6") else text[:200] + "-" * 200
        for name, text in rows.items()
    }
    with pytest.warns(pc.PhylocahWarning) as notes:
        build_ml(rows, model="jc69", max_missing=1)
    assert [(note.message.code, note.message.fields) for note in notes] == [
        ("likelihood.separate-groups", {"names": ["s5", "s6"]})
    ]


def test_variable_sites_alone_get_lewiss_correction_and_the_lengths_of_the_whole(tmp_path):
    true = make_tree(30, seed=1, mean=0.004, least=0.002)
    whole = evolve(true, 8000, shape=1000)
    variable = [each for each in zip(*whole.values(), strict=True) if len(set(each)) > 1]
    rows = dict(zip(whole, map("".join, zip(*variable, strict=True)), strict=True))
    tree, plain = (build_ml(rows, model=name, gamma=1000) for name in ("jc69", "jc69+noasc"))
    assert tree.history.model == "jc69+g4+asc"
    length = 0.75 * true.length.sum()  # a quarter of the draws give the same base
    assert tree.length.sum() == pytest.approx(length, rel=0.3)
    assert plain.length.sum() > 3 * length
    theirs = run_iqtree(tmp_path, rows, tree, "-m", "JC+G4{1000}+ASC")
    assert tree.log_likelihood == pytest.approx(theirs.log_likelihood, abs=0.5)


def test_the_bootstrap_follows_the_alrt_wherever_it_runs():
    true = make_tree(8, seed=2, mean=0.05, least=0.1)
    rows = evolve(true, 500, shape=5)
    tree = build_ml(rows, model="jc69", bootstrap=6, threads=1)
    assert [each.kind for each in tree.supports] == ["SH-aLRT", "bootstrap"]
    assert list_splits(tree, tree.support) == dict.fromkeys(list_splits(true, true.length), 100)
    assert len({each.length.sum() for each in tree.replicates}) == 6
    with ThreadPoolExecutor(2) as executor:
        other = build_ml(rows, model="jc69", bootstrap=6, executor=executor, support="transfer")
    assert other.supports[-1].kind == "transfer"
    assert list(map(pc.to_newick, other.replicates)) == list(map(pc.to_newick, tree.replicates))


def test_the_summary_and_the_page_give_the_model_and_the_likelihood(gene, phylocah, tmp_path):
    rows, tree = gene
    options = [
        "--method",
        "ml",
        "--model",
        "HKY",
        "--outgroup",
        "s3",
        "-o",
        "t.html",
        "-o",
        "t.nex",
    ]
    said = phylocah("tree", write_fasta(tmp_path / "gene.fasta", rows), *options)
    page = (tmp_path / "t.html").read_text(encoding="utf-8")
    for text in f"{tree.log_likelihood:.2f}", f"gamma shape {tree.history.likelihood.shape:.3g}":
        assert text in said.err
        assert text in page
    assert "hky+f+g4" in said.err
    assert "Hasegawa" in page
    assert pc.read_tree(tmp_path / "t.nex").supports[0].kind == "SH-aLRT"


@pytest.mark.parametrize(
    ("data", "options", "code"),
    [
        (1 - np.eye(4), {}, "needs-sequences"),
        ({"a": "ACGT", "b": "ACGA"}, {}, "too-few"),
        (None, {"model": "lg"}, "other-alphabet"),
        (None, {"model": "logdet"}, "unknown-model"),
        (None, {"model": "k80+f"}, "wrong-suffix"),
        (None, {"undefined": "cap"}, "needs-no-distances"),
        (None, {"model": "gtr", "method": "nj"}, "no-distance"),
        (None, {"max_memory": 300_000}, "memory"),
    ],
)
def test_each_refusal_has_a_remedy_that_works(gene, data, options, code):
    data, options = gene[0] if data is None else data, {"method": "ml", **options}
    with pytest.raises(pc.PhylocahError) as caught:
        pc.build_tree(data, **options)
    assert caught.value.code == f"likelihood.{code}"
    assert len(pc.build_tree(data, **options | caught.value.remedies()[0].options)) == len(data)
