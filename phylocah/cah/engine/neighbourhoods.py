"""Make most merges with no matrix of all the items, when distances are cheap to compute twice.

Similar items are put in small groups. A first pass finds how near each item comes to the other
groups. Within a group, two clusters that are closer than that are mutual nearest neighbours among
all, so they may merge. A second pass gives the matrix of the few clusters that are left. Any groups
give the same tree, and good ones leave a small matrix.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from phylocah.cah.engine.contraction import Clusters, distances_between
from phylocah.cah.engine.generic import merge_closest
from phylocah.cah.engine.linkages import Linkage, Update
from phylocah.cah.engine.merges import Merges
from phylocah.cah.engine.mutual_neighbours import merge_in_rounds
from phylocah.cah.items.condensed import STRIP_ROWS, by_strips, condense, tall_panels
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.ties import TOLERANCE
from phylocah.runtime import workers
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import helper
from phylocah.runtime.progress import stage

LARGEST_GROUP = 1024
_ITEMS_PER_LANDMARK = 32
_OUTSIDE = -np.inf  # the size of the cluster that stands for all but a group


class _Clusters(NamedTuple):
    pairs: Pairs
    items: Ints
    sizes: Floats
    update: Update


def merge_by_neighbourhoods(pairs: Pairs, items: Ints, sizes: Floats, linkage: Linkage) -> Merges:
    """Return the merges of `items`, numbered by their places in it. The linkage is `between`."""
    assert linkage.update is not None
    groups = _groups(pairs.floor, items, linkage)
    limits = _limits(pairs.floor, items, groups)
    job, tasks = _Clusters(pairs, items, sizes, linkage.update), [(g, limits[g]) for g in groups]
    with stage("Clustering", len(groups)) as advance:
        found = []
        for merges in workers.anywhere(_merge_within, job, tasks):
            found.append(merges)
            advance(1)
    first = Merges.chain(found)
    clusters = Clusters.after(first, sizes)
    values = distances_between(clusters, pairs, items, linkage.update)
    with stage("Clustering", len(clusters.firsts) - 1) as advance:
        rest = merge_in_rounds(values, clusters.total_sizes, linkage, advance)
    return Merges.chain([first, rest.renumber(clusters.firsts)]).by_level()


def _groups(pairs: Pairs, items: Ints, linkage: Linkage) -> list[Ints]:
    """Line the items up by a tree of a few landmarks, and cut that line at its widest gaps."""
    landmarks = items[::_ITEMS_PER_LANDMARK]
    tree = merge_in_rounds(condense(pairs, landmarks), np.ones(len(landmarks)), linkage, _unseen)
    lines, gaps = [[k] for k in range(len(landmarks))], np.zeros(len(landmarks))
    for a, b in tree.pairs.tolist():
        lines[a], lines[b] = lines[a] + lines[b], []
    gaps[tree.pairs[:, 1]] = tree.levels
    in_line = landmarks[lines[0]]

    def nearest_landmarks(strip: slice) -> Ints:
        return pairs.block(items[strip], in_line).argmin(axis=1)

    nearest = np.concatenate(list(by_strips("Grouping", len(items), nearest_landmarks)))
    order = np.argsort(nearest, kind="stable")
    gaps = np.where(np.diff(nearest[order], prepend=0), gaps[lines[0]][nearest[order]], 0)
    cuts = [0]
    while (last := cuts[-1] + LARGEST_GROUP) < len(items):
        cuts.append(last - int(gaps[last : cuts[-1] + LARGEST_GROUP // 4 : -1].argmax()))
    return [np.sort(group) for group in np.split(order, cuts[1:])]


def _limits(pairs: Pairs, items: Ints, groups: list[Ints]) -> Floats:
    """Return a little less than each item's distance to the nearest one in another group."""
    order, lengths = np.concatenate(groups), list(map(len, groups))
    ends = np.repeat(np.cumsum(lengths), lengths)  # of each one's group
    starts = range(0, len(items) - lengths[-1], STRIP_ROWS)
    least = np.full(len(items), np.inf)
    with stage("Distances", sum(len(items) - start for start in starts)) as advance:
        strips = workers.anywhere(_strip_limits, (pairs, items[order], ends), starts)
        for start, found in zip(starts, strips, strict=True):
            np.minimum(least[start:], found, out=least[start:])
            advance(len(found))
    return least[np.argsort(order)] * (1 - TOLERANCE)


def _strip_limits(source: tuple[Pairs, Ints, Ints], start: int) -> Floats:
    pairs, items, ends = source
    strip, least = slice(start, start + STRIP_ROWS), np.full(len(items), np.inf)
    for first, panel in tall_panels(pairs.block, items, items[strip], ends[start]):
        rows = slice(first, first + len(panel))
        if first < ends[strip][-1]:
            panel[ends[rows, None] == ends[strip]] = np.inf
        np.minimum(least[rows], panel.min(axis=1), out=least[rows])
        np.minimum(least[strip], panel.min(axis=0), out=least[strip])
    return least[start:]


def _merge_within(job: _Clusters, task: tuple[Ints, Floats]) -> Merges:
    """Return the merges within a group that nothing outside it could come before.

    The outside is one more cluster, at the limits. It comes first, so it wins ties. What joins it
    is only set aside, since its nearest neighbour may be elsewhere.
    """
    group, limits = task
    values = np.concatenate([limits, condense(job.pairs, job.items[group])])
    sizes = np.append(_OUTSIDE, job.sizes[group])
    pairs, levels = merge_closest(values, sizes, _with_outside(job.update), _unseen)
    sure = pairs[:, 0] > 0
    return Merges(group[pairs[sure] - 1], levels[sure])


@cache
def _with_outside(update: Update) -> Update:
    @helper
    def with_outside(ac: Any, bc: Any, ab: Any, a: Any, b: Any, c: Any) -> Any:
        return min(ac, bc) if a < 0 else update(ac, bc, ab, a, b, c)

    return with_outside


def _unseen(amount: float) -> None:
    """Take the progress of a step too short to show."""
