"""Choose the tree's size on paper, and have ete3 draw its branches."""

import math

from ete3.treeview.main import TreeStyle
from ete3.treeview.qt4_render import render
from PyQt5.QtCore import QRectF
from PyQt5.QtGui import QTransform

from phylocah.view.tree.ete import ete_nodes
from phylocah.view.tree.layout import Layout
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.sketch import Sketch

_UNITS = 10  # of ete3 in a point: its line widths are whole numbers
_LINE = 0.9
_STEM = 6
_ARC = 350  # degrees; the gap shows where the order of the tips starts


class Sheet:
    """A layout in points. In a node's frame, x runs towards the tips and the node is on y = 0."""

    def __init__(self, sketch: Sketch) -> None:
        self.layout = layout = Layout(sketch.folded, sketch.cuts, sketch.say)
        rows = len(sketch.rows)
        sizes = (9.0, 15.0) if rows <= 25 else (7.5, 10.0) if rows <= 60 else (7.0, 9.0)
        self.font, self.pitch = sizes  # the pitch is from one row to the next, at the tips
        if sketch.circular:
            self.end = max(100 if rows <= 25 else 150, rows * self.pitch / math.radians(_ARC))
            if sketch.supported():  # their numbers need room near the centre
                self.end = max(self.end, min(4 * rows, 260))
            self.pitch = self.end * math.radians(_ARC) / rows
            # Nearer the centre branches would overlap, and ete3 would lengthen them to make room.
            self.start = max(12, 1.1 * rows * _LINE / math.radians(_ARC))
            self.frames = [QTransform().rotate(_angle(y, rows)) for y in layout.ys]
        else:
            width = 10 if not layout.span else 280 if rows <= 25 else 340
            self.start, self.end = _STEM, _STEM + width * (1 if sketch.heat is None else 0.8)
            self.frames = [QTransform.fromTranslate(0, (y + 0.5) * self.pitch) for y in layout.ys]
        self.xs = list(map(self.x, layout.xs))

    def x(self, place: float) -> float:
        return self.start + place * (self.end - self.start)


def draw_branches(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> None:
    tree, layout, rows, end = sketch.folded.tree, sheet.layout, len(sketch.rows), sheet.end
    style = TreeStyle()
    style.mode = "c" if sketch.circular else "r"
    style.scale = _UNITS * (end - sheet.start) * layout.stretch
    style.min_leaf_separation = 0 if sketch.circular else _UNITS * sheet.pitch
    style.arc_span, style.arc_start = _ARC, _angle(0, rows)
    style.layout_fn = lambda node: None
    style.show_scale = style.show_leaf_name = False
    style.margin_left = style.margin_right = style.margin_top = style.margin_bottom = 0
    # Circular mode counts on the line that completes a branch, even when it has no length.
    style.complete_branch_lines_when_necessary = sketch.circular

    # Faces would push nodes off their true distance, so labels are added afterwards.
    nodes = ete_nodes(tree)
    nodes[-1].dist = _UNITS * sheet.x(layout.root) / style.scale
    for node, colour in zip(nodes, sketch.colours(), strict=True):
        node.img_style["size"] = 0
        for line in ("hz", "vt"):
            node.img_style[f"{line}_line_width"] = round(_UNITS * _LINE)
            node.img_style[f"{line}_line_color"] = colour
    if sketch.circular and not layout.root:
        nodes[-1].img_style["hz_line_color"] = "#00000000"  # it only holds the centre open
    drawing, items, _ = render(nodes[-1], style)

    if sketch.circular:
        sheet.xs = [items[node].radius / _UNITS for node in nodes]  # ete3 adds a hair's breadth
        origin = items[nodes[-1]].mapToScene(0, 0)
        placing = QTransform.fromTranslate(-origin.x(), -origin.y())
        extent = QRectF(-end, -end, 2 * end, 2 * end)
    else:
        # ete3 draws a fork just before its place, rather than astride it.
        placing = QTransform.fromTranslate(_UNITS * _LINE / 2, 0)
        extent = QRectF(0, 0, end, rows * sheet.pitch)
    canvas.add(drawing, placing * QTransform.fromScale(1 / _UNITS, 1 / _UNITS))
    canvas.bounds = extent


def _angle(row: float, rows: int) -> float:
    return (360 - _ARC + _ARC / rows) / 2 - 90 + row * _ARC / rows
