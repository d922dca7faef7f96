"""Keep the numbers of clusters from one run to the next."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from phylocah.runtime.arrays import Ints


class Renumbering(NamedTuple):
    labels: Ints
    highest: int  # the highest number ever used, which may belong to no cluster any more
    new: list[int]
    merged: dict[int, list[int]]  # a cluster, and the earlier ones whose members it has
    split: dict[int, list[int]]  # an earlier cluster, and those that its members are in; 0 is noise
    joined: Counter[int]  # for each cluster, how many of its members were in none


def renumber(labels: Ints, earlier: Ints, highest: int) -> Renumbering:
    """Give the clusters `labels` the numbers that their members had; 0 is in no cluster.

    An earlier number follows most of its members. A cluster that several follow keeps the one
    that brings it most members, the lowest among equals, and the others are never used again.
    """
    both = (labels > 0) & (earlier > 0)
    overlaps = Counter(zip(earlier[both].tolist(), labels[both].tolist(), strict=True))
    numbers, followed = {0: 0}, set()
    for old, label in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if old not in followed:
            followed.add(old)
            numbers.setdefault(label, old)
    for label in np.unique(labels).tolist():
        if label not in numbers:
            numbers[label] = highest = highest + 1
    sources, heirs = defaultdict(list), defaultdict(list)
    for old, number in sorted((old, numbers[label]) for old, label in overlaps):
        sources[number].append(old)
        heirs[old].append(number)
    for old in set(earlier[(labels == 0) & (earlier > 0)].tolist()):
        heirs[old].append(0)
    today = np.array([numbers[label] for label in labels.tolist()], dtype=np.int64)
    return Renumbering(
        today,
        highest,
        sorted(number for number in numbers.values() if number and number not in sources),
        {number: olds for number, olds in sorted(sources.items()) if len(olds) > 1},
        {old: news for old, news in sorted(heirs.items()) if news[1:] or news == [0]},
        Counter(today[(labels > 0) & (earlier == 0)].tolist()),
    )
