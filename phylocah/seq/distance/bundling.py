"""Bundle close sequences, and sum each bundle up by the letters that all its members have.

Where two such summaries both have a letter and differ, each member of the one differs from each
member of the other. That floor holds whatever is missing, which the triangle inequality does not.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from phylocah.cah.engine.forests import line_up, span_all_pairs
from phylocah.cah.items.bundles import Block, Bundles
from phylocah.cah.items.condensed import STRIP_ROWS, TALL_PANEL_ROWS, by_strips
from phylocah.runtime import workers
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel
from phylocah.seq.distance.edit_counts import EditCounter, edit_counter
from phylocah.seq.packed import BATCH_SITES, Packed

_SMALLEST_BUNDLE, _LARGEST_BUNDLE = 4, 10
_MOST_DIVERSE = 0.08  # differences a site; with more, a summary keeps too few variable sites
_LARGEST_CELL = 1024  # whose pairs are all compared

_known: WeakKeyDictionary[Packed, Bundles | None] = WeakKeyDictionary()


def find_bundles(sequences: Packed, tiers: Ints) -> Bundles | None:
    """The incomplete ones are bundled apart, since a summary lacks what any member lacks."""
    if sequences not in _known and (counter := edit_counter(sequences, "differences")):
        few = _draw(np.arange(len(sequences)), STRIP_ROWS)
        shared, differences = counter(few, few).sum(axis=(1, 2))
        is_close = differences <= _MOST_DIVERSE * shared
        _known[sequences] = _bundle(sequences, tiers, counter) if is_close else None
    return _known.get(sequences)


def _bundle(sequences: Packed, tiers: Ints, counter: EditCounter) -> Bundles:
    every = np.arange(len(sequences))
    few = _draw(every, STRIP_ROWS)
    remoteness = _by_rows(every, lambda rows: counter(rows, few)[1].mean(axis=1))
    nearness = remoteness.max() - remoteness

    def estrangement(rows: Ints, columns: Ints) -> Floats:
        """As in neighbour joining: relatives come together however long their own branches."""
        return np.add(
            counter(rows, columns)[1] + nearness[columns], nearness[rows, None], order="C"
        )

    cells = [np.flatnonzero(tiers == tier) for tier in np.unique(tiers)]
    while any(len(cell) > _LARGEST_CELL for cell in cells):
        parts = workers.on_threads(partial(_split, estrangement), cells)
        cells = [*chain.from_iterable(parts)]
    members = [*chain.from_iterable(workers.on_threads(partial(_cut, estrangement), cells))]
    line, sizes = np.concatenate(members), list(map(len, members))
    numbers = np.repeat(np.arange(len(sizes)), sizes)[line.argsort()]
    names, planes = map(str, range(len(sizes))), _sum_up(sequences, line, np.cumsum([0, *sizes]))
    summaries = Packed.from_planes(names, planes, sequences.alphabet, sequences.sites)
    summed = EditCounter(summaries, counter.consensus, "differences")
    return Bundles(
        numbers,
        remoteness,
        lambda bundles, others: summed(bundles, others)[1],
        lambda bundles, items: counter.count_from(summed, bundles, items)[1],
    )


def _split(block: Block, cell: Ints) -> list[Ints]:
    """Part a large cell by its members' nearest landmarks, or else in two halves."""
    if len(cell) <= _LARGEST_CELL:
        return [cell]
    landmarks = _draw(cell, min(STRIP_ROWS, 4 * len(cell) // _LARGEST_CELL))
    landmarks = landmarks[line_up(span_all_pairs(block, landmarks), len(landmarks))[0]]
    nearest = _by_rows(cell, lambda rows: block(rows, landmarks).argmin(axis=1))
    line = np.argsort(nearest, kind="stable")
    if np.bincount(nearest).max() > 0.9 * len(cell):
        return np.array_split(cell[line], 2)
    return np.split(cell[line], 1 + np.flatnonzero(np.diff(nearest[line])))


def _cut(block: Block, cell: Ints) -> list[Ints]:
    """Line a small cell up, and cut that line into bundles at its widest gaps."""
    (line, gaps), cuts = line_up(span_all_pairs(block, cell), len(cell)), [0]
    while (last := cuts[-1] + _LARGEST_BUNDLE) < len(cell):
        cuts.append(last - int(gaps[last : cuts[-1] + _SMALLEST_BUNDLE - 1 : -1].argmax()))
    return np.split(cell[line], cuts[1:])


def _draw(cell: Ints, count: int) -> Ints:
    return np.random.default_rng(0).choice(cell, min(count, len(cell)), replace=False)


def _by_rows(cell: Ints, work: Callable[[Ints], Any]) -> Any:
    found = by_strips("Grouping", len(cell), lambda strip: work(cell[strip]), TALL_PANEL_ROWS)
    return np.concatenate(list(found))


def _sum_up(sequences: Packed, line: Ints, bounds: Ints) -> Iterator[Ints]:
    """Yield the summaries of the bundles between `bounds` in the line, a few at a time."""
    step, (length, planes) = 1 + 8 * BATCH_SITES // sequences.sites, sequences.reference.shape
    packed = sequences.reference, sequences.starts, sequences.words, sequences.bits
    keep_shared = _keep_shared.sized(planes * len(sequences.words))
    for first in range(0, len(bounds) - 1, step):
        own = bounds[first : first + step + 1]
        ones, zeros = np.zeros((2, planes, len(own) - 1, length), dtype=np.int64)
        keep_shared(*packed, line, own, ones, zeros)
        yield ones & ~np.bitwise_or.reduce(ones & zeros, axis=0)


@Kernel
def _keep_shared(
    reference: Ints,
    starts: Ints,
    words: Ints,
    bits: Ints,
    line: Ints,
    bounds: Ints,
    ones: Ints,  # (plane, bundle, word): the bits that are 1 in some member
    zeros: Ints,
) -> None:
    unlisted = np.empty(len(reference), dtype=np.int64)
    for bundle in range(len(bounds) - 1):
        unlisted[:] = bounds[bundle + 1] - bounds[bundle]
        for row in line[bounds[bundle] : bounds[bundle + 1]]:
            for term in range(starts[row], starts[row + 1]):
                unlisted[words[term]] -= 1
                for plane in range(len(ones)):
                    ones[plane, bundle, words[term]] |= bits[term, plane]
                    zeros[plane, bundle, words[term]] |= ~bits[term, plane]
        for word in range(len(reference)):
            for plane in range(len(ones) if unlisted[word] else 0):
                ones[plane, bundle, word] |= reference[word, plane]
                zeros[plane, bundle, word] |= ~reference[word, plane]
