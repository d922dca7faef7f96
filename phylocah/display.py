"""Let a notebook show a result, without the engine knowing how to draw."""

from importlib import import_module
from typing import Any


class Displayable:
    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        return import_module("phylocah.api.notebook").mime_bundle(self)
