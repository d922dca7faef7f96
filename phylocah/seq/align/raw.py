"""Align raw sequences: to one reference if they are long and close, and otherwise with MAFFT."""

from dataclasses import replace
from itertools import chain

import numpy as np

from phylocah.cah.items.history import History, LeftOut, Step
from phylocah.cah.items.names import Names
from phylocah.errors import counted, quoted, warn
from phylocah.runtime.memory import require
from phylocah.seq.align import multiple
from phylocah.seq.align.by_mafft import align_by_mafft, note_turned
from phylocah.seq.align.plan import (
    ELSEWHERE,
    MAX_LETTERS_FOR_MAFFT,
    Aligned,
    Plan,
    Raw,
    TooBigToAlign,
)
from phylocah.seq.align.reference.alignment import Alignment, Placed, codes_of
from phylocah.seq.align.reference.choosing import reference_among
from phylocah.seq.align.reference.placing import LEAST_PLACED, MOST_DIFFERENT, Reference
from phylocah.seq.alphabets import DNA
from phylocah.seq.checks import faults
from phylocah.seq.encoding import Record, checked_codes
from phylocah.seq.kmers import other_strand
from phylocah.seq.records import Records
from phylocah.seq.store import Store

MAX_GENOME = 10_000_000  # letters

_LONG = 2500  # letters: from here on a sequence is taken for a genome
_SHORTEST_CIRCLE = 240  # a viroid
_PROBES, _PROBE = 32, 16  # how many words of a sequence are looked for in the others, and how long
_WHOLE_TURN = 0.9  # of a circle's length
_BYTES_A_SITE = 150
_GOTOH = "Gotoh (1982). J. Mol. Biol. 162:705–708"
_SKETCH = "use --model mash, which needs no alignment"


def store_checked(records: Records) -> Store:
    """Find the faults in the letters before the long work, and return them ready for it."""
    given = (
        [(f"--reference {records.reference[0]}", records.reference[1])] if records.reference else []
    )
    for record in chain(records, given):
        checked_codes([record], records.alphabet, guessed=records.given_alphabet is None)
        _refuse_too_long(record)
    return records.bulk if isinstance(records.bulk, Store) else Store(text for _, text in records)


def aligned(raw: Raw, store: Store, job: Plan, reason: str) -> Aligned:
    """Align because the user asked, or for `reason`."""
    left_out: dict[str, LeftOut] = {}
    while isinstance(result := _attempt(raw, store, job, reason), dict):
        # Once more, as if the file had come without them.
        left_out |= result
        kept = np.flatnonzero([name not in result for name in raw.names])
        raw = Raw(raw.names.take(kept), raw.alphabet)
        store = store.take(kept)
    history = replace(result.sequences.history, left_out=left_out)
    return result._replace(sequences=replace(result.sequences, history=history))


def _attempt(raw: Raw, store: Store, job: Plan, reason: str) -> Aligned | dict[str, LeftOut]:
    """Return the alignment, or the sequences to drop."""
    name, placed = "", None
    if raw.alphabet is DNA and store.letters and (job.reference or _suits_a_reference(store)):
        longest = max(*store.lengths, len(job.reference[1]) if job.reference else 0)
        require(_BYTES_A_SITE * longest, "aligning to a reference", _SKETCH)
        if job.reference:
            name, text = job.reference
            reference = Reference(codes_of(text.encode()), store.letters)
        else:
            name, reference = reference_among(store, raw.names)
        placed = Placed(store, reference)
        if job.files > 1 and not job.queries:
            spans = [placement.span for placement in placed.placements]
            faults.refuse_contigs(raw.names, spans, job.parts(raw.names))
        if not placed.far:
            return _on_reference(raw.names, placed, name, job, reason)
        if job.align != "anyway" and (moved := placed.rearranged()):
            # MAFFT would pair unrelated letters, and so make false differences.
            fault = f"rearranged against {quoted([name])}: a large part is inverted or moved"
            return _left_out(raw.names, moved, fault, job, _SKETCH)
    try:
        return _reopen_for_mafft(raw, store, placed, job, reason)
    except TooBigToAlign as error:
        if placed is None:
            raise TooBigToAlign(f"{error}; {ELSEWHERE}{job.other_uses}") from None
        fault = (
            f"too far from {quoted([name])} to be aligned to it (over {MOST_DIFFERENT:.0%} "
            f"different, or under {LEAST_PLACED:.0%} matched), and {error}"
        )
        remedy = f"{ELSEWHERE}, or {_SKETCH}{job.other_uses}"
        return _left_out(raw.names, placed.far, fault, job, remedy)


def _reopen_for_mafft(
    raw: Raw, store: Store, placed: Placed | None, job: Plan, reason: str
) -> Aligned | dict[str, LeftOut]:
    # MAFFT knows nothing of circles, so it gets them all opened at one place.
    if placed and store.letters <= MAX_LETTERS_FOR_MAFFT:
        store = Store()
        for row in range(len(raw.names)):
            store.append(placed.reopened(row).decode())
    result = align_by_mafft(raw, store, job, reason)
    if placed and isinstance(result, Aligned):
        _note_rotated(raw.names, placed)
    return result


def _suits_a_reference(store: Store) -> bool:
    lengths = np.array(store.lengths, dtype=float)
    is_long = lengths @ lengths >= _LONG * store.letters  # the mean, over letters and not records
    is_big = store.letters > MAX_LETTERS_FOR_MAFFT or len(store) > multiple.MAX_SEQUENCES
    return bool(is_long or is_big) or _has_circles(store)


def _has_circles(store: Store) -> bool:
    """Tell whether some sequence has the start of a usual one after its end, on either strand."""
    texts = {store[row].translate(DNA.codes) for row in range(len(store))}
    usual = sorted(texts, key=lambda text: (len(text), text))[len(texts) // 2]
    if len(usual) < _SHORTEST_CIRCLE:
        return False
    starts = np.linspace(0, len(usual) - _PROBE, _PROBES, dtype=int).tolist()
    for strand in (usual, other_strand(np.frombuffer(usual, np.uint8)).tobytes()):
        probes = {start: strand[start : start + _PROBE] for start in starts}
        probes = {k: word for k, word in probes.items() if all(word) and strand.count(word) == 1}
        for text in texts:
            shifts = [at - k for k, word in probes.items() if (at := text.find(word)) >= 0]
            if shifts and max(shifts) - min(shifts) > _WHOLE_TURN * len(text):
                return True
    return False


def _on_reference(names: Names, placed: Placed, name: str, job: Plan, reason: str) -> Aligned:
    alignment = Alignment(placed, fixed=job.reference is not None)
    sequences = alignment.sequences(names)
    note_turned([names[row] for row, one in enumerate(placed.placements) if one.turned])
    _note_rotated(names, placed)
    which = f"the reference {name}"
    if job.reference is None:
        which = f"{name}, a typical and complete one of them,"
        if reason:
            warn(f"aligned the sequences to {quoted([name])}, a typical one, since {reason}")
    sentence = f"Each sequence was aligned to {which} by exact anchors and affine gaps between them"
    history = History((Step(sentence, _GOTOH),), reference=name)
    sequences = replace(sequences, history=history)
    return Aligned(sequences, alignment.text, alignment.sites, alignment.reference_columns)


def _left_out(
    names: Names, rows: list[int], fault: str, job: Plan, remedy: str
) -> dict[str, LeftOut]:
    """Return these rows to be dropped, if they are few and the user allows it, or else stop."""
    faulty, are_few = sorted(names[row] for row in rows), 2 * len(rows) < len(names)
    if are_few and job.undefined == "drop":
        return faults.dropped(faulty, "that could not be aligned to the reference")
    if are_few:
        remedy = f"use --undefined drop to leave {faults.them(faulty)} out, or {remedy}"
    elif job.reference:
        remedy = f"give a closer --reference, or {remedy}"
    raise TooBigToAlign(f"{quoted(faulty)} {'is' if len(rows) == 1 else 'are'} {fault}; {remedy}")


def _refuse_too_long(record: Record) -> None:
    name, text = record
    if len(text) > MAX_GENOME:
        raise TooBigToAlign(
            f"{quoted([name])} has {len(text):,} letters, too many to align here (at most "
            f"{MAX_GENOME:,}); {_SKETCH}"
        )


def _note_rotated(names: Names, placed: Placed) -> None:
    if rotated := [names[row] for row, one in enumerate(placed.placements) if one.opened_at]:
        count = counted(len(rotated), "circular sequence")
        warn(f"rotated {count} that began at another place: {quoted(sorted(rotated))}")
