"""What tree pictures and plots share: their formats, resolution and font."""

from collections.abc import Iterable

from phylocah.errors import chosen, quoted, warn

KINDS = ("svg", "png", "pdf")
DPI = 300
MILLIMETRE = 72 / 25.4  # in points
FONT = "DejaVu Sans"  # it comes with Matplotlib
# An SVG does not carry its font. Verdana has nearly the same widths.
SVG_FONTS = f"'{FONT}', Verdana, sans-serif"


def checked_kind(kind: str) -> str:
    return chosen(kind, dict(zip(KINDS, KINDS, strict=True)), "picture format")


def warn_of_missing_glyphs(characters: Iterable[str], kind: str) -> None:
    if kind != "svg" and (missing := sorted(set(characters))):
        warn(
            f"no font was found for {quoted(missing)}, which the {kind.upper()} shows as boxes; "
            "an SVG keeps them as text"
        )
