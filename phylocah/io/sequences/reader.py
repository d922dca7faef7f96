"""From what the user has, in any format, to `Records`. A large input is not kept as text."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice, takewhile

import numpy as np

from phylocah.cah.items.history import History, checksum
from phylocah.errors import PhylocahError
from phylocah.io.sequences.headers import name_records
from phylocah.io.sequences.records import SequenceData, is_file, read_records
from phylocah.io.text import Source
from phylocah.runtime.memory import watch
from phylocah.runtime.progress import stage
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.encoding import Record, encode
from phylocah.seq.masks import Mask
from phylocah.seq.records import Records
from phylocah.seq.sequences import Sequences
from phylocah.seq.store import Store

_LETTERS_HELD = 30_000_000


def gather_records(
    source: SequenceData | Source | Sequences,
    naming: str = "auto",
    alphabet: Alphabet | None = None,
    *,
    reference: Record | None = None,
    mask: Mask | None = None,
    trim_ends: int = 0,
    may_pack: bool = True,
) -> Records:
    """Read and name the records. Packing loses gaps and ambiguous letters, so it needs leave."""
    several = isinstance(source, list | tuple) and all(map(is_file, source))
    headers: list[str] = []
    lengths: list[int] = []
    files: list[int] = []
    numbering: list[Record] = []

    def stream() -> Generator[Record]:
        for number, part in enumerate(source if several else [source]):  # type: ignore[arg-type]
            with closing(read_records(part, naming == "species")) as records:
                for record in records:
                    headers.append(record[0])
                    lengths.append(len(record[1]))
                    files.append(number)
                    if mask and mask.names(record[0]):
                        numbering.append(record)
                    advance(1)
                    yield record

    with stage("Reading sequences") as advance, closing(stream()) as every:
        rest = watch(every, lambda record: len(record[1]))
        start = _take_start(rest)
        if not start:
            raise PhylocahError("sequences.none")
        bulk = _pack_or_store(start, rest, alphabet, may_pack) if _is_large(start) else None
    names = name_records(naming, headers)
    held = {name: text for name, (_, text) in zip(names, start, strict=False)}
    return Records(
        names,
        np.array(lengths),
        np.array(files),
        held,
        bulk,
        alphabet,
        reference,
        mask,
        min(numbering, default=None),
        History(options=_record_options(reference, mask, trim_ends)),
    )


def read_reference(source: SequenceData) -> Record:
    with closing(read_records(source, with_species=False)) as records:
        found = list(islice(records, 2))
    if len(found) != 1:
        raise PhylocahError("jobs.reference-not-one", names=[header for header, _ in found])
    header, text = found[0]
    name = name_records("auto", [header])[0]
    if not text.strip("-?NnXx"):
        raise PhylocahError("jobs.reference-empty", name=name)
    return name, text.replace("-", "")


def _take_start(records: Iterator[Record]) -> list[Record]:
    start, letters = [], 0
    for record in records:
        start.append(record)
        if (letters := letters + len(record[1])) > _LETTERS_HELD:
            break
    return start


def _is_large(start: list[Record]) -> bool:
    return sum(len(text) for _, text in start) > _LETTERS_HELD


def _pack_or_store(
    start: list[Record], rest: Iterator[Record], alphabet: Alphabet | None, may_pack: bool
) -> Sequences | Store:
    """Pack the records, unless one of another length shows that they are raw."""
    sites, odd = len(start[0][1]), list[Record]()
    if not may_pack or any(len(text) != sites for _, text in start):
        return Store(text for _, text in chain(start, rest))

    def fits(record: Record) -> bool:
        if len(record[1]) != sites:
            odd.append(record)
        return not odd

    packed = encode(
        chain(start, takewhile(fits, rest)), alphabet, lambda some: map(str, range(len(some)))
    )
    if not odd:
        return packed
    unpacked = islice(packed.texts(), len(start), None)
    return Store(chain((text for _, text in start), unpacked, (t for _, t in chain(odd, rest))))


def _record_options(reference: Record | None, mask: Mask | None, trim_ends: int) -> dict[str, str]:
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
