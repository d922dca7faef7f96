"""How much each point counts. A point of weight 3 acts as three points at one place."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from phylocah.cah.items.matching import loose
from phylocah.errors import PhylocahError, counted, quoted
from phylocah.runtime.arrays import Floats, frozen

EVEN = "1/n"
# Products of weights and fourth powers of coordinates must stay finite, and above 0.
_HEAVIEST = 1e20


def weight_column(title: str, features: Sequence[str]) -> int:
    """Return the place of the feature that holds the weights."""
    found = [k for k, feature in enumerate(features) if feature == title]
    found = found or [k for k, feature in enumerate(features) if loose(feature) == loose(title)]
    if len(found) != 1:
        raise PhylocahError(
            f"--weights is {EVEN} or one column of numbers, and {quoted([title])} is not one of "
            f"{quoted(features, 20)}; if you give --columns, list it there too"
        )
    if len(features) == 1:
        raise PhylocahError(f"{quoted([title])} is the only column, so it cannot be the weights")
    return found[0]


def checked_weights(given: Any, names: Sequence[str]) -> Floats:
    if isinstance(given, str):
        return frozen(np.full(len(names), 1 / len(names)))
    try:
        weights = np.array(given, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise PhylocahError(f"weights are numbers: {error}") from None
    if weights.shape != (len(names),):
        raise PhylocahError(
            f"{counted(weights.size, 'weight')} given for {counted(len(names), 'point')}; "
            "give a list with one for each"
        )
    if not (good := (weights >= 1 / _HEAVIEST) & (weights <= _HEAVIEST)).all():
        row = int(good.argmin())
        raise PhylocahError(
            f"point {quoted([names[row]])} has the weight {weights[row]:g}; give it a positive "
            f"one, from {1 / _HEAVIEST:g} to {_HEAVIEST:g}, or leave that point out"
        )
    return frozen(weights)
