"""Pairs with no distance: saturated, or with no site in common. Stop, drop or cap."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from phylocah.cah.items.condensed import PANEL_COLUMNS, STRIP_ROWS
from phylocah.errors import PhylocahError, chosen, counted, quoted, warn
from phylocah.runtime import workers
from phylocah.runtime.arrays import Ints
from phylocah.runtime.progress import stage
from phylocah.seq.distance.sample_pairs import SequencePairs, UndefinedDistanceError

Result = TypeVar("Result")


@dataclass(frozen=True)
class Survey:
    undefined: Ints  # for each sequence, how many of its pairs are
    largest: float  # among the defined distances

    @property
    def pairs(self) -> int:
        return int(self.undefined.sum()) // 2


def with_defined_distances(
    job: Callable[[SequencePairs], Result], pairs: SequencePairs, policy: str
) -> Result:
    """Return `job(pairs)`; if it meets an undefined distance, apply `policy` and start again."""
    mend = chosen(policy, {"error": _refuse, "drop": _drop, "cap": _cap}, "choice for undefined")
    try:
        return job(pairs)
    except UndefinedDistanceError:
        pass  # leaving the handler frees the unfinished matrix
    return job(mend(pairs, survey(pairs)))


def survey(pairs: SequencePairs) -> Survey:
    items = np.arange(len(pairs))

    def survey_strip(start: int) -> Survey:
        undefined, largest = np.zeros(len(items), dtype=np.int64), 0.0
        rows = items[start : start + STRIP_ROWS]
        for column in range(start, len(items), PANEL_COLUMNS):
            columns = items[column : column + PANEL_COLUMNS]
            panel = pairs.raw_block(rows, columns)
            defined = np.isfinite(panel)
            largest = max(largest, panel.max(initial=0, where=defined))
            if not defined.all():
                bad = ~defined & (rows[:, None] < columns)
                undefined[rows] += bad.sum(axis=1)
                undefined[columns] += bad.sum(axis=0)
        return Survey(undefined, float(largest))

    total, starts = Survey(np.zeros(len(items), dtype=np.int64), 0.0), items[::STRIP_ROWS].tolist()
    with stage("Undefined distances", len(starts)) as advance:
        for part in workers.on_threads(survey_strip, starts):
            total = Survey(total.undefined + part.undefined, max(total.largest, part.largest))
            advance(1)
    return total


def _culprits(pairs: SequencePairs, found: Survey, most: int) -> list[int]:
    """Return sequences without which all is defined, taking the one in the most such pairs first.

    Among equals the one with the fewest plain letters goes, then the last name.
    """
    candidates = pairs.order[::-1]
    candidates = candidates[np.argsort(pairs.sequences.present[candidates], kind="stable")]
    undefined, culprits = found.undefined.copy(), list[int]()
    while len(candidates := candidates[undefined[candidates] > 0]) and len(culprits) < most:
        worst = int(candidates[undefined[candidates].argmax()])
        undefined[candidates] -= ~np.isfinite(pairs.raw_block(np.array([worst]), candidates)[0])
        undefined[worst] = 0
        culprits.append(worst)
    return culprits


def _refuse(pairs: SequencePairs, found: Survey) -> SequencePairs:
    most = 100
    culprits = _culprits(pairs, found, most)
    worst, others = np.array(culprits[:1]), pairs.order
    other = others[~np.isfinite(pairs.raw_block(worst, others)[0])][:1]
    sites, differences = pairs.counts(worst, other).ravel()
    name, partner = quoted([pairs.names[worst[0]]]), quoted([pairs.names[other[0]]])
    advice = "use --undefined drop to leave out or --undefined cap to keep such sequences"
    if pairs.sequences.present[worst[0]] == 0:
        cause = f"{name} has only gaps and unknown letters"
    elif sites == 0:
        cause = f"{name} and {partner} have no site in common"
    else:
        cause = (
            f"{name} and {partner} differ at {differences:,.0f} of {counted(int(sites), 'site')}, "
            f"which saturates {pairs.model.name}"
        )
        if pairs.model.name == "logdet":
            cause += ", as does lacking one of the four bases"
        advice += ", or --model p"
    raise PhylocahError(
        f"{cause}: {counted(found.pairs, 'undefined distance')} in all, caused by "
        f"{quoted(pairs.names[row] for row in culprits)}{' at least' * (len(culprits) == most)}; "
        + advice
    )


def _drop(pairs: SequencePairs, found: Survey) -> SequencePairs:
    culprits = _culprits(pairs, found, len(pairs))
    names = quoted((pairs.names[row] for row in culprits), most=len(culprits))
    warn(f"dropped {counted(len(culprits), 'sequence')} with undefined distances: {names}")
    kept = np.setdiff1d(np.arange(len(pairs)), culprits)
    return replace(pairs, sequences=pairs.sequences.take(kept))


def _cap(pairs: SequencePairs, found: Survey) -> SequencePairs:
    cap = cap_for(pairs, found)
    names = quoted(pairs.names[row] for row in _culprits(pairs, found, 100))
    warn(f"capped {counted(found.pairs, 'undefined distance')} at {cap:.6g}, caused by {names}")
    return replace(pairs, cap=cap)


def cap_for(pairs: SequencePairs, found: Survey) -> float:
    """Return a distance that no defined one reaches: twice the largest, or 1 if that is 0."""
    cap = 2 * found.largest or 1.0
    if pairs.model.correction is None:
        return min(cap, 1.0 if pairs.model.per_site else float(pairs.sequences.sites))
    return cap
