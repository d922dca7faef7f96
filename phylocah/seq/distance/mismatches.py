"""Count where rows of arbitrary codes differ: alleles at loci, or hashes in a sketch's bins.

The codes of a column are renumbered from 0 and held as bit planes, 64 columns a word. A word has
only the planes that its columns need, so the less diverse a collection, the less a pair costs.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.jit.vectors import aligned, floats, load, popcounts, store

Codes = NDArray[np.unsignedinteger[Any]]  # (rows, columns) of small numbers; 0 is missing

_LANES = 16  # rows compared at once, few enough for their sums to stay in registers
_COLUMNS = 1024  # of a slab: that much of those rows stays in the fastest cache


class Slab(NamedTuple):
    """Some columns. A row's word w is `bits[row, starts[w]:starts[w + 1]]`, presence first."""

    bits: Ints
    starts: Ints


def slabs_of(codes: Codes) -> list[Slab]:
    renumber, pack = _renumber.sized(codes.size), _pack.sized(codes.size)
    table, slabs = np.zeros(int(codes.max()) + 1, dtype=np.int64), []
    for first in range(0, codes.shape[1], _COLUMNS):
        columns = _transposed(codes[:, first : first + _COLUMNS])
        states = np.empty(len(columns), dtype=np.int64)
        renumber(columns, table, np.empty(len(codes), dtype=np.int64), states)
        order = np.argsort(states, kind="stable")  # columns that need as many planes share a word
        most = np.maximum.reduceat(states[order], np.arange(0, len(order), 64))
        starts = np.cumsum([0, *(1 + max(0, count - 1).bit_length() for count in most.tolist())])
        planes = np.zeros((starts[-1], len(codes)), dtype=np.int64)
        pack(columns, order, starts, planes)
        slabs.append(Slab(np.ascontiguousarray(planes.T), starts))
    return slabs


def count_mismatches(slabs: list[Slab], rows: Ints, columns: Ints, with_shared: bool) -> Floats:
    """Return tables: if asked, the columns present in both of a pair; then its mismatches there."""
    kernel = _counting(_shared_and_mismatches if with_shared else _mismatches)
    # Uncompiled, each plane of each row takes a few NumPy calls, across all the others at once.
    calls = 8 * sum(slab.bits.size for slab in slabs)
    count = kernel.sized(calls * (1 + len(slabs[0].bits) / 250))
    lanes = max(1, len(columns)) if count is kernel.source else _LANES
    shape = 2 if with_shared else 1, len(rows), -(-len(columns) // lanes) * lanes
    total, part = aligned(shape, np.float64), aligned(shape, np.float64)
    for number, (bits, starts) in enumerate(slabs):
        tile = aligned((bits.shape[1], 1, lanes), np.int64)
        count(bits, starts, np.array(rows), np.array(columns), tile, part if number else total)
        if number:
            total += part
    return np.asarray(total[:, :, : len(columns)])


def _transposed(codes: Codes) -> Codes:
    columns = np.empty(codes.shape[::-1], dtype=codes.dtype)
    for first in range(0, len(codes), 128):  # rows that stay in the cache
        columns[:, first : first + 128] = codes[first : first + 128].T
    return columns


@Kernel
def _renumber(columns: Codes, table: Ints, seen: Ints, states: Ints) -> None:
    """Number each column's codes from 1 as they come, and count them. `table` is left all 0."""
    for column in range(len(columns)):
        codes, count = columns[column], 0
        for row in range(len(codes)):
            code = codes[row]
            if table[code] == 0 and code != 0:
                seen[count] = code
                count += 1
                table[code] = count
            codes[row] = table[code]
        for state in range(count):
            table[seen[state]] = 0
        states[column] = count


@Kernel
def _pack(columns: Codes, order: Ints, starts: Ints, planes: Ints) -> None:
    for place in range(len(order)):
        codes, start, bit = columns[order[place]], starts[place >> 6], place & 63
        words = planes[start]
        for row in range(len(codes)):
            words[row] |= np.int64(codes[row] != 0) << bit
        for plane in range(starts[(place >> 6) + 1] - start - 1):
            words = planes[start + 1 + plane]
            for row in range(len(codes)):  # what a missing code becomes is never looked at
                words[row] |= ((np.int64(codes[row]) - 1) >> plane & 1) << bit


@helper
def _mismatches(both: Any, differ: Any) -> Any:
    return (both & differ,)


@helper
def _shared_and_mismatches(both: Any, differ: Any) -> Any:
    return both, both & differ


@cache
def _counting(tally: Callable[[Any, Any], Any]) -> Kernel[Any]:
    @Kernel
    def count(bits: Ints, starts: Ints, rows: Ints, columns: Ints, tile: Ints, out: Floats) -> None:
        depth, _, lanes = tile.shape
        for first in range(0, len(columns), lanes):
            group = columns[first : first + lanes]
            for lane in range(len(group)):
                for plane in range(depth):
                    tile[plane, 0, lane] = bits[group[lane], plane]
            nothing = load(tile, 0, 1, _LANES)[0] & 0
            for row in range(len(rows)):
                own, total = bits[rows[row]], popcounts(tally(nothing, nothing))
                for word in range(len(starts) - 1):
                    # Unsigned, so that Numba adds no test for a negative index.
                    start, stop = np.uint64(starts[word]), np.uint64(starts[word + 1])
                    both, differ = load(tile, starts[word], 1, _LANES)[0] & own[start], nothing
                    for plane in range(start + np.uint64(1), stop):
                        differ = differ | (load(tile, plane, 1, _LANES)[0] ^ own[plane])
                    total = total + popcounts(tally(both, differ))
                store(out, row, first, floats(total))

    return count
