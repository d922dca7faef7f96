"""Matplotlib, loaded and used without a trace on the caller's settings."""

import io
import logging
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from phylocah.view.style.formats import DPI, FONT, SVG_FONTS, check_format, warn_of_missing_glyphs
from phylocah.view.style.palette import INK

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE = {
    "font.family": FONT,
    "font.size": 8,
    "text.parse_math": False,
    "text.color": INK,
    "axes.titlesize": 9,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "phylocah",  # the same figure gives the same bytes
    "pdf.fonttype": 42,  # journals refuse type 3 fonts
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


@contextmanager
def own_style() -> Iterator[None]:
    """Use our style, whatever the user's, and put theirs back afterwards."""
    with _quiet_start():
        import matplotlib.figure
        import matplotlib.style

    with matplotlib.style.context(["default", _STYLE]):
        yield


@contextmanager
def _quiet_start() -> Iterator[None]:
    # Under a read-only home, Matplotlib's import complains and sets this variable.
    variable, logger = "MPLCONFIGDIR", logging.getLogger("matplotlib")
    before, level = os.environ.get(variable), logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)
        if before is None:
            os.environ.pop(variable, None)
        else:
            os.environ[variable] = before


def new_figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure((width, height), layout="constrained")
    # Without pyplot, this is how a notebook learns to show it.
    vars(figure)["_repr_svg_"] = partial(_svg_text, figure)
    return figure


def _svg_text(figure: "Figure") -> str:
    return figure_bytes(figure, "svg").decode()


def figure_bytes(figure: "Figure", kind: str) -> bytes:
    """Return the figure as the bytes of an "svg", "png" or "pdf" file."""
    kind, file = check_format(kind), io.BytesIO()
    with own_style(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(file, format=kind, dpi=DPI, bbox_inches="tight", metadata=_UNDATED[kind])
    glyphs = (re.match(r"Glyph (\d+) ", str(warning.message)) for warning in caught)
    warn_of_missing_glyphs((chr(int(glyph[1])) for glyph in glyphs if glyph), kind)
    if kind != "svg":
        return file.getvalue()
    return re.sub(
        r"<text [^>]*>",
        lambda tag: tag[0].replace(f"'{FONT}'", SVG_FONTS),
        file.getvalue().decode(),
    ).encode()
