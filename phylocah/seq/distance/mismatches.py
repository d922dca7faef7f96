"""Count where rows of arbitrary codes differ: alleles at loci, or hashes in a sketch's bins.

The codes of a column are renumbered from 0 and held as bit planes, 64 columns a word. A word has
only the planes that its columns need, so the less diverse a collection, the less a pair costs.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel
from phylocah.runtime.jit.vectors import aligned, floats, load, popcounts, store

Codes = NDArray[np.unsignedinteger[Any]]  # (rows, columns) of small numbers; 0 is missing

_LANES = 16  # rows compared at once, few enough for their sums to stay in registers


class Planes(NamedTuple):
    """Word w of a row is `bits[row, starts[w]:starts[w + 1]]`: what is present, then the codes."""

    bits: Ints
    starts: Ints

    @classmethod
    def of(cls, codes: Codes) -> "Planes":
        rows, columns = codes.shape
        states = np.concatenate(
            [_states(codes[:, first : first + 64].T) for first in range(0, columns, 64)]
        )
        order = np.argsort(states, kind="stable")  # columns that need as many planes share a word
        words = [order[first : first + 64] for first in range(0, columns, 64)]
        depths = [1 + max(0, int(states[word[-1]]) - 1).bit_length() for word in words]
        starts = np.cumsum([0, *depths])
        bits = np.empty((rows, starts[-1]), dtype=np.int64)
        for word, start, depth in zip(words, starts, depths, strict=False):
            block = np.zeros((rows, 64), dtype=codes.dtype)
            block[:, : len(word)] = codes.take(word, axis=1)
            bits[:, start] = np.packbits(block != 0).view(np.int64)
            ranks = _ranks(block)
            for plane in range(1, depth):
                bits[:, start + plane] = np.packbits(ranks & 1 << plane - 1 != 0).view(np.int64)
        return cls(bits, starts)

    def counts(self, rows: Ints, columns: Ints) -> Floats:
        """Return two tables: the columns present in both of a pair, and its mismatches there."""
        # Uncompiled, each plane of each row takes a few NumPy calls, across all the others at once.
        count = _count.sized(8 * self.bits.size * (1 + len(self.bits) / 250))
        lanes = max(1, len(columns)) if count is _count.source else _LANES
        tile = aligned((self.bits.shape[1], 1, lanes), np.int64)
        counts = aligned((2, len(rows), -(-len(columns) // lanes) * lanes), np.float64)
        count(self.bits, self.starts, np.array(rows), np.array(columns), tile, counts)
        return counts[:, :, : len(columns)]


def _states(columns: Codes) -> Ints:
    """Return how many different codes each of these columns has, missing aside."""
    ordered = np.sort(np.ascontiguousarray(columns), axis=1)
    return np.asarray((ordered[:, 1:] != ordered[:, :-1]).sum(axis=1) + (ordered[:, 0] != 0))


def _ranks(block: Codes) -> Codes:
    """Number the codes of each column from 0. What a missing one becomes is never looked at."""
    width = int(block.max()) + 1
    places = block + width * np.arange(block.shape[1])
    seen = np.zeros((block.shape[1], width), dtype=bool)
    seen.ravel()[places] = True
    seen[:, 0] = False
    return np.asarray((seen.cumsum(axis=1, dtype=block.dtype) - 1).take(places))


@Kernel
def _count(bits: Ints, starts: Ints, rows: Ints, columns: Ints, tile: Ints, counts: Floats) -> None:
    depth, _, lanes = tile.shape
    for first in range(0, len(columns), lanes):
        group = columns[first : first + lanes]
        for lane in range(len(group)):
            for plane in range(depth):
                tile[plane, 0, lane] = bits[group[lane], plane]
        nothing = load(tile, 0, 1, _LANES)[0] & 0
        for row in range(len(rows)):
            own, total = bits[rows[row]], popcounts((nothing, nothing))
            for word in range(len(starts) - 1):
                start, differ = starts[word], nothing
                for plane in range(np.uint64(start + 1), np.uint64(starts[word + 1])):
                    differ = differ | (load(tile, plane, 1, _LANES)[0] ^ own[plane])
                both = load(tile, start, 1, _LANES)[0] & own[start]
                total = total + popcounts((both, both & differ))
            store(counts, row, first, floats(total))
