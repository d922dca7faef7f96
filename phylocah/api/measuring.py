"""From items and options to distances."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

import numpy as np

from phylocah.api.options import (
    DEFAULT_MAX_MISSING,
    NOT_MEASURING,
    Options,
    check_keywords,
    check_share,
)
from phylocah.api.reading import Data, Files, as_items, refuse_options, settings_like
from phylocah.api.resources import resources_of
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.metrics import POINT_METRICS, WORD_METRICS
from phylocah.cah.items.names import Names
from phylocah.cah.items.pairs import Items, Pairs, Screen
from phylocah.cah.results.cuts import as_threshold
from phylocah.choices import Gaps, Undefined
from phylocah.errors import PhylocahError, chosen, counted, one_among, quoted, warn
from phylocah.io.kinds import KINDS
from phylocah.io.sequences.against import Against, told_apart
from phylocah.io.sequences.folders import files_among
from phylocah.io.sequences.reader import sequences_in
from phylocah.runtime.arrays import Ints
from phylocah.seq.distance.models import MODELS, check_model
from phylocah.seq.distance.sample_pairs import SamplePairs, sample_pairs_of
from phylocah.seq.distance.undefined import Scope, with_defined_distances
from phylocah.seq.samples import Samples
from phylocah.seq.sequences import Sequences

if TYPE_CHECKING:
    from phylocah.seq.distance.pair_list import PairList

Result = TypeVar("Result")

FEW_SITES = "whose distances rest on few sites"


def distances(data: Data, **options: Unpack[Options]) -> DistanceMatrix:
    """Return every distance between sequences, `Points`, `Words` or `Objects`.

    `data` may also be a file's path, Biopython records or a {name: letters} dict.
    """
    with working_on(data, options) as items:
        matrix = measure(items, options, DistanceMatrix.of)
    warn_of_incomplete(matrix, DEFAULT_MAX_MISSING, FEW_SITES)
    return matrix


def list_pairs(
    data: Data,
    *,
    against: Data | None = None,
    max_distance: float | None = None,
    nearest: int | None = None,
    **options: Unpack[Options],
) -> "PairList":
    """List pairs of samples with their distance, differences and sites compared, with no matrix.

    `max_distance` keeps the near pairs only. With `against`, the pairs are those of one sample
    of each; sequences that are raw, or out of step, are first aligned together. `nearest` keeps
    that many for each sample, the closest first, with their `metadata`.
    """
    from phylocah.seq.distance.pair_list import PairList

    def screen(items: Items) -> None:
        needs_sites(items, "a list of pairs")
        if max_distance is not None:
            needs_explicit_model(items, options, "--max-distance")

    def job(pairs: Any) -> PairList:
        is_own = np.array([name in own for name in pairs.names])
        others = None if against is None else np.flatnonzero(~is_own)
        if max_distance is not None or nearest:
            pairs = pairs.links(max_distance or 0)
        if nearest:
            from phylocah.api.columns import metadata_for
            from phylocah.seq.distance.best_hits import BestHits

            others = pairs.order[~is_own[pairs.order] | (against is None)]
            known = metadata_for(options.get("metadata"), pairs.names.take(others))
            return BestHits(pairs, np.flatnonzero(is_own), others, max_distance, nearest, known)
        return PairList(pairs, np.flatnonzero(is_own), others, max_distance)

    if nearest is not None and (not isinstance(nearest, Integral) or nearest < 1):
        raise PhylocahError(f"nearest is a number of hits, 1 or more, not {nearest!r}")
    max_distance = None if max_distance is None else as_threshold(max_distance)
    if isinstance(against, Items):
        needs_sites(against, "--against")
    sides = None
    if against is not None:
        sides = Against(files_among(against.paths) if isinstance(against, Files) else against)
    with working_on(data, options, screen, sides) as items:
        if sides and not sides.queries:  # else the reader of sequences has taken both
            items = _both_sides(
                items, against, sides, _measuring(options).get("undefined", "error")
            )
        own = sides.queries if sides else set(items.names)
        scope = Scope(frozenset(own if sides else ()), max_distance or 0)
        listed = measure(items, options, job, scope)
    warn_of_incomplete(listed.pairs, DEFAULT_MAX_MISSING, FEW_SITES)
    return listed


@contextmanager
def working_on(
    data: Data, options: Options, screen: Screen | None = None, against: Against | None = None
) -> Iterator[Items]:
    """Check the options, take the means that they allow, and yield the items.

    What needs no data is checked before reading; the rest, and `screen`, before aligning.
    """
    given = _measuring(options)

    def screens(items: Items) -> None:
        refuse_options(given, KINDS[items.kind].measuring, items)
        check_model(given.get("model"), given.get("gamma"), items.holds)
        if screen:
            screen(items)
        if choosing and not selected:
            choose(items.names)

    def choose(names: Names) -> Ints:
        from phylocah.api.selection import kept_rows

        # The choice is among the queries, and leaves a collection read with them whole.
        own = len(against.queries) if against and against.queries else len(names)
        wanted = (options.get("only"), options.get("exclude"), options.get("metadata"))
        rows = kept_rows(names.take(np.arange(own)), *wanted)
        selected.append(({*(names[row] for row in rows), *names[own:]}, len(names)))
        return rows

    choosing = options.get("only") is not None or options.get("exclude") is not None
    selected: list[tuple[set[str], int]] = []
    with resources_of(options):
        items = as_items(
            data,
            screens,
            undefined=given.get("undefined", "error"),
            model=given.get("model"),
            against=against,
            measuring=list(given),
            choose=choose if choosing else None,
        )
        if selected:
            from phylocah.api.selection import only_these

            items = only_these(items, *selected[0])
        yield items


def measure(
    items: Items, options: Options, job: Callable[[Pairs], Result], scope: Scope | None = None
) -> Result:
    """Return `job` of the distances between `items`, measured as `options` say."""
    given = _measuring(options)
    assert isinstance(items, Pairs | Samples)
    pairs = items.measured(**given) if isinstance(items, Pairs) else SamplePairs.of(items, **given)
    if not isinstance(pairs, SamplePairs):
        return job(pairs)
    return with_defined_distances(job, pairs, given.get("undefined", "error"), scope or Scope())


def incomplete_in(pairs: Pairs | None, max_missing: float) -> dict[str, float]:
    """Return the items that lack more than `max_missing` of their sites, and what share."""
    if (measured := sample_pairs_of(pairs)) is None:
        return {}
    poor = measured.given.incomplete(max_missing)
    return {name: poor[name] for name in measured.names if name in poor}


def warn_of_incomplete(pairs: Pairs | None, max_missing: float, consequence: str) -> None:
    if (measured := sample_pairs_of(pairs)) and (poor := incomplete_in(pairs, max_missing)):
        warn(
            f"{counted(len(poor), measured.samples.noun)} with more than {max_missing:.0%} of "
            f"sites missing, {consequence}: {quoted(sorted(poor), 10)}"
        )


def needs_sites(items: Items, purpose: str) -> None:
    if isinstance(items, Pairs):
        raise PhylocahError(
            f"{purpose} needs sequences, not {items.description}; give the FASTA file"
        )


def needs_explicit_model(items: Items, options: Options, option: str) -> None:
    """Refuse a distance with no unit, where several models could give it one."""
    if not options.get("model") and sum(items.holds in row.suits for row in MODELS) > 1:
        raise PhylocahError(
            f"{option} on sequences needs --model, which gives it its unit: --model snp for a "
            "number of differences, --model p or jc69 for a share of the sites"
        )


def _measuring(options: Options) -> dict[str, Any]:
    """Return the measuring options that are given, after the checks that need no data."""
    check_keywords(options, Options)
    given: dict[str, Any] = {
        name: value
        for name, value in options.items()
        if name not in NOT_MEASURING and value is not None and value is not False
    }
    check_model(given.get("model"), given.get("gamma"))
    check_share(given.get("min_coverage", 0), "the minimum coverage")
    if not isinstance(overlap := given.get("min_overlap", 1), Integral) or int(overlap) < 1:
        raise PhylocahError(f"the minimum overlap is a number of sites, 1 or more, not {overlap!r}")
    chosen(given.get("metric", "euclidean"), POINT_METRICS | WORD_METRICS, "metric")
    for name, choices in (("gaps", Gaps), ("undefined", Undefined)):
        if name in given:
            given[name] = one_among(given[name], choices, f"choice for {name}")
    return given


def _both_sides(first: Items, against: Any, sides: Against, undefined: Undefined) -> Items:
    """Return the queries and then the collection, and leave the queries' names in `sides`."""
    second = as_items(against, lambda it: needs_sites(it, "--against"), **settings_like(first))
    if not isinstance(first, Samples) or not isinstance(second, type(first)):
        raise PhylocahError(f"cannot compare {first.kind} against {second.kind}; give one kind")
    if isinstance(first, Sequences):
        sides.source = second
        return sequences_in(first, lambda both: None, undefined=undefined, against=sides)
    sides.queries = set(first.names)
    return first.joined(second, told_apart(first.names, second.names))
