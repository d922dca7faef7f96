"""What a notebook shows: a tree as its picture, a matrix as a table."""

from phylocah.api.rendering import tree_bytes
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, warn
from phylocah.view.matrix_table import matrix_table


def mime_bundle(result: Tree | Dendrogram | DistanceMatrix) -> dict[str, str]:
    if isinstance(result, DistanceMatrix):
        return {"text/html": matrix_table(result)}
    try:
        return {"image/svg+xml": tree_bytes(result, "svg", {}).decode()}
    except PhylocahError as error:
        warn(str(error))
        return {"text/plain": tree_bytes(result, "text", {}).decode()}
