"""The table of what became of each sample, and the notes that it calls for."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from phylocah.cah.items.history import LeftOut
from phylocah.display import Tabular
from phylocah.errors import warn
from phylocah.seq.accounts.runs import WINDOW, find_runs
from phylocah.seq.alphabets import DNA
from phylocah.seq.letter_counts import Account
from phylocah.seq.packed import Packed

_LARGE_LOSS = 0.01  # of a sample's plain letters


class SampleRow(NamedTuple):
    """A sample's letters: `given` is the sum of the four counts after it. None is not known."""

    name: str
    given: int | None = None
    compared: int | None = None
    missing: int | None = None
    masked: int | None = None
    no_place: int | None = None
    private_differences: int | None = None
    densest_run: int | None = None
    run_start: int | None = None  # columns of the alignment, from 1
    run_end: int | None = None
    suspect_run: bool | None = None
    left_out: str = ""  # the reason


class SampleTable(list[SampleRow], Tabular):
    def rows(self) -> Iterator[Sequence[object]]:
        """Yield the titles, and then each sample's cells."""
        yield SampleRow._fields
        for row in self:
            yield [("no", "yes")[cell] if isinstance(cell, bool) else cell for cell in row]


def tabulate_samples(sequences: Packed, left_out: Mapping[str, LeftOut]) -> SampleTable:
    """Return a row for each sequence, and then one for each that was left out."""
    compared = sequences.present
    given, known, placed, _ = sequences.account or Account(compared, compared, compared)
    runs = find_runs(sequences)
    counts = [given, compared, given - known, placed - compared, known - placed]
    rows = SampleTable()
    for name, suspect, (*numbers, densest, first, last) in zip(
        sequences.names,
        runs.are_suspect.tolist(),
        np.column_stack([*counts, *runs[:-1]]).tolist(),
        strict=True,
    ):
        run = (first + 1, last + 1) if densest else (None, None)
        rows.append(SampleRow._make([name, *numbers, densest, *run, suspect, ""]))
    rows += (SampleRow(name, left_out=why.note) for name, why in sorted(left_out.items()))
    return rows


def note_doubts(sequences: Packed) -> None:
    """Name the samples that lost many letters, and those whose differences crowd together."""
    names = sequences.names
    if account := sequences.account:
        shares = (account.known - account.placed) / np.maximum(1, account.known)
        if lost := sorted(
            (-shares[row], names[row]) for row in np.flatnonzero(shares > _LARGE_LOSS)
        ):
            worst = [name for _, name in lost]
            warn(
                "reference.lost",
                "reference.see-samples",
                names=worst,
                count=len(worst),
                most=-lost[0][0],
            )
    if sequences.alphabet == DNA:  # a protein's sites differ too much in their rates
        runs = find_runs(sequences)
        rows = np.flatnonzero(runs.are_suspect).tolist()
        if rows := sorted(rows, key=lambda row: (-runs.densest[row], names[row])):
            warn(
                "reference.suspect-run",
                "reference.see-samples",
                names=[names[row] for row in rows],
                count=len(rows),
                most=runs.densest[rows[0]],
                window=WINDOW,
            )
