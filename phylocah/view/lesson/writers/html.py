"""A lesson as one page. Every step is drawn here; the script only chooses which one shows."""

from importlib.resources import files
from typing import Any

import numpy as np
from markupsafe import Markup, escape

from phylocah.view.lesson.document import Document
from phylocah.view.lesson.writers.figures import Moment, Plan, Scatter, outline, scatter_of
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
    return _rendered("page.html.j2", document)


def to_fragment(document: Document) -> str:
    """Return every step at once, with no script, for a notebook."""
    return _rendered("steps.html.j2", document)


def _rendered(template: str, document: Document) -> str:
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
        scatter=scatter_of(document),
        blobs=_blobs,
        alert=palette.ALERT,
        asset=lambda name: Markup(assets.joinpath(name).read_text("utf-8")),
    )


def _blobs(scatter: Scatter, moment: Moment) -> list[tuple[str, bool, Any]]:
    """Return the colour and outline of each cluster, and whether this step has just made it."""
    cast, node = moment.document.cast, moment.section.node
    fresh = cast.children[node] if node is not None and cast.top_down else (node,)
    clusters = moment.clusters[scatter.items]
    if moment.is_last and not moment.document.cut:
        return []
    return [
        (moment.colour(cluster), cluster in fresh, outline(scatter.places[clusters == cluster]))
        for cluster in np.unique(clusters).tolist()
        if cluster >= cast.count or cluster in fresh or (moment.is_last and cast.whole)
    ]
