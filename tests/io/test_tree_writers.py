"""Every tree format, read back by outside parsers."""

import io
import warnings
from dataclasses import replace
from xml.parsers import expat

import dendropy
import numpy as np
import pytest
from Bio import Phylo

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.io.trees.newick import to_newick, to_nhx
from phylocah.io.trees.nexus import to_nexus
from phylocah.io.trees.phyloxml import to_phyloxml
from phylocah.io.trees.reader import read_newick
from tests.phylo.sample_trees import clades, ladder, random_tree, shuffled

WRITERS = {"newick": to_newick, "nexus": to_nexus, "nhx": to_nhx, "phyloxml": to_phyloxml}
PLAIN = ["Homo_sapiens", "007", "2", "1e5", "a|b/c", "Être", "人類", "%_#$", "END", "x" * 300]
SPACED = ["Black Bear", "a-b"]
MARKED = ["x(1):y;z,w", "[a]", "un[done", "<a&b>", "=SUM(A1)", '"q"', "{x}", "a\\b", "]]>"]
HOSTILE = [*PLAIN, *SPACED, *MARKED, "it's", "5'"]


def read_dendropy(text, form):
    tree = dendropy.Tree.get(
        data=text, schema=form.replace("nhx", "newick"), preserve_underscores=True
    )
    for node in tree:
        support = node.annotations.get_value("B") if form == "nhx" else node.label
        yield [leaf.taxon.label for leaf in node.leaf_iter()], node.edge.length, support


def read_biopython(text, form):
    for clade in Phylo.read(io.StringIO(text), form).find_clades():
        names = [leaf.name for leaf in clade.get_terminals()]
        yield names, clade.branch_length, clade.confidence


def read_ete3(text, form):
    with warnings.catch_warnings(action="ignore"):
        import ete3

    for node in ete3.Tree(text, format=1, quoted_node_names=True).traverse():
        label = None if node.is_leaf() else node.name or None
        yield node.get_leaf_names(), node.dist, getattr(node, "B", None) if form == "nhx" else label


def read_own(text, form):
    tree = read_newick(text)
    for clade, length, support in zip(clades(tree), tree.length, tree.support, strict=True):
        yield clade, length, None if np.isnan(support) else support


def check_read_back(tree, nodes):
    found = {frozenset(names): (length, support) for names, length, support in nodes}
    assert found.keys() == set(clades(tree))
    for node, clade in enumerate(clades(tree)[:-1]):
        length, support = found[clade]
        assert float(length) == pytest.approx(tree.length[node], rel=1e-11, abs=0)
        np.testing.assert_equal(np.nan if support is None else float(support), tree.support[node])


def named_tree(names, rooted=True):
    rng = np.random.default_rng(len(names))
    tree = random_tree(rng, len(names), widest=3, rooted=rooted)
    scales = rng.choice([0, 1e-9, 1, 1e15], len(tree.length))
    return replace(tree, names=tuple(names), length=tree.length * scales)


# Each reader gets the names that docs/reference/formats.md says it can take.
@pytest.mark.parametrize(
    ("form", "read", "names"),
    [
        ("newick", read_dendropy, [*HOSTILE, "'a", "a\\", " two  spaces "]),
        ("newick", read_biopython, HOSTILE),
        ("newick", read_ete3, PLAIN + SPACED + MARKED),
        ("newick", read_own, [*HOSTILE, "'a", "a\\", " two  spaces ", "(", ";", "'", "a\nb"]),
        ("nexus", read_dendropy, [*HOSTILE, "'a", "a\\", " two  spaces "]),
        ("nexus", read_biopython, PLAIN),
        ("nhx", read_dendropy, HOSTILE),
        ("nhx", read_ete3, PLAIN + SPACED + MARKED),
        ("nhx", read_own, HOSTILE),
        ("phyloxml", read_biopython, [*HOSTILE, "'a", "a\\"]),
    ],
)
def test_read_back(form, read, names):
    tiny = [] if (form, read) == ("nexus", read_biopython) else [names[:1], names[-1:]]
    for some in [names, names[-2:], *tiny]:
        for rooted in [True, False]:
            tree = named_tree(some, rooted)
            check_read_back(tree, read(WRITERS[form](tree), form))


@pytest.mark.parametrize(
    ("form", "function", "names"),
    [("newick", "read.tree", PLAIN[:5]), ("nexus", "read.nexus", PLAIN[:5] + SPACED)],
)
def test_ape_reads_back(form, function, names, rscript, tmp_path):
    tree = named_tree(names)
    (tmp_path / "tree").write_text(WRITERS[form](tree) + "\n")
    lines = rscript(
        f"t <- {function}('{tmp_path / 'tree'}'); n <- Ntip(t);"
        "below <- c(as.list(1:n), unclass(prop.part(t))); labels <- c(rep('', n), t$node.label);"
        "for (v in seq_along(below)) cat(sprintf('%.17g', sum(t$edge.length[t$edge[, 2] == v])),"
        "labels[v], paste(t$tip.label[below[[v]]], collapse=','), sep=',', fill=9999)"
    ).splitlines()
    rows = [line.split(",") for line in lines]
    check_read_back(tree, [(row[2:], row[0], row[1] or None) for row in rows])


@pytest.mark.parametrize("rooted", [True, False])
def test_rootedness(rooted):
    tree = named_tree(PLAIN, rooted)
    assert dendropy.Tree.get(data=to_nexus(tree), schema="nexus").is_rooted == rooted
    assert Phylo.read(io.StringIO(to_nexus(tree)), "nexus").rooted == rooted
    assert Phylo.read(io.StringIO(to_phyloxml(tree)), "phyloxml").rooted == rooted


def test_quotes_only_where_needed():
    tree = Tree(("a_b", "c d", "e's", "f|g/h-1.2"), [4, 4, 4, 4, -1], [1, 0.5, 1e-7, 0, 0])
    assert to_newick(tree) == "(a_b:1,'c d':0.5,'e''s':1e-07,f|g/h-1.2:0);"
    assert dendropy.Tree.get(data=to_nexus(tree), schema="nexus").taxon_namespace[0].label == "a_b"


@pytest.mark.parametrize("form", WRITERS)
def test_the_order_of_records_does_not_show(form):
    tree = named_tree(HOSTILE)
    assert WRITERS[form](shuffled(tree, np.random.default_rng(1))) == WRITERS[form](tree)


@pytest.mark.parametrize("form", WRITERS)
def test_missing_lengths_stay_missing(form):
    assert "nan" not in WRITERS[form](read_newick("((a,b)90,c:1);"))


def test_deep_trees():
    tree = ladder(5_000)
    np.testing.assert_equal(read_newick(to_nhx(tree)).parent, tree.parent)
    inside = to_nexus(tree).partition("[&R]")[2].partition("\n")[0]
    np.testing.assert_equal(read_newick(inside).parent, tree.parent)
    parser, steps, text = expat.ParserCreate(), [], to_phyloxml(tree)
    parser.StartElementHandler = lambda name, attributes: steps.append(name == "clade")
    parser.EndElementHandler = lambda name: steps.append(-(name == "clade"))
    parser.Parse(text, True)
    assert np.cumsum(steps).max() == 5_000
    assert len(text) < 300 * 5_000


def test_xml_refuses_what_it_cannot_hold():
    with pytest.raises(PhylocahError, match="XML cannot hold"):
        to_phyloxml(named_tree(["a\x01b", "c"]))
