"""A tree as the bytes of a file: data for other programs, or a picture."""

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from phylocah.api.columns import (
    find_coloured_columns,
    find_column,
    find_labels,
    find_new_samples,
    find_species,
)
from phylocah.api.formats import PICTURE
from phylocah.api.request.request import Request
from phylocah.api.stages.measuring import find_incomplete
from phylocah.cah.items.matching import NameIndex
from phylocah.cah.items.pairs import Items
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, warn
from phylocah.io.trees.newick import to_newick, to_nhx
from phylocah.io.trees.nexus import to_nexus
from phylocah.io.trees.phyloxml import to_phyloxml

if TYPE_CHECKING:
    from phylocah.api.clusters import ClusterTable
    from phylocah.cah.items.matrix import DistanceMatrix
    from phylocah.view.tree.settings import PictureSettings

_WRITERS = {"newick": to_newick, "nexus": to_nexus, "nhx": to_nhx, "phyloxml": to_phyloxml}


def check_look(request: Request, named: Items | Tree | Dendrogram) -> None:
    """Refuse, before the tree is built, a look that the pictures asked for cannot have."""
    kinds = {Path(path).suffix[1:].lower() for path in (*request.paths, request.consensus or "")}
    if request.verb == "draw" and not request.outputs:
        kinds = {"txt"}
    if request.only_cluster and not (request.asks_for_a_cut and kinds & {*PICTURE, "txt"}):
        raise PhylocahError("jobs.only-cluster")
    if request.page_title and "html" not in kinds:
        warn("page.title-without-page")
    if request.verb != "cluster":
        find_new_samples(request, named.names)
    if request.fold and isinstance(named, Items):
        from phylocah.view.tree.folding import read_clade

        for text in request.fold:
            read_clade(text, NameIndex(named.names))
    if kinds & {*PICTURE}:
        from phylocah.view.tree.pictures import check_picture

        check_picture(
            1 if request.only_cluster else len(named), choose_settings(request, named.names)
        )
    elif request.colour_by or request.label_by or request.group_by or request.min_support:
        choose_settings(request, named.names)


def encode_tree(
    tree: Tree | Dendrogram, kind: str, request: Request, table: "ClusterTable | None" = None
) -> bytes:
    if kind in PICTURE:
        return draw_pictures(tree, [kind], request, table)[kind]
    if kind == "text":
        from phylocah.view.tree.text_tree import draw_text_tree

        return (draw_text_tree(*_prepare_drawing(tree, request, table)) + "\n").encode()
    if aliases := _find_safe_names(tree, request):
        tree = replace(tree.tree, names=tuple(aliases.values()))
    return (_WRITERS[kind](tree).rstrip("\n") + "\n").encode()


def draw_pictures(
    tree: Tree | Dendrogram, kinds: Sequence[str], request: Request, table: "ClusterTable | None"
) -> dict[str, bytes]:
    from phylocah.view.tree.pictures import render_tree

    drawn, options = _prepare_drawing(tree, request, table)
    if request.metadata and not (options.strips or options.groups or request.label_by):
        warn("view.no-column-of-groups")
    return render_tree(drawn, kinds, options)


def _find_safe_names(tree: Tree | Dendrogram, request: Request) -> dict[str, str]:
    if not request.safe_names:
        return {}
    from phylocah.io.trees.safe_names import make_safe_names

    return dict(zip(tree.names, make_safe_names(tree.names), strict=True))


def _prepare_drawing(
    tree: Tree | Dendrogram, request: Request, table: "ClusterTable | None"
) -> tuple[Tree | Dendrogram, "PictureSettings"]:
    options, aliases = choose_settings(request, tree.names), _find_safe_names(tree, request)
    drawn = as_drawn(tree)
    return drawn, replace(
        options,
        from_midpoint=drawn is not tree,
        cuts=list(table.partitions.values())[::-1] if table else [],
        unassigned=len(table.unassigned) if table else 0,
        new=table.new if table and table.changes else find_new_samples(request, tree.names),
        species={} if request.label_by or aliases else find_species(tree.names),
        marked=find_incomplete(tree.pairs, request.max_missing),
        aliases={**aliases, **options.aliases},
    )


def choose_settings(request: Request, names: Sequence[str]) -> "PictureSettings":
    """Return what the request asks of a picture or a page, or refuse it."""
    from phylocah.view.tree.settings import PictureSettings
    from phylocah.view.tree.support_texts import read_thresholds

    read_thresholds(request.collapse_below, "collapse_below")
    title, groups = "", dict[str, str]()
    if request.group_by:
        title, groups = find_column(request.metadata, request.group_by, names)
    first_label, settings = request.label_by.lower().partition(",")[0], fields(PictureSettings)
    given = {
        each.name: request.values[each.name] for each in settings if each.name in request.values
    }
    return replace(
        PictureSettings(**given),
        strips=find_coloured_columns(request, names),
        groups=groups,
        groups_title=title,
        aliases=find_labels(request, names),
        italic=request.italic or "species" in (request.names, first_label),
        colours=dict(request.colours),
        min_support="/".join(f"{part:g}" for part in read_thresholds(request.min_support)),
    )


def as_drawn(tree: Tree | Dendrogram) -> Tree | Dendrogram:
    """Return the tree itself, or an unrooted one hung from its midpoint, if it has one.

    A tree with clade names stays as it hangs, since another root could break up those clades.
    """
    if tree.tree.rooted or tree.tree.clade_names or not tree.tree.has_lengths:
        return tree
    from phylocah.phylo.rooting import root_at_midpoint

    return root_at_midpoint(tree)


def mime_bundle(result: "Tree | Dendrogram | DistanceMatrix") -> dict[str, str]:
    """Return what a notebook shows: a tree as its picture, a matrix as a table."""
    if not isinstance(result, Tree | Dendrogram):
        from phylocah.view.matrix_table import tabulate_matrix

        return {"text/html": tabulate_matrix(result)}
    # A notebook stores what it shows, and thousands of branches take megabytes.
    request = Request("save", {"max_tips": 150 if len(result) <= 150 else 60})
    try:
        return {"image/svg+xml": encode_tree(result, "svg", request).decode()}
    except PhylocahError as error:
        warn("jobs.shown-as-text", reason=error)
        return {"text/plain": encode_tree(result, "text", Request("save", {})).decode()}
