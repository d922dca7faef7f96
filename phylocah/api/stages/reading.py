"""From what the user has to items, as they were given: nothing is aligned or left out yet."""

import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any

from numpy.typing import ArrayLike

from phylocah.api.request.request import Request
from phylocah.api.stages.checking import check_kind, find_unsuited
from phylocah.cah.items.pairs import Items
from phylocah.errors import PhylocahError
from phylocah.io.outputs import check_outputs
from phylocah.io.sequences.folders import expand_folders, is_folder
from phylocah.io.sequences.formats import holds_sequences
from phylocah.io.sequences.reader import gather_records, read_reference
from phylocah.io.sequences.records import SequenceData, is_file
from phylocah.io.text import Source, open_text
from phylocah.seq.alphabets import ALPHABETS
from phylocah.seq.distance.models import check_model, model_named
from phylocah.seq.records import Records
from phylocah.seq.sequences import Sequences

Data = Items | SequenceData | ArrayLike


def read_input(data: Data, request: Request) -> Items:
    """Take whatever the public functions accept. A bare array is a distance matrix."""
    check_model(request.model, request.gamma)
    if (matrix := convert_matrix(data)) is not None:
        data = matrix
    if isinstance(data, Items):
        return _reuse(data, request)
    given: Any = [data] if is_file(data) else data
    is_files = isinstance(given, list | tuple) and bool(given) and all(map(is_file, given))
    kind = _find_asked_kind(given if is_files else (), request)
    if kind:
        check_kind(kind, request, only_reading=True)
    if kind == "genomes":
        from phylocah.io.genomes import list_genomes

        # With a model that is named, no doubt is left about what a folder holds.
        is_sure = is_files and bool(request.model) and any(map(is_folder, given))
        return list_genomes(given, request.per_file or is_sure, request.names)
    files = expand_folders(given) if is_files else []
    if request.save_alignment:  # a folder's files are known only now
        check_outputs([request.save_alignment], [f for f in files if isinstance(f, os.PathLike)])
    if request.concatenate:
        from phylocah.io.sequences.concatenation import read_genes

        return read_genes(files, request.names, ALPHABETS.get(request.alphabet or ""))
    if len(files) != 1:
        return _read_sequences(files or given, request)
    with nullcontext(files[0]) if isinstance(files[0], Source) else open_text(files[0]) as source:
        if kind == "sequences" or (not kind and holds_sequences(source)):
            return _read_sequences(source, request)
        return _read_table(source, request)


def _reuse(items: Items, request: Request) -> Items:
    """Sequences are read again if options say how; for other objects, those come too late."""
    check_kind(items.kind, request, only_reading=True)
    late = [
        option.name for option, value in request.given() if option.reads and value != option.moot
    ]
    if isinstance(items, Sequences):
        if _find_asked_kind((), request) == "genomes":
            from phylocah.io.genomes import list_genomes

            return list_genomes(dict(zip(items.names, items.texts(), strict=True)))
        return _read_sequences(items, request) if late or request.against else items
    if late:
        raise PhylocahError("jobs.already-read", option=late[0])
    return items


def _find_asked_kind(files: Sequence[object], request: Request) -> str | None:
    """Return the kind that the options or a folder call for, if the content is not to decide."""
    if request.kind or request.concatenate:
        return request.kind or "sequences"
    is_mash = request.model and "genomes" in model_named(request.model).suits
    if is_mash or any(option.kinds == "genomes" for option, _ in request.given()):
        return "genomes"
    if not any(map(is_folder, files)):
        return None
    for option in ("model", "reference", "mask", "trim_ends", "save_alignment"):
        if option in request.values:
            are_genes = not (request.reference or request.mask or request.trim_ends)
            raise PhylocahError("jobs.folder-of-genomes", are_genes and "jobs.join", option=option)
    return "genomes"


def _read_sequences(source: SequenceData | Source | Sequences, request: Request) -> Records:
    if request.reference and request.align == "never":
        raise PhylocahError("jobs.reference-forbidden")
    mask = None
    if request.mask:
        from phylocah.io.sequences.bed import read_bed

        mask = read_bed(request.mask)
    needs_text = request.align in ("always", "anyway") or request.save_alignment
    try:
        return gather_records(
            source,
            request.names,
            ALPHABETS.get(request.alphabet or ""),
            reference=None if request.reference is None else read_reference(request.reference),
            mask=mask,
            trim_ends=request.trim_ends,
            may_pack=not needs_text and request.reference is None,
        )
    except PhylocahError as error:
        if error.code == "items.duplicate-names" and isinstance(source, list) and source[1:]:
            error.more += ("jobs.join", "jobs.one-sample-a-file")
        raise


def _read_table(source: Source, request: Request) -> Items:
    from phylocah.io.tables.recognition import READERS, choose_table_kind

    possible, suited = (
        {k for k in READERS if not find_unsuited(k, request, only_reading=only)}
        for only in (True, False)
    )
    kind, table = choose_table_kind(source, request.values, possible, suited)
    check_kind(kind, request, only_reading=True)
    return READERS[kind].read(table)


def convert_matrix(data: Any, given_names: Iterable[object] | None = None) -> Items | None:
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

    return DistanceMatrix(data, names if given_names is None else given_names)
