"""Read a pickled sketch on stdin, and write the picture on stdout."""

import os
import pickle
import sys

import ete3.treeview.qt4_render  # noqa: F401  (`import ete3` alone hides a failure of Qt)
from PyQt5.QtWidgets import QApplication

from phylocah.view.tree.qt import branches, files, heat, keys, rows, scales, supports
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.sketch import LOADED


def main() -> None:
    sketch, kind = pickle.load(sys.stdin.buffer)
    _application = QApplication(["phylocah"])
    canvas, answer = Canvas(), sys.stdout.buffer
    answer.write(LOADED)
    answer.flush()
    sheet = branches.Sheet(sketch)
    branches.draw_branches(canvas, sketch, sheet)
    supports.draw_supports(canvas, sketch, sheet)
    rows.draw_rows(canvas, sketch, sheet)
    right = canvas.bounds.right()
    (scales.draw_scale_bar if sketch.circular else scales.draw_axis)(canvas, sketch, sheet)
    if sketch.heat is not None:
        heat.draw_heat_map(canvas, sketch, sheet, right)
    keys.draw_keys(canvas, sketch, sheet.layout)
    pickle.dump((files.picture_bytes(canvas, kind), canvas.missing_glyphs()), answer)
    answer.flush()
    os._exit(0)  # PyQt may crash while it frees ete3's items, in no set order


main()
