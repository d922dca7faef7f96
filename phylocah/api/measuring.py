"""From items and options to distances."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

import numpy as np

from phylocah.api.options import DEFAULT_MAX_MISSING, Options
from phylocah.api.reading import as_items
from phylocah.api.resources import means_of
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError, chosen, counted, quoted, warn
from phylocah.seq.distance.completeness import incomplete
from phylocah.seq.distance.sample_pairs import Origin, SequencePairs
from phylocah.seq.distance.undefined import with_defined_distances
from phylocah.seq.sequences import Sequences

if TYPE_CHECKING:
    from phylocah.seq.distance.pair_list import PairList

Result = TypeVar("Result")

_FOR_SEQUENCES = ("model", "gamma", "gaps", "min_coverage", "undefined")
_FOR_POINTS = ("metric", "standardize")
_TOO_CLOSE = "whose distances rest on few sites"


def distances(data: Any, **options: Unpack[Options]) -> DistanceMatrix:
    """Return every distance between sequences, `Points`, `Words` or `Objects`.

    `data` may also be a file's path, Biopython records or a {name: letters} dict.
    """
    matrix = measure(as_items(data), options, DistanceMatrix.of)
    warn_of_incomplete(matrix, DEFAULT_MAX_MISSING, _TOO_CLOSE)
    return matrix


def list_pairs(
    data: Any, *, against: Any = None, max_distance: float | None = None, **options: Unpack[Options]
) -> "PairList":
    """List pairs of sequences with their distance, differences and sites compared, with no matrix.

    `max_distance` keeps the near pairs only. With `against`, sequences aligned to the same
    reference, the pairs are those of one sequence of each.
    """
    from phylocah.seq.distance.pair_list import PairList

    sequences = needs_sequences(as_items(data), "a list of pairs")
    if max_distance is not None:
        needs_explicit_model(options, "--max-distance")
    own = set(sequences.names)
    if against is not None:
        sequences = _stacked(sequences, needs_sequences(as_items(against), "--against"))

    def job(pairs: Any) -> PairList:
        is_own = np.array([name in own for name in pairs.names])
        others = None if against is None else np.flatnonzero(~is_own)
        return PairList(pairs, np.flatnonzero(is_own), others, max_distance)

    listed = measure(sequences, options, job)
    warn_of_incomplete(listed.pairs, DEFAULT_MAX_MISSING, _TOO_CLOSE)
    return listed


def measure(items: Sequences | Pairs, options: Options, job: Callable[[Pairs], Result]) -> Result:
    """Return `job` of the distances between `items`, measured as `options` say."""
    given = {
        name: value for name, value in options.items() if value is not None and value is not False
    }
    with means_of(options):
        if not isinstance(items, Sequences):
            return job(_with_metric(items, given))
        _refuse(given, _FOR_POINTS, items.description)
        floor = chosen(options.get("gaps") or "pairwise", {"pairwise": 0, "complete": 1}, "gaps")
        coverage = floor or options.get("min_coverage") or 0
        pairs = SequencePairs.of(items, options.get("model"), options.get("gamma"), coverage)
        pairs.origin = Origin(items, {name: given.get(name) for name in _FOR_SEQUENCES})
        return with_defined_distances(job, pairs, options.get("undefined") or "error")


def sequence_pairs_of(pairs: Pairs | None) -> SequencePairs | None:
    """Return the sequences and the model that distances come from, if they do."""
    source = pairs.source if isinstance(pairs, DistanceMatrix) else pairs
    return source if isinstance(source, SequencePairs) else None


def origin_of(pairs: Pairs | None) -> Origin | None:
    """Return those sequences as they were given, and how they were measured."""
    measured = sequence_pairs_of(pairs)
    return measured.origin if measured else None


def incomplete_in(pairs: Pairs | None, max_missing: float) -> dict[str, float]:
    """Return the items that lack more than `max_missing` of their sites, and what share."""
    if pairs is None or not (origin := origin_of(pairs)):
        return {}
    poor = incomplete(origin.sequences, max_missing)
    return {name: poor[name] for name in pairs.names if name in poor}


def warn_of_incomplete(pairs: Pairs | None, max_missing: float, consequence: str) -> None:
    if poor := incomplete_in(pairs, max_missing):
        warn(
            f"{counted(len(poor), 'sequence')} with more than {max_missing:.0%} of sites missing, "
            f"{consequence}: {quoted(sorted(poor), 10)}"
        )


def needs_sequences(items: Sequences | Pairs, purpose: str) -> Sequences:
    if not isinstance(items, Sequences):
        raise PhylocahError(
            f"{purpose} needs sequences, not {items.description}; give the FASTA file"
        )
    return items


def needs_explicit_model(options: Options, option: str) -> None:
    if not options.get("model"):
        raise PhylocahError(
            f"{option} on sequences needs --model, which gives it its unit: --model snp for a "
            "number of differences, --model p or jc69 for a share of the sites"
        )


def _with_metric(items: Pairs, given: dict[str, Any]) -> Pairs:
    _refuse(given, _FOR_SEQUENCES, items.description)
    if given.keys().isdisjoint(_FOR_POINTS):
        return items
    from phylocah.cah.items.points import Points
    from phylocah.cah.items.words import Words

    if isinstance(items, Points):
        return items.measured(given.get("metric"), given.get("standardize", False))
    _refuse(given, ["standardize"] if isinstance(items, Words) else _FOR_POINTS, items.description)
    assert isinstance(items, Words)
    return items.measured(given["metric"])


def _refuse(given: dict[str, Any], options: Sequence[str], description: str) -> None:
    for name in options:
        if name in given:
            raise PhylocahError(
                f"--{name.replace('_', '-')} does not apply to this input ({description}); "
                "leave it out, or set --input-kind"
            )


def _stacked(first: Sequences, second: Sequences) -> Sequences:
    if (first.sites, first.alphabet) != (second.sites, second.alphabet):
        raise PhylocahError(
            f"cannot compare {first.description} against {second.description}; "
            "align both to the same reference"
        )
    taken = set(first.names)
    names = [f"{name} (against)" if name in taken else name for name in second.names]
    return Sequences.from_codes(
        [*first.names, *names], chain(first.codes(), second.codes()), first.alphabet
    )
