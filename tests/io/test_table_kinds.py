"""Each table is read as what it is, or the doubt is put to the user."""

import io
import warnings
from itertools import combinations, product

import numpy as np
import openpyxl
import pytest

import phylocah as pc
from phylocah.errors import PhylocahError, PhylocahWarning

pytestmark = pytest.mark.filterwarnings("error", "ignore:.* groups have no distance")

DISTANCES = [2.5, 4, 7, 5, 8, 3]
PAIRS = "A|B|2.5/A|C|4/A|D|7/B|C|5/B|D|8/C|D|3"
NUMBERED = PAIRS.translate(str.maketrans("ABCD", "1234"))


def read(sketch, separator="\t", **options):
    """In a sketch, | separates cells and / separates rows."""
    return pc.read(io.StringIO(sketch.replace("/", "\n").replace("|", separator)), **options)


def quietly(sketch, separator="\t", **options):
    with warnings.catch_warnings(action="ignore", category=PhylocahWarning):
        return read(sketch, separator, **options)


def content(items):
    return "".join(items.names), items.values.tolist()


@pytest.mark.parametrize(
    ("sketch", "distances"),
    [
        ("3/A/B|99.5/C|81|80", [0.5, 19, 20]),
        ("0.75/0.5625|0.875", [0.25, 0.4375, 0.125]),
        ("|A|B|C/A|-|99|81/B|99|-|80/C|81|80|-", [1, 19, 20]),
        ("A/B|95/C|30|28", [5, 70, 72]),
        ("Percent identity//|A|B|C/A|0/B|40|0/C|30|28|0", [60, 70, 72]),
        ("Similarité|A|B/B|40/C|30|28", [60, 70, 72]),
        ("query|reference|ANI/A|B|40/A|C|30/B|C|28", [60, 70, 72]),
        ("a|b|combined_score/A|B|40/A|C|30/B|C|28", [60, 70, 72]),
        ("gene1|gene2|correlation/A|B|0.25/A|C|0.5/B|C|0.125", [0.75, 0.5, 0.875]),
        ("source|target|weight/A|B|0.25/A|C|0.5/B|C|0.125", [0.75, 0.5, 0.875]),
        ("/".join(pair + "|9" * 9 for pair in ("A|B|10", "A|C|30", "B|C|28")), [90, 70, 72]),
        ("A|B|99|1303|1608/A|C|81|900|1608/B|C|80|870|1500", [1, 19, 20]),
    ],
)
def test_identities_are_never_taken_for_distances(sketch, distances):
    with pytest.raises(PhylocahError, match=r"similarity=True.*similarity=False"):
        quietly(sketch)
    assert quietly(sketch, similarity=True).values.tolist() == distances
    scale = 100 if max(distances) > 1 else 1
    assert quietly(sketch, similarity=False).values.tolist() == [scale - d for d in distances]


@pytest.mark.parametrize(
    "sketch",
    [
        "A/B|20/C|60|50/D|100|90|40",
        "A/B|60/C|120|110",
        "|A|B|C/A|0/B|60|0/C|90|80|0",
        "Dissimilarity|A|B/B|4/C|3|2",
        "1 - identity|A|B/B|0.1/C|0.3|0.2",
        "A/B|1/C|1|1",
        "correlation|A|B/A|0|0.3/B|0.3|0",
    ],
)
def test_distances_raise_no_doubt(sketch):
    assert read(sketch).history.similarity is None


def half_of(square):
    rows = ([f"t{k}", *(f"{value:g}" for value in row[:k])] for k, row in enumerate(square))
    return "/".join(map("|".join, rows))


@pytest.mark.parametrize(("size", "scale", "extra"), [(6, 100, 0.5), (8, 100, 0), (50, 1, 0)])
def test_low_identities_are_told_by_the_tree_that_they_fit(size, scale, extra):
    # A balanced tree: two tips meet at the highest bit in which their numbers differ.
    meets = np.array([[(a ^ b).bit_length() for b in range(size)] for a in range(size)])
    identities = (48 + extra - 5 * meets) * scale / 100
    with pytest.raises(
        PhylocahError, match=r"higher means closer.*similarity=True.*similarity=False"
    ):
        read(half_of(identities))
    assert read(half_of(identities), similarity=True)["t0", "t1"] == (57 - extra) * scale / 100
    assert read(half_of((10 + extra + 5 * meets) * scale / 100)).history.similarity is None


def test_exercises_and_distances_in_a_plane_are_not_inside_out():
    rng = np.random.default_rng(0)
    for size in [*range(3, 8)] * 4:
        assert read(half_of(rng.integers(5, 50, (size, size)))).history.similarity is None
        plane = 5 + pc.distances(pc.Points(30 * rng.random((2 * size, 2)))).square()
        assert read(half_of(plane)).history.similarity is None


def test_directions_that_differ_slightly_are_averaged():
    with pytest.warns(
        PhylocahWarning, match=r"1 of 3 pairs, and were averaged.*'A' to 'C' is 80 .* 81"
    ):
        assert read("|A|B|C/A|0|1|80/B|1|0|7/C|81|7|0").values.tolist() == [1, 80.5, 7]
    assert quietly("100|99|80/98.5|100|70/81|70.5|100").values.tolist() == [1.25, 19.5, 29.75]


def test_halves_that_hold_different_things():
    sketch = "|A|B|C/A||0.1|0.2/B|1||0.3/C|2|3|"
    with pytest.raises(PhylocahError, match=r'different things.*half="lower".*half="upper"'):
        read(sketch)
    assert content(read(sketch, half="lower")) == ("ABC", [1, 2, 3])
    assert content(read(sketch, half="upper")) == ("ABC", [0.1, 0.2, 0.3])
    assert content(read(sketch.replace("0.2", "?"), half="lower")) == ("ABC", [1, 2, 3])
    with pytest.raises(PhylocahError, match=r"'A' and 'C' has no number. It is in the half that"):
        read(sketch.replace("0.2", "?"), half="upper")


@pytest.mark.parametrize(
    "sketch", ["0|0|0|0/2.5|0|0|0/4|5|0|0/7|8|3|0", "0|2.5|4|7/0|0|5|8/0|0|0|3/0|0|0|0"]
)
def test_a_half_padded_with_zeros(sketch):
    with pytest.warns(PhylocahWarning, match="holds only zeros"):
        assert content(read(sketch)) == ("1234", DISTANCES)


@pytest.mark.parametrize("bar", [" | ", "|"])
def test_bars_between_cells(bar):
    assert content(read("|A|B|C|/A|-|||/B|2|-||/C|4|5|-|", bar)) == ("ABC", [2, 4, 5])
    assert content(read("name|x|y/A|1|2,5/B|3|4", bar)) == ("AB", [[1, 2.5], [3, 4]])
    assert pc.read(io.StringIO("gi|1|,0,1\ngi|2|,3,4\n")).names == ("gi|1|", "gi|2|")


NEXUS = "#NEXUS\n[a [nested] comment's; end]\nBEGIN TAXA; DIMENSIONS NTAX=4; TAXLABELS A B 'C' D;"
NEXUS += "END;\nbegin distances;\nformat {};\nmatrix\n{}\n;\nend;\n"
MEGA = "#MEGA\n!Title a test;\n!Format DataType=Distance {};\n[1] #A\n[2] #B_{{x}}\n#C\n#D\n\n{}\n"
PROGRAMS = [
    NEXUS.format("missing=?", "A 0\nB 2.5 0\nC 4 5 0\nD 7 8\n3 0"),
    NEXUS.format("triangle = upper nodiagonal", "[1] 'A' 2.5 4 7 B 5 8 C 3 D"),
    NEXUS.format("triangle=both nolabels", "0 2.5 4 7\n2.5 0 5 8\n4 5 0 3\n7 8 3 0"),
    NEXUS.format("interleave", "A 0\nB 2.5 0\nC 4 5\nD 7 8\n\nC 0\nD 3 0"),
    MEGA.format("DataFormat=LowerLeft NTaxa=4", "[ 1 2 3 ]\n[2] 2.5 [0.1]\n[3] 4 5\n[4] 7 8\n3"),
    MEGA.format("DataFormat=upperright", "2,5 4 7\n5 8\n3"),
    MEGA.format("", "2.5 4 7\n5 8\n3"),
    MEGA.format("", "2.5\n4 5\n7 8 3"),
    "#\n#  Percent Identity  Matrix - created by Clustal2.1\n#\n\n  1: A 100.00 97.50 96.00 93.00\n"
    "  2: B 97.50 100.00 95.00 92.00\n  3: C 96 95 100 97\n  4: D 93 92 97 100\n",
]


def read_text(text):
    with warnings.catch_warnings(action="ignore", category=PhylocahWarning):
        return pc.read(io.StringIO(text))


@pytest.mark.parametrize("text", PROGRAMS)
def test_matrices_of_programs(text):
    assert content(read_text(text)) == ("ABCD", DISTANCES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PROGRAMS[0].replace("4 5", "4 ?"), r"line 9 \('C'\), at .*'\?' is not a number"),
        (PROGRAMS[0].replace("3 0", "3"), "3 values in .*'D'.* needs 4"),
        (PROGRAMS[0].partition("3 0")[0], "cut short"),
        (PROGRAMS[0].replace("3 0", "3 0 E"), "goes on at line 11"),
        ("#NEXUS\nbegin trees; tree t = (a,b); end;", "no DATA .*`phylocah draw`"),
        (PROGRAMS[4].replace("=4", "=5"), "announces 5 taxa but names 4"),
        (PROGRAMS[7].replace("8 3", "8"), "2 values in .*'D'"),
        (PROGRAMS[8].rpartition("  4:")[0], "4 values in .* needs 3"),
        ("CHR\tPOS\tREF\ta\tb\nc1\t10\tA\tA\tG\n", "snippy's table.*core.aln"),
    ],
)
def test_faults_in_files_of_programs(text, message):
    with pytest.raises(PhylocahError, match=message):
        read_text(text)


def test_nexus_with_no_distances():
    with pytest.raises(PhylocahError, match="no matrix of distances"):
        read("#NEXUS/begin trees; tree t = (a,b); end;", kind="matrix")


def test_options_settle_a_doubt_if_they_suit_one_kind_only(tmp_path):
    counts = "/".join(f"s{k}|" + "|".join(map(str, range(k, k + 25))) for k in (3, 9, 5))

    def distances(sketch, **options):
        with warnings.catch_warnings(action="ignore"):
            path.write_text(sketch.replace("/", "\n").replace("|", ","))
            return pc.distances(path, **options).values.tolist()

    path = tmp_path / "table.csv"
    assert distances(counts, metric="manhattan") == [150, 50, 100]
    assert distances(counts, model="alleles") == [25, 25, 25]
    assert len(distances(counts, standardize=True)) == 3
    assert quietly("1|2|0.5/1|3|0.75/2|3|0.25", similarity=True).values.tolist() == [
        0.5,
        0.25,
        0.75,
    ]
    with pytest.raises(PhylocahError, match=r'kind="profiles".*kind="points"'):
        distances(counts, metric="manhattan", model="alleles")
    with pytest.raises(PhylocahError, match="`metric` applies only to"):
        distances(PAIRS, metric="manhattan")


@pytest.mark.parametrize("separator", ["\t", ",", " "])
@pytest.mark.parametrize(
    ("sketch", "names"),
    [
        (PAIRS, "ABCD"),
        ("a|b|distance/" + PAIRS, "ABCD"),
        ("Run 7 of May//ID1|ID2|Distance/" + PAIRS, "ABCD"),
        ("A|A|0/" + PAIRS + "/B|A|2.5/D|D|0/C|D|3", "ABCD"),
        (NUMBERED, "1234"),
        ("name1|name2|distance|sites/" + NUMBERED.replace("/", "|90/") + "|90", "1234"),
        ("from|to|weight/" + PAIRS, "ABCD"),
    ],
)
def test_a_complete_list_of_pairs_is_a_matrix(sketch, names, separator):
    assert content(quietly(sketch, separator)) == (names, DISTANCES)


@pytest.mark.parametrize("corner", ["", "distance"])
@pytest.mark.parametrize(
    "names", [("1", "2", "10"), ("sample1", "sample2", "x"), ("a", "b", "snps")]
)
def test_a_matrix_whose_names_could_title_a_list(corner, names):
    sketch = "{3}|{0}|{1}|{2}/{0}|0|2|4/{1}|2|0|5/{2}|4|5|0".format(*names, corner)
    assert content(read(sketch)) == ("".join(names), [2, 4, 5])


def test_lists_of_mash_and_of_data_frames():
    mash = "1\t2\t0.1\t0\t700/1000\n1\t3\t0.2\t0\t300/1000\n2\t3\t0.3\t1e-9\t90/1000\n"
    assert content(pc.read(io.StringIO(mash))) == ("123", [0.1, 0.2, 0.3])
    assert content(read("Distance|ID1|ID2/1|A|B/2|A|C/3|B|C")) == ("ABC", [1, 2, 3])
    assert content(quietly(f"a|b|dist/||(km)/{PAIRS}/Total||29.5")) == ("ABCD", DISTANCES)
    rows = "/1|A|B|9|1/2|A|C|9|2/3|B|C|9|3"
    for header in ("|Var1|Var2|sites|dist", "Var1|Var2|sites|dist"):
        assert content(read(header + rows)) == ("ABC", [1, 2, 3])


@pytest.mark.parametrize("pairs", [combinations, lambda items, _: product(items, items)])
def test_a_list_longer_than_the_sample(pairs):
    names = [f"{'sample' * 30}{k}" for k in range(200)]
    lines = (f"{names[a]}|{names[b]}|{abs(a - b)}" for a, b in pairs(range(200), 2))
    matrix = read("/".join(lines))
    assert matrix.names == tuple(names)
    assert np.array_equal(matrix.square(), abs(np.subtract.outer(range(200), range(200))))


def test_near_pairs_serve_single_linkage_and_nothing_else(
    tmp_path,
):
    near = read("ID1|ID2|Distance/a|b|4/c|d|11/b|e|9/f|g|14")

    def clusters(threshold):
        labels = pc.find_clusters(near, method="single", threshold=threshold).labels()
        return {"".join(np.array(near.names)[labels == label]) for label in labels}

    assert clusters(14) == {"abe", "cd", "fg"}
    assert clusters(5) == {"ab", *"cdefg"}
    with pytest.warns(PhylocahWarning, match="stops at 14"):
        assert clusters(15) == {"abe", "cd", "fg"}
    with pytest.raises(PhylocahError, match="pairs are missing: the list stops at 14"):
        clusters(20)
    for job in (
        lambda: pc.distances(near),
        lambda: pc.find_clusters(near, threshold=5),
        lambda: pc.find_clusters(near, method="single", k=2),
        lambda: pc.find_clusters(near, method="single", threshold=5).by_other_linkages(),
    ):
        with pytest.raises(PhylocahError, match="pairs are missing: the list has 4 of the 21"):
            job()
    for option, value in (("summary", str(tmp_path / "s.tsv")), ("with_silhouettes", True)):
        with pytest.raises(PhylocahError, match=f"`{option}` needs the far ones"):
            pc.find_clusters(near, method="single", threshold=5, **{option: value})


def test_a_long_list_of_numbered_items():
    lines = [f"{a + 1000}|{b + 1000}|{abs(a - b)}" for a, b in product(range(100), repeat=2)]
    assert read("/".join(lines))["1003", "1090"] == 87
    with pytest.raises(PhylocahError, match='kind="pairs"'):
        read("/".join(line for line in lines if not line.endswith("|0")))


def test_blocks_of_near_pairs_in_any_order():
    rng = np.random.default_rng(0)
    square = pc.DistanceMatrix(rng.random(40 * 39 // 2)).square()
    lines = [
        f"{a}|{b}|{square[a, b]}" for a, b in product(range(40), repeat=2) if square[a, b] < 0.3
    ]
    near = read("/".join(lines), kind="pairs")
    items, (rows, columns) = np.array(near.names, int), rng.integers(0, 40, (2, 30))
    block, true = near.links(0.25).block(rows, columns), square[np.ix_(items[rows], items[columns])]
    assert np.array_equal(block[true < 0.3], true[true < 0.3])
    assert (block[true >= 0.3] > 0.3).all()


@pytest.mark.parametrize(
    ("sketch", "message"),
    [
        (PAIRS + "/A|B|9", "'A', 'B' is listed twice, as 2.5 and as 9"),
        (PAIRS + "/B|A|9", "not symmetric: 'A' to 'B' is 2.5 but the other way is 9"),
        (PAIRS.replace("|7", "|NA"), r"line 3 \('A'\). 'NA' is not a number"),
        (PAIRS.replace("2.5", "inf"), r"line 1 \('A'\). 'inf' is not a number"),
        ("a|b|dist/E|F|inf/" + PAIRS, r"line 2 \('E'\). 'inf' is not a number"),
        (PAIRS + "/E|F", "two names and a distance in line 7"),
        (PAIRS + "/A|E|-1", "'A' to 'E' is -1"),
        (PAIRS + "/A|A|3", "'A' to itself is 3"),
        ("1|2|0.5/1|3|0.7/2|3|0.1", 'kind="pairs".*kind="points"'),
        ("1|2|0.5/3|4|0.7/2|9|0.1/5|6|0.2", 'kind="pairs".*kind="points"'),
        ("a|b|0.5/c|d|0.7/e|f|0.1", 'kind="pairs".*kind="points"'),
        ("name|mother|age/a|c|5/b|c|7/c|d|30", 'kind="pairs".*kind="points"'),
        ("x|y|z/0|0|0/1|0|0/2|3|0", 'kind="matrix".*kind="points"'),
        ("A|100|250|900/B|1|2|1/C|3|1|2", "header=True.*header=False"),
        ("name|index|x/A|40|1/B|7|2/C|12|9", "identifiers or a feature.*columns="),
        ("seq1|seq2|length|gaps/A|B|90|1/A|C|80|2/B|C|70|3", "several numbers.*'length', 'gaps'"),
        ("Nom|Prénom|x|y/Roy|Paul|1|2/Paul|Léa|3|4/Roy|Zoé|5|6", 'kind="pairs".*kind="points"'),
        ("AB|2/AC|4/BC|5", "two names in two columns"),
        ("Pan-Homo|2/Pan-Mus|4/Homo-Mus|5", "two names in two columns"),
        ("1|1|1/2|1|2/3|5|5/4|6|5/5|9|1", "column '1' .* identifiers or a feature"),
        ("Judge|1|2|3|4/Ann|12|15|9|11/Bob|13|8|10|17", "header=True.*header=False"),
        ("Variety|10|20|30/v1|12|31|4/v2|3|2|50", "header=True.*header=False"),
        ("0|1|2/7|3|9/4|8|2/6|6|1/9|5|7", "header=True.*header=False"),
        ("Point|A|B|C/X|1|2|5/Y|1|1|4", "transpose=True"),
        ("i|1|2|3|4/xi|1|2|5|6/yi|1|1|4|5", "transpose=True"),
        ("kind|p|q|r/cat|1|1|0/dog|1|1|1/hen|0|1|1", 'kind="matrix".*kind="points"'),
        ("|mass|x/0|3 kg|1/1|4 kg|2", "'3 kg' is not a number"),
        ("x|y|name|/0.5|2|A|0/1.5|7|B|1/3.5|1|C|2", "more cells in line 2"),
        ("name|x|y|/A|1|2|101/B|3|4|102/C|5|1|103", "more cells in line 2"),
        ("[[0, 2],/ [2, 0]]", "no brackets"),
        ("name|id/A|40/B|7", "only numbers in the table are identifiers"),
    ],
)
def test_faults_and_doubts_are_named(sketch, message):
    with pytest.raises(PhylocahError, match=message):
        quietly(sketch)


VALUES = [[1, 5, 2], [7, 4, 3], [2, 6, 9], [8, 8, 1]]


@pytest.mark.parametrize(
    "sketch",
    [
        "name|id|x|y|z/A|1001|1|5|2/B|2050|7|4|3/C|1002|2|6|9/D|2051|8|8|1",
        "name|x|y|z|Patient ID/A|1|5|2|7/B|7|4|3|7/C|2|6|9|9/D|8|8|1|",
        "name|x|sample|y|z/A|1|3|5|2/B|7|4|4|3/C|2|5|6|9/D|8|6|8|1",
        "name|tube|x|y|z/A|007|1|5|2/B|120|7|4|3/C|033|2|6|9/D|400|8|8|1",
        "name|Acid|points|x3/A|1|5|2/B|7|4|3/C|2|6|9/D|8|8|1",
        "name|taxid|x|y|z/A|9606|1|5|2/B|9598|7|4|3/C|10090|2|6|9/D|7227|8|8|1",
        "nom|Numéro étudiant|x|y|z/A|9606|1|5|2/B|9598|7|4|3/C|10090|2|6|9/D|7227|8|8|1",
        "|name|x|y|z/0|A|1|5|2/1|B|7|4|3/2|C|2|6|9/3|D|8|8|1",
        "|Unnamed: 0|x|y|z/A|0|1|5|2/B|1|7|4|3/C|2|2|6|9/D|3|8|8|1",
        "sample|101|57|230/A|1|5|2/B|7|4|3/C|2|6|9/D|8|8|1",
        "name|x|y|z|town/A|1|5|2|D/B|7|4|3|P/C|2|6|9|Q/D|8|8|1|R",
        "name|town|x|y|z/A|D|1|5|2/B|P|7|4|3/C|Q|2|6|9/D|R|8|8|1",
        "Wavelength|400|410|500/A|1|5|2/B|7|4|3/C|2|6|9/D|8|8|1",
        "Time (h)|0|0.5|2/A|1|5|2/B|7|4|3/C|2|6|9/D|8|8|1",
        "Leaf|500|450|400/A|1|5|2/B|7|4|3/C|2|6|9/D|8|8|1",
        "name|host|x1|x2|y/A|cat|1|5|2/B|dog|7|4|3/C|cow|2|6|9/D|hen|8|8|1",
    ],
)
def test_identifiers_and_headers_are_not_data(sketch):
    assert content(quietly(sketch)) == ("ABCD", VALUES)


@pytest.mark.parametrize(
    ("sketch", "separator"),
    [
        ("# u v w/1 5 2/7 4 3/2 6 9/8 8 1", " "),  # NumPy's savetxt
        ('"u" "v" "w" "kind"/"1" 1 5 2 "p"/"2" 7 4 3 "p"/"3" 2 6 9 "q"/"4" 8 8 1 "q"', " "),
        ("u|v|w|kind/A|1|5|2|p/B|7|4|3|p/C|2|6|9|q/D|8|8|1|q", "\t"),  # R's write.table
        ("i|u|v|w/1|1|5|2/2|7|4|3/3|2|6|9/4|8|8|1", ","),
        ("rank|u|v|w/0|1|5|2/1|7|4|3/2|2|6|9/3|8|8|1", ","),
    ],
)
def test_titles_stand_above_their_own_columns(sketch, separator):
    points = quietly(sketch, separator)
    assert (points.features, points.values.tolist()) == (tuple("uvw"), VALUES)


@pytest.mark.parametrize(
    ("sketch", "first"),
    [
        ("ACID|sugar/3.5|1/2.5|7/4|2", [3.5, 1]),
        ("NO|O3/3.5|1/2.5|7/4|2", [3.5, 1]),
        ("i|1|2/j|5|3/k|4|9", [1, 2]),
        ("project|code lines|tests/A|1200|3/B|300|9", [1200, 3]),
        ("NO|12|5/SE|3|7/DK|4|2", [12, 5]),
        ("A|1|2|3|4/B|7|4|3|9/C|2|6|9|1", [1, 2, 3, 4]),
    ],
)
def test_data_are_not_identifiers_or_headers(sketch, first):
    assert read(sketch).values[0].tolist() == first


@pytest.mark.parametrize(
    "sketch",
    [
        "||0/" + PAIRS,  # pandas's stack
        "|level_0|level_1|0/" + "/".join(f"{k}|{p}" for k, p in enumerate(PAIRS.split("/"))),
        "s1|s2|sites|differences/" + "/".join(p[:4] + "900" + p[3:] for p in PAIRS.split("/")),
        "distance|sites|s1|s2/" + "/".join(f"{p[4:]}|900|{p[:3]}" for p in PAIRS.split("/")),
        "|index|A|B|C|D/0|A|0|2.5|4|7/1|B|2.5|0|5|8/2|C|4|5|0|3/3|D|7|8|3|0",
    ],
)
def test_distances_among_other_columns(sketch):
    assert content(read(sketch)) == ("ABCD", DISTANCES)


def test_a_row_that_repeats_the_names_of_others_is_no_header():
    sketch = "family|given|x|y/Roy|Paul|1|2/Paul|Léa|3|4/Lee|Roy|5|6/Roy|Max|7|8"
    with pytest.raises(PhylocahError, match="duplicate name 'Roy'"):
        quietly(sketch, kind="points")
    sketch = "family|given|x/Roy|Paul|1/Paul|Roy|3/Lee|Zoé|5"
    assert content(quietly(sketch, kind="points")) == ("RoyPaulLee", [[1], [3], [5]])


def test_a_remark_with_no_title_leaves_the_titles_in_place():
    assert quietly("fruit|x|y/A|1|2|ok/B|3|4|ok", ",").features == ("x", "y")


def test_a_half_as_r_prints_it():
    assert content(read("    1   2   3/2 2.5/3 4.0 5.0/4 7.0 8.0 3.0")) == ("1234", DISTANCES)


def test_identities_with_an_inexact_diagonal_or_a_half_of_zeros():
    fastani = "A|A|99.9994|20|20/A|B|98|19|20/B|B|100|20|20/B|A|98|19|20"
    assert quietly(fastani).values.tolist() == [2]
    plink = "1|0|0|0/0.5|1|0|0/0.25|0.75|1|0/0.125|0.5|0.625|1"
    assert quietly(plink).values.tolist() == [0.5, 0.75, 0.875, 0.25, 0.5, 0.375]


def test_columns_choose_the_features():
    sketch = "name|id|Mass|size|note/A|5|1|3 cm|ok/B|6|2|NA|ok/C|7|4|1|"
    assert content(read(sketch, columns="mass")) == ("ABC", [[1], [2], [4]])
    assert content(read("|0|1|2/A|5|6|1/B|8|3|2", columns="0,1")) == ("AB", [[5, 6], [8, 3]])
    assert read(sketch, columns=["Mass", "id"]).features == ("id", "Mass")
    with pytest.raises(PhylocahError, match=r"No column is titled 'age'. .*'Mass', 'size'"):
        read(sketch, columns="mass,age")
    with pytest.raises(PhylocahError, match="'3 cm' is not a number"):
        read(sketch, columns="size")
    with pytest.raises(PhylocahError, match="`columns` applies only to points"):
        read(sketch, columns="mass", kind="matrix")


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("Points", (40, 7, 12)),
        ("Genes", (4100, 4100, 3900)),
        ("species", (40, 7, 12)),
        ("Number", (40, 7, 12)),
        ("Point", (0.5, 0.25, -2)),
    ],
)
def test_numbers_that_may_be_names_or_a_feature(title, cells):
    sketch = "{}|x|y/{}|1|2/{}|3|5/{}|9|4".format(title, *cells)
    with pytest.raises(PhylocahError, match=f'columns="x,y".*columns="{title},x,y"'):
        read(sketch)
    assert read(sketch, columns=f"{title},x,y").values[:, 0].tolist() == list(cells)
    if len(set(cells)) == 3:
        assert read(sketch, columns="x,y").names == tuple(map(str, cells))


def test_names_in_another_column_survive_an_amount():
    first = "Points|team|x/40|A|1/7|B|3/12|C|9"
    assert content(read(first, columns="Points,x")) == ("ABC", [[40, 1], [7, 3], [12, 9]])
    assert content(read("x|Points|team/1|40|A/3|7|B")) == ("AB", [[1, 40], [3, 7]])


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("Points", "1 2 3"),
        ("Genes", "07 40 12"),
        ("sample", "40 7 12"),
        ("sample", "40.0 7.0 12.0"),
        ("id", "1.1 1.2 2.1"),
    ],
)
def test_numbers_that_are_names(title, names):
    points = read("{}|x|y/{}|1|2/{}|3|5/{}|9|4".format(title, *names.split()))
    assert (points.names, points.features) == (tuple(names.split()), ("x", "y"))


@pytest.mark.parametrize(
    ("sketch", "column", "features"),
    [
        ("name||x|y|z/A|31|1|5|2/B|12|7|4|3/C|25|2|6|9/D|14|8|8|1", 2, "x,y,z"),
        ("A|9606|1|5|2/B|9598|7|4|3/C|10090|2|6|9/D|7227|8|8|1", 2, "3,4,5"),
        ("101|1|5|2/102|7|4|3/103|2|6|9/104|8|8|1", 1, "2,3,4"),
        ("A|1|5|2|501/B|7|4|3|230/C|2|6|9|777/D|8|8|1|412", 5, "2,3,4"),
    ],
)
def test_untitled_identifiers_are_a_question(sketch, column, features):
    with pytest.raises(PhylocahError, match=f"column '{column}' .* columns=\"{features}\""):
        read(sketch)
    assert read(sketch, columns=features).values.tolist() == VALUES
    assert read(sketch, kind="points").values.shape == (4, 4)


@pytest.mark.parametrize(
    "sketch", ["A|1|1/B|2|1/C|3|5/D|4|4/E|5|2", "A|170|65/B|182|80/C|158|52", "A|100/B|700/C|400"]
)
def test_untitled_features_raise_no_doubt(sketch):
    assert read(sketch).values[0, 0] == float(sketch.split("/")[0].split("|")[1])


def test_transpose():
    sketch = "point|A|B|C|D/x|1|7|2|8/id|11|12|13|14/y|5|4|6|8/z|2|3|9|1"
    with pytest.warns(PhylocahWarning, match="identifiers"):
        points = read(sketch, transpose=True)
    assert (content(points), points.features) == (("ABCD", VALUES), ("x", "y", "z"))
    assert read(sketch, transpose=True, columns="y").values.tolist() == [[5], [4], [6], [8]]
    assert content(read("1|2|3/4|6|5", transpose=True)) == ("123", [[1, 4], [2, 6], [3, 5]])


def test_a_formula_with_no_saved_value():
    def saved(last):
        book, file = openpyxl.Workbook(), io.BytesIO()
        for row in (["name", "x", "twice"], ["A", 1, last], ["B", 2, last]):
            book.active.append(row)
        book.active["D2"].number_format = "0%"  # empty too, but no formula
        book.save(file)
        return io.BytesIO(file.getvalue())

    assert content(pc.read(saved(3))) == ("AB", [[1, 3], [2, 3]])
    with pytest.raises(PhylocahError, match=r"C2 .* formula with no saved value"):
        pc.read(saved("=2*B2"))
