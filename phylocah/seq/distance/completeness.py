"""Find the sequences that are mostly missing: they look close to all the others."""

import numpy as np

from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats
from phylocah.seq.sequences import Sequences


def missing_shares(sequences: Sequences) -> Floats:
    """Return the share of a full sequence's plain letters that each one lacks.

    A full sequence is the one at the 90th percentile, not the alignment's width: in a 16S
    alignment every sequence is four fifths gaps, and none of them is incomplete.
    """
    full = np.sort(sequences.present)[-1 - len(sequences) // 10]
    return np.maximum(0, full - sequences.present) / max(1, full)


def incomplete(sequences: Sequences, max_missing: float) -> dict[str, float]:
    """Return the names and missing shares of the sequences that lack more than `max_missing`."""
    if not 0 <= max_missing <= 1:
        raise PhylocahError(
            f"the most that may be missing is a share from 0 to 1, not {max_missing}"
        )
    shares = missing_shares(sequences)
    return {
        sequences.names[row]: float(shares[row]) for row in np.flatnonzero(shares > max_missing)
    }
