"""Read words: one on each line, or a name and a word."""

import re
import unicodedata

from phylocah.cah.items.matching import loose
from phylocah.cah.items.words import Words
from phylocah.errors import PhylocahError, warn
from phylocah.io.tables.account import Account
from phylocah.io.tables.cells.grid import Row
from phylocah.io.tables.cells.numbers import is_number
from phylocah.io.tables.cells.separators import SPACES
from phylocah.io.tables.header import Evidence
from phylocah.io.tables.table import Reader, Table
from phylocah.io.tables.titles import counts_up, titles_names

_WORDS_TITLE = re.compile(r"(word|mot|string|chaine|text|texte|sequence|seq)s?")
_BITS = re.compile(r"[01]{3,}")


def _shows_words(table: Table) -> Evidence:
    rows = table.grid.sample
    last = [row.cells[-1] for row in rows]
    if max(len(row.cells) for row in rows) > 2:
        return Evidence.NONE
    strings = last[1:] if len(last) > 2 and not is_number(last[0]) else last
    bits = len(set(map(len, strings))) == 1 and all(map(_BITS.fullmatch, strings))
    if bits and any(string[0] == "0" for string in strings):
        return Evidence.SOME
    numbered = [row.first for row in rows if is_number(row.first)]
    are_names = counts_up(numbered) and len(rows[-1].cells) == 2
    numeric = sum(map(is_number, last)) + (0 if are_names else len(numbered))
    return Evidence.SURE if numeric == 0 or 4 * numeric <= len(rows) > 4 else Evidence.NONE


def _read_words(table: Table) -> Words:
    """Return the strings. Unasked they must be plain words, or any text would give a tree."""
    rows = [*table.grid.sample, *table.grid.later]
    if table.grid.separator == SPACES:
        # "A chat" is a name and a word, but "Homo sapiens" is one string.
        labels = {row.words[0] for row in rows if len(row.words) == 2}
        are_names = len(labels) == len(rows) and all(
            len(name) == 1 or not name.isalpha() or titles_names(name) for name in labels
        )
        rows = [Row.of(r.line, r.words if are_names else [" ".join(r.cells)]) for r in rows]
    width = max(len(row.cells) for row in rows)
    start = next(place for place, row in enumerate(rows) if len(row.cells) == width)
    first = rows[start]
    is_titled = bool(_WORDS_TITLE.fullmatch(loose(first.cells[-1])))
    has_header = is_titled or (width == 2 and titles_names(first.first))
    account, rows = Account(rows[: start + has_header]), rows[start + has_header :]
    is_unasked = table.guessed and not is_titled
    for row in rows:
        if is_unasked and (has_header or not _is_plain(row.cells[-1])):
            raise PhylocahError("tables.not-words", line=row.line, cell=row.cells[-1])
        if len(row.cells) != min(width, 2):
            raise PhylocahError("tables.not-one-word", line=row.line, count=len(row.cells))
    names = [row.first for row in rows] if width == 2 else None
    words = Words([row.cells[-1] for row in rows], names)
    if is_unasked:
        warn("tables.taken-for-words", words=words.words)
    return account.close(words, "tables.as-words", "")


def _is_plain(word: str) -> bool:
    """Tell letters with their accents, hyphens and apostrophes."""
    return all(unicodedata.category(letter)[0] in "LM" or letter in "-'’" for letter in word)


READER = Reader(_shows_words, _read_words)
