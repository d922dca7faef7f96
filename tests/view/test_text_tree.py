import subprocess
import sys

import pytest

from phylocah.cah.results.tree import Tree
from tests.view.drawn_trees import ODD_NAMES, bushy, cloud, clustered, five, ladder, star, text_tree


def test_forks_stand_over_their_height():
    lines = text_tree(five()).splitlines()
    assert [line[-1] for line in lines[:9:2]] == list("abcde")
    ticks, forks = lines[-3], sorted(line.index("┤") for line in lines[1:9:2])
    heights = [10 * (ticks.rindex("┬") - fork) / 54 for fork in forks]
    assert lines[-2].split() == ["10", "8", "6", "4", "2", "0"]
    assert heights == pytest.approx([10, 4, 2, 1], abs=0.1)


@pytest.mark.parametrize("k", range(1, 13))
def test_the_cut_line_crosses_k_branches(k):
    dendrogram = cloud(12)
    lines = text_tree(dendrogram, cuts=[dendrogram.partition(k)]).splitlines()[:23]
    (column,) = {line.index("┊") for line in lines if "┊" in line}
    assert [line[column] for line in lines].count("─") == k
    assert all(f"[{label}]" in "".join(lines) for label in range(1, k + 1))


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("most", [1, 6, 30])
def test_no_stroke_ends_in_the_air(seed, most):
    lines = text_tree(bushy(30, seed), max_tips=most).split("\n\n")[0].splitlines()
    for number, line in enumerate(lines):
        for column, stroke in enumerate(line):
            if stroke in "│┌┐├┤┬┼":
                assert lines[number + 1][column] in "│└┘├┤┴┼"


def test_names_and_marks():
    text = text_tree(clustered(range(7), ODD_NAMES), marked=[ODD_NAMES[1]])
    assert all(name in text for name in ODD_NAMES)
    assert f"{ODD_NAMES[1]} ✱\n" in text
    assert "too many missing sites" in text
    assert "a\ufffd[31m b" in text_tree(Tree(("a\x1b[31m\nb",), [-1], [0]))


def test_large_trees_are_folded():
    assert len(text_tree(ladder(20_000), max_tips=10).split("\n\n")[0].splitlines()) == 19
    assert "5\u00a0000 feuilles" in text_tree(star([0] * 5000), lang="fr")


def test_it_imports_nothing_heavy():
    code = "import sys, phylocah.view.tree.text_tree; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "phylocah.view.tree.text_tree" in loaded.split()
    assert not {"ete3", "PyQt5", "matplotlib", "scipy", "numba"} & set(loaded.split())
