"""Where the lines of the tree go, and what the figures show at each step."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.runtime.arrays import Ints
from phylocah.view.lesson.document import Document, Drawing, Paragraph, Section
from phylocah.view.lesson.nodes import MOST_ITEMS, Cast
from phylocah.view.style import palette
from phylocah.view.tree.layout import Ruler, assign_rows, list_round_values

WIDTH, NAME_SIZE = 400, 14  # of a figure and of its names, as in figures.css
_SPAN_WITH_LENGTHS = 220  # from the root to the furthest tip: the names then fit on a phone


class Fork(NamedTuple):
    """A node with the branches to its children, each of which ends at an (x, y)."""

    node: int
    x: float
    y: float
    ends: list[tuple[float, float]]
    label: str
    above: bool  # the label's side: away from its sister, so that no line crosses it


class Name(NamedTuple):
    """What is written after a tip or, in the tree with lengths, after any node."""

    x: float
    y: float
    text: str
    length: str = ""  # of its branch
    middle: float | None = None  # of that branch, if the length has room there


class Plan:
    """The tree's top: x runs from 0 at the root to 1 at the furthest tip, y counts the rows.

    A dendrogram is drawn in levels, or in heights if its branches show their `lengths`. In that
    case forks too have a row each, so that no text can meet another, however short the branches.
    """

    def __init__(self, document: Document, lengths: bool = False) -> None:
        cast, say, tree = document.cast, document.say, document.tree
        self.first = max(0, cast.count - MOST_ITEMS)  # earlier steps are hidden inside the tips
        tips = sorted(cast.alive(self.first), key=lambda node: cast.tree.starts[node])
        rooted, cut = isinstance(tree, Dendrogram), None if lengths else document.cut
        values, title = cast.tree.depths, "length"
        if rooted and lengths:
            values, title = values.max() - values, "height"
        elif isinstance(tree, Dendrogram):
            values = np.concatenate([np.zeros(cast.count + self.first), tree.levels[self.first :]])
            title = "level"
        rows = assign_rows(cast.tree, tips, cast.count + self.first)
        if lengths:
            rows = _give_every_node_a_row(cast, rows)
        span = max(values[list(rows)].max(), cut.level if cut else 0) or 1.0
        across = Ruler(span, from_tips=rooted).place
        at = {node: (across(values[node]), row) for node, row in rows.items()}
        self.forks: list[Fork] = []
        for node in range(cast.count + self.first, cast.tree.root + 1):
            label = say.decimal(values[node]).text if rooted else cast.label(node)
            ends = [at[child] for child in cast.children[node]]
            above = node == cast.tree.root or rows[node] <= rows[int(cast.tree.parent[node])]
            self.forks.append(Fork(node, *at[node], ends, "" if lengths else label, above))
        self.lengths, self.names = (
            lengths,
            [Name(*at[tip], cast.label_with_size(tip)) for tip in tips],
        )
        if lengths:
            self.names = [_name_with_length(document, node, at) for node in at]
        self.rows = len(self.names)
        ticks = list_round_values(span, 4 if 0.05 < span < 10_000 else 2)  # long numbers need room
        self.ticks = [(across(value), say.decimal(value).text) for value in ticks]
        self.title = say.captions.with_unit(say(title), cast.pairs.unit)
        self.cut = across(cut.level) if cut else None
        # The room that the page leaves on either side of the branches.
        self.margin = 8 + max(estimate_width(fork.label) for fork in self.forks)
        if lengths:
            self.margin += estimate_width(min(self.ticks)[1]) / 2
            self.span: float = _SPAN_WITH_LENGTHS
            right = max(
                self.span * x + estimate_width(name + f"  L = {length}" * (middle is None))
                for x, _, name, length, middle in self.names
            )
        else:
            names = max(estimate_width(name.text) for name in self.names)
            self.span = max(170, WIDTH - self.margin - 8 - names)
            right = self.span + names
        self.width = self.margin + right + 8


def _name_with_length(document: Document, node: int, at: Mapping[int, tuple[float, float]]) -> Name:
    cast, (x, y) = document.cast, at[node]
    start, _ = at.get(int(cast.tree.parent[node]), (x, y))
    length = document.say.decimal(cast.tree.length[node]).text if node != cast.tree.root else ""
    fits = estimate_width(length) <= _SPAN_WITH_LENGTHS * (x - start) - 4
    return Name(x, y, cast.label(node), length, (start + x) / 2 if fits else None)


def _give_every_node_a_row(cast: Cast, nodes: Iterable[int]) -> dict[int, float]:
    """Put each fork between the tips of its first child and those of its second."""

    def place(node: int) -> float:
        starts = cast.tree.starts
        return starts[node] if node < cast.count else starts[cast.children[node][1]] - 0.5

    return {node: row for row, node in enumerate(sorted(nodes, key=place))}


def estimate_width(text: str) -> float:
    """Return enough room for a name in any usual font. The page cannot know its reader's."""
    return NAME_SIZE * sum(map(_estimate_letter, text))


def _estimate_letter(letter: str) -> float:
    if letter in " ,.:;'|()-Iijlrtf":
        return 0.42
    if letter in "MWmw" or not (letter.isalnum() or letter == "_") or ord(letter) > 0xFF:
        return 1.05
    return 0.8 if letter.isupper() else 0.65


@dataclass(frozen=True)
class Moment:
    """The state of the clustering at the end of a section."""

    document: Document
    section: Section

    @property
    def is_last(self) -> bool:
        return self.section is self.document.sections[-1]

    @property
    def merges(self) -> int:
        """How many of the tree's merges hold."""
        cast, cut, node = self.document.cast, self.document.cut, self.section.node
        if node is not None:
            return node - cast.count + (not cast.top_down)
        if self.is_last and cut:
            return cut.merges
        return 0 if self.is_last == cast.top_down else cast.tree.root + 1 - cast.count

    @property
    def lead(self) -> int:
        """How many blocks come before the figures: those that lead to the step's decision."""
        blocks = self.section.blocks
        if self.section.node is None:
            return 0 if self.is_last else len(blocks)
        keys = (isinstance(block, Paragraph) and block.role == "key" for block in blocks)
        return 1 + list(keys).index(True)

    @property
    def counter(self) -> str:
        """Which step this is out of all, as its title numbers it; nothing for another section."""
        cast, node = self.document.cast, self.section.node
        return "" if node is None else f"{cast.number(node)} / {cast.tree.root + 1 - cast.count}"

    def has_tree(self, plan: Plan) -> bool:
        if self.is_last:
            return Drawing() in self.section.blocks
        return self.document.cast.top_down or self.merges >= plan.first

    def shows(self, node: int) -> bool:
        cast = self.document.cast
        return self.is_last or (node < cast.count + self.merges) != cast.top_down

    def is_named(self, node: int) -> bool:
        """Tell whether the drawing names this cluster, for a reader to find it in the matrix."""
        cast, own = self.document.cast, self.section.node
        if own is None or cast.as_sets:
            return node == cast.tree.root and not cast.tree.rooted
        return node == own or (not cast.top_down and cast.tree.parent[node] > own)

    @cached_property
    def clusters(self) -> Ints:
        """For each item, the standing node that holds it."""
        cast = self.document.cast
        nodes = np.array(cast.alive(self.merges))
        nodes = nodes[cast.tree.starts[nodes].argsort()]
        return np.repeat(nodes, cast.tree.sizes[nodes])[cast.tree.starts[: cast.count]]

    def colour(self, node: int) -> str:
        """Return the colour of the cluster that holds `node`; ink above the clusters."""
        cast, cut = self.document.cast, self.document.cut
        item = cast.pairs.order[cast.ranks[node]]
        if node >= cast.count + self.merges or (self.is_last and not cut):
            return palette.INK
        if self.is_last and cut:
            return palette.cluster_colour(int(cut.labels[item]))
        if (cluster := int(self.clusters[item])) < cast.count:
            return palette.INK
        return palette.cluster_colour(self._find_lineage(cluster))

    def _find_lineage(self, node: int) -> int:
        """Return a number that a cluster inherits from its larger part, so that colours last."""
        cast = self.document.cast
        if not cast.whole:
            return 1 + self._clusters_by_size.index(node)
        while cast.sizes[node] > 2:
            node = max(cast.children[node], key=cast.sizes.__getitem__)
        return cast.sizes[: node + 1].count(2)

    @cached_property
    def _clusters_by_size(self) -> list[int]:
        nodes, sizes = np.unique(self.clusters, return_counts=True)
        return nodes[np.argsort(-sizes, kind="stable")].tolist()
