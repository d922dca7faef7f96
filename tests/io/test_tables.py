"""Matrices, points and words as people save and type them."""

import io
import warnings

import numpy as np
import openpyxl
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

import phylocah as pc
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.points import Points
from phylocah.cah.items.words import Words
from phylocah.errors import PhylocahError, PhylocahWarning

pytestmark = pytest.mark.filterwarnings("error")

DISTANCES = [2.5, 4, 7, 5, 8, 3]
SQUARE = "|A|B|C|D/A|0|2.5|4|7/B|2.5|0|5|8/C|4|5|0|3/D|7|8|3|0"
POINTS = "name|x|y/A|0|1/B|7|4.5/C|-9|6"


def text_of(sketch, separator="\t"):
    """In a sketch, | separates cells and / separates rows."""
    return sketch.replace("/", "\n").replace("|", separator) + "\n"


def read(text, **options):
    return pc.read(io.StringIO(text), **options)


def read_quietly(text, **options):
    with warnings.catch_warnings(action="ignore", category=PhylocahWarning):
        return read(text, **options)


def assert_matrix(matrix, names="ABCD", values=DISTANCES):
    assert isinstance(matrix, DistanceMatrix)
    assert (matrix.names, matrix.values.tolist()) == (tuple(names), values)


NAMED_MATRICES = {
    "square": SQUARE,
    "no corner": SQUARE[1:],
    "titled corner": "snp-dists" + SQUARE,
    "no header": SQUARE.partition("/")[2],
    "no row names": "A|B|C|D/0|2.5|4|7/2.5|0|5|8/4|5|0|3/7|8|3|0",
    "dashes on the diagonal": SQUARE.replace("|0", "|-"),
    "crosses on the diagonal": SQUARE.replace("|0", "|x"),
    "columns reversed": "|D|C|B|A/A|7|4|2.5|0/B|8|5|0|2.5/C|3|0|5|4/D|0|3|8|7",
    "names at the right": "D|C|B|A|/-|-|-|0|A/-|-|0|2.5|B/-|0|5|4|C/0|3|8|7|D",
    "lower-case columns": SQUARE.replace("|A|B|C|D", "|a|b|c|d"),
    "empty rows and cells": "/" + SQUARE.replace("/", "|/ /") + "/||||",
    "margin": "|" + SQUARE.replace("/", "/|"),
    "doubled separators": SQUARE.replace("/B|", "/B||"),
    "exponents": SQUARE.replace("2.5", "25E-01"),
    "lower": "|A|B|C|D/A|0/B|2.5|0/C|4|5|0/D|7|8|3|0",
    "lower, no diagonal": "|A|B|C|D/A/B|2.5/C|4|5/D|7|8|3",
    "lower, no first row": "|A|B|C|D/B|2.5/C|4|5/D|7|8|3",
    "lower, no first row or last column": "|A|B|C/B|2.5/C|4|5/D|7|8|3",
    "lower, no header": "A|0/B|2.5|0/C|4|5|0/D|7|8|3|0",
    "lower, no header or diagonal": "A/B|2.5/C|4|5/D|7|8|3",
    "upper": "|A|B|C|D/A|0|2.5|4|7/B||0|5|8/C|||0|3/D||||0",
    "upper, dashes": "|A|B|C|D/A|-|2.5|4|7/B|-|-|5|8/C|-|-|-|3/D|-|-|-|-",
    "upper, packed": "|A|B|C|D/A|2.5|4|7/B|5|8/C|3",
    "upper, no first column": "|B|C|D/A|2.5|4|7/B||5|8/C|||3",
    "upper, no header": "A|0|2.5|4|7/B||0|5|8/C|||0|3/D||||0",
    "upper, no header or diagonal": "A|2.5|4|7/B|5|8/C|3/D",
    "PHYLIP": "4/" + SQUARE.partition("/")[2],
    "PHYLIP lower": "4/A/B|2.5/C|4|5/D|7|8|3",
    "PHYLIP lower with diagonal": "4/A|0/B|2.5|0/C|4|5|0/D|7|8|3|0",
    "PHYLIP upper": "4/A|2.5|4|7/B|5|8/C|3/D",
    "nan on the diagonal": SQUARE.replace("|0", "|nan"),
    "PHYLIP with nan": "4/" + SQUARE.partition("/")[2].replace("|0", "|nan"),
    "lower, padded with zeros": "|A|B|C|D/A|0|0|0|0/B|2.5|0|0|0/C|4|5|0|0/D|7|8|3|0",
    "quotes": '"' + SQUARE.replace("|", '"|"').replace("/", '"/"') + '"',
}


@pytest.mark.parametrize("separator", ["\t", ",", ";", " ", "   ", ", "])
@pytest.mark.parametrize("form", NAMED_MATRICES)
def test_forms_of_one_matrix(form, separator):
    text = text_of(NAMED_MATRICES[form], separator)
    assert_matrix(read_quietly(text))
    if "," not in separator:
        assert_matrix(read_quietly(text.replace(".", ",")))


@pytest.mark.parametrize(
    "sketch",
    [
        "0|2.5|4|7/2.5|0|5|8/4|5|0|3/7|8|3|0",
        "0/2.5|0/4|5|0/7|8|3|0",
        "2.5/4|5/7|8|3",
        "0|2.5|4|7/|0|5|8/||0|3/|||0",
        "2.5|4|7/5|8/3",
        "|1|2|3|4/1|0|2.5|4|7/2|2.5|0|5|8/3|4|5|0|3/4|7|8|3|0",
        "1|2|3|4/1|0|2.5|4|7/2|2.5|0|5|8/3|4|5|0|3/4|7|8|3|0",
        "1|0|2.5|4|7/2|2.5|0|5|8/3|4|5|0|3/4|7|8|3|0",
        "4/1/2|2.5/3|4|5/4|7|8|3",
    ],
)
@pytest.mark.parametrize("separator", ["\t", " "])
def test_matrices_with_numbers_or_nothing_for_names(sketch, separator):
    assert_matrix(read(text_of(sketch, separator)), "1234")


@pytest.mark.parametrize(
    "names",
    [
        ["007", "07", "7", "1e3"],
        ["Homo sapiens", "Pan", "Être humain", "Bos taurus"],
        ["Espèce 1", "Espèce 2", "Espèce 3", "Espèce 4"],
    ],
)
@pytest.mark.parametrize("separator", ["\t", " ", ","])
def test_names_are_kept(names, separator):
    sketch = "".join(dict(zip("ABCD", names, strict=True)).get(c, c) for c in SQUARE)
    assert_matrix(read(text_of(sketch, separator)), names)


def test_strict_phylip_with_wrapped_rows():
    text = (
        "    3\nclone 1     0.0000  2.5000\n  4.0000\nCrab-E.Mac2.5000  0.0000\n  5.0000\n"
        "clone 2     4.0000  5.0000\n  0.0000\n"
    )
    assert_matrix(read(text), ["clone 1", "Crab-E.Mac", "clone 2"], [2.5, 4, 5])


def test_markdown_table():
    rows = [f"| {row.replace('|', ' | ')} |" for row in SQUARE.split("/")]
    assert_matrix(read("\n".join(["```", rows[0], "|---|:-:|---|---|---|", *rows[1:], "```"])))


@pytest.mark.parametrize(
    ("sketch", "told"),
    [
        ("Distances in 2024//" + SQUARE, "a title or a remark: 'Distances in 2024'"),
        (SQUARE + "/Source: our lab", "a remark: 'Source: our lab'"),
        (SQUARE + "/Total|13.5|15.5|12|18", "a remark: 'Total 13.5"),
        (SQUARE.replace("/", "|ok/") + "|ok", "column of text"),
        (SQUARE.replace("|A|B|C|D", "|V1|V2|V3|V4"), "rows' order"),
    ],
)
def test_what_is_left_out_of_a_matrix_is_told(sketch, told):
    with pytest.warns(PhylocahWarning, match=told):
        assert_matrix(read(text_of(sketch)))


@pytest.mark.parametrize(
    ("sketch", "message"),
    [
        (SQUARE.replace("C|4", "C|9"), "not symmetric: 'A' to 'C' is 4 but the other way is 9"),
        (SQUARE.replace("5|0|3", "5|6|3"), "'C' to itself is 6"),
        (SQUARE.replace("|3", "|-3"), "'C' to 'D' is -3"),
        (SQUARE.replace("C|4", "C|"), r"line 4 \('C'\), at 'A'. The cell is empty"),
        (SQUARE.replace("C|4", "C|NaN"), "at 'A'. 'NaN' is not a number"),
        (SQUARE.replace("C|4", "C|true"), "at 'A'. 'true' is not a number"),
        (SQUARE.replace("C|4", "C|1e999"), "too large"),
        (SQUARE.rpartition("/")[0], "4 columns but 3 rows. There is no row for 'D'"),
        (SQUARE + "/E|1|1|1|1", r"no column for line 6 \('E'\)"),
        (SQUARE.replace("/D", "/C"), "second row for the column 'C'"),
        (SQUARE.replace("D", "C"), "duplicate name 'C'"),
        ("0|2|4/2|0|5/4|6|0", 'not symmetric.*kind="points"'),
        ("0|2|4/9|0|5/8|6|0", 'not symmetric.*kind="points"'),
        ("0|2|4/2|7|5/4|5|7", 'to itself is 7.*kind="points"'),
        ("0|2|4|7/2|0|5|8/4|5|0|3", "4 columns but 3 rows"),
        ("|A|B|C|D/A|0/B|2|0/C||5|0/D|7|8|3|0", r"2 values in line 4 \('C'\), .* needs 3"),
        ("|A|B|C|D/A|0|2|4|7/B||0|5|/C|||0|3/D||||0", r"2 values in line 3 \('B'\), .* needs 3"),
        ("B|2/C|4|5/D|7|8|3", "has no name"),
        ("name|x|y/A|0|3/B|3|0", 'kind="matrix".*kind="points"'),
        ("4/A/B|2/C|4|5", "announces 4 items, but the matrix ends after 3"),
        ("3/A|0|1|2/B|1|0|3/C|2|3", r"2 values in line 4 \('C'\)"),
        ("2/A|0|1/B|1|0/2/A|0|1/B|1|0", "one matrix in a file"),
        ("|A|B/A|0|1,234/B|1,234|0", "decimals or thousands"),
        ("|A|B/A|0|5 %/B|5 %|0", "similarity=True.*similarity=False"),
        ("|A|B|C/A|1/B|0.5|1/C|3|0.1|1", "'A', 'C' is 3, above the 1"),
        ("|A|B|C/A|100/B|5|99/C|3|1|100", "'B' to itself is 99, not 100"),
        (POINTS.replace("4.5", "about 4"), r"line 3 \('B'\), at 'y'. 'about 4' is not"),
        (POINTS.replace("4.5", ""), r"line 3 \('B'\), at 'y'. The cell is empty"),
        (POINTS.replace("4.5", "4|5"), "more cells in line 3 .* than in the header"),
        (POINTS.replace("B", ""), "no name in line 3"),
        (POINTS.replace("B", "A"), "duplicate name 'A'"),
        (POINTS.replace("B", '"B'), "line 3 is not closed"),
        (POINTS.replace("7|4.5", "|"), r"\('B'\), at 'x'. The cell is empty"),
        ("x|y/1|2/oops|3/4|5", "'oops' is not a number"),
        ("name|x|mass/A|1|3 kg/B|2|5 kg", "'3 kg' is not a number"),
        ("x|y/1|5|2|5/3|5|4|5", "more cells in line 2 than in the header"),
        ("name|x|y/A|1|<5/B|2|<5/C|3|7", "'<5' is not a number"),
        ("0101/1100/0011", 'kind="words"'),
        ("name|x|y", "no numbers"),
        ("name|x", "no numbers|nothing to cluster"),
        ("((A:1,B:1):1,C:2);", "Newick"),
        ("/ /", "empty"),
    ],
)
def test_faults_are_named(sketch, message):
    with pytest.raises(PhylocahError, match=message):
        read_quietly(text_of(sketch))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1,234|0,5", [1.234, 0.5]),
        ("1,234|0.5", [1234, 0.5]),
        ("1 234,5|1\u202f000", [1234.5, 1000]),
        ("1.234,5|2,5", [1234.5, 2.5]),
        ("1,234.5|1,234,567", [1234.5, 1234567]),
        ("−１２|+.5", [-12, 0.5]),
        ("1.234|2.345", [1.234, 2.345]),
    ],
)
def test_spellings_of_numbers(cells, values):
    assert read(text_of(f"name|x|y/A|{cells}"), kind="points").values.tolist() == [values]


def test_similarities():
    with pytest.warns(PhylocahWarning, match="100 less the similarity"):
        assert_matrix(read(text_of("|A|B/A|100 %|75,8 %/B||100%")), "AB", [24.2])
    with pytest.warns(PhylocahWarning, match="1 less the similarity"):
        assert_matrix(read(text_of("|A|B/A|1|-0.25/B|-0.25|1")), "AB", [1.25])
    percentages = text_of("|A|B|C/A|0/B|0.5 %|0/C|1 %|0.25 %|0")
    assert_matrix(read(percentages, similarity=True), "ABC", [99.5, 99, 99.75])
    assert_matrix(read(percentages, similarity=False), "ABC", [0.5, 1, 0.25])
    assert_matrix(read(percentages.replace("%", ""), similarity=True), "ABC", [0.5, 0, 0.75])
    with pytest.raises(PhylocahError, match="to itself is 1"):
        read(text_of("|A|B/A|1|0.5/B|0.5|1"), similarity=False)


@pytest.mark.parametrize(
    ("sketch", "names"),
    [
        (POINTS, "ABC"),
        (POINTS[5:], "ABC"),
        (POINTS[9:], "ABC"),
        ("x|y|name/0|1|A/7|4.5|B/-9|6|C", "ABC"),
        ("name|2019|2020" + POINTS[8:], "ABC"),
        ("Survey 2024//" + POINTS + "//Source: our lab", "ABC"),
        ("Details|Values|/" + POINTS, "ABC"),
        (POINTS.replace("/A", "/(text)|(cm)|(kg)/A"), "ABC"),
        (POINTS + "/Total|-2|11.5", "ABC"),
        (POINTS.replace("C", "Total"), ["A", "B", "Total"]),
        ("name|x|y|kind/A|0|1|cat/B|7|4.5|cat/C|-9|6|dog", "ABC"),
        ("x|y|kind/0|1|cat/7|4.5|cat/-9|6|dog", "123"),
        ("x|y/0|1/7|4.5/-9|6", "123"),
        ("0|1/7|4.5/-9|6", "123"),
        ("x|y/1|0|1/2|7|4.5/3|-9|6", "123"),
        ("id|x|y/5|0|1/8|7|4.5/9|-9|6", "589"),
        ("|0|1/0|0|1/1|7|4.5/2|-9|6", "012"),
        ("007|0|1/008|7|4.5/120|-9|6", ["007", "008", "120"]),
    ],
)
@pytest.mark.parametrize("separator", ["\t", ",", ";", " "])
def test_forms_of_one_table_of_points(sketch, names, separator):
    points = read_quietly(text_of(sketch, separator))
    assert isinstance(points, Points)
    assert (points.names, points.values.tolist()) == (tuple(names), [[0, 1], [7, 4.5], [-9, 6]])


@pytest.mark.parametrize("text", ["1,5\n2\n3,25\n", "taille\n1,5\n2,0\n3,25", "A 1,5\nB 2\nC 3,25"])
def test_one_column_of_decimal_commas(text):
    assert read(text).values.tolist() == [[1.5], [2], [3.25]]


def test_a_square_table_of_points_is_no_matrix():
    values = np.random.default_rng(0).integers(0, 20, (5, 5))
    text = "".join(",".join(map(str, row)) + "\n" for row in values)
    assert read(text).values.tolist() == values.tolist()


def test_kind_settles_doubt():
    text = text_of("name|x|y/A|0|3/B|3|0")
    assert read(text, kind="points").features == ("x", "y")
    assert_matrix(read_quietly(text, kind="matrix"), "AB", [3])
    assert read(text_of(SQUARE), kind="points").values.shape == (4, 4)
    assert read("0101\n1100\n", kind="words").words == ("0101", "1100")


@pytest.mark.parametrize(
    ("text", "names", "words"),
    [
        ("chat\nchien\n", None, ["chat", "chien"]),
        ("mot\nchat\nchien\n", None, ["chat", "chien"]),
        ("mot\nHomo sapiens\nPan_2\n", None, ["Homo sapiens", "Pan_2"]),
        ("été\nl'arc-en-ciel\nहिन्दी\n", None, ["été", "l'arc-en-ciel", "हिन्दी"]),
        ("name,word\nA,chat\nB,chien\n", "AB", ["chat", "chien"]),
        ("A chat\nB chien\n", "AB", ["chat", "chien"]),
        ("1\tchat\n2\tchien\n", "12", ["chat", "chien"]),
    ],
)
def test_words(text, names, words):
    read_words = read_quietly(text)
    assert isinstance(read_words, Words)
    assert (read_words.names, read_words.words) == (tuple(names or words), tuple(words))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Homo sapiens\nPan paniscus\n", ["Homo sapiens", "Pan paniscus"]),
        ("Dear all\nThe work is for Monday.\n", ["Dear all", "The work is for Monday."]),
        ("NC_012920.1\nNC_001643.1\n", ["NC_012920.1", "NC_001643.1"]),
        ("name,host\na,cat\nb,dog\n", ["cat", "dog"]),
    ],
)
def test_other_texts_are_words_only_on_request(text, words):
    with pytest.raises(PhylocahError, match=r'no sequences, distances or points.*kind="words"'):
        read(text)
    assert read_quietly(text, kind="words").words == tuple(words)


@pytest.mark.parametrize("header", ["x|y|name/", ""])
def test_a_point_is_not_taken_for_a_header_when_names_come_last(header):
    points = read(text_of(header + "1|2|A/2|5|B/1|7|C/2|9|D"))
    assert points.names == tuple("ABCD")
    assert points.values.tolist() == [[1, 2], [2, 5], [1, 7], [2, 9]]


def test_a_point_that_repeats_the_first_column_is_not_a_header():
    assert read(text_of("9|7/9|7/7|4/3|1")).values.tolist() == [[9, 7], [9, 7], [7, 4], [3, 1]]


@pytest.mark.parametrize(
    "sketch", ["C|B|A|/8|2|0|A/8|0|2|B/0|8|8|C", "C|B|A|/8|2|0|A/8|0||B/0|||C"]
)
def test_a_matrix_with_names_at_the_right_and_repeated_values(sketch):
    assert_matrix(read(text_of(sketch)), "ABC", [2, 8, 8])


@pytest.mark.parametrize(
    ("sketch", "names", "values"),
    [
        ("A|B|C|D/-|8|7|2/8|-|4|6/7|4|-|9/2|6|9|-", "ABCD", [8, 7, 2, 4, 6, 9]),
        ("-|8|7|2/8|-|4|6/7|4|-|9/2|6|9|-", "1234", [8, 7, 2, 4, 6, 9]),
        ("-|1|2|3/1|-|4|6/2|4|-|9/3|6|9|-", "123", [4, 6, 9]),
        ("A|B|C/-|1|2/1|-|4/2|4|-", "ABC", [1, 2, 4]),
        ("A|B|C/-/8|-/7|4|-", "ABC", [8, 7, 4]),
        ("0/2|0/2|3|0/2|3|2|0/3|1|2|1|0", "12345", [2, 2, 2, 3, 3, 3, 1, 2, 2, 1]),
    ],
)
def test_a_row_of_a_matrix_with_no_row_names_is_not_its_header(sketch, names, values):
    assert_matrix(read(text_of(sketch)), names, values)


def test_taking_a_file_for_words_is_told():
    with pytest.warns(PhylocahWarning, match="spelling is compared: 'Homo', 'Pan'"):
        read("Homo\nPan\n")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("A (1 ; 2,5)\nB (−3 ; 4)\nC (0 ; 7)\n", "ABC"),
        ("Exercice 1\n\nA = (1, 2,5),\nB = (-3, 4),\nC = (0, 7).\n", "ABC"),
        ("A(1,2.5)\nB(-3,4)\nC(0,7)", "ABC"),
        ("(1, 2.5)\n(-3, 4)\n(0, 7);\n", "123"),
    ],
)
def test_coordinates_in_brackets(text, names):
    points = read_quietly(text)
    assert (points.names, points.values.tolist()) == (tuple(names), [[1, 2.5], [-3, 4], [0, 7]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A (1 ; 2)\nB (3 ; 4\nC (0 ; 7)\n", "Line 2 .* is not one point like the others"),
        ("nom;maths;sport\nA;12,5/20;3\nB;8/20;4\n", "'12,5/20' is not a number"),
        ("Dear all\nWe meet in room 12\nDo come on time\n", "Only one of its lines has numbers"),
        ("1;2;3;5;10\n", "Only one of its lines has numbers"),
        ("point;A;B;C\nx;1;2;1\ny;1;1;3\n", "points seem to be in columns"),
    ],
)
def test_exercises_that_would_be_misread(text, message):
    with pytest.raises(PhylocahError, match=message):
        read_quietly(text)


@pytest.mark.parametrize(
    "form", ["titled", "bare", "shuffled", "lower", "upper", "zeros", "points"]
)
def test_tables_longer_than_the_sample(form):
    rng = np.random.default_rng(1)
    values = pdist(rng.random((150, 3)))
    square, names = squareform(values), [f"s{k}" for k in range(150)]
    columns = rng.permutation(150) if form == "shuffled" else np.arange(150)
    cells = (rng.random((150, 150)) if form == "points" else square[:, columns]).astype(str)
    if form in ("lower", "upper"):
        cells[np.triu_indices(150, 1)[:: 1 if form == "lower" else -1]] = ""
    if form == "zeros":
        cells[np.triu_indices(150)] = "0"
    rows = [
        ["", *(names[k] for k in columns)],
        *([n, *c] for n, c in zip(names, cells, strict=True)),
    ]
    if form in ("bare", "zeros", "points"):
        rows = [row[1:] for row in rows[1:]]
    table = read_quietly("".join("\t".join(row) + "\n" for row in rows))
    assert np.array_equal(table.values, cells.astype(float) if form == "points" else values)


@pytest.mark.parametrize("odd", ["7", "007", "-3", "2,5", "1e3", "12345678901234567890", "", "7a"])
def test_long_rows_of_whole_numbers(odd):
    cells = np.random.default_rng(2).integers(0, 10 ** (np.arange(2000) % 9), (3, 2000)).astype(str)
    cells[1, 500] = odd
    text = "".join(f"s{k}\t" + "\t".join(row) + "\n" for k, row in enumerate(cells))
    if odd in ("", "7a"):
        with pytest.raises(PhylocahError, match=r"line 2 \('s1'\), at '502'"):
            read(text, kind="points")
    else:
        expected = np.char.replace(cells, ",", ".").astype(float)
        assert np.array_equal(read(text, kind="points").values, expected)


@pytest.mark.parametrize(
    "text",
    [
        "3\nA\nBsep=;11C 2 :",
        "name word\nA chat\nB -1e308",
        "3\x1c\nA\t3\t#\t0",
        "A 0 1e-320\nB -1e308 0",
    ],
)
def test_damaged_tables_raise_only_our_error(text):
    with pytest.raises(PhylocahError):
        read_quietly(text, similarity=True)


def test_workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in ([], [None, None, 7, "=B"], [None, 7, 1, 0.758], [None, "=B", None, 1]):
        book.active.append(row)
    book.active["D2"].data_type = book.active["B4"].data_type = "s"
    book.active["C2"].number_format = book.active["B3"].number_format = "000"
    for cell in ("C3", "D3", "D4"):
        book.active[cell].number_format = "0%"
    book.create_sheet("Read me", 0).append(["Measured in May"])
    book.save(saved)
    with pytest.warns(PhylocahWarning) as told:
        matrix = pc.read(io.BytesIO(saved.getvalue()))
    assert "'Read me' was left out" in str(told[0].message)
    assert_matrix(matrix, ["007", "=B"], [24.2])
    with pytest.raises(PhylocahError, match="not a readable"):
        pc.read(io.BytesIO(saved.getvalue()[:-50]))


@pytest.mark.parametrize(
    ("file", "method", "levels"),
    [
        ("5S_five_bacteria.tsv", "average", [17, 22, 28, 33]),
        ("sarich_1969.tsv", "average", [24, 26, 37.5, 39.5, 45.8, 89.833, 144.286]),
        ("labat_lien_minimum.tsv", "single", [4.66, 5.01, 6.03, 6.55]),
        ("jury_petit_suisse_points.txt", "single", [1.58, 1.73, 2.65, 3.54]),
        ("two_wards.csv", "ward", [1, 4.0415, 8.2466]),
    ],
)
def test_published_levels(shared, file, method, levels):
    table = pc.read(shared / "tables" / file)
    assert linkage(table.values, method)[:, 2] == pytest.approx(levels, abs=0.005)


@pytest.mark.parametrize(
    ("file", "size", "pair", "distance"),
    [
        ("tables/gautheret_nj.txt", 6, ("B", "F"), 11),
        ("tables/kartable_cox2_triangle_sup.tsv", 4, ("Être humain", "Gorille"), 7),
        ("tables/fitch_margoliash_1967.tsv", 20, ("Man", "Monkey"), 1),
        ("tables/skbio_mp100.phy", 100, ("Seq00", "Seq03"), 0.00838),
        ("formats/bioperl_phylipdist-36.out", 39, ("CBG01299", "CBG01300"), 0.0817),
        ("formats/skbio_valid_lt.dist", 14, ("Crab-E.Mac", "Mouse"), 2.0039),
        ("formats/skbio_moving_pictures_dm.tsv", 33, ("L1S105", "L1S140"), 0.5390370298457626),
        ("snp-dists/ambig.res", 5, ("seq3", "seq5"), 3),
    ],
)
def test_real_matrices(shared, file, size, pair, distance):
    matrix = pc.read(shared / file)
    assert (len(matrix), matrix[pair]) == (size, distance)


def test_real_tables_that_need_a_message(shared):
    with pytest.raises(PhylocahError, match="'GORILLE' to itself is 7"):
        pc.read(shared / "tables/svt_college_primates.tsv")
    ambiguous = shared / "tables/acces_bcl2_similitude.tsv"
    with pytest.raises(PhylocahError, match="similarity=True"):
        pc.read(ambiguous)
    assert pc.read(ambiguous, similarity=True)["Homo sapiens", "Bos taurus"] == 6
