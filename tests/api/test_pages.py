"""What the page says, which needs no browser."""

import base64
import html
import json
import re
import shlex

import numpy as np
import pytest

import phylocah as pc
from phylocah.api import pages
from phylocah.api.request.request import Request

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.errors.PhylocahWarning")

_WHOLE = "".join(np.random.default_rng(0).choice(list("ACG"), 400))
# The two halves share no site, so their distance can only be estimated.
HALVES = {
    "whole": _WHOLE,
    "other": "TTT" + _WHOLE[3:],
    "left": _WHOLE[:199] + "T" + "N" * 200,
    "right": "N" * 200 + _WHOLE[200:398] + "TT",
}


def tree_page(tree, options, table):
    return pages.write_page(tree, Request("save", options), table)


def words(tree, element):
    found = re.search(rf'id="{element}">([^<]*)', tree_page(tree, {}, None))
    return found and html.unescape(found[1])


@pytest.fixture
def primates(examples):
    return examples / "primates.fasta"


def test_the_methods_tell_what_was_done(primates):
    tree = pc.build_tree(primates, model="k80", gamma=0.5, method="bionj", bootstrap=3, seed=77)
    methods = words(tree, "methods")
    for fact in (
        "12 DNA sequences",
        "898 aligned sites",
        "K80 model (Kimura 1980)",
        "shape 0.5",
        "pairwise deletion",
        "BIONJ (Gascuel 1997)",
        f"phylocah {pc.__version__}",
        "unrooted",
        "3 bootstrap replicates (random seed 77; Felsenstein 1985)",
    ):
        assert fact in methods


def test_the_methods_claim_nothing_that_was_not_done(primates):
    tree = pc.build_tree(primates, model="p", method="single", gaps="complete")
    assert "left out for their gaps" in words(tree, "methods")
    assert not re.search("gamma|bootstrap|seed|pairwise deletion|root", words(tree, "methods"))
    assert "<li>" not in tree_page(tree, {}, None)


def test_the_methods_tell_where_the_root_is(primates):
    midpoint = pc.build_tree(primates, method="nj", root="midpoint")
    assert "rooted at its midpoint" in words(midpoint, "methods")
    assert "on the outgroup Pan." in words(pc.build_tree(primates, outgroup="Pan"), "methods")


def test_a_tree_without_levels_says_why_it_has_no_cut(primates, tmp_path):
    assert "nj gives no merge levels" in words(pc.build_tree(primates, method="nj"), "no-cut")
    assert "rerooted" in words(pc.build_tree(primates, outgroup="Pan"), "no-cut")
    (tmp_path / "tree.nwk").write_text("((a:1,b:1):1,c:2);")
    assert "without the distances" in words(pc.read_newick(tmp_path / "tree.nwk"), "no-cut")
    # The midpoint of a dendrogram is its own root.
    assert words(pc.build_tree(primates, root="midpoint"), "no-cut") is None


@pytest.mark.parametrize("method", ["upgma", "nj"])
def test_the_methods_tell_dropped_sequences_from_incomplete_ones(method):
    base = "ACGTTGCA" * 5
    genomes = {"a": base, "b": "T" + base[1:], "c": "TT" + base[2:], "far": "CATGGTAC" * 5}
    page = tree_page(
        pc.build_tree(genomes, method=method, model="jc69", undefined="drop"), {}, None
    )
    assert "Undefined distances led to leaving out another 1 sequence." in page
    assert "sites missing" not in page
    assert 'id="complete"' not in page
    genomes["poor"] = base[:12] + "N" * 28
    methods = words(
        pc.build_tree(genomes, method=method, model="jc69", undefined="drop"), "methods"
    )
    assert "leaving out another 1 sequence." in methods
    assert "included 1 sequence with more than 50%" in methods


def test_the_same_tree_gives_the_same_page(primates):
    first, second = (tree_page(pc.build_tree(primates), {}, None) for _ in range(2))
    assert first == second


def data_in(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])


def test_the_page_follows_the_options_of_pictures(phylocah, tmp_path):
    (tmp_path / "t.nwk").write_text("(a:3,(b:2,(c:1,d:1)70:1)69:1);")

    def drawing(*options):
        assert phylocah("draw", "t.nwk", *options, "-o", "page.html").code == 0
        data = data_in((tmp_path / "page.html").read_text())
        shown = data["drawings"][0]
        return shown | {"tips": "".join(data["names"][k] for k in shown["samples"])}, data["unit"]

    plain, unit = drawing()
    assert (plain["tips"], plain["support"], unit) == ("abcd", {"2": "69", "4": "70"}, "")
    styled, unit = drawing("--ladderize", "--min-support", 70, "--unit", "My")
    assert (styled["tips"], styled["parent"]) == ("cdba", [-1, 0, 1, 2, 2, 1, 0])
    assert (styled["support"], styled["axis"], unit) == ({"2": "70"}, "Height (My)", "My")
    assert styled["newick"] == plain["newick"] and "under 70%" in styled["summary"]
    assert "in percent" in phylocah("draw", "t.nwk", "--min-support", 0.7, "-o", "page.html").err


def test_a_ladderized_heat_map_follows_its_tips():
    tree = pc.build_tree(pc.Points([0, 10, 11], "abc"))
    data = data_in(tree_page(tree, {"ladderize": True}, None))["drawings"][0]
    shares = np.frombuffer(base64.b64decode(data["heat"]["shares"]), "<f4")
    assert data["samples"] == [1, 2, 0]
    assert (shares[:3] * data["heat"]["top"]).round().tolist() == [0, 1, 10]


def test_a_page_does_not_tell_where_files_are_kept(phylocah, primates, tmp_path):
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data" / "apes.csv").write_text("name,kind\nPan,ape\n")
    (tmp_path / "out.txt").write_text("Gorilla\n")
    options = ["--metadata", "my data/apes.csv", "--exclude", tmp_path / "out.txt", "--threads", 1]
    options += ["--save-alignment", "kept.fasta", "--gamma", 2]
    assert phylocah("tree", primates, *options, "-o", "page.html").code == 0
    page = (tmp_path / "page.html").read_text()
    assert str(tmp_path) not in page
    assert str(primates.parent) not in page
    words = shlex.split(data_in(page)["command"]["start"])
    assert words[:3] == ["phylocah", "cluster", "primates.fasta"]
    assert dict(zip(words[3::2], words[4::2], strict=True)) == {
        "--metadata": "my data/apes.csv",
        "--exclude": "out.txt",
        "--gamma": "2",
        "--model": "jc69",
        "--method": "upgma",
    }


def test_the_page_of_a_large_single_linkage_job_measures_no_more_pairs(monkeypatch):
    table = pc.find_clusters(pc.Points(np.arange(6000.0) ** 2), method="single", threshold=9)
    measured, block = [], pc.Points.block

    def counting(self, rows, columns):
        measured.append(len(rows) * len(columns))
        return block(self, rows, columns)

    monkeypatch.setattr(pc.Points, "block", counting)
    data = data_in(tree_page(table.dendrogram, {}, table))
    assert sum(measured) < 2e6  # the heat map's sample, of 36 million
    assert data["nearest"][10] == [9, 100 - 81]


def test_profiles_are_spoken_of_in_their_own_words(phylocah, tmp_path):
    rows = [["FILE", *(f"locus{n}" for n in range(12))]]
    rows += [
        [name, *alleles]
        for name, alleles in zip("abc", ["1" * 12, "12" * 6, "123" * 4], strict=True)
    ]
    (tmp_path / "alleles.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    assert phylocah("tree", "alleles.tsv", "--input-kind", "profiles", "-o", "page.html").code == 0
    page = (tmp_path / "page.html").read_text()
    for phrase in ("Tree of 3 profiles", "Missing loci", "What each profile lacks", "Loci read"):
        assert phrase in page


def test_the_page_and_the_file_have_the_same_methods(phylocah, primates, tmp_path):
    options = ["--method", "nj", "--methods", "m.txt", "-o", "page.html"]
    assert phylocah("tree", primates, *options).code == 0
    page = html.unescape((tmp_path / "page.html").read_text())
    lines = set((tmp_path / "m.txt").read_text().splitlines()) - {"", "References"}
    assert len(lines) == 3 and all(line in page for line in lines)


def test_a_tree_drawn_from_its_midpoint_says_so(primates):
    unrooted = pc.build_tree(primates, method="nj")
    assert "unrooted. It is drawn from its midpoint" in tree_page(unrooted, {}, None)
    assert 'id="unrooted"' not in tree_page(pc.root_at_midpoint(unrooted), {}, None)


def test_options_that_would_do_nothing_get_a_note(primates, tmp_path):
    look = {"layout": "circular", "height": "9cm", "ladderize": True, "page_title": "<Apes>"}
    with pytest.warns(pc.PhylocahWarning) as notes:
        pc.build_tree(primates, outputs=tmp_path / "page.html", **look)
    assert [note.message.fields["option"] for note in notes] == ["layout", "height"]
    assert ">&lt;Apes&gt;</h1>" in (tmp_path / "page.html").read_text()
    with pytest.warns(pc.PhylocahWarning) as notes:
        pc.build_tree(primates, outputs=tmp_path / "tree.nwk", page_title="Apes")
    assert [note.message.code for note in notes] == ["page.title-without-page"]


def test_too_many_mutations_are_left_out(primates, monkeypatch):
    tree = pc.build_tree(primates)
    assert data_in(tree_page(tree, {}, None))["drawings"][0]["mutations"]["changes"]
    monkeypatch.setattr("phylocah.view.page.mutations._MOST_STORED", 1000)
    assert data_in(tree_page(tree, {}, None))["drawings"][0]["mutations"] == {}


def test_a_tree_with_estimated_distances_has_no_cut_line():
    tree = pc.build_tree(HALVES, align="never", max_missing=0.9)
    assert tree.history.estimates.unshared == 1
    page = tree_page(tree, {"max_missing": 0.9}, None)
    assert data_in(page)["cutting"] is None
    assert "an estimate must not link" in page


def test_the_methods_give_the_rate_and_the_date_of_the_root(phylocah, tmp_path):
    """One change a year in 1,000 sites, from a root in 2000."""
    random = np.random.default_rng(0)
    root, records = "".join(random.choice(list("ACG"), 1000)), {}
    for k in range(1, 13):
        records[f"s{k}"] = root[: 40 * k] + "T" * k + root[41 * k :]
    (tmp_path / "in.fasta").write_text("".join(f">{n}\n{text}\n" for n, text in records.items()))
    years = "".join(f"s{k},{2000 + k}.0\n" for k in range(1, 13))
    (tmp_path / "dates.csv").write_text(f"name,date\n{years}")
    options = ["--model", "p", "--metadata", "dates.csv", "--dates", "date", "--methods", "m.txt"]
    assert phylocah("tree", "in.fasta", *options, "-o", "page.html").code == 0
    for file in ("m.txt", "page.html"):
        said = (tmp_path / file).read_text("utf-8")
        assert "a rate of 0.001 differences per site per year and a root date of 2000.00." in said


def test_the_methods_drop_the_rate_with_the_root_that_gave_it():
    tree = "(" + ",".join(f"s{k}:{k}" for k in range(1, 13)) + ");"
    dates = {"date": {f"s{k}": f"{2000 + k}.0" for k in range(1, 13)}}
    dated = pc.regress_dates(tree, "date", dates).tree
    assert "a rate of 1 units of length per year" in words(dated, "methods")
    assert "a rate of" not in words(pc.root_on_outgroup(dated, ["s12"]), "methods")
