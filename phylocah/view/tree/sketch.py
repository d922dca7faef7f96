"""Decide what a drawing of a tree shows."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.runtime.arrays import Floats
from phylocah.view.style.captions import Captions, printable
from phylocah.view.style.palette import GREY, INK, cluster_colour, cluster_shape, value_labels
from phylocah.view.tree.folding import Row, fold

LOADED = b"Qt has loaded\n"  # the process that paints a sketch writes this before its answer


class Symbol(NamedTuple):
    colour: str
    shape: str = "circle"


NO_VALUE = Symbol("#FFFFFF")
Shares = list[tuple[Symbol, int]]  # how many tips of a row have each symbol


@dataclass(frozen=True)
class Options:
    cuts: Sequence[Partition] = ()  # from the highest; the last one colours the branches
    unassigned: int = 0  # samples that the tree leaves out
    layout: str = "rectangular"
    groups: Mapping[str, str] | None = None  # a value for each tip, to colour it by
    groups_title: str = ""
    heatmap: bool = False
    italic: bool = False
    marked: Collection[str] = ()  # the tips with too many missing sites
    aliases: Mapping[str, str] | None = None  # what to print in place of some names
    max_tips: int | None = None  # a larger tree is folded to this many rows
    lang: str = "en"


class Sketch:
    heat: Floats | None = None

    def __init__(self, tree: Tree | Dendrogram, options: Options, default_rows: int) -> None:
        self.options, self.cuts, self.say = options, options.cuts, Captions(options.lang)
        most = default_rows if options.max_tips is None else options.max_tips
        self.folded = fold(tree, most, self.cuts[-1] if self.cuts else None, options.aliases)
        self.rows, self.circular = self.folded.rows, options.layout.lower() == "circular"
        marked = set(options.marked)
        self.marked = [sum(tree.names[leaf] in marked for leaf in row.leaves) for row in self.rows]
        self.shares, self.legend = _symbols(tree.names, self.rows, options.groups, self.say)

    def signs(self) -> Iterator[tuple[str, str]]:
        """Yield the name and the meaning of each sign on the rows."""
        if any(row.folded and row.branches == 1 for row in self.rows):
            yield "clade", self.say("folded clade, to its furthest tip")
        if any(row.branches > 1 for row in self.rows):
            yield "bundle", self.say("neighbouring branches drawn as one (not a clade)")
        if any(self.marked):
            yield "mark", self.say("too many missing sites: its place is uncertain")

    def supported(self) -> list[int]:
        """Return the nodes with a support and a branch to write it on."""
        tree = self.folded.tree
        return np.flatnonzero((tree.length > 0) & ~np.isnan(tree.support)).tolist()

    def colours(self) -> list[str]:
        """Return each node's colour: its cluster's, or else that of a group with all its tips."""
        if self.cuts:
            return self.folded.colours()
        tree = self.folded.tree
        symbols = [row[0][0] if len(row) == 1 else NO_VALUE for row in self.shares]
        symbols = symbols or [NO_VALUE] * len(tree)
        for children in tree.children[len(tree) :]:
            below = {symbols[child] for child in children}
            symbols.append(below.pop() if len(below) == 1 else NO_VALUE)
        return [INK if s.colour in (NO_VALUE.colour, GREY) else s.colour for s in symbols]


def _symbols(
    names: tuple[str, ...], rows: tuple[Row, ...], groups: Mapping[str, str] | None, say: Captions
) -> tuple[list[Shares], list[tuple[Symbol, str]]]:
    """Return the symbols of each row, and the legend."""
    if not groups:
        return [], []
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
