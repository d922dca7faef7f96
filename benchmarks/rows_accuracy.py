"""The speed of minimum evolution, of likelihood distances and of transfer supports."""

from collections.abc import Iterator
from pathlib import Path

from table import Command, Row, Workload, side_in, verb

side = side_in("sides_accuracy.py")


def rows(data: Path, seed: int) -> Iterator[Row]:
    gene, large, protein = (
        Workload("gene", 5000),
        Workload("gene", 20_000),
        Workload("protein", 3000),
    )
    ours, peer = (side("evolution", who, gene) for who in ("ours", "peer"))
    yield Row("me, a 5,000 matrix (in process)", ours, "scikit-bio", peer, "2x")
    fasttree: Command = ["fasttree", "-quiet", "-nt", "-noml", "-nosupport", gene]
    yield Row("me, gene 5,000", verb("tree", gene, "--method", "me"), "FastTree", fasttree, "30x")
    ours, peer = (verb("tree", large, "--method", method) for method in ("me", "nj"))
    yield Row("me, gene 20,000", ours, "our nj", peer, "0.25x")
    flu = data / "large/flu_H3.aligned.fasta.gz"
    ours, peer = (verb("tree", flu, "--method", method) for method in ("me", "nj"))
    yield Row("me, flu_H3", ours, "our nj", peer, "0.5x")
    ours, peer = (side("likelihood", who, protein) for who in ("ours", "peer"))
    yield Row("lg, protein 3,000 (in process)", ours, "dist.ml, from 300", peer, "100x")
    paper = ("--model", "lg", "--method", "me", "--bootstrap", 100)
    yield Row(
        "lg and me, protein 200, 100 replicates", verb("tree", Workload("protein", 200), *paper)
    )
    ours, peer = (side("transfer", part, Workload("gene", 1000)) for part in ("supports", "trees"))
    yield Row("transfer supports, gene 1,000 (in process)", ours, "their replicates", peer, "1x")
