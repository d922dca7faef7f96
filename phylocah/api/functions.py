"""The public functions that run a job. Each takes every option of its command, as keywords."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from phylocah.api.request.request import Request
from phylocah.api.running import limit_resources, perform
from phylocah.api.stages.aligning import align_items, mask_items
from phylocah.api.stages.checking import check_kind
from phylocah.api.stages.reading import Data, convert_matrix, read_input
from phylocah.api.stages.selection import select_items
from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.pairs import Items
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.display import Picture
from phylocah.io.outputs import PathLike
from phylocah.io.sequences.records import SequenceData
from phylocah.messages.language import speaking
from phylocah.phylo.methods import linkage_named
from phylocah.seq.sequences import Sequences

if TYPE_CHECKING:
    from phylocah.api.any_tree import AnyTree
    from phylocah.api.clusters import ClusterTable
    from phylocah.api.groups import GroupDistances
    from phylocah.api.lessons import Lesson
    from phylocah.phylo.comparison import Comparison
    from phylocah.seq.distance.pair_list import PairList


def read(*paths: PathLike, **options: object) -> Items:
    """Return what files hold: `Sequences`, `Profiles`, a `DistanceMatrix`, `Points` or `Words`.

    The content decides, unless `kind` names one. Sequences are aligned if they need it. A folder,
    or files with `per_file`, gives the `Sketches` of one genome a file.
    """
    return _read(paths, options)


def read_sequences(source: SequenceData, **options: object) -> Sequences:
    """Read DNA, RNA or protein sequences, and align them if they need it.

    `source` is a path, "-" for standard input, an open file, or a list of those; Biopython records
    or an alignment; or a {name: letters} dict. `reference` is one sequence in any of these forms.
    """
    sequences = _read(source, {**options, "kind": "sequences"})
    assert isinstance(sequences, Sequences)
    return sequences


def build_tree(data: Data, **options: object) -> Dendrogram | Tree:
    """Do what `phylocah tree` does: distances, tree, supports and root.

    `data` is a path, Biopython records, a {name: letters} dict, an array, or what `read` returns.
    The result is a `Dendrogram` for a plain linkage, and a `Tree` otherwise.
    """
    return _run("tree", data, options)


def cluster(
    data: Data, method: str = "upgma", *, names: Iterable[object] | None = None, **options: object
) -> Dendrogram:
    """Cluster a `DistanceMatrix`, `Points`, `Words`, `Objects` or sequences with one linkage.

    A bare array is a distance matrix, square or condensed, whose items `names` may name.
    """
    linkage_named(method)
    if names is not None and (matrix := convert_matrix(data, names)) is not None:
        data, names = matrix, None
    return _run("tree", data, {"max_missing": 1, **options, "method": method, "names": names})


def distances(data: Data, **options: object) -> DistanceMatrix:
    """Return every distance between sequences, `Points`, `Words` or `Objects`.

    An option for pairs or groups gives what `list_pairs` or `group_distances` would.
    """
    return _run("dist", data, options)


def list_pairs(data: Data, **options: object) -> "PairList":
    """List pairs of samples with their distance, differences and sites compared, with no matrix.

    `max_distance` keeps the near pairs only. With `against`, the pairs are those of one sample
    of each; sequences that are raw, or out of step, are first aligned together. `nearest` keeps
    that many for each sample, the closest first, with their `metadata`.
    """
    return _run("dist", data, {**options, "long": True})


def group_distances(
    data: Data, group_by: str | Mapping[str, str] = "species", **options: object
) -> "GroupDistances":
    """Return the distances within and between groups, each group's nearest, and the barcode gap.

    `group_by` is a column of `metadata`, "species" to take those of the headers, or {name: group}.
    """
    return _run("dist", data, {**options, "group_by": group_by})


def find_clusters(data: Data, **options: object) -> "ClusterTable":
    """Do what `phylocah cluster` does: cluster, then cut by `k`, `elbow` or `threshold`.

    Samples that lack more than `max_missing` of their sites stay unassigned. Under single linkage,
    an incomplete one joins a cluster but never links two. `previous` is an earlier table whose
    numbers are kept.
    """
    return _run("cluster", data, options)


def explain(data: Data | Dendrogram, **options: object) -> "Lesson":
    """Work through sequences, a matrix, points or words step by step, or replay a `Dendrogram`.

    `method` is a linkage, "nj" or "bionj". With `k`, the lesson ends on that many clusters. `lang`
    is "fr" or "en", the locale's by default. Above 20 items, only the first and last steps show.
    """
    return _run("explain", data, options)


def draw(tree: "AnyTree", path: PathLike | None = None, **options: object) -> Picture | None:
    """Draw a tree as SVG, PNG or PDF; with `k`, `threshold` or `elbow`, cut and coloured.

    With no path, return the picture, which a notebook shows.
    """
    if path is not None:
        _run("draw", [tree], {**options, "outputs": path})
        return None
    with TemporaryDirectory() as folder:
        draw(tree, file := Path(folder, "tree.svg"), **options)
        return Picture(file.read_text(encoding="utf-8"))


def compare(
    first: "AnyTree", second: "AnyTree", rooted: bool = False, **options: object
) -> "Comparison":
    """Compare the splits of two trees on the tips that they share, or their clades if `rooted`."""
    return _run("compare", [first, second], {**options, "rooted": rooted})


def _run(verb: str, data: object, options: Mapping[str, object]) -> Any:
    with speaking(options.get("lang")):
        return perform(Request(verb, options), data).result


def _read(data: Data, options: Mapping[str, object]) -> Items:
    with speaking(options.get("lang")), limit_resources(request := Request("read", options)):
        chosen = select_items(read_input(data, request), request)
        check_kind(chosen.kind, request)
        return mask_items(align_items(chosen, request), chosen, request)
