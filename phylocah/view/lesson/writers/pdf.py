"""A lesson as an A4 PDF, which Qt lays out in a child process."""

from phylocah.errors import warn
from phylocah.view.lesson.document import Document
from phylocah.view.lesson.writers.html import render
from phylocah.view.tree.child import paint_in_child


def to_pdf(document: Document) -> bytes:
    # Users' text is escaped, so these two tags can only be the template's own.
    groups = [group.split("<wbr>") for group in render("paper.html.j2", document).split("<hr>")]
    painted = paint_in_child(groups, "pdf")
    if painted.missing_glyphs:
        warn("view.no-font-for-lesson", characters=list(painted.missing_glyphs))
    return painted.picture
