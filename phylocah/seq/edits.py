"""Aligned sequences as edits of their consensus: single sites, and runs of missing sites."""

from typing import Any, NamedTuple

import numpy as np

from phylocah.runtime import workers
from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.seq.packed import Packed, pack

LONGEST_RUN = 2**16 - 1  # so that a count within one fits in 16 bits
_SHORTEST_RUN = 12  # fewer missing sites are quicker to count one by one
_SITES_AT_A_TIME = 1 << 22


class Edits(NamedTuple):
    """Sites are numbered anew: first those at which the consensus has a letter, then the others.

    Sequence i has the edits from `starts[i]` to `starts[i + 1]`, and likewise its runs. The edits
    that turn one letter into another come first; from `indels[i]` on, they lose or gain one.
    """

    consensus: Bytes
    starts: Ints
    indels: Ints
    sites: Any  # of each edit, in 32 bits
    codes: Bytes
    run_starts: Ints
    runs: Any  # (run, 2): its first site, and the one after its last
    missing: Ints  # the number of such sites in each sequence


def consensus_of(sequences: Packed) -> Bytes:
    """Return the commonest code at each site, which may be that of a missing one."""
    codes = np.array([0, *range(1, 2 * len(sequences.alphabet.plain), 2)], dtype=np.uint8)
    votes = np.zeros((len(codes), sequences.sites), dtype=np.int32)
    for batch in sequences.codes():
        for place, code in enumerate(codes):
            votes[place] += (batch == code).sum(axis=0, dtype=np.int32)
    return codes[votes.argmax(axis=0)]


def edits_of(sequences: Packed, consensus: Bytes) -> Edits:
    """Any `consensus` gives exact counts, and a good one gives few edits."""
    order = np.argsort(consensus == 0, kind="stable")
    numbers = np.empty_like(order)
    numbers[order] = np.arange(len(order))
    usual = pack(consensus[None], sequences.alphabet.planes)[:, 0].T.copy()
    find = _find.sized(50 * len(sequences.words))
    step = 1 + _SITES_AT_A_TIME // sequences.sites

    def of_batch(first: int) -> tuple[Any, ...]:
        starts = sequences.starts[first : first + step + 1]
        sizes = np.empty((len(starts) - 1, 3), dtype=np.int64)
        room = len(sizes) * sequences.sites
        sites, codes = np.empty(room, np.uint32), np.empty(room, np.uint8)
        runs = np.empty((room // _SHORTEST_RUN + 1, 2), np.uint32)
        packed = sequences.reference, starts, sequences.words, sequences.bits
        spare = np.empty_like(usual), np.empty((2, sequences.sites + 1), dtype=np.int64)
        find(*packed, usual, numbers, *spare, sizes, sites, codes, runs)
        _, edit_count, run_count = sizes.sum(axis=0)
        return sizes, sites[:edit_count].copy(), codes[:edit_count].copy(), runs[:run_count].copy()

    batches = workers.on_threads(of_batch, range(0, len(sequences), step))
    sizes, sites, codes, runs = map(np.concatenate, zip(*batches, strict=True))
    starts, run_starts = (np.append(0, np.cumsum(sizes[:, k])) for k in (1, 2))
    indels, missing = starts[:-1] + sizes[:, 0], sequences.sites - sequences.present
    return Edits(consensus[order], starts, indels, sites, codes, run_starts, runs, missing)


@helper
def _code(own: Ints, word: int, bit: int) -> int:
    code = 0
    for plane in range(own.shape[1]):
        code |= (own[word, plane] >> bit & 1) << plane
    return code


@Kernel
def _find(
    reference: Ints,
    starts: Ints,
    words: Ints,
    bits: Ints,
    usual: Ints,  # the consensus, as words
    numbers: Ints,
    own: Ints,
    indels: Ints,  # one sequence's: their sites, and their codes
    sizes: Ints,  # for each sequence: its changed letters, all its edits, its runs
    sites: Any,
    codes: Bytes,
    runs: Any,
) -> None:
    length, planes = reference.shape
    edit = run = 0
    for row in range(len(sizes)):
        first_edit, first_run, count, term = edit, run, 0, starts[row]
        for word in range(length):
            listed, differs = term < starts[row + 1] and words[term] == word, 0
            for plane in range(planes):
                own[word, plane] = bits[term, plane] if listed else reference[word, plane]
                differs |= own[word, plane] ^ usual[word, plane]
            term += listed
            if differs == 0:
                continue
            toggled = own[word, 0] ^ usual[word, 0]
            for place in range(64):
                bit = place ^ 7  # as np.packbits orders a word
                if differs >> bit & 1:
                    site, code = numbers[64 * word + place], _code(own, word, bit)
                    if toggled >> bit & 1:
                        indels[0, count], indels[1, count] = site, code
                        count += 1
                    else:
                        sites[edit], codes[edit] = site, code
                        edit += 1
        sizes[row, 0] = edit - first_edit

        start = 0
        while start < count:
            stop = start + 1
            while (
                stop < min(count, start + LONGEST_RUN)
                and indels[1, start] == indels[1, stop] == 0
                and indels[0, stop] == indels[0, stop - 1] + 1
            ):
                stop += 1
            if stop - start >= _SHORTEST_RUN:
                runs[run, 0], runs[run, 1] = indels[0, start], indels[0, stop - 1] + 1
                run += 1
            else:
                for k in range(start, stop):
                    sites[edit], codes[edit] = indels[0, k], indels[1, k]
                    edit += 1
            start = stop
        sizes[row, 1], sizes[row, 2] = edit - first_edit, run - first_run
