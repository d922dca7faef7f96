"""Choose among the kinds of table."""

from collections.abc import Mapping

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

# The kinds that take each option. One that says how to read rules out the others, and one that
# says how to measure settles a doubt.
_TAKERS = {
    **dict.fromkeys(("similarity", "half"), ("pairs", "matrix")),
    **dict.fromkeys(("columns", "header", "standardize", "weights"), ("points",)),
    **dict.fromkeys(("model", "gamma", "gaps", "min_coverage", "min_overlap"), ("profiles",)),
    "undefined": ("profiles",),
    "transpose": ("profiles", "points"),
    "metric": ("words", "points"),
}
_READING = {"similarity", "half", "columns", "header", "transpose"}


def choose_table_kind(
    source: Source, options: Mapping[str, object], kind: str | None = None
) -> tuple[str, Table]:
    """Return the name of a table's kind, and the table that `READERS[name].read` takes.

    `options` are those that the user gave, of reading and of measuring, by Python's keywords and
    with their values. `kind` is the user's, if they named one.
    """
    table = Table(source, options, guessed=not kind)
    if kind := kind or next((k for k in READERS if READERS[k].announces(source.head)), None):
        return kind, table
    if table.holds_counts:  # which may look like anything else
        return "points", table
    given = {option: _TAKERS[option] for option in options if option in _TAKERS}
    # To say that there are no similarities is true of every kind.
    reading = given.keys() & _READING - ({"similarity"} if not options.get("similarity") else set())
    possible = set(READERS).intersection(*map(given.__getitem__, reading))
    suited = possible.intersection(*given.values())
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
