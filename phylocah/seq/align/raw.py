"""Align raw sequences: to one reference if they are long and close, and otherwise together."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np

from phylocah.cah.items.history import History, LeftOut, Step
from phylocah.cah.items.names import Names
from phylocah.errors import PhylocahError, warn
from phylocah.messages import Message
from phylocah.runtime.memory import require
from phylocah.seq.align import multiple
from phylocah.seq.align.plan import (
    MAX_LETTERS,
    Aligned,
    Attempt,
    Plan,
    Raw,
    TooBigToAlign,
)
from phylocah.seq.align.reference.alignment import Alignment
from phylocah.seq.align.reference.choosing import choose_reference, list_distinct
from phylocah.seq.align.reference.placed import Placed, place_close, place_far
from phylocah.seq.align.strands import turn_text
from phylocah.seq.align.together import align_together, note_turned
from phylocah.seq.alphabets import DNA
from phylocah.seq.checks import faults
from phylocah.seq.encoding import checked_codes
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
_MOST_FAR = 1 / 3  # of the distinct sequences; with more, a reference is a poor guide
_FEWEST_TO_JUDGE = 100  # plain letters; a failed sample shows no kinship, and that is no mistake


def align_raw(records: Records, plan: Plan, reason: Message | None) -> Aligned:
    """Align because the user asked, or for `reason`."""
    raw = Raw(records.names, records.alphabet, _store_checked(records), plan, reason)
    left_out: dict[str, LeftOut] = {}
    while isinstance(result := _attempt(raw), dict):
        # Once more, as if the file had come without them.
        left_out |= result
        kept = np.flatnonzero([name not in result for name in raw.names])
        raw = raw._replace(names=raw.names.take(kept), store=raw.store.take(kept))
    history = replace(result.sequences.history, left_out=left_out)
    return result._replace(sequences=result.sequences.with_history(history))


def _store_checked(records: Records) -> Store:
    """Find the faults in the letters before the long work, and return them ready for it."""
    for name, text in chain(records, [records.reference] if records.reference else []):
        checked_codes([(name, text)], records.alphabet, guessed=records.given_alphabet is None)
        if len(text) > MAX_GENOME:
            raise TooBigToAlign("reference.too-long", name=name, letters=len(text), most=MAX_GENOME)
    return records.bulk if isinstance(records.bulk, Store) else Store(text for _, text in records)


def _attempt(raw: Raw) -> Attempt:
    store, plan = raw.store, raw.plan
    distinct = list_distinct(store, raw.names) if raw.alphabet is DNA and store.letters else []
    if not distinct or not (plan.reference or _suits_a_reference(store, distinct)):
        return align_together(raw)
    longest = max(*store.lengths, len(plan.reference[1]) if plan.reference else 0)
    require(_BYTES_A_SITE * longest, "reference.memory")
    name, reference = choose_reference(store, raw.names, distinct, plan.reference)
    placed = place_close(store, reference)
    if plan.files > 1 and not plan.queries:
        spans = [row.placement.span for row in placed.rows]
        faults.refuse_contigs(raw.names, spans, plan.parts(raw.names))
    are_diverse = len(set(placed.far) & set(distinct)) > _MOST_FAR * len(distinct)
    if are_diverse and not plan.reference:  # then one of them is no judge of the others
        return _align_reordered(raw, placed)
    placed = place_far(placed)
    strangers = sorted(
        its_name
        for its_name, row in zip(raw.names, placed.rows, strict=True)
        if len(row.placement.segments) == 0 and row.known >= _FEWEST_TO_JUDGE
    )
    if strangers and plan.align != "anyway":
        return _refuse_strangers(strangers, len(store) - len(strangers), name, plan)
    if strangers or (are_diverse and plan.reference):
        with suppress(TooBigToAlign):
            return _align_reordered(raw, placed)
    return _write_on_reference(raw, placed, set(distinct), name)


def _align_reordered(raw: Raw, placed: Placed) -> Attempt:
    """The other aligners know strands, but nothing of circles or of inverted and moved parts."""

    def reorder(row: int) -> str:
        text = placed.orient_letters(row).tobytes().decode()
        return turn_text(text) if placed.rows[row].placement.turned else text

    if raw.store.letters <= MAX_LETTERS:
        raw = raw._replace(store=Store(map(reorder, range(len(raw.store)))))
    if isinstance(result := align_together(raw), Aligned):
        _note_reordered(raw.names, placed)
    return result


def _suits_a_reference(store: Store, distinct: list[int]) -> bool:
    lengths = np.array(store.lengths, dtype=float)[distinct]
    is_long = lengths @ lengths >= _LONG * lengths.sum()  # the mean, over letters and not records
    is_big = store.letters > MAX_LETTERS or len(distinct) > multiple.MAX_SEQUENCES
    return bool(is_long or is_big) or _has_circles(store, distinct)


def _has_circles(store: Store, distinct: list[int]) -> bool:
    """Tell whether some sequence has the start of a usual one after its end, on either strand."""
    texts = {store[row].translate(DNA.codes) for row in distinct}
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


def _write_on_reference(raw: Raw, placed: Placed, distinct: set[int], name: str) -> Aligned:
    names, _, _, plan, reason = raw
    alignment = Alignment(placed, distinct, fixed=plan.reference is not None)
    note_turned([names[row] for row, one in enumerate(placed.rows) if one.placement.turned])
    _note_reordered(names, placed)
    which = f"the reference {name}"
    if plan.reference is None:
        which = f"{name}, a typical and complete one of them,"
        if reason:
            warn("reference.chosen", name=name, reason=reason)
    sentence = f"Each sequence was aligned to {which} by exact anchors and affine gaps between them"
    history = History((Step(sentence, _GOTOH),), reference=name)
    sequences = replace(alignment.pack(names), history=history)
    return Aligned(sequences, alignment.write_row, alignment.sites, alignment.reference_columns)


def _refuse_strangers(names: list[str], others: int, reference: str, plan: Plan) -> Attempt:
    if others > 1 and plan.undefined == "drop":
        warn("reference.dropped", names=names, count=len(names), reference=reference)
        return dict.fromkeys(names, LeftOut("undefined", "unrelated to the reference"))
    raise PhylocahError(
        "reference.strangers" if others else "reference.wrong",
        others > 1 and "align.drop",
        plan.reference and not others and "reference.leave-out",
        "align.anyway",
        names=names,
        count=len(names),
        reference=reference,
    )


def _note_reordered(names: Names, placed: Placed) -> None:
    placements = dict(zip(names, (row.placement for row in placed.rows), strict=True))
    if rotated := sorted(name for name, one in placements.items() if one.opened_at):
        warn("reference.rotated", names=rotated, count=len(rotated))
    if rearranged := sorted(name for name, one in placements.items() if len(one.order)):
        warn("reference.rearranged", names=rearranged, count=len(rearranged))
