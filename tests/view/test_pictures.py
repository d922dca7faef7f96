import io
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from phylocah import draw, to_ete
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.view.style.palette import ALERT, COLOURS, GREY, HEAT, MARK
from tests.view.drawn_trees import ODD_NAMES, cloud, clustered, five, ladder, picture, star


class Svg:
    """The texts and straight lines of a picture, in points from its corner."""

    def __init__(self, tree, **look):
        self.texts, self.lines = [], []
        for group in ElementTree.fromstring(picture(tree, "svg", **look)).iter():
            numbers = re.findall(r"[-\d.e]+", group.get("transform", "")[7:])
            for element in group if numbers else ():
                matrix = np.array(numbers, float).reshape(3, 2)
                if element.tag.endswith("text"):
                    self.texts.append(element.text)
                elif path := element.get("points") or element.get("d"):
                    xy = np.array(re.findall(r"(-?[\d.e-]+),(-?[\d.e-]+)", path), float)
                    if len(xy) == 2 and group.get("stroke-opacity") != "0":
                        ends = xy @ matrix[:2] + matrix[2]
                        self.lines.append((group.get("stroke").upper(), *ends.ravel()))

    def uprights(self):
        return [(c, x, abs(y2 - y)) for c, x, y, x2, y2 in self.lines if abs(x - x2) < 0.01]

    def read_off(self, x, top):
        """Return the value at `x` on an axis whose ticks run from `top` down to 0."""
        ticks = [x for _, x, length in self.uprights() if abs(length - 3) < 0.01]
        return top * (max(ticks) - x) / (max(ticks) - min(ticks))


def test_forks_stand_at_half_their_level_on_the_axis():
    svg = Svg(five())
    assert svg.texts == [*"abcde", "0", "2", "4", "6", "8", "10", "Height"]
    heights = [svg.read_off(x, 10) for _, x, length in svg.uprights() if length > 5]
    assert sorted(heights) == pytest.approx([1, 2, 4, 10], abs=0.005)


def test_a_cut_stands_at_its_level_and_colours_the_clusters():
    svg = Svg(five(), cuts=[five().partition(threshold=5, min_size=2)])
    assert {"Merge level", "cut at 5 (2 clusters)", "noise (1)", "1", "2"} <= set(svg.texts)
    levels = {c: svg.read_off(x, 20) for c, x, length in svg.uprights() if length > 5}
    assert [levels[c] for c in (ALERT, *COLOURS[:2])] == pytest.approx([5, 2, 4], abs=0.01)
    assert [line[0] for line in svg.lines].count(GREY) == 1


def test_a_circle_keeps_branch_lengths():
    lengths = np.linspace(0.01, 1, 100)
    svg = Svg(star(lengths), layout="circular")
    drawn = [np.hypot(x2 - x, y2 - y) for c, x, y, x2, y2 in svg.lines if c != GREY]
    np.testing.assert_allclose(np.diff(sorted(drawn)) / np.ptp(drawn), 1 / 99, rtol=0.02)


def test_names_groups_and_units_stay_text():
    dendrogram = clustered(range(len(ODD_NAMES)), ODD_NAMES)
    dendrogram.pairs.unit = "<i>{}"
    texts = Svg(dendrogram, strips={"</text>\x07": {ODD_NAMES[0]: "<a&>"}}).texts
    assert {"<a&> (1)", "no value (6)", "</text>\ufffd", "Height (<i>{})"} <= set(texts)
    assert all(name in "".join(texts) for name in ODD_NAMES)


def test_supports_and_marks_have_a_key():
    tree = Tree(tuple("abc"), [3, 3, 4, 4, -1], [1, 2, 1, 1, 0], [np.nan] * 3 + [87.4, np.nan])
    texts = Svg(tree, marked=["b"], italic=True).texts
    assert {"87", "support of a branch (%)", "Distance from the root"} <= set(texts)
    assert texts[texts.index("b") + 1] == MARK
    assert texts.count(MARK) == 2


def test_the_rarest_of_too_many_values_share_one_entry():
    dendrogram = cloud(200)
    groups = {name: f"v{min(k, 49)}" for k, name in enumerate(dendrogram.names)}
    texts = Svg(dendrogram, strips={"": groups}, max_tips=60).texts
    assert {"v0 (1)", "v49 (151)", "14 more (14)"} <= set(texts)


def test_a_ladder_of_20000_is_drawn_with_every_tip_counted():
    sizes = [re.match(r"([\d,]+) (separate )?tips", text) for text in Svg(ladder(20_000)).texts]
    sizes = [int(size[1].replace(",", "")) for size in sizes if size]
    assert (len(sizes), sum(sizes)) == (60, 20_000)


@pytest.mark.parametrize("layout", ["rectangular", "circular"])
@pytest.mark.parametrize(
    "tree", [Tree(("t0",), [-1], [0]), star([1, 2]), star([0] * 3)], ids=["one", "two", "zero"]
)
def test_the_smallest_trees(tree, layout):
    assert set(tree.names) <= set(Svg(tree, layout=layout).texts)


def test_a_png_is_white_at_300_dpi_with_its_heat_map_in_tree_order():
    dendrogram = clustered([0, 10, 1], "abc")  # drawn as a, c, b
    image = Image.open(io.BytesIO(picture(dendrogram, "png", heatmap=True)))
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.1)
    pixels = np.asarray(image.convert("RGB"))
    assert (pixels[0] == 255).all()
    near, far = ((pixels == list(bytes.fromhex(c[1:]))).all(axis=2) for c in (HEAT[0], HEAT[-1]))
    # In a's row, the furthest cell (b) is two cells after the diagonal.
    line = np.flatnonzero(far.sum(axis=1) > 20)[5]
    assert (far[line].argmax() - near[line].argmax()) / far[line].sum() == pytest.approx(2, abs=0.1)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
def test_a_pdf_is_one_page_of_real_text():
    pdf = picture(five(), "pdf", cuts=[five().partition(2)], lang="fr")
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    assert "Niveau de fusion" in text
    assert text.count("\f") == 1


def test_a_bare_machine_draws_the_same_and_is_left_as_it_was(tmp_path, monkeypatch, capfd):
    expected = picture(five(), "png")
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    for module in ("ete3", "pickle", "six"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('taken from the folder')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", str(tmp_path), *sys.path])
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    monkeypatch.setenv("HOME", str(tmp_path / "fonts.conf" / "unwritable"))
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("QT_SCALE_FACTOR", "3")
    before = dict(os.environ)
    drawn = picture(five(), "png")
    assert dict(os.environ) == before
    assert capfd.readouterr() == ("", "")
    one, other = (np.asarray(Image.open(io.BytesIO(png)), float) for png in (expected, drawn))
    assert np.abs(one - other).mean() < 0.1
    with pytest.warns(PhylocahWarning, match="No font was found for '猫'"):
        picture(Tree(("猫",), [-1], [0]), "png")


@pytest.mark.parametrize("failure", ["raise ImportError('libGL.so.1')", "import os; os._exit(6)"])
def test_without_qt_the_message_says_what_to_install(tmp_path, monkeypatch, failure):
    (tmp_path / "PyQt5.py").write_text(failure)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(PhylocahError, match=r"PyQt5.*libgl1 libglib2.0-0 libfontconfig1"):
        picture(five(), "svg")


@pytest.mark.parametrize(
    ("tree", "kind", "look", "message"),
    [
        (five(), "svg", {"layout": "circular", "heatmap": True}, "rectangular tree"),
        (five(), "svg", {"lang": "de"}, "en, fr"),
        (star([1, 1]), "svg", {"heatmap": True}, "needs distances"),
        (star([1] * 2001), "svg", {"max_tips": 5000}, "2,000 rows at most"),
    ],
)
def test_impossible_pictures_are_refused(tree, kind, look, message):
    with pytest.raises(PhylocahError, match=message):
        picture(tree, kind, **look)


@pytest.mark.parametrize(
    ("file", "look", "message"),
    [
        ("tree.svg", {"layout": "radial"}, "rectangular, circular"),
        ("tree.svg", {"max_tips": 0}, "max_tips"),
        ("tree.gif", {}, "svg"),
    ],
)
def test_unknown_looks_and_formats_are_refused(tmp_path, file, look, message):
    with pytest.raises(PhylocahError, match=message):
        draw(five(), tmp_path / file, **look)


def test_ete_nodes_have_exact_names_lengths_and_supports():
    lengths = [0.1234567890123, 1e-12, 3, 1 / 3, 9]
    root = to_ete(Tree(ODD_NAMES[:3], [3, 3, 4, 4, -1], lengths, [np.nan] * 3 + [87.5, np.nan]))
    assert {leaf.name: leaf.dist for leaf in root} == dict(
        zip(ODD_NAMES[:3], lengths, strict=False)
    )
    fork = root.get_common_ancestor(*ODD_NAMES[:2])
    assert (fork.dist, fork.support, root.dist) == (1 / 3, 87.5, 0)
    assert len(to_ete(ladder(20_000)).get_leaves()) == 20_000
