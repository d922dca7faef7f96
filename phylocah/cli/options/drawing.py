"""The options of pictures."""

import click

from phylocah.choices import Layout
from phylocah.cli.options import FILE, group, one_of, together

_picture = group("Pictures")

drawing = together(
    _picture("--layout", type=one_of(Layout), default="rectangular"),
    _picture("--metadata FILE", "A table with a row for each name, to colour the tips.", type=FILE),
    _picture("--colour-by --color-by COLUMN", "Which column of it; the first by default."),
    _picture("--heatmap", "Put the distances beside the tree.", is_flag=True),
    _picture("--max-tips N", "Fold a larger tree to about N rows.", type=click.IntRange(2)),
)
