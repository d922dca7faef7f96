"""Write each support or clade name near its node, over no name, branch or other number."""

import math
from itertools import product

import numpy as np
from PyQt5.QtGui import QTransform

from phylocah.runtime.arrays import Floats
from phylocah.view.style.palette import FAINT
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.sheet import ARC, GAP, LINE, Sheet
from phylocah.view.tree.qt.unrooted import Spread
from phylocah.view.tree.sketch import Sketch

_CLEARANCE = 1.3
# Where no side of the node is free, the text goes this far from it, at the end of a thin line.
_AWAY = np.array(
    sorted(
        (step for step in product(range(-60, 41, 2), np.arange(-24, 25, 1.5)) if abs(step[0]) > 3),
        key=lambda step: math.hypot(step[0], 1.5 * step[1]) + (4 if abs(step[1]) < 2 else 0),
    )
)


def draw_supports(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> int:
    """Return how many found no room."""
    if not (waiting := dict(sketch.notes)):
        return 0
    tree, xs, ys, size = sketch.folded.tree, sheet.xs, sheet.layout.ys, sheet.small
    if spread := sheet.spread:  # a support then stands by the middle of its branch, and is level
        middles = (spread.nodes + spread.nodes[tree.parent]) / 2
        middles[-1] = spread.nodes[-1]
        xs, ys = middles.real.tolist(), (middles.imag / sheet.pitch).tolist()
    taken = (
        _list_spread_obstacles(canvas, sketch, sheet, spread)
        if spread
        else _list_obstacles(sketch, sheet)
    )
    # Those that must go further take no place from the others.
    for beside in (True,) if sketch.nameless else (True, False):
        for node, text in list(waiting.items()):
            x, width = xs[node], canvas.width(text, size)
            half = size * (0.58 if any(map(str.isalpha, text)) else 0.38)  # letters descend
            # First choice is the side of the branch that its parent's fork leaves free.
            outer = (half + _CLEARANCE) * (1 if ys[node] > ys[tree.parent[node]] else -1)
            near = [(-1, outer), (1, 0), (-1, -outer), (1, outer), (1, -outer)]
            steps = np.multiply(near, (_CLEARANCE, 1)) if beside else _AWAY
            lefts = x + steps[:, 0] - np.where(steps[:, 0] < 0, width, 0)
            boxes = _place_boxes(sheet, ys[node], lefts, width, steps[:, 1], half)
            if (best := _find_first_free(boxes, taken)) is None:
                continue
            del waiting[node]
            level, (step, y) = QTransform.fromTranslate(0, ys[node] * sheet.pitch), steps[best]
            canvas.frame = level if spread else sheet.frame(ys[node])
            around = lefts[best : best + 1] - _CLEARANCE, width + 2 * _CLEARANCE, y, half + 0.8
            taken = np.vstack([taken, _place_boxes(sheet, ys[node], *around)])
            canvas.text(text, lefts[best], y, size, FAINT)
            if not beside:
                end = x + step - math.copysign(0.5, step)
                canvas.line((x, 0), (end, y), stroke=FAINT, weight=0.3)
                canvas.box(x - 0.9, -0.9, 1.8, 1.8, stroke=None, fill=FAINT)
                line = np.array([min(x, end)]), abs(step), y / 2, abs(y) / 2
                taken = np.vstack([taken, _place_boxes(sheet, ys[node], *line)])
    canvas.frame = QTransform()
    return len(waiting)


def _place_boxes(
    sheet: Sheet, row: float, lefts: Floats, width: float, ys: Floats, half: float
) -> Floats:
    """Return the left, top, right and bottom of rectangles in a row's frame, with y in rows."""
    ys, rights = np.broadcast_to(ys, lefts.shape), lefts + width
    if sheet.spread or not sheet.circular:
        tops = row + (ys - half) / sheet.pitch
        return np.column_stack([lefts, tops, rights, tops + 2 * half / sheet.pitch])
    corners = [np.arctan2(y, x) for x in (lefts, rights) for y in (ys - half, ys + half)]
    rows = row + np.degrees(corners) * sheet.rows / ARC
    inner = np.where(lefts > 0, np.hypot(lefts, (abs(ys) - half).clip(0)), lefts)
    return np.column_stack([inner, rows.min(0), np.hypot(rights, abs(ys) + half), rows.max(0)])


def _find_first_free(boxes: Floats, taken: Floats) -> int | None:
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    near = taken[((taken[:, :2] < high) & (taken[:, 2:] > low)).all(axis=1)]
    met = (near[:, :2] < boxes[:, None, 2:]) & (near[:, 2:] > boxes[:, None, :2])
    free = np.flatnonzero(~met.all(axis=2).any(axis=1))
    return int(free[0]) if len(free) else None


def _list_spread_obstacles(canvas: Canvas, sketch: Sketch, sheet: Sheet, spread: Spread) -> Floats:
    """Return small boxes along the branches and the names, which slant, and what lies around."""
    rows, far, edge = len(spread.ends), math.inf, canvas.bounds
    parents = sketch.folded.tree.parent[:-1]
    lines = [(spread.nodes[up], spread.nodes[node], 0.5) for node, up in enumerate(parents)]
    for row in range(rows):
        end, heading = spread.ends[row], spread.headings[row]
        lines.append((spread.nodes[row], end, 2 * sketch.rows[row].folded))
        if not (sketch.aligned or sketch.nameless):
            start = end + heading * (GAP + spread.find_slide(row, sheet.font))
            lines.append((start, start + heading * edge.width() / 2, sheet.font / 2))
    boxes = [np.array([(-far, -far, edge.left(), far), (edge.right(), -far, far, far)])]
    for start, end, half in lines:
        at = np.linspace(start, end, 2 + int(abs(end - start) / max(1, 2 * half)))
        boxes.append(np.column_stack([at.real, at.imag] * 2) + np.array([-1, -1, 1, 1]) * half)
    return np.vstack(boxes) / [1, sheet.pitch, 1, sheet.pitch]


def _list_obstacles(sketch: Sketch, sheet: Sheet) -> Floats:
    """Return the boxes of the lines and labels, and of what lies around the tree."""
    tree, xs, ys, far, edge = sketch.folded.tree, sheet.xs, sheet.layout.ys, math.inf, LINE * 0.8
    left = 0 if sheet.circular or sketch.options.width else -far  # else the picture can grow
    boxes = [(-far, -far, left, far), (sheet.end, -far, far, far)]
    boxes += [(0, -far, far, -0.7), (0, sheet.rows - 0.3, far, far)]
    boxes += [(xs[row] - edge, row - 0.45, far, row + 0.45) for row in range(len(tree))]
    for place, _ in sheet.layout.cuts:
        if place is not None:
            boxes.append((sheet.x(place) - edge, -far, sheet.x(place) + edge, far))
    for node, children in enumerate(tree.children):
        start = xs[tree.parent[node]] if node < tree.root else 0
        thickness = edge / sheet.pitch * (sheet.end / xs[node] if sheet.circular else 1)
        boxes.append((start, ys[node] - thickness, xs[node], ys[node] + thickness))
        if children:
            boxes.append((xs[node] - edge, ys[children[0]], xs[node] + edge, ys[children[-1]]))
    return np.array(boxes)
