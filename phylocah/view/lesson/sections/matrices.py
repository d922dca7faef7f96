"""Tables of a value for each pair, and the square arrays on which steps are replayed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from phylocah.cah.items.members import strips
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.ties import TOLERANCE
from phylocah.runtime import memory
from phylocah.runtime.arrays import Ints
from phylocah.view.lesson.document import Cell, Mark, Paragraph, Table
from phylocah.view.lesson.labels import clip
from phylocah.view.lesson.nodes import MOST_ITEMS, Cast
from phylocah.view.lesson.wording import Term, Value, Voice

Numbers = NDArray[np.float64 | np.object_]  # the objects are fractions
Pair = tuple[int, int]

_WIDEST_HEADINGS, _MOST_TIES, _MOST_IN_LETTERS = 64, 6, 4


def read_square(pairs: Pairs, items: Sequence[int]) -> Numbers:
    """Return the distances between `items`: fractions if they are few and whole, else floats."""
    memory.require(8 * len(items) ** 2, "view.lesson-too-large")
    chosen, values = np.array(items), np.empty((len(items), len(items)))
    for rows in strips(np.arange(len(items)), len(items)):
        values[rows] = pairs.block(chosen[rows], chosen)
    return make_exact(values) if len(items) <= MOST_ITEMS else values


def make_exact(values: Numbers) -> Numbers:
    if (values % 1 == 0).all() and np.abs(values).max() < 1e12:
        return np.asarray(np.frompyfunc(Fraction, 1, 1)(values))
    return values


def map_pairs(nodes: Sequence[int], value: Callable[[int, int], Value]) -> dict[Pair, Value]:
    return {(x, y): value(x, y) for x, y in combinations(nodes, 2)}


def read_pairs(nodes: Sequence[int], values: Numbers | Ints) -> dict[Pair, Value]:
    return {(x, y): values[i, j] for (i, x), (j, y) in combinations(enumerate(nodes), 2)}


def measure_pairs(pairs: Pairs, items: Sequence[int]) -> dict[Pair, Value]:
    return read_pairs(items, read_square(pairs, items))


def find_ties(values: Mapping[Pair, Value], pair: Pair, scale: float = 0) -> list[Pair]:
    """Return the pairs with the value of `pair`, itself included, in the order of names."""
    margin = TOLERANCE * (scale or abs(float(values[pair])))
    return [other for other, value in values.items() if abs(float(value - values[pair])) <= margin]


def explain_tie(cast: Cast, say: Voice, pairs: Sequence[Pair], reason: str) -> Paragraph:
    texts = [f"({cast.label(x)}, {cast.label(y)})" for x, y in pairs[:_MOST_TIES]]
    listed = ", ".join([*texts, "…"] if len(pairs) > _MOST_TIES else texts)
    return Paragraph(f"{say('tie', pairs=listed)} {reason}", "note")


def abridge(lines: list[list[Term]]) -> list[list[Term]]:
    """Of many lines that follow one rule, leave the rule in letters to the first alone."""
    if len(lines) <= _MOST_IN_LETTERS:
        return lines
    return [lines[0], *([name, *numbers] for name, _, *numbers in lines[1:])]


def tabulate_items(
    cast: Cast,
    say: Voice,
    caption: str,
    titles: Sequence[str],
    values: Numbers | Sequence[Sequence[Value]],
    below: Sequence[tuple[str, Numbers]] = (),
) -> Table:
    """Return a row of `values` for each item that is shown, then the named rows `below`."""
    named = [*((cast.label(item), values[item]) for item in cast.excerpt), *below]
    rows = [["", *map(clip, titles)]]
    rows += [[name, *(say.decimal(x).text for x in row)] for name, row in named]
    caption = caption if cast.whole else say("excerpt", caption=caption)
    return Table.of_texts(caption, rows)


def tabulate(
    cast: Cast,
    say: Voice,
    caption: str,
    values: Mapping[Pair, Value],
    chosen: Pair | None = None,
    tied: Collection[Pair] = (),
    new: int | None = None,
    diagonal: str = "0",
) -> Table:
    """Return the lower half, in the order of the input. A wide one has its columns numbered."""
    nodes = cast.sort_as_given({node for pair in values for node in pair})
    labels = headings = [cast.label(node) for node in nodes]
    if max(map(len, labels)) > 7 and sum(len(label) + 2 for label in labels) > _WIDEST_HEADINGS:
        headings = [f"{number}." for number in range(1, len(nodes) + 1)]
        labels = [f"{number} {label}" for number, label in zip(headings, labels, strict=True)]

    def cell(x: int, y: int) -> Cell:
        pair = (x, y) if (x, y) in values else (y, x)
        mark: Mark = "tied" if pair in tied else "new" if new in pair else ""
        return Cell(say.decimal(values[pair]).text, "chosen" if pair == chosen else mark)

    rows = [
        [Cell(labels[row]), *(cell(other, node) for other in nodes[:row]), Cell(diagonal)]
        for row, node in enumerate(nodes)
    ]
    if sum(cast.sizes[node] for node in nodes) < cast.count and not cast.whole:
        caption = say("excerpt", caption=caption)
    return Table(caption, [[Cell(""), *map(Cell, headings)], *rows])
