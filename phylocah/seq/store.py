"""Hold raw sequences to be read several times: in memory while they are few, then on disk."""

import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from typing import IO, Self

from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Ints
from phylocah.seq.packed import BATCH_SITES

_BYTES_IN_MEMORY = 100_000_000


class Store:
    """Sequences by number, without their gaps but in `texts`. Only one thread may use it."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        # The file has no name, so the system frees it however the process ends.
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, _discard, self._file)
        self._whole: Store | None = None  # a part keeps it, since its end closes the file
        self._spans: list[tuple[int, int]] = []
        self.lengths: list[int] = []
        self.letters = 0
        for text in texts:
            self.append(text)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, row: int) -> bytes:
        return self._read(row).replace(b"-", b"")

    def text(self, row: int) -> str:
        return self._read(row).decode()

    def texts(self) -> Iterator[str]:
        return map(self.text, range(len(self)))

    def take(self, rows: Ints) -> Self:
        taken = copy(self)
        taken._whole = self
        taken._spans = [self._spans[row] for row in rows]
        taken.lengths = [self.lengths[row] for row in rows]
        taken.letters = sum(taken.lengths)
        return taken

    def _read(self, row: int) -> bytes:
        start, size = self._spans[row]
        self._file.seek(start)
        return self._file.read(size)

    def append(self, text: str) -> None:
        letters = text.encode()
        try:
            start = self._file.seek(0, os.SEEK_END)
            self._file.write(letters)
            self._file.flush()
        except OSError as error:
            folder, reason = tempfile.gettempdir(), error.strerror or error
            raise PhylocahError("jobs.cannot-store", folder=folder, reason=reason) from error
        self._spans.append((start, len(letters)))
        self.lengths.append(len(letters.replace(b"-", b"")))
        self.letters += self.lengths[-1]

    def batches(self, width: int) -> Iterator[dict[int, bytes]]:
        """Yield all the sequences by their numbers, as many at a time as suits rows so wide."""
        step = 1 + BATCH_SITES // width
        for first in range(0, len(self), step):
            yield {row: self[row] for row in range(first, min(first + step, len(self)))}


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # closing writes what a full disk has already refused
        file.close()
