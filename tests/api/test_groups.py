"""Choosing samples, and setting them beside what is known of them: groups, best hits, tables."""

import csv
from itertools import combinations
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import phylocah as pc

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")

SNPS = {"a1": 0, "a2": 1, "a3": 3, "b1": 10, "b2": 12, "c1": 13, "ref": 40}
METADATA = """id,species,date,cluster
a1,Aus aus,02/03/2021,x
a2,Aus aus,25/02/2021,x
a3,Aus aus,01/04/2021,=1+1
b1,Aus bus,03/03/2021,y
b2,Aus bus,,y
c1,Aus cus,04/03/2021,y
ref,,,
"""
INPUT = ("in.fa", "--align", "never", "--model", "snp")
KNOWN = ("--metadata", "m.csv")


@pytest.fixture
def run(phylocah):
    rows = (f">{name}\n{'C' * n + 'A' * (40 - n) + 'GT' * 10}\n" for name, n in SNPS.items())
    Path("in.fa").write_text("".join(rows))
    Path("m.csv").write_text(METADATA)

    def table(*arguments):
        result = phylocah(*arguments)
        assert result.code == 0, result.err
        return list(csv.DictReader(result.out.splitlines(), delimiter="\t"))

    return table


@pytest.mark.parametrize(
    ("choice", "kept"),
    [
        (["--exclude", "ref"], "a1 a2 a3 b1 b2 c1"),
        (["--exclude", "ref,A1", "--exclude", "c1"], "a2 a3 b1 b2"),
        (["--only", "list.txt"], "a1 b1 c1"),
        (["--only", "species=aus_aus,Aus cus", "--exclude", "a2"], "a1 a3 c1"),
        (
            ["--only", "species=Aus aus", "--only", "species=Aus bus", "--only", "cluster=y"],
            "b1 b2",
        ),
    ],
)
def test_every_verb_keeps_only_what_is_chosen(run, phylocah, choice, kept):
    Path("list.txt").write_text("# controls\nc1\n\n>a1\nb1\ngone\n")
    choice, kept = [*choice, *KNOWN], kept.split()
    assert [row[""] for row in run("dist", *INPUT, *choice)] == kept
    assert [row["name"] for row in run("cluster", *INPUT, "-k", 2, *choice)] == kept
    assert sorted(pc.read_tree(phylocah("tree", *INPUT, *choice).out).names) == kept
    assert f"{len(kept)} DNA sequences" in phylocah("explain", *INPUT, *choice).err
    phylocah("tree", *INPUT, "-o", "all.nwk")
    assert sorted(pc.read_tree(phylocah("draw", "all.nwk", "-o", "-", *choice).out).names) == kept
    assert f"tips\t{len(kept)}" in phylocah("compare", "all.nwk", "all.nwk", *choice).out


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ("reff", "the nearest are 'ref'"),
        ("species=Aus dus", "whose values are"),
        ("x=1", "no column"),
    ],
)
def test_a_choice_that_matches_nothing_is_refused(run, phylocah, choice, words):
    assert words in phylocah("tree", *INPUT, *KNOWN, "--exclude", choice).err


def test_choosing_works_on_every_kind_and_keeps_the_model_of_snps():
    points = pc.Points([[0, 0], [3, 4], [9, 9]], "abc")
    for items in (points, pc.distances(points), pc.DistanceMatrix([5, 1, 1], "abc")):
        assert pc.distances(items, exclude="c").values.tolist() == [5]
    assert pc.distances(pc.Words(["chat", "chant", "x"]), only=["chat", "chant"]).values == [1]
    snps = {"ref": "A" * 60, "a": "C" * 60, "b": "C" * 58 + "AA"}
    assert pc.distances(pc.read_sequences(snps, align="never"), exclude="ref").values == [2]


def test_distances_within_and_between_groups(run):
    rows = run("dist", *INPUT, *KNOWN, "--group-by", "species", "-o", "-", "-o", "gap.svg")
    assert [list(row.values()) for row in rows] == [
        ["Aus aus", "3", "2", "1", "3", str(93 / 9), "7", "13", "Aus bus", "4"],
        ["Aus bus", "2", "2", "2", "2", "7.75", "1", "12", "Aus cus", "-1"],
        ["Aus cus", "1", "", "", "", "7.8", "1", "13", "Aus bus", ""],
    ]
    assert "Groups with none (1)" in Path("gap.svg").read_text()
    pairs = run("dist", *INPUT, *KNOWN, "--group-by", "species", "--long")
    assert list(pairs[1].values()) == ["Aus aus", "Aus bus", "6", str(58 / 6), "7", "12"]


def test_groups_that_span_several_panels():
    random = np.random.default_rng(0)
    points, of = pc.Points(random.random((700, 2))), random.integers(4, size=700)
    groups = pc.group_distances(points, dict(zip(points.names, map(str, of), strict=True)))
    values = pc.distances(points).values
    same = np.array([a == b for a, b in combinations(of, 2)])
    for found, some in ((groups.within, values[same]), (groups.between, values[~same])):
        assert found == pytest.approx([some.mean(), some.min(), some.max()])


def test_geophagus_as_published(shared):
    folder = shared / "barcodes"
    groups = pc.group_distances(
        folder / "geophagus354.fasta.gz",
        "scientificName",
        metadata=folder / "geophagus_info.csv.gz",
        model="k80",
    )
    found = [groups.within[0], groups.within[2], *groups.between[:2]]
    assert found == pytest.approx([0.00688, 0.04924, 0.04821, 0], abs=5e-6)


def test_best_hits_with_their_metadata_and_their_ties(run):
    Path("q.fa").write_text(f">q\n{'C' * 11 + 'A' * 29 + 'GT' * 10}\n")
    hits = run("dist", "q.fa", *INPUT[3:], "--against", "in.fa", *KNOWN, "--nearest", 3)
    found = [(hit["name2"], hit["distance"], hit["species"]) for hit in hits]
    assert found == [("b1", "1", "Aus bus"), ("b2", "1", "Aus bus"), ("c1", "2", "Aus cus")]
    (hit,) = run("dist", "q.fa", *INPUT[3:], "--against", "in.fa", "--nearest", 1)
    assert (hit["name2"], hit["more_tied"]) == ("b1", "1")
    own = run("dist", *INPUT, "--nearest", 1, "--max-distance", 5)
    assert [hit["name2"] for hit in own] == ["a2", "a1", "a2", "b2", "c1", "b2"]


def test_metadata_reaches_the_table_the_summary_and_the_crossing(run):
    cut = ("cluster", *INPUT, *KNOWN, "--method", "single", "--threshold", 2)
    assert [row["cluster (metadata)"] for row in run(*cut)][2:4] == ["=1+1", "y"]
    first, second, _ = run(*cut, "-o", "t.tsv", "--summary", "-")
    assert (first["first_date"], first["last_date"]) == ("25/02/2021", "01/04/2021")
    assert second["by_species"] == "Aus bus (2); Aus cus (1)"
    crossed = run(*cut[:-1], 1, "-o", "t.tsv", "--group-by", "species", "--crossing", "-")
    assert [row["verdict"] for row in crossed] == ["split", "mixed", "merged"]


def test_a_workbook_keeps_text_as_text_and_serves_next_week(run):
    cut = ("cluster", *INPUT, *KNOWN, "--method", "single", "--threshold", "2,9")
    run(*cut, "-o", "t.xlsx")
    row = {
        title.value: cell
        for title, cell in zip(
            *(openpyxl.load_workbook("t.xlsx").active[n] for n in (1, 4)), strict=True
        )
    }
    assert (row["cluster (metadata)"].value, row["cluster (metadata)"].data_type) == ("=1+1", "s")
    assert row["cluster_2"].value == 1
    assert {each["new"] for each in run(*cut, "--previous", "t.xlsx")} == {"no"}
    run("dist", *INPUT, "-o", "d.xlsx")
    assert pc.read("d.xlsx")["a3", "ref"] == 37


@pytest.mark.parametrize("kind", ["tsv", "csv"])
def test_a_written_list_holds_the_pairs_exactly(related, tmp_path, kind):
    rows = {f'é "{name}", x': text for name, text in related(60, 300).items()}
    pairs = pc.list_pairs(pc.read_sequences(rows, align="never"))
    pc.save(pairs, path := tmp_path / f"p.{kind}")
    lines = path.read_text("utf-8-sig").splitlines()
    _, *cells = csv.reader(lines, delimiter="," if kind == "csv" else "\t")
    assert [(a, b, float(d), int(x), int(n)) for a, b, d, x, n in cells] == list(pairs)
    assert len(cells) == 60 * 59 / 2


def test_an_excluded_stray_cannot_stop_the_aligner():
    rng = np.random.default_rng(0)
    gene, stray = ("".join(rng.choice(list("ACGT"), 600)) for _ in range(2))
    records = {"a": gene, "b": gene[:300] + gene[303:], "c": gene[:-6], "stray": stray[:590]}
    with pytest.raises(pc.PhylocahError, match="stray"):
        pc.distances(records, model="p")
    matrix = pc.distances(records, model="p", exclude="stray")
    assert list(matrix.names) == ["a", "b", "c"]
    assert not matrix.values.any()


def test_the_gap_picture_counts_groups_as_the_table_does(run):
    # Within: a 3, b 2. Nearest: a is 7 from b, and b is 1 from c, which is alone.
    groups = {name: name[0] for name in SNPS if name != "ref"}
    sequences = pc.read("in.fa", align="never")
    panel = pc.group_distances(sequences, groups, model="snp").plot().axes[1]
    dots = {line.get_label(): line.get_xydata().tolist() for line in panel.lines[1:]}
    assert dots == {
        "Groups with a gap (1)": [[3, 7]],
        "Groups with none (1)": [[2, 1]],
        "Groups of one (1)": [[0, 1]],
    }


def test_noise_stays_in_the_crossing():
    places = {"a1": 0, "a2": 1, "b1": 10, "b2": 11, "b3": 20, "c1": 30}
    points = pc.Points([[place] for place in places.values()], places)
    table = pc.find_clusters(points, threshold=2, min_size=2)
    known = {"kind": {name: name[0] for name in places}}
    assert [row[1:] for row in table.crossing_rows("kind", known)][1:] == [
        ["a", 2, "cluster 1: 2", "", "matched"],
        ["b", 3, "cluster 2: 2; noise: 1", "", "split"],
        ["c", 1, "noise: 1", "", "noise"],
    ]


def test_the_typical_member_under_hamming_is_no_outlier():
    points = pc.Points([[0, 0, 0], [1, 1, 1], [1, 1, 1], [1, 1, 0]], "abcd", metric="hamming")
    assert list(pc.find_clusters(points, k=1).portrait_rows())[1][3] == "b"  # 4 in all, as d has


def test_a_group_may_be_called_x():
    points, known = pc.Points([[0], [1], [7]], "abc"), {"a": "X", "b": "X", "c": "Y"}
    assert pc.group_distances(points, known).between == [6.5, 6, 7]
    rows = pc.find_clusters(points, k=2).crossing_rows("clade", {"clade": known})
    assert [row[1] for row in rows] == ["group", "X", "Y"]
