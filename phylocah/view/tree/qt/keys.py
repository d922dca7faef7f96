"""Under the tree: the legend of the groups, and what each sign means."""

import math
from collections.abc import Callable, Iterator

from PyQt5.QtGui import QTransform

from phylocah.view.style.palette import ALERT, FAINT, GREY, INK, MARK
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.rows import draw_wedge
from phylocah.view.tree.qt.scales import CUT_LINE, TEXT
from phylocah.view.tree.sketch import Sketch

_LEADING = 12
_SIGN = 16  # the width of a key's sign


def draw_keys(canvas: Canvas, sketch: Sketch) -> None:
    left, y = canvas.bounds.left(), canvas.bounds.bottom() + 12
    if sketch.legend:
        y = _draw_legend(canvas, sketch, left, y) + 4
    for draw_sign, meaning in _keys(canvas, sketch):
        canvas.frame = QTransform.fromTranslate(left, y)
        draw_sign()
        canvas.text(meaning, _SIGN + 5, 0, TEXT - 0.5, FAINT)
        y += _LEADING


def _draw_legend(canvas: Canvas, sketch: Sketch, left: float, y: float) -> float:
    """Fill columns across the picture's width, and return the y of the next line."""
    if sketch.legend_title:
        canvas.text(sketch.legend_title, left, y, TEXT, style="bold")
        y += _LEADING
    width = 24 + max(canvas.width(title, TEXT) for _, title in sketch.legend)
    columns = max(1, int((canvas.bounds.right() - left) // width))
    lines = math.ceil(len(sketch.legend) / columns)
    for place, (symbol, title) in enumerate(sketch.legend):
        column, line = divmod(place, lines)
        canvas.symbol(symbol, left + column * width + 4, y + line * _LEADING, 3.5)
        canvas.text(title, left + column * width + 12, y + line * _LEADING, TEXT)
    return y + lines * _LEADING


def _keys(canvas: Canvas, sketch: Sketch) -> Iterator[tuple[Callable[[], object], str]]:
    say, rows, cuts = sketch.say, sketch.folded.rows, sketch.cuts
    for place, title in sketch.axis.cuts:
        if sketch.circular or place is None or len(cuts) > 1:
            yield lambda: canvas.line((0, 0), (_SIGN, 0), **CUT_LINE), title
    if sketch.circular and len(cuts) > 1:
        yield lambda: None, say("one band for each cut, the highest next to the tree")
    if any(noise := [int((cut.labels == 0).sum()) for cut in cuts]):
        yield (
            lambda: canvas.box(0, -3.5, _SIGN, 7, stroke=None, fill=GREY),
            f"{say('noise')} ({' / '.join(map(say.number, noise))})",
        )
    if sketch.unassigned:
        yield lambda: None, say("unassigned, and not in this tree: {}", sketch.unassigned)
    if any(row.folded and row.branches == 1 for row in rows):
        yield (
            lambda: draw_wedge(canvas, 0, _SIGN, 3.5, INK, False),
            say("folded clade, to its furthest tip"),
        )
    if any(row.branches > 1 for row in rows):
        yield (
            lambda: draw_wedge(canvas, 0, _SIGN, 3.5, INK, True),
            say("neighbouring branches drawn as one (not a clade)"),
        )
    if any(sketch.marked):
        yield (
            lambda: canvas.text(MARK, _SIGN / 2, 0, TEXT, ALERT, align=0.5),
            say("too many missing sites: its place is uncertain"),
        )
    if sketch.supported():
        yield (
            lambda: canvas.text("0–100", _SIGN / 2, 0, 5.5, FAINT, align=0.5),
            say("support of a branch (%)"),
        )
