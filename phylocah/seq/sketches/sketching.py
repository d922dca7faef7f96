"""Sketch genomes as their records are read, and check that they are genomes."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from numbers import Integral
from typing import NamedTuple

import numpy as np

from phylocah.cah.items.names import check_names
from phylocah.errors import PhylocahError, located
from phylocah.runtime import memory, workers
from phylocah.runtime.arrays import Bytes
from phylocah.runtime.progress import stage
from phylocah.seq.alphabets import DNA, INVALID, PROTEIN
from phylocah.seq.encoding import Record, alphabet_of, checked_codes
from phylocah.seq.sketches import doubts, minhash
from phylocah.seq.sketches.samples import Sketches

_FILES_TRIED = 3
_BYTES_PER_HASH = 6  # as read, in one table, and packed


class Input(NamedTuple):
    label: str
    records: Callable[[], Iterable[Record]]  # may be called again, if k has to grow


class Genome(NamedTuple):
    label: str  # of its file
    header: str  # its first
    records: int
    sketch: minhash.Sketch


def sketch_all(
    each: Callable[[], Iterable[Input]], count: int, kmer_size: int | None, sketch_size: int | None
) -> tuple[list[Genome], int]:
    """Sketch all, `count` if that is known, with the sizes that the most demanding needs.

    It starts again when a genome needs larger ones, which most often only the first does.
    """
    _check_size(kmer_size, minhash.KMER_SIZES, "kmer_size")
    _check_size(sketch_size, minhash.SKETCH_SIZES, "sketch_size")
    k, size = kmer_size or minhash.KMER_SIZES[0], sketch_size or minhash.SKETCH_SIZES[0]
    while True:
        read: list[Genome] = []
        memory.require(_BYTES_PER_HASH * count * size, "sequences.many-genomes", count=count)
        sketches = workers.on_threads(partial(_sketch_one, k, size), enumerate(each()))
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


def _weigh(genome: Genome) -> int:
    return _BYTES_PER_HASH * len(genome.sketch.bins)


def _sketch_one(k: int, size: int, task: tuple[int, Input]) -> Genome:
    number, (label, records) = task
    headers: list[str] = []

    def contigs() -> Iterator[Bytes]:
        for record in records():
            headers.append(record[0])
            yield _encode(record)

    with located(label):
        sketch = minhash.sketch_of(contigs(), k, size, number)
    return Genome(label, headers[0], len(headers), sketch)


def _encode(record: Record) -> Bytes:
    """Return a record's codes without its gaps: an aligned genome is the same genome."""
    codes = np.frombuffer(record[1].encode().translate(DNA.codes, b"-"), dtype=np.uint8)
    if codes.max(initial=0) == INVALID:
        if alphabet_of([record]) is PROTEIN:
            raise PhylocahError("sequences.protein-genome", name=record[0])
        checked_codes([record], DNA, guessed=False)  # which names the letter
    return codes


def _refuse_short_kmers(genome: Genome, k: int) -> None:
    length, gc = genome.sketch.length, genome.sketch.gc
    if length * minhash.chance_match(gc, gc, k) > minhash.TOO_COMMON:
        usual = minhash.usual_kmer_size(genome.sketch)
        with located(genome.label):
            raise PhylocahError("sequences.short-kmers", length=length, k=k, usual=usual)


def refuse_batches(files: list[Input], like: Sketches) -> None:
    """Given the files that have several records, stop if those seem to be samples."""
    doubts.refuse_batches(
        {file.label: _sketch_two_longest(file, like) for file in files[:_FILES_TRIED]}
    )


def _sketch_two_longest(file: Input, like: Sketches) -> Sketches:
    two = heapq.nlargest(2, file.records(), key=lambda record: (len(record[1]), record))
    sketches = [minhash.sketch_of([_encode(record)], like.kmer_size, like.sites) for record in two]
    return Sketches(check_names(["longest", "next"], 2), sketches, like.kmer_size)


def _check_size(size: object, allowed: range, option: str) -> None:
    if size is not None and not (isinstance(size, Integral) and int(size) in allowed):
        raise PhylocahError(
            "sequences.size-range", option=option, least=allowed[0], most=allowed[-1], given=size
        )
