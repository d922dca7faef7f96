"""Inertia: the weighted mean of the squared distances to a barycentre.

By Huygens' theorem the total is the inertia within classes plus that between them. Each merge moves
some from the second to the first: that is its loss, and the losses of a tree add up to the total.
"""

import numpy as np

from phylocah.cah.items.points import Points, weights_of
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.runtime.arrays import Floats


def losses(dendrogram: Dendrogram) -> Floats | None:
    """Return each merge's loss, or None where there are neither Euclidean points nor Ward."""
    points, weights = dendrogram.pairs.source, weights_of(dendrogram.pairs)
    if weights is None:
        weights = np.ones(len(dendrogram))
    if dendrogram.method == "ward":
        return dendrogram.levels**2 / 2 / weights[dendrogram.pairs.order].sum()
    if not (isinstance(points, Points) and points.is_euclidean):
        return None
    tree, (left, right) = dendrogram.tree, dendrogram.merges.T
    masses, squares = np.maximum(tree.sum_below(weights), weights.min()), np.zeros(len(left))
    for feature in points.values.T:
        centres = tree.sum_below(weights * (feature - np.median(feature))) / masses
        squares += (centres[left] - centres[right]) ** 2
    return masses[left] * masses[right] / masses[len(tree) :] * squares / masses[-1]


def compute_explained_share(lost: Floats | None, merges: int) -> float | None:
    """Return the share of the inertia that lies between classes after so many merges, if any."""
    if lost is None or not lost.any():
        return None
    return float(lost[merges:].sum() / lost.sum())
