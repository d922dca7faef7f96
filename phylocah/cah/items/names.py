"""The names of items: unique, and in the one order that breaks every tie."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Ints

MAX_NAME_LENGTH = 10_000

_DIGITS = re.compile(r"[0-9]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


class Names(tuple[str, ...]):
    """Names that need no second check, as they pass from sequences to matrix to tree."""

    @cached_property
    def headers(self) -> Sequence[str]:
        """What each record was called in full, if its name is only a part of that."""
        return tuple(self)

    @cached_property
    def ranks(self) -> Ints:
        """The place of each in `name_order`, which all the trees on these names then share."""
        return np.argsort(name_order(self))

    def with_more(self, others: Iterable[str]) -> "Names":
        """Return these, then those of `others` that they lack."""
        every = dict.fromkeys([*self, *others])
        if len(every) == len(self):
            return self
        names = check_names(every, len(every))
        names.headers = [*self.headers, *names[len(self) :]]
        return names

    def take(self, rows: Ints) -> "Names":
        taken = check_names(map(self.__getitem__, rows.tolist()), len(rows))
        taken.headers = [self.headers[row] for row in rows.tolist()]
        return taken


def check_names(names: Iterable[object] | None, count: int) -> Names:
    """Return `count` distinct names as text; items that have none are numbered from 1."""
    if isinstance(names, Names) and len(names) == count:
        return names
    texts = Names(map(str, range(1, count + 1) if names is None else names))
    if len(texts) != count:
        raise PhylocahError("items.name-count", names=len(texts), count=count)
    if count == 0:
        raise PhylocahError("items.none-given")
    if "" in texts:
        raise PhylocahError("items.no-name", number=texts.index("") + 1)
    if len(longest := max(texts, key=len)) > MAX_NAME_LENGTH:
        raise PhylocahError(
            "items.long-name", name=longest, length=len(longest), most=MAX_NAME_LENGTH
        )
    if len(set(texts)) < count:
        repeated = [name for name, times in Counter(texts).items() if times > 1]
        raise PhylocahError("items.duplicate-names", names=repeated)
    return texts


def name_order(names: Sequence[str]) -> Ints:
    """Return the indices that sort names as a person would: s2 before s10, Être before Gorille."""
    keys = [(_sort_key(name), name) for name in names]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.int64)


def _sort_key(name: str) -> str:
    return _DIGITS.sub(lambda number: number[0].zfill(20), without_accents(name).casefold())


def without_accents(name: str) -> str:
    return name if name.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", name))
