"""Turn a simulated alignment into raw genomes: gaps removed, and a few indels added to each.

Usage: python benchmarks/sides_reference.py ALIGNED.fasta RAW.fasta SEED
"""

import sys
from pathlib import Path

import numpy as np
from Bio.SeqIO.FastaIO import SimpleFastaParser

INDELS = 4  # a genome, on average; none is inherited, which is the hard case
MEAN_LENGTH = 5


def raw(row: str, random: np.random.Generator) -> str:
    text = row.replace("-", "")
    for _ in range(random.poisson(INDELS)):
        start, length = random.integers(len(text)), random.geometric(1 / MEAN_LENGTH)
        if random.random() < 0.5:
            text = text[:start] + text[start + length :]
        else:
            text = text[:start] + "".join(random.choice(list("ACGT"), length)) + text[start:]
    return text


if __name__ == "__main__":
    aligned, output, seed = sys.argv[1:]
    random = np.random.default_rng(int(seed))
    with Path(aligned).open() as rows, Path(output).open("w") as genomes:
        for name, row in SimpleFastaParser(rows):
            genomes.write(f">{name}\n{raw(row, random)}\n")
