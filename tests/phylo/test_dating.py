from dataclasses import replace

import numpy as np
import pytest

import phylocah as pc
from phylocah.phylo.dating import fit_dates
from phylocah.view.style.dates import read_years
from tests.phylo.sample_trees import ladder, random_tree, shuffled


def evolve(seed, tips=40, widest=2, rate=None):
    """Return a tree that began in 1990, and its tips' years. With a rate, lengths are counts."""
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, tips, widest)
    years = dict(zip(tree.names, 1990 + tree.depths[:tips], strict=True))
    return replace(
        tree, length=rng.poisson(rate * tree.length) if rate else tree.length / 500
    ), years


@pytest.mark.parametrize("widest", [2, 5])
def test_a_perfect_clock_gives_back_its_root_rate_and_date(widest):
    tree, years = evolve(widest, widest=widest)
    del years["t3"], years["t7"]
    fit = fit_dates(pc.root_on_outgroup(tree, ["t3"]), years, find_root=True)
    assert (fit.rate, fit.root_date, fit.r_squared) == pytest.approx((1 / 500, 1990, 1))
    assert fit.tree.depths[:40] == pytest.approx(tree.depths[:40])
    assert fit.outliers == [] and len(fit.tips) == 38


def test_the_root_and_the_line_are_those_of_ape(rscript):
    tree, years = evolve(1, rate=20)
    tree = replace(tree, length=tree.length + 0.5, supports=())
    expected = rscript(
        f"t = unroot(read.tree(text='{tree.to_newick()}'));"
        f"x = c({', '.join(f'{name}={year}' for name, year in years.items())});"
        "t = rtt(t, x[t$tip.label], objective='rms', opt.tol=1e-10);"
        "m = lm(node.depth.edgelength(t)[1:40] ~ x[t$tip.label]);"
        "cat(coef(m)[2], -coef(m)[1] / coef(m)[2] - 1990, summary(m)$r.squared)"
    )
    fit = fit_dates(pc.root_on_outgroup(tree, ["t0"]), years, find_root=True)
    found = fit.rate, fit.root_date - 1990, fit.r_squared
    assert found == pytest.approx([float(word) for word in expected.split()], rel=1e-4)


def test_a_given_root_stays_and_the_order_of_the_tips_changes_nothing():
    tree, years = evolve(2, rate=2)
    slope, _ = np.polyfit(list(years.values()), tree.depths[:40], 1)
    fit = fit_dates(tree, years, find_root=False)
    assert fit.tree is tree and fit.slope == pytest.approx(slope)
    one, other = (
        fit_dates(each, years, find_root=True)
        for each in (tree, shuffled(tree, np.random.default_rng(0)))
    )
    assert (one.tree.to_newick(), one.p_value) == (other.tree.to_newick(), other.p_value)


@pytest.mark.parametrize("find_root", [False, True])
def test_dates_drawn_by_chance_seldom_give_a_rate(find_root):
    fits = []
    for seed in range(30):
        tree, years = evolve(seed, 15, rate=20)
        drawn = np.random.default_rng(seed).uniform(2000, 2020, 15)
        fits.append(fit_dates(tree, dict(zip(years, drawn, strict=True)), find_root=find_root))
    silent = [fit for fit in fits if not fit.has_signal]
    assert len(silent) >= 26  # a test at 5 % falls short of this once in 60
    assert {(fit.rate, fit.root_date) for fit in silent} == {(None, None)}


@pytest.mark.parametrize("find_root", [False, True])
def test_two_outbreaks_of_one_date_each_are_only_two_observations(find_root):
    old, new = (",".join(f"{side}{k}:{1 + k / 10}" for k in range(12)) for side in "ab")
    tree = pc.read_tree(f"(({old}):10,({new}):30);")
    years = {name: 2000.0 + 10 * name.startswith("b") for name in tree.names}
    fit = fit_dates(tree, years, find_root=find_root)
    assert fit.slope > 0 and fit.root_date is None


@pytest.mark.parametrize("find_root", [False, True])
def test_wrong_years_are_outliers_though_they_pull_the_line_to_them(find_root):
    tree, years = evolve(3, 80, rate=50)
    assert fit_dates(tree, years, find_root=find_root).outliers == []
    years["t5"] -= 100
    years["t9"] -= 100
    assert set(fit_dates(tree, years, find_root=find_root).outliers) == {"t5", "t9"}


def test_a_deep_tree_needs_no_recursion():
    tree = ladder(2000)
    years = dict(zip(tree.names, tree.depths[:2000] / 100, strict=True))
    assert fit_dates(tree, years, find_root=True).rate == pytest.approx(100)


@pytest.mark.parametrize(
    "newick, years, code",
    [
        ("((a:1,b:1):1,c:2);", (1, 2, 3), "dates.tips-line-up"),
        ("((a,b),c);", (1, 2, 3), "dates.no-lengths"),
        ("((a:1,b:2):1,c:2);", (1, 2), "dates.too-few"),
        ("((a:1,b:2):1,c:2);", (1, 1, 1), "dates.all-the-same"),
    ],
)
def test_what_can_show_no_clock_is_refused(newick, years, code):
    with pytest.raises(pc.PhylocahError) as caught:
        fit_dates(pc.read_tree(newick), dict(zip("abc", years, strict=False)), find_root=True)
    assert caught.value.code == code


def test_a_day_a_month_and_a_year_stand_for_their_middles():
    expected = {
        "2021-01-01": 2021 + 0.5 / 365,
        "31-Dec-2020": 2021 - 0.5 / 366,
        "2021-02-XX": 2021 + 45.5 / 365,
        "2021": 2021.5,
        "2021.25": 2021.25,
        "2021,25": 2021.25,
        "-450": -450,
    }
    assert read_years([*expected, "spring", "20210315", "44270"]) == pytest.approx(expected)
