"""Single linkage as a minimum spanning tree, from distances seen once and never stored."""

import numpy as np

from phylocah.cah.engine.bundled_mst import span_near_pairs
from phylocah.cah.engine.forests import renumber_edges, span_all_pairs, spanning_forest
from phylocah.cah.engine.merges import Merges
from phylocah.cah.items.bundles import Bundles
from phylocah.cah.items.nearest import nearest_among
from phylocah.cah.items.pairs import Pairs
from phylocah.runtime import workers
from phylocah.runtime.arrays import Ints

_FEWEST_TO_SHORTLIST = 4000


def merge_by_spanning_tree(pairs: Pairs, items: Ints, tiers: Ints | None = None) -> Merges:
    """An edge to an item of a later tier never joins two parts that each hold an earlier one.

    That is the spanning tree of each tier in turn, with all the earlier ones taken as one item.
    """
    tiers = np.zeros(len(items), dtype=np.int64) if tiers is None else tiers
    forests, bundles = [], find_usable_bundles(pairs)
    for tier in np.flatnonzero(np.bincount(tiers)).tolist():
        own, earlier = np.flatnonzero(tiers == tier), np.flatnonzero(tiers < tier)
        if few := pairs.shortest_pairs(items[own]):
            forest = spanning_forest(np.column_stack([few[2].view(np.int64), *few[:2]]), len(own))
        elif bundles and len(own) >= _FEWEST_TO_SHORTLIST:
            forest = span_near_pairs(pairs, items[own], bundles)
        else:
            forest = span_all_pairs(pairs.block, items[own])
        forest = renumber_edges(forest, own)
        if len(earlier):
            places, lengths = nearest_among(pairs.block, items[own], items[earlier], 1, bundles)
            ends = np.sort([own, earlier[places[:, 0]]], axis=0)
            edges = np.vstack([forest, np.column_stack([lengths.view(np.int64), *ends])])
            forest = spanning_forest(edges, len(items), earlier)
        forests.append(forest)
    forest = np.concatenate(forests)
    return Merges(forest[:, 1:].copy(), forest[:, 0].copy().view(np.float64)).by_level()


def find_usable_bundles(pairs: Pairs) -> Bundles | None:
    """Bundles stay on this machine, and a pair that is passed over could not stop the job."""
    return None if workers.has_executor() or pairs.may_refuse else pairs.bundles
