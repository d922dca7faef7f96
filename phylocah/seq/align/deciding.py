"""Decide whether records are an alignment already, and make one of them if they are not."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from phylocah.cah.items.history import History, Step
from phylocah.cah.items.names import Names, checked_names
from phylocah.cah.items.pairs import Items, Screen
from phylocah.choices import Align, Undefined
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.runtime.memory import require
from phylocah.runtime.progress import Advance, stage
from phylocah.seq.align.shifts import shifted_pair
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.encoding import Record, Rename, UnequalLengths, alphabet_of, checked_codes, encode
from phylocah.seq.sequences import Sequences
from phylocah.seq.sites import has_variable_sites_only

MAX_LETTERS_TO_ALIGN = 30_000_000

_LETTERS_BETWEEN_CHECKS = 50_000_000
_TOO_BIG = (
    f"over {MAX_LETTERS_TO_ALIGN:,} letters are too many to align here; "
    "align them with another program, such as MAFFT or Nextclade"
)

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


def assemble(
    records: Iterable[Record],
    alphabet: Alphabet | None,
    align: Align,
    rename: Rename,
    screen: Screen,
    *,
    keep: bool,
    undefined: Undefined = "error",
) -> tuple[Sequences, list[Record]]:
    """Return the alignment and, with `keep`, its rows as text.

    Only as many records as could be aligned are held as text; the rest are packed as they come.
    """
    with stage("Reading sequences") as advance:
        rest = _watched(records, advance, keep)
        held = _first_letters(rest, MAX_LETTERS_TO_ALIGN)
        too_big = sum(len(text) for _, text in held) > MAX_LETTERS_TO_ALIGN
        if too_big and align == "always":
            raise PhylocahError(_TOO_BIG)
        if keep:
            held.extend(rest)
        # Gaps at the ends may be mere padding. Those inside were put there by an aligner.
        gapped = any("-" in text and "-" in text.strip("-") for _, text in held)
        if too_big or align == "never" or len({len(text) for _, text in held}) <= 1:
            try:
                sequences = encode(chain(held, rest), alphabet, rename)
            except UnequalLengths as error:
                advice = _TOO_BIG if too_big else "correct it, or leave out --align never"
                raise PhylocahError(f"{error}; {advice}") from None
            pair = shifted_pair(sequences) if align == "auto" and not gapped else None
            if pair is None and align != "always":
                screen(sequences)
                return sequences, held
            reason = "{!r} and {!r} are shifted against each other".format(*pair) if pair else ""
        else:
            lengths = [len(text) for _, text in held]
            reason = f"their lengths go from {min(lengths):,} to {max(lengths):,}"
    if too_big:
        raise PhylocahError(f"{reason}, and {_TOO_BIG}, or use --align never")
    return _align(held, alphabet, rename, screen, reason if align == "auto" else "")


def _align(
    records: list[Record], alphabet: Alphabet | None, rename: Rename, screen: Screen, reason: str
) -> tuple[Sequences, list[Record]]:
    """Align because the user asked, or for `reason`. Every fault is found before the long work."""
    from phylocah.seq.align.multiple import aligned

    names = checked_names(rename([name for name, _ in records]), len(records))
    records = [(name, text) for name, (_, text) in zip(names, records, strict=True)]
    chosen = alphabet or alphabet_of(records)
    checked_codes(records, chosen, guessed=alphabet is None)
    if reason:
        _refuse_damaged_alignment(records, chosen)
    screen(Raw(names, chosen))
    rows = aligned(records, chosen)
    if reason:
        warn(f"aligned the sequences with MAFFT, since {reason}")
    return replace(encode(rows, chosen, lambda _: names), history=History((_MAFFT,))), rows


def _refuse_damaged_alignment(records: list[Record], alphabet: Alphabet) -> None:
    """Aligning anew would hide that part of the file is lost, and replace the user's alignment."""
    counts = Counter(len(text) for _, text in records)
    sites = max(counts, key=lambda length: (counts[length], length))
    usual = [record for record in records if len(record[1]) == sites]
    odd = min((record for record in records if len(record[1]) != sites), default=None)
    if odd is None:
        return
    if 2 * len(usual) > len(records):
        was_aligned = any("-" in text for _, text in usual) or (
            len(usual) > 2 and has_variable_sites_only(encode(usual, alphabet))
        )
    else:
        was_aligned = 2 * sum("-" in text for _, text in records) > len(records)
    if was_aligned:
        raise PhylocahError(
            f"this looks like an alignment, but {quoted([odd[0]])} has "
            f"{counted(len(odd[1]), 'site')} and {quoted([min(usual)[0]])} has {sites:,}; "
            "see whether one was cut short, or use --align always to align them anew"
        )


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
