"""The methods paragraph, as `--methods` writes it."""

from pathlib import Path

import pytest

import phylocah as pc

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.errors.PhylocahWarning")


@pytest.fixture
def methods(phylocah):
    def methods(*arguments):
        result = phylocah(*arguments, "--methods", "methods.txt")
        assert result.code == 0, result.err
        return Path("methods.txt").read_text(encoding="utf-8")

    return methods


def test_raw_genes_have_the_aligner_and_each_citation_its_reference(methods, related):
    genes = related(5, 200, missing="")
    Path("raw.fa").write_text("".join(f">{k}\n{genes[k][n:]}\n" for n, k in enumerate(genes)))
    text = methods("tree", "raw.fa", "--method", "nj", "--bootstrap", 2, "--outgroup", "s0")
    paragraph, _, title, *references = text.splitlines()
    assert "(L-INS-i, two rounds; Katoh and Standley 2013)" in paragraph and "MAFFT" in paragraph
    assert "rooted on the outgroup s0." in paragraph and ") (" not in paragraph
    authors = ["Felsenstein", "Jukes and Cantor", "Katoh and Standley", "Saitou and Nei"]
    assert title == "References" and [line.split(" (")[0] for line in references] == authors


@pytest.mark.parametrize("options", [[], ["--long"], ["--metadata", "m.csv", "--group-by", "g"]])
def test_distances_speak_of_no_tree(methods, examples, options):
    Path("m.csv").write_text("name,g\nPan,ape\nGorilla,ape\nLemur_catta,lemur\n")
    text = methods("dist", examples / "primates.fasta", "--model", "k80", *options)
    assert "898 aligned sites under the K80 model (Kimura 1980)" in text
    assert f"phylocah {pc.__version__}" in text and "tree" not in text


def test_clusters_have_a_sentence_for_each_cut(methods):
    Path("p.csv").write_text("name,x,y\na,0,0\nb,0,1\nc,5,0\nd,9,9\n")
    text = methods("cluster", "p.csv", "--method", "single", "--threshold", "1.5,5")
    assert "The Euclidean distance was computed between 4 points with 2 features." in text
    assert "threshold of 1.5 (inclusive) gave 1 cluster and 2 lone samples." in text
    assert "threshold of 5 (inclusive) gave 1 cluster and 1 lone sample." in text
    assert "into 3 groups gave 3 clusters." in methods("cluster", "p.csv", "-k", 3)


def test_the_name_of_a_method_is_not_taken_for_a_file(phylocah, examples):
    result = phylocah("tree", examples / "primates.fasta", "--methods", "nj")
    assert result.code == 2 and not Path("nj").exists()
