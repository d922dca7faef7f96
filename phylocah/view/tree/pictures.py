"""Pictures of a tree: check the options, sketch, have ete3 paint, and report."""

import math

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, look_up_choice, warn
from phylocah.runtime.progress import stage
from phylocah.view.style.formats import MILLIMETRE, check_format, warn_of_missing_glyphs
from phylocah.view.tree.child import paint_in_child
from phylocah.view.tree.heat_map import mean_distances
from phylocah.view.tree.sketch import PictureSettings, Sketch

WHOLE_TIPS = 150  # by default, a tree up to this size shows every name
FOLDED_ROWS = 60  # and a larger one is folded to fit a page
MAX_ROWS = 2000
_CIRCULAR = {"rectangular": False, "circular": True}


def check_picture(tips: int, options: PictureSettings) -> None:
    """Refuse options that cannot give a picture of a tree of this size."""
    if look_up_choice(options.layout, _CIRCULAR, "layout") and options.heatmap:
        raise PhylocahError("view.circular-heat-map")
    if (rows := min(tips, options.max_tips or 0)) > MAX_ROWS:
        raise PhylocahError("view.too-many-rows", most=MAX_ROWS, rows=rows)


def render_tree(tree: Tree | Dendrogram, kind: str, options: PictureSettings) -> bytes:
    """Return the picture as the bytes of an "svg", "png" or "pdf" file."""
    kind = check_format(kind)
    tips = len(tree)
    if options.cuts and options.only_cluster is not None:
        tips = int((options.cuts[-1].labels == options.only_cluster).sum())
    check_picture(tips, options)
    if options.heatmap and tree.pairs is None:
        raise PhylocahError("view.heat-map-without-distances")
    if options.heatmap and tree.pairs and tree.pairs.only_near:
        raise PhylocahError("view.heat-map-of-near-pairs")
    with stage("Drawing"):
        sketch = Sketch(tree, options, WHOLE_TIPS if tips <= WHOLE_TIPS else FOLDED_ROWS)
        if options.heatmap and tree.pairs:
            sketch.heat = mean_distances(tree.pairs, [row.leaves for row in sketch.rows])
        painted = paint_in_child(sketch, kind)
    if not painted.picture:
        raise PhylocahError(
            "view.too-narrow",
            options.font_size and "view.smaller-font",
            sketch.circular and "view.fewer-rows",
            asked=(options.width or 0) / MILLIMETRE,
            width=f"{math.ceil(painted.width / MILLIMETRE)}mm",
        )
    warn_of_missing_glyphs(painted.missing_glyphs, kind)
    if painted.left_out:
        warn("view.no-room", count=painted.left_out)
    return painted.picture
