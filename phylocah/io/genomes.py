"""From assemblies, a file each, or from whole genomes, a record each, to `Sketches`.

`list_genomes` reads no file, so that genomes can be left out before `sketch_genomes` sees them.
"""

import heapq
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from phylocah.cah.items.names import Names, check_names
from phylocah.cah.items.pairs import Items
from phylocah.errors import PhylocahError, located
from phylocah.io.sequences.folders import expand_folders, is_folder, name_files
from phylocah.io.sequences.headers import Name, name_records
from phylocah.io.sequences.records import SequenceData, is_file, read_records, split_source
from phylocah.io.text import Source
from phylocah.messages import phrase
from phylocah.runtime import memory, workers
from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.progress import stage
from phylocah.seq.alphabets import DNA, INVALID, PROTEIN
from phylocah.seq.encoding import Record, alphabet_of, checked_codes
from phylocah.seq.sketches import doubts, minhash
from phylocah.seq.sketches.samples import Sketches

_FILES_TRIED = 3
_BYTES_PER_HASH = 6  # as read, in one table, and packed


class _Input(NamedTuple):
    label: str
    records: Callable[[], Iterable[Record]]  # may be called again, if k has to grow


class _Genome(NamedTuple):
    label: str  # of its file
    header: str  # its first
    records: int
    sketch: minhash.Sketch


@dataclass(repr=False)
class GenomeList(Items):
    """Genomes that are not sketched yet. Unless they are `known`, their names cost a reading."""

    kind = "genomes"
    inputs: list[_Input]
    naming: str
    by_file: bool  # else each record is a genome
    per_file: bool  # whether the user said so
    known: Names | None = None
    places: frozenset[int] | None = None  # of those to sketch, if not all

    @cached_property
    def names(self) -> Names:  # type: ignore[override]
        return self.known or name_records(self.naming, list(map(_read_header, self.each())))

    @property
    def description(self) -> str:
        return phrase("{n} {n:genome|genomes}", n=len(self))

    def take(self, rows: Ints) -> "GenomeList":
        """Return these genomes alone, in the order of the input."""
        rows = np.sort(rows)
        places = rows if self.places is None else np.array(sorted(self.places))[rows]
        return replace(self, known=self.names.take(rows), places=frozenset(places.tolist()))

    def each(self) -> Iterator[_Input]:
        by_record = (
            _Input(label, partial(tuple, [record]))
            for label, records in self.inputs
            for record in records()
        )
        for place, genome in enumerate(self.inputs if self.by_file else by_record):
            if self.places is None or place in self.places:
                yield genome


def list_genomes(
    source: SequenceData | Source, per_file: bool = False, naming: str = "auto"
) -> GenomeList:
    """Each record is a genome, but with `per_file` or a folder each file is."""
    parts, inputs, by_file = [], [], per_file
    for given in split_source(source):
        by_file |= is_folder(given)
        for part in expand_folders([given]):
            parts.append(part)
            inputs.append(_open_input(part, naming == "species"))
    if not inputs:
        raise PhylocahError("sequences.none")
    known = name_files(parts) if by_file and naming in ("auto", "id") else None
    return GenomeList(inputs, naming, by_file, per_file, known)


def sketch_genomes(
    listed: GenomeList, kmer_size: int | None = None, sketch_size: int | None = None
) -> Sketches:
    _check_size(kmer_size, minhash.KMER_SIZES, "kmer_size")
    _check_size(sketch_size, minhash.SKETCH_SIZES, "sketch_size")
    read, k = _sketch_all(listed, kmer_size, sketch_size)
    names = listed.known or name_records(listed.naming, [genome.header for genome in read])
    genomes = Sketches(names, [genome.sketch for genome in read], k)
    for name, genome in zip(names, read, strict=True):
        if not genome.sketch.bins.any():
            with located(genome.label):
                raise PhylocahError("sequences.genome-without-kmer", name=name, k=k)
    if not listed.by_file and len(listed.inputs) > 1:
        doubts.refuse_contigs(genomes, [genome.label for genome in read])
    elif listed.by_file and not listed.per_file:
        doubts.refuse_other_folders(genomes, [genome.records for genome in read])
        several = [one for one, it in zip(listed.each(), read, strict=True) if it.records > 1]
        tried = several[:_FILES_TRIED]
        doubts.refuse_batches({file.label: _sketch_two_longest(file, genomes) for file in tried})
    doubts.note_doubts(genomes)
    return genomes


def _open_input(part: Any, with_species: bool) -> _Input:
    """Keep the records of what cannot be read twice."""
    read = partial(read_records, part, with_species, allow_empty=True)
    is_path = isinstance(part, str | os.PathLike)
    if is_path and part != "-" and not (Path(part).is_fifo() or Path(part).is_char_device()):
        return _Input(str(part), read)
    held = list(memory.watch(read(), lambda record: len(record[1]), "sequences.save-stream"))
    label = part if is_path else getattr(part, "label", getattr(part, "name", "the open file"))
    return _Input(str(label) if is_file(part) else "", lambda: held)


def _read_header(genome: _Input) -> str:
    try:
        return next(iter(genome.records()))[0]
    except PhylocahError:  # sketching reports it, unless the user leaves this file out
        return Name(name_files([genome.label])[0])


def _sketch_two_longest(file: _Input, like: Sketches) -> Sketches:
    two = heapq.nlargest(2, file.records(), key=lambda record: (len(record[1]), record))
    sketches = [minhash.sketch_of([_encode(record)], like.kmer_size, like.sites) for record in two]
    return Sketches(check_names(["longest", "next"], 2), sketches, like.kmer_size)


def _check_size(size: object, allowed: range, option: str) -> None:
    if size is not None and not (isinstance(size, Integral) and int(size) in allowed):
        raise PhylocahError(
            "sequences.size-range", option=option, least=allowed[0], most=allowed[-1], given=size
        )


def _sketch_all(
    listed: GenomeList, kmer_size: int | None, sketch_size: int | None
) -> tuple[list[_Genome], int]:
    """Sketch all with the sizes that the most demanding needs, whatever their order.

    It starts again when a genome needs larger ones, which most often only the first does.
    """
    k, size = kmer_size or minhash.KMER_SIZES[0], sketch_size or minhash.SKETCH_SIZES[0]
    count = len(listed.known) if listed.known else len(listed.inputs) if listed.by_file else 0
    while True:
        read: list[_Genome] = []
        memory.require(_BYTES_PER_HASH * count * size, "sequences.many-genomes", count=count)
        sketches = workers.on_threads(partial(_sketch_one, k, size), enumerate(listed.each()))
        with stage("Sketching genomes", count or None) as advance:
            for genome in memory.watch(sketches, _weigh, "sequences.smaller-sketches"):
                needed = (
                    kmer_size or max(k, minhash.usual_kmer_size(genome.sketch)),
                    sketch_size or max(size, minhash.usual_sketch_size(genome.sketch)),
                )
                if needed != (k, size):
                    k, size = needed
                    break
                _refuse_short_kmers(genome, k)
                read.append(genome)
                advance(1)
            else:
                return read, k


def _weigh(genome: _Genome) -> int:
    return _BYTES_PER_HASH * len(genome.sketch.bins)


def _sketch_one(k: int, size: int, task: tuple[int, _Input]) -> _Genome:
    number, (label, records) = task
    headers: list[str] = []

    def contigs() -> Iterator[Bytes]:
        for record in records():
            headers.append(record[0])
            yield _encode(record)

    with located(label):
        sketch = minhash.sketch_of(contigs(), k, size, number)
    return _Genome(label, headers[0], len(headers), sketch)


def _encode(record: Record) -> Bytes:
    """Return a record's codes without its gaps: an aligned genome is the same genome."""
    codes = np.frombuffer(record[1].encode().translate(DNA.codes, b"-"), dtype=np.uint8)
    if codes.max(initial=0) == INVALID:
        if alphabet_of([record]) is PROTEIN:
            raise PhylocahError("sequences.protein-genome", name=record[0])
        checked_codes([record], DNA, guessed=False)  # which names the letter
    return codes


def _refuse_short_kmers(genome: _Genome, k: int) -> None:
    length, gc = genome.sketch.length, genome.sketch.gc
    if length * minhash.chance_match(gc, gc, k) > minhash.TOO_COMMON:
        usual = minhash.usual_kmer_size(genome.sketch)
        with located(genome.label):
            raise PhylocahError("sequences.short-kmers", length=length, k=k, usual=usual)
