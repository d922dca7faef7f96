"""Felsenstein's bootstrap: how often each branch comes back when the sites are drawn again."""

from dataclasses import dataclass, replace

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.cah.ties import TOLERANCE
from phylocah.errors import counted, warn
from phylocah.phylo.building import tree_by
from phylocah.phylo.splits import random_keys, split_keys
from phylocah.runtime import memory, workers
from phylocah.runtime.arrays import Bools, Bytes, Ints
from phylocah.runtime.jit import kernels
from phylocah.runtime.progress import stage
from phylocah.seq.distance.sample_pairs import SequencePairs, UndefinedDistanceError
from phylocah.seq.distance.undefined import cap_for, survey
from phylocah.seq.sequences import Sequences

# A task is a few hundredths of a second, or one replicate if that takes longer.
_PAIRS_PER_TASK = 400_000


@dataclass(frozen=True)
class _Job:
    pairs: SequencePairs
    by_site: Bytes  # the codes, a row for each site, which is what gets drawn
    method: str
    seed: int
    count: int


def with_supports(tree: Tree, pairs: SequencePairs, count: int, seed: int) -> Tree:
    """Return `tree` with `count` replicates, and the percentage of them that has each branch."""
    sequences = pairs.sequences
    needed = len(pairs) * (2 * sequences.sites + 64 * count)
    memory.require(needed, f"a bootstrap of {counted(count, 'replicate')}", "ask for fewer")
    by_site = np.concatenate([codes.T for codes in sequences.codes()], axis=1)
    job = _Job(pairs, np.ascontiguousarray(by_site), tree.method, seed, count)
    step = min(25, 1 + _PAIRS_PER_TASK // (len(pairs) * (len(pairs) + sequences.sites // 100)))
    tasks = [range(first, min(count, first + step)) for first in range(0, count, step)]
    replicates, capped = list[Tree](), 0
    # Each replicate under way has its own matrix, and cannot see those that the others will fill.
    # If only one fits, or none, they run on this thread, which knows of --max-memory.
    threads = workers.thread_count()
    if tree.method != "single":
        threads = max(1, memory.how_many_fit(4 * len(pairs) ** 2, threads))
    with workers.using(threads), stage("Bootstrap", count) as advance:
        for results in workers.anywhere(_replicates, job, tasks):
            replicates += [replicate for replicate, _ in results]
            capped += sum(was_capped for _, was_capped in results)
            advance(len(results))
    if capped:
        warn(
            f"{capped:,} of {counted(count, 'replicate')} had an undefined distance, which was "
            "capped there (at twice the largest defined one)"
        )
    leaf_keys = random_keys(len(tree))
    with kernels.repeated(count):
        seen = np.sort(np.concatenate([evidence(each, leaf_keys)[0] for each in replicates]))
    keys = split_keys(tree, leaf_keys, tree.rooted)
    support = 100 * (np.searchsorted(seen, keys, "right") - np.searchsorted(seen, keys)) / count
    support[: len(tree)] = support[-1] = np.nan
    return replace(tree, support=support, replicates=tuple(replicates), seed=seed)


def evidence(tree: Tree, leaf_keys: Ints) -> tuple[Ints, Ints]:
    """Return the keys and the nodes of the inner branches that have a length.

    A branch of length 0 only records how a tie was broken.
    """
    real: Bools = tree.length > TOLERANCE * tree.length.max()
    nodes = len(tree) + np.flatnonzero(real[len(tree) : -1])
    return split_keys(tree, leaf_keys, tree.rooted)[nodes], nodes


def _replicates(job: _Job, numbers: range) -> list[tuple[Tree, bool]]:
    with kernels.repeated(job.count):
        return [_replicate(job, number) for number in numbers]


def _replicate(job: _Job, number: int) -> tuple[Tree, bool]:
    """Return one replicate, and whether it met an undefined distance."""
    random = np.random.default_rng([job.seed, number])  # its own stream, whoever runs it
    original = job.pairs.sequences
    drawn = random.integers(original.sites, size=original.sites)
    planes = np.zeros((original.alphabet.planes, len(original.reference), len(original)), np.int64)
    _pack_sites.sized(3 * job.by_site.size)(job.by_site, drawn, planes)
    sequences = Sequences.from_planes(
        original.names, [planes.transpose(0, 2, 1)], original.alphabet, original.sites
    )
    # Ties broken by name would fall the same way each time and pass for evidence.
    order = random.permutation(job.pairs.order)

    def build(cap: float | None) -> Tree:
        pairs = replace(job.pairs, sequences=sequences, cap=cap)
        pairs.order, pairs.twins = order, job.pairs.twins
        return replace(tree_by(pairs, job.method).tree, pairs=None)

    try:
        return build(None), False
    except UndefinedDistanceError:
        pairs = replace(job.pairs, sequences=sequences)
    return build(cap_for(pairs, survey(pairs))), True


@kernels.Kernel
def _pack_sites(by_site: Bytes, drawn: Ints, planes: Ints) -> None:
    for place in range(len(drawn)):
        codes, bit = by_site[drawn[place]], (place & 63) ^ 7  # as np.packbits orders a word
        for plane in range(len(planes)):
            words = planes[plane, place >> 6]
            for row in range(len(codes)):
                words[row] |= (np.int64(codes[row]) >> plane & 1) << bit
