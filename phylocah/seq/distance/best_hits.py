"""Each sample's nearest others, as a list of pairs."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

import numpy as np

from phylocah.cah.items.condensed import panels
from phylocah.cah.ties import NO_RANK, rank
from phylocah.errors import warn
from phylocah.runtime.arrays import Ints
from phylocah.seq.distance.pair_list import HEADER, PairList
from phylocah.seq.distance.sample_pairs import SamplePairs


class BestHits(PairList):
    """For each row its `count` nearest columns, the closest first, and of equals the earlier."""

    def __init__(
        self,
        pairs: SamplePairs,
        rows: Ints,
        columns: Ints,
        max_distance: float | None,
        count: int,
        metadata: Mapping[str, Mapping[str, str]],
    ) -> None:
        self._hits, self._metadata, self._tied = count, metadata, dict[str, int]()
        super().__init__(pairs, rows, columns, max_distance)
        if none := sorted({pairs.names[row] for row in rows} - self._tied.keys()):
            warn("distance.no-hit", count=len(none), names=none)

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Yield a header, then the hits. `more_tied` counts those as near as the last, unlisted."""
        own = (*HEADER, "more_tied")
        yield *own, *(f"{t} (metadata)" if t in own else t for t in self._metadata)
        for name, hits in groupby(self, key=lambda hit: hit[0]):
            listed = list(hits)
            for hit in listed:
                tied = self._tied[name] if hit is listed[-1] else 0
                yield *hit, tied, *(values.get(hit[1]) for values in self._metadata.values())

    def _near(self, rows: Ints, columns: Ints, upper_half: bool) -> Any:
        block = np.hstack([panel for _, panel in panels(self.pairs.known_block, rows, columns)])
        near = (block <= self._limit) & (rows[:, None] != columns)
        ranks = np.where(near, rank(block.view(np.int64)), NO_RANK)
        last = min(self._hits, len(columns)) - 1
        down, across = np.nonzero(near & (ranks <= np.partition(ranks, last)[:, [last]]))
        order = np.lexsort((ranks[down, across], down))
        down, across = down[order], across[order]
        for row, found in zip(*np.unique(down, return_counts=True), strict=True):
            self._tied[self.pairs.names[rows[row]]] = max(0, int(found) - self._hits)
        best = np.arange(len(down)) - np.searchsorted(down, down) < self._hits
        return self._records(rows, columns, block, down[best], across[best])
