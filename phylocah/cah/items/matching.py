"""Find a name among others that people have spelled with another case, spacing or accent."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

_ACCENTS = re.compile("[\u0300-\u036f]")
_GAPS = re.compile(r"(?<=[^\s_.-])[\s_.-]++(?=.)")
_GAP_OUTSIDE_NUMBER = re.compile(r"(?<!\d) | (?!\d)")  # 1.11 is not 11.1


class NameIndex:
    """The places of names. A loose spelling is accepted only where it can mean one name."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._exact = {name: place for place, name in enumerate(names)}

    def find(self, name: str) -> int | None:
        return self._exact[name] if name in self._exact else self._loose.get(loose(name))

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        places: dict[str, int | None] = {}
        for name, place in self._exact.items():
            key = loose(name)
            places[key] = None if key in places else place
        return places


def loose(name: str) -> str:
    """Return what "Orang-outan", "ORANG OUTAN" and "orang_outan" have in common."""
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", name))
    return _GAP_OUTSIDE_NUMBER.sub("", _GAPS.sub(" ", name.casefold()))
