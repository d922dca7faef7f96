"""From assemblies, a file each, or from whole genomes, a record each, to `Sketches`."""

import heapq
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from phylocah.cah.items.names import Names, checked_names
from phylocah.cah.items.pairs import Items, Screen
from phylocah.choices import Naming
from phylocah.errors import PhylocahError, counted, located, one_among, quoted
from phylocah.io.sequences import biopython
from phylocah.io.sequences.folders import files_among, is_folder, names_of_files
from phylocah.io.sequences.formats import parsed
from phylocah.io.sequences.headers import Name, named
from phylocah.io.sequences.letters import bare
from phylocah.io.text import Source, opened
from phylocah.runtime import memory, workers
from phylocah.runtime.arrays import Bytes
from phylocah.runtime.progress import stage
from phylocah.seq.alphabets import DNA, INVALID, PROTEIN
from phylocah.seq.encoding import Record, alphabet_of
from phylocah.seq.sketches import doubts, minhash
from phylocah.seq.sketches.samples import Sketches

_FILES_TRIED = 3
_BYTES_PER_HASH = 6  # as read, in one table, and packed
_GENOMES_BETWEEN_CHECKS = 1000
_LETTERS_BETWEEN_CHECKS = 100_000_000


class _Input(NamedTuple):
    label: str
    records: Callable[[], Iterable[Record]]  # may be called again, if k has to grow


class _Genome(NamedTuple):
    label: str  # of its file
    header: str  # its first
    records: int
    sketch: minhash.Sketch


@dataclass(repr=False)
class _Unread(Items):
    """Genomes that are about to be sketched, for a screen to look at first."""

    kind = "genomes"
    names: Names

    @property
    def description(self) -> str:
        return counted(len(self), "genome")


def genomes_in(
    source: Any,
    screen: Screen,
    per_file: bool = False,
    kmer_size: int | None = None,
    sketch_size: int | None = None,
    names: str = "auto",
) -> Sketches:
    """Sketch files, folders, Biopython records or a {name: letters} dict.

    Each record is a genome, but with `per_file` or a folder each file is, in any number of contigs.
    """
    naming = one_among(names, Naming, "kind of names")
    _check_size(kmer_size, minhash.KMER_SIZES, "--kmer-size")
    _check_size(sketch_size, minhash.SKETCH_SIZES, "--sketch-size")
    given = [source] if _is_file(source) or isinstance(source, Mapping) else list(source)
    by_file, parts = per_file or any(map(is_folder, given)), files_among(given)
    if not parts:
        raise PhylocahError("there is no sequence")
    known = names_of_files(parts) if by_file and naming in ("auto", "id") else None
    if known:
        screen(_Unread(known))
    inputs = [_input(part, naming == "species") for part in parts]
    read, k = _sketched(inputs, by_file, kmer_size, sketch_size)
    final = known or named(naming, [genome.header for genome in read])
    genomes = Sketches(final, [genome.sketch for genome in read], k)
    if not known:
        screen(genomes)
    for name, genome in zip(final, read, strict=True):
        if not genome.sketch.bins.any():
            with located(genome.label):
                raise PhylocahError(f"{quoted([name])} has no {k} plain bases in a row; remove it")
    if not by_file and len(inputs) > 1:
        doubts.refuse_contigs(genomes, [genome.label for genome in read])
    elif by_file and not per_file:
        doubts.refuse_other_folders(genomes, [genome.records for genome in read])
        several = [one for one, genome in zip(inputs, read, strict=True) if genome.records > 1]
        tried = several[:_FILES_TRIED]
        doubts.refuse_batches({file.label: _two_longest(file, genomes) for file in tried})
    doubts.note_doubts(genomes)
    return genomes


def _two_longest(file: _Input, like: Sketches) -> Sketches:
    two = heapq.nlargest(2, file.records(), key=lambda record: (len(record[1]), record))
    sketches = [minhash.sketch_of([_codes(record)], like.kmer_size, like.sites) for record in two]
    return Sketches(checked_names(["longest", "next"], 2), sketches, like.kmer_size)


def _check_size(size: Any, allowed: range, option: str) -> None:
    if size is not None and not (isinstance(size, Integral) and int(size) in allowed):
        raise PhylocahError(f"{option} goes from {allowed[0]} to {allowed[-1]:,}, not {size!r}")


def _is_file(part: Any) -> bool:
    return isinstance(part, str | os.PathLike | Source) or hasattr(part, "readline")


def _input(part: Any, with_species: bool) -> _Input:
    if isinstance(part, Mapping):
        entries = [(Name(key), bare(str(getattr(text, "seq", text)))) for key, text in part.items()]
        return _Input("", lambda: entries)
    if hasattr(part, "seq"):
        return _Input("", lambda: [biopython.from_record(part, with_species)])
    if not _is_file(part):
        raise PhylocahError(
            f"cannot read genomes from {type(part).__name__}; "
            "give paths, open files, Biopython records or a {name: letters} dict"
        )
    if isinstance(part, Source):
        return _held(part, with_species)
    if isinstance(part, str | os.PathLike) and part != "-" and Path(part).is_file():
        return _Input(str(part), partial(_file_records, part, with_species))
    with opened(part) as stream:
        return _held(stream, with_species)


def _file_records(path: Any, with_species: bool) -> Iterator[Record]:
    with opened(path) as source:
        yield from parsed(source, with_species)


def _held(stream: Source, with_species: bool) -> _Input:
    """Keep the text of what cannot be read twice."""
    records, letters = [], 0
    for record in parsed(stream, with_species):
        records.append(record)
        if (letters := letters + len(record[1])) > _LETTERS_BETWEEN_CHECKS:
            memory.require(2 * letters, "holding more of a stream", "save it to a file first")
            letters = 0
    return _Input(stream.label, lambda: records)


def _sketched(
    inputs: list[_Input], by_file: bool, kmer_size: int | None, sketch_size: int | None
) -> tuple[list[_Genome], int]:
    """Sketch all with the sizes that the most demanding needs, whatever their order.

    It starts again when a genome needs larger ones, which most often only the first does.
    """
    k, size = kmer_size or minhash.KMER_SIZES[0], sketch_size or minhash.SKETCH_SIZES[0]
    while True:
        read: list[_Genome] = []
        tasks = enumerate(inputs if by_file else _one_by_one(inputs))
        with stage("Sketching genomes", len(inputs) if by_file else None) as advance:
            for genome in workers.on_threads(partial(_genome, k, size), tasks):
                needed = (
                    kmer_size or max(k, minhash.usual_kmer_size(genome.sketch)),
                    sketch_size or max(size, minhash.usual_sketch_size(genome.sketch)),
                )
                if needed != (k, size):
                    k, size = needed
                    break
                _refuse_short_kmers(genome, k)
                if len(read) % _GENOMES_BETWEEN_CHECKS == 0:
                    count = len(inputs) if by_file else len(read) + _GENOMES_BETWEEN_CHECKS
                    purpose = f"sketching {counted(count, 'genome')}"
                    memory.require(_BYTES_PER_HASH * count * size, purpose, "lower --sketch-size")
                read.append(genome)
                advance(1)
            else:
                return read, k


def _one_by_one(inputs: list[_Input]) -> Iterator[_Input]:
    for label, records in inputs:
        for record in records():
            yield _Input(label, partial(tuple, [record]))


def _genome(k: int, size: int, task: tuple[int, _Input]) -> _Genome:
    number, (label, records) = task
    headers: list[str] = []

    def contigs() -> Iterator[Bytes]:
        for record in records():
            headers.append(record[0])
            yield _codes(record)

    with located(label):
        sketch = minhash.sketch_of(contigs(), k, size, number)
        if not headers:
            raise PhylocahError("there is no sequence in it")
    return _Genome(label, headers[0], len(headers), sketch)


def _codes(record: Record) -> Bytes:
    """Return a record's codes without its gaps: an aligned genome is the same genome."""
    name, text = record
    codes = np.frombuffer(text.encode().translate(DNA.codes, b"-~"), dtype=np.uint8)
    if codes.max(initial=0) == INVALID:
        if alphabet_of([record]) is PROTEIN:
            raise PhylocahError(
                f"{quoted([name])} is a protein, and sketches are made of DNA; "
                "to align proteins, give their files with neither --model mash nor --per-file"
            )
        letter = next(c for c in text if c != "~" and DNA.codes[min(ord(c), 255)] == INVALID)
        raise PhylocahError(
            f"{quoted([name])} has {letter!r} at site {text.index(letter) + 1:,}, "
            "which is not a DNA letter; correct it"
        )
    return codes


def _refuse_short_kmers(genome: _Genome, k: int) -> None:
    length, gc = genome.sketch.length, genome.sketch.gc
    if length * minhash.chance_match(gc, gc, k) > minhash.TOO_COMMON:
        with located(genome.label):
            raise PhylocahError(
                f"a genome of {length:,} bases has too many {k}-mers by chance; "
                f"use --kmer-size {minhash.usual_kmer_size(genome.sketch)}"
            )
