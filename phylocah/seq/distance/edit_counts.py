"""Count sites compared and differences at a cost that follows the edits, not the length.

A row counts against a column as the consensus does, but for its edits. The columns are laid out
side by side, a byte each, at the sites that some row edits; one edit is then one comparison for
them all. For the rows' missing runs, the columns' own edits are summed between the runs' ends.
Two things are counted: the sites with the `same` code, and those of them missing in `both`.
"""

import threading
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.runtime.jit.vectors import add_to, aligned, equal, load
from phylocah.seq.edits import LONGEST_RUN, Edits, consensus_of, edits_of
from phylocah.seq.packed import Packed

_LANES = 128
_EDITS_PER_SUM = 127  # a signed byte holds no more
_CHANGED = LONGEST_RUN + 1  # sums hold lost letters in their low half, changed ones in the high
_LARGEST_TILE = 64_000_000  # bytes
_SAMPLE = 31
_FEWEST_SIDE = 48  # rows or columns that repay laying out a tile
_WORDS_WORTH_IT = 1e8  # compared in a whole job
# What a pair costs, in words compared. These err on the high side: AVX-512 speeds words up most.
_PER_PAIR, _PER_EDIT, _PER_RUN = 3, 1 / 3, 1

_known: WeakKeyDictionary[Packed, Edits | None] = WeakKeyDictionary()
_finding = threading.Lock()


def quicker_edits(sequences: Packed, rows: Ints, columns: Ints) -> Edits | None:
    """Return the sequences' edits, if these pairs are counted sooner by those than by words."""
    if min(len(rows), len(columns)) < _FEWEST_SIDE:
        return None
    if len(sequences) * len(sequences.words) < _WORDS_WORTH_IT:
        return None
    with _finding:
        if sequences not in _known:
            _known[sequences] = _edits_if_few(sequences)
        edits = _known[sequences]
    if edits is None:
        return None
    own = (edits.starts[rows + 1] - edits.starts[rows]).sum()
    runs = (edits.run_starts[rows + 1] - edits.run_starts[rows]).sum()
    lines = min(own, sequences.sites) + 4 * min(2 * runs, sequences.sites)
    return edits if lines * _LANES <= _LARGEST_TILE else None


def _edits_if_few(sequences: Packed) -> Edits | None:
    sample = sequences.take(np.linspace(0, len(sequences) - 1, _SAMPLE, dtype=np.int64))
    consensus = consensus_of(sample)
    edits = edits_of(sample, consensus)
    by_edits = _PER_PAIR + (_PER_EDIT * len(edits.sites) + _PER_RUN * len(edits.runs)) / _SAMPLE
    by_words = len(sequences.words) / len(sequences)
    return edits_of(sequences, consensus) if by_edits < by_words else None


def count_by_edits(edits: Edits, rows: Ints, columns: Ints) -> Floats:
    """Return an array (2, row, column): sites compared, then differences."""
    steps = len(edits.missing) * (len(edits.sites) + len(edits.consensus))
    rows, columns = np.array(rows), np.array(columns)
    # For edits, then for ends: the line of the first marked site from each site on, and back.
    before = np.zeros((2, len(edits.consensus) + 3), dtype=np.uint32)
    marked = np.zeros_like(before)
    _mark.sized(steps)(edits, rows, before, marked)
    lines, ends = before[:, -1].tolist()
    tile = aligned((lines, 1, _LANES // 8), np.int64).view(np.uint8)
    sums = aligned((ends + 1, 1, _LANES // 2), np.int64).view(np.int32)
    totals = aligned((5, _LANES // 2), np.int64).view(np.int32)
    totals[:] = 0
    counts = aligned((2, len(rows), -(-len(columns) // _LANES) * _LANES), np.float64)
    lay_out, count = _lay_out.sized(steps), _count.sized(steps)
    for first in range(0, len(columns), _LANES):
        lay_out(edits, columns[first : first + _LANES], before, marked, tile, sums, totals)
        count(edits, rows, before, tile, sums, totals, counts, first)
    return counts[:, :, : len(columns)]


@Kernel
def _mark(edits: Edits, rows: Ints, before: Any, marked: Any) -> None:
    """Give a line to each site that the rows edit, and to each end of their runs."""
    for row in rows:
        for edit in range(edits.starts[row], edits.starts[row + 1]):
            before[0, edits.sites[edit]] = 1
        for run in range(edits.run_starts[row], edits.run_starts[row + 1]):
            before[1, edits.runs[run, 0]] = before[1, edits.runs[run, 1]] = 1
    for kind in range(2):
        count = np.uint32(1)  # line 0 takes what no row asks for
        for site in range(before.shape[1]):
            is_marked = before[kind, site]
            before[kind, site], marked[kind, count] = count, site
            count += is_marked


@Kernel
def _lay_out(
    edits: Edits, columns: Ints, before: Any, marked: Any, tile: Any, sums: Any, totals: Any
) -> None:
    """Fill `tile` with the columns' codes, and `sums` with their edits before each end of a run.

    `totals` gets each column's `same` and `both` against the consensus, and its letters.
    """
    consensus, starts, _, sites, codes, run_starts, runs, missing = edits
    one = np.uint32(1)
    for line in range(len(tile)):
        usual = consensus[marked[0, line]]
        for lane in range(_LANES):
            tile[line, 0, lane] = usual
    for end in range(len(sums)):
        for lane in range(_LANES):
            sums[end, 0, lane] = 0
    for lane in range(len(columns)):
        column, in_runs = columns[lane], 0
        for run in range(run_starts[column], run_starts[column + 1]):
            start, stop = runs[run, 0], runs[run, 1]
            in_runs += int(stop - start)
            for line in range(before[0, start], before[0, stop]):
                tile[line, 0, lane] = 0
            for end in range(before[1, start + one], before[1, stop]):
                sums[end, 0, lane] += np.int32(marked[1, end] - start)
                start = marked[1, end]
            sums[before[1, stop], 0, lane] += stop - start
        lost = in_runs
        for edit in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
            site, code = sites[edit], codes[edit]
            line = before[0, site]
            tile[line * (before[0, site + one] - line), 0, lane] = code
            is_lost, is_changed = code == 0, (code != 0) & (consensus[site] != 0)
            sums[before[1, site + one], 0, lane] += is_lost + _CHANGED * is_changed
            lost += is_lost
        totals[0, lane] = len(consensus) - in_runs - (starts[column + 1] - starts[column])
        totals[1, lane] = missing[column] - lost
        totals[2, lane] = len(consensus) - missing[column]
    for end in range(1, len(sums)):
        # This may wrap round, and the differences within a run are still right.
        add_to(sums[end, 0], load(sums, end - 1, 1, _LANES)[0])


@helper
def _line(tile: Any, before: Any, site: Any) -> Any:
    return load(tile, before[0, site], 1, _LANES)[0]


@Kernel
def _count(
    edits: Edits,
    rows: Ints,
    before: Any,
    tile: Any,
    sums: Any,
    totals: Any,
    counts: Floats,
    first: int,
) -> None:
    consensus, starts, indels, sites, codes, run_starts, runs, missing = edits
    same, both = totals[3], totals[4]
    zero = load(tile, 0, 1, _LANES)[0] & 0
    for place in range(len(rows)):
        row = rows[place]
        for lane in range(_LANES):
            same[lane], both[lane] = totals[0, lane], totals[1, lane]
        last = starts[row + 1]
        for start in range(starts[row], last, _EDITS_PER_SUM):
            more = zero
            for edit in range(np.uint64(start), np.uint64(min(start + _EDITS_PER_SUM, last))):
                others = _line(tile, before, sites[edit])
                more = more + equal(others, codes[edit]) - equal(others, consensus[sites[edit]])
            add_to(same, more)
        for start in range(indels[row], last, _EDITS_PER_SUM):
            more = zero
            for edit in range(np.uint64(start), np.uint64(min(start + _EDITS_PER_SUM, last))):
                absent = equal(_line(tile, before, sites[edit]), 0)
                more = more - absent if codes[edit] else more + absent
            add_to(both, more)
        for run in range(run_starts[row], run_starts[row + 1]):
            low, high = before[1, runs[run, 0]], before[1, runs[run, 1]]
            length = np.int32(runs[run, 1] - runs[run, 0])
            for lane in range(_LANES):
                within = np.uint32(sums[high, 0, lane] - sums[low, 0, lane])
                lost, changed = np.int32(within & LONGEST_RUN), np.int32(within >> 16)
                same[lane] += 2 * lost + changed - length
                both[lane] += lost
        compared, differences = counts[0, place, first:], counts[1, place, first:]
        own_missing = missing[row]
        for lane in range(_LANES):
            shared = np.int32(totals[2, lane] - own_missing + both[lane])
            compared[lane] = shared
            differences[lane] = np.int32(shared - same[lane] + both[lane])
