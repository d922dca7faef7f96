"""How a table was read: where its names came from, and what was left out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from phylocah.cah.items.pairs import Items
from phylocah.errors import warn
from phylocah.io.tables.cells.grid import Row
from phylocah.messages import Message

_Read = TypeVar("_Read", bound=Items)


class Account:
    """One reading's record. It says nothing until it is closed, since another may be chosen."""

    def __init__(self, skipped: Sequence[Row] = ()) -> None:
        # The texts that were left out, by the code of the reason.
        self._rows: dict[str, list[str]] = {}
        self._columns: dict[str, list[str]] = {}
        self.leave_out_rows(skipped)

    def leave_out_rows(self, rows: Sequence[Row], code: str = "tables.left-out-lines") -> None:
        for row in rows:
            text = " ".join(filter(None, row.cells)) or str(row.place)
            self._rows.setdefault(code, []).append(text)

    def leave_out_columns(self, titles: Sequence[str], code: str) -> None:
        for title in filter(None, titles):
            self._columns.setdefault(code, []).append(title)

    def tell(self) -> None:
        for code, texts in (self._rows | self._columns).items():
            warn(code, texts=texts, count=len(texts))

    def close(self, items: _Read, code: str, names: str | None, columns: int = 0) -> _Read:
        """Tell what was left out, and give the items the line that says it all.

        `code` words their kind and size. `names` is the title of the column of names, which may
        be empty, or None if the items are numbered.
        """
        self.tell()
        rows, titles = ([*chain(*left.values())] for left in (self._rows, self._columns))
        named = "tables.named-by-column" if names else "tables.named-by-table"
        line = Message(
            code,
            "tables.numbered" if names is None else named,
            rows and "tables.without-rows",
            titles and "tables.without-columns",
            not (rows or titles) and "tables.nothing-left-out",
            count=len(items),
            columns=columns,
            title=names,
            rows=rows,
            titles=titles,
        )
        items.history = replace(items.history, read_as=str(line))
        return items
