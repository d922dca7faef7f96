"""How likely two amino acids are to face each other at a site, as their distance grows.

The log-likelihood of a pair of proteins is the sum of such a curve for each site. The curves are
tabulated once: by their slopes at a few knots, which tell between which two a peak is, and by a
polynomial from each knot to the next, which tells it exactly. A curve is measured from that of
unrelated sequences, so it ends at 0.

With rates that follow a continuous gamma law of shape α, each exp(-λt) becomes (1 + λt/α)^-α.
The knots are evenly spaced in ln x, where x = α ln(1 + t/α), or t itself without a gamma. On that
scale every curve is smooth, and has flattened by the last knot.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.vectors import aligned
from phylocah.seq.alphabets import PROTEIN
from phylocah.seq.distance.replacement_rates import LETTERS, RATES

# From less than one change in the longest alignment, to x = 55.
KNOTS, _FIRST_KNOT, _STEP = 32, -19.25, 0.75
TERMS = 16
# The unordered pairs of amino acids; one more cell takes the sites that a sequence lacks.
CELLS = 210
UNCHANGED = 20  # the first cells, of an amino acid with itself
_FIRST, _SECOND = np.hstack([np.diag_indices(20), np.triu_indices(20, 1)])


class Curves(NamedTuple):
    slopes: Floats  # (half, cell, knot): the lower half of the knots, then the upper
    polynomials: Floats  # (knot, cell, power): at the knot their variable is -1, and 1 at the next


def cell_of_codes() -> Ints:
    """Return the table of the cell for each two codes."""
    codes = np.frombuffer(LETTERS.encode().translate(PROTEIN.codes), np.uint8)
    cells = np.full((1 << PROTEIN.planes,) * 2, CELLS)
    cells[codes[_FIRST], codes[_SECOND]] = cells[codes[_SECOND], codes[_FIRST]] = np.arange(CELLS)
    return cells


def distance_at(place: Floats, gamma: float | None) -> Floats:
    """Return the distance at these places on the scale of the knots."""
    x = np.exp(_FIRST_KNOT + _STEP * place)
    return x if gamma is None else gamma * np.expm1(x / gamma)


@lru_cache(maxsize=4)
def curves_of(model: str, gamma: float | None) -> Curves:
    """Tabulate one of the `replacement_rates`."""
    speeds, shares = _spectrum(RATES[model])
    steps = chebyshev.chebpts1(TERMS)
    # Each knot, and then the points through which the polynomial after it goes.
    places = np.arange(KNOTS)[:, None] + np.append(0, (1 + steps) / 2)
    x = distance_at(places, None)[..., None]
    if gamma is None:
        decay, pace = speeds * x, speeds
    else:
        # These are α ln(1 + λt/α) and its slope, in forms that hold when t itself would overflow.
        lag = (1 - speeds) * np.expm1(-x / gamma)
        decay, pace = x + gamma * np.log1p(lag), speeds / (1 + lag)

    def summed(terms: Floats) -> Floats:
        return np.einsum("kpe,ec->kpc", terms, shares)

    # Each form keeps the digits of what is small: the likeness that is left, or the change so far.
    with np.errstate(invalid="ignore", divide="ignore"):
        far = np.log1p(summed(np.exp(-decay)))
        near = np.log(summed(np.expm1(-decay)) + (1 + shares.sum(axis=0)) * (_FIRST == _SECOND))
    values = np.where(x < 1, near, far)
    at_knots = (summed(-pace * np.exp(-decay)) / np.exp(values))[:, 0]
    slopes = aligned((2, CELLS, KNOTS // 2), np.float64)
    slopes[:] = at_knots.reshape(2, -1, CELLS).transpose(0, 2, 1)
    fit = np.linalg.inv(np.vander(steps, increasing=True))
    polynomials = aligned((KNOTS, CELLS, TERMS), np.float64)
    polynomials[:] = np.einsum("tp,kpc->kct", fit, values[:, 1:] - values[:, :1])
    polynomials[..., 0] += values[:, 0]
    return Curves(slopes, polynomials)


def _spectrum(rates: str) -> tuple[Floats, Floats]:
    """Return the 19 speeds λ, and the shares s for which P(a → b) / π(b) = 1 + Σ s exp(-λt)."""
    numbers = np.array(rates.split(), dtype=np.float64)
    frequencies = numbers[-20:] / numbers[-20:].sum()
    exchange = np.zeros((20, 20))
    exchange[np.tril_indices(20, -1)] = numbers[:-20]
    exchange += exchange.T
    leaving, roots = exchange @ frequencies, np.sqrt(frequencies)
    symmetric = np.diag(leaving) - exchange * np.outer(roots, roots)
    # The unit is one replacement per site. The first speed is 0, and gives the 1.
    speeds, vectors = np.linalg.eigh(symmetric / (leaving @ frequencies))
    vectors = vectors[:, 1:] / roots[:, None]
    return speeds[1:], (vectors[_FIRST] * vectors[_SECOND]).T
