import pytest

from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.tables.metadata import read_metadata, read_rows

NAMES = ["007", "Être humain", "s3"]
TABLE = "name,host,year\n007,cat,2020\nÊtre humain,dog,\ns3,cat,2021\n"
COLUMNS = {
    "host": {"007": "cat", "Être humain": "dog", "s3": "cat"},
    "year": {"007": "2020", "s3": "2021"},
}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "metadata.csv").write_text(text, "utf-8")
        return path

    return save


@pytest.mark.filterwarnings("ignore:.* left out")
@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace(",", "\t"),
        TABLE.replace(",", " ; "),
        TABLE.replace("name,", ""),
        TABLE.replace("name,", ","),
        TABLE.replace("\n", ",\n,,\n"),
        "Our samples,,\n\n" + TABLE,
        "# Exported: 2025\nAuthor:,me\n" + TABLE,
        "Sample,Details,\n" + TABLE,
        TABLE + "s3,cat,2021\n",
        "host,year,id\ncat,2020,007\ndog,,Être humain\ncat,2021,s3\n",
    ],
)
def test_forms_of_one_table(saved, text):
    assert read_metadata(saved(text), NAMES) == COLUMNS


def test_rows_are_of_one_length(saved):
    assert read_rows(saved("a,,b,c\n1,,2\n3,,4,5\n")) == [[*"abc"], ["1", "2", ""], [*"345"]]


def test_an_accent_has_one_spelling(saved):
    path = saved("name,host\na,b\u00e9lier\nb,be\u0301lier\n")
    assert read_metadata(path, ["a", "b"]) == {"host": {"a": "b\u00e9lier", "b": "b\u00e9lier"}}


def test_names_that_do_not_match_are_told(saved):
    with pytest.warns(PhylocahWarning) as told:
        hosts = read_metadata(saved(TABLE), ["7", "etre_humain", "s3", "s4"])["host"]
    assert hosts == {"etre_humain": "dog", "s3": "cat"}
    assert [(warning.message.code, warning.message.fields["names"]) for warning in told] == [
        ("tables.names-respelled", ["Être humain"]),
        ("tables.names-unknown", ["007"]),
        ("tables.names-without-row", ["7", "s4"]),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,host\na,cat\nb,dog\n", r"None of the table's names \('a', 'b'\).*has '007'"),
        (TABLE + "s3,dog,2021\n", "'s3' has two rows that differ"),
        (TABLE + "s4,Paris, France,2021\n", "more cells in line 5"),
        (TABLE.replace("year", "host"), "Two columns are titled 'host'"),
        (TABLE.replace("dog", '"dog'), "line 3 is not closed"),
        (TABLE.partition("\n")[2], "Add a header"),
        ("name\n007\ns3\n", "only names"),
        ("name,host\n", "no rows"),
        ("\n", "empty"),
    ],
)
def test_malformed_tables_are_refused(saved, text, message):
    with pytest.raises(PhylocahError, match=rf"metadata\.csv: .*{message}"):
        read_metadata(saved(text), NAMES)
