"""The nodes of a tree as a lesson names them, and the steps that it shows."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import chain

import numpy as np

from phylocah.cah.items.pairs import Pairs
from phylocah.cah.items.points import Points
from phylocah.cah.results.tree import Tree
from phylocah.runtime.arrays import Floats
from phylocah.view.lesson.labels import shorten_names
from phylocah.view.lesson.wording import Term, Value
from phylocah.view.style.captions import make_printable

MOST_ITEMS = 20  # with more, a lesson has its first and last steps only, on excerpts
FIRST_STEPS, LAST_STEPS, EXCERPT = 3, 5, 8
MOST_REPLAYED = 5_000  # a replay holds the square matrix

_LONGEST_SET, _MOST_LISTED = 22, 12
_WORD = re.compile(r"[^\W\d_]\w*")


def _find_fractions(weights: list[float]) -> list[Value]:
    """Return 1/6 for 0.1666…, if every weight is such a fraction."""
    fractions = [Fraction(weight).limit_denominator(1000) for weight in weights]
    return list(fractions) if list(map(float, fractions)) == weights else list(weights)


class Cast:
    """Nodes 0 to n-1 are the items, and step k, counted from the leaves, makes node n+k."""

    def __init__(self, tree: Tree, pairs: Pairs, weights: Floats | None) -> None:
        self.tree, self.pairs, self.count = tree, pairs, len(tree)
        self.whole = self.count <= MOST_ITEMS
        self.top_down = tree.method == "divisive"
        self.children = tree.children
        self.sizes: list[int] = tree.sizes.tolist()
        self.weighted = weights is not None
        self.weights: list[Value] = list(self.sizes)
        if weights is not None:
            self.weights = _find_fractions(weights.tolist()) if self.whole else weights.tolist()
            for a, b in self.children[self.count :]:
                self.weights.append(self.weights[a] + self.weights[b])
        self.ranks = tree.first_ranks
        # Bare numbers beside points would pass for their coordinates.
        numbers = tuple(map(str, range(1, self.count + 1)))
        self.numbered = isinstance(pairs.source, Points) and tree.names == numbers
        self.names = [f"P{name}" if self.numbered else name for name in tree.names]
        self._labels = shorten_names(self.names, self.ranks)
        self.shortened: dict[str, str] = {}  # the labels used so far that are not whole names

    def steps(self, total: int) -> list[range]:
        """Return the runs of steps to show, out of `total`."""
        if self.whole:
            return [range(total)]
        return [range(FIRST_STEPS), range(total - LAST_STEPS, total)]

    def list_step_nodes(self) -> list[int]:
        """Return the node that each step to be shown makes or splits."""
        steps = chain(*self.steps(self.tree.root + 1 - self.count))
        return [self.tree.root - step if self.top_down else self.count + step for step in steps]

    def alive(self, step: int) -> list[int]:
        """Return the nodes that stand before `step`, in the order of their first names."""
        made = self.count + step
        parent = self.tree.parent[:made]
        nodes = np.flatnonzero((parent >= made) | (parent < 0)).tolist()
        return sorted(nodes, key=self.ranks.__getitem__)

    def sort_as_given(self, nodes: Iterable[int]) -> list[int]:
        """Return `nodes` in the order of the input, each cluster in the place of its first item."""
        return sorted(nodes, key=lambda node: self.tree.leaves_under(node).min())

    def list_shown_nodes(self, step: int) -> list[int]:
        """Return those of the nodes that stand before `step` that a matrix shows."""
        nodes = self.alive(step)
        if self.whole or step >= FIRST_STEPS:
            return nodes
        ranks = {self.ranks[item] for item in self.excerpt}
        return [node for node in nodes if self.ranks[node] in ranks]

    @cached_property
    def excerpt(self) -> list[int]:
        """Every item if they are few, else those of the first steps and a few more."""
        if self.whole:
            return list(range(self.count))
        first = self.children[self.count : self.count + FIRST_STEPS]
        items = [node for children in first for node in children if node < self.count]
        return sorted(list(dict.fromkeys([*items, *range(EXCERPT)]))[:EXCERPT])

    def members(self, node: int) -> list[int]:
        return sorted(self.tree.leaves_under(node).tolist(), key=self.ranks.__getitem__)

    def label(self, node: int) -> str:
        if node < self.count:
            name = self.names[node]
            if name in self._labels:
                self.shortened[self._labels[name]] = make_printable(name)
            return self._labels.get(name, name)
        if self.as_sets:
            return "{" + ",".join(map(self.label, self.members(node))) + "}"
        return f"{self._prefix}{self.number(node)}"

    def number(self, node: int) -> int:
        """Return the step, counted from 1, that makes or splits `node`."""
        return self.tree.root + 1 - node if self.top_down else node - self.count + 1

    def list_items(self, items: list[int], most: int = _MOST_LISTED) -> str:
        labels = [self.label(item) for item in items[:most]]
        return "{" + ", ".join([*labels, "…"] if len(items) > most else labels) + "}"

    def describe(self, node: int) -> str:
        """Return a label, with the members if it does not tell them."""
        if node < self.count or self.as_sets:
            return self.label(node)
        return f"{self.label(node)} = {self.list_items(self.members(node))}"

    def label_with_size(self, node: int) -> str:
        """Return a label, with the number of items if there are several."""
        return self.label(node) + (f" ({self.sizes[node]})" if node >= self.count else "")

    def of(self, symbol: str, *nodes: int) -> Term:
        """Return d(A, B), g(A) or the like."""
        labels = Term.join(", ", (Term.of_name(self.label(node)) for node in nodes))
        return Term(f"{symbol}({labels.text})")

    @cached_property
    def as_sets(self) -> bool:
        """Whether clusters are written {A,B}, which takes short and plain names."""
        names = self.names
        short = sum(map(len, names)) + self.count < _LONGEST_SET
        return self.tree.rooted and short and all(map(_WORD.fullmatch, names))

    @cached_property
    def _prefix(self) -> str:
        prefix = "G" if self.tree.rooted else "U"
        while any(re.fullmatch(prefix + r"\d+", name) for name in self.tree.names):
            prefix += prefix[0]
        return prefix
