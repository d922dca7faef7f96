"""What tree pictures and plots share: their resolution and font."""

from collections.abc import Iterable

from phylocah.errors import warn

DPI = 300
MILLIMETRE = 72 / 25.4  # in points
FONT = "DejaVu Sans"  # it comes with Matplotlib
# An SVG does not carry its font. Verdana has nearly the same widths.
SVG_FONTS = f"'{FONT}', Verdana, sans-serif"


def warn_of_missing_glyphs(characters: Iterable[str], kind: str) -> None:
    if kind != "svg" and (missing := sorted(set(characters))):
        warn("view.no-font", characters=missing, kind=kind.upper())
