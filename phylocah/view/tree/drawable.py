"""Make any tree fit to draw, whatever program wrote it."""

from dataclasses import replace

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, warn
from phylocah.runtime.arrays import Ints

_ALIGNED = 1e-6  # tips line up to this share of the height, as in a file with rounded lengths


def is_ultrametric(tree: Tree) -> bool:
    return tree.rooted and tree.tips_line_up(_ALIGNED)


def make_drawable(tree: Tree) -> Tree:
    """Return the same nodes with lengths of 0 or more, and a lone support in percent."""
    length = tree.length[:-1]
    if np.isinf(length).any():
        raise PhylocahError("view.infinite-length")
    if not tree.has_lengths:
        if (missing := int(np.isnan(length).sum())) < len(length):
            warn("view.not-to-scale", missing=missing)
        tree = _make_cladogram(tree)
    elif negative := int((length < 0).sum()):
        warn("view.negative-lengths", count=negative)
        tree = replace(tree, length=np.maximum(tree.length, 0))
    if len(tree.supports) == 1 and tree.supports[0].out_of == 1:
        warn("view.fractions-as-percent")
        tree = replace(tree, supports=()).add_support(
            tree.supports[0].kind, (100 * tree.support).round(9)
        )
    return tree


def ladderize(tree: Tree, tips: Ints | None = None) -> Ints:
    """Return `Tree.starts` with the larger side of each fork first.

    Between equal sides, the number of `tips` that each leaf stands for decides.
    """
    held = tree.sizes if tips is None else tree.sum_below(tips)
    siblings = tree.siblings
    order = np.lexsort((-held[siblings], -tree.sizes[siblings], tree.parent[siblings]))
    return tree.find_starts(siblings[order])


def _make_cladogram(tree: Tree) -> Tree:
    steps = [0] * len(tree.parent)  # down to the furthest tip
    for node, parent in enumerate(tree.parent[:-1].tolist()):
        steps[parent] = max(steps[parent], steps[node] + 1)
    return replace(tree, length=np.take(steps, tree.parent) - steps, rooted=True)
