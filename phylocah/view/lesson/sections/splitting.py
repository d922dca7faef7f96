"""The steps of divisive clustering: the widest cluster, its splinter group, and who joins it."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from phylocah.cah.engine.divisive import split
from phylocah.cah.ties import TOLERANCE
from phylocah.view.lesson.document import Block, Equations, Paragraph, Section
from phylocah.view.lesson.nodes import MOST_ITEMS, Cast
from phylocah.view.lesson.sections.matrices import find_ties, measure_pairs, read_square, tabulate
from phylocah.view.lesson.sections.merging import Levels
from phylocah.view.lesson.wording import Term, Value, Voice


def work_out_splits(levels: Levels, cast: Cast, say: Voice) -> Iterator[Section]:
    nodes = cast.list_step_nodes()
    for node in nodes:
        if cast.sizes[node] <= MOST_ITEMS:
            levels.exact[node] = read_square(cast.pairs, cast.members(node)).max()
    for node in nodes:
        title = say("split_title", step=cast.number(node), cluster=cast.label(node))
        yield Section(title, list(_work_out_split(levels, cast, say, node)), node)


def _work_out_split(levels: Levels, cast: Cast, say: Voice, node: int) -> Iterator[Block]:
    members, level = cast.members(node), levels[node]
    if few := len(members) <= MOST_ITEMS:
        values = measure_pairs(cast.pairs, members)
        widest = max(values, key=values.__getitem__)
        caption = say("matrix_inside", cluster=cast.label(node))
        yield tabulate(cast, say, caption, values, widest, find_ties(values, widest))
    yield Paragraph(say("widest", cluster=cast.describe(node), level=level))
    standing = [other for other in cast.alive(node - cast.count + 1) if other >= cast.count]
    if sum(levels[other] >= level * (1 - TOLERANCE) for other in standing) > 1:
        levels.tied.add(node)
        yield Paragraph(say("tie_widths"), "note")
    if few and len(members) > 2:
        yield from _grow_splinter(cast, say, members)
    a, b = map(cast.describe, cast.children[node])
    yield Paragraph(say("split", a=a, b=b, level=level), "key")
    yield from levels.work_out_branches(node)


def _grow_splinter(cast: Cast, say: Voice, members: list[int]) -> Iterator[Block]:
    steps, members = split(cast.pairs, members), cast.sort_as_given(members)
    values = read_square(cast.pairs, members)

    def mean(item: int, others: list[int]) -> tuple[Value, Term]:
        row = values[members.index(item), [members.index(c) for c in others if c != item]]
        form = "({}) / {}" if len(row) > 1 else "{} / {}"
        return row.sum() / Fraction(len(row)), say.math(form, say.total(row), len(row))

    def line(name: Term, item: int, others: list[int]) -> list[Term]:
        value, numbers = mean(item, others)
        return [name, numbers, *say.results(value)]

    yield Paragraph(say("splinter_means"))
    yield Equations(*[line(cast.of("m", item), item, members) for item in members])
    yield Paragraph(say("splinter_first", item=cast.label(steps.first)))
    means = np.array([float(mean(item, members)[0]) for item in members])
    if (means >= means.max() * (1 - TOLERANCE)).sum() > 1:
        yield Paragraph(say("tie_items"), "note")
    splinter = [steps.first]
    for move in [*steps.moves, *filter(None, [steps.refused])]:
        rest, item = [c for c in members if c not in splinter], Term.of_name(cast.label(move.item))
        verdict = "splinter_stays" if move is steps.refused else "splinter_moves"
        yield Paragraph(say(verdict, splinter=cast.list_items(splinter), item=item.plain))
        to_rest = line(say.math("m({}, R)", item), move.item, rest)
        yield Equations(to_rest, line(say.math("m({}, S)", item), move.item, splinter))
        splinter.append(move.item)
