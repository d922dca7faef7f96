"""phylocah explain"""

from functools import partial
from typing import Any

import click

import phylocah as pc
from phylocah.api import formats
from phylocah.cli import options
from phylocah.cli.help import Verb
from phylocah.cli.job import Job


@click.command(
    cls=Verb,
    essentials="-o --method -k --lang --model --metric",
    short_help="Print the worked solution, merge by merge.",
    epilog="""
    phylocah explain data/fasta/exercice.fasta --lang fr
    phylocah explain data/fasta/exercice.fasta --method nj -o solution.md
    phylocah explain data/fasta/exercice.fasta --model snp -k 2 -o corrige.tex -o lesson.html
    """,
)
@options.method("Lesson", lambda method: method.lesson)
@options.group("Lesson")("-k K", "End with the partition into K clusters.", type=int)
@options.lang("Lesson")
@options.outputs(formats.LESSON, "text", "For paper or a PDF, print the .html from a browser.")
@options.measuring
@options.reading
@options.metadata
@options.running
def explain(method: str, k: int | None, lang: str, **given: Any) -> None:
    """Work through INPUT as a student would by hand: the distances, each merge, the tree."""
    job = Job(given)
    with job.about_input():
        lesson = pc.explain(job.files(), method=method, k=k, lang=lang, **job.options)
    steps = {path: partial(lesson.save, path) for path in job.outputs}
    job.finish(steps, (), lambda: pc.summary(lesson.tree))
