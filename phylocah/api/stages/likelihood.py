"""From sequences to a tree by maximum likelihood, which needs no distances."""

from dataclasses import replace

from phylocah.api.request.request import Request
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.phylo.bootstrap import count_supports
from phylocah.phylo.likelihood.build import build_likeliest
from phylocah.phylo.likelihood.models import read_family
from phylocah.phylo.likelihood.replicates import draw_replicates
from phylocah.seq.distance.estimates import drop_blanks
from phylocah.seq.distance.sample_pairs import SamplePairs
from phylocah.seq.sequences import Sequences


def check_for_likelihood(items: Items, request: Request) -> None:
    if isinstance(items, Pairs) or items.kind != "sequences":
        raise PhylocahError("likelihood.needs-sequences", kind=items.kind)
    if request.model:
        read_family(request.model, items.holds)


def build_by_likelihood(pairs: Pairs, request: Request) -> Tree:
    """Return the tree with its supports. It keeps the distances, for what shows them beside it."""
    assert isinstance(pairs, SamplePairs)
    pairs = replace(drop_blanks(pairs), may_lack=True)
    sequences = pairs.samples
    assert isinstance(sequences, Sequences)
    tree = replace(build_likeliest(sequences, request.model, request.gamma), pairs=pairs)
    if request.bootstrap and (fitted := tree.history.likelihood):
        replicates = draw_replicates(sequences, fitted, request.bootstrap, request.seed)
        tree = count_supports(tree, replicates, request.seed, request.support)
    return tree
