"""Weights, the chi-square and Jaccard distances, inertia, and the corrections of Ward's method."""

import shutil
import subprocess

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import chi2_contingency

import phylocah as pc
from phylocah.cah.engine import mutual_neighbours
from phylocah.cah.results.inertia import losses
from phylocah.phylo.methods import METHODS

WEIGHING = ["upgma", "centroid", "ward", "ward-course"]
COUNTS = np.array([[9, 1, 4], [2, 8, 3], [18, 2, 8], [1, 1, 30], [5, 6, 0], [7, 3, 3]])


def cloud(count, features=2):
    random = np.random.default_rng(count)
    return random.normal(size=(count, features)), random.integers(1, 5, count)


@pytest.mark.parametrize("method", WEIGHING)
@pytest.mark.parametrize(
    ("features", "options", "stored"),
    [
        (2, {}, False),
        (9, {"standardize": True}, False),
        (3, {"metric": "manhattan"}, False),
        (2, {}, True),
    ],
)
def test_a_weight_acts_as_so_many_copies(monkeypatch, method, features, options, stored):
    monkeypatch.setattr(mutual_neighbours, "SMALLEST_ROUND", 4)
    values, weights = cloud(12, features)
    values[5] = values[2]
    given = [
        pc.Points(values, weights=weights, **options),
        pc.Points(values.repeat(weights, 0), **options),
    ]
    weighted, copied = (pc.cluster(pc.distances(p) if stored else p, method) for p in given)
    firsts = weights.cumsum() - 1
    expected = copied.cophenetic().square()[np.ix_(firsts, firsts)]
    assert weighted.cophenetic().square() == pytest.approx(expected)


@pytest.mark.parametrize("method", ["average", "centroid", "ward"])
def test_small_weights_against_scipy_on_copies(method):
    values, weights = cloud(70)
    firsts = weights.cumsum() - 1
    expected = squareform(cophenet(linkage(values.repeat(weights, 0), method)))[
        np.ix_(firsts, firsts)
    ]
    tree = pc.cluster(pc.Points(values), method, weights=weights / 400)
    assert tree.cophenetic().square() == pytest.approx(expected / (20 if method == "ward" else 1))


@pytest.mark.parametrize(
    "method", [row.name for row in METHODS if row.name not in WEIGHING and not row.fits_model]
)
def test_other_methods_refuse_weights_but_take_chi2(method):
    with pytest.raises(
        pc.PhylocahError, match=f"{method} takes no weights. Those that do are upgma"
    ):
        pc.build_tree(pc.Points(COUNTS), method=method, weights="1/n")
    assert len(pc.build_tree(pc.Points(COUNTS), method=method, metric="chi2")) == 6


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([[1, 2], [3, 0]], {"weights": "x2"}, "'2' has the weight 0"),
        ([[1, 2], [3, 4]], {"weights": "poids"}, "'poids' is not one of"),
        ([1, 2], {"weights": "x1"}, "the only column"),
        ([1, 2], {"weights": [1, 2, 3]}, "3 weights were given for 2 points"),
        ([[1, 2], [0, 0]], {"metric": "chi2"}, "every count is 0 for '2'"),
        ([[1, 2], [3, -1]], {"metric": "jaccard"}, "'2' has -1 for feature 'x2'"),
        ([[1, 2], [3, 4]], {"metric": "chi2", "standardize": True}, "Leave out `standardize`"),
    ],
)
def test_refusals(values, options, message):
    with pytest.raises(pc.PhylocahError, match=message):
        pc.cluster(pc.Points(values), **options)


@pytest.mark.parametrize("method", ["single", "upgma", "centroid", "ward-course", "medoid"])
def test_jaccard_is_scipys_and_has_no_barycentres(method):
    values = np.random.default_rng(1).poisson(0.8, (70, 7))
    values[:2] = 0
    points = pc.Points(values, metric="jaccard")
    matrix = pc.DistanceMatrix(pdist(values > 0, "jaccard"))
    assert pc.distances(points).values == pytest.approx(matrix.values)
    tree = pc.cluster(points, method)
    assert tree.levels == pytest.approx(pc.cluster(matrix, method).levels, abs=1e-7)


def test_chi2_has_pearsons_statistic_as_its_inertia():
    shares, columns = COUNTS / COUNTS.sum(axis=1)[:, None], COUNTS.sum(axis=0) / COUNTS.sum()
    points = pc.Points(np.column_stack([COUNTS, np.zeros(6)]), metric="chi2")
    assert pc.distances(points).values == pytest.approx(pdist(shares, "seuclidean", V=columns))
    for method in ("ward", "single"):
        total = losses(pc.cluster(points, method)).sum()
        assert total == pytest.approx(chi2_contingency(COUNTS).statistic / COUNTS.sum())


def test_some_points_are_scaled_as_if_alone():
    some = pc.Points(COUNTS, metric="chi2").take(np.array([0, 1, 3]))
    alone = pc.Points(COUNTS[[0, 1, 3]], metric="chi2")
    assert (some.values == alone.values).all() and (some.weights == alone.weights).all()


@pytest.mark.parametrize("method", WEIGHING)
def test_the_losses_add_up_to_the_inertia_within(method):
    values, weights = cloud(9)
    tree = pc.cluster(pc.Points(values + 1e6, weights=weights), method)
    for k in range(1, 9):
        labels, within = tree.cut(k), 0
        for own in (labels == number for number in range(1, k + 1)):
            centre = np.average(values[own], 0, weights[own])
            within += weights[own] @ ((values[own] - centre) ** 2).sum(axis=1)
        assert losses(tree)[: 9 - k].sum() == pytest.approx(within / weights.sum())


def test_the_heights_of_r_are_as_the_lesson_says(tmp_path):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    values, _ = cloud(8)
    np.savetxt(tmp_path / "x", values)
    script = """d <- dist(read.table("x")); options(digits = 12)
        cat(hclust(d, "ward.D2")$height, hclust(d^2, "ward.D")$height,
            hclust(d^2 / 16, "ward.D")$height)"""
    (tmp_path / "ward.R").write_text(script)
    said = subprocess.check_output(["Rscript", "ward.R"], cwd=tmp_path, text=True)
    tree = pc.cluster(pc.Points(values), "ward.D2")
    expected = [*tree.levels, *16 * losses(tree), *losses(tree)]
    assert list(map(float, said.split())) == pytest.approx(expected)


def test_the_command_describes_weighted_classes(phylocah, tmp_path):
    (tmp_path / "towns.csv").write_text("town;Poids;x\nA;1;0\nB;3;4\nC;4;11\n")
    more = "--describe", "d.tsv", "--plot-inertia", "i.svg", "--plot-linkages", "l.svg"
    run = phylocah("cluster", "towns.csv", "--weights", "poids", "--method", "ward", "-k", 2, *more)
    # The mean is 7, the inertia (49 + 3 × 9 + 4 × 16) / 8 = 17.5, and 16 of it is between classes.
    assert run.code == 0 and "explaining 91.4% of the inertia" in run.err
    rows = [line.split("\t")[1:] for line in (tmp_path / "d.tsv").read_text().splitlines()]
    assert [row[:6] for row in rows[1:]] == [
        ["1", "2", "B", "x", "3", "7"],
        ["2", "1", "C", "x", "11", "7"],
    ]
    assert float(rows[1][6]) == pytest.approx(-4 / 17.5**0.5, rel=1e-5)
    assert all(f">{text}<" in (tmp_path / "i.svg").read_text() for text in ("16", "1.5"))


@pytest.mark.parametrize(
    ("alias", "name"),
    [("saut-minimum", "single"), ("saut-maximum", "complete"), ("diametre", "complete")],
)
def test_french_names(alias, name):
    assert pc.cluster(pc.Points(COUNTS), alias).method == name


def test_the_corrected_exercise_on_six_points(shared):
    lost = losses(pc.cluster(shared / "tables" / "ward6.csv", "ward"))
    assert 6 * lost == pytest.approx([1, 2.5, 3, 6, 33.67], abs=0.005)
    assert lost.cumsum() == pytest.approx([0.167, 0.583, 1.083, 2.083, 7.694], abs=0.0005)


@pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")
def test_hussons_temperatures(shared):
    months = "Janv,Févr,Mars,Avri,Mai,Juin,juil,Août,Sept,Octo,Nove,Déce"
    points = pc.read(shared / "tables" / "husson_temperatures.csv", columns=months)
    lost = losses(pc.cluster(points, "ward", standardize=True, weights="1/n"))
    assert [*lost[-3:], lost.sum()] == pytest.approx([0.69, 1.56, 7.88, 12], abs=0.005)


def test_hussons_nobel_prizes(shared):
    countries = pc.read(shared / "tables" / "husson_nobel.csv").take(np.arange(8))
    lost = losses(pc.cluster(countries, "ward", metric="chi2"))
    assert lost.sum() == pytest.approx(0.1522, abs=5e-5)
    assert lost[-2:] == pytest.approx([0.04208, 0.06658], abs=5e-6)
