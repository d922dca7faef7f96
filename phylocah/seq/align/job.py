"""What the user asked of an alignment, and what is handed back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from phylocah.cah.items.names import Names
from phylocah.cah.items.pairs import Items
from phylocah.choices import Align, Undefined
from phylocah.errors import PhylocahError, counted
from phylocah.runtime.arrays import Ints
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.checks.faults import SEVERAL_FILES
from phylocah.seq.encoding import Record
from phylocah.seq.sequences import Sequences

MAX_LETTERS_FOR_MAFFT = 30_000_000
ELSEWHERE = "align them with another program, such as MAFFT or Nextclade, and give that"


class TooBigToAlign(PhylocahError):
    """A job past the limits of the aligners."""


@dataclass(frozen=True)
class Job:
    alphabet: Alphabet | None = None
    align: Align = "auto"
    undefined: Undefined = "error"
    keep: bool = False  # the rows of an input that is aligned already, as text
    files: int = 1  # which only steers the advice
    reference: Record | None = None
    # Under --against, how many of the records read so far are queries. They come first.
    queries: Callable[[], int] = lambda: 0
    choose: Callable[[Names], Ints] | None = None  # the rows that the user wants
    file_of: dict[str, int] = field(default_factory=dict)  # by header, if there are several

    def parts(self, names: Names) -> list[list[int]]:
        """Return the rows of each file, with all those of --against as one."""
        parts, own = dict[int, list[int]](), self.queries() or len(names)
        for row, header in enumerate(names.headers):
            parts.setdefault(self.file_of.get(header, 0) if row < own else -1, []).append(row)
        return list(parts.values())

    @property
    def other_uses(self) -> str:
        """Several files that are too much to align may never have been one gene."""
        return f". Or {SEVERAL_FILES}" if self.files > 1 else ""


@dataclass(repr=False)
class Raw(Items):
    """Sequences that are about to be aligned, for a screen to look at first."""

    kind = "sequences"
    names: Names
    alphabet: Alphabet

    @property
    def holds(self) -> str:
        return self.alphabet.name

    @property
    def description(self) -> str:
        return counted(len(self), f"{self.alphabet.title} sequence")


class Aligned(NamedTuple):
    sequences: Sequences
    text: Callable[[int], str]  # of a row, in its own letters
    # Around a reference, the text has more columns than these: the sites, and the reference's.
    sites: Ints | None = None
    body: Ints | None = None

    @classmethod
    def of(cls, sequences: Sequences, rows: Sequence[Record]) -> "Aligned":
        return cls(sequences, lambda row: rows[row][1])
