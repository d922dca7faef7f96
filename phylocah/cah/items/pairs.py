"""What the engine clusters: named items that can tell their distances, a block at a time."""

from abc import ABC, abstractmethod
from functools import cached_property

from phylocah.cah.items.names import name_order
from phylocah.errors import counted
from phylocah.runtime.arrays import Floats, Ints, frozen


class Pairs(ABC):
    """Distances between named items, stored or computed on demand."""

    names: tuple[str, ...]
    unit: str = ""  # for an axis: "substitutions per site"

    def __len__(self) -> int:
        return len(self.names)

    @abstractmethod
    def block(self, rows: Ints, columns: Ints) -> Floats:
        """Return a new C-contiguous array of the distances from items `rows` to items `columns`.

        They are finite and not negative, and 0 from an item to itself. Threads call this at once.
        """

    @property
    def description(self) -> str:
        """What was measured and how, for a summary: "12 sequences, 898 sites, model jc69"."""
        return counted(len(self), "item")

    @cached_property
    def twins(self) -> Ints | None:
        """A label for each item, shared by exact copies, which the engine merges first."""
        return None

    @cached_property
    def order(self) -> Ints:
        """The items in the order of their names."""
        return frozen(name_order(self.names))
