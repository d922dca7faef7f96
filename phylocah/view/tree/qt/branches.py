"""Have ete3 lay out and draw the branches, and learn where it put each node."""

import math
from dataclasses import dataclass

from ete3.treeview.main import TreeStyle
from ete3.treeview.qt4_render import render
from PyQt5.QtCore import QRectF
from PyQt5.QtGui import QTransform

from phylocah.view.tree.ete import ete_nodes
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.sketch import Sketch

_UNITS = 10  # of ete3 in a point: its line widths are whole numbers
_LINE = 0.9
_STEM = 6
_ARC = 350  # degrees; the gap shows where the order of the tips starts


@dataclass(frozen=True)
class Layout:
    """In a node's frame, x runs from the root towards the tips and the node is on y = 0."""

    frames: list[QTransform]
    xs: list[float]
    start: float  # the x of both ends of the axis
    end: float
    pitch: float  # between two rows, at `end`
    font: float

    def x(self, place: float) -> float:
        return self.start + place * (self.end - self.start)


def draw_branches(canvas: Canvas, sketch: Sketch) -> Layout:
    tree, axis, rows = sketch.folded.tree, sketch.axis, len(sketch.folded.rows)
    font, pitch = (9.0, 15.0) if rows <= 25 else (7.5, 10.0) if rows <= 60 else (7.0, 9.0)
    if sketch.circular:
        end = max(100 if rows <= 25 else 150, rows * pitch / math.radians(_ARC))
        if sketch.supported():  # their numbers need room near the centre
            end = max(end, min(4 * rows, 260))
        pitch = end * math.radians(_ARC) / rows
        # Nearer the centre branches would overlap, and ete3 would lengthen them to make room.
        start = max(12, 1.1 * rows * _LINE / math.radians(_ARC))
    else:
        width = 10 if not axis.span else 280 if rows <= 25 else 340
        start, end = _STEM, _STEM + width * (1 if sketch.heat is None else 0.8)

    style = TreeStyle()
    style.mode = "c" if sketch.circular else "r"
    style.scale = _UNITS * (end - start) * axis.stretch
    style.min_leaf_separation = 0 if sketch.circular else _UNITS * pitch
    style.arc_span, style.arc_start = _ARC, (360 - _ARC + _ARC / rows) / 2 - 90
    style.layout_fn = lambda node: None
    style.show_scale = style.show_leaf_name = False
    style.margin_left = style.margin_right = style.margin_top = style.margin_bottom = 0
    # Circular mode counts on the line that completes a branch, even when it has no length.
    style.complete_branch_lines_when_necessary = sketch.circular

    # Faces would push nodes off their true distance, so labels are added afterwards.
    nodes = ete_nodes(tree)
    nodes[-1].dist = _UNITS * (start + axis.root * (end - start)) / style.scale
    for node, colour in zip(nodes, sketch.colours(), strict=True):
        node.img_style["size"] = 0
        for line in ("hz", "vt"):
            node.img_style[f"{line}_line_width"] = round(_UNITS * _LINE)
            node.img_style[f"{line}_line_color"] = colour
    if sketch.circular and not axis.root:
        nodes[-1].img_style["hz_line_color"] = "#00000000"  # it only holds the centre open
    drawing, items, _ = render(nodes[-1], style)

    if sketch.circular:
        frames = [QTransform().rotate(items[node].rotation) for node in nodes]
        xs = [items[node].radius / _UNITS for node in nodes]
        origin = items[nodes[-1]].mapToScene(0, 0)
        placing = QTransform.fromTranslate(-origin.x(), -origin.y())
        extent = QRectF(-end, -end, 2 * end, 2 * end)
    else:
        ends = [items[n].mapToScene(items[n].branch_length, items[n].center) for n in nodes]
        frames = [QTransform.fromTranslate(0, point.y() / _UNITS) for point in ends]
        xs = [point.x() / _UNITS for point in ends]
        # ete3 draws a fork just before its place, rather than astride it.
        placing = QTransform.fromTranslate(_UNITS * _LINE / 2, 0)
        extent = QRectF(0, 0, end, rows * pitch)
    canvas.add(drawing, placing * QTransform.fromScale(1 / _UNITS, 1 / _UNITS))
    canvas.bounds = extent
    return Layout(frames, xs, start, end, pitch, font)
