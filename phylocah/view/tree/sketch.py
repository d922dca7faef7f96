"""Decide what a drawing of a tree shows."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.runtime.arrays import Floats
from phylocah.view.style.captions import Captions, printable
from phylocah.view.style.columns import NO_VALUE, OTHER, Column, Scale, Symbol, scale_of, texts_of
from phylocah.view.style.palette import ALERT, INK, MARK, NEW, NEW_MARK
from phylocah.view.tree.drawable import make_drawable
from phylocah.view.tree.folding import fold
from phylocah.view.tree.layout import window_of
from phylocah.view.tree.support_texts import (
    MinSupport,
    describe_supports,
    pick_clade_names,
    write_supports,
)

LOADED = b"Qt has loaded\n"  # the process that paints a sketch writes this before its answer

NO_ROOM = "supports or clade names left out for lack of room: {}"
# Among identical sequences, joining leaves branches this short, whose supports are only clutter.
_INVISIBLE = 1 / 2000
_MOST_MIXED = 2  # groups named on one row


@dataclass(frozen=True)
class PictureSettings:
    cuts: Sequence[Partition] = ()  # from the highest; the last one colours the branches
    unassigned: int = 0  # samples that the tree leaves out
    only_cluster: int | None = None  # of the last cut
    layout: str = "rectangular"
    strips: Mapping[str, Column] = field(default_factory=dict)  # to show in colour, by title
    groups: Column = field(default_factory=dict)  # to bracket and name
    aliases: Column = field(default_factory=dict)  # to print in place of names
    marked: Collection[str] = ()  # the tips with too many missing sites
    new: Collection[str] = ()  # since an earlier run
    heatmap: bool = False
    italic: bool = False
    italic_groups: bool = False
    max_tips: int | None = None  # a larger tree is folded to this many rows
    min_support: MinSupport = 0
    ladderize: bool = False
    scale_bar: bool = False
    even_scale: bool = False  # never compress a part of the axis
    width: float | None = None  # in points, as is the next
    font_size: float | None = None
    unit: str = ""  # in place of the tree's own
    lang: str = "en"


class Strip(NamedTuple):
    title: str
    scale: Scale
    shares: list[list[tuple[Symbol, int]]]  # how many tips of each row have each symbol


class Mark(NamedTuple):
    sign: str
    colour: str
    counts: list[int]  # how many tips of each row bear it
    meaning: str


class Bracket(NamedTuple):
    first: int
    rows: int
    name: str
    clade: bool  # false if some branch joins a part of it to other tips


class Painted(NamedTuple):
    """The answer of the process that paints a sketch."""

    picture: bytes  # empty if it does not fit in the width that was asked
    width: float  # in points: what it takes, or would need
    missing_glyphs: str = ""
    left_out: int = 0  # notes that found no room


class Sketch:
    heat: Floats | None = None

    def __init__(
        self, source: Tree | Dendrogram, options: PictureSettings, default_rows: int
    ) -> None:
        self.options, self.say = options, Captions(options.lang)
        self.circular = options.layout.lower() == "circular"
        self.cuts = options.cuts if options.only_cluster is None else options.cuts[-1:]
        groups = texts_of(options.groups, source.names)
        whole = make_drawable(source.tree)
        self.folded = fold(
            source,
            default_rows if options.max_tips is None else options.max_tips,
            self.cuts[-1] if self.cuts else None,
            options.aliases,
            np.unique(["", *groups], return_inverse=True)[1][1:] if any(groups) else None,
            options.only_cluster,
            whole,
        )
        if options.ladderize:
            self.folded = self.folded.ladderize()
        if options.unit:
            self.folded = replace(self.folded, unit=options.unit)
        self.rows = self.folded.rows
        self.dotted = source.tree.without_kinship[self.folded.nodes]
        self.leaves = np.concatenate([row.leaves for row in self.rows])
        self.window = None if options.even_scale else window_of(self.folded, self.cuts)
        self._held = [Counter(printable(groups[leaf]) for leaf in row.leaves) for row in self.rows]
        self.groups = [next(iter(held)) if len(held) == 1 else "" for held in self._held]
        self.whole = not any(row.folded for row in self.rows)
        self.brackets = list(self._brackets()) if self.whole else []
        self.strips = self._strips(source.names)
        self.marks = list(self._marks(source.names))
        self.notes, self.support_key = self._write_notes(whole)  # to write beside nodes
        self.several_supports = len(whole.supports) > 1

    def label(self, place: int) -> tuple[str, str]:
        """Return what a row is, and its name or one of its names; either may be empty.

        A whole tree has brackets for its groups. In a folded one, each row names its own.
        """
        row, group = self.rows[place], self.groups[place]
        if not row.folded:
            return "" if self.brackets else group, row.name
        if group:
            return f"{group} ({self.say.number(len(row.leaves))})", ""
        return row.size(self.say), self._mixture(place) or f"{row.name}, …"

    def _mixture(self, place: int) -> str:
        """Return the commonest groups of a row that holds several, as "Aus (26), Bus (4)"."""
        held = self._held[place]
        named = sorted(filter(None, held), key=lambda group: (-held[group], group))[:_MOST_MIXED]
        parts = [f"{group} ({self.say.number(held[group])})" for group in named]
        return ", ".join([*parts, "…"] if 0 < len(named) < len(held) else parts)

    def signs(self) -> Iterator[tuple[str, str]]:
        """Yield each sign on the rows, or its name, and what it means."""
        say, options = self.say, self.options
        if any(row.folded and row.branches == 1 for row in self.rows):
            yield "clade", say("folded clade, to its furthest tip")
        if any(row.branches > 1 for row in self.rows):
            yield "bundle", say("neighbouring branches drawn as one (not a clade)")
        if self.dotted.any():
            yield "dotted", say("no kinship can be detected across this branch")
        yield from ((mark.sign, mark.meaning) for mark in self.marks)
        if options.only_cluster is not None:
            counts = len(self.leaves), len(self.cuts[0].labels)
            yield "", say("cluster {} only: {} of {} tips", str(options.only_cluster), *counts)
        elif options.unassigned:
            yield "", say("unassigned, and not in this tree: {}", options.unassigned)

    def colours(self) -> list[str]:
        """Return each node's colour: its cluster's, or that of a category with all its tips.

        Beside metadata, clusters have none, so that a colour has one meaning.
        """
        tree = self.folded.tree
        if self.cuts and not self.strips:
            return self.folded.colours()
        if self.cuts or not self.strips or self.strips[0].scale.kind != "categories":
            return [INK] * len(tree.parent)
        symbols = [row[0][0] if len(row) == 1 else NO_VALUE for row in self.strips[0].shares]
        for children in tree.children[len(tree) :]:
            below = {symbols[child] for child in children}
            symbols.append(below.pop() if len(below) == 1 else NO_VALUE)
        return [INK if symbol in (NO_VALUE, OTHER) else symbol.colour for symbol in symbols]

    def _brackets(self) -> Iterator[Bracket]:
        tree, stop = self.folded.tree, 0
        starts, stops = tree.starts, tree.starts + tree.sizes
        for name, members in groupby(self.groups):
            start, stop = stop, stop + len(list(members))
            before = (starts < start) & (start < stops) & (stops < stop)
            after = (start < starts) & (starts < stop) & (stop < stops)
            # The order of identical tips is arbitrary, and says nothing against a group.
            if name:
                yield Bracket(start, stop - start, name, not tree.length[before | after].any())

    def _strips(self, names: Sequence[str]) -> list[Strip]:
        strips: list[Strip] = []
        for title, column in self.options.strips.items():
            values = texts_of(column, names)
            shown = (values[leaf] for leaf in self.leaves)
            scale = scale_of(shown, self.say, [strip.scale for strip in strips])
            order = dict.fromkeys(scale.symbols.values())
            found = (Counter(scale.symbols[values[k]] for k in row.leaves) for row in self.rows)
            shares = [[(symbol, row[symbol]) for symbol in order if symbol in row] for row in found]
            strips.append(Strip(printable(title), scale, shares))
        return strips

    def _marks(self, names: Sequence[str]) -> Iterator[Mark]:
        for sign, colour, some, meaning in (
            (NEW_MARK, NEW, set(self.options.new), "new since the previous run"),
            (
                MARK,
                ALERT,
                set(self.options.marked),
                "too many missing sites: its place is uncertain",
            ),
        ):
            if any(counts := [sum(names[k] in some for k in row.leaves) for row in self.rows]):
                yield Mark(sign, colour, counts, self.say(meaning))

    def _write_notes(self, whole: Tree) -> tuple[dict[int, str], str]:
        """Return the text of some nodes, and what the supports among them are, if any."""
        least = self.options.min_support
        names, supports = pick_clade_names(whole), write_supports(whole, least)
        low, high = self.window or (0, self.folded.height)
        visible = self.folded.tree.length > _INVISIBLE * (high - low)
        notes, has_supports = {}, False
        for place, node in enumerate(self.folded.nodes.tolist()):
            support = supports.get(node, "") if visible[place] else ""
            has_supports |= bool(support)
            if text := f"{names.get(node, '')} {support}".strip():
                notes[place] = text
        return notes, describe_supports(whole, least, self.say) if has_supports else ""
