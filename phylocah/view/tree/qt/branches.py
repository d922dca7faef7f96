"""Have ete3 draw the branches."""

from dataclasses import replace

import numpy as np
from ete3.treeview.main import TreeStyle
from ete3.treeview.qt4_render import render
from PyQt5.QtGui import QTransform
from PyQt5.QtWidgets import QGraphicsLineItem, QGraphicsPathItem

from phylocah.view.tree.ete import make_ete_nodes
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.sheet import ARC, Sheet
from phylocah.view.tree.sketch import Sketch

DOTS = (0.9, 1.8)

_UNITS = 10  # of ete3 in a point: its line widths are whole numbers
_SOLID, _DOTTED = 0, 2


def draw_branches(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> None:
    tree, xs = sketch.folded.tree, np.array(sheet.xs)
    if sheet.spread:
        colours, dotted = sketch.colours(), sketch.dotted
        for node in np.flatnonzero(tree.length[:-1] * sheet.length > 0.01 * sketch.folded.height):
            branch, dashes = sheet.locate_branch(int(node)), DOTS * int(dotted[node])
            ends = (branch.x1(), branch.y1()), (branch.x2(), branch.y2())
            canvas.line(*ends, stroke=colours[node], weight=sheet.line, dashes=dashes)
        return
    # ete3 keeps lines from overlapping, and those of a tree without names must.
    weight = 0 if sketch.nameless else round(_UNITS * sheet.line)
    style = TreeStyle()
    style.mode = "c" if sketch.circular else "r"
    style.scale = _UNITS
    style.min_leaf_separation = 0 if sketch.circular else _UNITS * sheet.pitch
    style.arc_span, style.arc_start = ARC, sheet.angle(0)
    style.layout_fn = lambda node: None
    style.show_scale = style.show_leaf_name = False
    style.margin_left = style.margin_right = style.margin_top = style.margin_bottom = 0
    # Circular mode counts on the line that completes a branch, even when it has no length.
    style.complete_branch_lines_when_necessary = sketch.circular

    # Faces would push nodes off their true distance, so labels are added afterwards.
    nodes = make_ete_nodes(replace(tree, length=np.maximum(xs - xs[tree.parent], 0)))
    nodes[-1].dist = xs[-1]
    for node, colour, is_dotted in zip(nodes, sketch.colours(), sketch.dotted, strict=True):
        node.img_style["hz_line_type"] = _DOTTED if is_dotted else _SOLID
        node.img_style["size"] = 0
        for line in ("hz", "vt"):
            node.img_style[f"{line}_line_width"] = weight
            node.img_style[f"{line}_line_color"] = colour
    if sketch.circular and not sheet.layout.xs[-1]:
        nodes[-1].img_style["hz_line_color"] = "#00000000"  # it only holds the centre open
    drawing, items, _ = render(nodes[-1], style)

    if sketch.circular:
        origin = items[nodes[-1]].mapToScene(0, 0)
        placing = QTransform.fromTranslate(-origin.x(), -origin.y())
    else:
        # ete3 draws a fork just before its place, rather than astride it.
        placing = QTransform.fromTranslate(weight / 2, 0)
    canvas.add(drawing, placing * QTransform.fromScale(1 / _UNITS, 1 / _UNITS))
    drawing.setZValue(-1)
    waiting = [drawing] if sketch.nameless else []
    while waiting:
        waiting += (item := waiting.pop()).childItems()
        if isinstance(item, QGraphicsLineItem | QGraphicsPathItem):
            (pen := item.pen()).setWidthF(_UNITS * sheet.line)
            item.setPen(pen)
