"""Pairs with no distance: saturated, or sharing too few sites. Stop, drop or cap."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from phylocah.cah.items.condensed import by_strips, tall_panels
from phylocah.cah.items.history import LeftOut
from phylocah.cah.results.cuts import widen
from phylocah.errors import PhylocahError, warn
from phylocah.messages import quote_names
from phylocah.runtime.arrays import Bools, Ints
from phylocah.seq.distance.models import MODELS
from phylocah.seq.distance.sample_pairs import SamplePairs, UndefinedDistanceError

Result = TypeVar("Result")

_MOST_CULPRITS = 100  # that a message seeks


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
    job: Callable[[SamplePairs], Result], pairs: SamplePairs, scope: Scope
) -> Result:
    """Return `job(pairs)`; if it meets an undefined distance, do as asked and start again."""
    mend = {"error": _refuse, "drop": _drop, "cap": _cap}[pairs.asked.undefined or "error"]
    while True:  # with a sequence gone, the sites and frequencies may saturate another pair
        try:
            return job(pairs)
        except UndefinedDistanceError:
            pass  # leaving the handler frees the unfinished matrix
        blamed, found = _find_cause(pairs, scope)
        assert found.pairs
        pairs = mend(blamed, found)


def _find_cause(pairs: SamplePairs, scope: Scope) -> tuple[SamplePairs, Survey]:
    """Survey all the sites first: a fragment may have cost the others theirs."""
    if pairs.asked.undefined != "cap" and pairs.samples.sites < pairs.given.sites:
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


def _find_culprits(pairs: SamplePairs, found: Survey, most: int) -> list[int]:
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
    culprits = _find_culprits(pairs, found, _MOST_CULPRITS)
    worst, others = np.array(culprits[:1]), pairs.order
    other = others[_lacks_distance(pairs, found, culprits[0], others)][:1]
    sites, differences = pairs.samples.counts(worst, other).ravel().astype(int).tolist()
    needed = int(np.ceil(pairs.overlap(worst, other).item()))
    more, plain = ["distance.drop-them"], ""
    if pairs.samples.present[worst[0]] == 0:
        code = "distance.blank"
    elif sites < max(1, needed):
        code = "distance.short-overlap" if sites else "distance.no-overlap"
    else:
        code, (more, plain) = "distance.saturated", offer_plain_model(pairs)
    raise PhylocahError(
        code,
        "distance.culprits" if len(culprits) < _MOST_CULPRITS else "distance.first-culprits",
        *more,
        found.threshold and not found.queries and "distance.use-single-linkage",
        name=pairs.names[worst[0]],
        partner=pairs.names[other[0]],
        sites=sites,
        needed=needed,
        differences=differences,
        model=pairs.model.name,
        plain=plain,
        pairs=found.pairs,
        names=[pairs.names[row] for row in culprits],
    )


def offer_plain_model(pairs: SamplePairs) -> tuple[list[str], str]:
    """Return the codes of the ways on from saturation, and the model that they offer."""
    plain = [row.name for row in MODELS if pairs.samples.holds in row.suits and row.ceiling == 1]
    codes = ["distance.logdet-needs-bases"] if pairs.model.name == "logdet" else []
    if pairs.samples.mostly_variable():
        offer = "distance.count-snps-without-gamma" if pairs.gamma else "distance.count-snps"
        return [*codes, offer, "distance.drop-them"], "snp"
    codes += ["distance.drop-them", "distance.cap-them"]
    if not plain:
        return codes, ""
    offer = "distance.use-plain-without-gamma" if pairs.gamma else "distance.use-plain"
    return [*codes, offer], plain[0]


def _drop(pairs: SamplePairs, found: Survey) -> SamplePairs:
    culprits = _find_culprits(pairs, found, len(pairs))
    is_query = np.delete(np.arange(len(pairs)), culprits) < found.queries  # of those that stay
    if found.queries and (is_query.all() or not is_query.any()):
        raise PhylocahError("distance.no-pair-left")
    names = [pairs.names[row] for row in culprits]
    warn("distance.dropped", count=len(names), names=quote_names(names, len(names)))
    return pairs.without(dict.fromkeys(names, LeftOut("undefined", "undefined distances")))


def _cap(pairs: SamplePairs, found: Survey) -> SamplePairs:
    cap, culprits = choose_cap(pairs, found), _find_culprits(pairs, found, _MOST_CULPRITS)
    fields = {"pairs": found.pairs, "cap": cap, "names": [pairs.names[row] for row in culprits]}
    if cap <= widen(found.threshold):
        raise PhylocahError("distance.cap-within-threshold", threshold=found.threshold, **fields)
    warn("distance.capped", **fields)
    return replace(pairs, cap=cap)


def choose_cap(pairs: SamplePairs, found: Survey) -> float:
    """Return a distance that no defined one reaches: twice the largest, or 1 if that is 0."""
    ceiling = pairs.model.ceiling * (1.0 if pairs.model.per_site else pairs.samples.sites)
    return float(min(2 * found.largest or 1, ceiling))
