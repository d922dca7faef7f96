"""What a record is called, and the ways in which a user may name it."""

from pathlib import Path

import pytest

import phylocah as pc
from phylocah.cah.items.matching import NameIndex
from phylocah.io.sequences.headers import name_records, species_of

GISAID = "hCoV-19/Hong Kong/VM1/2020|EPI_ISL_1|2020-01-02"
BOLD = "ABC001-20|Aus bus|COI-5P|MN000001"
NCBI = "MN908947.3 Severe acute respiratory syndrome coronavirus 2 isolate A/B, complete genome"
UNIPROT = "sp|P69905|HBA_HUMAN Hemoglobin subunit alpha OS=Homo sapiens OX=9606"


@pytest.mark.parametrize(
    ("header", "name"),
    [
        (GISAID, GISAID),
        (BOLD, BOLD),
        ("ABC001-20|Aus bus", "ABC001-20|Aus bus"),
        (
            "hCoV-19/USA/X/2020|EPI_ISL_2|North America",
            "hCoV-19/USA/X/2020|EPI_ISL_2|North America",
        ),
        ("hCoV-19/Bosnia and Herzegovina/1/2021", "hCoV-19/Bosnia and Herzegovina/1/2021"),
        ("A/New York/392/2004 segment 4", "A/New York/392/2004"),
        (NCBI, "MN908947.3"),
        ("MN908947.3 |Severe acute|China", "MN908947.3"),
        (UNIPROT, "sp|P69905|HBA_HUMAN"),
        (
            "gi|2765658|emb|Z78533.1|CIZ78533 C.irapeanum 5.8S|ITS",
            "gi|2765658|emb|Z78533.1|CIZ78533",
        ),
        ("lcl|query my gene", "lcl|query"),
        ("HBA_HUMAN/1-141 alpha and/or beta", "HBA_HUMAN/1-141"),
        ("s1|2020 first sample", "s1|2020"),
    ],
)
def test_a_name_is_the_whole_identifier_whatever_else_is_in_the_file(header, name):
    assert name_records("auto", [header]) == (name,)
    assert name_records("auto", [header, "hCoV-19/Hong Kong/VM2/2020"])[0] == name


def test_species_of_bold_and_unnamed_species():
    headers = [BOLD, "X1-20|Aus sp. 1|COI-5P", "X2-20|Aus sp. 2|COI-5P", "X3-20|Aus sp. 2|COI-5P"]
    assert name_records("species", headers) == (
        "Aus bus",
        "Aus sp. 1",
        "Aus sp. 2 X2-20",
        "Aus sp. 2 X3-20",
    )
    assert species_of("MN000001.1 Aus sp. 2 AB-2020 voucher 7") == "Aus sp. 2"
    assert species_of("MN000001.1 Aus sp. cytochrome b") == "Aus sp."


@pytest.mark.filterwarnings("ignore:found no species")
@pytest.mark.parametrize("naming", ["auto", "species", "header"])
def test_one_matcher_takes_any_part_that_means_one_record(naming):
    index = NameIndex(name_records(naming, [GISAID, BOLD, NCBI, UNIPROT, "X2-20|Aus cus|COI-5P"]))
    ways = [
        [
            GISAID,
            "hCoV-19/Hong",
            "EPI_ISL_1",
            "hCoV-19/Hong Kong/VM1/2020",
            "hcov-19/hong_kong/vm1/2020",
        ],
        [BOLD, "ABC001-20", "Aus bus", "MN000001"],
        [NCBI, "MN908947.3", "MN908947"],
        ["P69905", "HBA_HUMAN", "sp|P69905|HBA_HUMAN"],
    ]
    for place, spellings in enumerate(ways):
        assert [index.find(spelling) for spelling in spellings] == [place] * len(spellings)
    assert [index.find(text) for text in ("COI-5P", "2020-01-02", "MN908947.2")] == [None] * 3
    with pytest.raises(pc.PhylocahError, match="'COI-5P' could be"):
        index.require("COI-5P", "the outgroup")


def test_the_outgroup_and_the_metadata_go_through_it(phylocah):
    rows = {GISAID: "ACGTACGTAC", BOLD: "ACGTACGTAT", NCBI: "ACGAACGTAT"}
    Path("in.fa").write_text("".join(f">{header}\n{text}\n" for header, text in rows.items()))
    Path("m.csv").write_text("id,ward\nEPI_ISL_1,a\nMN000001,b\nMN908947,c\n")
    tree = pc.build_tree("in.fa", method="nj", outgroup="EPI_ISL_1")
    assert 0 in tree.children[-1]
    assert pc.read_metadata("m.csv", tree.names) == {
        "ward": dict(zip(tree.names, "abc", strict=True))
    }
