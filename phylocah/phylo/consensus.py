"""The majority-rule consensus of bootstrap replicates."""

from dataclasses import replace

import numpy as np

from phylocah.cah.items.names import name_order
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.phylo.bootstrap import evidence
from phylocah.phylo.rooting import place_root
from phylocah.phylo.splits import members, random_keys
from phylocah.runtime.arrays import Bools


def consensus(bootstrapped: Tree | Dendrogram) -> Tree:
    """Return the tree of the branches that more than half of a tree's replicates have.

    A branch gets its percentage, and its mean length in the replicates that have it. The root
    is put as that of the tree was.
    """
    source = bootstrapped.tree
    if not (replicates := source.replicates):
        raise PhylocahError("trees.consensus-without-bootstrap")
    names, rooted = source.names, replicates[0].rooted
    if len(names) == 1:
        return source
    leaf_keys, first_leaf = random_keys(len(names)), name_order(names)[0]
    keys, nodes = zip(*(evidence(tree, leaf_keys) for tree in replicates), strict=True)
    owners = np.repeat(np.arange(len(replicates)), [len(part) for part in nodes])
    lengths = np.concatenate([tree.length[nodes[k]] for k, tree in enumerate(replicates)])
    _, examples, which, times = np.unique(
        np.concatenate(keys), return_index=True, return_inverse=True, return_counts=True
    )
    every_node = np.concatenate(nodes)

    def leaves_of(split: int) -> Bools:
        inside = members(replicates[owners[examples[split]]], every_node[examples[split]])
        # Unrooted splits nest once each is taken on the side away from one leaf.
        return ~inside if not rooted and inside[first_leaf] else inside

    majority = np.flatnonzero(2 * times > len(replicates)).tolist()
    majority.sort(key=lambda split: leaves_of(split).sum())
    root = len(names) + len(majority)
    parent = np.append(np.full(root, root), -1)
    for node, split in reversed(list(enumerate(majority, len(names)))):
        leaves = np.flatnonzero(leaves_of(split))
        parent[node], parent[leaves] = parent[leaves[0]], node
    leaf_lengths = np.mean([tree.length[: len(names)] for tree in replicates], axis=0)
    tree = Tree(
        names,
        parent,
        np.concatenate([leaf_lengths, (np.bincount(which, lengths) / times)[majority], [0]]),
        np.concatenate([leaf_lengths * np.nan, 100 * times[majority] / len(replicates), [np.nan]]),
        rooted,
        replace(source.history, consensus=True, support="bootstrap"),
        source.pairs,
        replicates,
    )
    return place_root(tree, source.history.root, source.history.outgroup)
