"""The speed of distances between allele profiles, and between assemblies."""

from collections.abc import Iterator
from pathlib import Path

from table import HERE, Row, Workload, side_in, verb

from phylocah.runtime.workers import thread_count

side = side_in("sides_genomes.py")


def rows(data: Path, seed: int) -> Iterator[Row]:
    for shape in ("clonal", "diverse"):
        ours, peer = (side(who, shape, 10_000, seed) for who in ("ours", "peer"))
        yield Row(f"profiles 10,000 × 3,000, {shape} (in process)", ours, "SciPy", peer, "40x")
    folder = Workload("gene", 200, then=HERE / "sides_assemblies.py")
    triangle = f'mash triangle -p {thread_count()} -k 17 -s 16384 "$0"/*.fna'
    ours = verb("dist", folder, "--kmer-size", 17, "--sketch-size", 16384)
    yield Row("assemblies 200 × 4 Mb", ours, "mash triangle", ["sh", "-c", triangle, folder], "2x")
