"""The options of pictures."""

from functools import partial
from typing import get_args

import click

from phylocah.choices import Layout
from phylocah.cli.options import one_of, option, together

_picture = partial(option, "Pictures")

drawing = together(
    _picture("--layout", type=one_of(*get_args(Layout)), default="rectangular"),
    _picture(
        "--metadata",
        type=click.Path(readable=False),
        metavar="FILE",
        help="A table with a row for each name, to colour the tips.",
    ),
    _picture(
        "--colour-by",
        "--color-by",
        "colour_by",
        metavar="COLUMN",
        help="Which column of it; the first by default.",
    ),
    _picture("--heatmap", is_flag=True, help="Put the distances beside the tree."),
    _picture(
        "--max-tips",
        type=click.IntRange(2),
        metavar="N",
        help="Fold a larger tree to about N rows.",
    ),
)
