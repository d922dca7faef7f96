import os
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylocah as pc
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.points import Points
from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.errors import PhylocahError
from phylocah.view.plots.course import plot_levels, plot_linkages, plot_points
from phylocah.view.plots.figures import encode_figure
from phylocah.view.style.palette import COLOURS, GREY
from tests.view.drawn_trees import ODD_NAMES, cloud, clustered, five


def texts(figure):
    svg = ElementTree.fromstring(encode_figure(figure, "svg"))
    return {element.text for element in svg.iter("{http://www.w3.org/2000/svg}text")}


def test_the_curve_of_levels_with_its_elbow_and_cut():
    figure = plot_levels(five(), five().partition(threshold=2.5), "fr")
    _, curve, elbow, cut = figure.axes[0].lines
    assert curve.get_ydata().tolist() == [0, 2, 4, 8, 20]
    # The chord passes through 0, 5, 10, 15, 20, so the third merge is furthest below it.
    assert elbow.get_xydata().tolist() == [[3, 8]]
    assert cut.get_ydata() == [2.5, 2.5]
    assert {"coude\u00a0: 2 classes", "coupe à 2,5 (1 classe et 3 échantillons isolés)"} <= texts(
        figure
    )


def test_points_take_their_cluster_s_colour():
    figure = plot_points(five().pairs, five().partition(3, min_size=2))
    drawn = {line.get_color(): line.get_xdata().tolist() for line in figure.axes[0].lines}
    assert drawn == {COLOURS[0]: [0, 2], COLOURS[1]: [30, 34], GREY: [10]}


def test_principal_components_keep_the_distances_of_a_tilted_plane():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(40, 2)) @ rng.normal(size=(2, 5)) + 7
    axes = plot_points(Points(values), Partition(np.ones(40, int), 39, 1)).axes[0]
    np.testing.assert_allclose(pdist(axes.lines[0].get_xydata()), pdist(values))
    variances = np.linalg.eigvalsh(np.cov(values.T))
    assert f"({variances[-1] / variances.sum():.0%} of" in axes.get_xlabel()


def test_the_names_of_close_points_do_not_overlap():
    values = [*np.random.default_rng(0).random((11, 2)), [8, 5]]
    dendrogram = clustered(values, [f"sample {number}" for number in range(12)])
    figure = plot_points(dendrogram.pairs, dendrogram.partition(2))
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].artists[0].texts]
    assert len(boxes) == 12
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_100000_points_make_a_small_file():
    points = Points(np.random.default_rng(0).normal(size=(100_000, 2)))
    figure = plot_points(points, Partition(np.arange(100_000) // 10, 0, 0))
    assert len(encode_figure(figure, "svg")) < 3e6


def test_linkages_stand_over_their_points_and_names_stay_text():
    names = ODD_NAMES[:4]
    dendrograms = [clustered([0, 1, 3, 7], names, method) for method in ("single", "complete")]
    figure = plot_linkages(dendrograms, [d.partition(2) for d in dendrograms])
    assert {*names, "single (2 clusters)", "complete (2 clusters)"} <= texts(figure)
    tops = [max(s[:, 1].max() for s in a.collections[0].get_segments()) for a in figure.axes[::2]]
    assert tops == [4, 7]
    bare = Dendrogram(DistanceMatrix(pdist(five().pairs.values)), five().linkage, "single")
    assert len(plot_linkages([bare] * 5).axes) == 5
    assert "300 tips, folded" in texts(plot_linkages([cloud(300)]))


@pytest.mark.parametrize("values", [[[1, 2, 3]], [[1, 1]] * 2], ids=["one", "identical"])
def test_the_smallest_inputs(values):
    merges = np.array([[0, 1, 0, 2.0]])[: len(values) - 1]
    dendrogram = Dendrogram(Points(values), merges, "single")
    cut = dendrogram.partition(1)
    assert encode_figure(plot_levels(dendrogram, cut), "png").startswith(b"\x89PNG")
    assert encode_figure(plot_linkages([dendrogram], [cut]), "pdf").startswith(b"%PDF")


def test_a_user_s_style_is_neither_followed_nor_changed():
    expected = encode_figure(plot_levels(five()), "svg")
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "black"}):
        assert plot_levels(five())._repr_svg_().encode() == expected
        assert matplotlib.rcParams["text.usetex"]


def test_an_unwritable_home_leaves_no_noise_and_no_trace(tmp_path):
    (tmp_path / "file").touch()
    env = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "MPL"))}
    code = """
import os, sys
from phylocah.view.plots.course import plot_levels
from phylocah.view.plots.figures import encode_figure
from tests.view.drawn_trees import five, picture
before = dict(os.environ)
encode_figure(plot_levels(five()), "png"), picture(five(), "svg")
print(dict(os.environ) == before, {"matplotlib.pyplot", "PyQt5", "ete3"} & set(sys.modules))
"""
    env |= {"HOME": str(tmp_path / "file" / "home"), "PYTHONPATH": os.pathsep.join(sys.path)}
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=env)
    assert (run.stdout, run.stderr) == ("True set()\n", "")


def test_cuts_that_do_not_fit_are_refused():
    with pytest.raises(PhylocahError, match="2 dendrograms and 1 cut"):
        plot_linkages([five(), five()], [five().partition(2)])
    with pytest.raises(PhylocahError, match="5 items, and there are 9"):
        plot_points(cloud(9).pairs, five().partition(2))


def test_a_weighted_point_pulls_the_principal_axes_as_its_copies_do():
    random = np.random.default_rng(1)
    values, weights = random.normal(size=(8, 4)), np.array([20, 1, 1, 9, 1, 1, 1, 1])
    spreads = np.linalg.eigvalsh(np.cov(np.repeat(values, weights, axis=0).T))[::-1]
    points = Points(values, weights=weights)
    axes = plot_points(points, pc.cluster(points).partition(2)).axes[0]
    assert f"({spreads[0] / spreads.sum():.0%} of" in axes.get_xlabel()
    assert f"({spreads[1] / spreads.sum():.0%} of" in axes.get_ylabel()


def test_standardized_axes_say_so():
    points = Points([[1, 5], [2, 9], [4, 6]], features=["x", "y"], standardize=True)
    axes = plot_points(points, pc.cluster(points).partition(2), "fr").axes[0]
    assert axes.get_xlabel() == "x (centrée réduite)"
