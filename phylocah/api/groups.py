"""A barcode study: how far apart the members of known groups are, and the groups themselves."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from phylocah.cah.items.names import name_order
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.groups import Spread, histograms, spread_of
from phylocah.cah.ties import TOLERANCE
from phylocah.display import Tabular
from phylocah.io.tables.cells.delimited import Cell
from phylocah.io.tables.cells.numbers import is_unlabelled
from phylocah.messages import join_clauses, phrase
from phylocah.runtime.arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BINS = 50


@dataclass(frozen=True, eq=False, repr=False)
class GroupDistances(Tabular):
    """What `group_distances` returns. A mean is over pairs of samples."""

    pairs: Pairs
    groups: list[str]  # in the order of their names
    items: Ints  # those that have a group, group by group
    numbers: Ints  # the group of each
    spread: Spread

    def __repr__(self) -> str:
        return f"<GroupDistances: {self.description}>"

    @property
    def within(self) -> list[Any]:
        """The mean, the least and the largest distance inside groups; None with no such pair."""
        return self._figures(np.eye(len(self.groups), dtype=bool))

    @property
    def between(self) -> list[Any]:
        """The same, from one group to another."""
        return self._figures(~np.eye(len(self.groups), dtype=bool))

    @property
    def description(self) -> str:
        parts = [self.pairs.description, phrase("{n} {n:group|groups}", n=len(self.groups))]
        sides = {phrase("within"): self.within, phrase("between"): self.between}
        for side, (mean, least, most) in sides.items():
            if mean is not None:
                say = partial(phrase, side=side, mean=mean, least=least, most=most)
                parts.append(say("{side}: mean {mean:.4g}, from {least:.4g} to {most:.4g}"))
        if len(self.groups) > 1 and (closed := int((self._gaps() <= 0).sum())):
            parts.append(phrase("{n} with no barcode gap", n=closed))
        return join_clauses(parts)

    def rows(self) -> Iterator[list[Cell]]:
        """Yield a header, then a row for each group."""
        figures = [f"{side}_{f}" for side in ("within", "between") for f in ("mean", "min", "max")]
        yield ["group", "size", *figures, "nearest_group", "gap"]
        sizes, gaps = np.bincount(self.numbers).tolist(), self._gaps().tolist()
        for number, group in enumerate(self.groups):
            own = np.arange(len(self.groups)) == number
            within, between = self._figures((number, own)), self._figures((number, ~own))
            nearest = ~own & (self.spread.least[number] <= (between[1] or 0) * (1 + TOLERANCE))
            named = "; ".join(self.groups[other] for other in np.flatnonzero(nearest))
            gap = None if np.isnan(gaps[number]) else gaps[number]
            yield [group, sizes[number], *within, *between, named, gap]

    def pair_rows(self) -> Iterator[list[Cell]]:
        """Yield a header, then a row for each group with itself and with each later one."""
        yield ["group1", "group2", "pairs", "mean", "min", "max"]
        for one, other in zip(*np.triu_indices(len(self.groups)), strict=True):
            count = int(self.spread.pairs[one, other]) // (2 if one == other else 1)
            yield [self.groups[one], self.groups[other], count, *self._figures((one, [other]))]

    def plot(self, lang: str = "en") -> "Figure":
        """Return the barcode gap as a Matplotlib figure: over all pairs, and for each group."""
        from phylocah.view.plots.barcode_gap import plot_barcode_gap

        top = float(np.nanmax(self.spread.most, initial=0)) or 1.0
        edges = np.linspace(0, top, _BINS + 1)
        if (self.spread.total % 1 == 0).all():  # counts: as many whole values in each bar
            edges = np.arange(-0.5, top + np.ceil(top / _BINS), np.ceil(top / _BINS))
        counts = histograms(self.pairs, self.items, self.numbers, edges)
        widest, nearest = self.spread.most.diagonal(), self._nearest()
        return plot_barcode_gap(edges, counts, self.groups, widest, nearest, self.pairs.unit, lang)

    def _nearest(self) -> Floats:
        own = np.eye(len(self.groups), dtype=bool)
        return np.fmin.reduce(np.where(own, np.nan, self.spread.least), axis=1)

    def _gaps(self) -> Floats:
        return self._nearest() - self.spread.most.diagonal()

    def _figures(self, cells: Bools | tuple[Any, Any]) -> list[Any]:
        pairs, total, least, most = (table[cells] for table in self.spread)
        if not pairs.sum():
            return [None, None, None]
        return [float(x) for x in (total.sum() / pairs.sum(), np.nanmin(least), np.nanmax(most))]


def find_groups(values: Mapping[str, object], names: Iterable[str]) -> dict[str, str]:
    """Return the group of each name that has one."""
    texts = {name: str(values.get(name, "")).strip() for name in names}
    return {name: text for name, text in texts.items() if not is_unlabelled(text)}


def measure_groups(group_of: Mapping[str, str], pairs: Pairs) -> GroupDistances:
    distinct = list({group_of[name] for name in pairs.names if name in group_of})
    places = {distinct[k]: number for number, k in enumerate(name_order(distinct))}
    numbers = np.array([places.get(group_of.get(name, ""), -1) for name in pairs.names])
    items = pairs.order[np.argsort(numbers[pairs.order], kind="stable")]
    items = items[numbers[items] >= 0]
    spread = spread_of(pairs, items, numbers[items])
    return GroupDistances(pairs, list(places), items, numbers[items], spread)
