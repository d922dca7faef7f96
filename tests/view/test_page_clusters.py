"""The page's cut in real browsers. Its clusters are checked against the command line's."""

import shlex
from pathlib import Path

import numpy as np
import pytest

import phylocah as pc
from tests.api.test_pages import HALVES
from tests.view.browsing import (
    NAMES,
    centre,
    counts,
    download,
    drag_cut,
    has_name,
    labels_on,
    says,
    shows,
    table_on,
    texts,
    type_threshold,
    waited,
)

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.errors.PhylocahWarning")

SINGLE = ["--model", "snp", "--method", "single"]


@pytest.fixture
def agrees(phylocah):
    """Paste the page's command, check that it writes the download, and return its words."""

    def agrees(page):
        words = shlex.split(texts(page, "#command")[0])
        result = phylocah(*words[1:])
        assert result.code == 0, result.err
        written = Path("clusters.tsv").read_text() if words[1] == "draw" else result.out
        assert download(page, "clusters").decode() == written
        shows(page, "#lacking", "")
        return words

    return agrees


def fasta(name, genomes):
    Path(name).write_text("".join(f">{k}\n{''.join(text)}\n" for k, text in genomes.items()))
    return Path(name)


@pytest.fixture
def genomes():
    """Three families of close genomes, and one that is mostly N and so close to them all."""
    random = np.random.default_rng(3)
    founder = random.choice(list("ACGT"), 400, p=[0.4, 0.1, 0.2, 0.3])

    def mutated(genome, count):
        genome = genome.copy()
        genome[random.choice(range(60, 400), count)] = random.choice(list("ACGT"), count)
        return genome

    families = [mutated(founder, 30) for _ in range(3)]
    genomes = {f"s{n}": mutated(families[n % 3], n % 5) for n in random.permutation(20)}
    return genomes | {"poor": [*founder[:60], *"N" * 340]}


@pytest.fixture
def outbreak(phylocah, genomes):
    return fasta("this week.fasta", genomes)


@pytest.fixture
def patchy(phylocah, related):
    """Close genomes, a third of which lack a quarter of their sites."""
    genomes = related(36, 400, seed=4, rate=0.012, missing="")
    for n in range(0, 36, 3):
        text = genomes[f"s{n}"]
        genomes[f"s{n}"] = text[: 8 * n] + "N" * 100 + text[8 * n + 100 :]
    return fasta("patchy.fasta", genomes)


@pytest.mark.parametrize("options", [[], ["--bootstrap", 5]])
def test_a_dragged_cut_gives_the_table_of_the_command_line(run, show, examples, options):
    primates = examples / "primates.fasta"
    page = show(run("tree", primates, *options, to="page.html"))
    elbow = run("cluster", primates, "--elbow", to="elbow.tsv")
    assert download(page, "clusters") == elbow.read_bytes()
    found = []
    for pixels in (-300, 130, 330):
        drag_cut(page, pixels)
        threshold = page.input_value("#threshold")
        cut = ["--model", "jc69", "--threshold", threshold, "--methods", "m.txt"]
        table = run("cluster", primates, *cut, to="t.tsv")
        assert download(page, "clusters") == table.read_bytes()
        sizes = np.bincount(labels_on(page))[1:].tolist()
        shows(page, "#clusters td.number", *(str(n) if n > 1 else "alone" for n in sizes))
        says(page, "#count", f"{len(sizes) - sizes.count(1)} cluster")
        shows(page, "#methods-cut", Path("m.txt").read_text().split("names. ")[1].split("\n")[0])
        found.append(len(sizes))
    assert found[0] < found[1] < found[2]


def test_the_line_stands_at_its_threshold_on_the_axis(show):
    page = show(pc.cluster(pc.Points([0, 2, 12]), "single"))
    type_threshold(page, 4)
    tick = page.locator("#tree text").get_by_text("4", exact=True)
    assert centre(page.locator("#cut-line"))[0] == pytest.approx(centre(tick)[0], abs=1)


@pytest.mark.parametrize("method", ["single", "centroid"])
def test_ties_inversions_and_least_sizes_cut_as_in_python(show, method):
    random = np.random.default_rng(5)
    names = [f"p{number}" for number in random.permutation(60)]
    tree = pc.cluster(pc.Points(random.integers(0, 14, (60, 3)), names), method)
    falls = np.flatnonzero(np.diff(tree.levels) < -1e-6)
    assert len(falls) or method == "single"
    page = show(tree)
    level = float(tree.levels[30])
    near = [level * (1 - 5e-10), level * (1 - 2e-9), 0, *tree.levels[falls[:2] + 1].tolist()]
    for threshold, min_size in zip(near, [1, 1, 2, 3, 1], strict=False):
        page.fill("#min-size", str(min_size))
        type_threshold(page, threshold)
        assert labels_on(page) == tree.cut(threshold=threshold, min_size=min_size).tolist()
    page.fill("#min-size", "1")
    page.fill("#k", "40")
    shows(page, "#count", "40 clusters")
    assert labels_on(page) == tree.cut(40).tolist()


def test_text_that_is_no_cut_is_refused_in_words(show):
    page = show(pc.cluster(pc.Points([0, 1, 3, 7]), "single"))
    type_threshold(page, 2.5)
    for field, text, words in (
        ("threshold", "5,12", "write 5.12, or one threshold at a time"),
        *(("threshold", t, "one number, 0 or more") for t in ("", "-1", "two", "1e999", "0x10")),
        *(("k", text, "from 1 to 4") for text in ("5", "0", "1.5")),
        ("min-size", "x", "whole number"),
    ):
        page.fill(f"#{field}", text)
        page.focus("#search")
        says(page, "#fault", words, "still at 2.5")
        counts(page, f"#{field}:invalid", 1)
        shows(page, "#count, #left-out", "1 cluster", "1 lone sample")
        page.keyboard.press("Escape")
        shows(page, "#fault", "")
        assert page.input_value("#threshold") == "2.5"


def test_a_cut_between_ties_shows_no_threshold(show):
    points = pc.Points([0, 1, 2, 3, 10, 11, 30])
    page = show(pc.find_clusters(points, method="single", k=5, min_size=2))
    shows(page, "#command", "phylocah cluster INPUT --method single -k 5 --min-size 2")
    page.fill("#k", "4")
    shows(page, "#cut-words", "cut into 4")
    assert page.input_value("#threshold") == ""
    page.fill("#k", "3")
    shows(page, "#cut-words", "cut at 1")
    type_threshold(page, 1)
    assert labels_on(page) == [1, 1, 1, 1, 2, 2, 0]


def test_the_keyboard_steps_from_level_to_level(show):
    page = show(pc.cluster(pc.Points([0, 1, 2, 5, 15]), "single"))
    type_threshold(page, 0)
    for key, count in zip(["ArrowUp"] * 4 + ["ArrowDown"] * 4, "32112355", strict=True):
        page.press("#threshold", key)
        waited(lambda: page.input_value("#k"), count.__eq__)


@pytest.mark.parametrize(("model", "threshold"), [("snp", 6), ("f81", 0.012)])
def test_a_mostly_missing_genome_is_drawn_but_chains_nothing(
    run, show, agrees, outbreak, model, threshold
):
    page = show(run("tree", outbreak, "--model", model, "--method", "single", to="page.html"))
    type_threshold(page, threshold)
    command = agrees(page)
    assert texts(page, "#count") != ["1 cluster"]
    has_name(page, "⚠ poor")
    shows(page, "#missing tr:first-child td", "⚠ poor", "60", "85.0%")
    assert b"poor\t60\t0.85\t" in download(page, "missing")
    page.click("#letters button:has-text('poor')")
    assert "60 compared, 340 missing, 0 masked, 0 with no place" in page.inner_text("#card")
    page.click("#card [aria-label=Close]")
    shows(page, "h1", "Tree of 21 sequences")
    page.check("#complete")
    counts(page, NAMES, 20)
    shows(page, "h1", "Tree of 20 sequences, as clustered")
    says(page, "#summary", "20 DNA sequences")
    assert download(page, "newick") == run(*command[1:], to="without.nwk").read_bytes()


def test_the_page_of_a_tree_keeps_the_sites_that_cluster_keeps(run, show, agrees, outbreak):
    page = show(run("tree", outbreak, *SINGLE, "--gaps", "complete", to="page.html"))
    type_threshold(page, 2)
    assert "complete" in agrees(page)
    shows(page, "#missing tr:first-child td", "⚠ poor", "60", "85.0%")


@pytest.mark.parametrize("max_missing", [0.5, 1])
def test_the_page_of_a_tree_drops_what_cluster_drops(run, show, agrees, genomes, max_missing):
    # The first shares no site with the poor genome, and the second is saturated with all.
    genome = "".join(next(iter(genomes.values())))
    far = genome.translate(str.maketrans("ACGT", "CGTA"))
    path = fasta("odd.fasta", genomes | {"late": "N" * 60 + genome[60:], "far": far})
    options = ["--undefined", "drop", "--align", "never", "--max-missing", max_missing]
    page = show(run("tree", path, *options, to="page.html"))
    agrees(page)
    counts(page, "#complete", 0)


def test_a_weekly_table_gives_its_command_at_every_cut(run, show, agrees, outbreak):
    Path("last.tsv").write_text("name\tcluster_1\tcluster_12\ns0\t70\t41\ns1\t71\t42\ns2\t72\t43\n")
    Path("wards.csv").write_text('name,note,ward\ns0,"said ""no""",A\ns1,,B\ns5,=1,A\npoor,x,C\n')
    options = ["--threshold", "1,12", "--previous", "last.tsv", "--metadata", "wards.csv"]
    options += ["--model", "snp", "--silhouette", "--exclude", "s7", "--exclude", "ward=B"]
    page = show(run("cluster", outbreak, *options, to="page.html"))
    assert page.input_value("#threshold") == "1"
    assert {"1,12", "--previous", "--silhouette"} <= set(agrees(page))
    assert download(page, "clusters") == run("cluster", outbreak, *options, to="t.tsv").read_bytes()
    says(page, "#clusters tfoot", "⚠ unassigned", "poor")
    page.get_by_role("button", name="Table: 12").click()
    shows(page, "#clusters tbody button", "41", "43", "44")
    type_threshold(page, 12)
    assert agrees(page)[-4:] == ["--threshold", "12", "--previous", "last.tsv"]
    # The same clusters as at 12, for which the earlier table has no numbers.
    type_threshold(page, 13)
    says(page, "#numbering", "keep their numbers", "above 44 are temporary")
    shows(page, "#clusters tbody button", "41", "43", "44")
    assert texts(page, "#command")[0].endswith("--threshold 13")
    at_12 = [row["cluster"] for row in table_on(page)]
    page.fill("#k", "4")
    shows(page, "#count", "4 clusters")
    moves = set(zip(at_12, (row["cluster"] for row in table_on(page)), strict=True))
    changed = sorted(move for move in moves if move[0] != move[1])
    assert [now for _, now in changed] == ["45", "46"] and changed[0][0] == changed[1][0]


@pytest.mark.parametrize("verb", [["tree"], ["cluster", "--threshold", "2,5"]])
def test_incomplete_genomes_have_their_notes_at_every_cut(run, show, agrees, patchy, verb):
    page, notes = show(run(*verb, patchy, *SINGLE, to="page.html")), set()
    for field, text in (("threshold", 3), ("threshold", 4.015625), ("k", 17), ("min-size", 2)):
        page.fill(f"#{field}", str(text))
        says(page, "#command", f" {text}")
        agrees(page)
        notes |= {row.get("note", "") for row in table_on(page)}
    # Half way between 4.01562 and 4.01563, which Python and JavaScript round differently.
    assert any("also within 4.01562 of cluster" in note for note in notes)


def test_two_thresholds_of_points_are_not_taken_for_one(run, show, agrees):
    Path("p.csv").write_text("name,x,y\na,0,0\nb,0,1\nc,5,0\nd,9,9\n")
    page = show(run("cluster", "p.csv", "--standardize", "--threshold", "1.0,2", to="page.html"))
    agrees(page)
    type_threshold(page, 0.00001)
    agrees(page)


def test_no_cut_merges_groups_that_have_no_distance(run, show, agrees):
    Path("near.tsv").write_text("first\tsecond\tdistance\na\tb\t1\nb\tc\t1\nd\te\t3\ne\tf\t4\n")
    options = ["--input-kind", "pairs", "--method", "single", "--threshold", 2]
    page = show(run("cluster", "near.tsv", *options, to="page.html"))
    counts(page, "#heat", 0)
    says(page, "main .remark", "2 groups have no distance")
    drag_cut(page, -300)  # past the end of the list
    shows(page, "#count", "2 clusters")
    agrees(page)
    for field, text, words in (
        ("threshold", "100", "stops at 4"),
        ("k", "1", "from 2 to 6"),
        ("k", "5", "No threshold"),
    ):
        page.fill(f"#{field}", text)
        says(page, "#fault", words)
    page.fill("#k", "3")
    shows(page, "#count, #left-out", "2 clusters", "1 lone sample")
    assert "--threshold" in agrees(page)


def test_halves_of_genomes_stay_apart_at_any_threshold(run, show, agrees, genomes):
    left = {f"s{n}": [*genomes[f"s{n}"][:200], *"N" * 200] for n in range(7)}
    right = {"s7": [*"N" * 200, *genomes["s7"][200:]]}
    path = fasta("halves.fasta", left | right)
    page = show(run("cluster", path, *SINGLE, "--align", "never", "--threshold", 5, to="page.html"))
    type_threshold(page, 1000)
    shows(page, "#count, #left-out", "1 cluster", "1 lone sample")
    agrees(page)
    assert table_on(page)[-1]["note"] == "no distance to any other"
    side = page.locator("#heat").bounding_box()["width"]
    page.hover("#heat", position={"x": 0.95 * side, "y": 0.05 * side})
    shows(page, "#tip :first-child", "No distance")


def test_a_tree_that_was_read_is_cut_as_draw_cuts_it(run, show, agrees):
    Path("t.nwk").write_text("(((a:1,b:1)95/100:2,(c:2,d:2)Felidae:1):2,(e:4,f:4):1);")
    page = show(run("draw", "t.nwk", "-k", 3, "--exclude", "f", to="page.html"))
    says(page, "#tree", "95/100", "Felidae")
    agrees(page)
    type_threshold(page, 2)
    shows(page, "#count, #left-out", "1 cluster", "3 lone samples")
    assert agrees(page)[:3] == ["phylocah", "draw", "t.nwk"]


def test_neighbouring_clusters_never_look_alike(show):
    # Numbered by name, the first and the tenth are the nearest two.
    points = pc.Points([0, *(4.0**k for k in range(2, 10)), 1], "abcdefghij")
    page = show(pc.find_clusters(points, k=10))
    paths = page.locator('.strip path[fill^="#"]')
    assert waited(lambda: len({path.get_attribute("fill") for path in paths.all()}) == 10)


def test_a_large_job_says_what_its_download_lacks(run, show, patchy, monkeypatch):
    monkeypatch.setattr("phylocah.view.page.neighbours._MOST_PAIRS", 100)
    page = show(run("tree", patchy, *SINGLE, to="page.html"))
    type_threshold(page, 3)
    says(page, "#lacking", "nearest and nearest_distance", "notes")
    assert waited(lambda: list(table_on(page)[0])) == ["name", "cluster", "settings"]


def test_the_cut_of_a_tree_with_estimated_distances_stays_where_it_is(run, show):
    options = ["-k", 2, "--align", "never", "--max-missing", 0.9]
    table = run("cluster", halves := fasta("halves.fasta", HALVES), *options, to="table.tsv")
    page = show(run("cluster", halves, *options, to="page.html"))
    says(page, "#fixed", "estimated")
    assert page.is_disabled("#threshold") and page.is_disabled("#k")
    page.click("#curve")
    x, y = centre(page.locator("#cut-handle"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y)
    page.mouse.up()
    assert download(page, "clusters") == table.read_bytes()
