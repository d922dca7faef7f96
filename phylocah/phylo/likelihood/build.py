"""From an alignment to its likeliest tree, with the model's numbers and each branch's support."""

from dataclasses import replace

import numpy as np

from phylocah.cah.items.history import Likelihood
from phylocah.cah.items.names import name_order
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.phylo.likelihood import search
from phylocah.phylo.likelihood.fitting import FAR, Fit, choose_model, fit_model
from phylocah.phylo.likelihood.models import Family, list_families, read_family
from phylocah.phylo.likelihood.parts import Objective
from phylocah.phylo.likelihood.patterns import FEWEST_TIPS, Patterns
from phylocah.phylo.likelihood.substitution import Substitution
from phylocah.phylo.likelihood.supports import measure_alrt
from phylocah.phylo.likelihood.topology import Topology
from phylocah.phylo.minimum_evolution.search import minimum_evolution
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.progress import Advance, stage
from phylocah.seq.distance.sample_pairs import SamplePairs
from phylocah.seq.sequences import Sequences

ALRT = "SH-aLRT"
_LEAST_CHANGES = 0.01  # expected on a branch in the whole alignment; with fewer it has no length

# A job is small by its tips, and by its work: the tips times the blocks times their cost.
_MOST_TIPS_TO_RESTART, _WORK_FOR_RESTARTS, _MOST_RESTARTS = 200, 500_000, 20
_COST = {4: 1, 20: 8}


def build_likeliest(sequences: Sequences, model: str | None, shape: float | None) -> Tree:
    """Return the unrooted tree. A `model` that is None is chosen, and such a `shape` fitted."""
    if len(sequences) < FEWEST_TIPS:
        raise PhylocahError("likelihood.too-few", count=len(sequences))
    families = _list_candidates(sequences, model)
    order = name_order(sequences.names)
    in_order = sequences.take(order)
    patterns = Patterns.of(in_order, bool(families[0].lewis))
    first = Substitution.of(families[0], patterns.frequencies, shape or 1.0)
    fit = Fit(patterns, build_start(in_order, patterns), first, fits_shape=shape is None)
    with stage("Maximum likelihood", 100) as advance:
        fit, objective = _search(fit, families, advance)
        supports = measure_alrt(fit, objective)
        advance(10)
    fit = drop_short_branches(fit, objective.weights)
    tree, values = make_tree(sequences, order, fit, supports)
    record = _describe(fit, sequences, chosen=model is None)
    history = replace(sequences.history, model=record.model, method="ml", likelihood=record)
    return replace(tree, history=history).add_support(ALRT, values)


def _list_candidates(sequences: Sequences, model: str | None) -> list[Family]:
    lewis = sequences.default_model[0] == "snp"
    if model is None:
        return list_families(sequences.holds, lewis)
    family = read_family(model, sequences.holds)
    return [replace(family, lewis=lewis) if family.lewis is None else family]


def build_start(sequences: Sequences, patterns: Patterns) -> Topology:
    """Return the tree of minimum evolution, for one sequence of each tip."""
    tips = sequences.take(np.unique(patterns.tips, return_index=True)[1])
    pairs = replace(SamplePairs.of(tips, model="jc69"), cap=2.0)
    pairs.order = np.arange(len(tips))
    topology = Topology.of(minimum_evolution(pairs))
    return Topology(topology.back, np.maximum(topology.length, 0.1 / sequences.sites))


def _search(fit: Fit, families: list[Family], advance: Advance) -> tuple[Fit, Objective]:
    total = fit.score.total
    fit = search.fit_lengths(fit, search.aim_roughly(fit))
    fit = fit_model(fit, fit.lay_out_likely(FAR), 2e-4 * abs(total)).fit
    advance(15)
    objective = search.aim_roughly(fit)
    fit = search.fit_lengths(search.climb(fit, objective), objective)
    advance(15)
    fit = search.climb(fit, objective, search.USUAL)
    advance(25)
    objective = search.aim_exactly(fit)
    fit = search.fit_lengths(fit, objective)
    if len(families) > 1:
        fit = choose_model(fit, families)
        objective = search.aim_exactly(fit)
    work = fit.topology.tips * objective.columns.blocks * _COST[fit.patterns.states]
    restarts = min(_MOST_RESTARTS, _WORK_FOR_RESTARTS // work - 2)
    if restarts >= 0 and 4 < fit.topology.tips <= _MOST_TIPS_TO_RESTART:
        fit = fit_model(fit, objective.columns, 1.0).fit
        objective = search.aim_exactly(fit)
        fit = search.climb(fit, objective, search.WIDE)
        for seed in range(restarts):
            fit, _ = search.restart(fit, objective, seed)
    advance(15)
    return search.polish(search.climb(fit, objective), objective, total)


def drop_short_branches(fit: Fit, weights: Floats) -> Fit:
    length = fit.topology.length
    is_long = length * weights.sum() > _LEAST_CHANGES
    return replace(fit, topology=Topology(fit.topology.back, length * is_long))


def make_tree(sequences: Sequences, order: Ints, fit: Fit, values: Floats) -> tuple[Tree, Floats]:
    """Return the tree of the sequences that `fit` has in this order, and its branches' values."""
    parent, length, values = fit.topology.unfold(fit.patterns.tips[order.argsort()], values)
    return Tree(sequences.names, parent, length, rooted=False), values


def _describe(fit: Fit, sequences: Sequences, chosen: bool) -> Likelihood:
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
        is_model_chosen=chosen,
        is_shape_fitted=fit.fits_shape,
    )
