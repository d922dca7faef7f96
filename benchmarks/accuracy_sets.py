"""Alignments whose true tree is known: simulated ones, the ROSE set and the SwissTree families."""

import gzip
import subprocess
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import simulate

import phylocah as pc
from phylocah.seq.distance.replacement_rates import LETTERS, LG

TIPS = 300
# Exchange rates (C-A; G-A, G-C; T-A, T-C, T-G) and frequencies: frequent transitions, little G.
GTR = "1.3  4.5 0.7  1.0 6.5 1.0  0.31 0.24 0.17 0.28"


@dataclass(frozen=True)
class Sample:
    fasta: Path
    true_tree: Path

    @classmethod
    def named(cls, folder: Path, name: str) -> "Sample":
        return cls(folder / f"{name}.fasta", folder / f"{name}.nwk")


def workloads(kind: str, seeds: range, folder: Path) -> Iterator[Sample]:
    """The alignments on which speed is measured: nearly a clock, with gaps and ragged ends."""
    for seed in seeds:
        sample = Sample.named(folder, f"{kind}-{seed}")
        sample.true_tree.write_text(simulate.write(simulate.KINDS[kind], TIPS, sample.fasta, seed))
        yield sample


def clockless(kind: str, seeds: range, folder: Path) -> Iterator[Sample]:
    """Random trees with exponential branch lengths; the sites' rates follow a gamma law."""
    letters, rates, sites, mean_length, shape = {
        "gtr": ("ACGT", GTR, 1000, 0.03, 0.5),
        "lg": (LETTERS, LG, 300, 0.06, 1.0),
    }[kind]
    numbers, states = np.array(rates.split(), dtype=float), len(letters)
    shares = numbers[-states:] / numbers[-states:].sum()
    exchange = np.zeros((states, states))
    exchange[np.tril_indices(states, -1)] = numbers[:-states]
    matrix = (exchange + exchange.T) * shares
    matrix -= np.diag(matrix.sum(axis=1))
    values, vectors = np.linalg.eig(matrix / -(shares @ matrix.diagonal()))
    inverse = np.linalg.inv(vectors)
    for seed in seeds:
        random = np.random.default_rng(seed)
        tree = _random_tree(random, mean_length)
        speeds = random.gamma(shape, 1 / shape, sites)
        rows = {tree.root: random.choice(states, sites, p=shares)}
        for node in reversed(range(tree.root)):
            decay = np.exp(np.outer(speeds * tree.length[node], values))
            chances = ((vectors[rows[tree.parent[node]]] * decay) @ inverse).cumsum(axis=1)
            rows[node] = (chances[:, :-1] < random.random((sites, 1))).sum(axis=1)
        sample = Sample.named(folder, f"{kind}-{seed}")
        texts = ("".join(letters[state] for state in rows[tip]) for tip in range(TIPS))
        sample.fasta.write_text("".join(map(">{}\n{}\n".format, tree.names, texts)))
        pc.save(tree, sample.true_tree)
        yield sample


def _random_tree(random: np.random.Generator, mean_length: float) -> pc.Tree:
    parent, tops = np.full(2 * TIPS - 1, -1), list(range(TIPS))
    for node in range(TIPS, len(parent)):
        for _ in range(2):
            parent[tops.pop(random.integers(len(tops)))] = node
        tops.append(node)
    names = tuple(f"s{tip}" for tip in range(TIPS))
    return pc.Tree(names, parent, random.exponential(mean_length, len(parent)))


def rose(data: Path, folder: Path) -> Iterator[Sample]:
    source, fasta = data / "accuracy", folder / "rose.fasta"
    fasta.write_bytes(gzip.decompress((source / "rose_1000M4_R0.fasta.gz").read_bytes()))
    yield Sample(fasta, source / "rose_1000M4_R0.true.nwk")


def swisstree(data: Path, folder: Path) -> Iterator[Sample]:
    """Real protein families, aligned by MAFFT, with their curated trees."""
    with tarfile.open(data / "accuracy/swisstree.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    for family in sorted(folder.glob("ST*/")):
        fasta = folder / f"{family.name}.fasta"
        if not fasta.exists():
            command = ["mafft", "--auto", "--anysymbol", "--quiet", family / "sequences.fa"]
            lines = subprocess.check_output(command, text=True).splitlines()
            fasta.write_text("".join(line.split()[0] + "\n" for line in lines))
        yield Sample(fasta, family / "tree.ids.newick")
