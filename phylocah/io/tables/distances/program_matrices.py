"""Matrices that their first lines announce: those of MEGA, NEXUS, Clustal and PHYLIP."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.errors import PhylocahError
from phylocah.io.mega_parts import split_mega
from phylocah.io.nexus_matrices import Line, find_matrices
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import Spelling
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.distances.matrix_rows import SHAPES, Shape, fold_records
from phylocah.io.tables.distances.phylip_matrix import is_phylip, read_phylip
from phylocah.io.tables.distances.similarities import Reading
from phylocah.io.tables.number_table import read_record
from phylocah.runtime import memory

_NUMBERED_ROW = re.compile(r"\s*+\d++: ++(\S++)(.*)", re.DOTALL)


def find_program_reader(head: str) -> Callable[[Iterator[str], Reading], DistanceMatrix] | None:
    if re.match(r"(?i)\s*#mega\b", head):
        return _read_mega
    if re.match(r"(?i)\s*#nexus\b", head):
        return _read_nexus
    if re.match(r"[\s#]*+Percent Identity +Matrix", head):
        return _read_clustal
    return read_phylip if is_phylip(head) else None


def _fold(rows: Iterable[Row], shape: Shape, size: int, reading: Reading) -> DistanceMatrix:
    spelling = Spelling([], ";")
    return fold_records((read_record(row, spelling) for row in rows), shape, size, reading)


def _read_clustal(lines: Iterable[str], reading: Reading) -> DistanceMatrix:
    rows = []
    for number, line in enumerate(lines, 1):
        if found := _NUMBERED_ROW.fullmatch(line):
            rows.append(Row(number, found[1], " ".join(found[2].split()), SPACES))
        elif line.strip()[:1] not in ("", "#"):
            raise PhylocahError("sequences.clustal-line", line=number)
    if not rows:
        raise PhylocahError("sequences.no-matrix", format="Clustal")
    return _fold(rows, SHAPES["both", True], len(rows), reading)


def _read_mega(lines: Iterable[str], reading: Reading) -> DistanceMatrix:
    """Read "#name" lines, then one half with no diagonal. What is in brackets is a comment."""
    settings, parts = split_mega(text := "".join(memory.watch(lines, len, times=16)))
    names = [part.partition("\n")[0].strip() for part in parts]
    rows = "".join(parts[-1:]).split("\n")[1:]
    numbered = enumerate(map(str.split, rows), text.count("\n") + 2 - len(rows))
    if not (body := [(number, words) for number, words in numbered if words]):
        raise PhylocahError("sequences.no-matrix", format="MEGA")
    if (count := settings.get("ntaxa", "")).isdecimal() and int(count) != len(names):
        raise PhylocahError("sequences.mega-taxa", count=count, found=len(names))
    half = settings.get("dataformat", "lower" if len(body[0][1]) == 1 else "upper").lower()
    shape = SHAPES["upper" if half.startswith("upper") else "lower", False]
    return _fold(_cut_rows(body, shape, len(names), names), shape, len(names), reading)


def _cut_rows(lines: Iterable[Line], shape: Shape, size: int, names: list[str]) -> Iterator[Row]:
    """Cut a stream of cells into rows. With no `names`, each row starts with its own."""
    words, line = ((number, word) for number, cells in lines for word in cells), 1
    for item in range(size):
        name = names[item] if names else next(words, (0, str(item + 1)))[1]
        cells = list(islice(words, len(shape(item, size))))
        line = cells[0][0] if cells else line
        yield Row(line, name, " ".join(cell for _, cell in cells), SPACES)
    if extra := next(words, None):
        raise PhylocahError("sequences.matrix-goes-on", size=size, line=extra[0], word=extra[1])


def _read_nexus(lines: Iterable[str], reading: Reading) -> DistanceMatrix:
    """Read the first DISTANCES block, whose defaults are a lower half with diagonal and labels."""
    matrices = find_matrices("".join(memory.watch(lines, len)))
    found = next((one for one in matrices if one.block == "distances"), None)
    if found is None:
        raise PhylocahError("sequences.no-matrix", format="NEXUS")
    half = found.setting("triangle").lower()
    has_diagonal = half == "both" or found.setting("diagonal") != "no"
    shape = SHAPES[half if half in ("upper", "both") else "lower", has_diagonal]
    labelled, rows = found.setting("labels") != "no", found.lines
    if not found.size or (not labelled and len(found.taxa) != found.size):
        raise PhylocahError("sequences.nexus-taxa")
    if labelled and found.is_interleaved:
        rows = _gather_rows(rows)
    names = [] if labelled else found.taxa
    return _fold(_cut_rows(rows, shape, found.size, names), shape, found.size, reading)


def _gather_rows(lines: Iterator[Line]) -> Iterator[Line]:
    """Gather the pieces of each row, where every line starts with its row's name."""
    rows: dict[str, list[Line]] = {}
    for number, (name, *cells) in lines:
        rows.setdefault(name, [(number, [name])]).append((number, cells))
    return chain.from_iterable(rows.values())
