"""What a second Python process needs to run one of our modules."""

import os
import sys
from pathlib import Path


def spell_command(module: str, *words: object) -> list[str]:
    return [sys.executable, "-P", "-W", "ignore", "-m", module, *map(str, words)]


def copy_environment() -> dict[str, str]:
    """Return ours, with our import path but for the working folder, which may hold anything."""
    home = Path(__file__).parents[2]
    folders = [path for path in map(Path, sys.path) if path.exists()]
    kept = [path for path in folders if path.samefile(home) or not path.samefile(".")]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, [*kept, home]))}
