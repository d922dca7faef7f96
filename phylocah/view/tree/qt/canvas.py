"""A Qt scene with the few strokes that pictures are made of."""

# PyQt's stubs leave out many constants.
# mypy: disable-error-code="attr-defined"

import math
import re
from collections.abc import Iterable
from functools import cache
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from numpy.typing import NDArray
from PyQt5 import QtWidgets
from PyQt5.QtCore import QPointF, QRectF, Qt
from PyQt5.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)

from phylocah.view.style.captions import find_species_part
from phylocah.view.style.columns import NO_VALUE, Symbol
from phylocah.view.style.formats import FONT
from phylocah.view.style.palette import FAINT, GREY, INK, choose_ink

Point = tuple[float, float]

# Qt rounds font sizes and letter widths to whole pixels, so text is set large and scaled down.
_EM = 100
_MIDDLE = 0.33 * _EM  # from the baseline up to what looks like the middle of a line
_PIXELS = 4  # to a point
_CORNERS = {
    "square": [(-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)],
    "triangle": [(0, -1.1), (1.15, 0.9), (-1.15, 0.9)],
    "diamond": [(0, -1.25), (1.1, 0), (0, 1.25), (-1.1, 0)],
}


class Canvas:
    """Strokes go through `frame`, which lets one row's code serve a column and a circle."""

    def __init__(self) -> None:
        self.scene = QtWidgets.QGraphicsScene()
        self.scene.setItemIndexMethod(QtWidgets.QGraphicsScene.NoIndex)
        self.frame = QTransform()
        self.bounds = QRectF()
        self.texts: list[str] = []

    def add(self, item: Any, placing: QTransform | None = None) -> None:
        item.setTransform(placing * self.frame if placing else self.frame)
        self.scene.addItem(item)
        self.bounds |= item.sceneBoundingRect()

    def path(
        self,
        path: QPainterPath,
        stroke: str | None = INK,
        fill: str | None = None,
        weight: float = 0.6,
        dashes: Iterable[float] = (),
    ) -> None:
        pen = QPen(QColor(stroke), weight) if stroke else QPen(Qt.NoPen)
        pen.setJoinStyle(Qt.RoundJoin)
        if pattern := [dash / weight for dash in dashes]:
            pen.setCapStyle(Qt.FlatCap)
            pen.setDashPattern(pattern)
        item = QtWidgets.QGraphicsPathItem(path)
        item.setPen(pen)
        if fill:
            item.setBrush(QColor(fill))
        self.add(item)

    def line(self, *points: Point, **style: Any) -> None:
        path = QPainterPath()
        path.addPolygon(QPolygonF([QPointF(*point) for point in points]))
        self.path(path, **style)

    def polygon(self, *points: Point, **style: Any) -> None:
        self.line(*points, points[0], **style)

    def box(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        self.polygon((x, y), (x + width, y), (x + width, y + height), (x, y + height), **style)

    def swatch(self, symbol: Symbol, x: float, y: float, width: float, height: float) -> None:
        """Fill a box centred on `y`. Values that share a colour differ by a small shape on it."""
        self.box(x, y - height / 2, width, height, stroke=None, fill=symbol.colour)
        if height < 4:
            return
        if symbol == NO_VALUE:
            self.box(
                x + 0.3, y - height / 2 + 0.6, width - 0.6, height - 1.2, stroke=GREY, weight=0.3
            )
        if symbol.shape in _CORNERS and width > 5:
            corners = ((x + width / 2 + 2 * dx, y + 2 * dy) for dx, dy in _CORNERS[symbol.shape])
            self.polygon(*corners, stroke=None, fill=choose_ink(symbol.colour))

    def image(self, pixels: NDArray[np.uint8], area: QRectF) -> None:
        # Viewers blur an image that they enlarge, so each cell gets many pixels.
        for axis, side in enumerate((area.height(), area.width())):
            pixels = pixels.repeat(math.ceil(_PIXELS * side / pixels.shape[axis]), axis)
        (height, width, _), data = pixels.shape, pixels.tobytes()  # borrowed until it is copied
        image = QImage(data, width, height, 3 * width, QImage.Format_RGB888).copy()
        placing = QTransform.fromTranslate(area.left(), area.top())
        placing.scale(area.width() / width, area.height() / height)
        self.add(QtWidgets.QGraphicsPixmapItem(QPixmap.fromImage(image)), placing)
        self.box(area.left(), area.top(), area.width(), area.height(), stroke=FAINT, weight=0.4)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: str = INK,
        style: str = "",
        align: float = 0,
    ) -> float:
        """Write plain text centred on `y`, with the share `align` of it before `x`.

        It is turned over where the frame would put it upside down. Return where it ends.
        """
        font, width, scale = _make_font(style), self.width(text, size, style), size / _EM
        item = QtWidgets.QGraphicsSimpleTextItem(text)
        item.setFont(font)
        item.setBrush(QColor(colour))
        placing = QTransform().translate(x + (0.5 - align) * width, y)
        placing.rotate(180 if self._upside_down else 0).scale(scale, scale)
        placing.translate(-width / scale / 2, _MIDDLE - QFontMetricsF(font).ascent())
        self.add(item, placing)
        self.bounds |= self.frame.mapRect(QRectF(x - align * width, y, width, 1))
        self.texts.append(text)
        return x + (1 - align) * width

    def stand_at(self, x: float) -> None:
        """Turn the frame for a heading that rises above the column at `x`."""
        self.frame = QTransform.fromTranslate(x, 0).rotate(-90)

    def paragraph(
        self, text: str, x: float, y: float, right: float, size: float, **style: Any
    ) -> float:
        """Write text in lines that end before `right`, and return the y of the last."""
        line, *words = text.split(" ")
        for word in words:
            if x + self.width(f"{line} {word}", size, style.get("style", "")) <= right:
                line += f" {word}"
            else:
                self.text(line, x, y, size, **style)
                line, y = word, y + 1.2 * size
        self.text(line, x, y, size, **style)
        return y

    def name(self, name: str, x: float, size: float, italic: bool, colour: str = INK) -> float:
        """Write a tip's name, with any species in italics, and return where it ends."""
        if italic and re.match("[A-Z][a-z]*_[a-z]", name):
            name = name.replace("_", " ")  # tree files write Homo_sapiens, and no journal does
        species = find_species_part(name) if italic else ""
        parts = [(species, "italic"), (name[len(species) :], "")]
        for text, style in reversed(parts) if self._upside_down else parts:
            x = self.text(text, x, 0, size, colour, style) if text else x
        return x

    @property
    def _upside_down(self) -> bool:
        return self.frame.m11() < -1e-9

    @staticmethod
    def width(text: str, size: float, style: str = "") -> float:
        metrics = QFontMetricsF(_make_font(style))
        # Whoever opens an SVG may have the ideographs that are only narrow boxes here.
        wider = sum(east_asian_width(c) == "W" and not metrics.inFontUcs4(ord(c)) for c in text)
        return (metrics.horizontalAdvance(text) / _EM + 0.4 * wider) * size


def find_missing_glyphs(text: str) -> str:
    """Return the characters that no font on this machine has."""
    metrics = QFontMetricsF(_make_font(""))
    return "".join(sorted(c for c in set(text) - {"\n"} if not metrics.inFontUcs4(ord(c))))


@cache
def _make_font(style: str) -> QFont:
    font = QFont(FONT)
    font.setPixelSize(_EM)
    font.setHintingPreference(QFont.PreferNoHinting)
    font.setBold(style == "bold")
    font.setItalic(style == "italic")
    return font
