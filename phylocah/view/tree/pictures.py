"""Pictures of a tree: check the options, sketch, have ete3 paint, and report."""

import math

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, chosen, counted, warn
from phylocah.runtime.progress import stage
from phylocah.view.style.formats import MILLIMETRE, checked_kind, warn_of_missing_glyphs
from phylocah.view.tree.child import paint_in_child
from phylocah.view.tree.heat_map import mean_distances
from phylocah.view.tree.sketch import Options, Sketch

WHOLE_TIPS = 150  # by default, a tree up to this size shows every name
FOLDED_ROWS = 60  # and a larger one is folded to fit a page
MAX_ROWS = 2000
_CIRCULAR = {"rectangular": False, "circular": True}


def check_picture(tips: int, options: Options) -> None:
    """Refuse options that cannot give a picture of a tree of this size."""
    if chosen(options.layout, _CIRCULAR, "layout") and options.heatmap:
        raise PhylocahError("a heat map goes beside a rectangular tree; leave out one of the two")
    if (rows := min(tips, options.max_tips or 0)) > MAX_ROWS:
        raise PhylocahError(
            f"a picture holds {MAX_ROWS:,} rows at most, not {rows:,}; "
            "ask for fewer tips, or explore the tree with -o report.html"
        )


def render_tree(tree: Tree | Dendrogram, kind: str, options: Options) -> bytes:
    """Return the picture as the bytes of an "svg", "png" or "pdf" file."""
    kind = checked_kind(kind)
    tips = len(tree)
    if options.cuts and options.only_cluster is not None:
        tips = int((options.cuts[-1].labels == options.only_cluster).sum())
    check_picture(tips, options)
    if options.heatmap and tree.pairs is None:
        raise PhylocahError("a heat map needs distances, and this tree came without them")
    if options.heatmap and tree.pairs and tree.pairs.only_near:
        raise PhylocahError("a heat map needs the far pairs too; leave out --heatmap")
    with stage("Drawing"):
        sketch = Sketch(tree, options, WHOLE_TIPS if tips <= WHOLE_TIPS else FOLDED_ROWS)
        if options.heatmap and tree.pairs:
            sketch.heat = mean_distances(tree.pairs, [row.leaves for row in sketch.rows])
        painted = paint_in_child(sketch, kind)
    if not painted.picture:
        raise PhylocahError(_too_narrow(sketch, painted.width))
    warn_of_missing_glyphs(painted.missing_glyphs, kind)
    if painted.left_out:
        warn(
            f"no room for the support or name of {counted(painted.left_out, 'clade')}; "
            "hide low supports with --min-support, or give a larger --width"
        )
    return painted.picture


def _too_narrow(sketch: Sketch, needed: float) -> str:
    ways = [f"--width {math.ceil(needed / MILLIMETRE)}mm", "shorter names (--label-by)"]
    if sketch.options.font_size:
        ways.append("a smaller --font-size")
    if sketch.circular:
        ways.append("fewer rows (--max-tips)")
    width = (sketch.options.width or 0) / MILLIMETRE
    return f"the picture does not fit in {width:.0f} mm with legible text; try {', or '.join(ways)}"
