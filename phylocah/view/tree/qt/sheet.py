"""The sizes of a drawing, and where its nodes and rows stand on the canvas."""

import math

from PyQt5.QtCore import QRectF
from PyQt5.QtGui import QPainterPath, QTransform

from phylocah.view.tree.layout import NodePlaces
from phylocah.view.tree.sketch import Sketch

TEXT = 8  # the size of titles and legends, and of names when the user chooses the sizes
LINE = 0.9
GAP = 4
ARC = 350  # degrees; the gap shows where the order of the tips starts

_STEM = 6


class Sheet:
    """In a node's frame, x runs from the root towards the tips and the node is on y = 0.

    `length` is that of the axis; without it, the number of rows decides.
    """

    def __init__(self, sketch: Sketch, length: float | None = None) -> None:
        rows, options, self.circular = len(sketch.rows), sketch.options, sketch.circular
        # The pitch is from one row to the next, at the tips.
        sizes = (9.0, 15.0) if rows <= 25 else (7.5, 10.0) if rows <= 60 else (7.0, 9.0)
        self.font, self.pitch = sizes
        self.small = max(5.0, 0.72 * self.font)
        if options.width or options.font_size:  # the whole canvas is then scaled
            self.font, self.pitch, self.small = TEXT, 13 if rows <= 25 else 10.5, TEXT * 5 / 6
        if sketch.circular:
            # Nearer the centre branches would overlap, and ete3 would lengthen them to make room.
            self.start = max(12, 1.1 * rows * LINE / math.radians(ARC))
            shortest = (
                rows * (1.1 * self.font if options.width else self.pitch) / math.radians(ARC)
                - self.start
            )
            usual = max(100 if rows <= 25 else 150, min(4 * rows, 260) if sketch.notes else 0)
            self.end = self.start + max(shortest, length or usual - self.start)
            self.pitch = self.end * math.radians(ARC) / rows
        else:
            if sketch.notes:
                self.pitch = max(self.pitch, 1.9 * self.small)
            usual = 10 if not sketch.folded.height else 280 if rows <= 25 else 340
            self.start = _STEM
            self.end = _STEM + (length or usual * (1 if sketch.heat is None else 0.8))
        self.rows, self.height = rows, rows * self.pitch
        ticks = 6 if self.end - self.start > 200 else 4
        self.layout = NodePlaces(sketch.folded, sketch.cuts, sketch.say, ticks, sketch.window)
        self.xs = list(map(self.x, self.layout.xs))

    def x(self, place: float) -> float:
        return self.start + place * (self.end - self.start)

    @property
    def extent(self) -> QRectF:
        """What the branches take."""
        if self.circular:
            return QRectF(-self.end, -self.end, 2 * self.end, 2 * self.end)
        return QRectF(0, 0, self.end, self.height)

    def angle(self, row: float) -> float:
        return (360 - ARC) / 2 - 90 + (row + 0.5) * ARC / self.rows

    def frame(self, row: float) -> QTransform:
        if self.circular:
            return QTransform().rotate(self.angle(row))
        return QTransform.fromTranslate(0, (row + 0.5) * self.pitch)

    def across(self, x: float, rows: float) -> QPainterPath:
        """Return the line at `x` over so many rows, in the frame of their middle."""
        path = QPainterPath()
        if self.circular:
            circle, degrees = QRectF(-x, -x, 2 * x, 2 * x), rows * ARC / self.rows
            path.arcMoveTo(circle, -degrees / 2)
            path.arcTo(circle, -degrees / 2, degrees)
        else:
            path.moveTo(x, rows * self.pitch / 2)
            path.lineTo(x, -rows * self.pitch / 2)
        return path

    def band(self, start: float, end: float, rows: float) -> QPainterPath:
        """Return the outline of what lies between two such lines."""
        path = self.across(start, rows)
        path.connectPath(self.across(end, rows).toReversed())
        path.closeSubpath()
        return path
