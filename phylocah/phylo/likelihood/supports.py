"""The SH-like approximate likelihood-ratio test of each branch (Guindon et al. 2010)."""

import numpy as np

from phylocah.phylo.likelihood.fitting import Fit
from phylocah.phylo.likelihood.parts import Objective, Worker, cut, work_on
from phylocah.runtime.arrays import Floats, Ints

REPLICATES = 1000
_NEAR = 60.0  # an arrangement that is further behind is no rival, whatever its outer lengths
_SLACK = 0.05  # as in IQ-TREE, so that rounding is no evidence
_MOST_UNITS = 2048


def measure_alrt(fit: Fit, objective: Objective) -> Floats:
    """Return a percentage for each end of the inner branches that have a length, and else NaN."""
    random, counts = np.random.default_rng(0), fit.patterns.counts.astype(np.int64)
    # The sites of a long alignment are dealt into lots at random, and the lots are drawn. That
    # is as good, since the sites are taken to be independent.
    sites = random.permutation(objective.columns.places.repeat(counts))
    units = -(-len(sites) // -(-len(sites) // _MOST_UNITS))
    drawn = random.integers(units, size=(REPLICATES, units), dtype=np.int32)
    excess = np.array([np.bincount(row, minlength=units) - 1 for row in drawn], np.float32).T
    firsts = np.arange(units) * len(sites) // units

    def test(worker: Worker, number: int) -> list[tuple[Ints, Floats]]:
        found = []
        for ends, logs in worker.weigh_arrangements(_NEAR):
            leads = (logs[:, :1] - logs[:, 1:]).reshape(2 * len(ends), -1)
            observed = leads[:, objective.columns.places] @ objective.weights
            lots = leads.astype(np.float32).take(sites, axis=1)
            lots = lots if units == len(sites) else np.add.reduceat(lots, firsts, axis=1)
            luck = (lots @ excess).reshape(len(ends), 2, REPLICATES)
            # By luck alone the three arrangements would score 0, `high` and `low`.
            high, low = -luck.min(axis=1), -luck.max(axis=1)
            lead = np.maximum(high, 0) - np.maximum(low, np.minimum(high, 0))
            beaten = observed.reshape(-1, 2).min(axis=1)[:, None] > lead + _SLACK
            found.append((parts[number].ends[ends], 100 * beaten.sum(axis=1) / REPLICATES))
        return found

    parts, values = cut(fit.topology, overlap=True), np.full(len(fit.topology.back), np.nan)
    for found in work_on(fit.topology, parts, objective, test):
        for ends, percentages in found:
            values[ends] = values[fit.topology.back[ends]] = percentages
    return values
