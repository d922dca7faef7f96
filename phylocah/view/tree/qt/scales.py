"""The distance axis or scale bar, the shade where lengths are compressed, and the cut lines."""

from collections.abc import Iterable
from typing import Any

from PyQt5.QtGui import QTransform

from phylocah.view.style.palette import ALERT, FAINT, SHADE
from phylocah.view.tree.layout import list_round_values
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.sheet import TEXT, Sheet
from phylocah.view.tree.sketch import Sketch

CUT_LINE: dict[str, Any] = {"stroke": ALERT, "weight": 0.8, "dashes": (3.5, 2)}


def draw_shade(canvas: Canvas, sheet: Sheet) -> None:
    canvas.frame = sheet.frame((sheet.rows - 1) / 2)
    for start, end in sheet.layout.shaded:
        canvas.path(sheet.band(sheet.x(start), sheet.x(end), sheet.rows), None, SHADE)
    canvas.frame = QTransform()
    for item in canvas.scene.items():
        item.setZValue(-2)  # under the branches


def draw_cuts(canvas: Canvas, sheet: Sheet) -> list[str]:
    """Draw their lines, and return the titles that have no room above the tree."""
    titles, alone = [], len(sheet.layout.cuts) == 1 and not sheet.circular
    for place, title in sheet.layout.cuts:
        half = canvas.width(title, TEXT) / 2
        if place is not None:
            canvas.frame = sheet.frame((sheet.rows - 1) / 2)
            canvas.path(sheet.across(sheet.x(place), sheet.rows + 8 / sheet.pitch), **CUT_LINE)
            canvas.frame = QTransform()
        if place is not None and alone and 2 * half < sheet.end:
            x = max(min(sheet.x(place), sheet.end - half), half)
            canvas.text(title, x, -10, TEXT, ALERT, align=0.5)
        else:
            titles.append(title)
    return titles


def draw_ticks(
    canvas: Canvas, start: float, end: float, y: float, ticks: Iterable[tuple[float, str]]
) -> None:
    """Draw an axis with as many of `ticks` as have room, in their order."""
    canvas.line((start, y), (end, y))
    taken: list[tuple[float, float]] = []
    for place, label in ticks:
        x, width = start + place * (end - start), canvas.width(label, TEXT - 0.5)
        left = max(x - width / 2, canvas.bounds.left())
        if all(left > after + 4 or left + width < before - 4 for before, after in taken):
            taken.append((left, left + width))
            canvas.line((x, y), (x, y + 3))
            canvas.text(label, left, y + 9, TEXT - 0.5)


def draw_scale(canvas: Canvas, sketch: Sketch, sheet: Sheet, right: float) -> None:
    """Draw it under all else, with no text beyond `right`."""
    layout, say, length = sheet.layout, sketch.say, sheet.length
    left, y = canvas.bounds.left(), canvas.bounds.bottom() + 10
    if not layout.ticks:
        canvas.paragraph(layout.title, left, y, right, TEXT, colour=FAINT)
    elif not (sketch.circular or sketch.options.scale_bar):
        draw_ticks(canvas, sheet.start, sheet.end, sheet.height + 5, layout.ticks)
        x = max(left, sheet.x(0.5) - canvas.width(layout.title, TEXT) / 2)
        canvas.paragraph(layout.title, x, sheet.height + 27, right, TEXT)
    elif layout.span:
        value = list_round_values(layout.detail, 6)[1]
        start = left if sketch.circular else sheet.start
        end = start + value / layout.span * layout.zoom * length
        canvas.line((start, y - 2), (start, y), (end, y), (end, y - 2), weight=0.9)
        title = f"{say.number(value)} {say.unit(sketch.folded.unit)}".strip()
        title += f" ({say('Merge level').lower()})" if layout.cuts else ""
        canvas.paragraph(title, end + 5, y - 1, right, TEXT)
