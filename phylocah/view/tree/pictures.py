"""Pictures of a tree: check the options, sketch, have ete3 paint, and report."""

import math
from collections.abc import Sequence

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, warn
from phylocah.runtime.progress import stage
from phylocah.view.style.formats import MILLIMETRE, warn_of_missing_glyphs
from phylocah.view.tree.alignment import pick_letters
from phylocah.view.tree.child import Painted, paint_in_child
from phylocah.view.tree.heat_map import measure_rows
from phylocah.view.tree.settings import PictureSettings
from phylocah.view.tree.sketch import Sketch

WHOLE_TIPS = 5000  # by default, a tree up to this size has a row for each tip
FOLDED_ROWS = 60  # and a larger one is folded to fit a page
MAX_ROWS = 2000  # with names, or with a heat map


def check_picture(tips: int, options: PictureSettings) -> None:
    """Refuse options that cannot give a picture of a tree of this size."""
    beside = "heatmap" if options.heatmap else options.show_alignment and "show_alignment"
    if beside and options.layout != "rectangular":
        raise PhylocahError("view.needs-rows", option=beside)
    most = WHOLE_TIPS if options.hide_names and not options.heatmap else MAX_ROWS
    if (rows := min(tips, options.max_tips or 0)) > most:
        raise PhylocahError("view.too-many-rows", most=most, rows=rows)


def render_tree(
    tree: Tree | Dendrogram, kinds: Sequence[str], options: PictureSettings
) -> dict[str, bytes]:
    """Lay the picture out once, and return a file of each kind: "svg", "png" or "pdf"."""
    tips = len(tree)
    if options.cuts and options.only_cluster is not None:
        tips = int((options.cuts[-1].labels == options.only_cluster).sum())
    check_picture(tips, options)
    if options.heatmap and tree.pairs is None:
        raise PhylocahError("view.heat-map-without-distances")
    if options.heatmap and tree.pairs and tree.pairs.only_near:
        raise PhylocahError("view.heat-map-of-near-pairs")
    with stage("Drawing"):
        most = MAX_ROWS if options.heatmap else WHOLE_TIPS
        sketch = Sketch(tree, options, most if tips <= most else FOLDED_ROWS)
        rows = [row.leaves for row in sketch.rows]
        if options.show_alignment:
            sketch.letters = pick_letters(tree.tree, rows)
        if options.heatmap and tree.pairs:
            sketch.heat = measure_rows(tree.pairs, rows)
        painted = paint_in_child(sketch, kinds)
    if not painted.pictures:
        raise _explain_misfit(sketch, painted)
    if sketch.nameless and not options.hide_names:
        way = tips <= MAX_ROWS and "view.show-names"
        warn("view.names-hidden", way, tips=tips, folded=FOLDED_ROWS)
    for kind in kinds:
        warn_of_missing_glyphs(painted.missing_glyphs, kind)
    if painted.left_out:
        warn("view.no-room", count=painted.left_out)
    return painted.pictures


def _explain_misfit(sketch: Sketch, painted: Painted) -> PhylocahError:
    options = sketch.options
    width, height = (
        f"{math.ceil((side + 1) / MILLIMETRE)}mm" for side in (painted.width, painted.height)
    )
    is_narrow = options.width and round(painted.width) != round(options.width)
    return PhylocahError(
        "view.too-narrow" if is_narrow else "view.too-low",
        options.font_size and "view.smaller-font",
        (sketch.circular or not is_narrow) and "view.fewer-rows",
        not sketch.nameless and "view.without-names",
        asked=((options.width if is_narrow else options.height) or 0) / MILLIMETRE,
        width=width,
        height=height,
    )
