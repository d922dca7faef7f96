"""Clade names and supports in several parts, through rooting and the writers."""

import io
from dataclasses import replace

import numpy as np
import pytest
from Bio import Phylo

import phylocah as pc
from phylocah.io.trees.newick import to_nhx
from phylocah.io.trees.nexus import to_nexus
from phylocah.io.trees.phyloxml import to_phyloxml
from tests.phylo.sample_trees import random_tree, splits

NAMED = "((a:1,b:1)'Great apes':1[80],(c:1,d:1)91.7/92:1,(e:1,f:5)Rodents:1)Mammals;"


def test_the_last_part_is_the_support():
    tree = pc.read_newick("((a,b)91.7/0.99/92,(c,d)80/,(e,f)2009/2010);")
    assert tree.labels == {6: "91.7/0.99/92", 7: "80/", 8: "2009/2010"}
    assert tree.clade_names == {8: "2009/2010"}
    np.testing.assert_equal(tree.support[6:], [92, np.nan, np.nan, np.nan])


def test_every_writer_keeps_them():
    tree = pc.read_newick(NAMED)
    assert pc.to_newick(tree) == pc.to_newick(pc.read_newick(to_nhx(tree))) == NAMED
    assert ")'Great apes'[&support=80]:1,(3:1,4:1)91.7/92:1," in to_nexus(tree)
    inner = Phylo.read(io.StringIO(to_phyloxml(tree)), "phyloxml").get_nonterminals()
    assert [(clade.name, [c.value for c in clade.confidences]) for clade in inner] == [
        ("Mammals", []),
        ("Great apes", [80]),
        (None, [91.7, 92]),
        ("Rodents", []),
    ]


def test_a_name_stays_with_its_clade_or_goes_with_a_word():
    rooted = pc.root_on_outgroup(pc.read_newick(NAMED), ["e", "f"])
    assert pc.to_newick(rooted) == (
        "(((a:1,b:1)'Great apes':1[80],(c:1,d:1)91.7/92:1):0.5,(e:1,f:5)Rodents:0.5)Mammals;"
    )
    with pytest.warns(pc.PhylocahWarning, match="root is inside 'Rodents'"):
        rooted = pc.root_at_midpoint(pc.read_newick(NAMED))
    assert sorted(rooted.clade_names.values()) == ["Great apes", "Mammals"]


@pytest.mark.parametrize("seed", range(10))
def test_a_support_in_parts_stays_with_its_split(seed):
    tree = random_tree(np.random.default_rng(seed), 12, rooted=False)
    labels = {node: f"{node}/{tree.support[node]:g}" for node in range(12, tree.root)}
    tree = replace(tree, labels=labels)
    expected = {splits(tree)[node]: label for node, label in labels.items()}
    for rooted in (pc.root_at_midpoint(tree), pc.root_on_outgroup(tree, ["t3"])):
        assert {splits(rooted)[node]: text for node, text in rooted.labels.items()} == expected
