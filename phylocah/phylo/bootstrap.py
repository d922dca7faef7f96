"""Felsenstein's bootstrap: how often each branch comes back when the sites are drawn again."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.tree import Tree
from phylocah.errors import warn
from phylocah.phylo.methods import Support, method_named
from phylocah.phylo.rooting import remove_root
from phylocah.phylo.splits import has_length, random_keys, split_keys
from phylocah.phylo.transfer import transfer_supports
from phylocah.runtime import memory, workers
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit import kernels
from phylocah.runtime.progress import stage
from phylocah.seq.distance.estimates import estimate_missing
from phylocah.seq.distance.sample_pairs import SamplePairs, UndefinedDistanceError
from phylocah.seq.distance.undefined import Scope, choose_cap, survey
from phylocah.seq.samples import Samples

# A task is a few hundredths of a second, or one replicate if that takes longer.
_PAIRS_PER_TASK = 400_000


@dataclass(frozen=True)
class _Draws:
    pairs: SamplePairs
    resample: Callable[[np.random.Generator], Samples]
    method: str
    rooted: bool
    seed: int
    count: int


def with_supports(tree: Tree, pairs: SamplePairs, count: int, seed: int, kind: Support) -> Tree:
    """Return `tree` with `count` replicates, and the support that they give each branch."""
    needed = 64 * len(pairs) * count
    memory.require(needed, "distance.bootstrap-memory", count=count)
    job = _Draws(pairs, pairs.samples.resampler(), tree.method, tree.rooted, seed, count)
    work = len(pairs) * (len(pairs) + pairs.samples.sites // 100)
    step = min(25, 1 + _PAIRS_PER_TASK // work)
    tasks = [range(first, min(count, first + step)) for first in range(0, count, step)]
    replicates, mended = list[Tree](), 0
    # Each replicate under way has its own matrix, and cannot see those that the others will fill.
    # If only one fits, or none, they run on this thread, which knows of --max-memory.
    threads = workers.thread_count()
    if tree.method != "single":
        threads = max(1, memory.how_many_fit(4 * len(pairs) ** 2, threads))
    with workers.using(threads), stage("Bootstrap", count) as advance:
        for results in workers.anywhere(_replicates, job, tasks):
            replicates += [replicate for replicate, _ in results]
            mended += sum(was_mended for _, was_mended in results)
            advance(len(results))
    if mended and not pairs.may_lack:  # else the tree's own note has said it
        is_capped = pairs.asked.undefined == "cap"
        code = "distance.replicates-capped" if is_capped else "distance.replicates-estimated"
        warn(code, mended=mended, count=count)
    return count_supports(tree, replicates, seed, kind)


def count_supports(tree: Tree, replicates: list[Tree], seed: int, kind: Support) -> Tree:
    if kind == "transfer":
        support, name = transfer_supports(tree, replicates), "transfer"
    else:
        support, name = _percentages(tree, replicates), "bootstrap"
    tree = replace(tree, replicates=tuple(replicates), history=replace(tree.history, seed=seed))
    return tree.add_support(name, support)


def _percentages(tree: Tree, replicates: list[Tree]) -> Floats:
    leaf_keys, count = random_keys(len(tree)), len(replicates)
    with kernels.repeated(count):
        seen = np.sort(np.concatenate([evidence(each, leaf_keys)[0] for each in replicates]))
    keys = split_keys(tree, leaf_keys, tree.rooted)
    support = 100 * (np.searchsorted(seen, keys, "right") - np.searchsorted(seen, keys)) / count
    support[: len(tree)] = support[-1] = np.nan
    return support


def evidence(tree: Tree, leaf_keys: Ints) -> tuple[Ints, Ints]:
    """Return the keys and the nodes of the inner branches that have a length."""
    nodes = len(tree) + np.flatnonzero(has_length(tree)[len(tree) : -1])
    return split_keys(tree, leaf_keys, tree.rooted)[nodes], nodes


def _replicates(job: _Draws, numbers: range) -> list[tuple[Tree, bool]]:
    with kernels.repeated(job.count):
        return [_replicate(job, number) for number in numbers]


def _replicate(job: _Draws, number: int) -> tuple[Tree, bool]:
    """Return one replicate, and whether it met an undefined distance."""
    random = np.random.default_rng([job.seed, number])  # its own stream, whoever runs it
    samples = job.resample(random)
    # Ties broken by name would fall the same way each time and pass for evidence.
    order = random.permutation(job.pairs.order)

    # The data say which pairs share enough, not the luck of a draw.
    data = job.pairs if job.pairs.cap or job.pairs.may_lack else None
    drawn = replace(job.pairs, samples=samples, min_overlap=0, drawn_from=data, cap=None)

    def shuffle(pairs: SamplePairs) -> SamplePairs:
        pairs.order, pairs.twins = order, job.pairs.twins
        return pairs

    def build(pairs: Pairs) -> Tree:
        tree = replace(method_named(job.method).build(pairs).tree, pairs=None, linkage=None)
        return remove_root(tree) if tree.rooted and not job.rooted else tree

    try:
        return build(shuffle(drawn)), False
    except UndefinedDistanceError:
        pass  # leaving the handler frees the unfinished matrix
    if drawn.asked.undefined == "cap":
        return build(shuffle(replace(drawn, cap=choose_cap(drawn, survey(drawn, Scope()))))), True
    return build(estimate_missing(drawn)), True
