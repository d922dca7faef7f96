"""From items to a tree."""

from collections.abc import Iterable, Sequence
from math import isnan
from numbers import Integral
from typing import Unpack, cast, get_args

from numpy.typing import ArrayLike

from phylocah.api.measuring import measure, needs_sites, warn_of_incomplete, working_on
from phylocah.api.options import DEFAULT_MAX_MISSING, DEFAULT_SEED, Options, check_share
from phylocah.api.reading import Data
from phylocah.cah.engine.strategies import agglomerate, takes_as_euclidean, weights_under
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.quality import cophenetic_correlation
from phylocah.cah.results.tree import Tree
from phylocah.choices import Root
from phylocah.errors import PhylocahError, chosen, counted, quoted
from phylocah.phylo.clock import unequal_rates
from phylocah.phylo.methods import Support, linkage_named, method_named
from phylocah.runtime.jit.kernels import repeated
from phylocah.seq.distance.sample_pairs import SamplePairs, sample_pairs_of

Outgroup = str | Sequence[str] | None

_FIT_SAMPLE = 300


def cluster(
    data: Data,
    method: str = "upgma",
    *,
    names: Iterable[object] | None = None,
    **options: Unpack[Options],
) -> Dendrogram:
    """Cluster a `DistanceMatrix`, `Points`, `Words`, `Objects` or sequences with one linkage.

    A bare array is a distance matrix, square or condensed, whose items `names` may name.
    """
    linkage = linkage_named(method)
    data = data if names is None else DistanceMatrix(cast(ArrayLike, data), names)
    with working_on(data, options) as items:
        return measure(items, options, lambda pairs: agglomerate(pairs, linkage))


def build_tree(
    data: Data,
    *,
    method: str = "upgma",
    bootstrap: int = 0,
    support: Support = "felsenstein",
    seed: int = DEFAULT_SEED,
    root: Root | None = None,
    outgroup: Outgroup = None,
    max_missing: float = DEFAULT_MAX_MISSING,
    **options: Unpack[Options],
) -> Dendrogram | Tree:
    """Do all that `phylocah tree` does before it writes: distances, tree, bootstrap, root.

    `method` is a linkage, "nj", "bionj" or "me"; `support` may be "transfer", and `root`
    "midpoint". The result is a `Dendrogram` for a plain linkage, and a `Tree` otherwise. Sequences
    that lack more than `max_missing` of their sites stay in the tree, and a warning names them.
    """
    build = method_named(method).build
    if root not in (None, "midpoint") or (root and outgroup):
        raise PhylocahError("root a tree with either --root midpoint or --outgroup")
    if not all(isinstance(number, Integral) and number >= 0 for number in (bootstrap, seed)):
        raise PhylocahError("the number of replicates and the seed are whole numbers, 0 or more")
    support = chosen(support, {kind: kind for kind in get_args(Support)}, "kind of support")
    if support == "transfer" and not bootstrap:
        raise PhylocahError("transfer supports come from replicates; add --bootstrap 100")
    check_share(max_missing)

    def screen(items: Items) -> None:
        outgroup_tips(outgroup, items.names)
        if bootstrap:
            needs_sites(items, "a bootstrap draws sites, so it")

    def job(pairs: Pairs) -> Dendrogram | Tree:
        tips = outgroup_tips(outgroup, pairs.names)  # it may have been dropped since
        weights_under(pairs, method_named(method).name)
        with repeated(1 + bootstrap):
            tree = build(pairs)
        if bootstrap and isinstance(pairs, SamplePairs):
            from phylocah.phylo.bootstrap import with_supports
            from phylocah.phylo.rooting import keeps_root, unrooted

            tree = tree.tree
            if (outgroup or root) and tree.rooted and not keeps_root(tree, root, tips):
                tree = unrooted(tree)  # clades under a root that goes would mean nothing
            tree = with_supports(tree, pairs, bootstrap, seed, support)
        if not (outgroup or root):
            return tree
        from phylocah.phylo.rooting import rooted_as

        return rooted_as(tree.tree, root, tips)

    with working_on(data, options, screen) as items:
        tree = measure(items, options, job)
    warn_of_incomplete(tree.pairs, max_missing, "whose place in the tree is uncertain")
    return tree


def summary(tree: Dendrogram | Tree) -> str:
    """Return one line: the data, the model, the method, and the tree's fit to the distances.

    The fit is the cophenetic correlation, taken on 300 items when there are more. If the method
    assumes a molecular clock and the sequences have none, the line says so.
    """
    line, measured = fit_line(tree), sample_pairs_of(tree.pairs)
    if measured and tree.method in ("upgma", "wpgma") and (rates := unequal_rates(measured)):
        line += (
            f"; {tree.method} assumes equal rates, but some lineages are fast "
            f"({quoted(rates.fastest)}) and some slow ({quoted(rates.slowest)}): try --method me"
        )
    return line


def fit_line(tree: Dendrogram | Tree) -> str:
    if tree.pairs is None or not tree.method:  # as for a tree that was read
        return counted(len(tree), "tip")
    line = f"{tree.pairs.description}, method {tree.method}"
    linkage = method_named(tree.method).linkage
    if tree.history.consensus:
        line += " consensus"
    elif linkage and takes_as_euclidean(tree.pairs, linkage):
        line += " (distances taken as Euclidean)"
    if isinstance(tree, Tree) and tree.replicates:
        line += f", {counted(len(tree.replicates), 'bootstrap replicate')}"
    if tree.history.support == "transfer":
        line += ", transfer supports"
    if not isnan(fit := cophenetic_correlation(tree, _FIT_SAMPLE)):
        line += f", fit r {'=' if len(tree) <= _FIT_SAMPLE else '≈'} {fit:.3f}"
    return line


def outgroup_tips(outgroup: Outgroup, names: Sequence[str]) -> list[str]:
    """Return the outgroup as known names. Text lists them with commas, unless it is one name."""
    if not outgroup:
        return []
    from phylocah.cah.items.matching import NameIndex
    from phylocah.phylo.rooting import check_outgroup

    if isinstance(outgroup, str):
        whole = "," not in outgroup or NameIndex(names).candidates(outgroup)
        outgroup = [outgroup] if whole else [tip.strip() for tip in outgroup.split(",")]
    return [names[place] for place in check_outgroup(names, outgroup)]
