"""The lesson's page on paper, on a phone and from the keyboard; and what its figures say."""

import re
import shutil
import subprocess
from itertools import combinations

import numpy as np
import pytest

import phylocah as pc

CAPITALS = ["ORANG-OUTAN", "HOMME DE CRO-MAGNON", "MAMMOUTH WWW", "GORILLE"]
BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


def open_lesson(page, lesson, folder, address=""):
    lesson.save(folder / "lesson.html")
    page.goto((folder / "lesson.html").as_uri() + address)


def wait_for_title(page, title):
    page.locator("h2:visible", has_text=title).wait_for()


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 1 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 2


@pytest.fixture
def primates(examples):
    return pc.explain(examples / "primates.fasta", lang="en")


@pytest.mark.parametrize("method", ["upgma", "nj"])
def test_on_paper_names_are_whole_and_figures_legible(browser_page, tmp_path, method):
    page, points = browser_page, pc.Points([[0, 0], [1, 3], [7, 1], [9, 9]], CAPITALS)
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 less its margins
    open_lesson(page, pc.explain(points, method=method, lang="fr"), tmp_path)
    page.emulate_media(media="print")
    texts = page.locator("svg:visible text").evaluate_all(
        """all => all.map(text => [
            text.getBoundingClientRect().left, text.getBoundingClientRect().right,
            0.75 * parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a,
        ])"""
    )
    assert len(texts) > 30
    assert all(left >= 0 and right <= 688 and size >= 7 for left, right, size in texts)


def test_twelve_primates_print_on_few_pages_and_none_is_a_lone_figure(
    browser_page, primates, tmp_path
):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    open_lesson(browser_page, primates, tmp_path)
    browser_page.pdf(path=tmp_path / "lesson.pdf", prefer_css_page_size=True)
    text = subprocess.check_output(["pdftotext", tmp_path / "lesson.pdf", "-"], text=True)
    pages = text.split("\f")[:-1]
    assert len(pages) <= 12
    assert all(re.search(r"Step \d+:|Distances|Result|Newick", page) for page in pages)


def test_a_matrix_with_no_figure_beside_it_takes_the_whole_width(browser_page, examples, tmp_path):
    browser_page.set_viewport_size({"width": 920, "height": 700})
    open_lesson(browser_page, pc.explain(examples.parent / "cours/cinq_especes.txt"), tmp_path)
    table = browser_page.locator(".table:visible")
    assert table.evaluate("table => table.scrollWidth <= table.clientWidth")


def with_long_names(method):
    """Twelve points, of which ten are close together: most branches are too short for a number."""
    values = np.random.default_rng(1).normal(size=(12, 2)) * np.c_[[1] * 10 + [40, 90]]
    names = [f"{letter}_MAMMOUTH_LAINEUX_MW_WWW" for letter in "ABCDEFGHIJKL"]
    return pc.explain(pc.Points(values, names), method=method, lang="en")


@pytest.mark.parametrize("method", ["nj", "upgma"])
def test_no_text_of_a_tree_meets_another_or_leaves_a_phone(browser_page, tmp_path, method):
    page = browser_page
    page.set_viewport_size({"width": 360, "height": 800})
    open_lesson(page, with_long_names(method), tmp_path, "#1")
    for _ in range(11 if method == "nj" else 12):
        for tree in page.locator(":is(.tree, .lengths):visible").all():
            boxes = tree.locator("text").evaluate_all(BOXES)
            assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
            assert all(box["left"] >= 0 and box["right"] <= 360 for box in boxes)
        page.keyboard.press("ArrowRight")
    assert page.locator(".lengths:visible text", has_text="MAMMOUTH").count() == 12
    assert page.locator(".lengths:visible .length").count() == (21 if method == "nj" else 22)


@pytest.mark.parametrize("names", ["short", "long"])
def test_on_a_phone_the_minimum_and_its_row_name_are_in_view(
    browser_page, primates, tmp_path, names
):
    page = browser_page
    page.set_viewport_size({"width": 360, "height": 800})
    open_lesson(page, primates if names == "short" else with_long_names("upgma"), tmp_path, "#1")
    for step in range(1, 12):
        wait_for_title(page, f"Step {step}:")
        row = page.locator("tr:visible:has(.chosen)")
        name, cell = row.locator("th, .chosen").evaluate_all(BOXES)
        assert 0 <= name["left"] < name["right"] <= cell["left"] + 1 < cell["right"] <= 360
        assert page.locator("#counter").inner_text() == f"{step} / 11"
        page.tap("#next")


def test_page_down_reads_to_the_end_and_a_reload_keeps_the_step(browser_page, primates, tmp_path):
    page = browser_page
    open_lesson(page, primates, tmp_path, "#1")
    page.keyboard.press("PageDown")
    page.wait_for_function("scrollY > 0")
    for _ in range(9):
        if "Step 2:" in page.locator("h2:visible").inner_text():
            break
        last, bar = page.locator("section:visible, nav").evaluate_all(BOXES)
        page.keyboard.press("PageDown")
    assert last["bottom"] <= bar["top"] + 1
    for key, title in (("Shift", "Step 2:"), ("End", "Result"), ("Home", "Distances")):
        page.keyboard.press(key)
        page.reload()
        wait_for_title(page, title)


def test_page_down_stops_at_the_end(browser_page, primates, tmp_path):
    open_lesson(browser_page, primates, tmp_path, "#result")
    places = []
    for _ in range(8):
        browser_page.keyboard.press("PageDown")
        places.append(browser_page.evaluate("scrollY"))
    assert places == sorted(places) and places[-1] == places[-2] > 0


@pytest.mark.parametrize(
    "values", [[0, 0, 1, 5, 5.05], [[0, 0], [0, 0], [0.1, 0], [0, 0.1], [9, 9]]]
)
def test_names_of_near_points_do_not_overprint(browser_page, tmp_path, values):
    names = ["Brest", "Lille", "Nantes", "Paris", "Rennes"]
    open_lesson(browser_page, pc.explain(pc.Points(values, names), lang="en"), tmp_path)
    texts = browser_page.locator(".scatter:visible .name")
    assert ", ".join(texts.all_text_contents()).split(", ") == names
    assert not any(overlap(a, b) for a, b in combinations(texts.evaluate_all(BOXES), 2))


def test_long_names_keep_what_tells_them_apart():
    start = "Influenza A virus segment 4 hemagglutinin isolate "
    names = [f"{start}{place} complete coding sequence" for place in ("Lyon", "Lille", "Oslo")]
    names += [
        f"{lot} of the long series of trials, run {n}"
        for lot in ("Trial set a", "Trial set b")
        for n in "12"
    ]
    cast = pc.explain(pc.Points(range(7), names)).document.cast
    labels = [cast.label(item) for item in range(7)]
    assert all(
        place in label for place, label in zip(("Lyon", "Lille", "Oslo"), labels, strict=False)
    )
    assert len(set(labels)) == 7 and max(map(len, labels)) <= 26


@pytest.mark.parametrize(
    ("method", "lengths"), [("upgma", [1, 1, 1.5, 1.5, 2.25, 2.75]), ("nj", [0.5, 1, 1.5, 2, 5])]
)
def test_every_format_draws_the_branch_lengths(method, lengths):
    # These are the paths of ((A:0.5,B:1.5):5,C:1,D:2), whose two sides are 7.5 apart on average.
    matrix = pc.DistanceMatrix([2, 6.5, 7.5, 7.5, 8.5, 3], "ABCD")
    lesson = pc.explain(matrix, method=method, lang="en")
    for text, pattern in (
        (str(lesson), r"─ ([\d.]+) ─"),
        (lesson.markdown(), r"─ ([\d.]+) ─"),
        (lesson.html(), r'"length"[^>]*>(?: +L = )?([\d.]+)<'),
        (lesson.latex().rpartition(r"\begin{tikzpicture}")[2], r"scriptsize.*[{ ]([\d.]+)};"),
    ):
        assert sorted(map(float, re.findall(pattern, text))) == lengths


def test_an_alignment_is_shown_as_it_was_written():
    rows = {"A": "ACGUNCGAAC", "B": "ACGUAC-AAU", "C": "ACRUACGAGU"}
    text = str(pc.explain(rows, model="p", lang="fr"))
    assert "séquences d'ARN" in text
    assert "\n".join(f"{name}  {row}" for name, row in rows.items()) + "\n" + "**".rjust(13) in text
    assert "A  ACUCAAC\n" in str(pc.explain(rows, model="p", gaps="complete"))
    assert "DNA sequences" in str(pc.explain({"A": "ACGT", "B": "ACGA"}, lang="en"))


def test_the_first_join_has_its_matrix():
    lesson = pc.explain(pc.Points([0, 1, 5, 9], "ABCD"), method="nj", lang="en")
    assert lesson.document.sections[2].blocks[0].caption == "Distances"


def test_unnamed_points_do_not_pass_for_numbers():
    lesson = pc.explain(pc.Points([2, 3, 8]), lang="en")
    assert "d(P1, P2) = |2 − 3| = 1" in str(lesson) and "─ P3\n" in str(lesson)
    assert lesson.tree.names == ("1", "2", "3")


@pytest.mark.parametrize(
    ("values", "method", "k", "tied"),
    [
        ([0, 1, 2], "upgma", 2, True),
        ([0, 1, 5, 6], "single", 3, True),
        ([0, 1, 5, 6], "single", 2, False),
        ([0, 1, 5, 6], "divisive", 3, True),
        ([0, 1, 5, 7], "divisive", 3, False),
        (range(40), "single", 20, True),
    ],
)
def test_a_cut_through_a_tie_says_so(values, method, k, tied):
    lesson = pc.explain(pc.Points(values), method=method, k=k, lang="en")
    assert ("The cut falls on a tie" in str(lesson)) == tied


@pytest.mark.parametrize(
    ("settings", "title"),
    [({}, "x"), ({"standardize": True}, "x (standardized)"), ({"metric": "chi2"}, "x (χ² scale)")],
)
def test_an_axis_tells_the_scale_of_its_values(settings, title):
    points = pc.Points([[1, 20], [3, 50], [8, 10]], features=["x", "y"], **settings)
    assert f">{title}</text>" in pc.explain(points, lang="en").html()


def test_a_plot_of_some_features_says_so():
    assert "two of the 4 features" in pc.explain(pc.Points([[0] * 4, [1] * 4]), lang="en").html()
    assert "two of the" not in pc.explain(pc.Points([[0, 0], [1, 1]]), lang="en").html()
