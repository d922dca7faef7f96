"""Place all the genomes of a store on a reference, and write them as the rows of an alignment."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from Bio.Seq import reverse_complement, reverse_complement_rna

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.progress import stage
from phylocah.runtime.workers import on_threads
from phylocah.seq.align.reference.insertions import stacked
from phylocah.seq.align.reference.placing import Placement, Reference, rotated
from phylocah.seq.alphabets import DNA, MISSING
from phylocah.seq.sequences import Sequences
from phylocah.seq.store import Store

# The private insertions of 100,000 genomes are many times as long as a genome, and comparing them
# tells nothing. Inserted columns without a difference are sites up to this share of the reference.
_INSERTED_SHARE = 0.25

Insertion = tuple[int, int, bytes]  # the reference's site that follows, its own start, its codes


def codes_of(letters: bytes) -> Bytes:
    return np.frombuffer(letters.translate(DNA.codes), dtype=np.uint8)


class Placed:
    """Where each genome lies on the reference, and what it has that the reference lacks."""

    def __init__(self, genomes: Store, reference: Reference) -> None:
        self.genomes, self.reference = genomes, reference
        self.placements: list[Placement] = []
        self.insertions: list[list[Insertion]] = []
        with stage("Aligning to the reference", len(genomes)) as advance:
            for batch in on_threads(self._place, genomes.batches(len(reference.codes))):
                for placement, insertions in batch:
                    self.placements.append(placement)
                    self.insertions.append(insertions)
                advance(len(batch))
        self.far = [row for row, placement in enumerate(self.placements) if not placement.is_close]

    def _place(self, batch: dict[int, bytes]) -> list[tuple[Placement, list[Insertion]]]:
        placed = []
        for codes in map(codes_of, batch.values()):
            placement = self.reference.place(codes)
            placed.append((placement, _insertions(codes, placement) if placement.is_close else []))
        return placed

    def rearranged(self) -> list[int]:
        """Return those of the far genomes that have the reference's parts in another order."""
        return [
            row
            for row in self.far
            if self.reference.is_rearranged(codes_of(self.genomes[row]), self.placements[row])
        ]

    def reopened(self, row: int) -> bytes:
        """Return a genome's letters on their own strand, but from the reference's origin."""
        letters, placement = self.genomes[row], self.placements[row]
        start = -placement.opened_at if placement.turned else placement.opened_at
        return letters[start:] + letters[:start]

    def oriented(self, row: int, letters: bytes) -> Bytes:
        """Return a genome's own letters, on the reference's strand and from its origin."""
        placement = self.placements[row]
        if placement.turned:
            is_rna = b"U" in letters or b"u" in letters
            turn = reverse_complement_rna if is_rna else reverse_complement
            letters = turn(letters.decode()).encode()
        return rotated(np.frombuffer(letters, dtype=np.uint8), placement.opened_at)


class Alignment:
    """Placed genomes in columns: the reference's sites and, unless `fixed`, the insertions."""

    def __init__(self, placed: Placed, *, fixed: bool) -> None:
        self._placed = placed
        length = len(placed.reference.codes)
        found: dict[int, Counter[bytes]] = defaultdict(Counter)
        for insertions in [] if fixed else placed.insertions:
            for site, _, codes in insertions:
                found[site][codes] += 1
        stacks = {site: stacked(found[site], flush_right=site == 0) for site in found}
        widths = np.zeros(length + 1, dtype=np.int64)
        widths[list(stacks)] = [stack.width for stack in stacks.values()]
        ends = np.arange(length + 1) + np.cumsum(widths)
        self.width = int(ends[-1])
        self.reference_columns = ends[:-1]
        self._inserted = {
            (site, codes): ends[site] - stack.width + columns
            for site, stack in stacks.items()
            for codes, columns in stack.columns.items()
        }
        inserted = self._worth_comparing(found)
        self.sites = np.sort(np.concatenate([self.reference_columns, inserted]))

    def sequences(self, names: Sequence[str]) -> Sequences:
        """Return the columns that are `sites`, packed."""
        site_of = np.full(self.width, len(self.sites))  # the others share a spare one
        site_of[self.sites] = np.arange(len(self.sites))
        reference_sites = site_of[self.reference_columns]

        def table(batch: dict[int, bytes]) -> Bytes:
            codes = np.full((len(batch), len(self.sites) + 1), MISSING, dtype=np.uint8)
            for own, (row, letters) in zip(codes, batch.items(), strict=True):
                oriented = self._placed.placements[row].oriented(codes_of(letters))
                own[reference_sites] = self._on_reference(row, oriented, MISSING)
                for columns, inserted in self._inserted_letters(row, oriented):
                    own[site_of[columns]] = inserted
            return codes[:, :-1]

        def tables() -> Iterator[Bytes]:
            with stage("Packing the alignment", len(names)) as advance:
                for codes in on_threads(table, self._placed.genomes.batches(len(self.sites))):
                    advance(len(codes))
                    yield codes

        return Sequences.from_codes(names, tables(), DNA)

    def text(self, row: int) -> str:
        """Return a row with all its columns, in the genome's own letters."""
        oriented = self._placed.oriented(row, self._placed.genomes[row])
        letters = np.full(self.width, ord("-"), dtype=np.uint8)
        letters[self.reference_columns] = self._on_reference(row, oriented, ord("-"))
        for columns, inserted in self._inserted_letters(row, oriented):
            letters[columns] = inserted
        return letters.tobytes().decode()

    def _on_reference(self, row: int, oriented: Bytes, gap: int) -> Bytes:
        letters = np.full(len(self.reference_columns), gap, dtype=np.uint8)
        for here, there, length in self._placed.placements[row].segments.tolist():
            letters[there : there + length] = oriented[here : here + length]
        return letters

    def _inserted_letters(self, row: int, oriented: Bytes) -> Iterator[tuple[Ints, Bytes]]:
        for site, start, codes in self._placed.insertions[row] if self._inserted else []:
            yield self._inserted[site, codes], oriented[start : start + len(codes)]

    def _worth_comparing(self, found: dict[int, Counter[bytes]]) -> Ints:
        """Return the inserted columns that hold a difference, and the fullest of the others."""
        if not self._inserted:
            return np.empty(0, dtype=np.int64)
        columns = np.concatenate(list(self._inserted.values()))
        letters = np.frombuffer(b"".join(codes for _, codes in self._inserted), dtype=np.uint8)
        copies = np.repeat(
            [found[site][codes] for site, codes in self._inserted],
            [len(codes) for _, codes in self._inserted],
        )
        plain = letters != MISSING
        columns, letters = columns[plain], letters[plain]
        holders = np.bincount(columns, copies[plain], self.width)
        one_letter = np.zeros(self.width, dtype=np.uint8)
        one_letter[columns] = letters
        room = min(int(_INSERTED_SHARE * len(self.reference_columns)), np.count_nonzero(holders))
        fullest = np.argsort(-holders, kind="stable")[:room]
        return np.union1d(fullest, columns[letters != one_letter[columns]])


def _insertions(codes: Bytes, placement: Placement) -> list[Insertion]:
    """Return the runs of letters that are in no segment, each just after the segment before it."""
    oriented, insertions = placement.oriented(codes), []
    start, site = 0, int(placement.segments[0, 1])
    for here, there, length in [*placement.segments.tolist(), [len(codes), 0, 0]]:
        if here > start:
            insertions.append((site, start, oriented[start:here].tobytes()))
        start, site = here + length, there + length
    return insertions
