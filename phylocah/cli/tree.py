"""phylocah tree"""

from typing import Any

import click

import phylocah as pc
from phylocah.api.formats import TREE, TREES
from phylocah.api.options import DEFAULT_SEED as SEED
from phylocah.choices import Root
from phylocah.cli import options
from phylocah.cli.help import Verb
from phylocah.cli.job import Job
from phylocah.cli.options import OutputFile, group, one_of
from phylocah.cli.options.drawing import drawing
from phylocah.phylo.methods import Support

_tree, _COUNT = group("Tree"), click.IntRange(0)


@click.command(
    cls=Verb,
    short_help="Build a tree; write its Newick and its picture.",
    epilog="""
    phylocah tree data/fasta/primates.fasta -o primates.nwk -o primates.svg
    phylocah tree data/fasta/globins.fasta --method me --bootstrap 100 --root midpoint -o tree.pdf
    phylocah tree data/fasta/woodmouse.fasta --model k80 --heatmap -o tree.png -o report.html
    """,
)
@options.outputs(TREE, "Newick")
@options.safe_names
@options.method("Tree")
@_tree("--root", "Root halfway along the longest path.", type=one_of(Root))
@_tree("--outgroup NAME[,NAME]", "Root on the branch to these tips.")
@_tree("--bootstrap N", "Give each branch its percentage in N replicates.", type=_COUNT, default=0)
@_tree(
    "--support KIND",
    "felsenstein (the default) counts the replicates that have the very branch. transfer also "
    "credits those that miss it by a few tips, which suits large trees.",
    type=one_of(Support),
    default="felsenstein",
)
@_tree("--seed S", f"Seed of the bootstrap; {SEED} by default.", type=_COUNT, default=SEED)
@_tree("--consensus", "Write the replicates' majority-rule consensus.", type=OutputFile(TREE))
@_tree("--replicates", "Write them, a Newick a line.", type=OutputFile(TREES))
@options.max_missing("Tree", "is named and marked")
@options.measuring
@options.reading
@drawing
@options.running
def tree(consensus: str | None, replicates: str | None, **given: Any) -> None:
    """Build a tree from INPUT: sequences (aligned or not), a distance matrix, points or words.

    INPUT may be compressed, and - is stdin.
    """
    if (consensus or replicates) and not given["bootstrap"]:
        raise click.UsageError("--consensus and --replicates need --bootstrap N")
    if given["outgroup"] and given["root"]:
        raise click.UsageError("give --root or --outgroup, not both")
    job = Job(given, consensus, replicates)
    recipe = ("method", "bootstrap", "support", "seed", "root", "outgroup", "max_missing")
    with job.about_input():
        result: Any = pc.build_tree(
            job.files(), **{name: given[name] for name in recipe}, **job.options
        )
    steps = job.saving(result, *job.outputs)
    if consensus:
        steps |= job.saving(pc.consensus(result), consensus)
    if replicates:
        steps |= job.saving(result.replicates, replicates)
    job.finish(steps, result.names, lambda: pc.summary(result))
