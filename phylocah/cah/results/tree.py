"""A tree as arrays: what every writer and picture takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from phylocah.cah.items.history import History
from phylocah.cah.items.names import check_names
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.everyday import Tips, TreeMethods
from phylocah.cah.results.supports import (
    UNKNOWN,
    Support,
    gather_parts,
    infer_scale,
    join_parts,
    number_texts,
    rank_branches,
    read_parts,
)
from phylocah.errors import PhylocahError, counted
from phylocah.runtime.arrays import Bools, Floats, Ints, frozen


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Tree(TreeMethods):
    """Nodes 0 to n-1 are the leaves, children come before their parent, and the root is last.

    A forward loop over the nodes is thus bottom-up. `length[v]` and the supports of node v belong
    to the branch above it. An unrooted tree hangs from any inner node.

    `support` and `labels` are a short way to give `supports` and `clade_names`, and to read them.
    """

    names: tuple[str, ...]
    parent: Ints  # -1 for the root
    length: Floats
    rooted: bool
    history: History
    pairs: Pairs | None  # the distances that it was built from; leaf i is their item i
    replicates: tuple["Tree", ...]  # the bootstrap trees behind its supports
    linkage: Floats | None  # the merges of the dendrogram that has these very nodes
    supports: tuple[Support, ...]  # in the order of "95/100"
    clade_names: Mapping[int, str]
    unit: str  # of the lengths; that of `pairs`, if there are any

    def __init__(
        self,
        names: Sequence[str],
        parent: ArrayLike,
        length: ArrayLike,
        support: ArrayLike | None = None,
        rooted: bool = True,
        history: History | None = None,
        pairs: Pairs | None = None,
        replicates: tuple["Tree", ...] = (),
        linkage: Floats | None = None,
        labels: Mapping[int, str] | None = None,
        *,
        supports: Sequence[Support] = (),
        clade_names: Mapping[int, str] | None = None,
        unit: str = "",
    ) -> None:
        parent, length = np.array(parent, np.int64), np.array(length, np.float64)
        leaves, nodes, history = len(names), len(parent), history or History()
        names = check_names(names, leaves)
        if not all(leaves <= node < nodes for node in labels or clade_names or ()):
            raise PhylocahError("trees.label-on-tip")
        if support is not None:
            one = Support(history.support or UNKNOWN, np.array(support, np.float64))
            one = one if history.method else infer_scale(one.kind, one.values)
            supports = [] if np.isnan(one.values).all() else [one]
        if labels is not None:
            parts = {node: found for node, text in labels.items() if (found := read_parts(text))}
            clade_names = {node: text for node, text in labels.items() if node not in parts}
            if given := gather_parts(parts, nodes):
                supports = [*given[:-1], (supports or given)[-1]]
        if not (
            leaves <= nodes == len(length)
            and all(len(each.values) == nodes for each in supports)
            and parent[-1] == -1
            and (parent[:-1] > np.arange(nodes - 1)).all()
            and np.array_equal(
                np.bincount(parent[:-1], minlength=nodes) > 0, np.arange(nodes) >= leaves
            )
        ):
            raise PhylocahError("trees.nodes-out-of-order")
        vars(self).update(
            names=names,
            parent=frozen(parent),
            length=frozen(length),
            rooted=rooted,
            history=history,
            pairs=pairs,
            replicates=replicates,
            linkage=linkage,
            supports=tuple(each._replace(values=frozen(each.values.copy())) for each in supports),
            clade_names=dict(clade_names or {}),
            unit=pairs.unit if pairs else unit,
        )
        if supports and history.kin_groups:  # chance alone would bring such a branch back
            blank = np.where(self.without_kinship, np.nan, 1)
            kept = tuple(each._replace(values=frozen(each.values * blank)) for each in supports)
            vars(self).update(supports=kept)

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
    def log_likelihood(self) -> float | None:
        """That of a maximum-likelihood tree as it was built; `history.likelihood` has the model."""
        fitted = self.history.likelihood
        return fitted.log_likelihood if fitted and not self.history.consensus else None

    @property
    def root(self) -> int:
        return len(self.parent) - 1

    @property
    def has_lengths(self) -> bool:
        return not np.isnan(self.length[:-1]).any()

    def tips_line_up(self, slack: float = 1e-3) -> bool:
        """`slack` is a share of the height, since files have rounded lengths."""
        depths = self.depths[: len(self)]
        return bool(np.ptp(depths) <= slack * depths.max())

    @cached_property
    def support(self) -> Floats:
        """The last of the supports, with NaN for a branch that has none."""
        return self.supports[-1].values if self.supports else frozen(self.length * np.nan)

    @cached_property
    def support_texts(self) -> list[str]:
        """Each node's supports as a file has them: "95", "91.7/92" or ""."""
        columns = [number_texts(each.values) for each in self.supports]
        if len(columns) > 1:
            return list(map(join_parts, zip(*columns, strict=True)))
        return columns[0] if columns else [""] * len(self.parent)

    @cached_property
    def labels(self) -> Mapping[int, str]:
        """The text of some inner nodes: a clade's name, or else supports in several parts."""
        parts = {node: text for node, text in enumerate(self.support_texts) if "/" in text}
        return {**parts, **self.clade_names}

    def add_support(self, kind: str, percentages: Floats) -> "Tree":
        """Return the tree with one more kind of support, which becomes the last."""
        others = [each for each in self.supports if each.kind != kind]
        supports = (*others, Support(kind, percentages))
        return replace(self, supports=supports, history=replace(self.history, support=kind))

    def take_supports(self, nodes: Sequence[int] | Ints) -> tuple[Support, ...]:
        """Return the supports of another tree, whose branches are above these nodes; -1 is new."""
        return tuple(
            each._replace(values=np.append(each.values, np.nan)[np.asarray(nodes)])
            for each in self.supports
        )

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
    def first_ranks(self) -> list[int]:
        """For each node, the place of its first leaf in the order of names."""
        names = check_names(self.names, len(self))
        ranks = np.argsort(self.pairs.order) if self.pairs else names.ranks
        first: list[int] = ranks.tolist() + [len(self)] * (len(self.parent) - len(self))
        for node, parent in enumerate(self.parent[:-1].tolist()):
            if first[node] < first[parent]:
                first[parent] = first[node]
        return first

    @cached_property
    def siblings(self) -> Ints:
        """Every node but the root, grouped by parent, each group ordered by its first names."""
        return frozen(np.lexsort((np.array(self.first_ranks[:-1]), self.parent[:-1])))

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        """Each node's children, in an order that does not depend on the order of the input."""
        siblings = tuple(self.siblings.tolist())
        bounds = np.searchsorted(self.parent[self.siblings], np.arange(self.root + 2)).tolist()
        return tuple(map(siblings.__getitem__, map(slice, bounds, bounds[1:])))

    @cached_property
    def starts(self) -> Ints:
        """Where each node's leaves start in `leaf_order`; they take the next `sizes` places."""
        return self.find_starts(self.siblings)

    def find_starts(self, siblings: Ints) -> Ints:
        """Return `starts` under another order within the groups of `siblings`."""
        offsets = np.zeros_like(self.parent)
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

    def leaves_under(self, node: int) -> Ints:
        return self.leaf_order[self.starts[node] :][: self.sizes[node]]

    def sum_below(self, values: Floats | Ints | Bools) -> Floats:
        """Return for each node the sum of its leaves' values."""
        before = np.concatenate([[0.0], np.cumsum(values[self.leaf_order])])
        return before[self.starts + self.sizes] - before[self.starts]

    @cached_property
    def without_kinship(self) -> Bools:
        """Whether the branch above each node has kin groups on both sides, and splits none."""
        inside, outside, splits = np.zeros((3, len(self.parent)), dtype=bool)
        for group in self.history.kin_groups:
            below = self.sum_below(np.array([name in group for name in self.names]))
            some, not_all = below > 0, below < below[-1]
            inside, outside, splits = inside | some, outside | not_all, splits | (some & not_all)
        return frozen(inside & outside & ~splits)

    def take(self, leaves: Tips) -> "Tree":
        """Return the tree of these leaves alone, in this order. Paths keep their lengths.

        Branches that become one keep the supports of the best supported, since the clade that is
        left was seen at least that often, and the lowest of their names.
        """
        rows = self._find_tips(leaves)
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
        spare = [side for side in sides if side in forks and side not in branches.names]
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
        length, origins = np.take(branches.length, order), np.take(branches.origin, order)
        length[-1], origins[-1], origins[: len(rows)] = 0, -1, -1
        return Tree(
            check_names(self.names, len(self)).take(rows),
            parent,
            length,
            rooted=self.rooted,
            history=self.history,
            supports=self.take_supports(origins),
            clade_names={number[n]: name for n, name in branches.names.items() if n in forks},
            unit=self.unit,
        )

    def line_up(self, leaves: Ints) -> tuple[Ints, Ints]:
        """Return these distinct leaves in `leaf_order`, and each one's ancestor with the last.

        The ancestor of any two is the highest of those between them, which has the largest number.
        """
        between = np.zeros(len(self) + 1, dtype=np.int64)
        ends, parent = self.starts + self.sizes, self.parent[:-1]
        np.maximum.at(between, ends[:-1], np.where(ends[:-1] < ends[parent], parent, 0))
        leaves = leaves[np.argsort(self.starts[leaves])]
        return leaves, np.append(0, np.maximum.reduceat(between, self.starts[leaves] + 1)[:-1])

    def common_ancestors(self, leaves: Ints) -> Ints:
        """Return the square table of the lowest node above each two of these distinct leaves."""
        ordered, joints = self.line_up(leaves)
        table = np.maximum.accumulate(np.triu(np.tile(joints, (len(leaves), 1)), 1), axis=1)
        table += table.T + np.diag(ordered)
        back = self.starts[ordered].searchsorted(self.starts[leaves])
        return table[np.ix_(back, back)]


class _Branches:
    """What a tree's branches carry, while pruning makes some of them one."""

    def __init__(self, tree: Tree) -> None:
        self.length: list[float] = tree.length.tolist()
        self.names = dict(tree.clade_names)
        self.origin = list(range(len(tree.parent)))  # the branch whose supports each one has
        self._ranks = rank_branches(tree.supports, len(tree.parent))

    def join(self, kept: int, other: int) -> None:
        self.length[kept] += self.length[other]
        self.origin[kept] = max(self.origin[kept], self.origin[other], key=self._ranks.__getitem__)
        if other in self.names:
            self.names.setdefault(kept, self.names[other])
