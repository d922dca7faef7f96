"""Under the tree: the legend of each strip and of the heat map, and what each sign means."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from PyQt5.QtCore import QRectF
from PyQt5.QtGui import QTransform

from phylocah.view.style.columns import Symbol
from phylocah.view.style.palette import FAINT, GREY, HEAT, INK, SHADE, blend
from phylocah.view.tree.heat_map import choose_key_top
from phylocah.view.tree.layout import list_round_values
from phylocah.view.tree.qt.branches import DOTS
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.letters import list_colours
from phylocah.view.tree.qt.rows import DASHES, draw_wedge
from phylocah.view.tree.qt.scales import CUT_LINE, draw_ticks
from phylocah.view.tree.qt.sheet import LINE, TEXT, Sheet
from phylocah.view.tree.sketch import Sketch

Key = tuple[str, str]  # a sign or its name, and what it means

_LEADING = 12
_SIGN = 16  # the width of a key's sign
_RAMP = 180


class Keys:
    """Each method writes under what is already drawn, and no further than `right`."""

    def __init__(self, canvas: Canvas, sketch: Sketch, right: float) -> None:
        self.canvas, self.sketch, self.say = canvas, sketch, sketch.say
        self.left, self.right, self.y = canvas.bounds.left(), right, canvas.bounds.bottom() + 12

    def draw_legends(self) -> None:
        sketch = self.sketch
        for ring, (title, scale, _) in enumerate(sketch.strips, len(sketch.cuts) + 1):
            several = sketch.circular and sketch.aligned and len(sketch.strips) > 1
            self._draw_title(self.say("{} (ring {})", title, ring) if several else title)
            if scale.ramp:
                self._draw_ramp(scale.ramp, scale.ticks)
            if scale.legend:
                self._draw_swatches(scale.legend)
            self.y += 4
        if sketch.letters and (legend := list_colours(sketch.letters)):
            self._draw_swatches(legend)
        if sketch.heat is not None:
            top = choose_key_top(sketch.heat)
            values, clipped = list_round_values(top, 4), (sketch.heat > top).any()
            if clipped:
                values = [value for value in values if value < 0.85 * top] + [top]
            *labels, last = self.say.numbers(values)
            labels.append(f"≥ {last}" if clipped else last)
            title = "Distance" if sketch.whole else "Mean distance"
            self._draw_title(self.say.with_unit(title, sketch.folded.unit))
            ticks = [(value / top, label) for value, label in zip(values, labels, strict=True)]
            self._draw_ramp(HEAT, ticks)

    def draw_signs(self, sheet: Sheet, more: Sequence[Key]) -> None:
        canvas = self.canvas
        for sign, meaning in [*self._list_signs(sheet), *more]:
            canvas.frame = QTransform.fromTranslate(self.left, self.y)
            self._draw_sign(sign, sheet)
            canvas.frame, x = QTransform(), self.left + _SIGN + 5
            self.y = canvas.paragraph(meaning, x, self.y, self.right, TEXT - 0.5, colour=FAINT)
            self.y += _LEADING

    def _draw_title(self, title: str) -> None:
        self.y = self.canvas.paragraph(title, self.left, self.y, self.right, TEXT, style="bold")
        self.y += _LEADING

    def _draw_ramp(self, ramp: Sequence[str], ticks: Sequence[tuple[float, str]]) -> None:
        overhang = max(self.canvas.width(label, TEXT) for _, label in ticks) / 2
        width = min(_RAMP, self.right - self.left - overhang - 1)
        area = QRectF(self.left + 0.5, self.y - 4, width, 7)
        self.canvas.image(blend(ramp, np.linspace(0, 1, 256)[None]), area)
        draw_ticks(self.canvas, area.left(), area.right(), area.bottom(), ticks)
        self.y += 2 * _LEADING + 1

    def _draw_swatches(self, legend: Sequence[tuple[Symbol, str]]) -> None:
        width = 24 + max(self.canvas.width(title, TEXT) for _, title in legend)
        lines = math.ceil(len(legend) / max(1, (self.right - self.left + 12) // width))
        top = self.y
        for column, first in enumerate(range(0, len(legend), lines)):
            x, y = self.left + column * width, top
            for symbol, title in legend[first : first + lines]:
                self.canvas.swatch(symbol, x, y, 8, 8)
                y = self.canvas.paragraph(title, x + 12, y, self.right, TEXT) + _LEADING
            self.y = max(self.y, y)

    def _list_signs(self, sheet: Sheet) -> Iterator[Key]:
        sketch, say = self.sketch, self.say
        if sheet.layout.shaded:
            times = say.number(float(f"{sheet.layout.compression:.2g}"))
            yield "shade", say("in the shade, lengths are drawn {} times shorter", times)
        if sketch.circular and len(sketch.cuts) > 1:
            yield "", say("one band for each cut, the highest next to the tree")
        if any(noise := [int((cut.labels[sketch.leaves] == 0).sum()) for cut in sketch.cuts]):
            counts = " / ".join(map(say.number, noise))
            yield "" if sketch.strips else "noise", f"{say('noise')} ({counts})"
        if sketch.nameless:
            yield "", say("{} tips", len(sketch.leaves))
        yield from sketch.list_signs()
        if not all(bracket.clade for bracket in sketch.brackets):
            yield "bracket", say("a group that is not a clade")
        if sketch.support_key:
            yield "" if sketch.several_supports else "support", sketch.support_key

    def _draw_sign(self, sign: str, sheet: Sheet) -> None:
        canvas = self.canvas
        if sign == "cut":
            canvas.line((0, 0), (_SIGN, 0), **CUT_LINE)
        elif sign in ("noise", "shade"):
            canvas.box(0, -3.5, _SIGN, 7, stroke=None, fill=GREY if sign == "noise" else SHADE)
        elif sign in ("clade", "bundle"):
            draw_wedge(canvas, 0.5, _SIGN, 3.5, INK, sign == "bundle")
        elif sign == "dotted":
            canvas.line((0, 0), (_SIGN, 0), weight=LINE, dashes=DOTS)
        elif sign == "bracket":
            canvas.line((_SIGN / 2, -4.5), (_SIGN / 2, 4.5), weight=1.1, dashes=DASHES)
        elif sign == "support":
            canvas.text("100", _SIGN / 2, 0, sheet.small, FAINT, align=0.5)
        elif sign:
            colour = next(mark.colour for mark in self.sketch.marks if mark.sign == sign)
            canvas.text(sign, _SIGN / 2, 0, TEXT, colour, align=0.5)
