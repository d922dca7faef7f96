"""The chi-square distance between the rows of a table of counts, written out."""

from collections.abc import Iterator

import numpy as np

from phylocah.cah.items.points import Points
from phylocah.cah.items.scaling import masses, profiles
from phylocah.view.lesson.document import Block, Equations, Paragraph
from phylocah.view.lesson.nodes import Cast
from phylocah.view.lesson.sections.matrices import Pair, by_features
from phylocah.view.lesson.wording import Term, Voice

MOST_COLUMNS = 30  # of a table whose working is written out


def chi2(cast: Cast, say: Voice, points: Points, worked: list[Pair]) -> Iterator[Block]:
    counts, shares, overall = points.given, profiles(points.given), masses(points.given)[1]
    with_totals = np.column_stack([counts, counts.sum(axis=1)])
    last = [(say("all_rows"), with_totals.sum(axis=0))]
    yield by_features(cast, say, say("counts"), [*points.features, "Total"], with_totals, last)
    last = [(say("all_rows"), overall)]
    yield by_features(cast, say, say("profiles"), points.features, shares, last)
    lines = []
    for x, y in worked:
        columns = zip(shares[x], shares[y], overall, strict=True)
        terms = (say.math("({} − {})² / {}", u, v, f) for u, v, f in columns if f)
        distance = say.decimal(points.between(points.values[x], points.values[y]))
        lines.append([cast.of("d", x, y), say.math("√({})", Term.join(" + ", terms)), distance])
    yield from (Paragraph(say("some_pairs")), Equations(lines), Paragraph(say("chi2_coordinates")))
