"""Choose among the kinds of table."""

from collections.abc import Mapping
from dataclasses import replace

from phylocah.errors import PhylocahError
from phylocah.io.tables import points_reader, profiles_reader, words_reader
from phylocah.io.tables.distances import matrix_reader, pairs_reader
from phylocah.io.tables.header import Evidence
from phylocah.io.tables.table import Table
from phylocah.io.text import Source

READERS = {
    "profiles": profiles_reader.READER,
    "pairs": pairs_reader.READER,
    "words": words_reader.READER,
    "matrix": matrix_reader.READER,
    "points": points_reader.READER,
}
# The first sign that a table shows decides. The texts of its cells come before their numbers.
_SIGNS = [(kind, reader.shows) for kind, reader in READERS.items()]
_SIGNS.insert(-1, ("profiles", profiles_reader.weigh_whole_numbers))
_DOUBTS = {
    "profiles": "tables.maybe-profiles",
    "pairs": "tables.maybe-pairs",
    "words": "tables.maybe-words",
    "matrix": "tables.maybe-matrix",
}


def choose_table_kind(
    source: Source, options: Mapping[str, object], possible: set[str], suited: set[str]
) -> tuple[str, Table]:
    """Return the name of a table's kind, and the table that `READERS[name].read` takes.

    `options` are those that the user gave, by Python's keywords. Those that say how to read leave
    the `possible` kinds, and a doubt goes to the kind that is `suited` to all of them.
    """
    # The first lines of a sheet announce no program's format.
    table = Table(source if source.sheet is None else replace(source, head=""), options)
    announced = (kind for kind, reader in READERS.items() if reader.announces(table.source.head))
    if kind := str(options.get("kind") or next(announced, "")):
        return kind, table
    if table.holds_counts:  # which may look like anything else
        return "points", table
    signs = [sign for sign in _SIGNS if sign[0] in (possible or READERS)]
    for kind, shows in signs:
        if len(signs) < len(_SIGNS) and kind == signs[-1][0]:
            return kind, table
        if (evidence := shows(table)) is Evidence.SURE:
            return kind, table
        if evidence is Evidence.SOME:
            if len(settled := suited & {kind, "points"}) != 1:
                raise PhylocahError(_DOUBTS[kind], "tables.or-points")
            return settled.pop(), table
    raise PhylocahError("tables.one-line-of-numbers")
