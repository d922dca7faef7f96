"""A relative rate test (after Tajima 1993): do two lineages differ more than chance allows?

Under a clock, every sample is as far from one end of the longest path as that path is long.
Three rows of distances find its two ends, and with them the sample that falls shortest.
"""

from typing import NamedTuple

import numpy as np

from phylocah.seq.distance.sample_pairs import SamplePairs
from phylocah.seq.samples import COMPLETE

_SAMPLE, _NAMED = 100, 3
# The margin was set on simulations: see benchmarks/clock.py.
_MARGIN = 0.5  # standard errors, past what the most extreme of so many samples shows by chance
_SMALLEST_GAP = 0.15  # as a share of the tree's height: long sequences prove harmless differences


class UnequalRates(NamedTuple):
    fastest: list[str]
    slowest: list[str]


def unequal_rates(pairs: SamplePairs) -> UnequalRates | None:
    """Return samples whose lineages have clearly changed at different rates, if any have."""
    # Incomplete samples are measured on other sites than the rest, whose rates may differ.
    items = pairs.order[pairs.samples.missing_shares[pairs.order] <= COMPLETE]
    items = items[np.linspace(0, len(items) - 1, min(len(items), _SAMPLE)).round().astype(int)]
    if len(items) < 3:
        return None
    ends, rows = [0], []
    for _ in range(3):
        row = pairs.raw_block(items[ends[-1:]], items)[0]
        rows.append(np.where(np.isfinite(row), row, np.nan))
        ends.append(int(np.nanargmax(rows[-1])))
    ends, distances = ends[1:3], np.array(rows[1:])
    sites, differences = pairs.samples.counts(items[ends], items)
    if not (length := distances[0, ends[1]]) > 0:
        return None
    # Each sample is set beside the end that it is nearer to, with the other end as their outgroup.
    near, each = distances.argmin(axis=0), np.arange(len(items))
    gaps = length - distances[1 - near, each]
    known = np.isfinite(distances).all(axis=0)
    share = differences[0, ends[1]] / sites[0, ends[1]]
    # What one more difference adds to a distance this long; a correction makes that steeper.
    step = length / differences[0, ends[1]]
    if pairs.model.per_site:
        step *= max(1, length / share)
    scores = gaps / (step * np.sqrt(1 + differences[near, each]))
    clear = (scores > _MARGIN + np.sqrt(2 * np.log(len(items)))) & (
        gaps > _SMALLEST_GAP * length / 2
    )
    if not (clear := clear & known).any():
        return None
    widest = int(np.where(clear, gaps, 0).argmax())
    side = np.flatnonzero(known & (near == near[widest]))
    side = side[gaps[side].argsort(kind="stable")]
    fast, slow = side[gaps[side] < gaps[widest] / 3], side[clear[side]][::-1]
    slow = slow[~np.isin(slow, fast)]
    return UnequalRates(*([pairs.names[k] for k in items[some[:_NAMED]]] for some in (fast, slow)))
