"""The steps of neighbour joining and BIONJ: the criterion Q, the branches, the new distances."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from phylocah.runtime import memory
from phylocah.view.lesson.document import Block, Equations, Paragraph, Section
from phylocah.view.lesson.nodes import MOST_REPLAYED, Cast
from phylocah.view.lesson.sections import matrices
from phylocah.view.lesson.sections.matrices import Numbers, map_pairs, read_square, tabulate
from phylocah.view.lesson.wording import Term, Value, Voice

_MOST_TERMS = 8
# Fractions double in length at each of BIONJ's steps, and nobody would read them.
_LARGEST_EXACT_WEIGHT = 1000
_ROUNDING = 1e-12  # of the largest distance


class Replay:
    """The distances, and BIONJ's variances, as the joins of the engine's tree change them."""

    def __init__(self, cast: Cast, say: Voice) -> None:
        self.cast, self.say = cast, say
        self.values = read_square(cast.pairs, cast.pairs.order.tolist())
        self.variances = None
        if cast.tree.method == "bionj":
            memory.require(self.values.nbytes, "view.lesson-too-large")
            self.variances = self.values.copy()
        self.standing = np.ones(cast.count, dtype=bool)
        self.scale = float(self.values.max())
        self.done = 0

    def distance(self, x: int, y: int) -> Value:
        return self.clean(self.values[self.cast.ranks[x], self.cast.ranks[y]])

    def clean(self, value: Value) -> Value:
        """Return 0 for what only rounding keeps from being 0."""
        return 0.0 if isinstance(value, float) and abs(value) <= _ROUNDING * self.scale else value

    def row(self, node: int, variances: bool = False, without: Sequence[int] = ()) -> Numbers:
        """Return the values from `node` to the other standing nodes."""
        kept = self.standing.copy()
        kept[[self.cast.ranks[other] for other in (node, *without)]] = False
        table = self.variances if variances and self.variances is not None else self.values
        return table[self.cast.ranks[node], kept]

    def mean(self, node: int) -> Value:
        row = self.row(node)
        return self.clean(row.sum() / (len(row) - 1))

    @property
    def pair(self) -> tuple[int, ...]:
        """The two nodes that join next."""
        return tuple(self.cast.children[self.cast.count + self.done])

    def lengths(self) -> list[Value]:
        """Return the branches of the next pair. Unlike the tree's, they may be negative."""
        a, b = self.pair
        gap, lead = self.distance(a, b), self.mean(a) - self.mean(b)
        return [self.clean((gap + sign * lead) / 2) for sign in (1, -1)]

    def free_weight(self) -> tuple[Value, tuple[Value, ...]]:
        """Return the next λ before it is bounded, and its numbers, or none if it is just 1/2."""
        a, b = self.pair
        ranks = self.cast.ranks[a], self.cast.ranks[b]
        variance = 0 if self.variances is None else self.variances[ranks]
        if abs(variance) <= 1e-11 * self.scale:
            return Fraction(1, 2), ()
        from_a, from_b = self.row(a, True, [b]), self.row(b, True, [a])
        parts = from_b.sum(), from_a.sum(), len(from_a), variance
        free = Fraction(1, 2) + (parts[0] - parts[1]) / (2 * len(from_a) * variance)
        return Fraction(0) if abs(free) < 1e-12 else free, parts

    def weight(self) -> Value:
        weight = min(Fraction(1), max(Fraction(0), self.free_weight()[0]))
        short = isinstance(weight, Fraction) and weight.denominator <= _LARGEST_EXACT_WEIGHT
        return weight if short and self.cast.whole else float(weight)

    def join(self) -> None:
        lengths, weight = self.lengths(), self.weight()
        a, b = (self.cast.ranks[node] for node in self.pair)
        d, v = self.values, self.variances
        d[a] = d[:, a] = weight * (d[a] - lengths[0]) + (1 - weight) * (d[b] - lengths[1])
        if d.dtype == float:
            d[a] = d[:, a] = np.where(np.abs(d[a]) <= _ROUNDING * self.scale, 0.0, d[a])
        if v is not None:
            v[a] = v[:, a] = weight * v[a] + (1 - weight) * (v[b] - weight * v[a, b])
        self.standing[b], self.done = False, self.done + 1


def describe_method(cast: Cast, say: Voice) -> Iterator[Block]:
    yield Paragraph(say("about_nj"))
    yield Equations(
        [Term("u(i)"), Term("(Σ d(i, k)) / (m − 2)")],
        [Term("Q(i, j)"), Term("d(i, j) − u(i) − u(j)")],
    )
    yield Paragraph(say("nj_scaling"))
    if cast.tree.method == "bionj":
        yield Paragraph(say("about_bionj"))
        weight = "1 / 2 + (Σ v(j, k) − Σ v(i, k)) / (2 × (m − 2) × v(i, j))"
        variance = "λ × v(i, k) + (1 − λ) × v(j, k) − λ × (1 − λ) × v(i, j)"
        yield Equations([Term("λ"), Term(weight)], [Term("v(U, k)"), Term(variance)])


def work_out_joins(cast: Cast, say: Voice) -> Iterator[Section]:
    replay = Replay(cast, say) if cast.count <= MOST_REPLAYED else None
    for node in cast.list_step_nodes():
        step = node - cast.count
        while replay and replay.done < step:
            replay.join()
        if node == cast.tree.root:
            title, blocks = say("star_title", step=step + 1), _work_out_star(cast, say, replay)
        else:
            a, b = map(cast.label, cast.children[node])
            title = say("join_title", step=step + 1, a=a, b=b)
            blocks = _work_out_join(replay, node) if replay else _outline_join(cast, say, node)
        yield Section(title, list(blocks), node)


def _outline_join(cast: Cast, say: Voice, node: int) -> Iterator[Block]:
    lengths = cast.tree.length[list(cast.children[node])].tolist()
    yield _show_join(cast, say, node)
    yield from _work_out_branches(cast, say, node, [[], []], lengths)


def _show_join(cast: Cast, say: Voice, node: int) -> Paragraph:
    a, b = map(cast.label, cast.children[node])
    members = cast.list_items(cast.members(node))
    return Paragraph(say("join", a=a, b=b, new=cast.label(node), members=members), "key")


def _work_out_branches(
    cast: Cast, say: Voice, node: int, workings: Sequence[list[Term]], lengths: Sequence[Value]
) -> Iterator[Block]:
    rows = zip(cast.children[node], workings, lengths, strict=True)
    yield Paragraph(say("lengths", new=cast.label(node)))
    yield Equations(*[[cast.of("L", x), *terms, *say.results(length)] for x, terms, length in rows])
    if min(lengths) < 0:
        yield Paragraph(say("negative"), "note")


def _work_out_join(replay: Replay, node: int) -> Iterator[Block]:
    cast, say, step = replay.cast, replay.say, node - replay.cast.count
    nodes, (a, b), left = cast.list_shown_nodes(step), cast.children[node], cast.count - step
    d, u = map_pairs(nodes, replay.distance), {x: replay.mean(x) for x in cast.sort_as_given(nodes)}
    yield tabulate(cast, say, say("distances"), d, new=node - 1 if step else None)
    yield Paragraph(say("nj_means", m=left))
    yield Equations(*(_work_out_mean(replay, x, list(u), left) for x in u))
    q = map_pairs(nodes, lambda x, y: replay.clean(d[x, y] - u[x] - u[y]))
    tied = matrices.find_ties(q, (a, b), max(abs(float(mean)) for mean in u.values()))
    yield tabulate(cast, say, say("matrix_q"), q, (a, b), tied, diagonal="·")
    names, numbers = (cast.of("d", a, b), cast.of("u", a), cast.of("u", b)), (d[a, b], u[a], u[b])
    terms = [say.math("{} − {} − {}", *parts) for parts in (names, numbers)]
    yield Equations([cast.of("Q", a, b), *terms, *say.results(q[a, b])])
    yield _show_join(cast, say, node)
    if len(tied) > 1:
        key = "tie_four" if left == 4 and len(tied) == 2 else "tie_names"
        reason = say(key if tied[0] == (a, b) else "tie_rounding")
        yield matrices.explain_tie(cast, say, tied, reason)
    forms = "({0} + {1} − {2}) / 2", "({0} + {2} − {1}) / 2"
    workings = [[say.math(form, *names), say.math(form, *numbers)] for form in forms]
    yield from _work_out_branches(cast, say, node, workings, replay.lengths())
    yield from _update_distances(replay, node, [c for c in u if c not in (a, b)])


def _work_out_mean(replay: Replay, x: int, nodes: list[int], left: int) -> list[Term]:
    say, mean = replay.say, replay.mean(x)
    total = say.total(replay.distance(x, y) for y in nodes if y != x)
    terms = [say.math("({}) / ({} − 2)", total, left)] if left <= _MOST_TERMS else []
    terms.append(say.math("{} / {}", mean * (left - 2), left - 2))
    return [replay.cast.of("u", x), *terms, *say.results(mean)]


def _update_distances(replay: Replay, node: int, others: list[int]) -> Iterator[Block]:
    cast, say, (a, b) = replay.cast, replay.say, replay.cast.children[node]
    lengths, weight = replay.lengths(), replay.weight()
    formula = "({ac} + {bc} − {ab}) / 2"
    if replay.variances is not None:
        yield from _work_out_weight(replay)
        formula = "{w} × ({ac} − {la}) + (1 − {w}) × ({bc} − {lb})"
    lines = []
    for c in others:
        pairs = {"ac": (a, c), "bc": (b, c), "ab": (a, b)}
        names = {key: cast.of("d", *pair) for key, pair in pairs.items()}
        names |= {"w": Term("λ"), "la": cast.of("L", a), "lb": cast.of("L", b)}
        numbers = {key: replay.distance(*pair) for key, pair in pairs.items()}
        numbers |= {"w": weight, "la": lengths[0], "lb": lengths[1]}
        lines.append([cast.of("d", node, c), *(say.math(formula, **x) for x in (names, numbers))])
    replay.join()
    for c, line in zip(others, lines, strict=True):
        line += say.results(replay.distance(node, c))
    yield from (Paragraph(say("new_distances")), Equations(*matrices.abridge(lines)))


def _work_out_weight(replay: Replay) -> Iterator[Block]:
    say, (free, parts) = replay.say, replay.free_weight()
    if not parts:
        yield Paragraph(say("weight_even"))
        return
    numbers = say.math("1 / 2 + ({} − {}) / (2 × {} × {})", *parts)
    yield Paragraph(say("weight", a=replay.cast.label(replay.pair[0])))
    yield Equations([Term("λ"), numbers, *say.results(free)])
    if not 0 <= free <= 1:
        yield Paragraph(say("weight_bounded", weight=replay.weight()))


def _work_out_star(cast: Cast, say: Voice, replay: Replay | None) -> Iterator[Block]:
    root = cast.tree.root
    x, y, z = nodes = cast.children[root]
    lengths, workings = cast.tree.length[list(nodes)].tolist(), [list[Term]() for _ in nodes]
    if replay:
        values = map_pairs(nodes, replay.distance)
        yield tabulate(cast, say, say("distances"), values, new=root - 1 if replay.done else None)
        for place, (own, p, q) in enumerate([(x, y, z), (y, x, z), (z, x, y)]):
            pairs = (own, p), (own, q), (p, q)
            names = [cast.of("d", *pair) for pair in pairs]
            numbers = [replay.distance(*pair) for pair in pairs]
            workings[place] = [say.math("({} + {} − {}) / 2", *parts) for parts in (names, numbers)]
            lengths[place] = replay.clean((numbers[0] + numbers[1] - numbers[2]) / 2)
    yield Paragraph(say("star", new=cast.label(root)), "key")
    yield from _work_out_branches(cast, say, root, workings, lengths)
