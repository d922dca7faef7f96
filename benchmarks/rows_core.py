"""From FASTA to a tree, the engine's steps, and the largest jobs."""

from collections.abc import Iterator
from pathlib import Path

from table import HERE, Command, Row, Workload, side_in, verb

side = side_in("sides.py")


def both(title: str, name: str, peer: str, target: str, *arguments: str | int | Workload) -> Row:
    ours, theirs = (side(name, who, *arguments) for who in ("ours", "peer"))
    return Row(f"{title} (in process)", ours, peer, theirs, target)


def rows(data: Path, seed: int) -> Iterator[Row]:
    large = data / "large"
    gene = {count: Workload("gene", count) for count in (200, 2000, 5000, 10_000, 20_000, 50_000)}
    for title, fasta, target in [
        ("gene 20,000", gene[20_000], "5x"),
        ("virus 5,000", Workload("virus", 5000), "2x"),
        ("virus 20,000", Workload("virus", 20_000), "25x"),
        ("snps 10,000", Workload("snps", 10_000), "2x"),
        ("flu_H3", large / "flu_H3.aligned.fasta.gz", "8x"),
        ("HIV env", large / "hiv_env_2017.fasta.xz", "2.5x"),
        ("gappy 7,000", Workload("gappy", 7000), "4x"),
        ("greengenes 16S", large / "greengenes_85_16S.pynast.fasta.gz", "2x"),
    ]:
        peer = "hammingdist + fastcluster"
        yield Row(f"{title} → UPGMA", verb("tree", fasta), peer, side("pair", fasta), target, True)
    primates = HERE.parent / "data/fasta/primates.fasta"
    yield Row(
        "12 primates → UPGMA",
        verb("tree", primates),
        "Biopython",
        side("biopython", primates),
        "0.83x",
        True,
    )
    for title, count, target in [("UPGMA", 0, "0.67x"), ("1,000 replicates", 1000, "30x")]:
        ours = verb("tree", gene[200], "--bootstrap", count)
        ape: Command = ["Rscript", HERE / "ape.R", gene[200], count]
        yield Row(f"gene 200 → {title}", ours, "ape + fastcluster", ape, target, True)
    for method in ("average", "complete", "weighted", "ward", "single", "centroid", "median"):
        target = "2x" if method in ("single", "centroid", "median") else "3x"
        for memory in ("reused", "fresh"):
            title = f"linkage 20,000, {method}, {memory} memory"
            yield both(title, "linkage", "fastcluster", target, method, gene[20_000], memory)
    for method in ("single", "ward"):
        yield both(f"points 100,000, {method}", "points", "fastcluster", "5x", method, seed)
    for kind in ("gene", "virus"):
        yield both(f"NJ, {kind} 10,000", "joining", "anjl", "2x", Workload(kind, 10_000))
    for memory in ("reused", "fresh"):
        title, fasta = f"protein 10,000 distances, {memory} memory", Workload("protein", 10_000)
        yield both(title, "distances", "SciPy", "20x", fasta, "p", memory)
    for direction, target in (("write", "5x"), ("read", "2x")):
        yield both(
            f"{direction} a 5,000 matrix", "matrix_file", "NumPy", target, direction, gene[5000]
        )

    for model in ("jc69", "k80", "f81", "f84", "tn93", "logdet"):
        for memory in ("reused", "fresh"):
            ours = side("distances", "ours", gene[10_000], model, memory)
            yield Row(f"model {model}, gene 10,000, {memory} memory", ours)
    for method, count in (
        ("upgma", 20_000),
        ("centroid", 20_000),
        ("single", 20_000),
        ("nj", 5000),
    ):
        for name in (
            "ordinary",
            "identical",
            "ties",
            "ladder",
            "sorted ladder",
            "star",
            "sorted star",
        ):
            yield Row(f"shape {name}, {method} {count:,}", side("shape", name, method, count))
    single = (Workload("virus", 100_000), "--method", "single", "--model", "snp")
    yield Row(
        "scale: virus 100,000 clusters",
        verb("cluster", *single, "--threshold", 2),
        has_earlier=True,
    )
    larger = (Workload("virus", 400_000), *single[1:], "--threshold", 2)
    yield Row("scale: virus 400,000 clusters", verb("cluster", *larger))
    genes = Workload("genes", 40, HERE / "split_genes.py")
    joined = verb("tree", Workload("genes", 40))
    ours = verb("tree", genes, "--concatenate")
    yield Row("500 genes of 40 taxa, concatenated", ours, "the joined file", joined, "0.5x")
    bacteria = verb("tree", Workload("bacteria", 100), "--bootstrap", 20)
    yield Row("bacteria 100, 20 replicates", bacteria, has_earlier=True)
    for replicates in (0, 200):
        yield Row(f"bacteria 100, {replicates} replicates, alone", [*bacteria[:-1], replicates])
    protein = Workload("protein", 3000)
    ours = verb("tree", protein, "--method", "nj", "--model", "kimura")
    yield Row("protein 3,000 → NJ", ours, has_earlier=True)
    yield Row("scale: gene 50,000 → UPGMA", verb("tree", gene[50_000]))
    yield Row("scale: gene 100,000 → UPGMA", verb("tree", Workload("gene", 100_000)))
    yield Row("scale: virus 100,000 → UPGMA", verb("tree", single[0]))
    yield Row("scale: gene 20,000 → NJ", verb("tree", gene[20_000], "--method", "nj"))
    yield Row(
        "scale: gene 20,000 → Ward, on disk",
        verb("tree", gene[20_000], "--method", "ward", "--max-memory", "500M"),
    )
