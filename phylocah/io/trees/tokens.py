"""The words, marks and comments of Newick and NEXUS, and errors that say where they stand."""

import re
from collections.abc import Iterator

from phylocah.errors import PhylocahError

_QUOTED = r"""(?P<quoted>'(?:[^']++|'')*+'|"[^"]*+")"""
_OTHERS = r"(?P<comment>\[)|(?P<other>.)"
# A bare name in Newick may hold spaces.
_NAME = r"""[^(),:;\[\]'"\s][^(),:;\[\]\n\r]*+"""
NEWICK = re.compile(rf"\s*+(?:(?P<mark>[(),:;])|(?P<word>{_NAME})|{_QUOTED}|{_OTHERS})")
NEXUS = re.compile(rf"\s*+(?:(?P<mark>[,;=])|{_QUOTED}|(?P<word>[^,;=\[\s]++)|{_OTHERS})")
_BRACKET = re.compile(r"[\[\]]")


class Tokens:
    """Stands on one token, whose `kind` is its mark, "word", "quoted", "other" or "end"."""

    def __init__(self, text: str, grammar: re.Pattern[str]) -> None:
        self.text = text
        self.grammar = grammar  # for the tokens after this one
        self.kind, self.value, self.place, self._end = "", "", 0, 0
        self.comments: list[str] = []  # those passed since they were last taken
        self.take()

    @property
    def at_name(self) -> bool:
        return self.kind in ("word", "quoted")

    def take(self) -> str:
        """Return this token's text, and move to the next."""
        taken = self.value
        while found := self.grammar.match(self.text, self._end):
            kind = found.lastgroup or ""
            value, (self.place, self._end) = found[kind], found.span(kind)
            if kind == "mark":
                self.kind = self.value = value
            elif kind == "quoted":
                self.kind, self.value = kind, value[1:-1].replace(2 * value[0], value[0])
            elif kind == "comment":
                self._skip_comment()
                continue
            else:
                self.kind, self.value = kind, value.rstrip()
            return taken
        self.kind, self.value, self.place = "end", "", len(self.text.rstrip())
        return taken

    def take_names(self) -> list[str]:
        names = []
        while self.at_name:
            names.append(self.take())
        return names

    def take_command(self) -> list[str]:
        """Return all that is left before the next ';'."""
        words = []
        while self.kind not in (";", "end"):
            words.append(self.take())
        return words

    def take_comments(self) -> list[str]:
        comments, self.comments = self.comments, []
        return comments

    def skip_command(self) -> None:
        self.take_command()
        self.take_comments()
        while self.kind == ";":
            self.take()

    def walk_commands(self) -> Iterator[tuple[str, str]]:
        """Yield the block and the first word of each command of NEXUS, and skip what is left."""
        block = self.take()  # "#NEXUS"
        while self.kind != "end":
            command = self.take().lower() if self.at_name else ""
            if command == "begin":
                block = self.take().lower()
            yield block, command
            self.skip_command()

    def error(self, *codes: str) -> PhylocahError:
        """Return these messages, with this token and its place as their fields."""
        line = self.text.count("\n", 0, self.place) + 1
        column = self.place - self.text.rfind("\n", 0, self.place)
        return PhylocahError(*codes, found=self.value, line=line, column=column)

    def _skip_comment(self) -> None:
        depth = 0
        for bracket in _BRACKET.finditer(self.text, self.place):
            depth += 1 if bracket[0] == "[" else -1
            if depth == 0:
                self.comments.append(self.text[self._end : bracket.start()])
                self._end = bracket.end()
                return
        raise self.error("trees.open-comment")
