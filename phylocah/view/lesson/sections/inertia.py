"""Inertia: the total, what each merge loses, what the classes explain."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from phylocah.cah.engine.linkages import ward_factor
from phylocah.cah.items.points import Points, has_asked_weights, weights_of
from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.inertia import losses
from phylocah.view.lesson.document import Block, Equations, Paragraph, Table
from phylocah.view.lesson.nodes import Cast
from phylocah.view.lesson.sections.geometry import MOST_FEATURES, Centres, write_vector
from phylocah.view.lesson.wording import Term, Value, Voice

_MOST_NUMBERS = 10  # in the sum that gives the total
GAIN = [Term("Δ"), Term("(n1 × n2) / (n1 + n2) × d(g1, g2)²")]


class Inertia:
    """Sums of squares are kept whole; an inertia is such a sum over the total weight n."""

    def __init__(self, tree: Dendrogram, cast: Cast, say: Voice, lost: list[float]) -> None:
        self.tree, self.cast, self.say, self.n = tree, cast, say, cast.weights[-1]
        # Only Ward's steps follow it; under another method it just describes the result.
        self.is_criterion = tree.method in ("ward", "ward-course")
        at_points = isinstance(cast.pairs, Points) and cast.pairs.is_euclidean
        self.centres = Centres(cast, say) if at_points else None
        self.gains: list[Value] = [float(self.n) * loss for loss in lost]
        if self.centres and cast.whole:
            self.gains = [
                ward_factor(Fraction(1) * cast.weights[a], cast.weights[b]) * self._square_gap(a, b)
                for a, b in cast.children[cast.count :]
            ]
        self.within = (np.cumsum(np.array([Fraction(0), *self.gains])) / self.n).tolist()
        self.total: Value = self.within[-1]

    def _square_gap(self, a: int, b: int) -> Value:
        assert self.centres
        return sum((x - y) ** 2 for x, y in zip(self.centres[a], self.centres[b], strict=True))

    def _write_symbol(self, part: str) -> Term:
        return self.say.math("I({})", Term.of_name(self.say(part)))

    def introduce(self) -> Iterator[Block]:
        cast, say, root = self.cast, self.say, self.cast.tree.root
        yield Paragraph(say("about_inertia", n=self.n))
        lines, worked = [], []
        if self.centres and len(centre := self.centres[root]) <= MOST_FEATURES:
            forms = (write_vector(say, map(form, centre)) for form in (say.exact, say.decimal))
            lines.append([Term("g"), *forms])
        if self.centres and cast.count * (2 if cast.weighted else 1) <= _MOST_NUMBERS:
            parts = [say.operand(self._square_gap(item, root)) for item in cast.excerpt]
            if cast.weighted:
                both = zip(cast.excerpt, parts, strict=True)
                parts = [say.math("{} × {}", cast.weights[item], part) for item, part in both]
            worked = [say.math("({}) / {}", Term.join(" + ", parts), self.n)]
        yield Equations(*lines, [self._write_symbol("total"), *worked, *say.results(self.total)])
        split = say.math("{} + {}", self._write_symbol("within"), self._write_symbol("between"))
        yield from (Paragraph(say("huygens")), Equations([self._write_symbol("total"), split]))
        if self.tree.method == "ward":
            yield Paragraph(say("other_levels"), "note")

    def step(self, node: int, level: Value) -> Iterator[Block]:
        cast, say, step = self.cast, self.say, node - self.cast.count
        (a, b), gain = cast.children[node], self.gains[step]
        before, within = self.within[step : step + 2]
        if self.centres:
            formula = "({0} × {1}) / ({0} + {1}) × {2}"
            gap = say.math("d({}, {})²", cast.of("g", a), cast.of("g", b))
            parts = gap, self._square_gap(a, b)
            terms = [say.math(formula, cast.weights[a], cast.weights[b], part) for part in parts]
        else:
            terms = [Term("W² / 2"), say.math("{}² / 2", level)]
        grown = say.math("{} + {} / {}", before, gain, self.n)
        rest = say.math("{} − {}", self.total, within)
        yield Paragraph(say("inertia"))
        yield Equations(
            [Term("Δ"), *terms, *say.results(gain)],
            [self._write_symbol("within"), grown, *say.results(within)],
            [self._write_symbol("between"), rest, *say.results(self.total - within)],
        )
        if node != cast.tree.root:
            yield from self.tell_share(step + 1)

    def tell_share(self, merges: int) -> Iterator[Block]:
        if self.total:
            share = self.say.percent(1 - self.within[merges] / self.total)
            yield Paragraph(self.say("explained", k=self.cast.count - merges, share=share))

    def conclude(self, cut: Partition | None) -> Iterator[Block]:
        cast, say = self.cast, self.say
        if not self.is_criterion:
            yield from (Paragraph(say("inertia_aside")), Equations(GAIN))
            if cast.weighted and not has_asked_weights(cast.pairs):
                yield Paragraph(say("weights_of_rows"))
            yield from self.introduce()
        if cast.top_down:
            yield Paragraph(say("inertia_splits"))
        parts = (self._write_symbol(part).plain for part in ("within", "between"))
        rows = [[say("step"), say("clusters"), "Δ", "Δ/n", *parts, say("share")]]
        for node in cast.list_step_nodes():
            merge = node - cast.count
            made = merge + (not cast.top_down)  # the merges that hold after this step
            gain, within = self.gains[merge], self.within[made]
            numbers = cast.number(node), cast.count - made, gain, gain / self.n, within
            share = say.percent(1 - within / self.total) if self.total else "·"
            rows.append([*(say.decimal(x).text for x in (*numbers, self.total - within)), share])
        caption = say("inertia_table", total=say.decimal(self.total).text)
        yield Table.of_texts(caption, rows)
        if cut:
            yield from self.tell_share(cut.merges)


def measure_inertia(tree: Dendrogram, cast: Cast, say: Voice) -> Inertia | None:
    """Return the inertia of Euclidean points under any linkage, or of any distances by Ward."""
    lost = losses(tree)
    if lost is None or not (tree.method == "ward" or isinstance(tree.pairs, Points)):
        return None
    # The rows of a table of counts have their weights here, even if the linkage ignores them.
    return Inertia(tree, Cast(cast.tree, cast.pairs, weights_of(cast.pairs)), say, lost.tolist())
