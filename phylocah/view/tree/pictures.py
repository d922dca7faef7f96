"""Pictures of a tree, drawn by ete3 in a process of its own.

Qt ends its process when something is amiss, and wants settings in the environment. In a child,
neither can touch a notebook or an application.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, chosen
from phylocah.runtime.progress import stage
from phylocah.view.style.captions import Captions, printable
from phylocah.view.style.formats import checked_kind, warn_of_missing_glyphs
from phylocah.view.tree.axis import axis_of
from phylocah.view.tree.folding import fold
from phylocah.view.tree.heat_map import mean_distances
from phylocah.view.tree.sketch import Sketch, group_symbols

WHOLE_TIPS = 150  # by default, a tree up to this size shows every name
FOLDED_ROWS = 60  # and a larger one is folded to fit a page
MAX_ROWS = 2000
LOADED = b"Qt has loaded\n"  # the child writes this before its answer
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


def render_tree(
    tree: Tree | Dendrogram,
    kind: str,
    *,
    cut: Partition | None = None,
    higher_cuts: Sequence[Partition] = (),
    unassigned: int = 0,
    layout: str = "rectangular",
    groups: Mapping[str, str] | None = None,
    groups_title: str = "",
    heatmap: bool = False,
    italic: bool = False,
    marked: Collection[str] = (),
    aliases: Mapping[str, str] | None = None,
    max_tips: int | None = None,
    lang: str = "en",
) -> bytes:
    """Return the picture as the bytes of an "svg", "png" or "pdf" file.

    `groups` gives tips a value to colour them by, and `marked` names those with too many missing
    sites. A tree of more than `max_tips` tips is folded to that many rows; by default, one of
    more than 150 is folded to 60. `cut` colours the branches; each of `higher_cuts`, from the
    lowest, adds its line and its bands. `unassigned` counts the samples left out of the tree.
    """
    kind, say = checked_kind(kind), Captions(lang)
    check_picture(len(tree), layout, heatmap, max_tips)
    if heatmap and tree.pairs is None:
        raise PhylocahError("a heat map needs distances, and this tree came without them")
    if max_tips is None:
        max_tips = WHOLE_TIPS if len(tree) <= WHOLE_TIPS else FOLDED_ROWS
    cuts = (*reversed(higher_cuts), cut) if cut else ()
    with stage("Drawing"):
        folded = fold(tree, max_tips, cut, aliases)
        rows = folded.rows
        shares, legend = group_symbols(tree.names, rows, groups, say) if groups else ([], [])
        sketch = Sketch(
            folded,
            axis_of(folded, cuts, say),
            say,
            chosen(layout, _CIRCULAR, "layout"),
            italic,
            cuts,
            unassigned,
            shares,
            legend,
            printable(groups_title),
            folded.count_among(tree.names, marked),
            mean_distances(tree.pairs, [r.leaves for r in rows])
            if heatmap and tree.pairs
            else None,
        )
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
