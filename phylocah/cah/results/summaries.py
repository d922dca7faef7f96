"""What each cluster is like: size, spread, nearest neighbour, most central member."""

from typing import NamedTuple

import numpy as np

from phylocah.cah.items.condensed import by_strips, panels
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.ties import rank
from phylocah.runtime.arrays import Floats, Ints


class Summary(NamedTuple):
    cluster: int
    size: int
    max_distance: float
    mean_distance: float
    nearest_cluster: int | None
    nearest_distance: float | None  # between the closest members of the two
    representative: str  # the member with the least mean distance to the others


def summaries(pairs: Pairs, labels: Ints) -> list[Summary]:
    """Describe each cluster but the noise, in one pass over the distances and with no matrix."""
    items = pairs.order[np.argsort(labels[pairs.order], kind="stable")]
    items = items[labels[items] > 0]
    clusters = labels[items]

    def measure(strip: slice) -> Floats:
        rows, own = items[strip], clusters[strip]
        total, mates, furthest, nearest, neighbour = found = np.zeros((5, len(rows)))
        nearest[:] = np.inf
        for column, panel in panels(pairs.known_block, rows, items):
            others = clusters[column : column + panel.shape[1]]
            if others[0] <= own[-1] and own[0] <= others[-1]:
                inside = (own[:, None] == others) & ~np.isnan(panel)
                mates += inside.sum(axis=1)
                total += panel.sum(axis=1, where=inside)
                np.maximum(furthest, panel.max(axis=1, where=inside, initial=0), out=furthest)
                panel[inside] = np.inf
            np.fmin(panel, np.inf, out=panel)  # NaN would pass for the least
            places = panel.argmin(axis=1)
            least = panel[np.arange(len(rows)), places]
            closer = least < nearest
            nearest[closer], neighbour[closer] = least[closer], others[places[closer]]
        return found

    measures = np.hstack([np.empty((5, 0)), *by_strips("Clusters", len(items), measure)])
    result = []
    for number, start, size in np.transpose(
        np.unique(clusters, return_index=True, return_counts=True)
    ).tolist():
        total, mates, furthest, nearest, neighbour = measures[:, start : start + size]
        means = total / np.maximum(1, mates - 1)
        closest = np.lexsort((neighbour, nearest))[0]
        alone = np.isinf(nearest[closest])
        result.append(
            Summary(
                number,
                size,
                float(furthest.max()),
                float(total.sum() / max(1, mates.sum() - size)),
                None if alone else int(neighbour[closest]),
                None if alone else float(nearest[closest]),
                pairs.names[items[start + rank(means.view(np.int64)).argmin()]],
            )
        )
    return result
