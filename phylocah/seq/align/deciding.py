"""Decide whether records are an alignment already, and make one of them if they are not."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from phylocah.cah.items.history import History, LeftOut, Step
from phylocah.cah.items.names import Names, checked_names
from phylocah.cah.items.pairs import Items, Screen
from phylocah.choices import Align, Undefined
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.runtime.memory import require
from phylocah.runtime.progress import Advance, stage
from phylocah.seq.align import faults
from phylocah.seq.align.relatedness import distant_pair, has_stranger, unrelated_groups
from phylocah.seq.align.shifts import shifted_pair
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.encoding import Record, Rename, UnequalLengths, alphabet_of, checked_codes, encode
from phylocah.seq.sequences import Sequences
from phylocah.seq.sites import REBUILD, has_variable_sites_only

MAX_LETTERS_TO_ALIGN = 30_000_000

_LETTERS_BETWEEN_CHECKS = 50_000_000
_ELSEWHERE = "align them with another program, such as MAFFT or Nextclade"
_TOO_BIG = f"over {MAX_LETTERS_TO_ALIGN:,} letters are too many to align here; {_ELSEWHERE}"
_AS_THEY_STAND = "--align never takes them as they stand"

_MAFFT = Step(
    "The sequences were aligned with MAFFT's FFT-NS-1",
    "Katoh and Standley (2013). Mol. Biol. Evol. 30:772–780",
)


@dataclass(repr=False)
class Raw(Items):
    """Sequences that are about to be aligned, for a screen to look at first."""

    kind = "sequences"
    names: Names
    alphabet: Alphabet

    @property
    def holds(self) -> str:
        return self.alphabet.name

    @property
    def description(self) -> str:
        return counted(len(self), f"{self.alphabet.title} sequence")


@dataclass(frozen=True)
class _Job:
    """What the user asked for."""

    alphabet: Alphabet | None
    align: Align
    undefined: Undefined
    files: int

    @property
    def other_uses(self) -> str:
        """Several files that are too much to align may never have been one gene."""
        return f". Or {faults.SEVERAL_FILES}" if self.files > 1 else ""


def assemble(
    records: Iterable[Record],
    alphabet: Alphabet | None,
    align: Align,
    rename: Rename,
    screen: Screen,
    *,
    keep: bool,
    undefined: Undefined = "error",
    files: int = 1,
) -> tuple[Sequences, list[Record]]:
    """Return the alignment and, with `keep`, its rows as text. `files` only steers the advice.

    Only as many records as could be aligned are held as text; the rest are packed as they come.
    """
    job = _Job(alphabet, align, undefined, files)
    asked = align in ("always", "anyway")
    with stage("Reading sequences") as advance:
        rest = _watched(records, advance, keep)
        held = _first_letters(rest, MAX_LETTERS_TO_ALIGN)
        lengths = [len(text) for _, text in held]
        too_big = sum(lengths) > MAX_LETTERS_TO_ALIGN
        if too_big and asked:
            raise PhylocahError(_TOO_BIG)
        is_alignment = faults.has_aligners_gaps(held)
        if keep:
            held.extend(rest)
        sequences = None
        if too_big or align == "never" or len(set(lengths)) <= 1:
            sequences = _packed(held, rest, rename, job, too_big)

    if sequences is None:
        raw = _checked(held, alphabet, rename)
        screen(raw)
        reason = f"their lengths go from {min(lengths):,} to {max(lengths):,}"
        return _align(raw, held, job, "" if asked else reason)
    screen(sequences)
    if align == "never":
        return sequences, held
    pair = None if asked or is_alignment else shifted_pair(sequences) or distant_pair(sequences)
    reason = "{!r} and {!r} are shifted against each other".format(*pair) if pair else ""
    if asked or (reason and not too_big):
        return _align(Raw(sequences.names, sequences.alphabet), held, job, reason)
    if reason or is_alignment:
        remedy = _ELSEWHERE if too_big else "use --align always to align all anew"
        left_out = faults.out_of_step(sequences, undefined, f"{remedy}; {_AS_THEY_STAND}")
        if reason and not left_out:
            raise PhylocahError(f"{reason}, and {_TOO_BIG}; {_AS_THEY_STAND}")
    else:
        left_out = {} if too_big else _unrelated_as_they_stand(sequences, held, job)
    if not left_out:
        return sequences, held
    kept = [row for name, row in zip(sequences.names, held, strict=False) if name not in left_out]
    return sequences.without(left_out), kept


def in_step(both: Sequences, queries: int, undefined: Undefined) -> Sequences:
    """Check the two sides of `--against` as one alignment, whose first rows are the queries."""
    remedy = "align both files to the same reference"
    left_out = faults.out_of_step(both, undefined, remedy, queries)
    return both.without(left_out) if left_out else both


def _packed(
    held: list[Record], rest: Iterator[Record], rename: Rename, job: _Job, too_big: bool
) -> Sequences:
    try:
        return encode(chain(held, rest), job.alphabet, rename)
    except UnequalLengths as error:
        if too_big:
            raise PhylocahError(
                f"{error}. If they are raw, {_TOO_BIG}. If they are SNPs from separate runs, "
                f"{REBUILD}. Otherwise see whether one was cut short{job.other_uses}"
            ) from None
        faults.refuse_mixed_snps(held, job.alphabet or alphabet_of(held))
        # No word of --align never, which --against sets on the user's behalf.
        raise PhylocahError(f"{error}; correct it, or align the sequences first") from None


def _unrelated_as_they_stand(
    sequences: Sequences, records: list[Record], job: _Job
) -> dict[str, LeftOut]:
    """Different genes may happen to have one length, and then fall just short of saturation."""
    if job.undefined == "cap" or not has_stranger(sequences) or has_variable_sites_only(sequences):
        return {}
    groups = unrelated_groups([text for _, text in records], sequences.alphabet)
    if 2 * sum(len(rows) for rows in groups.rows if len(rows) > 1) <= len(records):
        return {}  # saturated throughout, which is for the model to say
    return faults.unrelated(groups, sequences.names, job.undefined, job.files, "--align never")


def _checked(records: list[Record], alphabet: Alphabet | None, rename: Rename) -> Raw:
    """Find the faults in names and letters that packing would, before the long work."""
    names = checked_names(rename([name for name, _ in records]), len(records))
    records = [(name, text) for name, (_, text) in zip(names, records, strict=True)]
    chosen = alphabet or alphabet_of(records)
    checked_codes(records, chosen, guessed=alphabet is None)
    return Raw(names, chosen)


def _align(
    raw: Raw, records: list[Record], job: _Job, reason: str
) -> tuple[Sequences, list[Record]]:
    """Align because the user asked, or for `reason`."""
    from phylocah.seq.align.multiple import TooBigToAlign, aligned

    names, alphabet = raw.names, raw.alphabet
    records = [(name, text) for name, (_, text) in zip(names, records, strict=True)]
    if job.align != "anyway":
        faults.refuse_mixed_snps(records, alphabet)
    if reason:
        faults.refuse_damaged_alignment(records, job.files)
    try:
        rows, turned = aligned(records, alphabet)
    except TooBigToAlign as error:
        raise TooBigToAlign(f"{error}{job.other_uses}") from None
    left_out: dict[str, LeftOut] = {}
    if job.align != "anyway":
        groups = unrelated_groups([text for _, text in rows], alphabet)
        left_out = faults.unrelated(groups, names, job.undefined, job.files, "--align anyway")
    if left_out:  # once more, as if the file had come without them
        names = names.take(np.flatnonzero([name not in left_out for name in names]))
        rows, turned = aligned([row for row in records if row[0] not in left_out], alphabet)
    if turned:
        warn(
            f"turned round {counted(len(turned), 'sequence')} on the reverse strand: "
            + quoted(turned)
        )
    if reason:
        warn(f"aligned the sequences with MAFFT, since {reason}")
    history = History((_MAFFT,), left_out=left_out)
    return replace(encode(rows, alphabet, lambda _: names), history=history), rows


def _watched(records: Iterable[Record], advance: Advance, keep: bool) -> Iterator[Record]:
    """Report progress, and stop a stream that will not fit before the system ends the process.

    How well sequences pack is known only afterwards, so the process's own growth is the measure.
    """
    letters, checks, start = 0, 0, 0
    for count, record in enumerate(records, 1):
        advance(1)
        letters += len(record[1])
        if letters > (checks + 1) * _LETTERS_BETWEEN_CHECKS:
            import psutil

            checks, size = letters // _LETTERS_BETWEEN_CHECKS, psutil.Process().memory_info().rss
            start = start or size
            # The packed batches are copied once, to be joined. Kept text is packed after this.
            require(
                _LETTERS_BETWEEN_CHECKS + size - start,
                f"reading on after {counted(count, 'sequence')} ({letters:,} letters)",
                "leave out --save-alignment" if keep else "use fewer sequences or sites",
            )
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
