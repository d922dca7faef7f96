"""Raw genes and genomes from FASTA to a result. minimap2 is timed only on aligning the genomes."""

import os
from collections.abc import Iterator
from pathlib import Path

from table import HERE, Command, Row, Workload, verb

MINIMAP2 = f"minimap2 -t {len(os.sched_getaffinity(0))} -a -x asm20 -o /dev/null"


def raw_virus(count: int) -> Workload:
    return Workload("virus", count, HERE / "sides_reference.py")


def rows(data: Path, seed: int) -> Iterator[Row]:
    for count in (1000, 5000):
        genes = Workload("gene", count, HERE / "sides_genes.py")
        yield Row(f"raw gene {count:,} → UPGMA", verb("tree", genes), target="3x", has_earlier=True)
    genomes = raw_virus(5000)
    on_first: Command = ["sh", "-c", f'head -n 2 "$0" | {MINIMAP2} - "$0"', genomes]
    yield Row("raw virus 5,000 → UPGMA", verb("tree", genomes), "minimap2", on_first, "3x")
    for title, genomes_file, reference in [
        ("418 raw SARS-CoV-2", "sarscov2_418.fasta.xz", "sarscov2.reference.fasta.gz"),
        ("13 raw mpox", "mpox.fasta.xz", "mpox.reference.fasta.gz"),
    ]:
        files = data / "genomes" / genomes_file, data / "genomes" / reference
        peer: Command = [*MINIMAP2.split(), *files[::-1]]
        yield Row(f"{title} → UPGMA", verb("tree", files[0]), "minimap2", peer)
    single = ("--method", "single", "--model", "snp", "--threshold", 5)
    yield Row("scale: raw virus 100,000 clusters", verb("cluster", raw_virus(100_000), *single))
