"""From items to a tree."""

from collections.abc import Iterable
from dataclasses import replace
from math import isnan
from numbers import Integral
from typing import Any, Unpack

from phylocah.api.checks import Outgroup, checked_before_aligning, outgroup_tips
from phylocah.api.measuring import measure, needs_sequences, origin_of, warn_of_incomplete
from phylocah.api.options import DEFAULT_MAX_MISSING, DEFAULT_SEED, Options
from phylocah.api.reading import as_items
from phylocah.cah.engine.linkages import BY_NAME, Linkage, linkage_named
from phylocah.cah.engine.strategies import agglomerate, takes_as_euclidean
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.quality import cophenetic_correlation
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, counted
from phylocah.phylo.building import method_named, tree_by
from phylocah.phylo.methods import JOINING_METHODS
from phylocah.runtime.jit.kernels import repeated
from phylocah.seq.distance.sample_pairs import SequencePairs

_FIT_SAMPLE = 300
_POOR_FIT = 0.9


def cluster(
    data: Any,
    method: str = "upgma",
    *,
    names: Iterable[object] | None = None,
    **options: Unpack[Options],
) -> Dendrogram:
    """Cluster a `DistanceMatrix`, `Points`, `Words`, `Objects` or sequences with one linkage.

    A bare array is a distance matrix, square or condensed, whose items `names` may name.
    """
    linkage = as_linkage(method)
    items = as_items(data) if names is None else DistanceMatrix(data, names)
    return measure(items, options, lambda pairs: agglomerate(pairs, linkage))


def build_tree(
    data: Any,
    *,
    method: str = "upgma",
    bootstrap: int = 0,
    seed: int = DEFAULT_SEED,
    root: str | None = None,
    outgroup: Outgroup = None,
    max_missing: float = DEFAULT_MAX_MISSING,
    **options: Unpack[Options],
) -> Dendrogram | Tree:
    """Do all that `phylocah tree` does before it writes: distances, tree, bootstrap, root.

    `method` is a linkage, "nj" or "bionj"; `root` may be "midpoint". The result is a `Dendrogram`
    for a plain linkage, and a `Tree` otherwise. Sequences that lack more than `max_missing` of
    their sites stay in the tree, and a warning names them.
    """
    method = method_named(method)
    if root not in (None, "midpoint") or (root and outgroup):
        raise PhylocahError("root a tree with either --root midpoint or --outgroup")
    if not all(isinstance(number, Integral) and number >= 0 for number in (bootstrap, seed)):
        raise PhylocahError("the number of replicates and the seed are whole numbers, 0 or more")
    with checked_before_aligning(options, outgroup):
        items = as_items(data)
    if bootstrap:
        needs_sequences(items, "a bootstrap draws sites, so it")

    def job(pairs: Pairs) -> Dendrogram | Tree:
        tips = outgroup_tips(outgroup, pairs.names)
        with repeated(1 + bootstrap):
            tree = tree_by(pairs, method)
        if bootstrap and isinstance(pairs, SequencePairs):
            from phylocah.phylo.bootstrap import with_supports

            tree = with_supports(tree.tree, pairs, bootstrap, seed)
        if not (outgroup or root):
            return tree
        from phylocah.phylo.rooting import root_at_midpoint, root_on_outgroup

        rooted = root_on_outgroup(tree, tips) if tips else root_at_midpoint(tree)
        return replace(rooted, replicates=tree.tree.replicates, seed=tree.tree.seed)

    tree = measure(items, options, job)
    warn_of_incomplete(tree.pairs, max_missing, "whose place in the tree is uncertain")
    return tree


def summary(tree: Dendrogram | Tree) -> str:
    """Return one line: the data, the model, the method, and the tree's fit to the distances.

    The fit is the cophenetic correlation, taken on 300 items when there are more.
    """
    if tree.pairs is None:
        return counted(len(tree), "tip")
    line = f"{tree.pairs.description}, method {tree.method}"
    linkage = BY_NAME.get(tree.method)
    if linkage and takes_as_euclidean(tree.pairs, linkage):
        line += " (distances taken as Euclidean)"
    if isinstance(tree, Tree) and tree.replicates:
        line += f", {counted(len(tree.replicates), 'bootstrap replicate')}"
    if not isnan(fit := cophenetic_correlation(tree, _FIT_SAMPLE)):
        line += f", fit r {'=' if len(tree) <= _FIT_SAMPLE else '≈'} {fit:.3f}"
        if fit < _POOR_FIT and tree.method in ("upgma", "wpgma") and origin_of(tree.pairs):
            line += " (low: try --method nj, which assumes no clock)"
    return line


def as_linkage(method: str) -> Linkage:
    if str(method).lower() in JOINING_METHODS:
        raise PhylocahError(
            f"{method} gives a tree with no levels to cut; use `phylocah tree` or build_tree"
        )
    return linkage_named(method)
