"""What the pictures of a result say, through the public functions."""

import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import phylocah as pc
from phylocah.api import rendering
from phylocah.api.request.request import Request
from phylocah.errors import PhylocahWarning

LINE = pc.Points([0, 2, 10, 30, 34], ["a b", "c(d)", "e", "f", "g"])
MANY = list(map(str, range(5000)))


def check_look(options, names, paths):
    rendering.check_look(Request("tree", {**options, "outputs": paths}), pc.Words(names, names))


def texts(path):
    return [text.text for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture
def newick(tmp_path):
    def newick(text):
        (tmp_path / "tree.nwk").write_text(text)
        return pc.read_newick(tmp_path / "tree.nwk")

    return newick


@pytest.mark.parametrize(
    ("text", "origin"),
    [("(a:1,b:2,(c:1,d:5):1);", "midpoint"), ("((a:1,b:2):1,(c:1,d:5):1);", "root")],
)
def test_the_axis_names_no_root_that_the_tree_lacks(newick, tmp_path, text, origin):
    pc.draw(newick(text), [tmp_path / "tree.svg", tmp_path / "tree.txt"])
    assert f"Distance from the {origin}" in texts(tmp_path / "tree.svg")
    assert f"Distance from the {origin}" in (tmp_path / "tree.txt").read_text()


def test_safe_names_go_with_a_cut_and_with_metadata(tmp_path):
    look = {"k": 3, "safe_names": True, "metadata": {"host": {"a b": "cat"}}}
    for name in ("tree.svg", "tree.txt"):
        pc.draw(pc.cluster(LINE, "single"), tmp_path / name, **look)
    assert {"a_b", "cat (1)", "cut at 6 (3 clusters)"} <= set(texts(tmp_path / "tree.svg"))
    assert "[1] a_b\n" in (tmp_path / "tree.txt").read_text()


def test_every_threshold_of_a_table_is_drawn(tmp_path):
    table = pc.find_clusters(LINE, method="single", threshold=[3, 9, 500])
    for name in ("tree.svg", "tree.txt", "table.csv"):
        pc.save(table, tmp_path / name)
    titles = [
        "cut at 3 (1 cluster and 3 lone samples)",
        "cut at 9 (2 clusters)",
        "≤3",
        "≤9",
        "≤500",
    ]
    assert {*titles, "cut at 500, far above the root (1 cluster)"} <= set(
        texts(tmp_path / "tree.svg")
    )
    for row in csv.DictReader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines()):
        assert f"[{row['address']}] {row['name']}\n" in (tmp_path / "tree.txt").read_text()


def test_a_picture_counts_the_samples_that_it_leaves_out(tmp_path):
    genomes = {"a": "ACGTACGTAC", "b": "ACGTACGTAA", "c": "ACGTACGGGG", "poor": "ACGNNNNNNN"}
    with pytest.warns(PhylocahWarning, match="unassigned"):
        table = pc.find_clusters(genomes, model="snp", threshold=1)
    for name in ("tree.svg", "tree.txt"):
        pc.save(table, tmp_path / name)
        assert "unassigned, and not in this tree: 1" in (tmp_path / name).read_text()


@pytest.mark.parametrize("layout", ["rectangular", "circular"])
def test_a_tree_without_lengths_is_drawn_without_a_scale(newick, tmp_path, layout):
    pc.draw(newick("((a,b)90,(c,(d,e)),f);"), tmp_path / "tree.svg", layout=layout)
    shown = set(texts(tmp_path / "tree.svg")) - {"100", "support of a branch (%)"}
    assert shown == {*"abcdef", "90", "Branch lengths are not to scale"}


def test_a_few_missing_lengths_are_told(newick, tmp_path):
    with pytest.warns(PhylocahWarning, match="not to scale, because 2 branches have no"):
        pc.draw(newick("((a:1,b),(c:1,d:2):1);"), tmp_path / "tree.txt")
    assert not re.search(r"\d", (tmp_path / "tree.txt").read_text())


def test_supports_between_0_and_1_are_not_shown_as_1_percent(newick, tmp_path):
    with pytest.warns(PhylocahWarning, match="times 100"):
        pc.draw(newick("((a:1,b:1)0.29:1,(c:1,d:1)0.996:1);"), tmp_path / "tree.txt")
    assert re.findall(r"(\d+)┤", (tmp_path / "tree.txt").read_text()) == ["29", "99"]


def test_only_the_species_is_in_italics(tmp_path):
    names = ["Homo sapiens gb|BC021994.1|", "Gorilla gorilla gorilla", "NM_018947.6"]
    pc.draw(pc.cluster(pc.Points(np.arange(3), names)), tmp_path / "tree.svg", italic=True)
    written = ElementTree.parse(tmp_path / "tree.svg").iter("{http://www.w3.org/2000/svg}text")
    italic = {text.text for text in written if text.get("font-style") == "italic"}
    assert italic == {"Homo sapiens", "Gorilla gorilla gorilla"}


def test_a_species_in_italics_has_no_underscore(tmp_path):
    names = ["Homo_sapiens", "Mus_musculus_ENSP01", "NM_018947.6"]
    pc.draw(pc.cluster(pc.Points(np.arange(3), names)), tmp_path / "tree.svg", italic=True)
    shown = {text.strip() for text in texts(tmp_path / "tree.svg")}
    assert {"Homo sapiens", "Mus musculus", "ENSP01", "NM_018947.6"} <= shown


@pytest.mark.parametrize(
    ("look", "message"),
    [({"heatmap": True, "layout": "circular"}, "rectangular"), ({"max_tips": 2001}, "2,000 rows")],
)
def test_a_look_is_checked_without_a_tree_and_for_pictures_only(look, message):
    with pytest.raises(pc.PhylocahError, match=message):
        check_look(look, MANY, ["tree.nwk", "tree.PDF"])
    check_look(look, MANY, ["-", "tree.txt", "tree.html"])
    check_look({"max_tips": 9999}, MANY[:2000], ["tree.svg"])


def test_pictures_count_lone_samples_apart_as_the_summary_does(tmp_path):
    table = pc.find_clusters(LINE, method="single", threshold=3)  # which joins only 0 and 2
    assert "1 cluster and 3 lone samples" in table.description
    pc.save(table, tmp_path / "tree.txt", max_tips=2)
    drawn = (tmp_path / "tree.txt").read_text()
    assert "cut at 3 (1 cluster and 3 lone samples)" in drawn
    assert "2 clusters" not in drawn  # as the row that holds 30 and 34 might say
