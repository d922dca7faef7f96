"""What a lesson is made of. Every string is plain text, which each format escapes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal, NamedTuple

from rich.cells import cell_len

from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.view.lesson.nodes import Cast
from phylocah.view.lesson.wording import Term, Voice

Mark = Literal["", "chosen", "tied", "new"]


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: Literal["plain", "key", "note"] = "plain"


class Equations:
    """Lines of equal terms, such as: d(A, B), its formula, the same in numbers, the result."""

    def __init__(self, *lines: Sequence[Term]) -> None:
        self.lines = lines

    def add_signs(self) -> Iterator[list[tuple[str, Term]]]:
        """Yield each line as terms with the sign before them: ≈ next to a rounded number."""
        for line in self.lines:
            terms = [("", line[0])]
            for term in line[1:]:
                if term.plain != (last := terms[-1][1]).plain:
                    terms.append(("≈" if term.rounded or last.rounded else "=", term))
            yield terms


class Cell(NamedTuple):
    text: str
    mark: Mark = ""


@dataclass(frozen=True)
class Table:
    """The first row and the first column are headings. A row may stop short."""

    caption: str
    rows: Sequence[Sequence[Cell]]
    text_columns: int = 1  # the others hold numbers

    @classmethod
    def of_texts(cls, caption: str, rows: list[list[str]], text_columns: int = 1) -> "Table":
        return cls(caption, [[*map(Cell, row)] for row in rows], text_columns)

    @property
    def widths(self) -> list[int]:
        """Each column's width in characters, with a space on either side."""
        columns = zip_longest(*self.rows, fillvalue=Cell(""))
        return [2 + max(cell_len(cell.text) for cell in column) for column in columns]

    def split_columns(self, room: int) -> Iterator["Table"]:
        """Yield the table a few columns at a time, so that each part fits in `room` characters."""
        start, widths = 1, self.widths
        while start < len(widths):
            stop = start + 1
            while stop < len(widths) and widths[0] + sum(widths[start : stop + 1]) <= room:
                stop += 1
            rows = [[row[0], *row[start:stop]] for row in self.rows if len(row) > start]
            yield replace(self, rows=rows, text_columns=max(1, self.text_columns - start + 1))
            start = stop


@dataclass(frozen=True)
class Verbatim:
    text: str


@dataclass(frozen=True)
class Drawing:
    """The place of the finished tree."""

    lengths: bool = False  # each branch shows its own


Block = Paragraph | Equations | Table | Verbatim | Drawing


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    node: int | None = None  # the node of the tree that this step makes or splits


@dataclass(frozen=True)
class Document:
    title: str
    sections: Sequence[Section]  # the last one is the result
    tree: Dendrogram | Tree
    cut: Partition | None
    cast: Cast
    say: Voice
