"""The sides of `rows_accuracy`, each in its own process: `sides_accuracy.py NAME ARGUMENT...`."""

import subprocess
import sys

from sides import timed

import phylocah as pc
from phylocah.phylo.transfer import transfer_supports

# dist.ml takes minutes on thousands of proteins, and as long for each pair.
PEER_PROTEINS = 300


def evolution(who: str, path: str) -> None:
    matrix = pc.distances(path)
    if who == "peer":
        from skbio import DistanceMatrix
        from skbio.tree import bme, nni

        square = DistanceMatrix(matrix.square(), matrix.names)
        timed(lambda: nni(bme(square), square))
    else:
        bare = pc.DistanceMatrix(matrix.values, matrix.names)
        timed(*[lambda: pc.build_tree(bare, method="me")] * 2)


def likelihood(who: str, path: str) -> None:
    if who == "ours":
        sequences = pc.read_sequences(path)
        timed(*[lambda: pc.distances(sequences, model="lg")] * 2)
        return
    code = (
        f"x <- phangorn::read.phyDat('{path}', 'fasta', type='AA');"
        f"n <- min({PEER_PROTEINS}, length(x)); part <- subset(x, 1:n);"
        "took <- system.time(phangorn::dist.ml(part, 'LG'))[['elapsed']];"
        "cat('seconds: ', took * choose(length(x), 2) / choose(n, 2), '\\n', sep='')"
    )
    subprocess.run(["Rscript", "-e", code], check=True)


def transfer(part: str, path: str) -> None:
    sequences = pc.read_sequences(path)

    def bootstrapped():
        return pc.build_tree(sequences, method="nj", bootstrap=100)

    tree = bootstrapped()
    if part == "trees":
        timed(bootstrapped)
    else:
        timed(*[lambda: transfer_supports(tree, tree.replicates)] * 2)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
