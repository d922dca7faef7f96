"""The table of the kinds of input. The help reads it, so each row loads its reader only to read."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from phylocah.errors import PhylocahError

if TYPE_CHECKING:
    from phylocah.cah.items.pairs import Items, Screen
    from phylocah.io.outputs import PathLike
    from phylocah.io.tables.table import Reader, Table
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
    # How it is recognised: by its first lines, which stay unread, or else by its cells.
    by_head: Callable[["Source"], bool] = lambda source: False
    by_cells: Callable[["Table"], bool] = lambda table: False


def recognised(source: "Source", options: Collection[str]) -> tuple[Kind, "Source | Table"]:
    """Return the kind of an input, and what that kind is to read. `options` are the user's.

    The first row with evidence decides. Reading options leave only the rows that take them, and
    a doubt between two rows goes to the one that takes the options, or else to the user.
    """
    for kind in KINDS.values():
        if kind.by_head(source):
            return kind, source
    from phylocah.io.tables.table import Doubt, Table

    tables = [kind for kind in KINDS.values() if not kind.several]
    asked = [kind for kind in tables if set(options) & set(kind.reading)]
    table = Table(source, guessed=not asked)
    try:
        for kind in asked[:-1] if asked else tables:
            if kind.by_cells(table):
                return kind, table
    except Doubt as doubt:
        both = [KINDS[name] for name in doubt.kinds]
        suited = [kind for kind in both if set(options) & {*kind.reading, *kind.measuring}]
        if len(suited) != 1:
            raise
        table.guessed = False
        return suited[0], table
    if not asked:
        raise PhylocahError(
            "only one of its lines has numbers; give sequences, a distance matrix, or a point "
            "on each line"
        )
    return asked[-1], table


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


def _profiles() -> "Reader":
    from phylocah.io.tables.profiles_reader import READER

    return READER


def _pairs() -> "Reader":
    from phylocah.io.tables.pairs_reader import READER

    return READER


def _words() -> "Reader":
    from phylocah.io.tables.words_reader import READER

    return READER


def _matrix() -> "Reader":
    from phylocah.io.tables.matrix_reader import READER

    return READER


def _points() -> "Reader":
    from phylocah.io.tables.points_reader import READER

    return READER


def _table(
    name: str, reader: Callable[[], "Reader"], reading: tuple[str, ...], measuring: tuple[str, ...]
) -> Kind:
    def read(given: "Source | Table", screen: "Screen", **options: Any) -> "Items":
        from phylocah.io.tables.table import Table

        items = reader().read(given if isinstance(given, Table) else Table(given), **options)
        screen(items)
        return items

    return Kind(
        name,
        read,
        reading,
        measuring,
        by_head=lambda source: reader().announces(source.head),
        by_cells=lambda table: reader().shows(table),
    )


_OF_DISTANCES = ("similarity", "half")
_OF_GENOMES = ("per_file", "kmer_size", "sketch_size", "names", "choose")
_OF_SEQUENCES: tuple[str, ...] = ("alphabet", "align", "names", "save_alignment", "undefined")
_OF_SEQUENCES += ("reference", "mask", "trim_ends", "concatenate", "choose", "against")
KINDS = {
    kind.name: kind
    for kind in (
        Kind("sequences", _sequences, _OF_SEQUENCES, OVER_SITES, True, by_head=_holds_sequences),
        Kind("genomes", _genomes, _OF_GENOMES, OVER_SITES, True),  # a folder, or on request
        # The texts of the cells tell these three, before the last two take them for numbers.
        _table("profiles", _profiles, (), OVER_SITES),
        _table("pairs", _pairs, _OF_DISTANCES, ()),
        _table("words", _words, (), ("metric",)),
        _table("matrix", _matrix, _OF_DISTANCES, ()),
        _table("points", _points, ("columns", "transpose"), ("metric", "standardize", "weights")),
    )
}
