"""A lesson as text, Markdown, LaTeX and a page; its words; and what it refuses."""

import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from markdown_it import MarkdownIt
from PIL import Image, ImageColor
from scipy.spatial.distance import pdist

import phylocah as pc
from phylocah.api.request import request
from phylocah.api.request.declaring import OPTIONS
from phylocah.api.request.forms import one_of
from phylocah.cah.engine import linkages
from phylocah.cah.engine.linkages import LINKAGES
from phylocah.phylo import methods
from phylocah.phylo.nj import joining
from phylocah.seq.distance import models
from phylocah.view.lesson.document import Table
from phylocah.view.style.palette import cluster_colour

HOSTILE = [
    "Homo (x): a, b;[1]",
    "<script>alert(1)</script>",
    "</style><img src=x>&amp;",
    r"\input{x} 5%_#$^~",
    "=A1 | *b* `c` ``` _d_",
    "[a](b) -- 'l' \"q\" <<",
    "Être œuf Łódź β 1 / 2",
    "人类 Привет 🙂 ħ",
    "{0} {a} %s {{ 7 * 7 }}",
    "bell\a\x1b[2J\x02",
    "x" * 299 + "1",
    "x" * 299 + "2",
]
PRINTABLE = [name for name in HOSTILE if name.isprintable()]


def points(count, names=None, features=None):
    return pc.Points(np.random.default_rng(0).normal(size=(count, 2)), names, features=features)


def hostile(method="centroid"):
    items = points(len(HOSTILE), HOSTILE, ["<b>x", r"\y$"])
    return pc.explain(items, method=method, lang="fr", k=None if "nj" in method else 3)


@pytest.fixture
def seven(examples):
    return pc.explain(examples.parent / "cours" / "sept_points.csv", k=3, lang="fr")


@pytest.mark.parametrize("method", [*(linkage.name for linkage in LINKAGES), "nj", "bionj"])
def test_every_format_prints_the_same_numbers_and_french_has_commas(method):
    english, french = (pc.explain(points(5, "ABCDE"), method=method, lang=x) for x in ("en", "fr"))

    def decimals(text, mark="."):
        return re.findall(rf"\d+[{mark}]\d+", text)

    steps = str(english).partition("\nResult\n")[0]
    expected = decimals(steps)
    assert decimals(english.markdown().partition("## Result")[0]) == expected
    assert (
        decimals(english.latex().partition(r"\begin{document}")[2].partition("{Result}")[0])
        == expected
    )
    page = re.sub(r"(?s)<(figure|style).*?</\1>", "", english.html()).partition("<h2>Result")[0]
    assert decimals(page) == expected
    steps = str(french).partition("\nRésultat\n")[0]
    assert decimals(steps, ",") == [number.replace(".", ",") for number in expected]


def test_the_language_follows_the_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    assert str(pc.explain(points(3))).startswith("Corrigé")
    monkeypatch.setenv("LC_ALL", "C")
    assert str(pc.explain(points(3))).startswith("Worked solution")


def prose(lesson):
    return " ".join(str(lesson).split())


def test_a_new_linkage_or_model_needs_only_its_row(monkeypatch):
    linkage = replace(linkages.BY_NAME["wpgma"], name="halves", meaning="by halves")
    model = replace(models.model_named("k80"), name="two", meaning="two rates")
    monkeypatch.setitem(linkages.BY_NAME, "halves", linkage)
    monkeypatch.setattr(methods, "METHODS", (methods._of_linkage(linkage),))
    for module in (models, request):
        monkeypatch.setattr(module, "MODELS", (model,))
    # The options took their choices from these tables when they were declared.
    for option, name in (("method", "halves"), ("model", "two")):
        monkeypatch.setitem(vars(OPTIONS[option]), "form", one_of([name]))
    sequences = {"A": "ACGTACGTAC", "B": "ACGTACGTAT", "C": "ACGAACGTGT"}
    lesson = pc.explain(sequences, method="halves", model="two", lang="en")
    assert "halves (by halves)" in prose(lesson)
    assert "d(A + B, C) = (d(A, C) + d(B, C)) / 2" in prose(lesson)
    assert f"two (two rates): d = {model.formula}" in prose(lesson)
    assert all("by halves" in text for text in (lesson.html(), lesson.latex(), lesson.markdown()))


@pytest.mark.filterwarnings("ignore:La diagonale vaut 100")
def test_similarities_from_a_french_spreadsheet_are_turned_into_distances(tmp_path):
    rows = [";Orang-outan;Gorille;Être humain", "Être humain;93 %;97,5 %;100 %"]
    rows += ["Gorille;92,9 %;100 %;97,5 %", "Orang-outan;100 %;92,9 %;93 %"]
    (path := tmp_path / "table.csv").write_bytes("\r\n".join(rows).encode("cp1252"))
    text = prose(pc.explain(path, lang="fr"))
    assert "Gorille 97,5 100 Orang-outan 93 92,9 100" in text
    assert "d(Gorille, Orang-outan) = 100 − 92,9 = 7,1" in text
    assert "fusion d'Être humain et Gorille" in text and "fusion de G1 et" in text


def test_a_table_with_an_inversion_is_not_called_ultrametric():
    triangle = pc.Points([[0, 0], [10, 0], [5, 9]])  # the third is 9 from the first barycentre
    assert "Ultrametric table" not in prose(pc.explain(triangle, method="centroid", lang="en"))
    assert "Ultrametric table" in prose(pc.explain(triangle, method="upgma", lang="en"))


def test_neighbours_are_joined_once_and_the_last_tie_is_explained(monkeypatch):
    calls, own_condense = [], joining.condense
    monkeypatch.setattr(joining, "condense", lambda *a: calls.append(a) or own_condense(*a))
    assert "With four nodes" in prose(pc.explain(points(5), method="nj", lang="en"))
    assert len(calls) == 1


def test_a_wide_matrix_fits_a_terminal_and_loses_no_cell():
    lesson = pc.explain(points(20, [f"Species_number_{k}" for k in range(20)]), lang="en")
    assert max(map(len, str(lesson).partition("\nResult\n")[0].splitlines())) <= 80
    table = next(b for b in lesson.document.sections[2].blocks if isinstance(b, Table))
    bands = list(table.split_columns(80))
    assert len(bands) > 1
    for label, *cells in table.rows:
        assert cells == [c for band in bands for r in band.rows if r[0] == label for c in r[1:]]


@pytest.mark.parametrize("method", ["upgma", "ward", "divisive", "nj"])
def test_a_large_input_gets_its_first_and_last_steps(method):
    lesson = pc.explain(points(600), method=method, lang="en")
    last = 598 if method == "nj" else 599
    steps = re.findall(r"(?m)^Step (\d+):", str(lesson))
    assert list(map(int, steps)) == [1, 2, 3, *range(last - 4, last + 1)]
    assert f"Steps 4 to {last - 5} are not shown." in str(lesson)
    assert len(str(lesson)) < 30_000
    assert len(lesson.html()) < 400_000


def test_names_stay_text_on_a_terminal():
    text = str(hostile())
    assert not re.search("[\x00-\x09\x0b-\x1f]", text)
    assert all(name in text for name in PRINTABLE)


def test_names_stay_text_in_markdown():
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(hostile().markdown())
    plain = (
        MarkdownIt("commonmark").enable("table").render(pc.explain(points(4), lang="fr").markdown())
    )
    assert set(re.findall(r"<(\w+)", page)) <= {*re.findall(r"<(\w+)", plain), "blockquote"}
    prose = unescape(re.sub("(?s)<pre>.*?</pre>", "", page))
    assert all(name in prose for name in PRINTABLE)


@pytest.mark.parametrize("case", ["centroid", "bionj", "tn93", "tiny", "large"])
def test_latex_compiles_within_the_page(tmp_path, related, case):
    if not shutil.which("pdflatex") or not shutil.which("pdftotext"):
        pytest.skip("pdflatex and pdftotext are not installed")
    if case == "tn93":
        sequences = dict(zip(HOSTILE, related(12, 60).values(), strict=True))
        del sequences["bell\a\x1b[2J\x02"]
        lesson = pc.explain(sequences, model="tn93", gamma=0.5, method="ward", lang="fr")
    elif case == "tiny":
        lesson = pc.explain(pc.Points([0, 1e-9, 3e-8, 2e15]), method="ward-course", lang="fr")
    else:
        lesson = pc.explain(points(50), k=4, lang="en") if case == "large" else hostile(case)
    lesson.save(tmp_path / "lesson.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "lesson.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-2000:]
    assert "Overfull" not in run.stdout
    if case == "tn93":  # Ward's own prose has no character that the fonts lack
        assert not re.search(r"U\+(221A|0394)", (tmp_path / "lesson.tex").read_text("utf-8"))
    if case == "centroid":
        text = subprocess.check_output(["pdftotext", tmp_path / "lesson.pdf", "-"], text=True)
        for part in (r"\input{x} 5%_#$", "<script>alert(1)</script>", "[a](b) --", "[U+4EBA]"):
            assert part in text


def open_lesson(page, lesson, folder):
    lesson.save(folder / "lesson.html")
    page.goto((folder / "lesson.html").as_uri())


def test_the_page_steps_forward_and_back(browser_page, seven, tmp_path):
    page = browser_page
    open_lesson(page, seven, tmp_path)

    def state():
        counts = (
            page.locator(f"section:visible {part}").count() for part in (".fork", ".blob", "tr")
        )
        return page.locator("h2:visible").inner_text().split("\u00a0")[0], *counts

    page.keyboard.press("ArrowLeft")
    assert state()[:3] == ("Distances", 0, 0)
    page.click("#next")
    page.click("#next")
    assert state() == ("Étape 1", 1, 1, 8)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert state() == ("Étape 4", 4, 3, 5)
    page.click("#previous")
    assert state() == ("Étape 3", 3, 2, 6)  # C has joined A and B before F joins G
    page.keyboard.press("End")
    assert state()[:3] == ("Résultat", 6, 3)
    page.locator("#place").fill("6")
    assert state() == ("Étape 5", 5, 2, 4)
    page.emulate_media(media="print")
    assert page.locator("h2:visible").count() == 9
    assert not page.locator("nav").is_visible()


@pytest.mark.parametrize("method", ["centroid", "divisive", "nj"])
def test_names_stay_text_on_a_phone(browser_page, tmp_path, method):
    page = browser_page
    page.set_viewport_size({"width": 375, "height": 700})
    open_lesson(page, hostile(method), tmp_path)
    assert page.locator("script").count() == 1
    assert page.locator("img, b").count() == 0
    assert all(name in page.locator("section:visible").inner_text() for name in PRINTABLE)
    for _ in range(page.locator("section").count() - 1):
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.tap("#next")
    assert page.locator("h2:visible").inner_text() == "Résultat"


def test_a_notebook_gets_every_step_and_no_script(seven):
    fragment = seven._repr_html_()
    assert fragment.count("<h2>") == 9
    assert not re.search("<(script|body|nav)", fragment)


def test_a_dendrogram_is_replayed_as_it_is():
    tree = pc.cluster(points(5), "complete")
    lesson = pc.explain(tree, k=2, lang="en")
    assert lesson.tree is tree
    assert str(lesson) == str(pc.explain(points(5), method="lien-maximum", k=2, lang="en"))


@pytest.mark.parametrize(
    ("data", "settings", "code", "fields"),
    [
        (points(1), {}, "jobs.too-few-to-explain", {"count": 1, "fewest": 2}),
        (points(2), {"method": "nj"}, "jobs.too-few-to-explain", {"count": 2, "fewest": 3}),
        (points(4), {"method": "nj", "k": 2}, "jobs.no-levels-for-k", {"method": "nj"}),
        (points(4), {"k": 5}, "items.bad-k", {"k": "5", "count": 4}),
        (points(4), {"lang": "de"}, "options.unknown-choice", {"option": "lang"}),
        (pc.cluster(points(4)), {"method": "ward"}, "jobs.already-built", {"method": "upgma"}),
        (pc.cluster(points(4)).tree, {}, "jobs.tree-has-no-steps", {}),
    ],
)
def test_refusals(data, settings, code, fields):
    with pytest.raises(pc.PhylocahError) as refusal:
        pc.explain(data, **settings)
    assert refusal.value.code == code
    assert fields.items() <= refusal.value.fields.items()


def read_pdf(path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    return subprocess.check_output(["pdftotext", "-bbox", path, "-"], text=True)


def find_words(boxes):
    """Return each word of a PDF, having checked that it lies within the margins of an A4 page."""
    pages = re.findall(r'<page width="(\d+)\.\d+" height="(\d+)', boxes)
    assert set(pages) == {("595", "842")}
    found = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', boxes)
    for *box, word in found:
        left, top, right, bottom = map(float, box)
        assert 40 < left <= right < 555 and 40 < top <= bottom < 822, word
    return [unescape(word) for *_, word in found]


def test_a_pdf_has_every_number_and_the_figures(phylocah, examples, seven, tmp_path):
    table = examples.parent / "cours" / "sept_points.csv"
    assert phylocah("explain", table, "-k", 3, "--lang", "fr", "-o", "corrige.pdf").code == 0
    text = " ".join(find_words(read_pdf(tmp_path / "corrige.pdf")))
    worked = re.sub("(?s)```.*?```", "", seven.markdown())
    assert Counter(re.findall(r"\d+,\d+", worked)) <= Counter(re.findall(r"\d+,\d+", text))
    subprocess.run(["pdftoppm", "-png", "-r", "100", "corrige.pdf", "p"], cwd=tmp_path, check=True)
    colours = {c for p in tmp_path.glob("p-*.png") for _, c in Image.open(p).getcolors(1 << 20)}
    assert all(ImageColor.getrgb(cluster_colour(label)) in colours for label in (1, 2, 3))
    assert (tmp_path / "corrige.pdf").read_bytes() == seven.pdf()


def test_names_stay_text_in_a_pdf_and_missing_letters_are_told(tmp_path):
    names = [*HOSTILE, "a<hr>b<wbr>c", "<svg>"]
    lesson = pc.explain(points(len(names), names), method="nj", lang="en")
    with pytest.warns(Warning, match="'人', '类'"):
        lesson.save(tmp_path / "lesson.pdf")
    words = find_words(read_pdf(tmp_path / "lesson.pdf"))
    assert {"<script>alert(1)</script>", "a<hr>b<wbr>c", "<svg>", "Łódź"} <= set(words)


@pytest.mark.parametrize("method", ["upgma", "ward-course", "medoid", "divisive", "nj"])
def test_matrices_keep_the_given_order_and_ties_that_of_names(method):
    names, places = "DBECA", [3, 1, 9, 2, 0]  # A, B, C and D are one apart
    given, ordered = (
        pc.explain(pc.DistanceMatrix(pdist(np.c_[at]), each), method=method, lang="en")
        for each, at in ((names, places), ("ABCDE", sorted(places)))
    )
    opening, _, first, second, *_, result = given.document.sections

    def rows(section):
        table = next(block for block in section.blocks if isinstance(block, Table))
        assert [cell.text for cell in table.rows[0][1:]] == [row[0].text for row in table.rows[1:]]
        return [row[0].text for row in table.rows[1:]]

    assert rows(opening) == rows(first) == list(names)
    if method == "upgma":
        assert rows(second) == ["D", "{A,B}", "E", "C"]
    titles = [[section.title for section in x.document.sections] for x in (given, ordered)]
    assert titles[0] == titles[1]
    assert result.blocks[-1] == ordered.document.sections[-1].blocks[-1]  # the Newick


def test_only_a_tree_with_every_tip_is_called_whole():
    few, many = (pc.explain(points(count), lang="en") for count in (20, 21))
    assert "The whole tree" in few.html() and "top of the tree" not in few.html() + few.latex()
    assert "The whole tree" not in many.html()
    assert "top of the tree" in many.html() and "top of the tree" in many.latex()


def test_the_command_writes_each_format(phylocah, examples, tmp_path):
    fasta = examples / "exercice.fasta"
    lesson = pc.explain(fasta, lang="fr", k=2)
    texts = {"a.md": lesson.markdown(), "a.tex": lesson.latex(), "a.html": lesson.html()}
    outputs = [word for name in ("-", *texts) for word in ("-o", name)]
    run = phylocah("explain", fasta, "--lang", "fr", "-k", 2, *outputs)
    assert (run.code, run.out) == (0, str(lesson))
    assert {name: (tmp_path / name).read_text("utf-8") for name in texts} == texts
