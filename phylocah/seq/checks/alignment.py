"""Judge rows of one length as they stand.

`has_gaps` says that they hold an aligner's gaps. The first `queries` rows, if any, are to be
compared against the others, and take the blame for any shift between the two sides.
"""

import numpy as np

from phylocah.cah.items.history import LeftOut
from phylocah.choices import Undefined
from phylocah.errors import PhylocahError
from phylocah.messages import Message
from phylocah.seq.checks import faults
from phylocah.seq.checks.relatedness import Groups, distant_pair, has_stranger, unrelated_groups
from phylocah.seq.checks.shifts import misplaced_rows, shifted_pair
from phylocah.seq.checks.suspects import most_unlike, sample, typical_row
from phylocah.seq.sequences import Sequences
from phylocah.seq.sites import has_variable_sites_only

_SITES_GROUPED = 15_000_000
_AS_THEY_STAND = "--align never takes them as they stand"


def find_reason_to_align(
    sequences: Sequences, *, has_gaps: bool, queries: int = 0
) -> Message | None:
    """Return why these sequences are raw, though they have one length, if they are."""
    reason = None
    if not has_gaps and (pair := shifted_pair(sequences) or distant_pair(sequences)):
        reason = Message("align.shifted-pair", first=pair[0], second=pair[1])
    elif queries and (row := next(misplaced_rows(sequences, queries), None)) is not None:
        # Two files that were aligned apart can have the same length and still not match.
        reason = Message("align.shifted-query", name=sequences.names[row])
    if reason and queries:
        sides = np.split(np.arange(len(sequences)), [queries])
        if any(has_variable_sites_only(sequences.take(rows)) for rows in sides):
            return None  # no aligner can match two sets of SNPs
    return reason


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
    if too_big:
        remedy = f"align them with another program; {_AS_THEY_STAND}"
        if left_out := faults.out_of_step(sequences, undefined, remedy, queries):
            return left_out
        reason = find_reason_to_align(sequences, has_gaps=has_gaps, queries=queries)
        raise PhylocahError(f"{reason} But {too_big}; {_AS_THEY_STAND}") from None
    if has_gaps or queries:
        remedy = f"use --align always to align all anew; {_AS_THEY_STAND}"
        if left_out := faults.out_of_step(sequences, undefined, remedy, queries):
            return left_out
    return {} if has_gaps else _check_kinship(sequences, undefined, files)


def _check_kinship(sequences: Sequences, undefined: Undefined, files: int) -> dict[str, LeftOut]:
    """Different genes may happen to have one length, and then fall just short of saturation."""
    if undefined == "cap" or not has_stranger(sequences) or has_variable_sites_only(sequences):
        return {}
    most = max(2, _SITES_GROUPED // sequences.sites)
    if len(sequences) > 2 * most:
        rows = {*sample(sequences, most), *most_unlike(sequences, typical_row(sequences), most)}
        sequences = sequences.take(np.array(sorted(rows)))
    groups: Groups = unrelated_groups(list(sequences.texts()), sequences.alphabet)
    if 2 * sum(len(rows) for rows in groups.rows if len(rows) > 1) <= len(sequences):
        return {}  # saturated throughout, which is for the model to say
    return faults.unrelated(groups, sequences.names, undefined, files, "--align never")
