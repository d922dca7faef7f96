"""Keep the numbers of clusters from one run to the next, and tell what became of each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phylocah.messages import Message
from phylocah.runtime.arrays import Ints

_MOST_TOLD, _MOST_LISTED = 5, 40  # clusters of one kind: with a sentence each, and then by number


class News(NamedTuple):
    message: Message
    cluster: int = 0  # that it leads to, if that is still there
    listed: tuple[int, ...] = ()  # the clusters that follow its colon
    is_cut_short: bool = False

    def __str__(self) -> str:
        numbers = ", ".join([*map(str, self.listed), *["…"] * self.is_cut_short])
        return f"{self.message} {numbers}." if numbers else str(self.message)


class Renumbering(NamedTuple):
    labels: Ints
    highest: int  # the highest number ever used, which may belong to no cluster any more
    news: list[News]


def renumber(
    labels: Ints, earlier: Ints, highest: int, withdrawn: Sequence[int] = ()
) -> Renumbering:
    """Give the clusters `labels` the numbers that their members had; 0 is in no cluster.

    An earlier number follows most of its members. A cluster that several follow keeps the one
    that brings it most members, the lowest among equals, and the others are never used again.
    `earlier` is -1 for a new sample, and `withdrawn` has the numbers of those that have left.
    """
    both = (labels > 0) & (earlier > 0)
    overlaps = Counter(zip(earlier[both].tolist(), labels[both].tolist(), strict=True))
    numbers, followed = {0: 0}, set()
    for old, label in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if old not in followed:
            followed.add(old)
            numbers.setdefault(label, old)
    for label in np.unique(labels).tolist():
        if label not in numbers:
            numbers[label] = highest = highest + 1
    today = [numbers[label] for label in labels.tolist()]
    news = _put_briefly(_compare(earlier.tolist(), today, withdrawn))
    return Renumbering(np.array(today, dtype=np.int64), highest, list(news))


def _count_members(numbers: Sequence[int]) -> dict[int, int]:
    """A lone sample has a number, but it is no news of spread, so it counts as no cluster."""
    return {n: size for n, size in sorted(Counter(numbers).items()) if n > 0 and size > 1}


def _compare(before: list[int], now: list[int], withdrawn: Sequence[int]) -> Iterator[News]:
    were, sizes, left = (
        _count_members([*before, *withdrawn]),
        _count_members(now),
        Counter(withdrawn),
    )
    moves = Counter(zip(before, now, strict=True))
    sources, heirs = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
    for old, number in sorted(moves):
        if old in were and number in sizes:
            sources[number].append(old)
            heirs[old].append(number)
    for number, size in sizes.items():
        gained = size - sum(moves[old, number] for old in sources[number])
        facts = {"cluster": number, "size": size, "new": moves[-1, number], "count": gained}
        if len(sources[number]) > 1:
            *olds, last = sources[number]
            yield News(Message("page.merged", olds=_join(olds), last=last, **facts), number)
        elif gained and number not in were:
            yield News(Message("page.appeared", **facts), number)
        elif gained:
            code = "page.grew-by-new" if gained == facts["new"] else "page.grew"
            yield News(Message(code, **facts), number)
    if alone := sum(n for (old, number), n in moves.items() if old < 0 and number not in sizes):
        yield News(Message("page.new-alone", count=alone))
    for old, size in were.items():
        lost = size - sum(moves[old, number] for number in heirs[old])
        facts = {"cluster": old, "size": size, "withdrawn": left[old], "count": lost}
        if len(heirs[old]) > 1:
            *parts, last = heirs[old]
            yield News(Message("page.split", parts=_join(parts), last=last, **facts), parts[0])
        elif old not in sizes and not any(sources[number][1:] for number in heirs[old]):
            yield News(Message("page.gone", **facts))
            continue
        if lost:
            yield News(Message("page.shrank", **facts), old if old in sizes else heirs[old][0])


def _join(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))


# The kinds of news, the gravest first, each with the sentence that sums up the rest of its kind.
_KINDS = {
    "page.merged": "page.more-merged",
    "page.grew": "page.more-grew",
    "page.grew-by-new": "page.more-grew",
    "page.appeared": "page.more-appeared",
    "page.split": "page.more-split",
    "page.shrank": "page.more-shrank",
    "page.gone": "page.more-gone",
}


def _put_briefly(found: Iterator[News]) -> Iterator[News]:
    by_kind = defaultdict(list)
    for news in sorted(found, key=lambda news: -news.message.fields["count"]):
        by_kind[_KINDS.get(news.message.code)].append(news)
    if by_kind.keys().isdisjoint(_KINDS.values()):
        yield News(Message("page.no-change"))
    for kind in dict.fromkeys(_KINDS.values()):
        # One that is left over takes no more room with its own sentence.
        told = by_kind[kind][: _MOST_TOLD if by_kind[kind][_MOST_TOLD + 1 :] else None]
        yield from told
        if rest := [news.message.fields["cluster"] for news in by_kind[kind][len(told) :]]:
            listed = tuple(sorted(rest[:_MOST_LISTED]))
            yield News(Message(kind, count=len(rest)), 0, listed, len(listed) < len(rest))
    yield from by_kind[None]
