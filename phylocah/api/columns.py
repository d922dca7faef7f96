"""The columns of metadata that a user names."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from phylocah.api.look import Look
from phylocah.cah.items.matching import NameIndex
from phylocah.cah.items.names import checked_names
from phylocah.errors import PhylocahError, quoted


def column_of(look: Look, wanted: str, names: Sequence[str]) -> tuple[str, dict[str, str]]:
    """Return a column's title, and its value for each name that has one.

    Where the metadata has no column "species", the headers of the sequences give it.
    """
    metadata = look.get("metadata") or {}
    if (place := NameIndex(list(metadata)).find(wanted)) is not None:
        return list(metadata.items())[place]
    offer = f"it has {quoted(metadata, 20)}" if metadata else "give a table with --metadata"
    if wanted.lower() != "species":
        raise PhylocahError(f"the metadata has no column {wanted!r}; {offer}")
    from phylocah.io.sequences.headers import species_of

    headers = checked_names(names, len(names)).headers
    found = {name: species_of(header) for name, header in zip(names, headers, strict=True)}
    if not any(found.values()):
        raise PhylocahError(
            f"found no species in the headers ({quoted(headers, 2)}), and the metadata has no "
            f"such column; {offer}"
        )
    return "species", {name: species for name, species in found.items() if species}


def coloured_columns(look: Look, names: Sequence[str]) -> dict[str, dict[str, str]]:
    """Return those of `colour_by`, or else the first of metadata that is given for nothing else."""
    wanted = look.get("colour_by") or ()
    if not (wanted or look.get("label_by") or look.get("group_by")):
        wanted = list(look.get("metadata") or ())[:1]
    titles = [wanted] if isinstance(wanted, str) else wanted
    return dict(column_of(look, title, names) for title in titles)


def metadata_for(metadata: Any, names: Sequence[str]) -> dict[str, dict[str, str]]:
    """Return metadata as `read_metadata` does, given that, a file's path or a DataFrame."""
    if metadata is None or isinstance(metadata, Mapping):
        return dict(metadata or {})
    if not isinstance(metadata, str | os.PathLike) and not hasattr(metadata, "to_csv"):
        raise PhylocahError(
            f"cannot take metadata from {type(metadata).__name__}; give a file's path, a "
            "DataFrame, or {column: {name: value}}"
        )
    from phylocah.io.tables.metadata import read_metadata

    return read_metadata(metadata, names)
