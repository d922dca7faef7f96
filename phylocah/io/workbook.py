"""The cells of a workbook, Excel's or LibreOffice's, as text."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import chain, islice, repeat
from typing import Any
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from phylocah.errors import PhylocahError, warn
from phylocah.runtime import memory

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000

_MOST_ROWS = 1 << 20
_TOP_ROWS = 100
_PADDED = re.compile("0{2,20}")

_Sheets = Iterator[tuple[str, Iterator[list[str]]]]  # the title and the rows of each visible one


def read_workbook(content: bytes) -> list[list[str]]:
    """Return the rows of the first visible sheet that holds a table."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not used
            return _read_first_table(content)
    except (PhylocahError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets out whatever zipfile and the XML parser raise
        raise PhylocahError("tables.damaged-workbook", detail=f"{error!s:.100}") from error


def spell_lines(rows: list[list[str]]) -> Iterator[str]:
    """Yield each row that is not empty as one line, with tabs between its cells."""
    for row in rows:
        if any(cells := [" ".join(cell.split()) for cell in row]):
            texts = ('"' + cell.replace('"', '""') + '"' if '"' in cell else cell for cell in cells)
            yield "\t".join(texts) + "\n"


def _read_first_table(content: bytes) -> list[list[str]]:
    archive = ZipFile(io.BytesIO(content))
    too_large = PhylocahError("tables.workbook-too-large", cells=MAX_CELLS, size=MAX_UNPACKED_BYTES)
    if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
        raise too_large
    is_ods = "content.xml" in archive.namelist()
    memory.require(10 * size * is_ods, "tables.no-memory-for-workbook")
    widths, sheets = {}, {}
    for title, rows in _read_ods(archive) if is_ods else _read_xlsx(content):
        top = list(islice(rows, _TOP_ROWS))
        if width := max((len(row) - row.count("") for row in top), default=0):
            widths[title], sheets[title] = width, chain(top, rows)
    if not sheets:
        return []
    chosen = max(sheets, key=lambda title: widths[title] > 1)  # notes often precede the table
    table, cells = list[list[str]](), 0
    for row in sheets[chosen]:
        if (cells := cells + 1 + len(row)) > MAX_CELLS or len(table) == _MOST_ROWS:
            raise too_large
        table.append(row)
    if others := [title for title in sheets if title != chosen]:
        warn("tables.other-sheets", sheet=chosen, others=others)
    return table


def _read_xlsx(content: bytes) -> _Sheets:
    from openpyxl import load_workbook

    def read_rows(sheet: Any) -> Iterator[list[str]]:
        sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table
        unset = set[str]()  # a mere style, or a formula that was never computed
        for row in sheet.iter_rows():
            yield [_spell_xlsx_cell(cell) for cell in row]
            empty = (cell for cell in row if cell.value is None and cell.data_type == "n")
            unset.update(cell.coordinate for cell in empty if hasattr(cell, "coordinate"))
        if unset:
            (sheet := load_workbook(io.BytesIO(content), True)[sheet.title]).reset_dimensions()
            for cell in chain.from_iterable(sheet.iter_rows()):
                if cell.data_type == "f" and cell.coordinate in unset:
                    raise PhylocahError("tables.unsaved-formula", cell=cell.coordinate)

    for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, read_rows(sheet)


def _spell_xlsx_cell(cell: Any) -> str:
    """Return what the cell shows, without its rounding."""
    value = cell.value
    if type(value) not in (int, float):
        return "" if value is None else str(value).removesuffix(" 00:00:00")
    if cell.number_format.endswith("%") and not cell.number_format.endswith("\\%"):
        return f"{100 * value:.15g} %"
    if type(value) is int and _PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return str(value)


def _read_ods(archive: ZipFile) -> _Sheets:
    """Read the XML here, since calamine drops the % of 75 % and odfpy has no wheel."""
    book = fromstring(archive.read("content.xml"))
    styles = book.iterfind("./{*}automatic-styles/{*}style")
    hidden = {_get(s, "name") for s in styles if any(_get(p, "display") == "false" for p in s)}
    for sheet in book.iterfind("./{*}body/{*}spreadsheet/{*}table"):
        if _get(sheet, "style-name") not in hidden:
            yield _get(sheet, "name"), _read_ods_rows(sheet)


def _read_ods_rows(sheet: Element) -> Iterator[list[str]]:
    """Equal rows and cells are written once. The empty ones that end a sheet may be a million."""
    waiting = 0
    for row in sheet.iterfind(".//{*}table-row"):
        runs = [
            (_spell_ods_cell(cell), int(_get(cell, "number-columns-repeated") or 1)) for cell in row
        ]
        while runs and not runs[-1][0]:
            runs.pop()
        times = int(_get(row, "number-rows-repeated") or 1)
        if runs:
            cells = chain.from_iterable(repeat(text, count) for text, count in runs)
            yield from chain(repeat([], waiting), repeat(list(islice(cells, MAX_CELLS)), times))
        waiting = 0 if runs else waiting + times


def _spell_ods_cell(cell: Element) -> str:
    for gap in chain(*(cell.iterfind(f".//{{*}}{tag}") for tag in ("s", "tab", "line-break"))):
        gap.text = " " * min(int(_get(gap, "c") or 1), 100)
    shown = "\n".join("".join(line.itertext()) for line in cell.iterfind("{*}p"))
    if _get(cell, "formula") and not (_get(cell, "value-type") or cell.findall("{*}p")):
        raise PhylocahError("tables.unsaved-formula", cell=_get(cell, "formula"))
    if not (value := _get(cell, "value")) or "error" in cell.attrib.values():
        return _get(cell, "date-value").removesuffix("T00:00:00") or shown
    if _get(cell, "value-type") == "percentage":
        return f"{100 * float(value):.15g} %"
    return shown if shown.lstrip("0") == value else value


def _get(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
