"""From what the user has, in any format, to `Sequences`."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from typing import IO, Any, TypeVar

from phylocah.cah.items.history import checksum
from phylocah.cah.items.names import Names
from phylocah.cah.items.pairs import Items, Screen
from phylocah.choices import Align, Naming, Undefined
from phylocah.errors import PhylocahError, chosen, located, one_among, quoted
from phylocah.io.outputs import PathLike, write_whole
from phylocah.io.sequences import biopython, fasta
from phylocah.io.sequences.against import Against
from phylocah.io.sequences.bed import read_bed
from phylocah.io.sequences.formats import parsed
from phylocah.io.sequences.headers import Name, named
from phylocah.io.sequences.letters import bare, tidied
from phylocah.io.text import MAX_BYTES, Source, opened
from phylocah.runtime.arrays import Ints
from phylocah.runtime.memory import in_bytes
from phylocah.runtime.progress import stage
from phylocah.seq.align.deciding import assemble
from phylocah.seq.align.job import Aligned, Job
from phylocah.seq.alphabets import ALPHABETS
from phylocah.seq.encoding import Record
from phylocah.seq.masks import Mask, Masking
from phylocah.seq.sequences import Sequences

_Items = TypeVar("_Items", bound=Items)

# A path, an open file or a list of those; Biopython records or an alignment; {name: letters}.
SequenceData = PathLike | IO[Any] | Iterable[Any] | Mapping[Any, Any]


def read_sequences(
    source: SequenceData,
    *,
    alphabet: str | None = None,
    align: str = "auto",
    names: str = "auto",
    save_alignment: PathLike | None = None,
    reference: SequenceData | None = None,
    mask: PathLike | None = None,
    trim_ends: int = 0,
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
        reference: one sequence, in any form that `source` takes. Each sequence is aligned to it,
            and the sites are its own.
        mask: a BED file of sites to leave out.
        trim_ends: how many sites to leave out at each end.
    """
    options: dict[str, Any] = {"reference": reference, "mask": mask, "trim_ends": trim_ends}
    return sequences_in(source, lambda _: None, alphabet, align, names, save_alignment, **options)


def sequences_in(
    source: Any,
    screen: Screen,
    alphabet: str | None = None,
    align: str = "auto",
    names: str = "auto",
    save_alignment: PathLike | None = None,
    undefined: Undefined = "error",
    *,
    reference: SequenceData | None = None,
    mask: PathLike | None = None,
    trim_ends: int = 0,
    against: Against | None = None,
    choose: Callable[[Names], Ints] | None = None,
) -> Sequences:
    """Do as `read_sequences`, showing the sequences to `screen` before any aligning."""
    letters = None if alphabet is None else chosen(alphabet, ALPHABETS, "alphabet")
    mode, naming = (
        one_among(align, Align, "way to align"),
        one_among(names, Naming, "kind of names"),
    )
    given = None if reference is None else _reference(reference, mode)
    ranges = None if mask is None else read_bed(mask)
    masking = Masking(ranges, trim_ends, given, mode == "never")
    recorded = _recorded(given, ranges, trim_ends)
    files = sum(map(_is_file, source)) if isinstance(source, list | tuple) else 1
    job = Job(letters, mode, undefined, save_alignment is not None, files, given, choose=choose)
    rename: Callable[[list[str]], Names] = partial(named, naming)

    def with_options(items: _Items) -> _Items:
        vars(items)["history"] = replace(items.history, options=recorded)
        return items

    def screens(items: Items) -> None:
        masking.check(items)
        screen(with_options(items))

    with ExitStack() as stack:
        if _is_file(source):
            source = stack.enter_context(opened(source))
        records: Iterator[Record]
        read = partial(_file_by_file, job.file_of) if files > 1 else _given_records
        records = stack.enter_context(closing(read(source, naming == "species")))
        if against:
            others = stack.enter_context(
                closing(_given_records(against.source, naming == "species"))
            )
            records, rename = against.after(records, others), partial(against.renamed, rename)
            job = replace(job, queries=lambda: against.count)
        aligned = assemble(masking.watched(records), rename, screens, job)
    if save_alignment is not None:
        _save(aligned, save_alignment)
    return with_options(masking.applied(aligned))


def _recorded(reference: Record | None, mask: Mask | None, trim_ends: int) -> dict[str, str]:
    """Files go by their letters and sites, whatever their names and however they are written."""
    options = {"trim-ends": str(trim_ends)} if trim_ends else {}
    if reference:
        options["reference"] = checksum(reference[1].upper().replace("U", "T"))
    if mask:
        edges: list[int] = []
        for start, end in sorted(mask.ranges):
            if edges and start <= edges[-1]:
                edges[-1] = max(edges[-1], end)
            else:
                edges += [start, end]
        options["mask"] = checksum(" ".join(map(str, edges)))
    return options


def _reference(source: SequenceData, align: Align) -> Record:
    if align == "never":
        raise PhylocahError("--reference aligns, and --align never forbids it; give one of them")
    with closing(_given_records(source, with_species=False)) as records:
        found = list(islice(records, 2))
    if len(found) != 1:
        held = f"starts with {quoted(header for header, _ in found)}" if found else "is empty"
        raise PhylocahError(f"--reference takes one sequence, and this {held}; give a single one")
    header, text = found[0]
    name = named("auto", [header])[0]
    if not text.strip("-?NnXx"):
        raise PhylocahError(f"the reference {quoted([name])} has no known letter; give another")
    return name, text.replace("-", "")


def _save(aligned: Aligned, path: PathLike) -> None:
    headers = aligned.sequences.names.headers
    if (size := len(headers) * len(aligned.text(0))) > MAX_BYTES:
        raise PhylocahError(
            f"with a column for every inserted letter, the alignment would take {in_bytes(size)}; "
            "use --reference to fix the columns, or leave out --save-alignment"
        )

    def rows() -> Iterator[Record]:
        with stage("Saving the alignment", len(headers)) as advance:
            for row, header in enumerate(headers):
                yield header, aligned.text(row)
                advance(1)

    write_whole(path, fasta.fasta_chunks(rows()))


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


def _file_by_file(file_of: dict[str, int], sources: Any, with_species: bool) -> Generator[Record]:
    for number, source in enumerate(sources):
        for record in _given_records([source], with_species):
            file_of[record[0]] = number
            yield record


def _given_records(source: Any, with_species: bool) -> Generator[Record]:
    """Yield the records of Python objects, opening any files among them one at a time."""
    if isinstance(source, Source):
        yield from _file_records(source, with_species)
    elif isinstance(source, Sequences):
        unknown = source.alphabet.unknown[0]  # gaps and unknown letters were packed alike
        for name, text in zip(source.names, source.texts(), strict=True):
            yield Name(name), text.replace(unknown, "-")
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
        several = isinstance(source, Iterable) and not (hasattr(source, "seq") or _is_file(source))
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
