"""Distance trees from sequences, and hierarchical clustering (CAH) of anything.

    import phylocah as pc

    tree = pc.build_tree("primates.fasta")
    pc.to_newick(tree); pc.draw(tree, "primates.svg"); tree.cut(k=3)

Each name is imported when it is first used, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from phylocah.display import Displayable as _Displayable
from phylocah.version import __version__ as __version__

if TYPE_CHECKING:
    from phylocah.api.clusters import ClusterTable as ClusterTable
    from phylocah.api.clusters import find_clusters as find_clusters
    from phylocah.api.lessons import explain as explain
    from phylocah.api.measuring import distances as distances
    from phylocah.api.measuring import list_pairs as list_pairs
    from phylocah.api.reading import read as read
    from phylocah.api.saving import draw as draw
    from phylocah.api.saving import save as save
    from phylocah.api.trees import build_tree as build_tree
    from phylocah.api.trees import cluster as cluster
    from phylocah.api.trees import summary as summary
    from phylocah.cah.items.matrix import DistanceMatrix as DistanceMatrix
    from phylocah.cah.items.objects import Objects as Objects
    from phylocah.cah.items.points import Points as Points
    from phylocah.cah.items.words import Words as Words
    from phylocah.cah.results.dendrogram import Dendrogram as Dendrogram
    from phylocah.cah.results.quality import cophenetic_correlation as cophenetic_correlation
    from phylocah.cah.results.quality import silhouette as silhouette
    from phylocah.cah.results.tree import Tree as Tree
    from phylocah.errors import PhylocahError as PhylocahError
    from phylocah.errors import PhylocahWarning as PhylocahWarning
    from phylocah.io.sequences.reader import read_sequences as read_sequences
    from phylocah.io.tables.metadata import read_metadata as read_metadata
    from phylocah.io.trees.newick import to_newick as to_newick
    from phylocah.io.trees.newick_reader import read_newick as read_newick
    from phylocah.phylo.comparison import compare as compare
    from phylocah.phylo.consensus import consensus as consensus
    from phylocah.phylo.rooting import root_at_midpoint as root_at_midpoint
    from phylocah.phylo.rooting import root_on_outgroup as root_on_outgroup
    from phylocah.seq.sequences import Sequences as Sequences
    from phylocah.view.plots.course import plot_levels as plot_levels
    from phylocah.view.plots.course import plot_linkages as plot_linkages
    from phylocah.view.plots.course import plot_points as plot_points
    from phylocah.view.tree.ete import to_ete as to_ete

_HOMES = {
    name: module
    for module, names in {
        "api.clusters": "ClusterTable find_clusters",
        "api.lessons": "explain",
        "api.measuring": "distances list_pairs",
        "api.reading": "read",
        "api.saving": "draw save",
        "api.trees": "build_tree cluster summary",
        "cah.results.dendrogram": "Dendrogram",
        "cah.items.matrix": "DistanceMatrix",
        "cah.items.objects": "Objects",
        "cah.items.points": "Points",
        "cah.results.quality": "cophenetic_correlation silhouette",
        "cah.results.tree": "Tree",
        "cah.items.words": "Words",
        "errors": "PhylocahError PhylocahWarning",
        "io.tables.metadata": "read_metadata",
        "io.trees.newick": "to_newick",
        "io.trees.newick_reader": "read_newick",
        "io.sequences.reader": "read_sequences",
        "phylo.comparison": "compare",
        "phylo.consensus": "consensus",
        "phylo.rooting": "root_at_midpoint root_on_outgroup",
        "seq.sequences": "Sequences",
        "view.tree.ete": "to_ete",
        "view.plots.course": "plot_levels plot_linkages plot_points",
    }.items()
    for name in names.split()
}


def _show(result: Any) -> dict[str, str]:
    from phylocah.api.notebook import mime_bundle

    return mime_bundle(result)


_Displayable.shown_by = _show

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'phylocah' has no attribute {name!r}")
        return getattr(import_module(f"phylocah.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
