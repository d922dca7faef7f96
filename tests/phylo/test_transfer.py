import gzip
from dataclasses import replace

import numpy as np
import pytest

import phylocah as pc
from phylocah.phylo import transfer
from phylocah.phylo.transfer import transfer_supports
from tests.phylo.sample_trees import clades, random_tree


def by_definition(tree, replicates):
    tips = len(tree) + tree.rooted
    sides = [
        [c for c, length in zip(clades(r), r.length, strict=True) if length > 1e-9 or len(c) == 1]
        for r in replicates
    ]
    for clade in clades(tree):
        p = min(len(clade), tips - len(clade))
        moves = [min(min(len(clade ^ c), tips - len(clade ^ c)) for c in each) for each in sides]
        yield 100 * (1 - np.mean(np.minimum(moves, p - 1)) / (p - 1)) if p > 1 else np.nan


@pytest.mark.parametrize("rooted", [False, True])
@pytest.mark.parametrize("count", [1, 2, 3, 4, 9, 70])
def test_the_definition(count, rooted, monkeypatch):
    monkeypatch.setattr(transfer, "_LANES", 20)
    rng = np.random.default_rng(count)
    tree, *others = (random_tree(rng, count, 3, [0.0, 1.0, 2.0], rooted) for _ in range(8))
    replicates = [*others, tree]
    expected = list(by_definition(tree, replicates))
    assert transfer_supports(tree, replicates) == pytest.approx(expected, nan_ok=True)


def test_boosters_figures(shared):
    tree, replicates = pc.read_newick(shared / "trees/booster_TBE.nw"), []
    for line in gzip.decompress((shared / "trees/booster_boot.nw.gz").read_bytes()).splitlines():
        read = pc.read_newick(line.decode())
        order = [*map(read.names.index, tree.names), *range(len(tree), len(read.parent))]
        # booster looks at the shape alone, and so counts branches of length 0 too.
        replicates.append(pc.Tree(tree.names, read.parent[order], np.ones(len(order))))
    found = transfer_supports(tree, replicates) / 100
    assert found == pytest.approx(tree.support, abs=1e-6, nan_ok=True)


@pytest.mark.parametrize("method", ["upgma", "me"])
def test_a_bootstrap_gives_them_and_they_are_never_below_felsensteins(related, method):
    sequences = pc.read_sequences(related(25, 120), align="never")
    plain = pc.build_tree(sequences, method=method, bootstrap=20)
    tree = pc.build_tree(sequences, method=method, bootstrap=20, support="transfer")
    assert tree.support == pytest.approx(list(by_definition(tree, tree.replicates)), nan_ok=True)
    gain = (tree.support - plain.support)[len(tree) : -1]
    assert gain.min() == 0 < gain.max()
    consensus = pc.consensus(replace(tree, pairs=None))
    assert consensus.history.support == "bootstrap"


def test_they_are_named_wherever_they_go(phylocah, examples, tmp_path):
    command = ["tree", examples / "woodmouse.fasta", "--method", "me", "--support", "transfer"]
    assert "needs --bootstrap" in phylocah(*command).err
    outputs = ["-o", "t.html", "-o", "t.xml", "-o", "t.svg"]
    assert (
        "transfer supports"
        in phylocah(*command, "--bootstrap", 5, "--root", "midpoint", *outputs).err
    )
    page = (tmp_path / "t.html").read_text()
    assert "transfer bootstrap expectations (Lemoine et al. 2018)" in page
    assert "balanced minimum evolution (Desper and Gascuel 2002)" in page
    assert '<confidence type="transfer">' in (tmp_path / "t.xml").read_text()
    assert "transfer support (%)" in (tmp_path / "t.svg").read_text()
