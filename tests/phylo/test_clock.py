"""The advice to leave UPGMA: given when it loses firm branches, and not under a clock."""

import subprocess
import sys

import pytest

import phylocah as pc
from benchmarks.clock import simulated
from phylocah.phylo.clock import question_clock
from tests.api.test_evidence import aligned, changed, random_text

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")


def two_pairs(speed):
    """((a, fast), (c, d)), with 20 changes between the pairs and 5 on each other tip."""
    one = random_text(2000)
    other = changed(one, *range(20))
    return {
        "a": changed(one, *range(100, 105)),
        "fast": changed(one, *range(200, 200 + speed)),
        "c": changed(other, *range(400, 405)),
        "d": changed(other, *range(500, 505)),
        "out": changed(other, *range(600, 615)),
    }


def test_a_fast_lineage_is_told_only_if_it_costs_a_branch():
    assert question_clock(pc.build_tree(aligned(two_pairs(15)))) is None
    rows = two_pairs(80) | {"fast2": changed(two_pairs(5)["c"], *range(700, 790))}
    advice = question_clock(pc.build_tree(aligned(rows)))
    assert advice.fields["names"] in (["a", "fast"], ["c", "fast2"])  # the two true pairs
    (remedy,) = advice.remedies()
    assert remedy.options == {"method": "me"}
    assert question_clock(pc.build_tree(aligned(rows), **remedy.options)) is None


@pytest.mark.parametrize("seed", range(3))
def test_a_clock_is_left_alone_and_its_lack_is_not(seed):
    trees = (pc.build_tree(aligned(simulated(90, 3000, 0.15, s, seed))) for s in (0, 0.9))
    assert ['method="me"' in pc.summary(tree) for tree in trees] == [False, True]


def test_the_command_advises_without_loading_numba(tmp_path):
    rows, path = simulated(40, 1000, 0.15, 0.9, 0), tmp_path / "in.fasta"
    path.write_text("".join(f">{name}\n{text}\n" for name, text in rows.items()))
    command = [sys.executable, "-X", "importtime", "-m", "phylocah", "tree", path]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "Use --method me" in said and " numba" not in said


@pytest.mark.parametrize("file", ["aligned/brca1.fasta", "studies/apoa1.faa.xz"])
def test_real_genes_with_no_clock_are_questioned(shared, file):
    assert question_clock(pc.build_tree(shared / file))
