"""Named sequences as they were read, which may not be an alignment."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Self

import numpy as np

from phylocah.cah.items.history import History
from phylocah.cah.items.names import Names
from phylocah.cah.items.pairs import Items
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Ints
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.encoding import Record, alphabet_of, encode
from phylocah.seq.sequences import Sequences
from phylocah.seq.store import Store

if TYPE_CHECKING:
    from phylocah.seq.masks import Mask

COLLECTION = -1  # in place of a file's number, for the records that queries are compared against

_RECORDS_TO_TELL_FROM = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Records(Items):
    """A small input is `held` as text. Of a large one only the start is, and all is in `bulk`:
    packed as it streamed by if the records have one length, and otherwise on disk.
    """

    kind = "sequences"
    names: Names
    lengths: Ints  # with any gaps
    files: Ints  # the number of each one's file
    held: Mapping[str, str]
    bulk: Sequences | Store | None = None
    given_alphabet: Alphabet | None = None
    reference: Record | None = None
    mask: "Mask | None" = None
    numbering: Record | None = None  # the record that the mask names, even if it is left out
    history: History = field(default_factory=History)

    @classmethod
    def hold(cls, names: Names, texts: list[str], alphabet: Alphabet | None = None) -> Self:
        lengths, files = np.array([len(text) for text in texts]), np.zeros(len(texts), np.int64)
        return cls(names, lengths, files, dict(zip(names, texts, strict=True)), None, alphabet)

    @cached_property
    def alphabet(self) -> Alphabet:
        if isinstance(self.bulk, Sequences):
            return self.bulk.alphabet
        return self.given_alphabet or alphabet_of(self.sample[:_RECORDS_TO_TELL_FROM])

    @property
    def holds(self) -> str:
        return self.alphabet.name

    @property
    def description(self) -> str:
        return self.alphabet.count_sequences(len(self))

    @property
    def have_one_length(self) -> bool:
        return bool((self.lengths == self.lengths[0]).all())

    @cached_property
    def sample(self) -> list[Record]:
        """The records that are held as text, and at least one."""
        return list(self.held.items()) or [next(iter(self))]

    @property
    def default_model(self) -> tuple[str, str] | None:
        """That of the alignment, if they are one."""
        with suppress(PhylocahError):  # a record may be left out for its letters
            return self.pack().default_model if self.have_one_length else None
        return None

    def __iter__(self) -> Iterator[Record]:
        """Yield each name and its letters. All that a packed row lacks comes back as N or X."""
        if self.bulk is None:
            yield from self.held.items()
            return
        for name, text in zip(self.names, self.bulk.texts(), strict=True):
            yield name, self.held.get(name, text)

    def text(self, row: int) -> str:
        """Return a record's letters as they were given. Packing must not have lost them."""
        return self.bulk.text(row) if isinstance(self.bulk, Store) else self.held[self.names[row]]

    def pack(self) -> Sequences:
        """Return them as the rows of an alignment, as they stand."""
        if isinstance(self.bulk, Sequences):
            return replace(self.bulk, names=self.names)
        return encode(self, self.given_alphabet, lambda _: self.names)

    def take(self, rows: Ints) -> Self:
        names = self.names.take(rows)
        return replace(
            self,
            names=names,
            lengths=self.lengths[rows],
            files=self.files[rows],
            held={name: self.held[name] for name in names if name in self.held},
            bulk=None if self.bulk is None else self.bulk.take(rows),
        )

    def add_collection(self, others: Self, names: Names) -> Self:
        """Return these and then `others`, under `names`, so that they get one alignment."""
        lengths = np.concatenate([self.lengths, others.lengths])
        texts = chain(map(self.held.get, self.names), map(others.held.get, others.names))
        held = {name: text for name, text in zip(names, texts, strict=True) if text is not None}
        bulk: Sequences | Store | None = None
        if len(held) < len(names) and (lengths == lengths[0]).all():
            bulk = self.pack().join(others.pack(), names)
        elif len(held) < len(names):
            bulk = Store(text for _, text in chain(self, others))
        return replace(
            self,
            names=names,
            lengths=lengths,
            files=np.concatenate([self.files, np.full(len(others), COLLECTION)]),
            held=held,
            bulk=bulk,
            numbering=min(filter(None, (self.numbering, others.numbering)), default=None),
        )
