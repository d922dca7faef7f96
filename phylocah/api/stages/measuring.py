"""From items to their distances."""

from collections.abc import Callable
from typing import TypeVar

from phylocah.api.request.request import Request
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.errors import warn
from phylocah.seq.distance.sample_pairs import Measure, SamplePairs, sample_pairs_of
from phylocah.seq.distance.undefined import Scope, with_defined_distances
from phylocah.seq.samples import Samples

Result = TypeVar("Result")


def measure_items(items: Items, request: Request) -> Pairs:
    """Return the distances. None is computed until it is asked for."""
    if isinstance(items, Pairs):
        return items.measure(
            metric=request.metric, standardize=request.standardize, weights=request.weights
        )
    assert isinstance(items, Samples)
    return SamplePairs.of(items, *find_measure(request))


def find_measure(request: Request) -> Measure:
    return Measure(*map(request.values.get, Measure._fields))


def build_on(pairs: Pairs, build: Callable[[Pairs], Result], scope: Scope | None = None) -> Result:
    """Return `build(pairs)`, once any undefined distance that it meets is dealt with."""
    if not isinstance(pairs, SamplePairs):
        return build(pairs)
    return with_defined_distances(build, pairs, scope or Scope())


def find_incomplete(pairs: Pairs | None, max_missing: float) -> dict[str, float]:
    """Return the items that lack more than `max_missing` of their sites, and what share."""
    if (measured := sample_pairs_of(pairs)) is None:
        return {}
    poor = measured.given.incomplete(max_missing)
    return {name: poor[name] for name in measured.names if name in poor}


def note_incomplete(pairs: Pairs | None, request: Request) -> None:
    if poor := find_incomplete(pairs, request.max_missing):
        code = "jobs.incomplete-tips" if request.verb == "tree" else "jobs.incomplete-samples"
        warn(code, names=sorted(poor), count=len(poor), share=request.max_missing)
