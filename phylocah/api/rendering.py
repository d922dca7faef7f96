"""A tree as the bytes of a file: data for other programs, or a picture."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phylocah.api.formats import PICTURE
from phylocah.api.look import Look
from phylocah.api.measuring import incomplete_in
from phylocah.api.options import DEFAULT_MAX_MISSING
from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, quoted, warn
from phylocah.io.outputs import PathLike
from phylocah.io.trees.newick import to_newick, to_nhx
from phylocah.io.trees.nexus import to_nexus
from phylocah.io.trees.phyloxml import to_phyloxml

if TYPE_CHECKING:
    from phylocah.api.clusters import ClusterTable

_WRITERS = {"newick": to_newick, "nexus": to_nexus, "nhx": to_nhx, "phyloxml": to_phyloxml}


def check_look(look: Look, tips: int, paths: Iterable[PathLike]) -> None:
    """Refuse, before the tree is built, a look that the pictures among `paths` cannot have."""
    colour_groups(look)
    if any(Path(path).suffix[1:].lower() in PICTURE for path in paths):
        from phylocah.view.tree.pictures import check_picture

        layout, heatmap = look.get("layout", "rectangular"), look.get("heatmap", False)
        check_picture(tips, layout, heatmap, look.get("max_tips"))


def tree_bytes(
    tree: Tree | Dendrogram,
    kind: str,
    look: Look,
    cut: Partition | None = None,
    table: "ClusterTable | None" = None,
) -> bytes:
    aliases = None
    if look.get("safe_names"):
        from phylocah.io.trees.safe_names import safe_names

        aliases = dict(zip(tree.names, safe_names(tree.names), strict=True))
    if kind in _WRITERS:
        if aliases:
            tree = replace(tree.tree, names=tuple(aliases.values()))
        return (_WRITERS[kind](tree).rstrip("\n") + "\n").encode()

    from phylocah.view.tree import pictures, sketch, text_tree

    title, groups = colour_groups(look) if kind != "text" else ("", {})
    higher = list(table.partitions.values())[:0:-1] if table else []
    options = sketch.Options(
        cuts=[*higher, cut] if cut else [],
        unassigned=len(table.unassigned) if table else 0,
        layout=look.get("layout", "rectangular"),
        groups=groups,
        groups_title=title,
        heatmap=look.get("heatmap", False),
        italic=look.get("italic", False),
        marked=marked_in(tree, look),
        aliases=aliases,
        max_tips=look.get("max_tips") or None,
        lang=look.get("lang") or "en",
    )
    if kind == "text":
        return (text_tree.text_tree(as_drawn(tree), options) + "\n").encode()
    return pictures.render_tree(as_drawn(tree), kind, options)


def as_drawn(tree: Tree | Dendrogram) -> Tree | Dendrogram:
    """Return the tree itself, or an unrooted one hung from its midpoint, if it has one."""
    from phylocah.view.tree.drawable import has_lengths

    if tree.tree.rooted or not has_lengths(tree.tree):
        return tree
    from phylocah.phylo.rooting import root_at_midpoint

    return root_at_midpoint(tree)


def marked_in(tree: Tree | Dendrogram, look: Look) -> dict[str, float]:
    return incomplete_in(tree.pairs, look.get("max_missing", DEFAULT_MAX_MISSING))


def colour_groups(look: Look) -> tuple[str, dict[str, str]]:
    """Return the title and the values of the metadata column that colours the tips."""
    metadata, wanted = look.get("metadata") or {}, look.get("colour_by")
    if wanted is None:
        return next(iter(metadata.items()), ("", {}))
    from phylocah.cah.items.matching import NameIndex

    if (place := NameIndex(list(metadata)).find(wanted)) is None:
        offer = f"it has {quoted(metadata, 20)}" if metadata else "give a table with --metadata"
        raise PhylocahError(f"the metadata has no column {wanted!r}; {offer}")
    return list(metadata.items())[place]


def mime_bundle(result: Any) -> dict[str, str]:
    """Return what a notebook shows: a tree as its picture, a matrix as a table."""
    if not isinstance(result, Tree | Dendrogram):
        from phylocah.view.matrix_table import matrix_table

        return {"text/html": matrix_table(result)}
    try:
        return {"image/svg+xml": tree_bytes(result, "svg", {}).decode()}
    except PhylocahError as error:
        warn(str(error))
        return {"text/plain": tree_bytes(result, "text", {}).decode()}
