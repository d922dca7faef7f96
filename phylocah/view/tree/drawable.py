"""Make any tree fit to draw, whatever program wrote it."""

from dataclasses import replace

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, counted, warn

_ALIGNED = 1e-6  # tips line up to this share of the height, as in a file with rounded lengths


def has_lengths(tree: Tree) -> bool:
    return not np.isnan(tree.length[:-1]).any()


def tips_line_up(tree: Tree) -> bool:
    depths = tree.depths[: len(tree)]
    return tree.rooted and bool(np.ptp(depths) <= _ALIGNED * depths.max())


def drawable(tree: Tree) -> Tree:
    """Return the same nodes with lengths of 0 or more, and supports in percent."""
    length = tree.length[:-1]
    if np.isinf(length).any():
        raise PhylocahError("the tree cannot be drawn: some branch has no finite length")
    if not has_lengths(tree):
        if (missing := int(np.isnan(length).sum())) < len(length):
            warn(f"the picture is not to scale: {counted(missing, 'branch length')} missing")
        tree = _as_cladogram(tree)
    elif negative := int((length < 0).sum()):
        warn(f"the picture shows {counted(negative, 'negative branch length')} as 0")
        tree = replace(tree, length=np.maximum(tree.length, 0))
    if not (tree.method or tree.history.in_percent) and 0 < np.nanmax(tree.support, initial=0) <= 1:
        warn("the supports are all between 0 and 1, so the picture shows them times 100")
        tree = replace(tree, support=(100 * tree.support).round(9))
    return tree


def _as_cladogram(tree: Tree) -> Tree:
    steps = [0] * len(tree.parent)  # down to the furthest tip
    for node, parent in enumerate(tree.parent[:-1].tolist()):
        steps[parent] = max(steps[parent], steps[node] + 1)
    return replace(tree, length=np.take(steps, tree.parent) - steps, rooted=True)
