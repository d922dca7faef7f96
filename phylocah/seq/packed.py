"""Aligned sequences, held as the 64-site words in which each differs from a reference."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phylocah.cah.items.history import History
from phylocah.cah.items.names import Names, check_names
from phylocah.cah.items.pairs import Items
from phylocah.runtime.arrays import Bytes, Ints, frozen
from phylocah.runtime.jit.kernels import helper
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.letter_counts import Account

# Sites handled at a time: few enough to stay in the cache.
BATCH_SITES = 1 << 20

LateNames = Iterable[str] | Callable[[], Iterable[str]]  # a function is called after the last row


@dataclass(frozen=True, eq=False, repr=False)
class Packed(Items):
    """A word is 64 sites as one integer for each bit of their codes. Sequence i has the words
    `words[starts[i]:starts[i + 1]]` with the values `bits[...]`, and the reference's elsewhere.
    One that differs in most words has them all. 100,000 close genomes thus take 0.1 GB, not 3.
    """

    names: Names
    alphabet: Alphabet
    sites: int
    reference: Ints  # (words, planes)
    starts: Ints
    words: Ints
    bits: Ints  # (len(words), planes)
    history: History = field(default_factory=History)
    # What the codes lose, and a lesson shows: U for T, and the rows of a small alignment by name.
    is_rna: bool = False
    written: Mapping[str, str] = field(default_factory=dict)
    account: Account | None = None
    # What distances take as missing and likelihood does not: the row, the site and the capital
    # letter of each code such as R, in the order of the rows.
    ambiguities: NDArray[np.int32] = field(default_factory=lambda: np.zeros((0, 3), np.int32))

    @classmethod
    def from_codes(cls, names: LateNames, batches: Iterable[Bytes], alphabet: Alphabet) -> Self:
        """Pack tables of codes, a row for each sequence."""
        tables = iter(batches)
        first = next(tables)
        packed = (pack(codes, alphabet.planes) for codes in chain([first], tables))
        return cls.from_planes(names, packed, alphabet, first.shape[1])

    @classmethod
    def from_planes(
        cls, names: LateNames, batches: Iterable[Ints], alphabet: Alphabet, sites: int
    ) -> Self:
        """Like `from_codes`, for tables that are already (planes, sequences, words)."""
        reference, counts, words, bits = None, [np.zeros(1, dtype=np.int64)], [], []
        for planes in batches:
            if reference is None:
                reference = _majority(planes)
            differs = np.bitwise_or.reduce(planes ^ reference[:, None], axis=0) != 0
            differs[2 * differs.sum(axis=1) > differs.shape[1]] = True
            places = np.flatnonzero(differs)
            counts.append(differs.sum(axis=1))
            words.append(places % differs.shape[1])
            bits.append(planes.reshape(alphabet.planes, -1).take(places, axis=1).T.copy())
        starts = np.cumsum(np.concatenate(counts))
        checked = check_names(names() if callable(names) else names, len(starts) - 1)
        assert reference is not None
        terms = frozen(np.concatenate(words)), frozen(np.concatenate(bits))
        return cls(checked, alphabet, sites, frozen(reference.T.copy()), frozen(starts), *terms)

    def take(self, rows: Ints) -> Self:
        """Return these sequences alone."""
        counts = np.diff(self.starts)[rows]
        starts = np.concatenate([[0], np.cumsum(counts)])
        terms = np.repeat(self.starts[rows] - starts[:-1], counts) + np.arange(starts[-1])
        return replace(
            self,
            names=self.names.take(rows),
            starts=frozen(starts),
            words=frozen(self.words[terms]),
            bits=frozen(self.bits[terms]),
            account=self.account.take(rows) if self.account else None,
            ambiguities=_take_ambiguities(self.ambiguities, 0, rows),
        )

    def take_sites(self, sites: Ints) -> Self:
        """Return the alignment of these sites, which may repeat."""
        batches = (codes.take(sites, axis=1) for codes in self.codes())
        taken = self.from_codes(self.names, batches, self.alphabet)
        written = {name: "".join(row[k] for k in sites) for name, row in self.written.items()}
        kept = _take_ambiguities(self.ambiguities, 1, sites)
        taken = replace(taken, history=self.history, is_rna=self.is_rna, written=written)
        account = self.account.take_sites(sites) if self.account else None
        return replace(taken, ambiguities=kept, account=account)

    def planes(self) -> Iterator[Ints]:
        """Yield all the words of a few sequences at a time, as (sequences, words, planes)."""
        step = 1 + BATCH_SITES // self.sites
        for first in range(0, len(self), step):
            starts = self.starts[first : first + step + 1]
            rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
            planes = np.tile(self.reference, (len(starts) - 1, 1, 1))
            planes[rows, self.words[starts[0] : starts[-1]]] = self.bits[starts[0] : starts[-1]]
            yield planes

    def codes(self) -> Iterator[Bytes]:
        """Yield the codes of a few sequences at a time, as (sequences, sites)."""
        for planes in self.planes():
            codes = np.zeros((len(planes), self.sites), dtype=np.uint8)
            for plane in range(self.alphabet.planes):
                codes += unpack(planes[..., plane], self.sites) * np.uint8(1 << plane)
            yield codes

    @cached_property
    def present(self) -> Ints:
        """The number of plain letters in each sequence."""
        return self.present_among(np.full(len(self.reference), -1))

    def present_among(self, mask: Ints) -> Ints:
        """Return the number of plain letters in each sequence, at the sites set in these words."""
        usual = np.bitwise_count((self.reference[:, 0] & mask).view(np.uint64)).astype(np.int64)
        own = self.bits[:, 0] & mask[self.words]
        more = np.bitwise_count(own.view(np.uint64)) - usual[self.words]
        return frozen(usual.sum() + np.diff(np.concatenate([[0], np.cumsum(more)])[self.starts]))

    @cached_property
    def varied(self) -> tuple[Ints, Ints, int]:
        """`reference` and `words` without the words that all share, and the letters in those."""
        listed = np.zeros(len(self.reference), dtype=bool)
        listed[self.words] = listed[0] = True
        if 2 * listed.sum() > len(listed):
            return self.reference, self.words, 0
        letters = int(np.bitwise_count(self.reference[~listed, 0].view(np.uint64)).sum())
        return frozen(self.reference[listed]), frozen(np.cumsum(listed)[self.words] - 1), letters

    @cached_property
    def twins(self) -> Ints:
        """For each sequence, the first one with the same letters and the same missing sites."""
        # Only those whose sums agree can be twins, and most often no two do.
        sums = np.concatenate([[0], np.cumsum(reduce(np.add, self.bits.T))])[self.starts]
        _, groups, sizes = np.unique(np.diff(sums), return_inverse=True, return_counts=True)
        twins, firsts = np.arange(len(self)), dict[bytes, int]()
        for row in np.flatnonzero(sizes[groups] > 1).tolist():
            own = slice(self.starts[row], self.starts[row + 1])
            twins[row] = firsts.setdefault(
                self.words[own].tobytes() + self.bits[own].tobytes(), row
            )
        return frozen(twins)


@helper
def site_of(word: int, bit: int) -> int:
    return 64 * word + (bit ^ 7)  # np.packbits puts a byte's first site in its last bit


@helper
def code_at(bits: Ints, word: int, bit: int) -> int:
    code = 0
    for plane in range(bits.shape[1]):
        code |= (bits[word, plane] >> bit & 1) << plane
    return code


def unpack(words: Ints, sites: int) -> Bytes:
    """Return a 0 or a 1 for each site of the words along the last axis."""
    return np.unpackbits(np.ascontiguousarray(words).view(np.uint8), axis=-1, count=sites)


def pack(codes: Bytes, planes: int) -> Ints:
    """Return a table of codes as (planes, sequences, words)."""
    rows, sites = codes.shape
    packed = np.zeros((planes, rows, -(-sites // 64) * 8), dtype=np.uint8)
    for plane in range(planes):
        packed[plane, :, : -(-sites // 8)] = np.packbits(codes & np.uint8(1 << plane), axis=1)
    return packed.view(np.int64)


def _take_ambiguities(table: NDArray[np.int32], axis: int, taken: Ints) -> NDArray[np.int32]:
    """Return those of these rows (axis 0) or sites (axis 1), which may repeat, renumbered."""
    if not len(table):
        return table
    table = table[np.argsort(table[:, axis], kind="stable")]
    firsts, lasts = (table[:, axis].searchsorted(taken, side) for side in ("left", "right"))
    counts = lasts - firsts
    table = table[np.repeat(lasts - np.cumsum(counts), counts) + np.arange(counts.sum())]
    table[:, axis] = np.repeat(np.arange(len(counts)), counts)
    return frozen(table[np.argsort(table[:, 0], kind="stable")])


def _majority(planes: Ints) -> Ints:
    """Return the usual bit at each site of the first rows. Any reference gives exact results."""
    votes = np.unpackbits(planes[:, :15].copy().view(np.uint8), axis=2)
    return np.packbits(votes.sum(axis=1, dtype=np.uint8) > votes.shape[1] // 2, axis=1).view(
        np.int64
    )
