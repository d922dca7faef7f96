"""Read words: one on each line, or a name and a word."""

import re
import unicodedata

from phylocah.cah.items.matching import loose
from phylocah.cah.items.words import Words
from phylocah.errors import PhylocahError, counted, quoted, warn
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import is_number
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.header import leave_out
from phylocah.io.tables.table import Reader, Table
from phylocah.io.tables.titles import titles_names

_WORDS_TITLE = re.compile(r"(word|mot|string|chaine|text|texte|sequence|seq)s?")
_BITS = re.compile(r"[01]{3,}")


def _shows_words(table: Table) -> bool:
    rows = table.grid.sample
    last = [row.cells[-1] for row in rows]
    if max(len(row.cells) for row in rows) > 2:
        return False
    strings = last[1:] if len(last) > 2 and not is_number(last[0]) else last
    bits = len(set(map(len, strings))) == 1 and all(map(_BITS.fullmatch, strings))
    if bits and any(string[0] == "0" for string in strings):
        raise PhylocahError(
            f"{quoted(strings, 2)} could be words or numbers; "
            "say which with --input-kind words or --input-kind points"
        )
    numbered = [row.first for row in rows if is_number(row.first)]
    counting = numbered == [str(k + 1) for k in range(len(numbered))] and len(rows[-1].cells) == 2
    numeric = sum(is_number(cell) for cell in last) + (0 if counting else len(numbered))
    return 4 * numeric <= len(rows) and (numeric == 0 or len(rows) > 4)


def _words_of(table: Table) -> Words:
    """Return the strings. Unasked they must be plain words, or any text would give a tree."""
    grid, asked = table.grid, not table.guessed
    rows = [*grid.sample, *grid.later]
    if grid.separator == SPACES:
        pairs = [" ".join(row.cells).split() for row in rows]
        # "A chat" is a name and a word, but "Homo sapiens" is one string.
        labelled = all(len(pair) == 2 for pair in pairs) and all(
            len(name) == 1 or not name.isalpha() or titles_names(name) for name, _ in pairs
        )
        labelled &= len({pair[0] for pair in pairs if pair}) == len(pairs)
        rows = [
            Row.of(row.line, pair if labelled else [" ".join(row.cells)])
            for row, pair in zip(rows, pairs, strict=True)
        ]
    width = max(len(row.cells) for row in rows)
    start = next(place for place, row in enumerate(rows) if len(row.cells) == width)
    leave_out(rows[:start], "above the table")
    first = rows[start]
    titled = _WORDS_TITLE.fullmatch(loose(first.cells[-1]))
    if titled or (width == 2 and titles_names(first.first)):
        if not (asked or titled):
            raise _not_words(f"its column {quoted(first.cells[1:])} holds no numbers")
        leave_out([first], "which is a header")
        start += 1
    for row in rows[start:]:
        if not (asked or titled or _is_plain(row.cells[-1])):
            raise _not_words(f"line {row.line:,} ({quoted(row.cells[-1:])}) is not a plain word")
        if len(row.cells) != min(width, 2):
            raise PhylocahError(
                f"line {row.line:,} has {counted(len(row.cells), 'cell')}; a list of words has "
                "one word on each line, or on each a name and a word"
            )
    names = [row.first for row in rows[start:]] if width == 2 else None
    words = Words([row.cells[-1] for row in rows[start:]], names)
    if not (asked or titled):
        warn(f"it holds only words, so their spelling is compared: {quoted(words.words, 3)}")
    return words


def _is_plain(word: str) -> bool:
    """Tell letters with their accents, hyphens and apostrophes."""
    return all(unicodedata.category(letter)[0] in "LM" or letter in "-'’" for letter in word)


def _not_words(reason: str) -> PhylocahError:
    return PhylocahError(
        f"it holds no sequences, distances or points, and {reason}; "
        "to compare its texts letter by letter, use --input-kind words"
    )


READER = Reader(_shows_words, _words_of)
