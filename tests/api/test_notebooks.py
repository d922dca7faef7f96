"""Other libraries' objects go wherever a file would."""

import pytest
from Bio.Phylo.TreeConstruction import DistanceMatrix

import phylocah as pc

pandas = pytest.importorskip("pandas")

NEWICK = "((a:1,b:1):1.5,c:2.5);"
SQUARE = [[0, 2, 6], [2, 0, 4], [6, 4, 0]]


def test_matrices():
    frames = [
        pandas.DataFrame(SQUARE, list("abc"), list("abc")),
        pandas.DataFrame(SQUARE, columns=list("abc")),
        pandas.DataFrame(SQUARE, list("abc"), list("abc"))[list("cab")],
        pandas.DataFrame({"name1": list("aab"), "name2": list("bcc"), "distance": [2, 6, 4]}),
    ]
    for matrix in [*frames, DistanceMatrix(list("abc"), [[0], [2, 0], [6, 4, 0]])]:
        assert pc.to_newick(pc.cluster(matrix)) == NEWICK
    assert pc.distances(frames[0]).to_pandas().equals(frames[0].astype(float))


def test_a_matrix_of_scikit_bio():
    skbio = pytest.importorskip("skbio")
    assert pc.to_newick(pc.cluster(skbio.DistanceMatrix(SQUARE, "abc"))) == NEWICK


def test_points_keep_their_index():
    frame = pandas.DataFrame({"x": [0, 2, 6], "y": [0.1] * 3}, list("abc"))
    for points in (frame, frame["x"], frame.reset_index(), pc.Points(frame)):
        assert pc.to_newick(pc.cluster(points)) == NEWICK
    assert pc.Points(frame).features == ("x", "y")


def test_sequences_metadata_and_tables(tmp_path):
    sequences = pandas.Series({"a": "ACGTACGTAC", "b": "ACGTACGTAT", "c": "ACGAACCTGT"})
    wards = pandas.DataFrame({"id": list("abc"), "ward": [1, None, 2]})
    for data in (sequences, sequences.rename("sequence").reset_index()):
        table = pc.find_clusters(data, k=2, model="snp")
        assert table.to_pandas().to_dict("list") == {"name": list("abc"), "cluster": [1, 1, 2]}
    assert pc.read_metadata(wards, table.names) == {"ward": {"a": "1", "c": "2"}}
    assert pc.distances(sequences, exclude="ward=2", metadata=wards).names == ("a", "b")
    pc.save(table, tmp_path / "t.tsv", metadata=wards.set_index("id")["ward"])
    assert (tmp_path / "t.tsv").read_text().splitlines()[1] == "a\t1\t1"
    assert pc.list_pairs(sequences, model="snp").to_pandas()["distance"].tolist() == [1, 4, 3]


@pytest.mark.parametrize(
    "call", [lambda: pc.cluster(3.5), lambda: pc.cluster(None), lambda: pc.save(object(), "-")]
)
def test_a_wrong_type_gets_a_sentence(call):
    with pytest.raises(pc.PhylocahError, match="cannot"):
        call()
