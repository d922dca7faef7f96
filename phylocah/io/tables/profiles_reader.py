"""Read allele profiles: a row for each sample, and for each locus the allele that was called."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from phylocah.errors import PhylocahError, warn
from phylocah.io.tables.account import Account
from phylocah.io.tables.cells.grid import Grid, Row
from phylocah.io.tables.cells.numbers import is_missing
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.header import Evidence, add_corner, find_text_header
from phylocah.io.tables.table import Reader, Table
from phylocah.io.tables.titles import is_total, titles_names
from phylocah.runtime import memory
from phylocah.seq.distance.mismatches import Codes
from phylocah.seq.profiles import Profiles, allele_label

_MANY_LOCI = 20  # so many columns of whole numbers may be loci under any titles

# Smaller allele numbers are their own codes; each locus gives the codes above to its other alleles.
_FIRST_FREE_CODE = 1 << 15

_HASH = re.compile(r"[0-9a-fA-F]{8,}|(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d+/=]{20,}")
# Databases' words for no call, inexact or partial calls (~5, 5?, 5*), and several alleles (1;2).
_UNSURE = re.compile(
    r"[IS]|(?i:new|failed|missing)|\?.*|~\d+\??|\d+[?*!]+|[~\d?]+(?: ?[,;/] ?[~\d?]+)+"
)
_TAG = re.compile(r" ?\[[SI]\]")  # BIGSdb's: a sequence was found, or part of one
_CALLERS_MARK = re.compile(r"INF-\*?\d+|LNF|PLOT[35]|NIPH(?:EM)?|[0-9a-f]{32,}|.*\[[SI]\]")
_MLST_CALL = re.compile(r"(\d*+[^\s\0\d,;().][^\s\0,;()]*+)\(([\d~?,-]++)\)")
_TYPE_TITLE = re.compile(r"FILE|#Name|(?i:(?:cg|wg|r)?(?:ML)?ST(?: ?\(.*\))?|sequence[ _]type)")
# What describes a sample is titled in plain words, as no gene is, or by one of these.
_PLAIN_TITLE = re.compile(r"\D*[A-Za-z][a-z]{4}\D*")
_SHORT_TITLE = re.compile(
    r"(?i)(?:cc|ct|hc\d+|c?ebg|[nl]50|age(?:_\w+)?|\w+_cgc_\d+|(?:\w+[ _])?(?:size|year|day|date))"
    r"(?: ?\(.*\))?"
)
_LOCUS_TITLE = re.compile(
    r"(?:\w+_)?[a-z]{3}[A-Z]\d?|(?i:(?:loc(?:us|i)?|miru|vntr)[ _.-]?\d+)"
    r"|[A-Za-z_]+\d{4,}|.*\.fasta"
)
_SHORT_GENE = re.compile(r"[a-z]{3}\d*|[A-Z]{3}\d\w?")  # adk or ACC1, but also "age" and "jan"
_DATED = re.compile(r"\D*(?:19|20)\d\d")
_CORNER_OF_LOCI = re.compile(r"(?i)(#)?(?:(loc(?:us|i))|gene)[ _]?(?:id|name|tag)?")


def _shows_profiles(table: Table) -> Evidence:
    """Tell a table that bears the marks of an allele caller or of a typing database."""
    sample = _split_words(table.grid).sample
    if any(len(_MLST_CALL.findall(row.rest)) > 1 for row in sample):
        return Evidence.SURE
    _, header, body = find_text_header(sample)
    titles, rows = header.cells, [row.cells for row in body]
    if len(titles) < 3 or not rows or any(row[0] in titles for row in rows[:3]):
        return Evidence.NONE  # the last is a matrix, whatever its corner says
    is_unsaid = not (table.is_measured_as_points or table.options.get("transpose"))
    corner = is_unsaid and _CORNER_OF_LOCI.fullmatch(titles[0])
    has_loci_in_rows = corner and (any(corner.groups()) or _titles_locus(rows[0][0]))
    if has_loci_in_rows and None not in map(_read_allele, rows[0][1:]):
        raise PhylocahError("tables.loci-in-rows", names=[row[0] for row in rows])
    marked = {k: c for row in rows for k, c in enumerate(row) if k and _CALLERS_MARK.fullmatch(c)}
    if not (marked or any(map(_TYPE_TITLE.fullmatch, titles)) or titles[1].endswith(".fasta")):
        return Evidence.NONE
    loci = [titles[k] for k in _find_loci(titles, rows)]
    genes = [title for title in loci if _titles_gene(title)]
    # Three letters alone may well be no gene, but not in five titles.
    are_genes = 2 * len(genes) > len(loci) and (len(genes) > 4 or any(map(_titles_locus, genes)))
    # A single column of hashes may be a key.
    is_called = len(marked) > 1 or not all(map(_HASH.fullmatch, marked.values()))
    if len(loci) > 1 and (are_genes or is_called or len(loci) >= _MANY_LOCI):
        return Evidence.SURE
    has_decimals = any(re.fullmatch(r"-?\d+[.,]\d*[1-9]", cell) for cell in rows[0][1:])
    return Evidence.NONE if has_decimals or len(loci) < 2 else Evidence.SOME


def weigh_whole_numbers(table: Table) -> Evidence:
    """Tell whether a table that holds nothing but whole numbers could be loci as well as counts."""
    numbers = table.numbers
    undated = [label for label in numbers.labels if not _DATED.fullmatch(label)]
    values = np.nan_to_num(np.concatenate([record.values for record in numbers.sample]))
    may_be_loci = len(undated) >= _MANY_LOCI or sum(map(_titles_locus, undated)) > 1
    are_whole = not (values % 1).any() and values.max(initial=0) > 1
    return Evidence.SOME if may_be_loci and are_whole else Evidence.NONE


def _titles_locus(title: str) -> bool:
    return _LOCUS_TITLE.fullmatch(title) is not None


def _titles_gene(title: str) -> bool:
    return _titles_locus(title) or _SHORT_GENE.fullmatch(title) is not None


def _split_words(grid: Grid) -> Grid:
    """Between spaces every word is a cell, as a name is one word there."""
    if grid.separator != SPACES:
        return grid
    return grid.map_rows(lambda r: r if r.is_note and ":" in r.first else Row.of(r.line, r.words))


def _read_profiles(table: Table) -> Profiles:
    grid = _unpack_mlst(_split_words(table.grid))
    skipped, header, body = find_text_header(grid.sample)
    account = Account([*grid.skipped, *skipped])
    calls = sum(bool(_read_allele(cell)) for cell in header.cells[1:])
    if 2 * calls >= len(header.cells) and not _titles_samples(header.first):
        body.insert(0, header)
        titles = [""] * max(len(row.cells) for row in body)
    elif body:
        titles = add_corner(header, body)
    else:
        raise PhylocahError("tables.header-alone", titles=header.cells)
    key = _find_names(titles, body[0])
    if not (loci := _find_loci(titles, [row.cells for row in body], key)):
        raise PhylocahError("tables.no-loci")
    others = sorted(set(range(len(titles))) - {key, *loci})
    account.leave_out_columns([titles[k] for k in others], "tables.left-out-descriptions")
    coder = _Coder([titles[k].removesuffix(".fasta") or str(n) for n, k in enumerate(loci, 1)])
    names, codes = [], bytearray()  # which grows in place, where an array would be copied
    for row in memory.watch(chain(body, grid.later), lambda _: 2 * len(loci)):
        if row.is_note or is_total(row.first):
            account.leave_out_rows([row])
            continue
        cells = [row.first, *row.split()]
        count, needed = len(cells), len(titles)
        if count > needed or (count < needed and grid.separator and not row.padded):
            raise PhylocahError("tables.cell-count", row=row.place, count=count, needed=needed)
        cells += [""] * (needed - count)
        names.append(cells[key].strip())
        if not names[-1]:
            raise PhylocahError("tables.no-name", row=row.place)
        codes += coder.encode(row, [cells[k] for k in loci])
    if "0" in coder and titles[0] not in ("FILE", "#Name"):  # whose programs mean just that
        warn("tables.zero-not-called")
    alleles = np.frombuffer(codes, np.uint16).reshape(len(names), len(loci))
    profiles = Profiles.from_codes(names, coder.loci, alleles, coder.relabel(alleles))
    return account.close(profiles, "tables.as-profiles", titles[key], len(loci))


def _find_names(titles: Sequence[str], row: Row) -> int:
    """Return the first column, unless it holds numbers and another is titled as the samples."""
    if _titles_samples(titles[0]) or _read_allele(row.first.partition(".")[0]) is None:
        return 0
    named = [k for k, title in enumerate(titles) if title and _titles_samples(title)]
    typed = [k for k, title in enumerate(titles) if _TYPE_TITLE.fullmatch(title)]
    return [*named, *(typed if _titles_gene(titles[0]) else ()), 0][0]


def _titles_samples(title: str) -> bool:
    return title == "FILE" or titles_names(title)


def _unpack_mlst(grid: Grid) -> Grid:
    """Make a table of "name scheme ST adk(1) fumC(4)", as mlst writes it."""
    found = (_MLST_CALL.findall(row.rest) for row in grid.sample)
    if not (loci := next(([locus for locus, _ in calls] for calls in found if len(calls) > 1), [])):
        return grid

    def unpack(row: Row) -> Row:
        calls = dict(_MLST_CALL.findall(row.rest))
        if calls and calls.keys() != set(loci):
            raise PhylocahError("tables.other-scheme", row=row.place, own=list(calls), loci=loci)
        cells = [row.first, *(calls.get(locus, "-") for locus in loci)]
        return row if row.is_note else Row.of(row.line, cells)

    grid = grid.map_rows(unpack)
    rows = [row for row in grid.sample if row.first != "FILE"]
    return replace(grid, sample=[Row.of(1, ["", *loci]), *rows])


def _find_loci(titles: Sequence[str], rows: Sequence[Sequence[str]], key: int = 0) -> list[int]:
    """Return the columns of loci: those of alleles, unless their title and place say otherwise."""

    def may_be_locus(column: int) -> bool:
        title = titles[column]
        is_known = _TYPE_TITLE.fullmatch(title) or _SHORT_TITLE.fullmatch(title)
        if column == key or (title and (is_known or titles_names(title))):
            return False
        if _titles_locus(title):
            return True  # whatever it holds: a faulty locus must not be left out as text
        alleles = [_read_allele(row[column]) for row in rows if column < len(row) and row[column]]
        return alleles.count(None) <= sum(map(bool, alleles)) and bool(title or alleles)

    columns = list(filter(may_be_locus, range(len(titles))))
    # Loci stand side by side, with the descriptions before and after them.
    symbols = [
        k for k in columns if _titles_locus(titles[k]) or not _PLAIN_TITLE.fullmatch(titles[k])
    ]
    if len(symbols) < 2:
        return columns
    return [k for k in columns if symbols[0] <= k <= symbols[-1]]


def _read_allele(cell: str) -> str | None:
    """Return the allele that a cell calls, "" if it calls none, and None for any other text."""
    label = allele_label(_TAG.sub("", cell))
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
        allele = _read_allele(cell)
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

    def encode(self, row: Row, cells: list[str]) -> bytes:
        """Return a row's alleles in two bytes each."""
        numbers = np.fromiter(map(self.__getitem__, cells), np.int64, len(cells))
        if numbers[wrong := int(numbers.argmin())] < 0:
            raise row.refuse_cell("tables.not-an-allele", self.loci[wrong], cell=cells[wrong])
        large = np.flatnonzero(numbers >= _FIRST_FREE_CODE)
        tables = [self._free_codes[locus] for locus in large.tolist()]
        numbers[large] = [
            table.setdefault(number, _FIRST_FREE_CODE + len(table))
            for table, number in zip(tables, numbers[large].tolist(), strict=True)
        ]
        if numbers[fullest := int(numbers.argmax())] >= 2 * _FIRST_FREE_CODE:
            locus = self.loci[fullest]
            raise PhylocahError("tables.too-many-alleles", locus=locus, limit=_FIRST_FREE_CODE)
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


READER = Reader(_shows_profiles, _read_profiles)
