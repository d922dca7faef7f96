"""Let a notebook show a result, without the result knowing how to draw."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayable:
    shown_by: ClassVar[Callable[[Any], dict[str, str]]]  # the package sets this as it loads

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        return Displayable.shown_by(self)
