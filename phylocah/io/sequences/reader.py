"""From what the user has, in any format, to `Sequences`."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from phylocah.cah.items.history import checksum
from phylocah.cah.items.names import Names
from phylocah.cah.items.pairs import Items, Screen
from phylocah.choices import Align, Naming, Undefined
from phylocah.errors import PhylocahError, chosen, one_among, quoted
from phylocah.io.outputs import PathLike, write_whole
from phylocah.io.sequences import fasta
from phylocah.io.sequences.against import Against
from phylocah.io.sequences.bed import read_bed
from phylocah.io.sequences.headers import name_records
from phylocah.io.sequences.records import SequenceData, is_file, read_records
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
    files = sum(map(is_file, source)) if isinstance(source, list | tuple) else 1
    job = Job(letters, mode, undefined, save_alignment is not None, files, given, choose=choose)
    rename: Callable[[list[str]], Names] = partial(name_records, naming)

    def with_options(items: _Items) -> _Items:
        vars(items)["history"] = replace(items.history, options=recorded)
        return items

    def screens(items: Items) -> None:
        masking.check(items)
        screen(with_options(items))

    with ExitStack() as stack:
        if is_file(source) and not isinstance(source, Source):
            source = stack.enter_context(opened(source))
        records: Iterator[Record]
        read = partial(_file_by_file, job.file_of) if files > 1 else read_records
        records = stack.enter_context(closing(read(source, naming == "species")))
        if against:
            others = stack.enter_context(closing(read_records(against.source, naming == "species")))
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
    with closing(read_records(source, with_species=False)) as records:
        found = list(islice(records, 2))
    if len(found) != 1:
        held = f"starts with {quoted(header for header, _ in found)}" if found else "is empty"
        raise PhylocahError(f"--reference takes one sequence, and this {held}; give a single one")
    header, text = found[0]
    name = name_records("auto", [header])[0]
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


def _file_by_file(file_of: dict[str, int], sources: Any, with_species: bool) -> Generator[Record]:
    for number, source in enumerate(sources):
        for record in read_records([source], with_species):
            file_of[record[0]] = number
            yield record
