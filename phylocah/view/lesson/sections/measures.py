"""The first section: the items, and how their distances come about."""

from collections.abc import Iterator
from itertools import combinations

from phylocah.cah.items.pairs import Pairs
from phylocah.cah.items.points import Points
from phylocah.cah.items.words import Words
from phylocah.seq.distance.sample_pairs import SamplePairs
from phylocah.seq.sequences import Sequences
from phylocah.view.lesson.document import Block, Cell, Equations, Paragraph, Table
from phylocah.view.lesson.labels import clip
from phylocah.view.lesson.nodes import Cast
from phylocah.view.lesson.sections import counts, geometry, substitutions
from phylocah.view.lesson.sections.matrices import (
    Pair,
    by_features,
    exact_if_whole,
    matrix,
    of_array,
    square,
)
from phylocah.view.lesson.wording import Voice

_MOST_WORKED, _EXAMPLES = 15, 3


def measures(cast: Cast, say: Voice) -> Iterator[Block]:
    source, pairs = cast.pairs.source, list(combinations(cast.excerpt, 2))
    few = len(pairs) <= _MOST_WORKED
    worked = pairs if few else pairs[:_EXAMPLES]
    heading = Paragraph(say("each_pair" if few else "some_pairs"))
    if isinstance(source, SamplePairs) and isinstance(source.samples, Sequences):
        yield from substitutions.count_differences(cast, say, source, source.samples)
        if lines := [
            line for pair in worked for line in substitutions.work_out(cast, say, source, pair)
        ]:
            yield from (heading, Equations(lines))
    elif isinstance(source, Points):
        yield from _points(cast, say, source, heading, worked)
    elif isinstance(source, Words):
        yield Paragraph(say("words", n=cast.count) + " " + say(f"words_{source.metric}"))
        if any(source.words[item] != source.names[item] for item in cast.excerpt):
            rows = [[cast.label(item), clip(source.words[item])] for item in cast.excerpt]
            rows.insert(0, ["", say("word")])
            yield Table("", [[*map(Cell, row)] for row in rows], text_columns=2)
    elif source.history.similarity:
        yield from _similarities(cast, say, source, heading, worked)
    else:
        yield Paragraph(say("given", n=cast.count))
    caption = say.captions.with_unit(say("distances"), cast.pairs.unit)
    yield matrix(cast, say, caption, of_array(cast.excerpt, square(cast.pairs, cast.excerpt)))


def _similarities(
    cast: Cast, say: Voice, given: Pairs, heading: Paragraph, worked: list[Pair]
) -> Iterator[Block]:
    scale, distances = (
        int(given.history.similarity or 0),
        of_array(cast.excerpt, square(given, cast.excerpt)),
    )
    values = {pair: round(scale - distance, 12) for pair, distance in distances.items()}
    yield Paragraph(say("similar", n=cast.count, scale=scale))
    yield matrix(cast, say, say("similarities"), values, diagonal=str(scale))
    yield heading
    yield Equations(
        [
            [cast.of("d", *pair), say.math("{} − {}", scale, values[pair]), say.decimal(distance)]
            for pair, distance in distances.items()
            if pair in worked
        ]
    )


def _points(
    cast: Cast, say: Voice, points: Points, heading: Paragraph, worked: list[Pair]
) -> Iterator[Block]:
    opening = say("points", n=cast.count, dimension=len(points.features))
    yield Paragraph(f"{opening} {say(f'points_{points.metric}')}")
    if cast.numbered:
        yield Paragraph(say("numbered"))
    if points.standardized:
        yield Paragraph(say("standardized"))
    few = len(points.features) <= geometry.MOST_FEATURES
    if points.metric == "chi2" and len(points.features) <= counts.MOST_COLUMNS:
        yield from counts.chi2(cast, say, points, worked[: _EXAMPLES if few else 1])
    if few:
        yield by_features(cast, say, say("coordinates"), points.features, points.values)
    if points.metric == "chi2" or not (few or points.metric == "jaccard"):
        return
    at = dict(zip(cast.excerpt, exact_if_whole(points.values[cast.excerpt]).tolist(), strict=True))
    yield heading
    yield Equations(
        [
            [
                cast.of("d", x, y),
                *geometry.work_out(say, points, at[x], at[y]),
                *say.results(geometry.distance(points, at[x], at[y])),
            ]
            for x, y in worked
        ]
    )
