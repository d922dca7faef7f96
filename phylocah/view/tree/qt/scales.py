"""The distance axis, or a circle's scale bar, and the cut line."""

from collections.abc import Iterable
from typing import Any

from PyQt5.QtCore import QPointF
from PyQt5.QtGui import QPainterPath

from phylocah.view.style.palette import ALERT, FAINT
from phylocah.view.tree.layout import round_values
from phylocah.view.tree.qt.branches import Sheet
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.sketch import Sketch

TEXT = 8  # the size of everything but the tips' labels
CUT_LINE: dict[str, Any] = {"stroke": ALERT, "weight": 0.8, "dashes": (3.5, 2)}


def draw_ticks(
    canvas: Canvas, start: float, end: float, y: float, ticks: Iterable[tuple[float, str]]
) -> None:
    canvas.line((start, y), (end, y))
    for place, label in ticks:
        x = start + place * (end - start)
        canvas.line((x, y), (x, y + 3))
        canvas.text(label, x, y + 9, TEXT - 0.5, align=0.5)


def draw_axis(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> None:
    layout, y = sheet.layout, len(sketch.rows) * sheet.pitch + 5
    if not layout.ticks:
        canvas.text(layout.title, sheet.x(0.5), y + 5, TEXT, FAINT, align=0.5)
        return
    draw_ticks(canvas, sheet.start, sheet.end, y, layout.ticks)
    canvas.text(layout.title, sheet.x(0.5), y + 22, TEXT, align=0.5)
    for place, title in layout.cuts:
        if place is not None:
            x, half = sheet.x(place), canvas.width(title, TEXT) / 2
            canvas.line((x, y), (x, -3), **CUT_LINE)
            if len(layout.cuts) == 1:  # several titles would overlap, and go to the keys
                x = max(min(x, sheet.end - half), half)
                canvas.text(title, x, -9, TEXT, ALERT, align=0.5)


def draw_scale_bar(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> None:
    layout, say = sheet.layout, sketch.say
    for place, _ in layout.cuts:
        if place is not None:
            circle = QPainterPath()
            circle.addEllipse(QPointF(), sheet.x(place), sheet.x(place))
            canvas.path(circle, **CUT_LINE)
    x, y = canvas.bounds.left(), canvas.bounds.bottom() + 10
    if not layout.ticks:
        canvas.text(layout.title, x, y, TEXT, FAINT)
    if not layout.ticks or not layout.span:
        return
    value = round_values(layout.span, 6)[1]
    end = x + value / layout.span * (sheet.end - sheet.start)
    canvas.line((x, y - 2), (x, y), (end, y), (end, y - 2), weight=0.9)
    title = f"{say.number(value)} {say.unit(sketch.folded.unit)}".strip()
    title += f" ({say('Merge level').lower()})" if sketch.cuts else ""
    canvas.text(title, end + 5, y - 1, TEXT)
