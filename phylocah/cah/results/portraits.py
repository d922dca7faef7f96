"""What sets each class of points apart: its means against the overall ones, its typical member."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from phylocah.cah.items.members import first_lowest, sort_by_cluster
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.items.points import Points
from phylocah.cah.items.scaling import mean_and_spread
from phylocah.cah.results.cuts import Partition
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Floats, Ints


class Portrait(NamedTuple):
    """Means are weighted, and in the table's own units; under chi2 they are shares of a row."""

    cluster: int
    size: int
    typical: int  # the member nearest to the barycentre; the first name on a tie
    means: Floats
    overall: Floats
    gaps: Floats  # between the two, in standard deviations over all the points


def portraits(points: Points, labels: Ints) -> Iterator[Portrait]:
    """Describe each cluster but the noise."""
    weights = np.ones(len(points)) if points.weights is None else points.weights
    table = points.unscaled
    overall, spread = mean_and_spread(table, weights)
    items, spans = sort_by_cluster(points, labels)
    for members in (items[span] for span in spans):
        typical = int(members[first_lowest(_from_centre(points, members, weights[members]))])
        means = mean_and_spread(table[members], weights[members])[0]
        gaps = ((means - overall) / np.where(spread > 0, spread, 1)).round(12) + 0.0
        yield Portrait(int(labels[typical]), len(members), typical, means, overall, gaps)


def _from_centre(points: Points, members: Ints, weights: Floats) -> Floats:
    if points.metric != "hamming":
        return points.distances_to_barycentre(members, weights)
    # Every member differs from a mean of codes, so each is compared with all the members.
    unlike = np.zeros(len(members))
    for column in points.values[members].T:
        codes = np.unique(column, return_inverse=True)[1]
        shares = np.bincount(codes, weights)
        unlike += shares.sum() - shares[codes]
    return unlike


def portrait_rows(points: Pairs, cuts: Iterable[Partition]) -> Iterator[list[str | float | None]]:
    if not isinstance(points, Points):
        raise PhylocahError("items.means-need-points")
    yield ["level", "cluster", "size", "typical", "feature", "mean", "overall_mean", "gap_in_sd"]
    for cut in cuts:
        for each in portraits(points, cut.labels):
            typical = points.names[each.typical]
            table = np.column_stack([each.means, each.overall, each.gaps])
            for feature, row in zip(points.features, table, strict=True):
                numbers = (float(f"{number:.10g}") for number in row)
                yield [cut.level, each.cluster, each.size, typical, feature, *numbers]
