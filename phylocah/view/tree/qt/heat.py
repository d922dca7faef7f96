"""The heat map beside the tree, with its colour key."""

import numpy as np
from PyQt5.QtCore import QRectF
from PyQt5.QtGui import QImage, QPixmap, QTransform
from PyQt5.QtWidgets import QGraphicsPixmapItem

from phylocah.runtime.arrays import Floats
from phylocah.view.style.palette import FAINT
from phylocah.view.tree.heat_map import heat_colours, key_top
from phylocah.view.tree.layout import round_values
from phylocah.view.tree.qt.branches import Sheet
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.scales import TEXT, draw_ticks
from phylocah.view.tree.sketch import Sketch

_WIDEST = 420
_KEY = 150
_LONGEST_HEADING = 130
# Viewers blur an image that they enlarge, so each cell gets many pixels.
_PIXELS = 1500


def draw_heat_map(canvas: Canvas, sketch: Sketch, sheet: Sheet, left: float) -> None:
    assert sketch.heat is not None
    rows, say = sketch.rows, sketch.say
    top = key_top(sketch.heat)
    folded, height = any(row.folded for row in rows), len(rows) * sheet.pitch
    area = QRectF(left + 6, 0, min(height, _WIDEST), height)
    _draw_cells(canvas, sketch.heat / top, area)

    step = area.width() / len(rows)
    longest = max(canvas.width(row.name, sheet.font) for row in rows)
    if folded or step < sheet.font or longest > _LONGEST_HEADING:
        canvas.text(say("Columns are in the order of the rows"), area.left(), -8, TEXT, FAINT)
    else:
        for place, row in enumerate(rows):
            canvas.frame = QTransform.fromTranslate(area.left() + (place + 0.5) * step, 0)
            canvas.frame.rotate(-90)
            canvas.name(row.name, 4, sheet.font, sketch.options.italic)
        canvas.frame = QTransform()

    key = QRectF(area.left(), height + 7, max(_KEY, min(area.width(), 1.5 * _KEY)), 7)
    _draw_cells(canvas, np.linspace(0, 1, 256)[None], key)
    values, clipped = round_values(top, 4), bool(sketch.heat.max() > top)
    if clipped:
        values = [value for value in values if value < 0.85 * top] + [top]
    *labels, last = say.numbers(values)
    ticks = zip(np.divide(values, top), [*labels, f"≥ {last}" if clipped else last], strict=True)
    draw_ticks(canvas, key.left(), key.right(), key.bottom(), ticks)
    title = say.with_unit("Mean distance" if folded else "Distance", sketch.folded.unit)
    canvas.text(title, key.center().x(), key.bottom() + 22, TEXT, align=0.5)


def _draw_cells(canvas: Canvas, shades: Floats, area: QRectF) -> None:
    times = max(1, _PIXELS // max(shades.shape))
    pixels = heat_colours(shades).repeat(times, 0).repeat(times, 1)
    height, width, _ = pixels.shape
    data = pixels.tobytes()  # the image borrows these until it is copied
    image = QImage(data, width, height, 3 * width, QImage.Format_RGB888).copy()
    placing = QTransform.fromTranslate(area.left(), area.top())
    placing.scale(area.width() / width, area.height() / height)
    canvas.add(QGraphicsPixmapItem(QPixmap.fromImage(image)), placing)
    canvas.box(area.left(), area.top(), area.width(), area.height(), stroke=FAINT, weight=0.4)
