"""What lies next to each sample: its nearest, and the clusters that it might have joined."""

from typing import NamedTuple

import numpy as np

from phylocah.cah.items.nearest import nearest_among
from phylocah.cah.results.cuts import widen
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.runtime.arrays import Floats, Ints
from phylocah.view.page.drawing import round_off
from phylocah.view.page.report import Report

_MOST_PAIRS = 5000**2  # that a page measures beyond the job's own work
_NEAREST = 5
_MOST_WITHIN_REACH = 100_000  # pairs that a page stores


class Neighbours(NamedTuple):
    nearest: list[list[float]]  # for each sample: another and its distance, the next, and so on
    all_known: bool  # whether every pair was seen to have a distance


def is_affordable(rows: int, columns: int) -> bool:
    return rows * columns <= _MOST_PAIRS


def find_neighbours(report: Report) -> Neighbours:
    """Seek a few for each sample. A large job or a list has the one that its clustering found."""
    clustering, samples = report.clustering, report.samples
    pairs = (clustering.dendrogram if clustering else report.tree).tree.pairs
    nearest: list[list[float]] = [[] for _ in samples]
    if pairs is None or pairs.only_near or not is_affordable(len(pairs), len(pairs)):
        for name, (other, distance) in ((clustering and clustering.nearest) or {}).items():
            nearest[samples[name]] = [samples[other], *round_off(np.array([distance]))]
        return Neighbours(nearest, all_known=False)
    gaps = []

    def block(rows: Ints, columns: Ints) -> Floats:
        distances = pairs.known_block(rows, columns)
        gaps.append(np.isnan(distances).any())
        return distances

    # A sample that is mostly missing seems near to all.
    sound = pairs.order[[pairs.names[item] not in report.notes for item in pairs.order]]
    places, distances = nearest_among(block, np.arange(len(pairs)), sound, _NEAREST)
    for name, found, lengths in zip(pairs.names, places, distances, strict=True):
        is_found = found >= 0
        for item, length in zip(sound[found[is_found]], round_off(lengths[is_found]), strict=True):
            nearest[samples[name]] += [samples[pairs.names[item]], length]
    return Neighbours(nearest, all_known=not any(gaps))


def list_within_reach(tree: Dendrogram, samples: dict[str, int]) -> list[list[float]] | None:
    """Return [incomplete sample, other sample, distance], or None if that takes too much.

    These are enough to tell, at any cut, which other clusters are within its threshold. At each
    merge, the side that is farther from the sample stops being a cluster of its own. Its nearest
    member is kept if it was within reach by then.
    """
    if tree.tiers is None:
        return []
    rows = np.flatnonzero(tree.tiers)
    if not is_affordable(len(rows), len(tree)):
        return None
    distances = tree.pairs.known_block(rows, np.arange(len(tree)))
    distances[np.isnan(distances)] = np.inf
    distances[np.arange(len(rows)), rows] = -1  # its own side is the nearer, even in a tie
    nodes = {leaf: (column, np.array(leaf)) for leaf, column in enumerate(distances.T)}
    sample_of, kept = [samples[name] for name in tree.names], list[list[float]]()
    for step, (left, right) in enumerate(tree.merges.tolist()):
        (one, one_item), (other, other_item) = nodes.pop(left), nodes.pop(right)
        first = one <= other
        nodes[len(tree) + step] = np.minimum(one, other), np.where(first, one_item, other_item)
        far, far_item = np.maximum(one, other), np.where(first, other_item, one_item)
        for row in np.flatnonzero(far <= widen(tree.levels[step])):
            kept.append([sample_of[rows[row]], sample_of[far_item[row]], float(far[row])])
        if len(kept) > _MOST_WITHIN_REACH:
            return None
    return kept
