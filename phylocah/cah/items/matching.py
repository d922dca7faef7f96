"""Find the item that a user means, however the name is spelled or shortened."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from phylocah.cah.items.names import Names, without_accents
from phylocah.errors import PhylocahError

_GAPS = re.compile(r"(?<=[^\s_.-])[\s_.-]++(?=.)")
_GAP_OUTSIDE_NUMBER = re.compile(r"(?<!\d) | (?!\d)")  # 1.11 is not 11.1
_VERSIONED = re.compile(r"([A-Za-z]\w*\d{3})\.\d{1,2}")
_DATE = re.compile(r"(?:19|20)\d\d(?:[-/.][\dX]{1,2}){0,2}")


class NameIndex:
    """The places of names. Any other spelling is accepted only where it can mean one of them.

    Case, accents and spacing may differ. An item's `Names` also answer to its header, that
    header's first word, each field between its bars, and an accession without its version.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._exact = {name: place for place, name in enumerate(names)}

    def find(self, name: str) -> int | None:
        places = self.candidates(name)
        return places[0] if len(places) == 1 else None

    def candidates(self, name: str) -> list[int]:
        """Return the places that `name` may mean, by the closest kind of match that has any."""
        if name in self._exact:
            return [self._exact[name]]
        whole, parts = self._loose
        return whole.get(key := loose(name)) or parts.get(key, [])

    def require(self, name: str, option: str) -> int:
        """Like `find`, but say why no single item is meant. `option` is what gave the name."""
        if len(places := self.candidates(name)) == 1:
            return places[0]
        if places:
            meant = sorted(self.names[place] for place in places)
            raise PhylocahError("items.ambiguous-name", option=option, name=name, meant=meant)
        from rapidfuzz import process, utils

        near = process.extract(name, sorted(self.names), processor=utils.default_process, limit=3)
        raise PhylocahError(
            "items.unknown-name", option=option, name=name, near=[match[0] for match in near]
        )

    @cached_property
    def _loose(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        whole: dict[str, list[int]] = {}
        parts: dict[str, list[int]] = {}
        for name, place in self._exact.items():
            spellings = {name}
            if isinstance(self.names, Names):
                spellings.add(header := self.names.headers[place])
                for key in {loose(part) for part in _parts(header)}:
                    parts.setdefault(key, []).append(place)
            for key in set(map(loose, spellings)):
                whole.setdefault(key, []).append(place)
        return whole, parts


def pair_names(ours: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    """Return our spelling of those of their names that differ, and can mean only one of ours."""
    shared, pairs = set(ours) & set(theirs), set[tuple[str, str]]()
    for names, others in ((theirs, ours), (ours, theirs)):
        index = NameIndex(others)
        for name in set(names) - shared:
            for place in index.candidates(name):
                pairs.add((name, others[place]) if others is ours else (others[place], name))
    times = Counter(name for pair in pairs for name in pair)
    return {a: b for a, b in sorted(pairs) if times[a] == times[b] == 1 and not {a, b} & shared}


def _parts(header: str) -> Iterator[str]:
    word = header.partition(" ")[0]
    for part in map(str.strip, {word, *word.split("|"), *header.split("|")}):
        # A date is no name, even if one sample alone has it.
        if part and not _DATE.fullmatch(part):
            yield part
        if versioned := _VERSIONED.fullmatch(part):
            yield versioned[1]


def loose(name: str) -> str:
    """Return what "Orang-outan", "ORANG OUTAN" and "orang_outan" have in common."""
    return _GAP_OUTSIDE_NUMBER.sub("", _GAPS.sub(" ", without_accents(name).casefold()))
