"""Write the genomes that are placed on a reference as the rows of an alignment."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.progress import stage
from phylocah.runtime.workers import on_threads
from phylocah.seq.align.reference.insertions import stack_insertions
from phylocah.seq.align.reference.placed import Placed, codes_of
from phylocah.seq.alphabets import DNA, MISSING
from phylocah.seq.letter_counts import Account
from phylocah.seq.sequences import Sequences

# The private insertions of 100,000 genomes are many times as long as a genome, and comparing them
# tells nothing. Inserted columns without a difference are sites up to this share of the reference.
_INSERTED_SHARE = 0.25


class Alignment:
    """Placed genomes in columns: the reference's sites and, unless `fixed`, the insertions."""

    def __init__(self, placed: Placed, counted: Container[int], *, fixed: bool) -> None:
        """Only the `counted` rows weigh in the choice of sites, so that copies change nothing."""
        self._placed = placed
        length = len(placed.reference.codes)
        found: dict[int, Counter[bytes]] = defaultdict(Counter)
        for row, one in enumerate([] if fixed else placed.rows):
            for site, _, codes in one.insertions:
                found[site][codes] += row in counted
        stacks = {site: stack_insertions(found[site], flush_right=site == 0) for site in found}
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
        inserted = self._choose_inserted(found)
        self.sites = np.sort(np.concatenate([self.reference_columns, inserted]))

    def pack(self, names: Sequence[str]) -> Sequences:
        """Return the columns that are `sites`, packed."""
        site_of = np.full(self.width, len(self.sites))  # the others share a spare one
        site_of[self.sites] = np.arange(len(self.sites))
        reference_sites = site_of[self.reference_columns]

        def table(batch: dict[int, bytes]) -> Bytes:
            codes = np.full((len(batch), len(self.sites) + 1), MISSING, dtype=np.uint8)
            for own, (row, letters) in zip(codes, batch.items(), strict=True):
                oriented = self._placed.rows[row].placement.orient(codes_of(letters))
                own[reference_sites] = self._on_reference(row, oriented, MISSING)
                for columns, inserted in self._inserted_letters(row, oriented):
                    own[site_of[columns]] = inserted
            return codes[:, :-1]

        def tables() -> Iterator[Bytes]:
            with stage("Packing the alignment", len(names)) as advance:
                for codes in on_threads(table, self._placed.genomes.batches(len(self.sites))):
                    advance(len(codes))
                    yield codes

        sequences = Sequences.from_codes(names, tables(), DNA)
        given, known = self._placed.genomes.lengths, [row.known for row in self._placed.rows]
        account = Account(np.array(given), np.array(known), sequences.present, self.sites)
        return replace(sequences, account=account)

    def write_row(self, row: int) -> str:
        """Return a row with all its columns, in the genome's own letters."""
        oriented = self._placed.orient_letters(row)
        letters = np.full(self.width, ord("-"), dtype=np.uint8)
        letters[self.reference_columns] = self._on_reference(row, oriented, ord("-"))
        for columns, inserted in self._inserted_letters(row, oriented):
            letters[columns] = inserted
        return letters.tobytes().decode()

    def _on_reference(self, row: int, oriented: Bytes, gap: int) -> Bytes:
        letters = np.full(len(self.reference_columns), gap, dtype=np.uint8)
        for here, there, length in self._placed.rows[row].placement.segments.tolist():
            letters[there : there + length] = oriented[here : here + length]
        return letters

    def _inserted_letters(self, row: int, oriented: Bytes) -> Iterator[tuple[Ints, Bytes]]:
        for site, start, codes in self._placed.rows[row].insertions if self._inserted else []:
            yield self._inserted[site, codes], oriented[start : start + len(codes)]

    def _choose_inserted(self, found: dict[int, Counter[bytes]]) -> Ints:
        """Return the inserted columns that hold a difference, and the fullest shared ones."""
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
        room = min(
            int(_INSERTED_SHARE * len(self.reference_columns)), np.count_nonzero(holders > 1)
        )
        fullest = np.argsort(-holders, kind="stable")[:room]
        return np.union1d(fullest, columns[letters != one_letter[columns]])
