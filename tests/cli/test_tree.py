"""`phylocah tree`, `dist` and `compare`, as a user types them."""

import io
import subprocess
import sys

import pytest
from Bio import AlignIO, Phylo, SeqIO

import phylocah as pc


def test_primates_have_their_known_heights(phylocah, examples):
    result = phylocah("tree", examples / "primates.fasta")
    tree = Phylo.read(io.StringIO(result.out), "newick")
    ancestor = tree.common_ancestor("Homo_sapiens", "Pan")
    assert len(ancestor.get_terminals()) == 2
    assert ancestor.distance("Pan") == pytest.approx(0.04753189, abs=1e-8)
    assert tree.distance("Pan") == pytest.approx(0.19547705, abs=1e-8)
    assert "12 DNA sequences, 898 sites, model jc69, method upgma, fit r = 0.9" in result.err
    assert result.err.count("\n") == 1


def test_the_api_takes_what_biopython_users_have(phylocah, examples):
    path = examples / "woodmouse.fasta"
    records = list(SeqIO.parse(path, "fasta"))
    expected = phylocah("tree", path, "-q").out.strip()
    for data in (
        records,
        iter(records),
        AlignIO.read(path, "fasta"),
        {r.id: str(r.seq) for r in records},
    ):
        assert pc.to_newick(pc.build_tree(data)) == expected
    assert pc.to_newick(pc.cluster(pc.distances(pc.read_sequences(path)))) == expected


@pytest.mark.parametrize("method", ["upgma", "single", "ward", "centroid", "nj"])
def test_shuffling_and_threads_give_the_same_newick(phylocah, tmp_path, related, method):
    records = [f">{name}\n{text}\n" for name, text in related(1500, 300, rate=0.004).items()]
    (tmp_path / "a.fa").write_text("".join(records))
    (tmp_path / "b.fa").write_text("".join(records[::-2] + records[::2]))
    first = phylocah("tree", "a.fa", "--method", method, "--threads", 1)
    second = phylocah("tree", "b.fa", "--method", method, "--threads", 4)
    assert (first.code, first.out) == (0, second.out)
    assert first.err.splitlines()[-1] == second.err.splitlines()[-1]


@pytest.mark.parametrize("method", ["upgma", "nj"])
@pytest.mark.parametrize(
    ("text", "newick"), [(">a\nACGT\n", "a;"), (">a\nACGT\n>b\nACGA\n", "(a:0.125,b:0.125);")]
)
def test_one_and_two_sequences(phylocah, tmp_path, text, newick, method):
    (tmp_path / "in.fa").write_text(text)
    outputs = [part for name in ("t.nwk", "t.svg", "t.txt", "t.html") for part in ("-o", name)]
    result = phylocah(
        "tree", "in.fa", "--model", "p", "--method", method, "--bootstrap", 3, *outputs
    )
    assert result.code == 0, result.err
    assert (tmp_path / "t.nwk").read_text().strip() == newick


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "in.fa"),
        ("", "empty"),
        (">a\nACGT\n>a\nACGA\n", "duplicate name 'a'"),
        (">a\nACGTACGT\n>b\nACG%ACGT\n", "'%'"),
        (">a\nAAAA\n>b\nCCCC\n", "saturated under the model jc69"),
        ("39\n58,73\n", "decimal comma, or the half matrix"),
        (">a\nAC--\n>b\n--GT\n", "They share too few sites"),
        ("Dear colleague, here is the file.\nI hope that it helps you.\n", "in.fa"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_files_alone(phylocah, tmp_path, text, words):
    if text is not None:
        (tmp_path / "in.fa").write_text(text)
    (tmp_path / "old.nwk").write_text("earlier")
    result = phylocah("tree", "in.fa", "-o", "old.nwk", "-o", "new.svg")
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert words in result.err and result.err.startswith("phylocah: error: in.fa: ")
    assert (tmp_path / "old.nwk").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} <= {"in.fa", "old.nwk"}


@pytest.mark.parametrize(
    "arguments",
    [["-o", "tree.docx"], ["--method", "best"], ["--consensus", "c.nwk"], ["--max-memory", "lots"]],
)
def test_bad_usage_exits_with_2(phylocah, examples, arguments):
    assert phylocah("tree", examples / "primates.fasta", *arguments).code == 2


def test_an_unknown_outgroup_gets_the_nearest_name(phylocah, examples):
    result = phylocah("tree", examples / "primates.fasta", "--outgroup", "Lemur_cata")
    assert result.code == 1 and "Lemur_catta" in result.err


@pytest.mark.parametrize(
    ("option", "words"), [("--outgroup=MYG_HORS", "MYG_HORSE"), ("--model=k80", "not for protein")]
)
def test_options_are_checked_before_aligning(phylocah, examples, option, words):
    result = phylocah("tree", examples / "globins.fasta", option)
    assert result.code == 1 and words in result.err and "aligned" not in result.err


def test_the_page_says_who_aligned(phylocah, examples, tmp_path):
    phylocah("tree", examples / "globins.fasta", "-o", "t.html")
    assert "aligned with MAFFT" in (tmp_path / "t.html").read_text()


def test_bootstrap_outputs(phylocah, examples, tmp_path):
    result = phylocah(
        *("tree", examples / "primates.fasta", "--method", "nj", "--bootstrap", 20),
        *(
            "--outgroup",
            "Lemur_catta,Tarsius_syrichta",
            "--consensus",
            "c.nwk",
            "--replicates",
            "r.nwk",
        ),
    )
    tree = Phylo.read(io.StringIO(result.out), "newick")
    assert sorted(len(clade.get_terminals()) for clade in tree.root.clades) == [2, 10]
    assert tree.common_ancestor("Macaca_fuscata", "M_sylvanus").confidence == 100
    assert len(list(Phylo.parse(tmp_path / "r.nwk", "newick"))) == 20
    assert Phylo.read(tmp_path / "c.nwk", "newick").count_terminals() == 12


def test_a_consensus_keeps_its_unit_and_says_what_it_is(phylocah, examples, tmp_path):
    for name, words in (("c.txt", "substitutions per site"), ("c.html", "majority-rule consensus")):
        phylocah("tree", examples / "primates.fasta", "--bootstrap", 5, "--consensus", name)
        assert words in (tmp_path / name).read_text()


def test_a_picture_that_cannot_be_drawn_is_refused_before_the_work(phylocah, examples, tmp_path):
    looks = ("--heatmap", "--layout", "circular", "-o", "t.nwk", "-o", "t.svg")
    assert phylocah("tree", examples / "primates.fasta", *looks).code == 1
    assert not list(tmp_path.iterdir())


def test_safe_names_come_with_their_map(phylocah, tmp_path):
    (tmp_path / "in.fa").write_text(">l'ours (brun)\nACGT\n>chat, gris\nACGA\n")
    assert phylocah("tree", "in.fa", "--safe-names", "-o", "t.nwk").code == 0
    rows = dict(line.split("\t") for line in (tmp_path / "t.names.tsv").read_text().splitlines())
    assert "'" not in (tmp_path / "t.nwk").read_text()
    tips = Phylo.read(tmp_path / "t.nwk", "newick").get_terminals()
    assert {rows[tip.name] for tip in tips} == {"l'ours (brun)", "chat, gris"}


def test_other_outputs_are_written_when_qt_cannot_load(phylocah, examples, tmp_path, monkeypatch):
    (broken := tmp_path / "site" / "PyQt5").mkdir(parents=True)
    (broken / "__init__.py").write_text(
        "raise ImportError('libGL.so.1: cannot open shared object')"
    )
    monkeypatch.setenv("PYTHONPATH", str(broken.parent))
    monkeypatch.syspath_prepend(broken.parent)
    result = phylocah("tree", examples / "primates.fasta", "-o", "t.svg", "-o", "t.nwk")
    assert result.code == 1 and "libgl1" in result.err
    assert (tmp_path / "t.nwk").exists() and not (tmp_path / "t.svg").exists()


@pytest.mark.parametrize("name", ["ambig", "lowercase"])
def test_snp_counts_equal_snp_dists(phylocah, shared, name):
    result = phylocah("dist", shared / "snp-dists" / f"{name}.aln", "--model", "snp")
    assert result.out == (shared / "snp-dists" / f"{name}.res").read_text()


@pytest.mark.parametrize("extension", ["tsv", "csv", "phy"])
def test_a_written_matrix_gives_the_same_tree(phylocah, examples, extension):
    phylocah("dist", examples / "primates.fasta", "--order", "tree", "-o", f"d.{extension}")
    direct = phylocah("tree", examples / "primates.fasta").out
    assert phylocah("tree", f"d.{extension}").out == direct
    tips = Phylo.read(io.StringIO(direct), "newick").get_terminals()
    assert pc.read(f"d.{extension}").names == tuple(tip.name for tip in tips)


def test_lists_of_pairs(phylocah, tmp_path):
    (tmp_path / "old.fa").write_text(">a\nACGTAC\n>b\nACGTTT\n")
    (tmp_path / "new.fa").write_text(">c\nNCGTAT\n>a\nACGTAC\n")
    header = "name1\tname2\tdistance\tdifferences\tsites\n"
    assert phylocah("dist", "new.fa", "--long", "--model", "p").out == header + "c\ta\t0.2\t1\t5\n"
    near = phylocah("dist", "new.fa", "--against", "old.fa", "--model", "snp", "--max-distance", 1)
    assert near.out == header + "c\ta (against)\t1\t1\t5\nc\tb\t1\t1\t5\na\ta (against)\t0\t0\t6\n"


def test_compare(phylocah, tmp_path):
    (tmp_path / "a.nwk").write_text("((a,b),c,(d,e));")
    (tmp_path / "b.nwk").write_text("(a,b,c,(d,e));")
    lines = phylocah("compare", "a.nwk", "b.nwk").out.splitlines()
    assert (lines[0], lines[-1]) == ("robinson_foulds\t1", "only_first\ta\tb")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], "numpy"), (["tree", "--help"], "numpy"), (["tree", "primates.fasta"], "numba")],
)
def test_small_jobs_load_nothing_heavy(examples, arguments, unwanted):
    code = "import sys, phylocah.cli.main as m; assert not m.run(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code, *arguments], cwd=examples, text=True
    )
    assert not {unwanted, "scipy", "ete3", "rich", "matplotlib"} & set(
        loaded.splitlines()[-1].split()
    )


def test_every_public_name_resolves_and_results_show_in_a_notebook(examples):
    renamed = {name: own for name in pc.__all__ if (own := getattr(pc, name).__name__) != name}
    assert renamed == {"read_newick": "read_tree"}
    matrix = pc.DistanceMatrix([0.25], ["<b>", "c"])
    assert "<th>&lt;b&gt;</th><td>0</td><td>0.25</td>" in matrix._repr_mimebundle_()["text/html"]
    assert "<svg" in pc.cluster(matrix)._repr_mimebundle_()["image/svg+xml"]
