"""Decide whether records are an alignment already, and make one of them if they are not."""

import numpy as np

from phylocah.choices import Align, Undefined
from phylocah.errors import PhylocahError
from phylocah.messages import Message
from phylocah.seq.align.plan import Aligned, Plan, TooBigToAlign
from phylocah.seq.checks import faults
from phylocah.seq.checks.alignment import check_alignment, find_reason_to_align
from phylocah.seq.encoding import Record
from phylocah.seq.records import Records


def must_align(records: Records, align: Align) -> bool:
    """Tell whether they are to be aligned whatever their letters are."""
    return align != "never" and (_is_asked(records, align) or not records.have_one_length)


def align_records(
    records: Records, align: Align, undefined: Undefined | None, says_why: bool = True
) -> Aligned:
    file_of = dict(zip(records.names, records.files.tolist(), strict=True))
    plan = Plan(align, undefined or "error", records.reference, file_of)
    if not records.have_one_length:
        _refuse_false_raw(records, plan)
    if must_align(records, align):
        least, most = int(records.lengths.min()), int(records.lengths.max())
        why = Message("jobs.unequal-lengths", least=least, most=most)
        return _align_anew(
            records, plan, why if says_why and not _is_asked(records, align) else None
        )
    sequences = records.pack()
    if align == "never":
        return Aligned(sequences, records.text)
    if plan.files > 1 or plan.queries:
        faults.refuse_separate_snps(sequences, plan.parts(sequences.names))
    # Editors of alignments write ? for a gap or a missing letter, where a sequencer writes N.
    marked = [(name, text.replace("?", "-")) for name, text in records.sample]
    has_gaps, too_big = faults.has_aligners_gaps(marked), None
    if reason := find_reason_to_align(sequences, has_gaps=has_gaps, queries=plan.queries):
        try:
            return _align_anew(records, plan, reason if says_why else None)
        except TooBigToAlign as error:
            too_big = error
    left_out = check_alignment(
        sequences,
        has_gaps=has_gaps,
        undefined=plan.undefined,
        files=plan.files,
        queries=plan.queries,
        too_big=too_big,
    )
    if not left_out:
        return Aligned(sequences, records.text)
    kept = np.flatnonzero([name not in left_out for name in records.names])
    return Aligned(sequences.without(left_out), records.take(kept).text)


def _is_asked(records: Records, align: Align) -> bool:
    return align in ("always", "anyway") or records.reference is not None


def _align_anew(records: Records, plan: Plan, reason: Message | None) -> Aligned:
    from phylocah.seq.align.raw import align_raw

    return align_raw(records, plan, reason)


def _refuse_false_raw(records: Records, plan: Plan) -> None:
    """Stop on what differs in length for a reason that aligning would only hide."""
    odd = int((records.lengths != records.lengths[0]).argmax())
    sample = dict([*records.sample, (records.names[odd], records.text(odd))])
    if plan.align != "anyway":
        faults.refuse_mixed_snps(list(sample.items()), records.alphabet)
    if plan.align == "never":
        raise PhylocahError(
            "jobs.not-an-alignment",
            name=records.names[odd],
            sites=records.lengths[odd],
            first=records.names[0],
            usual=records.lengths[0],
        )
    if not _is_asked(records, plan.align):
        sides: dict[bool, list[Record]] = {}
        for name, text in sample.items():
            sides.setdefault(plan.file_of[name] < 0, []).append((name, text))
        for side in sides.values():
            faults.refuse_damaged_alignment(side, plan.files)
