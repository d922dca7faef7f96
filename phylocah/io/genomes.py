"""From assemblies, a file each, or from whole genomes, a record each, to `Sketches`.

`list_genomes` reads no file, so that genomes can be left out before `sketch_genomes` sees them.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from phylocah.cah.items.names import Names
from phylocah.cah.items.pairs import Items
from phylocah.errors import PhylocahError, located
from phylocah.io.sequences.folders import expand_folders, is_folder, name_files
from phylocah.io.sequences.headers import Name, name_records
from phylocah.io.sequences.records import SequenceData, is_file, read_records, split_source
from phylocah.io.text import Source
from phylocah.messages import phrase
from phylocah.runtime import memory
from phylocah.runtime.arrays import Ints
from phylocah.seq.sketches import doubts
from phylocah.seq.sketches.samples import Sketches
from phylocah.seq.sketches.sketching import Input, refuse_batches, sketch_all


@dataclass(repr=False)
class GenomeList(Items):
    """Genomes that are not sketched yet. Unless they are `known`, their names cost a reading."""

    kind = "genomes"
    inputs: list[Input]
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

    def each(self) -> Iterator[Input]:
        by_record = (
            Input(label, partial(tuple, [record]))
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
    count = len(listed.known) if listed.known else len(listed.inputs) if listed.by_file else 0
    read, k = sketch_all(listed.each, count, kmer_size, sketch_size)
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
        refuse_batches(several, genomes)
    doubts.note_doubts(genomes)
    return genomes


def _open_input(part: Any, with_species: bool) -> Input:
    """Keep the records of what cannot be read twice."""
    read = partial(read_records, part, with_species, allow_empty=True)
    is_path = isinstance(part, str | os.PathLike)
    if is_path and part != "-" and not (Path(part).is_fifo() or Path(part).is_char_device()):
        return Input(str(part), read)
    held = list(memory.watch(read(), lambda record: len(record[1]), "sequences.save-stream"))
    label = part if is_path else getattr(part, "label", getattr(part, "name", "the open file"))
    return Input(str(label) if is_file(part) else "", lambda: held)


def _read_header(genome: Input) -> str:
    try:
        return next(iter(genome.records()))[0]
    except PhylocahError:  # sketching reports it, unless the user leaves this file out
        return Name(name_files([genome.label])[0])
