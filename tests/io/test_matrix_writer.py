"""What is written must be read back the same, by phylocah and by other programs."""

import csv
import io
import random
import shutil
import subprocess

import numpy as np
import pytest
from Bio import Phylo

import phylocah as pc
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.tables.cells.delimited import encode_table
from phylocah.io.tables.metadata import read_rows
from phylocah.io.tables.writers.matrix_writer import encode_matrix

PIECES = [
    *"ab1 0\t\n\"'():;,[]<&>%_#\\$=+-@|.é漢",
    *["007", "1.5", "2,5", "1e5", "NA", "Total", "name", "x" * 300, "=SUM(A1)"],
]


def hostile_names(rng, count):
    names = {}
    while len(names) < count:
        if name := "".join(rng.choices(PIECES, k=rng.randint(1, 4))).strip():
            names[name] = None
    return list(names)


def written(matrix, kind, order=None):
    return b"".join(encode_matrix(matrix, kind, order))


@pytest.mark.filterwarnings("ignore:the PHYLIP matrix keeps")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["tsv", "csv", "phylip"])
def test_round_trip_with_hostile_names(kind, tmp_path):
    for seed in range(300):
        rng, size = random.Random(seed), 1 + seed % 7
        scale = 10.0 ** (rng.randint(3, 20) if kind == "phylip" else rng.randint(-30, 30))
        pairs = range(size * (size - 1) // 2)
        values = [rng.random() * scale if seed % 2 else rng.randint(0, 4) for _ in pairs]
        matrix = DistanceMatrix(values, hostile_names(rng, size))
        (path := tmp_path / "matrix").write_bytes(written(matrix, kind))
        like_fasta = any(name.startswith(">") for name in matrix.names)
        # Random values are no true distances, so a 0 among them is rightly questioned.
        is_sure = {"similarity": False} if 0 in values else {}
        back = pc.read(path, kind="matrix" if like_fasta else None, **is_sure)
        assert (back.names, back.values.tolist()) == (matrix.names, values), seed


@pytest.mark.parametrize("kind", ["tsv", "csv", "phylip"])
def test_round_trip_of_many_blocks_in_another_order(kind, tmp_path):
    rng = np.random.default_rng(0)
    matrix, order = DistanceMatrix(0.001 + rng.random(300 * 299 // 2)), rng.permutation(300)
    (path := tmp_path / "matrix").write_bytes(written(matrix, kind, order))
    back = pc.read(path)
    assert back.names == tuple(str(item + 1) for item in order)
    assert np.array_equal(back.square(), matrix.square()[np.ix_(order, order)])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["tsv", "csv"])
def test_round_trip_of_tables(kind, tmp_path):
    for seed in range(300):
        rng = random.Random(seed)
        names, places = hostile_names(rng, 1 + seed % 6), hostile_names(rng, 6)
        rows = [
            ["name", "cluster", "place"],
            *([n, "1", p] for n, p in zip(names, places, strict=False)),
        ]
        (path := tmp_path / "table").write_bytes(b"".join(encode_table(rows, kind)))
        assert read_rows(path) == rows, seed


def test_only_csv_disarms_formulas():
    row = ["=1+1", "-x", "@a", " +b", "'=c", "l'eau", 'a,"b"', -2, 0.1, None, np.float64(0.5)]
    text = b"".join(encode_table([row], "csv")).decode()
    assert next(csv.reader(io.StringIO(text))) == [
        *["'=1+1", "'-x", "'@a", "' +b", "''=c", "l'eau", 'a,"b"', "-2", "0.1", "", "0.5"]
    ]
    assert b"".join(encode_table([["=1+1", "a\tb"]], "tsv")) == b'=1+1\t"a\tb"\n'


def test_whole_numbers_have_no_decimals():
    assert written(DistanceMatrix([3], "ab"), "tsv") == b"\ta\tb\na\t0\t3\nb\t3\t0\n"


@pytest.mark.parametrize("file", ["ambig.res", "lowercase.res"])
def test_tsv_is_that_of_snp_dists(shared, file):
    path = shared / "snp-dists" / file
    assert written(pc.read(path), "tsv") == path.read_bytes()


def test_phylip_numbers_are_short_and_fixed():
    values = [10.0**power / 3 for power in (-25, -9, -5, -4, -3, -2, 0, 15, 17)] + [2e-7]
    cells = [
        line.split()[1:] for line in written(DistanceMatrix(values), "phylip").splitlines()[1:]
    ]
    assert all(len(cell) <= 21 and b"e" not in cell for row in cells for cell in row)
    back = np.array(cells, float)[np.triu_indices(5, 1)]
    assert back == pytest.approx(values, abs=1e-19, rel=1e-16)
    assert cells[3][4] == b"0.0000002"
    for unfit in (1e-15, 1e21):
        with pytest.raises(PhylocahError, match="Write the matrix as TSV"):
            written(DistanceMatrix([unfit]), "phylip")


@pytest.mark.parametrize("before", [0, 10_000])
def test_only_csv_with_accents_starts_with_the_mark_that_excel_needs(before):
    def table(last, kind):
        return b"".join(encode_table([*[["a"]] * before, [last], ["b"]], kind))

    assert table("é", "csv") == ("a\n" * before + "é\nb\n").encode("utf-8-sig")
    assert table("e", "csv") == b"a\n" * before + b"e\nb\n"
    assert table("é", "tsv") == ("a\n" * before + "é\nb\n").encode()
    assert written(DistanceMatrix([1], "aé"), "csv") == ",a,é\na,0,1\né,1,0\n".encode("utf-8-sig")


def test_long_phylip_names_are_kept_and_told():
    with pytest.warns(PhylocahWarning, match="Homo_sapiens"):
        assert b"Homo_sapiens 0 1" in written(DistanceMatrix([1], ["Homo_sapiens", "b"]), "phylip")


@pytest.mark.skipif(not shutil.which("phylip"), reason="PHYLIP is not installed")
@pytest.mark.parametrize("first", ["a", "clone 1"])
def test_neighbor_reads_phylip(first, tmp_path):
    matrix = DistanceMatrix([3, 4, 5.0000001], [first, "ten_letter", "c"])
    (tmp_path / "infile").write_bytes(written(matrix, "phylip"))
    command = ["phylip", "neighbor"]
    subprocess.run(command, cwd=tmp_path, input=b"Y\n", capture_output=True, check=True, timeout=30)
    leaves = Phylo.read(tmp_path / "outtree", "newick").get_terminals()
    lengths = {leaf.name: leaf.branch_length for leaf in leaves}
    assert lengths == {first.replace(" ", "_"): 1, "ten_letter": 2, "c": 3}
