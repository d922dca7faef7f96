import gzip

import numpy as np
import pytest

from phylocah.errors import PhylocahError
from phylocah.io.trees.newick import to_newick
from phylocah.io.trees.reader import read_newick
from tests.phylo.sample_trees import ladder


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        (" ( a : 1 ,\r\n\tb:+2.5E-1,\n(c:.5,d:-3.)\n:1):0.0 ;\n", "(a:1,b:0.25,(c:0.5,d:-3):1);"),
        ("(a,b,(c,d))", "(a,b,(c,d));"),
        ("(a:,b:1);", "(a,b:1);"),
        ("[it's (a) [nested], note](a[x]:[y]1[z],b:2)[w];[end]", "(a:1,b:2);"),
        ("((a,b)[&rate={1,2}]:1,c);", "((a,b):1,c);"),
        ("((a[&&NHX:B=5],b):1[&&NHX:S=x:B=95:D=N],c);", "((a,b)95:1,c);"),
        ("((a,b):1[80],c);", "((a,b)80:1,c);"),
        (
            "((a,b)0.93:1,(c,d)Primates,(e,f)95/100,(g,h)'7')100;",
            "((a,b)0.93:1,(c,d)Primates,(e,f)95/100,(g,h)'7');",
        ),
        ("('a, (b)':1,'it''s',\"q r\",x_y);", "('a, (b)':1,'it''s','q r',x_y);"),
        ("(Homo sapiens :1,5'UTR:2);", "('5''UTR':2,'Homo sapiens':1);"),
        ("((((a:1):2,((b:1,c:1)90:1):3):9));", "(a:3,(b:1,c:1)90:4);"),
        ("((a)77:2,b);", "(a:2,b);"),
        ("(a:1);", "a;"),
    ],
)
@pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")
def test_forms(text, clean):
    assert to_newick(read_newick(text)) == clean


def test_arrays():
    tree = read_newick("(z:1,(y:2,x)80:3);")
    assert (tree.names, tree.parent.tolist()) == (("z", "y", "x"), [4, 3, 3, 4, -1])
    np.testing.assert_equal(tree.length, [1, 2, np.nan, 3, 0])
    np.testing.assert_equal(tree.support, [np.nan, np.nan, np.nan, 80, np.nan])


@pytest.mark.parametrize(
    ("text", "rooted"),
    [("((a,b),c);", True), ("(a,b,c);", False), ("[&U]((a,b),c);", False), ("[&R] (a,b,c);", True)],
)
def test_rootedness(text, rooted):
    assert read_newick(text).rooted is rooted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[a note]", "There is no tree"),
        ("(a,b);\n(a,c);\n", "holds 2 trees"),
        ("((a,b),c;", r"line 1, column 9, there is ';'. Newick needs ',' or '\)'"),
        ("((a,b),c", "The text ends at"),
        ("(a,b));", r"there is '\)'. Newick needs the final ';'"),
        ("(a,,b);", "needs a tip's name"),
        ("('',b);", "needs a tip's name"),
        ("(a:1 b:2);", "there is '1 b'. Newick needs a branch length"),
        ("(a:nan,b:1);", "needs a branch length"),
        ("(a:1e999,b:1);", "needs a branch length"),
        ("(a,'b);", "A quote is never closed at line 1, column 4"),
        ("(a,b[x);", "a comment is never closed"),
        ("(a,b); c", "Only another tree"),
        ("(a,b,a);", "duplicate name 'a'"),
        ("hello\n", "not a Newick, NEXUS or phyloXML tree"),
        ("[a note] hello\n", "needs the final ';'"),
        ("#nexus\nbegin trees;\n", "This NEXUS file has no tree"),
        (">a\nACGT\n", "This is a FASTA file"),
    ],
)
def test_errors_name_the_file_and_the_place(text, message, tmp_path):
    (tmp_path / "t.nwk").write_text(text)
    with pytest.raises(PhylocahError, match=rf"t\.nwk: .*{message}"):
        read_newick(tmp_path / "t.nwk")


def test_sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = "(Être:1,b:2);\r\n".encode()
    (tmp_path / "(1).nwk").write_bytes(data)
    (tmp_path / "t.nwk.gz").write_bytes(gzip.compress(data))
    with (tmp_path / "(1).nwk").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        for source in ["(1).nwk", tmp_path / "t.nwk.gz", "-", data.decode()]:
            assert read_newick(source).names == ("Être", "b")
    with pytest.raises(PhylocahError, match=r"missing\.nwk: "):
        read_newick("missing.nwk")


def test_a_ladder_of_100_000():
    tree = ladder(100_000)
    np.testing.assert_equal(read_newick(to_newick(tree)).parent, tree.parent)


def test_a_numbered_tip_with_no_length_is_written_so_that_it_reads_back():
    assert to_newick(read_newick("(5,1:2);")) == "(1:2,'5');"
    assert to_newick(read_newick("(5,1);")) == "(1,5);"


def test_a_decimal_comma_makes_no_tip():
    with pytest.raises(PhylocahError, match="decimal comma at line 1, column 4"):
        read_newick("(a:0,5,b:1,25);")
    assert read_newick("(1:3,2:4,5:1);").names == ("1", "2", "5")
