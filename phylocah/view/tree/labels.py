"""What is written after each row of a tree, and the brackets beyond that."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from phylocah.cah.items.matching import loose
from phylocah.view.style.captions import Captions, make_printable
from phylocah.view.tree.folding import Folded

_MOST_MIXED = 2  # groups named on one row


class Bracket(NamedTuple):
    first: int
    rows: int
    name: str
    clade: bool  # false if some branch joins a part of it to other tips


class Labels:
    """`groups` and `species` have a text for each tip, which may be empty."""

    def __init__(
        self, folded: Folded, groups: list[str], species: list[str], say: Captions
    ) -> None:
        self.folded, self.rows, self.say = folded, folded.rows, say
        self._species = [make_printable(species[row.leaves[0]]) for row in self.rows]
        texts = list(map(make_printable, groups if any(groups) else species))
        self._held = [Counter(texts[leaf] for leaf in row.leaves) for row in self.rows]
        self._shared = [next(iter(held)) if len(held) == 1 else "" for held in self._held]
        self.groups = self._shared if any(groups) else [""] * len(self.rows)

    def write(self, place: int, has_brackets: bool) -> tuple[str, str]:
        """Return what a row is, and its name or one of its names; either may be empty.

        Without brackets, each row names its own group.
        """
        row, group, species = self.rows[place], self.groups[place], self._species[place]
        if row.folded and (title := row.title or self._shared[place]):
            return f"{title} ({self.say.number(len(row.leaves))})", ""
        if row.folded:
            return row.describe_size(self.say), self._list_mixture(place) or f"{row.name}, …"
        title = ("" if species == group else species) if has_brackets else group or species
        return "" if says_already(row.name, title) else title, row.name

    def _list_mixture(self, place: int) -> str:
        """Return the commonest groups of a row that holds several, as "Aus (26), Bus (4)"."""
        held = self._held[place]
        named = sorted(filter(None, held), key=lambda group: (-held[group], group))[:_MOST_MIXED]
        parts = [f"{group} ({self.say.number(held[group])})" for group in named]
        return ", ".join([*parts, "…"] if 0 < len(named) < len(held) else parts)

    def find_brackets(self, nameless: bool) -> Iterator[Bracket]:
        """Where rows have no names, a folded clade gets a bracket to bear its own."""
        tree, stop = self.folded.tree, 0
        starts, stops = tree.starts, tree.starts + tree.sizes
        names = (
            self.write(place, True)[0] if nameless and row.title is not None else self.groups[place]
            for place, row in enumerate(self.rows)
        )
        for name, members in groupby(names):
            start, stop = stop, stop + len(list(members))
            is_alone = stop - start == 1 and not nameless
            if name and not (
                is_alone and says_already(max(self.write(start, True), key=len), name)
            ):
                before = (starts < start) & (start < stops) & (stops < stop)
                after = (start < starts) & (starts < stop) & (stop < stops)
                # The order of identical tips is arbitrary, and says nothing against a group.
                yield Bracket(start, stop - start, name, not tree.length[before | after].any())


def says_already(name: str, title: str) -> bool:
    """A title of one word, such as the ward "A", may be inside a name by chance."""
    return loose(title) in loose(name) if " " in title else title == name.partition(" (")[0]
