"""What the first run after installing takes more than the next, as it compiles its kernels."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from table import Row, Workload, side_in, verb


def rows(data: Path, seed: int) -> Iterator[Row]:
    for title, words, target in [
        ("UPGMA on gene 5,500", [Workload("gene", 5500)], "3 s"),
        ("me on gene 2,000", [Workload("gene", 2000), "--method", "me"], "3 s"),
        ("44 raw mumps genomes", [data / "studies/mumps.fasta.xz"], "3 s"),
        ("ml on 218", [data / "likelihood/218.phy.xz", "--method", "ml"], "6 s"),
    ]:
        command = side_in("rows_first_run.py")(*verb("tree", *words))
        yield Row(f"first run, {title}", command, target=target)


if __name__ == "__main__":
    times = []
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        for _ in range(2):
            start = time.perf_counter()
            subprocess.run(sys.argv[1:], capture_output=True, check=True)
            times.append(time.perf_counter() - start)
    print("seconds:", times[0] - times[1])
