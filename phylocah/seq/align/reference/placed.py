"""Place all the genomes of a store on a reference."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.progress import stage
from phylocah.runtime.workers import on_threads
from phylocah.seq.align.reference.placing import Placement, Reference
from phylocah.seq.align.strands import turn_text
from phylocah.seq.alphabets import DNA
from phylocah.seq.store import Store

_MOST_LEADERS = 8
_NEARLY_ALL = 0.99

Insertion = tuple[int, int, bytes]  # the reference's site that follows, its own start, its codes


class Row(NamedTuple):
    placement: Placement
    insertions: list[Insertion]  # what it has that the reference lacks
    known: int  # its plain letters


class Placed(NamedTuple):
    genomes: Store
    reference: Reference
    rows: list[Row]

    @property
    def far(self) -> list[int]:
        return [row for row, one in enumerate(self.rows) if not one.placement.is_close]

    def orient_letters(self, row: int) -> Bytes:
        """Return a genome's own letters, in the reference's order."""
        letters = np.frombuffer(self.genomes[row], dtype=np.uint8)
        return self.rows[row].placement.orient(letters, _turn_letters)


def _turn_letters(letters: Bytes) -> Bytes:
    return np.frombuffer(turn_text(letters.tobytes().decode()).encode(), dtype=np.uint8)


def place_close(genomes: Store, reference: Reference) -> Placed:
    """Orient all the genomes, and align those that are close."""

    def place(batch: dict[int, bytes]) -> list[Row]:
        return [
            _make_row(codes, reference.place(codes)) for codes in map(DNA.encode, batch.values())
        ]

    rows: list[Row] = []
    with stage("Aligning to the reference", len(genomes)) as advance:
        for batch in on_threads(place, genomes.batches(len(reference.codes))):
            rows += batch
            advance(len(batch))
    return Placed(genomes, reference, rows)


def place_far(placed: Placed) -> Placed:
    """Align the far genomes too. One that is close to a longer one takes that one's gaps.

    Aligned apart, they would have their gaps at different places, and so false differences.
    """
    genomes, rows = placed.genomes, list(placed.rows)
    far = sorted(placed.far, key=lambda row: (-rows[row].known, crc32(genomes[row])))

    def place(given: tuple[int, Bytes]) -> tuple[int, Bytes, Placement]:
        row, codes = given
        return row, codes, placed.reference.place_far(codes, placed.rows[row].placement)

    leaders: list[tuple[Reference, Ints]] = []
    with stage("Aligning distant sequences", len(far)) as advance:
        for row, codes, own in on_threads(place, ((row, DNA.encode(genomes[row])) for row in far)):
            if len(own.segments):
                oriented = own.orient(codes)
                if (segments := _follow(oriented, own, leaders)) is not None:
                    own = own._replace(segments=segments)
                elif len(leaders) < _MOST_LEADERS:
                    leaders.append(
                        (Reference(oriented, genomes.letters), own.list_sites(len(codes)))
                    )
            rows[row] = _make_row(codes, own)
            advance(1)
    return placed._replace(rows=rows)


def _follow(codes: Bytes, own: Placement, leaders: list[tuple[Reference, Ints]]) -> Ints | None:
    """Return a genome's segments by way of the first close leader that places as much of it."""
    for leader, its_sites in leaders:
        if (near := leader.place_as_it_stands(codes)).is_close:
            sites = np.append(its_sites, -1)[near.list_sites(len(codes))]
            here = np.flatnonzero(sites >= 0)
            if len(here) >= _NEARLY_ALL * own.segments[:, 2].sum():
                steps = np.diff([here, sites[here]], prepend=-2)
                firsts = np.flatnonzero(steps.max(axis=0) > 1)
                lengths = np.diff(firsts, append=len(here))
                return np.column_stack([here[firsts], sites[here[firsts]], lengths])
    return None


def _make_row(codes: Bytes, placement: Placement) -> Row:
    return Row(placement, _list_insertions(codes, placement), int(np.count_nonzero(codes)))


def _list_insertions(codes: Bytes, placement: Placement) -> list[Insertion]:
    """Return the runs of letters that are in no segment, each just after the segment before it."""
    if len(placement.segments) == 0:
        return []
    oriented, insertions = placement.orient(codes), []
    start, site = 0, int(placement.segments[0, 1])
    for here, there, length in [*placement.segments.tolist(), [len(codes), 0, 0]]:
        if here > start:
            insertions.append((site, start, oriented[start:here].tobytes()))
        start, site = here + length, there + length
    return insertions
