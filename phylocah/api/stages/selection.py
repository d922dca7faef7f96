"""Keep only some items: by their names, by a file of names, or by a value of their metadata."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from phylocah.api.columns import Columns, find_column, load_metadata
from phylocah.api.request.request import Request
from phylocah.cah.items.history import Step
from phylocah.cah.items.matching import NameIndex, loose
from phylocah.cah.items.pairs import Items
from phylocah.errors import PhylocahError, warn
from phylocah.io.text import open_text
from phylocah.runtime.arrays import Bools, Ints


def select_items(items: Items, request: Request) -> Items:
    if not (request.only or request.exclude):
        return items
    return keep_rows(items, find_kept_rows(items.names, request))


def keep_rows(items: Items, rows: Ints) -> Items:
    """Return these items alone, with a record that they were chosen."""
    kept = items.take(rows) if len(rows) < len(items) else items
    step = Step(f"A subset of {len(rows):,} was selected from the {len(items):,} samples")
    history = replace(
        items.history,
        prepared=(*items.history.prepared, step),
        left_out={},
        usual_model=getattr(items, "default_model", None),
    )
    return kept.with_history(history)


def find_kept_rows(names: Sequence[str], request: Request) -> Ints:
    """Return the places of those that `only` names and `exclude` does not.

    Values of one column, and names, add up; `only` then wants a match in each column given.
    """
    kept = np.ones(len(names), dtype=bool)
    for matched in _match(names, request.only, request, "only"):
        kept &= matched
    for matched in _match(names, request.exclude, request, "exclude"):
        kept &= ~matched
    if not kept.any():
        raise PhylocahError("jobs.none-left", count=len(names))
    return np.flatnonzero(kept)


def _match(
    names: Sequence[str], wanted: Iterable[str], request: Request, option: str
) -> Iterable[Bools]:
    """Return who is matched: once for all the names, and once for each column."""
    index, found = NameIndex(names), dict[str, Bools]()
    for text in wanted:
        title, places = "", index.candidates(text)
        if len(places) != 1 and os.path.isfile(text):  # noqa: PTH113  (it may be too long a path)
            places = _match_list(text, index, option)
        elif not places and "=" in text:
            title, places = _match_value(names, text, load_metadata(request.metadata, names))
        else:
            parts = [text] if places else [part.strip() for part in text.split(",")]
            places = [index.require(part, option) for part in parts]
        found.setdefault(title, np.zeros(len(names), dtype=bool))[places] = True
    return found.values()


def _match_list(path: str, index: NameIndex, option: str) -> list[int]:
    """A standing list may well name samples that are not in today's input."""
    with open_text(path) as source:
        lines = [text for line in source.lines if (text := line.strip().removeprefix(">"))]
        wanted = [text for text in lines if index.candidates(text) or not text.startswith("#")]
        if unknown := [text for text in wanted if not index.candidates(text)]:
            warn("jobs.listed-not-in-input", path=path, names=unknown, count=len(unknown))
        return [index.require(text, option) for text in wanted if index.candidates(text)]


def _match_value(names: Sequence[str], text: str, metadata: Columns) -> tuple[str, list[int]]:
    wanted, _, value = map(str.strip, text.partition("="))
    title, values = find_column(metadata, wanted, names)
    keys = [loose(str(values.get(name, ""))) for name in names]
    known = set(keys)
    parts = [value] if loose(value) in known else [part.strip() for part in value.split(",")]
    if unknown := [part for part in parts if loose(part) not in known]:
        held = sorted(set(map(str, values.values())))
        raise PhylocahError("jobs.no-such-value", unknown=unknown, title=title, values=held)
    chosen = set(map(loose, parts))
    return title, [place for place, key in enumerate(keys) if key in chosen]
