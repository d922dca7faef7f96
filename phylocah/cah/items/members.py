"""The members of clusters, in the order of their names: the first name wins a tie."""

import numpy as np
from numpy.typing import ArrayLike

from phylocah.cah.items.pairs import Pairs
from phylocah.cah.ties import TOLERANCE
from phylocah.runtime.arrays import Floats, Ints

_VALUES_PER_BLOCK = 1_000_000


def in_name_order(pairs: Pairs, members: ArrayLike) -> Ints:
    return pairs.order[np.isin(pairs.order, members)]


def sort_by_cluster(pairs: Pairs, labels: Ints) -> tuple[Ints, list[slice]]:
    """Return the items that are not noise (0), cluster after cluster, and where each cluster is."""
    items = pairs.order[labels[pairs.order] != 0]
    items = items[np.argsort(labels[items], kind="stable")]
    starts = np.unique(labels[items], return_index=True)[1].tolist()
    return items, list(map(slice, starts, [*starts[1:], len(items)]))


def first_lowest(values: Floats, scale: float | None = None) -> int:
    """Return the first place of the least value, to the rounding of it or of `scale`."""
    least = values.min()
    return int(np.argmax(values <= least + TOLERANCE * (abs(least) if scale is None else scale)))


def strip_height(columns: int) -> int:
    return 1 + _VALUES_PER_BLOCK // columns


def strips(places: Ints, columns: int) -> list[Ints]:
    """Cut rows into strips whose blocks of distances stay small."""
    step = strip_height(columns)
    return [places[start : start + step] for start in range(0, len(places), step)]
