"""The table of clusters from one week to the next, and from one release to the next."""

import csv
from pathlib import Path

import pytest

import phylocah as pc

STORED = Path(__file__).parent / "stored"  # written by release 0.1.0 from WEEK1; never rewrite them
WEEK1 = {
    "hCoV-19/Peru/P1/2021|EPI_ISL_1": 0,
    "hCoV-19/Peru/P2/2021|EPI_ISL_2": 1,
    "hCoV-19/Hong Kong/H1/2021|EPI_ISL_3": 20,
    "=Évry 4": 28,
}
WEEK2 = WEEK1 | {f"hCoV-19/Hong Kong/H{k}/2021|EPI_ISL_{10 + k}": 19 + k for k in (2, 3)}
OUTBREAK = ("--model", "snp", "--method", "single")


def fasta(path, snps):
    rows = (
        f">{name}\n{'C' * count + 'A' * (40 - count) + 'ACGT' * 10}\n"
        for name, count in snps.items()
    )
    Path(path).write_text("".join(rows), encoding="utf-8")
    return path, "--align", "never"


def column(result, title):
    assert result.code == 0, result.err
    return [row[title] for row in csv.DictReader(result.out.splitlines(), delimiter="\t")]


@pytest.mark.parametrize(
    ("stored", "threshold", "title"),
    [("one.tsv", "3", "cluster"), ("two.csv", "3,10", "cluster_3"), ("again.tsv", "3", "cluster")],
)
def test_tables_of_version_1_keep_every_number(phylocah, stored, threshold, title):
    week = fasta("w2.fa", WEEK2)
    result = phylocah(
        "cluster", *week, *OUTBREAK, "--threshold", threshold, "--previous", STORED / stored
    )
    assert column(result, title) == ["1", "1", "3", "2", "3", "3"]
    assert column(result, "new") == ["no"] * 4 + ["yes"] * 2
    assert "no longer" not in result.err and "2 new, now 3" in result.err.splitlines()[0]


def test_a_cut_name_that_could_be_several_is_not_guessed(phylocah):
    week = fasta("w2.fa", dict(reversed(WEEK2.items())))
    result = phylocah(
        "cluster", *week, *OUTBREAK, "--threshold", 3, "--previous", STORED / "one.tsv"
    )
    assert (
        "'hCoV-19/Hong' could mean several" in result.err
        and column(result, title="cluster")[0] == "4"
    )


@pytest.mark.parametrize("extension", ["tsv", "csv"])
def test_other_settings_are_refused(phylocah, extension):
    week, table = fasta("w1.fa", WEEK1), f"w1.{extension}"
    assert phylocah("cluster", *week, *OUTBREAK, "--threshold", 3, "-o", table).code == 0
    for settings in [
        (*OUTBREAK, "--threshold", 4),
        (*OUTBREAK, "-k", 2),
        ("--model", "p", "--method", "single", "--threshold", 3),
        ("--model", "snp", "--threshold", 3),
    ]:
        result = phylocah("cluster", *week, *settings, "--previous", table)
        assert result.code == 1 and "are for model=snp method=single threshold=3" in result.err
    same = ("--model", "SNP", "--method", "lien-minimum", "--threshold", "3.0")
    assert column(phylocah("cluster", *week, *same, "--previous", table), "new") == ["no"] * 4


def test_an_address_is_no_number_and_each_sample_has_its_nearest(phylocah):
    result = phylocah("cluster", *fasta("w1.fa", WEEK1), *OUTBREAK, "--threshold", "3,10")
    assert column(result, "address") == ["c2.1", "c2.1", "c1.3", "c1.2"]
    assert column(result, "nearest_distance") == ["1", "1", "8", "8"]
    assert column(result, "nearest")[2] == "=Évry 4"


def test_the_nearest_is_found_under_any_linkage(tmp_path, related):
    matrix = pc.distances(pc.read_sequences(related(30, 300), align="never"), model="p")
    pc.save(pc.find_clusters(matrix, k=3), tmp_path / "t.tsv")
    for name, (other, distance) in pc.find_clusters(
        matrix, k=3, previous=tmp_path / "t.tsv"
    ).nearest.items():
        assert (
            distance
            == matrix[name, other]
            == min(matrix[name, x] for x in matrix.names if x != name)
        )
