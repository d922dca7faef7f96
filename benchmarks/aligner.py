"""Compare phylocah's aligner with `mafft --auto` on curated alignments.

    python benchmarks/aligner.py ALIGNED.fasta...

Each file loses its gaps and is aligned again. The error is the normalised Robinson-Foulds distance
between the `me` trees of the new alignment and the curated one. Times are CPU seconds, and ours
include the checks on the sequences.
"""

import io
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from Bio import SeqIO

import phylocah as pc


def align_here(fasta: bytes) -> pc.Sequences:
    return pc.read_sequences(io.BytesIO(fasta), align="always")


def align_by_program(fasta: bytes) -> pc.Sequences:
    aligned = subprocess.check_output(["mafft", "--auto", "--quiet", "-"], input=fasta)
    return pc.read_sequences(io.BytesIO(aligned), align="never")


def measure(path: Path, align: Callable[[bytes], pc.Sequences]) -> tuple[float, float]:
    """Return an aligner's error and its time."""
    records = SeqIO.parse(path, "fasta")
    raw = "".join(f">{one.description}\n{one.seq.replace('-', '')}\n" for one in records)
    start = _read_clock()
    aligned = align(raw.encode())
    seconds = _read_clock() - start
    sides = pc.read_sequences(path, align="never"), aligned
    curated, new = (pc.build_tree(side, method="me", undefined="cap") for side in sides)
    return pc.compare(curated, new).normalised, seconds


def _read_clock() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


if __name__ == "__main__":
    warnings.simplefilter("ignore", pc.PhylocahWarning)
    print("file\terror\tseconds\tMAFFT's error\tMAFFT's seconds")
    rows = []
    for path in map(Path, sys.argv[1:]):
        rows.append([*measure(path, align_here), *measure(path, align_by_program)])
        print(path.name, *(f"{value:.3f}" for value in rows[-1]), sep="\t", flush=True)
    print("mean", *(f"{value:.3f}" for value in np.mean(rows, axis=0)), sep="\t")
