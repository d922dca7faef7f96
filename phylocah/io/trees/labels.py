"""Read the labels of a tree's inner nodes, each of which is a name, some supports, or both.

One label seldom tells which it is, so they are read together.
"""

import re
from collections.abc import Container, Mapping
from math import isnan, nan
from typing import NamedTuple

from phylocah.cah.items.matrix import MAX_DISTANCE
from phylocah.cah.results.supports import read_parts

_NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")


class Label(NamedTuple):
    name: str
    supports: list[float]


def read_number(text: str) -> float:
    """Return the number that `text` is, or NaN. Sums of such numbers stay finite."""
    number = float(text) if _NUMBER.fullmatch(text) else nan
    return number if abs(number) <= MAX_DISTANCE else nan


def read_supports(text: str) -> list[float]:
    return read_parts(text) if isnan(number := read_number(text)) else [number]


def split_labels(texts: Mapping[int, str], quoted: Container[int], root: int) -> dict[int, Label]:
    """Take apart `95/100`, `95:Apes` and `Node5/95/100`."""
    plain = {text: _split_at_colon(text) for text in set(texts.values())}  # supports repeat
    labels, tails = {node: plain[text] for node, text in texts.items()}, {}
    for node, text in texts.items():
        if not (plain[text].supports or node in quoted):
            name, _, tail = text.partition("/")
            if not name.isdigit() and (supports := read_parts(f"/{tail}")[1:]):
                tails[node] = Label(name, supports)
    # A program that adds supports to names does so throughout; one name may well end in /2.
    is_usual = 2 * len(tails) > len(texts) - (root in texts)
    return labels | tails if is_usual else labels


def _split_at_colon(text: str) -> Label:
    head, _, name = text.partition(":")
    # No support of a taxon is followed by a number, as in a time or a ratio.
    supports = [] if name[:1].isdigit() else read_supports(head)
    return Label(name.strip() if supports else text, supports)


def are_node_numbers(texts: Mapping[int, str], tips: int, root: int) -> bool:
    """Tell whether each inner node has a whole number of its own, within the count of nodes."""
    numbers = {int(text) for text in texts.values() if text.isdecimal() and len(text) < 10}
    is_complete = len(texts.keys() | {root}) == root + 1 - tips
    return is_complete and 2 < len(numbers) == len(texts) and max(numbers) <= root + 1
