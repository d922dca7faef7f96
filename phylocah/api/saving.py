"""Write any result to a file, in the format that the file's extension names."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phylocah.api import formats
from phylocah.api.any_tree import AnyTree, as_tree, is_tree
from phylocah.api.columns import attach_metadata
from phylocah.api.formats import look_up_format
from phylocah.api.outcome import Contents, Outcome
from phylocah.api.rendering import draw_pictures, encode_tree
from phylocah.api.request.request import Request
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.display import Tabular
from phylocah.errors import PhylocahError, warn
from phylocah.io.outputs import PathLike, check_outputs, write_whole
from phylocah.messages.language import speaking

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
    **options: object,
) -> None:
    """Write a tree or several, a matrix, pairs, clusters, an iterator of rows, or a plot.

    The file appears whole or not at all; "-" is standard output. A matrix's rows follow the leaves
    of the tree `order`, if one is given. `options` are those of pictures, and `safe_names`.
    """
    with speaking(options.get("lang")):
        request = Request("save", options)
        check_outputs([path])
        write_result(result, path, request, order)


def write_result(
    result: Any, path: PathLike, request: Request, order: Tree | Dendrogram | None
) -> None:
    if request.verb == "explain":
        result.save(path)
    else:
        write_whole(path, _encode(result, path, order, request))


def plan_pictures(outcome: Outcome[Any]) -> Contents:
    """Return what gives each picture of a tree or its clusters. The first call draws them all."""
    request = outcome.request
    paths = request.paths if request.verb in ("tree", "cluster", "draw") else ()
    kinds = {path: Path(path).suffix[1:].lower() for path in paths}
    kinds = {path: kind for path, kind in kinds.items() if kind in formats.PICTURE}

    @cache
    def draw() -> dict[str, bytes]:
        shown: Any = outcome.contents.get(next(iter(kinds)), lambda: outcome.result)()
        tree, table = (shown, None) if is_tree(shown) else (shown.dendrogram, shown)
        return draw_pictures(tree, [*kinds.values()], _prepare_tree(tree, request, table), table)

    return {path: partial(lambda kind: draw()[kind], kind) for path, kind in kinds.items()}


def write_name_map(names: Sequence[str], path: PathLike) -> None:
    """Write the table from the names that `safe_names` gives back to the real ones."""
    from phylocah.io.trees.safe_names import make_safe_names

    save(chain([("safe_name", "name")], zip(make_safe_names(names), names, strict=True)), path)


def _encode(
    result: Any, path: PathLike, order: Tree | Dendrogram | None, request: Request
) -> Iterable[bytes]:
    if isinstance(result, bytes):
        return [result]
    if is_tree(result):
        return _encode_tree(as_tree(result), look_up_format(path, formats.TREE), request, None)
    if isinstance(result, list | tuple) and not isinstance(result, Tabular):
        look_up_format(path, formats.TREES)
        return (encode_tree(as_tree(tree), "newick", request) for tree in result)
    if isinstance(result, DistanceMatrix):
        return _encode_matrix(result, look_up_format(path, formats.MATRIX), order, request)
    if hasattr(result, "savefig"):
        from phylocah.view.plots.figures import encode_figure

        return [encode_figure(result, look_up_format(path, formats.PICTURE))]
    from phylocah.api.clusters import ClusterTable
    from phylocah.api.groups import GroupDistances
    from phylocah.seq.distance.pair_list import PairList

    if isinstance(result, ClusterTable):
        if (kind := look_up_format(path, formats.CLUSTERS)) in formats.TABLE:
            return _encode_rows(result.rows(request.metadata), kind)
        return _encode_tree(result.dendrogram, kind, request, result)
    if not isinstance(result, Iterator | Tabular):
        raise PhylocahError("jobs.cannot-save", type=type(result).__name__)
    kind = look_up_format(path, formats.GROUPS if type(result) is GroupDistances else formats.TABLE)
    if isinstance(result, GroupDistances) and kind in formats.PICTURE:
        return _encode(result.plot(request.lang or "en"), path, order, request)
    if type(result) is PairList and kind != "xlsx":
        from phylocah.io.tables.writers.pair_writer import encode_pairs

        return encode_pairs(result, kind)
    return _encode_rows(result.rows() if isinstance(result, Tabular) else result, kind)


def _encode_rows(rows: Iterable[Sequence[Any]], kind: str) -> Iterable[bytes]:
    from phylocah.io.tables.cells.delimited import encode_table
    from phylocah.io.tables.writers.workbook_writer import encode_workbook

    return [encode_workbook(rows)] if kind == "xlsx" else encode_table(rows, kind)


def _prepare_tree(
    tree: Tree | Dendrogram, request: Request, table: "ClusterTable | None"
) -> Request:
    request = attach_metadata(request, table or tree)
    if isinstance(tree, Dendrogram) and tree.unlinked:
        warn("jobs.groups-held-together", groups=tree.unlinked + 1, level=tree.levels[-1])
    return request


def _encode_tree(
    tree: Tree | Dendrogram, kind: str, request: Request, table: "ClusterTable | None"
) -> list[bytes]:
    request = _prepare_tree(tree, request, table)
    if kind == "html":
        from phylocah.api.pages import write_page

        return [write_page(tree, request, table).encode()]
    return [encode_tree(tree, kind, request, table)]


def _encode_matrix(
    matrix: DistanceMatrix, kind: str, order: Tree | Dendrogram | None, request: Request
) -> Iterable[bytes]:
    from phylocah.io.tables.writers.matrix_writer import encode_matrix

    if order is not None and order.names != matrix.names:
        raise PhylocahError("jobs.order-of-another-matrix")
    if request.safe_names:
        from phylocah.io.trees.safe_names import make_safe_names

        matrix = DistanceMatrix(matrix.values, make_safe_names(matrix.names))
    return encode_matrix(matrix, kind, None if order is None else order.tree.leaf_order)
