"""Count, for many pairs of sequences at once, the sites compared and the kinds of difference.

A tally takes one word of one sequence (`one`, an integer for each plane) and the same word of a
vector of others, and returns a mask for each thing to count.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.jit.vectors import aligned, each, floats, load, popcounts, store
from phylocah.seq.distance.edit_counts import FEWEST_SIDE, edit_counter
from phylocah.seq.packed import Packed


@helper
def _dna_differences(one: Any, others: Any) -> Any:
    both = others[0] & one[0]
    return both, both & ((others[1] ^ one[1]) | (others[2] ^ one[2]))


@helper
def _protein_differences(one: Any, others: Any) -> Any:
    both, differ = others[0] & one[0], others[1] ^ one[1]
    for plane in range(2, 6):
        differ = differ | (others[plane] ^ one[plane])
    return both, both & differ


@helper
def _transitions(one: Any, others: Any) -> Any:
    """Sites compared, transversions, A-G transitions, C-T transitions."""
    both, differ = _dna_differences(one, others)
    transversions = both & (others[2] ^ one[2])
    transitions = differ ^ transversions
    return both, transversions, transitions & ~one[2], transitions & one[2]


@helper
def _bases(present: Any, low: Any, high: Any) -> Any:
    return present & ~low & ~high, low & ~high, high & ~low, low & high


@helper
def _joint_table(one: Any, others: Any) -> Any:
    """The 16 cells of the table of one's base against the other's."""
    w, x, y, z = _bases(one[0], one[1], one[2])
    a, g, c, t = _bases(others[0], others[1], others[2])
    return (
        *(a & w, g & w, c & w, t & w),
        *(a & x, g & x, c & x, t & x),
        *(a & y, g & y, c & y, t & y),
        *(a & z, g & z, c & z, t & z),
    )


@helper
def _minor(top: Any, bottom: Any, left: int, right: int) -> Any:
    return top[left] * bottom[right] - top[right] * bottom[left]


@helper
def _sum(four: Any) -> Any:
    return four[0] + four[1] + four[2] + four[3]


@helper
def _column(cells: Any, base: int) -> Any:
    return cells[base] + cells[4 + base] + cells[8 + base] + cells[12 + base]


@helper
def _sites_and_determinant(cells: Any) -> Any:
    """Sites, matches, determinant, product of the margins: 16 cells would not stay in the cache."""
    a, g, c, t = cells[:4], cells[4:8], cells[8:12], cells[12:]
    own = _sum(a), _sum(g), _sum(c), _sum(t)
    others = _column(cells, 0), _column(cells, 1), _column(cells, 2), _column(cells, 3)
    margins = (own[0] * own[1]) * (own[2] * own[3])
    margins = margins * ((others[0] * others[1]) * (others[2] * others[3]))
    # Laplace's expansion along the first two rows.
    determinant = (
        _minor(a, g, 0, 1) * _minor(c, t, 2, 3)
        + _minor(a, g, 0, 2) * _minor(c, t, 3, 1)
        + _minor(a, g, 0, 3) * _minor(c, t, 1, 2)
        + _minor(a, g, 1, 2) * _minor(c, t, 0, 3)
        + _minor(a, g, 1, 3) * _minor(c, t, 2, 0)
        + _minor(a, g, 2, 3) * _minor(c, t, 0, 1)
    )
    return _sum(own), _sum((a[0], g[1], c[2], t[3])), determinant, margins


@helper
def _all(counts: Any) -> Any:
    return counts


# For each kind of counts and alphabet: the tally, what is kept of it, how many numbers that is,
# and how many sequences it takes at once, few enough for its sums to stay in registers.
_TALLIES = {
    ("differences", "dna"): (_dna_differences, _all, 2, 16),
    ("differences", "protein"): (_protein_differences, _all, 2, 16),
    ("transitions", "dna"): (_transitions, _all, 4, 16),
    ("determinant", "dna"): (_joint_table, _sites_and_determinant, 4, 8),
}


def count_pairs(sequences: Packed, kind: str, rows: Ints, columns: Ints) -> Floats:
    """Return an array (count, row, column); for "differences", sites compared then differences."""
    if min(len(rows), len(columns)) >= FEWEST_SIDE and (counter := edit_counter(sequences, kind)):
        return counter(rows, columns)
    return count_by_words(sequences, kind, rows, columns)


def count_by_words(sequences: Packed, kind: str, rows: Ints, columns: Ints) -> Floats:
    tally, keep, depth, width = _TALLIES[kind, sequences.alphabet.name]
    kernel = _counting(tally, keep, sequences.alphabet.planes, width)
    # Words that all share only add to the sites compared, but a determinant needs their letters.
    whole = sequences.reference, sequences.words, 0
    reference, words, shared = whole if kind == "determinant" else sequences.varied
    # Uncompiled, each word of each row takes a few NumPy calls, across all the columns at once.
    terms = len(words) + len(reference) + len(sequences)
    count = kernel.sized(terms * (240 / width + 3 * depth) * (1 + len(sequences) / 250))
    lanes = max(1, len(columns)) if count is kernel.source else width
    tile = aligned((*reference.shape, lanes), np.int64)
    tile[:] = reference[:, :, None]
    counts = aligned((depth, len(rows), -(-len(columns) // lanes) * lanes), np.float64)
    packed = (reference, sequences.starts, words, sequences.bits)
    count(*packed, np.array(rows), np.array(columns), tile, counts)
    if shared:
        counts[0] += shared
    return counts[:, :, : len(columns)]


@cache
def _counting(
    tally: Callable[[Any, Any], Any], keep: Callable[[Any], Any], planes: int, width: int
) -> Kernel[Any]:
    @Kernel
    def count(
        reference: Ints,
        starts: Ints,
        words: Ints,
        bits: Ints,
        rows: Ints,
        columns: Ints,
        tile: Ints,  # (word, plane, lane): the reference, into which each lane's sequence is put
        counts: Floats,
    ) -> None:
        length, _, lanes = tile.shape
        for first in range(0, len(columns), lanes):
            group = columns[first : first + lanes]
            for lane in range(len(group)):
                start, stop = starts[group[lane]], starts[group[lane] + 1]
                own, own_words = bits[start:stop], words[start:stop]
                for k in each(len(own)):
                    for plane in range(planes):
                        tile[own_words[k], plane, lane] = own[k, plane]

            to_reference = popcounts(tally(reference[0], load(tile, 0, planes, width)))
            for word in range(1, length):
                to_reference = to_reference + popcounts(
                    tally(reference[word], load(tile, word, planes, width))
                )

            for row in range(len(rows)):
                start, stop = starts[rows[row]], starts[rows[row] + 1]
                own, own_words = bits[start:stop], words[start:stop]
                if len(own) == length:
                    total = to_reference & 0
                    for word in range(length):
                        total = total + popcounts(tally(own[word], load(tile, word, planes, width)))
                else:
                    # This row counts as the reference does, but for the few words where it differs.
                    total = to_reference
                    for term in range(len(own)):
                        others = load(tile, own_words[term], planes, width)
                        total = total + popcounts(tally(own[term], others))
                        total = total - popcounts(tally(reference[own_words[term]], others))
                store(counts, row, first, keep(floats(total)))

            for lane in range(len(group)):
                own_words = words[starts[group[lane]] : starts[group[lane] + 1]]
                for k in each(len(own_words)):
                    for plane in range(planes):
                        tile[own_words[k], plane, lane] = reference[own_words[k], plane]

    return count
