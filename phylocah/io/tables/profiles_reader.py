"""Read allele profiles: a row for each sample, and for each locus the allele that was called."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

import numpy as np

from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import is_missing
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.header import (
    header_cells,
    is_note,
    is_total,
    leave_out,
    text_header_place,
    with_corner,
)
from phylocah.io.tables.table import Doubt, Reader, Table
from phylocah.io.tables.titles import titles_names
from phylocah.runtime import memory
from phylocah.seq.distance.mismatches import Codes
from phylocah.seq.profiles import Profiles, allele_label

FEWEST_LOCI = 5  # that make a table look like profiles; the smallest MLST schemes have as many
WIDE = 20

# Smaller allele numbers are their own codes; each locus gives the codes above to its other alleles.
_FIRST_FREE_CODE = 1 << 15
_ROWS_BETWEEN_CHECKS = 1000

_HASH = re.compile(r"[0-9a-fA-F]{8,}|(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d+/=]{20,}")
# Databases' words for no call, inexact or partial calls (~5, 5?, 5*), and several alleles (1;2).
_UNSURE = re.compile(
    r"[IS]|(?i:new|failed|missing)|\?.*|~\d+\??|\d+[?*!]+|[~\d?]+(?: ?[,;/] ?[~\d?]+)+"
)
_CALLERS_MARK = re.compile(r"INF-\*?\d+|LNF|PLOT[35]|NIPH(?:EM)?|[0-9a-f]{32,}")
_TYPE_TITLE = re.compile(r"(?i)(?:cg|wg|r)?(?:ML)?ST(?: ?\(.*\))?|sequence[ _]type")
_DESCRIPTIVE_TITLE = re.compile(
    r"(?i)(?:(?:cg|wg|r)?(?:ml)?st|cc|ct|hc\d+|c?ebg|(?:clonal|st)[ _]complex|scheme"
    r"|lineage|lincode|sero(?:type|var|group)|cluster|group|status|score|count|age(?:_\w+)?"
    r"|(?:sequence|complex)[ _]type|n50|mismatches|uncertainty"
    r"|(?:\w+[ _])?(?:contigs|length|size|depth|coverage|missing|called)"
    r"|(?:\w+[ _])?(?:year|month|day|date))(?: ?\(.*\))?"
)
_LOCUS_TITLE = re.compile(
    r"(?:\w+_)?[a-z]{3}[A-Z]\d?|(?i:(?:loc(?:us|i)?|miru|vntr)[ _.-]?\d+)|[A-Za-z_]+\d{4,}"
)
_SHORT_GENE = re.compile(r"[a-z]{3}\d*|[A-Z]{3}\d\w?")  # adk or ACC1, but also "age" and "jan"
_DATED = re.compile(r"\D*(?:19|20)\d\d")
_MLST_CALL = re.compile(r"([^\s,;()]++)\(([\d~?,-]++)\)")


def _shows_profiles(table: Table) -> bool:
    """Tell a table that bears the marks of an allele caller or of a typing database."""
    sample = table.grid.sample
    if any(len(_MLST_CALL.findall(row.rest)) >= FEWEST_LOCI for row in sample):
        return True
    sample = list(map(_by_words, sample))
    titles, *rows = (row.cells for row in sample[text_header_place(sample) :])
    if len(titles) <= FEWEST_LOCI or not rows or any(row[0] in titles for row in rows[:3]):
        return False  # the last is a matrix, whatever its corner says
    titled = titles[0] in ("FILE", "#Name") or any(map(_TYPE_TITLE.fullmatch, titles))
    marked = any(_CALLERS_MARK.fullmatch(cell) for row in rows for cell in row[1:])
    if not (titled or marked or titles[1].endswith(".fasta")):
        return False
    loci = _loci(titles, rows)
    if len(loci) < FEWEST_LOCI:
        return False
    genes = sum(_may_title_a_gene(titles[k]) for k in loci)
    if marked or len(loci) >= WIDE or 2 * genes > len(loci):
        return True
    if any(re.fullmatch(r"-?\d+[.,]\d*[1-9]", cell) for cell in rows[0][1:]):
        return False
    raise Doubt("allele profiles, since it has a column such as ST or FILE,", "profiles")


def _by_words(row: Row) -> Row:
    """Between spaces every word is a cell, as a name is one word there."""
    spaced = row.separator == SPACES and not (is_note(row) and ":" in row.first)
    return Row.of(row.line, header_cells(row)) if spaced else row


def may_be_loci(titles: Sequence[str], count: int) -> bool:
    """Tell whether that many columns of whole numbers could be loci as well as counts."""
    if titles and all(map(_DATED.fullmatch, titles)):
        return False
    like_genes = sum(map(_is_locus_title, titles))
    return count >= WIDE or (count >= FEWEST_LOCI and like_genes > 1)


def _profiles_of(table: Table) -> Profiles:
    grid = table.grid
    sample, later = list(map(_by_words, grid.sample)), map(_by_words, grid.later)
    titles, sample, rest = _titles_and_rows(sample, later)
    loci = _loci(titles, [row.cells for row in sample])
    if not loci:
        raise PhylocahError(
            "it has no column of alleles; give a name, then a column for each locus"
        )
    if others := [titles[k] for k in sorted(set(range(1, len(titles))) - set(loci)) if titles[k]]:
        warn(f"left out {counted(len(others), 'column')} of descriptions: {quoted(others)}")
    coder = _Coder([titles[k].removesuffix(".fasta") or str(n) for n, k in enumerate(loci, 1)])
    names, codes = [], bytearray()  # which grows in place, where an array would be copied
    for row in chain(sample, rest):
        if (not row.rest and is_note(row)) or is_total(row.first):
            leave_out([row], "which is no sample")
            continue
        cells = _cells(row, len(titles), ragged=not grid.separator)
        names.append(row.first)
        codes += coder.codes(row, [cells[k] for k in loci])
        if len(names) % _ROWS_BETWEEN_CHECKS == 0:
            more = 2 * len(loci) * _ROWS_BETWEEN_CHECKS
            memory.require(more, f"reading on after {len(names):,} profiles", "use fewer samples")
    alleles = np.frombuffer(codes, np.uint16).reshape(len(names), len(loci))
    return Profiles.from_codes(names, coder.loci, alleles, coder.relabel(alleles))


def _titles_and_rows(
    sample: list[Row], later: Iterator[Row]
) -> tuple[list[str], list[Row], Iterator[Row]]:
    """Return a title for each column, the first rows of samples, and the others."""
    for row in sample:
        if len(calls := _MLST_CALL.findall(row.rest)) > 1:
            loci = [locus for locus, _ in calls]
            return ["", *loci], list(_from_mlst(sample, loci)), _from_mlst(later, loci)
    place = text_header_place(sample)
    leave_out(sample[:place], "above the header")
    first, *body = sample[place:]
    titles = first.cells
    calls_in_it = sum(_allele(cell) is not None for cell in titles[1:])
    if 2 * calls_in_it >= len(titles) and not _titles_samples(titles[0]):
        body.insert(0, first)
        return [""] * max(len(row.cells) for row in body), body, later
    if not body:
        raise PhylocahError("it has a header but no profile under it")
    titles = with_corner(first, body)
    key = next((k for k, title in enumerate(titles) if title and _titles_samples(title)), 0)
    if key and _may_title_a_gene(titles[0]) and not _titles_samples(titles[0]):
        titles = [titles[key], *titles[:key], *titles[key + 1 :]]
        return titles, list(_name_first(body, key)), _name_first(later, key)
    return titles, body, later


def _is_locus_title(title: str) -> bool:
    return title.endswith(".fasta") or _LOCUS_TITLE.fullmatch(title) is not None


def _may_title_a_gene(title: str) -> bool:
    return _is_locus_title(title) or _SHORT_GENE.fullmatch(title) is not None


def _titles_samples(title: str) -> bool:
    return title == "FILE" or titles_names(title)


def _name_first(rows: Iterable[Row], key: int) -> Iterator[Row]:
    for row in rows:
        cells = [row.cell(key), *row.cells[:key], *row.cells[key + 1 :]]
        yield Row.of(row.line, [*cells, ""] if row.padded else cells) if row.rest else row


def _from_mlst(rows: Iterable[Row], loci: Sequence[str]) -> Iterator[Row]:
    """Yield "name scheme ST adk(1) fumC(4)", as mlst writes it, with the alleles alone."""
    for row in rows:
        calls, name = dict(_MLST_CALL.findall(row.rest)), row.first
        if calls and calls.keys() != set(loci):
            raise PhylocahError(
                f"{row.place} has the loci {quoted(calls, 3)}, where others have "
                f"{quoted(loci, 3)}; give the samples of one scheme at a time"
            )
        if calls or (name != "FILE" and not is_note(row)):
            yield Row.of(row.line, [name, *(calls.get(locus, "-") for locus in loci)])


def _loci(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    """Return the columns of loci: those of alleles, unless their title or place says otherwise."""

    def is_locus(column: int) -> bool:
        title = titles[column]
        if title and (titles_names(title) or _DESCRIPTIVE_TITLE.fullmatch(title)):
            return False
        if _is_locus_title(title):
            return True  # whatever it holds: a faulty locus must not be left out as text
        cells = [row[column] for row in rows if column < len(row) and row[column]]
        others = sum(_allele(cell) is None for cell in cells)
        calls = sum(bool(_allele(cell)) for cell in cells) if others else 0
        return others <= calls and bool(title or cells)

    runs = [list(run) for found, run in groupby(range(1, len(titles)), is_locus) if found]
    # Loci stand side by side: a number or two among descriptions describe the sample too.
    shortest = 3 if any(len(run) >= FEWEST_LOCI for run in runs) else 1
    return [column for run in runs if len(run) >= shortest for column in run]


def _cells(row: Row, width: int, ragged: bool) -> list[str]:
    cells = [row.first, *row.split()]
    if not cells[0]:
        raise PhylocahError(f"{row.place} has no name; give it one, or remove that row")
    if len(cells) > width or (len(cells) < width and not (row.padded or ragged)):
        raise PhylocahError(
            f"{row.place} has {counted(len(cells), 'cell')} where the table has {width:,} columns; "
            "correct that row, or get a new copy if the file was cut short"
        )
    return cells + [""] * (width - len(cells))


def _allele(cell: str) -> str | None:
    """Return the allele that a cell calls, "" if it calls none, and None for any other text."""
    label = allele_label(cell)
    if label is None or is_missing(label) or _UNSURE.fullmatch(label):
        return ""
    label = label.removeprefix("INF-")
    return label if (label.isascii() and label.isdigit()) or _HASH.fullmatch(label) else None


class _Coder(dict[str, int]):
    """Gives each cell's text a number, which tells alleles apart; -1 if the text is no call."""

    def __init__(self, loci: list[str]) -> None:
        self.loci = loci
        self._large: list[str] = []  # the hashes and large numbers, of every locus
        self._free_codes: list[dict[int, int]] = [{} for _ in loci]

    def __missing__(self, cell: str) -> int:
        allele = _allele(cell)
        if allele is None:
            return -1
        if not allele or (allele.isdigit() and len(allele) < 6 and int(allele) < _FIRST_FREE_CODE):
            self[cell] = int(allele or 0)
        else:
            if allele not in self:
                self[allele] = _FIRST_FREE_CODE + len(self._large)
                self._large.append(allele)
            self[cell] = self[allele]
        return self[cell]

    def codes(self, row: Row, cells: list[str]) -> bytes:
        """Return a row's alleles in two bytes each."""
        numbers = np.fromiter(map(self.__getitem__, cells), np.int64, len(cells))
        if numbers[wrong := int(numbers.argmin())] < 0:
            raise PhylocahError(
                f"{row.place}, column {quoted([self.loci[wrong]])}: {quoted([cells[wrong]])} is no "
                "allele; correct that cell, or remove the column if it is not a locus"
            )
        large = np.flatnonzero(numbers >= _FIRST_FREE_CODE)
        tables = [self._free_codes[locus] for locus in large.tolist()]
        numbers[large] = [
            table.setdefault(number, _FIRST_FREE_CODE + len(table))
            for table, number in zip(tables, numbers[large].tolist(), strict=True)
        ]
        if numbers[fullest := int(numbers.argmax())] >= 2 * _FIRST_FREE_CODE:
            raise PhylocahError(
                f"the locus {quoted([self.loci[fullest]])} has over {_FIRST_FREE_CODE:,} alleles, "
                "the limit; remove that column"
            )
        return numbers.astype(np.uint16).tobytes()

    def relabel(self, table: Codes) -> list[list[str] | None]:
        """Number from 1, in place, the alleles of each locus that needs labels; return those."""
        labels: list[list[str] | None] = []
        for locus, free in enumerate(self._free_codes):
            if not free:
                labels.append(None)
                continue
            texts = {code: self._large[number - _FIRST_FREE_CODE] for number, code in free.items()}
            codes = np.union1d([0], table[:, locus])
            table[:, locus] = np.searchsorted(codes, table[:, locus])
            labels.append([texts.get(code) or str(code) for code in codes[1:].tolist()])
        return labels


READER = Reader(_shows_profiles, _profiles_of)
