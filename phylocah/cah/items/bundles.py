"""Small bundles of similar items, with a floor under the distances between any two bundles.

A search for near items passes over each bundle whose floor is out of its reach. Any bundles give
the same result, and tight ones give it soon.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np

from phylocah.cah.items.condensed import STRIP_ROWS, by_strips, tall_panels
from phylocah.cah.ties import TOLERANCE
from phylocah.runtime.arrays import Floats, Ints

Block = Callable[[Ints, Ints], Floats]
Result = TypeVar("Result")

_HIGHEST = np.iinfo(np.int16).max  # of the floors that are kept; so small, they compare quickly


class Bundles(NamedTuple):
    numbers: Ints  # of each item's bundle; similar bundles have close numbers
    remoteness: Floats  # each item's mean distance to a few others
    floors: Block  # between bundles, in whole units
    item_floors: Block  # from bundles to single items: they are higher, and cost more
    unit: float = 1

    def cut_sections(self, items: Ints) -> list[Ints]:
        """Return places in `items`, bundle after bundle, as many as make one strip of floors.

        Each strip is sorted, as a spanning tree needs it, so that it is laid out only once.
        """
        line = np.argsort(self.numbers[items], kind="stable")
        firsts = np.flatnonzero(np.diff(self.numbers[items[line]], prepend=-1))
        sections = np.split(line, firsts[STRIP_ROWS::STRIP_ROWS])
        for section in sections:
            for start in range(0, len(section), STRIP_ROWS):
                section[start : start + STRIP_ROWS].sort()
        return sections

    def in_units(self, reach: Floats | float) -> Any:
        return np.floor(reach * (1 + TOLERANCE) / self.unit)


class Shortlist(NamedTuple):
    """Tells which of some columns a strip of rows must be compared with."""

    bundles: Bundles
    rows: Ints
    others: Ints  # the bundles of the columns
    floors: Any  # from the rows' bundles to those
    row_slots: Ints  # where each row's bundle is in `floors`
    column_slots: Ints

    def find_within(self, row_reach: Floats | float, column_reach: Floats | float = 0) -> Ints:
        """Return the places of the columns that may be within a row's reach, or their own."""
        own, theirs = map(self.bundles.in_units, (row_reach, column_reach))
        longest = _find_longest(own, self.row_slots, len(self.floors))
        is_near = (self.floors <= longest[:, None]).any(axis=0)
        is_near |= self.floors.min(axis=0) <= _find_longest(theirs, self.column_slots, len(is_near))
        near, least = np.flatnonzero(is_near), np.full(len(is_near), np.nan)
        for first, panel in tall_panels(self.bundles.item_floors, self.others[near], self.rows, 0):
            is_reached = (panel <= own).any(axis=1)
            least[near[first : first + len(panel)]] = np.where(is_reached, 0, panel.min(axis=1))
        return np.flatnonzero(least[self.column_slots] <= theirs)

    def find_likeliest(self, count: int) -> Ints:
        """Return the places of the columns in each row's `count` bundles of lowest floor."""
        is_near = np.zeros(len(self.others), dtype=bool)
        is_near[self.floors.argpartition(min(count, len(is_near)) - 1)[:, :count]] = True
        return np.flatnonzero(is_near[self.column_slots])


def _find_longest(reach: Any, slots: Ints, count: int) -> Any:
    longest = np.zeros(count)
    np.maximum.at(longest, slots, reach)
    return longest.clip(max=_HIGHEST).astype(np.int16)


def list_strips(bundles: Bundles, rows: Ints, columns: Ints) -> Iterator[tuple[slice, Shortlist]]:
    """Yield each strip of `rows`, which are one section, with its shortlist of the `columns`."""
    own, row_slots = np.unique(bundles.numbers[rows], return_inverse=True)
    is_used = np.bincount(bundles.numbers[columns]) > 0
    others, column_slots = np.flatnonzero(is_used), (is_used.cumsum() - 1)[bundles.numbers[columns]]
    floors = np.empty((len(own), len(others)), dtype=np.int16)
    for first, panel in tall_panels(bundles.floors, others, own, 0):
        floors[:, first : first + len(panel)] = panel.clip(max=_HIGHEST).astype(np.int16).T
    for start in range(0, len(rows), STRIP_ROWS):
        slots = row_slots[strip := slice(start, start + STRIP_ROWS)]
        part, slots = floors[slots.min() : slots.max() + 1], slots - slots.min()
        yield strip, Shortlist(bundles, rows[strip], others, part, slots, column_slots)


def by_shortlists(
    title: str,
    bundles: Bundles | None,
    rows: Ints,
    columns: Ints,
    work: Callable[[Ints, Shortlist | None], Result],
) -> Iterator[tuple[Ints, Result]]:
    """Yield each strip, as places in `rows`, and the `work` on it, done on all threads."""
    every = np.arange(len(rows))
    if bundles is None:
        yield from by_strips(title, len(rows), lambda at: (every[at], work(every[at], None)))
        return
    sections = bundles.cut_sections(rows)

    def work_on_section(which: slice) -> list[tuple[Ints, Result]]:
        places = sections[which.start]
        strips = list_strips(bundles, rows[places], columns)
        return [(places[at], work(places[at], shortlist)) for at, shortlist in strips]

    for results in by_strips(title, len(sections), work_on_section, 1):
        yield from results
