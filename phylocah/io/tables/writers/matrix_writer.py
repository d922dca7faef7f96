"""Write a square distance matrix as TSV, CSV or PHYLIP, a few rows at a time, or as a workbook."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np
import orjson

from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.errors import PhylocahError, warn
from phylocah.io.tables.cells.delimited import SEPARATORS, encode_table, spell_cell
from phylocah.io.tables.writers.workbook_writer import check_sheet, encode_workbook
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.progress import stage

PHYLIP_NAME_WIDTH = 10
PHYLIP_NUMBER_WIDTH = 21  # FastME reads no more, and no exponent

_CELLS_IN_CHUNK = 1 << 16
_REFUSED_BY_PHYLIP = re.compile(r"[():;,\[\]]")
_NEEDS_TABS = re.compile(r'^"|\s')
_NEEDS_QUOTES = re.compile(r'^"|[\t\r\n]')


def encode_matrix(matrix: DistanceMatrix, kind: str, order: Ints | None = None) -> Iterator[bytes]:
    """Yield the matrix as "tsv", "csv", "phylip" or "xlsx", its items in `order` if given."""
    items = np.arange(len(matrix)) if order is None else np.ascontiguousarray(order, np.int64)
    names = [matrix.names[item] for item in items.tolist()]
    if kind == "xlsx":
        check_sheet(len(names) + 1, len(names) + 1)
        rows = zip(names, matrix.block(items, items).tolist(), strict=True)
        yield encode_workbook([[None, *names], *([name, *row] for name, row in rows)])
        return
    if kind == "phylip":
        # Only a tab tells the end of "clone 2" from the start of its distances.
        separator = "\t" if any(map(_NEEDS_TABS.search, names)) else " "
        labels = _pad_phylip_names(names)
        if (largest := matrix.values.max(initial=0)) and not 1e-10 <= largest < 1e21:
            raise PhylocahError("tables.unfit-for-phylip", largest=largest)
        yield b"%5d\n" % len(names)
    else:
        separator, labels = SEPARATORS[kind], [spell_cell(name, kind).encode() for name in names]
        yield from encode_table([[None, *names]], kind)
    number_type = np.int64 if _are_whole(matrix.values) else np.float64
    gap, step = separator.encode(), max(1, _CELLS_IN_CHUNK // len(items))
    with stage("Writing the matrix", len(items)) as advance:
        for start in range(0, len(items), step):
            block = matrix.block(items[start : start + step], items).astype(number_type, copy=False)
            for label, row in zip(labels[start : start + step], block, strict=True):
                numbers = orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
                if kind == "phylip" and (((row > 0) & (row < 1e-3)) | (row >= 1e16)).any():
                    numbers = _write_in_fixed_notation(numbers)
                yield b"".join((label, gap, numbers.replace(b",", gap), b"\n"))
            advance(len(block))


def _write_in_fixed_notation(numbers: bytes) -> bytes:
    cells = (
        format(Decimal(cell.decode()), "f").encode() if b"e" in cell else cell
        for cell in numbers.split(b",")
    )
    return b",".join([cell[:PHYLIP_NUMBER_WIDTH] for cell in cells])


def _are_whole(values: Floats) -> bool:
    parts = (values[at : at + _CELLS_IN_CHUNK] for at in range(0, len(values), _CELLS_IN_CHUNK))
    return all((part == np.floor(part)).all() and part.max() < 2**53 for part in parts)


def _pad_phylip_names(names: Sequence[str]) -> list[bytes]:
    """Return the names whole, padded to PHYLIP's columns, which it counts in bytes."""
    labels, unfit = [], []
    for name in names:
        padded = name.ljust(PHYLIP_NAME_WIDTH)
        label = (spell_cell(padded, "tsv") if _NEEDS_QUOTES.search(name) else name).encode()
        labels.append(label.ljust(PHYLIP_NAME_WIDTH))
        if len(label) > PHYLIP_NAME_WIDTH or _REFUSED_BY_PHYLIP.search(name):
            unfit.append(name)
    if unfit:
        warn("tables.relaxed-phylip", names=unfit, width=PHYLIP_NAME_WIDTH)
    return labels
