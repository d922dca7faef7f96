"""Trees to test with, and what they are by definition."""

import numpy as np

from phylocah.cah.results.tree import Tree


def random_tree(rng, leaves, widest=2, lengths=None, rooted=True):
    """Return a tree whose nodes have 2 to `widest` children, with a support on inner branches."""
    parent, tops = [-1] * leaves, list(range(leaves))
    while len(tops) > 1:
        width = 3 if not rooted and len(tops) == 3 else rng.integers(2, widest + 1)
        for _ in range(min(width, len(tops))):
            parent[tops.pop(rng.integers(len(tops)))] = len(parent)
        tops.append(len(parent))
        parent.append(-1)
    nodes = len(parent)
    length = rng.uniform(0.01, 1, nodes) if lengths is None else rng.choice(lengths, nodes)
    support = rng.integers(0, 1001, nodes) / 10
    support[:leaves] = support[-1] = np.nan
    length[-1] = 0
    return Tree(tuple(f"t{k}" for k in range(leaves)), parent, length, support, rooted)


def ladder(leaves):
    inner = np.arange(leaves, 2 * leaves - 1)
    parent = np.concatenate([[leaves], inner, inner[1:], [-1]])
    return Tree(tuple(f"t{k}" for k in range(leaves)), parent, 1.0 * (parent >= 0))


def shuffled(tree, rng):
    """Return the same tree with its leaves in another order."""
    order = np.append(rng.permutation(len(tree)), np.arange(len(tree), len(tree.parent)))
    names = tuple(tree.names[leaf] for leaf in order[: len(tree)])
    return Tree(names, tree.parent[order], tree.length[order], tree.support[order], tree.rooted)


def path_lengths(tree):
    """Return the square table of the distances along the tree between its leaves."""
    depths = tree.depths[: len(tree)]
    return depths[:, None] + depths - 2 * tree.depths[tree.common_ancestors(np.arange(len(tree)))]


def clades(tree):
    below = [frozenset([name]) for name in tree.names]
    below += [frozenset()] * (len(tree.parent) - len(tree))
    for node, parent in enumerate(tree.parent[:-1]):
        below[parent] |= below[node]
    return below


def splits(tree):
    """Return for each node but the root the side of its branch that lacks the least name."""
    *below, every = clades(tree)
    return [every - clade if min(every) in clade else clade for clade in below]


def split_lengths(tree):
    lengths = {}
    for split, length in zip(splits(tree), tree.length[:-1], strict=True):
        lengths[split] = lengths.get(split, 0) + length
    return lengths
