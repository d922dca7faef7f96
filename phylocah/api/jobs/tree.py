"""phylocah tree"""

from collections.abc import Sequence
from functools import partial

from phylocah.api.columns import attach_metadata
from phylocah.api.outcome import Contents, Outcome
from phylocah.api.rendering import check_look
from phylocah.api.request.request import Request
from phylocah.api.stages.aligning import align_items, mask_items
from phylocah.api.stages.checking import check_items, require_samples
from phylocah.api.stages.dating import date_tree, read_dates, report_dates
from phylocah.api.stages.measuring import build_on, measure_items, note_incomplete
from phylocah.api.stages.reading import Data, read_input
from phylocah.api.stages.selection import select_items
from phylocah.api.summaries import describe_fit
from phylocah.cah.engine.strategies import weights_under
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, warn
from phylocah.phylo.clock import question_clock
from phylocah.phylo.methods import method_named
from phylocah.phylo.rehearsal import rehearsing
from phylocah.runtime.jit.kernels import repeated
from phylocah.seq.align.plan import Aligned
from phylocah.seq.distance.estimates import build_with_estimates
from phylocah.seq.distance.sample_pairs import SamplePairs


def run_tree(data: Data, request: Request) -> Outcome[Dendrogram | Tree]:
    given = read_input(data, _ask_for_distances(request))
    request = attach_metadata(request, given)
    chosen = select_items(given, request)
    _check(chosen, request)
    years = read_dates(request, chosen.names)
    with rehearsing(method_named(request.method), chosen):
        aligned = align_items(chosen, request)
        samples = mask_items(aligned, chosen, request)
        pairs = measure_items(samples, _ask_for_distances(request))
        tree = build_on(pairs, partial(_build, request))
    note_incomplete(tree.pairs, request)
    if fit := date_tree(tree, years, request):
        tree = fit.tree
    contents: Contents = {
        request.mutations: partial(_list_mutations, tree, aligned, request),
        request.consensus: partial(_find_consensus, tree),
        request.replicates: lambda: tree.tree.replicates,
    }
    outcome = Outcome(
        tree,
        request,
        partial(describe_fit, tree),
        contents,
        read_as=given.history.read_as,
        advise=partial(question_clock, tree),
    )
    return report_dates(outcome, fit)


def _ask_for_distances(request: Request) -> Request:
    """A likelihood tree keeps the usual distances beside it, since its model gives none."""
    return request.change(model=None, gamma=None) if request.fits_model else request


def _check(items: Items, request: Request) -> None:
    if request.fits_model:
        from phylocah.api.stages.likelihood import check_for_likelihood

        check_for_likelihood(items, request)
    check_items(items, _ask_for_distances(request))
    check_look(request, items)
    if request.outgroup is not None:
        find_outgroup(request.outgroup, items.names)
    if request.bootstrap:
        require_samples(items, "bootstrap")


def _build(request: Request, pairs: Pairs) -> Dendrogram | Tree:
    """Build the tree, give it its supports, and root it."""
    method, root = method_named(request.method), None if request.root == "dates" else request.root
    weights_under(pairs, method.name)
    if request.fits_model:
        from phylocah.api.stages.likelihood import build_by_likelihood

        tree: Dendrogram | Tree = build_by_likelihood(pairs, request)
    else:
        with repeated(1 + request.bootstrap):
            tree = build_with_estimates(method.build, pairs)
    asked = find_outgroup(request.outgroup, pairs.names.with_more(tree.history.left_out))
    if not (tips := [tip for tip in asked if tip not in tree.history.left_out]) and asked:
        raise PhylocahError("jobs.outgroup-left-out", names=asked)
    lacks_replicates = request.bootstrap and not tree.tree.replicates
    if lacks_replicates and isinstance(measured := tree.pairs, SamplePairs):
        from phylocah.phylo.bootstrap import with_supports
        from phylocah.phylo.rooting import keeps_root, remove_root

        tree = tree.tree
        if (tips or root) and tree.rooted and not keeps_root(tree, root, tips):
            tree = remove_root(tree)  # clades under a root that goes would mean nothing
        tree = with_supports(tree, measured, request.bootstrap, request.seed, request.support)
    if not (tips or root):
        return tree
    from phylocah.phylo.rooting import place_root

    return place_root(tree.tree, root, tips)


def _list_mutations(tree: Dendrogram | Tree, aligned: Aligned | Items, request: Request) -> object:
    from phylocah.api.jobs.mutations import list_mutations

    if (
        isinstance(aligned, Aligned)
        and aligned.sequences.history.prepared
        and not request.reference
    ):
        warn("dates.new-columns")
    return list_mutations(tree)


def _find_consensus(tree: Dendrogram | Tree) -> Tree:
    from phylocah.phylo.consensus import consensus

    return consensus(tree.tree)


def find_outgroup(outgroup: str | Sequence[str] | None, names: Sequence[str]) -> list[str]:
    """Return the outgroup as known names. Text lists them with commas, unless it is one name."""
    if outgroup is None:
        return []
    from phylocah.cah.items.matching import NameIndex
    from phylocah.phylo.rooting import check_outgroup

    if isinstance(outgroup, str):
        whole = "," not in outgroup or NameIndex(names).candidates(outgroup)
        outgroup = [outgroup] if whole else [tip.strip() for tip in outgroup.split(",")]
    return [names[place] for place in check_outgroup(names, outgroup)]
