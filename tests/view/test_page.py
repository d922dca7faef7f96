"""The page in real browsers: what it draws and tells, and how one moves around."""

from pathlib import Path

import numpy as np
import pytest

import phylocah as pc
from phylocah.view.style import palette
from tests.view.browsing import (
    NAMES,
    centre,
    counts,
    download,
    drag_cut,
    has_name,
    labels_on,
    picture_of,
    says,
    shows,
    texts,
    type_threshold,
    waited,
)

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.errors.PhylocahWarning")

AWKWARD_NAMES = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)> & <!--",
    "=SUM(A1;B1)",
    'it\'s "quoted" (a:b), [c]',
    "Être humain 人間 {{ 7 * 7 }}",
    "%_#\\$ tab\there \x07",
    "long" * 75,
]


@pytest.fixture
def primates(examples):
    return examples / "primates.fasta"


@pytest.fixture
def week(run):
    """The page of a second week. "lone" is 5 SNPs from a1, and b1 and b2 are far from the rest."""
    base = "ACGTTGCA" * 20

    def changed(*sites):
        return "".join("CGTA"["ACGT".index(c)] if k in sites else c for k, c in enumerate(base))

    sites = {"a1": [], "a2": [1], "lone": range(10, 15), "b1": range(20, 40)}
    new = {"a3": [1, 2], "a4": [1, 2, 3], "b2": range(20, 41)}
    for name, some in (("first.fasta", sites), ("second.fasta", sites | new)):
        Path(name).write_text("".join(f">{k}\n{changed(*at)}\n" for k, at in some.items()))
    days = {"a1": "03-01", "a2": "01-05", "a3": "03-21", "b1": "02-01", "b2": "03-30"}
    Path("days.csv").write_text(
        "name,taken\n" + "".join(f"{k},2024-{d}\n" for k, d in days.items())
    )
    options = ["--model", "snp", "--method", "single", "--threshold", 2, "--align", "never"]
    last = run("cluster", "first.fasta", *options, to="last.tsv")
    options += ["--previous", last, "--metadata", "days.csv"]
    return run("cluster", "second.fasta", *options, to="week.html")


def test_a_weekly_report_opens_with_what_changed(show, week):
    page = show(week, (390, 700))
    says(page, "#changes", "3 new", "Cluster 1 gained 2 new samples", "Cluster 2 appeared")
    assert centre(page.locator("#changes"))[1] < centre(page.locator("#search"))[1]
    shows(page, "#tree .name:has-text('✚') > :first-child", "a3", "a4", "b2")
    shows(page, "#clusters td.new", "2", "1", "")
    assert "✚ new (3)" in picture_of(page).itertext()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_cluster_lists_its_members_along_a_timeline(show, week):
    page = show(week)
    spans = ["2024-01-05 to 2024-03-21; none for 1 sequence", "2024-02-01 to 2024-03-30"]
    shows(page, "#clusters .timeline title", *(f"taken: {span}" for span in spans), "No taken")
    page.click("#clusters tbody tr")
    says(page, "#card h2", "Cluster 1: 4 sequences, 2 new")
    shows(page, "#members button", "a2", "a1", "✚ a3", "✚ a4")
    old, new = (page.locator(f"#card .{kind}").get_attribute("d") for kind in ("old", "fresh"))
    first, second, last = (float(bar.split()[0]) for bar in (old + new).split("M")[1:])
    assert (second - first) / (last - first) == pytest.approx(56 / 76, abs=0.02)  # days
    assert download(page, "members") == b"a2\na1\na3\na4\n"
    page.keyboard.press("Escape")
    counts(page, "#card:visible", 0)


def test_a_search_shows_the_cluster_and_the_nearest_with_their_unit(show, week):
    page = show(week)
    page.fill("#search", "lone")
    says(page, "#tip", "Alone, with the number 3", "Nearest: a1, at 5 differences")
    shows(page, "#nearest button", "a1", "a2", "✚ a3", "✚ a4", "b1")
    shows(page, "#nearest td:last-child", *(f"{n} differences" for n in (5, 6, 7, 8, 25)))
    page.click("#nearest tr:nth-child(3)")
    says(page, "#card", "New since the previous table", "taken: 2024-03-21", "1 difference")
    page.click("#card [data-cluster]")
    counts(page, "#members tr", 4)


def test_a_tree_without_lengths_shows_none(show, tmp_path):
    (tmp_path / "tree.nwk").write_text("((a,b)90,(c,d),e);")
    page = show(pc.read_newick(tmp_path / "tree.nwk"))
    assert set(texts(page, "#tree text")) == {*"abcde", "90", "Branch lengths are not to scale"}
    for key in ("ArrowDown", "ArrowLeft"):
        page.press("#stage", key)
    shows(page, "#tip div", "2 tips", "a to b", "Support: 90%")


def hover_heat(page, across, down):
    page.locator("#heat").scroll_into_view_if_needed()
    side = page.locator("#heat").bounding_box()["width"]
    page.hover("#heat", position={"x": across * side, "y": down * side})


def test_one_far_tip_does_not_take_all_the_colours_of_the_heat_map(show):
    page = show(pc.cluster(pc.Points([*range(14), 1000])))
    sign, top = waited(lambda: page.inner_text("#heat-top")).split()
    assert sign == "≥"
    assert 13 <= float(top) < 50
    hover_heat(page, 0.99, 0.01)
    shows(page, "#tip :first-child", "1,000")


def test_the_heat_map_tells_the_distance_under_the_pointer(show):
    page = show(pc.cluster(pc.Points([10, 0, 11.5], ["a", "b", "c"])))
    shows(page, NAMES, "a", "c", "b")
    hover_heat(page, 0.9, 0.5)
    shows(page, "#tip div", "11.5", "c", "b")


def test_search_opens_folds_and_goes_to_each_match(show, primates):
    page = show(pc.build_tree(primates))
    page.focus("#stage")
    for key in ("ArrowDown", "ArrowLeft", "ArrowLeft", "Enter", "/"):
        page.keyboard.press(key)
    waited(lambda: "Homo_sapiens" not in texts(page, NAMES))
    page.keyboard.type("HOMO SAP")
    shows(page, "#found", "1 found")
    has_name(page, "Homo_sapiens")
    page.fill("#search", "macaca")
    page.keyboard.press("Enter")
    says(page, "#found", "1 of ")
    says(page, "#card h2", "Macaca")
    page.fill("#search", ".*")
    shows(page, "#found", "0 found")


def test_a_fork_shows_its_details_and_folds(show, primates):
    tree = pc.build_tree(primates, bootstrap=10)
    page = show(tree)
    rows = page.locator("#tree .name")
    level = pc.distances(primates)["Homo_sapiens", "Pan"]
    type_threshold(page, level)
    x = centre(page.locator("#cut-line"))[0]
    y = np.mean([centre(rows.filter(has_text=name))[1] for name in ("Homo_sapiens", "Pan")])
    page.mouse.move(x, y)
    support = tree.support[tree.parent[tree.names.index("Pan")]]
    says(
        page,
        "#tip",
        "2 tips",
        f"level: {level:.5g}",
        f"t: {level / 2:.5g}",
        f"Bootstrap support: {support:g}%",
    )
    page.mouse.click(x, y)
    counts(page, NAMES, 11)
    page.click("#unfold")
    counts(page, NAMES, 12)


def test_left_goes_on_from_a_click_and_escape_closes(show):
    page = show(pc.cluster(pc.Points([0, 1, 20, 22], [*"abcd"])))
    page.mouse.click(*centre(page.locator(NAMES).nth(3)))
    shows(page, "#card h2 span", "d")
    page.keyboard.press("ArrowLeft")
    says(page, "#tip", "2 tips", "c to d")
    page.keyboard.press("Escape")
    counts(page, "#tip:visible, #tree circle, #card:visible", 0)


def test_identical_items_fold_as_one_clade(show):
    page = show(pc.cluster(pc.Points([0, 0, 0, 0, 0, 9])))
    type_threshold(page, 0)
    y = centre(page.locator("#tree .name").nth(1))[1]
    page.mouse.click(centre(page.locator("#cut-line"))[0] - 1, y)
    shows(page, NAMES, "1…", "6")


def test_metadata_colours_the_tree_and_its_picture(show):
    metadata = {"host": {"1": "cat", "2": "cat"}, "<b>": {"1": "<i>", "2": "x", "3": "x"}}
    page = show(pc.cluster(pc.Points([0, 1, 5])), metadata=metadata, colour_by="<B>")
    shows(page, "#legend .row > *", "<b>", "<i> (1)", "x (2)")
    page.select_option("#colour", label="host")
    shows(page, "#legend .row > *", "host", "cat (2)", "no value (1)")
    assert "cat (2)" in picture_of(page).itertext()
    assert download(page, "png").startswith(b"\x89PNG")


def attributes(page, selector, name):
    script = "(all, name) => all.map((element) => element.getAttribute(name))"
    return page.locator(selector).evaluate_all(script, name)


def test_clusters_join_metadata_when_asked_for_and_never_in_its_colours(show):
    metadata = {"country": {"1": "Mali", "2": "Mali", "3": "Guinea"}}
    page = show(pc.cluster(pc.Points([0, 1, 5])), metadata=metadata)
    shows(page, ".strip text", "country")
    assert not any("cluster" in text or "cut at" in text for text in picture_of(page).itertext())
    type_threshold(page, 2)
    shows(page, ".strip text", "country", "cluster")
    assert "cluster" in picture_of(page).itertext()
    of_clusters = attributes(page, ".strip:nth-of-type(2) path, #clusters path", "fill")
    assert len(of_clusters) > 2
    assert not set(of_clusters) & set(palette.COLOURS)


def test_a_clade_is_not_coloured_by_one_of_its_tips(show):
    page = show(pc.cluster(pc.Points([0, 1, 3, 7, 15])), metadata={"ward": {"1": "A"}})
    [drawn] = waited(lambda: attributes(page, f"#tree > [stroke='{palette.COLOURS[0]}']", "d"))
    assert drawn.count("M") == 1  # the tip's own branch


@pytest.mark.parametrize("tips", [30, 600])
def test_values_past_the_ninth_have_their_shapes_in_the_tree(show, tips):
    wards = {str(n + 1): f"ward {n % 30}" for n in range(tips)}
    page = show(pc.cluster(pc.Points(np.arange(tips))), metadata={"ward": wards}, colour_by="ward")

    def symbols(where):
        found = (attributes(page, f"{where} path[class]", name) for name in ("fill", "class"))
        return set(zip(*found, strict=True))

    waited(lambda: len(symbols("#legend")) == 30 and symbols(".strip") == symbols("#legend"))


def test_the_page_takes_the_labels_strips_and_groups_of_a_picture(show):
    names = [str(n) for n in range(1, 10)]
    metadata = {
        "label": {"1": "first"},
        "day": {name: f"2024-01-0{name}" for name in names},
        "kind": {name: "Aus bus" if name < "3" else "Cus dus" for name in names},
    }
    look = {"label_by": "label", "colour_by": ["day", "kind"], "group_by": "kind"}
    page = show(pc.cluster(pc.Points(np.arange(9) ** 2)), metadata=metadata, **look)
    shows(page, ".strip text", "day", "kind")
    says(page, "#legend", "2024-01-01", "2024-01-09", "Aus bus (2)")
    page.fill("#search", "first")
    says(page, "#card h2", "first")
    for key in ("ArrowLeft", "Enter"):
        page.press("#stage", key)
    has_name(page, "Aus bus (2)")


def test_after_back_the_controls_tell_what_the_tree_shows(show, each_browser, tmp_path):
    metadata = {"host": {"1": "cat"}, "ward": {"1": "A"}}
    page = show(pc.cluster(pc.Points([0, 1, 5, 20])), metadata=metadata)
    page.select_option("#colour", label="ward")
    page.fill("#k", "4")
    page.fill("#search", "3")
    (other := tmp_path / "other.html").write_text("<!doctype html><title>Other</title>")
    page.goto(other.as_uri())
    if each_browser.browser_type.name == "chromium":
        page.go_back()
    else:  # Firefox kept the page, so there is no load for `go_back` to wait for
        page.evaluate("history.back()")
    counts(page, "#legend b", 1)
    k, search = page.evaluate("['k', 'search'].map((id) => document.getElementById(id).value)")
    shows(page, "#legend b", *texts(page, "#colour option:checked"))
    shows(page, "#count", f"{k} clusters")
    shows(page, "#found", "1 found" if search else "")


def test_names_stay_text_and_whole_in_a_picture(show, tmp_path):
    points = pc.Points(np.arange(7) ** 2, AWKWARD_NAMES)
    tree = pc.cluster(points)
    page = show(tree)
    for name in AWKWARD_NAMES[:5]:
        has_name(page, name)
    assert download(page, "newick").decode() == pc.to_newick(tree) + "\n"
    page.fill("#k", "3")
    shows(page, "#count", "3 clusters")
    pc.save(pc.find_clusters(points, k=3), tmp_path / "table.tsv")
    assert download(page, "clusters") == (tmp_path / "table.tsv").read_bytes()
    page.fill("#search", "etre")
    shows(page, "#found", "1 found")
    counts(page, "img", 0)
    (picture := tmp_path / "tree.svg").write_bytes(download(page, "svg"))
    page.goto(picture.as_uri())
    assert {*AWKWARD_NAMES[:5], AWKWARD_NAMES[6]} <= set(texts(page, ".name > :first-child"))
    ends = page.locator("text").evaluate_all(
        "all => all.map((t) => t.getBoundingClientRect().right)"
    )
    assert max(ends) <= float(page.get_attribute("svg", "width"))


@pytest.mark.parametrize("method", ["upgma", "nj"])
@pytest.mark.parametrize("values", [[4], [4, 7], [4, 4, 4]])
def test_the_smallest_trees(show, values, method):
    page = show(pc.build_tree(pc.Points(values), method=method))
    page.focus("#stage")
    for key in ("ArrowDown", "ArrowLeft", "Enter", "+", "Enter", "0"):
        page.keyboard.press(key)
    counts(page, NAMES, len(values))
    counts(page, "#cut-line", method == "upgma")
    if method == "upgma":
        type_threshold(page, 3)
        shows(page, "#count", "1 cluster" if values[1:] else "0 clusters")


def test_in_a_low_window_a_small_tree_opens_with_its_names(show):
    page = show(pc.cluster(pc.Points(np.arange(45))), (1366, 640), metadata={"ward": {"1": "A"}})
    counts(page, NAMES, 45)
    assert centre(page.locator(NAMES).last)[1] < 600
    counts(show(pc.cluster(pc.Points(np.arange(80)))), NAMES, 80)


def test_a_ladder_of_20000_tips_draws_only_what_can_be_seen(show, tmp_path):
    tree = pc.cluster(pc.Points(np.arange(20_000.0) ** 2), "single")
    page = show(tree)
    assert (tmp_path / "page.html").stat().st_size < 3e6
    assert len(page.inner_html("#tree")) < 200_000
    says(page, "aside", "240 bins")
    drag_cut(page, -300)
    assert labels_on(page) == tree.cut(threshold=float(page.input_value("#threshold"))).tolist()
    page.fill("#search", "12345")
    has_name(page, "12345")
    says(page, "#tip", "Nearest: 12344, at 24,687")  # 12344² - 12343²
    page.mouse.move(400, 700)
    page.mouse.down()
    page.mouse.move(400, 5)
    page.mouse.up()
    waited(lambda: texts(page, NAMES), lambda names: min(map(int, names)) > 12345)


@pytest.fixture
def fingers(each_browser):
    if each_browser.browser_type.name != "chromium":
        pytest.skip("Playwright cannot touch the screen in Firefox")


def test_on_a_phone_a_tap_tells_before_it_folds(show, fingers):
    page = show(pc.cluster(pc.Points([0, 0, 0, 0, 4, 9], [*"abcdef"])), (390, 740))
    page.fill("#search", "c")
    for _ in range(2):
        page.touchscreen.tap(*centre(page.locator("#tree circle")))
        shows(page, "#tip :first-child", "c")
        counts(page, NAMES, 6)
    type_threshold(page, 4)
    fork = centre(page.locator("#cut-line"))[0], centre(page.locator(NAMES).nth(3))[1]
    page.touchscreen.tap(*fork)
    shows(page, "#tip :first-child", "5 tips")
    counts(page, NAMES, 6)
    page.touchscreen.tap(*fork)
    shows(page, NAMES, "a…", "f")


def test_on_a_phone_a_finger_drags_the_cut_and_two_zoom(show, fingers, primates):
    page = show(pc.build_tree(primates), (360, 740))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    screen = page.context.new_cdp_session(page)

    def touch(*moments):
        for number, fingers in enumerate([*moments, []]):
            kind = "touchEnd" if not fingers else "touchMove" if number else "touchStart"
            points = [{"x": x, "y": y} for x, y in fingers]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    x, y = centre(page.locator("#cut-handle"))
    before = int(page.input_value("#k"))
    touch(*([(x - step, y)] for step in (0, 25, 50, 75)))
    waited(lambda: int(page.input_value("#k")) < before)
    touch(*([(250, y + 200 - step), (250, y + 200 + step)] for step in (30, 50, 70, 90)))
    waited(lambda: len(texts(page, NAMES)) < 12)
