"""The sizes of a drawing, and where its nodes and rows stand on the canvas."""

import math

from PyQt5.QtCore import QLineF, QRectF
from PyQt5.QtGui import QPainterPath, QTransform

from phylocah.view.tree.layout import NodePlaces
from phylocah.view.tree.qt.unrooted import spread_nodes
from phylocah.view.tree.sketch import Sketch

TEXT = 8  # the size of titles and legends, and of names when the user chooses the sizes
LINE = 0.9
GAP = 4
ARC = 350  # degrees; the gap shows where the order of the tips starts
LEADING = 1.1  # the least from one name to the next, as a share of their size

_STEM = 6
_NAMELESS = 600  # the height of a large tree without names


class Sheet:
    """In a node's frame, x runs from the root towards the tips and the node is on y = 0.

    `length` is that of the axis, and `tall` the height or diameter of the tree; without them, the
    number of rows decides. The tree is never too small for its names.
    """

    def __init__(
        self,
        sketch: Sketch,
        length: float | None = None,
        tall: float | None = None,
        font: float = TEXT,
    ) -> None:
        rows, options, self.circular = len(sketch.rows), sketch.options, sketch.circular
        # The pitch is from one row to the next, at the tips.
        sizes = (9.0, 15.0) if rows <= 25 else (7.5, 10.0) if rows <= 60 else (7.0, 9.0)
        self.font, self.pitch = sizes
        self.small = max(5.0, 0.72 * self.font)
        is_sized, is_spread = options.width or options.height, options.layout == "unrooted"
        if is_sized or options.font_size:  # the whole canvas is then scaled
            self.font, self.pitch, self.small = font, 13 if rows <= 25 else 10.5, TEXT * 5 / 6
        names = len(sketch.brackets) if sketch.nameless else rows
        least = max(min(4 * rows, 40), names * LEADING * self.font)
        if sketch.circular:
            arc = math.radians(ARC)
            # Nearer the centre branches would overlap, and ete3 would lengthen them to make room.
            self.start = 12 if sketch.nameless or is_spread else max(12, 1.1 * rows * LINE / arc)
            shortest = (least if is_sized else names * self.pitch) / arc
            shortest = max(shortest if sketch.aligned else 0, self.start + 30)
            roomy = sketch.notes or sketch.nameless or is_spread
            usual = max(100 if rows <= 25 else 150, min(4 * rows, 260) if roomy else 0)
            wanted = self.start + length if length else math.inf if tall else usual
            self.end = max(shortest, min(wanted, math.inf if tall is None else tall / 2))
            self.pitch, self.height = self.end * arc / rows, 2 * self.end
        else:
            if sketch.notes:
                self.pitch = max(self.pitch, 1.9 * self.small)
            usual = 10 if not sketch.folded.height else 280 if rows <= 25 else 340
            self.start, is_alone = _STEM, sketch.heat is None and not sketch.letters
            self.end = _STEM + (length or usual * (1 if is_alone else 0.8))
            natural = min(rows * self.pitch, _NAMELESS if sketch.nameless else math.inf)
            self.height = max(least, natural if tall is None else tall)
            self.pitch = self.height / rows
        self.spread = spread_nodes(sketch.folded, self.end) if is_spread else None
        self.length = self.spread.axis if self.spread else self.end - self.start
        thin = min(LINE, max(0.35, (0.25 if self.circular else 0.4) * self.pitch))
        self.rows, self.line = rows, thin if sketch.nameless else LINE
        ticks = 6 if self.length > 200 else 4
        cuts = () if self.spread else sketch.cuts  # a level has no line without a root
        self.layout = NodePlaces(
            sketch.folded, cuts, sketch.say, ticks, sketch.window, sketch.options.from_midpoint
        )
        self.xs, self.parent = list(map(self.x, self.layout.xs)), sketch.folded.tree.parent
        self.extent = QRectF(0, 0, self.end, self.height)  # what the branches take
        if self.circular:
            circle = QRectF(-self.end, -self.end, self.height, self.height)
            self.extent = self.spread.extent if self.spread else circle

    def x(self, place: float) -> float:
        return self.start + place * self.length

    def angle(self, row: float) -> float:
        return (360 - ARC) / 2 - 90 + (row + 0.5) * ARC / self.rows

    def frame(self, row: float) -> QTransform:
        if self.circular:
            return QTransform().rotate(self.angle(row))
        return QTransform.fromTranslate(0, (row + 0.5) * self.pitch)

    def locate_branch(self, node: int) -> QLineF:
        """Return the line from a node's parent to it, short of the fork's own line."""
        parent = self.parent[node]
        if self.spread:
            start, end = self.spread.nodes[[parent, node]]
            return QLineF(start.real, start.imag, end.real, end.imag)
        return self.frame(self.layout.ys[node]).map(QLineF(self.xs[parent], 0, self.xs[node], 0))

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
