"""What a record is called, and the ways in which a user may name it."""

from pathlib import Path

import pytest

import phylocah as pc
from phylocah.cah.items.matching import NameIndex
from phylocah.io.sequences.headers import check_naming, name_records, read_species, suggest_naming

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
        ("A/mute swan/North Sea/1/2010 HA", "A/mute swan/North Sea/1/2010"),
        ("_R_s1 liver", "s1"),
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
    assert read_species("MN000001.1 Aus sp. 2 AB-2020 voucher 7") == "Aus sp. 2"
    assert read_species("MN000001.1 Aus sp. cytochrome b") == "Aus sp."


@pytest.mark.parametrize(
    ("title", "species"),
    [
        ("Aus bus x Aus cus voucher 7 cytochrome b", "Aus bus x Aus cus"),
        ("Aus bus dus x A. cus isolate 7", "Aus bus dus x A. cus"),
        ("Aus x bus chloroplast", "Aus x bus"),
        ("Homo sapiens X chromosome", "Homo sapiens"),
        ("Human coronavirus NL63 strain 7", "Human coronavirus NL63"),
        ("Human coronavirus 229E, complete genome", "Human coronavirus 229E"),
        ("Human papillomavirus type 16 E6 gene", "Human papillomavirus type 16"),
        ("Dengue virus 2 isolate 7", "Dengue virus 2"),
        ("Measles virus N gene", "Measles virus"),
        ("Hepatitis B virus DNA, complete genome", "Hepatitis B virus"),
        ("Human coronavirus NL63 spike gene", ""),  # NL63 could as well be an isolate or a gene
        ("a kinase [Source:HGNC Symbol;Acc:HGNC:1]", ""),
        ("a toxin [Escherichia coli O157:H7]", "Escherichia coli O157:H7"),
    ],
)
def test_a_header_gives_its_right_species_or_none(title, species):
    assert read_species(f"MN000001.1 {title}") == species


def test_a_field_or_a_pattern_as_the_name():
    assert name_records("field:2", [GISAID, BOLD]) == ("EPI_ISL_1", "Aus bus")
    assert name_records(r"_(\S+)", ["uce-1_Aus_bus |uce-1", "_R_uce-1_Cus"]) == ("Aus_bus", "Cus")
    assert name_records("auto", ["_R_a", "a"]) == ("_R_a", "a")
    with pytest.raises(pc.PhylocahError, match=r"no name is found in 'a\|b'"):
        name_records("field:3", [GISAID, "a|b"])
    for naming in ("specis", "field:0", "(a"):
        with pytest.raises(pc.PhylocahError, match="field:2"):
            check_naming(naming)


@pytest.mark.parametrize(
    "form",
    ["{t}|g{g}{n}", "L{g}{n}|{t}|x", "uce-{g}_{t} |uce-{g}", "{t}_g{g}", "{t} hit_{g}", "{t}-L{g}"],
)
def test_the_naming_that_is_offered_joins_the_taxa(form):
    taxa = ["Aus_bus", "Aus_cus", "Dus_bus"]
    files = [[form.format(t=t, g=g, n=n) for n, t in enumerate(taxa)] for g in range(3)]
    naming, joined = suggest_naming(files)
    assert joined == taxa == list(name_records(check_naming(naming), files[1]))
    assert suggest_naming([["a", "b"], ["c", "d"]]) is None


@pytest.mark.filterwarnings("ignore:No species")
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
