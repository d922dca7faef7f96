"""The first section: the items, and how their distances come about."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from phylocah.cah.items.pairs import Pairs
from phylocah.cah.items.points import Points
from phylocah.cah.items.scaling import masses, profiles
from phylocah.cah.items.words import Words
from phylocah.seq.distance.sample_pairs import SamplePairs
from phylocah.seq.sequences import Sequences
from phylocah.view.lesson.document import Block, Equations, Paragraph, Table
from phylocah.view.lesson.labels import clip
from phylocah.view.lesson.nodes import Cast
from phylocah.view.lesson.sections import geometry, matrices, substitutions
from phylocah.view.lesson.sections.matrices import Pair, tabulate, tabulate_items
from phylocah.view.lesson.wording import Term, Voice

_MOST_WORKED, _EXAMPLES = 15, 3
_MOST_COLUMNS = 30  # of a table of counts whose working is written out


def describe_distances(cast: Cast, say: Voice) -> Iterator[Block]:
    source, pairs = cast.pairs.source, list(combinations(cast.excerpt, 2))
    few = len(pairs) <= _MOST_WORKED
    worked = pairs if few else pairs[:_EXAMPLES]
    heading = Paragraph(say("each_pair" if few else "some_pairs"))
    if isinstance(source, SamplePairs) and isinstance(source.samples, Sequences):
        yield from substitutions.count_differences(cast, say, source, source.samples)
        if lines := [
            line for pair in worked for line in substitutions.work_out(cast, say, source, pair)
        ]:
            yield from (heading, Equations(*lines))
    elif isinstance(source, Points):
        yield from _measure_points(cast, say, source, heading, worked)
    elif isinstance(source, Words):
        yield Paragraph(say("words", n=cast.count) + " " + say(f"words_{source.metric}"))
        if any(source.words[item] != source.names[item] for item in cast.excerpt):
            rows = [[cast.label(item), clip(source.words[item])] for item in cast.excerpt]
            rows.insert(0, ["", say("word")])
            yield Table.of_texts("", rows, text_columns=2)
    elif source.history.similarity:
        yield from _convert_similarities(cast, say, source, heading, worked)
    else:
        yield Paragraph(say("given", n=cast.count))
    caption = say.captions.with_unit(say("distances"), cast.pairs.unit)
    yield tabulate(cast, say, caption, matrices.measure_pairs(cast.pairs, cast.excerpt))


def _convert_similarities(
    cast: Cast, say: Voice, given: Pairs, heading: Paragraph, worked: list[Pair]
) -> Iterator[Block]:
    scale = int(given.history.similarity or 0)
    distances = matrices.measure_pairs(given, cast.excerpt)
    values = {pair: round(scale - distance, 12) for pair, distance in distances.items()}
    yield Paragraph(say("similar", n=cast.count, scale=scale))
    yield tabulate(cast, say, say("similarities"), values, diagonal=str(scale))
    lines = [
        [
            cast.of("d", *pair),
            say.math("{} − {}", scale, values[pair]),
            say.decimal(distances[pair]),
        ]
        for pair in worked
    ]
    yield from (heading, Equations(*lines))


def _measure_points(
    cast: Cast, say: Voice, points: Points, heading: Paragraph, worked: list[Pair]
) -> Iterator[Block]:
    opening = say("points", n=cast.count, dimension=len(points.features))
    yield Paragraph(f"{opening} {say(f'points_{points.metric}')}")
    if cast.numbered:
        yield Paragraph(say("numbered"))
    if points.standardized:
        yield Paragraph(say("standardized"))
    few = len(points.features) <= geometry.MOST_FEATURES
    if points.metric == "chi2" and len(points.features) <= _MOST_COLUMNS:
        yield from _work_out_chi2(cast, say, points, worked[: _EXAMPLES if few else 1])
    if few:
        yield tabulate_items(cast, say, say("coordinates"), points.features, points.values)
    if points.metric == "chi2" or not (few or points.metric == "jaccard"):
        return
    shown = matrices.make_exact(points.values[cast.excerpt]).tolist()
    at, lines = dict(zip(cast.excerpt, shown, strict=True)), []
    for x, y in worked:
        ends = points, at[x], at[y]
        worked_out = *geometry.work_out(say, *ends), *say.results(geometry.measure(*ends))
        lines.append([cast.of("d", x, y), *worked_out])
    yield from (heading, Equations(*lines))


def _work_out_chi2(cast: Cast, say: Voice, points: Points, worked: list[Pair]) -> Iterator[Block]:
    counts, shares, overall = points.given, profiles(points.given), masses(points.given)[1]
    with_totals = np.column_stack([counts, counts.sum(axis=1)])
    last = [(say("all_rows"), with_totals.sum(axis=0))]
    yield tabulate_items(cast, say, say("counts"), [*points.features, "Total"], with_totals, last)
    last = [(say("all_rows"), overall)]
    yield tabulate_items(cast, say, say("profiles"), points.features, shares, last)
    lines = []
    for x, y in worked:
        columns = zip(shares[x], shares[y], overall, strict=True)
        terms = (say.math("({} − {})² / {}", u, v, f) for u, v, f in columns if f)
        distance = say.decimal(points.between(points.values[x], points.values[y]))
        lines.append([cast.of("d", x, y), say.math("√({})", Term.join(" + ", terms)), distance])
    yield from (Paragraph(say("some_pairs")), Equations(*lines), Paragraph(say("chi2_coordinates")))
