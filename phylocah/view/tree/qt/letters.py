"""The alignment beside the tree."""

import math
from collections.abc import Iterator

import numpy as np
from ete3.treeview.faces import SequenceItem
from PyQt5.QtCore import QRectF
from PyQt5.QtGui import QTransform

from phylocah.view.style.columns import Symbol
from phylocah.view.style.palette import BASES, FAINT, RESIDUES, SHADE, blend
from phylocah.view.tree.alignment import Letters
from phylocah.view.tree.qt.canvas import Canvas
from phylocah.view.tree.qt.sheet import TEXT, Sheet
from phylocah.view.tree.sketch import Sketch

_CELL = 100  # its width for ete3, whose sizes are whole numbers
_USUAL, _SHORTEST = 800, 80  # widths: of the letters, and of the tree beside them
_MOST_CELLS = 20_000  # with a shape for each of more, a file would be too heavy to open


def draw_letters(canvas: Canvas, sketch: Sketch, sheet: Sheet) -> Iterator[tuple[str, str]]:
    """Draw it after the names, and yield what the key must say of it."""
    if not (letters := sketch.letters):
        return
    say, shown, left = sketch.say, len(letters.sites), canvas.bounds.right() + 6
    if shown == letters.length:
        yield "", say("alignment: all {} sites", shown)
    elif shown == letters.variable:
        yield "", say("alignment: {} variable sites of {}", shown, letters.length)
    else:
        counts = shown, letters.variable
        yield "", say("alignment: the {} most variable of {} variable sites", *counts)
    if not shown:
        return
    step, is_legible = _find_step(sketch, sheet, shown, left)
    groups = RESIDUES if letters.is_protein else BASES
    colours = {letter: colour for group, colour in groups.items() for letter in group}
    if is_legible:
        high = round(_CELL * sheet.pitch / step)
        for place, row in enumerate(letters.table):
            item = SequenceItem(row.tobytes().decode(), "", _CELL, high, draw_text=True)
            item.bg = colours
            placing = QTransform.fromTranslate(left, place * sheet.pitch)
            canvas.add(item, placing.scale(step / _CELL, sheet.pitch / high))
    else:
        inks = np.full((128, 3), 255, dtype=np.uint8)
        for letter, colour in {**colours, ".": SHADE}.items():
            inks[ord(letter)] = blend([colour], np.zeros(1))[0]
        is_usual = (letters.table == letters.usual) & (letters.table != ord(" "))
        area = QRectF(left, 0, step * shown, sheet.height)
        canvas.image(inks[np.where(is_usual, ord("."), letters.table)], area)
        yield "shade", say("the commonest letter of a site; the others are in colour")
    if (letters.table == ord(" ")).any():
        yield "", say("a blank is a gap or an unknown letter")
    if not sketch.whole:
        yield "", say("a folded row has the commonest letters of its tips")
    every = 1 if is_legible and letters.sites[-1] > shown else 10 * math.ceil(1.5 / step)
    for column in range(min(every, shown) - 1, shown, every):
        canvas.stand_at(left + (column + 0.5) * step)
        canvas.text(str(letters.sites[column]), 3, 0, sheet.small, FAINT)
    canvas.frame = QTransform()


def _find_step(sketch: Sketch, sheet: Sheet, sites: int, left: float) -> tuple[float, bool]:
    """Return the width of a site, and whether it holds a letter. For that, the tree gives way."""
    options, room, usual = sketch.options, 2.0 * _USUAL, float(_USUAL)
    if options.width:
        room = options.width * TEXT / (options.font_size or 6) - (left - sheet.length) - _SHORTEST
        usual = 2.5 * sheet.length
    fits = sheet.small <= min(room / sites, sheet.pitch) and sites * sheet.rows <= _MOST_CELLS
    return max(sheet.small * fits, min(sheet.font, usual / sites)), fits


def list_colours(letters: Letters) -> list[tuple[Symbol, str]]:
    """Return the legend of the letters that are drawn."""
    seen = set(np.unique(letters.table).tobytes().decode())
    groups = (RESIDUES if letters.is_protein else BASES).items()
    return [
        (Symbol(c), " ".join(sorted(seen & {*group}))) for group, c in groups if seen & {*group}
    ]
