"""Cells as text, written and read: their quotes, and the apostrophe that keeps one text."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

Cell = str | int | float | None

SEPARATORS = {"tsv": "\t", "csv": ","}

# A French spreadsheet splits CSV at semicolons, so those are quoted too.
_NEEDS_QUOTES = {"tsv": re.compile(r'[\t\r\n"]'), "csv": re.compile(r'[,;\t\r\n"]')}
# Text that has apostrophes before its sign gets one more, so that taking one off is always right.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_QUOTED = r'"((?:[^"]++|"")*+)"'
_ROWS_IN_CHUNK = 4096
_BYTES_IN_MEMORY = 50_000_000


def encode_table(rows: Iterable[Sequence[Cell]], kind: str) -> Iterator[bytes]:
    """Yield `rows` as "tsv" or "csv" in UTF-8. None is an empty cell; floats read back exactly."""
    lines = (SEPARATORS[kind].join([spell_cell(cell, kind) for cell in row]) + "\n" for row in rows)
    chunks = iter(lambda: "".join(islice(lines, _ROWS_IN_CHUNK)).encode(), b"")
    yield from add_byte_order_mark(chunks) if kind == "csv" else chunks


def add_byte_order_mark(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Start with UTF-8's mark if there is an accent anywhere, or Excel would garble it."""
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as waiting:
        for chunk in chunks:
            waiting.write(chunk)
            if not chunk.isascii():
                yield codecs.BOM_UTF8
                break
        waiting.seek(0)
        yield from iter(partial(waiting.read, 1 << 20), b"")
    yield from chunks


def spell_cell(cell: Cell, kind: str) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    if kind == "csv" and _FORMULA.match(cell):
        cell = "'" + cell
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES[kind].search(cell) else cell


def remove_apostrophe(cell: str) -> str:
    """Return a CSV cell as it was before `spell_cell` kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def split_cells(line: str, separator: str) -> list[str]:
    """Return a line's cells, trimmed. Quotes that are not around a whole cell are text."""
    mark = re.escape(separator)
    cell = rf"(?:^|(?<={mark})) *+(?:{_QUOTED} *|([^{mark}]*))(?:{mark}|$)"
    found = re.findall(cell, line.rstrip("\n"))
    return [(bare or inner.replace('""', '"')).strip() for inner, bare in found]


def join_quoted_lines(lines: Iterable[str], separator: str) -> Iterator[tuple[int, str]]:
    """Yield the lines with their numbers, joining those that a cell in quotes runs over."""
    numbered, mark = enumerate(lines, 1), re.escape(separator)
    opening = rf'(?:^|{mark}) *+"(?:[^"]++|"")*+$'
    for number, line in numbered:
        parts = [line]
        if '"' in line and line.count('"') % 2 and re.search(opening, line):
            for _, part in numbered:
                parts.append(part)
                if part.count('"') % 2:
                    break
            if re.match(rf"{_QUOTED} *(?:{mark}|$)", '"' + "".join(parts[1:])):
                parts = ["".join(parts)]
        yield from enumerate(parts, number)
