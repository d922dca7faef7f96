"""phylocah compare"""

from pathlib import Path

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
@options.talking
def compare(trees: tuple[str, str], rooted: bool, all_splits: bool, quiet: bool) -> None:
    """Write the Robinson-Foulds distance of two trees, then the splits that only one has.

    A TREE is Newick, NHX, NEXUS or phyloXML.
    """
    first, second = (path if path == "-" else Path(path) for path in trees)
    pc.save(pc.compare(first, second, rooted).rows(full=all_splits), "-")
