"""Tell and read a list of pairs: on each line two names and their distance."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count, pairwise
from math import comb, isnan
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from phylocah.cah.items.history import History
from phylocah.cah.items.matching import loose
from phylocah.cah.items.near_pairs import NearPairs
from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError
from phylocah.io.tables.account import Account
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import Spelling, is_number, is_text
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.distances.halves import Halves
from phylocah.io.tables.distances.matrix_rows import Rows, fold_rows
from phylocah.io.tables.distances.similarities import Reading, convert_to_distances, says_similarity
from phylocah.io.tables.header import Evidence, add_corner, find_header
from phylocah.io.tables.table import Reader, Table
from phylocah.io.tables.titles import counts_up, is_total
from phylocah.runtime import memory
from phylocah.runtime.arrays import Floats, Ints

_DISTANCE_TITLE = re.compile(r"(?i).*(?:distance|(?<![a-z])dist(?![a-z])|dissimil).*|snps?")
_COUNT_TITLE = re.compile(r"(?i)(?:\w+[ _])?(?:diff[eé]rences?|diffs?|mismatch(?:es)?)")
_COUPLE = re.compile(
    r"from,to|source,target|i,j|(?:qu|qry|qseq|ref)\w*,(?:ref|sub|sseq|target|qu)\w*"
    r"|(\D+)1,(?:\1)2|(\D*)a,\2b"
)
_SHARED_HASHES = re.compile(r"\d+/\d+")  # the last cell of a line of `mash dist`
_COLUMNS_PICKED = 20  # since the table may turn out to be a wide matrix
_BYTES_A_LINE = 100  # at the peak of sorting them
_BLAST_COLUMNS = 12


class _PairColumns(NamedTuple):
    """Where a table's cells stand if it lists pairs."""

    skipped: list[Row]
    body: list[Row]
    titles: list[str]  # in the order below, if there are any
    order: list[int]  # the columns of the two names, of the distance, and then the others

    def pick(self, row: Row) -> list[str]:
        cells = row.words
        return [cells[k] if k < len(cells) else "" for k in self.order[:_COLUMNS_PICKED]]


def _find_pair_columns(sample: Sequence[Row]) -> _PairColumns:
    skipped, header, body = find_header(sample)
    if header and len(header.words) < 3:
        skipped, header = [*skipped, header], None
    if header:  # a first pair whose distance is faulty must not pass for one
        names = {name for row in body for name in row.words[:2] if is_text(name)}
        if names & set(header.words[:2]) and not any(map(_titles_a_measure, header.words)):
            body, header = [header, *body], None
    titles = add_corner(header, body) if header else []
    is_numbered = titles[:1] == [""] and any(titles[1:2]) and counts_up([r.words[0] for r in body])
    if titles[:1] == [""] and any(titles[1:2]) and not is_numbered:
        body = []  # names under an empty corner: a matrix, or points
    width = max(3 + is_numbered, len(titles), *(len(row.words) for row in body[:1]))
    order = list(range(is_numbered, width))  # R and pandas number the rows
    measures = [k for k, title in enumerate(titles) if _titles_a_measure(title)]
    if measures and len(titles) == width:
        order.remove(value := min(measures, key=lambda k: bool(_COUNT_TITLE.fullmatch(titles[k]))))
        couples = (pair for pair in pairwise(order) if _are_a_couple(*(titles[k] for k in pair)))
        order = list(dict.fromkeys([*next(couples, order[:2]), value, *order]))
    titles += [""] * (width - len(titles))
    # pandas leaves the names of a stacked matrix untitled.
    return _PairColumns(skipped, body, [titles[k] for k in order] if any(titles[:2]) else [], order)


def _titles_a_measure(title: str) -> bool:
    is_distance = _DISTANCE_TITLE.fullmatch(title) or _COUNT_TITLE.fullmatch(title)
    return bool(is_distance) or says_similarity(title)


def _is_remark(row: Row) -> bool:
    return row.is_note or (is_total(row.first) and not row.cell(1))


def _are_a_couple(*titles: str) -> bool:
    first, second = (loose(title).lstrip("#") for title in titles)
    return bool(_COUPLE.fullmatch(f"{first},{second}") or _COUPLE.fullmatch(f"{second},{first}"))


def shows_pairs(table: Table) -> Evidence:
    """Weigh the signs that two columns name the two items of a pair."""
    columns = _find_pair_columns(table.grid.sample)
    every = [columns.pick(row) for row in columns.body if not _is_remark(row)]
    rows = [row for row in every if is_number(row[2]) and row[0] and row[1]]
    titles = columns.titles
    if 2 * len(rows) <= len(every):
        return Evidence.NONE
    are_worded = any(is_text(row[0]) for row in rows) and any(is_text(row[1]) for row in rows)
    is_measured = bool(titles) and _titles_a_measure(titles[2])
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


def read_pairs(table: Table) -> Pairs:
    """Return a matrix if every pair is listed, and else the near pairs."""
    grid, columns = table.grid, _find_pair_columns(table.grid.sample)
    sample, titles = [columns.pick(row) for row in columns.body], columns.titles
    first = zip(titles[2:], sample[0][2:] if sample else (), strict=False)
    numeric = [title for title, cell in first if is_number(cell)]
    if len(numeric) > 1 and not _titles_a_measure(titles[2]):
        raise PhylocahError("tables.several-measures", titles=numeric)
    title = titles[2] if titles else "pident" if len(columns.order) == _BLAST_COLUMNS else ""
    cells, account = [row[2] for row in sample], Account(columns.skipped)
    reading = Reading.of(table, title, any("%" in cell for cell in cells))
    spelling = Spelling(cells, grid.separator)
    lines = _read_lines(chain(columns.body, grid.later), columns, spelling, account)
    return account.close(_gather(*lines, reading), "tables.as-pairs", "")


def _gather(
    names: list[str], firsts: Ints, seconds: Ints, values: Floats, reading: Reading
) -> Pairs:
    size = len(names)
    keys, values = _drop_repeats(firsts * size + seconds, values, names)
    firsts, seconds = np.divmod(keys, size)
    apart = firsts != seconds
    couples = np.sort((np.minimum(firsts, seconds) * size + np.maximum(firsts, seconds))[apart])
    couples = couples[np.diff(couples, prepend=-1) > 0]  # np.unique hashes, 70 times more slowly
    if len(couples) == comb(size, 2):
        return fold_rows(names, _spread_in_rows(firsts, seconds, values, size), reading)

    def look_up(wanted: Ints) -> Floats:
        places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[places] == wanted, values[places], np.nan)

    (lows, highs), halves = np.divmod(couples, size), Halves(names, reading.half)
    near = halves.merge(lows, highs, look_up(couples), look_up(highs * size + lows))
    halves.judge(len(near))
    diagonal = look_up(np.arange(size) * (size + 1))
    farthest = [names[side[near.argmax()]] for side in (lows, highs) if near.size]
    scale = convert_to_distances(near, diagonal, names, reading, farthest)
    pairs = NearPairs(names, lows, highs, near)
    pairs.history = History(similarity=scale)
    return pairs


def _read_lines(
    rows: Iterable[Row], columns: _PairColumns, spelling: Spelling, account: Account
) -> tuple[list[str], Ints, Ints, Floats]:
    """Return the names as they first appear, and each line's two items and value."""
    places: dict[str, int] = defaultdict(count().__next__)
    items, values = array("q"), array("d")
    number = lru_cache(1 << 16)(spelling.number)
    pick, last = itemgetter(*columns.order[:3]), max(columns.order[:3])
    for row in memory.watch(rows, lambda _: 1, "tables.matrix-needs-less", times=_BYTES_A_LINE):
        cells = row.words
        one, other, cell = pick(cells) if len(cells) > last else ("", "", "")
        if not (one and other) or (row.is_note and one not in places):
            if not _is_remark(row):
                raise PhylocahError("tables.not-a-pair", row=row.place)
            account.leave_out_rows([row])
            continue
        try:
            values.append(number(cell))
            if isnan(values[-1]) and one != other:
                raise PhylocahError("tables.not-a-number", cell=cell)
        except PhylocahError as error:
            fields = {"row": row.place, **error.fields}
            raise PhylocahError("tables.in-row", error.code, **fields) from None
        items.extend((places[one], places[other]))
    if not values:
        raise PhylocahError("tables.no-pairs")
    both = np.frombuffer(items, np.int64)
    return list(places), both[::2], both[1::2], np.frombuffer(values)


def _drop_repeats(keys: Ints, values: Floats, names: Sequence[str]) -> tuple[Ints, Floats]:
    """Return the ordered pairs, sorted and without their repeats, and their values."""
    distinct, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    kept = values[firsts]
    if (clashes := np.flatnonzero((kept[inverse] != values) & ~np.isnan(values))).size:
        at = clashes[0]
        pair = [names[item] for item in divmod(keys[at], len(names))]
        raise PhylocahError(
            "tables.pair-twice", pair=pair, first=kept[inverse[at]], second=values[at]
        )
    return distinct, kept


def _spread_in_rows(firsts: Ints, seconds: Ints, values: Floats, size: int) -> Rows:
    for item, (start, end) in enumerate(pairwise(np.searchsorted(firsts, np.arange(size + 1)))):
        row = np.full(size, np.nan)
        row[seconds[start:end]] = values[start:end]
        yield item, row


READER = Reader(shows_pairs, read_pairs)
