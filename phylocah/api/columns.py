"""The columns of metadata that a user names."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from phylocah.api.request.request import Request
from phylocah.cah.items.matching import NameIndex
from phylocah.cah.items.names import checked_names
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

    Where the metadata has no column "species", the headers of the sequences give it.
    """
    metadata = metadata or {}
    if (place := NameIndex(list(metadata)).find(wanted)) is not None:
        return list(metadata.items())[place]
    offer = "jobs.columns-are" if metadata else "jobs.give-metadata"
    if wanted.lower() != "species":
        raise PhylocahError("jobs.no-such-column", offer, wanted=wanted, titles=list(metadata))
    from phylocah.io.sequences.headers import species_of

    headers = checked_names(names, len(names)).headers
    found = {name: species_of(header) for name, header in zip(names, headers, strict=True)}
    if not any(found.values()):
        raise PhylocahError("jobs.no-species", offer, headers=headers, titles=list(metadata))
    return "species", {name: species for name, species in found.items() if species}


def find_coloured_columns(request: Request, names: Sequence[str]) -> Columns:
    """Return those of `colour_by`, or else the first of metadata that is given for nothing else."""
    titles = list(request.colour_by)
    if not (titles or request.label_by or request.group_by):
        titles = list(request.metadata or ())[:1]
    return dict(find_column(request.metadata, title, names) for title in titles)
