"""The table of methods that build a tree. The help reads it, so it loads no NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from phylocah.cah.engine.linkages import LINKAGES, Linkage
from phylocah.errors import PhylocahError, look_up_choice

if TYPE_CHECKING:
    from phylocah.cah.items.pairs import Pairs
    from phylocah.cah.results.dendrogram import Dendrogram
    from phylocah.cah.results.tree import Tree

Support = Literal["felsenstein", "transfer"]  # how replicates are counted


@dataclass(frozen=True)
class Method:
    name: str
    meaning: str
    build: Callable[["Pairs"], "Tree | Dendrogram"]
    title: str  # in a paper
    citation: str = ""
    aliases: tuple[str, ...] = ()
    linkage: Linkage | None = None  # if it has levels, which can be cut
    lesson: str = ""  # the kind of steps that work it out, if any do
    remark: str = "Any negative branch length was set to zero."  # for the paper
    fits_model: bool = False  # it takes the letters and a model of `likelihood`, not distances


def _merged(linkage: Linkage, pairs: "Pairs") -> "Dendrogram":
    from phylocah.cah.engine.strategies import agglomerate

    return agglomerate(pairs, linkage)


def _joined(name: str, pairs: "Pairs") -> "Tree":
    from phylocah.phylo.nj.joining import neighbour_join

    return neighbour_join(pairs, name)


def _shortest(pairs: "Pairs") -> "Tree":
    from phylocah.phylo.minimum_evolution.search import minimum_evolution

    return minimum_evolution(pairs)


def _likeliest(pairs: "Pairs") -> "Tree":
    from phylocah.phylo.likelihood.build import build_likeliest
    from phylocah.seq.distance.sample_pairs import sample_pairs_of
    from phylocah.seq.sequences import Sequences

    if not (measured := sample_pairs_of(pairs)) or not isinstance(measured.samples, Sequences):
        raise PhylocahError(
            "likelihood.needs-sequences", kind=(measured.samples if measured else pairs).kind
        )
    return build_likeliest(measured.samples, None, None)


def _of_linkage(row: Linkage) -> Method:
    title, build = row.title or f"{row.name} linkage", partial(_merged, row)
    return Method(
        row.name, row.meaning, build, title, row.citation, row.aliases, row, "merging", ""
    )


METHODS = (
    *map(_of_linkage, LINKAGES),
    Method(
        "nj",
        "neighbour joining (Saitou and Nei 1987), which assumes no molecular clock",
        partial(_joined, "nj"),
        "neighbour joining",
        "Saitou and Nei (1987). Mol. Biol. Evol. 4:406–425",
        lesson="joining",
    ),
    Method(
        "bionj",
        "neighbour joining that trusts short distances more (Gascuel 1997)",
        partial(_joined, "bionj"),
        "BIONJ",
        "Gascuel (1997). Mol. Biol. Evol. 14:685–695",
        lesson="joining",
    ),
    Method(
        "me",
        "balanced minimum evolution (Desper and Gascuel 2002), the best on distances",
        _shortest,
        "balanced minimum evolution",
        "Desper and Gascuel (2002). J. Comput. Biol. 9:687–705",
        aliases=("bme",),
        remark="The search made nearest-neighbour interchanges from the neighbour-joining tree. "
        + Method.remark,
    ),
    Method(
        "ml",
        "maximum likelihood on DNA or proteins (Felsenstein 1981), the most accurate",
        _likeliest,
        "maximum likelihood",
        "Felsenstein (1981). J. Mol. Evol. 17:368–376",
        remark="The search made nearest-neighbour interchanges and subtree pruning and regrafting "
        "moves from the minimum-evolution tree. Branches of no length were collapsed.",
        fits_model=True,
    ),
)


def method_named(name: str) -> Method:
    rows = {each: row for row in METHODS for each in (row.name, *row.aliases)}
    return look_up_choice(name, rows, "method")


def linkage_named(name: str) -> Linkage:
    if (linkage := method_named(name).linkage) is None:
        raise PhylocahError("items.no-levels", method=name)
    return linkage
