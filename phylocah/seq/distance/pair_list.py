"""Pairs of samples as a list, found with no matrix."""

import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np

from phylocah.cah.items.condensed import STRIP_ROWS, by_strips, panels
from phylocah.cah.results.cuts import widen
from phylocah.display import Tabular
from phylocah.errors import PhylocahError
from phylocah.messages import phrase
from phylocah.runtime.arrays import Floats, Ints
from phylocah.seq.distance.sample_pairs import SamplePairs

HEADER = "name1", "name2", "distance", "differences", "sites"

_PAIR = np.dtype(
    [("row", "i4"), ("column", "i4"), ("distance", "f8"), ("differences", "u4"), ("sites", "u4")]
)
_PAIRS_IN_MEMORY = 4_000_000
_PAIRS_PER_READ = 20_000


class PairList(Tabular):
    """Iterating gives (name, name, distance, differences, sites compared) for each pair.

    All are computed first, so that an undefined distance stops the job before anything is
    written. A long list waits in a temporary file.
    """

    def __init__(
        self, pairs: SamplePairs, rows: Ints, columns: Ints | None, max_distance: float | None
    ) -> None:
        """List `rows` against `columns`, or against each other if that is None."""
        self.pairs, self._count = pairs, 0
        self._limit = np.inf if max_distance is None else widen(max_distance)
        self._file = tempfile.SpooledTemporaryFile(_PAIRS_IN_MEMORY * _PAIR.itemsize)  # noqa: SIM115

        # A strip's pairs are held together, so wide strips are less high.
        width = len(rows if columns is None else columns)
        height = min(STRIP_ROWS, 1 + 2 * _PAIRS_IN_MEMORY // max(1, width))

        def list_strip(strip: slice) -> Any:
            if columns is None:
                return self._near(rows[strip], rows[strip.start :], upper_half=True)
            return self._near(rows[strip], columns, upper_half=False)

        for found in by_strips("Distances", len(rows), list_strip, height):
            try:
                self._file.write(found.data)
            except OSError as error:
                folder, reason = tempfile.gettempdir(), error.strerror
                raise PhylocahError("distance.no-room", folder=folder, reason=reason) from error
            self._count += len(found)

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()

    def __len__(self) -> int:
        return self._count

    @property
    def description(self) -> str:
        return f"{self.pairs.description}, {phrase('{n} {n:pair|pairs} listed', n=len(self))}"

    def parts(self, size: int = _PAIRS_PER_READ) -> Iterator[Any]:
        """Yield the pairs as records: row, column, distance, differences and sites."""
        for first in range(0, len(self), size):
            self._file.seek(first * _PAIR.itemsize)
            yield np.frombuffer(self._file.read(size * _PAIR.itemsize), _PAIR)

    def __iter__(self) -> Iterator[tuple[str, str, float, int, int]]:
        names = self.pairs.names
        for part in self.parts():
            yield from ((names[a], names[b], *rest) for a, b, *rest in part.tolist())

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Yield a header, then the pairs."""
        yield HEADER
        yield from self

    def _near(self, rows: Ints, columns: Ints, upper_half: bool) -> Any:
        kept, parts = [columns[:0]], [np.empty((len(rows), 0))]
        for start, panel in panels(self.pairs.block, rows, columns):
            if upper_half and start == 0:
                panel[np.tril_indices_from(panel)] = np.nan
            some = np.flatnonzero((panel <= self._limit).any(axis=0))
            kept.append(columns[start + some])
            parts.append(panel if len(some) == panel.shape[1] else panel[:, some])
        block = np.hstack(parts)
        return self._records(rows, np.concatenate(kept), block, *np.nonzero(block <= self._limit))

    def _records(self, rows: Ints, columns: Ints, block: Floats, down: Ints, across: Ints) -> Any:
        """Return these cells of `block` as records. Only their columns are counted again."""
        records, used = np.empty(len(down), _PAIR), np.zeros(len(columns), dtype=bool)
        used[across] = True
        sites, differences = self.pairs.samples.counts(rows, columns[used])
        places = down, (used.cumsum() - 1)[across]
        records["row"], records["column"] = rows[down], columns[across]
        records["distance"] = block[down, across]
        records["differences"], records["sites"] = differences[places], sites[places]
        return records
