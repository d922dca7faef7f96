"""Choose among the kinds of table."""

from collections.abc import Mapping

from phylocah.errors import PhylocahError
from phylocah.io.tables import points_reader, profiles_reader, words_reader
from phylocah.io.tables.distances import matrix_reader, pairs_reader
from phylocah.io.tables.table import Doubt, Table
from phylocah.io.text import Source

# The texts of the cells tell the first three, before the last two take them for numbers.
READERS = {
    "profiles": profiles_reader.READER,
    "pairs": pairs_reader.READER,
    "words": words_reader.READER,
    "matrix": matrix_reader.READER,
    "points": points_reader.READER,
}
_READING = {"similarity": ("pairs", "matrix"), "half": ("pairs", "matrix")}
_READING |= dict.fromkeys(("columns", "transpose"), ("points",))
_MEASURING = {
    "profiles": {"model", "gamma", "gaps", "min_coverage", "min_overlap", "undefined"},
    "words": {"metric"},
    "points": {"metric", "standardize", "weights"},
}


def choose_table_kind(
    source: Source, options: Mapping[str, object], kind: str | None = None
) -> tuple[str, Table]:
    """Return the name of a table's kind, and the table that `READERS[name].read` takes.

    `options` are those that the user gave, of reading and of measuring, by Python's keywords and
    with their values. `kind` is the user's, if they named one.
    """
    if kind := kind or next((k for k in READERS if READERS[k].announces(source.head)), None):
        return kind, Table(source)
    asked = [name for name in READERS if any(name in _READING.get(o, ()) for o in options)]
    table = Table(source, guessed=not asked)
    try:
        for name in asked[:-1] if asked else READERS:
            if READERS[name].shows(table):
                return name, table
    except Doubt as doubt:
        suited = [k for k in doubt.kinds if k in asked or options.keys() & _MEASURING.get(k, ())]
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
