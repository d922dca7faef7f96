"""`phylocah cluster`: the course's cuts, and outbreaks from week to week."""

import csv
from pathlib import Path

import pytest

# Samples on a line: a sample at x has G at its first x sites, so SNP counts are gaps on the line.
WEEK_1 = {"a": 0, "b": 2, "c": 10, "d": 11, "e": 12, "f": 40}
OUTBREAK = ("--model", "snp", "--method", "single", "--align", "never")


def write(name, places, extra=""):
    Path(name).write_text("".join(f">{n}\n{'G' * x:A<100}\n" for n, x in places.items()) + extra)


def table(text):
    rows = list(csv.DictReader(text.splitlines(), delimiter="\t"))
    return {column: [row[column] for row in rows] for column in rows[0]}


def test_one_column_a_threshold_and_an_address(phylocah):
    write("in.fa", WEEK_1)
    assert table(phylocah("cluster", "in.fa", *OUTBREAK, "--threshold", "8,2").out) == {
        "name": list("abcdef"),
        "cluster_2": list("221113"),
        "cluster_8": list("111112"),
        "address": ["c1.2", "c1.2", "c1.1", "c1.1", "c1.1", "c2.3"],
        "nearest": list("badcde"),
        "nearest_distance": ["2", "2", "1", "1", "1", "28"],
        "settings": ["model=snp options=none method=single threshold=2,8"] * 6,
    }


def test_a_genome_that_is_mostly_n_chains_nothing(phylocah):
    write("in.fa", WEEK_1, f">poor\n{'N' * 60:A<100}\n")
    result = phylocah("cluster", "in.fa", *OUTBREAK, "--threshold", 2)
    assert table(result.out)["cluster"] == [*"221113", ""]
    assert table(result.out)["note"][-1] == "unassigned: 60% of sites missing"
    assert "'poor'" in result.err and "'poor'" in phylocah("tree", "in.fa", *OUTBREAK).err
    assert "'poor'" in phylocah("dist", "in.fa", *OUTBREAK, "--max-distance", 2).err
    kept = phylocah("cluster", "in.fa", *OUTBREAK, "--threshold", 2, "--max-missing", "70%")
    assert table(kept.out)["cluster"] == list("1122231")  # it is at 0 from all, and a comes first


@pytest.mark.parametrize("extension", ["tsv", "csv"])
def test_numbers_last_and_a_retired_one_never_comes_back(phylocah, extension):
    def week(number, places):
        write("in.fa", places)
        previous = ["--previous", f"{number - 1}.{extension}"] * (number > 1)
        outputs = ["-o", f"{number}.{extension}", "-o", "-"]
        result = phylocah("cluster", "in.fa", *OUTBREAK, "--threshold", 2, *previous, *outputs)
        return "".join(table(result.out)["cluster"]), result.err

    assert week(1, WEEK_1)[0] == "221113"
    bridged = {**WEEK_1, **{f"x{x}": x for x in range(14, 40, 2)}}
    numbers, said = week(2, bridged)
    assert numbers == "22" + "1" * 17 and "Cluster 1 gained 14 samples (13 new)" in said
    numbers, said = week(3, {**bridged, "y": 70})
    assert numbers[-1] == "4" and "1 new sample is in no cluster" in said
    numbers, said = week(4, {**WEEK_1, "y": 70})
    assert numbers == "2211154" and "13 samples were withdrawn" in said
    assert said.count("'x14'") == 1
    assert "Cluster 1 lost 14 of its 17 samples (13 withdrawn)" in said


@pytest.mark.parametrize(
    ("previous", "words"),
    [
        ("name\tcluster\nx\t1\ny\t1\n", "None of the table's names ('x', 'y')"),
        ("name\tcluster\na\t1\nb\tone\n", "'b' has 'one'"),
        ("name\tcluster\na\t1\na\t2\n", "'a' is listed twice"),
        ("name\tcluster_9\na\t1\n", "no column 'cluster'"),
    ],
)
def test_a_bad_previous_table_is_refused(phylocah, previous, words):
    write("in.fa", WEEK_1)
    Path("old.tsv").write_text(previous)
    result = phylocah(
        "cluster", "in.fa", *OUTBREAK, "--threshold", 2, "--previous", "old.tsv", "-o", "new.tsv"
    )
    assert result.code == 1 and words in result.err and not Path("new.tsv").exists()


def test_a_stored_table_of_the_first_release_is_read_whole(phylocah):
    write("in.fa", WEEK_1)
    Path("old.tsv").write_text(
        "name\tcluster_2\tcluster_8\taddress\thighest_cluster_2\thighest_cluster_8\tnote\n"
        "a\t7\t4\t4.7\t20\t9\t\n"
        "c\t5\t4\t4.5\t20\t9\t\n"
        "f\t\t\t\t20\t9\tunassigned: 60% of sites missing\n"
    )
    result = phylocah("cluster", "in.fa", *OUTBREAK, "--threshold", "2,8", "--previous", "old.tsv")
    assert table(result.out)["address"] == ["c4.7", "c4.7", "c4.5", "c4.5", "c4.5", "c10.21"]


def test_summary_of_each_cluster(phylocah):
    write("in.fa", WEEK_1)
    result = phylocah(
        "cluster", "in.fa", *OUTBREAK, "--threshold", 2, "-o", "c.tsv", "--summary", "-"
    )
    assert [line.split("\t") for line in result.out.splitlines()[1:]] == [
        ["2", "1", "3", "2", repr(4 / 3), "2", "8", "d"],
        ["2", "2", "2", "2", "2", "1", "8", "a"],
        ["2", "3", "1", "0", "0", "1", "28", "f"],
    ]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["--threshold", 5], 1, "needs --model"),
        (["-k", 7], 1, "cannot make 7 clusters out of 6"),
        (["--threshold", "0,05", "--model", "p"], 2, "write --threshold 0.05"),
        ([], 2, "Give one of"),
        (["-k", 2, "--plot-points", "p.png"], 1, "only to points"),
    ],
)
def test_refusals(phylocah, arguments, code, words):
    write("in.fa", WEEK_1)
    result = phylocah("cluster", "in.fa", "--align", "never", *arguments)
    assert result.code == code and words in result.err


def test_points_with_every_extra_output(phylocah):
    Path("in.csv").write_text("name;x;y\nA;0;0\nB;0;1,5\nC;8;0\nD;8;1,5\n")
    extras = {"--plot-levels": "l.svg", "--plot-points": "p.png", "--plot-linkages": "k.pdf"}
    result = phylocah(
        *(
            "cluster",
            "in.csv",
            "-k",
            2,
            "--metric",
            "manhattan",
            "--silhouette",
            "--cophenetic",
            "c.tsv",
        ),
        *("-o", "-", "-o", "d.svg", *(part for pair in extras.items() for part in pair)),
    )
    assert table(result.out)["cluster"] == list("1122")
    assert float(table(result.out)["silhouette"][0]) == pytest.approx(1 - 1.5 / 8.75)
    assert table(Path("c.tsv").read_text())["A"] in (
        ["0", "1.5", "8.75", "8.75"],
        ["0.0", "1.5", "8.75", "8.75"],
    )
    starts = [Path(name).read_bytes()[:4] for name in ("d.svg", *extras.values())]
    assert starts == [b"<?xm", b"<?xm", b"\x89PNG", b"%PDF"]
