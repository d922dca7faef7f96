"""What results offer a notebook, without knowing how to draw."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar


class Tabular:
    """A result whose `rows()` are a header and then the cells of a table."""

    rows: Callable[..., Iterator[Sequence[Any]]]

    def to_pandas(self) -> Any:
        """Return the table as a pandas DataFrame. Nothing else in phylocah needs pandas."""
        import pandas

        header, *rows = self.rows()
        frame = pandas.DataFrame(rows, columns=header).convert_dtypes()
        return frame.astype(dict.fromkeys(frame.select_dtypes("Float64"), float))


class Displayable:
    # The package sets these as it loads, since a result cannot import the layers above it.
    shown_by: ClassVar[Callable[[Any], dict[str, str]]]
    find_public: ClassVar[Callable[[str], Any]]

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        return Displayable.shown_by(self)


class Picture:
    """A drawing that a notebook shows."""

    def __init__(self, svg: str) -> None:
        self.svg = svg

    def __repr__(self) -> str:
        return "<Picture; a notebook shows it, and `draw` writes it if given a path>"

    def _repr_svg_(self) -> str:
        return self.svg
