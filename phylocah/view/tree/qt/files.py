"""Write a canvas as SVG, PNG or PDF, at its true size on paper.

ete3's own writer needs a file, resizes the text of an SVG, and edits names that look like markup.
"""

# PyQt's stubs leave out many constants.
# mypy: disable-error-code="attr-defined"

import math
import re

from PyQt5.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PyQt5.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PyQt5.QtSvg import QSvgGenerator

from phylocah.view.style.formats import DPI, FONT, SVG_FONTS
from phylocah.view.tree.qt.canvas import Canvas

_MARGIN = 8
_INCH = 72
# Beyond these a picture is scaled down: what Qt can paint, and what readers agree to open.
_PNG_SIDE, _PNG_PIXELS, _PDF_SIDE = 32_000, 60e6, 14_400


def picture_bytes(canvas: Canvas, kind: str) -> bytes:
    page = QRectF(canvas.bounds.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN).toAlignedRect())
    buffer = QBuffer()
    buffer.open(QIODevice.WriteOnly)
    {"svg": _write_svg, "png": _write_png, "pdf": _write_pdf}[kind](canvas, page, buffer)
    data = buffer.data().data()
    return _tidied(data.decode()).encode() if kind == "svg" else data


def _paint(canvas: Canvas, page: QRectF, device: QPaintDevice, scale: float) -> None:
    target = QRectF(0, 0, page.width() * scale, page.height() * scale)
    painter = QPainter(device)
    for hint in ("Antialiasing", "TextAntialiasing", "LosslessImageRendering"):
        painter.setRenderHint(getattr(QPainter, hint))
    painter.fillRect(target, QColor("white"))
    canvas.scene.render(painter, target, page)
    painter.end()


def _write_svg(canvas: Canvas, page: QRectF, buffer: QBuffer) -> None:
    svg = QSvgGenerator()
    svg.setOutputDevice(buffer)
    svg.setResolution(_INCH)
    svg.setSize(page.size().toSize())
    svg.setViewBox(QRectF(0, 0, page.width(), page.height()))
    svg.setTitle("Tree")
    svg.setDescription("Drawn by phylocah with ete3")
    _paint(canvas, page, svg, 1)


def _write_png(canvas: Canvas, page: QRectF, buffer: QBuffer) -> None:
    width, height = page.width(), page.height()
    scale = min(DPI / _INCH, _PNG_SIDE / max(width, height), (_PNG_PIXELS / width / height) ** 0.5)
    size = QSize(math.ceil(width * scale), math.ceil(height * scale))
    image = QImage(size, QImage.Format_RGB32)
    image.fill(QColor("white"))
    _paint(canvas, page, image, scale)
    dots_per_metre = round(scale * _INCH / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    image.save(buffer, "PNG")


def _write_pdf(canvas: Canvas, page: QRectF, buffer: QBuffer) -> None:
    scale = min(1, _PDF_SIDE / max(page.width(), page.height()))
    pdf = QPdfWriter(buffer)
    pdf.setCreator("phylocah")
    pdf.setResolution(_INCH)
    size = QSizeF(page.width() * scale, page.height() * scale)
    pdf.setPageSize(QPageSize(size, QPageSize.Point, "", QPageSize.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    _paint(canvas, page, pdf, scale)


def _tidied(svg: str) -> str:
    # Qt escapes < and " in text, so these patterns meet its own markup only.
    svg = re.sub(r"<g [^>]*>\s*</g>\s*", "", svg)
    return svg.replace(f'font-family="{FONT}"', f'font-family="{SVG_FONTS}"')
