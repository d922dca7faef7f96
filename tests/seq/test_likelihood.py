from itertools import combinations

import numpy as np
import pytest
from scipy.linalg import expm, fractional_matrix_power
from scipy.optimize import minimize_scalar

import phylocah as pc
from phylocah.seq.distance import likelihood
from phylocah.seq.distance.replacement_rates import LETTERS, RATES


def chances(model, gamma):
    """Return the function from a distance to the table of P(a → b)."""
    numbers = np.array(RATES[model].split(), dtype=float)
    exchange, shares = np.zeros((20, 20)), numbers[190:] / numbers[190:].sum()
    exchange[np.tril_indices(20, -1)] = numbers[:190]
    rates = (exchange + exchange.T) * shares
    rates -= np.diag(rates.sum(axis=1))
    rates /= -shares @ rates.diagonal()
    if gamma is None:
        return lambda t: expm(rates * t)
    return lambda t: fractional_matrix_power(np.eye(20) - rates * t / gamma, -gamma).real


def likeliest(one, other, model, gamma=None, grid=(-12, 4, 17)):
    table, counts = chances(model, gamma), np.zeros((20, 20))
    for a, b in zip(one, other, strict=True):
        if a in LETTERS and b in LETTERS:
            counts[LETTERS.index(a), LETTERS.index(b)] += 1

    def cost(logarithm):
        return -counts[counts > 0] @ np.log(table(np.exp(logarithm))[counts > 0])

    places, step = np.linspace(*grid, retstep=True)
    best = min(places, key=cost)
    found = minimize_scalar(cost, bounds=(best - step, best + step)).x
    # Comparing heights finds half the digits of a peak. A parabola through three finds the rest.
    left, middle, right = (cost(found + shift) for shift in (-2e-4, 0, 2e-4))
    return np.exp(found + 1e-4 * (left - right) / (left - 2 * middle + right))


def measured(records, model="lg", gamma=None):
    sequences = pc.read_sequences(records, align="never", alphabet="protein")
    rows = np.arange(len(sequences))
    return likelihood.likeliest_distances(sequences, model, gamma, rows, rows)


@pytest.fixture(params=["plain", "compiled"])
def either_form(request, monkeypatch):
    kernel = likelihood._search
    form = kernel.source if request.param == "plain" else kernel.sized(np.inf)
    monkeypatch.setattr(kernel, "sized", lambda steps: form)


@pytest.mark.parametrize(
    ("model", "gamma"), [("lg", None), ("wag", None), ("jtt", None), ("lg", 0.4), ("jtt", 3)]
)
def test_a_naive_maximisation(related, either_form, model, gamma):
    for rate in (0.01, 0.3):
        records = related(3, 300, rate=rate, letters=LETTERS, missing="X-")
        found = pc.distances(pc.read_sequences(records, align="never"), model=model, gamma=gamma)
        for a, b in combinations(records, 2):
            expected = likeliest(records[a], records[b], model, gamma)
            assert found[a, b] == pytest.approx(expected, abs=1e-7)


def test_one_change_in_a_long_alignment():
    records = {"a": LETTERS * 5000 + "C", "b": LETTERS * 5000 + "E"}
    expected = likeliest(*records.values(), "lg")
    assert measured(records)[0, 1] == pytest.approx(expected, rel=1e-4)  # the naive one's noise


@pytest.mark.parametrize(
    ("changed", "peak"), [("DP", 1.85), ("RG", 7.4), ("RP", 9.3), ("GH", 1.95)]
)
def test_the_higher_of_two_peaks(changed, peak):
    """Each of these likelihoods has one peak near 2 and another past 6."""
    records = {name: "AAAA" + letter * 6 for name, letter in zip("ab", changed, strict=True)}
    expected = likeliest(*records.values(), "lg", grid=(0, 3.5, 70))
    assert expected == pytest.approx(peak, abs=0.1)
    assert measured(records)[0, 1] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("gamma", [None, 0.05, 1, 1e9])
def test_copies_strangers_and_no_site_in_common(either_form, gamma):
    found = measured({"a": "WCWC--", "b": "WCWCAA", "c": "DKEP--", "d": "----AA"}, gamma=gamma)
    assert found[0, 1] == 0 and found[0, 2] == np.inf and np.isnan(found[0, 3])
    assert np.array_equal(found, found.T, equal_nan=True)


def test_any_block_holds_the_same_numbers(related, monkeypatch):
    sequences = pc.read_sequences(related(12, 80, rate=0.2, letters=LETTERS, missing="X"))
    whole = pc.distances(sequences, model="wag").square()
    monkeypatch.setattr(likelihood, "_SITES_PER_CALL", 200)
    for rows, columns in (
        ([5, 2, 9, 4], [5, 2, 9, 4, 0, 1]),
        ([3, 3], [7, 3, 7]),
        ([], [1]),
        ([1], []),
    ):
        rows, columns = np.array(rows, dtype=int), np.array(columns, dtype=int)
        block = likelihood.likeliest_distances(sequences, "wag", None, rows, columns)
        assert np.array_equal(block, whole[np.ix_(rows, columns)])


def test_phangorn(rscript, related, tmp_path):
    records = related(5, 200, rate=0.15, letters=LETTERS, missing="-")
    (path := tmp_path / "p.fasta").write_text("".join(f">{n}\n{t}\n" for n, t in records.items()))
    # 400 classes of rates are all but a continuous gamma.
    theirs = rscript(
        f"if (require(phangorn)) {{ x <- read.phyDat('{path}', 'fasta', type='AA');"
        "cat(sapply(c('LG', 'WAG', 'JTT'), dist.ml, x=x), dist.ml(x, 'LG', k=400, shape=2)) }"
    )
    if not theirs:
        pytest.skip("phangorn is not installed")
    ours = [pc.distances(path, model=model).values for model in ("lg", "wag", "jtt")]
    ours.append(pc.distances(path, model="lg", gamma=2).values)
    assert np.concatenate(ours) == pytest.approx(np.array(theirs.split(), float), abs=0.002)


def test_a_lesson_gives_no_formula_that_does_not_apply(related):
    records = related(4, 50, rate=0.2, letters=LETTERS, missing="")
    text = " ".join(str(pc.explain(records, model="lg", gamma=1, lang="en")).split())
    assert "The LG model gives each replacement" in text and "continuous gamma" in text
    assert "ln(1" not in text
