"""The table of the kinds of input. The help reads it, so each row loads its reader only to read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from phylocah.cah.items.pairs import Items, Screen
    from phylocah.io.outputs import PathLike
    from phylocah.io.text import Source

OVER_SITES = ("model", "gamma", "gaps", "min_coverage", "min_overlap", "undefined")


@dataclass(frozen=True)
class Kind:
    name: str
    recognises: Callable[["Source"], bool]  # from its head, leaving its lines unread
    # Takes an open input, or paths if it reads `several`; a screen; and the options of `reading`.
    read: Callable[..., "Items"]
    reading: tuple[str, ...] = ()
    measuring: tuple[str, ...] = ()
    several: bool = False


def _holds_sequences(source: "Source") -> bool:
    from phylocah.io.sequences.formats import holds_sequences

    return holds_sequences(source)


def _sequences(source: "Source | Sequence[PathLike]", screen: "Screen", **options: Any) -> "Items":
    from phylocah.io.sequences.reader import sequences_in

    return sequences_in(source, screen, **options)


def _genomes(source: "Source | Sequence[PathLike]", screen: "Screen", **options: Any) -> "Items":
    from phylocah.io.genomes import genomes_in

    return genomes_in(source, screen, **options)


def read_table(kind: str | None, source: "Source", screen: "Screen", **options: Any) -> "Items":
    """Read a table. With no `kind`, its cells, read once, give the evidence for each."""
    from phylocah.io.tables.reader import table_from

    taken = {name: value for name, value in options.items() if name in _OF_TABLES}
    screen(items := table_from(source, kind=kind, **taken))
    return items


def _table(name: str, *measuring: str) -> Kind:
    return Kind(name, lambda source: False, partial(read_table, name), _OF_TABLES, measuring)


_OF_TABLES = ("similarity", "half", "columns", "transpose")  # their reader says which suit which
_OF_GENOMES = ("per_file", "kmer_size", "sketch_size", "names")
_OF_SEQUENCES: tuple[str, ...] = ("alphabet", "align", "names", "save_alignment", "undefined")
_OF_SEQUENCES += ("reference", "mask", "trim_ends", "concatenate", "against")
KINDS = {
    kind.name: kind
    for kind in (
        Kind("sequences", _holds_sequences, _sequences, _OF_SEQUENCES, OVER_SITES, several=True),
        Kind("genomes", lambda source: False, _genomes, _OF_GENOMES, OVER_SITES, several=True),
        _table("matrix"),
        _table("pairs"),
        _table("profiles", *OVER_SITES),
        _table("points", "metric", "standardize", "weights"),
        _table("words", "metric"),
    )
}
