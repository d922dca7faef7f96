"""Time phylocah beside its peers, and print the figures of docs/reference/performance.md.

    python benchmarks/run.py [WORD...] [--seed 7] [--data FOLDER] [--earlier PROGRAM] [--no-avx512]

Only the rows whose title has one of the WORDs run. Rows on real files need --data, and rows whose
peer is a missing program show phylocah alone. --earlier adds the time of another phylocah to
each row that is a command. The rows are in the files rows_*.py.
"""

import argparse
import compileall
import importlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from table import HERE, PROGRAM, Row, Workload
from xopen import xopen

WORKLOADS = Path(tempfile.gettempdir(), "phylocah-workloads")
MOST_RUNS = 21
# A virtual machine takes freed memory back after a moment; until then the next run gets it cheap.
SECONDS_TO_SETTLE = 3
# For Numba, NumPy 2.4, OpenBLAS and glibc. hammingdist has no such switch, and keeps its advantage.
WITHOUT_AVX512 = {
    "NUMBA_CPU_FEATURES": "-avx512f",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX512VL,-AVX512BW",
}


def run(command: list[str]) -> tuple[float, float]:
    """Return the seconds and the peak gigabytes of one run."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        said = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds, gigabytes = time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9
    if status:
        raise subprocess.CalledProcessError(status, command, said[-2000:].decode())
    time.sleep(SECONDS_TO_SETTLE * (gigabytes > 0.5))
    if b"compiling the fast code" in said:
        return run(command)
    inside = re.search(rb"^seconds: (\S+)$", said, re.MULTILINE)
    return float(inside[1]) if inside else seconds, gigabytes


def measure(commands: list[list[str]], seconds_each: float) -> list[tuple[float, float]]:
    """Run the sides in turn, and return each one's median time and peak memory."""
    results: list[list[tuple[float, float]]] = [[] for _ in commands]
    spent = [0.0] * len(commands)
    for _ in range(MOST_RUNS):
        for number, command in enumerate(commands):
            if spent[number] < seconds_each:
                start = time.perf_counter()
                results[number].append(run(command))
                spent[number] += time.perf_counter() - start
    return [(statistics.median(s for s, _ in runs), max(g for _, g in runs)) for runs in results]


def written(workload: Workload, seed: int) -> Path:
    path = WORKLOADS / f"{workload.kind}-{workload.count}-{seed}.fasta"
    scripts = {path: [HERE / "simulate.py", workload.kind, workload.count]}
    if workload.then:
        scripts[path.with_suffix(f".{workload.then.stem}.fasta")] = [workload.then, path]
    for made, script in scripts.items():
        if not made.exists():
            draft = made.with_suffix(".part")
            seeded = ["--seed", seed] if made == path else [seed]
            subprocess.run(list(map(str, [sys.executable, *script, draft, *seeded])), check=True)
            draft.rename(made)
    return made


def as_text(part: str | int | Path | Workload, seed: int) -> str:
    if isinstance(part, Workload):
        return str(written(part, seed))
    if isinstance(part, Path) and part.stem.endswith(".fasta"):  # not every peer can unpack
        with xopen(part, "rb") as packed:
            (WORKLOADS / part.stem).write_bytes(packed.read())
        return str(WORKLOADS / part.stem)
    return str(part)


def line(row: Row, seed: int, earlier: str | None, seconds_each: float) -> str:
    ours = [as_text(part, seed) for part in row.ours]
    is_command = row.ours[0] == PROGRAM
    others = {}
    if row.peer and shutil.which(str(row.peer[0])):
        others[row.peer_name] = [as_text(part, seed) for part in row.peer]
    if earlier and is_command and row.has_earlier:
        others["earlier"] = [earlier, *ours[1:]]
    try:
        results = measure([ours, *others.values()], seconds_each)
    except subprocess.CalledProcessError as error:
        return f"| {row.title} | {' '.join(error.cmd)} failed: {error.output.splitlines()[-1:]} |"
    times = [
        f"{s:.3g} s" + (f", {gb:.2f} GB" if is_command and gb > 0.25 else "") for s, gb in results
    ]
    cells = [row.title, times[0]]
    for name, shown, (seconds, _) in zip(others, times[1:], results[1:], strict=True):
        cells += [name, shown, f"{seconds / results[0][0]:.3g}x"]
    return f"| {' | '.join([*cells, row.target])} |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--earlier")
    parser.add_argument("--seconds", type=float, default=6, help="repeat each side for this long")
    parser.add_argument("--prepare", action="store_true", help="only write the workloads")
    parser.add_argument("--no-avx512", action="store_true", help="run as an ordinary laptop would")
    arguments = parser.parse_args()
    os.environ.update(WITHOUT_AVX512 if arguments.no_avx512 else {})
    compileall.compile_dir(HERE.parent / "phylocah", quiet=1)  # as pip does when it installs
    WORKLOADS.mkdir(exist_ok=True)
    print("| work | phylocah | peer | its time | ratio | target |\n|---|---|---|---|---|---|")
    for file in sorted(HERE.glob("rows_*.py")):
        for row in importlib.import_module(file.stem).rows(arguments.data, arguments.seed):
            if arguments.words and not any(word in row.title for word in arguments.words):
                continue
            if not all(part.exists() for part in row.ours if isinstance(part, Path)):
                print(f"| {row.title} | needs --data |")
            elif arguments.prepare:
                for part in row.ours:
                    as_text(part, arguments.seed)
            else:
                print(line(row, arguments.seed, arguments.earlier, arguments.seconds), flush=True)


if __name__ == "__main__":
    main()
