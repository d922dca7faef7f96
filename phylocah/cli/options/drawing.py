"""The options of pictures."""

import click

from phylocah.choices import Layout
from phylocah.cli.options import FILE, Decorator, group, number, one_of, together

_picture = group("Pictures")


def _needs_a_cut(context: click.Context, _: click.Parameter, cluster: int | None) -> int | None:
    if cluster and "threshold" not in (param.name for param in context.command.params):
        raise click.UsageError("--only-cluster needs clusters; use phylocah cluster")
    return cluster


def drawing(has_distances: bool = True, has_clusters: bool = True) -> Decorator:
    """What a verb cannot draw stays out of its help, but is taken, to be refused with a reason."""
    return together(
        _picture(
            "--layout SHAPE",
            "rectangular (the default) or circular.",
            type=one_of(Layout),
            default="rectangular",
        ),
        _picture(
            "--metadata FILE",
            "A table with a row for each name, to colour, label or group the tips.",
            type=FILE,
        ),
        _picture(
            "--colour-by --color-by COLUMN",
            "A strip of colours; may be repeated. The first column by default.",
            multiple=True,
        ),
        _picture("--label-by COLUMN", "Show this in place of the names."),
        _picture(
            "--group-by COLUMN", "Bracket and name the clades of a column, or of each species."
        ),
        _picture("--italic", "Names are species: put them in italics.", is_flag=True),
        _picture(
            "--heatmap",
            "Put the distances beside the tree.",
            is_flag=True,
            hidden=not has_distances,
        ),
        _picture("--max-tips N", "Fold a larger tree to about N rows.", type=click.IntRange(2)),
        _picture(
            "--only-cluster N",
            "Draw this cluster alone.",
            type=click.IntRange(1),
            callback=_needs_a_cut,
            hidden=not has_clusters,
        ),
        _picture("--width SIZE", "Of the whole picture: 85mm, 17cm or 3.5in, say."),
        _picture("--font-size POINTS", "Of the names; all other text follows.", type=number),
        _picture("--min-support PERCENT", "Hide lower supports; 80/95 for two parts."),
        _picture("--ladderize", "Put the larger side of each fork first.", is_flag=True),
        _picture("--scale-bar", "Draw a bar in place of the axis.", is_flag=True),
        _picture("--even-scale", "Never compress the long branches of far tips.", is_flag=True),
    )
