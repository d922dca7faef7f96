"""The colours of every picture and page."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phylocah.runtime.arrays import Floats

# Paul Tol's "muted" scheme, made for colour-blind readers, with its most unlike colours first.
COLOURS = (
    "#332288",
    "#CC6677",
    "#117733",
    "#88CCEE",
    "#882255",
    "#DDCC77",
    "#44AA99",
    "#999933",
    "#AA4499",
)
_LIGHT = ("#EE8866", "#77AADD", "#EEDD88", "#44BB99", "#FFAABB", "#AAAA00", "#99DDFF", "#BBCC33")
# Columns of categories take these in turn. The second is Tol's "light" scheme, and a brown.
SCHEMES = (COLOURS, (*_LIGHT, "#8C510A"))
# Where a cell is too thin for a shape, rarer values take these, which are unlike both schemes.
VIVID = ("#EE6600", "#0066DD", "#8C510A", "#66DD22", "#FFDD00", "#BB99FF", "#DD1111", "#FF77DD")
# And columns of dates or numbers these, which darken as values rise: Matplotlib's plasma, then
# Cynthia Brewer's Greens.
RAMPS = (
    ("#FDCA26", "#ED7953", "#BD3786", "#7201A8", "#0D0887"),
    ("#C7E9C0", "#74C476", "#238B45", "#00441B"),
)
# Letters of an alignment, pale enough for black text. Residues go by their chemistry.
BASES = {"A": "#44BB99", "C": "#77AADD", "G": "#EECC55", "TU": "#EE8866"}
RESIDUES = dict(
    zip(("KR", "AILMV", "P", "NQST", "C", "G", "FHWY", "DE"), (*_LIGHT[:7], "#CC99DD"), strict=True)
)
# No more colours can be told apart, so further values change shape.
SHAPES = ("circle", "square", "triangle", "diamond")
LOOKS = len(COLOURS) * len(SHAPES)
# Noise, and values that have no colour of their own. A darker grey is teal to red-blind readers.
GREY = "#C4C4C4"
INK = "#222222"
FAINT = "#666666"  # notes
SHADE = "#EEEEEE"  # behind the part of a tree whose lengths are compressed
ALERT = "#CC3311"  # the cut line, and the mark
MARK = "✱"  # after a tip with too many missing sites
NEW, NEW_MARK = "#0077BB", "✚"  # after a sample that an earlier run did not have
# Five of the nine of Cynthia Brewer's YlGnBu, from near to far.
# They get steadily lighter, so they survive in grey.
HEAT = ("#081D58", "#225EA8", "#41B6C4", "#C7E9B4", "#FFFFD9")


def cluster_colour(label: int) -> str:
    """Return the colour of a cluster numbered from 1, or of noise (0). Colours repeat."""
    return COLOURS[(label - 1) % len(COLOURS)] if label else GREY


def cluster_shape(label: int) -> str:
    """Return the shape that tells a cluster from the others of its colour."""
    return SHAPES[max(label - 1, 0) // len(COLOURS) % len(SHAPES)]


def blend(ramp: Sequence[str], shares: Floats) -> NDArray[np.uint8]:
    """Return red, green and blue along a last axis, for shares of the way along `ramp`."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in ramp])
    channels = [np.interp(shares, np.linspace(0, 1, len(ramp)), stop) for stop in stops.T]
    return np.stack(channels, axis=-1).round().astype(np.uint8)


def choose_ink(colour: str) -> str:
    """Return the colour of text that can be read on this background."""
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#FFFFFF"
