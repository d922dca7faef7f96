"""Decide what a tree's picture shows. The result is small, whatever the size of the tree."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phylocah.cah.results.cuts import Partition
from phylocah.runtime.arrays import Floats
from phylocah.view.style.captions import Captions, printable
from phylocah.view.style.palette import GREY, INK, cluster_colour, cluster_shape, value_labels
from phylocah.view.tree.axis import Axis
from phylocah.view.tree.folding import MIXED, Folded, Row


class Symbol(NamedTuple):
    colour: str
    shape: str = "circle"


NO_VALUE = Symbol("#FFFFFF")
Shares = list[tuple[Symbol, int]]  # how many tips of a row have each symbol


@dataclass(frozen=True)
class Sketch:
    folded: Folded
    axis: Axis
    say: Captions
    circular: bool
    italic: bool
    cuts: tuple[Partition, ...]  # from the highest; the last one colours the branches
    unassigned: int  # samples that the tree leaves out
    shares: list[Shares]  # for each row; empty without groups
    legend: list[tuple[Symbol, str]]
    legend_title: str
    marked: list[int]  # for each row, how many of its tips
    heat: Floats | None

    def supported(self) -> list[int]:
        """Return the nodes with a support and a branch to write it on."""
        tree = self.folded.tree
        return np.flatnonzero((tree.length > 0) & ~np.isnan(tree.support)).tolist()

    def colours(self) -> list[str]:
        """Return each node's colour: its cluster's, or else that of a group with all its tips."""
        if self.cuts:
            labels = self.folded.clusters.tolist()
            return [INK if label == MIXED else cluster_colour(label) for label in labels]
        tree = self.folded.tree
        symbols = [row[0][0] if len(row) == 1 else NO_VALUE for row in self.shares]
        symbols = symbols or [NO_VALUE] * len(tree)
        for children in tree.children[len(tree) :]:
            below = {symbols[child] for child in children}
            symbols.append(below.pop() if len(below) == 1 else NO_VALUE)
        return [INK if s.colour in (NO_VALUE.colour, GREY) else s.colour for s in symbols]


def group_symbols(
    names: tuple[str, ...], rows: tuple[Row, ...], groups: Mapping[str, str], say: Captions
) -> tuple[list[Shares], list[tuple[Symbol, str]]]:
    """Return the symbols of each row, and the legend."""
    values = [str(groups.get(name, "")).strip() for name in names]
    counts = Counter(values)
    labels = value_labels(filter(None, values))
    symbols = {value: Symbol(cluster_colour(n), cluster_shape(n)) for value, n in labels.items()}
    titles = {symbol: printable(value) for value, symbol in symbols.items()}
    if rare := counts.keys() - labels.keys() - {""}:
        symbols |= dict.fromkeys(rare, Symbol(GREY))
        titles[Symbol(GREY)] = say("{} more", len(rare))
    if "" in counts:
        symbols[""], titles[NO_VALUE] = NO_VALUE, say("no value")
    of_tips = [symbols[value] for value in values]
    totals = Counter(of_tips)
    found = (Counter(of_tips[leaf] for leaf in row.leaves) for row in rows)
    return (
        [[(symbol, row[symbol]) for symbol in titles if symbol in row] for row in found],
        [(symbol, f"{title} ({say.number(totals[symbol])})") for symbol, title in titles.items()],
    )
