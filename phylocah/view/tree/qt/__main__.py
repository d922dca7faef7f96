"""Read a pickled sketch on stdin, and write the picture on stdout."""

import os
import pickle
import sys

import ete3.treeview.qt4_render  # noqa: F401  (`import ete3` alone hides a failure of Qt)
from PyQt5.QtWidgets import QApplication

from phylocah.view.tree.pictures import LOADED
from phylocah.view.tree.qt.branches import draw_branches
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.files import picture_bytes
from phylocah.view.tree.qt.heat import draw_heat_map
from phylocah.view.tree.qt.keys import draw_keys
from phylocah.view.tree.qt.rows import draw_rows
from phylocah.view.tree.qt.scales import draw_scale
from phylocah.view.tree.qt.supports import draw_supports


def main() -> None:
    sketch, kind = pickle.load(sys.stdin.buffer)
    _application = QApplication(["phylocah"])
    canvas, answer = Canvas(), sys.stdout.buffer
    answer.write(LOADED)
    answer.flush()
    layout = draw_branches(canvas, sketch)
    draw_supports(canvas, sketch, layout)
    draw_rows(canvas, sketch, layout)
    right = canvas.bounds.right()
    draw_scale(canvas, sketch, layout)
    if sketch.heat is not None:
        draw_heat_map(canvas, sketch, layout, right)
    draw_keys(canvas, sketch)
    pickle.dump((picture_bytes(canvas, kind), canvas.missing_glyphs()), answer)
    answer.flush()
    os._exit(0)  # PyQt may crash while it frees ete3's items, in no set order


main()
