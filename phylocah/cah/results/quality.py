"""How well a tree or a partition fits the distances, in memory that grows with the items alone."""

from math import nan, sqrt

import numpy as np
from numpy.typing import ArrayLike

from phylocah.cah.items.condensed import by_strips, panels
from phylocah.cah.items.members import sort_by_cluster, strip_height
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.cah.ties import TOLERANCE
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats


def cophenetic_correlation(tree: Tree | Dendrogram, sample: int | None = None) -> float:
    """Return Pearson's correlation between the distances and what the tree makes of them.

    That is the level at which two items join in a `Dendrogram`, and the path between them in a
    `Tree`. With `sample`, at most that many items count, evenly spread in name order. The result
    is NaN if the tree has no distances, or if either side is constant.
    """
    if sample is not None and sample < 3:
        raise PhylocahError("items.small-sample", sample=sample)
    pairs, count = tree.pairs, len(tree)
    if pairs is None or pairs.only_near or count < 3:
        return nan
    chosen = pairs.order[np.linspace(0, count - 1, min(count, sample or count)).round().astype(int)]
    # Two leaves are apart by what each of them adds and what their ancestor adds.
    if isinstance(tree, Dendrogram):
        shares = np.concatenate([np.zeros(count), tree.levels])
        shares[count + tree.measured :] = nan  # these levels measure nothing
    else:
        shares = -2 * tree.depths
        shares[:count] = tree.depths[:count]
    leaves, joints = tree.tree.line_up(chosen)
    own = shares[leaves]

    def strip_moments(strip: slice) -> Floats:
        found = []
        # The ancestor of two leaves is the highest joint between them. `reached` has it so far.
        rows = np.arange(strip.start, strip.stop)[:, None]
        reached = np.zeros_like(rows)
        for column, distances in panels(pairs.known_block, leaves[strip], leaves, strip.start):
            columns = np.arange(column, column + distances.shape[1])
            later = columns > rows
            ancestors = np.maximum.accumulate(np.maximum(joints[columns] * later, reached), axis=1)
            reached = ancestors[:, -1:]
            along = own[rows] + own[columns] + shares[ancestors]
            known = later & ~np.isnan(distances + along)
            found.append(_moments(distances[known], along[known]))
        return _pool(np.array(found))

    parts = list(by_strips("Cophenetic correlation", len(leaves) - 1, strip_moments))
    number, mean_x, mean_y, xx, yy, xy = _pool(np.array(parts)).tolist()
    if number < 2:
        return nan
    if sqrt(xx / number) <= TOLERANCE * mean_x or sqrt(yy / number) <= TOLERANCE * abs(mean_y):
        return nan
    return max(-1.0, min(1.0, xy / sqrt(xx) / sqrt(yy)))


def _moments(x: Floats, y: Floats) -> Floats:
    """Return the count, the two means, and the centred sums of x², y² and xy."""
    mean_x, mean_y = x.sum() / max(1, len(x)), y.sum() / max(1, len(x))
    x, y = x - mean_x, y - mean_y
    return np.array([len(x), mean_x, mean_y, (x * x).sum(), (y * y).sum(), (x * y).sum()])


def _pool(moments: Floats) -> Floats:
    """Return the moments of several parts taken together."""
    counts, means = moments[:, :1], moments[:, 1:3]
    mean = (counts * means).sum(axis=0) / max(1, counts.sum())
    x, y = (means - mean).T
    sums = moments[:, 3:] + counts * np.column_stack([x * x, y * y, x * y])
    return np.concatenate([[counts.sum()], mean, sums.sum(axis=0)])


def silhouette(pairs: Pairs, labels: ArrayLike) -> Floats:
    """Return each item's silhouette (Rousseeuw 1987), from -1 to 1: (b - a) / max(a, b).

    `a` is its mean distance to the rest of its cluster, and `b` to the closest other cluster.
    An item alone in its cluster gets 0. Noise (label 0) takes no part and gets NaN, as does
    every item if there are not two clusters, and one for which `a` or `b` is not known.
    """
    labels = np.asarray(labels)
    if labels.shape != (len(pairs),) or labels.dtype.kind not in "iu":
        raise PhylocahError(
            "items.bad-labels", count=len(pairs), shape=str(labels.shape), type=str(labels.dtype)
        )
    items, _ = sort_by_cluster(pairs, labels)
    _, firsts, clusters, sizes = np.unique(labels[items], True, True, True)
    scores = np.full(len(pairs), nan)
    if len(sizes) < 2:
        return scores

    def score(strip: slice) -> Floats:
        rows = np.arange(strip.start, strip.stop)
        block = pairs.known_block(items[rows], items)
        counts = np.tile(sizes, (len(rows), 1))
        if (unknown := np.isnan(block)).any():
            block[unknown] = 0
            counts -= np.add.reduceat(unknown, firsts, axis=1, dtype=np.int64)
        sums, own = np.add.reduceat(block, firsts, axis=1), (np.arange(len(rows)), clusters[rows])
        mates = counts[own] - 1
        a = sums[own] / np.where(mates > 0, mates, nan)
        counts[own] = 0
        b = np.fmin.reduce(sums / np.where(counts > 0, counts, np.nan), axis=1)
        larger = np.maximum(a, b)
        has_mates = sizes[clusters[rows]] > 1
        return np.divide(b - a, larger, out=np.zeros(len(rows)), where=has_mates & (larger != 0))

    height = strip_height(len(items))
    scores[items] = np.concatenate(list(by_strips("Silhouette", len(items), score, height)))
    return scores
