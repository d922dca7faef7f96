"""Have Qt paint a sketch, or the pages of a lesson, in a process of its own.

Qt ends its process when something is amiss, and wants settings in the environment. In a child,
neither can touch a notebook or an application.
"""

import pickle
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

from phylocah.errors import PhylocahError
from phylocah.runtime.children import copy_environment, spell_command
from phylocah.view.tree.sketch import Sketch

LOADED = b"Qt has loaded\n"  # the child writes this before its answer
# Many times what a slow machine takes to load Qt for the first time, and to paint the most rows.
_SECONDS_TO_LOAD, _SECONDS_TO_PAINT = 120, 900


class Painted(NamedTuple):
    """The answer of the child."""

    pictures: dict[str, bytes]  # by kind of file; none if the size that was asked is too small
    width: float  # in points: what it takes, or would need
    height: float
    missing_glyphs: str = ""
    left_out: int = 0  # notes that found no room


def paint_in_child(subject: Sketch | list[list[str]], kinds: Sequence[str]) -> Painted:
    child = subprocess.run(
        spell_command("phylocah.view.tree.qt", _SECONDS_TO_LOAD, _SECONDS_TO_PAINT),
        input=pickle.dumps((subject, kinds)),
        capture_output=True,
        env=_make_environment(),
    )
    if child.returncode == 0:
        return pickle.loads(child.stdout.partition(LOADED)[2])
    said = child.stderr.decode(errors="replace").strip().splitlines()
    cause = said[-1] if said else f"exit status {child.returncode}"
    hung = any(line.startswith("Timeout (") for line in said)
    if LOADED in child.stdout:
        code = "view.painting-hung" if hung else "view.painting-failed"
        raise PhylocahError(code, cause=cause, seconds=_SECONDS_TO_PAINT)
    code = "view.qt-hung" if hung else "view.qt-missing"
    raise PhylocahError(code, cause=cause, seconds=_SECONDS_TO_LOAD)


def _make_environment() -> dict[str, str]:
    """Return ours without a desktop's Qt settings."""
    ours = copy_environment()
    environment = {
        **{k: v for k, v in ours.items() if not k.startswith("QT_") and k != "DISPLAY"},
        "QT_QPA_PLATFORM": "offscreen",
        "QT_HASH_SEED": "0",  # or the fonts of a PDF would come in any order
    }
    if sys.platform == "linux" and sys.getfilesystemencoding() == "utf-8":
        # Under LC_ALL=C Python still reads paths as UTF-8, but Qt spins on the first accent.
        environment["LC_ALL"] = "C.UTF-8"
    return environment
