"""Stop on sequences that give no true distances, with advice that suits the cause.

Where a few records are at fault, `--undefined drop` has them returned, to be left out.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from phylocah.cah.items.history import LeftOut
from phylocah.choices import Undefined
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.checks.relatedness import Groups
from phylocah.seq.checks.shifts import misplaced_rows
from phylocah.seq.encoding import Record, encode
from phylocah.seq.sequences import Sequences
from phylocah.seq.sites import REBUILD, has_variable_sites_only

SEVERAL_FILES = (
    "use --concatenate if each file holds one gene, or --per-file if each holds one sample"
)

_MOST_MISPLACED = 100  # more are no accident, and take long to list
_FEW = 0.1  # of the records, which an unrelated group may be and still count as a stray
_GROUPS_NAMED = 4
_FEWEST_SNPS = 15  # as in a small outbreak
_STRAY_GAPS = 0.05  # the share of raw records that may have a gap inside
_STRAY_GAPS_EACH = 2


def has_aligners_gaps(records: list[Record]) -> bool:
    """Tell an alignment from raw records, which may be padded or hold a stray dash or two."""
    starts = set()
    for _, text in records:
        if "-" not in text or "-" not in (inner := text.strip("-")):
            continue
        start = len(text) - len(text.lstrip("-")) + inner.index("-")
        if start in starts:  # strays do not line up
            return True
        starts.add(start)
        if len(starts) > max(1, _STRAY_GAPS * len(records)):
            return True
        if len(inner.replace("-", " ").split()) > 1 + _STRAY_GAPS_EACH:
            return True
    return False


def refuse_mixed_snps(records: list[Record], alphabet: Alphabet) -> None:
    """Columns of SNPs are no neighbours in the genome, so no aligner can match two sets of them."""
    lengths = Counter(len(text) for _, text in records)
    if len(lengths) == 1:
        return
    for sites in sorted(lengths, key=lambda length: (-lengths[length], -length))[:2]:
        usual = [record for record in records if len(record[1]) == sites]
        # Two shifted sequences may differ at every site for a while; three seldom look like SNPs.
        fewest = _FEWEST_SNPS if len(usual) > 2 else 3 * _FEWEST_SNPS
        # They are not named yet, and a header may be on both sides of --against.
        usual = [(str(row), text) for row, (_, text) in enumerate(usual)]
        if len(usual) > 1 and sites and has_variable_sites_only(encode(usual, alphabet), fewest):
            raise PhylocahError(
                f"{_unequal(records, sites)}; all its sites vary, and SNPs from separate runs do "
                f"not line up: unless a record was cut short, {REBUILD}"
            )


def refuse_separate_snps(sequences: Sequences, parts: list[list[int]]) -> None:
    """Two runs may find as many SNPs by chance. Put together, their sites have three letters."""
    runs = [
        rows
        for rows in parts
        if len(rows) > 2 and has_variable_sites_only(sequences.take(np.array(rows)), _FEWEST_SNPS)
    ]
    if len(runs) > 1 and not has_variable_sites_only(sequences, _FEWEST_SNPS):
        first, second = (quoted([min(sequences.names[row] for row in rows)]) for rows in runs[:2])
        raise PhylocahError(
            f"{first} and {second} come from two alignments in which all sites vary, and SNPs "
            f"from separate runs do not line up, even if they are as many: {REBUILD}"
        )


def refuse_contigs(names: Sequence[str], spans: list[range], parts: list[list[int]]) -> None:
    """Records of a file that lie side by side on the reference are one sample's contigs."""
    several = [rows for rows in parts if sum(bool(spans[row]) for row in rows) > 1]
    tiled = [rows for rows in several if _side_by_side([spans[row] for row in rows])]
    if 2 * len(tiled) > len(several):
        raise PhylocahError(
            f"records of one file, such as {quoted(sorted(names[row] for row in tiled[0]), 2)}, "
            "are different parts of the genome, as contigs are; use --per-file, which needs no "
            "reference, if each file is one sample, or join the files if each record is"
        )


def _side_by_side(spans: list[range]) -> bool:
    twice, reached = 0, 0
    for span in sorted(spans, key=lambda span: span.start):
        twice += max(0, min(reached, span.stop) - span.start)
        reached = max(reached, span.stop)
    return twice <= _FEW * sum(map(len, spans))


def refuse_damaged_alignment(records: list[Record], files: int) -> None:
    """Aligning anew would hide that part of the file is lost, and replace the user's alignment."""
    lengths = Counter(len(text) for _, text in records)
    if len(lengths) == 1:
        return
    sites = max(lengths, key=lambda length: (lengths[length], length))
    if 2 * lengths[sites] > len(records):
        was_aligned = has_aligners_gaps([record for record in records if len(record[1]) == sites])
    else:
        was_aligned = 2 * sum("-" in text.strip("-") for _, text in records) > len(records)
    if was_aligned:
        advice = "see whether one was cut short, or use --align always to align them anew"
        if files > 1:
            advice += " if they are one gene; " + SEVERAL_FILES
        raise PhylocahError(f"{_unequal(records, sites)}; {advice}")


def _unequal(records: list[Record], sites: int) -> str:
    usual = min(name for name, text in records if len(text) == sites)
    odd, text = min(record for record in records if len(record[1]) != sites)
    return (
        f"this looks like an alignment, but {quoted([odd])} has {counted(len(text), 'site')} "
        f"and {quoted([usual])} has {sites:,}"
    )


def out_of_step(
    sequences: Sequences, undefined: Undefined, remedy: str, queries: int = 0
) -> dict[str, LeftOut]:
    """Return the rows of an alignment that are shifted or reversed, if they are to be dropped.

    The first `queries` rows, if any, are held against the others. `remedy` says how to realign.
    """
    rows = list(islice(misplaced_rows(sequences, queries), _MOST_MISPLACED + 1))
    if not rows:
        return {}
    names = sorted(sequences.names[row] for row in rows)
    among_queries = sum(row < queries for row in rows)
    are_few = (
        len(rows) <= _MOST_MISPLACED
        and among_queries < max(1, queries)
        and 2 * (len(rows) - among_queries) < len(sequences) - queries
    )
    if are_few and undefined == "drop":
        return dropped(names, "out of step with the alignment")
    if has_variable_sites_only(sequences.without(dict.fromkeys(names, LeftOut("undefined", "")))):
        remedy = REBUILD
    if are_few:
        remedy = f"use --undefined drop to leave {them(names)} out, or {remedy}"
    raise PhylocahError(
        f"{'at least ' if len(rows) > _MOST_MISPLACED else ''}{quoted(names)} "
        f"{'is' if len(names) == 1 else 'are'} out of step with "
        f"{'the sequences of --against' if queries else 'the rest of the alignment'} "
        f"(shifted, or on the other strand), which makes false differences; {remedy}"
    )


def unrelated(
    groups: Groups, names: Sequence[str], undefined: Undefined, files: int, way_on: str
) -> dict[str, LeftOut]:
    """Return the few sequences that are unrelated to the rest, if they are to be dropped."""
    if len(groups.rows) <= 1:
        return {}
    named = sorted(
        (sorted(names[row] for row in rows) for rows in groups.rows),
        key=lambda group: (-len(group), group),
    )
    largest, strays = len(named[0]), sorted(name for group in named[1:] for name in group)
    if largest > len(strays) + groups.more and len(named[1]) <= max(1, _FEW * largest):
        if undefined == "drop":
            return dropped(strays, "unrelated to the others")
        found = (
            f"{quoted(strays)} {'is' if len(strays) == 1 else 'are'} no more like the other "
            f"{largest:,} sequences than chance: another gene, or a contaminant?"
        )
        advice = f"Use --undefined drop to leave {them(strays)} out"
    else:
        listed = [
            f"{counted(len(group), 'sequence')} ({quoted(group, 2)})"
            for group in named[:_GROUPS_NAMED]
        ]
        if others := sum(map(len, named[_GROUPS_NAMED:])) + groups.more:
            listed.append(f"and {others:,} more")
        found = (
            f"the sequences fall into {'at least ' if groups.more else ''}{len(named):,} groups "
            f"that are no more alike than chance, of {'; '.join(listed)}: "
            "different genes, contigs, or parts that do not overlap?"
        )
        advice = "Give one group at a time"
        if 1 < files < len(names):
            advice += f", or {SEVERAL_FILES}"
    raise PhylocahError(f"{found} {advice}. If you know that all are related, use {way_on}")


def dropped(names: list[str], why: str) -> dict[str, LeftOut]:
    warn(f"dropped {counted(len(names), 'sequence')} {why}: {quoted(names, len(names))}")
    return dict.fromkeys(names, LeftOut("undefined", why))


def them(names: list[str]) -> str:
    return "it" if len(names) == 1 else "them"
