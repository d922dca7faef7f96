"""Whether a tree that assumes a molecular clock contradicts what the data firmly support.

Minimum evolution assumes no clock. It is run on a sample of the tips, and those of its branches
that chance cannot explain are sought in the tree.
"""

import numpy as np

from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.messages import Message
from phylocah.phylo.methods import method_named
from phylocah.phylo.splits import members, random_keys, split_keys
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import repeated
from phylocah.seq.distance.sample_pairs import SamplePairs, sample_pairs_of
from phylocah.seq.samples import COMPLETE

_SAMPLE = 72  # tips, which plain Python gets through in a tenth of a second
_FIRM = 2  # standard errors
# Even under a clock, chance costs UPGMA a firm branch now and then: see benchmarks/clock.py.
_TOLERATED = 0.08
_UNEVEN_RATES = 3  # how much more often changes meet at a site than if all sites were alike


def question_clock(tree: Dendrogram | Tree) -> Message | None:
    """Return the advice to use `me`, if the tree is by UPGMA or WPGMA and lacks firm branches."""
    pairs = sample_pairs_of(tree.pairs)
    if pairs is None or tree.method not in ("upgma", "wpgma"):
        return None
    rows, distances = _sample_tips(pairs)
    if len(rows) < 4 or not distances.any():
        return None
    matrix = DistanceMatrix(distances[np.triu_indices(len(rows), 1)], pairs.names.take(rows))
    keys = np.zeros(len(tree), dtype=np.int64)  # the tips outside the sample count for nothing
    keys[rows] = random_keys(len(rows))
    own = set(split_keys(tree.tree, keys, rooted=False).tolist())
    # `me` starts from neighbour joining, which takes a third of the time and often finds no fault.
    for method in ("nj", "me"):
        with repeated(0):  # so that nothing is compiled for it
            other = method_named(method).build(matrix).tree
            firm = _find_firm_branches(other, distances, pairs, rows)
        splits = split_keys(other, keys[rows], rooted=False).tolist()
        lacking = [node for node in firm if splits[node] not in own]
        if not lacking:
            return None
    if len(lacking) <= _TOLERATED * len(firm):
        return None
    group = min(
        (side for node in lacking for side in (members(other, node), ~members(other, node))),
        key=np.count_nonzero,
    )
    return Message(
        "distance.no-clock",
        method=tree.method,
        tips=len(rows),
        lacking=len(lacking),
        firm=len(firm),
        names=[pairs.names[row] for row in rows[group]],
    )


def _sample_tips(pairs: SamplePairs) -> tuple[Ints, Floats]:
    """Return tips that are evenly spread in name order, and all their distances."""
    # Incomplete samples are measured on other sites than the rest, whose rates may differ.
    rows = pairs.order[pairs.samples.missing_shares[pairs.order] <= COMPLETE]
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), _SAMPLE)).round().astype(int)]
    distances = pairs.raw_block(rows, rows)
    while (undefined := (~np.isfinite(distances)).sum(axis=1)).any():
        kept = np.arange(len(rows)) != undefined.argmax()
        rows, distances = rows[kept], distances[np.ix_(kept, kept)]
    return rows, distances


def _find_firm_branches(tree: Tree, distances: Floats, pairs: SamplePairs, rows: Ints) -> Ints:
    """Return the nodes under them. This is an interior-branch test, in numbers of changes.

    The variance of a branch is its own changes, plus those that its two sides made in parallel.
    """
    sites, differences = pairs.samples.counts(rows, rows)
    states = len(pairs.shares) or 20  # alleles and hashes have as many as proteins, at least
    parallel = _UNEVEN_RATES / (states - 1) / sites.mean()
    changes_per_unit, firm = differences.sum() / distances.sum(), []
    for node in range(len(tree), tree.root):
        below, own = members(tree, node), tree.length[node] * changes_per_unit
        around = distances[np.ix_(below, ~below)].min() * changes_per_unit - own
        if own > _FIRM * np.sqrt(own + parallel * around**2):
            firm.append(node)
    return np.array(firm, dtype=np.int64)
