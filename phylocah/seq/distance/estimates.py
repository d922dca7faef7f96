"""Distances for a tree, when some pairs have none. A tree needs enough of them, not all.

The samples are put in a line, the most complete first. Each has a proxy: its nearest among the
earlier ones. In a pair that shares too few sites, the proxy stands in for the later sample, again
and again until the pair has a distance. The estimate is the longest step on that way, so it never
brings two samples closer than a chain of measured distances does. Only the proxies are stored.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from phylocah.cah.items.condensed import by_strips, panels
from phylocah.cah.items.history import Estimates, LeftOut
from phylocah.cah.items.nearest import nearest_among
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, warn
from phylocah.runtime.arrays import Bools, Floats, Ints
from phylocah.seq.distance.sample_pairs import SamplePairs, UndefinedDistanceError
from phylocah.seq.distance.undefined import offer_plain_model

Built = TypeVar("Built", bound=Tree | Dendrogram)


def build_with_estimates(build: Callable[[Pairs], Built], pairs: Pairs) -> Built:
    """Return `build(pairs)`, with estimates where need be, unless the user chose another policy.

    The tree keeps only the measured distances, so nothing else can come to use an estimate.
    """
    if not isinstance(pairs, SamplePairs) or pairs.asked.undefined:
        return build(pairs)
    pairs = drop_blanks(pairs)
    try:
        return build(pairs)
    except UndefinedDistanceError:
        pass  # leaving the handler frees the unfinished matrix
    estimated = estimate_missing(pairs)
    _refuse_too_few(estimated)
    if (counts := estimated.history.estimates).unshared:
        warn("distance.estimated", pairs=counts.unshared)
    if counts.saturated:
        names = [pairs.names[row] for row in estimated.most_saturated]
        fields = {"pairs": counts.saturated, "model": pairs.model.name, "far": estimated.far}
        warn("distance.taken-as-far", names=names, **fields)
    return replace(build(estimated), pairs=estimated.measured_only)


@dataclass(eq=False, repr=False)
class EstimatedPairs(Pairs):
    """Every pair has a distance here, whatever the samples are."""

    measured_only: SamplePairs
    places: Ints  # of each sample in the line
    proxies: Ints  # -1 for one that has no distance to any earlier one
    steps: Floats  # from each sample to its proxy
    far: float  # the largest measured distance, which a saturated pair is given
    saturated: Ints  # for each sample, how many of its pairs are
    compared: Ints  # and how many share enough sites
    joined: Bools  # whether measured distances lead from it to the first of the line

    def __post_init__(self) -> None:
        pairs = self.measured_only
        self.names, self.unit, self.history = pairs.names, pairs.unit, pairs.history
        self.order, self.twins = pairs.order, pairs.twins

    @property
    def source(self) -> Pairs:
        return self.measured_only

    @property
    def most_saturated(self) -> Ints:
        """The samples that are in a saturated pair, those in the most first."""
        rows = self.order[self.saturated[self.order] > 0]
        return rows[np.argsort(-self.saturated[rows], kind="stable")]

    def block(self, rows: Ints, columns: Ints) -> Floats:
        block = self.measured_only.raw_block(rows, columns, self.far)
        down, across = np.nonzero(np.isnan(block))
        one, other, longest = rows[down], columns[across], np.zeros(len(down))
        while len(down):
            is_later = self.places[one] > self.places[other]
            later = np.where(is_later, one, other)
            proxy, longest = self.proxies[later], np.maximum(longest, self.steps[later])
            # With no proxy the step is `far`, and the way ends: a sample is 0 from itself.
            one = np.where(is_later, np.where(proxy < 0, other, proxy), one)
            other = np.where(is_later, other, np.where(proxy < 0, one, proxy))
            block[down, across] = found = np.maximum(longest, self._look_up(one, other))
            left = np.flatnonzero(np.isnan(found))
            down, across = down[left], across[left]
            one, other, longest = one[left], other[left], longest[left]
        return block

    def _look_up(self, ones: Ints, others: Ints) -> Floats:
        is_used = np.zeros((2, len(self)), dtype=bool)
        is_used[0, ones] = is_used[1, others] = True
        down, across = is_used.cumsum(axis=1) - 1
        rows, columns = map(np.flatnonzero, is_used)
        return self.measured_only.raw_block(rows, columns, self.far)[down[ones], across[others]]


def estimate_missing(pairs: SamplePairs) -> EstimatedPairs:
    """Return distances that never stop a job, after one pass over the pairs."""
    line, joined = _line_up(pairs)
    places, count, marked = line.argsort(), len(line), partial(pairs.raw_block, saturated=np.inf)

    def survey(strip: slice) -> tuple[Ints, Floats, Ints, float]:
        own = np.arange(strip.start, strip.stop)
        nearest, steps = np.full(len(own), -1), np.full(len(own), np.inf)
        tallies, largest = np.zeros((2, count), dtype=np.int64), 0.0
        for first, panel in panels(marked, line[strip], line[: strip.stop]):
            columns = slice(first, first + panel.shape[1])
            panel[own[:, None] <= np.arange(columns.start, columns.stop)] = np.nan
            is_unshared = np.isnan(panel)
            for tally, cells in zip(tallies, (panel == np.inf, ~is_unshared), strict=True):
                tally[strip] += np.count_nonzero(cells, axis=1)
                tally[columns] += np.count_nonzero(cells, axis=0)
            panel[is_unshared] = np.inf
            largest = panel.max(initial=largest, where=panel < np.inf)
            closer = (least := panel.min(axis=1)) < steps
            nearest[closer], steps[closer] = line[first + panel[closer].argmin(1)], least[closer]
        return nearest, steps, tallies, largest

    proxies, steps, tallies, far = [], [], np.zeros((2, count), dtype=np.int64), 0.0
    for nearest, lengths, more, largest in by_strips("Undefined distances", count, survey):
        proxies.append(nearest)
        steps.append(lengths)
        tallies, far = tallies + more, max(far, largest)
    saturated, compared = tallies[:, places]
    counts = Estimates(int(count * (count - 1) - compared.sum()) // 2, int(saturated.sum()) // 2)
    measured, far = replace(pairs, may_lack=True, estimates=counts), float(far) or 1.0
    to_proxy = np.concatenate(proxies)[places], np.concatenate(steps)[places].clip(max=far)
    return EstimatedPairs(measured, places, *to_proxy, far, saturated, compared, joined)


def _line_up(pairs: SamplePairs) -> tuple[Ints, Bools]:
    """Return the line, in which each has a distance to an earlier one if it can, and who has."""
    # Equals are shuffled, since a series in the order of its names makes a long chain of proxies.
    rest = np.random.default_rng(0).permutation(pairs.order)
    rest = rest[np.argsort(-pairs.samples.present[rest], kind="stable")]
    layers, rest, measured = [rest[:1]], rest[1:], partial(pairs.raw_block, saturated=np.nan)
    while len(rest) and len(layers[-1]):
        is_reached = nearest_among(measured, rest, layers[-1])[0][:, 0] >= 0
        layers.append(rest[is_reached])
        rest = rest[~is_reached]
    return np.concatenate([*layers, rest]), ~np.isin(np.arange(len(pairs)), rest)


def drop_blanks(pairs: SamplePairs) -> SamplePairs:
    present = pairs.samples.present
    if present.all() or not present.any():
        return pairs
    names = [pairs.names[row] for row in pairs.order[present[pairs.order] == 0]]
    warn("distance.blank-left-out", names=names)
    return pairs.without(dict.fromkeys(names, LeftOut("undefined", "only missing data")))


def _refuse_too_few(estimated: EstimatedPairs) -> None:
    pairs, order, joined = estimated.measured_only, estimated.order, estimated.joined
    if not pairs.samples.present.any():
        raise PhylocahError("distance.blank", name=pairs.names[order[0]])
    worst = estimated.most_saturated
    mostly = worst[2 * estimated.saturated[worst] > estimated.compared[worst]]
    if len(mostly):
        more, plain = offer_plain_model(pairs)
        raise PhylocahError(
            "distance.mostly-saturated",
            *more,
            names=[pairs.names[row] for row in mostly],
            model=pairs.model.name,
            plain=plain,
        )
    if not joined.all():
        few, many = sorted((order[~joined[order]], order[joined[order]]), key=len)
        raise PhylocahError(
            "distance.separate-groups",
            names=[pairs.names[row] for row in few],
            others=[pairs.names[row] for row in many],
        )
