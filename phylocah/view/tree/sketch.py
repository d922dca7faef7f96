"""Decide what a drawing of a tree shows."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import warn
from phylocah.runtime.arrays import Floats
from phylocah.view.style.captions import Captions, make_printable
from phylocah.view.style.columns import (
    NO_VALUE,
    OTHER,
    Column,
    Scale,
    Symbol,
    list_texts,
    make_scale,
)
from phylocah.view.style.palette import ALERT, INK, MARK, NEW, NEW_MARK, cluster_colour
from phylocah.view.tree.alignment import Letters
from phylocah.view.tree.drawable import make_drawable
from phylocah.view.tree.folding import fold
from phylocah.view.tree.labels import Labels, says_already
from phylocah.view.tree.layout import find_window
from phylocah.view.tree.settings import PictureSettings
from phylocah.view.tree.support_texts import (
    describe_supports,
    find_weak_nodes,
    pick_clade_names,
    write_supports,
)

NO_ROOM = "supports or clade names left out for lack of room: {}"
# Among identical sequences, joining leaves branches this short, whose supports are only clutter.
_INVISIBLE = 1 / 2000
_MOST_NAMES = 150  # a tree of more rows has none, unless the user chose that number of rows
# Without names: more brackets become a strip, and smaller shares of the rows have no support.
_MOST_BRACKETS, _LEAST_SHARE = 60, 1 / 40


class Strip(NamedTuple):
    title: str
    scale: Scale
    shares: list[list[tuple[Symbol, int]]]  # how many tips of each row have each symbol


class Mark(NamedTuple):
    sign: str
    colour: str
    counts: list[int]  # how many tips of each row bear it
    meaning: str


class Sketch:
    heat: Floats | None = None
    letters: Letters | None = None

    def __init__(
        self, source: Tree | Dendrogram, options: PictureSettings, default_rows: int
    ) -> None:
        self.options, self.say = options, Captions(options.lang)
        self.circular = options.layout != "rectangular"  # what is beside the tips is a ring
        self.cuts = options.cuts if options.only_cluster is None else options.cuts[-1:]
        groups = list_texts(options.groups, source.names)
        whole = make_drawable(source.tree)
        if options.collapse_below and not whole.supports:
            warn("view.nothing-to-collapse")
        self.folded = fold(
            source,
            options.max_tips or default_rows,
            cut=self.cuts[-1] if self.cuts else None,
            aliases=options.aliases,
            groups=np.unique(["", *groups], return_inverse=True)[1][1:] if any(groups) else None,
            only_cluster=options.only_cluster,
            whole=whole,
            clades=options.fold,
            weak=find_weak_nodes(whole, options.collapse_below),
        )
        if options.ladderize:
            self.folded = self.folded.ladderize()
        if options.unit:
            self.folded = replace(self.folded, unit=options.unit)
        self.rows = self.folded.rows
        self.dotted = source.tree.without_kinship[self.folded.nodes]
        self.leaves = np.concatenate([row.leaves for row in self.rows])
        is_even = options.even_scale or options.layout == "unrooted"
        self.window = None if is_even else find_window(self.folded, self.cuts)
        self.whole = not any(row.folded for row in self.rows)
        self.nameless = options.hide_names or (
            not options.max_tips and len(self.rows) > _MOST_NAMES
        )
        columns = self._name_rows(groups, source.names)
        self.strips = self._make_strips({**options.strips, **columns}, source.names)
        self.marks = list(self._count_marks(source.names))
        self.notes, self.support_key = self._write_notes(whole)  # to write beside nodes
        self.several_supports, self._has_supports = len(whole.supports) > 1, bool(whole.supports)
        self._warn_of_unused_colours()

    @property
    def aligned(self) -> bool:
        """Whether the names start level with each other, and not at their tips."""
        if self.options.layout == "unrooted":
            return bool(self.cuts or self.brackets)  # which need a ring
        beside = self.cuts or self.strips or self.letters or self.heat is not None
        return bool(beside or self.circular)

    def _name_rows(self, groups: list[str], names: Sequence[str]) -> dict[str, Column]:
        """Find the labels and brackets. Return the groups as a column if they are too many."""
        title, species = self.options.groups_title, list_texts(self.options.species, names)
        shown = {species[leaf] for leaf in self.leaves}
        self._italics = set(
            map(make_printable, shown.union(groups if title.lower() == "species" else ()))
        )
        # One species for all is said once, in the key.
        self._sole = make_printable(*shown) if len(shown) == 1 else ""
        species = [""] * len(names) if self._sole else species
        if self.nameless and not (any(groups) or self.options.hide_names):
            title, groups = "species", species
        runs = sum(bool(group) for group, _ in groupby(groups[leaf] for leaf in self.leaves))
        is_strip = self.nameless and runs > _MOST_BRACKETS
        self._labels = Labels(self.folded, [] if is_strip else groups, species, self.say)
        self._is_open = self.nameless or all(r.title is not None for r in self.rows if r.folded)
        self.brackets = list(self._labels.find_brackets(self.nameless)) if self._is_open else []
        return {title: dict(zip(names, groups, strict=True))} if is_strip else {}

    def label(self, place: int, brackets: bool = True) -> tuple[str, str]:
        return self._labels.write(place, brackets and self._is_open)

    def list_marks(self, place: int) -> Iterator[tuple[str, str]]:
        """Yield the text and the colour of each mark that follows a row's name."""
        for sign, colour, counts, _ in self.marks:
            if count := counts[place]:
                yield (
                    f"{sign} {self.say.number(count)}" if self.rows[place].folded else sign,
                    colour,
                )

    def is_species(self, title: str) -> bool:
        """`title` may end in a number of tips, as "Aus bus (7)" does."""
        return title in self._italics or (title.rpartition(" (")[0] or title) in self._italics

    def list_signs(self) -> Iterator[tuple[str, str]]:
        """Yield each sign on the rows, or its name, and what it means."""
        say, options = self.say, self.options
        is_told = options.groups_title.lower() == "species" or says_already(
            self.rows[0].name, self._sole
        )
        if self._sole and not is_told:
            yield "", say("species of every tip: {}", self._sole)
        if options.collapse_below and self._has_supports:
            least = str(options.collapse_below)
            yield "", say("branches with a support under {} are collapsed", least)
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

    def colour_of(self, cluster: int) -> str:
        return self.options.colours.get(str(cluster)) or cluster_colour(cluster)

    def colours(self) -> list[str]:
        """Return each node's colour. The user's colour of a folded clade comes first."""
        colours = self._colour_branches()
        for place, row in enumerate(self.rows):
            colours[place] = self.options.colours.get(row.title or "", colours[place])
        return colours

    def _warn_of_unused_colours(self) -> None:
        if unused := set(self.options.colours):
            unused.difference_update(*(strip.scale.symbols for strip in self.strips))
            unused -= {row.title for row in self.rows}
            unused -= {
                str(n) for cut in self.cuts if not self.strips for n in np.unique(cut.labels)
            }
        if unused:
            warn("view.unused-colours", values=sorted(unused))

    def _colour_branches(self) -> list[str]:
        """Return that of each node's cluster, or of a category with all its tips.

        Beside metadata, clusters have none, so that a colour has one meaning.
        """
        tree = self.folded.tree
        if self.cuts and not self.strips:
            return self.folded.colours(self.colour_of)
        if self.cuts or not self.strips or self.strips[0].scale.kind != "categories":
            return [INK] * len(tree.parent)
        symbols = [row[0][0] if len(row) == 1 else NO_VALUE for row in self.strips[0].shares]
        for children in tree.children[len(tree) :]:
            below = {symbols[child] for child in children}
            symbols.append(below.pop() if len(below) == 1 else NO_VALUE)
        return [INK if symbol in (NO_VALUE, OTHER) else symbol.colour for symbol in symbols]

    def _make_strips(self, columns: Mapping[str, Column], names: Sequence[str]) -> list[Strip]:
        strips: list[Strip] = []
        for title, column in columns.items():
            values = list_texts(column, names)
            shown = (values[leaf] for leaf in self.leaves)
            earlier, own = [strip.scale for strip in strips], self.options.colours
            scale = make_scale(shown, self.say, earlier, title, own, shapes=not self.nameless)
            order = dict.fromkeys(scale.symbols.values())
            found = (Counter(scale.symbols[values[k]] for k in row.leaves) for row in self.rows)
            shares = [[(symbol, row[symbol]) for symbol in order if symbol in row] for row in found]
            strips.append(Strip(make_printable(title), scale, shares))
        return strips

    def _count_marks(self, names: Sequence[str]) -> Iterator[Mark]:
        new, marked, say = set(self.options.new), set(self.options.marked), self.say
        for sign, colour, some, meaning in (
            (NEW_MARK, NEW, new, say("new since the previous run")),
            (MARK, ALERT, marked, say("too many missing sites: its place is uncertain")),
        ):
            if any(counts := [sum(names[k] in some for k in row.leaves) for row in self.rows]):
                yield Mark(sign, colour, counts, meaning)

    def _write_notes(self, whole: Tree) -> tuple[dict[int, str], str]:
        """Return the text of some nodes, and what the supports among them are, if any."""
        least = self.options.min_support
        names, supports = pick_clade_names(whole), write_supports(whole, least)
        low, high = self.window or (0, self.folded.height)
        tree = self.folded.tree
        visible = tree.length > _INVISIBLE * (high - low)
        if self.options.layout == "unrooted" and len(sides := tree.children[-1]) == 2:
            # The two are one branch.
            visible[min(sides, key=lambda side: (side >= len(tree), tree.length[side]))] = False
        fewest = math.ceil(_LEAST_SHARE * len(tree)) if self.nameless else 1
        notes, has_supports = {}, False
        for place, node in enumerate(self.folded.nodes.tolist()):
            if tree.sizes[place] < fewest:
                continue
            is_titled = place < len(tree) and self.rows[place].title == names.get(node)
            support = supports.get(node, "") if visible[place] else ""
            has_supports |= bool(support)
            if text := f"{'' if is_titled else names.get(node, '')} {support}".strip():
                notes[place] = text
        limit = self.say(", on clades of {} tips or more", fewest) if fewest > 2 else ""
        return notes, describe_supports(whole, least, self.say) + limit if has_supports else ""
