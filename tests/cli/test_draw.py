"""`phylocah draw`, as a user types it; and the command's own surroundings."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from phylocah.cli.main import expand_wildcards

CLOCK = "(((a:1,b:1)Apes:1,'c c':2)95/100:2,(d:3,e:3)70:1);\n"


@pytest.fixture
def draw(phylocah):
    Path("in.nwk").write_text(CLOCK)
    return lambda *arguments: phylocah("draw", "in.nwk", *arguments)


def test_one_of_several_trees_and_a_threshold_for_each_part(phylocah, tmp_path):
    (tmp_path / "two.nwk").write_text("((a,c),b,(d,e));\n((a,b)81/96,c,(d,e)79/99);\n")
    assert "holds 2 trees. Use --tree 1" in phylocah("draw", "two.nwk").err
    drawn = phylocah("draw", "two.nwk", "--tree", 2, "--min-support", "80/95").out
    assert "81/96" in drawn and "79/99" not in drawn
    compared = phylocah("compare", "two.nwk", "two.nwk", "--tree", "1,2").out
    assert compared.startswith("robinson_foulds\t2\n")


def test_a_drawing_in_text_and_what_was_found(draw):
    result = draw()
    assert "─ c c" in result.out
    assert result.err == "phylocah: 5 tips, rooted, 2 supports in 2 parts, 1 named clade\n"


@pytest.mark.parametrize("extension", ["nwk", "nex", "nhx", "xml"])
def test_converting_there_and_back(draw, phylocah, extension):
    assert draw("-o", f"out.{extension}").code == 0
    assert phylocah("draw", f"out.{extension}", "-o", "-").out == CLOCK
    assert phylocah("compare", "in.nwk", f"out.{extension}").out.startswith("robinson_foulds\t0\n")


def test_pictures_made_together_are_those_made_alone(draw):
    draw("-k", 2, "-o", "all.png", "-o", "all.pdf", "-o", "all.svg")
    for kind in ("svg", "png", "pdf"):
        draw("-k", 2, "-o", f"one.{kind}")
        assert Path(f"all.{kind}").read_bytes() == Path(f"one.{kind}").read_bytes()


def test_rooting_and_safe_names(draw):
    result = draw("--outgroup", "a, b", "--safe-names", "-o", "-")
    assert result.out == "((a:1,b:1)Apes:0.5,(c_c:2,(d:3,e:3)95/100:3):0.5);\n"
    assert "c_c\tc c\n" in Path("phylocah.names.tsv").read_text()


def test_an_outgroup_roots_before_pruning_and_a_midpoint_after(draw):
    result = draw("--outgroup", "a", "--exclude", "a,e", "-o", "-")
    assert result.out == "(b:1,('c c':2,d:6):1);\n"
    result = draw("--root", "midpoint", "--only", "a,b", "--only", "c c", "-o", "-")
    assert result.out == "((a:1,b:1)Apes:1,'c c':2);\n"


def test_comparing_without_a_tip_that_moved(draw, phylocah):
    Path("moved.nwk").write_text("((b,'c c'),((a,d),e));")
    assert phylocah("compare", "in.nwk", "moved.nwk").out.startswith("robinson_foulds\t4\n")
    result = phylocah("compare", "in.nwk", "moved.nwk", "--exclude", "a")
    assert result.out == "robinson_foulds\t0\nnormalised\t0\ntips\t4\nshared_splits\t1\n"


def test_a_cut_reaches_the_table_the_picture_and_the_page(draw):
    Path("meta.csv").write_text("name,ward\na,north\nb,south\nc c,north\nd,south\ne,south\n")
    outputs = [word for name in ("c.tsv", "c.svg", "c.html", "c.nwk") for word in ("-o", name)]
    result = draw("--threshold", 4, "--min-size", 2, "--metadata", "meta.csv", *outputs)
    assert result.code == 0 and result.err.endswith("1 cluster at 4\n")
    rows = [line.split("\t")[:2] for line in Path("c.tsv").read_text().splitlines()]
    assert rows[1:] == [["a", "1"], ["b", "1"], ["c c", "1"], ["d", "0"], ["e", "0"]]
    assert "north" in Path("c.svg").read_text() and Path("c.nwk").read_text() == CLOCK
    page = Path("c.html").read_text()
    assert "no record of how it was built" in page and "There is no cut line" not in page


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("-k 2 --elbow", 2, "does not go with"),
        ("-o c.tsv", 2, "need a cut"),
        ("--min-size 2", 2, "needs clusters"),
        ("--root midpoint --outgroup a", 2, "does not go with"),
        ("-o in.nwk", 1, "also an input"),
        ("--outgroup z", 1, "in.nwk: In --outgroup, 'z' is not among"),
        ("--outgroup d -k 2", 1, "tips line up"),
        ("--heatmap -o t.svg", 1, "came without them"),
        ("--heatmap -k 2 -o t.svg", 1, "came without them"),
    ],
)
def test_refusals(draw, line, code, words):
    result = draw(*line.split())
    assert result.code == code and words in result.err


@pytest.mark.parametrize("name", ["t.nwk", "t.xml"])
def test_tree_sends_a_tree_to_draw(draw, phylocah, name):
    draw("-o", name)
    assert "use `phylocah draw`" in phylocah("tree", name).err


def test_wildcards_as_windows_leaves_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.fa", "a.fa", "[1]x.fa", "1", "c.txt"):
        Path(name).touch()
    given = ["tree", "*.fa", "[1]?.fa", "[1]", "*.none"]
    assert expand_wildcards(given) == [
        "tree",
        "[1]x.fa",
        "a.fa",
        "b.fa",
        "[1]x.fa",
        "[1]",
        "*.none",
    ]


@pytest.mark.parametrize("closed", [True, False])
def test_results_are_written_when_nobody_reads_stderr(closed):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run(
        [sys.executable, "-m", "phylocah", "draw", "-", "-o", "-"],
        input=b"(a:1,b:1):2;",  # its root's branch makes a note
        stdout=subprocess.PIPE,
        stderr=writing,
        preexec_fn=(lambda: os.close(2)) if closed else None,
    )
    os.close(writing)
    assert (result.returncode, result.stdout) == (0, b"(a:1,b:1);\n")


def test_a_second_sigterm_lets_the_first_clean_up():
    code = f"""
import signal
from phylocah.cli import main

def run(arguments):
    try:
        signal.raise_signal({signal.SIGTERM})
    finally:
        signal.raise_signal({signal.SIGTERM})
        print("cleaned", flush=True)

main.run = run
main.main()
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (143, "cleaned\n", "")


def test_a_tree_file_gets_its_italics_and_its_unit_back(draw):
    assert draw("--italic", "--unit", "million years", "--scale-bar", "-o", "out.svg").code == 0
    picture = Path("out.svg").read_text()
    assert 'font-style="italic"' in picture
    assert "million years" in picture


def test_a_cut_page_gives_the_tree_as_it_came(phylocah):
    newick = "((a:1,b:1,c:1)90:2,(d:2,e:2)80:1,f:3);"
    Path("three.nwk").write_text(newick)
    assert phylocah("draw", "three.nwk", "-k", "3", "-o", "page.html").code == 0
    assert newick in Path("page.html").read_text("utf-8")
