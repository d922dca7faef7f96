"""The paragraph that tells a paper's readers how the tree was made, and its references."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.engine.strategies import takes_as_euclidean
from phylocah.cah.results.tree import Tree
from phylocah.errors import counted, quoted
from phylocah.phylo.methods import CONSENSUS, JOINING_METHODS
from phylocah.phylo.rooting import root_at_midpoint
from phylocah.seq.align.deciding import AlignedByMafft
from phylocah.seq.distance.sample_pairs import SequencePairs
from phylocah.version import __version__
from phylocah.view.page.report import Report


class Source(NamedTuple):
    authors: str
    year: int
    place: str


_SOKAL = Source("Sokal and Michener", 1958, "Univ. Kansas Sci. Bull. 38:1409–1438")
_SOURCES = {
    "jc69": Source(
        "Jukes and Cantor", 1969, "In Munro (ed.), Mammalian Protein Metabolism, 21–132"
    ),
    "k80": Source("Kimura", 1980, "J. Mol. Evol. 16:111–120"),
    "f81": Source("Felsenstein", 1981, "J. Mol. Evol. 17:368–376"),
    "f84": Source("Felsenstein and Churchill", 1996, "Mol. Biol. Evol. 13:93–104"),
    "tn93": Source("Tamura and Nei", 1993, "Mol. Biol. Evol. 10:512–526"),
    "logdet": Source("Lockhart, Steel, Hendy and Penny", 1994, "Mol. Biol. Evol. 11:605–612"),
    "kimura": Source("Kimura", 1983, "The Neutral Theory of Molecular Evolution, Cambridge"),
    "upgma": _SOKAL,
    "wpgma": _SOKAL,
    "ward": Source("Ward", 1963, "J. Am. Stat. Assoc. 58:236–244"),
    "nj": Source("Saitou and Nei", 1987, "Mol. Biol. Evol. 4:406–425"),
    "bionj": Source("Gascuel", 1997, "Mol. Biol. Evol. 14:685–695"),
    "mafft": Source("Katoh and Standley", 2013, "Mol. Biol. Evol. 30:772–780"),
    "bootstrap": Source("Felsenstein", 1985, "Evolution 39:783–791"),
}
# Other methods are "<name> linkage".
_METHODS = {
    "upgma": "UPGMA",
    "wpgma": "WPGMA",
    "ward": "Ward's method",
    "ward-course": "Ward's weighting of unsquared distances between barycentres",
    "divisive": "divisive analysis (DIANA)",
    "nj": "neighbour joining",
    "bionj": "BIONJ",
}


class Methods:
    """`paragraph` stops short of the cut, which the page words as the line moves."""

    def __init__(self, report: Report) -> None:
        self._report, self._cited = report, set[Source]()
        self.paragraph = " ".join(self._sentences())
        self.references = [f"{s.authors} ({s.year}). {s.place}." for s in sorted(self._cited)]

    def _cite(self, subject: str) -> str:
        if not (source := _SOURCES.get(subject)):
            return ""
        self._cited.add(source)
        first, several, _ = source.authors.partition(",")
        return f" ({first}{' et al.' * bool(several)} {source.year})"

    def _sentences(self) -> Iterator[str]:
        tree, program = self._report.tree.tree, f"phylocah {__version__}"
        if tree.pairs is None:
            yield f"A tree of {counted(len(tree), 'tip')} was drawn with {program}."
            yield "The tree holds no record of how it was built."
            return
        if self._report.measured:
            yield from self._distances(self._report.measured)
        else:
            yield f"The input was: {tree.pairs.description}."
        name = tree.method.removesuffix(CONSENSUS)
        method = _METHODS.get(name, f"{name} linkage") + self._cite(name)
        if name != tree.method:
            yield (
                f"The tree is the majority-rule consensus of {len(tree.replicates):,} bootstrap "
                f"replicates{self._cite('bootstrap')}, with seed {tree.seed}, built by {method} "
                f"in {program}. A branch has its percentage and its mean length among them."
            )
            yield from self._set_aside()
            return
        yield f"The tree was built by {method} in {program}, with ties broken by name."
        if (linkage := BY_NAME.get(tree.method)) and takes_as_euclidean(tree.pairs, linkage):
            yield "The distances were taken as Euclidean."
        if tree.method in JOINING_METHODS:
            yield "Any negative branch length was set to zero."
        if not self._report.clustering:
            yield from _root(tree)
        if tree.replicates:
            seed = "" if tree.seed is None else f", with seed {tree.seed}"
            replicates = counted(len(tree.replicates), "bootstrap replicate")
            yield f"Supports are percentages of {replicates}{self._cite('bootstrap')}{seed}."
        yield from self._set_aside()

    def _distances(self, pairs: SequencePairs) -> Iterator[str]:
        model, sequences = pairs.model, pairs.sequences
        if isinstance(sequences, AlignedByMafft):
            yield f"The sequences were aligned with MAFFT's FFT-NS-1{self._cite('mafft')}."
        how = f"as {model.meaning}"
        if model.correction:
            how = f"under the {model.name} model{self._cite(model.name)}"
        if pairs.gamma is not None:
            how += f", with gamma-distributed rates across sites (shape {pairs.gamma:g})"
        yield (
            f"Distances between {counted(len(sequences), f'{sequences.alphabet.title} sequence')} "
            f"were computed over {counted(sequences.sites, 'aligned site')}{pairs.remark} {how}."
        )
        if (sequences.present == sequences.sites).all():
            yield "None of these sites had a gap or an ambiguous letter."
        else:
            yield (
                "A site counted for a pair only if neither had a gap or an ambiguous letter there "
                "(pairwise deletion)."
            )
        if pairs.cap is not None:
            yield f"Undefined distances were set to {pairs.cap:.6g}."

    def _set_aside(self) -> Iterator[str]:
        report = self._report
        poor = f"more than {report.max_missing:.0%} of sites missing"
        if dropped := len(report.dropped):
            yield f"Undefined distances led to leaving out another {counted(dropped, 'sequence')}."
        if aside := len(report.names) - len(report.tree) - dropped:
            which = counted(aside, "sequence")
            yield f"The tree and the clusters leave out another {which} with {poor}."
        notes = (report.notes.get(name, "") for name in report.tree.names)
        if marked := sum("missing" in note for note in notes):
            yield f"The tree includes {counted(marked, 'sequence')} with {poor}."
        if len(report.drawings) > 1:
            yield f"The clusters come from a tree built without the sequences with {poor}."


def _root(tree: Tree) -> Iterator[str]:
    if not tree.rooted:
        yield "The tree is unrooted, and is drawn from its midpoint."
    elif np.array_equal(root_at_midpoint(tree).length, tree.length):
        yield "The root is at the tree's midpoint."
    else:
        side = min(tree.children[-1], key=tree.sizes.__getitem__)
        leaves = tree.leaf_order[tree.starts[side] :][: tree.sizes[side]]
        yield f"The root parts {quoted(tree.names[leaf] for leaf in leaves)} from the other tips."
