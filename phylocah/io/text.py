"""Open what the user names, compressed or not and in any usual encoding, as lines of text."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeVar

from charset_normalizer import from_bytes
from xopen import xopen

from phylocah.errors import PhylocahError, located
from phylocah.io.outputs import PathLike
from phylocah.io.unsupported import refuse_foreign_bytes, refuse_foreign_text
from phylocah.messages.language import translate

MAX_BYTES = 32 * 10**9  # once decompressed
MAX_LINE_BYTES = 200 * 10**6

_HEAD_SIZE = 1 << 16
_START_SIZE = 1 << 22  # the encoding is told from this much
_BUFFER_SIZE = 1 << 18
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Mac Roman's é is the byte of Windows-1252's Ž, which no small letter comes before.
_MAC_ROMAN = re.compile(rb"\x8e(?<=[a-z].)")

_Part = TypeVar("_Part")


@dataclass(frozen=True)
class Source:
    """An open input. Readers tell its kind from `head`, then one takes `lines` or `blocks`."""

    label: str  # its name in messages
    head: str  # its first whole lines
    lines: Iterator[str]  # all its lines, the head's too, each ending in "\n" but maybe the last
    sheet: list[list[str]] | None = None  # the cells of a workbook, which `lines` has between tabs
    blocks: Iterator[str] | None = None  # the same text as `lines`, many at a time: it is faster


@contextmanager
def open_text(path: PathLike | IO[Any], xml: bool = False) -> Iterator[Source]:
    """Open a file, or standard input for "-". Errors raised inside get the file's name.

    A file that is already open, as text or bytes, is read from where it stands and left open.
    XML is refused unless the caller reads `xml`.
    """
    if hasattr(path, "to_csv"):
        label, path = f"the {type(path).__name__}", _write_frame(path)
    elif isinstance(path, str | os.PathLike):
        label = translate("standard input") if path == "-" else str(path)
    else:
        name = getattr(path, "name", None)
        label = name if isinstance(name, str) else "the open file"
    with located(label), ExitStack() as closing:
        chunks = _decompress(_open_stream(path, closing), closing)
        start = next(chunks, b"")
        chunks = _limit_sizes(chain([start], chunks))
        is_ods = b"opendocument.spreadsheet" in start[:200]
        if start.startswith(b"PK\x03\x04") and (is_ods or b"xl/" in start):
            from phylocah.io.workbook import read_workbook, spell_lines

            sheet = read_workbook(b"".join(chunks))
            yield Source(label, "".join(spell_lines(sheet[:100])), spell_lines(sheet), sheet)
            return
        refuse_foreign_bytes(start)
        file = _decode(start, chunks)
        runs = _read_parts(lambda: file.readlines(_HEAD_SIZE))
        head = [line.lstrip("\ufeff") or "\n" for line in next(runs, [])]
        text = "".join(head)
        if not text.strip():
            raise PhylocahError("files.empty")
        if "\0" in text:
            raise PhylocahError("files.not-text")
        if not (xml and text.lstrip().startswith("<?xml")):
            refuse_foreign_text(text)
        blocks = _read_parts(lambda: file.read(_BUFFER_SIZE) + file.readline())
        lines = chain(head, chain.from_iterable(runs))
        yield Source(label, text, lines, blocks=chain([text], blocks))


def _write_frame(frame: Any) -> IO[str]:
    """Return a pandas table as the file that it would be. An index that only counts is left out."""
    counts = frame.index.name is None and frame.index.dtype.kind == "i"
    if frame.ndim == 1 and frame.index.names == [None]:
        frame = frame.rename_axis("name")  # or the heading of a Series may pass for a title
    return io.StringIO(frame.convert_dtypes().to_csv(sep="\t", index=not counts))


def _open_stream(path: PathLike | IO[Any], closing: ExitStack) -> IO[Any]:
    if not isinstance(path, str | os.PathLike):
        return path
    if path == "-":
        if sys.stdin is None:
            raise PhylocahError("files.closed")
        return getattr(sys.stdin, "buffer", sys.stdin)
    try:
        if Path(path).is_dir():
            raise PhylocahError("files.folder")
        return closing.enter_context(Path(path).open("rb"))
    except OSError as error:
        reason = translate(error.strerror or str(error))
        raise PhylocahError("files.unreadable", reason=reason) from error


class _ChunkFile(io.RawIOBase):
    """Chunks as a file. It has no name, so xopen goes by its content and not by an extension."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._current = chunks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._current.readinto(buffer):
            return size
        self._current = io.BytesIO(next(self._chunks, b""))
        return self._current.readinto(buffer)


def _decompress(stream: IO[Any], closing: ExitStack) -> Iterator[bytes]:
    """Yield the decompressed content, with a long first chunk."""
    try:
        read = iter(partial(stream.read, _BUFFER_SIZE), stream.read(0))
        raw = _ChunkFile(part.encode() if isinstance(part, str) else part for part in read)
        file = closing.enter_context(xopen(io.BufferedReader(raw), "rb", threads=0))
        yield file.read(_START_SIZE)
        yield from iter(partial(file.read, _BUFFER_SIZE), b"")
    except MemoryError:
        raise
    except Exception as error:  # each decompressor has error types of its own
        code = "files.cut-short" if isinstance(error, EOFError) else "files.damaged"
        raise PhylocahError(code, detail=str(error)) from error


def _limit_sizes(chunks: Iterator[bytes]) -> Iterator[bytes]:
    size = line = 0
    for chunk in chunks:
        size += len(chunk)
        line = 0 if b"\n" in chunk or b"\r" in chunk else line + len(chunk)
        if size > MAX_BYTES:
            raise PhylocahError("files.too-large", limit=MAX_BYTES / 1e9)
        if line > MAX_LINE_BYTES:
            raise PhylocahError("files.long-line", limit=MAX_LINE_BYTES / 1e6)
        yield chunk


def _decode(start: bytes, chunks: Iterator[bytes]) -> IO[str]:
    if len(start) == _START_SIZE:  # there is more: end on a whole character, in UTF-16 too
        start = start[: (start.rfind(b"\n") + 1) & ~1]
    # Sequences and numbers are no language, so these settings turn off the scoring of language.
    found = from_bytes(start, steps=1, chunk_size=1, threshold=10, cp_isolation=_ENCODINGS).best()
    if found is None or (found.encoding == "cp1252" and _MAC_ROMAN.search(start)):
        raise PhylocahError("files.not-text")
    return io.TextIOWrapper(io.BufferedReader(_ChunkFile(chunks), _BUFFER_SIZE), found.encoding)


def _read_parts(read: Callable[[], _Part]) -> Iterator[_Part]:
    try:
        while part := read():
            yield part
    except UnicodeError as error:
        raise PhylocahError("files.late-encoding") from error
