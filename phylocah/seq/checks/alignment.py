"""Judge rows of one length as they stand.

`has_gaps` says that they hold an aligner's gaps. The first `queries` rows, if any, are to be
compared against the others, and take the blame for any shift between the two sides.
"""

from itertools import islice

import numpy as np

from phylocah.cah.items.history import LeftOut
from phylocah.choices import Undefined
from phylocah.errors import PhylocahError, warn
from phylocah.messages import Message
from phylocah.seq.alphabets import DNA
from phylocah.seq.checks.faults import refuse_unrelated
from phylocah.seq.checks.relatedness import (
    Groups,
    are_different_genes,
    find_distant_pair,
    find_groups,
)
from phylocah.seq.checks.shifts import find_misplaced_rows, find_shifted_pair
from phylocah.seq.checks.suspects import find_strangers, sample_rows
from phylocah.seq.sequences import Sequences
from phylocah.seq.sites import has_variable_sites_only

_MOST_MISPLACED = 100  # more are no accident, and take long to list
_SITES_GROUPED, _FEWEST_GROUPED = 1_000_000, 10  # in the suspects, and again in the sample


def find_reason_to_align(
    sequences: Sequences, *, has_gaps: bool, queries: int = 0
) -> Message | None:
    """Return why these sequences are raw, though they have one length, if they are."""
    reason = None
    if not has_gaps and (pair := _find_pair_to_align(sequences)):
        reason = Message("align.shifted-pair", first=pair[0], second=pair[1])
    elif queries and (row := next(find_misplaced_rows(sequences, queries), None)) is not None:
        # Two files that were aligned apart can have the same length and still not match.
        reason = Message("align.shifted-query", name=sequences.names[row])
    if reason and queries:
        sides = np.split(np.arange(len(sequences)), [queries])
        if any(has_variable_sites_only(sequences.take(rows)) for rows in sides):
            return None  # no aligner can match two sets of SNPs
    return reason


def _find_pair_to_align(sequences: Sequences) -> tuple[str, str] | None:
    """Copies have no say in which sequence is typical, or they could change a distance."""
    rows = np.flatnonzero(sequences.twins == np.arange(len(sequences)))
    distinct = sequences.take(rows) if len(rows) < len(sequences) else sequences
    return find_shifted_pair(distinct) or find_distant_pair(distinct)


def check_alignment(
    sequences: Sequences,
    *,
    has_gaps: bool,
    undefined: Undefined = "error",
    files: int = 1,
    queries: int = 0,
    too_big: PhylocahError | None = None,
) -> dict[str, LeftOut]:
    """Stop on rows that are out of step or unrelated, or return them if they are to be dropped.

    `too_big` is the aligner's refusal, if there was a reason to align them.
    """
    left_out: dict[str, LeftOut] = {}
    if too_big or has_gaps or queries:
        way_on = "align.elsewhere" if too_big else "align.anew"
        left_out = _check_steps(sequences, undefined, queries, way_on)
    if too_big and not left_out:
        reason = find_reason_to_align(sequences, has_gaps=has_gaps, queries=queries)
        raise PhylocahError(
            "align.cannot-realign", "align.as-they-stand", reason=reason, obstacle=too_big
        )
    # An alignment of proteins may rest on their structures, which outlast all likeness of letters.
    if undefined == "cap" or (has_gaps and sequences.alphabet is not DNA):
        return left_out
    while True:  # one round may not see all the strays of a large alignment
        kept = sequences.without(left_out) if left_out else sequences
        groups = _find_unrelated(kept)
        strays = refuse_unrelated(groups, kept.names, undefined, files, "align.as-they-stand")
        if not strays:
            return left_out
        left_out |= strays


def _check_steps(
    sequences: Sequences, undefined: Undefined, queries: int, way_on: str
) -> dict[str, LeftOut]:
    rows = list(islice(find_misplaced_rows(sequences, queries), _MOST_MISPLACED + 1))
    if not rows:
        return {}
    names = sorted(sequences.names[row] for row in rows)
    left_out = dict.fromkeys(names, LeftOut("undefined", "out of step with the alignment"))
    among_queries = sum(row < queries for row in rows)
    are_few = (
        len(rows) <= _MOST_MISPLACED
        and among_queries < max(1, queries)
        and 2 * (len(rows) - among_queries) < len(sequences) - queries
    )
    if are_few and undefined == "drop":
        warn("align.dropped-out-of-step", names=names, count=len(names))
        return left_out
    are_snps = has_variable_sites_only(sequences.without(left_out))
    raise PhylocahError(
        "align.out-of-step-queries" if queries else "align.out-of-step",
        len(rows) > _MOST_MISPLACED and "align.and-others",
        are_few and "align.drop",
        *(["align.rebuild"] if are_snps else [way_on, "align.as-they-stand"]),
        names=names,
    )


def _find_unrelated(sequences: Sequences) -> Groups:
    """Group the rows that differ from a typical one as chance would, with a sample of the rest."""
    most = max(_FEWEST_GROUPED, _SITES_GROUPED // sequences.sites)
    typical, strangers = find_strangers(sequences, most)
    if not strangers or has_variable_sites_only(sequences):
        return Groups([])
    every = range(len(sequences))
    others = every if len(every) <= most else sample_rows(sequences, most)
    rows = sorted({typical, *strangers, *others})
    texts = list(sequences.take(np.array(rows)).texts())
    groups = find_groups(texts, sequences.alphabet)
    found = [{rows[place] for place in group} for group in groups.rows]
    if 2 * sum(len(group.intersection(others)) for group in found if len(group) > 1) <= len(others):
        return Groups([])  # saturated throughout, which is for the model to say
    if not are_different_genes(groups, texts, sequences.alphabet):
        return Groups([])
    # Parts that do not overlap have no link either, and that is no evidence against them.
    apart = [group for group in found if typical not in group and not group.isdisjoint(strangers)]
    return Groups([sorted(group) for group in (set(every).difference(*apart), *apart)])
