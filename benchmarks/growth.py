"""Time every verb, kind of input and output at two sizes, ten times apart.

    python benchmarks/growth.py [WORD...] [--seed 7]

Each job runs as a command and as a call, once its code is compiled. A job that needs every pair
may take 100 times longer at the larger size, and any other about 10 times.
"""

import argparse
import os
import subprocess
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Bio import SeqIO
from run import WORKLOADS, written
from table import HERE, PROGRAM, Workload

import phylocah as pc

RAW = HERE / "sides_reference.py"


class Job(NamedTuple):
    small: int
    command: str  # a word such as @gene.fasta is an input, made at each size
    call: Callable[..., object]  # it gets those inputs


def saved(output: str, function: Callable[..., object], **options: object) -> Callable[..., None]:
    return lambda data: pc.save(function(data, **options), output)


def redrawn(output: str, **look: object) -> Callable[..., None]:
    return lambda path: pc.save(pc.read_tree(path), output, **look)


SINGLE = {"method": "single", "threshold": 5}
JOBS = [
    *(
        Job(1000, f"tree @gene.{form} -o out.nwk", saved("out.nwk", pc.build_tree))
        for form in ("fasta", "phy", "aln", "meg")
    ),
    *(
        Job(1000, f"tree @gene.fasta --method {m}", saved("out.nwk", pc.build_tree, method=m))
        for m in ("nj", "bionj", "me")
    ),
    Job(
        300,
        "tree @protein.fasta --model lg",
        saved("out.nwk", pc.build_tree, model="lg"),
    ),
    Job(
        100,
        "tree @gene.fasta --bootstrap 100 --support transfer",
        saved("out.nwk", pc.build_tree, bootstrap=100, support="transfer"),
    ),
    Job(100, "tree @gene.raw", saved("out.nwk", pc.build_tree)),
    Job(200, "tree @virus.raw", saved("out.nwk", pc.build_tree)),
    Job(
        100,
        "tree @gene.fasta @snps.fasta --concatenate",
        lambda *genes: pc.build_tree(pc.read(*genes, concatenate=True)),
    ),
    Job(1000, "tree @gene.fasta -o out.html", saved("out.html", pc.build_tree)),
    Job(300, "tree @gene.csv", saved("out.nwk", pc.build_tree)),
    Job(300, "dist @gene.fasta -o out.tsv", saved("out.tsv", pc.distances)),
    Job(300, "dist @gene.fasta --long -o out.tsv", saved("out.tsv", pc.list_pairs)),
    Job(50, "dist @gene.fasta -o out.xlsx", saved("out.xlsx", pc.distances)),
    Job(
        1000,
        "dist @gene.fasta --nearest 3 -o out.tsv",
        saved("out.tsv", pc.list_pairs, nearest=3),
    ),
    Job(
        1000,
        "dist @gene.fasta --metadata @known.csv --group-by site -o out.tsv",
        lambda data, known: pc.save(pc.group_distances(data, "site", metadata=known), "out.tsv"),
    ),
    Job(
        1000,
        "cluster @virus.fasta --model snp --method single --threshold 5 -o out.html",
        saved("out.html", pc.find_clusters, model="snp", **SINGLE),
    ),
    Job(
        1000,
        "cluster @alleles.tsv --method single --threshold 5 -o out.xlsx",
        saved("out.xlsx", pc.find_clusters, **SINGLE),
    ),
    Job(
        10_000,
        "cluster @pairs.tsv --method single --threshold 5",
        saved("out.tsv", pc.find_clusters, **SINGLE),
    ),
    Job(
        10_000,
        "cluster @points.csv --method ward -k 10",
        saved("out.tsv", pc.find_clusters, method="ward", k=10),
    ),
    Job(
        10_000,
        "cluster @points.csv --method ward -k 10 --summary out.tsv",
        saved("out.tsv", pc.find_clusters, method="ward", k=10, summary="summary.tsv"),
    ),
    *(
        Job(10_000, f"draw @first.nwk -o out.{form}", redrawn(f"out.{form}"))
        for form in ("nex", "xml", "svg", "pdf", "html")
    ),
    Job(
        10_000,
        "draw @first.nwk --metadata @known.csv -o out.png",
        lambda tree, known: redrawn("out.png", metadata=known)(tree),
    ),
    Job(
        10_000,
        "compare @first.nwk @second.nwk",
        lambda *paths: list(pc.compare(*map(pc.read_tree, paths)).rows()),
    ),
]


def input_file(name: str, count: int, seed: int) -> Path:
    kind, form = name.split(".")
    if form in ("fasta", "raw"):
        return written(Workload(kind, count, RAW if form == "raw" else None), seed)
    path = WORKLOADS / f"{kind}-{count}-{seed}.{form}"
    if not path.exists():
        write(name, path, count, seed)
    return path


def write(name: str, path: Path, count: int, seed: int) -> None:
    random, names = np.random.default_rng([seed, len(name)]), [f"s{k}" for k in range(count)]

    def table(titles: list[str], rows: np.ndarray) -> None:
        between = "," if path.suffix == ".csv" else "\t"
        lines = [titles, *([name, *row] for name, row in zip(names, rows.tolist(), strict=True))]
        path.write_text("".join(between.join(map(str, line)) + "\n" for line in lines))

    if path.suffix == ".nwk":
        pc.save(pc.cluster(pc.Points(random.random((count, 2)), names=names), "ward"), path)
    elif name == "points.csv":
        table(["name", "x", "y"], random.normal(size=(count, 2)))
    elif name == "known.csv":
        table(["name", "site"], random.choice(list("ABCDEFGH"), (count, 1)))
    elif name == "pairs.tsv":
        others = np.minimum(np.arange(count) + random.integers(1, 9, count), count)
        rows = np.column_stack([[f"s{k}" for k in others], random.integers(11, size=count)])
        table(["sample1", "sample2", "distance"], rows)
    elif name == "alleles.tsv":
        codes = np.ones((count, 2000), dtype=int)
        for row in range(1, count):
            codes[row] = np.where(random.random(2000) < 0.002, row, codes[random.integers(row)])
        table(["FILE", *(f"locus{k}" for k in range(2000))], codes)
    elif name == "gene.csv":
        pc.save(pc.distances(input_file("gene.fasta", count, seed)), path)
    elif name == "gene.meg":
        text = input_file("gene.fasta", count, seed).read_text().replace(">", "#")
        path.write_text(f"#MEGA\n!Title genes;\n{text}")
    else:
        form = {".phy": "phylip-relaxed", ".aln": "clustal"}[path.suffix]
        SeqIO.convert(input_file("gene.fasta", count, seed), "fasta", path, form)


def seconds(job: Job, count: int, seed: int) -> tuple[float, float]:
    """Return the time of the command, then of the call, which the command has compiled."""
    words = job.command.split()
    inputs = {word: input_file(word[1:], count, seed) for word in words if word[0] == "@"}
    said = b"compiling"
    while b"compiling" in said:
        start = time.perf_counter()
        command = [PROGRAM, *(inputs.get(word, word) for word in words)]
        said = subprocess.run(command, capture_output=True, check=True).stderr
    middle = time.perf_counter()
    job.call(*inputs.values())
    return middle - start, time.perf_counter() - middle


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=7)
    arguments = parser.parse_args()
    WORKLOADS.mkdir(exist_ok=True)
    os.chdir(WORKLOADS)
    warnings.simplefilter("ignore", pc.PhylocahWarning)
    print("| job | n | command: n, 10n | call: n, 10n |\n|---|---|---|---|")
    for job in JOBS:
        if not arguments.words or any(word in job.command for word in arguments.words):
            times = [seconds(job, count, arguments.seed) for count in (job.small, 10 * job.small)]
            cells = [f"{small:.2f} s, {large:.2f} s" for small, large in zip(*times, strict=True)]
            title = job.command.replace("@", "")
            print(f"| `{title}` | {job.small:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
