"""Put a picture together, at the size that its content or its user asks."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PyQt5.QtCore import QRectF

from phylocah.view.style.formats import MILLIMETRE
from phylocah.view.tree.child import Painted
from phylocah.view.tree.qt import scales
from phylocah.view.tree.qt.branches import draw_branches
from phylocah.view.tree.qt.canvas import Canvas, find_missing_glyphs
from phylocah.view.tree.qt.files import encode_picture
from phylocah.view.tree.qt.heat import draw_heat_map
from phylocah.view.tree.qt.keys import Key, Keys
from phylocah.view.tree.qt.letters import draw_letters
from phylocah.view.tree.qt.rows import draw_rows
from phylocah.view.tree.qt.sheet import TEXT, Sheet
from phylocah.view.tree.qt.supports import draw_supports
from phylocah.view.tree.sketch import NO_ROOM, Sketch

_MARGIN, _TIGHT_MARGIN = 8, 3
# Of the keys and of the names, in points. Beside keys of 6, supports have the 5 that journals ask.
_FONT_SIZES = ((8, 8), (7, 7), (6, 6), (6, 5.5), (6, 5))
_SHORTEST = 50  # axis
_NARROWEST_KEYS = 260
_PAGE = 240 * MILLIMETRE  # the height that journals leave to a figure


class Draft(NamedTuple):
    canvas: Canvas
    page: QRectF
    sheet: Sheet
    left_out: int


def paint(sketch: Sketch, kinds: Sequence[str]) -> Painted:
    """Use the largest text that fits. Given a width alone, try to keep to the height of a page."""
    width, height = sketch.options.width, sketch.options.height
    tallest = round(height or max(_PAGE, 1.4 * (width or 0))) if height or width else math.inf
    for zoom, font in _list_sizes(sketch):
        draft = _fit(sketch, zoom, font, tallest / zoom)
        size = draft.page.size() * zoom
        too_wide, too_tall = width and round(size.width()) != round(width), size.height() > tallest
        if not (too_wide or too_tall):
            break
    if too_wide or (height and too_tall):
        return Painted({}, size.width(), size.height())
    if height:
        draft.page.setHeight(tallest / zoom)
    draw_branches(draft.canvas, sketch, draft.sheet)
    nodes = enumerate(sketch.folded.nodes[:-1].tolist())  # in the whole tree; a bundle has none
    branches = {node: draft.sheet.locate_branch(place) for place, node in nodes if node >= 0}
    files = {kind: encode_picture(draft.canvas, draft.page, zoom, kind, branches) for kind in kinds}
    missing = find_missing_glyphs("".join(draft.canvas.texts))
    return Painted(files, size.width(), size.height(), missing, draft.left_out)


def _list_sizes(sketch: Sketch) -> Iterator[tuple[float, float]]:
    """Yield the points to a unit of the canvas, and the size of names in such units."""
    options = sketch.options
    if options.font_size or not (options.width or options.height):
        yield (options.font_size or TEXT) / TEXT, TEXT
        return
    least = _measure_body(sketch, Sheet(sketch, _SHORTEST)) + 2 * _TIGHT_MARGIN
    for keys, names in _FONT_SIZES[len(sketch.rows) > 25 :]:
        # Text shrinks until the tree has a third of the width more than it needs.
        if keys == 6 or least * keys / TEXT < (options.width or math.inf) * 2 / 3:
            yield keys / TEXT, TEXT * names / keys


def _fit(sketch: Sketch, zoom: float, font: float, tallest: float) -> Draft:
    """Take from the tree's height what the page has too much, for as long as that helps."""
    options, room = sketch.options, None
    tall = tallest if options.height else None
    if options.width:
        least = _measure_body(sketch, Sheet(sketch, _SHORTEST, font=font))
        room = max(least, round(options.width) / zoom - 2 * _TIGHT_MARGIN)
    while True:
        sheet = _widen(sketch, room, tall, font) if room else Sheet(sketch, None, tall, font)
        draft = _compose(sketch, sheet, room)
        excess = draft.page.height() - tallest
        if excess <= 0 or (tall is not None and sheet.height > tall + 0.01):
            return draft
        tall = sheet.height - excess - 1


def _widen(sketch: Sketch, room: float, tall: float | None, font: float) -> Sheet:
    """Return the sheet with the longest axis that fits, to within a point or two."""
    low, high = float(_SHORTEST), room
    while high - low > 2:
        middle = (low + high) / 2
        if _measure_body(sketch, Sheet(sketch, middle, tall, font)) <= room:
            low = middle
        else:
            high = middle
    return Sheet(sketch, low, tall, font)


def _measure_body(sketch: Sketch, sheet: Sheet) -> float:
    canvas = Canvas()
    _draw_body(canvas, sketch, sheet)
    return canvas.bounds.width()


def _draw_body(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> list[Key]:
    """Draw what decides the width, and return what the key must say of it."""
    canvas.bounds = QRectF(sheet.extent)
    draw_rows(canvas, sketch, sheet)
    keys = list(draw_letters(canvas, sketch, sheet))
    if sketch.heat is not None and not draw_heat_map(canvas, sketch, sheet):
        keys.append(("", sketch.say("Columns are in the order of the rows")))
    return keys


def _compose(sketch: Sketch, sheet: Sheet, room: float | None) -> Draft:
    """Draw all but the branches, which are slow, and take no room beyond the sheet's extent."""
    canvas = Canvas()
    scales.draw_shade(canvas, sheet)
    of_the_body = _draw_body(canvas, sketch, sheet)
    left_out = draw_supports(canvas, sketch, sheet)
    right = canvas.bounds.left() + (room or max(canvas.bounds.width(), _NARROWEST_KEYS))
    more = [("cut", title) for title in scales.draw_cuts(canvas, sheet)]
    more += [("", sketch.say.describe_cut(cut)) for cut in sketch.cuts if sheet.spread]
    if left_out:
        more.append(("", sketch.say(NO_ROOM, left_out)))
    scales.draw_scale(canvas, sketch, sheet, right)
    keys = Keys(canvas, sketch, right)
    keys.draw_legends()
    keys.draw_signs(sheet, more + of_the_body)

    margin = _TIGHT_MARGIN if room else _MARGIN
    page = QRectF(canvas.bounds.adjusted(-margin, -margin, margin, margin))
    # A word of the keys may reach into the margin; any further, and the page is too wide.
    if room and canvas.bounds.width() < room + margin:
        page.setWidth(room + 2 * margin)
    return Draft(canvas, page, sheet, left_out)
