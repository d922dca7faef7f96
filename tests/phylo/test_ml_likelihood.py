"""The likelihood of a fixed tree, against its definition and against IQ-TREE."""

from dataclasses import replace

import numpy as np
import pytest
from Bio.Data.IUPACData import ambiguous_dna_values, extended_protein_values
from scipy.linalg import expm
from scipy.special import logsumexp
from scipy.stats import gamma

from phylocah.phylo.likelihood import moves, parts, regrafting, scoring, search
from phylocah.phylo.likelihood.fitting import Fit
from phylocah.phylo.likelihood.models import read_family
from phylocah.phylo.likelihood.patterns import Patterns
from phylocah.phylo.likelihood.substitution import Substitution, gamma_rates
from phylocah.phylo.likelihood.topology import Topology
from phylocah.seq.alphabets import DNA, PROTEIN
from phylocah.seq.encoding import encode
from tests.phylo.evolving import evolve, make_ladder, make_tree, run_iqtree

SHARES = np.array([0.3, 0.15, 0.2, 0.35])


def make_fit(rows, tree, name, shape=0.6, invariant=0.2):
    family = read_family(name)
    alphabet = DNA if family.matrix.ties else PROTEIN
    patterns = Patterns.of(encode(rows.items(), alphabet), bool(family.lewis))
    assert len(patterns.masks) == len(tree)
    model = Substitution.of(family, SHARES if alphabet is DNA else patterns.frequencies, shape)
    if family.matrix.ties:
        model = replace(
            model, exchange=np.array([1, 4, 1.5, 0.5, 0.8, 6])[list(family.matrix.ties)]
        )
    model = replace(model, invariant=invariant * family.has_invariant)
    return Fit(patterns, Topology.of(tree), model)


def score_exactly(fit):
    return fit.score_each([fit.model], fit.lay_out_all(), np.float64)[0].total


def score_on_bench(fit):
    """Fit the lengths once, and return the likelihood that the search sees, with that tree."""
    objective = parts.Objective(fit.lay_out_all(), fit.model.process, fit.score.weights)

    def task(worker, _):
        return worker.fit_branches(), worker.topology

    whole = parts.cut(fit.topology, size=fit.topology.nodes)
    ((total, fitted),) = parts.work_on(fit.topology, whole, objective, task)
    return total, replace(fit, topology=parts.join(fit.topology, whole, [fitted]))


def prune_naively(rows, tree, model):
    """Felsenstein's pruning on logarithms, with SciPy's matrix exponential and gamma law."""
    states, shares = len(model.frequencies), model.frequencies
    letters = DNA.plain if states == 4 else PROTEIN.plain
    meanings = ambiguous_dna_values if states == 4 else extended_protein_values
    exchange = np.zeros((states, states))
    exchange[np.tril_indices(states, -1)] = model.exchange
    matrix = (exchange + exchange.T) * shares
    matrix -= np.diag(matrix.sum(axis=1))
    matrix /= -shares @ matrix.diagonal()
    cuts = gamma.ppf([0, 0.25, 0.5, 0.75, 1], model.shape)
    rates = 4 * np.diff(gamma.cdf(cuts, model.shape + 1)) / (1 - model.invariant)
    columns = list(zip(*(rows[name] + letters for name in tree.names), strict=True))
    distinct, sites = np.unique(columns, axis=0, return_inverse=True)
    by_rate = []
    for rate in [*rates, 0]:
        partial, scale = np.ones((len(tree.parent), len(distinct), states)), 0
        for tip, row in enumerate(distinct.T):
            partial[tip] = [[each in meanings.get(x, letters) for each in letters] for x in row]
        for node, parent in enumerate(tree.parent[:-1]):
            partial[parent] *= partial[node] @ expm(matrix * rate * tree.length[node]).T
            top = partial[parent].max(axis=1).clip(1e-300)
            partial[parent], scale = partial[parent] / top[:, None], scale + np.log(top)
        with np.errstate(divide="ignore"):
            by_rate.append(np.log(partial[-1] @ shares) + scale)
    weights = np.array([(1 - model.invariant) / 4] * 4 + [model.invariant])[:, None]
    logs = logsumexp(by_rate, axis=0, b=weights)[sites]
    constant = np.exp(logs[-states:]).sum() if model.family.lewis else 0
    return (logs[:-states] - np.log1p(-constant)).sum()


def write_for_iqtree(fit):
    model, family = fit.model, fit.model.family
    ag, ac, gc, at, _, ct = [*model.exchange, 0][:6]
    name = {
        "jc69": "JC",
        "k80": f"K80{{{ag}}}",
        "hky": f"HKY{{{ag}}}",
        "tn93": f"TN{{{ag},{ct}}}",
        "gtr": f"GTR{{{ac},{ag},{at},{gc},{ct}}}",
    }.get(family.matrix.name, family.matrix.name.upper())
    if family.counts_letters:
        ours, its = (
            (DNA.plain, "ACGT") if family.matrix.ties else (PROTEIN.plain, "ARNDCQEGHILKMFPSTWYV")
        )
        name += f"+F{{{','.join(f'{model.frequencies[ours.index(x)]:.12f}' for x in its)}}}"
    name += f"+I{{{model.invariant}}}" * family.has_invariant
    return name + f"+G4{{{model.shape}}}" + "+ASC" * bool(family.lewis)


def make_case(name):
    tree = make_tree(12, seed=1, mean=0.15)
    if name.startswith(("lg", "wag", "jtt")):
        return evolve(tree, 150, PROTEIN.plain, blurs="BZJX-"), tree
    if "asc" in name:
        columns = [
            each for each in zip(*evolve(tree, 400).values(), strict=True) if len(set(each)) > 1
        ]
        return dict(zip(tree.names, map("".join, zip(*columns, strict=True)), strict=True)), tree
    return evolve(tree, 400, blurs="RYKMSWBDHVN-"), tree


CASES = [
    "jc69",
    "k80+i",
    "hky",
    "tn93+i",
    "gtr",
    "gtr+i",
    "gtr+asc",
    "lg",
    "wag+f+i",
    "jtt+i",
    "jtt+f",
]


@pytest.mark.parametrize("name", CASES)
def test_each_model_agrees_with_a_naive_pruning(name):
    rows, tree = make_case(name)
    fit = make_fit(rows, tree, name)
    assert score_exactly(fit) == pytest.approx(prune_naively(rows, tree, fit.model), abs=1e-4)


@pytest.mark.parametrize("name", CASES)
def test_each_model_agrees_with_iqtree(name, tmp_path):
    rows, tree = make_case(name)
    fit = make_fit(rows, tree, name)
    report = run_iqtree(tmp_path, rows, tree, "-m", write_for_iqtree(fit), "-blfix")
    assert score_exactly(fit) == pytest.approx(report.log_likelihood, abs=0.01)


def test_a_ladder_whose_halves_want_different_rates_does_not_underflow():
    # Each rate is far ahead at one end, by more than a float32 or a shared scale can hold.
    tree, random = make_ladder(600, 0.3), np.random.default_rng(0)
    rows = {
        name: "".join(random.choice(list("ACGT"), 12))
        + ("AACC" if tip < 400 else "".join(random.choice(list("ACGT"), 4)))
        for tip, name in enumerate(tree.names)
    }
    fit = make_fit(rows, tree, "gtr+i")
    expected = prune_naively(rows, tree, fit.model)
    assert fit.precision is np.float32
    assert fit.score.total == pytest.approx(expected, abs=0.01)
    assert score_exactly(fit) == pytest.approx(expected, abs=1e-3)
    total, fitted = score_on_bench(fit)
    assert total == pytest.approx(score_exactly(fitted), abs=0.1)


@pytest.mark.parametrize("sites", [30_000, 200_000])
def test_near_identical_genomes_keep_their_digits(sites, tmp_path):
    tree = make_tree(16, seed=2, mean=6 / sites, least=3 / sites)
    rows = evolve(tree, sites, seed=3)
    fit = make_fit(rows, tree, "hky", shape=5)
    total, fitted = score_on_bench(fit)
    assert score_exactly(fitted) > score_exactly(fit)
    assert total == pytest.approx(score_exactly(fitted), abs=0.1)
    report = run_iqtree(tmp_path, rows, tree, "-m", write_for_iqtree(fit), "-blfix")
    assert score_exactly(fit) == pytest.approx(report.log_likelihood, abs=0.01)


@pytest.mark.parametrize("shape", [0.02, 0.3, 1, 7, 100])
def test_the_gamma_classes_are_the_means_of_its_quarters(shape):
    means = 4 * np.diff(gamma.cdf(gamma.ppf([0, 0.25, 0.5, 0.75, 1], shape), shape + 1))
    assert gamma_rates(shape) == pytest.approx(means, rel=1e-6)


def test_the_kernels_do_in_python_what_they_do_compiled(monkeypatch):
    """NumPy checks every index on the way, which compiled code does not."""
    tree = make_tree(7, seed=4, mean=0.2)
    rows = evolve(tree, 24, blurs="R-")
    fit = make_fit(rows, make_tree(7, seed=5, mean=0.2), "gtr")

    def climb():
        found, _ = search.climb(replace(fit), search.aim_exactly(replace(fit)), search.USUAL)
        return found.score.total

    compiled = climb()
    for kernel in (
        *(moves.fit_branches, moves.interchange, regrafting.regraft),
        *(scoring._prune, parts._spread_tips),
    ):
        monkeypatch.setattr(kernel, "_compiled", kernel.source)
    assert compiled > fit.score.total + 5
    assert climb() == pytest.approx(compiled, abs=0.05)
