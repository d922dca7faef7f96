"""The records of whatever the user has: files of any format, Biopython's objects, or a dict."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import groupby
from typing import IO, Any

from phylocah.errors import PhylocahError, located
from phylocah.io.outputs import PathLike
from phylocah.io.sequences.biopython import convert_record
from phylocah.io.sequences.formats import parse_records
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import strip_layout, tidy_letters
from phylocah.io.text import Source, open_text
from phylocah.seq.encoding import Record
from phylocah.seq.sequences import Sequences

# A path, an open file or a list of those; Biopython records or an alignment; {name: letters}.
SequenceData = PathLike | IO[Any] | Iterable[Any] | Mapping[Any, Any]


def read_records(
    source: SequenceData | Source | Sequences, with_species: bool, allow_empty: bool = False
) -> Generator[Record]:
    """Yield each header with its letters, opening any files one at a time."""
    if isinstance(source, Sequences):
        unknown = source.alphabet.unknown[0]  # gaps and unknown letters were packed alike
        for name, text in zip(source.names, source.texts(), strict=True):
            yield Name(name), text.replace(unknown, "-")
        return
    for part in split_source(source):
        if not is_file(part):
            yield from tidy_letters(_convert_objects(part, with_species), allow_empty)
            continue
        opening = nullcontext(part) if isinstance(part, Source) else open_text(part)
        with opening as file, located(file.label):
            records = tidy_letters(parse_records(file, with_species), allow_empty)
            if (first := next(records, None)) is None:
                raise PhylocahError("sequences.none")
            yield first
            yield from records


def is_file(source: object) -> bool:
    return (
        isinstance(source, str | os.PathLike | Source)
        or hasattr(source, "readline")
        or hasattr(source, "to_csv")
    )


def split_source(source: Any) -> Iterator[Any]:
    """Yield each file, and each run of Python objects between files. Use a run before the next."""
    if isinstance(source, Mapping) or hasattr(source, "coordinates"):
        yield source
        return
    several = isinstance(source, Iterable) and not (hasattr(source, "seq") or is_file(source))
    for are_files, items in groupby(source if several else [source], is_file):
        if are_files:
            yield from items
        else:
            yield items


def _convert_objects(objects: Any, with_species: bool) -> Iterator[Record]:
    if isinstance(objects, Mapping):
        for name, value in objects.items():
            yield Name(name), _convert_letters(str(name), value)
    elif hasattr(objects, "coordinates"):  # a Bio.Align.Alignment keeps its gaps apart
        for number, (item, row) in enumerate(zip(objects.sequences, objects, strict=True), 1):
            yield (
                convert_record(item, with_species, row)
                if hasattr(item, "id")
                else (Name(number), row)
            )
    else:
        for item in objects:
            if not hasattr(item, "seq"):
                raise PhylocahError("sequences.unknown-object", type=type(item).__name__)
            yield convert_record(item, with_species)


def _convert_letters(name: str, value: object) -> str:
    letters = getattr(value, "seq", value)
    if isinstance(letters, bytes):
        letters = letters.decode("latin-1")
    if not isinstance(letters, str) and not getattr(letters, "defined", False):  # or a Bio.Seq
        raise PhylocahError("sequences.not-text", name=name, type=type(value).__name__)
    return strip_layout(str(letters))
