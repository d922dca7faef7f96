"""How the time of `compare` grows with the tips."""

import sys
from collections.abc import Iterator
from pathlib import Path

from run import HERE, Command, Row


def rows(data: Path, seed: int) -> Iterator[Row]:
    for shape in ("random", "ladder"):
        for tips in (10_000, 100_000):
            side: Command = [sys.executable, HERE / "sides_draw.py", shape, tips, seed]
            yield Row(f"growth: compare, {shape} trees of {tips:,} (in process)", side)
