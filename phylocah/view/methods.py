"""The paragraph that tells a paper's readers how a result was made, and its references."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from phylocah.cah.engine.strategies import takes_as_euclidean
from phylocah.cah.items.history import History, Likelihood
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.items.points import Points
from phylocah.cah.items.words import Words
from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import counted
from phylocah.phylo.likelihood.models import list_parameters, read_family
from phylocah.phylo.methods import method_named
from phylocah.seq.distance.sample_pairs import SamplePairs, sample_pairs_of
from phylocah.seq.samples import COMPLETE, Samples
from phylocah.version import __version__

_BOOTSTRAP = "Felsenstein (1985). Evolution 39:783–791"
_ALRT = "Guindon, Dufayard, Lefort, Anisimova, Hordijk and Gascuel (2010). Syst. Biol. 59:307–321"
_GAMMA = "Yang (1994). J. Mol. Evol. 39:306–314"
_LEWIS = "Lewis (2001). Syst. Biol. 50:913–925"
_TRANSFER = (
    "Lemoine, Domelevo Entfellner, Wilkinson, Correia, Dávila Felipe, De Oliveira and Gascuel "
    "(2018). Nature 556:452–456"
)
_MOST_NAMED = 5  # tips of an outgroup


@dataclass(frozen=True)
class Methods:
    paragraph: str
    cut: str  # what ends it, kept apart because a page words it again as its line moves
    references: tuple[str, ...]

    def __str__(self) -> str:
        lines = [f"{self.paragraph} {self.cut}".strip()]
        if self.references:
            lines += ["", "References", *self.references]
        return "\n".join(lines) + "\n"


def describe_analysis(
    result: Tree | Dendrogram | Pairs, max_missing: float, incomplete: int, cut: str = ""
) -> Methods:
    """`incomplete` is how many samples were kept although they lack more than `max_missing`."""
    writer = _Writer()
    pairs = result if isinstance(result, Pairs) else result.pairs
    if pairs is None or not (isinstance(result, Pairs) or result.method):
        drawn = f"A tree of {counted(len(result), 'tip')} was drawn with phylocah {__version__}."
        unknown = "The tree holds no record of how it was built."
        return Methods(" ".join([drawn, unknown, *_describe_dating(result.history)]), cut, ())
    sentences = list(writer.describe_data(result, pairs))
    if measured := sample_pairs_of(pairs):
        sentences += _describe_left_out(result, measured.samples, max_missing, incomplete)
    if isinstance(result, Pairs):
        sentences.append(f"The calculations were done with phylocah {__version__}.")
    else:
        sentences += writer.describe_tree(result.tree, pairs)
        sentences += _describe_dating(result.history)
    if isinstance(result, Dendrogram):
        sentences += describe_links(result)
    return Methods(" ".join(sentences), cut, tuple(f"{work}." for work in sorted(writer.cited)))


class _Writer:
    """Writes the sentences that cite a work, and keeps the list of those works."""

    def __init__(self) -> None:
        self.cited = set[str]()

    def cite(self, words: str, work: str) -> str:
        """Add the authors and year, inside the bracket that the words end with, if they do."""
        if not (parts := re.match(r"([^,(]+)(,.*?)? \((\d+)\)", work)):
            return words
        self.cited.add(work)
        start = f"{words[:-1]}; " if words.endswith(")") else f"{words} ("
        return f"{start}{parts[1]}{' et al.' if parts[2] else ''} {parts[3]})"

    def describe_data(self, result: Tree | Dendrogram | Pairs, pairs: Pairs) -> Iterator[str]:
        history, measured, source = result.history, sample_pairs_of(pairs), pairs.source
        yield from (f"{self.cite(*step)}." for step in history.prepared)
        if measured and history.likelihood:
            yield from self._describe_model(measured.samples, history.likelihood)
        elif measured:
            yield from self._describe_distances(measured)
        elif isinstance(source, Points | Words):
            which = source.description.partition(", metric")[0].replace(", ", " with ")
            yield f"The {source.metric.capitalize()} distance was computed between {which}."
        elif (scale := history.similarity) is not None:
            yield (
                f"The similarities between {counted(len(pairs), 'item')} were turned into "
                f"distances by subtracting them from {scale:g}."
            )
        else:
            form = "a list of the nearest pairs" if pairs.only_near else "input"
            yield f"The distances between {counted(len(pairs), 'item')} were given as {form}."

    def _describe_model(self, samples: Samples, fitted: Likelihood) -> Iterator[str]:
        family, which = read_family(fitted.model), samples.in_words()[0]
        model = self.cite(f"the model {fitted.model.upper()}", family.matrix.citation)
        rates = self.cite("four gamma-distributed classes of rates", _GAMMA)
        sites = counted(fitted.sites, "aligned site")
        yield f"The {which} were analysed over {sites} under {model}, with {rates}."
        if fitted.is_model_chosen:
            yield "This model had the lowest Bayesian information criterion among those tried."
        if family.lewis:
            yield self.cite("The likelihood was corrected for variable sites only", _LEWIS) + "."
        if family.counts_letters:
            yield "The frequencies were those of the alignment."
        yield f"The parameters were: {'; '.join(list_parameters(fitted))}."

    def _describe_distances(self, pairs: SamplePairs) -> Iterator[str]:
        model, samples = pairs.model, pairs.samples
        how = model.phrase.format(name=model.name.upper(), meaning=model.meaning)
        how = self.cite(how, model.citation)
        if pairs.gamma is not None:
            how += f", with gamma-distributed rates among sites (shape {pairs.gamma:g})"
        (which, over), sites = samples.in_words(), samples.site_noun[1]
        yield f"Pairwise distances between {which} were computed from {over}{pairs.remark} {how}."
        if samples.kind != "genomes" and (samples.present < samples.sites).any():
            yield (
                f"For each pair, the {sites} where either had {samples.missing} were ignored "
                "(pairwise deletion)."
            )
        if pairs.cap is not None:
            yield f"Undefined distances were set to {pairs.cap:.6g}."
        if unshared := pairs.estimates.unshared:
            yield (
                f"For {counted(unshared, 'pair')} with too few {sites} in common, the tree used a "
                "distance estimated through their nearest, more complete relatives."
            )
        if saturated := pairs.estimates.saturated:
            yield (
                f"For {counted(saturated, 'saturated pair')}, the tree used the largest measured "
                "distance."
            )

    def describe_tree(self, tree: Tree, pairs: Pairs) -> Iterator[str]:
        history, row = tree.history, method_named(tree.method)
        method = f"{self.cite(row.title, row.citation)} in phylocah {__version__}"
        replicates = counted(len(tree.replicates), "bootstrap replicate")
        if tree.replicates:
            replicates = self.cite(f"{replicates} (random seed {history.seed})", _BOOTSTRAP)
        if history.consensus:
            yield f"Trees were built by {method} from {replicates}."
            yield "Their majority-rule consensus gives each branch its percentage and mean length."
        elif history.likelihood:
            score = f"{history.likelihood.log_likelihood:.2f}"
            yield f"The tree was inferred by {method}, and its log-likelihood was {score}."
        else:
            yield f"The tree was built by {method}, with ties broken by the order of names."
        if row.linkage and takes_as_euclidean(pairs, row.linkage):
            yield "The distances were taken as Euclidean."
        if row.remark and not history.consensus:
            yield row.remark
        if tree.linkage is None and (history.root or not history.consensus):
            yield _describe_root(tree)
        if history.likelihood and not history.consensus:
            test = self.cite("the SH-like approximate likelihood-ratio test (SH-aLRT)", _ALRT)
            yield f"Branch support was assessed by {test}, with 1,000 resamplings."
        if tree.replicates and not history.consensus:
            how = "with"
            if history.support == "transfer":
                how = self.cite("as transfer bootstrap expectations", _TRANSFER) + ", from"
            start = "It was also" if history.likelihood else "Branch support was"
            yield f"{start} assessed {how} {replicates}."


def _describe_root(tree: Tree) -> str:
    if not tree.rooted:
        return "The tree is unrooted, and is drawn from its midpoint."
    if tree.history.root == "midpoint":
        return "The tree was rooted at its midpoint."
    if tree.history.root == "dates":
        return "The tree was rooted where the distance from the root best fits the sampling dates."
    if not (tips := tree.history.outgroup):
        return "The root is where the method put it."
    if len(tips) > _MOST_NAMED:
        return f"The tree was rooted on an outgroup of {len(tips):,} tips."
    names = " and ".join(filter(None, [", ".join(tips[:-1]), tips[-1]]))
    return f"The tree was rooted on the outgroup {names}."


def _describe_dating(history: History) -> Iterator[str]:
    if not (fit := history.dating) or history.consensus:
        return
    regression = (
        f"Regressing the distance from the root on the sampling dates of {fit.tips:,} tips "
        f"(R² = {fit.r_squared:.3f}, permutation p = {fit.p_value:.3f})"
    )
    if fit.rate is None:
        yield f"{regression} showed no temporal signal."
    else:
        yield (
            f"{regression} gave a rate of {fit.rate:.3g} {fit.unit or 'units of length'} per year "
            f"and a root date of {fit.root_date:.2f}."
        )


def _describe_left_out(
    result: Tree | Dendrogram | Pairs, samples: Samples, max_missing: float, incomplete: int
) -> Iterator[str]:
    poor = f"more than {max_missing:.0%} of {samples.site_noun[1]} missing"
    reasons = Counter(why.reason for why in result.history.left_out.values())
    if dropped := reasons["undefined"]:
        yield f"Undefined distances led to leaving out another {counted(dropped, samples.noun)}."
    if aside := reasons["incomplete"]:
        yield f"The analysis excluded another {counted(aside, samples.noun)} with {poor}."
    if incomplete:
        yield f"The analysis included {counted(incomplete, samples.noun)} with {poor}."


def describe_links(tree: Dendrogram) -> Iterator[str]:
    """Yield what could not link two clusters."""
    noun = measured.samples.noun if (measured := sample_pairs_of(tree.pairs)) else "item"
    if tree.history.guarded:
        yield (
            f"A {noun} with more than {COMPLETE:.0%} missing could join a cluster, but could "
            "not link two clusters of complete ones."
        )
    if tree.hiders:
        yield (
            f"This also held for {counted(len(tree.hiders), noun)} within the threshold of two "
            "others that were more than twice the threshold apart."
        )
    if tree.unlinked:
        yield (
            f"Pairs with no distance were taken as no link, which left {tree.unlinked + 1:,} "
            "groups apart; the level at which they are drawn together measures nothing."
        )


def describe_cut(tree: Dendrogram, cut: Partition, min_size: int) -> str:
    """scripts/controls.js says the same of any other cut."""
    lone = cut.count_lone()
    found = counted(cut.count - lone, "cluster")
    if min_size > 1:
        found += f" of at least {min_size} members"
    if lone:
        found += f" and {counted(lone, 'lone sample')}"
    if not cut.by_threshold:
        return f"Cutting the tree into {counted(len(tree) - cut.merges, 'group')} gave {found}."
    unit = re.sub(r"s\b", "", tree.pairs.unit, count=1) if cut.level == 1 else tree.pairs.unit
    return f"A threshold of {f'{cut.level:.12g} {unit}'.strip()} (inclusive) gave {found}."
