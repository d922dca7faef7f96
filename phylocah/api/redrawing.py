"""What `phylocah draw` does to a tree between reading and writing it."""

from typing import Any

import numpy as np

from phylocah.api.clusters import ClusterTable
from phylocah.api.look import Look
from phylocah.api.options import Chosen
from phylocah.api.rendering import as_drawn, tree_bytes
from phylocah.api.selection import kept_rows
from phylocah.api.trees import outgroup_tips
from phylocah.cah.items.names import checked_names
from phylocah.cah.results.tree import Tree
from phylocah.cah.results.tree_levels import dendrogram_of
from phylocah.errors import PhylocahError, counted
from phylocah.io.outputs import write_whole
from phylocah.phylo.comparison import respell_tips
from phylocah.phylo.rooting import root_at_midpoint, root_on_outgroup
from phylocah.runtime.arrays import Ints


def rooted_and_pruned(tree: Tree, root: str | None, outgroup: str | None, kept: Ints) -> Tree:
    """An outgroup may root the tree and then be left out; a midpoint is that of what is kept."""
    if outgroup:
        tree = root_on_outgroup(tree, outgroup_tips(outgroup, tree.names))
    if len(kept) < len(tree):
        tree = tree.take(kept)
    return root_at_midpoint(tree) if root else tree


def both_pruned(one: Tree, other: Tree, only: Chosen, exclude: Chosen, metadata: Any) -> list[Tree]:
    """Choose among the tips of the two trees together, since a name may be in only one."""
    other = respell_tips(other, one)
    names = list(dict.fromkeys([*one.names, *other.names]))
    rows = kept_rows(checked_names(names, len(names)), only, exclude, metadata)
    kept = {names[row] for row in rows}
    if not all(kept.intersection(tree.names) for tree in (one, other)):
        raise PhylocahError("one tree has no tip left after --only and --exclude")
    return [t.take(np.flatnonzero([name in kept for name in t.names])) for t in (one, other)]


def clusters_of(
    tree: Tree, k: int | None, threshold: float | None, elbow: bool, min_size: int
) -> ClusterTable:
    dendrogram = dendrogram_of(tree)
    cut = dendrogram.partition(k, threshold=threshold, elbow=elbow, min_size=min_size)
    return ClusterTable(tree.names, dendrogram, {"cluster": cut}, {}, {}, {}, {}, min_size)


def print_tree(tree: Tree, table: ClusterTable | None, look: Look) -> None:
    cut = table.partitions["cluster"] if table else None
    write_whole("-", [tree_bytes(table.dendrogram if table else tree, "text", look, cut, table)])


def described(tree: Tree, table: ClusterTable | None, drawn: bool) -> str:
    """Return one line that tells what the tree has, so that a reader sees what was found."""
    parts = [counted(len(tree), "tip"), "rooted" if tree.rooted else "unrooted"]
    if drawn and as_drawn(tree) is not tree:
        parts[-1] += " (drawn from its midpoint)"
    if supports := sum(map(bool, tree.support_texts)):
        parts.append(counted(supports, "support"))
    if len(tree.supports) > 1:
        kinds = "/".join(each.kind for each in tree.supports if each.is_named)
        parts[-1] += f" in {len(tree.supports)} parts" + (kinds and f" ({kinds})")
    if tree.clade_names:
        parts.append(counted(len(tree.clade_names), "named clade"))
    if table:
        cut = table.partitions["cluster"]
        parts.append(f"{counted(cut.count, 'cluster')} at {cut.level:.6g}")
    return ", ".join(parts)
