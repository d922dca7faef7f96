"""Compare the p-distances of phylocah's alignment with those of `mafft --auto`.

Usage: python benchmarks/aligner.py UNALIGNED.fasta...
"""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np

from phylocah import read_sequences
from phylocah.runtime.arrays import Floats
from phylocah.seq.sequences import Sequences


def p_distances(sequences: Sequences) -> Floats:
    codes = np.concatenate(list(sequences.codes()))
    rows = []
    for k, row in enumerate(codes):
        compared = (row > 0) & (codes[:k] > 0)
        rows.append((compared & (row != codes[:k])).sum(axis=1) / compared.sum(axis=1))
    return np.concatenate(rows)


def agreement(path: Path) -> tuple[float, float]:
    """Return the correlation of the two sets of distances, and our mean over MAFFT's."""
    aligned = subprocess.check_output(["mafft", "--auto", "--quiet", path])
    theirs = p_distances(read_sequences(io.BytesIO(aligned), align="never"))
    ours = p_distances(read_sequences(path, align="always"))
    return np.corrcoef(ours, theirs)[0, 1], ours.mean() / theirs.mean()


if __name__ == "__main__":
    print("file\tcorrelation\tratio of means")
    for path in map(Path, sys.argv[1:]):
        print("{}\t{:.4f}\t{:.3f}".format(path.name, *agreement(path)))
