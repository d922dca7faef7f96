"""An unrooted binary tree in a form that an interchange alters in two cells."""

from dataclasses import dataclass

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.runtime.arrays import Ints
from phylocah.runtime.jit.kernels import Kernel


@dataclass(frozen=True, eq=False)
class Topology:
    """Leaves are nodes 0 to n-1. The root is last, and stands on the branch of leaf 0.

    Leaf 0 and its sibling, the top, are thus the two ends of one branch.
    """

    children: Ints  # (nodes, 2); of the two, the one with the lowest leaf comes first
    parent: Ints
    downwards: Ints  # the nodes, each before its children
    depth: Ints  # the branches between leaf 0 and each node
    spans: Ints  # (nodes, 3): the lowest leaf under each node, the highest, and how many there are

    @classmethod
    def of(cls, children: Ints) -> "Topology":
        """Work out the rest from `children`, which it keeps and puts in order."""
        parent, downwards, depth = np.zeros((3, len(children)), dtype=np.int64)
        spans = np.ones((len(children), 3), dtype=np.int64)
        _arrange.sized(50 * len(children))(children, parent, downwards, depth, spans)
        return cls(children, parent, downwards, depth, spans)

    @property
    def leaves(self) -> int:
        return (len(self.children) + 1) // 2

    def siblings(self, nodes: Ints) -> Ints:
        return np.asarray(self.children[self.parent[nodes]].sum(axis=1) - nodes)

    def apart(self, nodes: Ints) -> list[int]:
        """Return the places of `nodes` whose branch above touches that of no earlier one kept."""
        kept, ends = list[int](), set[int]()
        for place, branch in enumerate(np.column_stack([nodes, self.parent[nodes]]).tolist()):
            if ends.isdisjoint(branch):
                ends.update(branch)
                kept.append(place)
        return kept

    def interchanged(self, nodes: Ints) -> "Topology":
        """Return the tree in which each of `nodes` has changed places with its uncle.

        The branches above their parents must not touch.
        """
        parents = self.parent[nodes]
        uncles, children = self.siblings(parents), self.children.copy()
        for old, new in ((nodes, uncles), (uncles, nodes)):
            above = self.parent[old]
            children[above, (self.children[above, 1] == old).astype(np.int64)] = new
        return Topology.of(children)


def topology_of(tree: Tree, order: Ints) -> tuple[Topology, Ints]:
    """Return an unrooted binary tree as a `Topology`, and the item that each of its leaves is.

    The leaves are numbered from left to right, so that those of a clade follow each other, and
    the larger of two siblings is on the left. All the numbers come from the shape of the tree and
    from `order`, not from the order of the input.
    """
    count, parent = len(tree), tree.parent.tolist()
    # Hang the tree from the first item, by turning round the branches above it.
    below, node = 2 * count - 2, int(order[0])
    above, parent[node] = parent[node], below
    while above >= 0:
        parent[above], below, above = below, above, parent[above]
    children: list[list[int]] = [[] for _ in range(2 * count - 1)]
    sizes = [1] * count + [0] * (count - 1)
    for node in order.tolist():
        while node < len(parent):
            children[parent[node]].append(node)
            sizes[parent[node]] += sizes[node]
            if len(children[parent[node]]) == 1:
                break
            node = parent[node]
    for pair in children[:-1]:
        pair.sort(key=lambda child: -sizes[child])
    items, inner, waiting = list[int](), list[int](), [2 * count - 2]
    while waiting:
        node = waiting.pop()
        (items if node < count else inner).append(node)
        waiting += reversed(children[node])
    inner.reverse()
    table = np.zeros((2 * count - 1, 2), dtype=np.int64)
    table[count:] = np.argsort(items + inner)[[children[node] for node in inner]]
    return Topology.of(table), np.array(items)


@Kernel
def _arrange(children: Ints, parent: Ints, downwards: Ints, depth: Ints, spans: Ints) -> None:
    root, leaves = len(children) - 1, (len(children) + 1) // 2
    parent[root], downwards[0], listed = -1, root, 1
    for place in range(len(children)):
        node = downwards[place]
        if node >= leaves:
            for child in children[node]:
                parent[child], depth[child], downwards[listed] = node, depth[node] + 1, child
                listed += 1
    depth[0] = 0
    for node in downwards[::-1]:
        if node < leaves:
            spans[node, 0] = spans[node, 1] = node
            continue
        a, b = children[node, 0], children[node, 1]
        if spans[b, 0] < spans[a, 0]:
            a, b = b, a
        children[node, 0], children[node, 1] = a, b
        spans[node, 0], spans[node, 1] = spans[a, 0], max(spans[a, 1], spans[b, 1])
        spans[node, 2] = spans[a, 2] + spans[b, 2]
