"""What the tables, the record and the early checks promise, whatever the function."""

import ast
from pathlib import Path

import numpy as np
import pytest

import phylocah as pc
from phylocah.api import pages
from phylocah.api.request.request import Request
from phylocah.runtime import memory, workers
from phylocah.runtime.jit import compiler
from phylocah.seq.align import mafft

RAW = {"a": "ACGTTGCAAGTC" * 9, "b": "ACGTTGCAAGTC" * 8, "c": "ACGTTGCAAGTA" * 7}
FUNCTIONS = [pc.distances, pc.list_pairs, pc.cluster, pc.build_tree, pc.explain]
FUNCTIONS.append(lambda data, **options: pc.find_clusters(data, k=2, **options))


@pytest.fixture
def raw(tmp_path, monkeypatch):
    monkeypatch.setattr(mafft, "run_mafft", lambda *_, **__: pytest.fail("MAFFT was started"))
    (path := tmp_path / "raw.fa").write_text("".join(f">{n}\n{s}\n" for n, s in RAW.items()))
    return path


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize(
    "options", [{"model": "k8"}, {"gamma": 0}, {"gaps": "no"}, {"model": "p", "gamma": 1}]
)
def test_what_needs_no_data_is_refused_before_reading(function, options):
    with pytest.raises(pc.PhylocahError, match=r"not one of the choices|gamma"):
        function("no such file", **options)


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("options", [{"model": "poisson"}, {"metric": "cosine"}])
def test_what_does_not_suit_the_input_is_refused_before_aligning(raw, function, options):
    for data in (raw, RAW):
        with pytest.raises(pc.PhylocahError, match=r"is not for DNA|applies only to"):
            function(data, **options)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cluster --threshold 3", "needs --model"),
        ("cluster -k 4", "cannot make 4 clusters"),
        ("cluster -k 2 --previous gone.tsv", "gone.tsv"),
        ("dist --max-distance 3", "needs --model"),
        ("tree --outgroup z", "not among the names"),
        ("tree --metadata gone.tsv", "gone.tsv"),
        ("explain -k 4", "cannot make 4 clusters"),
    ],
)
def test_each_verb_checks_before_aligning(raw, phylocah, line, words):
    result = phylocah(*line.split(), raw)
    assert result.code == 1 and words in result.err


def test_threads_and_memory_hold_while_reading_and_plotting(phylocah, monkeypatch):
    Path("m.csv").write_text(",a,b,c\na,0,1,4\nb,1,0,5\nc,4,5,0\n")
    seen, allocate = [], memory.allocate

    def spy(*arguments):
        seen.append((workers.thread_count(), memory._limit.get()))
        return allocate(*arguments)

    monkeypatch.setattr(memory, "allocate", spy)
    means = ("--threads", 7, "--max-memory", "3G")
    assert phylocah("cluster", "m.csv", "-k", 2, "--plot-linkages", "p.svg", *means).code == 0
    assert len(seen) > 3 and set(seen) == {(7, 3e9)}


@pytest.mark.parametrize("method", ["nj", "upgma"])
def test_a_consensus_is_rooted_as_its_tree(examples, method):
    data, settings = examples / "primates.fasta", {"method": method, "bootstrap": 10}
    tree = pc.consensus(pc.build_tree(data, outgroup="Pan", **settings))
    assert tree.rooted and tree.names.index("Pan") in tree.children[-1]
    tree = pc.consensus(pc.build_tree(data, root="midpoint", **settings))
    depths = tree.depths[tree.leaf_order]
    left, right = np.split(depths, [tree.sizes[tree.children[-1][0]]])
    assert tree.rooted and left.max() == pytest.approx(right.max())


def test_a_bootstrapped_tree_keeps_its_dendrogram(examples, monkeypatch, tmp_path):
    tree = pc.build_tree(examples / "primates.fasta", bootstrap=3, seed=5)
    assert np.array_equal(tree.linkage, pc.build_tree(examples / "primates.fasta").linkage)
    history = tree.history
    assert (history.model, history.method, history.seed) == ("jc69", "upgma", 5)
    monkeypatch.setattr("phylocah.cah.engine.strategies._merge", None)
    assert "There is no cut line" not in pages.write_page(tree, Request("save", {}), None)


@pytest.mark.parametrize("make", [np.array, tuple, lambda values: (1, tuple(values))])
def test_a_kernel_is_known_by_its_arrays_and_tuples(make):
    def fingerprint(rates):
        return compiler._fingerprint(lambda: rates[0], set())

    assert fingerprint(make([0.1, 0.2])) == fingerprint(make([0.1, 0.2]))
    assert fingerprint(make([0.1, 0.2])) != fingerprint(make([0.1, 0.2 + 1e-15]))


def test_no_module_is_imported_through_a_string():
    package = Path(pc.__file__).parent
    for path in package.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text()))
        used = {getattr(node, "id", getattr(node, "attr", "")) for node in nodes}
        assert not used & {"import_module", "__import__"}, path
