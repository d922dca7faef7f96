"""A branch with no detectable kinship across it is dotted, and has no support."""

import numpy as np
import pytest

import phylocah as pc
from phylocah.cah.items.history import History
from phylocah.cah.results.tree import Tree


def make_tree(*groups):
    """((a,b)6,((c,d)7,e)8,f), with a support on each inner branch."""
    parent, support = [6, 6, 7, 7, 8, 9, 9, 8, 9, -1], [np.nan] * 6 + [60, 70, 80, np.nan]
    history = History(kin_groups=tuple(map(frozenset, groups)))
    return Tree(tuple("abcdef"), parent, [1] * 9 + [0], support, history=history)


@pytest.mark.parametrize(
    ("groups", "nodes"),
    [
        ([], []),
        (["abf", "cde"], [8]),
        (["abcde", "f"], [5]),
        (["abf", "cd"], [7, 8]),  # e was too short to judge
        (["ab", "cde", "f"], [5, 6, 8]),
        (["ace", "bdf"], []),
    ],
)
def test_only_branches_between_whole_groups_lose_their_support(groups, nodes):
    tree = make_tree(*groups)
    assert np.flatnonzero(tree.without_kinship).tolist() == nodes
    assert np.flatnonzero(tree.support > 0).tolist() == sorted({6, 7, 8} - set(nodes))


def test_a_pruned_tree_forgets_the_groups_that_are_gone():
    assert not make_tree("abcde", "f").take(range(5)).without_kinship.any()


def test_the_picture_has_a_dotted_branch_and_its_key(tmp_path):
    for groups, dotted in (((), 0), (("abf", "cde"), 2)):
        pc.save(make_tree(*groups), tmp_path / "t.svg")
        text = (tmp_path / "t.svg").read_text()
        assert text.count("stroke-dasharray") == dotted
        assert ("no kinship" in text) == bool(dotted)


def test_the_page_dots_that_branch_alone(browser_page, tmp_path):
    pc.save(make_tree("abf", "cde"), tmp_path / "t.html")
    browser_page.goto((tmp_path / "t.html").as_uri())
    assert browser_page.locator('path[stroke-dasharray="2 3"]').get_attribute("d").count("M") == 1
    assert browser_page.get_by_text("No kinship can be detected").is_visible()
