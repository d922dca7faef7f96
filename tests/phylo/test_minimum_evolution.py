from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform

import phylocah as pc
from phylocah.cah.items.condensed import condense
from phylocah.phylo.minimum_evolution import averages, search
from phylocah.phylo.minimum_evolution.averages import Averages
from phylocah.phylo.minimum_evolution.focus import Focus
from phylocah.phylo.minimum_evolution.topology import topology_of
from tests.phylo.sample_trees import ladder, path_lengths, random_tree, split_lengths


def me(square, names=None, **options):
    return pc.build_tree(pc.DistanceMatrix(square, names), method="me", **options)


def pauplin(parent, square):
    """Two leaves that are k branches apart weigh 2^(1-k)."""
    count, nodes = len(square), np.arange(len(parent) - 1)
    graph = coo_array((np.ones(len(nodes)), (nodes, parent[:-1])), shape=(len(parent),) * 2)
    apart = shortest_path(graph, directed=False, indices=range(count))[:, :count]
    return (square * 2 ** (1 - apart)).sum() / 2


def interchanges(tree):
    for node in range(len(tree), tree.root):
        other = next(child for child in tree.children[tree.parent[node]] if child != node)
        for child in tree.children[node]:
            parent = tree.parent.copy()
            parent[[child, other]] = parent[[other, child]]
            yield parent


def matrices(count, seed):
    rng = np.random.default_rng(seed)
    treelike = squareform(path_lengths(random_tree(rng, count)), checks=False)
    yield squareform(treelike * rng.lognormal(0, 0.2, len(treelike)))
    yield squareform(rng.random(len(treelike)))
    yield squareform(pdist(rng.integers(0, 2, (count, 4)), "cityblock"))  # ties and copies


def random_start(rng, count, squared=False):
    """Return the NJ topology of a random matrix, its values, and Pauplin's length as a function."""
    matrix = pc.DistanceMatrix(rng.random(count * (count - 1) // 2))
    start = pc.build_tree(matrix, method="nj")
    topology, items = topology_of(start, matrix.order)
    values = condense(matrix, items)

    def length(topology):
        tree = search._redrawn(start, Averages.of(topology, values), items)
        return pauplin(tree.parent, matrix.square() ** (1 + squared))

    return topology, values, length


@pytest.mark.parametrize("count", [4, 5, 6, 9, 40])
def test_no_interchange_shortens_the_result_and_nj_is_no_shorter(count):
    for square in (*matrices(count, 0), *matrices(count, 1)):
        tree = me(square)
        length = pauplin(tree.parent, square)
        assert all(pauplin(parent, square) > length - 1e-9 for parent in interchanges(tree))
        assert length < pauplin(pc.build_tree(square, method="nj").parent, square) + 1e-9


def test_a_search_on_parts_of_the_tree_ends_where_no_interchange_shortens_it(monkeypatch):
    sizes, settled = [], search._settle
    monkeypatch.setattr(search, "_FEWEST_TO_FOCUS", 8)
    monkeypatch.setattr(search, "_LARGEST_FOCUS", 0.8)
    monkeypatch.setattr(
        search, "_settle", lambda f, values: sizes.append(f.whole.leaves) or settled(f, values)
    )
    for square in (*matrices(70, 0), *matrices(70, 1)):
        tree = me(square)
        length = pauplin(tree.parent, square)
        assert all(pauplin(parent, square) > length - 1e-9 for parent in interchanges(tree))
    assert min(sizes) < max(sizes) == 70  # parts of parts too


def test_an_interchange_saves_as_much_in_a_part_as_in_the_whole_tree():
    rng = np.random.default_rng(9)
    topology, values, length = random_start(rng, 80)
    for _ in range(30):
        focus = Focus.around(topology, rng.integers(80, 158, size=2))
        assert len(focus.clades) < 80
        nodes, savings = Averages.of(focus.topology(), focus.distances(values)).savings()
        move = rng.integers(len(nodes), size=1)
        before, topology = topology, focus.widen(focus.topology().interchanged(nodes[move]))
        assert savings[move[0]] == pytest.approx(length(before) - length(topology), abs=1e-12)


def test_the_branches_add_up_to_pauplins_length():
    rng = np.random.default_rng(2)
    square = squareform(rng.uniform(1, 2, 30 * 29 // 2))  # so that no length is negative
    tree = me(square)
    assert tree.length[:-1].min() > 0
    assert tree.length.sum() == pytest.approx(pauplin(tree.parent, square), rel=1e-12)


@pytest.mark.parametrize("squared", [False, True])
def test_one_pass_holds_for_a_tree_far_from_the_order_of_the_matrix(squared):
    rng = np.random.default_rng(3)
    topology, values, length = random_start(rng, 25, squared)
    for _ in range(50):
        found = Averages.of(topology, values, squared)
        nodes, savings = found.savings()
        assert found.length == pytest.approx(length(topology), rel=1e-12)
        move = rng.integers(len(nodes), size=1)
        topology = topology.interchanged(nodes[move])
        assert savings[move[0]] == pytest.approx(found.length - length(topology), abs=1e-12)


def test_a_pass_over_a_deep_tree_leaves_out_less_than_a_tie():
    rng, deep = np.random.default_rng(10), ladder(300)
    start = pc.build_tree(pc.DistanceMatrix(path_lengths(deep), deep.names), method="nj")
    topology, items = topology_of(start, rng.permutation(300))
    matrix = pc.DistanceMatrix(rng.random(300 * 299 // 2))
    found = Averages.of(topology, condense(matrix, items))
    assert found.length == pytest.approx(pauplin(start.parent, matrix.square()), abs=1e-11)


@pytest.mark.parametrize("count", [2, 3, 4, 7, 150, "ladder"])
def test_an_additive_matrix_gives_its_tree(count):
    # The ladder is deeper than the powers of 2 that a float can hold.
    true = ladder(1200) if count == "ladder" else random_tree(np.random.default_rng(4), count)
    tree = me(path_lengths(true), true.names)
    assert split_lengths(tree) == pytest.approx(split_lengths(true), abs=1e-8)
    assert (tree.method, tree.rooted) == ("me", False)


def test_one_item_copies_and_stars():
    assert len(me([[0]])) == 1
    assert not me(np.zeros((30, 30))).length.any()
    radii = np.random.default_rng(5).random(200)
    star = me((radii[:, None] + radii) * (1 - np.eye(200)))
    assert star.length[:200] == pytest.approx(radii) and not star.length[200:].any()


@pytest.mark.parametrize("unit", [1e-200, 1e135])
def test_any_unit_will_do(unit):
    square = next(matrices(30, 6))
    tree = me(square * unit)
    length = pauplin(tree.parent, square)
    assert all(pauplin(parent, square) > length - 1e-9 for parent in interchanges(tree))


@pytest.mark.parametrize("fewest_to_focus", [8, 100])
def test_order_threads_and_a_second_measuring_change_nothing(monkeypatch, fewest_to_focus):
    monkeypatch.setattr(search, "_FEWEST_TO_FOCUS", fewest_to_focus)
    monkeypatch.setattr(averages, "_ROWS_PER_TASK", 5)
    names, order = np.array([f"t{k}" for k in range(90)]), np.random.default_rng(7).permutation(90)
    for square in matrices(90, 7):
        first, other = (
            me(square, names, threads=1),
            me(square[order][:, order], names[order], threads=3),
        )
        assert split_lengths(first) == split_lengths(other)
    points = pc.Points(np.random.default_rng(7).random((90, 5)))
    copied = pc.build_tree(points, method="me")
    monkeypatch.setattr(search, "_MOST_ITEMS_COPIED", 0)
    assert split_lengths(pc.build_tree(points, method="me")) == split_lengths(copied)


def test_the_tree_and_its_lengths_are_those_of_ape(rscript, examples):
    path = examples / "primates.fasta"
    theirs = pc.read_newick(
        rscript(
            f"d <- dist.dna(read.dna('{path}', 'fasta'), 'JC69', pairwise.deletion=TRUE);"
            "cat(write.tree(fastme.bal(d), digits=12))"
        )
    )
    ours = pc.build_tree(path, method="bme")
    assert split_lengths(ours) == pytest.approx(split_lengths(theirs), abs=1e-7)


def test_it_is_no_longer_than_scikit_bios(shared):
    matrix = pc.distances(shared / "tables/skbio_mp100.phy")
    theirs = pc.read_newick(shared / "accuracy/mp100.bme.nni.nwk")
    order = np.array([matrix.names.index(name) for name in theirs.names])
    ours = pauplin(pc.build_tree(matrix, method="me").parent, matrix.square())
    assert ours <= pauplin(theirs.parent, matrix.block(order, order)) + 1e-9


def test_it_finds_more_true_splits_than_nj():
    rng, wrong = np.random.default_rng(8), {"nj": 0, "me": 0}
    for _ in range(5):
        true = replace(random_tree(rng, 150), support=())
        # Noise, and the shortfall on long distances of a model that is too simple.
        values = np.log1p(squareform(path_lengths(true), checks=False))
        matrix = pc.DistanceMatrix(values * rng.lognormal(0, 0.02, len(values)), true.names)
        for method in wrong:
            wrong[method] += pc.compare(pc.build_tree(matrix, method=method), true).distance
    assert wrong["me"] < 0.9 * wrong["nj"]


def test_it_has_neither_lesson_nor_levels():
    with pytest.raises(pc.PhylocahError, match="me has no worked solution"):
        pc.explain([1, 2, 3], method="me")
    with pytest.raises(pc.PhylocahError, match="no levels to cut"):
        pc.cluster([1, 2, 3], "me")
