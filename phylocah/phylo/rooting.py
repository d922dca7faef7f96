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
from phylocah.errors import PhylocahError, warn
from phylocah.phylo.splits import members, random_keys, split_keys
from phylocah.runtime.arrays import Bools

# Paths this close, as a share of the longest, differ by rounding alone.
_TIE = 1e-9


def place_root(tree: Tree, root: str | None, outgroup: Sequence[str]) -> Tree:
    """Root the tree on `outgroup`, or else at its midpoint if `root` is given."""
    if outgroup:
        return root_on_outgroup(tree, outgroup)
    return root_at_midpoint(tree) if root else tree


def keeps_root(tree: Tree, root: str | None, outgroup: Sequence[str]) -> bool:
    """Tell whether `place_root` leaves the root on its branch."""
    with warnings.catch_warnings(action="ignore"):  # rooting it for good will give them
        trees = tree, place_root(tree, root, outgroup)
    keys = random_keys(len(tree))
    before, after = (set(split_keys(t, keys, True)[t.parent == t.root]) for t in trees)
    return before == after


def remove_root(tree: Tree) -> Tree:
    """Join the two branches at the root of a linkage's tree, which has three tips or more."""
    top, beside = tree.root - 1, tree.parent[:-1] == tree.root
    parent = np.where(beside, top, tree.parent[:-1])
    length = tree.length[:-1] + beside * tree.length[top]
    parent[top], length[top] = -1, 0
    return replace(tree, parent=parent, length=length, supports=(), rooted=False, linkage=None)


def root_at_midpoint(tree: Tree | Dendrogram) -> Tree:
    """Root the tree halfway along its longest path. A root that is already there stays."""
    return _carry_labels(tree.tree, _at_midpoint(_strip(tree.tree)))


def _at_midpoint(tree: Tree) -> Tree:
    tree = replace(tree, history=replace(tree.history, root="midpoint", outgroup=(), dating=None))
    if len(tree) == 1:
        return replace(tree, rooted=True)
    if not tree.has_lengths:
        raise PhylocahError("trees.no-midpoint")
    # A path that may shrink has no middle, so a negative length counts as 0.
    depths = replace(tree, length=tree.length.clip(0)).depths
    leaves = tree.leaf_order
    # The deepest leaf is an end of a longest path, whose middle lies on its way to the root.
    node = int(leaves[np.argmax(depths[leaves] >= depths.max() * (1 - _TIE))])
    forks = depths.tolist()  # the depth at which each node's way up meets that leaf's
    way, parent = set(_way_up(tree, node)), tree.parent.tolist()
    for other in reversed(range(tree.root)):
        if other not in way:
            forks[other] = forks[parent[other]]
    half = (depths[node] + (depths - 2 * np.array(forks))[leaves[leaves != node]].max()) / 2
    middle, tie = depths[node] - half, _TIE * half
    if middle <= tie and np.count_nonzero(tree.parent == tree.root) == 2:
        return replace(tree, rooted=True)
    while parent[node] != tree.root and depths[parent[node]] > middle + tie:
        node = parent[node]
    at_node = middle - depths[parent[node]] <= tie
    return _root_above(tree, node, tree.length[node] if at_node else depths[node] - middle)


def root_on_outgroup(tree: Tree | Dendrogram, names: Sequence[str]) -> Tree:
    """Root the tree in the middle of the branch that parts `names` from the other tips.

    A root that is already on that branch stays. If there is no such branch, the smallest group
    that holds all of `names` is the outgroup, and a warning names its other tips.
    """
    return _carry_labels(tree.tree, _on_outgroup(_strip(tree.tree), names))


def _on_outgroup(tree: Tree, names: Sequence[str]) -> Tree:
    chosen = np.zeros(len(tree), dtype=bool)
    chosen[check_outgroup(tree.names, names)] = True
    if not _is_rooted_between(tree, chosen):
        # Seen from one of the outgroup, whatever lies apart from it is whole subtrees.
        first = int(tree.leaf_order[chosen[tree.leaf_order].argmax()])
        tree, node = _largest_ingroup(_root_above(tree, first, 0), chosen)
        outside = tree.leaf_order[~members(tree, node)[tree.leaf_order]]
        if others := [tree.names[leaf] for leaf in outside[~chosen[outside]]]:
            warn("trees.outgroup-not-a-clade", others=others)
        tree = _root_above(tree, node, 0)
        length, halves = tree.length.copy(), tree.parent == tree.root
        length[halves] = length[halves].mean()
        tree = replace(tree, length=length)
    outgroup = tuple(tree.names[leaf] for leaf in np.flatnonzero(chosen))
    history = replace(tree.history, root="outgroup", outgroup=outgroup, dating=None)
    return replace(tree, rooted=True, history=history)


def root_on_branch(tree: Tree, node: int, height: float) -> Tree:
    """Root the tree this far up the branch above `node`."""
    return _carry_labels(tree, _root_above(_strip(tree), node, height))


def check_outgroup(names: Sequence[str], outgroup: Sequence[str]) -> list[int]:
    """Return where the outgroup is in `names`, or say why no tree can be rooted on it."""
    index, given = NameIndex(names), [outgroup] if isinstance(outgroup, str) else outgroup
    wanted = dict.fromkeys(index.require(str(name), "outgroup") for name in given)
    if not 0 < len(wanted) < len(names):
        raise PhylocahError("trees.outgroup-is-all" if wanted else "trees.outgroup-is-empty")
    return list(wanted)


def _is_rooted_between(tree: Tree, chosen: Bools) -> bool:
    sides = np.flatnonzero(tree.parent == tree.root)
    counts = tree.sum_below(chosen)[sides]
    whole = (counts == chosen.sum()) & (counts == tree.sizes[sides])
    return tree.rooted and len(sides) == 2 and bool(whole.any())


def _largest_ingroup(tree: Tree, chosen: Bools) -> tuple[Tree, int]:
    """Return the tree with a node for its largest group of siblings that hold no chosen leaf."""
    counts = tree.sum_below(chosen)
    free = np.flatnonzero((counts == 0) & (counts[tree.parent] > 0))
    totals = np.bincount(tree.parent[free], tree.sizes[free])[tree.parent[free]]
    fork = tree.parent[free[np.lexsort((tree.starts[free], -totals))[0]]]
    group = free[tree.parent[free] == fork]
    if len(group) == 1:
        return tree, int(group[0])
    # The tree leaves their order open: a branch of length 0 and no support gathers them.
    parent = np.insert(tree.parent + (tree.parent >= fork), fork, fork + 1)
    parent[group] = fork
    return replace(tree, parent=parent, length=np.insert(tree.length, fork, 0)), int(fork)


def _carry_labels(old: Tree, new: Tree) -> Tree:
    """Give `new`, the same tree with another root, the supports and clade names of `old`."""
    if not old.supports and not old.clade_names:
        return new
    if np.array_equal(old.parent, new.parent):
        return replace(new, supports=old.supports, clade_names=old.clade_names)
    leaf_keys = random_keys(len(old))
    old_clades, new_clades = (split_keys(tree, leaf_keys, rooted=True) for tree in (old, new))
    old_splits, new_splits = (np.minimum(k, k ^ k[-1]) for k in (old_clades, new_clades))
    # The two branches of an old root are one split, which was seen at least as often as either.
    ranks = [np.nan_to_num(support.values, nan=-np.inf) for support in old.supports]
    order = np.lexsort([*ranks, np.arange(len(old_splits)) < len(old), old_splits])
    origins = order[old_splits[order].searchsorted(new_splits, "right") - 1]
    # Every tree has the splits of a tip and of the root, so those have no support.
    is_kept = (old_splits[origins] == new_splits) & (origins >= len(old)) & (new_splits != 0)
    supports = old.take_supports(np.where(is_kept, origins, -1))

    inner = new_clades[len(new) :].tolist() if old.clade_names else []
    places = {clade: node for node, clade in enumerate(inner, len(new))}
    moved = [(places.get(old_clades[node]), name) for node, name in old.clade_names.items()]
    if lost := sorted(name for place, name in moved if place is None):
        warn("trees.root-inside-clade", names=lost)
    names = {place: name for place, name in moved if place is not None}
    return replace(new, supports=supports, clade_names=names)


def _strip(tree: Tree) -> Tree:
    """Drop supports and names, and the nodes above the lowest one that holds every leaf."""
    if tree.supports or tree.clade_names:
        tree = replace(tree, supports=(), clade_names={})
    if len(tree.parent) == 1 or np.count_nonzero(tree.parent == tree.root) > 1:
        return tree
    top = int(np.argmax(tree.sizes == len(tree)))
    parent, length = np.append(tree.parent[:top], -1), np.append(tree.length[:top], 0)
    return replace(tree, parent=parent, length=length)


def _way_up(tree: Tree, node: int) -> list[int]:
    way, parent = [node], tree.parent.tolist()
    while way[-1] != tree.root:
        way.append(parent[way[-1]])
    return way


def _root_above(tree: Tree, node: int, distance: float) -> Tree:
    """Return the tree rooted at `distance` up the branch of `node`."""
    way, root = np.array(_way_up(tree, node)), tree.root + 1
    parent, length = np.append(tree.parent, -1), np.append(tree.length, 0)
    # The branches on the way to the old root turn over: each now belongs to its other end.
    lower, upper = way[:-1], way[1:]
    parent[upper], length[upper] = lower, length[lower]
    parent[way[:2]] = root
    length[way[:2]] = distance, length[node] - distance
    turned = upper[::-1]
    if len(rest := np.flatnonzero(parent == tree.root)) == 1:
        # The old root only marked a point on a branch.
        parent[rest], turned = parent[tree.root], turned[1:]
        length[rest] += length[tree.root]
    order = np.concatenate([np.delete(np.arange(root), upper), turned, [root]])
    number = np.full(root + 2, -1)  # the last one is for the root's own parent, -1
    number[order] = np.arange(len(order))
    parent = number[parent[order]]
    return replace(tree, parent=parent, length=length[order], rooted=True, linkage=None)
