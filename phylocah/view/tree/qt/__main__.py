"""Read a pickled sketch on stdin, and write the picture on stdout."""

import os
import pickle
import sys

import ete3.treeview.qt4_render  # noqa: F401  (`import ete3` alone hides a failure of Qt)
from PyQt5.QtWidgets import QApplication

from phylocah.view.tree.qt.canvas import load_fonts
from phylocah.view.tree.qt.compose import paint
from phylocah.view.tree.sketch import LOADED


def main() -> None:
    sketch, kind = pickle.load(sys.stdin.buffer)
    _application = QApplication(["phylocah"])
    load_fonts()
    answer = sys.stdout.buffer
    answer.write(LOADED)
    answer.flush()
    pickle.dump(paint(sketch, kind), answer)
    answer.flush()
    os._exit(0)  # PyQt may crash while it frees ete3's items, in no set order


main()
