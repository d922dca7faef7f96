"""Align raw sequences with each other, and check that they are related."""

from dataclasses import replace

from phylocah.cah.items.history import History, Step
from phylocah.cah.items.names import Names
from phylocah.errors import PhylocahError, counted, warn
from phylocah.seq.align import multiple
from phylocah.seq.align.adapters import blank_adapters
from phylocah.seq.align.plan import MAX_LETTERS, Aligned, Attempt, Raw, TooBigToAlign
from phylocah.seq.alphabets import DNA
from phylocah.seq.checks.faults import refuse_unrelated
from phylocah.seq.checks.relatedness import Groups, are_different_genes, find_groups
from phylocah.seq.encoding import encode
from phylocah.seq.letter_counts import Account, count_letters


def align_together(raw: Raw) -> Attempt:
    try:
        return _align_and_check(raw)
    except TooBigToAlign as error:
        error.more += ("align.elsewhere",) + ("reference.give-one",) * (raw.alphabet is DNA)
        error.more += ("align.several-files",) * (raw.plan.files > 1)
        raise


def _align_and_check(raw: Raw) -> Attempt:
    names, alphabet, store, plan, reason = raw
    if store.letters > MAX_LETTERS:
        raise TooBigToAlign("align.too-many-letters", most=MAX_LETTERS)
    is_checked = plan.align != "anyway"
    texts = given = [store[row].decode() for row in range(len(names))]
    if alphabet is DNA and is_checked:
        texts = list(map(blank_adapters, given))
    reference = [plan.reference[1].replace("-", "")] if plan.reference else []
    found = multiple.align_texts(texts + reference, alphabet)
    groups = find_groups(found.rows, alphabet) if is_checked else Groups([])
    are_mixed = are_different_genes(groups, found.rows, alphabet)
    steps = [found.step]
    if plan.reference:
        if [len(names)] in groups.rows and len(groups.rows) > 1:
            raise PhylocahError("align.unrelated-reference", name=plan.reference[0])
        groups = Groups([[row for row in rows if row < len(names)] for rows in groups.rows])
        found = multiple.keep_columns_of_last(found)
        steps.append(Step(f"The sites are those of the reference {plan.reference[0]}"))
    if are_mixed:
        return refuse_unrelated(groups, names, plan.undefined, plan.files, "align.anyway")

    note_turned([name for name, one in zip(names, found.turned, strict=True) if one])
    if set_aside := _note_adapters(names, given, texts):
        where = counted(len(set_aside), "sequence")
        steps.append(Step(f"Illumina adapters in {where} were taken as missing"))
    if reason:
        warn("align.by-mafft" if found.by_mafft else "align.progressively", reason=reason)
    history = History(
        tuple(steps),
        reference=plan.reference[0] if plan.reference else "",
        kin_groups=_note_kinship(groups, names),
    )
    sequences = encode(zip(names, found.rows, strict=True), alphabet, lambda _: names)
    account = Account(*count_letters(map(str.encode, given), alphabet), sequences.present)
    return Aligned(replace(sequences, history=history, account=account), found.rows.__getitem__)


def _note_adapters(names: Names, given: list[str], kept: list[str]) -> dict[str, int]:
    """Return how many letters were set aside in each sequence that had an adapter."""
    lost = {
        name: new.upper().count("N") - old.upper().count("N")
        for name, old, new in zip(names, given, kept, strict=True)
        if old != new
    }
    if lost:
        warn("align.adapters", names=sorted(lost), count=len(lost), letters=sum(lost.values()))
    return lost


def _note_kinship(groups: Groups, names: Names) -> tuple[frozenset[str], ...]:
    if len(groups.rows) <= 1:
        return ()
    parts = filter(None, (*groups.rows, groups.unsorted))
    kin = [frozenset(names[row] for row in rows) for rows in parts]
    warn("align.no-kinship", names=sorted(frozenset[str]().union(*kin[1:])))
    return tuple(kin)


def note_turned(names: list[str]) -> None:
    if names:
        warn("align.turned", names=sorted(names), count=len(names))
