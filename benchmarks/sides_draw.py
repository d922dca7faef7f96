"""Time `compare` on two unrelated trees, from their files to the listing.

python benchmarks/sides_draw.py random|ladder TIPS SEED
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from phylocah.cli.main import run


def newick(shape: str, tips: int, rng: random.Random) -> str:
    clades = [f"t{tip}" for tip in rng.sample(range(tips), tips)]
    if shape == "ladder":
        return "(" * (tips - 1) + clades[0] + "".join(f",{tip})" for tip in clades[1:]) + ";"
    while len(clades) > 1:
        last = clades.pop()
        other = rng.randrange(len(clades))
        clades[other] = f"({clades[other]},{last})"
    return clades[0] + ";"


def main(shape: str, tips: int, seed: int) -> None:
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("first.nwk", "second.nwk")]
        for path in paths:
            path.write_text(newick(shape, tips, rng))
        start = time.perf_counter()
        code = run(["compare", *map(str, paths)])
        print(f"seconds: {time.perf_counter() - start}")
    sys.exit(code)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
