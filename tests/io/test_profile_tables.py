"""Allele profiles, as callers and databases write them."""

import gzip
import hashlib
import io
import zlib

import numpy as np
import openpyxl
import pytest

import phylocah as pc
from phylocah.errors import PhylocahError, PhylocahWarning

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.errors.PhylocahWarning")

LOCI = ["adk", "fumC", "gyrB", "icd", "mdh", "purA", "recA"]
ALLELES = {"a": [1, 4, 2, 9, 3, 3, 7], "b": [40000, 4, 2, 9, 3, 3, 7], "c": [1, 5, 0, 9, 3, 2, 7]}
ALLELES |= {"d": [40000, 5, 6, 8, 3, 2, 7]}
DISTANCES = [1, 2, 5, 3, 4, 2]  # counted by hand from the definition


def table(top="FILE", left="{}", cell=str, missing="0", loci=LOCI, right=("", "")):
    lines = ["|".join([top, *loci]) + right[0]] if top is not None else []
    for name, row in ALLELES.items():
        cells = [cell(allele) if allele else missing for allele in row]
        lines.append("|".join([left.format(name), *cells]) + right[1])
    return "\n".join(lines) + "\n"


def read(text, separator="\t", **options):
    return pc.read(io.StringIO(text.replace("|", separator)), **options)


def md5(allele):
    return hashlib.md5(b"%d" % allele).hexdigest()


MLST = "".join(
    f"{name}|ecoli|-|"
    + "|".join(f"{g}({a or '~2'})" for g, a in zip(LOCI, row, strict=True))
    + "\n"
    for name, row in ALLELES.items()
)
FORMS = {
    "ReporTree": table(),
    "chewBBACA": table(missing="PLOT3", loci=[f"{locus}.fasta" for locus in LOCI]),
    "inferred alleles": table("sample", missing="LNF").replace("b|4", "b|INF-4"),
    "hashes": table("sample", cell=md5, missing="-"),
    "CRC32": table(cell=lambda allele: str(zlib.crc32(b"%d" % allele)), missing="-"),
    "EnteroBase": table("#Name|ST|HC5", "{}|131|12", missing="-1"),
    "BIGSdb": table(
        "id|isolate|sender|country|year",
        "{}|x1|12|Peru|2020",
        missing="1;2",
        right=("|ST (MLST)|clonal_complex (MLST)", "|11|ST-11"),
    ),
    "mlst": MLST,
    "mlst --legacy": table("FILE|SCHEME|ST", "{}|ecoli|-", missing="2?"),
    "pandas": table("name|ST", "{}|5.0", cell="{}.0".format, missing="NA"),
    "pandas with its index": "".join(
        f"{k - 1 if k else ''}|{line}\n"
        for k, line in enumerate(table("name|ST", "{}|5").splitlines())
    ),
    "assembly figures": table("name|MLST", "{}|5", right=("|contigs|N50", "|45|200100")),
    "SRST2": table("Sample|ST", "{}|10*", right=("|mismatches|depth|maxMAF", "|0|25.8|0.04")),
    "titles in lower case": table("name|st", "{}|5"),
    "R": table("ST", "{}|5"),
    "a total": table() + "Total|80002|18|10|35|12|10|28\n",
    "a title and a remark": "Run 12\n\n" + table() + "Source: our lab\n",
}


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("form", FORMS)
def test_forms_of_the_same_profiles(form, separator):
    profiles = read(FORMS[form], separator)
    assert (profiles.names, profiles.loci) == (tuple("abcd"), tuple(LOCI))
    assert pc.distances(profiles).values.tolist() == DISTANCES


def test_spaces_workbooks_and_no_header():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in table(missing="").splitlines():
        book.active.append([int(c) if c.isdigit() else c or None for c in line.split("|")])
    book.save(file)
    for profiles in (
        read(table(), " "),
        read(MLST, " "),
        pc.read(io.BytesIO(file.getvalue())),
        read(table(None), kind="profiles"),
    ):
        assert pc.distances(profiles).values.tolist() == DISTANCES


def test_names_after_the_loci():
    lines = (line.partition("|") for line in table(missing="LNF").splitlines())
    profiles = read("".join(f"{rest}|{name}\n" for name, _, rest in lines))
    assert (profiles.names, pc.distances(profiles).values.tolist()) == (tuple("abcd"), DISTANCES)


def test_descriptions_are_told():
    with pytest.warns(
        PhylocahWarning, match="2 columns that describe the samples were left out: 'ST', 'HC5'"
    ):
        read(FORMS["EnteroBase"])


@pytest.mark.parametrize("cell", [str, md5])
def test_alleles_keep_their_identity_from_one_file_to_another(cell):
    header, *rows = table(cell=cell).splitlines(keepends=True)
    one, other = (read(header + "".join(part)) for part in (rows[:2], rows[:1:-1]))
    found = {(a, b): distance for a, b, distance, *_ in pc.list_pairs(one, against=other)}
    assert found == {("a", "c"): 2, ("a", "d"): 5, ("b", "c"): 3, ("b", "d"): 4}


def test_whole_numbers_alone_are_a_doubt():
    wide = "".join(f"s{k}|" + "|".join(map(str, range(k, k + 25))) + "\n" for k in (3, 9, 5))
    for text in (table("name"), wide):
        with pytest.raises(PhylocahError, match=r'kind="profiles".*kind="points"'):
            read(text)
        assert isinstance(read(text, kind="profiles"), pc.Profiles)
        assert isinstance(read(text, kind="points"), pc.Points)
    assert isinstance(read(table("pupil", loci="JKLMNOP")), pc.Points)
    assert isinstance(read(wide.replace("|9", "|9.5")), pc.Points)


def test_titles_that_only_resemble_those_of_profiles():
    clinical = table("patient|ST", "{}|2", loci=["chol", "HR", "BP", "pulse", "QRS", "QT", "PR"])
    with pytest.raises(PhylocahError, match=r'kind="profiles".*kind="points"'):
        read(clinical)
    assert len(read(clinical, kind="points").features) == 8
    assert isinstance(read(table("name", loci=[f"X{2015 + k}" for k in range(7)])), pc.Points)


def test_a_matrix_is_no_table_of_profiles():
    rows = (f"s{a}|" + "|".join(str(abs(a - b)) for b in range(25)) for a in range(25))
    text = "\n".join(["FILE|" + "|".join(f"s{k}" for k in range(25)), *rows])
    assert isinstance(read(text), pc.DistanceMatrix)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table().replace("|8|", "|eight|"), r"line 5 \('d'\), at 'icd'. 'eight' is not an allele"),
        (table().replace("|8|", "|8.5|"), "'8.5' is not an allele"),
        (table().replace("|4|", "|4E0|").replace("|5|", "|5E0|"), "'fumC'. '4E0' is not an allele"),
        (table()[:-5], "6 cells in line 5 .* the table has 8 columns.*cut short"),
        (table() + "e|1|1|1|1|1|1|1|1\n", "9 cells in line 6"),
        (table().replace("\nd|", "\n|"), "no name in line 5"),
        (table().replace("\nd|", "\na|"), "duplicate name 'a'"),
        (table().replace("icd", "adk"), "Several columns are for the locus 'adk'"),
        (MLST + "e|saureus|1|arcC(1)|aroE(1)\n", "line 5 .* one scheme at a time"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(PhylocahError, match=message):
        read(text)


def test_listeria_equals_cgmlst_dists(shared):
    with gzip.open(shared / "profiles/listeria861.dist.tsv.gz", "rt") as file:
        names = next(file).split()[1:]
        expected = np.loadtxt(file, usecols=range(1, 862))
    matrix = pc.distances(shared / "profiles/listeria865.alleles.tsv.gz")
    places = np.array([matrix.names.index(name) for name in names])
    assert np.array_equal(matrix.block(places, places), expected)
