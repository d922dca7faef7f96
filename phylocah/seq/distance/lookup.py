"""A table in place of a formula over two counts, which take few values in a large job."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.kernels import Kernel
from phylocah.seq.samples import Samples

_FEWEST_SAMPLES = 2000
_SAMPLE = 40
_MOST_CELLS = 2_000_000
_PAIRS_PER_CELL = 16
# Past this product of the two counts' spreads, the cells in use outgrow the cache, and a logarithm
# is quicker. Genomes with long runs of N are such a case.
_WIDEST_SPREAD = 6000


@dataclass(frozen=True)
class Lookup:
    """The formula fills the table and takes the pairs that lie outside, so no bit changes."""

    formula: Callable[[Floats], Floats]
    fewest_sites: int
    table: Floats  # (sites - fewest_sites, differences)

    def __call__(self, counts: Floats) -> Floats:
        block, outside = np.empty(counts.shape[1:]), np.empty(counts[0].size, dtype=np.int64)
        look_up = _look_up.sized(_PAIRS_PER_CELL * self.table.size)
        # The counts' rows may be padded. One layout for both cases is compiled once.
        sites, differences = map(np.ascontiguousarray, counts)
        flat = sites.ravel(), differences.ravel()
        outside = outside[: look_up(*flat, self.fewest_sites, self.table, block.ravel(), outside)]
        if len(outside):
            block.ravel()[outside] = self.formula(np.array([[part[outside]] for part in flat]))[0]
        return block


def tabulated(formula: Callable[[Floats], Floats], samples: Samples) -> Callable[[Floats], Floats]:
    """Return `formula`, with a table over the usual counts of `samples` if that saves time."""
    if len(samples) < _FEWEST_SAMPLES:
        return formula
    some = np.linspace(0, len(samples) - 1, _SAMPLE, dtype=np.int64)
    sites, differences = samples.counts(some, some)
    most_sites, width = int(samples.present.max()), int(1.25 * differences.max()) + 8
    cells = min(_MOST_CELLS, len(samples) ** 2 // (2 * _PAIRS_PER_CELL))
    fewest = max(0, 2 * int(sites.min()) - most_sites, most_sites + 1 - cells // width)
    inside = sites >= fewest
    if inside.mean() < 0.75 or _spread(sites[inside]) * _spread(differences) > _WIDEST_SPREAD:
        return formula
    grid = np.meshgrid(np.arange(fewest, most_sites + 1.0), np.arange(float(width)), indexing="ij")
    return Lookup(formula, fewest, formula(np.array(grid)))


def _spread(counts: Floats) -> float:
    """Return the range of their middle half."""
    ordered = np.sort(counts, axis=None)
    return float(ordered[3 * len(ordered) // 4] - ordered[len(ordered) // 4])


@Kernel
def _look_up(
    sites: Floats, differences: Floats, fewest: int, table: Floats, block: Floats, outside: Ints
) -> int:
    height, width = table.shape
    count = 0
    for pair in range(len(block)):
        line, column = np.int64(sites[pair]) - fewest, np.int64(differences[pair])
        if 0 <= line < height and 0 <= column < width:
            block[pair] = table[np.uint64(line), np.uint64(column)]
        else:
            outside[count] = pair
            count += 1
    return count
