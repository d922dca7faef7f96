"""A figure for a journal: its size, what it shows, and that nothing hides anything else."""

import io
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageFont

import phylocah as pc
from phylocah.view.style.palette import COLOURS, INK
from phylocah.view.tree.folding import fold
from phylocah.view.tree.layout import NodePlaces
from phylocah.view.tree.settings import PictureSettings
from phylocah.view.tree.sketch import Sketch
from tests.view.drawn_trees import bushy, cloud, clustered, five, picture, text_tree

FONT = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), 100)
MM = 72 / 25.4


class Figure:
    """An SVG's texts, each with its box and its way to the page, and points along its branches."""

    def __init__(self, svg):
        self.svg, root = svg.decode(), ElementTree.fromstring(svg)
        self.size = np.array(root.get("viewBox").split()[2:], float)
        self.texts, self.branches = [], []
        for group in root.iterfind(".//{*}g[@transform]"):
            matrix = np.array(group.get("transform")[7:-1].split(","), float).reshape(3, 2)
            for element in group:
                if element.tag.endswith("text"):
                    box = FONT.getbbox(element.text, anchor="ls")
                    box = np.reshape(box, (2, 2)) + np.array([element.get(k) for k in "xy"], float)
                    self.texts.append((element.text, box, matrix))
                elif group.get("stroke") == INK:
                    path = element.get("d") or "M" + (element.get("points") or "")
                    self.branches += [points @ matrix[:2] + matrix[2] for points in along(path)]
        self.words = [text for text, *_ in self.texts]

    def points(self, text):
        """Return points all over a text's box, on the page."""
        _, (low, high), matrix = text
        grid = np.meshgrid(*np.linspace(low, high, 30).T)
        return np.reshape(grid, (2, -1)).T @ matrix[:2] + matrix[2]

    def font_sizes(self):
        return {text: 100 * np.hypot(*matrix[0]) for text, _, matrix in self.texts}


def along(path):
    """Yield points on each straight or cubic piece of a path."""
    t, last = np.linspace(0, 1, 200)[:, None], None
    for command, numbers in re.findall("([MLC])([^MLC]+)", path):
        points = np.array(re.findall(r"[-\d.e]+", numbers), float).reshape(-1, 2)
        if command == "C":
            a, b, c = points
            yield (1 - t) ** 3 * last + 3 * t * (1 - t) * ((1 - t) * a + t * b) + t**3 * c
        elif command == "L" or len(points) == 2:
            yield (1 - t) * (last if command == "L" else points[0]) + t * points[-1]
        last = points[-1]


def figure(tree, **options):
    return Figure(picture(tree, "svg", **options))


def sketch(tree, rows=150, **options):
    return Sketch(tree, PictureSettings(**options), rows)


def crowded(count):
    """Very short inner branches, each with a support."""
    tree, rng = cloud(count).tree, np.random.default_rng(1)
    length = np.where(tree.sizes > 1, rng.exponential(0.03, 2 * count - 1), tree.length + 0.2)
    return replace(tree, length=length, support=rng.integers(10, 101, 2 * count - 1))


@pytest.mark.parametrize("options", [{"width": 85 * MM}, {"layout": "circular"}])
def test_no_support_lies_over_a_branch_a_name_or_another(options):
    drawn = figure(crowded(30), aliases={str(k): f"tip {k}" for k in range(41)}, **options)
    supports = [text for text in drawn.texts if text[0].isdigit() and int(text[0]) >= 10]
    assert len(supports) == 28 + 1  # and the key's
    for support in supports:
        others = [drawn.points(text) for text in drawn.texts if text is not support]
        _, (low, high), matrix = support
        seen = (np.vstack([*drawn.branches, *others]) - matrix[2]) @ np.linalg.inv(matrix[:2])
        assert not ((low < seen) & (seen < high)).all(axis=1).any()


def test_a_column_wide_figure_has_that_width_and_all_its_text_legible_inside():
    tree = cloud(70)
    dates = {name: f"2020-01-{1 + k % 28:02}" for k, name in enumerate(tree.names)}
    options = {"width": 85 * MM, "cuts": [tree.partition(3)], "max_tips": 30, "lang": "fr"}
    drawn = figure(tree, strips={"date": dates}, marked=["3"], **options)
    assert float(re.search(r'width="([\d.]+)mm"', drawn.svg)[1]) == pytest.approx(85, abs=0.18)
    assert min(drawn.font_sizes().values()) >= 5
    inked = np.vstack([drawn.points(text) for text in drawn.texts])
    assert (inked > 0).all() and (inked < drawn.size).all()
    assert inked[:, 0].max() > 0.95 * drawn.size[0]


def test_the_font_size_is_that_of_the_names_and_a_png_has_the_width_too(tmp_path):
    pc.draw(five(), tmp_path / "tree.svg", font_size=11)
    sizes = Figure((tmp_path / "tree.svg").read_bytes()).font_sizes()
    assert sizes["a"] == pytest.approx(11, abs=0.01)
    pc.draw(five(), tmp_path / "tree.png", width="3,5 in")
    assert Image.open(io.BytesIO((tmp_path / "tree.png").read_bytes())).width == 3.5 * 300


def test_too_narrow_a_figure_is_refused_with_a_width_that_works(tmp_path):
    title = "a_legend_that_is_wider_still_" * 4
    look = {"metadata": {title: {}}, "colour_by": title}
    tree = clustered([0, 1, 5], ["a long name " * 6 + end for end in "abc"])
    with pytest.raises(pc.PhylocahError, match="does not fit in 50 mm") as refusal:
        pc.draw(tree, tmp_path / "tree.svg", width=50, **look)
    pc.draw(
        tree,
        tmp_path / "tree.svg",
        width=(refusal.value.__cause__ or refusal.value).remedies()[0].options["width"],
        **look,
    )
    assert tree.names[0] in (tmp_path / "tree.svg").read_text()


def test_a_scale_bar_is_as_long_as_a_branch_of_its_value():
    drawn = figure(five(), scale_bar=True)
    assert drawn.words == [*"abcde", "2"]
    flat = [np.ptp(line[:, 0]) for line in drawn.branches if np.ptp(line[:, 1]) < 0.01]
    # The root is at 10, and the fork of d and e at 2.
    assert flat[-1] == pytest.approx(max(flat) / 8 * 2, abs=1)


def test_clusters_and_metadata_never_share_a_colour():
    cut = five().partition(3)
    drawn = figure(five(), cuts=[cut], strips={"ward": {"e": "ICU"}, "age": {"a": "3", "b": "40"}})
    used = [colour for colour in COLOURS if colour.lower() in drawn.svg]
    assert used == [COLOURS[0]] and f'stroke="{used[0].lower()}"' not in drawn.svg
    assert drawn.svg.count(f'fill="{used[0].lower()}"') == 2  # e's cell, and the legend
    assert [drawn.words.count(word) for word in ("cluster", "ward", "age", "2")] == [1, 2, 2, 1]


def test_a_small_heat_map_prints_its_numbers():
    words = figure(clustered([0, 10.5, 1.25], "abc"), heatmap=True).words  # drawn as a, c, b
    assert words[3:12] == ["0", "1.25", "10.50", "1.25", "0", "9.25", "10.50", "9.25", "0"]


def test_low_supports_are_hidden_and_labels_are_shown(tmp_path):
    (tmp_path / "t").write_text(
        "(((a:1,b:1)95/100:1,(c:1,d:1)99/69:1)Apes:1,((e:1,f:1)70:1,g:1)69:1);"
    )
    tree = pc.read_newick(tmp_path / "t")
    assert sorted(sketch(tree, min_support=70).notes.values()) == ["70", "95/100", "Apes"]
    assert {"95/100", "99/69", "Apes", "70", "69"} <= set(figure(tree).words)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("rows", [9, 40])
def test_a_ladderized_tree_is_the_same_tree_with_larger_sides_first(seed, rows):
    plain = fold(bushy(40, seed), rows)
    ladder = plain.ladderize()
    tree, order = ladder.tree, np.arange(len(plain.rows))
    assert tree.leaf_order.tolist() == order.tolist()
    assert all((np.diff(tree.sizes[list(children)]) <= 0).all() for children in tree.children)
    places = np.array([[row.name for row in plain.rows].index(row.name) for row in ladder.rows])
    before, after = plain.tree.common_ancestors(places), tree.common_ancestors(order)
    np.testing.assert_array_equal(plain.tree.depths[before], tree.depths[after])
    np.testing.assert_array_equal(plain.nodes[before], ladder.nodes[after])


def test_groups_are_bracketed_and_those_that_are_no_clade_are_told():
    groups = dict(zip("abcde", ["Aus bus", "Aus bus", "Cus", "Cus", ""], strict=True))
    assert sketch(five(), groups=groups).brackets == [(0, 2, "Aus bus", True), (2, 2, "Cus", False)]
    assert {"Aus bus", "Cus", "a group that is not a clade"} <= set(
        figure(five(), groups=groups).words
    )


def test_identical_tips_say_nothing_against_a_group():
    brackets = sketch(
        clustered([0, 0, 0, 0, 5], "abcde"), groups=dict(zip("abcd", "xxyy", strict=True))
    ).brackets
    assert [(bracket.name, bracket.clade) for bracket in brackets] == [("x", True), ("y", True)]


def test_a_folded_row_of_several_groups_counts_the_commonest():
    tree, groups = (
        clustered([0, 0, 0, 0, 9, 9], "abcdef"),
        dict(zip("abcdef", "xyyzvw", strict=True)),
    )
    drawn = sketch(tree, rows=2, groups=groups, cuts=[tree.partition(k=2)])
    assert [drawn.label(row) for row in (0, 1)] == [
        ("4 tips", "y (2), x (1), …"),
        ("2 tips", "v (1), w (1)"),
    ]


def test_an_unrooted_tree_keeps_its_named_clades(tmp_path):
    (tmp_path / "t").write_text("((a:9,b:1)Apes:3,c:1,d:1);")
    pc.draw(pc.read_tree(tmp_path / "t"), tmp_path / "tree.txt")
    assert "Apes┤" in (tmp_path / "tree.txt").read_text()


def test_a_text_tree_counts_the_names_that_it_has_no_room_for():
    tree = replace(
        five().tree, labels={5: "Short", 7: "A name that is much longer than its branch"}
    )
    assert "Short┤" in text_tree(tree)
    assert "left out for lack of room: 1" in text_tree(tree)


def test_species_come_from_headers_and_name_the_folded_rows(tmp_path):
    records = [f">AB0000{k}.1 Aus bus gene\n{'A' * 30}{'C' * k}{'A' * (9 - k)}" for k in range(7)]
    (tmp_path / "in.fasta").write_text(
        "\n".join([*records, f">AB00009.1 Cus dus gene\n{'A' * 20}{'G' * 19}"])
    )
    tree = pc.cluster(pc.read(tmp_path / "in.fasta"), model="p")
    pc.draw(tree, tmp_path / "tree.txt", group_by="species", max_tips=5)
    rows = re.findall("[━─] (.+)", (tmp_path / "tree.txt").read_text())
    assert rows[:2] == ["Aus bus (7)", "Cus dus (AB00009.1)"]


def test_labels_change_what_is_shown_and_not_the_identifiers(tmp_path):
    look = {"metadata": {"strain": {"a": "K-12", "b": "K-12"}}, "label_by": "Strain"}
    for name in ("tree.svg", "tree.nwk"):
        pc.save(five(), tmp_path / name, **look)
    assert Figure((tmp_path / "tree.svg").read_bytes()).words[:5] == ["K-12", "K-12", *"cde"]
    assert "K-12" not in (tmp_path / "tree.nwk").read_text()


def outbreaks():
    """400 lone samples, ever further apart, and among them clusters of 30, 20, 12, 6 and 3."""
    lone = np.cumsum(np.random.default_rng(0).uniform(5, 500, 400))
    sizes = {7: 12, 90: 30, 91: 3, 250: 6, 333: 20}
    close = [lone[at] + np.arange(1, size) / 100 for at, size in sizes.items()]
    tree = clustered(np.concatenate([lone, *close]), method="single")
    return tree, tree.partition(threshold=1)


def test_a_folded_outbreak_shows_its_largest_clusters():
    tree, cut = outbreaks()
    labels = fold(tree, 40, cut).labels(cut)
    assert {1, 2, 3, 4, 5} <= set(labels)
    assert sum(label > 5 for label in labels) < 10


def test_one_cluster_is_drawn_alone_and_whole():
    tree, cut = outbreaks()
    alone = sketch(tree, cuts=[cut], only_cluster=2)
    assert {row.name for row in alone.rows} == set(np.array(tree.names)[cut.labels == 2])
    assert alone.folded.height == pytest.approx(0.01 / 2)
    assert "cluster 2 only: 20 of 466 tips" in text_tree(tree, cuts=[cut], only_cluster=2)
    assert len(sketch(tree, cuts=[cut], only_cluster=400).rows) == 1


@pytest.mark.parametrize("joined", [False, True])
def test_one_far_tip_leaves_most_of_the_axis_to_the_rest_and_ticks_stay_true(joined):
    points = pc.Points(np.append(np.random.default_rng(0).uniform(0, 10, 30), 1000))
    tree = pc.root_at_midpoint(pc.build_tree(points, method="nj")) if joined else pc.cluster(points)
    drawn = sketch(tree)
    layout, small = NodePlaces(drawn.folded, [], drawn.say, window=drawn.window), drawn.folded.tree
    fork = np.flatnonzero(small.sizes == 30)[0]
    assert max(layout.ends) - layout.xs[fork] > 0.5
    by_depth = np.argsort(small.depths)
    assert (np.diff(np.take(layout.xs, by_depth)) >= 0).all()
    inside = [(x, float(text)) for x, text in layout.ticks if x >= layout.shaded[0][1]]
    (x, value), (other_x, other) = inside[:2]
    read = value + (layout.xs[fork] - x) * (other - value) / (other_x - x)
    depth = small.depths[fork]
    assert read == pytest.approx(drawn.folded.height - depth if drawn.folded.ultrametric else depth)
    assert sketch(tree, even_scale=True).window is None
    assert sketch(cloud(100)).window is None


def test_new_samples_are_marked(tmp_path):
    pc.save(pc.find_clusters(pc.Points([0, 1, 9], "abc"), threshold=2), tmp_path / "old.tsv")
    points = pc.Points([0, 1, 9, 10], "abcd")
    pc.save(
        pc.find_clusters(points, threshold=2, previous=tmp_path / "old.tsv"), tmp_path / "t.txt"
    )
    assert re.findall(r"(\w) ✚", (tmp_path / "t.txt").read_text()) == ["d"]


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ({"width": "85px"}, "such as 85mm"),
        ({"width": 3.5}, "from 30mm"),
        ({"font_size": 0}, "4 to 72"),
        ({"min_support": 0.7}, "in percent"),
        ({"only_cluster": 1}, "needs clusters"),
        ({"only_cluster": 3, "k": 2}, "no cluster 3. This cut has 1, 2"),
        ({"group_by": "species"}, "No species was found"),
        ({"colour_by": ["host", "ward"], "metadata": {"host": {}}}, "no column 'ward'"),
    ],
)
def test_impossible_looks_are_refused(tmp_path, look, message):
    with pytest.raises(pc.PhylocahError, match=message):
        pc.draw(five(), tmp_path / "tree.svg", **look)
