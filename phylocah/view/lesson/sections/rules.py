"""How far apart two clusters are, and why: by a linkage's update rule, barycentres or medoids."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from phylocah.cah.engine.linkages import BY_NAME, Linkage, Update, ward_factor
from phylocah.cah.engine.medoids import medoid
from phylocah.cah.engine.strategies import takes_as_euclidean
from phylocah.cah.items.points import Points, has_barycentres
from phylocah.runtime.jit.kernels import Kernel
from phylocah.view.lesson.document import Block, Equations, Paragraph
from phylocah.view.lesson.nodes import MOST_REPLAYED, Cast
from phylocah.view.lesson.sections import geometry
from phylocah.view.lesson.sections.matrices import Numbers, abridge, read_square
from phylocah.view.lesson.wording import Term, Value, Voice, take_root

_WEIGHINGS = {
    "ward": "√((2 × {0} × {1}) / ({0} + {1})) × {2}",
    "ward-course": "({0} × {1}) / ({0} + {1}) × {2}",
}


class Rule(ABC):
    def __init__(self, cast: Cast, say: Voice, linkage: Linkage) -> None:
        self.cast, self.say, self.linkage = cast, say, linkage
        self.symbol = "W" if linkage.name in _WEIGHINGS else "d"

    @abstractmethod
    def level(self, x: int, y: int) -> Value:
        """Return the level at which two standing clusters would merge."""

    @abstractmethod
    def merge(self, node: int, others: Sequence[int]) -> list[Block]:
        """Make `node`, and work out how far it is from each of `others`."""

    def _weigh(self, x: int, y: int, gap: Value) -> Value:
        """Return either Ward's level, given the distance between the barycentres."""
        factor = ward_factor(Fraction(1) * self.cast.weights[x], self.cast.weights[y])
        return gap * (take_root(2 * factor) if self.linkage.name == "ward" else factor)

    def _write_weighing(self, x: int, y: int, gap: Value) -> list[Term]:
        cast, formula = self.cast, _WEIGHINGS[self.linkage.name]
        numbers = self.say.math(formula, cast.weights[x], cast.weights[y], gap)
        return [cast.of("W", x, y), numbers, *self.say.results(self._weigh(x, y, gap))]


def choose_rule(cast: Cast, say: Voice, linkage: Linkage, start: int) -> Rule | None:
    """Return the rule as it stands before step `start`, or None if that takes too long a replay."""
    if uses_barycentres(cast, linkage):
        return ByBarycentres(cast, say, linkage)
    is_too_long = start and cast.count > MOST_REPLAYED
    if linkage.name == "medoid" and (has_barycentres(cast.pairs) or not is_too_long):
        return ByMedoids(cast, say, linkage)
    return None if is_too_long else ByUpdates(cast, say, linkage, start)


def uses_barycentres(cast: Cast, linkage: Linkage) -> bool:
    named = linkage.name in ("centroid", *_WEIGHINGS)
    return named and isinstance(cast.pairs, Points) and not takes_as_euclidean(cast.pairs, linkage)


class ByUpdates(Rule):
    def __init__(self, cast: Cast, say: Voice, linkage: Linkage, start: int) -> None:
        super().__init__(cast, say, linkage)
        # The course's Ward weighs the distances between barycentres, which centroid's rule updates.
        self._weighs = linkage.name == "ward-course"
        self._rule = BY_NAME["centroid"] if self._weighs else linkage
        items = cast.pairs.order.tolist() if start else cast.excerpt
        self._rows = {cast.ranks[item]: row for row, item in enumerate(items)}
        self._values = read_square(cast.pairs, items)
        weights = [Fraction(1) * cast.weights[item] for item in items]
        self._sizes = np.array(weights, dtype=self._values.dtype)
        if self._rule.squared:
            np.square(self._values, out=self._values)
        if cast.weighted and linkage.name == "ward":
            for row, size in zip(self._values, self._sizes, strict=True):
                row *= 2 * ward_factor(size, self._sizes)
        kernel = _make_row_merger(self._rule.update)
        self._update = (
            kernel.source if self._values.dtype == object else kernel.sized(len(items) ** 2)
        )
        for node in range(cast.count, cast.count + start):
            self._update(self._values, self._sizes, *map(self._find_row, cast.children[node]))

    def level(self, x: int, y: int) -> Value:
        gap = self._find_gap(x, y)
        return self._weigh(x, y, gap) if self._weighs else gap

    def merge(self, node: int, others: Sequence[int]) -> list[Block]:
        cast, say, (a, b) = self.cast, self.say, self.cast.children[node]
        symbol, formula = "d" if self._weighs else self.symbol, self._rule.formula
        lines = []
        for c in others:
            sizes = {"a": cast.weights[a], "b": cast.weights[b], "c": cast.weights[c]}
            pairs = {"ac": (a, c), "bc": (b, c), "ab": (a, b)}
            names = {key: cast.of(symbol, *pair) for key, pair in pairs.items()}
            numbers = {key: self._write_operand(*pair) for key, pair in pairs.items()}
            in_numbers = say.math(formula.replace("}²", "}"), **sizes, **numbers)
            lines.append(
                [cast.of(symbol, node, c), say.math(formula, **sizes, **names), in_numbers]
            )
        self._update(self._values, self._sizes, self._find_row(a), self._find_row(b))
        worked = []
        for c, line in zip(others, abridge(lines), strict=True):
            if self._rule.squared and isinstance(held := self._look_up(node, c), Fraction):
                line.append(say.math("√({})", say.exact(held)))
            worked.append(line + say.results(self._find_gap(node, c)))
            if self._weighs:
                worked.append(self._write_weighing(node, c, self._find_gap(node, c)))
        return [Paragraph(say("new_distances")), Equations(*worked)] if others else []

    def _find_row(self, node: int) -> int:
        return self._rows[self.cast.ranks[node]]

    def _look_up(self, x: int, y: int) -> Value:
        return self._values[self._find_row(x), self._find_row(y)]

    def _find_gap(self, x: int, y: int) -> Value:
        return take_root(self._look_up(x, y)) if self._rule.squared else self._look_up(x, y)

    def _write_operand(self, x: int, y: int) -> Term:
        """Return an old value as the rule takes it: 17, or 17², or 1225/3 for an exact square."""
        held, gap = self._look_up(x, y), self._find_gap(x, y)
        if self._rule.squared and isinstance(held, Fraction) == isinstance(gap, Fraction):
            return self.say.math("{}²", gap)
        return self.say.operand(held)


@cache
def _make_row_merger(update: Update) -> Kernel[Callable[..., None]]:
    @Kernel
    def merge_rows(values: Numbers, sizes: Numbers, a: int, b: int) -> None:
        for c in range(len(sizes)):
            if sizes[c] > 0 and c != a and c != b:
                old = values[a, c], values[b, c], values[a, b]
                values[a, c] = values[c, a] = update(*old, sizes[a], sizes[b], sizes[c])
        sizes[a] += sizes[b]
        sizes[b] = 0

    return merge_rows


class ByBarycentres(Rule):
    def __init__(self, cast: Cast, say: Voice, linkage: Linkage) -> None:
        super().__init__(cast, say, linkage)
        self._centres = geometry.Centres(cast, say)

    def level(self, x: int, y: int) -> Value:
        gap = geometry.measure(self._centres.points, self._centres[x], self._centres[y])
        return self._weigh(x, y, gap) if self.linkage.name in _WEIGHINGS else gap

    def merge(self, node: int, others: Sequence[int]) -> list[Block]:
        cast, say, centres, lines = self.cast, self.say, self._centres, []
        for c in others:
            ends = centres.points, centres[node], centres[c]
            name = say.math("d({}, {})", cast.of("g", node), cast.of("g", c))
            gap = geometry.measure(*ends)
            lines.append([name, *geometry.work_out(say, *ends), *say.results(gap)])
            if self.linkage.name in _WEIGHINGS:
                lines.append(self._write_weighing(node, c, gap))
        new: list[Block] = [Paragraph(say("new_distances")), Equations(*lines)]
        return [*centres.work_out(node), *new] if others else []


class ByMedoids(Rule):
    def __init__(self, cast: Cast, say: Voice, linkage: Linkage) -> None:
        super().__init__(cast, say, linkage)
        self._medoid = cache(lambda node: medoid(cast.pairs, cast.members(node)))
        self._centres = geometry.Centres(cast, say) if has_barycentres(cast.pairs) else None

    def level(self, x: int, y: int) -> Value:
        return read_square(self.cast.pairs, [self._medoid(x), self._medoid(y)])[0, 1]

    def merge(self, node: int, others: Sequence[int]) -> list[Block]:
        if not others:
            return []
        cast, say, own = self.cast, self.say, self._medoid(node)
        lines = []
        for c in others:
            names = cast.of("d", node, c), cast.of("d", own, self._medoid(c))
            lines.append([*names, *say.results(self.level(node, c))])
        found = say("medoid_found", cluster=cast.label(node), medoid=cast.label(own))
        said = Paragraph(f"{found} {say('new_distances')}")
        return [*self._compare_candidates(node), said, Equations(*lines)]

    def _compare_candidates(self, node: int) -> Iterator[Block]:
        cast, say, centres, members = self.cast, self.say, self._centres, self.cast.members(node)
        if centres:
            yield from centres.work_out(node)
        if not cast.whole:
            return
        lines = []
        if centres:
            for item in members:
                gap = geometry.measure(centres.points, centres[item], centres[node])
                name = say.math("d({}, {})", Term.of_name(cast.label(item)), cast.of("g", node))
                lines.append([name, *say.results(gap)])
        else:
            for place, row in enumerate(read_square(cast.pairs, members)):
                squares = Term.join(" + ", (say.math("{}²", d) for d in np.delete(row, place)))
                lines.append([cast.of("S", members[place]), squares, say.decimal(row @ row)])
        yield Paragraph(say("medoid_gaps" if centres else "medoid_sums"))
        yield Equations(*lines)
