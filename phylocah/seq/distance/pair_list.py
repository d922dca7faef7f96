"""Pairs of samples as a list, found with no matrix."""

import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np

from phylocah.cah.items.condensed import STRIP_ROWS, by_strips, panels
from phylocah.cah.results.cuts import widened
from phylocah.errors import PhylocahError, counted
from phylocah.runtime.arrays import Ints
from phylocah.seq.distance.sample_pairs import SamplePairs

_PAIR = np.dtype([("row", "i4"), ("column", "i4"), ("distance", "f8"), ("counts", "u4", 2)])
_PAIRS_IN_MEMORY = 2_000_000
_PAIRS_PER_READ = 50_000


class PairList:
    """Iterating gives (name, name, distance, differences, sites compared) for each pair.

    All are computed first, so that an undefined distance stops the job before anything is
    written. A long list waits in a temporary file.
    """

    def __init__(
        self, pairs: SamplePairs, rows: Ints, columns: Ints | None, max_distance: float | None
    ) -> None:
        """List `rows` against `columns`, or against each other if that is None."""
        self.pairs, self._count = pairs, 0
        self._limit = np.inf if max_distance is None else widened(max_distance)
        self._file = tempfile.SpooledTemporaryFile(_PAIRS_IN_MEMORY * _PAIR.itemsize)  # noqa: SIM115

        # A strip's pairs are held until they are sorted, so wide strips are less high.
        width = len(rows if columns is None else columns)
        height = min(STRIP_ROWS, 1 + 4 * _PAIRS_IN_MEMORY // max(1, width))

        def list_strip(strip: slice) -> Any:
            if columns is None:
                return self._near(rows[strip], rows[strip.start :], upper_half=True)
            return self._near(rows[strip], columns, upper_half=False)

        for found in by_strips("Distances", len(rows), list_strip, height):
            try:
                self._file.write(found.tobytes())
            except OSError as error:
                raise PhylocahError(
                    f"cannot keep the pairs in {tempfile.gettempdir()}: {error.strerror}; "
                    "set TMPDIR to a larger disk, or list fewer with --max-distance"
                ) from error
            self._count += len(found)

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()

    def __len__(self) -> int:
        return self._count

    @property
    def description(self) -> str:
        return f"{self.pairs.description}, {counted(len(self), 'pair')} listed"

    def __iter__(self) -> Iterator[tuple[str, str, float, int, int]]:
        names = np.array(self.pairs.names, dtype=object)
        for first in range(0, len(self), _PAIRS_PER_READ):
            self._file.seek(first * _PAIR.itemsize)
            part = np.frombuffer(self._file.read(_PAIRS_PER_READ * _PAIR.itemsize), _PAIR)
            sites, differences = part["counts"].T
            ends = names[part["row"]], names[part["column"]]
            fields = (*ends, part["distance"], differences, sites)
            yield from zip(*(field.tolist() for field in fields), strict=True)

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Yield a header, then the pairs."""
        yield "name1", "name2", "distance", "differences", "sites"
        yield from self

    def _near(self, rows: Ints, columns: Ints, upper_half: bool) -> Any:
        parts, row_places = [np.empty(0, _PAIR)], [np.empty(0, np.int64)]
        for start, panel in panels(self.pairs.block, rows, columns):
            others, near = columns[start : start + panel.shape[1]], panel <= self._limit
            if upper_half and start == 0:
                near = np.triu(near, 1)
            down, across = np.divmod(np.flatnonzero(near), len(others))
            # Only the rows and columns that have a near pair are counted again.
            (some_rows, at_row), (some_columns, at_column) = (
                np.unique(places, return_inverse=True) for places in (down, across)
            )
            counts = self.pairs.samples.counts(rows[some_rows], others[some_columns])
            part = np.empty(len(down), _PAIR)
            part["row"], part["column"] = rows[down], others[across]
            part["distance"], part["counts"] = panel[down, across], counts[:, at_row, at_column].T
            parts.append(part)
            row_places.append(down)
        return np.concatenate(parts)[np.argsort(np.concatenate(row_places), kind="stable")]
