"""phylocah cluster"""

from functools import partial
from typing import Any

import click

import phylocah as pc
from phylocah.api import formats
from phylocah.cli import console, options
from phylocah.cli.help import Verb
from phylocah.cli.job import Job
from phylocah.cli.options import FILE, OutputFile, group, number
from phylocah.cli.options.drawing import drawing
from phylocah.phylo.methods import linkage_named
from phylocah.seq.distance.models import MODELS, model_named


def _thresholds(text: str | None) -> list[float] | None:
    """Read 12 or 5,12,25."""
    if text is None:
        return None
    parts = [part.strip() for part in text.split(",")]
    try:
        levels = [number(part) for part in parts]
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--threshold") from None
    return levels


def _refuse_decimal_comma(text: str, model: str | None, holds: str) -> None:
    """A comma separates, so 2,5 is refused unless distances are whole numbers."""
    models = [model_named(model)] if model else [row for row in MODELS if holds in row.suits]
    parts = [part.strip() for part in text.split(",")]
    if len(parts) == 2 and "." not in text and (not models or any(m.per_site for m in models)):
        raise click.UsageError(
            f"--threshold {text} could be one number or two; write {'.'.join(parts)} for one, "
            f"or {parts[0]}.0,{parts[1]} for two"
        )


_stop, _own, _more = map(group, ("Where to stop", "Clusters", "More results"))
_TABLE, _PICTURE = OutputFile(formats.TABLE), OutputFile(formats.PICTURE)


@click.command(
    cls=Verb,
    essentials="-k --threshold --elbow -o --method --model --previous --summary --metadata",
    short_help="Put samples or points into clusters, and write their table.",
    epilog="""
    phylocah cluster data/fasta/primates.fasta -k 3 -o clusters.tsv -o dendrogram.svg
    phylocah cluster data/fasta/woodmouse.fasta --model snp --method single --threshold 3,6,9
    phylocah cluster data/fasta/primates.fasta --elbow --silhouette --plot-levels levels.png
    """,
)
@_stop("-k K", "At K clusters.", type=int)
@_stop(
    "--threshold T[,T...]",
    "When the closest clusters are further apart than T; a column for each T.",
)
@_stop("--elbow", "Where the curve of merge levels bends.", is_flag=True)
@options.method("Clusters", lambda method: method.linkage, "Outbreaks usually take single.")
@_own("--min-size N", "Smaller clusters are noise, numbered 0.", type=click.IntRange(1), default=1)
@options.max_missing("Clusters", "stays unassigned")
@_own(
    "--previous FILE", "Keep the numbers of this earlier table, and report what changed.", type=FILE
)
@options.outputs(formats.CLUSTERS, "the table")
@_more("--summary", "Each cluster's size, spread, nearest cluster and representative.", type=_TABLE)
@_more("--crossing", "How the groups of --group-by fall into clusters.", type=_TABLE)
@_more("--describe", "Each cluster of points: its means and its typical member.", type=_TABLE)
@_more("--silhouette", "Add each item's silhouette to the table.", is_flag=True)
@_more("--cophenetic", "The cophenetic distances.", type=OutputFile(formats.MATRIX))
@_more("--plot-levels", "The curve of levels and its elbow.", type=_PICTURE)
@_more("--plot-inertia", "The inertia that each merge loses, as bars.", type=_PICTURE)
@_more("--plot-points", "The points, coloured by cluster.", type=_PICTURE)
@_more("--plot-linkages", "Several linkages side by side.", type=_PICTURE)
@options.lang("More results")
@options.measuring
@options.reading
@drawing()
@options.running
def cluster(summary: str | None, cophenetic: str | None, **given: Any) -> None:
    """Cluster the items of INPUT, and stop where -k, --threshold or --elbow says.

    Clusters are numbered from 1, largest first, or as in the table of --previous.
    """
    if (given["k"] is not None) + (given["threshold"] is not None) + given["elbow"] != 1:
        raise click.UsageError("give one of -k, --threshold and --elbow")
    typed, given["threshold"] = given["threshold"] or "", _thresholds(given["threshold"])
    if given["model"]:
        _refuse_decimal_comma(typed, given["model"], "")
    plots = {name: given[f"plot_{name}"] for name in ("levels", "inertia", "points", "linkages")}
    group_by, crossing = given.get("group_by"), given["crossing"]
    if crossing and not group_by:
        raise click.UsageError("--crossing needs --group-by COLUMN")
    job = Job(given, summary, cophenetic, crossing, given["describe"], *plots.values())
    rule = ("method", "k", "threshold", "elbow", "min_size", "max_missing", "previous")

    def screen(items: Any) -> None:
        _refuse_decimal_comma(typed, given["model"], items.holds)
        is_ward = linkage_named(given["method"]).name == "ward"
        if plots["inertia"] and items.kind != "points" and not is_ward:
            raise pc.PhylocahError("--plot-inertia needs points, or --method ward")
        for option, path in (("--plot-points", plots["points"]), ("--describe", given["describe"])):
            if path and items.kind != "points":
                raise pc.PhylocahError(f"{option} needs points, not {items.description}")

    with job.about_input():
        table = pc.find_clusters(
            job.files(screen=screen),
            with_silhouettes=given["silhouette"],
            with_profiles=bool(summary),
            **{name: given[name] for name in rule},
            **job.options,
        )
    for line in table.change_report():
        console.say(line)
    steps = job.saving(table, *job.outputs)
    metadata = job.look.get("metadata")
    if group_by:
        for line in table.crossing_report(group_by, metadata):
            console.say(line)
        steps |= job.saving(table.crossing_rows(group_by, metadata), crossing)
    count_by = [title for title in (group_by, *(given["colour_by"] or ())) if title]
    steps |= job.saving(table.profile_rows(metadata, count_by), summary)
    steps |= job.saving(table.portrait_rows(), given["describe"])
    if cophenetic:
        steps |= job.saving(table.dendrogram.cophenetic(), cophenetic)
    for name, path in plots.items():
        if path:
            steps[path] = partial(_plot, table, name, given["lang"], path)
    job.finish(steps, table.names, lambda: table.description)


def _plot(table: Any, name: str, lang: Any, path: str) -> None:
    tree, cut = table.dendrogram, next(iter(table.partitions.values()))
    if name == "linkages":
        trees, cuts = table.by_other_linkages()
        pc.save(pc.plot_linkages(trees, cuts, lang), path)
    elif name == "inertia":
        pc.save(pc.plot_inertia(tree, cut, lang), path)
    elif name == "points":
        pc.save(pc.plot_points(tree.pairs, cut, lang), path)
    else:
        pc.save(pc.plot_levels(tree, cut, lang), path)
