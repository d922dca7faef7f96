"""Find the sequences that are mostly missing: they look close to all the others."""

import numpy as np

from phylocah.runtime.arrays import Floats
from phylocah.seq.samples import Samples


def missing_shares(samples: Samples) -> Floats:
    """Return the share of a full sequence's plain letters that each one lacks.

    A full sequence is the one at the 90th percentile, not the alignment's width: in a 16S
    alignment every sequence is four fifths gaps, and none of them is incomplete.
    """
    full = np.sort(samples.present)[-1 - len(samples) // 10]
    return np.maximum(0, full - samples.present) / max(1, full)


def incomplete(samples: Samples, max_missing: float) -> dict[str, float]:
    """Return the names and missing shares of the sequences that lack more than `max_missing`."""
    shares = missing_shares(samples)
    return {samples.names[row]: float(shares[row]) for row in np.flatnonzero(shares > max_missing)}
