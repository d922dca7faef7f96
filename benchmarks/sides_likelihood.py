"""The peers of `rows_likelihood`, and the log-likelihoods of docs/reference/accuracy.md.

    python benchmarks/sides_likelihood.py scores FOLDER [NAME...]

That scores the trees of FOLDER/likelihood/NAME.phy.xz with IQ-TREE. Its full search runs up to 200
tips, and takes a quarter of an hour on the set 140.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from sides import timed

import phylocah as pc

FASTTREE = {"gtr": ["-nt", "-gtr", "-gamma"], "lg": ["-lg", "-gamma"]}
IQTREE = {"gtr": "GTR+F+G4", "lg": "LG+G4"}


def run(*command: object) -> str:
    words = list(map(str, command))
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def unpack(path: str | Path, folder: str) -> Path:
    """Return the alignment as plain FASTA, with the letters that it was given."""
    if not str(path).endswith(".xz"):
        return Path(path)
    import lzma

    from Bio import AlignIO

    with lzma.open(path, "rt") as file:
        AlignIO.convert(file, "phylip-relaxed", fasta := Path(folder, "given.fasta"), "fasta")
    return fasta


def veryfasttree(path: str, model: str) -> None:
    from veryfasttree import VFT_BINARY

    program = str(VFT_BINARY)
    if "avx512" in os.environ.get("NUMBA_CPU_FEATURES", ""):
        program = program.replace("avx512f", "avx2")
    with tempfile.TemporaryDirectory() as folder:
        fasta = unpack(path, folder)
        timed(lambda: run(program, "-threads", 2, *FASTTREE[model], fasta))


def iqtree(path: str, model: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        fasta = unpack(path, folder)
        timed(lambda: score(fasta, model, folder, "-nt", 2, "-alrt", 1000))


def score(fasta: Path, model: str, folder: str, *options: object) -> float:
    common = ["-s", fasta, "-m", IQTREE[model], "-pre", Path(folder, "iq"), "-seed", 1, "-redo"]
    return float(re.findall(r"BEST SCORE FOUND : (\S+)", run("iqtree2", *common, *options))[-1])


def scores(data: str, *names: str) -> None:
    print("| set | `ml` | FastTree | `iqtree2 -fast` | IQ-TREE |\n|---|---|---|---|---|")
    for name in names or ("fusob", "101", "140", "218", "500"):
        with tempfile.TemporaryDirectory() as folder:
            fasta = unpack(Path(data, "likelihood", f"{name}.phy.xz"), folder)
            sequences, tree = pc.read_sequences(fasta, align="never"), Path(folder, "tree.nwk")
            model = "gtr" if sequences.holds == "dna" else "lg"
            pc.save(pc.build_tree(sequences, method="ml", model=model), tree)
            ours = score(fasta, model, folder, "-te", tree)
            tree.write_text(run("fasttree", *FASTTREE[model], fasta))
            searches = [("-te", tree), ("-fast",), ()][: 2 + (len(sequences) <= 200)]
            cells = [f"{score(fasta, model, folder, *each) - ours:+.1f}" for each in searches]
            print(f"| {name} | {ours:,.1f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
