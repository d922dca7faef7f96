"""phylocah draw and phylocah compare, which start from trees."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from phylocah.api import formats
from phylocah.api.any_tree import AnyTree, as_tree, branching_of
from phylocah.api.clusters import ClusterTable
from phylocah.api.columns import attach_metadata
from phylocah.api.jobs.tree import find_outgroup
from phylocah.api.outcome import Contents, Outcome
from phylocah.api.rendering import as_drawn, check_look, encode_tree
from phylocah.api.request.forms import DISTANCE, whole_number
from phylocah.api.request.request import Request
from phylocah.api.request.verbs import VERBS
from phylocah.api.stages.dating import date_tree, read_dates, report_dates
from phylocah.api.stages.selection import find_kept_rows
from phylocah.api.summaries import describe_partition
from phylocah.cah.items.names import check_names
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.cah.results.tree_levels import dendrogram_of
from phylocah.errors import PhylocahError
from phylocah.io.trees.reader import read_tree
from phylocah.messages import phrase
from phylocah.phylo.comparison import Comparison, compare, respell_tips
from phylocah.phylo.rooting import root_at_midpoint, root_on_outgroup


def run_draw(trees: Sequence[AnyTree], request: Request) -> Outcome[Tree | Dendrogram]:
    kinds = {path: formats.look_up_format(path, VERBS["draw"].formats) for path in request.outputs}
    if {*kinds.values()} - {*formats.TREE} and not request.asks_for_a_cut:
        raise PhylocahError("options.no-cut")
    number = request.tree and whole_number(1).read("tree", request.tree)
    (source,) = _name_files(trees, request)
    given = read_tree(source, number) if number else as_tree(source)
    request = attach_metadata(request, given)
    tree = _root_and_prune(given, request)
    if fit := date_tree(tree, read_dates(request, tree.names), request):
        tree = fit.tree
    check_look(request, tree)
    table = _cut(tree, request) if request.asks_for_a_cut else None
    # A cut resolves multifurcations, which a tree file should keep.
    drawings = [path for path, kind in kinds.items() if kind not in formats.TREE_FILE]
    contents: Contents = dict.fromkeys(drawings, lambda: table or tree)
    if not kinds:
        shown = table.dendrogram if table else tree
        contents = dict.fromkeys(request.paths, partial(encode_tree, shown, "text", request, table))
    is_drawn = bool(drawings or not kinds)
    describe = partial(_describe, tree.tree, table, is_drawn)
    return report_dates(Outcome(tree, request, describe, contents), fit)


def run_compare(trees: Sequence[AnyTree], request: Request) -> Outcome[Comparison]:
    sources = _name_files(trees, request)
    if request.inputs or request.tree:
        first, second = map(read_tree, sources, _pick_two_trees(str(request.tree or "")))
    else:
        first, second = map(branching_of, sources)
    if request.only or request.exclude:
        first, second = _prune_both(first, respell_tips(second, first), request)
    found = compare(first, second, request.rooted)
    return Outcome(
        found, request, str, {p: partial(found.rows, request.all_splits) for p in request.paths}
    )


def _pick_two_trees(given: str) -> list[int | None]:
    """Read a number for each file, as "1,2", or one for both."""
    if not (found := re.fullmatch(r"(?:([0-9]{1,9})(?:,([0-9]{1,9}))?)?", given)):
        raise PhylocahError("trees.tree-numbers", given=given)
    return [int(number) if number else None for number in (found[1], found[2] or found[1])]


def _name_files(trees: Sequence[AnyTree], request: Request) -> Sequence[Any]:
    """Python may give Newick as text, but what a command line gives is a path."""
    return [path if path == "-" else Path(path) for path in request.inputs] or trees


def _root_and_prune(tree: Tree | Dendrogram, request: Request) -> Tree | Dendrogram:
    """An outgroup may root the tree and then be left out; a midpoint is that of what is kept."""
    kept = find_kept_rows(tree.names, request)
    if request.outgroup is not None:
        tree = root_on_outgroup(tree, find_outgroup(request.outgroup, tree.names))
    if len(kept) < len(tree):
        tree = tree.tree.take(kept)
    return root_at_midpoint(tree) if request.root == "midpoint" else tree


def _prune_both(one: Tree, other: Tree, request: Request) -> list[Tree]:
    """Choose among the tips of the two trees together, since a name may be in only one."""
    names = list(dict.fromkeys([*one.names, *other.names]))
    kept = {names[row] for row in find_kept_rows(check_names(names, len(names)), request)}
    if not all(kept.intersection(tree.names) for tree in (one, other)):
        raise PhylocahError("jobs.no-tip-left")
    return [t.take(np.flatnonzero([name in kept for name in t.names])) for t in (one, other)]


def _cut(tree: Tree | Dendrogram, request: Request) -> ClusterTable:
    # A tree file is cut once, so a comma in its threshold is a decimal one.
    level = DISTANCE.read("threshold", request.typed["threshold"]) if request.threshold else None
    dendrogram, least = dendrogram_of(tree), request.min_size
    cut = dendrogram.partition(request.k, threshold=level, elbow=request.elbow, min_size=least)
    return ClusterTable(tree.names, dendrogram, {"cluster": cut}, min_size=least)


def _describe(tree: Tree, table: ClusterTable | None, drawn: bool) -> str:
    """Return one line that tells what the tree has, so that a reader sees what was found."""
    parts = [phrase("{n} {n:tip|tips}", n=len(tree))]
    parts.append(phrase("rooted" if tree.rooted else "unrooted"))
    if drawn and as_drawn(tree) is not tree:
        parts[-1] += f" ({phrase('drawn from its midpoint')})"
    if supports := sum(map(bool, tree.support_texts)):
        parts.append(phrase("{n} {n:support|supports}", n=supports))
    if len(tree.supports) > 1:
        kinds = "/".join(each.kind for each in tree.supports if each.is_named)
        parts[-1] = phrase("{supports} in {n} parts", supports=parts[-1], n=len(tree.supports))
        parts[-1] += kinds and f" ({kinds})"
    if tree.clade_names:
        parts.append(phrase("{n} named {n:clade|clades}", n=len(tree.clade_names)))
    if table:
        parts.append(describe_partition(table.partitions["cluster"]))
    return ", ".join(parts)
