"""Stack pieces of HTML and SVG on numbered A4 pages."""

# mypy: disable-error-code="attr-defined"

from PyQt5.QtCore import QBuffer, QRectF, QSizeF, Qt
from PyQt5.QtGui import QFont, QPageSize, QPainter, QTextDocument
from PyQt5.QtSvg import QSvgRenderer

from phylocah.view.style.formats import FONT
from phylocah.view.tree.child import Painted
from phylocah.view.tree.qt.canvas import find_missing_glyphs
from phylocah.view.tree.qt.files import open_pdf, remove_date

# In pixels, at the resolution for which Qt lays text out.
_PER_INCH, _MARGIN, _WIDTH, _HEIGHT, _GAP = 96, 60, 674, 990, 5


def paint_pages(groups: list[list[str]]) -> Painted:
    """The pieces of a group stay on one page, and shrink if no page can hold them."""
    buffer, font = QBuffer(), QFont(FONT, 9)
    pdf = open_pdf(buffer, QPageSize(QPageSize.A4), _PER_INCH)
    painter, page, top = QPainter(pdf), 0, float(_HEIGHT + 1)
    painter.setFont(font)
    for group in groups:
        pieces = [_lay_out(markup.strip(), font) for markup in group if markup.strip()]
        height = sum(size.height() + _GAP for _, size in pieces)
        if top + height > _HEIGHT and pieces:
            if page:
                pdf.newPage()
            page, top = page + 1, 0
            foot = QRectF(_MARGIN, _MARGIN + _HEIGHT, _WIDTH, _MARGIN)
            painter.drawText(foot, Qt.AlignCenter, str(page))
        for piece, size in pieces:
            scale = min(1, _WIDTH / size.width(), _HEIGHT / height)
            painter.save()
            painter.translate(_MARGIN, _MARGIN + top)
            painter.scale(scale, scale)
            if isinstance(piece, QSvgRenderer):
                piece.render(painter, QRectF(0, 0, size.width(), size.height()))
            else:
                piece.drawContents(painter)
            painter.restore()
            top += scale * (size.height() + _GAP)
    painter.end()
    missing = find_missing_glyphs("".join(map("".join, groups)))
    return Painted({"pdf": remove_date(buffer.data().data())}, _WIDTH, _HEIGHT, missing)


def _lay_out(markup: str, font: QFont) -> tuple[QSvgRenderer | QTextDocument, QSizeF]:
    if markup.startswith("<svg"):
        figure = QSvgRenderer(markup.encode())
        return figure, figure.viewBoxF().size() * 0.85
    text = QTextDocument()
    text.setDefaultFont(font)
    text.setDocumentMargin(0)
    text.setUseDesignMetrics(True)
    text.setHtml(markup)
    text.setTextWidth(_WIDTH)
    return text, text.size()
