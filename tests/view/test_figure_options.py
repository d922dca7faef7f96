"""What finishes a figure: its height, layout, folds, colours, labels and alignment."""

import re
from itertools import combinations

import numpy as np
import pytest

import phylocah as pc
from phylocah.view.style.palette import COLOURS, NEW_MARK
from phylocah.view.tree.alignment import pick_letters
from phylocah.view.tree.folding import fold
from tests.view.drawn_trees import bushy, cloud, clustered, five, picture
from tests.view.test_figures import MM, Figure, crowded, figure, sketch

SUPPORTED = "(((a:1,b:1)95:1,(c:1,d:2)40:1)Apes:1,((e:1,f:1)70:1,g:1)69:1);"


def draw(tree, folder, kind="svg", **look):
    pc.draw(tree, folder / f"tree.{kind}", **look)
    data = (folder / f"tree.{kind}").read_bytes()
    return Figure(data) if kind == "svg" else data.decode()


def clades_of(drawn):
    tree = drawn.folded.tree
    forks = range(len(tree), tree.root)
    return {"".join(drawn.rows[row].name for row in tree.leaves_under(node)) for node in forks}


def build(folder, records):
    (folder / "in.fasta").write_text(
        "".join(f">{name}\n{text}\n" for name, text in records.items())
    )
    return pc.build_tree(folder / "in.fasta", model="p", align="never")


@pytest.mark.parametrize(
    "look",
    [
        {"width": 170 * MM, "height": 230 * MM},
        {"height": 300 * MM},
        {"width": 170 * MM, "height": 150 * MM, "layout": "circular"},
    ],
)
def test_a_figure_has_its_height_with_every_name_legible_inside(look):
    tree = cloud(104)
    drawn = figure(tree, **look)
    assert drawn.size[1] == round(look["height"])
    assert drawn.size[0] == round(look.get("width", drawn.size[0]))
    assert set(tree.names) <= set(drawn.words) and min(drawn.font_sizes().values()) > 4.99
    inked = np.vstack([drawn.points(text) for text in drawn.texts])
    assert (inked > 0).all() and (inked < drawn.size).all()
    assert inked[:, 1].max() > 0.95 * drawn.size[1]


def test_a_width_alone_keeps_a_hundred_tips_on_a_page():
    assert figure(cloud(104), width=170 * MM).size[1] <= 240 * MM


def test_too_low_a_figure_is_refused_with_ways_on_that_work():
    with pytest.raises(pc.PhylocahError) as refusal:
        picture(cloud(60), "svg", height=60 * MM)
    taller, nameless = (remedy.options for remedy in refusal.value.remedies())
    assert "60" in figure(cloud(60), height=float(taller["height"][:-2]) * MM).words
    assert "59" not in figure(cloud(60), height=60 * MM, **nameless).words


def test_an_unrooted_tree_keeps_its_lengths_and_nothing_in_it_crosses():
    tree = crowded(24)
    drawn = figure(tree, layout="unrooted", aliases={name: f"tip {name}" for name in tree.names})
    lines = np.array([line[[0, -1]] @ [1, 1j] for line in drawn.branches[-tree.root :]])
    lengths = np.sort(abs(lines[:, 1] - lines[:, 0]))
    scale = lengths[-1] / tree.length[:-1].max()
    np.testing.assert_allclose(lengths, scale * np.sort(tree.length[:-1]), atol=0.01)
    bar = drawn.branches[-tree.root - 2]
    value = float(drawn.words[-3])
    assert np.ptp(bar[:, 0]) == pytest.approx(value * scale, rel=1e-3)

    def straddles(line, other):
        return ((other - line[0]) * np.conj(line[1] - line[0])).imag.prod() < -1e-3

    assert not any(straddles(a, b) and straddles(b, a) for a, b in combinations(lines, 2))
    for text in drawn.texts:
        others = [drawn.points(other) for other in drawn.texts if other is not text]
        _, (low, high), matrix = text
        seen = (np.vstack([*drawn.branches, *others]) - matrix[2]) @ np.linalg.inv(matrix[:2])
        assert not ((low < seen) & (seen < high)).all(axis=1).any(), text[0]


def test_weak_branches_go_and_tips_keep_their_distance_from_the_root():
    drawn = sketch(pc.read_tree(SUPPORTED), collapse_below=70)
    assert clades_of(drawn) == {"ab", "abcd", "ef"}  # Apes has no support, so it is not weak
    assert [row.reach for row in drawn.rows] == [3, 3, 3, 4, 3, 3, 2]
    assert drawn.folded.tree.depths[:7].tolist() == [3, 3, 3, 4, 3, 3, 2]
    folded = sketch(pc.read_tree(SUPPORTED), collapse_below=70, fold=["c,d"])
    assert [sign for sign, _ in folded.list_signs() if sign] == ["bundle"]
    with pytest.warns(pc.PhylocahWarning, match="no supports"):
        sketch(five(), collapse_below=70)


def test_a_clade_is_folded_by_its_name_or_by_its_tips(tmp_path):
    text = draw(pc.read_tree(SUPPORTED), tmp_path, "txt", fold=["apes", "Cats=e,F", "a,b"])
    assert re.findall("[━─] (.+)", text)[:3] == ["Apes (4)", "Cats (2)", "g"]
    assert text.count("Apes") == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_chosen_clade_has_one_row_in_a_tree_that_is_folded_anyway(seed):
    tree = bushy(400, seed)
    node = next(n for n in range(400, tree.root) if tree.sizes[n] > 8 and len(tree.children[n]) > 1)
    tips = tree.leaves_under(node)
    rows = fold(tree, 30, clades=[f"X={tree.names[tips[0]]},{tree.names[tips[-1]]}"]).rows
    assert [set(row.leaves) for row in rows if row.title] == [set(tips)]
    assert len(rows) <= 30
    assert sorted(np.concatenate([row.leaves for row in rows])) == list(range(400))


def test_a_chosen_clade_may_hang_from_a_node_with_one_child():
    tree = pc.Tree("abcde", [5, 5, 7, 7, 7, 6, 7, -1], [1] * 8)
    assert [len(row.leaves) for row in fold(tree, 3, clades=["a,b"]).rows if row.title == ""] == [2]


@pytest.mark.parametrize(
    ("look", "code"),
    [
        ({"fold": "a,g"}, "view.clade-is-the-tree"),
        ({"fold": "Cats"}, "view.no-such-clade"),
        ({"fold": "a,z"}, "items.unknown-name"),
        ({"colours": "a=nocolour"}, "view.not-colours"),
        ({"colours": "red"}, "view.not-colours"),
        ({"collapse_below": 0.7}, "view.min-support-form"),
        ({"show_alignment": True}, "view.no-alignment"),
        ({"show_alignment": True, "layout": "unrooted"}, "view.needs-rows"),
    ],
)
def test_impossible_options_are_refused(tmp_path, look, code):
    with pytest.raises(pc.PhylocahError) as refusal:
        pc.save(pc.read_tree(SUPPORTED), tmp_path / "tree.svg", **look)
    assert refusal.value.code == code


def test_the_users_colours_go_to_values_and_to_clusters(tmp_path):
    wards = {"ward": {"a": "ICU, north", "b": "Home", "c": "Home", "d": "X"}}
    drawn = draw(five(), tmp_path, metadata=wards, colours=["ICU, north=red", f"X={COLOURS[0]}"])
    fills = [drawn.svg.count(f'fill="{c.lower()}"') for c in ("#FF0000", *COLOURS[:2])]
    assert fills == [2, 2, 3]  # each cell, and the legend; Home leaves the first colour to X
    with pytest.warns(pc.PhylocahWarning, match="'7'"):
        drawn = draw(five(), tmp_path, k=2, colours={1: "#0f0", 7: "red"})
    assert 'stroke="#00ff00"' in drawn.svg and COLOURS[0].lower() not in drawn.svg


def test_labels_join_several_columns(tmp_path):
    known = {"host": {"a": "cat"}, "day": {"a": "Monday", "b": "Friday"}}
    for label_by in ("host,name,day", ["host", "name", "day"]):
        text = draw(five(), tmp_path, "txt", metadata=known, label_by=label_by)
        assert re.findall("─ (.+)", text)[:3] == ["cat | a | Monday", "b | Friday", "c"]


def test_species_stand_beside_accessions_once_and_files_keep_the_names(tmp_path):
    kinds = {
        "AB000001.1 Aus bus": "AAAA",
        "AB000002.1 Aus bus": "AAAC",
        "AB000003.1 Cus dus": "GGTC",
    }
    records = {f"{name} gene": "ACGT" * 9 + end for name, end in kinds.items()}
    tree = build(tmp_path, records)
    assert draw(tree, tmp_path).words[:2] == ["Aus bus", "AB000001.1"]
    assert "Aus" not in draw(tree, tmp_path, "nwk") + draw(tree, tmp_path, label_by="name").svg
    for names in ("auto", "species"):
        named = pc.build_tree(tmp_path / "in.fasta", model="p", names=names)
        assert draw(named, tmp_path, group_by="species").svg.count("Cus dus") == 1
        assert draw(named, tmp_path, "txt", group_by="species").count("Cus dus") == 1
    alike = build(tmp_path, {name.replace("Cus dus", "Aus bus"): s for name, s in records.items()})
    assert draw(alike, tmp_path).svg.count("Aus bus") == 1


def test_a_large_tree_is_whole_with_its_strip_and_its_groups_but_no_names():
    tree = clustered(np.arange(400) ** 1.5, [f"tip{k}" for k in range(400)])
    order = [tree.names[leaf] for leaf in tree.tree.leaf_order]
    wards = {name: "ICU" if place < 100 else "Home" for place, name in enumerate(order)}
    groups = {name: f"group {min(place, 9)}" for place, name in enumerate(order)}
    with pytest.warns(pc.PhylocahWarning, match="all 400 tips"):
        drawn = figure(tree, strips={"ward": wards}, groups=groups, new=order[:2], width=170 * MM)
    assert drawn.size[1] <= 240 * MM and not any(word in order for word in drawn.words)
    assert {"ICU (100)", "Home (300)", "400 tips"} <= set(drawn.words)
    assert drawn.words.count(NEW_MARK) == 2 + 1
    assert drawn.svg.count(f'stroke="{COLOURS[1].lower()}"') >= 100  # a branch for each tip
    heights = [drawn.points(text)[:, 1] for text in drawn.texts if text[0].startswith("group")]
    assert len(heights) == 10
    assert all(upper.max() < lower.min() for upper, lower in combinations(heights, 2))


def test_a_short_alignment_is_drawn_whole_in_the_order_of_the_tips(tmp_path):
    tree = build(tmp_path, {"a": "ACGUACGUAC", "b": "ACGGCCGU-N", "c": "ACGUACGUAU"})
    words = draw(tree, tmp_path, show_alignment=True).words
    letters = "".join(word for word in words if word in "ACGU")
    assert letters.startswith("ACGUACGUAC" + "ACGUACGUAU" + "ACGGCCGU")


def test_a_long_alignment_shows_its_variable_sites(tmp_path):
    plain = "ACGT" * 50
    records = {"a": plain, "b": "C" + plain[1:], "c": "CN" + plain[2:149] + "T" + plain[150:]}
    tree = build(tmp_path, records).tree
    letters = pick_letters(tree, [np.array([2]), np.array([0]), np.array([1])])
    assert letters.sites.tolist() == [1, 150]
    assert [row.tobytes() for row in letters.table] == [b"CT", b"AC", b"CC"]
    assert pick_letters(tree, [np.arange(3)]).table.tobytes() == b"CC"
    assert {"1", "150", "alignment: 2 variable sites of 200"} <= set(
        draw(tree, tmp_path, show_alignment=True).words
    )


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("old.tsv", "cluster\tname\n1\tA\n1\tb\n2\td\n"),
        ("old.txt", "a\nb\nd\n"),
        ("old.nwk", "(a,b,d);"),
    ],
)
def test_new_samples_are_marked_on_any_tree(tmp_path, file, text):
    (earlier := tmp_path / file).write_text(text)
    points = pc.Points([0, 2, 10, 30, 34], "abcde")
    tree = pc.build_tree(points, method="nj", previous=earlier, outputs=tmp_path / "built.txt")
    for drawn in (
        (tmp_path / "built.txt").read_text(),
        draw(tree, tmp_path, "txt", previous=earlier),
    ):
        assert sorted(re.findall(rf"(\w) {NEW_MARK}", drawn)) == ["c", "e"]
    with pytest.raises(pc.PhylocahError) as refusal:
        pc.build_tree(pc.Points([0, 1, 2], "xyz"), previous=earlier)
    assert refusal.value.code == "view.no-shared-sample"


def test_a_masked_alignment_keeps_the_numbers_of_its_sites(tmp_path):
    plain = "ACGT" * 50
    records = {"a": plain, "b": "C" + plain[1:], "c": plain[:149] + "T" + plain[150:]}
    tree = pc.build_tree(records, model="p", align="never", trim_ends=20)
    assert pick_letters(tree.tree, [np.arange(3)]).sites.tolist() == [150]
    assert "150" in draw(tree, tmp_path, show_alignment=True).words
