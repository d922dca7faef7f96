"""The bootstrap of a likelihood tree: each replicate fits the model and searches from the start."""

from dataclasses import dataclass

import numpy as np

from phylocah.cah.items.history import Likelihood
from phylocah.cah.items.names import name_order
from phylocah.cah.results.tree import Tree
from phylocah.phylo.likelihood import schedule, search
from phylocah.phylo.likelihood.build import build_start, drop_short_branches, make_tree
from phylocah.phylo.likelihood.models import read_family
from phylocah.phylo.likelihood.parts import estimate_bytes
from phylocah.phylo.likelihood.patterns import Patterns
from phylocah.runtime import memory, workers
from phylocah.runtime.jit import kernels
from phylocah.runtime.progress import stage
from phylocah.seq.sequences import Sequences


@dataclass(frozen=True)
class _Draws:
    sequences: Sequences
    fitted: Likelihood
    seed: int
    count: int


def draw_replicates(sequences: Sequences, fitted: Likelihood, count: int, seed: int) -> list[Tree]:
    memory.require(64 * len(sequences) * count, "distance.bootstrap-memory", count=count)
    # A replicate under way cannot see the memory that the others are about to take.
    size = 4 * len(sequences) ** 2 + estimate_bytes(Patterns.of(sequences, False))
    threads, replicates = max(1, memory.how_many_fit(size, workers.thread_count())), []
    draws = _Draws(sequences, fitted, seed, count)
    with workers.using(threads), stage("Bootstrap", count) as advance:
        for replicate in workers.anywhere(_replicate, draws, range(count)):
            replicates.append(replicate)
            advance(1)
    return replicates


def _replicate(draws: _Draws, number: int) -> Tree:
    random, given = np.random.default_rng([draws.seed, number]), draws.sequences
    family = read_family(draws.fitted.model)
    shape = None if draws.fitted.is_shape_fitted else draws.fitted.shape
    # Ties broken by name would fall the same way each time and pass for evidence.
    order = random.permutation(name_order(given.names))
    drawn = given.take(order).take_sites(random.integers(given.sites, size=given.sites))
    patterns = Patterns.of(drawn, bool(family.lewis)).pool_constant()
    if not patterns.counts.any():  # no site that says anything was drawn
        parent = [len(given)] * len(given) + [-1]
        return Tree(given.names, parent, np.zeros(len(parent)), rooted=False)
    with kernels.repeated(draws.count):
        start, _ = build_start(drawn, patterns)
    fit, objective, _ = schedule.find_good_tree(patterns, start, family, shape, lambda _: None)
    fit = search.fit_lengths(search.climb(fit, objective)[0], objective, 2)
    return make_tree(given, order, drop_short_branches(fit, objective), fit.topology.length)[0]
