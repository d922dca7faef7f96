"""What stands along the rows: wedges, bands of clusters, strips of metadata, names, brackets."""

from itertools import groupby

import numpy as np
from PyQt5.QtGui import QColor, QTransform

from phylocah.cah.results.cuts import Partition
from phylocah.view.style.columns import NO_VALUE, Symbol
from phylocah.view.style.palette import ALERT, FAINT, GREY, INK, choose_ink
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.sheet import GAP, LEADING, Sheet
from phylocah.view.tree.runs import MIXED
from phylocah.view.tree.sketch import Sketch, Strip

DASHES = (2, 1.2)  # of whatever is not a clade

_CELL, _BARS = 9, 44  # the width of a strip, and of all those of a folded tree


def draw_rows(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> None:
    colours, column = sketch.colours(), sheet.end + GAP
    for cut in sketch.cuts:
        column = _draw_clusters(canvas, sketch, sheet, cut, column) + GAP
    for strip in sketch.strips if sketch.aligned else ():
        column = _draw_strip(canvas, sketch, sheet, strip, column) + GAP / 2
    column += GAP / 2 if sketch.strips else 0
    rights, spread = [], sheet.spread
    for place, row in enumerate(sketch.rows):
        frame, end = sheet.frame(place), sheet.x(sheet.layout.ends[place])
        canvas.frame = own = spread.frame(place, sheet.xs[place]) if spread else frame
        if row.folded:
            share = (end - sheet.xs[place] if spread else end) / sheet.end if sketch.circular else 1
            half = max(2, 0.42 * min(sheet.pitch * share, 15))
            draw_wedge(canvas, sheet.xs[place], end, half, colours[place], row.branches > 1)
        if sketch.aligned:
            start, x = sheet.end, column
        else:
            frame, is_named = own, not sketch.nameless
            start = end + (spread.find_slide(place, sheet.font) if spread and is_named else 0)
            x = start + GAP * is_named
            for strip in sketch.strips:  # of an unrooted tree, whose tips each bear their own
                side = sheet.font if is_named else 3
                _draw_shares(canvas, strip.shares[place], x, side, side)
                x += side + GAP / 2 * is_named
        tip, stop = own.map(end + 2, 0.0), frame.map(float(start), 0.0)
        if not sketch.nameless and np.hypot(*np.subtract(tip, stop)) > GAP - 2 + 1e-6:
            canvas.frame = QTransform()
            canvas.line(tip, stop, stroke=GREY, weight=0.4, dashes=(0.8, 1.6))
        canvas.frame = frame
        rights.append(_draw_label(canvas, sketch, place, x, sheet))
    _draw_brackets(canvas, sketch, sheet, max(rights) + 1.5 * GAP)
    canvas.frame = QTransform()


def draw_wedge(
    canvas: Canvas, start: float, end: float, half: float, colour: str, bundle: bool
) -> None:
    corners = (start, 0), (end, -half), (end, half)
    if bundle:
        canvas.polygon(*corners, stroke=colour, fill="#FFFFFF", weight=0.5, dashes=DASHES)
    else:
        paler = (round(255 - 0.4 * (255 - part)) for part in QColor(colour).getRgb()[:3])
        canvas.polygon(*corners, stroke=colour, fill=QColor(*paler).name(), weight=0.5)


def _draw_label(canvas: Canvas, sketch: Sketch, place: int, x: float, sheet: Sheet) -> float:
    row, options, size = sketch.rows[place], sketch.options, sheet.font
    title, name = ("", "") if sketch.nameless else sketch.label(place)
    if title:
        leftover = sketch.cuts and sketch.folded.clusters[place] <= 0  # noise, or several clusters
        x = canvas.name(title, x, size, sketch.is_species(title), FAINT if leftover else INK)
    if name and not (row.folded and options.width):  # which has better use for the room
        is_list = row.folded and (options.groups or options.species)
        italic = options.italic and not is_list
        x = canvas.name(name, x + GAP if title else x, size, italic, FAINT if title else INK)
    for text, colour in sketch.list_marks(place):
        x = canvas.text(text, x + 2, 0, sheet.small if sketch.nameless else size, colour)
    return x


def _draw_brackets(canvas: Canvas, sketch: Sketch, sheet: Sheet, x: float) -> None:
    """Where rows are thinner than text, names move apart, and a line leads to each."""
    middles = np.array([bracket.first + (bracket.rows - 1) / 2 for bracket in sketch.brackets])
    step = LEADING * sheet.font / sheet.pitch
    packed = step * np.arange(len(middles))
    slack = middles - packed  # names are apart if this never falls
    slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    places = packed + slack.clip(0, sheet.rows - 1 - packed.max(initial=0))
    start = x + GAP * (7 if sketch.nameless else 1)
    for number, bracket in enumerate(sketch.brackets):
        middle, place = middles[number], places[number]
        at = x + 2.5 * (number % 2 * sketch.nameless)  # or they would read as one line
        canvas.frame, dashes = sheet.frame(middle), () if bracket.clade else DASHES
        canvas.path(sheet.across(at, bracket.rows - 0.3), weight=1.1, dashes=dashes)
        if sketch.nameless:
            ends = canvas.frame.map(at, 0.0), sheet.frame(place).map(start - 1.5, 0.0)
            canvas.frame = QTransform()
            canvas.line(*ends, stroke=FAINT, weight=0.35)
        canvas.frame = sheet.frame(place)
        canvas.name(bracket.name, start, sheet.font, sketch.is_species(bracket.name))


def _draw_strip(canvas: Canvas, sketch: Sketch, sheet: Sheet, strip: Strip, x: float) -> float:
    """Give each row a cell, or a bar of its shares, and return where they end."""
    width = _CELL if sketch.whole else max(2 * _CELL, _BARS / len(sketch.strips))
    width, first = 1.5 * _CELL if sketch.nameless else width, 0
    _draw_heading(canvas, sheet, strip.title, x + width / 2)
    for shares, members in groupby(strip.shares):
        count = len(list(members))
        if sketch.nameless and len(shares) == 1:  # one band, with no seam between its rows
            canvas.frame = sheet.frame(first + (count - 1) / 2)
            canvas.path(sheet.band(x, x + width, count), None, shares[0][0].colour)
        else:
            for place in range(first, first + count):
                canvas.frame = sheet.frame(place)
                _draw_shares(canvas, shares, x, width, min(sheet.pitch, 15) * 0.92)
        first += count
    return x + width


def _draw_shares(
    canvas: Canvas, shares: list[tuple[Symbol, int]], x: float, width: float, height: float
) -> None:
    unit = width / sum(count for _, count in shares)
    for symbol, count in shares:
        canvas.swatch(symbol, x, 0, unit * count, height)
        x += unit * count


def _draw_clusters(canvas: Canvas, sketch: Sketch, sheet: Sheet, cut: Partition, x: float) -> float:
    """Draw a numbered band along the rows of each cluster, and return where the bands end."""
    labels, size = sketch.folded.labels(cut), max(sheet.small, 0.9 * sheet.font)
    width, first = canvas.width(str(max(*labels, 0)), size, "bold") + 6, 0
    if len(sketch.cuts) > 1:
        _draw_heading(canvas, sheet, f"≤{sketch.say.level(cut.level)}", x + width / 2, ALERT)
    elif sketch.strips:
        _draw_heading(canvas, sheet, sketch.say("cluster"), x + width / 2)
    for label, members in groupby(labels):
        count = len(list(members))
        canvas.frame, first = sheet.frame(first + (count - 1) / 2), first + count
        tall = count * sheet.pitch
        if label == MIXED or (sketch.strips and (not label or tall < 3)):
            continue
        # Beside metadata, which has the colours, a band is an outline.
        stroke, fill = (INK, NO_VALUE.colour) if sketch.strips else (None, sketch.colour_of(label))
        rows = count - min(1.6 if stroke else 1, tall / 4) / sheet.pitch
        canvas.path(sheet.band(x, x + width, rows), stroke, fill, weight=0.5)
        if label and tall >= size:
            canvas.text(str(label), x + width / 2, 0, size, choose_ink(fill), "bold", align=0.5)
    return x + width


def _draw_heading(canvas: Canvas, sheet: Sheet, title: str, x: float, colour: str = INK) -> None:
    if not sheet.circular:  # whose keys tell the rings apart
        canvas.stand_at(x)
        canvas.text(title, 3, 0, sheet.font, colour)
