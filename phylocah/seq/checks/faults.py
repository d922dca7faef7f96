"""Stop on sequences that give no true distances, with advice that suits the cause.

Where a few records are at fault, `undefined="drop"` has them returned, to be left out.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from phylocah.cah.items.history import LeftOut
from phylocah.cah.items.pairs import Items
from phylocah.choices import Undefined
from phylocah.errors import PhylocahError, warn
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.checks.relatedness import Groups
from phylocah.seq.encoding import Record, encode
from phylocah.seq.sequences import Sequences
from phylocah.seq.sites import has_variable_sites_only

_FEW = 0.1  # of the records, which an unrelated group may be and still count as a stray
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
        # They are not named yet, and a header may be on both sides of --against.
        usual = [(str(row), text) for row, (_, text) in enumerate(usual)]
        if len(usual) > 1 and sites and has_variable_sites_only(encode(usual, alphabet)):
            raise _report_lengths(records, sites, "align.all-sites-vary", "align.rebuild")


def refuse_separate_snps(sequences: Sequences, parts: list[list[int]]) -> None:
    """Two runs may find as many SNPs by chance. Put together, their sites have three letters."""
    runs = [
        rows
        for rows in parts
        if len(rows) > 2 and has_variable_sites_only(sequences.take(np.array(rows)))
    ]
    if len(runs) > 1 and not has_variable_sites_only(sequences):
        first, second = (min(sequences.names[row] for row in rows) for rows in runs[:2])
        raise PhylocahError("align.separate-snps", "align.rebuild", first=first, second=second)


def refuse_contigs(names: Sequence[str], spans: list[range], parts: list[list[int]]) -> None:
    """Records of a file that lie side by side on the reference are one sample's contigs."""
    several = [rows for rows in parts if sum(bool(spans[row]) for row in rows) > 1]
    tiled = [rows for rows in several if _side_by_side([spans[row] for row in rows])]
    if 2 * len(tiled) > len(several):
        raise PhylocahError("align.contigs", names=sorted(names[row] for row in tiled[0]))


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
        raise _report_lengths(records, sites, "align.anew", files > 1 and "align.several-files")


def _report_lengths(records: list[Record], sites: int, *more: object) -> PhylocahError:
    usual = min(name for name, text in records if len(text) == sites)
    odd, text = min(record for record in records if len(record[1]) != sites)
    return PhylocahError(
        "align.unequal", *more, odd=odd, length=len(text), usual=usual, sites=sites
    )


def refuse_unrelated(
    groups: Groups, names: Sequence[str], undefined: Undefined, files: int, way_on: str
) -> dict[str, LeftOut]:
    """Stop on several groups, or return a few strays if they are to be dropped."""
    if len(groups.rows) <= 1:
        return {}
    first, second, *rest = sorted(
        (sorted(names[row] for row in rows) for rows in groups.rows),
        key=lambda group: (-len(group), group),
    )
    strays, more = sorted(chain(second, *rest)), len(groups.unsorted)
    if len(first) <= len(strays) + more or len(second) > max(1, _FEW * len(first)):
        raise PhylocahError(
            "align.groups",
            more and "align.unsorted",
            1 < files < len(names) and "align.several-files",
            way_on,
            count=len(groups.rows),
            more=more,
            first=first,
            first_size=len(first),
            second=second,
            second_size=len(second),
        )
    if undefined != "drop":
        raise PhylocahError("align.strays", "align.drop", way_on, names=strays, others=len(first))
    warn("align.dropped-strays", names=strays, count=len(strays))
    return dict.fromkeys(strays, LeftOut("undefined", "unrelated to the others"))


def require_kinship(items: Items, undefined: Undefined | None) -> dict[str, LeftOut]:
    """Like `refuse_unrelated`, for a result that has no branch to dot where kinship ends."""
    names, kin = items.names, items.history.kin_groups
    groups = Groups([rows for its in kin if (rows := [k for k, n in enumerate(names) if n in its])])
    return refuse_unrelated(groups, names, undefined or "error", 1, "align.anyway")
