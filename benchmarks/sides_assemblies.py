"""Write a folder of related draft genomes: `sides_assemblies.py SIMULATED FOLDER SEED [BASES]`.

It has a file for each record of SIMULATED, whose letters play no part.
"""

import sys
from pathlib import Path

import numpy as np

CONTIGS, LINE, ANCESTORS = 60, 80, 8


def write(simulated: str, folder: str, seed: str, bases: str = "4000000") -> None:
    random, letters = np.random.default_rng(int(seed)), np.frombuffer(b"ACGT", np.uint8)
    recent = [random.choice(letters, int(bases))]
    Path(folder).mkdir(exist_ok=True)
    for number in range(Path(simulated).read_bytes().count(b">")):
        genome = recent[random.integers(len(recent))].copy()
        sites = random.integers(len(genome), size=len(genome) // 500)
        genome[sites] = random.choice(letters, len(sites))
        recent = [genome, *recent][:ANCESTORS]
        cuts = np.sort(random.choice(len(genome) - 1, CONTIGS - 1, replace=False)) + 1
        with Path(folder, f"g{number}.fna").open("wb") as file:
            for place, contig in enumerate(np.split(genome, cuts), 1):
                text = contig.tobytes()
                lines = (text[start : start + LINE] for start in range(0, len(text), LINE))
                file.write(b">contig_%d\n%s\n" % (place, b"\n".join(lines)))


if __name__ == "__main__":
    write(*sys.argv[1:])
