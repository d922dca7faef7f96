"""The worked solution of a clustering or a tree."""

from phylocah.api.formats import LESSON, look_up_format
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import counted
from phylocah.io.outputs import PathLike, check_outputs, write_whole
from phylocah.view.lesson.document import Document
from phylocah.view.lesson.writers.html import to_fragment, to_html, to_pdf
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

    def pdf(self) -> bytes:
        """Return the lesson on A4 pages, ready to print."""
        return to_pdf(self.document)

    def save(self, path: PathLike) -> None:
        """Write .txt, .md, .tex, .html or .pdf, whole or not at all; "-" is standard output."""
        writers = {"text": to_text, "markdown": to_markdown, "latex": to_latex, "html": to_html}
        kind = look_up_format(path, LESSON)
        check_outputs([path])
        write_whole(path, [self.pdf() if kind == "pdf" else writers[kind](self.document).encode()])

    def _repr_html_(self) -> str:
        return to_fragment(self.document)
