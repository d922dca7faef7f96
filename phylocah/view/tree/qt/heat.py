"""The heat map beside the tree."""

import math

import numpy as np
from PyQt5.QtCore import QRectF
from PyQt5.QtGui import QColor, QTransform

from phylocah.view.style.palette import choose_ink
from phylocah.view.tree.heat_map import choose_key_top, colour_heat
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.sheet import Sheet
from phylocah.view.tree.sketch import Sketch

_WIDEST = 420
_LONGEST_HEADING = 130
_MOST_NUMBERED = 20  # rows


def draw_heat_map(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> bool:
    """Draw it after the names, and tell whether its columns have headings."""
    assert sketch.heat is not None
    rows, colours = sketch.rows, colour_heat(sketch.heat / choose_key_top(sketch.heat))
    numbers = _write_cells(sketch) if len(rows) <= _MOST_NUMBERED else []
    needed = max((canvas.width(text, sheet.small) + 3 for text in numbers), default=0)
    step = max(needed, min(sheet.pitch, _WIDEST / len(rows)))
    if sketch.options.width:
        step = min(step, 2.5 * sheet.length / len(rows))
    left = canvas.bounds.right() + 6
    canvas.image(colours, QRectF(left, 0, step * len(rows), sheet.height))
    for cell, text in enumerate(numbers if step >= needed and sheet.pitch >= sheet.small else ()):
        line, column = divmod(cell, len(rows))
        ink = choose_ink(QColor(*colours[line, column].tolist()).name())
        x, y = left + (column + 0.5) * step, (line + 0.5) * sheet.pitch
        canvas.text(text, x, y, sheet.small, ink, align=0.5)

    longest = max(canvas.width(row.name, sheet.font) for row in rows)
    if sketch.nameless or not sketch.whole or step < sheet.font or longest > _LONGEST_HEADING:
        return False
    for place, row in enumerate(rows):
        canvas.stand_at(left + (place + 0.5) * step)
        canvas.name(row.name, 4, sheet.font, sketch.options.italic)
    canvas.frame = QTransform()
    return True


def _write_cells(sketch: Sketch) -> list[str]:
    """Return the cells row by row: whole numbers whole, others to 3 digits of the usual one."""
    assert sketch.heat is not None
    known = ~np.isnan(sketch.heat.ravel())
    values = sketch.heat.ravel()[known]
    whole = (values == values.round()).all()
    decimals = 0 if whole else max(0, 2 - math.floor(math.log10(np.median(values[values > 0]))))
    # A small distance must not read as 0.
    shown = [round(v, decimals) or float(f"{v:.1g}") for v in values.tolist()]
    texts = iter(sketch.say.numbers(shown) if shown else ())
    return [next(texts) if is_known else "–" for is_known in known]
