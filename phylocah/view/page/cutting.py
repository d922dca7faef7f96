"""What the page needs to give the clusters at any cut in one pass over the nodes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from phylocah.cah.results.cuts import elbow_of, widened
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.runtime.arrays import Ints
from phylocah.view.page.report import Clustering


def cutting_data(clustering: Clustering, samples: Mapping[str, int]) -> dict[str, Any]:
    dendrogram = clustering.dendrogram
    return {
        "samples": [samples[name] for name in dendrogram.names],
        "parent": dendrogram.tree.parent.tolist(),
        "ranked": _ranked(dendrogram).tolist(),
        # A cut stops at the first merge above it, so only the highest level so far counts.
        "reached": np.maximum.accumulate(dendrogram.levels).tolist(),
        "widening": widened(1),
        "elbow": elbow_of(dendrogram.levels),
        "minSize": clustering.min_size,
        "own": [
            {"level": cut.level, "merges": cut.merges, "labels": cut.labels.tolist()}
            for cut in clustering.cuts
        ],
        "table": clustering.table,
        "renumbered": clustering.renumbered,
    }


def _ranked(dendrogram: Dendrogram) -> Ints:
    """Return every node in the order that numbers clusters: largest first, then by first name."""
    first = np.argsort(dendrogram.pairs.order).tolist()
    for left, right in dendrogram.merges.tolist():
        first.append(min(first[left], first[right]))
    return np.lexsort((first, -dendrogram.tree.sizes))
