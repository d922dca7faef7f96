"""Pairs with no distance: saturated, or sharing too few sites. Stop, drop or cap."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from phylocah.cah.items.condensed import by_strips, tall_panels
from phylocah.cah.items.history import LeftOut
from phylocah.cah.results.cuts import widened
from phylocah.choices import Undefined
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.runtime.arrays import Bools, Ints
from phylocah.seq.distance.models import MODELS
from phylocah.seq.distance.sample_pairs import SamplePairs, UndefinedDistanceError

Result = TypeVar("Result")


class Scope(NamedTuple):
    """What a job asks of the distances."""

    queries: frozenset[str] = frozenset()  # if any, they come first and meet only the others
    threshold: float = 0  # within which it takes a pair as near


class Survey(NamedTuple):
    undefined: Ints  # for each sequence, how many of its pairs are
    largest: float  # among the defined distances
    queries: int
    threshold: float

    @property
    def pairs(self) -> int:
        return int(self.undefined.sum()) // 2


def with_defined_distances(
    job: Callable[[SamplePairs], Result], pairs: SamplePairs, policy: Undefined, scope: Scope
) -> Result:
    """Return `job(pairs)`; if it meets an undefined distance, apply `policy` and start again."""
    mend = {"error": _refuse, "drop": _drop, "cap": _cap}[policy]
    while True:  # with a sequence gone, the sites and frequencies may saturate another pair
        try:
            return job(pairs)
        except UndefinedDistanceError:
            pass  # leaving the handler frees the unfinished matrix
        blamed, found = _blamed(pairs, policy, scope)
        assert found.pairs
        pairs = mend(blamed, found)


def _blamed(pairs: SamplePairs, policy: Undefined, scope: Scope) -> tuple[SamplePairs, Survey]:
    """Survey all the sites first: a fragment may have cost the others theirs."""
    if policy != "cap" and pairs.samples.sites < pairs.given.sites:
        whole = replace(pairs, samples=pairs.given.without(pairs.history.left_out))
        if (found := survey(whole, scope)).pairs:
            return whole, found
    return pairs, survey(pairs, scope)


def survey(pairs: SamplePairs, scope: Scope) -> Survey:
    items, queries = np.arange(len(pairs)), len(scope.queries.intersection(pairs.names))

    def survey_strip(strip: slice) -> tuple[Ints, float]:
        undefined, largest = np.zeros(len(items), dtype=np.int64), 0.0
        columns = items[strip]
        for first, panel in tall_panels(pairs.raw_block, items, columns, queries or strip.start):
            if not np.isfinite(top := panel.max()):
                bad = ~np.isfinite(panel)
                panel[bad] = 0
                top, rows = panel.max(), np.flatnonzero(bad.any(axis=1))
                bad = bad[rows] & (first + rows[:, None] > columns)
                undefined[first + rows] += bad.sum(axis=1)
                undefined[columns] += bad.sum(axis=0)
            largest = max(largest, top)
        return undefined, float(largest)

    total, most = np.zeros(len(items), dtype=np.int64), 0.0
    for undefined, largest in by_strips("Undefined distances", queries or len(items), survey_strip):
        total, most = total + undefined, max(most, largest)
    return Survey(total, most, queries, scope.threshold)


def _lacks_distance(pairs: SamplePairs, found: Survey, row: int, others: Ints) -> Bools:
    meets = (not found.queries) | ((others < found.queries) != (row < found.queries))
    return meets & ~np.isfinite(pairs.raw_block(np.array([row]), others)[0])


def _culprits(pairs: SamplePairs, found: Survey, most: int) -> list[int]:
    """Return sequences without which all is defined, taking the one in the most such pairs first.

    Queries and the others go by the share of their own pairs. Among equals the one with the fewest
    plain letters goes, then the last name.
    """
    candidates = pairs.order[::-1]
    candidates = candidates[np.argsort(pairs.samples.present[candidates], kind="stable")]
    undefined, culprits = found.undefined.copy(), list[int]()
    is_query = np.arange(len(pairs)) < found.queries
    partners = np.where(is_query, len(pairs) - found.queries, found.queries or 1)
    while len(candidates := candidates[undefined[candidates] > 0]) and len(culprits) < most:
        worst = int(candidates[(undefined[candidates] / partners[candidates]).argmax()])
        undefined[candidates] -= _lacks_distance(pairs, found, worst, candidates)
        undefined[worst] = 0
        culprits.append(worst)
    return culprits


def _refuse(pairs: SamplePairs, found: Survey) -> SamplePairs:
    most = 100
    culprits = _culprits(pairs, found, most)
    worst, others = np.array(culprits[:1]), pairs.order
    other = others[_lacks_distance(pairs, found, culprits[0], others)][:1]
    sites, differences = pairs.samples.counts(worst, other).ravel()
    name, partner = quoted([pairs.names[worst[0]]]), quoted([pairs.names[other[0]]])
    noun, needed = pairs.samples.site_noun, np.ceil(pairs.overlap(worst, other).item())
    advice = (
        "use --undefined drop to leave them out"
        if culprits[1:]
        else "use --undefined drop to leave it out"
    )
    if pairs.samples.present[worst[0]] == 0:
        cause = f"{name} has only gaps and unknown letters"
    elif sites == 0:
        cause = f"{name} and {partner} have no {noun[0]} in common"
    elif sites < needed:
        cause = (
            f"{name} and {partner} share only {sites:,.0f} of the {needed:,.0f} {noun[1]} that a "
            "distance needs (--min-overlap)"
        )
    else:
        cause = (
            f"{name} and {partner} differ at {differences:,.0f} of {sites:,.0f} {noun[1]}, "
            f"which saturates {pairs.model.name}"
        )
        if pairs.model.name == "logdet":
            cause += ", as does lacking one of the four bases"
        advice = _against_saturation(pairs, advice)
    named = quoted(pairs.names[row] for row in culprits)
    if len(culprits) == most:
        named += " at least"
    total = counted(found.pairs, "undefined distance")
    raise PhylocahError(f"{cause}: {total} in all, caused by {named}; {advice}")


def _against_saturation(pairs: SamplePairs, dropping: str) -> str:
    plain = [row.name for row in MODELS if pairs.samples.holds in row.suits and row.ceiling == 1]
    if not plain or pairs.model.name in plain:
        return f"{dropping}, or --undefined cap to keep all"
    without = " without --gamma" if pairs.gamma else ""
    if pairs.samples.mostly_variable():
        return f"most sites vary, so if these are SNPs use --model snp{without}; else {dropping}"
    return f"{dropping}, --undefined cap to keep all, or --model {plain[0]}{without}"


def _drop(pairs: SamplePairs, found: Survey) -> SamplePairs:
    culprits = _culprits(pairs, found, len(pairs))
    is_query = np.delete(np.arange(len(pairs)), culprits) < found.queries  # of those that stay
    if found.queries and (is_query.all() or not is_query.any()):
        raise PhylocahError(
            "dropping the undefined distances leaves no pair to list; give sequences of the same "
            "region, or a lower --min-overlap"
        )
    names = quoted((pairs.names[row] for row in culprits), most=len(culprits))
    warn(f"dropped {counted(len(culprits), pairs.samples.noun)} with undefined distances: {names}")
    dropped = {pairs.names[row]: LeftOut("undefined", "undefined distances") for row in culprits}
    # As if they had been excluded: their gaps and letters no longer bear on the others.
    kept = pairs.given.without({**pairs.history.left_out, **dropped})
    return replace(SamplePairs.of(kept, **pairs.options), given=pairs.given)


def _cap(pairs: SamplePairs, found: Survey) -> SamplePairs:
    cap = cap_for(pairs, found)
    names = quoted(pairs.names[row] for row in _culprits(pairs, found, 100))
    if cap <= widened(found.threshold):
        raise PhylocahError(
            f"--undefined cap would put {counted(found.pairs, 'undefined distance')}, caused by "
            f"{names}, at {cap:.6g}, which is within {found.threshold:.6g}; without --undefined, "
            "`cluster --method single` and `dist --max-distance` take such pairs as far apart"
        )
    warn(f"capped {counted(found.pairs, 'undefined distance')} at {cap:.6g}, caused by {names}")
    return replace(pairs, cap=cap)


def cap_for(pairs: SamplePairs, found: Survey) -> float:
    """Return a distance that no defined one reaches: twice the largest, or 1 if that is 0."""
    ceiling = pairs.model.ceiling * (1.0 if pairs.model.per_site else pairs.samples.sites)
    return float(min(2 * found.largest or 1, ceiling))
