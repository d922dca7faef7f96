"""Write any result to a file, in the format that the file's extension names."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from phylocah.api import formats
from phylocah.api.any_tree import AnyTree, as_tree, is_tree
from phylocah.api.formats import format_of
from phylocah.api.look import Look
from phylocah.api.options import check_keywords
from phylocah.api.rendering import tree_bytes
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.display import Tabular
from phylocah.errors import PhylocahError, warn
from phylocah.io.outputs import PathLike, check_outputs, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from phylocah.api.clusters import ClusterTable

    Trees = Tree | Dendrogram | Sequence[Tree | Dendrogram]
    Savable = Trees | DistanceMatrix | Tabular | Iterator[Sequence[Any]] | Figure


def save(
    result: "Savable | AnyTree",
    path: PathLike,
    *,
    order: Tree | Dendrogram | None = None,
    **look: Unpack[Look],
) -> None:
    """Write a tree or several, a matrix, pairs, clusters, an iterator of rows, or a plot.

    The file appears whole or not at all; "-" is standard output. A matrix's rows follow the leaves
    of the tree `order`, if one is given.
    """
    check_keywords(look, Look)
    check_outputs([path])
    write_whole(path, _chunks(result, path, order, look))


def draw(
    tree: AnyTree,
    path: PathLike,
    *,
    k: int | None = None,
    threshold: float | None = None,
    elbow: bool = False,
    min_size: int = 1,
    **look: Unpack[Look],
) -> None:
    """Draw a tree as SVG, PNG or PDF; with `k`, `threshold` or `elbow`, cut and coloured."""
    check_keywords(look, Look)
    check_outputs([path])
    tree, cut = as_tree(tree), None
    if k is not None or threshold is not None or elbow:
        from phylocah.cah.results.tree_levels import dendrogram_of

        tree = dendrogram_of(tree)
        cut = tree.partition(k, threshold=threshold, elbow=elbow, min_size=min_size)
    kind = format_of(path, {**formats.PICTURE, "text": (".txt",)})
    write_whole(path, [tree_bytes(tree, kind, _with_metadata(look, tree), cut)])


def save_name_map(names: Sequence[str], path: PathLike) -> None:
    """Write the table from the names that `safe_names` gives back to the real ones."""
    from phylocah.io.trees.safe_names import safe_names

    save(chain([("safe_name", "name")], zip(safe_names(names), names, strict=True)), path)


def _chunks(
    result: Any, path: PathLike, order: Tree | Dendrogram | None, look: Look
) -> Iterable[bytes]:
    if is_tree(result):
        return [_tree_file(as_tree(result), format_of(path, formats.TREE), look, None)]
    if isinstance(result, list | tuple):
        format_of(path, formats.TREES)
        return (tree_bytes(as_tree(tree), "newick", look) for tree in result)
    if isinstance(result, DistanceMatrix):
        return _matrix_chunks(result, format_of(path, formats.MATRIX), order, look)
    if hasattr(result, "savefig"):
        from phylocah.view.plots.figures import figure_bytes

        return [figure_bytes(result, format_of(path, formats.PICTURE))]
    from phylocah.api.clusters import ClusterTable
    from phylocah.api.groups import GroupDistances
    from phylocah.seq.distance.pair_list import PairList

    if isinstance(result, GroupDistances) and format_of(path, formats.GROUPS) in formats.PICTURE:
        return _chunks(result.plot(look.get("lang") or "en"), path, order, look)
    if type(result) is PairList and (kind := format_of(path, formats.TABLE)) != "xlsx":
        from phylocah.io.tables.writers.pair_writer import pair_chunks

        return pair_chunks(result, kind)
    if not isinstance(result, ClusterTable):
        if not isinstance(result, Iterator | Tabular):
            raise PhylocahError(
                f"cannot save {type(result).__name__}; give a tree, a matrix, a table or a plot"
            )
        rows = result.rows() if isinstance(result, Tabular) else result
        return _table_chunks(rows, format_of(path, formats.TABLE))
    if (kind := format_of(path, formats.CLUSTERS)) in formats.TABLE:
        return _table_chunks(result.rows(look.get("metadata")), kind)
    return [_tree_file(result.dendrogram, kind, look, result)]


def _table_chunks(rows: Iterable[Sequence[Any]], kind: str) -> Iterable[bytes]:
    from phylocah.io.tables.cells.delimited import table_chunks
    from phylocah.io.tables.writers.workbook_writer import workbook_bytes

    return [workbook_bytes(rows)] if kind == "xlsx" else table_chunks(rows, kind)


def _with_metadata(look: Look, result: "Tree | Dendrogram | ClusterTable") -> Look:
    """Read metadata that came as a path or a DataFrame, now that the names are known."""
    if look.get("metadata") is None:
        return look
    from phylocah.api.columns import metadata_for

    return {**look, "metadata": metadata_for(look["metadata"], result.names)}


def _tree_file(
    tree: Tree | Dendrogram, kind: str, look: Look, table: "ClusterTable | None"
) -> bytes:
    look = _with_metadata(look, table or tree)
    if isinstance(tree, Dendrogram) and tree.unlinked:
        warn(
            f"{tree.unlinked + 1:,} groups have no distance between them; the tree holds them "
            f"together at the level {tree.levels[-1]:.6g}, which measures nothing"
        )
    if kind == "html":
        from phylocah.api.pages import tree_page

        return tree_page(tree, look, table).encode()
    cut = next(iter(table.partitions.values())) if table else None
    return tree_bytes(tree, kind, look, cut, table)


def _matrix_chunks(
    matrix: DistanceMatrix, kind: str, order: Tree | Dendrogram | None, look: Look
) -> Iterable[bytes]:
    from phylocah.io.tables.writers.matrix_writer import matrix_chunks

    if order is not None and order.names != matrix.names:
        raise PhylocahError("the tree that orders a matrix must be built from that matrix")
    if look.get("safe_names"):
        from phylocah.io.trees.safe_names import safe_names

        matrix = DistanceMatrix(matrix.values, safe_names(matrix.names))
    items = np.arange(len(matrix)) if order is None else order.tree.leaf_order
    if kind != "xlsx":
        return matrix_chunks(matrix, kind, items)
    from phylocah.io.tables.writers.workbook_writer import check_sheet

    check_sheet(len(matrix) + 1, len(matrix) + 1)
    names = [matrix.names[item] for item in items]
    rows = (
        [name, *row] for name, row in zip(names, matrix.block(items, items).tolist(), strict=True)
    )
    return _table_chunks([[None, *names], *rows], kind)
