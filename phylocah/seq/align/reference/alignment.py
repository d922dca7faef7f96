"""Write the genomes that are placed on a reference as the rows of an alignment."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.progress import stage
from phylocah.seq.align.reference.insertions import stack_insertions
from phylocah.seq.align.reference.placed import Placed
from phylocah.seq.alphabets import DNA, MISSING
from phylocah.seq.encoding import Record, encode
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
        heads = {site for one in placed.rows for site, start, _ in one.insertions[:1] if start == 0}
        stacks = {site: stack_insertions(found[site], flush_right=site in heads) for site in found}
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

        def rows() -> Iterator[Record]:
            with stage("Packing the alignment", len(names)) as advance:
                for row, name in enumerate(names):
                    letters = np.full(len(self.sites) + 1, ord("-"), dtype=np.uint8)
                    letters[reference_sites], inserted = self._split_letters(row)
                    for columns, own in inserted:
                        letters[site_of[columns]] = own
                    advance(1)
                    yield name, letters[:-1].tobytes().decode()

        sequences = encode(rows(), DNA, lambda _: names)
        given, known = self._placed.genomes.lengths, [row.known for row in self._placed.rows]
        account = Account(np.array(given), np.array(known), sequences.present, self.sites)
        return replace(sequences, account=account)

    def write_row(self, row: int) -> str:
        """Return a row with all its columns, in the genome's own letters."""
        letters = np.full(self.width, ord("-"), dtype=np.uint8)
        letters[self.reference_columns], inserted = self._split_letters(row)
        for columns, own in inserted:
            letters[columns] = own
        return letters.tobytes().decode()

    def _split_letters(self, row: int) -> tuple[Bytes, list[tuple[Ints, Bytes]]]:
        """Return a genome's letters on the reference, and each insertion's columns and letters."""
        oriented, one = self._placed.orient_letters(row), self._placed.rows[row]
        letters = np.full(len(self.reference_columns), ord("-"), dtype=np.uint8)
        for here, there, length in one.placement.segments.tolist():
            letters[there : there + length] = oriented[here : here + length]
        return letters, [
            (self._inserted[site, codes], oriented[start : start + len(codes)])
            for site, start, codes in (one.insertions if self._inserted else [])
        ]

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
