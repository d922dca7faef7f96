"""One value for each pair, from the cells on the two sides of a matrix's diagonal."""

from collections.abc import Sequence

import numpy as np

from phylocah.cah.ties import TOLERANCE
from phylocah.errors import PhylocahError, quoted, warn
from phylocah.runtime.arrays import Floats, Ints

HALVES = ("lower", "upper")
# Of the larger value. The two directions of an ANI are up to a point or so apart.
SLIGHT = 0.02


class Halves:
    """Merges pairs as they are read, and judges their disagreements once all have been seen."""

    def __init__(self, names: Sequence[str], half: str | None) -> None:
        self._names, self._half = names, half
        self._averaged = self._unlike = 0
        self._worst = (0.0, 0, 0, 0.0, 0.0)  # the gap, the two items, the upper and lower values

    def merged(self, items: Ints, others: Ints, forth: Floats, back: Floats) -> Floats:
        """Return the value of pairs whose cells hold `forth` in the row of `items`, and `back`."""
        above = items < others
        upper, lower = np.where(above, forth, back), np.where(above, back, forth)
        values = {"upper": upper, "lower": lower, None: np.fmax(upper, lower)}[self._half]
        if (empty := np.flatnonzero(np.isnan(values))).size:
            one, other = (quoted([self._names[k]]) for k in (others[empty[0]], items[empty[0]]))
            advice = f"it is in the {self._half} half, which --half takes"
            raise PhylocahError(
                f"the cell for {one} and {other} has no number; "
                f"{advice if self._half else 'fill it in'}"
            )
        if self._half:
            return values
        sizes = np.fmax(np.fmax(np.abs(upper), np.abs(lower)), 1e-300)
        gaps = np.nan_to_num(np.abs(upper / sizes - lower / sizes))
        self._averaged += int((gaps > TOLERANCE).sum())
        self._unlike += int((gaps > SLIGHT).sum())
        if gaps.max(initial=0) > self._worst[0]:
            at = int(gaps.argmax())
            first, second = sorted((items[at], others[at]))
            self._worst = (gaps[at], first, second, upper[at], lower[at])
        return np.where(gaps > TOLERANCE, upper / 2 + lower / 2, values)

    def judge(self, pairs: int) -> None:
        """Stop if the halves disagree, and tell if they did slightly, among that many `pairs`."""
        if not self._averaged:
            return
        _, first, second, upper, lower = self._worst
        worst = (
            f"{quoted([self._names[first]])} to {quoted([self._names[second]])} is {upper:.12g} "
            f"but the other way is {lower:.12g}"
        )
        if 2 * self._unlike > pairs > 1:
            raise PhylocahError(
                f"the matrix is not symmetric, and its halves seem to hold different things "
                f"({worst}); take one with --half lower or --half upper"
            )
        if self._unlike:
            raise PhylocahError(
                f"the matrix is not symmetric: {worst}; correct one of them, or take one half "
                "with --half lower or --half upper"
            )
        warn(
            f"averaged the two directions, which differ slightly in {self._averaged:,} of "
            f"{pairs:,} pairs: at most, {worst}"
        )
