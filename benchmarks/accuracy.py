"""Print the table of docs/reference/accuracy.md: the share of true splits that each method finds.

    python benchmarks/accuracy.py [SET...] [--seed 1] [--repeats 5] [--data FOLDER]

The sets are gene, gtr, rose (DNA) and protein, lg, swisstree. The peers are R's ape, scikit-bio and
FastTree, and MAFFT aligns the SwissTree families. The peers' trees are kept in a temporary folder.
"""

import argparse
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from accuracy_sets import Sample, clockless, rose, swisstree, workloads

import phylocah as pc
from phylocah.phylo.methods import METHODS

DNA, PROTEIN = ("gene", "gtr", "rose"), ("protein", "lg", "swisstree")
REAL = ("rose", "swisstree")  # those that need --data
Build = Callable[[Path], pc.Tree | pc.Dendrogram]


def distances(fasta: Path, model: str = "jc69", gamma: float | None = None) -> pc.DistanceMatrix:
    sequences = pc.read_sequences(fasta, align="never", names="id")
    return pc.distances(sequences, model=model, gamma=gamma, undefined="cap")


def ours(method: str, model: str = "jc69", gamma: float | None = None) -> Build:
    return lambda fasta: pc.build_tree(distances(fasta, model, gamma), method=method)


def likeliest(fasta: Path) -> pc.Tree:
    return pc.build_tree(fasta, method="ml", align="never", names="id")


def ape(fasta: Path) -> str:
    pc.save(distances(fasta), table := fasta.with_suffix(".tsv"))
    read = f"as.matrix(read.delim('{table}', row.names=1, check.names=FALSE))"
    code = f"cat(ape::write.tree(ape::fastme.bal({read})))"
    return subprocess.check_output(["Rscript", "-e", code], text=True)


def scikit_bio(fasta: Path) -> str:
    from skbio import DistanceMatrix
    from skbio.tree import bme, nni

    measured = distances(fasta)
    matrix = DistanceMatrix(measured.square(), measured.names)
    return str(nni(bme(matrix), matrix))


def fasttree(options: list[str], fasta: Path) -> str:
    if pc.read_sequences(fasta, align="never").alphabet.name == "dna":
        options = [*options, "-nt"]
    command = ["fasttree", "-quiet", "-nosupport", *options, fasta]
    return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)


def peer(name: str, newick_of: Callable[[Path], str]) -> Build:
    def build(fasta: Path) -> pc.Tree:
        if not (kept := fasta.with_suffix(f".{name}.nwk")).exists():
            kept.write_text(newick_of(fasta))
        return pc.read_newick(kept)

    return build


def rows() -> Iterator[tuple[str, Build, tuple[str, ...]]]:
    """Yield a title, how to build, and the sets that this suits."""
    for method in METHODS:
        yield (
            f"`{method.name}`",
            likeliest if method.fits_model else ours(method.name),
            DNA + PROTEIN,
        )
    for model, gammas, sets in [
        ("p", [None], DNA + PROTEIN),
        ("jc69", [2, 1], DNA + PROTEIN),
        ("tn93", [None, 2, 1], DNA),
        ("kimura", [None], PROTEIN),
        ("lg", [None, 2, 1], PROTEIN),
        ("wag", [None], PROTEIN),
        ("jtt", [None], PROTEIN),
    ]:
        for gamma in gammas:
            title = f"`me`, `{model}`" + (f", gamma {gamma}" if gamma else "")
            yield title, ours("me", model, gamma), sets
    for title, name, newick_of in [
        ("ape's `fastme.bal`", "ape", ape),
        ("scikit-bio's `bme` and `nni`", "skbio", scikit_bio),
        ("FastTree without likelihood", "noml", partial(fasttree, ["-noml"])),
        ("FastTree", "fasttree", partial(fasttree, [])),
    ]:
        yield title, peer(name, newick_of), DNA + PROTEIN


def share_found(build: Build, sample: Sample) -> float:
    splits = pc.compare(build(sample.fasta), pc.read_newick(sample.true_tree))
    return 100 * splits.shared / (splits.shared + len(splits.only_second))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", nargs="*", default=DNA + PROTEIN)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=5, help="alignments in a simulated set")
    parser.add_argument(
        "--data", type=Path, help="its folder accuracy/ has the sets rose and swisstree"
    )
    parser.add_argument("--only", default="", help="run the rows whose title has this word")
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.repeats)
    folder = Path(tempfile.gettempdir(), "phylocah-accuracy")
    folder.mkdir(exist_ok=True)
    makers = {
        "gene": workloads("gene", seeds, folder),
        "gtr": clockless("gtr", seeds, folder),
        "rose": rose(arguments.data, folder),
        "protein": workloads("protein", seeds, folder),
        "lg": clockless("lg", seeds, folder),
        "swisstree": swisstree(arguments.data, folder),
    }
    sets = {
        name: list(makers[name]) for name in arguments.sets if arguments.data or name not in REAL
    }
    warnings.simplefilter("ignore", pc.PhylocahWarning)
    print(f"| method | {' | '.join(sets)} |\n{'|---' * (1 + len(sets))}|")
    for title, build, suited in rows():
        if arguments.only not in title:
            continue
        cells = [
            f"{np.mean([share_found(build, one) for one in samples]):.1f}" if name in suited else ""
            for name, samples in sets.items()
        ]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
