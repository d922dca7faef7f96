"""Write each support beside its node, on whichever side has room."""

import numpy as np
from PyQt5.QtGui import QTransform

from phylocah.runtime.arrays import Floats
from phylocah.view.style.palette import FAINT
from phylocah.view.tree.qt.branches import Sheet
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.sketch import Sketch

_CLEARANCE = 1.3


def draw_supports(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> None:
    tree, size, ys = sketch.folded.tree, 0.72 * sheet.font, sheet.layout.ys
    taken, half = _obstacles(sketch, sheet, ys), 0.38 * size
    lines = len(taken)  # the numbers come after them
    for node in sketch.supported():
        text, x = f"{tree.support[node]:.0f}", sheet.xs[node]
        width = canvas.width(text, size)
        pitch = sheet.pitch * (x / sheet.end if sketch.circular else 1)
        # First choice is the side of the branch that its parent's fork leaves free.
        outer = (half + _CLEARANCE) * (1 if ys[node] > ys[tree.parent[node]] else -1)
        before = x - _CLEARANCE - width
        after = x + _CLEARANCE
        spots = [(before, outer), (after, 0), (before, -outer), (after, outer), (after, -outer)]
        boxes = [
            (left, ys[node] + (y - half) / pitch, left + width, ys[node] + (y + half) / pitch)
            for left, y in spots
        ]
        met = np.all([(taken[:, :2] < b[2:]) & (taken[:, 2:] > b[:2]) for b in boxes], axis=2)
        # Two numbers that touch read as a third, which is worse than any crossing of lines.
        hits = [(int(each[lines:].sum()), int(each.sum())) for each in met]
        best = hits.index(min(hits))
        taken = np.vstack([taken, np.add(boxes[best], (-_CLEARANCE, 0, _CLEARANCE, 0))])
        canvas.frame = sheet.frames[node]
        if any(hits[best]):  # no side is free: keep the lines from striking the number out
            left, y = spots[best]
            canvas.box(left, y - half, width, 2 * half, stroke=None, fill="#FFFFFF")
        canvas.text(text, *spots[best], size, FAINT)
    canvas.frame = QTransform()


def _obstacles(sketch: Sketch, sheet: Sheet, ys: list[float]) -> Floats:
    """Return the left, top, right and bottom of each line and label, with y counted in rows."""
    tree, xs = sketch.folded.tree, sheet.xs
    boxes = [(xs[row], row - 0.45, np.inf, row + 0.45) for row in range(len(tree))] * 2
    for node, children in enumerate(tree.children):
        boxes += [(xs[node], ys[child], xs[child], ys[child]) for child in children]
        if children:
            boxes.append((xs[node], ys[children[0]], xs[node], ys[children[-1]]))
    return np.array(boxes)
