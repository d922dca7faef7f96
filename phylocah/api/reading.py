"""From what the user has to items."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from phylocah.cah.items.pairs import Items, Screen
from phylocah.errors import PhylocahError, chosen
from phylocah.io.kinds import KINDS, Kind, recognised
from phylocah.io.outputs import PathLike
from phylocah.io.sequences.folders import files_among, is_folder
from phylocah.io.sequences.records import SequenceData
from phylocah.io.text import opened
from phylocah.seq.checks.faults import SEVERAL_FILES
from phylocah.seq.distance.models import model_named

_OF_GENES = ("alphabet", "align", "names", "save_alignment", "undefined", "choose")
_OF_ALIGNMENTS = {"save_alignment", "reference", "mask", "trim_ends"}


class Files(NamedTuple):
    """Files that are still to be read, so that a job's checks can come first."""

    paths: tuple[PathLike, ...]
    options: Mapping[str, Any]  # those of `read`
    screen: Screen = lambda items: None


Data = Items | Files | SequenceData | ArrayLike


def read(*paths: PathLike, kind: str | None = None, **options: Any) -> Items:
    """Return what files hold: `Sequences`, `Profiles`, a `DistanceMatrix`, `Points` or `Words`.

    The content decides, unless `kind` names one as `--input-kind` does. `similarity` says whether
    a matrix holds similarities. Sequences may come in several files, and take the options of
    `read_sequences`; with `concatenate`, each file is one gene.

    A folder, or files with `per_file`, gives the `Sketches` of one genome a file, and
    `kind="genomes"` those of one genome a record. `kmer_size` and `sketch_size` set their sizes.
    """
    return as_items(Files(paths, {"kind": kind, **options}), lambda items: None)


def as_items(data: Any, screen: Screen, **settings: Any) -> Items:
    """Take whatever the public functions accept. A bare array is a distance matrix.

    `settings` are measuring options that also bear on reading. `measuring` among them names all
    those that the user gave, which may settle a doubt about the kind.
    """
    if _is_path(data):
        data = [data]
    if isinstance(data, list | tuple) and data and all(map(_is_path, data)):
        data = Files(tuple(data), {})
    if isinstance(data, Files):
        return _read(data, screen, settings)
    if (matrix := _as_matrix(data)) is not None:
        data = matrix
    elif hasattr(data, "to_csv"):
        return _read(Files((data,), {}), screen, settings)
    if not isinstance(data, Items):
        kind = KINDS["genomes" if _is_for_genomes(settings.get("model")) else "sequences"]
        return kind.read(data, screen, **_taken(kind, settings))
    screen(data)
    return data


def settings_like(items: Items) -> dict[str, Any]:
    """Return the `settings` that read other input so that it can be compared with these."""
    from phylocah.seq.sketches.samples import Sketches

    if not isinstance(items, Sketches):
        return {}
    return {"model": "mash", "kmer_size": items.kmer_size, "sketch_size": items.sites}


def refuse_options(given: Iterable[str], taken: Iterable[str], items: Items) -> None:
    if unsuited := [name for name in given if name not in taken]:
        raise PhylocahError(
            f"--{unsuited[0].replace('_', '-')} does not apply to this input "
            f"({items.description}); leave it out, or set --input-kind"
        )


def _read(files: Files, screen: Screen, settings: Mapping[str, Any]) -> Items:
    options = {name: value for name, value in files.options.items() if value is not None}
    for flag in ("per_file", "concatenate", "transpose"):
        if not options.get(flag):
            options.pop(flag, None)
    kind = _asked_kind(files.paths, options.pop("kind", ""), options, settings.get("model"))
    if _is_for_genomes(settings.get("model")) and any(map(is_folder, files.paths)):
        settings = {**settings, "per_file": True}  # no doubt is left about the folder

    # What these ask for holds of every other kind: it is not aligned, and has no similarities.
    moot = (("align", "never"), ("similarity", False))
    given = [name for name in options if (name, options[name]) not in moot]
    if kind and not kind.several:
        _refuse_those_of_other_kinds(given, kind)

    def screens(items: Items) -> None:
        refuse_options(given, KINDS[items.kind].reading, items)
        files.screen(items)
        screen(items)

    if "concatenate" in options:
        return _concatenated(files.paths, screens, settings, options)
    with ExitStack() as stack:
        source: Any = list(files.paths)
        if kind is not KINDS["genomes"]:  # which opens its files itself, maybe twice
            source = files_among(source) if all(map(_is_path, source)) else source
            if len(source) == 1:
                source = stack.enter_context(opened(source[0]))
                if kind is None:
                    kind, source = recognised(source, [*given, *settings.get("measuring", ())])
        if kind is None or (isinstance(source, list) and not kind.several):
            kind = KINDS["sequences"]
        try:
            return kind.read(source, screens, **_taken(kind, {**settings, **options}))
        except PhylocahError as error:
            several = isinstance(source, list) and len(source) > 1 and "per_file" not in options
            if several and str(error).startswith("duplicate name"):
                raise PhylocahError(f"{error}, or {SEVERAL_FILES}") from None
            raise


def _refuse_those_of_other_kinds(options: Iterable[str], kind: Kind) -> None:
    for name in options:
        takers = [row.name for row in KINDS.values() if name in row.reading]
        if takers and kind.name not in takers:
            raise PhylocahError(
                f"--{name.replace('_', '-')} is for {' or '.join(takers)} input, not {kind.name}; "
                "leave it out"
            )


def _asked_kind(
    paths: Iterable[PathLike], name: str, options: Mapping[str, Any], model: str | None
) -> Kind | None:
    """Return the kind that the options or a folder call for, if the content is not to decide."""
    if name:
        return chosen(name, KINDS, "kind of input")
    if "concatenate" in options:
        return KINDS["sequences"]
    if options.keys() & {"per_file", "kmer_size", "sketch_size"} or _is_for_genomes(model):
        return KINDS["genomes"]
    if any(map(is_folder, paths)):
        unsuited = ["model"] if model else sorted(options.keys() & _OF_ALIGNMENTS)
        if unsuited:
            genes = ""
            if options.keys() <= set(_OF_GENES):
                genes = "--concatenate if each file holds one gene, "
            raise PhylocahError(
                "each file of a folder is taken as one genome, with no alignment, which "
                f"--{unsuited[0].replace('_', '-')} {f'{model} ' if model else ''}needs; use "
                f"--input-kind sequences if each record is one sample, {genes}"
                "or leave that option out"
            )
        return KINDS["genomes"]
    return None


def _concatenated(
    paths: Sequence[PathLike], screen: Screen, settings: Mapping[str, Any], options: dict[str, Any]
) -> Items:
    from phylocah.io.sequences.concatenation import concatenated

    if unsuited := sorted(options.keys() - {"concatenate", *_OF_GENES}):
        raise PhylocahError(
            f"--{unsuited[0].replace('_', '-')} does not go with --concatenate; leave one out"
        )
    given = {**settings, **options}
    return concatenated(paths, screen, **{name: given[name] for name in _OF_GENES if name in given})


def _taken(kind: Kind, options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in kind.reading}


def _is_for_genomes(model: str | None) -> bool:
    return model is not None and "genomes" in model_named(model).suits


def _is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def _as_matrix(data: Any) -> Items | None:
    """Return an array, or a matrix of pandas, Biopython or scikit-bio, as ours."""
    names, numbers = None, hasattr(data, "dtype")
    if hasattr(data, "condensed_form"):
        data, names, numbers = data.condensed_form(), data.ids, True
    elif hasattr(data, "format_phylip"):
        data, names, numbers = [data[name] for name in data.names], data.names, True
    elif hasattr(data, "to_csv"):  # with labels that match nothing, it is read as a file would be
        counts, names = (
            data.index.tolist() == list(range(len(data))),
            getattr(data, "columns", None),
        )
        numbers = data.to_numpy().dtype.kind in "fiu" and (counts or data.index.equals(names))
        if numbers and names is not None:
            numbers = len(data) == len(names) and not data.to_numpy().diagonal().any()
    elif isinstance(data, list | tuple) and data:
        numbers = hasattr(data[0], "dtype") or isinstance(data[0], list | tuple | int | float)
    if not numbers:
        return None
    from phylocah.cah.items.matrix import DistanceMatrix

    return DistanceMatrix(data, names)
