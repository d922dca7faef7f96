"""Write a table as an Excel workbook, in which text stays text."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from phylocah.errors import PhylocahError
from phylocah.io.tables.cells.delimited import Cell

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 1_048_576, 16_384, 5_000_000  # Excel's two, and a minute's work


def check_sheet(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise PhylocahError(
            "tables.sheet-full", rows=MAX_ROWS, columns=MAX_COLUMNS, cells=MAX_CELLS
        )


def encode_workbook(rows: Iterable[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter

    table: list[Sequence[Cell]] = []
    for row in rows:
        table.append(row)
        check_sheet(len(table), len(row))
        if bad := [c for c in row if isinstance(c, str) and ILLEGAL_CHARACTERS_RE.search(c)]:
            raise PhylocahError("tables.control-character", cell=bad[0])
    book = Workbook(write_only=True)
    sheet = book.create_sheet("phylocah")
    sheet.freeze_panes = "B2"
    for number, cells in enumerate(zip(*table[:200], strict=False), 1):
        longest = max(len(cell) if isinstance(cell, str) else 8 for cell in cells)
        sheet.column_dimensions[get_column_letter(number)].width = min(50, longest + 2)

    def as_text(text: str) -> Any:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # or "=1+1" would be a formula, and "#N/A" an error
        return cell

    for row in table:
        sheet.append([as_text(cell) if isinstance(cell, str) else cell for cell in row])
    book.save(file := io.BytesIO())
    return _remove_dates(file)


def _remove_dates(book: io.BytesIO) -> bytes:
    """Copy a workbook without the time of writing, so that one table always gives one file."""
    from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

    with ZipFile(book) as dated, ZipFile(file := io.BytesIO(), "w") as undated:
        for name in dated.namelist():
            part = dated.read(name)
            if name == "docProps/core.xml":
                part = re.sub(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>", b"", part)
            undated.writestr(ZipInfo(name), part, ZIP_DEFLATED)
    return file.getvalue()
