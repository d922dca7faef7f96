"""Find the matrices of a NEXUS file, whether of letters or of distances."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from phylocah.errors import PhylocahError
from phylocah.io.trees.tokens import NEXUS, Tokens

Line = tuple[int, list[str]]  # its number and its words


class Matrix(NamedTuple):
    block: str
    taxa: list[str]
    form: str  # what DIMENSIONS and FORMAT say
    lines: Iterator[Line]

    def setting(self, key: str) -> str:
        """Return the last value of a key, "yes" if it stands alone, or "" if it is absent."""
        if re.search(rf"(?i)\b(?:no{key}\b|{key} = no\b)", self.form):
            return "no"
        values = re.findall(rf"(?i)\b{key}d?\b(?: = (\S+))?", self.form)
        return (values[-1] or "yes") if values else ""

    @property
    def is_interleaved(self) -> bool:
        return self.setting("interleave") not in ("", "no")

    @property
    def size(self) -> int:
        return int(count[:7]) if (count := self.setting("ntax")).isdecimal() else len(self.taxa)


def find_matrices(text: str) -> Iterator[Matrix]:
    """Yield each matrix, whose lines must be read before the next is asked for."""
    tokens, taxa, form = Tokens(text, NEXUS), list[str](), ""
    for block, command in tokens.walk_commands():
        if command == "matrix":
            yield Matrix(block, taxa, form, _read_lines(tokens))
        elif command == "begin":
            form = ""
        elif command == "taxlabels":
            taxa = tokens.take_command()
        elif command in ("dimensions", "format"):
            form = " ".join([form, *tokens.take_command()])


def _read_lines(tokens: Tokens) -> Iterator[Line]:
    number, place, words = 1, 0, list[str]()
    while tokens.kind != ";":
        if tokens.kind == "end":
            raise PhylocahError("sequences.cut-short", format="NEXUS", end=";")
        if (ends := tokens.text.count("\n", place, tokens.place)) and words:
            yield number, words
            words = []
        number, place = number + ends, tokens.place
        words.append(tokens.take())
    if words:
        yield number, words
