"""Pictures of a tree, drawn by ete3 in a process of its own.

Qt ends its process when something is amiss, and wants settings in the environment. In a child,
neither can touch a notebook or an application.
"""

import math
import os
import pickle
import subprocess
import sys
from pathlib import Path

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, chosen, counted, warn
from phylocah.runtime.progress import stage
from phylocah.view.style.formats import MILLIMETRE, checked_kind, warn_of_missing_glyphs
from phylocah.view.tree.heat_map import mean_distances
from phylocah.view.tree.sketch import LOADED, Options, Painted, Sketch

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
    with stage("Drawing"):
        sketch = Sketch(tree, options, WHOLE_TIPS if tips <= WHOLE_TIPS else FOLDED_ROWS)
        if options.heatmap and tree.pairs:
            sketch.heat = mean_distances(tree.pairs, [row.leaves for row in sketch.rows])
        painted = _paint_in_child(sketch, kind)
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


def _paint_in_child(sketch: Sketch, kind: str) -> Painted:
    child = subprocess.run(
        [sys.executable, "-P", "-W", "ignore", "-m", "phylocah.view.tree.qt"],
        input=pickle.dumps((sketch, kind)),
        capture_output=True,
        env=_environment(),
    )
    if child.returncode == 0:
        return pickle.loads(child.stdout.partition(LOADED)[2])
    said = child.stderr.decode(errors="replace").strip().splitlines()
    cause = said[-1] if said else f"exit status {child.returncode}"
    if LOADED in child.stdout:
        raise PhylocahError(f"ete3 could not draw the tree ({cause}); try fewer tips, or .txt")
    raise PhylocahError(
        f"pictures need ete3 and Qt, which did not load ({cause}); install PyQt5 with pip and, on "
        "Debian or Ubuntu, the packages libgl1 libglib2.0-0 libfontconfig1"
    )


def _environment() -> dict[str, str]:
    """Return ours without a desktop's Qt settings, and our import path without this folder."""
    home = Path(__file__).parents[3]
    folders = [path for path in map(Path, sys.path) if path.exists()]
    kept = [path for path in folders if path.samefile(home) or not path.samefile(".")]
    return {
        **{k: v for k, v in os.environ.items() if not k.startswith("QT_") and k != "DISPLAY"},
        "QT_QPA_PLATFORM": "offscreen",
        "PYTHONPATH": os.pathsep.join(map(str, [*kept, home])),
    }
