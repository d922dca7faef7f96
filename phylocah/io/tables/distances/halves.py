"""One value for each pair, from the cells on the two sides of a matrix's diagonal."""

from collections.abc import Sequence

import numpy as np

from phylocah.cah.ties import TOLERANCE
from phylocah.errors import PhylocahError, warn
from phylocah.messages import Message
from phylocah.runtime.arrays import Floats, Ints

# Of the larger value. The two directions of an ANI are up to a point or so apart.
SLIGHT = 0.02


class Halves:
    """Merges pairs as they are read, and judges their disagreements once all have been seen."""

    def __init__(self, names: Sequence[str], half: str | None) -> None:
        self._names, self._half = names, half
        self._averaged = self._unlike = 0
        self._worst = (0.0, 0, 0, 0.0, 0.0)  # the gap, the two items, the upper and lower values

    def merge(self, items: Ints, others: Ints, forth: Floats, back: Floats) -> Floats:
        """Return the value of pairs whose cells hold `forth` in the row of `items`, and `back`."""
        above = items < others
        upper, lower = np.where(above, forth, back), np.where(above, back, forth)
        values = {"upper": upper, "lower": lower, None: np.fmax(upper, lower)}[self._half]
        if (empty := np.flatnonzero(np.isnan(values))).size:
            one, other = self._names[others[empty[0]]], self._names[items[empty[0]]]
            way_on = "tables.in-chosen-half" if self._half else "tables.fill-it-in"
            raise PhylocahError("tables.pair-missing", way_on, one=one, other=other)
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
        one, other = self._names[first], self._names[second]
        worst = Message("tables.two-directions", one=one, other=other, upper=upper, lower=lower)
        if self._unlike:
            code = "tables.unlike-halves" if 2 * self._unlike > pairs > 1 else "tables.asymmetric"
            raise PhylocahError(code, "tables.take-one-half", worst=worst)
        warn("tables.averaged", count=self._averaged, pairs=pairs, worst=worst)
