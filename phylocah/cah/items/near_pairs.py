"""Distances that are known for the near pairs only, as a list of pairs gives them."""

from collections.abc import Iterable
from copy import copy
from math import comb

import numpy as np

from phylocah.cah.items.matrix import MAX_DISTANCE, refuse_distance
from phylocah.cah.items.names import check_names
from phylocah.cah.items.pairs import NO_LINK, Pairs
from phylocah.errors import PhylocahError, warn
from phylocah.messages import phrase
from phylocah.runtime.arrays import Floats, Ints


class NearPairs(Pairs):
    """Some pairs with their distances. The others are only known to be farther apart.

    That is enough for single linkage under a threshold, through `links`, and for nothing else.
    """

    kind, only_near = "pairs", True

    def __init__(
        self, names: Iterable[object], firsts: Ints, seconds: Ints, values: Floats
    ) -> None:
        """Take each pair once, as the places of its two items among `names`."""
        self.names = check_names(names := list(names), len(names))
        self._count, self.largest = len(values), float(values.max(initial=0))
        if (wrong := np.flatnonzero((values < 0) | (values > MAX_DISTANCE))).size:
            first, second = self.names[firsts[wrong[0]]], self.names[seconds[wrong[0]]]
            raise refuse_distance(first, second, values[wrong[0]])
        owners = np.concatenate([firsts, seconds])
        order = np.argsort(owners, kind="stable")
        self._starts = np.searchsorted(owners[order], np.arange(len(self) + 1))
        self._partners = np.concatenate([seconds, firsts])[order]
        self._values = np.tile(values + 0.0, 2)[order]
        self._unlisted = np.nan

    @property
    def description(self) -> str:
        return phrase("{n} {n:item|items}, {m} near {m:pair|pairs}", n=len(self), m=self._count)

    def take(self, rows: Ints) -> "NearPairs":
        taken = NearPairs(self.names.take(rows), *self._list_among(rows))
        taken.largest = self.largest
        return taken

    def shortest_pairs(self, items: Ints) -> tuple[Ints, Ints, Floats] | None:
        if not self._unlisted > self.largest:
            return None
        # All the unlisted pairs tie, so those of the first item are the ones that get taken.
        later = np.arange(1, len(items))
        firsts, seconds, values = self._list_among(items)
        values = np.append(values, np.full(len(later), self._unlisted))
        return np.append(firsts, np.zeros_like(later)), np.append(seconds, later), values

    def _list_among(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        places = np.full(len(self), -1)
        places[rows] = np.arange(len(rows))
        firsts, seconds = np.repeat(places, np.diff(self._starts)), places[self._partners]
        kept = (firsts >= 0) & (firsts < seconds)
        return firsts[kept], seconds[kept], self._values[kept]

    def links(self, threshold: float) -> Pairs:
        # A list is cut at a round distance, which the largest of many pairs comes close to.
        if threshold > self.largest * (1 + min(0.1, 5 / max(1, self._count))):
            raise PhylocahError("items.list-too-short", largest=self.largest, threshold=threshold)
        if threshold > self.largest:
            warn("items.unlisted-are-far", largest=self.largest, threshold=threshold)
        return self._with_unlisted_at(NO_LINK)

    def as_measured(self) -> Pairs:
        return self._with_unlisted_at(np.nan)

    def _with_unlisted_at(self, distance: float) -> Pairs:
        linked = copy(self)
        linked._unlisted = distance
        return linked

    def known_block(self, rows: Ints, columns: Ints) -> Floats:
        """The unlisted pairs are the far ones, so a mean or a maximum without them would be low."""
        return self.as_measured().block(rows, columns)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        distinct, places = np.unique(columns, return_inverse=True)
        block = np.full((len(rows), len(distinct) + 1), self._unlisted)  # one more, for the others
        counts = self._starts[rows + 1] - self._starts[rows]
        skipped = np.repeat(self._starts[rows] - (counts.cumsum() - counts), counts)
        listed = np.arange(len(skipped)) + skipped

        def column_of(items: Ints) -> Ints:
            at = np.searchsorted(distinct, items)
            return np.where(np.append(distinct, -1)[at] == items, at, len(distinct))

        lines = np.arange(len(rows))
        block[np.repeat(lines, counts), column_of(self._partners[listed])] = self._values[listed]
        block[lines, column_of(rows)] = 0
        block = block.take(places, axis=1)
        if np.isnan(self._unlisted) and np.isnan(block).any():
            row, column = np.argwhere(np.isnan(block))[0]
            raise self._refuse_missing(rows[row], columns[column])
        return block

    def _refuse_missing(self, one: int, other: int) -> PhylocahError:
        return PhylocahError(
            "items.pairs-missing",
            listed=self._count,
            pairs=comb(len(self), 2),
            count=len(self),
            one=self.names[one],
            other=self.names[other],
            largest=self.largest,
        )
