"""Write a long list of pairs as TSV or CSV, without a Python object for each cell."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
from numpy.lib.stride_tricks import sliding_window_view

from phylocah.io.tables.cells.delimited import (
    SEPARATORS,
    add_byte_order_mark,
    encode_table,
    spell_cell,
)
from phylocah.runtime import workers
from phylocah.runtime.arrays import Bytes
from phylocah.runtime.progress import stage
from phylocah.seq.distance.pair_list import HEADER, PairList

_FILLER = 255  # no UTF-8 has this byte
_BYTES_PER_PART = 1_000_000


def encode_pairs(pairs: PairList, kind: str) -> Iterator[bytes]:
    gap = SEPARATORS[kind].encode()
    texts = [spell_cell(name, kind).encode() + gap for name in pairs.pairs.names]
    width = max(map(len, texts))
    if width * len(texts) > 4 * sum(map(len, texts)) + _BYTES_PER_PART:  # a few very long names
        return encode_table(pairs.rows(), kind)
    padded = b"".join(text.ljust(width, bytes([_FILLER])) for text in texts)
    names = np.frombuffer(padded, np.uint8).reshape(len(texts), width)

    def spell_lines(part: Any) -> bytes:
        cells = [names.take(part["row"], axis=0), names.take(part["column"], axis=0)]
        for title, end in (("distance", gap), ("differences", gap), ("sites", b"\n")):
            cells.append(_spell_numbers(part[title], end))
        return np.hstack(cells).tobytes().translate(None, bytes([_FILLER]))

    def encode() -> Iterator[bytes]:
        yield from encode_table([HEADER], kind)
        size = 1 + _BYTES_PER_PART // (2 * width + 30)
        with stage("Writing the pairs", len(pairs)) as advance:
            for chunk in workers.on_threads(spell_lines, pairs.parts(size)):
                yield chunk
                advance(size)

    return add_byte_order_mark(encode()) if kind == "csv" else encode()


def _spell_numbers(values: Any, end: bytes) -> Bytes:
    """Return a row of bytes for each number: its shortest exact text and `end`, then filler."""
    # Few distances occur, since each comes of two small counts.
    if values.dtype.kind == "f":
        distinct, places = np.unique(values, return_inverse=True)
    else:
        distinct, places = np.arange(values.min(), values.max() + 1), values - values.min()
        if len(distinct) > len(values):
            distinct, places = np.array(values), np.arange(len(values))
    text = orjson.dumps(distinct, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    letters = np.frombuffer(text.replace(b".0,", b",") + bytes(32), np.uint8).copy()
    ends = np.flatnonzero(letters == ord(","))
    letters[ends], lengths = ord(end), np.diff(ends, prepend=-1)
    rows = sliding_window_view(letters, lengths.max())[ends + 1 - lengths]
    rows[np.arange(lengths.max()) >= lengths[:, None]] = _FILLER
    return rows.take(places, axis=0)
