"""The cells of an Excel workbook, as text."""

import io
import re
import warnings
import zipfile
from itertools import chain, islice
from typing import Any

from phylocah.errors import PhylocahError, quoted, warn
from phylocah.runtime import memory

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000

_MOST_ROWS = 1 << 20
_TOP_ROWS = 100
_PADDED = re.compile("0{2,20}")


def workbook_cells(content: bytes) -> list[list[str]]:
    """Return the rows of the first visible sheet that holds a table."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not used
            return _first_sheet(content)
    except (PhylocahError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets out whatever zipfile and the XML parser raise
        raise PhylocahError(
            f"it is not a readable .xlsx workbook ({error!s:.100}); save it again, or as CSV"
        ) from error


def _first_sheet(content: bytes) -> list[list[str]]:
    import openpyxl

    size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
    if size > MAX_UNPACKED_BYTES:
        raise PhylocahError(
            f"the workbook unpacks to {memory.in_bytes(size)} and the limit is "
            f"{memory.in_bytes(MAX_UNPACKED_BYTES)}; save the table as CSV"
        )
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs write a wrong size, which would cut the table
    filled = [sheet for sheet in sheets if _width(sheet)]
    if not filled:
        return []
    # A sheet of notes often comes before the table.
    sheet = next((sheet for sheet in filled if _width(sheet) > 1), filled[0])
    rows, cells, blanks = list[list[str]](), 0, set[str]()
    for row in sheet.iter_rows():
        if (cells := cells + 1 + len(row)) > MAX_CELLS:
            raise PhylocahError(f"the sheet has over {MAX_CELLS:,} cells; save it as CSV")
        if len(rows) == _MOST_ROWS:
            raise ValueError("it has more rows than Excel allows")
        rows.append([_text(cell) for cell in row])
        blanks.update(cell.coordinate for cell in row if _is_unset(cell))
    if blanks:
        _refuse_formulas(openpyxl.load_workbook(io.BytesIO(content), True)[sheet.title], blanks)
    if others := [other.title for other in filled if other is not sheet]:
        warn(f"read the sheet {sheet.title!r} and left out {quoted(others)}")
    return rows


def _is_unset(cell: Any) -> bool:
    """Tell a cell that the file holds with no value: a mere style, or a formula never computed."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


def _refuse_formulas(sheet: Any, blanks: set[str]) -> None:
    sheet.reset_dimensions()
    for cell in chain.from_iterable(sheet.iter_rows()):
        if cell.data_type == "f" and cell.coordinate in blanks:
            raise PhylocahError(
                f"the cell {cell.coordinate} of the sheet {sheet.title!r} is a formula with no "
                "saved value; open the workbook in Excel or LibreOffice and save it"
            )


def _width(sheet: Any) -> int:
    return max((len(row) - row.count(None) for row in islice(sheet.values, _TOP_ROWS)), default=0)


def _text(cell: Any) -> str:
    """Return what the cell shows, without its rounding."""
    value = cell.value
    if type(value) not in (int, float):
        return "" if value is None else str(value).removesuffix(" 00:00:00")
    if cell.number_format.endswith("%") and not cell.number_format.endswith("\\%"):
        return f"{100 * value:.15g} %"
    if type(value) is int and _PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return str(value)
