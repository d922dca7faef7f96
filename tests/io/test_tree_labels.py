"""What other programs write at inner nodes, and files of several trees."""

import io
from dataclasses import replace

import numpy as np
import pytest
from Bio import Phylo

import phylocah as pc
from phylocah.io.trees.newick import to_newick, to_nhx
from phylocah.io.trees.nexus import to_nexus
from phylocah.io.trees.phyloxml import to_phyloxml
from phylocah.view.style.captions import Captions
from phylocah.view.tree.support_texts import describe_supports, pick_clade_names, write_supports

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")


def labelled(*labels, top=""):
    pairs = (f"(a{k}:1,b{k}:2){label}:1" for k, label in enumerate(labels))
    return pc.read_tree(f"({','.join(pairs)},z:1){top};")


def found(tree):
    """Return the name and supports of each inner node below the root."""
    inner = range(len(tree), tree.root)
    return [(tree.clade_names.get(node, ""), tree.support_texts[node]) for node in inner]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["N2/43.1/49", "N3/99/100"], [("N2", "43.1/49"), ("N3", "99/100")]),
        (["N2/49", "N3/100"], [("N2", "49"), ("N3", "100")]),
        (["B.1/2", "80", "90"], [("B.1/2", ""), ("", "80"), ("", "90")]),
        (["Oslo/2009", "Lima/2010"], [("Oslo/2009", ""), ("Lima/2010", "")]),
        (["'97.0:f__A; g__B'", "'1:30'"], [("f__A; g__B", "97"), ("1:30", "")]),
        (["'[q1=0.7;pp1=0.93;pp2=0.07]'"], [("", "0.93")]),
        (['[&"Jackknife support(%)"=61.0]'], [("", "61")]),
        (["1000/968", "/312"], [("", "1000/968"), ("", "312")]),
        (["'17'", "'40'"], [("17", ""), ("40", "")]),
        (["'100'", "'100'", "'40'"], [("", "100"), ("", "100"), ("", "40")]),
        (["9", "10", "11"], [("9", ""), ("10", ""), ("11", "")]),
        (["98", "99", "100"], [("", "98"), ("", "99"), ("", "100")]),
        (["1", "1", "0"], [("", "1"), ("", "1"), ("", "0")]),
    ],
)
def test_a_label_is_a_name_and_supports_in_every_format(labels, expected):
    tree = labelled(*labels)
    assert found(tree) == expected
    for write in (to_newick, to_nhx, to_nexus, to_phyloxml):
        assert found(pc.read_tree(write(tree))) == expected, write


def test_every_support_follows_its_split_when_the_root_enters_a_named_clade():
    tree = pc.read_tree("(a,b,((c,d)N3/1/2,((e,f)N5/3/4,g)N4/5/6)N2/7/8)N1;")
    assert pc.to_newick(pc.root_on_outgroup(tree, ["e"])) == (
        "(((((a,b)7/8,(c,d)N3[1/2])5/6,g)3/4,f),e)N1;"
    )


def two_kinds():
    tree = pc.read_tree("((a:1,b:1):1,(c:1,d:1)Mice:1,e:1);")
    nothing = [np.nan] * 5
    tree = tree.add_support("SH-aLRT", np.array([*nothing, 99.97, 60, np.nan]))
    return tree.add_support("bootstrap", np.array([*nothing, 90, 100, np.nan]))


def test_outputs_say_which_support_is_which():
    tree = two_kinds()
    assert (tree.labels, tree.support[5]) == ({5: "99.97/90", 6: "Mice"}, 90)
    for other in (to_nexus(tree), to_phyloxml(tree), pc.to_ete(tree)):
        read = pc.root_on_outgroup(other, ["e"])
        assert [each.kind for each in read.supports] == ["SH-aLRT", "bootstrap"]
        assert pc.to_newick(read) == "(((a:1,b:1)99.97/90:1,(c:1,d:1)Mice:1[60/100]):0.5,e:0.5);"
    assert Phylo.read(io.StringIO(to_nexus(tree)), "nexus").count_terminals() == 5
    key = describe_supports(tree, "80/85", Captions())
    assert key == "SH-aLRT (%) / bootstrap support (%), from 80/85"
    assert write_supports(tree, "80/85") == {5: "99.9/90"}


@pytest.mark.parametrize(
    ("labels", "least", "shown"),
    [
        (["80/95", "79/99", "99/94"], "80/95", ["80/95"]),
        (["80/95", "79/99", "99/94"], 95, ["80/95", "79/99"]),
        (["0.95/70", "0.94/99"], "0.95/70", ["0.95/70"]),
        (["0.95/70", "0.94/99"], "95/70", ["0.95/70"]),
        (["1/90/3", "1/60/99"], "0/70/0", ["1/90/3"]),
        (["85", "700", "1000"], 700, ["700", "1000"]),
    ],
)
def test_each_part_has_its_threshold(labels, least, shown):
    assert list(write_supports(labelled(*labels), least).values()) == shown


@pytest.mark.parametrize(
    ("labels", "ways"),
    [(["9/90/3", "9/60/99"], ["70/0/0", "0/70/0", "0/0/70"]), (["85", "700", "1000"], [700])],
)
def test_a_threshold_that_could_mean_two_things_is_a_question(labels, ways):
    with pytest.raises(pc.PhylocahError) as caught:
        write_supports(labelled(*labels), 70)
    assert [way.options["min_support"] for way in caught.value.remedies()] == ways


def test_counts_are_never_called_percentages_even_after_pruning():
    tree = labelled("85", "1000").take([0, 1, 2, 4])
    assert describe_supports(tree, 0, Captions()) == "support of a branch (not a percentage)"


def test_names_that_only_number_the_nodes_are_not_drawn():
    tree = labelled("NODE_01", "NODE_02", "H5", top="NODE_00")
    assert list(pick_clade_names(tree).values()) == ["H5"]
    assert len(pick_clade_names(labelled("'Clade 1'", "'Clade 2'"))) == 2


@pytest.mark.parametrize(
    ("text", "newick"),
    [
        ("((a:200,b:200):150.0,(c:200,d:200):82,e:200);", "((a,b)75,(c,d)41,e);"),
        ("((a:60,b:60):30,(c:60,d:60):30);", "((a:60,b:60):30,(c:60,d:60):30);"),
        ("((a:1,b:1):0.5:87,c:2);", "((a:1,b:1)87:0.5,c:2);"),
        (" 3  1\n((a #1,b)'>.06',c);", "((a,b)>.06,c);"),
        ("((a #1,b),c);", "(('a #1',b),c);"),
    ],
)
def test_dialects(text, newick):
    assert pc.to_newick(pc.read_tree(text)) == newick


def test_confidences_of_one_type_are_known_by_their_places():
    text = to_phyloxml(labelled("80/95", "70"))
    tree = pc.read_tree(text.replace("unknown 1", "bootstrap").replace("unknown 2", "bootstrap"))
    assert found(tree) == [("", "80/95"), ("", "70")]


def test_a_dated_tree_is_rooted_though_called_utree():
    assert pc.read_tree("#NEXUS\nbegin trees; UTREE 1 = ((a:1,b:1):2,c:3); end;").rooted


def test_one_of_several_trees_is_picked_by_its_number():
    one, two = "((a,b)9,c);", "((a,c),b);"
    xml = [to_phyloxml(pc.read_tree(text)).splitlines() for text in (one, two)]
    for text in (
        f"{one}\n{two}\n",
        f"#NEXUS\nbegin trees; tree x = {one} tree y = [&R] {two} end;",
        "\n".join(xml[0][:-1] + xml[1][2:]),
    ):
        assert [pc.to_newick(pc.read_tree(text, tree=n)) for n in (1, 2)] == [one, two]
        for number, code in ((None, "trees.several-trees"), (3, "trees.no-such-tree")):
            with pytest.raises(pc.PhylocahError) as caught:
                pc.read_tree(text, number)
            assert (caught.value.code, caught.value.fields["count"]) == (code, 2)


def test_tips_are_compared_however_they_are_spelled_but_never_by_a_guess():
    tree = pc.read_tree("((Aus_aus,Bus_bus),(NC_000001.1,d),(e_f,g));")
    other = replace(tree, names=("aus aus", "NC_000001", "Bus bus", "d", "e f", "E-F"))
    comparison = pc.compare(tree, other)
    assert (comparison.tips, comparison.distance) == (4, 2)
