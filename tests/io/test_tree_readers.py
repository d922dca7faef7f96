"""NEXUS, phyloXML and annotations, in the forms that other programs write; their objects too."""

import io
import warnings

import dendropy
import numpy as np
import pytest
from Bio import Phylo

import phylocah as pc
from phylocah.io.trees.nexus import to_nexus
from phylocah.io.trees.phyloxml import to_phyloxml
from phylocah.view.tree.drawable import make_drawable
from tests.io.test_tree_writers import HOSTILE, WRITERS, named_tree
from tests.phylo.sample_trees import clades, ladder

BEAST = """#NEXUS
Begin taxa; Dimensions ntax=3; Taxlabels a_1 'b; c' d[&!color=#ff0000]; End;
[it's a comment; tree x = (y,z);]
Begin trees;
  Translate 1 a_1, 2 'b; c', 3 d;
  tree STATE_0 [&lnP=-5.1] = [&R] ((1[&rate=2]:1,2:[&rate=1]1)[&h={1,2},posterior=0.75]:2,3:3)
    [&posterior=1.0];
End;
Begin figtree; set tree.order="x"; End;
"""
LABELLED = "((a:1,b:1)'Great apes':1[80],(c:1,d:1)91.7/92:1,(e:1,f:5)70:1)Mammals;"


def nexus(commands):
    return f"#NEXUS\nbegin trees;\n{commands}\nend;\n"


def test_posteriors_are_supports_and_other_annotations_are_named():
    with pytest.warns(pc.PhylocahWarning, match="annotations 'h', 'rate' were"):
        tree = pc.read_tree(BEAST)
    assert pc.to_newick(tree) == "((a_1:1,'b; c':1)0.75:2,d:3);"
    assert '<confidence type="probability">0.75<' in to_phyloxml(tree)


@pytest.mark.parametrize(
    ("text", "newick", "rooted"),
    [
        (nexus("TREE * 'my tree'=[&U](a,(b,c)[&prob=9.5e-001]:1);"), "(a,(b,c)0.95:1);", False),
        (nexus("utree t = (a,(b,c));"), "(a,(b,c));", False),
        (nexus("translate 2 1, 1 2,; tree t = [&R] (1:1,2:2,x:3);"), "(1:2,2:1,x:3);", True),
        (nexus("taxlabels x y 1; tree t = (1:1,2:2,x:3);"), "(1:1,x:3,y:2);", False),
        (nexus("tree con_all = (a,(b,c)0.5); tree con_all = (a,(b,c));"), "(a,(b,c)0.5);", True),
        (nexus('tree t = (a,(b,c)[&label=9,!name="x, y"]);'), "(a,(b,c)'x, y'[9]);", True),
    ],
)
def test_forms_of_nexus(text, newick, rooted):
    tree = pc.read_tree(text)
    assert (pc.to_newick(tree), tree.rooted) == (newick, rooted)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (nexus("tree gen.0 = (a,b);\ntree gen.9 = (a,b);"), "holds 2 trees.*sumt"),
        (nexus("translate 1 a b, 2 c; tree t = (1,2);"), "TRANSLATE needs"),
        (nexus("translate 1 a, 1 c; tree t = (1,2);"), "TRANSLATE needs"),
        (nexus("translate 1 a, 2 a; tree t = (1,2);"), "duplicate name 'a'"),
        (nexus("tree t (a,b);"), "not followed by '='"),
        ("#NEXUS\nbegin trees; tree t = (a,b)", "text ends.*the final ';'"),
        ("#NEXUS\nbegin data; matrix a ACGT; end;", "has no tree"),
        ("<phyloxml><phylogeny>", "XML is broken"),
        ("<phyloxml/>", "no tree"),
        ("<?xml version='1.0'?><nexml/>", "not phyloXML"),
    ],
)
def test_errors(text, message):
    with pytest.raises(pc.PhylocahError, match=message):
        pc.read_tree(text)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("((a)Homo,b);", "'Homo'"),
        ("(((a,b)Homo)Hominini,c);", "'Hominini'"),
        ("(a:1,b:1):0.5;", "above the root, of length 0.5"),
        ("(a[&&NHX:S=human],b);", "annotation 'S'"),
    ],
)
def test_what_has_no_place_is_named(text, note):
    with pytest.warns(pc.PhylocahWarning, match=note):
        pc.read_tree(text)


@pytest.mark.parametrize("form", WRITERS)
def test_our_own_files_read_back(form, tmp_path):
    for tree in (named_tree(HOSTILE), pc.read_tree(LABELLED), pc.read_tree("a;")):
        (tmp_path / "tree").write_text(WRITERS[form](tree), encoding="utf-8")
        assert pc.to_newick(pc.read_tree(tmp_path / "tree")) == pc.to_newick(tree)


@pytest.mark.parametrize("write", [to_nexus, to_phyloxml])
def test_a_deep_tree_and_its_stated_root_read_back(write):
    tree = ladder(3000)
    np.testing.assert_equal(pc.read_tree(write(tree)).parent, tree.parent)
    assert pc.read_tree(write(pc.read_tree("[&R](a,b,c);"))).rooted
    assert not pc.read_tree(write(pc.read_tree("[&U](a,(b,c));"))).rooted


@pytest.mark.parametrize(
    ("name", "key"), [("beast_mcc.tree", "posterior"), ("mrbayes_Gq.con.tre", "prob")]
)
def test_real_files_equal_dendropy(shared, name, key):
    with pytest.warns(pc.PhylocahWarning, match="annotations"):
        tree = pc.read_tree(shared / "trees" / name)
    nodes = {clade: node for node, clade in enumerate(clades(tree))}
    theirs = dendropy.Tree.get(
        path=shared / "trees" / name, schema="nexus", preserve_underscores=True
    )
    assert (tree.rooted, len(nodes)) == (theirs.is_rooted, len(theirs.nodes()))
    for other in theirs.nodes()[1:]:
        node = nodes[frozenset(leaf.taxon.label for leaf in other.leaf_iter())]
        assert tree.length[node] == other.edge.length
        assert other.is_leaf() or tree.support[node] == float(other.annotations.get_value(key))


def ete(text, **settings):
    with warnings.catch_warnings(action="ignore"):
        import ete3

    return ete3.Tree(text, **settings)


def test_trees_of_other_libraries():
    plain, named = "((a:1,b:2)95:1,c:3);", "((a:1,b:2)Apes:1,(c:3,d:1)80/90:1);"
    for text, form in ((plain, 0), (named, 1), ("((a:1,b:2):1,c:3);", 0)):
        theirs = Phylo.read(io.StringIO(text), "newick")
        for tree in (ete(text, format=form), theirs, theirs.root, theirs.as_phyloxml()):
            assert pc.to_newick(tree) == text
    ours = pc.read_tree(LABELLED)
    assert pc.to_newick(Phylo.read(io.StringIO(to_phyloxml(ours)), "phyloxml")) == LABELLED
    assert pc.to_newick(pc.to_ete(ours)) == LABELLED
    assert len(pc.root_at_midpoint(pc.to_ete(ladder(3000)))) == 3000


def test_a_tree_of_scikit_bio():
    skbio = pytest.importorskip("skbio")
    text = "((a:1,b:2)95:1,(c:3,d:1)Apes:2);"
    assert pc.to_newick(skbio.TreeNode.read([text])) == text


def test_ete_gets_no_support_that_was_not_there():
    root = pc.to_ete("((a,b)1,(c,d));")
    np.testing.assert_equal([node.support for node in (root, *root.children)], [np.nan, 1, np.nan])


def test_every_function_takes_any_tree_and_names_a_wrong_type(tmp_path):
    text = "((a:1,b:1):1,c:2);"
    (path := tmp_path / "in.nwk").write_text(text)
    for tree in (path, str(path), text, ete(text), Phylo.read(path, "newick")):
        pc.save(tree, tmp_path / "out.nwk")
        pc.save([tree, tree], tmp_path / "out.trees")
        assert (tmp_path / "out.trees").read_text() == 2 * (tmp_path / "out.nwk").read_text()
        assert (tmp_path / "out.nwk").read_text() == text + "\n"
        pc.draw(tree, tmp_path / "out.txt", k=2)
        assert "2 clusters" in (tmp_path / "out.txt").read_text()
        assert pc.compare(tree, "((a,c),b);", rooted=True).distance == 2
        assert pc.to_newick(pc.root_on_outgroup(tree, ["a"])) == "(a:0.5,(b:1,c:3):0.5);"
    for use in (pc.to_newick, pc.to_ete, lambda t: pc.draw(t, tmp_path / "t.txt")):
        with pytest.raises(TypeError, match="a tree is needed, not a dict"):
            use({})


def test_phyloxml_keeps_every_kind_of_confidence_and_a_name_is_none():
    def clade(inside, tips):
        return f"<clade>{inside}{''.join(f'<clade><name>{t}</name></clade>' for t in tips)}</clade>"

    both = "<confidence type='bootstrap'>89</confidence><confidence type='probability'>0.99"
    clades = clade(f"<name>Apes</name>{both}</confidence>", "ab") + clade("<name>7</name>", "cd")
    tree = pc.read_tree(f"<phyloxml><phylogeny><clade>{clades}</clade></phylogeny></phyloxml>")
    assert {each.kind: each.values[4] for each in tree.supports} == {
        "bootstrap": 89,
        "probability": 0.99,
    }
    np.testing.assert_array_equal(tree.support[4:], [89, np.nan, np.nan])
    assert sorted(tree.clade_names.values()) == ["7", "Apes"]


def test_pruning_does_not_make_a_fraction_of_one_percent():
    tree = pc.read_tree("(((a:1,b:1)1:1,c:2)90:1,d:3);").take(np.array([0, 1, 2]))
    assert np.nanmax(make_drawable(tree).support) == 1
