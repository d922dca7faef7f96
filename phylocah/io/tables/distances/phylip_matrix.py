"""Read PHYLIP's distance matrices: a count, then square or half rows that may be wrapped."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np

from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.errors import PhylocahError
from phylocah.io.tables.cells.grid import Row, split_lines, take_top_lines
from phylocah.io.tables.cells.numbers import Spelling, is_number
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.distances.matrix_rows import SHAPES, Shape, fold_records
from phylocah.io.tables.distances.similarities import Reading
from phylocah.io.tables.number_table import Record, read_record
from phylocah.io.tables.writers.matrix_writer import PHYLIP_NAME_WIDTH

MAX_ITEMS = 1_000_000

_COUNT = re.compile(r"0*[1-9][0-9]{0,11}")
_ENDS_IN_NUMBER = re.compile(r"[^,;]\s-?[\d.,]++(?:[eE][-+]?\d++)?(?:\s++-?(?i:nan))?$")


def is_phylip(head: str) -> bool:
    """Tell whether the first lines are a count of items and rows of distances."""
    first, *others = [line.strip() for line in head.split("\n") if line.strip()][:4] or [""]
    if first == "1" and len(others) == 1:
        return others[0].endswith((" 0", "\t0"))
    if not _COUNT.fullmatch(first) or not any(_ENDS_IN_NUMBER.search(s[-60:]) for s in others):
        return False
    # A lower half with no names starts with one number too.
    rows = [line.split() for line in others]
    return not all(len(row) == k and all(map(is_number, row)) for k, row in enumerate(rows, 2))


def read_phylip(lines: Iterator[str], reading: Reading) -> DistanceMatrix:
    """Read the file in the first form that fits its first lines."""
    top = take_top_lines(lines)
    size = int(next(filter(None, map(str.strip, top))))
    if size > MAX_ITEMS:
        raise PhylocahError("tables.too-many-items", size=size, limit=MAX_ITEMS)
    splitters = [partial(split_lines, separator=SPACES)]
    if sum(line[0].strip() != "" and len(line.rstrip()) <= PHYLIP_NAME_WIDTH for line in top) < 3:
        # Only the count and a half's lone name are that short.
        splitters.append(partial(_split_fixed_width))
    if any("\t" in line for line in top):
        splitters.insert(0, partial(split_lines, separator="\t"))
    spelling = Spelling(" ".join(line[-200:] for line in top).split(), ";")
    forms = [(split, shape) for shape in SHAPES.values() for split in splitters]
    split, shape = max(
        forms, key=lambda f: _measure_fit(_read_records(f[0](top), size, f[1], spelling))
    )
    records = _read_records(split(chain(top, lines)), size, shape, spelling)
    return fold_records(records, shape, size, reading)


def _measure_fit(records: Iterator[Record]) -> tuple[bool, int]:
    """Return whether the lines make a whole matrix in this form, and how many names it finds."""
    names = set()
    try:
        for record in records:
            names.add(record.name)
    except PhylocahError:
        return False, len(names)
    return True, len(names)


def _read_records(
    rows: Iterator[Row], size: int, shape: Shape, spelling: Spelling
) -> Iterator[Record]:
    next(rows)  # the count
    for item in range(size):
        if (row := next(rows, None)) is None:
            raise PhylocahError("tables.phylip-cut-short", size=size, count=item)
        parts, wanted = [read_record(row, spelling).values], len(shape(item, size))
        found = len(parts[0])
        while found < wanted and (more := next(rows, None)) and _goes_on(more):
            rest = f"{more.first}{more.separator}{more.rest}".rstrip(more.separator)
            wrapped = Row(more.line, row.first, rest, more.separator)
            parts.append(read_record(wrapped, spelling).values)
            found += len(parts[-1])
        if found != wanted:
            raise PhylocahError("tables.row-length", row=row.place, count=found, needed=wanted)
        yield Record(row, np.concatenate(parts))
    if row := next(rows, None):
        raise PhylocahError("tables.matrix-goes-on", size=size, line=row.line)


def _goes_on(row: Row) -> bool:
    return is_number(row.first) or row.first.lower() in ("nan", "-nan")


def _split_fixed_width(lines: Iterable[str]) -> Iterator[Row]:
    """Split strict PHYLIP, whose names fill ten columns and may end in a number or touch one."""
    for number, line in enumerate(lines, 1):
        if line[:1].strip():
            name, rest = line[:PHYLIP_NAME_WIDTH], line[PHYLIP_NAME_WIDTH:]
            yield Row(number, name.strip(), " ".join(rest.split()), SPACES)
        elif words := line.split():  # the rest of a wrapped row
            yield Row(number, words[0], " ".join(words[1:]), SPACES)
