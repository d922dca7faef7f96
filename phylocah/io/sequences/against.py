"""The two sides of `--against` as one stream of records, so that they get one alignment."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from phylocah.cah.items.names import Names, checked_names
from phylocah.seq.encoding import Record


class Against:
    """A collection to read after the queries. Reading fills in which records are the queries."""

    def __init__(self, source: Any) -> None:
        self.source = source
        self.count = 0
        self.queries: set[str] = set()

    def after(self, queries: Iterable[Record], collection: Iterable[Record]) -> Iterator[Record]:
        for record in queries:
            self.count += 1
            yield record
        yield from collection

    def renamed(self, rename: Callable[[list[str]], Names], headers: list[str]) -> Names:
        """Name each side as if it were alone."""
        own = rename(headers[: self.count])
        self.queries = set(own)
        return told_apart(own, rename(headers[self.count :]))


def told_apart(queries: Names, collection: Names) -> Names:
    taken = set(queries)
    others = [f"{name} (against)" if name in taken else name for name in collection]
    names = checked_names([*queries, *others], len(queries) + len(others))
    names.headers = [*queries.headers, *collection.headers]
    return names
