"""The general rules of reading a table, and the ways on that its questions offer."""

import io
import zipfile

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import phylocah as pc
from phylocah.errors import PhylocahError, PhylocahWarning

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.errors.PhylocahWarning")


def as_file(sketch):
    """In a sketch, | separates cells and // separates rows."""
    return io.StringIO(sketch.replace("//", "\n").replace("|", "\t") + "\n")


def read(sketch, **options):
    return pc.read(as_file(sketch), **options)


def measure(sketch, **options):
    return pc.distances(as_file(sketch), **options)


def ask(sketch, code, **options):
    """Return the options of each remedy of the question that a table raises."""
    with pytest.raises(PhylocahError) as caught:
        read(sketch, **options)
    assert caught.value.code == code
    return [remedy.options for remedy in caught.value.remedies()]


COUNTS = np.array([[31, 12, 5], [9, 40, 17], [4, 22, 66]])


def write_counts(header, names="farm town port", counts=COUNTS):
    rows = ([name, *map(str, row)] for name, row in zip(names.split(), counts, strict=True))
    return "//".join([header, *map("|".join, rows)])


def test_chi2_means_counts_whatever_they_look_like():
    sketch = write_counts("born|farm|town|port")
    assert ask(sketch, "tables.maybe-matrix") == [{"kind": "matrix"}, {"kind": "points"}]
    assert measure(sketch, standardize=True).source.given.tolist() == COUNTS.tolist()
    for counts in (COUNTS, COUNTS + COUNTS.T, (COUNTS + COUNTS.T) * (1 - np.eye(3, dtype=int))):
        points = measure(write_counts("|farm|town|port", counts=counts), metric="chi2").source
        assert points.given.tolist() == counts.tolist()


@pytest.mark.parametrize("title", ["Total", "Ensemble", "Σ", "n"])
def test_margins_are_left_out_under_any_title(title):
    wide = np.column_stack([COUNTS, COUNTS.sum(axis=1)])
    counts = np.vstack([wide, wide.sum(axis=0)])
    sketch = write_counts(f"born|bus|car|bike|{title}", f"farm town port {title}", counts)
    points = measure(sketch, metric="chi2").source
    centred = points.values - points.weights @ points.values
    inertia = points.weights @ (centred**2).sum(axis=1)
    assert inertia == pytest.approx(chi2_contingency(COUNTS).statistic / COUNTS.sum())
    assert read(sketch, transpose=True).values.tolist() == COUNTS.T.tolist()
    assert read(sketch, columns=f"bus,{title}").features == ("bus", title)
    assert measure(sketch, weights=title).source.weights.tolist() == [48, 66, 92]


@pytest.mark.parametrize(
    "sketch",
    [
        "A|1|2//B|3|1//C|4|3",
        "1//2//3",
        "name|x|y//o|0|0//east|1|0//north|0|1//far|1|1",
        "name|x|y//M1|1|2//M2|2|1//P|3|3",
        "name|x|y|z|t//up|1|2|3|5//down|-1|-2|-3|-5//centre|0|0|0|0",
    ],
)
def test_a_point_may_be_the_sum_of_the_others(sketch):
    points = read(sketch)
    assert (len(points), points.metric) == (sketch.count("//") + ("x" not in sketch), "euclidean")


@pytest.mark.parametrize("corner", ["d", "Degree", "Degree or diploma"])
@pytest.mark.parametrize("titles", ["1|2|3", "20|30|45"])
def test_a_row_of_numbers_is_a_question_under_a_corner_of_any_length(corner, titles):
    sketch = write_counts(f"{corner}|{titles}", counts=COUNTS[:, [1, 0, 2]] * [1, 5, 1])
    header, point = ask(sketch, "tables.header-or-point")
    assert read(sketch, **header).features == tuple(titles.split("|"))
    assert read(sketch, **point).names == (corner, "farm", "town", "port")


@pytest.mark.parametrize("title", ["d", "d1", "dose", "dose of the drug"])
def test_a_column_that_counts_is_a_question_under_a_title_of_any_length(title):
    sketch = f"{title}|mass|size//1|9.5|3//2|8|7.5//3|9|2//4|7.5|6"
    names, feature = ask(sketch, "tables.names-or-feature")
    assert read(sketch, **names).features == ("mass", "size")
    assert read(sketch, **feature).values[:, 0].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "sketch",
    [
        "|A|B|C|D|E//A|0//B|5|0//C|8|7|0//D|9|8|0//E|20|21|19|18|0",
        "A|0//B|5|0//C|8|7|0//D|9|8|0//E|20|21|19|18|0",
        "|E|D|C|B|A//E|0|18|19|21|20//D||0|8|9//C|||0|7|8//B||||0|5//A|||||0",
    ],
)
def test_a_skipped_cell_stops_at_its_row(sketch):
    with pytest.raises(PhylocahError, match=r"3 values in line \d \('D'\), where .* needs 4"):
        read(sketch)


def test_a_zero_between_unlike_items_is_no_distance():
    identities = "4//a//b|97.25//c|0.00|0.00//d|0.00|0.00|98.5"
    similar, _ = ask(identities, "tables.like-identities")
    assert read(identities, **similar).values.tolist() == [2.75, 100, 100, 100, 100, 1.5]
    assert ask("4//a//b|97.25//c|96.5|98//d|0.00|0.00|0.00", "tables.like-identities")
    unknown = "a|0//b|0.02|0//c|0|0.31|0//d|0.3|0.33|0.03|0"
    _, distances = ask(unknown, "tables.false-zero")
    assert read(unknown, **distances)["a", "c"] == 0
    assert ask("a|0//b|2|0//c|0|31|0//d|30|33|3|0", "tables.false-zero")


@pytest.mark.parametrize(
    "sketch",
    [
        "|a|b|c|n//a|0|2|209|0//b|2|0|207|0//c|209|207|0|0//n|0|0|0|0",
        "a//b|60//c|70|90//n|0|0|0",
        "a|0//b|2|0//c|0|16|0//d|15|33|3|0",  # a and c each lack half of the sites
        "a|0//b|0.002|0//c|0.02|0.021|0//n|0|0|0|0",
    ],
)
def test_distances_with_missing_data_are_read(sketch):
    assert read(sketch).values.min() == 0


@pytest.mark.parametrize("marks", [("0", "1"), ("non", "Oui"), ("absent", "présent"), ("-", "+")])
def test_presence_and_absence_count_the_characters_that_differ(marks):
    rows = {"newt": "11000", "hen": "11101", "cat": "11110"}
    lines = ["|".join([name, *(marks[int(bit)] for bit in row)]) for name, row in rows.items()]
    sketch = "//".join(["species|jaws|digits|amnion|hair|feathers", *lines])
    assert measure(sketch).values.tolist() == [2, 2, 2]
    assert measure(sketch, metric="euclidean").values == pytest.approx([2**0.5] * 3)


def test_fractions_are_numbers_among_weights_only():
    sketch = "name|x|p//A|1,5|1/6//B|4|1/3//C|9|1 / 2"
    assert measure(sketch, weights="p").source.weights.tolist() == [1 / 6, 1 / 3, 1 / 2]
    with pytest.raises(PhylocahError, match="'1/6' is not a number"):
        read(sketch)


CALLS = "//a|3|7|1//b|3|90|1//c|4|8|2"


@pytest.mark.parametrize(
    "sketch",
    [
        "a|x|5|glp(3)|rpoB(7)|tpi(1)//b|x|9|glp(3)|rpoB(90)|tpi(1)//c|x|2|glp(4)|rpoB(8)|tpi(2)",
        "FILE|glp|rpoB|tpi" + CALLS,
        "ST|glp|rpoB|tpi|clade//a|3|7|1|1//b|3|90|1|2//c|4|8|2|2",
        "ST|glp|rpoB|tpi|clonal_complex//a|3|7|1|5//b|3|90|1| //c|4|8|2|",
        "Missing values|Sample ID|ST|glp|rpoB|tpi//0|a|1|3|7|1//1|b|2|3|90|1//2|c|3|4|8|2",
        "glp|rpoB|tpi|ST//3|7|1|a//3|90|1|b//4|8|2|c",
        "FILE|glp|rpoB|tpi//-|(n)|(n)|(n)" + CALLS,
        "id|glp|rpoB|tpi|gyrB//a|3|7|1|5//b|3|90|1|[S]//c|4|8|2|[S][I]",
    ],
)
def test_three_loci_and_nothing_else_are_compared(sketch):
    matrix = measure(sketch)
    assert (matrix.names, matrix.values.tolist()) == (("a", "b", "c"), [1, 3, 3])


def test_alleles_are_not_subtracted_on_a_guess():
    profiles, _ = ask("name|aroE|rpoB|tpi" + CALLS, "tables.maybe-profiles")
    assert measure("name|aroE|rpoB|tpi" + CALLS, **profiles).values.tolist() == [1, 3, 3]


@pytest.mark.parametrize("last", ["1", "LNF"])
def test_loci_in_rows(last):
    sketch = f"Run 3////locus|a|b|c//g1|3|3|4//g2|7|90|8//g3|1|1|2//g4|1|1|{last}"
    profiles, *_ = ask(sketch, "tables.loci-in-rows")
    assert measure(sketch, **profiles).values.tolist() == [1, 3, 3]


WIDE = "//".join(
    f"{k}|" + "|".join(str(k * n % 7 / 2) for n in range(2, 42)) for k in (1, 2, 3, 4, 5)
)


@pytest.mark.parametrize(
    ("sketch", "code", "sizes"),
    [
        ("locus|a|b|c//g1|3|3|4//g2|7|90|8", "tables.loci-in-rows", [3, 3, 2]),
        ("point|A|B|C//x|1|2|5//y|1|7|4", "tables.points-in-columns", [3, 2]),
        ("AB|2//AC|4//BC|5", "tables.pairs-in-one-column", [3]),
        ("a|b|0.2//c|d|0.7//e|f|0.1", "tables.maybe-pairs", [6, 3]),
        ("0101//1100//0011", "tables.maybe-words", [3, 3]),
        ("name|x|y//A|0|3//B|3|0", "tables.maybe-matrix", [2, 2]),
        ("|A|B|C//A|0|1|2//B|7|0|3//C|8|9|0", "tables.unlike-halves", [3, 3]),
        ("Homo sapiens//Pan paniscus", "tables.not-words", [2]),
        (WIDE, "tables.names-or-feature", [5]),
    ],
)
def test_every_way_on_works(sketch, code, sizes):
    assert [len(read(sketch, **options)) for options in ask(sketch, code)] == sizes


def test_a_zero_may_be_a_number_of_repeats():
    sketch = "id|MIRU02|ETRA|QUB26//a|2|3|5//b|2|0|5//c|1|3|5"
    with pytest.warns(PhylocahWarning, match="not called") as told:
        assert measure(sketch, kind="profiles").values.tolist() == [0, 1, 1]
    (remedy,) = told[0].message.remedies()
    assert measure(sketch, **remedy.options).values.tolist() == [1, 1, 2]


def test_a_long_table_is_transposed_whole():
    values = np.random.default_rng(0).random((600, 3))
    rows = (f"f{k}|" + "|".join(map(str, row)) for k, row in enumerate(values))
    points = read("//".join(["a|b|c", *rows, "Source: our lab"]), transpose=True)
    assert (points.names, points.values.T.tolist()) == (("a", "b", "c"), values.tolist())


def test_the_history_says_how_a_table_was_read():
    assert read("Survey////town|id|x|y//A|7|1|2//B|9|4|0").history.read_as == (
        "The table was read as 2 points with 2 features. The names are under 'town'. "
        "Row left out: 'Survey'. Column left out: 'id'."
    )
    assert read("0|2|4//2|0|5//4|5|0").history.read_as == (
        "The table was read as a matrix of 3 items. It has no names, so the items are numbered. "
        "Nothing was left out."
    )


@pytest.mark.parametrize("command", ["tree", "dist", "explain", "cluster -k 2"])
def test_the_summary_says_it_too(phylocah, tmp_path, command):
    (tmp_path / "t.csv").write_text("town,x,y\nA,1,2\nB,4,0\nC,9,9\n")
    assert "read as 3 points with 2 features" in phylocah(*command.split(), "t.csv").err
    assert phylocah(*command.split(), "t.csv", "--quiet").err == ""


def write_ods(rows):
    spaces = "urn:oasis:names:tc:opendocument:xmlns"
    names = " ".join(f'xmlns:{k}="{spaces}:{k}:1.0"' for k in ("office", "style", "table", "text"))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f"""<office:document-content {names}><office:automatic-styles>
            <style:style style:name="h"><style:table-properties table:display="false"/>
            </style:style></office:automatic-styles><office:body><office:spreadsheet>
            <table:table table:name="old" table:style-name="h">
            <table:table-row>{write_cell("x") * 2}</table:table-row></table:table>
            <table:table table:name="new">
            {"".join(f"<table:table-row>{row}</table:table-row>" for row in rows)}
            <table:table-row table:number-rows-repeated="1048000">
            <table:table-cell table:number-columns-repeated="1024"/></table:table-row>
            </table:table></office:spreadsheet></office:body></office:document-content>""",
        )
    return io.BytesIO(file.getvalue())


def write_cell(shown, value=None, kind="float", times=1):
    typed = f'office:value-type="{kind}" office:value="{value}"' if value else ""
    text = f"<office:annotation><text:p>a note</text:p></office:annotation><text:p>{shown}</text:p>"
    start = f'table:table-cell {typed} table:number-columns-repeated="{times}"'
    return f"<{start}>{text}</table:table-cell>"


def test_a_workbook_of_libreoffice():
    names = [write_cell("007", 7), write_cell("Pan<text:s/>paniscus"), write_cell("C")]
    whole, share = write_cell("100 %", 1, "percentage"), write_cell("76 %", 0.758, "percentage", 2)
    rows = ["<table:table-cell/>" + "".join(names), names[0] + whole]
    rows += [names[1] + write_cell("90 %", 0.9, "percentage") + whole, names[2] + share + whole]
    matrix = pc.read(write_ods(rows))
    assert matrix.names == ("007", "Pan paniscus", "C")
    assert matrix.values.tolist() == [10, 24.2, 24.2]
    with pytest.raises(PhylocahError, match="formula with no saved value"):
        pc.read(write_ods([*rows, '<table:table-cell table:formula="of:=1+1"/>']))


def test_the_lesson_works_out_chi2_on_a_wide_table():
    counts = np.random.default_rng(0).integers(10, 99, (4, 9))
    lesson = str(pc.explain(pc.Points(counts, "ABCD"), metric="chi2", lang="en"))
    assert "Row profiles" in lesson
    assert f"{counts[0, 8] / counts[0].sum():.4}"[:5] in lesson.partition("For example")[2]
