"""Gather the nodes that a reader meets into a `Tree`, and say what a `Tree` has no place for."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import isnan, nan
from typing import TypeVar

import numpy as np

from phylocah.cah.items.history import History
from phylocah.cah.results.supports import UNKNOWN, Support, gather_parts, infer_scale
from phylocah.cah.results.tree import Tree
from phylocah.errors import warn
from phylocah.io.trees.labels import are_node_numbers, read_supports, split_labels

_NHX_TAG = re.compile(r":([^:=]++)=([^:]*+)")
_ANNOTATION = re.compile(r"""[&,]\s*+([^&,=]++)=\s*+("[^"]*+"|\{[^}]*+\}|[^,]*+)""")
# What the keys of annotations mean, with phyloXML's words for the kinds of support.
_SUPPORT_KEYS = {
    re.compile(r".*bootstrap.*"): "bootstrap",
    re.compile(r"posterior|prob|pp1"): "probability",
    re.compile(r"b|.*support.*"): UNKNOWN,
}
_LABEL_KEYS = ("label", "!name")  # FigTree's
_FEWEST_REPLICATES = 50  # an exercise may well give all its tips a length of 1, or of 10

Node = TypeVar("Node")


class TreeBuilder:
    """Takes each node after its children. All that is said next is about the last one."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.kinds: list[str] = []  # of the supports, in order, if the file lists them
        self.unused_keys: set[str] = set()
        self.unused_labels: list[str] = []
        self.last = -1
        # By node, in the order in which they came:
        self._is_tip: list[bool] = []
        self._parent: list[int] = []
        self._length: list[float] = []
        self._labels: dict[int, str] = {}
        self._quoted: set[int] = set()
        self._clade_names: dict[int, str] = {}
        self._parts: dict[int, Sequence[float]] = {}  # supports that are known by their place
        self._by_kind: dict[str, dict[int, float]] = {}

    def add_tip(self, name: str) -> None:
        self.names.append(name)
        self._add_node(is_tip=True)

    def add_clade(self, children: list[int]) -> None:
        """A node with one child only lengthens that child's branch."""
        if len(children) > 1:
            self._add_node(is_tip=False)
            for child in children:
                self._parent[child] = self.last

    def walk(
        self, top: Node, children_of: Callable[[Node], Sequence[Node]], name: Callable[[Node], str]
    ) -> Iterator[Node]:
        """Add the nodes of a tree of objects, and yield each as it becomes the last."""
        order, pending = [], [top]
        while pending:
            children = children_of(node := pending.pop())
            order.append((node, len(children)))
            pending += children
        done: list[int] = []
        for node, count in reversed(order):
            if count:
                self.add_clade(done[-count:])
                del done[-count:]
            else:
                self.add_tip(name(node))
            done.append(self.last)
            yield node

    def add_length(self, length: float) -> None:
        if not isnan(length):
            self._length[-1] = length + (0 if isnan(self._length[-1]) else self._length[-1])

    def add_supports(self, values: Sequence[float], kind: str = UNKNOWN) -> None:
        if self._is_tip[-1] or all(map(isnan, values)):
            return
        if kind == UNKNOWN or len(values) > 1:
            self._parts[self.last] = values
        else:
            self._by_kind.setdefault(kind, {})[self.last] = values[0]

    def add_label(self, label: str, in_quotes: bool = False) -> None:
        """Take supports, a name, or both; or annotations, which ASTRAL writes as '[a=1;b=2]'."""
        if label.startswith("[") and label.endswith("]") and "=" in label:
            self.add_comments(["&" + label[1:-1].replace(";", ",")])
        elif self._is_tip[-1] or self.last in self._labels:
            if supports := read_supports(label):
                self.add_supports(supports)
            else:
                self.add_name(label)
        elif label:
            self._labels[self.last] = label
            if in_quotes:
                self._quoted.add(self.last)

    def add_name(self, name: str) -> None:
        if name and (self._is_tip[-1] or self._clade_names.setdefault(self.last, name) != name):
            self.unused_labels.append(name)

    def add_comments(self, comments: Iterable[str]) -> None:
        """Take what stood in brackets: RAxML's [95], [&&NHX:B=95] or [&posterior=0.95]."""
        for comment in comments:
            if not comment.startswith("&"):
                self.add_supports(read_supports(comment))
                continue
            pattern = _NHX_TAG if comment.startswith("&&NHX") else _ANNOTATION
            for key, value in pattern.findall(comment):
                self._add_annotation(key.strip().strip('"'), value.strip().strip('"'))

    def build(self, rooted: bool | None = None) -> Tree:
        """Unless the file tells, a tree is rooted if its top node has two children."""
        root = self.last
        if rooted is None:
            rooted = root == 0 or self._parent.count(root) == 2
        stem, self._length[root] = self._length[root], 0
        self._read_labels()
        order = np.argsort(np.logical_not(self._is_tip), kind="stable")
        number = np.append(np.argsort(order), -1)
        supports = [each._replace(values=each.values[order]) for each in self._gather_supports()]
        tree = Tree(
            tuple(self.names),
            number[np.take(self._parent, order)],
            np.take(self._length, order),
            rooted=rooted,
            history=History(support=supports[-1].kind if supports else ""),
            supports=supports,
            clade_names={int(number[node]): name for node, name in self._clade_names.items()},
        )
        if _has_counts_for_lengths(tree):
            warn("trees.counts-as-lengths", replicates=int(tree.length[0]))
            shares = np.where(tree.sizes % len(tree) > 1, 100 * tree.length / tree.length[0], nan)
            tree = replace(tree, length=tree.length * nan).add_support("bootstrap", shares)
        elif stem > 0:
            warn("trees.stem-left-out", length=stem)
        if self.unused_labels:
            warn("trees.labels-left-out", labels=self.unused_labels)
        if self.unused_keys:
            warn("trees.annotations-left-out", keys=sorted(self.unused_keys))
        return tree

    def _add_node(self, is_tip: bool) -> None:
        self.last += 1
        self._is_tip.append(is_tip)
        self._parent.append(-1)
        self._length.append(nan)

    def _add_annotation(self, key: str, value: str) -> None:
        kinds = [kind for keys, kind in _SUPPORT_KEYS.items() if keys.fullmatch(key.lower())]
        if kinds and (supports := read_supports(value)):
            self.add_supports(supports, kinds[0])
        elif key in _LABEL_KEYS and not self._is_tip[-1]:
            self.add_label(value)
        else:
            self.unused_keys.add(key)

    def _read_labels(self) -> None:
        texts = self._labels
        # Quotes make a number a name, unless it comes twice: some programs quote everything.
        is_name = {node for node in self._quoted if texts[node].isdecimal()}
        if len({texts[node] for node in is_name}) < len(is_name):
            is_name = set()
        if are_node_numbers(texts, len(self.names), self.last):
            is_name = set(texts)
        if is_name:
            warn("trees.numbers-as-names", labels=[texts[node] for node in sorted(is_name)])
        for node, label in split_labels(texts, self._quoted, self.last).items():
            if name := texts[node] if node in is_name else label.name:
                if (other := self._clade_names.get(node, name)) != name:
                    self.unused_labels.append(other)
                self._clade_names[node] = name
            if node not in is_name and len(label.supports) > len(self._parts.get(node, ())):
                self._parts[node] = label.supports

    def _gather_supports(self) -> list[Support]:
        """Return those known by place, then the others. A root has no branch, and so none."""
        root = self.last
        self._parts.pop(root, None)
        parts, named = gather_parts(self._parts, root + 1), []
        for kind, by_node in self._by_kind.items():
            values = np.array([*(by_node.get(node, nan) for node in range(root)), nan])
            if parts and (np.isnan(parts[-1].values) | (parts[-1].values == values)).all():
                parts.pop()  # the same numbers, written twice
            if not np.isnan(values).all():
                named.append(infer_scale(kind, values))
        if not named and len(self.kinds) == len(parts):
            return [part._replace(kind=kind) for part, kind in zip(parts, self.kinds, strict=True)]
        places = {kind: place for place, kind in enumerate(self.kinds)}
        return parts + sorted(named, key=lambda support: places.get(support.kind, -1))


def _has_counts_for_lengths(tree: Tree) -> bool:
    """PHYLIP's consense writes how many trees have each branch, and every tree has each tip."""
    most, lengths = tree.length[0], tree.length[:-1]
    return bool(
        most >= _FEWEST_REPLICATES
        and most.is_integer()
        and not tree.supports
        and (lengths[: len(tree)] == most).all()
        and ((lengths > 0) & (lengths <= most)).all()
        and not tree.tips_line_up()
    )
