"""Count what pairs of sequences share at a cost that follows their marks, not their length.

A tile lays 256 sequences side by side: for each possible mark, a line with a bit for each. The
marks that another sequence shares with them are the sum of its own marks' lines.
"""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from phylocah.runtime.arrays import Bytes, Floats, Ints
from phylocah.runtime.jit.bit_sums import LANES, LINE_BYTES, MOST_LINES, sum_of_lines
from phylocah.runtime.jit.kernels import Kernel, helper, repeated
from phylocah.runtime.jit.vectors import aligned, each, prefetch, store
from phylocah.seq.edits import BLOCK, Edits, Groupings, consensus_of, edits_of, possible_marks
from phylocah.seq.packed import Packed

FEWEST_SIDE = 48  # rows or columns that repay laying out a tile
_LARGEST_TILE = 64_000_000  # bytes
_CACHE_LINE, _CACHED_TILE = 64, 1_500_000  # bytes
_BYTES_TO_SPARE = 400_000_000  # for the marks, unless the packed sequences take more themselves
_FEW_MARKS = 2000  # in a sequence
_SAMPLE = 31
_FEWEST_SEQUENCES = 400  # that repay finding their marks
_WORDS_WORTH_IT = 1.5e8  # compared in a whole job
# Words can be quicker than marks only where a vector's bits are counted in one step.
_HAS_VECTOR_POPCOUNT = "AVX512_ICL" in np.show_config("dicts")["SIMD Extensions"].get("found", ())
_MARKS_A_WORD = 40 if _HAS_VECTOR_POPCOUNT else np.inf


@helper
def _differences(totals: Any, lane: Any) -> Any:
    return totals[0, lane], np.int32(totals[0, lane] - totals[1, lane])


@helper
def _transitions(totals: Any, lane: Any) -> Any:
    sites, purines, pyrimidines = totals[0, lane], totals[1, lane], totals[2, lane]
    ag, ct = purines - totals[3, lane], pyrimidines - totals[4, lane]
    return sites, np.int32(sites - purines - pyrimidines), np.int32(ag), np.int32(ct)


def _recipe(kind: str, letters: str) -> tuple[Groupings, Callable[[Any, Any], Any], int] | None:
    """Return the groupings for a kind of counts, what makes those of them, and their number."""
    return {
        "differences": (((letters,), tuple(letters)), _differences, 2),
        "transitions": (((letters,), ("AG",), ("CT",), ("A", "G"), ("C", "T")), _transitions, 4),
    }.get(kind)


class _Tile(NamedTuple):
    items: Ints
    lines: Ints  # (mark, 1, word)
    before: Any  # (block, grouping, lane): the lane's usual marks in the earlier blocks
    lost: Any  # (grouping, lane): all of those


class EditCounter:
    """Counts pairs of these sequences. Each thread keeps its last tile for the next call."""

    def __init__(self, sequences: Packed, consensus: Bytes, kind: str) -> None:
        recipe = _recipe(kind, sequences.alphabet.plain)
        assert recipe
        groupings, combine, self._depth = recipe
        self.consensus = consensus
        self._edits, self._last = edits_of(sequences, consensus, groupings), threading.local()
        steps = len(sequences) * len(self._edits.marks) / 30
        self._lay_out, self._count = _lay_out.sized(steps), _counting(combine).sized(steps)

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        """Return an array (count, row, column). It is quickest for columns that stay the same."""
        if not self._holds(columns) and (self._holds(rows) or len(rows) < len(columns)):
            return self.count_from(self, columns, rows).swapaxes(1, 2)
        return self.count_from(self, rows, columns)

    def _holds(self, items: Ints) -> bool:
        return hasattr(self._last, "tile") and np.array_equal(self._last.tile.items, items)

    def count_from(self, other: "EditCounter", rows: Ints, columns: Ints) -> Floats:
        """Take the `rows` from a counter with the same consensus, and the `columns` from this."""
        if len(columns) > LANES:
            parts = np.split(columns, range(LANES, len(columns), LANES))
            return np.concatenate([self.count_from(other, rows, part) for part in parts], axis=2)
        if not self._holds(columns):
            self._last.tile = self._tile(np.array(columns))
        counts = np.empty((self._depth, len(rows), len(columns)))
        sums = aligned((8, 1, LANES // 64), np.int64)
        totals = aligned((len(self._edits.usual), LANES // 2), np.int64).view(np.int32)
        spare = sums, sums.view(np.uint8).ravel(), totals
        self._count(other._edits, np.array(rows), *self._last.tile[1:], *spare, counts)
        return counts

    def _tile(self, items: Ints) -> _Tile:
        edits, (groupings, sites) = self._edits, self._edits.usual.shape
        lines = aligned((len(edits.blocks), 1, LANES // 64), np.int64)
        before = aligned((sites // BLOCK + 1, groupings, LANES // 4), np.int64).view(np.uint16)
        lines[:], before[:] = 0, 0
        self._lay_out(edits, items, lines.view(np.uint8), before)
        return _Tile(items, lines, before, edits.whole - edits.kept.take(items, axis=1))


_known: WeakKeyDictionary[Packed, tuple[Any, dict[str, EditCounter | None]]] = WeakKeyDictionary()


def edit_counter(sequences: Packed, kind: str) -> EditCounter | None:
    """Return a counter by marks, if all the pairs of these sequences are counted sooner so."""
    count = len(sequences)
    if count < _FEWEST_SEQUENCES or count * len(sequences.words) < _WORDS_WORTH_IT:
        return None
    lock, known = _known.setdefault(sequences, (threading.Lock(), {}))
    with lock:  # the first thread finds the marks for all
        if kind not in known:
            known[kind] = _counter_if_it_pays(sequences, kind)
        return known[kind]


def has_few_marks(sequences: Packed, kind: str) -> bool:
    """Tell whether a pair takes a few nanoseconds, whatever the order of the records."""
    sampled = _sampled(sequences, kind)
    return sampled is not None and len(sampled[1]) <= _FEW_MARKS * _SAMPLE


def _counter_if_it_pays(sequences: Packed, kind: str) -> EditCounter | None:
    if (sampled := _sampled(sequences, kind)) is None:
        return None
    consensus, marks = sampled
    samples = len(sequences) / _SAMPLE
    fits = marks.nbytes * samples <= max(_BYTES_TO_SPARE, sequences.bits.nbytes)
    pays = kind != "differences" or len(marks) * samples <= _MARKS_A_WORD * len(sequences.words)
    return EditCounter(sequences, consensus, kind) if fits and pays else None


def _sampled(sequences: Packed, kind: str) -> tuple[Bytes, Any] | None:
    """Return the consensus and the marks of a few sequences, if marks can give these counts."""
    recipe = _recipe(kind, sequences.alphabet.plain)
    if recipe is None or LINE_BYTES * possible_marks(sequences, recipe[0]) > _LARGEST_TILE:
        return None
    by_name = np.array(sorted(range(len(sequences)), key=sequences.names.__getitem__))
    sample = sequences.take(by_name[np.linspace(0, len(by_name) - 1, _SAMPLE, dtype=np.int64)])
    consensus = consensus_of(sample)
    with repeated(len(sequences) // _SAMPLE):
        return consensus, edits_of(sample, consensus, recipe[0]).marks


@Kernel
def _lay_out(edits: Edits, items: Ints, lines: Any, before: Any) -> None:
    bounds, marks, usual, blocks, _, _ = edits
    groupings = len(usual)
    for lane in range(len(items)):
        own = (groupings + 1) * items[lane]
        byte, bit = lane % LINE_BYTES, np.uint8(1 << lane // LINE_BYTES)
        for grouping in range(groupings):
            for k in range(
                np.uint64(bounds[own + grouping]), np.uint64(bounds[own + grouping + 1])
            ):
                lines[marks[k], 0, byte] |= bit
                before[blocks[marks[k]], grouping, lane] += 1
            for run in range(bounds[own + groupings], bounds[own + groupings + 1], 2):
                for block in range(marks[run], marks[run + 1]):
                    lost = 0
                    for k in range(BLOCK):
                        mark = usual[grouping, np.uint64(BLOCK * block + k)]
                        lines[mark, 0, byte] |= bit
                        lost += mark != 0
                    before[block + 1, grouping, lane] = lost
    for byte in each(LINE_BYTES):
        lines[0, 0, byte] = 0
    # These sums start anywhere and may wrap round: their differences within a run are still right.
    for block in range(1, len(before)):
        for grouping in range(groupings):
            for lanes in each(LANES):
                before[block, grouping, lanes] += before[block - 1, grouping, lanes]


@cache
def _counting(combine: Callable[[Any, Any], Any]) -> Kernel[Any]:
    @Kernel
    def count(
        edits: Edits,
        rows: Ints,
        lines: Ints,
        before: Any,
        lost: Any,
        sums: Ints,
        sum_bytes: Any,  # the same memory
        totals: Any,  # (grouping, lane): one row's counts
        counts: Floats,
    ) -> None:
        bounds, marks, _, _, kept, _ = edits
        groupings, width = lost.shape
        lists, last = groupings + 1, len(rows) - 1
        for place in range(len(rows)):
            own = lists * rows[place]
            # Start loading what later rows need, each step for a row whose earlier one is done.
            prefetch(bounds, lists * rows[min(place + 4, last)])
            later = lists * rows[min(place + 2, last)]
            for k in range(bounds[later], bounds[later + lists], _CACHE_LINE // marks.itemsize):
                prefetch(marks, k)
            if len(lines) * LINE_BYTES > _CACHED_TILE:
                later = lists * rows[min(place + 1, last)]
                for at in range(np.uint64(bounds[later]), np.uint64(bounds[later + groupings])):
                    prefetch(lines, marks[at])

            for grouping in range(groupings):
                agreeing, stop = kept[grouping, rows[place]], bounds[own + grouping + 1]
                for lane in each(width):
                    totals[grouping, lane] = agreeing - lost[grouping, lane]
                for start in range(bounds[own + grouping], stop, MOST_LINES):
                    store(
                        sums, 0, 0, sum_of_lines(lines, marks, start, min(start + MOST_LINES, stop))
                    )
                    for lane in each(LANES):
                        totals[grouping, lane] += sum_bytes[lane]
                for run in range(bounds[own + groupings], bounds[own + lists], 2):
                    low, high = before[marks[run], grouping], before[marks[run + 1], grouping]
                    for lane in each(LANES):
                        totals[grouping, lane] += np.uint16(high[lane] - low[lane])
            for lane in each(width):
                found = combine(totals, lane)
                for kind in range(len(found)):
                    counts[kind, place, lane] = found[kind]

    return count
