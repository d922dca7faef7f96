"""The evidence that a table lists pairs, and which columns hold their names and values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import comb

from phylocah.cah.items.matching import loose
from phylocah.errors import PhylocahError, quoted
from phylocah.io.tables.cells.grid import Grid, Row
from phylocah.io.tables.cells.numbers import is_missing, is_number, is_text
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.distances.similarities import says_similarity
from phylocah.io.tables.header import Evidence, header_cells, is_note, is_total, is_units
from phylocah.io.tables.table import Doubt, Table
from phylocah.io.tables.titles import titles_names

_DISTANCE_TITLE = re.compile(r"(?i).*(?:distance|(?<![a-z])dist(?![a-z])|dissimil).*|snps?")
_COUNT_TITLE = re.compile(r"(?i)(?:\w+[ _])?(?:diff[eé]rences?|diffs?|mismatch(?:es)?)")
_COUPLE = re.compile(
    r"from,to|source,target|i,j|(?:qu|qry|qseq|ref)\w*,(?:ref|sub|sseq|target|qu)\w*"
    r"|(\D+)1,(?:\1)2|(\D*)a,\2b"
)
_SHARED_HASHES = re.compile(r"\d+/\d+")  # the last cell of a line of `mash dist`
_BLAST_COLUMNS = 12


@dataclass(frozen=True)
class Layout:
    """Where a table's cells stand if it lists pairs."""

    top: int  # how many rows precede the first pair
    header: Row | None
    start: int = 0  # 1 if the rows are numbered, as R and pandas do
    columns: tuple[int, ...] = (0, 1, 2)  # of the two names and the distance, counted from there

    @classmethod
    def of(cls, sample: Sequence[Row]) -> "Layout":
        rows = [header_cells(row) for row in sample[:40]]
        numeric = (
            k
            for k, row in enumerate(rows)
            if len(row) > 2 and row[0] and any(map(is_number, row[2:] + row[:1]))
        )
        top = next(numeric, 0)
        names = {name for row in rows[top:] for name in row[:2]}
        above = [k for k in range(top) if len(rows[k]) > 2]
        titled = [k for k in above if any(map(_names_a_measure, rows[k]))]
        # A first pair whose distance is faulty must not pass for a header.
        blank = [k for k in above if is_missing(rows[k][2]) and rows[k][2].lower() != "x"]
        faulty = [k for k in above if k in blank or names & set(rows[k][:2])]
        headers = [k for k in titled or above if k not in faulty]
        if not headers:
            return cls(min([top, *faulty]), None)
        place = headers[0] if is_units(sample[headers[-1]]) else headers[-1]
        titles, below = rows[place], rows[top]
        corner = not titles[0] and bool(titles[1])
        start = int(corner or (len(below) == len(titles) + 1 and below[0] == "1"))
        if start and not below[0].isdigit():
            return cls(len(sample), None)  # names under an empty corner: a matrix, or points
        columns = _columns(titles[corner:])
        return cls(place + 1 + is_units(sample[place + 1]), sample[place], start, columns)

    @property
    def titles(self) -> list[str]:
        titles = header_cells(self.header) if self.header else []
        if not any(titles[:2]):  # as pandas titles the names of a stacked matrix
            return []
        return self._ordered(titles if titles[0] else titles[1:])

    def cells(self, row: Row) -> list[str]:
        """Return a row's two names, then its distance, then the rest."""
        return self._ordered(header_cells(row)[self.start :])

    def _ordered(self, cells: list[str]) -> list[str]:
        if self.columns == (0, 1, 2) or len(cells) < 3:
            return cells
        others = [cell for k, cell in enumerate(cells) if k not in self.columns]
        return ["".join(cells[k : k + 1]) for k in self.columns] + others


def _columns(titles: Sequence[str]) -> tuple[int, ...]:
    """Return where the titles put the two names and the distance: by default, in that order."""
    measures = [k for k, title in enumerate(titles) if _names_a_measure(title)]
    measures += [k for k, title in enumerate(titles) if _COUNT_TITLE.fullmatch(title)]
    if not measures:
        return 0, 1, 2
    others = [k for k in range(len(titles)) if k != measures[0]]
    couples = ((a, b) for a, b in pairwise(others) if _titles_a_couple([titles[a], titles[b], ""]))
    return *next(couples, others[:2]), measures[0]


def _names_a_measure(title: str) -> bool:
    return bool(_DISTANCE_TITLE.fullmatch(title)) or says_similarity(title)


def is_remark(row: Row) -> bool:
    return is_note(row) or (is_total(row.first) and not row.cell(1))


def shows_pairs(table: Table) -> bool:
    if (evidence := lists_pairs(table.grid)) is Evidence.SOME:
        raise Doubt("a list of pairs with their distances", "pairs")
    return evidence is Evidence.SURE


def lists_pairs(grid: Grid) -> Evidence:
    """Weigh the signs that the first two columns name the two items of a pair."""
    layout = Layout.of(grid.sample)
    every = [layout.cells(row) for row in grid.sample[layout.top :] if not is_remark(row)]
    rows = [row for row in every if len(row) > 2 and is_number(row[2]) and row[0] and row[1]]
    if 2 * len(rows) <= len(every):
        return Evidence.NONE
    pairs = [(row[0], row[1]) for row in rows]
    firsts, seconds = ({pair[side] for pair in pairs} for side in (0, 1))
    worded = any(map(is_text, firsts)) and any(map(is_text, seconds))
    measured = len(layout.titles) > 2 and _names_a_measure(layout.titles[2])
    coupled = _titles_a_couple(layout.titles)
    if coupled and (worded or measured):
        return Evidence.SURE
    if all(len(row) == 5 and _SHARED_HASHES.fullmatch(row[4]) for row in rows):
        return Evidence.SURE
    if all(first == second for first, second in pairs):
        return Evidence.NONE
    shared, repeated = bool(firsts & seconds), len(firsts) < len(pairs)
    if not worded:
        possible = (
            measured or not layout.titles or (coupled and titles_names(layout.titles[0][:-1]))
        )
        return _lists_numbered_pairs(rows, grid.whole) if possible else Evidence.NONE
    if 2 * sum(is_text(second) for _, second in pairs) <= len(pairs) and not shared:
        return Evidence.NONE  # points, with a faulty cell
    spaced = grid.separator == SPACES  # then two words may be one name, as in "Homo sapiens"
    recurring = 2 * len(firsts & seconds) >= len(seconds)
    if shared and layout.titles and not (measured or recurring):  # a surname that is a first name
        return Evidence.SOME if repeated or len(layout.titles) == 3 else Evidence.NONE
    if shared:
        plain = (repeated or not layout.titles) and (recurring or not spaced)
        return Evidence.SURE if measured or plain else Evidence.SOME
    if not grid.whole and 20 * len(firsts) < len(set(pairs)) == len(pairs):
        # The first items' pairs fill the sample.
        return Evidence.SOME if spaced or layout.top else Evidence.SURE
    bare = not layout.top and not spaced and all(len(row) == 3 for row in rows)
    grouped = not repeated and len(seconds) < len(pairs)  # a name, then a group
    doubtful = (measured or bare) and not grouped
    return Evidence.SOME if doubtful else Evidence.NONE


def _titles_a_couple(titles: Sequence[str]) -> bool:
    """Tell "ID1,ID2" and "from,to", but not "id1,id2,id3"."""
    if len(titles) < 3 or titles[2][-1:] in ("3", "c", "C"):
        return False
    first, second = (loose(title).lstrip("#") for title in titles[:2])
    return bool(_COUPLE.fullmatch(f"{first},{second}") or _COUPLE.fullmatch(f"{second},{first}"))


def _lists_numbered_pairs(rows: Sequence[Sequence[str]], whole: bool) -> Evidence:
    """Tell "1,2,0.3" from a point in space: the numbers must pair off as names do."""
    if not all(len(row) == 3 and not is_missing(row[0]) and not is_missing(row[1]) for row in rows):
        return Evidence.NONE
    values = {(first, second): value for first, second, value in rows}
    names = {name for pair in values for name in pair}
    if len(values) < len(rows) or not all(name.isdigit() or is_text(name) for name in names):
        return Evidence.NONE
    couples = {frozenset(pair) for pair in values if pair[0] != pair[1]}
    mirrored = all(values.get(pair[::-1], value) == value for pair, value in values.items())
    if len(couples) == comb(len(names), 2) > 1 and mirrored:
        return Evidence.SURE if len(names) > 3 else Evidence.SOME
    firsts, seconds = zip(*values, strict=True)
    repeated, shared = len(set(firsts)) < len(rows), bool(set(firsts) & set(seconds))
    one_way = len({first.zfill(20) <= second.zfill(20) for first, second in values}) == 1
    decimals = not all(value.isdigit() for value in values.values())
    selves = [value for (first, second), value in values.items() if first == second]
    # As `snp-dists -m` starts: each item in turn, with itself at 0 and with many others.
    in_turn = not whole and 5 * len(set(firsts)) < len(rows)
    if in_turn and mirrored and len(selves) > 1 and set(selves) <= {"0", "0.0"}:
        return Evidence.SURE
    paired = in_turn or (shared and (one_way or (repeated and (decimals or set(selves) == {"0"}))))
    return Evidence.SOME if len(rows) > 3 and mirrored and paired else Evidence.NONE


def title_of_values(titles: Sequence[str], first: Sequence[str]) -> str:
    """Return what the third column is called, after checking that no other could be meant."""
    if len(titles) < 3:
        return "BLAST's percent identity" if len(first) == _BLAST_COLUMNS else ""
    told = _names_a_measure(titles[2]) or _COUNT_TITLE.fullmatch(titles[2])
    numeric = [title for title, cell in zip(titles[2:], first[2:], strict=False) if is_number(cell)]
    if len(numeric) > 1 and not told:
        raise PhylocahError(
            f"it lists pairs with several numbers ({quoted(numeric)}); "
            "title the one to use 'distance' or 'similarity'"
        )
    return titles[2]
