"""Put a picture together, at the size that its content or its user asks."""

from PyQt5.QtCore import QRectF

from phylocah.view.tree.qt import scales
from phylocah.view.tree.qt.branches import draw_branches
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.files import picture_bytes
from phylocah.view.tree.qt.heat import draw_heat_map
from phylocah.view.tree.qt.keys import Keys
from phylocah.view.tree.qt.rows import draw_rows
from phylocah.view.tree.qt.sheet import TEXT, Sheet
from phylocah.view.tree.qt.supports import draw_supports
from phylocah.view.tree.sketch import NO_ROOM, Painted, Sketch

_MARGIN, _TIGHT_MARGIN = 8, 3
_FONT_SIZES = (8, 7, 6)  # in points; at the last, supports have the 5 that journals accept
_SHORTEST = 50  # axis
_NARROWEST_KEYS = 260


def paint(sketch: Sketch, kind: str) -> Painted:
    width, font_size = sketch.options.width, sketch.options.font_size
    if not width:
        return _paint_sheet(sketch, Sheet(sketch), kind, (font_size or TEXT) / TEXT, None)
    least = _body_width(sketch, Sheet(sketch, _SHORTEST)) + 2 * _TIGHT_MARGIN
    sizes = [font_size] if font_size else _FONT_SIZES[1:] if len(sketch.rows) > 25 else _FONT_SIZES
    # Text shrinks until the tree has a third of the width more than it needs.
    for size in [size for size in sizes if least * size / TEXT < width * 2 / 3] + [sizes[-1]]:
        zoom = size / TEXT
        room = max(least, round(width) / zoom) - 2 * _TIGHT_MARGIN
        painted = _paint_sheet(sketch, _widest(sketch, room), kind, zoom, room)
        if round(painted.width) == round(width):
            return painted
    return Painted(b"", painted.width + 1)


def _widest(sketch: Sketch, room: float) -> Sheet:
    """Return the sheet with the longest axis that fits, to within a point or two."""
    low, high = float(_SHORTEST), room
    while high - low > 2:
        middle = (low + high) / 2
        if _body_width(sketch, Sheet(sketch, middle)) <= room:
            low = middle
        else:
            high = middle
    return Sheet(sketch, low)


def _body_width(sketch: Sketch, sheet: Sheet) -> float:
    canvas = Canvas()
    _draw_body(canvas, sketch, sheet)
    return canvas.bounds.width()


def _draw_body(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> bool:
    """Draw what decides the width, and tell whether a heat map is left without headings."""
    canvas.bounds = sheet.extent
    draw_rows(canvas, sketch, sheet)
    return sketch.heat is not None and not draw_heat_map(canvas, sketch, sheet)


def _paint_sheet(
    sketch: Sketch, sheet: Sheet, kind: str, zoom: float, room: float | None
) -> Painted:
    canvas, say = Canvas(), sketch.say
    scales.draw_shade(canvas, sheet)
    draw_branches(canvas, sketch, sheet)
    unheaded = _draw_body(canvas, sketch, sheet)
    left_out = draw_supports(canvas, sketch, sheet)
    right = canvas.bounds.left() + (room or max(canvas.bounds.width(), _NARROWEST_KEYS))
    more = [("cut", title) for title in scales.draw_cuts(canvas, sheet)]
    if left_out:
        more.append(("", say(NO_ROOM, left_out)))
    if unheaded:
        more.append(("", say("Columns are in the order of the rows")))
    scales.draw_scale(canvas, sketch, sheet, right)
    keys = Keys(canvas, sketch, right)
    keys.legends()
    keys.signs(sheet, more)

    margin = _TIGHT_MARGIN if room else _MARGIN
    page = QRectF(canvas.bounds.adjusted(-margin, -margin, margin, margin))
    # A word of the keys may reach into the margin; any further, and the page is too wide.
    if room and canvas.bounds.width() < room + margin:
        page.setWidth(room + 2 * margin)
    picture = picture_bytes(canvas, page, zoom, kind)
    return Painted(picture, page.width() * zoom, canvas.missing_glyphs(), left_out)
