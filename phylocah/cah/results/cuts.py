"""Ways to stop merging, and the clusters that each leaves."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from phylocah.cah.ties import TOLERANCE
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Bools, Floats, Ints, frozen


@dataclass(frozen=True, eq=False)
class Partition:
    """The clusters that the first `merges` merges make."""

    labels: Ints  # for each item: from 1, largest cluster first; 0 is noise
    merges: int
    level: float  # where a picture's cut line stands: the threshold, or midway between two merges
    by_threshold: bool = False

    @property
    def count(self) -> int:
        """The number of clusters, noise aside."""
        return len(set(self.labels.tolist()) - {0})

    @property
    def is_lone(self) -> Bools:
        """Under a threshold, an item on its own has a number but is not counted as a cluster."""
        _, cluster, sizes = np.unique(self.labels, return_inverse=True, return_counts=True)
        return (sizes[cluster] == 1) & (self.labels > 0) & self.by_threshold

    def count_lone(self) -> int:
        return int(self.is_lone.sum())


def partition(
    merges: Ints,
    levels: Floats,
    order: Ints,
    k: int | None,
    threshold: float | None,
    elbow: bool,
    min_size: int,
) -> Partition:
    items = len(order)
    if (k is not None) + (threshold is not None) + elbow != 1:
        raise PhylocahError("items.one-rule")
    if threshold is not None:
        kept = int(np.argmax(np.append(levels > widen(threshold), True)))  # the first one above
    elif k is not None:
        check_k(k, items)
        kept = items - k
    else:
        kept = elbow_of(levels)
    around = np.concatenate([[0.0], levels, [1.1 * levels.max(initial=0)]])[kept : kept + 2]
    level = float(around.mean() if threshold is None else threshold)
    labels = frozen(_labels(merges[:kept], order, min_size))
    return Partition(labels, kept, level, by_threshold=threshold is not None)


def check_k(k: int, items: int) -> None:
    if not isinstance(k, Integral) or not 1 <= k <= items:
        raise PhylocahError("items.bad-k", k=str(k), count=items)


def widen(threshold: object) -> float:
    """Return the largest distance that counts as within `threshold`, which may come as text."""
    try:
        if 0 <= (value := float(threshold)) < np.inf:  # type: ignore[arg-type]
            return value * (1 + TOLERANCE)
    except (TypeError, ValueError):
        threshold = repr(threshold)
    raise PhylocahError("items.bad-threshold", given=str(threshold))


def elbow_of(levels: Floats) -> int:
    """Return how many merges come before the curve of levels turns upward.

    The elbow is the point furthest below the straight line from (0 merges, level 0) to the last
    merge: the last merge that is cheap for this data set.
    """
    curve = np.maximum.accumulate(np.concatenate([[0.0], levels]))
    below = np.linspace(0, curve[-1], len(curve)) - curve
    # Among equals the last wins, so a curve with no bend gives one cluster.
    return int(np.flatnonzero(below >= below.max() - TOLERANCE * curve[-1])[-1])


def _labels(merges: Ints, order: Ints, min_size: int) -> Ints:
    items = len(order)
    top = list(range(items + len(merges)))
    for step, (left, right) in reversed(list(enumerate(merges.tolist()))):
        top[left] = top[right] = top[items + step]
    _, first, cluster, sizes = np.unique(
        np.take(top, order), return_index=True, return_inverse=True, return_counts=True
    )
    numbers = np.argsort(np.lexsort((first, -sizes))) + 1
    labels = np.empty(items, dtype=np.int64)
    labels[order] = np.where(sizes >= min_size, numbers, 0)[cluster]
    return labels
