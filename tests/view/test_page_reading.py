"""Reading a page in Chromium: search, mutations, keys, figures and the printed report."""

import shutil
import subprocess
from datetime import date

import numpy as np
import pytest

import phylocah as pc
from tests.view.browsing import NAMES, counts, drag_cut, picture_of, says, shows, texts, waited

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.errors.PhylocahWarning")


@pytest.fixture(scope="module")
def each_browser(chromium):
    return chromium


def test_search_takes_an_exact_name_then_the_metadata_and_leaves_the_zoom(show):
    names = [f"s{n}" for n in range(50, 0, -1)]
    wards = {"s3": "ICU", "s4": "ICU 2"}
    page = show(pc.cluster(pc.Points(np.arange(50), names)), metadata={"ward": wards})
    page.fill("#search", "S1")
    shows(page, "#found", "11 found")
    shows(page, "#card h2 span", "s1")
    counts(page, NAMES, 50)
    page.fill("#search", "nowhere")
    counts(page, "#card:visible", 0)
    page.fill("#search", "icu")
    shows(page, "#found", "2 found, 2 by metadata")
    page.fill("#search", "ward=icu")
    shows(page, "#card:visible h2 span", "s3")


def test_a_branch_lists_its_mutations(show):
    base = "ACGTTGCA" * 5
    ape = base[:2] + "A" + base[3:]
    genomes = {"a": ape, "b": ape[:-1] + "G", "c": base, "d": base, "out": "TT" + base[2:]}
    page = show(pc.build_tree(genomes, model="p", method="nj", outgroup="out", align="never"))
    page.fill("#search", "b")
    shows(page, "#mutations", "1 mutation on its branch: A40G")
    page.press("#stage", "ArrowLeft")
    shows(page, "#mutations", "1 mutation on its branch: G3A")


def test_two_samples_differ_where_both_have_a_letter(show, related):
    genomes = related(9, 203, seed=2, rate=0.05, missing="N-R")
    genomes["s1"] = "N" * 30 + genomes["s1"][30:-20] + "N" * 20
    page = show(pc.build_tree(genomes, method="nj", align="never", trim_ends=3), ladderize=True)
    page.fill("#search", "s1")
    for other in genomes.keys() - {"s1"}:
        sites = list(enumerate(zip(genomes["s1"], genomes[other], strict=True), 1))[3:-3]
        expected = [f"{site}{a}{b}" for site, (a, b) in sites if len({a, b} & set("ACGT")) == 2]
        page.fill("#other", other)
        says(page, "#differing", f"from {other} at {len(expected)} site")
        assert texts(page, "#differences tbody tr")[:50] == expected[:50]


def test_a_long_key_says_so_and_a_folded_clade_shows_its_shares(show):
    wards = {str(n + 1): f"a ward with the long name {n}" for n in range(30)}
    metadata = {"ward": wards, "host": {name: "cat" if int(name) > 6 else "dog" for name in wards}}
    page = show(pc.cluster(pc.Points(np.arange(30))), metadata=metadata, colour_by="ward")
    says(page, "#whole-legend:visible", "more in the key")
    page.click("#whole-legend")
    assert page.evaluate("legend.scrollHeight <= legend.clientHeight")
    page.select_option("#colour", label="host")
    for key in ["ArrowDown", *["ArrowLeft"] * 8, "Enter"]:
        page.press("#stage", key)
    says(page, "#tree .name", "30 tips", "cat 80%, dog 20%")


def test_a_figure_says_how_many_tips_it_lacks(show):
    page = show(pc.cluster(pc.Points(np.arange(40))))
    assert "This figure" not in "".join(picture_of(page).itertext())
    page.click("#rows-in")
    assert "This figure shows 20 of 40 tips." in picture_of(page).itertext()


def test_cuts_in_snps_are_whole_numbers_under_any_linkage(show, related):
    page = show(pc.build_tree(related(12, 60, rate=0.03), model="snp", align="never"))
    page.fill("#threshold", "0")
    drag_cut(page, -333)
    assert page.input_value("#threshold").isdigit()
    for k in "2345678":
        page.fill("#k", k)
        assert "." not in page.input_value("#threshold") + texts(page, "#cut-words")[0]


def test_a_report_leads_to_its_clusters_and_prints_on_a4(show, tmp_path):
    places = [1000 * (n // 2) + n % 2 for n in range(120)] + [-500]
    rule = {"method": "single", "threshold": 2}
    pc.save(pc.find_clusters(pc.Points(places), **rule), last := tmp_path / "last.tsv")
    table = pc.find_clusters(pc.Points([*places, 6002]), previous=last, **rule)
    days = {"day": {"1": "2024-01-05", "122": "2024-03-30"}}
    page = show(table, page_title="Week 2", metadata=days)
    shows(page, "h1", "Week 2")
    assert abs(date.fromisoformat(page.get_attribute("time", "datetime")) - date.today()).days < 2
    shows(page, "#count, #left-out", "60 clusters", "1 lone sample")
    shows(page, "#dates text", "2024-01-05", "2024-03-30")
    page.fill("#k", "2")
    page.click("#changes button")
    says(page, "#card h2", "Cluster 7: 3 items")
    waited(lambda: texts(page, "#tree > text"), lambda ticks: "1" in ticks and "200" not in ticks)
    page.pdf(path=(pdf := tmp_path / "report.pdf"), prefer_css_page_size=True)
    if not shutil.which("pdftotext"):
        pytest.skip("there is no pdftotext on PATH")
    assert "(A4)" in subprocess.check_output(["pdfinfo", pdf], text=True)
    printed = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True)
    order = ["Week 2", "Cluster 7 gained 1 new sample", "Size", "Methods", "cut at 2"]
    assert sorted(order, key=printed.index) == order
    assert printed.count("No day") == 58  # every row, and not only the first that the page lists
    assert "This figure shows" not in printed and "Threshold" not in printed
