"""A lesson as one page. Every step is drawn here; the script only chooses which one shows."""

from importlib.resources import files

from markupsafe import Markup, escape

from phylocah.view.lesson.document import Document
from phylocah.view.lesson.writers.figures import WIDTH, Moment, Plan, text_width
from phylocah.view.lesson.writers.scatter import scatter_of
from phylocah.view.lesson.writers.typeset import Style, typeset
from phylocah.view.style import palette

_STYLE = Style(
    symbols=lambda text: str(escape(text)),
    name=lambda text: f"<bdi>{escape(text)}</bdi>",
    brackets="(%s)",
    fraction='<span class="fraction"><span>%s</span><span>%s</span></span>',
    root='<span class="root"><span>%s</span></span>',
    exponent="<sup>%s</sup>",
)


def to_html(document: Document) -> str:
    return render("page.html.j2", document)


def to_fragment(document: Document) -> str:
    """Return every step at once, with no script, for a notebook."""
    return render("steps.html.j2", document)


def render(template: str, document: Document) -> str:
    from phylocah.view.style.templates import templates_in

    environment = templates_in(__package__, "assets")
    environment.filters["typeset"] = lambda term: Markup(typeset(term, _STYLE))
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["px"] = lambda number: f"{number:.1f}"
    assets = files(__package__).joinpath("assets")
    return environment.get_template(template).render(
        document=document,
        say=document.say,
        moments=[Moment(document, section) for section in document.sections],
        plan=Plan(document),
        with_lengths=Plan(document, lengths=True),
        scatter=scatter_of(document),
        usual_width=WIDTH,
        text_width=text_width,
        alert=palette.ALERT,
        asset=lambda name: Markup(assets.joinpath(name).read_text("utf-8")),
    )
