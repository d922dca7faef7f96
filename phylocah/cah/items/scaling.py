"""From a table as it is given to the coordinates that a metric compares.

Sums over the points are taken in sorted order, so that the order of the records changes none.
"""

from collections.abc import Sequence

import numpy as np

from phylocah.errors import PhylocahError, warn
from phylocah.runtime.arrays import Floats


def standardize(table: Floats, features: Sequence[str], weights: Floats | None) -> Floats:
    ordered = np.sort(table, axis=0)
    constant = ordered[0] == ordered[-1]
    if constant.any():
        flat = [features[k] for k in np.flatnonzero(constant).tolist()]
        warn("items.constant-feature", features=flat)
    mean, spread = ordered.mean(axis=0), ordered.std(axis=0)
    if weights is not None:
        mean, spread = mean_and_spread(table, weights)
    centred = table - mean
    # A value that is the mean but for rounding must not get a direction from that.
    centred[constant | (np.abs(centred) <= 4e-16 * np.abs(ordered).mean(axis=0))] = 0
    return centred / np.where(spread > 0, spread, 1)


def mean_and_spread(table: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return each column's weighted mean and standard deviation."""
    shares, least = weights[:, None] / _sum(weights), table.min(axis=0)
    mean = least + _sum(shares * (table - least))
    return mean, np.sqrt(_sum(shares * (table - mean) ** 2))


def barycentre(rows: Floats, weights: Floats) -> Floats:
    """Return the weighted mean of these rows of coordinates."""
    centre = rows[0] + np.average(rows - rows[0], axis=0, weights=weights)
    return np.where(np.abs(centre) <= 1e-15 * np.abs(rows).max(axis=0), 0.0, centre)


def profiles(counts: Floats) -> Floats:
    """Return each row as shares of its total."""
    return counts / counts.sum(axis=1, keepdims=True)


def masses(counts: Floats) -> tuple[Floats, Floats]:
    """Return each row's share of the grand total, and each column's."""
    columns = _sum(counts)
    return counts.sum(axis=1) / columns.sum(), columns / columns.sum()


def chi2_coordinates(counts: Floats, names: Sequence[str]) -> Floats:
    """Return points whose Euclidean distances are the chi-square distances between the rows."""
    if not (filled := counts.any(axis=1)).all():
        empty = [names[row] for row in np.flatnonzero(~filled).tolist()]
        raise PhylocahError("items.empty-rows", names=empty)
    columns = masses(counts)[1]
    return profiles(counts) / np.sqrt(np.where(columns > 0, columns, 1))


def _sum(values: Floats) -> Floats:
    return np.sort(values, axis=0).sum(axis=0)
