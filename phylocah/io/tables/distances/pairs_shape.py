"""The evidence that a table lists pairs, and which columns hold their names and values."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import comb
from typing import NamedTuple

from phylocah.cah.items.matching import loose
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import is_number, is_text
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.distances.similarities import says_similarity
from phylocah.io.tables.header import Evidence, add_corner, find_header
from phylocah.io.tables.table import Table
from phylocah.io.tables.titles import counts_up, is_total

_DISTANCE_TITLE = re.compile(r"(?i).*(?:distance|(?<![a-z])dist(?![a-z])|dissimil).*|snps?")
_COUNT_TITLE = re.compile(r"(?i)(?:\w+[ _])?(?:diff[eé]rences?|diffs?|mismatch(?:es)?)")
_COUPLE = re.compile(
    r"from,to|source,target|i,j|(?:qu|qry|qseq|ref)\w*,(?:ref|sub|sseq|target|qu)\w*"
    r"|(\D+)1,(?:\1)2|(\D*)a,\2b"
)
_SHARED_HASHES = re.compile(r"\d+/\d+")  # the last cell of a line of `mash dist`
_COLUMNS_PICKED = 20  # since the table may turn out to be a wide matrix


class PairColumns(NamedTuple):
    """Where a table's cells stand if it lists pairs."""

    skipped: list[Row]
    body: list[Row]
    titles: list[str]  # in the order below, if there are any
    order: list[int]  # the columns of the two names, of the distance, and then the others

    def pick(self, row: Row) -> list[str]:
        cells = row.words
        return [cells[k] if k < len(cells) else "" for k in self.order[:_COLUMNS_PICKED]]


def find_pair_columns(sample: Sequence[Row]) -> PairColumns:
    skipped, header, body = find_header(sample)
    if header and len(header.words) < 3:
        skipped, header = [*skipped, header], None
    if header:  # a first pair whose distance is faulty must not pass for one
        names = {name for row in body for name in row.words[:2] if is_text(name)}
        if names & set(header.words[:2]) and not any(map(titles_a_measure, header.words)):
            body, header = [header, *body], None
    titles = add_corner(header, body) if header else []
    is_numbered = titles[:1] == [""] and any(titles[1:2]) and counts_up([r.words[0] for r in body])
    if titles[:1] == [""] and any(titles[1:2]) and not is_numbered:
        body = []  # names under an empty corner: a matrix, or points
    width = max(3 + is_numbered, len(titles), *(len(row.words) for row in body[:1]))
    order = list(range(is_numbered, width))  # R and pandas number the rows
    measures = [k for k, title in enumerate(titles) if titles_a_measure(title)]
    if measures and len(titles) == width:
        order.remove(value := min(measures, key=lambda k: bool(_COUNT_TITLE.fullmatch(titles[k]))))
        couples = (pair for pair in pairwise(order) if _are_a_couple(*(titles[k] for k in pair)))
        order = list(dict.fromkeys([*next(couples, order[:2]), value, *order]))
    titles += [""] * (width - len(titles))
    # pandas leaves the names of a stacked matrix untitled.
    return PairColumns(skipped, body, [titles[k] for k in order] if any(titles[:2]) else [], order)


def titles_a_measure(title: str) -> bool:
    is_distance = _DISTANCE_TITLE.fullmatch(title) or _COUNT_TITLE.fullmatch(title)
    return bool(is_distance) or says_similarity(title)


def is_remark(row: Row) -> bool:
    return row.is_note or (is_total(row.first) and not row.cell(1))


def _are_a_couple(*titles: str) -> bool:
    first, second = (loose(title).lstrip("#") for title in titles)
    return bool(_COUPLE.fullmatch(f"{first},{second}") or _COUPLE.fullmatch(f"{second},{first}"))


def shows_pairs(table: Table) -> Evidence:
    """Weigh the signs that two columns name the two items of a pair."""
    columns = find_pair_columns(table.grid.sample)
    every = [columns.pick(row) for row in columns.body if not is_remark(row)]
    rows = [row for row in every if is_number(row[2]) and row[0] and row[1]]
    titles = columns.titles
    if 2 * len(rows) <= len(every):
        return Evidence.NONE
    are_worded = any(is_text(row[0]) for row in rows) and any(is_text(row[1]) for row in rows)
    is_measured = bool(titles) and titles_a_measure(titles[2])
    is_coupled = bool(titles) and _are_a_couple(*titles[:2]) and titles[2][-1:] not in "3cC"
    is_from_mash = all(len(row) == 5 and _SHARED_HASHES.fullmatch(row[4]) for row in rows)
    if is_from_mash or (is_coupled and (are_worded or is_measured)):
        return Evidence.SURE
    is_vouched = is_measured or not titles  # no title says that they are something else
    if are_worded:
        return _weigh_names(rows, table, is_measured, is_vouched)
    return _weigh_numbers(rows, table, is_vouched or is_coupled)


def _weigh_names(
    rows: list[list[str]], table: Table, is_measured: bool, is_vouched: bool
) -> Evidence:
    """Tell pairs from points that have a name and a group: names recur in both columns."""
    pairs = [(row[0], row[1]) for row in rows if row[0] != row[1]]
    firsts, seconds = {row[0] for row in rows}, {row[1] for row in rows}
    is_repeated, shared = len(firsts) < len(rows), len(firsts & seconds)
    is_plain = is_vouched and table.grid.separator != SPACES  # where "Homo sapiens" is two words
    is_recurring = 2 * shared >= len(seconds)
    if not pairs or (not shared and 2 * sum(map(is_text, seconds)) <= len(seconds)):
        return Evidence.NONE
    if shared and (is_plain or is_measured or (is_recurring and (is_repeated or is_vouched))):
        return Evidence.SURE
    if _come_in_turn(rows, table):
        return Evidence.SURE if is_plain else Evidence.SOME
    if shared:
        return Evidence.SOME if is_repeated or is_vouched or len(rows[0]) == 3 else Evidence.NONE
    is_grouped = not is_repeated and len(seconds) < len(rows)
    is_bare = is_measured or (is_plain and len(rows[0]) == 3)
    return Evidence.SOME if is_bare and not is_grouped else Evidence.NONE


def _weigh_numbers(rows: list[list[str]], table: Table, is_vouched: bool) -> Evidence:
    """Tell "1,2,0.3" from a point in space: the numbers must pair off as names do."""
    values = {(row[0], row[1]): row[2] for row in rows}
    names = {name for pair in values for name in pair}
    are_names = all(name.isdigit() or is_text(name) for name in names)
    is_mirrored = all(values.get(pair[::-1], value) == value for pair, value in values.items())
    if len(rows[0]) > 3 or len(values) < len(rows) or not (are_names and is_mirrored):
        return Evidence.NONE
    if len({frozenset(pair) for pair in values if pair[0] != pair[1]}) == comb(len(names), 2) > 1:
        return Evidence.SURE if len(names) > 3 and is_vouched else Evidence.SOME
    if not is_vouched:
        return Evidence.NONE
    has_zeros = {value for (a, b), value in values.items() if a == b} in ({"0"}, {"0.0"})
    if _come_in_turn(rows, table):  # as `snp-dists -m` starts, each with itself at 0
        return Evidence.SURE if has_zeros else Evidence.SOME
    firsts, seconds = map(set, zip(*values, strict=True))
    is_one_way = len({a.zfill(20) <= b.zfill(20) for a, b in values}) == 1
    is_linked = len(firsts) < len(rows) and (has_zeros or not "".join(values.values()).isdigit())
    is_paired = len(rows) > 3 and firsts & seconds and (is_one_way or is_linked)
    return Evidence.SOME if is_paired else Evidence.NONE


def _come_in_turn(rows: list[list[str]], table: Table) -> bool:
    """Tell the start of a long list, which the pairs of its first few items fill."""
    firsts, pairs = {row[0] for row in rows}, {(row[0], row[1]) for row in rows}
    return not table.grid.whole and 5 * len(firsts) < len(pairs) == len(rows)
