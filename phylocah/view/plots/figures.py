"""Matplotlib, used without a trace on the caller's settings."""

import io
import re
import warnings
from functools import partial

import matplotlib.style
from matplotlib.figure import Figure

from phylocah.view.style.formats import DPI, FONT, SVG_FONTS, warn_of_missing_glyphs
from phylocah.view.style.palette import INK

_STYLE = {
    "figure.constrained_layout.use": True,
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

# This uses our style, whatever the user's, and puts theirs back afterwards.
own_style = partial(matplotlib.style.context, ["default", _STYLE])


class Plot(Figure):
    def _repr_svg_(self) -> str:
        """Without pyplot, this is how a notebook learns to show it."""
        return encode_figure(self, "svg").decode()


def encode_figure(figure: Figure, kind: str) -> bytes:
    """Return the figure as the bytes of an "svg", "png" or "pdf" file."""
    file = io.BytesIO()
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
