"""Keep only some items: by their names, by a file of names, or by a value of their metadata."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from phylocah.api.columns import column_of, metadata_for
from phylocah.api.options import Chosen
from phylocah.cah.items.history import Step
from phylocah.cah.items.matching import NameIndex, loose
from phylocah.cah.items.pairs import Items
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.io.text import opened
from phylocah.runtime.arrays import Bools, Ints
from phylocah.seq.samples import Samples


def kept_rows(names: Sequence[str], only: Chosen, exclude: Chosen, metadata: Any = None) -> Ints:
    """Return the places of those that `only` names and `exclude` does not.

    Values of one column, and names, add up; `only` then wants a match in each column given.
    """
    kept = np.ones(len(names), dtype=bool)
    for matched in _matches(names, only, metadata, "--only"):
        kept &= matched
    for matched in _matches(names, exclude, metadata, "--exclude"):
        kept &= ~matched
    if not kept.any():
        raise PhylocahError(f"none of the {len(names):,} is left after --only and --exclude")
    return np.flatnonzero(kept)


def only_these(items: Items, names: set[str], among: int) -> Items:
    """Return the items that have these names, with a record that `among` were given."""
    if len(rows := np.flatnonzero([name in names for name in items.names])) == 0:
        raise PhylocahError("nothing is left after --only and --exclude")
    kept = items.take(rows) if len(rows) < len(items) else items
    step = Step(f"Of the {among:,} that were given, {len(names):,} were chosen")
    vars(kept)["history"] = replace(
        items.history,
        prepared=(*items.history.prepared, step),
        left_out={name: why for name, why in items.history.left_out.items() if name in names},
        usual_model=items.default_model if isinstance(items, Samples) else None,
    )
    return kept


def _matches(names: Sequence[str], chosen: Chosen, metadata: Any, option: str) -> Iterable[Bools]:
    """Return who is matched: once for all the names, and once for each column."""
    index, found = NameIndex(names), dict[str, Bools]()
    several = (
        [chosen] if isinstance(chosen, str | os.PathLike) else () if chosen is None else chosen
    )
    for text in map(str, several):
        title, places = "", index.candidates(text)
        if len(places) != 1 and os.path.isfile(text):  # noqa: PTH113  (it may be too long a path)
            places = _listed(text, index)
        elif not places and "=" in text:
            title, places = _with_value(names, text, metadata)
        else:
            parts = [text] if places else [part.strip() for part in text.split(",")]
            places = [index.require(part, option) for part in parts]
        found.setdefault(title, np.zeros(len(names), dtype=bool))[places] = True
    return found.values()


def _listed(path: str, index: NameIndex) -> list[int]:
    """A standing list may well name samples that are not in today's input."""
    with opened(path) as source:
        lines = [text for line in source.lines if (text := line.strip().removeprefix(">"))]
        wanted = [text for text in lines if index.candidates(text) or not text.startswith("#")]
        if unknown := [text for text in wanted if not index.candidates(text)]:
            warn(f"{path}: {counted(len(unknown), 'name')} not in the input: {quoted(unknown)}")
        return [index.require(text, "the name") for text in wanted if index.candidates(text)]


def _with_value(names: Sequence[str], text: str, metadata: Any) -> tuple[str, list[int]]:
    wanted, _, value = map(str.strip, text.partition("="))
    title, values = column_of({"metadata": metadata_for(metadata, names)}, wanted, names)
    keys = [loose(str(values.get(name, ""))) for name in names]
    known = set(keys)
    parts = [value] if loose(value) in known else [part.strip() for part in value.split(",")]
    if unknown := [part for part in parts if loose(part) not in known]:
        raise PhylocahError(
            f"no one has {quoted(unknown)} under {title!r}, whose values are "
            f"{quoted(sorted(set(map(str, values.values()))), 10)}"
        )
    chosen = set(map(loose, parts))
    return title, [place for place, key in enumerate(keys) if key in chosen]
