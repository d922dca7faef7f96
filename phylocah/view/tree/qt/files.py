"""Write a canvas as SVG, PNG or PDF, at its true size on paper.

ete3's own writer needs a file, resizes the text of an SVG, and edits names that look like markup.
"""

# PyQt's stubs leave out many constants.
# mypy: disable-error-code="attr-defined"

import re

from PyQt5.QtCore import QBuffer, QLineF, QMarginsF, QRectF, QSize, QSizeF
from PyQt5.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PyQt5.QtSvg import QSvgGenerator

from phylocah.view.style.formats import DPI, FONT, SVG_FONTS
from phylocah.view.tree.qt.canvas import Canvas

_INCH = 72
# Beyond these a picture is scaled down: what Qt can paint, and what readers agree to open.
_PNG_SIDE, _PNG_PIXELS, _PDF_SIDE = 32_000, 60e6, 14_400


def encode_picture(
    canvas: Canvas, page: QRectF, zoom: float, kind: str, branches: dict[int, QLineF]
) -> bytes:
    """Write the part `page` of the canvas, with `zoom` points to each of its units."""
    size = (page.size() * zoom).toSize()
    buffer = QBuffer()
    device, scale = {"svg": _open_svg, "png": _open_png, "pdf": _open_pdf_page}[kind](size, buffer)
    target, painter = QRectF(0, 0, size.width() * scale, size.height() * scale), QPainter(device)
    for hint in ("Antialiasing", "TextAntialiasing", "LosslessImageRendering"):
        painter.setRenderHint(getattr(QPainter, hint))
    painter.fillRect(target, QColor("white"))
    canvas.scene.render(painter, target, QRectF(page.topLeft(), QSizeF(size) / zoom))
    painter.end()
    if isinstance(device, QImage):
        dots_per_metre = round(scale * _INCH / 0.0254)
        device.setDotsPerMeterX(dots_per_metre)
        device.setDotsPerMeterY(dots_per_metre)
        device.save(buffer, "PNG")
    data = buffer.data().data()
    if kind == "svg":
        marks = _mark_branches(branches, page, zoom)
        return _tidy_svg(data.decode()).replace("</svg>", marks + "</svg>").encode()
    return remove_date(data)


def remove_date(data: bytes) -> bytes:
    """Let the same command give the same bytes. Blanks keep a PDF's offsets true."""
    return re.sub(rb"/CreationDate \(D:[^)]*\)", lambda date: b" " * len(date[0]), data, count=1)


def _mark_branches(branches: dict[int, QLineF], page: QRectF, zoom: float) -> str:
    """Return an unseen line on each branch, by which a page can tell which one is clicked."""
    lines = []
    for node, line in branches.items():
        start, end = ((point - page.topLeft()) * zoom for point in (line.p1(), line.p2()))
        ends = f'x1="{start.x():.1f}" y1="{start.y():.1f}" x2="{end.x():.1f}" y2="{end.y():.1f}"'
        lines.append(f'<line data-branch="{node}" {ends}/>\n')
    return f'<g id="branches" stroke="none">\n{"".join(lines)}</g>\n'


def _open_svg(size: QSize, buffer: QBuffer) -> tuple[QPaintDevice, float]:
    svg = QSvgGenerator()
    svg.setOutputDevice(buffer)
    svg.setResolution(_INCH)
    svg.setSize(size)
    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
    svg.setTitle("Tree")
    svg.setDescription("Drawn by phylocah with ete3")
    return svg, 1


def _open_png(size: QSize, _: QBuffer) -> tuple[QPaintDevice, float]:
    width, height = size.width(), size.height()
    scale = min(DPI / _INCH, _PNG_SIDE / max(width, height), (_PNG_PIXELS / width / height) ** 0.5)
    image = QImage(size * scale, QImage.Format_RGB32)
    image.fill(QColor("white"))
    return image, scale


def _open_pdf_page(size: QSize, buffer: QBuffer) -> tuple[QPaintDevice, float]:
    scale = min(1, _PDF_SIDE / max(size.width(), size.height()))
    page = QPageSize(QSizeF(size) * scale, QPageSize.Point, "", QPageSize.ExactMatch)
    return open_pdf(buffer, page, _INCH), scale


def open_pdf(buffer: QBuffer, page: QPageSize, per_inch: int) -> QPdfWriter:
    buffer.open(QBuffer.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setCreator("phylocah")
    pdf.setResolution(per_inch)
    pdf.setPageSize(page)
    pdf.setPageMargins(QMarginsF())
    return pdf


def _tidy_svg(svg: str) -> str:
    # Qt escapes < and " in text, so these patterns meet its own markup only.
    svg = re.sub(r"<g [^>]*>\s*</g>\s*", "", svg)
    return svg.replace(f'font-family="{FONT}"', f'font-family="{SVG_FONTS}"')
