"""When two distances count as equal, so that the order of names decides between them.

(1 + 2 + 4) / 3 and (7 + 7 + 0) / 6 can differ in their last bits, depending on the order of the
sums. Distances are therefore compared without their last 10 bits, that is to about 1e-13.
"""

from typing import Any

from phylocah.runtime.jit.kernels import helper

# Levels this close, relatively, differ by rounding alone.
TOLERANCE = 1e-9
DROPPED_BITS = 10
# A rank above that of any distance.
NO_RANK = 2**53 - 2
NO_DISTANCE = NO_RANK << DROPPED_BITS  # as bits
_SPAN = 256


@helper
def rank(bits: Any) -> Any:
    """Return the integer by which to compare a distance, given as `distance.view(np.int64)`."""
    return (bits + (1 << DROPPED_BITS - 1)) >> DROPPED_BITS


@helper
def rounded(bits: Any) -> Any:
    """Like `rank`, with zeros for the dropped bits."""
    return rank(bits) << DROPPED_BITS


@helper
def first_least(bits: Any, floors: Any) -> tuple[int, int]:
    """Return the least rank in `bits` and its first place. A floor of NO_RANK hides a place."""
    least, where = NO_RANK, 0
    # A plain minimum vectorises and one that tracks its place does not, so find its span first.
    for start in range(0, len(bits), _SPAN):
        span, span_floors, low = bits[start : start + _SPAN], floors[start : start + _SPAN], NO_RANK
        for k in range(len(span)):
            low = min(low, max(rank(span[k]), span_floors[k]))
        if low < least:
            least, where = low, start
    while least < NO_RANK and max(rank(bits[where]), floors[where]) != least:
        where += 1
    return least, where
