"""The table of clusters from one week to the next, and from one release to the next."""

import csv
import zlib
from pathlib import Path

import numpy as np
import pytest

import phylocah as pc

# Written from WEEK1, and never to be rewritten: no_options.tsv by c4f16d5, with --trim-ends 2, and
# the others by release 0.1.0.
STORED = Path(__file__).parent / "stored"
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
    note, first, *_ = result.err.splitlines()
    assert "1 name was taken as respelled, such as 'hCoV-19/Hong'" in note
    assert "no longer" not in result.err and "withdrawn" not in result.err
    assert "Cluster 3 appeared, with 3 samples (2 new)" in first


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
        assert result.code == 1
        assert "are for model=snp options=none method=single threshold=3" in result.err
    same = ("--model", "SNP", "--method", "lien-minimum", "--threshold", "3.0")
    assert column(phylocah("cluster", *week, *same, "--previous", table), "new") == ["no"] * 4


def test_a_table_that_records_no_options_keeps_every_number(phylocah):
    week = (*fasta("w2.fa", WEEK2), "--trim-ends", 2, "--previous", STORED / "no_options.tsv")
    result = phylocah("cluster", *week, *OUTBREAK, "--threshold", 3)
    assert column(result, "cluster") == ["1", "1", "3", "2", "3", "3"]
    assert column(result, "new") == ["no"] * 4 + ["yes"] * 2
    assert phylocah("cluster", *week, *OUTBREAK, "--threshold", 4).code == 1


@pytest.fixture
def inputs(phylocah):
    genome = "".join(np.random.default_rng(0).choice(list("ACGT"), 600))
    samples = {name: genome[:k] + "TTT" + genome[k + 3 :] for name, k in (("a", 99), ("b", 300))}
    files = {
        "s.fa": "".join(f">{name}\n{text}\n" for name, text in samples.items()),
        "ref.fa": f">ref\n{genome}\n",
        "same.fa": f">renamed\n{genome.lower()}\n",
        "other.fa": f">ref\n{genome[:-9]}\n",
        "m.bed": "columns\t10\t30\n",
        "same.bed": "columns\t20\t30\ncolumns\t10\t20\ncolumns\t12\t14\n",
        "other.bed": "columns\t11\t31\n",
        "p.csv": "name,x,y,z\nA,1,2,3\nB,4,6,5\n",
        **{f"g/{name}.fa": f">{name}\n{text}\n" for name, text in samples.items()},
    }
    Path("g").mkdir()
    for name, text in files.items():
        Path(name).write_text(text)


@pytest.mark.usefixtures("inputs")
@pytest.mark.parametrize(
    ("data", "first", "same", "other"),
    [
        ("s.fa --model snp", "--mask m.bed", "--mask same.bed", "--mask other.bed"),
        ("s.fa --model snp", "--reference ref.fa", "--reference same.fa", "--reference other.fa"),
        ("s.fa --model snp", "--trim-ends 5", "--trim-ends 5", "--trim-ends 6"),
        ("s.fa --model snp", "--gaps complete", "--min-coverage 1", "--min-coverage 0.5"),
        ("s.fa --model snp", "--min-overlap 9", "--min-overlap 9", "--min-overlap 90"),
        ("s.fa --model p", "--alphabet protein", "--alphabet protein", "--alphabet dna"),
        ("g --model mash", "--kmer-size 13", "--kmer-size 13", "--kmer-size 15"),
        ("g --model mash", "--sketch-size 512", "--sketch-size 512", "--sketch-size 1024"),
        ("p.csv", "--columns x,y", "--columns Y,x", "--columns x,z"),
        ("p.csv", "--weights x", "--weights x", "--weights y"),
    ],
)
def test_an_option_that_changes_the_distances_must_stay(phylocah, data, first, same, other):
    def run(options, *more):
        return phylocah("cluster", *data.split(), "--threshold", 3, *options.split(), *more)

    assert run(first, "-o", "with.csv").code == run("", "-o", "without.tsv").code == 0
    assert column(run(same, "--previous", "with.csv"), "new") == ["no", "no"]
    for options, table in ((other, "with.csv"), ("", "with.csv"), (first, "without.tsv")):
        result = run(options, "--previous", table)
        assert result.code == 1 and f"{table}: Its numbers are for" in result.err


@pytest.mark.usefixtures("inputs")
def test_the_options_follow_the_samples_and_their_distances():
    sequences = pc.read_sequences("s.fa", mask="m.bed", trim_ends=5)
    how, cut = {"model": "snp", "gaps": "complete"}, {"threshold": 3, "exclude": "b"}
    expected = f"mask:{zlib.crc32(b'10 30'):08x},min-coverage:1,trim-ends:5"
    assert pc.find_clusters(sequences, **cut, **how).settings.options == expected
    assert pc.find_clusters(pc.distances(sequences, **how), **cut).settings.options == expected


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


@pytest.mark.parametrize(
    ("before", "after", "report"),
    [
        ({"a": 0, "b": 1, "17": 20}, {"a": 0, "b": 1, "S9|ward|17": 2}, "1 new sample and now"),
        ({"a": 0, "b": 1, "c": 4}, {"a": 0, "b": 1, "c": 4, "d": 3}, "gained 2 samples (1 new)"),
        ({"a": 0, "b": 2, "c": 4}, {"a": 0, "c": 4}, "Cluster 1 is gone"),
        ({"a": 0, "b": 1, "c": 3, "d": 5}, {"a": 0, "b": 1, "d": 5}, "lost 2 of its 4 samples"),
    ],
)
def test_the_report_follows_noise_and_takes_no_field_for_a_name(phylocah, before, after, report):
    rule = (*OUTBREAK, "--threshold", "2", "--min-size", "2")
    assert phylocah("cluster", *fasta("1.fa", before), *rule, "-o", "1.tsv").code == 0
    result = phylocah("cluster", *fasta("2.fa", after), *rule, "--previous", "1.tsv")
    assert report in result.err


def report_on(tmp_path, before, after, **options):
    """Cluster points on a line at 1, twice."""

    def cluster(places, **more):
        points = pc.Points(list(places.values()), list(places))
        return pc.find_clusters(points, **{"method": "single", "threshold": 1, **options}, **more)

    pc.save(cluster(before), tmp_path / "last.tsv")
    return list(cluster(after, previous=tmp_path / "last.tsv").change_report())


@pytest.mark.filterwarnings("ignore::phylocah.errors.PhylocahWarning")
def test_the_report_tells_every_kind_of_change_the_gravest_first(tmp_path):
    groups = {"a": (0, 5), "b": (10, 3), "c": (20, 2), "d": (23, 2), "e": (30, 2), "f": (40, 2)}
    before = {f"{g}{k}": at + k for g, (at, size) in groups.items() for k in range(size)}
    before |= {"g": 50, "h": 60}
    after = {name: at for name, at in before.items() if name not in ("a2", "b0", "f0", "f1")}
    after |= {"bridge": 22, "e2": 32, "g2": 51, "far": 99}
    assert report_on(tmp_path, before, after) == [
        "Clusters 3 and 4 merged into cluster 3, which now has 5 samples (1 new).",
        "Cluster 5 gained 1 new sample and now has 3.",
        "Cluster 7 appeared, with 2 samples (1 new).",
        "Cluster 1 split into clusters 1 and 9.",
        "Cluster 1 lost 1 of its 5 samples (1 withdrawn).",
        "Cluster 2 lost 1 of its 3 samples (1 withdrawn).",
        "Cluster 6 is gone. It had 2 samples (2 withdrawn).",
        "1 new sample is in no cluster.",
        "4 samples were withdrawn: 'a2', 'b0', 'f0', 'f1'.",
    ]
    assert report_on(tmp_path, before, before, threshold=[1, 2]) == [
        f"At a threshold of {level}: No cluster has changed." for level in (1, 2)
    ]


def test_a_long_report_sums_up_the_least_changes(tmp_path):
    before = {f"s{n}.{k}": 10 * n + k for n in range(9) for k in range(2)}
    after = before | {f"s{n}.2": 10 * n + 2 for n in range(9)} | {"s8.3": 83}
    first, *_, last = lines = report_on(tmp_path, before, after)
    assert len(lines) == 6 and first == "Cluster 9 gained 2 new samples and now has 4."
    assert last == "4 more clusters grew: 5, 6, 7, 8."


def test_a_sample_that_is_now_set_aside_is_lost_but_not_withdrawn(phylocah):
    rule = (*OUTBREAK, "--threshold", 2)
    phylocah("cluster", *fasta("1.fa", {"a": 0, "b": 1, "c": 20}), *rule, "-o", "1.tsv")
    week = fasta("2.fa", {"a": 0, "c": 20, "d": 30, "e": 40})
    with Path("2.fa").open("a") as file:
        file.writelines(f">{name}\n{'A' * 10}{'N' * 70}\n" for name in ("b", "poor"))
    said = phylocah("cluster", *week, *rule, "--previous", "1.tsv").err
    assert "Cluster 1 is gone. It had 2 samples (0 withdrawn)." in said
    assert "1 new sample could not be assigned: 'poor'." in said
