"""Align raw sequences: to one reference if they are long and close, and otherwise with MAFFT."""

import heapq
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from phylocah.cah.items.history import History, LeftOut, Step
from phylocah.cah.items.names import Names, checked_names
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.runtime.memory import require
from phylocah.seq.align import faults, foreign, multiple
from phylocah.seq.align.job import (
    ELSEWHERE,
    MAX_LETTERS_FOR_MAFFT,
    Aligned,
    Job,
    Raw,
    TooBigToAlign,
)
from phylocah.seq.align.reference.alignment import Alignment, Placed, codes_of
from phylocah.seq.align.reference.choosing import reference_among
from phylocah.seq.align.reference.placing import LEAST_PLACED, MOST_DIFFERENT, Reference
from phylocah.seq.align.reference.store import Store
from phylocah.seq.align.relatedness import Groups, unrelated_groups
from phylocah.seq.alphabets import DNA, Alphabet
from phylocah.seq.encoding import Record, Rename, checked_codes, encode
from phylocah.seq.kmers import kmers, other_strand

MAX_GENOME = 10_000_000  # letters

_LONG = 2500  # letters: from here on a sequence is taken for a genome
_SHORTEST_CIRCLE = 240  # a viroid
_PROBES, _PROBE = 32, 16  # how many words of a sequence are looked for in the others, and how long
_WHOLE_TURN = 0.9  # of a circle's length
_TRIED_WITH_REFERENCE = 2
_BYTES_A_SITE = 150
_TOO_MANY = f"over {MAX_LETTERS_FOR_MAFFT:,} letters are too many for MAFFT here"
_MAFFT = Step(
    "The sequences were aligned with MAFFT's FFT-NS-1",
    "Katoh and Standley (2013). Mol. Biol. Evol. 30:772–780",
)
_GOTOH = "Gotoh (1982). J. Mol. Biol. 162:705–708"
_SKETCH = "use --model mash, which needs no alignment"


def stored(
    records: Iterable[Record], alphabet: Alphabet, rename: Rename, job: Job
) -> tuple[Raw, Store]:
    """Keep the records, and find the faults in names and letters before the long work."""
    headers, store = [], Store()
    for record in records:
        checked_codes([record], alphabet, guessed=job.alphabet is None)
        _refuse_too_long(record)
        headers.append(record[0])
        store.append(record[1])
        if alphabet is not DNA and store.letters > MAX_LETTERS_FOR_MAFFT:
            raise TooBigToAlign(f"{_TOO_MANY}; {ELSEWHERE}{job.other_uses}")
    if job.reference:
        name, text = job.reference
        checked_codes([(f"--reference {name}", text)], alphabet, guessed=job.alphabet is None)
        _refuse_too_long(job.reference)
    return Raw(checked_names(rename(headers), len(headers)), alphabet), store


def aligned(raw: Raw, store: Store, job: Job, reason: str) -> Aligned:
    """Align because the user asked, or for `reason`."""
    left_out: dict[str, LeftOut] = {}
    while isinstance(result := _attempt(raw, store, job, reason), dict):
        # Once more, as if the file had come without them.
        left_out |= result
        kept = np.flatnonzero([name not in result for name in raw.names])
        raw = Raw(raw.names.take(kept), raw.alphabet)
        store.keep_only(kept)
    history = replace(result.sequences.history, left_out=left_out)
    return result._replace(sequences=replace(result.sequences, history=history))


def _attempt(raw: Raw, store: Store, job: Job, reason: str) -> Aligned | dict[str, LeftOut]:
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
        if job.files > 1 and not job.queries():
            spans = [placement.span for placement in placed.placements]
            faults.refuse_contigs(raw.names, spans, job.parts(raw.names))
        if not placed.far:
            return _on_reference(raw.names, placed, name, job, reason)
        if job.align != "anyway" and (moved := placed.rearranged()):
            # MAFFT would pair unrelated letters, and so make false differences.
            fault = f"rearranged against {quoted([name])}: a large part is inverted or moved"
            return _left_out(raw.names, moved, fault, job, _SKETCH)
    try:
        return _by_mafft(raw, store, placed, job, reason)
    except TooBigToAlign as error:
        if placed is None:
            raise TooBigToAlign(f"{error}; {ELSEWHERE}{job.other_uses}") from None
        fault = (
            f"too far from {quoted([name])} to be aligned to it (over {MOST_DIFFERENT:.0%} "
            f"different, or under {LEAST_PLACED:.0%} matched), and {error}"
        )
        remedy = f"{ELSEWHERE}, or {_SKETCH}{job.other_uses}"
        return _left_out(raw.names, placed.far, fault, job, remedy)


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


def _on_reference(names: Names, placed: Placed, name: str, job: Job, reason: str) -> Aligned:
    alignment = Alignment(placed, fixed=job.reference is not None)
    sequences = alignment.sequences(names)
    _note_turned([names[row] for row, one in enumerate(placed.placements) if one.turned])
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


def _by_mafft(
    raw: Raw, store: Store, placed: Placed | None, job: Job, reason: str
) -> Aligned | dict[str, LeftOut]:
    if store.letters > MAX_LETTERS_FOR_MAFFT:
        raise TooBigToAlign(_TOO_MANY)
    names, alphabet = raw.names, raw.alphabet
    # MAFFT knows nothing of circles, so it gets them all opened at one place.
    texts = [placed.reopened(row) if placed else store[row] for row in range(len(store))]
    records = [(name, text.decode()) for name, text in zip(names, texts, strict=True)]
    given = [("", job.reference[1])] if job.reference else []  # no record has that name
    if job.reference and job.align != "anyway" and placed and len(placed.far) == len(store):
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
    _note_turned(turned)
    if alphabet is DNA and job.align != "anyway":
        rows, history = _without_foreign(rows, history)
    if placed:
        _note_rotated(names, placed)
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


def _left_out(
    names: Names, rows: list[int], fault: str, job: Job, remedy: str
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


def _note_turned(names: list[str]) -> None:
    if names:
        count = counted(len(names), "sequence")
        warn(f"turned round {count} on the reverse strand: {quoted(sorted(names))}")


def _note_rotated(names: Names, placed: Placed) -> None:
    if rotated := [names[row] for row, one in enumerate(placed.placements) if one.opened_at]:
        count = counted(len(rotated), "circular sequence")
        warn(f"rotated {count} that began at another place: {quoted(sorted(rotated))}")
