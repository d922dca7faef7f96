"""A lesson as HTML, or as a PDF made from it. A page's script only chooses which step shows."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from markupsafe import Markup, escape

from phylocah.cah.items.points import Points
from phylocah.errors import warn
from phylocah.view.lesson.document import Document
from phylocah.view.lesson.writers.figures import WIDTH, Moment, Plan, estimate_width
from phylocah.view.lesson.writers.scatter import Scatter
from phylocah.view.lesson.writers.typeset import Style, typeset
from phylocah.view.style import palette
from phylocah.view.tree.child import paint_in_child

_STYLE = Style(
    symbols=lambda text: str(escape(text)),
    name=lambda text: f"<bdi>{escape(text)}</bdi>",
    brackets="(%s)",
    fraction='<span class="fraction"><span>%s</span><span>%s</span></span>',
    root='<span class="root"><span>%s</span></span>',
    exponent="<sup>%s</sup>",
)
_FILTERS = {
    "typeset": lambda term: Markup(typeset(term, _STYLE)),
    "px": lambda number: f"{number:.1f}",
}


def to_html(document: Document) -> str:
    return render("page.html.j2", document, _FILTERS)


def to_fragment(document: Document) -> str:
    """Return every step at once, with no script, for a notebook."""
    return render("steps.html.j2", document, _FILTERS)


def to_pdf(document: Document) -> bytes:
    # Users' text is escaped, so these two tags can only be the template's own.
    groups = render("paper.html.j2", document, _FILTERS).split("<hr>")
    painted = paint_in_child([group.split("<wbr>") for group in groups], ["pdf"])
    if painted.missing_glyphs:
        warn("view.no-font-for-lesson", characters=list(painted.missing_glyphs))
    return painted.pictures["pdf"]


def render(template: str, document: Document, filters: Mapping[str, Any], **settings: Any) -> str:
    from phylocah.view.style.templates import load_templates

    environment = load_templates(__package__, "assets").overlay(**settings)
    environment.filters.update(filters, kind=lambda block: type(block).__name__)
    assets, source = files(__package__).joinpath("assets"), document.cast.pairs.source
    return environment.get_template(template).render(
        document=document,
        say=document.say,
        moments=[Moment(document, section) for section in document.sections],
        plan=Plan(document),
        with_lengths=Plan(document, lengths=True),
        scatter=Scatter(document, source) if isinstance(source, Points) else None,
        usual_width=WIDTH,
        estimate_width=estimate_width,
        palette=palette,
        asset=lambda name: Markup(assets.joinpath(name).read_text("utf-8")),
    )
