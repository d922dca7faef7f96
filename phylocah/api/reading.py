"""Tell sequences, a distance matrix, points and words apart, and read them."""

import os
from typing import Any

from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError, chosen
from phylocah.io.outputs import PathLike
from phylocah.io.sequences.formats import holds_sequences
from phylocah.io.sequences.reader import read_sequences, sequences_from
from phylocah.io.text import opened
from phylocah.seq.sequences import Sequences

_KINDS = {kind: kind for kind in ("sequences", "matrix", "points", "words")}


def read(
    *paths: PathLike, kind: str | None = None, similarity: bool | None = None, **options: Any
) -> Sequences | Pairs:
    """Return the `Sequences`, `DistanceMatrix`, `Points` or `Words` that a file holds.

    The content decides, unless `kind` is "sequences", "matrix", "points" or "words". `similarity`
    says whether a matrix holds similarities. Sequences may come in several files, and take the
    options of `read_sequences`.
    """
    kind = chosen(kind, _KINDS, "kind of input") if kind else None
    options = {name: value for name, value in options.items() if value is not None}
    if kind == "sequences" or len(paths) > 1:
        return read_sequences(list(paths), **options)
    with opened(paths[0]) as source:
        if kind is None and holds_sequences(source):
            return sequences_from([source], **options)
        from phylocah.io.tables.reader import table_from

        table = table_from(source, kind=kind, similarity=similarity)
        for name in options:
            raise PhylocahError(
                f"--{name.replace('_', '-')} is for sequences, and this is read as "
                f"{table.description}; leave it out, or set --input-kind sequences"
            )
        return table


def as_items(data: Any) -> Sequences | Pairs:
    """Take whatever the public functions accept. A bare array is a distance matrix."""
    if isinstance(data, Sequences | Pairs):
        return data
    if isinstance(data, str | os.PathLike):
        return read(data)
    numbers = hasattr(data, "dtype") or hasattr(data, "dtypes")
    if isinstance(data, list | tuple) and data:
        numbers = hasattr(data[0], "dtype") or isinstance(data[0], list | tuple | int | float)
    if numbers:
        from phylocah.cah.items.matrix import DistanceMatrix

        return DistanceMatrix(data, getattr(data, "columns", None))
    return read_sequences(data)
