"""The words, marks and comments of Newick and NEXUS, and errors that say where they stand."""

import re

from phylocah.errors import PhylocahError

_QUOTED = r"""(?P<quoted>'(?:[^']++|'')*+'|"[^"]*+")"""
# A bare name in Newick may hold spaces.
NEWICK = re.compile(
    rf"""\s*+(?:
        (?P<mark>[(),:;]) | {_QUOTED}
      | (?P<word>[^(),:;\[\]'"\s][^(),:;\[\]\n\r]*+)
      | (?P<other>.)
    )""",
    re.VERBOSE,
)
NEXUS = re.compile(rf"\s*+(?:(?P<mark>[,;=])|{_QUOTED}|(?P<word>[^,;=\[\s]++)|(?P<other>.))")
_BRACKET = re.compile(r"[\[\]]")


class Tokens:
    """Stands on one token, whose `kind` is its mark, "word", "quoted", "other" or "end"."""

    def __init__(self, text: str, grammar: re.Pattern[str]) -> None:
        self.text = text
        self.grammar = grammar  # for the tokens after this one
        self.kind, self.value, self.place, self._end = "", "", 0, 0
        self._comments: list[str] = []
        self.take()

    @property
    def at_name(self) -> bool:
        return self.kind in ("word", "quoted")

    def take(self) -> str:
        """Return this token's text, and move to the next."""
        taken = self.value
        while (found := self.grammar.match(self.text, self._end)) and found["other"] == "[":
            self._skip_comment(found.start("other"))
        if found is None:
            self.kind, self.value, self.place = "end", "", len(self.text.rstrip())
            return taken
        kind = str(found.lastgroup)
        value, self.place, self._end = found[kind], found.start(kind), found.end()
        if kind == "quoted":
            self.kind, self.value = kind, value[1:-1].replace(2 * value[0], value[0])
        else:
            self.kind, self.value = value if kind == "mark" else kind, value.rstrip()
        return taken

    def take_comments(self) -> list[str]:
        """Return the comments that were passed since the last call."""
        comments, self._comments = self._comments, []
        return comments

    def error(self, *codes: str) -> PhylocahError:
        """Return these messages, with this token and its place as their fields."""
        line = self.text.count("\n", 0, self.place) + 1
        column = self.place - self.text.rfind("\n", 0, self.place)
        return PhylocahError(*codes, found=self.value, line=line, column=column)

    def _skip_comment(self, start: int) -> None:
        depth = 0
        for bracket in _BRACKET.finditer(self.text, start):
            depth += 1 if bracket[0] == "[" else -1
            if depth == 0:
                self._comments.append(self.text[start + 1 : bracket.start()])
                self._end = bracket.end()
                return
        self.place = start
        raise self.error("trees.open-comment")
