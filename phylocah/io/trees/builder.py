"""Gather the nodes that a reader meets into a `Tree`, and say what a `Tree` has no place for."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import isnan, nan
from typing import TypeVar

import numpy as np

from phylocah.cah.items.history import History
from phylocah.cah.items.matrix import MAX_DISTANCE
from phylocah.cah.results.tree import Tree, supports_in
from phylocah.errors import quoted, warn

_NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_NHX_TAG = re.compile(r":([^:=]++)=([^:]*+)")
_ANNOTATION = re.compile(r"""[&,]\s*+([^&,=]++)=\s*+("[^"]*+"|\{[^}]*+\}|[^,]*+)""")
# The keys of NHX, BEAST, MrBayes and others, with phyloXML's word for that kind of support.
_SUPPORT_KEYS = {
    "b": "bootstrap",
    "bootstrap": "bootstrap",
    "posterior": "probability",
    "prob": "probability",
    "support": "unknown",
}
_LABEL_KEYS = ("label", "!name")  # FigTree's

Node = TypeVar("Node")


def number_in(text: str) -> float:
    """Return the number that `text` is, or NaN. Sums of such numbers stay finite."""
    return float(text) if _NUMBER.fullmatch(text) and abs(float(text)) <= MAX_DISTANCE else nan


class TreeBuilder:
    """Takes each node after its children. All that is said next is about the last one."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.support_kind = "unknown"
        self.unused_keys: set[str] = set()
        self._unused_labels: list[str] = []
        # By node, in the order in which they came:
        self._is_tip: list[bool] = []
        self._parent: list[int] = []
        self._length: list[float] = []
        self._support: list[float] = []
        self._labels: dict[int, str] = {}

    @property
    def last(self) -> int:
        return len(self._parent) - 1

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

    def add_support(self, support: float) -> None:
        if not self._is_tip[-1] and not isnan(support):
            self._support[-1] = support

    def add_supports(self, supports: Sequence[float]) -> None:
        if len(supports) > 1:
            self.add_label("/".join(f"{support:.12g}" for support in supports))
        if supports:
            self.add_support(supports[-1])

    def add_label(self, label: str) -> None:
        """Take a support, a support in parts, or a clade's name."""
        if not label:
            return
        if not isnan(support := number_in(label)):
            self.add_support(support)
            return
        if parts := supports_in(label):
            self.add_support(parts[-1])
        self.add_name(label)

    def add_name(self, label: str) -> None:
        if self._is_tip[-1] or self._labels.setdefault(self.last, label) != label:
            self._unused_labels.append(label)

    def add_comments(self, comments: Iterable[str]) -> None:
        """Take what stood in brackets: RAxML's [95], [&&NHX:B=95] or [&posterior=0.95]."""
        for comment in comments:
            if not comment.startswith("&"):
                self.add_support(number_in(comment))
                continue
            pattern = _NHX_TAG if comment.startswith("&&NHX") else _ANNOTATION
            for key, value in pattern.findall(comment):
                self._add_annotation(key.strip(), value.strip().strip('"'))

    def tree(self, rooted: bool | None = None) -> Tree:
        """Unless the file tells, a tree is rooted if its top node has two children."""
        root = self.last
        if rooted is None:
            rooted = root == 0 or self._parent.count(root) == 2
        stem, self._length[root], self._support[root] = self._length[root], 0, nan
        if supports_in(self._labels.get(root, "")):
            del self._labels[root]
        order = np.argsort(np.logical_not(self._is_tip), kind="stable")
        number = np.append(np.argsort(order), -1)
        support = np.take(self._support, order)
        kind = "" if np.isnan(support).all() else self.support_kind
        tree = Tree(
            tuple(self.names),
            number[np.take(self._parent, order)],
            np.take(self._length, order),
            support,
            rooted,
            History(support=kind, in_percent=bool((support > 1).any())),
            labels={int(number[node]): label for node, label in self._labels.items()},
        )
        if stem > 0:
            warn(f"left out the branch above the root, of length {stem:g}")
        if self._unused_labels:
            warn(
                f"left out {quoted(self._unused_labels)}: a clade has two tips or more, "
                "and one label"
            )
        if self.unused_keys:
            warn(f"left out the tree's annotations {quoted(sorted(self.unused_keys))}")
        return tree

    def _add_node(self, is_tip: bool) -> None:
        self._is_tip.append(is_tip)
        self._parent.append(-1)
        self._length.append(nan)
        self._support.append(nan)

    def _add_annotation(self, key: str, value: str) -> None:
        if key.lower() in _SUPPORT_KEYS and not isnan(support := number_in(value)):
            self.support_kind = _SUPPORT_KEYS[key.lower()]
            self.add_support(support)
        elif key in _LABEL_KEYS and not self._is_tip[-1]:
            self.add_label(value)
        else:
            self.unused_keys.add(key)
