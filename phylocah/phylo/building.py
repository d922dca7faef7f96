"""From distances to a tree, by a linkage or by neighbour joining."""

from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.engine.strategies import agglomerate
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import chosen
from phylocah.phylo.methods import JOINING_METHODS

_NAMES = {alias: row.name for alias, row in BY_NAME.items()} | {m: m for m in JOINING_METHODS}


def method_named(method: str) -> str:
    """Return a method's own name, given that or an alias."""
    return chosen(method, _NAMES, "method")


def tree_by(pairs: Pairs, method: str) -> Tree | Dendrogram:
    if (name := method_named(method)) in JOINING_METHODS:
        from phylocah.phylo.nj.joining import neighbour_join

        return neighbour_join(pairs, name)
    return agglomerate(pairs, BY_NAME[name])
