"""Fold a tree of any size into a small one, with a tip for each row."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from phylocah.cah.items.matching import NameIndex
from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats, Ints
from phylocah.view.style.captions import Captions, make_printable
from phylocah.view.style.palette import INK, cluster_colour
from phylocah.view.tree.drawable import is_ultrametric, ladderize, make_drawable
from phylocah.view.tree.runs import MIXED, Run, Splitter
from phylocah.view.tree.support_texts import pick_clade_names


class Row(NamedTuple):
    leaves: Ints  # of the whole tree
    name: str  # of one of them, ready to print
    branches: int  # 1 for a tip or a clade, more for a bundle
    reach: float  # from the root to the furthest tip
    clusters: int  # how many it holds, noise and lone samples aside; 0 without a cut
    title: str | None = None  # of a clade that the user folded; it may be empty

    @property
    def folded(self) -> bool:
        return len(self.leaves) > 1

    def describe_size(self, say: Captions) -> str:
        """Return "412 tips, 37 branches, 3 clusters", or as much of that as applies."""
        tips = len(self.leaves)
        parts = [say("{} separate tips" if self.branches == tips else "{} tips", tips)]
        if 1 < self.branches < tips:
            parts.append(say("{} branches", self.branches))
        if self.clusters > 1:
            parts.append(say.clusters(self.clusters))
        return ", ".join(parts)


@dataclass(frozen=True)
class Folded:
    tree: Tree  # what is drawn; its leaf i is row i, from the top
    rows: tuple[Row, ...]
    nodes: Ints  # for each node of `tree`: which it is in the whole tree, or -1 for a bundle
    clusters: Ints  # and its cluster, 0 for noise, or MIXED
    depths: Floats  # of all the tips in the rows, from the lowest
    ultrametric: bool
    unit: str
    to_scale: bool  # false for a tree that came without lengths

    @property
    def height(self) -> float:
        return max(row.reach for row in self.rows)

    def colours(self, colour_of: Callable[[int], str] = cluster_colour) -> list[str]:
        """Return the colour of each node's cluster, and ink above the cut."""
        return [INK if n == MIXED else colour_of(n) for n in self.clusters.tolist()]

    def labels(self, cut: Partition) -> list[int]:
        """Return each row's cluster at any cut of the whole tree, or MIXED."""
        return [_find_shared_label(cut.labels[row.leaves]) for row in self.rows]

    def ladderize(self) -> "Folded":
        """Return it with the side of more rows, then of more tips, first at each fork."""
        tree, tips = self.tree, np.array([len(row.leaves) for row in self.rows])
        rows = np.argsort(ladderize(tree, tips)[: len(tree)]).tolist()
        order = [*rows, *range(len(tree), len(tree.parent))]
        return replace(
            self,
            tree=Tree(tree.names, tree.parent[order], tree.length[order]),
            rows=tuple(self.rows[row] for row in rows),
            nodes=self.nodes[order],
            clusters=self.clusters[order],
        )


def _find_shared_label(labels: Ints) -> int:
    return int(labels[0]) if (labels == labels[0]).all() else MIXED


def fold(
    source: Tree | Dendrogram,
    max_tips: int,
    cut: Partition | None = None,
    aliases: Mapping[str, str] | None = None,
    groups: Ints | None = None,
    only_cluster: int | None = None,
    whole: Tree | None = None,
    clades: Sequence[str] = (),
    weak: Collection[int] = (),
) -> Folded:
    """Return at most `max_tips` rows. While rows last, none mixes two clusters of `cut`.

    Without a cut, `groups` numbers the tips from 1, and each clade of one group gets one row.
    `aliases` gives what to print in place of some names. `whole` is the tree made fit to draw.
    Each of `clades` is one row. The children of a `weak` node hang from its parent.
    """
    if cut and len(cut.labels) != len(source):
        raise PhylocahError("view.cut-of-other-items", cut=len(cut.labels), count=len(source))
    labels = cut.labels if cut else np.zeros(len(source), dtype=np.int64)
    tree = whole or make_drawable(source.tree)
    titles, by_group = _find_clades(tree, clades), not cut and groups is not None
    splitter = Splitter(tree, groups if groups is not None and by_group else labels, by_group)
    top = tree.root if only_cluster is None else _find_cluster_node(splitter, cut, only_cluster)
    runs = sorted(
        splitter.split(top, max_tips, titles), key=lambda run: tree.starts[run.branches[0]]
    )
    counted = np.where(cut.is_lone, 0, labels) if cut else labels
    rows = [_make_row(splitter, run, top, counted, aliases or {}) for run in runs]
    for place, node in enumerate(int(run.branches[0]) for run in runs):
        if rows[place].branches == 1 and node >= len(tree):
            # A weak clade must not pass for a clade by being folded.
            branches = len(tree.children[node]) if node in weak else 1
            rows[place] = rows[place]._replace(title=titles.get(node), branches=branches)

    # The tree is pruned to the first branch of each run.
    forks, parent = _prune(tree, [int(run.branches[0]) for run in runs], top, weak)
    # A lone tip is drawn to its end, even below nodes that have one child.
    tops = [splitter.top(r) if w.folded else w.leaves[0] for r, w in zip(runs, rows, strict=True)]
    nodes = np.array(tops + forks)
    length = np.maximum(tree.depths[nodes] - tree.depths[nodes[parent]], 0)
    # Nodes are numbered in the order of the merges, so those from here on are above the cut.
    first_above = len(tree) + cut.merges if cut else len(tree.parent)
    clusters = np.where(nodes < first_above, labels[tree.leaf_order[tree.starts[nodes]]], MIXED)
    clusters[: len(rows)] = [_find_shared_label(labels[row.leaves]) for row in rows]
    nodes[[place for place, row in enumerate(rows) if row.branches > 1]] = -1
    shown = Tree(tuple(map(str, range(len(rows)))), np.array(parent), length)
    depths = np.sort(tree.depths[splitter.leaves(Run(np.array([top])))]) - tree.depths[top]
    lined_up, to_scale = is_ultrametric(tree), source.tree.has_lengths
    return Folded(shown, tuple(rows), nodes, clusters, depths, lined_up, tree.unit, to_scale)


def read_clade(text: str, tips: NameIndex, names: Sequence[str] = ()) -> tuple[str, int | Ints]:
    """Return the title of "Apes=Homo,Pongo" and those tips, or else a place among `names`."""
    title, _, members = text.partition("=") if "=" in text else ("", "", text)
    if (place := NameIndex(names).find(members)) is not None:
        return title.strip(), place
    given = members.split(",") if "," in members else []
    if len(leaves := np.unique([tips.require(tip.strip(), "fold") for tip in given])) < 2:
        raise PhylocahError("view.no-such-clade", given=text, example=",".join(tips.names[:2]))
    return title.strip(), leaves


def _find_clades(tree: Tree, clades: Sequence[str]) -> dict[int, str]:
    """Return the title of each one's node."""
    tips, named, found = NameIndex(tree.names), tree.clade_names, {}
    for text in clades:
        title, at = read_clade(text, tips, list(named.values()))
        node = list(named)[at] if isinstance(at, int) else int(tree.common_ancestors(at).max())
        if node == tree.root:
            raise PhylocahError("view.clade-is-the-tree", given=text)
        found[node] = make_printable(title or pick_clade_names(tree).get(node, ""))
    return found


def _find_cluster_node(splitter: Splitter, cut: Partition | None, number: int) -> int:
    if not cut:
        raise PhylocahError("view.cluster-without-cut")
    numbers = sorted(set(cut.labels.tolist()) - {0})
    if number not in numbers:
        listed = numbers if len(numbers) < 9 else [*numbers[:6], "…", numbers[-1]]
        code = "view.no-such-cluster" if numbers else "view.only-noise"
        raise PhylocahError(code, number=number, some=", ".join(map(str, listed)))
    return int(np.flatnonzero(splitter.shared == number)[-1])


def _make_row(
    splitter: Splitter, run: Run, top: int, labels: Ints, aliases: Mapping[str, str]
) -> Row:
    tree, leaves = splitter.tree, splitter.leaves(run)
    name = tree.names[leaves[0]]
    reach = float(splitter.reach[run.branches].max() - tree.depths[top])
    clusters = int(np.count_nonzero(np.unique(labels[leaves])))
    return Row(leaves, make_printable(aliases.get(name, name)), len(run.branches), reach, clusters)


def _prune(
    tree: Tree, kept: list[int], top: int, weak: Collection[int]
) -> tuple[list[int], list[int]]:
    """Return `top` and the forks under it that join `kept`, then the parents of both."""
    forks, parent = [], [-1] * len(kept)
    below = {node: [place] for place, node in enumerate(kept)}
    for node, above in enumerate(tree.parent.tolist()):
        if places := below.pop(node, None):
            if (len(places) > 1 and node not in weak) or node == top:
                for place in places:
                    parent[place] = len(parent)
                places = [len(parent)]
                forks.append(node)
                parent.append(-1)
            below.setdefault(above, []).extend(places)
    return forks, parent
