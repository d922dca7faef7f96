"""Put the root of a tree at its midpoint, or between an outgroup and the rest.

The new root has two children and splits one branch. Paths keep their lengths, and a support stays
with its split, so both halves of that branch carry it. A clade keeps its name unless the root falls
inside it.
"""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phylocah.cah.items.matching import NameIndex
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, quoted, warn
from phylocah.phylo.splits import random_keys, split_keys
from phylocah.runtime.arrays import Bools, Ints

# Paths this close, as a share of the longest, differ by rounding alone.
_TIE = 1e-9


def rooted_as(tree: Tree, root: str | None, outgroup: Sequence[str]) -> Tree:
    """Root the tree on `outgroup`, or else at its midpoint if `root` is given."""
    if outgroup:
        return root_on_outgroup(tree, outgroup)
    return root_at_midpoint(tree) if root else tree


def keeps_root(tree: Tree, root: str | None, outgroup: Sequence[str]) -> bool:
    """Tell whether `rooted_as` leaves the root on its branch."""
    with warnings.catch_warnings(action="ignore"):  # rooting it for good will give them
        trees = tree, rooted_as(tree, root, outgroup)
    keys = random_keys(len(tree))
    before, after = (set(split_keys(t, keys, True)[list(t.children[-1])]) for t in trees)
    return before == after


def unrooted(tree: Tree) -> Tree:
    """Join the two branches at the root of a linkage's tree, which has three tips or more."""
    top, beside = tree.root - 1, tree.parent[:-1] == tree.root
    parent = np.where(beside, top, tree.parent[:-1])
    length = tree.length[:-1] + beside * tree.length[top]
    parent[top], length[top] = -1, 0
    support = np.full(len(parent), np.nan)
    return replace(tree, parent=parent, length=length, support=support, rooted=False, linkage=None)


def root_at_midpoint(tree: Tree | Dendrogram) -> Tree:
    """Root the tree halfway along its longest path. A root that is already there stays."""
    return _labelled_like(tree.tree, _at_midpoint(_bare(tree.tree)))


def _at_midpoint(tree: Tree) -> Tree:
    tree = replace(tree, history=replace(tree.history, root="midpoint", outgroup=()))
    if len(tree) == 1:
        return replace(tree, rooted=True)
    if np.isnan(tree.length[:-1]).any():
        raise PhylocahError(
            "this tree lacks branch lengths, so it has no midpoint; root it on an outgroup"
        )
    # A path that may shrink has no middle, so a negative length counts as 0.
    depths = replace(tree, length=tree.length.clip(0)).depths
    leaves = tree.leaf_order
    # The deepest leaf is an end of a longest path, whose middle lies on its way to the root.
    node = int(leaves[np.argmax(depths[leaves] >= depths.max() * (1 - _TIE))])
    forks = depths.copy()  # the depth at which each node's way up meets that leaf's
    way, parent = set(_way_up(tree, node)), tree.parent.tolist()
    for other in reversed(range(tree.root)):
        if other not in way:
            forks[other] = forks[parent[other]]
    half = (depths[node] + (depths - 2 * forks)[leaves[leaves != node]].max()) / 2
    middle, tie = depths[node] - half, _TIE * half
    if middle <= tie and len(tree.children[-1]) == 2:
        return replace(tree, rooted=True)
    while parent[node] != tree.root and depths[parent[node]] > middle + tie:
        node = parent[node]
    at_node = middle - depths[parent[node]] <= tie
    return _rooted_above(tree, node, tree.length[node] if at_node else depths[node] - middle)


def root_on_outgroup(tree: Tree | Dendrogram, names: Sequence[str]) -> Tree:
    """Root the tree in the middle of the branch that parts `names` from the other tips.

    A root that is already on that branch stays. If there is no such branch, the smallest group
    that holds all of `names` is the outgroup, and a warning names its other tips.
    """
    return _labelled_like(tree.tree, _on_outgroup(_bare(tree.tree), names))


def _on_outgroup(tree: Tree, names: Sequence[str]) -> Tree:
    chosen = np.zeros(len(tree), dtype=bool)
    chosen[check_outgroup(tree.names, names)] = True
    if not _is_rooted_between(tree, chosen):
        # Seen from one of the outgroup, whatever lies apart from it is whole subtrees.
        first = int(tree.leaf_order[chosen[tree.leaf_order].argmax()])
        tree, node = _largest_ingroup(_rooted_above(tree, first, 0), chosen)
        outside = np.delete(tree.leaf_order, tree.starts[node] + np.arange(tree.sizes[node]))
        if others := [tree.names[leaf] for leaf in outside[~chosen[outside]]]:
            warn(
                "the outgroup is not one side of any branch, so the root goes beside the "
                f"smallest group that holds it, which also holds {quoted(others)}"
            )
        tree = _rooted_above(tree, node, 0)
        length, halves = tree.length.copy(), tree.parent == tree.root
        length[halves] = length[halves].mean()
        tree = replace(tree, length=length)
    outgroup = tuple(tree.names[leaf] for leaf in np.flatnonzero(chosen))
    history = replace(tree.history, root="outgroup", outgroup=outgroup)
    return replace(tree, rooted=True, history=history)


def check_outgroup(names: Sequence[str], outgroup: Sequence[str]) -> list[int]:
    """Return where the outgroup is in `names`, or say why no tree can be rooted on it."""
    index, given = NameIndex(names), [outgroup] if isinstance(outgroup, str) else outgroup
    wanted = dict.fromkeys(index.require(str(name), "the outgroup") for name in given)
    if not 0 < len(wanted) < len(names):
        raise PhylocahError(
            f"the outgroup holds {'every' if wanted else 'no'} name; "
            "give at least one, and leave at least one out"
        )
    return list(wanted)


def _counts_below(tree: Tree, chosen: Bools) -> Ints:
    before = np.concatenate([[0], np.cumsum(chosen[tree.leaf_order])])
    return before[tree.starts + tree.sizes] - before[tree.starts]


def _is_rooted_between(tree: Tree, chosen: Bools) -> bool:
    sides = list(tree.children[-1])
    counts = _counts_below(tree, chosen)[sides]
    whole = (counts == chosen.sum()) & (counts == tree.sizes[sides])
    return tree.rooted and len(sides) == 2 and bool(whole.any())


def _largest_ingroup(tree: Tree, chosen: Bools) -> tuple[Tree, int]:
    """Return the tree with a node for its largest group of siblings that hold no chosen leaf."""
    counts = _counts_below(tree, chosen)
    free = np.flatnonzero((counts == 0) & (counts[tree.parent] > 0))
    totals = np.bincount(tree.parent[free], tree.sizes[free])[tree.parent[free]]
    fork = tree.parent[free[np.lexsort((tree.starts[free], -totals))[0]]]
    group = free[tree.parent[free] == fork]
    if len(group) == 1:
        return tree, int(group[0])
    # The tree leaves their order open: a branch of length 0 and no support gathers them.
    parent = np.insert(tree.parent + (tree.parent >= fork), fork, fork + 1)
    parent[group] = fork
    length, support = np.insert(tree.length, fork, 0), np.insert(tree.support, fork, np.nan)
    return replace(tree, parent=parent, length=length, support=support), int(fork)


def _labelled_like(old: Tree, new: Tree) -> Tree:
    """Give `new`, the same tree with another root, the labels of `old`."""
    if not old.labels:
        return new
    leaf_keys = random_keys(len(old))

    def clades(tree: Tree) -> list[int]:
        return list(split_keys(tree, leaf_keys, rooted=True).tolist())

    def splits(tree: Tree) -> list[tuple[int, float]]:
        # The two branches of an old root are one split; its support tells which label won.
        keys = split_keys(tree, leaf_keys, rooted=False)
        return list(zip(keys.tolist(), tree.support.tolist(), strict=True))

    old_clades, old_splits, new_clades, new_splits = (
        clades(old),
        splits(old),
        clades(new),
        splits(new),
    )
    names = {old_clades[node]: name for node, name in old.clade_names.items()}
    supports = {old_splits[n]: text for n, text in old.labels.items() if n not in old.clade_names}
    labels = {}
    for node in range(len(new), len(new.parent)):
        if label := names.pop(new_clades[node], None) or supports.get(new_splits[node]):
            labels[node] = label
    if names:
        warn(
            f"the new root is inside {quoted(sorted(names.values()))}; "
            "what is no longer a clade loses its name"
        )
    return replace(new, labels=labels)


def _bare(tree: Tree) -> Tree:
    """Drop the labels, and the nodes above the lowest one that holds every leaf."""
    if tree.labels:
        tree = replace(tree, labels={})
    if len(tree.parent) == 1 or np.count_nonzero(tree.parent == tree.root) > 1:
        return tree
    top = int(np.argmax(tree.sizes == len(tree)))
    return replace(
        tree,
        parent=np.append(tree.parent[:top], -1),
        length=np.append(tree.length[:top], 0),
        support=np.append(tree.support[:top], np.nan),
    )


def _way_up(tree: Tree, node: int) -> list[int]:
    way, parent = [node], tree.parent.tolist()
    while way[-1] != tree.root:
        way.append(parent[way[-1]])
    return way


def _rooted_above(tree: Tree, node: int, distance: float) -> Tree:
    """Return the tree rooted at `distance` up the branch of `node`."""
    way, root = np.array(_way_up(tree, node)), tree.root + 1
    parent, length = np.append(tree.parent, -1), np.append(tree.length, 0)
    support = np.append(tree.support, np.nan)
    # The branches on the way to the old root turn over: each now belongs to its other end.
    lower, upper = way[:-1], way[1:]
    parent[upper], length[upper], support[upper] = lower, length[lower], support[lower]
    parent[way[:2]] = root
    length[way[:2]] = distance, length[node] - distance
    turned = upper[::-1]
    if len(rest := np.flatnonzero(parent == tree.root)) == 1:
        # The old root only marked a point on a branch. Its two clades are now one split, which
        # was seen at least as often as either of them.
        parent[rest], turned = parent[tree.root], turned[1:]
        length[rest] += length[tree.root]
        support[rest] = np.fmax(support[rest], support[tree.root])
        if len(way) == 2:
            support[node] = support[rest[0]]
    order = np.concatenate([np.delete(np.arange(root), upper), turned, [root]])
    number = np.full(root + 2, -1)  # the last one is for the root's own parent, -1
    number[order] = np.arange(len(order))
    if (parent[: len(tree)] == root).any():
        support[parent == root] = np.nan  # every tree parts one tip from the rest
    support[: len(tree)] = np.nan
    return replace(
        tree,
        parent=number[parent[order]],
        length=length[order],
        support=support[order],
        rooted=True,
        linkage=None,
    )
