"""phylocah dist"""

from collections.abc import Callable
from typing import Any

import click

import phylocah as pc
from phylocah.api import formats
from phylocah.cli import options
from phylocah.cli.help import Verb
from phylocah.cli.job import Job
from phylocah.cli.options import FILE, group, number, one_of

_pairs = group("Pairs")


@click.command(
    cls=Verb,
    essentials="-o --model --long --max-distance --against --nearest --group-by --metadata",
    short_help="Write distances: a matrix, pairs, best hits or the barcode gap.",
    epilog="""
    phylocah dist data/fasta/primates.fasta --model k80 -o distances.csv
    phylocah dist data/fasta/woodmouse.fasta --model snp --order tree
    phylocah dist data/fasta/woodmouse.fasta --model snp --max-distance 5
    """,
)
@options.outputs({**formats.MATRIX, **formats.PICTURE}, "TSV", "A picture needs --group-by.")
@options.safe_names
@options.output(
    "--order",
    "Keep the input's order (the default), or sort the matrix as the tree.",
    type=one_of(["input", "tree"]),
)
@options.method("Output", advice="It builds the tree of --order.")
@_pairs("--long", "List pairs: distance, differences, sites compared.", is_flag=True)
@_pairs("--max-distance D", "List only the pairs this near, building no matrix.", type=number)
@_pairs(
    "--against FILE",
    "List INPUT's samples against those of this file or folder. Sequences may be raw.",
    type=FILE,
)
@_pairs(
    "--nearest N", "List each one's N best hits, with their --metadata.", type=click.IntRange(1)
)
@group("Groups")(
    "--group-by COLUMN",
    "Give the distances within and between the groups of this column of --metadata, or of each "
    "species; with --long, for each two. A picture shows the barcode gap.",
)
@options.lang("Groups")
@options.measuring
@options.reading
@options.metadata
@options.running
def dist(long: bool, max_distance: float | None, order: str | None, **given: Any) -> None:
    """Write the distances between the items of INPUT: a matrix, pairs, or figures by group."""
    against, nearest = given["against"], given["nearest"]
    if given["group_by"]:
        if against or nearest or max_distance is not None or order == "tree" or given["safe_names"]:
            raise click.UsageError(
                "of the options for pairs and matrices, --group-by takes only --long"
            )
        _groups(_job(given, formats.GROUPS), given["group_by"], long)
        return
    listing = long or max_distance is not None or against or nearest
    if listing and (order == "tree" or given["safe_names"]):
        raise click.UsageError("--order and --safe-names are for a matrix, not a list of pairs")
    job = _job(given, formats.TABLE if listing else formats.MATRIX)
    items = job.files(against=None)
    others = job.files(against, against=None) if against else None
    result: Any
    with job.about_input():
        if listing:
            result = pc.list_pairs(
                items, against=others, max_distance=max_distance, nearest=nearest, **job.options
            )
        else:
            result = pc.distances(items, **job.options)
        tree = None
        if order == "tree":
            means = {name: given[name] for name in ("threads", "max_memory")}
            tree = pc.build_tree(result, method=given["method"], max_missing=1, **means)
    steps = job.saving(result, *job.outputs, order=tree)
    job.finish(steps, () if listing else result.names, lambda: result.description)


def _job(given: dict[str, Any], kinds: formats.Formats) -> Job:
    for path in given["outputs"]:
        formats.format_of(path, kinds)
    job = Job(given)
    # The functions read it, for the side that they need it for.
    job.given = {**given, "metadata": None}
    job.look.update({"metadata": None, "group_by": None})
    return job


def _groups(job: Job, group_by: str, long: bool) -> None:
    with job.about_input():
        groups = pc.group_distances(job.files(), group_by, **job.options)
    steps: dict[str, Callable[[], None]] = {}
    for path in job.outputs:
        by_pairs = long and formats.format_of(path, formats.GROUPS) in formats.TABLE
        steps |= job.saving(groups.pair_rows() if by_pairs else groups, path)
    job.finish(steps, (), lambda: groups.description)
