"""The line that sums a tree up."""

from math import isnan

from phylocah.cah.engine.strategies import takes_as_euclidean
from phylocah.cah.items.history import Likelihood
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.quality import cophenetic_correlation
from phylocah.cah.results.tree import Tree
from phylocah.errors import counted
from phylocah.messages import Spelling, spell_as_keyword
from phylocah.phylo.clock import question_clock
from phylocah.phylo.likelihood.models import list_parameters, read_family
from phylocah.phylo.methods import method_named
from phylocah.seq.distance.sample_pairs import sample_pairs_of

_FIT_SAMPLE = 300


def summary(tree: Dendrogram | Tree, spell: Spelling = spell_as_keyword) -> str:
    """Return one line: the data, the model, the method, and the tree's fit to the distances.

    The fit is the cophenetic correlation, taken on 300 items when there are more. If the method
    assumes a molecular clock and that costs it firmly supported branches, the line says so.
    """
    advice = question_clock(tree)
    return f"{fit_line(tree)}. {advice.render(spell)}" if advice else fit_line(tree)


def fit_line(tree: Dendrogram | Tree) -> str:
    if tree.pairs is None or not tree.method:  # as for a tree that was read
        return counted(len(tree), "tip")
    if fitted := tree.history.likelihood:
        return _sum_up_likelihood(tree.tree, fitted)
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


def _sum_up_likelihood(tree: Tree, fitted: Likelihood) -> str:
    measured = sample_pairs_of(tree.pairs)
    data = measured.samples.description if measured else counted(len(tree), "tip")
    numbers = ["chosen by BIC"] * fitted.is_model_chosen + list_parameters(fitted)
    numbers += ["corrected for variable sites only"] * bool(read_family(fitted.model).lewis)
    line = f"{data}, model {fitted.model} ({'; '.join(numbers)}), method {tree.method}"
    if tree.history.consensus:
        line += " consensus"
    else:
        line += f", log-likelihood {fitted.log_likelihood:.2f}"
    if tree.replicates:
        line += f", {counted(len(tree.replicates), 'bootstrap replicate')}"
    return f"{line}, {'/'.join(each.kind for each in tree.supports)} supports"
