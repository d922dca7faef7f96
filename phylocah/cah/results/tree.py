"""A tree as arrays: what every writer and picture takes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import isnan

import numpy as np

from phylocah.cah.items.history import History
from phylocah.cah.items.names import checked_names, name_order
from phylocah.cah.items.pairs import Pairs
from phylocah.display import Displayable
from phylocah.errors import PhylocahError, counted
from phylocah.runtime.arrays import Floats, Ints, frozen

# IQ-TREE leaves a part empty where it did not run that test.
_SUPPORT = r"(?:[0-9]{1,3}(?:\.[0-9]++)?(?:[eE]-[0-9]++)?)?"
_SUPPORTS = re.compile(rf"{_SUPPORT}(?:/{_SUPPORT})++")


def supports_in(label: str) -> list[float]:
    """Return the parts of a label such as "95/100", and none for a clade's name."""
    return [float(part) for part in label.split("/") if part] if _SUPPORTS.fullmatch(label) else []


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Displayable):
    """Nodes 0 to n-1 are the leaves, children come before their parent, and the root is last.

    A forward loop over the nodes is thus bottom-up. `length[v]` and `support[v]` (a percentage,
    NaN for none) belong to the branch above node v. An unrooted tree hangs from any inner node.

    `labels` has the text of some inner nodes: a clade's name, or a support in several parts such
    as "95/100", whose last part is then the node's `support`.
    """

    names: tuple[str, ...]
    parent: Ints  # -1 for the root
    length: Floats
    support: Floats = field(default_factory=lambda: np.empty(0))
    rooted: bool = True
    history: History = field(default_factory=History)
    pairs: Pairs | None = None  # the distances that it was built from; leaf i is their item i
    replicates: tuple["Tree", ...] = ()  # the bootstrap trees behind its supports
    linkage: Floats | None = None  # the merges of the dendrogram that has these very nodes
    labels: Mapping[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        parent = np.array(self.parent, dtype=np.int64)
        length = np.array(self.length, dtype=np.float64)
        leaves, nodes = len(self.names), len(parent)
        support = (
            np.array(self.support, np.float64) if len(self.support) else np.full(nodes, np.nan)
        )
        names = checked_names(self.names, leaves)
        if not (
            leaves <= nodes == len(length) == len(support)
            and parent[-1] == -1
            and (parent[:-1] > np.arange(nodes - 1)).all()
            and np.array_equal(
                np.bincount(parent[:-1], minlength=nodes) > 0, np.arange(nodes) >= leaves
            )
        ):
            raise PhylocahError("a tree needs its leaves first and each node before its parent")
        if not all(leaves <= node < nodes for node in self.labels):
            raise PhylocahError("only the inner nodes of a tree have labels")
        vars(self).update(
            names=names, parent=frozen(parent), length=frozen(length), support=frozen(support)
        )

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Tree of {counted(len(self), 'tip')}, {'rooted' if self.rooted else 'unrooted'}>"

    @property
    def tree(self) -> "Tree":
        """Itself, so that a `Tree` and a `Dendrogram` go to the same writers."""
        return self

    @property
    def method(self) -> str:
        return self.history.method

    @property
    def root(self) -> int:
        return len(self.parent) - 1

    @property
    def unit(self) -> str:
        return self.pairs.unit if self.pairs else ""

    @cached_property
    def clade_names(self) -> Mapping[int, str]:
        """The labels that are not supports."""
        return {node: label for node, label in self.labels.items() if not supports_in(label)}

    @cached_property
    def sizes(self) -> Ints:
        """The number of leaves under each node."""
        sizes = [1] * len(self) + [0] * (len(self.parent) - len(self))
        for node, parent in enumerate(self.parent[:-1].tolist()):
            sizes[parent] += sizes[node]
        return frozen(np.array(sizes, dtype=np.int64))

    @cached_property
    def depths(self) -> Floats:
        """The distance from the root to each node."""
        parent, length = self.parent.tolist(), self.length.tolist()
        depths = [0.0] * len(parent)
        for node in reversed(range(self.root)):
            depths[node] = depths[parent[node]] + length[node]
        return frozen(np.array(depths))

    @cached_property
    def siblings(self) -> Ints:
        """Every node but the root, grouped by parent, each group ordered by its first names."""
        ranks = np.argsort(self.pairs.order if self.pairs else name_order(self.names))
        first = ranks.tolist() + [len(self)] * (len(self.parent) - len(self))
        for node, parent in enumerate(self.parent[:-1].tolist()):
            if first[node] < first[parent]:
                first[parent] = first[node]
        return frozen(np.lexsort((first[:-1], self.parent[:-1])))

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        """Each node's children, in an order that does not depend on the order of the input."""
        siblings = tuple(self.siblings.tolist())
        bounds = np.searchsorted(self.parent[self.siblings], np.arange(self.root + 2)).tolist()
        return tuple(map(siblings.__getitem__, map(slice, bounds, bounds[1:])))

    @cached_property
    def starts(self) -> Ints:
        """Where each node's leaves start in `leaf_order`; they take the next `sizes` places."""
        siblings, offsets = self.siblings, np.zeros_like(self.parent)
        sizes, groups = self.sizes[siblings], self.parent[siblings]
        before = np.cumsum(sizes) - sizes
        offsets[siblings] = before - before[groups.searchsorted(groups)]
        parent, starts = self.parent.tolist(), offsets.tolist()
        for node in reversed(range(self.root)):
            starts[node] += starts[parent[node]]
        return frozen(np.array(starts, dtype=np.int64))

    @cached_property
    def leaf_order(self) -> Ints:
        """The leaves from left to right, as Newick and the pictures have them."""
        return frozen(np.argsort(self.starts[: len(self)]))

    def take(self, leaves: Sequence[int] | Ints) -> "Tree":
        """Return the tree of these leaves alone, in this order. Paths keep their lengths.

        Branches that become one keep the largest of their supports, since the clade that is left
        was seen at least that often, and the lowest of their names.
        """
        rows = np.arange(len(self))[np.asarray(leaves, dtype=np.int64)]
        if not len(rows):
            raise PhylocahError("no tip is left; a tree needs one at least")
        names = checked_names(self.names, len(self)).take(rows)
        branches = _Branches(self)
        becomes = {leaf: leaf for leaf in rows.tolist()}  # the node that is left of each clade
        forks: dict[int, list[int]] = {}
        for node, children in enumerate(self.children[len(self) :], len(self)):
            left = [becomes[child] for child in children if child in becomes]
            if len(left) == 1:
                becomes[node] = left[0]
                branches.join(left[0], node)
            elif left:
                becomes[node], forks[node] = node, left
        sides = forks.get(becomes[self.root], [])
        spare = [side for side in sides if side in forks and not branches.has_name(side)]
        if not self.rooted and len(sides) == 2 and spare:
            # Two branches at the top are one split, and would pass for a root.
            sides.remove(spare[0])
            branches.join(sides[0], spare[0])
            sides += forks.pop(spare[0])
        order = [*rows.tolist(), *forks]
        number, parent = {old: new for new, old in enumerate(order)}, [-1] * len(order)
        for fork, left in forks.items():
            for child in left:
                parent[number[child]] = number[fork]
        length, support = np.take(branches.length, order), np.take(branches.support, order)
        length[-1], support[-1], support[: len(rows)] = 0, np.nan, np.nan
        labels = {
            number[node]: label
            for node, label in branches.labels.items()
            if node in forks and (node != order[-1] or branches.has_name(node))
        }
        return Tree(
            names, np.array(parent), length, support, self.rooted, self.history, labels=labels
        )

    def common_ancestors(self, leaves: Ints) -> Ints:
        """Return the square table of the lowest node above each two of these distinct leaves."""
        # Between two neighbours in leaf order stands their ancestor, and the ancestor of any two
        # leaves is the highest node between them, which is also the one with the largest number.
        between = np.zeros(len(self) + 1, dtype=np.int64)
        ends, parent = self.starts + self.sizes, self.parent[:-1]
        np.maximum.at(between, ends[:-1], np.where(ends[:-1] < ends[parent], parent, 0))
        by_place = np.argsort(self.starts[leaves])
        gaps = np.maximum.reduceat(between, self.starts[leaves[by_place]] + 1)
        table = np.zeros((len(leaves), len(leaves)), dtype=np.int64)
        table[:, 1:] = np.maximum.accumulate(np.triu(np.tile(gaps[:-1], (len(leaves), 1))), axis=1)
        table += table.T + np.diag(leaves[by_place])
        back = np.argsort(by_place)
        return table[np.ix_(back, back)]


class _Branches:
    """What a tree's branches carry, while pruning makes some of them one."""

    def __init__(self, tree: Tree) -> None:
        self.length: list[float] = tree.length.tolist()
        self.support: list[float] = tree.support.tolist()
        self.labels = dict(tree.labels)

    def has_name(self, node: int) -> bool:
        return node in self.labels and not supports_in(self.labels[node])

    def join(self, kept: int, other: int) -> None:
        self.length[kept] += self.length[other]
        stronger = self.support[other] > self.support[kept] or isnan(self.support[kept])
        if stronger:
            self.support[kept] = self.support[other]
        if not self.has_name(kept) and (stronger or self.has_name(other)):
            self.labels.pop(kept, None)
            if other in self.labels:
                self.labels[kept] = self.labels[other]
