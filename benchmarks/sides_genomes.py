"""Distances between allele profiles: `sides_genomes.py WHO SHAPE COUNT SEED`."""

import sys

import numpy as np
from sides import timed

LOCI, MISSING = 3000, 0.01
# The share of its loci at which a profile gets a new allele.
CHANGED = {"clonal": 0.002, "diverse": 0.2}


def profiles(who: str, shape: str, count: str, seed: str) -> None:
    random = np.random.default_rng(int(seed))
    codes, newest = np.ones((int(count), LOCI), np.uint16), np.ones(LOCI, np.uint16)
    for row in range(1, len(codes)):
        changed = random.random(LOCI) < CHANGED[shape]
        newest += changed
        codes[row] = np.where(changed, newest, codes[random.integers(row)])
    codes[random.random(codes.shape, np.float32) < MISSING] = 0
    if who == "peer":
        from scipy.spatial.distance import pdist

        timed(lambda: pdist(codes, "hamming"))
    else:
        import phylocah as pc

        timed(*[lambda: pc.distances(pc.Profiles.from_codes(None, None, codes))] * 2)


if __name__ == "__main__":
    profiles(*sys.argv[1:])
