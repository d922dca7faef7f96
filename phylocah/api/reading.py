"""From what the user has to items."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from phylocah.cah.items.pairs import Items, Screen
from phylocah.errors import PhylocahError, chosen
from phylocah.io.kinds import KINDS, read_table
from phylocah.io.outputs import PathLike
from phylocah.io.sequences.reader import SequenceData, sequences_in
from phylocah.io.text import opened


class Files(NamedTuple):
    """Files that are still to be read, so that a job's checks can come first."""

    paths: tuple[PathLike, ...]
    options: Mapping[str, Any]  # those of `read`
    screen: Screen = lambda items: None


Data = Items | Files | SequenceData | ArrayLike


def read(*paths: PathLike, kind: str | None = None, **options: Any) -> Items:
    """Return the `Sequences`, `DistanceMatrix`, `Points` or `Words` that a file holds.

    The content decides, unless `kind` is "sequences", "matrix", "points" or "words". `similarity`
    says whether a matrix holds similarities. Sequences may come in several files, and take the
    options of `read_sequences`.
    """
    return as_items(Files(paths, {"kind": kind, **options}), lambda items: None)


def as_items(data: Any, screen: Screen, **settings: Any) -> Items:
    """Take whatever the public functions accept. A bare array is a distance matrix.

    `settings` are measuring options that also bear on reading.
    """
    if isinstance(data, str | os.PathLike):
        data = Files((data,), {})
    if isinstance(data, Files):
        return _read(data, screen, settings)
    if _holds_numbers(data):
        from phylocah.cah.items.matrix import DistanceMatrix

        data = DistanceMatrix(data, getattr(data, "columns", None))
    if not isinstance(data, Items):
        return sequences_in(data, screen, **settings)
    screen(data)
    return data


def refuse_options(given: Iterable[str], taken: Iterable[str], items: Items) -> None:
    if unsuited := [name for name in given if name not in taken]:
        raise PhylocahError(
            f"--{unsuited[0].replace('_', '-')} does not apply to this input "
            f"({items.description}); leave it out, or set --input-kind"
        )


def _read(files: Files, screen: Screen, settings: Mapping[str, Any]) -> Items:
    options = {name: value for name, value in files.options.items() if value is not None}
    kind = chosen(asked, KINDS, "kind of input") if (asked := options.pop("kind", "")) else None

    def screens(items: Items) -> None:
        refuse_options(options, KINDS[items.kind].reading, items)
        files.screen(items)
        screen(items)

    with ExitStack() as stack:
        source: Any = list(files.paths)
        if len(source) == 1:
            source = stack.enter_context(opened(source[0]))
            kind = kind or next((row for row in KINDS.values() if row.recognises(source)), None)
        elif not (kind and kind.several):
            kind = KINDS["sequences"]
        if kind is None:
            return read_table(None, source, screens, **options)
        taken = {name: v for name, v in {**settings, **options}.items() if name in kind.reading}
        return kind.read(source, screens, **taken)


def _holds_numbers(data: Any) -> bool:
    if isinstance(data, list | tuple) and data:
        return hasattr(data[0], "dtype") or isinstance(data[0], list | tuple | int | float)
    return hasattr(data, "dtype") or hasattr(data, "dtypes")
