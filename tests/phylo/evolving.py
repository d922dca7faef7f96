"""Alignments that evolved on known trees, and IQ-TREE as an oracle."""

import re
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

import phylocah as pc


def make_tree(tips, seed=0, mean=0.1, least=0.0):
    random = np.random.default_rng(seed)
    parent, tops = np.full(2 * tips - 2, -1), list(range(tips))
    for node in range(tips, len(parent)):
        for _ in range(2 if len(tops) > 3 else 3):
            parent[tops.pop(random.integers(len(tops)))] = node
        tops.append(node)
    length = (least + random.exponential(mean, len(parent))) * (parent >= 0)
    return pc.Tree([f"s{tip}" for tip in range(tips)], parent, length, rooted=False)


def make_ladder(tips, length):
    inner = np.arange(tips, 2 * tips - 2)
    parent = [tips, *inner, inner[-1], *inner[1:], -1]
    lengths = [length] * (len(parent) - 1) + [0]
    return pc.Tree([f"s{tip}" for tip in range(tips)], parent, lengths, rooted=False)


def evolve(tree, sites, letters="AGCT", seed=0, blurs="", shape=0.7, transitions=0.0, shares=None):
    """Return {name: letters}. A change draws a new letter or, if a transition, swaps a pair.

    One letter in 25 is then replaced by one of `blurs`.
    """
    random = np.random.default_rng(seed)
    speeds = random.gamma(shape, 1 / shape, sites)
    rows = {tree.root: random.choice(len(letters), sites, p=shares)}
    for node in reversed(range(tree.root)):
        row = rows[node] = rows[tree.parent[node]].copy()
        hit = random.poisson(speeds * tree.length[node] * (1 - transitions)) > 0
        row[hit] = random.choice(len(letters), hit.sum(), p=shares)
        row ^= random.poisson(speeds * tree.length[node] * transitions) & 1
    table = np.frombuffer(letters.encode(), np.uint8)[[rows[tip] for tip in range(len(tree))]]
    if blurs:
        hit = random.random(table.shape) < 0.04
        table[hit] = random.choice(list(blurs.encode()), hit.sum())
    return {name: row.tobytes().decode() for name, row in zip(tree.names, table, strict=True)}


def write_fasta(path, rows):
    path.write_text("".join(f">{name}\n{text}\n" for name, text in rows.items()))
    return path


def run_iqtree(folder, rows, tree, *options):
    """Run IQ-TREE, on a fixed topology if there is a `tree`."""
    if not shutil.which("iqtree2"):
        pytest.skip("IQ-TREE is not installed")
    fasta, prefix = write_fasta(folder / "iq.fasta", rows), folder / "iq"
    if tree is not None:
        bare = pc.Tree(tree.names, tree.parent, tree.length, rooted=False)  # it would keep labels
        pc.save(bare, folder / "iq.nwk")
        options = (*options, "-te", folder / "iq.nwk")
    command = ["iqtree2", "-s", fasta, "-pre", prefix, "-seed", 1, "-nt", 1, "-redo", "-keep-ident"]
    subprocess.run(list(map(str, [*command, *options])), check=True, capture_output=True)
    text = prefix.with_suffix(".iqtree").read_text()
    return SimpleNamespace(
        text=text,
        log_likelihood=float(re.search(r"Log-likelihood of the tree: (\S+)", text)[1]),
        tree=pc.read_newick(prefix.with_suffix(".treefile")),
    )
