"""Hold raw sequences to be read several times: in memory while they are few, then on disk."""

import os
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Ints
from phylocah.seq.packed import BATCH_SITES

_BYTES_IN_MEMORY = 100_000_000


class Store:
    """Sequences without their gaps, by number. Only one thread may use it."""

    def __init__(self) -> None:
        # The file has no name, so the system frees it however the process ends.
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, _discard, self._file)
        self._starts: list[int] = []
        self.lengths: list[int] = []
        self.letters = 0

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, row: int) -> bytes:
        self._file.seek(self._starts[row])
        return self._file.read(self.lengths[row])

    def keep_only(self, rows: Ints) -> None:
        self._starts = [self._starts[row] for row in rows]
        self.lengths = [self.lengths[row] for row in rows]
        self.letters = sum(self.lengths)

    def append(self, text: str) -> None:
        letters = text.encode().replace(b"-", b"")
        try:
            start = self._file.seek(0, os.SEEK_END)
            self._file.write(letters)
            self._file.flush()
        except OSError as error:
            raise PhylocahError(
                f"cannot keep the raw sequences in {tempfile.gettempdir()} while they are aligned "
                f"({error.strerror or error}); set TMPDIR to a disk with a byte for each letter"
            ) from error
        self._starts.append(start)
        self.lengths.append(len(letters))
        self.letters += len(letters)

    def batches(self, width: int) -> Iterator[dict[int, bytes]]:
        """Yield all the sequences by their numbers, as many at a time as suits rows so wide."""
        step = 1 + BATCH_SITES // width
        for first in range(0, len(self), step):
            yield {row: self[row] for row in range(first, min(first + step, len(self)))}


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # closing writes what a full disk has already refused
        file.close()
