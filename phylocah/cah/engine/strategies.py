"""The one way in to clustering: it puts items in name order and picks the strategy."""

from functools import partial

import numpy as np

from phylocah.cah.engine.barycentres import merge_barycentres
from phylocah.cah.engine.divisive import divide
from phylocah.cah.engine.generic import merge_closest
from phylocah.cah.engine.kdtree import LARGEST_LONE_LEAF
from phylocah.cah.engine.kdtree_mst import merge_by_spatial_tree, nearest_outside
from phylocah.cah.engine.linkages import BY_NAME, LINKAGES, Linkage
from phylocah.cah.engine.medoids import merge_medoids
from phylocah.cah.engine.merges import Merges
from phylocah.cah.engine.mst import merge_by_spanning_tree
from phylocah.cah.engine.mutual_neighbours import merge_in_rounds
from phylocah.cah.engine.start_values import starting_values
from phylocah.cah.items.condensed import condense, row_start
from phylocah.cah.items.matrix import MAX_DISTANCE, DistanceMatrix
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.items.points import Points, has_asked_weights, has_barycentres, weights_of
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.summaries import Outside
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats, Ints, frozen
from phylocah.runtime.memory import require_unpaged
from phylocah.runtime.progress import stage

# These two linkages go back to the distances at every step, on one thread.
MAX_ITEMS = {"divisive": 20_000, "medoid": 50_000}
# With more features, a k-d tree rules out too little to beat a pass over all pairs.
MOST_SPATIAL_FEATURES = 8
FEWEST_FOR_NEIGHBOURHOODS = 8000  # below, one pass into a matrix is quicker
_SMALL_MATRIX, _MIDDLING_MATRIX = 8000, 25_000  # items, or 256 MB and 2.5 GB
_ITEMS_PER_FEATURE = 500
_HUGE_MATRIX = 40_000  # items, or 6.4 GB
_TINY = 1 / MAX_DISTANCE


def agglomerate(pairs: Pairs, linkage: Linkage, tiers: Ints | None = None) -> Dendrogram:
    """Cluster the items of `pairs`. Exact copies merge first, then go on as one weighted item.

    Under single linkage, items of later `tiers` join clusters but never link those of earlier ones.
    """
    _check_size(pairs, linkage)
    weights = weights_under(pairs, linkage.name)
    if linkage.name == "divisive":
        return Dendrogram(pairs, divide(_by_rows(pairs)).as_linkage(), linkage.name)
    items, sizes, copies = _distinct_items(pairs, weights)
    merges = _merge(pairs, items, sizes, linkage, tiers).renumber(items)
    array = (every := Merges.chain([copies, merges])).as_linkage()
    if linkage.barycentric and merges.levels.max(initial=0) < _TINY:
        _check_squares(pairs, linkage)
    if linkage.reducible:
        # Tied levels may differ in their last bits, and SciPy's tools want them rising.
        array[:, 2] = np.maximum.accumulate(array[:, 2])
    links = every.pairs if linkage.name == "single" else None
    return Dendrogram(pairs, array, linkage.name, links, tiers)


def weights_under(pairs: Pairs, method: str) -> Floats | None:
    """Return the weights that a method uses, if any, and refuse those that it would ignore."""
    if method in BY_NAME and BY_NAME[method].weighs:
        return weights_of(pairs)
    if has_asked_weights(pairs):
        others = ", ".join(linkage.name for linkage in LINKAGES if linkage.weighs)
        raise PhylocahError("items.weights-unused", method=method, others=others)
    return None


def takes_as_euclidean(pairs: Pairs, linkage: Linkage) -> bool:
    """Tell whether `linkage` assumes of these distances that they are Euclidean.

    `ward` and `median` are defined in Euclidean space only, so on points under another metric
    they treat its distances as they would a matrix.
    """
    if has_barycentres(pairs) and (pairs.is_euclidean or linkage.any_metric):
        return False
    return linkage.barycentric


def quick_outside(pairs: Pairs) -> Outside | None:
    """Return a way to find nearest clusters without trying every pair, if these have one."""
    if has_barycentres(pairs) and _suits_spatial_tree(pairs, len(pairs)):
        return partial(nearest_outside, pairs)
    return None


def _check_size(pairs: Pairs, linkage: Linkage) -> None:
    if len(pairs) > (most := MAX_ITEMS.get(linkage.name, np.inf)):
        raise PhylocahError(
            "items.too-many-for-method", method=linkage.name, most=most, count=len(pairs)
        )


def _check_squares(pairs: Pairs, linkage: Linkage) -> None:
    """Refuse a tree whose levels vanish only because the squares of the distances round to 0."""
    if isinstance(pairs, DistanceMatrix) and 0 < (largest := pairs.values.max(initial=0)) < _TINY:
        raise PhylocahError("items.tiny-distances", largest=largest, method=linkage.name)


def _by_rows(pairs: Pairs) -> Pairs:
    """Return the same distances, in a form from which one row at a time is cheap."""
    return pairs if isinstance(pairs, Points) else DistanceMatrix.of(pairs)


def _merge(
    pairs: Pairs, items: Ints, sizes: Floats, linkage: Linkage, tiers: Ints | None
) -> Merges:
    """Return, in order, the merges of `items`, numbered by their places in it."""
    if linkage.name == "single":
        if has_barycentres(pairs) and _suits_spatial_tree(pairs, len(items)):
            return merge_by_spatial_tree(pairs, items)
        return merge_by_spanning_tree(pairs, items, None if tiers is None else tiers[items])
    if linkage.name == "medoid":
        return merge_medoids(_by_rows(pairs), items, sizes)
    if has_barycentres(pairs) and _suits_barycentres(pairs, linkage):
        assert linkage.start is not None
        merges = merge_barycentres(pairs, items, sizes, linkage.start)
    else:
        merges = _merge_in_matrix(pairs, items, sizes, linkage)
    return Merges(merges.pairs, np.sqrt(merges.levels)) if linkage.squared else merges


def _suits_spatial_tree(points: Points, count: int) -> bool:
    few_features = len(points.features) <= MOST_SPATIAL_FEATURES
    return count > LARGEST_LONE_LEAF and few_features and points.metric != "hamming"


def _suits_barycentres(points: Points, linkage: Linkage) -> bool:
    if linkage.name == "ward":
        # Each search for a barycentre reads every feature, so more of them are worth more memory.
        features = len(points.features)
        most = np.clip(_ITEMS_PER_FEATURE * features, _SMALL_MATRIX, _MIDDLING_MATRIX)
        quicker_in_matrix = features > MOST_SPATIAL_FEATURES and len(points) <= most
        return points.is_euclidean and not quicker_in_matrix
    return linkage.any_metric


def _distinct_items(pairs: Pairs, weights: Floats | None) -> tuple[Ints, Floats, Merges]:
    """Return the first of each set of copies in name order, the sets' sizes, and their merges."""
    order = pairs.order
    sizes = np.ones(len(order)) if weights is None else weights[order]
    if pairs.twins is None:
        return order, sizes, Merges.blank(0)
    leaders = pairs.first_twins()
    is_first = leaders == np.arange(len(order))
    firsts, later = np.flatnonzero(is_first), np.flatnonzero(~is_first)
    copies = Merges(np.column_stack([leaders[later], later]), np.zeros(len(later))).by_level()
    return (
        order[firsts],
        np.bincount(leaders, sizes)[firsts].astype(float),
        copies.renumber(order),
    )


def _worth_two_passes(pairs: Pairs, count: int) -> bool:
    """This looks at the data alone, since the last bits of the levels follow the strategy."""
    if count >= _HUGE_MATRIX and not isinstance(pairs, DistanceMatrix):
        return True
    return count >= FEWEST_FOR_NEIGHBOURHOODS and pairs.floor.is_quick


def _merge_in_matrix(pairs: Pairs, items: Ints, sizes: Floats, linkage: Linkage) -> Merges:
    assert linkage.update is not None
    if not linkage.reducible:
        require_unpaged(row_start(len(items), len(items)), len(items), "runtime.upgma")
    if linkage.between and _worth_two_passes(pairs, len(items)):
        from phylocah.cah.engine.neighbourhoods import merge_by_neighbourhoods

        return merge_by_neighbourhoods(pairs, items, sizes, linkage)
    as_stored = np.array_equal(items, np.arange(len(pairs))) and (sizes == 1).all()
    if isinstance(pairs, DistanceMatrix) and as_stored:
        values = frozen(pairs.values)
    else:
        values = condense(pairs, items)
    with stage("Clustering", len(items) - 1) as advance:
        if linkage.reducible:
            return merge_in_rounds(values, sizes, linkage, advance)
        values = starting_values(values, sizes, linkage.start)
        return merge_closest(values, sizes, linkage.update, advance)
