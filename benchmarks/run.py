"""Time phylocah beside its peers, and print the tables of docs/performance.md.

    python benchmarks/run.py [WORD...] [--seed 7] [--reference ../shared]

Only the rows whose title has one of the WORDs run. The reference folder holds tools/simulate.py
and data/large/. The peers are the `bench` extra, and R with ape and fastcluster.
"""

import argparse
import compileall
import gzip
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
# A side is run again until it has had this long, or this many runs.
SECONDS_EACH, MOST_RUNS = 5, 21
# A virtual machine takes freed memory back after a moment; until then the next run gets it cheap.
SECONDS_TO_SETTLE = 3


@dataclass(frozen=True)
class Workload:
    """A simulated alignment, written when a row first needs it."""

    kind: str
    count: int
    then: Path | None = None  # a script that makes the input of it: SCRIPT SIMULATED OUTPUT SEED


Command = list[str | int | Path | Workload]


@dataclass
class Row:
    title: str
    ours: Command
    peer_name: str = ""
    peer: Command | None = None
    target: str = ""


def side(*arguments: str | int | Path | Workload) -> Command:
    return [sys.executable, HERE / "sides.py", *arguments]


def verb(*arguments: str | int | Path | Workload) -> Command:
    return [Path(sys.executable).with_name("phylocah"), *arguments]


def both(title: str, name: str, peer: str, target: str, *arguments: str | int | Workload) -> Row:
    ours, theirs = (side(name, who, *arguments) for who in ("ours", "peer"))
    return Row(f"{title} (in process)", ours, peer, theirs, target)


def rows(large: Path, seed: int) -> Iterator[Row]:
    gene = {count: Workload("gene", count) for count in (200, 2000, 5000, 10_000, 20_000, 50_000)}
    for title, data, target in [
        ("gene 20,000", gene[20_000], "3x"),
        ("virus 5,000", Workload("virus", 5000), "2x"),
        ("virus 20,000", Workload("virus", 20_000), "10x"),
        ("snps 10,000", Workload("snps", 10_000), "2x"),
        ("flu_H3", large / "flu_H3.aligned.fasta.gz", "6x"),
        ("greengenes 16S", large / "greengenes_85_16S.pynast.fasta.gz", "2x"),
    ]:
        peer = "hammingdist + fastcluster"
        yield Row(f"{title} → UPGMA", verb("tree", data), peer, side("pair", data), target)
    primates = HERE.parent / "data/fasta/primates.fasta"
    yield Row(
        "12 primates → UPGMA",
        verb("tree", primates),
        "Biopython",
        side("biopython", primates),
        "0.83x",
    )
    for title, count, target in [("UPGMA", 0, "0.67x"), ("1,000 replicates", 1000, "30x")]:
        ours = verb("tree", gene[200], "--bootstrap", count)
        ape: Command = ["Rscript", HERE / "ape.R", gene[200], count]
        yield Row(f"gene 200 → {title}", ours, "ape + fastcluster", ape, target)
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
        title, data = f"protein 10,000 distances, {memory} memory", Workload("protein", 10_000)
        yield both(title, "distances", "SciPy", "20x", data, "p", memory)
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
    for name in ("read", "tree", "nwk", "svg", "html"):
        for count in (2000, 20_000):
            yield Row(f"growth: {name}, gene {count:,}", side("step", name, gene[count]))
    single = (Workload("virus", 100_000), "--method", "single", "--model", "snp")
    yield Row("scale: virus 100,000 clusters", verb("cluster", *single, "--threshold", 5))
    yield Row("scale: gene 50,000 → UPGMA", verb("tree", gene[50_000]))
    yield Row("scale: gene 20,000 → NJ", verb("tree", gene[20_000], "--method", "nj"))
    yield Row("scale: gene 20,000 on disk", verb("tree", gene[20_000], "--max-memory", "500M"))


def run(command: list[str]) -> tuple[float, float]:
    """Return the seconds and the peak gigabytes of one run."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        said = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds, gigabytes = time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9
    if status:
        sys.exit(f"{' '.join(command)} failed: {said[-2000:].decode()}")
    time.sleep(SECONDS_TO_SETTLE * (gigabytes > 0.5))
    if b"compiling the fast code" in said:
        return run(command)
    inside = re.search(rb"^seconds: (\S+)$", said, re.MULTILINE)
    return float(inside[1]) if inside else seconds, gigabytes


def measure(commands: list[list[str]]) -> list[tuple[float, float]]:
    """Run the sides in turn, and return each one's median time and peak memory."""
    results: list[list[tuple[float, float]]] = [[] for _ in commands]
    spent = [0.0] * len(commands)
    for _ in range(MOST_RUNS):
        for number, command in enumerate(commands):
            if spent[number] < SECONDS_EACH * len(commands):
                start = time.perf_counter()
                results[number].append(run(command))
                spent[number] += time.perf_counter() - start
    return [(statistics.median(s for s, _ in runs), max(g for _, g in runs)) for runs in results]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--reference", type=Path, default=HERE.parent.parent / "shared")
    arguments = parser.parse_args()
    compileall.compile_dir(HERE.parent / "phylocah", quiet=1)  # as pip does when it installs
    folder = Path(tempfile.gettempdir(), "phylocah-workloads")
    folder.mkdir(exist_ok=True)

    def as_text(part: str | int | Path | Workload, for_peer: bool) -> str:
        if isinstance(part, Workload):
            path = folder / f"{part.kind}-{part.count}-{arguments.seed}.fasta"
            if not path.exists():
                simulate = [sys.executable, arguments.reference / "tools/simulate.py", part.kind]
                draft = path.with_suffix(".part")
                subprocess.run(
                    [*simulate, str(part.count), draft, "--seed", str(arguments.seed)], check=True
                )
                draft.rename(path)
            if part.then is None:
                return str(path)
            made = path.with_suffix(f".{part.then.stem}.fasta")
            if not made.exists():
                draft = made.with_suffix(".part")
                subprocess.run(
                    [sys.executable, part.then, path, draft, str(arguments.seed)], check=True
                )
                draft.rename(made)
            return str(made)
        if for_peer and isinstance(part, Path) and part.suffix == ".gz":  # it cannot unpack
            (folder / part.stem).write_bytes(gzip.decompress(part.read_bytes()))
            return str(folder / part.stem)
        return str(part)

    print("| work | phylocah | peer | its time | ratio | target |\n|---|---|---|---|---|---|")
    for row in rows(arguments.reference / "data/large", arguments.seed):
        if arguments.words and not any(word in row.title for word in arguments.words):
            continue
        sides = [[as_text(p, c is row.peer) for p in c] for c in (row.ours, row.peer) if c]
        results = measure(sides)
        whole = "sides.py" not in sides[0][1]
        cells = [f"{s:.3g} s" + f", {gb:.1f} GB" * (whole and gb > 0.25) for s, gb in results]
        if row.peer:
            cells[1:] = [
                row.peer_name,
                cells[1],
                f"{results[1][0] / results[0][0]:.3g}x",
                row.target,
            ]
        print(f"| {' | '.join([row.title, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
