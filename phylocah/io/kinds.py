"""The table of the kinds of input. The help reads it, so each row loads its reader only to read."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from phylocah.cah.items.pairs import Items, Screen
    from phylocah.io.outputs import PathLike
    from phylocah.io.tables.table import Table
    from phylocah.io.text import Source

OVER_SITES = ("model", "gamma", "gaps", "min_coverage", "min_overlap", "undefined")


@dataclass(frozen=True)
class Kind:
    name: str
    # Takes an open input, or paths if it reads `several`; a screen; and the options of `reading`.
    read: Callable[..., "Items"]
    reading: tuple[str, ...] = ()
    measuring: tuple[str, ...] = ()
    several: bool = False


def recognised(source: "Source", options: Collection[str]) -> tuple[Kind, "Source | Table"]:
    """Return the kind of an input, and what that kind is to read. `options` are the user's."""
    if _holds_sequences(source):
        return KINDS["sequences"], source
    from phylocah.io.tables.recognition import choose_table_kind

    name, table = choose_table_kind(source, dict.fromkeys(options))
    return KINDS[name], table


def _holds_sequences(source: "Source") -> bool:
    from phylocah.io.sequences.formats import holds_sequences

    return holds_sequences(source)


def _sequences(source: "Source | Sequence[PathLike]", screen: "Screen", **options: Any) -> "Items":
    from phylocah.io.sequences.reader import sequences_in

    return sequences_in(source, screen, **options)


def _genomes(source: "Source | Sequence[PathLike]", screen: "Screen", **options: Any) -> "Items":
    from phylocah.io.genomes import list_genomes, sketch_genomes

    listed = list_genomes(source, options.get("per_file", False), options.get("names", "auto"))
    if choose := options.get("choose"):
        listed = listed.take(choose(listed.names))
    if listed.known:
        screen(listed)
    genomes = sketch_genomes(listed, options.get("kmer_size"), options.get("sketch_size"))
    if not listed.known:
        screen(genomes)
    return genomes


def _table(name: str, reading: tuple[str, ...], measuring: tuple[str, ...]) -> Kind:
    def read(given: "Source | Table", screen: "Screen", **options: Any) -> "Items":
        from phylocah.io.tables.recognition import READERS
        from phylocah.io.tables.table import Table

        items = READERS[name].read(given if isinstance(given, Table) else Table(given), **options)
        screen(items)
        return items

    return Kind(name, read, reading, measuring)


_OF_DISTANCES = ("similarity", "half")
_OF_GENOMES = ("per_file", "kmer_size", "sketch_size", "names", "choose")
_OF_SEQUENCES: tuple[str, ...] = ("alphabet", "align", "names", "save_alignment", "undefined")
_OF_SEQUENCES += ("reference", "mask", "trim_ends", "concatenate", "choose", "against")
KINDS = {
    kind.name: kind
    for kind in (
        Kind("sequences", _sequences, _OF_SEQUENCES, OVER_SITES, True),
        Kind("genomes", _genomes, _OF_GENOMES, OVER_SITES, True),  # a folder, or on request
        _table("profiles", (), OVER_SITES),
        _table("pairs", _OF_DISTANCES, ()),
        _table("words", (), ("metric",)),
        _table("matrix", _OF_DISTANCES, ()),
        _table("points", ("columns", "transpose"), ("metric", "standardize", "weights")),
    )
}
