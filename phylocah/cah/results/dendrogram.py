"""What the engine returns: the merges in order, with their levels."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phylocah.cah.items.history import History
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.names import Names
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.cuts import Partition, partition
from phylocah.cah.results.everyday import TreeMethods
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, counted
from phylocah.runtime.arrays import Floats, Ints, frozen
from phylocah.runtime.memory import require


@dataclass(frozen=True, eq=False, repr=False)
class Dendrogram(TreeMethods):
    """Merge k joins two nodes into node n+k; nodes 0 to n-1 are the items, in the input's order."""

    pairs: Pairs  # what was clustered
    linkage: Floats  # SciPy's (n-1, 4) array: node, node, level, size
    method: str
    links: Ints | None = None  # under single linkage, the two items that each merge joins
    tiers: Ints | None = None  # if some items could join a cluster but not link two
    unlinked: int = 0  # its last merges, if they join groups that have no distance between them
    hiders: tuple[str, ...] = ()  # given a later tier, since they lack the sites that matter

    def __post_init__(self) -> None:
        object.__setattr__(self, "linkage", frozen(self.linkage))

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return f"<Dendrogram of {counted(len(self), 'item')}, method {self.method}>"

    @property
    def names(self) -> Names:
        return self.pairs.names

    @property
    def history(self) -> History:
        return replace(self.pairs.history, method=self.method, guarded=self.tiers is not None)

    @property
    def levels(self) -> Floats:
        return self.linkage[:, 2]

    @property
    def measured(self) -> int:
        """The number of merges that stand at a real distance."""
        return len(self.linkage) - self.unlinked

    @cached_property
    def merges(self) -> Ints:
        """The two nodes of each merge."""
        return frozen(self.linkage[:, :2].astype(np.int64))

    @cached_property
    def parent(self) -> Ints:
        parent = np.full(2 * len(self) - 1, -1)
        parent[self.merges] = np.arange(len(self), len(parent))[:, None]
        return frozen(parent)

    @cached_property
    def tree(self) -> Tree:
        """The tree in which a node stands at half its level, and never below its children."""
        parent, heights = self.parent, np.concatenate([np.zeros(len(self)), self.levels / 2])
        if (heights[parent] < heights)[:-1].any():
            for node in range(len(parent) - 1):
                heights[parent[node]] = max(heights[parent[node]], heights[node])
        length = heights[parent] - heights
        length[length <= 1e-14 * heights] = 0  # tied levels may differ in their last bits
        return Tree(
            self.names, parent, length, history=self.history, pairs=self.pairs, linkage=self.linkage
        )

    def cut(
        self,
        k: int | None = None,
        *,
        threshold: float | None = None,
        elbow: bool = False,
        min_size: int = 1,
    ) -> Ints:
        """Return each item's cluster, numbered from 1, largest first, in the order of `names`.

        Give one rule: `k` clusters; stop when the closest clusters are further apart than
        `threshold`; or stop at the `elbow` of the curve of levels. Clusters with fewer than
        `min_size` members are noise, numbered 0.
        """
        return self.partition(k, threshold=threshold, elbow=elbow, min_size=min_size).labels

    def partition(
        self,
        k: int | None = None,
        *,
        threshold: float | None = None,
        elbow: bool = False,
        min_size: int = 1,
    ) -> Partition:
        """Like `cut`, with what a picture needs too: where the line stands."""
        if threshold is not None and any(self.pairs.history.estimates):
            raise PhylocahError("distance.threshold-on-estimates")
        cut = partition(self.merges, self.levels, self.pairs.order, k, threshold, elbow, min_size)
        if self.unlinked and (elbow or cut.merges > self.measured):
            raise PhylocahError("items.cut-needs-distance", count=self.unlinked + 1)
        return cut

    @property
    def as_given(self) -> Tree:
        """The tree to write, which may have come with more than two branches at a node."""
        return self.tree

    def distance(self, first: str | int, second: str | int) -> float:
        if self._find_ancestor(self._find_tips([first, second])) >= len(self) + self.measured:
            raise PhylocahError("items.never-meet")
        return super().distance(first, second)

    def cophenetic(self) -> DistanceMatrix:
        """Return the levels at which each two items first share a cluster."""
        if self.unlinked:
            raise PhylocahError("items.never-meet")
        require(32 * len(self) ** 2, "items.cophenetic-too-large")
        levels = np.concatenate([np.zeros(len(self)), self.levels])
        square = levels[self.tree.common_ancestors(np.arange(len(self)))]
        return DistanceMatrix(square, self.names, unit=self.pairs.unit)
