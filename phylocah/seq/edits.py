"""Aligned sequences as the marks that set each apart from their consensus.

A grouping sorts letters into groups, and counts the sites where a pair's letters are in one group.
A sequence has a mark for each site and group where it is in and the consensus is out, or the
reverse. A pair's count then follows from the number of marks that both have.
"""

from typing import Any, NamedTuple

import numpy as np

from phylocah.runtime import workers
from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.jit.bit_sums import LINES_AT_ONCE
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.jit.vectors import each
from phylocah.seq.packed import Packed, code_at, pack, site_of

BLOCK = 16  # sites; a run is made of whole blocks
_LONGEST_RUN = 2**16 // BLOCK - 1  # so that a count within one fits in 16 bits
_SHORTEST_RUN = 32  # fewer lost letters are quicker to count one by one
_SITES_AT_A_TIME = 1 << 21

Groupings = tuple[tuple[str, ...], ...]  # the first is all the letters in one group


class Edits(NamedTuple):
    """Each sequence has a list of marks for each grouping, and then a list of runs: the first block
    and the next of stretches with no letter. A run stands for the `usual` marks of its sites.
    """

    bounds: Ints  # of those lists, end to end
    marks: Any  # in 16 or 32 bits; mark 0 is nobody's, and pads the lists
    usual: Any  # (grouping, site): the mark for lacking the consensus's group, or 0 if it has none
    blocks: Any  # for each mark: 1 + its block if it is one of those, else 0
    kept: Any  # (grouping, sequence): its count against the consensus
    whole: Any  # (grouping, 1): the consensus's count against itself


def consensus_of(sequences: Packed) -> Bytes:
    """Return the commonest code at each site, which may be that of a missing one."""
    codes = np.array([0, *range(1, 2 * len(sequences.alphabet.plain), 2)], dtype=np.uint8)
    votes = np.zeros((len(codes), sequences.sites), dtype=np.int32)
    for batch in sequences.codes():
        for place, code in enumerate(codes):
            votes[place] += (batch == code).sum(axis=0, dtype=np.int32)
    return codes[votes.argmax(axis=0)]


def possible_marks(sequences: Packed, groupings: Groupings) -> int:
    return 2 + sum(map(len, groupings)) * 64 * len(sequences.reference)


def edits_of(sequences: Packed, consensus: Bytes, groupings: Groupings) -> Edits:
    """Any `consensus` gives exact counts, and a good one gives few marks."""
    consensus, lists = np.pad(consensus, (0, -len(consensus) % 64)), len(groupings) + 1
    (firsts, widths), sites = _numbering(sequences, groupings), np.arange(len(consensus))
    usual = firsts[:, consensus] + widths[:, None] * sites
    usual = np.where(firsts[:, consensus], usual, 0).astype(np.uint32, "C")
    blocks = np.zeros(possible_marks(sequences, groupings), dtype=np.uint32)
    blocks[usual] = np.where(usual, 1 + sites // BLOCK, 0)
    in_blocks = np.count_nonzero(usual.reshape(len(usual), -1, BLOCK), axis=2)
    before = np.pad(in_blocks.cumsum(axis=1), ((0, 0), (1, 0)))
    model = pack(consensus[None], sequences.alphabet.planes)[:, 0].T.copy()
    find = _find.sized(50 * len(sequences.words))
    step, room = 1 + _SITES_AT_A_TIME // len(sites), lists * (2 * len(sites) + LINES_AT_ONCE)

    def of_batch(first: int) -> tuple[Any, ...]:
        starts = sequences.starts[first : first + step + 1]
        sizes, kept = np.empty((2, len(starts) - 1, lists), dtype=np.int64)
        marks = np.empty(len(sizes) * room, np.uint16 if len(blocks) <= 2**16 else np.uint32)
        packed = sequences.reference.ravel(), starts, sequences.words, sequences.bits
        own = np.empty_like(model)
        spare = own, own.ravel(), np.empty((3, len(sites)), dtype=np.uint32)
        find(*packed, model, firsts, widths, usual, before, *spare, sizes, kept, marks)
        return sizes, kept[:, :-1], marks[: sizes.sum()].copy()

    batches = workers.on_threads(of_batch, range(0, len(sequences), step))
    sizes, kept, marks = map(np.concatenate, zip(*batches, strict=True))
    counts = (part.astype(np.int32, "C") for part in (kept.T, before[:, -1:]))
    return Edits(np.append(0, np.cumsum(sizes)), marks, usual, blocks, *counts)


def _numbering(sequences: Packed, groupings: Groupings) -> tuple[Ints, Ints]:
    """Return for each grouping the mark of each code at site 0 (0 if none), and the marks a site.

    A site's marks are neighbours, and a transition's two are in one line of the cache.
    """
    firsts, mark = np.zeros((len(groupings), 2**sequences.alphabet.planes), dtype=np.int64), 2
    for own, grouping in zip(firsts, groupings, strict=True):
        for place, group in enumerate(grouping):
            own[list(group.encode().translate(sequences.alphabet.codes))] = mark + place
        mark += len(grouping) * 64 * len(sequences.reference)
    return firsts, np.array(list(map(len, groupings)))


@helper
def _in_block(word: int, block: int) -> int:
    return int(word >> BLOCK * (block & 3) & 0xFFFF)


@helper
def _lowest_bit(bits: int) -> int:
    return int(np.float64(bits & -bits).view(np.int64) >> 52) - 1023


@helper
def _compare(own: Ints, consensus: Ints, before: Ints, found: Any) -> tuple[int, int]:
    """List the sites that differ, their codes, and the ends of the runs. Return how many."""
    length, planes = own.shape
    count = ends = run_end = 0
    for word in range(length):
        differs = 0
        for plane in range(planes):
            differs |= own[word, plane] ^ consensus[word, plane]
        if differs == 0:
            continue
        for block in range(4 * word, 4 * word + 4):
            marked = _in_block(differs, block)
            if marked and block >= run_end:
                stop, furthest = block, min(4 * length, block + _LONGEST_RUN)
                while stop < furthest and _in_block(own[stop >> 2, 0], stop) == 0:
                    stop += 1
                if before[0, stop] - before[0, block] >= _SHORTEST_RUN:
                    found[2, ends], found[2, ends + 1] = block, stop
                    ends, run_end = ends + 2, stop
            while marked and block >= run_end:
                bit = BLOCK * (block & 3) + _lowest_bit(marked)
                found[0, count], found[1, count] = site_of(word, bit), code_at(own, word, bit)
                count, marked = count + 1, marked & marked - 1
    return count, ends


@Kernel
def _find(
    reference: Ints,  # flat
    starts: Ints,
    words: Ints,
    bits: Ints,
    consensus: Ints,  # as words
    firsts: Ints,
    widths: Ints,
    usual: Any,
    before: Ints,  # (grouping, block): the earlier sites that have a usual mark
    own: Ints,
    own_flat: Ints,  # the same memory
    found: Any,
    sizes: Ints,
    kept: Ints,
    marks: Any,
) -> None:
    filled = 0
    for row in range(len(sizes)):
        for k in each(len(reference)):
            own_flat[k] = reference[k]
        for term in range(starts[row], starts[row + 1]):
            for plane in range(own.shape[1]):
                own[words[term], plane] = bits[term, plane]
        count, ends = _compare(own, consensus, before, found)

        for grouping in range(len(usual)):
            start, agreeing = filled, before[grouping, -1]
            for k in range(count):
                site, first = found[0, k], firsts[grouping, found[1, k]]
                old, new = usual[grouping, site], (first + widths[grouping] * site) * (first != 0)
                # Each is written in any case and kept if it counts, which is quicker than to ask.
                leaves, enters = int((old != new) & (old != 0)), int((old != new) & (new != 0))
                marks[np.uint64(filled)], marks[np.uint64(filled + leaves)] = old, new
                filled, agreeing = filled + leaves + enters, agreeing - leaves
            for k in range(0, ends, 2):
                agreeing -= before[grouping, found[2, k + 1]] - before[grouping, found[2, k]]
            while (filled - start) % LINES_AT_ONCE:
                marks[filled], filled = 0, filled + 1
            sizes[row, grouping], kept[row, grouping] = filled - start, agreeing
        for k in range(ends):
            marks[filled + k] = found[2, k]
        sizes[row, -1], filled = ends, filled + ends
