"""The methods paragraph of any result, for `--methods` and for the page."""

from phylocah.api.clusters import ClusterTable
from phylocah.api.groups import GroupDistances
from phylocah.api.request.request import Request
from phylocah.api.stages.measuring import find_incomplete
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.messages.language import speaking
from phylocah.seq.distance.pair_list import PairList
from phylocah.view.methods import Methods, describe_analysis, describe_cut


@speaking("en")  # papers are in English
def write_methods(
    result: Tree | Dendrogram | ClusterTable | Pairs | PairList | GroupDistances, request: Request
) -> Methods:
    most = request.max_missing
    if isinstance(result, ClusterTable):
        tree, by_threshold = result.dendrogram, bool(result.settings.thresholds)
        cuts = result.partitions.values()
        words = " ".join(describe_cut(tree, cut, by_threshold, result.min_size) for cut in cuts)
        return describe_analysis(tree, most, 0, words)
    if isinstance(result, PairList | GroupDistances):
        result = result.pairs
    pairs = result if isinstance(result, Pairs) else result.pairs
    return describe_analysis(result, most, len(find_incomplete(pairs, most)))
