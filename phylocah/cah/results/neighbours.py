"""What lies next to an item: its nearest neighbour, and clusters that it might have joined."""

from collections.abc import Iterator

import numpy as np

from phylocah.cah.items.bundles import Bundles, Shortlist, by_shortlists
from phylocah.cah.items.condensed import panels
from phylocah.cah.items.nearest import nearest_among
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.cuts import widen
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.ties import rank
from phylocah.runtime.arrays import Floats, Ints


def nearest_neighbours(tree: Dendrogram) -> tuple[Ints, Floats]:
    """Return each item's nearest other item and their distance; -1 and NaN if it has none."""
    pairs, order = tree.pairs, tree.pairs.order
    # An item's shortest edge is in the spanning tree, unless that had to refuse it.
    sought = order if tree.links is None else np.empty(0, dtype=np.int64)
    links, levels = np.empty((0, 2), dtype=np.int64), np.empty(0)
    if tree.links is not None:
        links, levels = tree.links[: tree.measured], tree.levels[: tree.measured]
    owners, others = links.T.ravel(), links[:, ::-1].T.ravel()
    lengths = np.tile(levels, 2)
    if tree.tiers is not None:
        sought = order[tree.tiers[order] > 0]
    if len(sought):
        reach = np.full(len(tree), np.inf)
        np.minimum.at(reach, owners, lengths)
        bundles = None if tree.links is None else pairs.bundles
        among, found = nearest_among(pairs.known_block, order, sought, 1, bundles, reach[order])
        known = among[:, 0] >= 0
        owners, others = (
            np.append(owners, order[known]),
            np.append(others, sought[among[known, 0]]),
        )
        lengths = np.append(lengths, found[known])
    places = order.argsort()
    best = np.lexsort((places[others], rank(lengths.view(np.int64)), owners))
    best = best[np.flatnonzero(np.diff(owners[best], prepend=-1))]
    nearest, distances = np.full(len(tree), -1), np.full(len(tree), np.nan)
    nearest[owners[best]], distances[owners[best]] = others[best], lengths[best]
    # A copy is linked to its first twin alone, though an earlier name may be as close.
    leaders = order[pairs.first_twins()[places]]
    is_earlier = places[nearest[leaders]] < np.minimum(places[leaders], places[nearest])
    return np.where(is_earlier, nearest[leaders], nearest), distances


def near_other_clusters(
    pairs: Pairs, rows: Ints, labels: Ints, threshold: float, bundles: Bundles | None = None
) -> Iterator[Ints]:
    """Yield, a few `rows` at a time, (row, item) for an item within reach in each other cluster.

    They come in the order of `rows`, unless there are `bundles`.
    """
    clusters, order = labels.max() + 1, pairs.order

    def search(strip: Ints, shortlist: Shortlist | None) -> Ints:
        found = np.empty((0, 2), dtype=np.int64)
        columns = order[shortlist.find_within(widen(threshold))] if shortlist else order
        for first, panel in panels(pairs.known_block, rows[strip], columns):
            down, across = np.nonzero(panel <= widen(threshold))
            near = np.column_stack([rows[strip][down], columns[first + across]])
            found = np.vstack([found, near[labels[near[:, 0]] != labels[near[:, 1]]]])
            keys = found[:, 0] * clusters + labels[found[:, 1]]
            found = found[np.unique(keys, return_index=True)[1]]
        return found

    return (found for _, found in by_shortlists("Near clusters", bundles, rows, order, search))
