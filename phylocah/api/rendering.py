"""A tree as the bytes of a file: data for other programs, or a picture."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phylocah.api.columns import coloured_columns, column_of
from phylocah.api.formats import PICTURE
from phylocah.api.look import Look
from phylocah.api.measuring import incomplete_in
from phylocah.api.options import DEFAULT_MAX_MISSING
from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, warn
from phylocah.io.outputs import PathLike
from phylocah.io.trees.newick import to_newick, to_nhx
from phylocah.io.trees.nexus import to_nexus
from phylocah.io.trees.phyloxml import to_phyloxml

if TYPE_CHECKING:
    from phylocah.api.clusters import ClusterTable
    from phylocah.view.tree.sketch import Options

_WRITERS = {"newick": to_newick, "nexus": to_nexus, "nhx": to_nhx, "phyloxml": to_phyloxml}
_POINTS = {"mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72, "pt": 1}


def check_look(look: Look, names: Sequence[str], paths: Iterable[PathLike]) -> None:
    """Refuse, before the tree is built, a look that the pictures among `paths` cannot have."""
    kinds = {Path(path).suffix[1:].lower() for path in paths}
    if look.get("only_cluster") and not kinds & {*PICTURE, "txt"}:
        raise PhylocahError("--only-cluster is for a picture; add one, such as -o cluster.svg")
    if kinds & {*PICTURE, "txt"}:
        options = _options(look, names)
        if kinds & {*PICTURE}:
            from phylocah.view.tree.pictures import check_picture

            check_picture(1 if options.only_cluster else len(names), options)
    else:
        coloured_columns(look, names)
        least_support(look)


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

    from phylocah.view.tree import pictures, text_tree

    options = _options(look, tree.names)
    higher = list(table.partitions.values())[:0:-1] if table else []
    options = replace(
        options,
        cuts=[*higher, cut] if cut else [],
        unassigned=len(table.unassigned) if table else 0,
        new=table.new if table else (),
        marked=marked_in(tree, look),
        aliases={**(aliases or {}), **options.aliases},
    )
    if kind == "text":
        return (text_tree.text_tree(as_drawn(tree), options) + "\n").encode()
    return pictures.render_tree(as_drawn(tree), kind, options)


def least_support(look: Look) -> float | str:
    from phylocah.view.tree.support_texts import read_thresholds

    return "/".join(f"{part:g}" for part in read_thresholds(look.get("min_support")))


def _options(look: Look, names: Sequence[str]) -> "Options":
    from phylocah.view.tree.sketch import Options

    label_by, group_by = look.get("label_by") or "", look.get("group_by") or ""
    labels = column_of(look, label_by, names)[1] if label_by else {}
    font_size = look.get("font_size")
    if font_size is not None and not 4 <= font_size <= 72:
        raise PhylocahError(f"a font size is from 4 to 72 points, not {font_size:g}")
    return Options(
        only_cluster=look.get("only_cluster"),
        layout=look.get("layout", "rectangular"),
        strips=coloured_columns(look, names),
        groups=column_of(look, group_by, names)[1] if group_by else {},
        aliases={name: text for name, label in labels.items() if (text := str(label).strip())},
        heatmap=look.get("heatmap", False),
        italic=look.get("italic", False) or label_by.lower() == "species",
        italic_groups=group_by.lower() == "species",
        max_tips=look.get("max_tips") or None,
        min_support=least_support(look),
        ladderize=look.get("ladderize", False),
        scale_bar=look.get("scale_bar", False),
        even_scale=look.get("even_scale", False),
        width=_points(look.get("width")),
        font_size=font_size,
        unit=look.get("unit") or "",
        lang=look.get("lang") or "en",
    )


def _points(width: str | float | None) -> float | None:
    if width is None:
        return None
    found = re.fullmatch(r"(\d+(?:[.,]\d+)?) ?(mm|cm|in|pt)?", str(width).strip().lower())
    points = float(found[1].replace(",", ".")) * _POINTS[found[2] or "mm"] if found else 0
    if not 30 * _POINTS["mm"] <= points <= 2000 * _POINTS["mm"]:
        raise PhylocahError(
            f"{width!r} is not a width from 30mm to 2000mm; write it as 85mm, 8.5cm or 3.5in"
        )
    return points


def as_drawn(tree: Tree | Dendrogram) -> Tree | Dendrogram:
    """Return the tree itself, or an unrooted one hung from its midpoint, if it has one.

    A tree with clade names stays as it hangs, since another root could break up those clades.
    """
    if tree.tree.rooted or tree.tree.clade_names or not tree.tree.has_lengths:
        return tree
    from phylocah.phylo.rooting import root_at_midpoint

    return root_at_midpoint(tree)


def marked_in(tree: Tree | Dendrogram, look: Look) -> dict[str, float]:
    return incomplete_in(tree.pairs, look.get("max_missing", DEFAULT_MAX_MISSING))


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
