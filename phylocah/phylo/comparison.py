"""How two trees differ: the Robinson-Foulds distance and the splits behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from phylocah.cah.items.matching import pair_names
from phylocah.cah.items.names import name_order
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, counted, warn
from phylocah.phylo.splits import random_keys, split_keys
from phylocah.runtime.arrays import Bools

# Two ladders of n tips can differ by n splits of n/2 names each.
LISTED_SPLITS, LISTED_NAMES = 100, 50


@dataclass(frozen=True, eq=False)
class Splits:
    """Some splits of one tree, from the smallest.

    Iterating gives the names on each one's smaller side, or in its clade.
    """

    tree: Tree
    nodes: list[int]
    common: Bools  # the leaves that both trees have
    rooted: bool

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[list[str]]:
        if not self.nodes:
            return
        tree, order = self.tree, name_order(self.tree.names)
        names = np.array(tree.names, dtype=object)[order]
        # With the common leaves in a row, as their ranks by name, each clade is a slice.
        kept = self.common[tree.leaf_order]
        row, before = np.argsort(order)[tree.leaf_order[kept]], np.append(0, np.cumsum(kept))
        starts, ends = (
            before[tree.starts[self.nodes]],
            before[(tree.starts + tree.sizes)[self.nodes]],
        )
        sizes, first = ends - starts, row.argmin()
        lacks_first = (first < starts) | (first >= ends)  # it decides between equal sides
        outside = (2 * sizes + lacks_first > len(row)) & (not self.rooted)
        for split in np.lexsort((starts, np.where(outside, len(row) - sizes, sizes))):
            left, inside, right = np.split(row, [starts[split], ends[split]])
            yield names[np.sort(np.append(left, right) if outside[split] else inside)].tolist()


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

    def rows(self, full: bool = False) -> Iterator[Sequence[str | float]]:
        """Yield the figures, then the splits that one tree alone has, with their names.

        Unless `full`, a long listing is cut short, with a warning.
        """
        yield ["robinson_foulds", self.distance]
        yield ["normalised", round(self.normalised, 6)]
        yield ["tips", self.tips]
        yield ["shared_splits", self.shared]
        shortened = False
        for title, splits in (("only_first", self.only_first), ("only_second", self.only_second)):
            if full:
                yield from ([title, *names] for names in splits)
                continue
            shortened |= len(splits) > LISTED_SPLITS
            for names in islice(splits, LISTED_SPLITS):
                if len(names) > LISTED_NAMES:
                    shortened = True
                    names[LISTED_NAMES:] = [f"and {len(names) - LISTED_NAMES:,} more"]
                yield [title, *names]
        if shortened:
            warn("trees.splits-cut-short", splits=LISTED_SPLITS, names=LISTED_NAMES)

    def __repr__(self) -> str:
        return f"<Comparison of {counted(self.tips, 'tip')}: Robinson-Foulds {self.distance}>"


def compare(
    first: Tree | Dendrogram, second: Tree | Dendrogram, rooted: bool = False
) -> Comparison:
    """Compare the splits of two trees on the tips that they share, or their clades if `rooted`."""
    one, other = first.tree, respell_tips(second.tree, first.tree)
    common = sorted(set(one.names) & set(other.names))
    if not common:
        raise PhylocahError("trees.no-shared-tip", first=one.names, second=other.names)
    if alone := sorted(set(one.names) ^ set(other.names)):
        warn("trees.tips-in-one-tree", count=len(alone), names=alone)
    if rooted and not (one.rooted and other.rooted):
        warn("trees.compared-as-rooted")
    key_of = dict(zip(common, random_keys(len(common)).tolist(), strict=True))
    mine, theirs = _nodes_by_key(one, key_of, rooted), _nodes_by_key(other, key_of, rooted)

    def find_unmatched(tree: Tree, nodes: dict[int, int], others: dict[int, int]) -> Splits:
        kept = np.array([name in key_of for name in tree.names])
        return Splits(tree, [n for key, n in nodes.items() if key not in others], kept, rooted)

    shared = len(mine.keys() & theirs.keys())
    return Comparison(
        len(common), shared, find_unmatched(one, mine, theirs), find_unmatched(other, theirs, mine)
    )


def respell_tips(tree: Tree, model: Tree) -> Tree:
    """Return `tree` with its tips spelled as `model` spells them."""
    if not (ours := pair_names(model.names, tree.names)):
        return tree
    warn("trees.tips-respelled", count=len(ours), theirs=min(ours), ours=ours[min(ours)])
    return replace(tree, names=tuple(ours.get(name, name) for name in tree.names))


def _nodes_by_key(tree: Tree, key_of: dict[str, int], rooted: bool) -> dict[int, int]:
    # A tip with the key 0 is as good as pruned.
    keys = split_keys(tree, np.array([key_of.get(name, 0) for name in tree.names]), rooted).tolist()
    trivial = {0, keys[-1], *keys[: len(tree)]}
    return {key: node for node, key in enumerate(keys) if key not in trivial}
