"""What stands along each row: its wedge or symbol, its cluster, its groups and its label."""

import math
from itertools import groupby

from PyQt5.QtCore import QRectF
from PyQt5.QtGui import QColor, QPainterPath, QTransform

from phylocah.cah.results.cuts import Partition
from phylocah.view.style.palette import ALERT, FAINT, GREY, MARK, cluster_colour, ink_on
from phylocah.view.tree.folding import MIXED
from phylocah.view.tree.qt.branches import Sheet
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.sketch import NO_VALUE, Shares, Sketch, Symbol

_GAP = 4
_BAR = 44  # the width of a row's bar of groups


def draw_rows(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> None:
    rows, colours = sketch.rows, sketch.colours()
    bars = bool(sketch.shares) and any(row.folded for row in rows)
    aligned = sketch.circular or bars or bool(sketch.cuts) or sketch.heat is not None
    radius = 0.4 * sheet.font
    gap = _GAP + (2 * radius if sketch.shares and not bars else 0)
    column = sheet.end + gap
    for cut in sketch.cuts:
        column = _draw_clusters(canvas, sketch, sheet, cut, column) + _GAP
    for place, row in enumerate(rows):
        canvas.frame = sheet.frames[place]
        end = sheet.x(sheet.layout.ends[place])
        if aligned and sheet.end - end > _GAP:
            canvas.line((end + 2, 0), (sheet.end, 0), stroke=GREY, weight=0.4, dashes=(0.8, 1.6))
        if row.folded:
            room = sheet.pitch * (end / sheet.end if sketch.circular else 1)
            half = 0.42 * min(room, 15)
            draw_wedge(canvas, sheet.xs[place], end, half, colours[place], row.branches > 1)
        x = column if aligned else end + gap
        if bars:
            _draw_bar(canvas, sketch.shares[place], x, sheet.font)
            x += _BAR + _GAP
        elif sketch.shares:
            canvas.symbol(sketch.shares[place][0][0], end + radius + 0.5, 0, radius)
        _draw_label(canvas, sketch, place, x, sheet.font)
    canvas.frame = QTransform()


def draw_wedge(
    canvas: Canvas, start: float, end: float, half: float, colour: str, bundle: bool
) -> None:
    corners = (start, 0), (end, -half), (end, half)
    if bundle:
        canvas.polygon(*corners, stroke=colour, fill="#FFFFFF", weight=0.5, dashes=(2, 1.2))
    else:
        paler = (round(255 - 0.4 * (255 - part)) for part in QColor(colour).getRgb()[:3])
        canvas.polygon(*corners, stroke=colour, fill=QColor(*paler).name(), weight=0.5)


def _draw_label(canvas: Canvas, sketch: Sketch, place: int, x: float, size: float) -> None:
    row, say, marked = sketch.rows[place], sketch.say, sketch.marked[place]
    if row.folded:
        x = canvas.text(row.size(say), x, 0, size) + _GAP
        x = canvas.name(row.name, x, size, sketch.options.italic, FAINT, ", …")
    else:
        x = canvas.name(row.name, x, size, sketch.options.italic)
    if marked:
        canvas.text(MARK + (f" {say.number(marked)}" if row.folded else ""), x + 2, 0, size, ALERT)


def _draw_bar(canvas: Canvas, shares: Shares, x: float, height: float) -> None:
    total = sum(count for _, count in shares)
    for symbol, count in shares:
        width = _BAR * count / total
        stroke = GREY if symbol == NO_VALUE else None
        canvas.box(x, -height / 2, width, height, stroke=stroke, fill=symbol.colour, weight=0.3)
        if symbol.shape != "circle" and width > 2 * (radius := 0.25 * height):
            canvas.symbol(Symbol(ink_on(symbol.colour), symbol.shape), x + width / 2, 0, radius)
        x += width


def _draw_clusters(canvas: Canvas, sketch: Sketch, sheet: Sheet, cut: Partition, x: float) -> float:
    """Draw a numbered band along the rows of each cluster, and return where the bands end."""
    labels, size = sketch.folded.labels(cut), 0.9 * sheet.font
    width, first = canvas.width(str(max(*labels, 0)), size, "bold") + 6, 0
    if len(sketch.cuts) > 1 and not sketch.circular:
        canvas.frame, heading = QTransform(), f"≤{sketch.say.level(cut.level)}"
        width = max(width, canvas.width(heading, size))
        canvas.text(heading, x + width / 2, -6, size, ALERT, align=0.5)
    for label, members in groupby(labels):
        count = len(list(members))
        length, colour = count * sheet.pitch - 1, cluster_colour(label)
        # The frame of the band's middle, from that of its first row.
        canvas.frame, shift = QTransform(sheet.frames[first]), (count - 1) / 2 * sheet.pitch
        first += count
        if label == MIXED:
            continue
        if sketch.circular:
            canvas.frame.rotate(math.degrees(shift / sheet.end))
            canvas.path(_sector(x, x + width, math.degrees(length / sheet.end)), None, colour)
        else:
            canvas.frame.translate(0, shift)
            canvas.box(x, -length / 2, width, length, stroke=None, fill=colour)
        if label:
            canvas.text(str(label), x + width / 2, 0, size, ink_on(colour), "bold", align=0.5)
    return x + width


def _sector(inner: float, outer: float, degrees: float) -> QPainterPath:
    near, far = (QRectF(-radius, -radius, 2 * radius, 2 * radius) for radius in (inner, outer))
    path = QPainterPath()
    path.arcMoveTo(near, -degrees / 2)
    path.arcTo(near, -degrees / 2, degrees)
    path.arcTo(far, degrees / 2, -degrees)
    path.closeSubpath()
    return path
