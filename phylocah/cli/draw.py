"""phylocah draw"""

from pathlib import Path
from typing import Any

import click

import phylocah as pc
from phylocah.api import formats
from phylocah.cli import options
from phylocah.cli.help import Verb
from phylocah.cli.job import Job
from phylocah.cli.options import group, number
from phylocah.cli.options.drawing import drawing

_cut = group("Cut")
_OUTPUTS = {**formats.TREE, **formats.CLUSTERS}


@click.command(
    cls=Verb,
    essentials="-o --outgroup --root --width --italic --unit --min-support --metadata -k",
    short_help="Draw or restyle a tree file from any program, or convert it.",
    epilog="""
    phylocah tree data/fasta/primates.fasta --bootstrap 100 -o primates.nwk
    phylocah draw primates.nwk -k 3 -o primates.svg -o primates.html
    phylocah draw primates.nwk --outgroup Lemur_catta -o rooted.nex
    """,
)
@click.argument("path", metavar="TREE", type=options.FILE)
@options.outputs(_OUTPUTS, "a drawing in text")
@group("Input")("--tree N", "Which of the file's trees, from 1.", type=click.IntRange(1))
@options.safe_names
@options.lang("Output")
@options.rooting
@_cut("-k K", "Cut into K clusters, if the tips line up.", type=int)
@_cut("--threshold T", "Where tips are T apart along the tree: at a height of T/2.", type=number)
@_cut("--elbow", "Where the curve of merge levels bends.", is_flag=True)
@_cut("--min-size N", "Smaller clusters are noise, numbered 0.", type=click.IntRange(1), default=1)
@options.selecting
@drawing(has_distances=False)
@group("Pictures")("--unit TEXT", "Of the lengths, for the scale: 'substitutions per site', say.")
@options.talking
def draw(path: str, **given: Any) -> None:
    """Draw or convert TREE: Newick, NHX, NEXUS or phyloXML. Nothing is computed again.

    TREE may be compressed, and - is stdin. A .tsv, .csv or .xlsx output lists a cut's clusters.
    """
    kinds = {output: formats.format_of(output, _OUTPUTS) for output in given["outputs"]}
    is_cut = _asks_for_a_cut(given, set(kinds.values()))
    job = Job({**given, "inputs": [path], "save_alignment": None, "names": None})
    from phylocah.api import redrawing
    from phylocah.api.rendering import check_look
    from phylocah.api.selection import kept_rows

    tree = pc.read_tree(path if path == "-" else Path(path), given["tree"])
    with job.about_input():
        if given["metadata"]:
            job.look["metadata"] = pc.read_metadata(given["metadata"], tree.names)
        kept = kept_rows(tree.names, given["only"], given["exclude"], job.look.get("metadata"))
        tree = redrawing.rooted_and_pruned(tree, given["root"], given["outgroup"], kept)
        check_look(job.look, tree.names, job.outputs if kinds else ["-.txt"])
        rule = (given[name] for name in ("k", "threshold", "elbow", "min_size"))
        table = redrawing.clusters_of(tree, *rule) if is_cut else None
    steps = {} if kinds else {"-": lambda: redrawing.print_tree(tree, table, job.look)}
    for output, kind in kinds.items():
        # A cut resolves multifurcations, which a tree file should keep.
        steps |= job.saving(tree if kind in formats.TREE_FILE else table or tree, output)
    drawn = not kinds or not set(kinds.values()) <= formats.TREE_FILE.keys()
    job.finish(steps, tree.names, lambda: redrawing.described(tree, table, drawn))


def _asks_for_a_cut(given: dict[str, Any], kinds: set[str]) -> bool:
    rules = (given["k"] is not None) + (given["threshold"] is not None) + given["elbow"]
    if rules > 1:
        raise click.UsageError("give only one of -k, --threshold and --elbow")
    wants_clusters = given["min_size"] > 1 or given["only_cluster"] or kinds - {*formats.TREE}
    if wants_clusters and not rules:
        raise click.UsageError("clusters need a cut; add -k, --threshold or --elbow")
    return bool(rules)
