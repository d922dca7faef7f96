"""How two trees differ: the Robinson-Foulds distance and the splits behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from phylocah.cah.items.names import name_order
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.phylo.splits import members, random_keys, split_keys
from phylocah.runtime.arrays import Bools


@dataclass(frozen=True, eq=False)
class Splits:
    """Some splits of one tree. Iterating gives the names on each one's smaller side, or clade."""

    tree: Tree
    nodes: list[int]
    common: Bools  # the leaves that both trees have
    rooted: bool

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[list[str]]:
        order = name_order(self.tree.names)
        order = order[self.common[order]]
        names = np.array(self.tree.names, dtype=object)[order]
        for node in self.nodes:
            inside = members(self.tree, node)[order]
            if not self.rooted and 2 * inside.sum() + (not inside[0]) > len(order):
                inside = ~inside
            yield names[inside].tolist()


@dataclass(frozen=True, eq=False)
class Comparison:
    tips: int  # in both trees
    shared: int  # splits in both trees
    only_first: Splits
    only_second: Splits

    @property
    def distance(self) -> int:
        """The Robinson-Foulds distance: the number of splits in one tree alone."""
        return len(self.only_first) + len(self.only_second)

    @property
    def normalised(self) -> float:
        """The distance over the number of splits in the two trees: from 0 to 1."""
        return self.distance / max(1, self.distance + 2 * self.shared)

    def rows(self) -> Iterator[Sequence[str | float]]:
        """Yield the figures, then each split that one tree alone has, with its names."""
        yield ["robinson_foulds", self.distance]
        yield ["normalised", round(self.normalised, 6)]
        yield ["tips", self.tips]
        yield ["shared_splits", self.shared]
        for title, splits in (("only_first", self.only_first), ("only_second", self.only_second)):
            yield from ([title, *names] for names in splits)

    def __repr__(self) -> str:
        return f"<Comparison of {counted(self.tips, 'tip')}: Robinson-Foulds {self.distance}>"


def compare(
    first: Tree | Dendrogram, second: Tree | Dendrogram, rooted: bool = False
) -> Comparison:
    """Compare the splits of two trees on the tips that they share, or their clades if `rooted`."""
    one, other = first.tree, second.tree
    common = sorted(set(one.names) & set(other.names))
    if not common:
        raise PhylocahError(
            f"the trees share no tip: one has {quoted(one.names, 2)}, the other "
            f"{quoted(other.names, 2)}; give the tips the same names"
        )
    if alone := sorted(set(one.names) ^ set(other.names)):
        warn(f"left out {counted(len(alone), 'tip')} that only one tree has: {quoted(alone)}")
    key_of = dict(zip(common, random_keys(len(common)).tolist(), strict=True))
    mine, theirs = _nodes_by_key(one, key_of, rooted), _nodes_by_key(other, key_of, rooted)

    def unmatched(tree: Tree, nodes: dict[int, int], others: dict[int, int]) -> Splits:
        kept = np.array([name in key_of for name in tree.names])
        return Splits(tree, [n for key, n in nodes.items() if key not in others], kept, rooted)

    shared = len(mine.keys() & theirs.keys())
    return Comparison(
        len(common), shared, unmatched(one, mine, theirs), unmatched(other, theirs, mine)
    )


def _nodes_by_key(tree: Tree, key_of: dict[str, int], rooted: bool) -> dict[int, int]:
    # A tip with the key 0 is as good as pruned.
    keys = split_keys(tree, np.array([key_of.get(name, 0) for name in tree.names]), rooted).tolist()
    trivial = {0, keys[-1], *keys[: len(tree)]}
    return {key: node for node, key in enumerate(keys) if key not in trivial}
