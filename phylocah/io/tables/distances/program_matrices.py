"""Matrices in the formats of MEGA, NEXUS and Clustal, which their first lines announce."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.errors import PhylocahError
from phylocah.io.mega_parts import split_mega
from phylocah.io.nexus_matrices import Line, find_matrices
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import Spelling
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.distances.matrix_rows import Rows, fold_rows
from phylocah.io.tables.distances.phylip_matrix import SHAPES, Shape, place_row
from phylocah.io.tables.distances.similarities import Reading
from phylocah.io.tables.number_table import read_record
from phylocah.runtime import memory

_NUMBERED_ROW = re.compile(r"\s*+\d++: ++(\S++)(.*)", re.DOTALL)

Word = tuple[int, str]  # after the number of its line


def find_program_reader(head: str) -> Callable[[Iterable[str], Reading], DistanceMatrix] | None:
    if re.match(r"(?i)\s*#mega\b", head):
        return _read_mega
    if re.match(r"(?i)\s*#nexus\b", head):
        return _read_nexus
    if re.match(r"[\s#]*+Percent Identity +Matrix", head):
        return _read_clustal
    return None


def _build_matrix(
    names: Sequence[str], cells: Iterator[list[Word]], shape: Shape, reading: Reading
) -> DistanceMatrix:
    """Return the matrix whose rows, in that `shape`, hold these `cells`."""
    size, spelling = len(names), Spelling([], ";")

    def rows() -> Rows:
        for item, words in enumerate(cells):
            columns, texts = shape(item, size), " ".join(text for _, text in words)
            row = Row(words[0][0] if words else 0, names[item], texts, SPACES)
            if len(words) != len(columns):
                counts = {"found": len(words), "expected": len(columns), "size": size}
                raise PhylocahError("sequences.matrix-row", name=names[item], **counts)
            if words:
                titles = names[columns.start : columns.stop]
                yield item, place_row(read_record(row, spelling, titles), item, columns, size)

    return fold_rows(names, rows(), reading)


def _read_clustal(lines: Iterable[str], reading: Reading) -> DistanceMatrix:
    rows = []
    for number, line in enumerate(lines, 1):
        if found := _NUMBERED_ROW.fullmatch(line):
            rows.append((number, found[1], found[2]))
        elif line.strip()[:1] not in ("", "#"):
            raise PhylocahError("sequences.clustal-line", line=number)
    if not rows:
        raise PhylocahError("sequences.no-matrix", format="Clustal")
    cells = ([(number, text) for text in rest.split()] for number, _, rest in rows)
    return _build_matrix([name for _, name, _ in rows], cells, SHAPES["both", True], reading)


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
    return _build_matrix(names, _cut_rows(body, shape, len(names)), shape, reading)


def _cut_rows(
    lines: Iterable[Line], shape: Shape, size: int, labels: list[str] | None = None
) -> Iterator[list[Word]]:
    """Cut a stream of cells into rows. If each starts with a name, fill in the `labels`."""
    words = ((number, word) for number, line in lines for word in line)
    for item in range(size):
        if labels is not None:
            labels[item] = next(words, (0, str(item + 1)))[1]
        yield list(islice(words, len(shape(item, size))))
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
    names = [""] * found.size if labelled else found.taxa
    cells = _cut_rows(rows, shape, found.size, names if labelled else None)
    return _build_matrix(names, cells, shape, reading)


def _gather_rows(lines: Iterator[Line]) -> Iterator[Line]:
    """Gather the pieces of each row, where every line starts with its row's name."""
    rows: dict[str, list[Line]] = {}
    for number, (name, *cells) in lines:
        rows.setdefault(name, [(number, [name])]).append((number, cells))
    return chain.from_iterable(rows.values())
