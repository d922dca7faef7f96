"""Read a pickled sketch or pages on stdin, and write the picture on stdout.

The two arguments are the seconds allowed to load Qt, and to paint.
"""

import faulthandler
import os
import pickle
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from phylocah.view.tree.child import LOADED


def main() -> None:
    to_load, to_paint = map(float, sys.argv[1:])
    subject, kinds = pickle.load(sys.stdin.buffer)
    # This watchdog needs no GIL, and also ends a child whose parent was killed.
    faulthandler.dump_traceback_later(to_load, exit=True)
    _application = _start_qt()
    from phylocah.view.tree.qt.compose import paint
    from phylocah.view.tree.qt.pages import paint_pages

    answer = sys.stdout.buffer
    answer.write(LOADED)
    answer.flush()
    faulthandler.dump_traceback_later(to_paint, exit=True)
    painted = paint_pages(subject) if isinstance(subject, list) else paint(subject, kinds)
    pickle.dump(painted, answer)
    answer.flush()
    os._exit(0)  # PyQt may crash while it frees ete3's items, in no set order


def _start_qt() -> Any:
    # ete3 loads SciPy's statistics if it can, which takes twice as long as all the rest.
    sys.modules["scipy.stats"] = None  # type: ignore[assignment]
    import ete3.treeview.qt4_render  # noqa: F401  (`import ete3` alone hides a failure of Qt)
    import PyQt5
    from PyQt5.QtWidgets import QApplication

    # PyQt tells Qt of this folder in Latin-1, which loses a letter such as Ł.
    QApplication.addLibraryPath(str(Path(PyQt5.__file__).parent / "Qt5" / "plugins"))
    application = QApplication(["phylocah"])
    _load_fonts()
    return application


def _load_fonts() -> None:
    from PyQt5.QtGui import QFontDatabase

    matplotlib = find_spec("matplotlib")  # importing it would write to the home folder
    assert matplotlib and matplotlib.origin
    fonts = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf"
    for style in ("", "-Bold", "-Oblique", "Mono"):
        # Given a path, Qt on Windows cannot open one with Ł in it either.
        QFontDatabase.addApplicationFontFromData((fonts / f"DejaVuSans{style}.ttf").read_bytes())


main()
