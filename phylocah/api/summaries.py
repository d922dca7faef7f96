"""The line that sums a tree up."""

from math import isnan

from phylocah.cah.engine.strategies import takes_as_euclidean
from phylocah.cah.items.history import Likelihood
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.quality import cophenetic_correlation
from phylocah.cah.results.tree import Tree
from phylocah.messages import Spelling, join_clauses, phrase, spell_as_keyword
from phylocah.phylo.clock import question_clock
from phylocah.phylo.likelihood.models import list_parameters, read_family
from phylocah.phylo.methods import method_named
from phylocah.seq.distance.sample_pairs import sample_pairs_of

_FIT_SAMPLE = 300  # items; the fit of them all would need every distance again


def summary(tree: Dendrogram | Tree, spell: Spelling = spell_as_keyword) -> str:
    """Return one line: the data, the model, the method, and the tree's fit to the distances.

    The fit is the cophenetic correlation, taken on 300 items when there are more. If the method
    assumes a molecular clock and that costs it firmly supported branches, the line says so.
    """
    advice = question_clock(tree)
    return f"{describe_fit(tree)}. {advice.render(spell)}" if advice else describe_fit(tree)


def describe_fit(tree: Dendrogram | Tree) -> str:
    if tree.pairs is None or not tree.method:  # as for a tree that was read
        return phrase("{n} {n:tip|tips}", n=len(tree))
    fitted, is_consensus = tree.history.likelihood, tree.history.consensus
    parts = [_describe_fitted(tree.pairs, fitted) if fitted else tree.pairs.description]
    linkage = method_named(tree.method).linkage
    if is_consensus:
        parts.append(phrase("method {name} consensus", name=tree.method))
    elif linkage and takes_as_euclidean(tree.pairs, linkage):
        parts.append(phrase("method {name} (distances taken as Euclidean)", name=tree.method))
    else:
        parts.append(phrase("method {name}", name=tree.method))
    if fitted and not is_consensus:
        parts.append(phrase("log-likelihood {value:.2f}", value=fitted.log_likelihood))
    if isinstance(tree, Tree) and tree.replicates:
        parts.append(phrase("{n} bootstrap {n:replicate|replicates}", n=len(tree.replicates)))
    if fitted:
        kinds = "/".join(each.kind for each in tree.tree.supports)
        return ", ".join([*parts, phrase("{kinds} supports", kinds=kinds)])
    if tree.history.support == "transfer":
        parts.append(phrase("transfer supports"))
    if not isnan(fit := cophenetic_correlation(tree, _FIT_SAMPLE)):
        sign = "=" if len(tree) <= _FIT_SAMPLE else "≈"
        parts.append(phrase("fit r {sign} {r:.3f}", sign=sign, r=fit))
    return ", ".join(parts)


def describe_partition(cut: Partition) -> str:
    return phrase("{n} {n:cluster|clusters} at {level:.6g}", n=cut.count, level=cut.level)


def _describe_fitted(pairs: Pairs, fitted: Likelihood) -> str:
    measured = sample_pairs_of(pairs)
    data = measured.samples.description if measured else phrase("{n} {n:tip|tips}", n=len(pairs))
    numbers = [phrase("chosen by BIC")] * fitted.is_model_chosen + list_parameters(fitted)
    if read_family(fitted.model).lewis:
        numbers.append(phrase("corrected for variable sites only"))
    return f"{data}, {phrase('model {name}', name=fitted.model)} ({join_clauses(numbers)})"
