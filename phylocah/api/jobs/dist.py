"""phylocah dist: a matrix, a list of pairs, or figures by group."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from phylocah.api import formats
from phylocah.api.columns import attach_metadata, find_column, load_metadata
from phylocah.api.outcome import Contents, Outcome
from phylocah.api.request.request import Request
from phylocah.api.stages.aligning import align_items, mask_items
from phylocah.api.stages.checking import check_items, require_model, require_samples
from phylocah.api.stages.measuring import build_on, measure_items, note_incomplete
from phylocah.api.stages.reading import Data, read_input
from phylocah.api.stages.selection import keep_rows, select_items
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.names import Names, check_names
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.errors import PhylocahError, warn
from phylocah.phylo.methods import method_named
from phylocah.seq.checks.faults import require_kinship
from phylocah.seq.distance.sample_pairs import SamplePairs
from phylocah.seq.distance.undefined import Scope
from phylocah.seq.records import Records
from phylocah.seq.samples import Samples

if TYPE_CHECKING:
    from phylocah.api.groups import GroupDistances
    from phylocah.seq.distance.pair_list import PairList


def run_dist(data: Data, request: Request) -> "Outcome[DistanceMatrix | PairList | GroupDistances]":
    lists_pairs = request.values.keys() & {"long", "max_distance", "against", "nearest"}
    kinds = formats.GROUPS if request.group_by else formats.TABLE if lists_pairs else formats.MATRIX
    for path in request.outputs:
        formats.look_up_format(path, kinds)
    chosen = select_items(read_input(data, request), request)
    check_items(chosen, request)
    if request.group_by:
        return _compare_groups(chosen, request)
    if lists_pairs:
        return _list_pairs(chosen, request)
    pairs = measure_items(_prepare(chosen, request), request)
    matrix = build_on(pairs, DistanceMatrix.of)
    note_incomplete(matrix, request)
    order = method_named(request.method).build(matrix) if request.order == "tree" else None
    return Outcome(
        matrix, request, lambda: matrix.description, order=order, read_as=chosen.history.read_as
    )


def _prepare(items: Items, request: Request) -> Items:
    samples = mask_items(align_items(items, request), items, request)
    strays = require_kinship(samples, request.undefined)
    return samples.without(strays) if strays and isinstance(samples, Samples) else samples


def _list_pairs(chosen: Items, request: Request) -> "Outcome[PairList]":
    require_samples(chosen, "long" if request.against is None else "against")
    if request.max_distance is not None:
        require_model(chosen, request, "max_distance")
    if request.against is None:
        samples, queries = _prepare(chosen, request), frozenset[str]()
    else:
        samples, queries = _add_collection(chosen, request), frozenset(chosen.names)
    scope = Scope(queries, request.max_distance or 0)
    listed = build_on(measure_items(samples, request), partial(_list, request, queries), scope)
    note_incomplete(listed.pairs, request)
    return Outcome(listed, request, lambda: listed.description, read_as=chosen.history.read_as)


def _add_collection(queries: Items, request: Request) -> Items:
    """Return the queries and then the collection, ready to be compared."""
    alike = request.change(kind=queries.kind if queries.kind != "profiles" else request.kind)
    assert request.against is not None
    collection = read_input(request.against, alike)
    require_samples(collection, "against")
    if collection.kind != queries.kind:
        raise PhylocahError("jobs.two-kinds", first=queries.kind, second=collection.kind)
    if isinstance(queries, Records) and isinstance(collection, Records):
        names = _tell_apart(queries.names, collection.names)
        return _prepare(queries.add_collection(collection, names), request)
    from phylocah.seq.sketches.samples import Sketches

    first = _prepare(queries, request)
    if isinstance(first, Sketches):
        request = request.change(kmer_size=first.kmer_size, sketch_size=first.sites)
    second = _prepare(collection, request)
    assert isinstance(first, Samples) and isinstance(second, Samples)
    return first.join(second, _tell_apart(first.names, second.names))


def _tell_apart(queries: Names, collection: Names) -> Names:
    taken = set(queries)
    others = [f"{name} (against)" if name in taken else name for name in collection]
    names = check_names([*queries, *others], len(queries) + len(others))
    names.headers = [*queries.headers, *collection.headers]
    return names


def _list(request: Request, queries: frozenset[str], pairs: Pairs) -> "PairList":
    from phylocah.seq.distance.pair_list import PairList

    assert isinstance(pairs, SamplePairs)
    is_query = np.array([not queries or name in queries for name in pairs.names])
    own, most = np.flatnonzero(is_query), request.max_distance
    if most is not None or request.nearest:
        pairs = pairs.links(most or 0)
    if not request.nearest:
        return PairList(pairs, own, np.flatnonzero(~is_query) if queries else None, most)
    from phylocah.seq.distance.best_hits import BestHits

    others = pairs.order[~is_query[pairs.order]] if queries else pairs.order
    known = load_metadata(request.metadata, pairs.names.take(others))
    return BestHits(pairs, own, others, most, request.nearest, known)


def _compare_groups(chosen: Items, request: Request) -> "Outcome[GroupDistances]":
    from phylocah.api.groups import find_groups, measure_groups

    values = request.group_by
    if isinstance(values, str):
        values = find_column(attach_metadata(request, chosen).metadata, values, chosen.names)[1]
    group_of = find_groups(values, chosen.names)
    if not group_of:
        raise PhylocahError("jobs.no-groups", names=chosen.names)
    samples = _prepare(chosen, request)
    if lone := sorted(set(samples.names) - group_of.keys()):
        warn("jobs.without-a-group", names=lone, count=len(lone))
        if isinstance(samples, Samples):  # or their gaps would cost the others sites and pairs
            samples = keep_rows(samples, np.flatnonzero([n in group_of for n in samples.names]))
    groups = build_on(measure_items(samples, request), partial(measure_groups, group_of))
    note_incomplete(groups.pairs, request)
    tables = [
        p for p in request.paths if formats.look_up_format(p, formats.GROUPS) in formats.TABLE
    ]
    contents: Contents = dict.fromkeys(tables if request.long else (), groups.pair_rows)
    return Outcome(
        groups, request, lambda: groups.description, contents, read_as=chosen.history.read_as
    )
