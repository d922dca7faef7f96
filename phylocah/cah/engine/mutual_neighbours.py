"""Merge at once all the pairs that are each other's nearest neighbour, round after round.

Under a reducible linkage no other merge can come between two such clusters, so this gives the
tree of `generic`. A round streams the matrix into a smaller one, in place and on all threads.
"""

import numpy as np

from phylocah.cah.engine.batch_update import Round, as_it_is, shrink
from phylocah.cah.engine.generic import merge_closest
from phylocah.cah.engine.linkages import Linkage, Start
from phylocah.cah.engine.merges import Merges
from phylocah.cah.engine.start_values import starting_values
from phylocah.cah.items.condensed import own_matrix, row_origin, row_spans, row_start
from phylocah.cah.ties import NO_RANK, first_least, rank
from phylocah.runtime import memory, workers
from phylocah.runtime.arrays import Floats, Ints, frozen
from phylocah.runtime.jit.kernels import Kernel
from phylocah.runtime.progress import Advance

# A matrix this small is in the cache, where merging pairs one at a time is quicker.
SMALLEST_ROUND = 1200
# A round reads the whole matrix, so it must shrink it by a fixed share to stay quadratic.
_ROWS_PER_MERGE = 40
_VALUES_PER_SEARCH = 16_000_000


def merge_in_rounds(values: Floats, sizes: Floats, linkage: Linkage, advance: Advance) -> Merges:
    """Merge clusters of these `sizes`, at these distances, down to one.

    Writable `values` are used up. Read-only ones, between single items, are not even copied: the
    first round takes them to a new matrix about half as large.
    """
    assert linkage.update is not None
    if values.flags.writeable:
        values = starting_values(values, sizes, linkage.start)
    firsts = np.arange(len(sizes))
    found = []
    while (count := len(sizes)) >= SMALLEST_ROUND:
        rows, nearest = np.arange(count), _nearest_neighbours(frozen(values), count)
        partners = np.where(nearest[nearest] == rows, nearest, rows)
        low = np.flatnonzero(partners > rows)
        if len(low) * _ROWS_PER_MERGE < count:
            break
        high, kept = partners[low], np.flatnonzero(partners >= rows)
        start: Start = as_it_is
        target = values
        if not values.flags.writeable:
            start, target = linkage.start or start, own_matrix(len(kept))
        levels = start(values[row_origin(count, low) + high], 1.0, 1.0)
        found.append(Merges(np.column_stack([low, high]), levels).renumber(firsts))
        values = shrink(
            values, sizes, Round(low, high, levels, kept), linkage.update, start, target
        )
        sizes[low] += sizes[high]
        sizes, firsts = sizes[kept], firsts[kept]
        advance(len(low))
    if memory.is_on_disk(values):
        memory.require_unpaged(len(values), len(sizes), "runtime.hubs")
    if not values.flags.writeable:
        values = starting_values(values, sizes, linkage.start)
    rest = merge_closest(values, sizes, linkage.update, advance)
    return Merges.chain([*found, rest.renumber(firsts)]).by_level() if found else rest


def _nearest_neighbours(values: Floats, count: int) -> Ints:
    search, bits = _search.sized(len(values)), values.view(np.int64)

    def search_span(span: tuple[int, int]) -> Ints:
        best = np.full((2, count), NO_RANK)
        search(bits, span[0], span[1], np.zeros(count, dtype=np.int64), best[0], best[1])
        return best

    best = np.full((2, count), NO_RANK)
    # Later spans only know of later neighbours, so an equal one never replaces an earlier.
    each = min(_VALUES_PER_SEARCH, len(values) // 8 + count)
    for other in workers.on_threads(search_span, row_spans(count, 0, count, each)):
        np.copyto(best, other, where=other[0] < best[0])
    return best[1]


@Kernel
def _search(bits: Ints, start: int, stop: int, floors: Ints, least: Ints, nearest: Ints) -> None:
    count = len(least)
    for row in range(start, stop):
        line = bits[row_start(count, row) : row_start(count, row + 1)]
        later_least, later_nearest = least[row + 1 :], nearest[row + 1 :]
        for k in range(len(line)):
            if rank(line[k]) < later_least[k]:
                later_least[k], later_nearest[k] = rank(line[k]), row
        low, place = first_least(line, floors)
        if low < least[row]:
            least[row], nearest[row] = low, row + 1 + place
