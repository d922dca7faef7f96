"""What the engine clusters: named items that can tell their distances, a block at a time."""

from abc import ABC, abstractmethod
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from phylocah.cah.items.history import History
from phylocah.cah.items.names import Names, name_order
from phylocah.messages import phrase
from phylocah.runtime.arrays import Floats, Ints, frozen

if TYPE_CHECKING:
    from phylocah.cah.items.bundles import Bundles

NO_LINK = 1e100


class Items:
    """Named things of one kind, as a file gives them."""

    kind: ClassVar[str] = "matrix"  # its row in the table of kinds
    names: Names
    history = History()

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.description}>"

    def take(self, rows: Ints) -> "Items":
        """Return these items alone, with the same history."""
        raise NotImplementedError

    def with_history(self, history: History) -> Self:
        changed = copy(self)
        vars(changed)["history"] = history
        return changed

    @cached_property
    def order(self) -> Ints:
        """The items in the order of their names."""
        return frozen(name_order(self.names))

    @property
    def holds(self) -> str:
        """What decides which models suit them, such as "dna"."""
        return self.kind

    @property
    def description(self) -> str:
        """What was measured and how, for a summary: "12 sequences, 898 sites, model jc69"."""
        return phrase("{n} {n:item|items}", n=len(self))


class Pairs(Items, ABC):
    """Distances between named items, stored or computed on demand."""

    unit: str = ""  # for an axis: "substitutions per site"
    only_near: ClassVar[bool] = False  # whether the far pairs have no known distance
    horizon: float = np.inf  # above which their spanning tree need not be right

    @abstractmethod
    def block(self, rows: Ints, columns: Ints) -> Floats:
        """Return a new C-contiguous array of the distances from items `rows` to items `columns`.

        They are finite and not negative, and 0 from an item to itself. Threads call this at once.
        """

    def take(self, rows: Ints) -> "Pairs":
        raise NotImplementedError

    @property
    def is_quick(self) -> bool:
        """Whether computing a distance once more takes less time than storing it."""
        return False

    @property
    def floor(self) -> "Pairs":
        """The same items at distances that are no larger and not much smaller, but come sooner."""
        return self

    @property
    def bundles(self) -> "Bundles | None":
        """What lets a search pass over far pairs, if they are many and have such floors."""
        return None

    @property
    def may_refuse(self) -> bool:
        """Whether `block` may stop at a pair that has no distance, so that all must be tried."""
        return False

    def known_block(self, rows: Ints, columns: Ints) -> Floats:
        """Like `block`, but NaN for a pair that has no distance, if `links` allowed that."""
        return self.block(rows, columns)

    def shortest_pairs(self, items: Ints) -> tuple[Ints, Ints, Floats] | None:
        """Return few pairs, as places in `items`, that hold their spanning tree, if it can."""
        return None

    def links(self, threshold: float) -> "Pairs":
        """Return them for a job that asks only which pairs are within `threshold`.

        A pair with no distance need not stop such a job, and gets `NO_LINK`.
        """
        return self

    def as_measured(self) -> "Pairs":
        """Return those links with no stand-in: `block` refuses a pair that has no distance."""
        return self

    def measure(self, **options: Any) -> "Pairs":
        """Return the same items under the measuring options that their kind takes."""
        return self

    @property
    def source(self) -> "Pairs":
        """What computes these distances: themselves, unless they are a stored copy."""
        return self

    @cached_property
    def twins(self) -> Ints | None:
        """A label for each item, shared by exact copies, which the engine merges first."""
        return None

    def first_twins(self) -> Ints:
        """Return for each place in `order` that of the item's first copy, or else its own."""
        if self.twins is None:
            return np.arange(len(self))
        _, firsts, sets = np.unique(self.twins[self.order], return_index=True, return_inverse=True)
        return np.asarray(firsts[sets])
