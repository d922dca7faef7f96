"""Read one Newick tree.

Biopython, DendroPy and ete3 each recurse, garble some quoted name or pass over broken text.
"""

import os
import re
from collections.abc import Iterator
from math import isnan, nan

import numpy as np

from phylocah.cah.items.matrix import MAX_DISTANCE
from phylocah.cah.results.tree import Tree, supports_in
from phylocah.errors import PhylocahError, quoted
from phylocah.io.outputs import PathLike
from phylocah.io.text import opened

_TOKEN = re.compile(
    r"""\s*+(?:
        (?P<mark>[(),:;])
      | (?P<quoted>'(?:[^']++|'')*+'|"[^"]*+")
      | (?P<word>[^(),:;\[\]'"\s][^(),:;\[\]\n\r]*+)
      | (?P<other>.)
    )""",
    re.VERBOSE,
)
_BRACKET = re.compile(r"[\[\]]")
_NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
# Read as it stands, this would be a whole length and then a tip with a number and no length.
_DECIMAL_COMMA = re.compile(r"-?[0-9]++,[0-9]++(?:[eE]-?[0-9]++)?[,)]")
_OTHER_FORMATS = {"#NEXUS": "a NEXUS file", "<": "an XML file", ">": "a FASTA file"}

Token = tuple[str, str, int]  # a mark or a kind, its text, and where it starts


def read_newick(source: PathLike) -> Tree:
    """Read a file, standard input for "-", or Newick text itself.

    Leaves come in the order of the text. A missing length is NaN, an inner label that is a number
    is the support, and a node with one child is merged into that child's branch. The tree is rooted
    if its top node has two children, unless it starts with [&U] or [&R].
    """
    if isinstance(source, str) and _is_newick(source):
        return _Parser(source).tree()
    with opened(source) as file:
        if file.workbook is not None:
            raise PhylocahError("this is a workbook, not a Newick tree")
        return _Parser("".join(file.lines)).tree()


def _is_newick(text: str) -> bool:
    looks_so = text.lstrip().startswith(("(", "[")) or text.rstrip().endswith(";")
    # Unlike Path.exists, this does not fail on a text that is too long for a file's name.
    return looks_so and not os.path.exists(text)  # noqa: PTH110


def _number(text: str) -> float:
    """Return the number that `text` is, or NaN. Sums of such numbers stay finite."""
    return float(text) if _NUMBER.fullmatch(text) and abs(float(text)) <= MAX_DISTANCE else nan


def _support_in(comment: str) -> str:
    """Return NHX's B tag, or else the whole comment, which is where RAxML can put a support."""
    if comment.startswith("&&NHX"):
        return comment.partition(":B=")[2].partition(":")[0]
    return comment


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, self._tokens()
        self.kind, self.value, self.place = "", "", 0  # the next token
        self.comments: list[str] = []  # since they were last cleared
        self.names: list[str] = []
        # By node, in the order in which they end:
        self.leaves: list[bool] = []
        self.parent: list[int] = []
        self.length: list[float] = []
        self.support: list[float] = []
        self.labels: dict[int, str] = {}

    def tree(self) -> Tree:
        for start, kind in _OTHER_FORMATS.items():
            if self.text.lstrip()[: len(start)].upper() == start and "\n" in self.text.strip():
                raise PhylocahError(f"this is {kind}, not a Newick tree; save the tree as Newick")
        self._take()
        marks = {comment.upper() for comment in self.comments} & {"&R", "&U"}
        if self.kind in ("end", ";"):
            raise PhylocahError("there is no tree")
        self._read_nodes()
        root = len(self.parent) - 1
        rooted = "&R" in marks if marks else root == 0 or self.parent.count(root) == 2
        self.length[root], self.support[root] = 0, nan
        if supports_in(self.labels.get(root, "")):
            del self.labels[root]
        order = np.argsort(np.logical_not(self.leaves), kind="stable")
        number = np.append(np.argsort(order), -1)
        parent = number[np.take(self.parent, order)]
        labels = {int(number[node]): label for node, label in self.labels.items()}
        length, support = np.take(self.length, order), np.take(self.support, order)
        return Tree(tuple(self.names), parent, length, support, rooted, labels=labels)

    def _read_nodes(self) -> None:
        clades: list[list[int]] = []  # the children so far of each open bracket
        while True:
            while self.kind == "(":
                clades.append([])
                self._take()
            if self.kind not in ("word", "quoted") or not self.value:
                raise self._unexpected("a tip's name")
            self.names.append(self._take())
            self._add_node([])
            self.length[-1] = self._length()
            while clades and self.kind == ")":
                self._close([*clades.pop(), len(self.parent) - 1])
            if not clades:
                break
            if self.kind != ",":
                raise self._unexpected("',' or ')'")
            clades[-1].append(len(self.parent) - 1)
            self._take()
        # Only its final ';' tells a lone name from any other text.
        if self.kind != ";" and (self.kind != "end" or len(self.names) == 1):
            raise self._unexpected("the final ';'")
        while self.kind == ";":
            self._take()
        if self.kind == "(":
            raise self._error("a second tree starts", "give one tree in each file")
        if self.kind != "end":
            raise self._unexpected("nothing more")

    def _add_node(self, children: list[int]) -> None:
        for child in children:
            self.parent[child] = len(self.parent)
        self.leaves.append(not children)
        self.parent.append(-1)
        self.length.append(nan)
        self.support.append(nan)

    def _close(self, children: list[int]) -> None:
        self.comments.clear()
        self._take()
        label = self._take() if self.kind in ("word", "quoted") else ""
        length = self._length()
        if len(children) > 1:
            self._add_node(children)
        if not isnan(length):
            self.length[-1] = length + (0 if isnan(self.length[-1]) else self.length[-1])
        if self.leaves[-1]:
            return
        if label and isnan(_number(label)):
            self.labels[len(self.parent) - 1] = label
            self.support[-1] = [self.support[-1], *supports_in(label)][-1]
        for text in [label, *map(_support_in, self.comments)]:
            if not isnan(support := _number(text)):
                self.support[-1] = support

    def _length(self) -> float:
        if self.kind != ":":
            return nan
        self._take()
        if self.kind in (",", ")", ";"):
            return nan
        if self.kind != "word" or isnan(_number(self.value)):
            raise self._unexpected("a branch length")
        if _DECIMAL_COMMA.match(self.text, self.place):
            raise self._error("a length seems to have a decimal comma", "write 0.5, not 0,5")
        return float(self._take())

    def _take(self) -> str:
        taken = self.value
        self.kind, self.value, self.place = next(self.tokens)
        return taken

    def _tokens(self) -> Iterator[Token]:
        place = 0
        while found := _TOKEN.match(self.text, place):
            kind = str(found.lastgroup)
            value, start, place = found[kind], found.start(kind), found.end()
            if value == "[":
                place = self._skip_comment(start)
            elif kind == "quoted":
                yield kind, value[1:-1].replace(2 * value[0], value[0]), start
            else:
                yield value if kind == "mark" else kind, value.rstrip(), start
        yield "end", "", len(self.text.rstrip())

    def _skip_comment(self, start: int) -> int:
        depth = 0
        for bracket in _BRACKET.finditer(self.text, start):
            depth += 1 if bracket[0] == "[" else -1
            if depth == 0:
                self.comments.append(self.text[start + 1 : bracket.start()])
                return bracket.end()
        self.place = start
        raise self._error("a comment is never closed", "add its ']'")

    def _unexpected(self, expected: str) -> PhylocahError:
        if self.kind == "end":
            return self._error(f"the text ends without {expected}", "is it a whole Newick tree?")
        if self.kind == "other" and self.value in "'\"":
            return self._error("a quote is never closed", "close it")
        return self._error(
            f"Newick needs {expected}, not {quoted([self.value])},",
            "check the brackets, and put names with ( ) [ ] : ; or , in single quotes",
        )

    def _error(self, problem: str, advice: str) -> PhylocahError:
        line = self.text.count("\n", 0, self.place) + 1
        column = self.place - self.text.rfind("\n", 0, self.place)
        return PhylocahError(f"{problem} at line {line:,}, column {column:,}; {advice}")
