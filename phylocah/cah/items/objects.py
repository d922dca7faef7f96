"""Any Python objects, with any function as their distance."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from phylocah.cah.items.condensed import own_matrix, row_start
from phylocah.cah.items.matrix import MAX_DISTANCE, DistanceMatrix
from phylocah.cah.items.names import check_names
from phylocah.errors import PhylocahError
from phylocah.messages import phrase
from phylocah.runtime.progress import stage

# That is 200 million calls: minutes for the simplest of functions.
MAX_OBJECTS = 20_000

Item = TypeVar("Item")


class Objects(DistanceMatrix):
    """The distances between `items`, numbered from 1 unless `names` are given.

    `distance(a, b)` is called here, on the caller's thread, once for each pair of items, with
    `a` the one whose name comes first. It must return a number, 0 or more.
    """

    def __init__(
        self,
        items: Iterable[Item],
        distance: Callable[[Item, Item], float],
        names: Iterable[object] | None = None,
    ) -> None:
        if not callable(distance):
            raise PhylocahError("items.distance-not-function", found=repr(distance))
        items = tuple(items)  # not kept: a matrix must pickle, and they may not
        count = len(items)
        if count > MAX_OBJECTS:
            calls = row_start(count, count)
            raise PhylocahError("items.many-objects", count=count, calls=calls, most=MAX_OBJECTS)
        self.names = check_names(names, count)
        values = own_matrix(count)
        places = self.order.argsort().tolist()
        with stage("Distances", len(values)) as advance:
            for a in range(count):
                values[row_start(count, a) : row_start(count, a + 1)] = [
                    self._ask(distance, items, *((a, b) if places[a] < places[b] else (b, a)))
                    for b in range(a + 1, count)
                ]
                advance(count - a - 1)
        super().__init__(values, self.names)

    @property
    def description(self) -> str:
        return phrase("{n} {n:object|objects}", n=len(self))

    def _ask(
        self, distance: Callable[[Item, Item], float], items: tuple[Item, ...], a: int, b: int
    ) -> float:
        try:
            answer = distance(items[a], items[b])
        except Exception as error:
            error.add_note(f"in the distance from {self.names[a]!r} to {self.names[b]!r}")
            raise
        try:
            if answer >= 0 and (value := float(answer)) <= MAX_DISTANCE:
                return value
        except (TypeError, ValueError, ArithmeticError):
            pass  # not a number at all
        raise PhylocahError(
            "items.bad-answer",
            found=repr(answer),
            one=self.names[a],
            other=self.names[b],
            most=MAX_DISTANCE,
        )
