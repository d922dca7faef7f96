"""From what the user has, in any format, to `Sequences`."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from itertools import groupby
from typing import IO, Any

from phylocah.cah.items.pairs import Screen
from phylocah.choices import Align, Naming, Undefined
from phylocah.errors import PhylocahError, chosen, located, one_among, quoted
from phylocah.io.outputs import PathLike, write_whole
from phylocah.io.sequences import biopython, fasta
from phylocah.io.sequences.formats import parsed
from phylocah.io.sequences.headers import Name, named
from phylocah.io.sequences.letters import bare, tidied
from phylocah.io.text import Source, opened
from phylocah.seq.align.deciding import assemble
from phylocah.seq.alphabets import ALPHABETS
from phylocah.seq.encoding import Record
from phylocah.seq.sequences import Sequences

# A path, an open file or a list of those; Biopython records or an alignment; {name: letters}.
SequenceData = PathLike | IO[Any] | Iterable[Any] | Mapping[Any, Any]


def read_sequences(
    source: SequenceData,
    *,
    alphabet: str | None = None,
    align: str = "auto",
    names: str = "auto",
    save_alignment: PathLike | None = None,
) -> Sequences:
    """Read DNA, RNA or protein sequences, and align them if they need it.

    Args:
        source: a path, "-" for standard input, an open file, or a list of those; Biopython
            records or an alignment; or a {name: letters} dict. Formats are told by content.
        alphabet: "dna" or "protein"; told from the letters by default.
        align: "auto" aligns sequences that differ in length or are shifted; "always"; "anyway",
            even if they look unrelated; "never".
        names: "id" (a header's first word), "header", "species", or "auto": the first word if it
            looks like an identifier, else the whole header.
        save_alignment: where to write the alignment, as FASTA with the original headers.
    """
    return sequences_in(source, lambda items: None, alphabet, align, names, save_alignment)


def sequences_in(
    source: Any,
    screen: Screen,
    alphabet: str | None = None,
    align: str = "auto",
    names: str = "auto",
    save_alignment: PathLike | None = None,
    undefined: Undefined = "error",
) -> Sequences:
    """Do as `read_sequences`, showing the sequences to `screen` before any aligning."""
    letters = None if alphabet is None else chosen(alphabet, ALPHABETS, "alphabet")
    mode, naming = (
        one_among(align, Align, "way to align"),
        one_among(names, Naming, "kind of names"),
    )
    with ExitStack() as stack:
        if _is_file(source):
            source = stack.enter_context(opened(source))
        records = stack.enter_context(closing(_given_records(source, naming == "species")))
        keep = save_alignment is not None
        files = sum(map(_is_file, source)) if isinstance(source, list | tuple) else 1
        sequences, rows = assemble(
            records,
            letters,
            mode,
            partial(named, naming),
            screen,
            keep=keep,
            undefined=undefined,
            files=files,
        )
    if save_alignment is not None:
        titled = zip(sequences.names.headers, (text for _, text in rows), strict=True)
        write_whole(save_alignment, fasta.fasta_chunks(titled))
    return sequences


def _is_file(source: Any) -> bool:
    return (
        isinstance(source, str | os.PathLike)
        or hasattr(source, "readline")
        or hasattr(source, "to_csv")
    )


def _file_records(source: Source, with_species: bool) -> Iterator[Record]:
    with located(source.label):
        records = tidied(parsed(source, with_species))
        first = next(records, None)
        if first is None:
            raise PhylocahError("there is no sequence in it")
        yield first
        yield from records


def _given_records(source: Any, with_species: bool) -> Generator[Record]:
    """Yield the records of Python objects, opening any files among them one at a time."""
    if isinstance(source, Source):
        yield from _file_records(source, with_species)
    elif isinstance(source, Mapping):
        yield from tidied(_entry(name, value) for name, value in source.items())
    elif hasattr(source, "coordinates"):  # a Bio.Align.Alignment keeps its gaps apart
        yield from tidied(
            biopython.from_record(record, with_species, row)
            if hasattr(record, "id")
            else (Name(number), row)
            for number, (record, row) in enumerate(zip(source.sequences, source, strict=True), 1)
        )
    else:
        several = isinstance(source, Iterable) and not hasattr(source, "seq")
        for are_files, items in groupby(source if several else [source], _is_file):
            if not are_files:
                yield from tidied(_record(item, with_species) for item in items)
                continue
            for item in items:
                with opened(item) as file:
                    yield from _file_records(file, with_species)


def _entry(name: object, value: Any) -> Record:
    letters = getattr(value, "seq", value)
    if isinstance(letters, bytes):
        letters = letters.decode("latin-1")
    if not isinstance(letters, str) and not getattr(letters, "defined", False):  # or a Bio.Seq
        raise PhylocahError(f"{quoted([str(name)])} is {type(value).__name__}; give it as text")
    return Name(name), bare(str(letters))


def _record(item: Any, with_species: bool) -> Record:
    if not hasattr(item, "seq"):
        raise PhylocahError(
            f"cannot read sequences from {type(item).__name__}; "
            "give paths, open files, Biopython records or a {name: letters} dict"
        )
    return biopython.from_record(item, with_species)
