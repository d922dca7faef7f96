"""What the user asked of an alignment, and what is handed back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from phylocah.cah.items.history import LeftOut
from phylocah.cah.items.names import Names
from phylocah.choices import Align, Undefined
from phylocah.errors import PhylocahError
from phylocah.messages import Message
from phylocah.runtime.arrays import Ints
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.encoding import Record
from phylocah.seq.records import COLLECTION
from phylocah.seq.sequences import Sequences
from phylocah.seq.store import Store

MAX_LETTERS = 30_000_000  # to align with each other, and not on a reference


class TooBigToAlign(PhylocahError):
    """A job past the limits of the aligners."""


@dataclass(frozen=True)
class Plan:
    align: Align
    undefined: Undefined
    reference: Record | None
    file_of: Mapping[str, int]  # the number of each record's file, or COLLECTION

    @cached_property
    def files(self) -> int:
        return len(set(self.file_of.values()) - {COLLECTION})

    @cached_property
    def queries(self) -> int:
        """How many records come before those of a collection, if there is one."""
        files = list(self.file_of.values())
        return files.index(COLLECTION) if COLLECTION in files else 0

    def parts(self, names: Names) -> list[list[int]]:
        """Return the rows of each file, with all those of a collection as one."""
        parts = dict[int, list[int]]()
        for row, name in enumerate(names):
            parts.setdefault(self.file_of[name], []).append(row)
        return list(parts.values())


class Raw(NamedTuple):
    names: Names
    alphabet: Alphabet
    store: Store
    plan: Plan
    reason: Message | None  # to align them, unless the user asked


class Aligned(NamedTuple):
    sequences: Sequences
    text: Callable[[int], str]  # of a row, in its own letters
    # Around a reference, the text has more columns than these: the sites, and the reference's.
    sites: Ints | None = None
    body: Ints | None = None


Attempt = Aligned | dict[str, LeftOut]  # the alignment, or the sequences to drop
