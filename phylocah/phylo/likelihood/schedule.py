"""The order of a search's steps, and how long a job may go on for a likelier tree."""

from phylocah.phylo.likelihood import search
from phylocah.phylo.likelihood.fitting import Fit, fit_model, fit_model_roughly
from phylocah.phylo.likelihood.models import Family
from phylocah.phylo.likelihood.parts import Objective
from phylocah.phylo.likelihood.patterns import Patterns
from phylocah.phylo.likelihood.substitution import Substitution
from phylocah.phylo.likelihood.topology import Topology
from phylocah.runtime.progress import Advance

# A job is small by its tips, and by the work of one pass over them. A larger one is searched
# further only if regrafting gained much, which shows that a climb can get stuck on it.
_MOST_TIPS, _MOST_WORK, _MOST_WORK_IF_RUGGED, _RUGGED_GAIN = 200, 400_000, 2_000_000, 30.0
# By the states: one or two seconds of a core for DNA. Restarts that still gain get more.
_WORK_TO_SPARE, _MORE_WHILE_GAINING = {4: 1e8, 20: 2.5e8}, 3
_MOST_RESTARTS, _MOST_IN_VAIN, _MOST_POLISHES = 30, 6, 30


def find_good_tree(
    patterns: Patterns, start: Topology, family: Family, shape: float | None, advance: Advance
) -> tuple[Fit, Objective, float]:
    """Climb quickly, with one rate for each site. Return what regrafting gained too."""
    model = Substitution.of(family, patterns.frequencies, shape or 1.0)
    fit = Fit(patterns, start, model, fits_shape=shape is None)
    fit = fit_model_roughly(search.fit_lengths(fit, search.aim_roughly(fit)))
    advance(10)
    objective = search.aim_roughly(fit)
    fit = search.fit_lengths(search.climb(fit, objective)[0], objective)
    advance(15)
    fit, gain = search.climb(fit, objective, search.USUAL)
    advance(30)
    objective = search.aim_exactly(fit)
    return search.fit_lengths(fit, objective), objective, gain


def search_further(fit: Fit, objective: Objective, gained: float) -> tuple[Fit, Objective]:
    """Spend on a small job the time that it has to spare."""
    tips, most = fit.topology.tips, _MOST_WORK_IF_RUGGED if gained > _RUGGED_GAIN else _MOST_WORK
    if not 4 < tips <= _MOST_TIPS or tips * objective.work > most:
        return fit, objective
    fit = fit_model(fit, objective.columns, 1.0).fit
    objective, in_vain, spent = search.aim_exactly(fit), 1, 0
    fit, _ = search.climb(fit, objective, search.WIDE)
    for number in range(_MOST_RESTARTS):
        fit, gain, work = search.restart(fit, objective, 1 + number)
        in_vain, spent = 0 if gain > 0.3 else in_vain + 1, spent + work
        spare = _WORK_TO_SPARE[fit.patterns.states] * (_MORE_WHILE_GAINING if in_vain < 2 else 1)
        if in_vain > _MOST_IN_VAIN or spent + work / 2 > spare:
            break
    return fit, objective


def polish(fit: Fit, objective: Objective) -> tuple[Fit, Objective]:
    """Fit the model and the lengths in turn, until one hardly gains, and so spares the other."""
    tolerance = max(0.1, 2e-6 * fit.changes)
    for _ in range(_MOST_POLISHES):
        fit, _, gain = fit_model(fit, objective.columns, tolerance)
        objective, before = search.aim_exactly(fit, 0.005), fit.score.total
        fit = search.fit_lengths(fit, objective, 2)
        if gain < 30 * tolerance or fit.score.total - before < 10 * tolerance:
            break
    return fit, objective
