"""Fit a model's numbers to a tree, and choose among the models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from phylocah.phylo.likelihood.columns import Columns
from phylocah.phylo.likelihood.models import Family
from phylocah.phylo.likelihood.patterns import Patterns
from phylocah.phylo.likelihood.scoring import Plan, Score
from phylocah.phylo.likelihood.substitution import GAMMA_CLASSES, INVARIANT, Substitution
from phylocah.phylo.likelihood.topology import Topology
from phylocah.runtime.arrays import Floats
from phylocah.runtime.jit.lanes import Precision

_NUDGE = 0.003  # of a parameter, to measure a slope
_LONGEST_STEP, _MOST_STEPS = 1.0, 25
_SHAPES, _RATES, _SCALES = np.log([0.02, 100]), np.log([1e-3, 1e3]), np.log([0.05, 20])
_PATTERNS_TO_SAMPLE, _CHANGES_TO_SAMPLE, _SPARSEST_SAMPLE = 200, 3000, 20.0
_INVARIANTS = -4 * np.log1p([-1e-6, -0.999])
_NEGLIGIBLE = 0.003  # sites; a pattern is not computed at a rate that fewer are expected to have
FAR = 1e-7  # the same, for a model that has yet to move
# A float32 is off by a part in ten million, and by the same part at all the sites of a pattern.
_MOST_SITES_IN_FLOAT32 = 1000


@dataclass(frozen=True, eq=False)
class Fit:
    """A tree and a model."""

    patterns: Patterns
    topology: Topology
    model: Substitution
    fits_shape: bool = True

    @cached_property
    def plan(self) -> Plan:
        return Plan.of(self.topology)

    @cached_property
    def score(self) -> Score:
        return self.score_each([self.model], self.lay_out_all())[0]

    @property
    def changes(self) -> float:
        """How many the tree has, over all the sites that were not left out."""
        sites = self.patterns.counts.sum()
        return float(max(self.topology.length.sum() / 2, bool(self.patterns.unseen)) * sites)

    @property
    def precision(self) -> Precision:
        is_heavy = self.patterns.unseen or self.patterns.counts.max() > _MOST_SITES_IN_FLOAT32
        return np.float64 if is_heavy else np.float32

    def score_each(
        self, models: Sequence[Substitution], columns: Columns, precision: Precision | None = None
    ) -> list[Score]:
        processes = [model.process for model in models]
        roots = self.plan.run(columns, self.topology.length, processes, precision or self.precision)
        return [
            Score.of(self.patterns, columns, *each) for each in zip(processes, roots, strict=True)
        ]

    def lay_out_all(self) -> Columns:
        wanted = np.ones((GAMMA_CLASSES + 1, len(self.patterns)), dtype=bool)
        wanted[INVARIANT] = self.patterns.may_be_constant & self.model.family.has_invariant
        return Columns.of(self.patterns, wanted)

    def lay_out_likely(self, least: float = _NEGLIGIBLE) -> Columns:
        """Leave out the rates that a pattern cannot have. In a large tree that is most of them."""
        wanted = self.score.posterior * np.maximum(1, self.score.weights) > least
        gamma = wanted[:INVARIANT]
        gamma[0] |= wanted[INVARIANT]  # in case a fit finds that no site is invariant
        # Fewer kinds of patterns fill their blocks better.
        gamma[:] = np.maximum.accumulate(gamma) & np.maximum.accumulate(gamma[::-1])[::-1]
        return Columns.of(self.patterns, wanted)

    def count_parameters(self) -> int:
        family = self.model.family
        own = max(family.matrix.ties, default=0) + self.fits_shape + family.has_invariant
        return 2 * self.topology.tips - 3 + own + family.counts_letters * (self.patterns.states - 1)

    def measure_bic(self, total: float) -> float:
        return self.count_parameters() * log(self.patterns.counts.sum()) - 2 * total


class _Parameters:
    """The free numbers of a model as one vector, in which a step of 1 is a long one."""

    def __init__(self, fit: Fit) -> None:
        self._model, self._ties = fit.model, np.array(fit.model.family.matrix.ties, dtype=np.int64)
        model, self._fits_shape = fit.model, fit.fits_shape
        rows = [(0.0, *_SCALES)]
        if fit.fits_shape:
            rows.append((log(model.shape), *_SHAPES))
        if model.family.has_invariant:
            rows.append((-4 * log(1 - model.invariant), *_INVARIANTS))
        self._first_rate = len(rows)
        if len(self._ties):
            rates = np.bincount(self._ties, model.exchange) / np.bincount(self._ties)
            rows += [(log(rate / rates[0]), *_RATES) for rate in rates[1:]]
        start, self.lowest, self.highest = np.array(rows).T
        self.start = start.clip(self.lowest, self.highest)

    def make_model(self, vector: Floats) -> Substitution:
        model, numbers = self._model, np.exp(vector)
        shape = float(numbers[1]) if self._fits_shape else model.shape
        invariant = 1 - float(numbers[self._first_rate - 1]) ** (-0.25 * model.family.has_invariant)
        rates = np.append(1, numbers[self._first_rate :])
        exchange = rates[self._ties] if len(self._ties) else model.exchange
        return replace(model, exchange=exchange, shape=shape, invariant=invariant, scale=numbers[0])


class Fitted(NamedTuple):
    fit: Fit
    total: float  # the log-likelihood of the columns that were given
    gain: float

    @property
    def bic(self) -> float:
        return self.fit.measure_bic(self.total)


def fit_model(fit: Fit, columns: Columns, tolerance: float) -> Fitted:
    """Fit the model and the scale of the tree by BFGS, until a step gains under `tolerance`."""
    free, counts = _Parameters(fit), fit.patterns.counts

    def score(vector: Floats) -> Score:
        return fit.score_each([free.make_model(vector)], columns)[0]

    vector, curvature = free.start, np.empty(0)
    first = now = score(vector)
    moved = slope = np.zeros(len(vector))
    for _ in range(_MOST_STEPS):
        nudged = [free.make_model(each) for each in vector + _NUDGE * np.eye(len(vector))]
        logs = np.array([each.logs for each in fit.score_each(nudged, columns)])
        slopes = (logs - now.logs) / _NUDGE
        change, slope = slope - slopes @ counts, slopes @ counts
        if now is first:
            curvature = _guess_curvature(fit, [free.make_model(vector), *nudged], slopes, now)
        elif (along := change @ moved) > 0:
            pushed = curvature @ moved
            curvature += np.outer(change, change) / along
            curvature -= np.outer(pushed, pushed) / (pushed @ moved)
        uphill = slope + _NUDGE / 2 * curvature.diagonal()  # the slope was measured further on
        loose = np.where(uphill > 0, vector < free.highest, vector > free.lowest)
        step = np.zeros(len(vector))
        step[loose] = np.linalg.solve(curvature[np.ix_(loose, loose)], uphill[loose])
        if not uphill @ step > tolerance:
            break
        step *= _LONGEST_STEP / np.abs(step).max(initial=_LONGEST_STEP)
        before, origin, reach = now.total, vector, 1.0
        for _ in range(4):  # a parabola through each try gives the next
            tried = (origin + reach * step).clip(free.lowest, free.highest)
            if (there := score(tried)).total > now.total:
                vector, now = tried, there
            promised = reach * float(uphill @ step)
            better = min(4.0, max(0.1, promised / max(1e-9, 2 * (promised - there.total + before))))
            if now.total > before and (0.7 < better < 1.4 or reach != 1):
                break
            reach *= better
        moved = vector - origin
        if now.total < before + tolerance:
            break
    model = free.make_model(vector)
    topology = Topology(fit.topology.back, fit.topology.length * model.scale)
    fit = replace(fit, topology=topology, model=replace(model, scale=1.0))
    return Fitted(fit, now.total, now.total - first.total)


def fit_model_roughly(fit: Fit) -> Fit:
    """Fit the model to a sample of the sites, taken evenly from the slowest to the fastest."""
    patterns, posterior = fit.patterns, fit.score.posterior
    step = min(len(patterns) / _PATTERNS_TO_SAMPLE, fit.changes / _CHANGES_TO_SAMPLE)
    step = min(max(1.0, step), _SPARSEST_SAMPLE)
    order = np.argsort(fit.model.process.rates @ posterior, kind="stable")
    counts = patterns.counts.copy()
    counts[order] = np.diff(np.rint(np.cumsum(counts[order]) / step), prepend=0)
    kept = (counts > 0) | (patterns.counts == 0)
    few = replace(patterns, masks=patterns.masks.compress(kept, axis=1), counts=counts[kept])
    sample = replace(fit, patterns=few)
    return replace(fit_model(sample, sample.lay_out_all(), 2.0).fit, patterns=patterns)


def _guess_curvature(fit: Fit, models: list[Substitution], slopes: Floats, now: Score) -> Floats:
    """Return, in each direction, the lesser of two guesses that both err on the high side.

    One is the variance of the sites' slopes, which is too large if each site has many changes. The
    other is what counting every change would tell, which is too much if each has few.
    """
    ridge = 0.1 * np.eye(len(slopes))
    by_sites = slopes * fit.patterns.counts @ slopes.T + ridge
    length, sites = fit.topology.length.sum() / 2, now.weights.sum()
    roots = np.sqrt([sites * model.expect_events(length) for model in models])
    changes = 2 * (roots[1:] - roots[0]) / _NUDGE  # a Poisson count's information is their square
    root = np.linalg.cholesky(changes @ changes.T + ridge)
    ratios, axes = np.linalg.eigh(np.linalg.solve(root, np.linalg.solve(root, by_sites).T))
    return root @ axes * ratios.clip(1e-9, 1) @ (root @ axes).T


def choose_model(fit: Fit, families: Sequence[Family]) -> Fit:
    """Return the fit with the least BIC: first among `families`, then with invariant sites.

    `fit` has the first family. Another is fitted only if the numbers that it can borrow from that
    one leave it a chance.
    """
    columns = fit.lay_out_likely(FAR)
    best = fit_model(fit, columns, 0.5)
    rivals = [_borrow(best.fit, family) for family in families[1:]]
    scores = best.fit.score_each([rival.model for rival in rivals], columns)
    guesses = [rival.measure_bic(score.total) for rival, score in zip(rivals, scores, strict=True)]
    margin = 20 + 0.02 * best.fit.changes
    for number in np.argsort(guesses):
        if guesses[number] < best.bic + margin:
            best = min(best, fit_model(rivals[number], columns, 0.5), key=lambda each: each.bic)
    fit, counts = best.fit, fit.patterns.counts
    if fit.patterns.unseen or not fit.patterns.may_be_constant.any():
        return fit
    share = counts @ fit.patterns.may_be_constant / counts.sum() / 2
    family = replace(fit.model.family, has_invariant=True)
    shape = fit.model.shape * (1 + 2 * share * fit.fits_shape)
    model = replace(fit.model, family=family, invariant=share, shape=shape)
    rival = replace(fit, model=model)
    rival = fit_model(rival, rival.lay_out_likely(FAR), 0.5).fit
    return min(fit, rival, key=lambda each: each.measure_bic(each.score.total))


def _borrow(fit: Fit, family: Family) -> Fit:
    model = Substitution.of(family, fit.patterns.frequencies, fit.model.shape)
    if ties := np.array(family.matrix.ties, dtype=np.int64).tolist():
        # Tied rates keep the number of changes that they stood for.
        rates = np.bincount(ties, fit.model.flows) / np.bincount(ties, model.pair_frequencies)
        model = replace(model, exchange=rates[ties])
    return replace(fit, model=model)
