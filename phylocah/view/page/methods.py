"""The paragraph that tells a paper's readers how the tree was made, and its references."""

import re
from collections import Counter
from collections.abc import Iterator

from phylocah.cah.engine.strategies import takes_as_euclidean
from phylocah.cah.items.history import Likelihood
from phylocah.cah.results.tree import Tree
from phylocah.errors import counted
from phylocah.messages import quote_names
from phylocah.phylo.likelihood.models import list_parameters, read_family
from phylocah.phylo.methods import method_named
from phylocah.seq.distance.sample_pairs import SamplePairs, sample_pairs_of
from phylocah.seq.samples import COMPLETE, Samples
from phylocah.version import __version__
from phylocah.view.page.report import Report

_BOOTSTRAP = "Felsenstein (1985). Evolution 39:783–791"
_ALRT = "Guindon, Dufayard, Lefort, Anisimova, Hordijk and Gascuel (2010). Syst. Biol. 59:307–321"
_GAMMA = "Yang (1994). J. Mol. Evol. 39:306–314"
_LEWIS = "Lewis (2001). Syst. Biol. 50:913–925"
_TRANSFER = (
    "Lemoine, Domelevo Entfellner, Wilkinson, Correia, Dávila Felipe, De Oliveira and Gascuel "
    "(2018). Nature 556:452–456"
)


class Methods:
    """`paragraph` stops short of the cut, which the page words as the line moves."""

    def __init__(self, report: Report) -> None:
        self._report, self._cited = report, set[str]()
        self.paragraph = " ".join(self._sentences())
        self.references = [f"{source}." for source in sorted(self._cited)]

    def _cite(self, source: str) -> str:
        if not (parts := re.match(r"([^,(]+)(,.*?)? \((\d+)\)", source)):
            return ""
        self._cited.add(source)
        return f" ({parts[1]}{' et al.' if parts[2] else ''} {parts[3]})"

    def _sentences(self) -> Iterator[str]:
        tree, program = self._report.tree.tree, f"phylocah {__version__}"
        if tree.pairs is None or not tree.method:
            yield f"A tree of {counted(len(tree), 'tip')} was drawn with {program}."
            yield "The tree holds no record of how it was built."
            return
        history, row = tree.history, method_named(tree.method)
        yield from (f"{step.sentence}{self._cite(step.citation)}." for step in history.prepared)
        if self._report.measured and history.likelihood:
            yield from self._model(self._report.measured.samples, history.likelihood)
        elif self._report.measured:
            yield from self._distances(self._report.measured)
        else:
            yield f"The input was: {tree.pairs.description}."
            if (scale := history.similarity) is not None:
                yield f"It held similarities, and each distance is {scale:g} minus the similarity."
        method = row.title + self._cite(row.citation)
        if history.consensus:
            yield (
                f"The tree is the majority-rule consensus of {len(tree.replicates):,} bootstrap "
                f"replicates{self._cite(_BOOTSTRAP)}, with seed {history.seed}, built by {method} "
                f"in {program}. A branch has its percentage and its mean length among them."
            )
        else:
            end = ", with ties broken by name"
            if history.likelihood:
                end = f", and its log-likelihood is {history.likelihood.log_likelihood:.2f}"
            yield f"The tree was built by {method} in {program}{end}."
            if row.linkage and takes_as_euclidean(tree.pairs, row.linkage):
                yield "The distances were taken as Euclidean."
            if row.remark:
                yield row.remark
        if not self._report.clustering and (history.root or not history.consensus):
            yield from _root(tree)
        if history.likelihood and not history.consensus:
            yield (
                "Branches were tested by the SH-like approximate likelihood-ratio test, or SH-aLRT"
                f"{self._cite(_ALRT)}, in percent, with 1,000 resamplings."
            )
        if tree.replicates and not history.consensus:
            replicates = counted(len(tree.replicates), "bootstrap replicate")
            kind = "percentages of"
            if history.support == "transfer":
                kind = f"transfer bootstrap expectations{self._cite(_TRANSFER)}, in percent, from"
            cited = self._cite(_BOOTSTRAP)
            which = "The supports that follow those" if history.likelihood else "Supports"
            yield f"{which} are {kind} {replicates}{cited}, with seed {history.seed}."
        yield from self._set_aside()

    def _model(self, samples: Samples, fitted: Likelihood) -> Iterator[str]:
        family, which = read_family(fitted.model), samples.in_words()[0]
        yield (
            f"The {which} were analysed over {counted(fitted.sites, 'aligned site')} under the "
            f"model {fitted.model.upper()}{self._cite(family.matrix.citation)}, with four "
            f"gamma-distributed classes of rates{self._cite(_GAMMA)}."
        )
        if fitted.is_model_chosen:
            yield "This model had the least Bayesian information criterion among those tried."
        if family.lewis:
            yield f"The likelihood was corrected for variable sites only{self._cite(_LEWIS)}."
        if family.counts_letters:
            yield "The frequencies were those of the alignment."
        yield f"The parameters were: {'; '.join(list_parameters(fitted))}."

    def _distances(self, pairs: SamplePairs) -> Iterator[str]:
        model, samples = pairs.model, pairs.samples
        how = model.phrase.format(**vars(model)) + self._cite(model.citation)
        if pairs.gamma is not None:
            how += f", with gamma-distributed rates across sites (shape {pairs.gamma:g})"
        which, over = samples.in_words()
        yield f"Distances between {which} were computed over {over}{pairs.remark} {how}."
        if self._report.may_lack_sites:
            yield _missing(samples)
        if pairs.cap is not None:
            yield f"Undefined distances were set to {pairs.cap:.6g}."
        if unshared := pairs.estimates.unshared:
            yield (
                f"For {counted(unshared, 'pair')} with too few {samples.site_noun[1]} in common, "
                "the tree used a distance estimated through their nearest, more complete relatives."
            )
        if saturated := pairs.estimates.saturated:
            yield (
                f"For {counted(saturated, 'saturated pair')}, the tree used the largest measured "
                "distance."
            )

    def _set_aside(self) -> Iterator[str]:
        report, noun = self._report, self._report.noun
        poor = f"more than {report.max_missing:.0%} of {report.sites} missing"
        reasons = Counter(why.reason for why in report.tree.history.left_out.values())
        if dropped := reasons["undefined"]:
            yield f"Undefined distances led to leaving out another {counted(dropped, noun)}."
        if aside := reasons["incomplete"]:
            yield f"The tree and the clusters leave out another {counted(aside, noun)} with {poor}."
        if report.marked:
            yield f"The tree includes {counted(report.marked, noun)} with {poor}."
        history = report.clustering.dendrogram.history if report.clustering else report.tree.history
        if history.guarded:
            yield (
                f"A {noun} with more than {COMPLETE:.0%} missing could join a cluster, but could "
                "not link two clusters of complete ones."
            )
        if report.clustering and (hiders := report.clustering.dendrogram.hiders):
            yield (
                f"This also held for {counted(len(hiders), noun)} within the threshold of two "
                "others that were more than twice the threshold apart."
            )
        if len(report.drawings) > 1 and history.left_out != report.tree.history.left_out:
            own = sample_pairs_of(report.clustering.dendrogram.pairs) if report.clustering else None
            over = f", over {own.samples.in_words()[1]}" if own else ""
            yield f"The clusters come from a tree built without the {noun}s with {poor}{over}."
        if report.clustering and (unlinked := report.clustering.dendrogram.unlinked):
            yield (
                f"Pairs with no distance were taken as no link, which left {unlinked + 1:,} groups "
                "apart; the level at which they are drawn together measures nothing."
            )


def _missing(samples: Samples) -> str:
    if (samples.present == samples.sites).all():
        return f"None of these {samples.site_noun[1]} had {samples.missing}."
    return (
        f"A {samples.site_noun[0]} counted for a pair only if neither had {samples.missing} there "
        "(pairwise deletion)."
    )


def _root(tree: Tree) -> Iterator[str]:
    if not tree.rooted:
        yield "The tree is unrooted, and is drawn from its midpoint."
    elif tree.history.root == "midpoint":
        yield "The root is at the tree's midpoint."
    else:
        side = min(tree.children[-1], key=tree.sizes.__getitem__)
        names = quote_names(tree.names[leaf] for leaf in tree.leaves_under(side))
        yield f"The root lies between {names} and the other tips."
