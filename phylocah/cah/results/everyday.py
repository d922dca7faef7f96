"""What people ask of any tree, by the names of its tips. `Tree` and `Dendrogram` share it."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from phylocah.cah.items.matching import NameIndex
from phylocah.display import Displayable, Tabular
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Ints

if TYPE_CHECKING:
    from ete3 import TreeNode

    from phylocah.cah.results.tree import Tree

Tips = Iterable[str | int] | Ints  # by name, or by place in `names`


class Clade(NamedTuple):
    node: int  # its row in `to_pandas`
    names: tuple[str, ...]  # of its tips, from left to right
    length: float  # of the branch above it
    depth: float  # its distance from the root
    support: float  # NaN if it has none


class TreeMethods(Displayable, Tabular):
    if TYPE_CHECKING:

        @property
        def tree(self) -> "Tree": ...

    def to_newick(self) -> str:
        """Return the tree on one line that ends in ";"."""
        return cast(str, Displayable.find_public("to_newick")(self))

    def to_ete(self) -> "TreeNode":
        """Return an `ete3.Tree` with the same names, lengths and supports."""
        return Displayable.find_public("to_ete")(self)

    def save(self, path: str | os.PathLike[str], **options: object) -> None:
        """Write a tree file, a picture or a page, as the extension says."""
        Displayable.find_public("save")(self, path, **options)

    def rows(self) -> Iterator[tuple[float | str | None, ...]]:
        """Yield a header, and a row for each node: the tips first, and the root last."""
        tree = self.tree
        yield "node", "parent", "name", "tips", "length", "depth", "support"
        parents = [*tree.parent[:-1].tolist(), None]
        numbers = np.column_stack([tree.length, tree.depths, tree.support]).tolist()
        for node, size in enumerate(tree.sizes.tolist()):
            name = tree.names[node] if node < len(tree) else tree.clade_names.get(node)
            yield node, parents[node], name, size, *numbers[node]

    def take(self, leaves: Tips) -> "Tree":
        """Return the tree of these tips alone, in this order. Paths keep their lengths."""
        return self.tree.take(leaves)

    def common_ancestor(self, *tips: str | int | Tips) -> Clade:
        """Return the smallest clade that holds these tips, given one by one or as a list."""
        tree = self.tree
        node = self._find_ancestor(np.hstack([self._find_tips(some) for some in tips or [()]]))
        names = tuple(tree.names[leaf] for leaf in tree.leaves_under(node))
        numbers = tree.length[node], tree.depths[node], tree.support[node]
        return Clade(node, names, *map(float, numbers))

    def distance(self, first: str | int, second: str | int) -> float:
        """Return the length of the path between two tips: in a dendrogram, their merge's level."""
        tips, depths = self._find_tips([first, second]), self.tree.depths
        if not self.tree.has_lengths:
            raise PhylocahError("dates.no-lengths")
        return float((depths[tips] - depths[self._find_ancestor(tips)]).sum())

    def _find_ancestor(self, tips: Ints) -> int:
        tree, places = self.tree, self.tree.starts[tips]
        node = int(tips[places.argmin()])
        while tree.starts[node] + tree.sizes[node] <= places.max():
            node = int(tree.parent[node])
        return node

    def _find_tips(self, tips: str | int | Tips) -> Ints:
        given = [tips] if isinstance(tips, str) or not isinstance(tips, Iterable) else list(tips)
        if not given:
            raise PhylocahError("trees.no-tip-left")
        rows = [self._index.require(tip, "tips") if isinstance(tip, str) else tip for tip in given]
        return np.arange(len(self.tree))[np.array(rows)]

    @cached_property
    def _index(self) -> NameIndex:
        return NameIndex(self.tree.names)
