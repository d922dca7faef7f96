"""Write a simulated alignment as FASTA.

    python benchmarks/simulate.py KIND COUNT OUTPUT [--seed 1] [--tree TRUE.nwk]

Lineages split at random (a Yule process) and each branch has a speed of its own. Sites change at
rates drawn from a gamma law, deletions are inherited, and sequencing adds its holes at the end.
Records are written in a random order.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np

DNA, PROTEIN = "AGCT", "ARNDCQEGHILKMFPSTWYV"
SPREAD_OF_SPEEDS = 0.3  # standard deviation of their logarithm
SHARE_OF_TRANSITIONS = 2 / 3


class Kind(NamedTuple):
    letters: str
    sites: int
    height: float  # of the tree, in substitutions per site
    gamma: float
    deletions: float = 0  # for each substitution
    lost_ends: int = 0  # at most, in sites
    holes: float = 0  # runs of N in a sequence
    hole_sites: int = 1
    ambiguous: float = 0  # letters in a sequence


KINDS = {
    "gene": Kind(DNA, 1500, 0.2, 0.7, deletions=0.03, lost_ends=60, ambiguous=0.5),
    "gappy": Kind(DNA, 2000, 0.4, 0.7, deletions=0.2, lost_ends=300, ambiguous=0.5),
    "virus": Kind(DNA, 30_000, 0.001, 0.5, lost_ends=80, holes=1.5, hole_sites=300, ambiguous=0.5),
    "snps": Kind(DNA, 20_000, 0.05, 50, holes=20, hole_sites=10),
    "bacteria": Kind(DNA, 4_000_000, 0.0007, 1, holes=20, hole_sites=500),
    "genes": Kind(DNA, 500_000, 0.1, 0.7, deletions=0.03),
    "protein": Kind(PROTEIN, 500, 0.55, 1, deletions=0.01, lost_ends=15),
}


class Population:
    """A row for each lineage, brought up to date only when it splits or is sampled."""

    def __init__(self, kind: Kind, count: int, seed: int) -> None:
        self.kind, self.random = kind, np.random.default_rng(seed)
        self.gap = len(kind.letters)
        self.rates = self.random.gamma(kind.gamma, size=kind.sites).cumsum()
        self.rows = np.empty((count, kind.sites), dtype=np.uint8)
        self.rows[0] = self.random.integers(self.gap, size=kind.sites)
        self.dates = np.zeros(count)

    def grow(self, lineage: int, date: float) -> float:
        """Evolve a lineage until `date`, and return the length of that branch."""
        random, row = self.random, self.rows[lineage]
        length = (date - self.dates[lineage]) * random.lognormal(0, SPREAD_OF_SPEEDS)
        self.dates[lineage] = date
        changes = random.poisson(length * self.kind.sites)
        sites = self.rates.searchsorted(random.uniform(0, self.rates[-1], changes))
        sites = sites[row[sites] != self.gap]
        while len(sites):  # a site may change several times
            now, firsts = np.unique(sites, return_index=True)
            row[now] = self._changed(row[now])
            sites = np.delete(sites, firsts)
        self._cover(row, changes * self.kind.deletions, 3.3, self.gap)
        return length

    def split(self, parent: int, child: int) -> None:
        self.rows[child], self.dates[child] = self.rows[parent], self.dates[parent]

    def sequenced(self, lineage: int) -> bytes:
        kind, random = self.kind, self.random
        text = np.frombuffer(f"{kind.letters}-".encode(), dtype=np.uint8)[self.rows[lineage]]
        self._cover(text, kind.holes, kind.hole_sites, ord("N"))
        doubtful = random.integers(kind.sites, size=random.poisson(kind.ambiguous))
        text[doubtful] = random.choice(list(b"KMRSWY"), len(doubtful))
        before, after = random.integers(kind.lost_ends + 1, size=2)
        text[:before] = text[kind.sites - after :] = ord("-")
        return text.tobytes()

    def _changed(self, states: np.ndarray) -> np.ndarray:
        if self.kind.letters != DNA:
            return (states + self.random.integers(1, self.gap, len(states))) % self.gap
        shares = [SHARE_OF_TRANSITIONS, *[(1 - SHARE_OF_TRANSITIONS) / 2] * 2]
        return states ^ self.random.choice([1, 2, 3], len(states), p=shares)

    def _cover(self, row: np.ndarray, mean_runs: float, mean_sites: float, value: int) -> None:
        for _ in range(self.random.poisson(mean_runs)):
            start = self.random.integers(len(row))
            row[start : start + self.random.geometric(1 / mean_sites)] = value


def write(kind: Kind, count: int, output: Path, seed: int) -> str:
    """Write the alignment, and return its tree as Newick."""
    population = Population(kind, count, seed)
    waits = population.random.exponential(1 / np.arange(2, count + 1))
    dates = np.append(0, waits.cumsum()) * kind.height / waits.sum()
    splits = []
    for child in range(1, count):
        parent = int(population.random.integers(child))
        splits.append((parent, child, population.grow(parent, dates[child - 1])))
        population.split(parent, child)
    clades = {}
    with output.open("wb") as file:
        for number, lineage in enumerate(population.random.permutation(count).tolist()):
            clades[lineage] = f"s{number}:{population.grow(lineage, kind.height):.8g}"
            file.write(b">s%d\n%b\n" % (number, population.sequenced(lineage)))
    for parent, child, length in reversed(splits):
        clades[parent] = f"({clades[parent]},{clades.pop(child)}):{length:.8g}"
    return clades[0] + ";\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("count", type=int)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tree", type=Path)
    arguments = parser.parse_args()
    newick = write(KINDS[arguments.kind], arguments.count, arguments.output, arguments.seed)
    if arguments.tree:
        arguments.tree.write_text(newick)
