"""Mutations and dates as jobs, and the methods that every tree has."""

import re
from pathlib import Path

import numpy as np
import pytest

import phylocah as pc

YEARS = range(2001, 2013)


@pytest.fixture
def outbreak(phylocah, related):
    """One lineage gains 4 mutations a year from 2000.5, and each sample has 4 more of its own."""
    (base,) = related(1, 1000, missing="").values()
    fasta = ""
    for k, year in enumerate(YEARS):
        sites = {*range(4 * k), *range(500 + 4 * k, 504 + 4 * k)}
        row = ("CGTA"["ACGT".index(c)] if at in sites else c for at, c in enumerate(base))
        fasta += f">y{year}\n{''.join(row)}\n"
    Path("a.fa").write_text(fasta)
    Path("m.csv").write_text("name,when\n" + "".join(f"y{year},{year}.5\n" for year in YEARS))
    return "tree", "a.fa", "--model", "snp", "--metadata", "m.csv", "--dates", "when"


def read_table(path):
    return [line.split("\t") for line in Path(path).read_text().splitlines()]


def test_dates_alone_build_root_and_date_a_tree(phylocah, outbreak):
    done = phylocah(*outbreak, "-o", "t.nwk", "--plot-dates", "d.tsv", "--mutations", "u.tsv")
    assert "rate of 4 differences a year" in done.err and "root in 2000.5" in done.err
    rows = read_table("d.tsv")[1:]
    assert {row[0]: float(row[2]) for row in rows} == pytest.approx(
        {f"y{y}": 4 * (y - 2000) for y in YEARS}
    )
    assert len(read_table("u.tsv")) - 1 == 4 * 11 + 4 * 12
    again = phylocah("draw", "t.nwk", *outbreak[4:], "--plot-dates", "d.svg", "--unit", "SNPs")
    assert "rate of 4 SNPs a year" in again.err
    assert "root in 2000.5" in Path("d.svg").read_text()


def test_dates_may_stand_in_the_headers(phylocah, outbreak):
    Path("b.fa").write_text(re.sub(r">y(\d+)", r">virus|y\1|\1.5", Path("a.fa").read_text()))
    job = "tree", "b.fa", "--model", "snp", "--names", "field:2", "--dates"
    for field in ("field:3", "field:last"):
        done = phylocah(*job, field)
        assert "rate of 4 differences a year" in done.err and "root in 2000.5" in done.err
    assert "no column 'field:4'. Give a table with --metadata" in phylocah(*job, "field:4").err
    phylocah(*job, "field:3", "--colour-by", "field:3", "-o", "b.svg")
    assert ">date<" in Path("b.svg").read_text()
    assert "field:last" in phylocah(*job, "date").err
    assert "field:last" not in phylocah("tree", "a.fa", "--dates", "date").err


def test_the_root_moves_only_when_asked(phylocah, outbreak):
    phylocah(*outbreak, "--outgroup", "y2012", "-o", "t.nwk")
    assert pc.regress_dates("t.nwk", "when", "m.csv").root_date is None
    assert pc.regress_dates("t.nwk", "when", "m.csv", root="dates").rate == pytest.approx(4)
    done = phylocah("draw", "t.nwk", *outbreak[4:], "--plot-dates", "d.svg")
    assert "no temporal signal" in done.err and "No temporal signal" in Path("d.svg").read_text()
    assert "2000.5" in phylocah("draw", "t.nwk", *outbreak[4:], "--root", "dates").err
    assert "--dates" in phylocah("draw", "t.nwk", "--root", "dates").err


def test_a_linkage_that_was_asked_for_is_refused_with_a_way_on(outbreak):
    options = {"metadata": "m.csv", "dates": "when", "method": "upgma", "bootstrap": 5}
    with pytest.raises(pc.PhylocahError) as caught:
        pc.build_tree("a.fa", **options)
    (remedy,) = caught.value.remedies()
    tree = pc.build_tree("a.fa", **options | remedy.options)
    assert tree.history.root == "dates" and tree.supports


def test_tips_without_a_date_are_named(outbreak):
    when = {f"y{year}": year + 0.5 for year in YEARS[:-2]} | {"y2011": "spring"}
    with pytest.warns(pc.PhylocahWarning) as notes:
        pc.build_tree("a.fa", metadata={"when": when}, dates="when")
    fields = {note.message.code: note.message.fields for note in notes}
    assert fields["dates.unread"]["cells"] == ["spring"]
    assert fields["dates.undated"]["names"] == ["y2011", "y2012"]


def test_the_mutations_of_a_tree_from_elsewhere():
    rows = {"d": "UAA", "spare": "GGG", "c": "UAA", "b": "CAG", "a x": "CAA", "e": "UAA"}
    sequences = pc.read_sequences(rows, align="never", names="header")
    assert list(pc.list_mutations("((((a_x,b),c),d),e);", sequences).rows())[1:] == [
        (1, "U", "C", "a_x .. b", 2, "no"),
        (3, "A", "G", "b", 1, "no"),
    ]
    for given, code in ((None, "dates.no-sequences"), (sequences, "dates.no-sequence-for")):
        with pytest.raises(pc.PhylocahError) as caught:
            pc.list_mutations("((z,b),c);", given)
        assert caught.value.code == code


@pytest.mark.parametrize("options", [{}, {"method": "nj", "root": "midpoint"}])
def test_every_tree_has_the_everyday_methods(options, tmp_path):
    square = [[0, 2, 6, 10], [2, 0, 6, 10], [6, 6, 0, 10], [10, 10, 10, 0]]
    tree = pc.build_tree(pc.DistanceMatrix(square, ["a 1", "b", "c", "d"]), **options)
    assert tree.to_newick() == "((('a 1':1,b:1):2,c:3):2,d:5);"
    assert np.array_equal([[tree.distance(x, y) for x in tree.names] for y in range(4)], square)
    clade = tree.common_ancestor("A_1", "c")
    assert (clade.names, clade.length, clade.depth) == (("a 1", "b", "c"), 2, 2)
    assert tree.common_ancestor(["b", "c"]).node == clade.node
    assert tree.take(["d", "b"]).to_newick() == tree.take([3, 1]).to_newick() == "(b:5,d:5);"
    assert tree.to_ete().get_distance("b", "c") == 6
    tree.save(tmp_path / "t.nwk")
    assert (tmp_path / "t.nwk").read_text().strip() == tree.to_newick()
    with pytest.raises(pc.PhylocahError, match="'bb' is not among"):
        tree.distance("bb", "c")
    pytest.importorskip("pandas")
    frame = tree.to_pandas()
    assert frame["name"].dropna().tolist() == list(tree.names) and frame["length"].sum() == 14
    assert frame["tips"][clade.node] == 3 and frame["parent"][2] == clade.node


def test_a_drawing_without_a_path_is_the_picture_for_a_notebook(tmp_path):
    pc.draw("((a:1,b:1):1,c:2);", tmp_path / "t.svg", k=2)
    assert pc.draw("((a:1,b:1):1,c:2);", k=2)._repr_svg_() == (tmp_path / "t.svg").read_text()
