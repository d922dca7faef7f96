"""Recognise the same group of leaves in different trees, by one number.

Each leaf gets a random 64-bit key, and a clade the XOR of its leaves' keys. Two given groups
share a key by chance once in 2^63.
"""

from random import Random

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.cah.ties import TOLERANCE
from phylocah.runtime.arrays import Bools, Ints
from phylocah.runtime.jit.kernels import Kernel


def random_keys(count: int) -> Ints:
    # NumPy's generators take longer to load than a small job takes to run.
    return np.frombuffer(bytearray(Random(0).randbytes(8 * count)), dtype=np.int64)


def split_keys(tree: Tree, leaf_keys: Ints, rooted: bool) -> Ints:
    """Return a key for the branch above each node; unless `rooted`, the same from either side."""
    keys = np.zeros(len(tree.parent), dtype=np.int64)
    keys[: len(tree)] = leaf_keys
    _gather_keys.sized(len(keys))(tree.parent, keys)
    return keys if rooted else np.minimum(keys, keys ^ keys[-1])


def members(tree: Tree, node: int) -> Bools:
    """Tell which leaves are under `node`."""
    places = tree.starts[: len(tree)] - tree.starts[node]
    return (places >= 0) & (places < tree.sizes[node])


@Kernel
def _gather_keys(parent: Ints, keys: Ints) -> None:
    for node in range(len(parent) - 1):
        keys[parent[node]] ^= keys[node]


def has_length(tree: Tree) -> Bools:
    """Tell which branches are evidence: one of length 0 only records how a tie was broken."""
    return np.asarray(tree.length > TOLERANCE * tree.length.max())
