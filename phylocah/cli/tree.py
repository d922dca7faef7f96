"""phylocah tree"""

from typing import Any

import click

import phylocah as pc
from phylocah.api.formats import TREE, TREES
from phylocah.api.options import DEFAULT_SEED as SEED
from phylocah.cli import options
from phylocah.cli.help import Verb
from phylocah.cli.job import Job
from phylocah.cli.options import OutputFile, group, one_of
from phylocah.cli.options.drawing import drawing
from phylocah.phylo.methods import Support

_tree, _COUNT = group("Tree"), click.IntRange(0)


@click.command(
    cls=Verb,
    essentials="-o --method --model --bootstrap --outgroup --names --metadata --width",
    short_help="Build a tree, and write it as Newick, a picture or a web page.",
    epilog="""
    phylocah tree data/fasta/primates.fasta -o primates.nwk -o primates.svg
    phylocah tree data/fasta/globins.fasta --method me --bootstrap 100 --root midpoint -o tree.pdf
    phylocah tree data/fasta/woodmouse.fasta --model k80 --heatmap -o tree.png -o report.html
    """,
)
@options.outputs(TREE, "Newick")
@options.safe_names
@options.lang("Output")
@options.method(
    "Tree", advice="It assumes a molecular clock; me does not, and is the most accurate."
)
@options.rooting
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
@_tree("--replicates", "Write the replicates, a Newick a line.", type=OutputFile(TREES))
@options.max_missing("Tree", "is named and marked")
@options.measuring
@options.reading
@drawing(has_clusters=False)
@options.running
def tree(consensus: str | None, replicates: str | None, **given: Any) -> None:
    """Build a tree from INPUT. Keep it with -o tree.nwk, and `phylocah draw` can restyle it."""
    if (consensus or replicates) and not given["bootstrap"]:
        raise click.UsageError("--consensus and --replicates need --bootstrap N")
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
