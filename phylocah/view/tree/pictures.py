"""Pictures of a tree, drawn by ete3 in a process of its own.

Qt ends its process when something is amiss, and wants settings in the environment. In a child,
neither can touch a notebook or an application.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, chosen
from phylocah.runtime.progress import stage
from phylocah.view.style.formats import checked_kind, warn_of_missing_glyphs
from phylocah.view.tree.heat_map import mean_distances
from phylocah.view.tree.sketch import LOADED, Options, Sketch

WHOLE_TIPS = 150  # by default, a tree up to this size shows every name
FOLDED_ROWS = 60  # and a larger one is folded to fit a page
MAX_ROWS = 2000
_CIRCULAR = {"rectangular": False, "circular": True}


def check_picture(tips: int, layout: str, heatmap: bool, max_tips: int | None) -> None:
    """Refuse options that cannot give a picture of a tree of this size."""
    if chosen(layout, _CIRCULAR, "layout") and heatmap:
        raise PhylocahError("a heat map goes beside a rectangular tree; leave out one of the two")
    if (rows := min(tips, max_tips or 0)) > MAX_ROWS:
        raise PhylocahError(
            f"a picture holds {MAX_ROWS:,} rows at most, not {rows:,}; "
            "ask for fewer tips, or explore the tree with -o report.html"
        )


def render_tree(tree: Tree | Dendrogram, kind: str, options: Options) -> bytes:
    """Return the picture as the bytes of an "svg", "png" or "pdf" file."""
    kind = checked_kind(kind)
    check_picture(len(tree), options.layout, options.heatmap, options.max_tips)
    if options.heatmap and tree.pairs is None:
        raise PhylocahError("a heat map needs distances, and this tree came without them")
    with stage("Drawing"):
        sketch = Sketch(tree, options, WHOLE_TIPS if len(tree) <= WHOLE_TIPS else FOLDED_ROWS)
        if options.heatmap and tree.pairs:
            sketch.heat = mean_distances(tree.pairs, [row.leaves for row in sketch.rows])
        picture, missing = _paint_in_child(sketch, kind)
    warn_of_missing_glyphs(missing, kind)
    return picture


def _paint_in_child(sketch: Sketch, kind: str) -> tuple[bytes, str]:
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
