"""The worked solution of a clustering or a tree."""

from typing import Unpack

from phylocah.api.formats import LESSON, format_of
from phylocah.api.measuring import measure, working_on
from phylocah.api.options import Options, locale_language
from phylocah.api.reading import Data
from phylocah.cah.engine.strategies import weights_under
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.cuts import check_k
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, counted
from phylocah.io.outputs import PathLike, check_outputs, write_whole
from phylocah.phylo.methods import Method, method_named
from phylocah.view.lesson.compose import compose
from phylocah.view.lesson.document import Document
from phylocah.view.lesson.wording import Voice
from phylocah.view.lesson.writers.html import to_fragment, to_html
from phylocah.view.lesson.writers.latex import to_latex
from phylocah.view.lesson.writers.markdown import to_markdown
from phylocah.view.lesson.writers.text import to_text


class Lesson:
    """A worked solution. Print it, save it, or let a notebook display it."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @property
    def tree(self) -> Dendrogram | Tree:
        """What the lesson arrives at: a `Tree` for nj and bionj, else a `Dendrogram`."""
        return self.document.tree

    def __repr__(self) -> str:
        return f"<Lesson on {counted(len(self.tree), 'item')}, method {self.tree.method}>"

    def __str__(self) -> str:
        return to_text(self.document)

    def markdown(self) -> str:
        return to_markdown(self.document)

    def latex(self) -> str:
        """Return a whole A4 document for pdflatex."""
        return to_latex(self.document)

    def html(self) -> str:
        """Return one page that needs no other file, and steps forward and back."""
        return to_html(self.document)

    def save(self, path: PathLike) -> None:
        """Write .txt, .md, .tex or .html, whole or not at all; "-" is standard output."""
        writers = {"text": to_text, "markdown": to_markdown, "latex": to_latex, "html": to_html}
        write = writers[format_of(path, LESSON)]
        check_outputs([path])
        write_whole(path, [write(self.document).encode()])

    def _repr_html_(self) -> str:
        return to_fragment(self.document)


def explain(
    data: Data | Dendrogram,
    *,
    method: str = "upgma",
    k: int | None = None,
    lang: str | None = None,
    **options: Unpack[Options],
) -> Lesson:
    """Work through sequences, a matrix, points or words step by step, or replay a `Dendrogram`.

    `method` is a linkage, "nj" or "bionj". With `k`, the lesson ends on that many clusters. `lang`
    is "fr" or "en", the locale's by default. Above 20 items, only the first and last steps show.
    """
    say, row = Voice(lang or locale_language()), method_named(method)
    if isinstance(data, Tree):
        raise PhylocahError("a finished tree holds no steps; give the sequences or the distances")
    if isinstance(data, Dendrogram):
        if row.name not in ("upgma", data.method) or any(
            v is not None and v is not False for v in options.values()
        ):
            raise PhylocahError(
                f"this dendrogram is already built, by {data.method}; leave out the method and "
                "the options, or give the items themselves"
            )
        if data.tiers is not None or data.unlinked:
            raise PhylocahError(
                "these clusters follow the rules for incomplete samples, which a lesson does not "
                "work out; give the sequences themselves"
            )
        _check(len(data), method_named(data.method), k)
        return Lesson(compose(data, k, say))
    if not row.lesson:
        raise PhylocahError(f"{row.name} has no worked solution; explain nj or a linkage")
    if k is not None and not row.linkage:
        raise PhylocahError(f"{row.name} gives a tree with no levels to cut; leave out -k")

    def job(pairs: Pairs) -> Lesson:
        _check(len(pairs), row, k)
        weights_under(pairs, row.name)
        return Lesson(compose(row.build(pairs), k, say))

    with working_on(data, options, lambda items: _check(len(items), row, k)) as items:
        return measure(items, options, job)


def _check(count: int, method: Method, k: int | None) -> None:
    if count < (fewest := 2 if method.linkage else 3):
        few = counted(count, "item")
        raise PhylocahError(f"{method.name} has no step to explain on {few}; give {fewest} or more")
    if k is not None:
        check_k(k, count)
