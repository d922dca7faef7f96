"""The columns of metadata that a user names."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from phylocah.api.formats import TREE_FILE
from phylocah.api.request.request import Request
from phylocah.cah.items.matching import NameIndex, pair_names
from phylocah.cah.items.names import check_names
from phylocah.errors import PhylocahError

Columns = dict[str, dict[str, str]]  # title -> name -> value


def load_metadata(metadata: Any, names: Sequence[str]) -> Columns:
    """Return metadata as `read_metadata` does, given that, a file's path or a DataFrame."""
    if metadata is None or isinstance(metadata, Mapping):
        return dict(metadata or {})
    if not isinstance(metadata, str | os.PathLike) and not hasattr(metadata, "to_csv"):
        raise PhylocahError("jobs.metadata-type", type=type(metadata).__name__)
    from phylocah.io.tables.metadata import read_metadata

    return read_metadata(metadata, names)


def attach_metadata(request: Request, named: Any) -> Request:
    """Return the request with its metadata read for the `names` of these items or this result."""
    if request.metadata is None:
        return request
    return request.change(metadata=load_metadata(request.metadata, named.names))


def find_column(
    metadata: Columns | None, wanted: str, names: Sequence[str]
) -> tuple[str, dict[str, str]]:
    """Return a column's title, and its value for each name that has one.

    Where the metadata has no column "species" or "field:3", the sequences' headers give it.
    """
    from phylocah.io.sequences.headers import read_fields

    metadata = metadata or {}
    if (place := NameIndex(list(metadata)).find(wanted)) is not None:
        return list(metadata.items())[place]
    headers = check_names(names, len(names)).headers
    if any(fields := read_fields(wanted, headers)):
        return wanted, {name: cell for name, cell in zip(names, fields, strict=True) if cell}
    offer = "jobs.columns-are" if metadata else "jobs.give-metadata"
    if wanted.lower() != "species":
        by_field = not fields and "|" in headers[0] and "jobs.give-field"
        raise PhylocahError(
            "jobs.no-such-column", offer, by_field, wanted=wanted, titles=list(metadata)
        )
    if not (found := find_species(names)):
        raise PhylocahError("jobs.no-species", offer, headers=headers, titles=list(metadata))
    return "species", found


def find_coloured_columns(request: Request, names: Sequence[str]) -> Columns:
    """Return those of `colour_by`, or else one of metadata that is given for nothing else."""
    titles = list(request.colour_by)
    if request.metadata and not (titles or request.label_by or request.group_by):
        from phylocah.view.style.columns import pick_column

        titles = pick_column(request.metadata, names)
    found = dict(find_column(request.metadata, title, names) for title in titles)
    # A field of the headers has no title of its own for the legend.
    if request.dates in found and request.dates.startswith("field:") and "date" not in found:
        return {"date" if title == request.dates else title: found[title] for title in found}
    return found


def find_label_columns(request: Request, names: Sequence[str]) -> Columns:
    """Return those of `label_by`. Where the metadata has no column "name", the names make one."""
    text, index = request.label_by, NameIndex(list(request.metadata or ()))
    titles = [text] if index.candidates(text) else [title.strip() for title in text.split(",")]
    return dict(
        ("name", dict(zip(names, names, strict=True)))
        if title.lower() == "name" and not index.candidates(title)
        else find_column(request.metadata, title, names)
        for title in filter(None, titles)
    )


def find_labels(request: Request, names: Sequence[str]) -> dict[str, str]:
    """Return what `label_by` shows of each name that has a value in one of its columns."""
    columns = find_label_columns(request, names).values()
    cells = {name: [str(column.get(name, "")).strip() for column in columns] for name in names}
    return {name: " | ".join(filter(None, row)) for name, row in cells.items() if any(row)}


def find_species(names: Sequence[str]) -> dict[str, str]:
    """Return the species of each name whose header gives one."""
    from phylocah.io.sequences.headers import read_species

    headers = zip(names, check_names(names, len(names)).headers, strict=True)
    return {name: species for name, header in headers if (species := read_species(header))}


def find_new_samples(request: Request, names: Sequence[str]) -> frozenset[str]:
    """Return the names that the earlier table or tree of `previous` lacks."""
    if (path := request.previous) is None:
        return frozenset()
    from phylocah.io.tables.metadata import read_rows
    from phylocah.io.trees.reader import read_tree

    if any(Path(path).suffix.lower() in extensions for extensions in TREE_FILE.values()):
        earlier = list(read_tree(Path(path)).names)
    else:
        # With its title, since a plain list has none.
        columns = list(zip(*read_rows(path), strict=True))
        earlier = list(next((cells for cells in columns if cells[0].lower() == "name"), columns[0]))
    known = {*earlier, *pair_names(names, earlier).values()}
    if known.isdisjoint(names):
        raise PhylocahError("view.no-shared-sample", path=str(path), theirs=earlier, ours=names)
    return frozenset(names) - known
