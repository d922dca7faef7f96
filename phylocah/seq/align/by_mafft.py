"""Align raw sequences with MAFFT, and check that they are related."""

import heapq
from dataclasses import replace

import numpy as np

from phylocah.cah.items.history import History, LeftOut, Step
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.seq.align import foreign, multiple
from phylocah.seq.align.plan import (
    MAX_LETTERS_FOR_MAFFT,
    Aligned,
    Plan,
    Raw,
    TooBigToAlign,
)
from phylocah.seq.align.reference.alignment import codes_of
from phylocah.seq.alphabets import DNA
from phylocah.seq.checks import faults
from phylocah.seq.checks.relatedness import Groups, unrelated_groups
from phylocah.seq.encoding import Record, encode
from phylocah.seq.kmers import kmers, other_strand
from phylocah.seq.store import Store

_PROBE = 16
_TRIED_WITH_REFERENCE = 2
TOO_MANY = f"over {MAX_LETTERS_FOR_MAFFT:,} letters are too many for MAFFT here"
_MAFFT = Step(
    "The sequences were aligned with MAFFT's FFT-NS-1",
    "Katoh and Standley (2013). Mol. Biol. Evol. 30:772–780",
)


def align_by_mafft(raw: Raw, store: Store, job: Plan, reason: str) -> Aligned | dict[str, LeftOut]:
    if store.letters > MAX_LETTERS_FOR_MAFFT:
        raise TooBigToAlign(TOO_MANY)
    names, alphabet = raw.names, raw.alphabet
    records = [(name, store[row].decode()) for row, name in enumerate(names)]
    given = [("", job.reference[1])] if job.reference else []  # no record has that name
    if job.reference and job.align != "anyway" and alphabet is DNA:
        _try_reference(records, job.reference)
    rows, turned = multiple.aligned(records + given, alphabet)
    if job.align != "anyway":
        groups = unrelated_groups([text for _, text in rows], alphabet)
        if job.reference:
            _refuse_unrelated(job.reference[0], len(names), groups)
        own = [[row for row in group if row < len(names)] for group in groups.rows]
        groups = replace(groups, rows=own)
        if strays := faults.unrelated(groups, names, job.undefined, job.files, "--align anyway"):
            return strays
    history = History((_MAFFT,))
    if job.reference:
        rows, turned = multiple.on_columns_of_last(rows, turned)
        kept = Step(f"The sites are those of the reference {job.reference[0]}")
        history = History((_MAFFT, kept), reference=job.reference[0])
    note_turned(turned)
    if alphabet is DNA and job.align != "anyway":
        rows, history = _without_foreign(rows, history)
    if reason:
        warn(f"aligned the sequences with MAFFT, since {reason}")
    sequences = encode(rows, alphabet, lambda _: names)
    return Aligned.of(replace(sequences, history=history), rows)


def _without_foreign(rows: list[Record], history: History) -> tuple[list[Record], History]:
    cleaned = foreign.blanked(rows)
    names = sorted(old[0] for old, new in zip(rows, cleaned, strict=True) if old != new)
    if not names:
        return rows, history
    where = f"in {counted(len(names), 'sequence')}"
    warn(
        f"took as missing an inverted part or an unrelated end, such as vector or adapter, "
        f"{where}: {quoted(names)}; --align anyway compares every letter"
    )
    step = Step(f"Inverted parts or unrelated ends {where} were taken as missing")
    return cleaned, replace(history, prepared=(*history.prepared, step))


def _try_reference(records: list[Record], reference: Record) -> None:
    """Find a wrong reference from the few sequences most like it, before the long work."""
    if len(records) <= 2 * _TRIED_WITH_REFERENCE:
        return
    codes = codes_of(reference[1].encode())
    known = np.union1d(*(kmers(strand, 4, _PROBE) for strand in (codes, other_strand(codes))))
    known = known[known < 4**_PROBE]

    def likeness(record: Record) -> tuple[int, int, str]:
        own = codes_of(record[1].encode())
        shared = np.count_nonzero(np.isin(kmers(own, 4, _PROBE), known))
        return int(shared), int(np.count_nonzero(own)), record[1]

    few = heapq.nlargest(_TRIED_WITH_REFERENCE, records, key=likeness)
    rows, _ = multiple.aligned([*few, ("", reference[1])], DNA)
    _refuse_unrelated(reference[0], len(few), unrelated_groups([text for _, text in rows], DNA))


def _refuse_unrelated(reference: str, row: int, groups: Groups) -> None:
    if [row] in groups.rows and len(groups.rows) > 1:
        raise PhylocahError(
            f"the reference {quoted([reference])} is no more like the sequences than "
            "chance; give one of the same gene or genome, or leave out --reference"
        )


def note_turned(names: list[str]) -> None:
    if names:
        count = counted(len(names), "sequence")
        warn(f"turned round {count} on the reverse strand: {quoted(sorted(names))}")
