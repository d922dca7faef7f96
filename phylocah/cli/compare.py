"""phylocah compare"""

from pathlib import Path
from typing import Any

import click

import phylocah as pc
from phylocah.cli import options
from phylocah.cli.help import Verb

_comparison = options.group("Comparison")


@click.command(
    cls=Verb,
    short_help="Say how far two trees differ.",
    epilog="""
    phylocah tree data/fasta/woodmouse.fasta -o upgma.nwk
    phylocah tree data/fasta/woodmouse.fasta --method nj -o nj.nwk
    phylocah compare upgma.nwk nj.nwk
    """,
)
@click.argument("trees", metavar="TREE TREE", nargs=2, type=options.FILE)
@_comparison("--rooted", "Compare clades, so that the root counts.", is_flag=True)
@_comparison("--all-splits", "Never cut the list of splits short.", is_flag=True)
@_comparison("--tree N", "Which of each file's trees, from 1: 2, or 1,2.")
@options.selecting
@options.metadata
@options.talking
def compare(trees: tuple[str, str], rooted: bool, all_splits: bool, **given: Any) -> None:
    """Write the Robinson-Foulds distance of two trees, then the splits that only one has.

    A TREE is Newick, NHX, NEXUS or phyloXML.
    """
    from phylocah.io.trees.reader import read_two_trees

    paths = [path if path == "-" else Path(path) for path in trees]
    first, second = read_two_trees(paths, given["tree"])
    if given["only"] or given["exclude"]:
        from phylocah.api.redrawing import both_pruned

        first, second = both_pruned(
            first, second, given["only"], given["exclude"], given["metadata"]
        )
    pc.save(pc.compare(first, second, rooted).rows(full=all_splits), "-")
