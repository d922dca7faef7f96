"""Decide whether records are an alignment already, and make one of them if they are not."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np

from phylocah.cah.items.names import Names, checked_names
from phylocah.cah.items.pairs import Screen
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Ints
from phylocah.runtime.memory import watch
from phylocah.runtime.progress import Advance, stage
from phylocah.seq.align.job import MAX_LETTERS_FOR_MAFFT, Aligned, Job, TooBigToAlign
from phylocah.seq.checks import faults
from phylocah.seq.checks.alignment import check_alignment, find_reason_to_align
from phylocah.seq.encoding import Record, Rename, UnequalLengths, alphabet_of, encode
from phylocah.seq.sequences import Sequences

_LETTERS_HELD = MAX_LETTERS_FOR_MAFFT


def assemble(records: Iterable[Record], rename: Rename, screen: Screen, job: Job) -> Aligned:
    """Return the alignment. The first records are held as text; the rest are taken as they come."""
    asked = job.align in ("always", "anyway") or job.reference is not None
    with stage("Reading sequences") as advance:
        rest = _watched(records, advance, job.keep)
        held = _first_letters(rest, _LETTERS_HELD)
        lengths = [len(text) for _, text in held]
        is_whole = sum(lengths) <= _LETTERS_HELD
        if job.choose and held and is_whole:
            return _of_the_chosen(held, rename, screen, job)
        is_alignment = faults.has_aligners_gaps(held)
        source: Iterator[Record] = chain(held, rest)
        sequences = None
        if job.align == "never":
            sequences = _as_they_stand(held, rest, rename, job)
        elif held and (asked or len(set(lengths)) > 1):
            _refuse_false_raw(held, job, asked)
        else:
            sequences, source = _while_of_one_length(held, rest, rename, job)
        if sequences is None:
            from phylocah.seq.align import raw

            items, store = raw.stored(source, job.alphabet or alphabet_of(held), rename, job)

    if sequences is None:
        if job.choose:
            rows, job = _chosen(items.names, job)
            items = replace(items, names=items.names.take(rows))
            store.keep_only(rows)
        screen(items)
        held.clear()
        reason = f"their lengths go from {min(store.lengths):,} to {max(store.lengths):,}"
        if is_whole:  # as they were given, with any gaps
            reason = f"their lengths go from {min(lengths):,} to {max(lengths):,}"
        return raw.aligned(items, store, job, "" if asked else reason)
    if job.choose:
        rows, job = _chosen(sequences.names, job)
        history = replace(sequences.history, usual_model=sequences.usual_model())
        sequences = replace(sequences.take(rows), history=history)
        held = [held[row] for row in rows if row < len(held)]
    screen(sequences)
    if job.align == "never":
        return Aligned.of(sequences, held)
    if job.files > 1 or job.queries():
        faults.refuse_separate_snps(sequences, job.parts(sequences.names))
    too_big = None
    if why := find_reason_to_align(sequences, has_gaps=is_alignment, queries=job.queries()):
        try:
            return _aligned_anew(sequences, held, job, str(why))
        except TooBigToAlign as error:
            too_big = error
    left_out = check_alignment(
        sequences,
        has_gaps=is_alignment,
        undefined=job.undefined,
        files=job.files,
        queries=job.queries(),
        too_big=too_big,
    )
    if not left_out:
        return Aligned.of(sequences, held)
    kept = [row for name, row in zip(sequences.names, held, strict=False) if name not in left_out]
    return Aligned.of(sequences.without(left_out), kept)


def _of_the_chosen(records: list[Record], rename: Rename, screen: Screen, job: Job) -> Aligned:
    """Leave out first what is not wanted, so that it can neither stop nor sway the aligner."""
    names = checked_names(rename([header for header, _ in records]), len(records))
    rows, job = _chosen(names, job)
    chosen = [records[row] for row in rows]
    aligned = assemble(chosen, lambda _: names.take(rows), screen, job)
    kept = aligned.sequences
    if {len(text) for _, text in records} == {kept.sites}:
        with suppress(PhylocahError):  # a record may have been left out for its letters
            usual = encode(records, kept.alphabet, lambda _: names).usual_model()
            kept = replace(kept, history=replace(kept.history, usual_model=usual))
    return aligned._replace(sequences=kept)


def _chosen(names: Names, job: Job) -> tuple[Ints, Job]:
    """Return the rows that are wanted, with all those of --against, and the job that is left."""
    assert job.choose
    rows = job.choose(names)
    if not (queries := job.queries()):
        return rows, replace(job, choose=None)
    both = np.concatenate([rows, np.arange(queries, len(names))])
    return both, replace(job, choose=None, queries=lambda: len(rows))


def _aligned_anew(sequences: Sequences, held: list[Record], job: Job, reason: str) -> Aligned:
    from phylocah.seq.align import raw

    records = chain(held, _letters_of(sequences, sequences.names.headers, len(held)))
    items, store = raw.stored(records, sequences.alphabet, lambda _: sequences.names, job)
    return raw.aligned(items, store, job, reason)


def _refuse_false_raw(records: list[Record], job: Job, asked: bool) -> None:
    """Stop on what differs in length for a reason that aligning would only hide."""
    if job.align != "anyway":
        faults.refuse_mixed_snps(records, job.alphabet or alphabet_of(records))
    if not asked:
        for side in filter(None, (records[: job.queries()], records[job.queries() :])):
            faults.refuse_damaged_alignment(side, job.files)


def _as_they_stand(
    held: list[Record], rest: Iterator[Record], rename: Rename, job: Job
) -> Sequences:
    if job.keep:
        held.extend(rest)
    try:
        return encode(chain(held, rest), job.alphabet, rename)
    except UnequalLengths as error:
        faults.refuse_mixed_snps(held, job.alphabet or alphabet_of(held))
        raise PhylocahError(f"{error}; correct it, or leave out --align never") from None


def _while_of_one_length(
    held: list[Record], rest: Iterator[Record], rename: Rename, job: Job
) -> tuple[Sequences | None, Iterator[Record]]:
    """Pack the records, or return them all again if a late one shows that they are raw."""
    headers: list[str] = []
    odd: list[Record] = []

    def alike() -> Iterator[Record]:
        for record in chain(held[:], rest):
            if len(record[1]) != len(held[0][1]):
                odd.append(record)
                return
            headers.append(record[0])
            if job.keep and len(headers) > len(held):
                held.append(record)
            yield record

    def names(given: list[str]) -> Iterable[str]:
        return map(str, range(len(given))) if odd else rename(given)

    sequences = encode(alike(), job.alphabet, names)
    if not odd:
        return sequences, iter(())
    _refuse_false_raw(held + odd, job, asked=False)
    return None, chain(held, _letters_of(sequences, headers, len(held)), odd, rest)


def _letters_of(sequences: Sequences, headers: Sequence[str], first: int) -> Iterator[Record]:
    """Unpack the rows that were not held as text. All that is missing comes back as N."""
    if first < len(sequences):
        texts = sequences.take(np.arange(first, len(sequences))).texts()
        yield from zip(headers[first:], texts, strict=True)


def _watched(records: Iterable[Record], advance: Advance, keep: bool) -> Iterator[Record]:
    for record in watch(records, lambda record: len(record[1]), keep and "sequences.do-not-save"):
        advance(1)
        yield record


def _first_letters(records: Iterator[Record], letters: int) -> list[Record]:
    """Take records until they hold more than `letters`."""
    taken = []
    for record in records:
        taken.append(record)
        letters -= len(record[1])
        if letters < 0:
            break
    return taken
