"""From an alignment to its likeliest tree, with the model's numbers and each branch's support."""

from dataclasses import replace

import numpy as np

from phylocah.cah.items.history import Likelihood
from phylocah.cah.items.names import name_order
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, warn
from phylocah.phylo.likelihood import schedule, search
from phylocah.phylo.likelihood.fitting import Fit, choose_model
from phylocah.phylo.likelihood.models import Family, list_families, read_family
from phylocah.phylo.likelihood.parts import Objective, estimate_bytes
from phylocah.phylo.likelihood.patterns import FEWEST_TIPS, Patterns
from phylocah.phylo.likelihood.supports import measure_alrt
from phylocah.phylo.likelihood.topology import Topology
from phylocah.phylo.minimum_evolution.search import minimum_evolution
from phylocah.runtime import memory
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.progress import stage
from phylocah.seq.distance.estimates import estimate_missing
from phylocah.seq.distance.sample_pairs import SamplePairs, UndefinedDistanceError
from phylocah.seq.sequences import Sequences

ALRT = "SH-aLRT"
_LEAST_CHANGES = 0.01  # expected on a branch in the whole alignment; with fewer it has no length


def build_likeliest(sequences: Sequences, model: str | None, shape: float | None) -> Tree:
    """Return the unrooted tree. A `model` that is None is chosen, and such a `shape` fitted."""
    if len(sequences) < FEWEST_TIPS:
        raise PhylocahError("likelihood.too-few", count=len(sequences))
    families, order = _list_candidates(sequences, model), name_order(sequences.names)
    in_order = sequences.take(order)
    patterns = Patterns.of(in_order, bool(families[0].lewis))
    _check_patterns(patterns, sequences, families[0])
    start, apart = build_start(in_order, patterns)
    if apart:
        warn("likelihood.separate-groups", names=apart)
    with stage("Maximum likelihood", 100) as advance:
        pooled = patterns.pool_constant()
        fit, objective, gain = schedule.find_good_tree(pooled, start, families[0], shape, advance)
        if len(families) > 1:
            fit = choose_model(fit, families)
            objective = search.aim_exactly(fit)
        fit, objective = schedule.search_further(fit, objective, gain)
        advance(10)
        fit, objective = schedule.polish(search.climb(fit, objective)[0], objective)
        if pooled is not patterns:
            fit = replace(fit, patterns=patterns)
            fit = search.fit_lengths(fit, search.aim_exactly(fit, 0.005))
        advance(20)
        supports = measure_alrt(replace(fit, patterns=pooled), objective)
        advance(15)
        fit = drop_short_branches(fit, objective)
        record = _describe(fit, sequences, is_chosen=model is None)
    tree, values = make_tree(sequences, order, fit, supports)
    history = replace(sequences.history, model=record.model, method="ml", likelihood=record)
    return replace(tree, history=history).add_support(ALRT, values)


def _list_candidates(sequences: Sequences, model: str | None) -> list[Family]:
    lewis = sequences.default_model[0] == "snp"
    if model is None:
        return list_families(sequences.holds, lewis)
    family = read_family(model, sequences.holds)
    return [replace(family, lewis=lewis) if family.lewis is None else family]


def _check_patterns(patterns: Patterns, sequences: Sequences, family: Family) -> None:
    sites = int(patterns.counts.sum())
    if not sites:
        raise PhylocahError("likelihood.no-sites")
    if family.lewis and sites < sequences.sites:
        warn("likelihood.constant-left-out", count=sequences.sites - sites)
    size = estimate_bytes(patterns)
    memory.require(size, "likelihood.memory", sequences=len(sequences), patterns=len(patterns))


def build_start(sequences: Sequences, patterns: Patterns) -> tuple[Topology, list[str]]:
    """Return the tree of minimum evolution, and any sequences that no shared site joins to it."""
    tips = sequences.take(np.unique(patterns.tips, return_index=True)[1])
    pairs, apart = SamplePairs.of(tips, model="jc69"), []
    pairs.order = np.arange(len(tips))
    try:
        tree = minimum_evolution(pairs)
    except UndefinedDistanceError:
        tree = None  # leaving the handler frees the unfinished matrix
    if tree is None:
        tree = minimum_evolution(estimate_missing(pairs))
        apart = [tips.names[tip] for tip in patterns.find_apart()]
    topology = Topology.of(tree)
    return Topology(topology.back, np.maximum(topology.length, 0.1 / sequences.sites)), apart


def drop_short_branches(fit: Fit, objective: Objective) -> Fit:
    is_long = fit.topology.length * objective.weights.sum() > _LEAST_CHANGES
    return replace(fit, topology=Topology(fit.topology.back, fit.topology.length * is_long))


def make_tree(sequences: Sequences, order: Ints, fit: Fit, values: Floats) -> tuple[Tree, Floats]:
    """Return the tree of the sequences that `fit` has in this order, and its branches' values."""
    parent, length, values = fit.topology.unfold(fit.patterns.tips[order.argsort()], values)
    return Tree(sequences.names, parent, length, rooted=False), values


def _describe(fit: Fit, sequences: Sequences, is_chosen: bool) -> Likelihood:
    model, letters = fit.model, sequences.alphabet.plain
    (score,) = fit.score_each([model], fit.lay_out_all(), np.float64)
    names = ("AG", "AC", "CG", "AT", "GT", "CT") if model.family.matrix.ties else ()
    return Likelihood(
        model=model.family.name,
        log_likelihood=score.total,
        bic=fit.measure_bic(score.total),
        sites=int(fit.patterns.counts.sum()),
        shape=model.shape,
        invariant=model.invariant,
        rates=dict(sorted(zip(names, model.exchange.tolist(), strict=False))),
        frequencies=dict(sorted(zip(letters, model.frequencies.tolist(), strict=True))),
        is_model_chosen=is_chosen,
        is_shape_fitted=fit.fits_shape,
    )
