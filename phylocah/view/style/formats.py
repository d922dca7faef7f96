"""What tree pictures and plots share: their formats, resolution and font."""

from collections.abc import Iterable

from phylocah.errors import PhylocahError, warn

KINDS = ("svg", "png", "pdf")
DPI = 300
MILLIMETRE = 72 / 25.4  # in points
FONT = "DejaVu Sans"  # it comes with Matplotlib
# An SVG does not carry its font. Verdana has nearly the same widths.
SVG_FONTS = f"'{FONT}', Verdana, sans-serif"


def check_format(kind: str) -> str:
    if kind.lower() not in KINDS:
        raise PhylocahError("view.picture-format", kind=kind)
    return kind.lower()


def warn_of_missing_glyphs(characters: Iterable[str], kind: str) -> None:
    if kind != "svg" and (missing := sorted(set(characters))):
        warn("view.no-font", characters=missing, kind=kind.upper())
