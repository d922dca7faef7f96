"""How much each point counts. A point of weight 3 acts as three points at one place."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from phylocah.cah.items.matching import loose
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats, frozen

EVEN = "1/n"
# Products of weights and fourth powers of coordinates must stay finite, and above 0.
_HEAVIEST = 1e20


def weight_column(title: str, features: Sequence[str]) -> int:
    """Return the place of the feature that holds the weights."""
    found = [k for k, feature in enumerate(features) if feature == title]
    found = found or [k for k, feature in enumerate(features) if loose(feature) == loose(title)]
    if len(found) != 1:
        raise PhylocahError("items.weights-column", title=title, features=features)
    if len(features) == 1:
        raise PhylocahError("items.weights-only-column", title=title)
    return found[0]


def check_weights(given: ArrayLike | str, names: Sequence[str]) -> Floats:
    if isinstance(given, str):
        return frozen(np.full(len(names), 1 / len(names)))
    try:
        weights = np.array(given, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise PhylocahError("items.weights-not-numbers", detail=str(error)) from None
    if weights.shape != (len(names),):
        raise PhylocahError("items.weight-count", given=weights.size, count=len(names))
    if not (good := (weights >= 1 / _HEAVIEST) & (weights <= _HEAVIEST)).all():
        row = int(good.argmin())
        raise PhylocahError(
            "items.bad-weight", name=names[row], weight=weights[row], most=_HEAVIEST
        )
    return frozen(weights)
