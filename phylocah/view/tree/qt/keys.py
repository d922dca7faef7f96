"""Under the tree: the legend of the groups, and what each sign means."""

import math
from collections.abc import Iterator

from PyQt5.QtGui import QTransform

from phylocah.view.style.captions import printable
from phylocah.view.style.palette import ALERT, FAINT, GREY, INK, MARK
from phylocah.view.tree.layout import Layout
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.rows import draw_wedge
from phylocah.view.tree.qt.scales import CUT_LINE, TEXT
from phylocah.view.tree.sketch import Sketch

_LEADING = 12
_SIGN = 16  # the width of a key's sign


def draw_keys(canvas: Canvas, sketch: Sketch, layout: Layout) -> None:
    left, y = canvas.bounds.left(), canvas.bounds.bottom() + 12
    if sketch.legend:
        y = _draw_legend(canvas, sketch, left, y) + 4
    for sign, meaning in _keys(sketch, layout):
        canvas.frame = QTransform.fromTranslate(left, y)
        _draw_sign(canvas, sign)
        canvas.text(meaning, _SIGN + 5, 0, TEXT - 0.5, FAINT)
        y += _LEADING


def _draw_legend(canvas: Canvas, sketch: Sketch, left: float, y: float) -> float:
    """Fill columns across the picture's width, and return the y of the next line."""
    if title := printable(sketch.options.groups_title):
        canvas.text(title, left, y, TEXT, style="bold")
        y += _LEADING
    width = 24 + max(canvas.width(title, TEXT) for _, title in sketch.legend)
    columns = max(1, int((canvas.bounds.right() - left) // width))
    lines = math.ceil(len(sketch.legend) / columns)
    for place, (symbol, title) in enumerate(sketch.legend):
        column, line = divmod(place, lines)
        canvas.symbol(symbol, left + column * width + 4, y + line * _LEADING, 3.5)
        canvas.text(title, left + column * width + 12, y + line * _LEADING, TEXT)
    return y + lines * _LEADING


def _keys(sketch: Sketch, layout: Layout) -> Iterator[tuple[str, str]]:
    say, cuts = sketch.say, sketch.cuts
    for place, title in layout.cuts:
        if sketch.circular or place is None or len(cuts) > 1:
            yield "cut", title
    if sketch.circular and len(cuts) > 1:
        yield "", say("one band for each cut, the highest next to the tree")
    if any(noise := [int((cut.labels == 0).sum()) for cut in cuts]):
        yield "noise", f"{say('noise')} ({' / '.join(map(say.number, noise))})"
    if sketch.options.unassigned:
        yield "", say("unassigned, and not in this tree: {}", sketch.options.unassigned)
    yield from sketch.signs()
    if sketch.supported():
        yield "support", say("support of a branch (%)")


def _draw_sign(canvas: Canvas, sign: str) -> None:
    if sign == "cut":
        canvas.line((0, 0), (_SIGN, 0), **CUT_LINE)
    elif sign == "noise":
        canvas.box(0, -3.5, _SIGN, 7, stroke=None, fill=GREY)
    elif sign in ("clade", "bundle"):
        draw_wedge(canvas, 0, _SIGN, 3.5, INK, sign == "bundle")
    elif sign == "mark":
        canvas.text(MARK, _SIGN / 2, 0, TEXT, ALERT, align=0.5)
    elif sign == "support":
        canvas.text("0–100", _SIGN / 2, 0, 5.5, FAINT, align=0.5)
