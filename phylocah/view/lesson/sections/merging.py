"""The steps of an agglomerative linkage: the matrix, its minimum, the merge, the new distances."""

from collections.abc import Iterator, Mapping
from math import isclose

import numpy as np

from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.engine.strategies import takes_as_euclidean
from phylocah.cah.items.points import has_asked_weights
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.ties import TOLERANCE
from phylocah.messages.language import translate
from phylocah.view.lesson.document import Block, Equations, Paragraph, Section
from phylocah.view.lesson.nodes import Cast
from phylocah.view.lesson.sections import matrices
from phylocah.view.lesson.sections.inertia import GAIN, measure_inertia
from phylocah.view.lesson.sections.matrices import Pair
from phylocah.view.lesson.sections.rules import Rule, choose_rule, uses_barycentres
from phylocah.view.lesson.wording import Term, Value, Voice


class Levels:
    """The engine's levels, as exact fractions where a step has found them."""

    def __init__(self, tree: Dendrogram, cast: Cast, say: Voice) -> None:
        self.tree, self.cast, self.say = tree, cast, say
        self.inertia = measure_inertia(tree, cast, say)
        self.exact: dict[int, Value] = {}
        self.tied: set[int] = set()  # the nodes whose step could have made another

    def __getitem__(self, node: int) -> Value:
        return self.exact.get(node, float(self.tree.levels[node - self.cast.count]))

    def height(self, node: int) -> Value:
        """Return half the highest level at or under `node`, which is where Newick puts it."""
        count, start = self.cast.count, self.tree.tree.starts
        if node < count:
            return 0
        inner = start[count : node + 1] - start[node]
        under = np.flatnonzero((inner >= 0) & (inner < self.cast.sizes[node]))
        return self[count + int(under[self.tree.levels[under].argmax()])] / 2

    def work_out_branches(self, node: int) -> Iterator[Block]:
        cast, say, height, half = self.cast, self.say, self.height(node), self[node] / 2
        held = not isclose(height, half, rel_tol=TOLERANCE)
        halved = [] if held else [say.math("{} / 2", self[node])]
        lines = [[cast.of("h", node), *halved, *say.results(height)]]
        for child in cast.children[node]:
            if child < cast.count:
                terms = [cast.of("h", node), say.decimal(height)]
            else:
                below = self.height(child)
                length = 0 if isclose(height, below, rel_tol=1e-12) else height - below
                terms = [say.math("{} − {}", height, below), *say.results(length)]
            lines.append([cast.of("L", child), *terms])
        yield from (Paragraph(say("branches_held" if held else "branches")), Equations(*lines))


def describe_method(levels: Levels, cast: Cast, say: Voice) -> Iterator[Block]:
    linkage = BY_NAME[levels.tree.method]
    yield Paragraph(say("how_divisive" if cast.top_down else "how_merging"))
    if say.knows(key := f"about_{linkage.name}"):
        yield Paragraph(say(key))
    else:
        meaning = translate(linkage.meaning, say.lang)
        yield Paragraph(say("other_linkage", name=linkage.name, meaning=meaning))
        sizes = {name: Term(f"n{number}") for number, name in enumerate("abc", 1)}
        old = {x + y: Term(f"d({x.upper()}, {y.upper()})") for x, y in ("ac", "bc", "ab")}
        yield Equations([Term("d(A + B, C)"), say.math(linkage.formula, **sizes, **old)])
    gap = "d(g1, g2)"
    if linkage.name == "ward":
        level = [Term("W"), Term("√(2 × Δ)"), Term(f"√((2 × n1 × n2) / (n1 + n2)) × {gap}")]
        yield Equations(GAIN, level)
        yield Paragraph(say("which_ward"), "note")
    elif linkage.name == "ward-course":
        yield Equations([Term("W"), Term(f"(n1 × n2) / (n1 + n2) × {gap}")])
        if not cast.weighted:
            yield Paragraph(say("ward-course_start"))
        yield Paragraph(say("which_ward-course"), "note")
    if takes_as_euclidean(cast.pairs, linkage):
        yield Paragraph(say("as_euclidean"), "note")
        if linkage.name in ("centroid", "ward-course"):
            yield Paragraph(say("d_of_barycentres"))
    elif uses_barycentres(cast, linkage):
        yield Paragraph(say("point_is_barycentre"))
    if cast.weighted:
        yield from _describe_weights(cast, say)
    if levels.inertia and levels.inertia.is_criterion:
        yield from levels.inertia.introduce()
    yield Paragraph(say("heights"))


def _describe_weights(cast: Cast, say: Voice) -> Iterator[Block]:
    weights = cast.weights[: cast.count]
    if len(set(weights)) == 1:
        yield Paragraph(f"{say('weights_even', weight=weights[0])} {say('weighted')}")
        return
    which = say("weights_given" if has_asked_weights(cast.pairs) else "weights_of_rows")
    yield Paragraph(f"{which} {say('weighted')}")
    yield matrices.tabulate_items(
        cast, say, say("weights"), [say("weight_title")], [[w] for w in weights]
    )


def work_out_merges(levels: Levels, cast: Cast, say: Voice) -> Iterator[Section]:
    for run in cast.steps(cast.count - 1):
        rule = choose_rule(cast, say, BY_NAME[levels.tree.method], run.start)
        for step in run:
            node = cast.count + step
            a, b = map(cast.label, cast.children[node])
            title = say("merge_title", step=step + 1, a=a, b=b)
            yield Section(title, list(_work_out_merge(levels, cast, say, rule, node)), node)


def _work_out_merge(
    levels: Levels, cast: Cast, say: Voice, rule: Rule | None, node: int
) -> Iterator[Block]:
    step, (a, b) = node - cast.count, cast.children[node]
    nodes, values, tied = cast.list_shown_nodes(step), {}, []
    if rule:
        values = matrices.map_pairs(nodes, rule.level)
        levels.exact[node], tied = values[a, b], matrices.find_ties(values, (a, b))
        caption = say("matrix_ward" if rule.symbol == "W" else "matrix")
        yield matrices.tabulate(
            cast, say, caption, values, (a, b), tied, node - 1 if step else None
        )
    level = levels[node]
    parts = {"a": cast.label(a), "b": cast.label(b), "new": cast.describe(node)}
    yield Paragraph(say("merge", level=level, size=cast.sizes[node], **parts), "key")
    if len(tied) > 1:
        levels.tied.add(node)
        yield matrices.explain_tie(cast, say, tied, _find_rule(cast, say, values, tied, (a, b)))
    if step and level < levels[node - 1] * (1 - TOLERANCE):
        yield Paragraph(say("inversion", before=levels[node - 1]), "note")
    if rule:
        yield from rule.merge(node, cast.sort_as_given({*nodes} - {a, b}))
    if levels.inertia and levels.inertia.is_criterion:
        yield from levels.inertia.step(node, level)
    yield from levels.work_out_branches(node)


def _find_rule(
    cast: Cast, say: Voice, values: Mapping[Pair, Value], tied: list[Pair], chosen: Pair
) -> str:
    """Say which of the engine's rules picks `chosen`, having checked that it does."""
    order, twins = cast.pairs.order, cast.pairs.twins
    if twins is not None and len({twins[order[cast.ranks[node]]] for node in chosen}) == 1:
        return say("tie_copies")
    if cast.tree.method == "single":
        links = {pair: _find_first_link(cast, pair, float(values[pair])) for pair in tied}
        if min(links, key=links.__getitem__) == chosen:
            x, y = (cast.label(order[rank]) for rank in links[chosen])
            return say("tie_members", a=x, b=y)
    elif tied[0] == chosen:
        return say("tie_names")
    return say("tie_rounding")


def _find_first_link(cast: Cast, pair: Pair, level: float) -> list[int]:
    """Return the ranks of the first two members, one from each cluster, that are `level` apart."""
    left, right = (np.array(cast.members(node)) for node in pair)
    rows, columns = np.nonzero(cast.pairs.block(left, right) <= level * (1 + TOLERANCE))
    ends = np.sort(np.take(cast.ranks, [left[rows], right[columns]]), axis=0)
    return ends[:, np.lexsort(ends[::-1])[0]].tolist()
