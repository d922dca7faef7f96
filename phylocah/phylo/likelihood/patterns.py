"""An alignment as likelihood needs it: its distinct sequences and its distinct sites."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phylocah.runtime import memory
from phylocah.runtime.arrays import Bools, Floats, Ints
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.sequences import Sequences
from phylocah.seq.sites import letter_shares

Masks = NDArray[np.unsignedinteger[Any]]  # bit k says that the letter may be the k-th plain one

FEWEST_TIPS = 3
_CONSTANT_TO_KEEP = 1000
_RAREST = 1e-4  # the frequency given to a letter that the alignment lacks


@dataclass(frozen=True, eq=False)
class Patterns:
    masks: Masks  # (tips, patterns)
    counts: Floats  # the sites that have each pattern
    tips: Ints  # the tip that stands for each sequence
    frequencies: Floats
    unseen: int  # under Lewis's correction, the last patterns are the constant ones, with no site

    @classmethod
    def of(cls, sequences: Sequences, lewis: bool) -> "Patterns":
        """With `lewis`, leave out the sites that may be constant, as that correction assumes."""
        states = len(sequences.alphabet.plain)
        # Two given sites share a key by chance once in 2^40 at worst.
        random, keys = np.random.default_rng(0), np.zeros(sequences.sites, dtype=np.uint64)
        for masks in _read_masks(sequences, np.arange(sequences.sites)):
            factors = random.integers(2**64, size=len(masks), dtype=np.uint64)
            keys += np.einsum("i,ij->j", factors, masks)
        _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        size = 3 * masks.itemsize * len(sequences) * len(firsts)
        memory.require(size, "likelihood.memory", sequences=len(sequences), patterns=len(firsts))
        masks = np.concatenate(list(_read_masks(sequences, firsts)))
        common = np.bitwise_and.reduce(masks)
        kept = common == 0 if lewis else common != 2**states - 1
        masks, counts = masks.compress(kept, axis=1), counts[kept]
        if lewis:
            constant = np.tile(1 << np.arange(states, dtype=masks.dtype), (len(masks), 1))
            masks, counts = np.hstack([masks, constant]), np.append(counts, np.zeros(states))
        seen: dict[bytes, int] = {}
        twins = np.array([seen.setdefault(row.tobytes(), at) for at, row in enumerate(masks)])
        copies = np.flatnonzero(twins != np.arange(len(twins)))[: max(0, FEWEST_TIPS - len(seen))]
        twins[copies] = copies
        rows, tips = np.unique(twins, return_inverse=True)
        shares = np.maximum(letter_shares(sequences), _RAREST)
        return cls(
            masks[rows], counts.astype(np.float64), tips, shares / shares.sum(), states * lewis
        )

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def states(self) -> int:
        return len(self.frequencies)

    @cached_property
    def may_be_constant(self) -> Bools:
        return np.bitwise_and.reduce(self.masks) != 0

    def pool_constant(self) -> "Patterns":
        """Let a sample of the constant patterns stand for them all, if there are thousands.

        Among close genomes they are most of the patterns. They differ only in their letter and in
        the tips that lack it, and tell little more than how many sites did not change.
        """
        constant = np.flatnonzero(self.may_be_constant)
        if (step := len(constant) // _CONSTANT_TO_KEEP) < 2:
            return self
        letters, sites = np.bitwise_and.reduce(self.masks), self.counts.copy()
        for letter in np.unique(letters[constant]):
            own = np.flatnonzero(letters == letter)
            ends = np.cumsum(sites[own])
            sites[own] = np.diff(np.append(ends[:-1] // step * step, ends[-1]), prepend=0)
        return replace(self, masks=self.masks.compress(sites > 0, axis=1), counts=sites[sites > 0])

    def find_apart(self) -> Ints:
        """Return the tips that no chain of shared sites joins to most of the others."""
        known = (self.masks != 2**self.states - 1) & (self.counts > 0)
        joined = np.arange(len(known)) == known.sum(axis=1).argmax()
        while (more := known[:, known[joined].any(axis=0)].any(axis=1) & ~joined).any():
            joined |= more
        return np.flatnonzero(~joined if 2 * joined.sum() >= len(joined) else joined)


def _read_masks(sequences: Sequences, sites: Ints) -> Iterator[Masks]:
    """Yield these sites of a few sequences at a time."""
    of_code, of_letter = _tabulate_masks(sequences.alphabet)
    place = np.full(sequences.sites, -1)
    place[sites] = np.arange(len(sites))
    rows, columns, letters = sequences.ambiguities.T
    first = 0
    for codes in sequences.codes():
        masks = of_code.take(codes.take(sites, axis=1))
        own = np.arange(*rows.searchsorted([first, first + len(codes)]))
        own = own[place[columns[own]] >= 0]
        masks[rows[own] - first, place[columns[own]]] = of_letter[letters[own]]
        first += len(codes)
        yield masks


def _tabulate_masks(alphabet: Alphabet) -> tuple[Masks, Masks]:
    """Return the mask of each code, and that of each ambiguous letter."""
    states = len(alphabet.plain)
    of_code, of_letter = np.full((2, 256), 2**states - 1, np.min_scalar_type(2**states - 1))
    of_code[1 : 2 * states : 2] = 1 << np.arange(states)
    for letter, meaning in alphabet.ambiguous:
        of_letter[ord(letter)] = sum(1 << alphabet.plain.index(plain) for plain in meaning)
    return of_code, of_letter
